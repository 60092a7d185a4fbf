//! All that follows from the graphics options: passes, pipelines and shadow maps.

use anyhow::Result;

use super::descriptors::Layouts;
use super::passes::Passes;
use super::pipelines::Pipelines;
use super::shadows::Shadows;
use super::target::Target;
use crate::render::Options;
use crate::render::baked::BakedLight;

pub struct Look {
    pub shadows: Shadows,
    pub pipelines: Pipelines,
    pub passes: Passes,
    pub options: Options,
}

impl Look {
    pub fn new(
        layouts: &Layouts,
        target: &Target,
        options: Options,
        baked: Option<&BakedLight>,
    ) -> Result<Self> {
        let passes = Passes::new(&layouts.pipeline.device, target, &options)?;
        Ok(Self {
            shadows: Shadows::new(&passes, options.shadows)?,
            pipelines: Pipelines::new(layouts, &passes, &options, baked)?,
            passes,
            options,
        })
    }
}
