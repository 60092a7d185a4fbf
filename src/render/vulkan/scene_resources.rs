//! All that the GPU holds for one scene.

use std::sync::Arc;

use anyhow::Result;

use super::cached::{Cached, DeletionQueue, Version};
use super::crowd_poser::CrowdPoser;
use super::gpu_scene::GpuScene;
use super::lamp_atlas::LampAtlas;
use super::material_sets::Images;
use super::pipeline_desc::BuildContext;
use super::pipelines::{Pipelines, Shading};
use super::render_passes::PassSettings;
use super::scenery_culling::SceneryCulling;
use super::upload::Uploader;
use crate::geom::Aabb;
use crate::render::Options;
use crate::render::blending::{self, BlendedGroup};
use crate::render::cascades::animated_bounds;
use crate::render::lights::{self, Light};
use crate::render::shader_watch::ShaderCode;
use crate::scene::StaticScene;

pub struct SceneResources {
    /// The last of its uploads wait here for its first frame, so that a small scene never waits for the queue.
    pub uploader: Uploader,
    pub gpu: GpuScene,
    pub culling: SceneryCulling,
    pub crowd: CrowdPoser,
    pub lamps: Vec<Light>,
    pub blended: Vec<BlendedGroup>,
    pub animated: Vec<Aabb>,
    pub pipelines: Cached<(PassSettings, Shading, ShaderCode), Pipelines>,
    /// By whether there are shadows.
    pub lamp_atlas: Cached<bool, LampAtlas>,
}

/// Each changes when that part is built again, for this scene or another.
#[derive(Clone, Copy, PartialEq)]
pub struct SceneVersions {
    pub pipelines: Version,
    samplers: Version,
    lamp_atlas: Version,
}

impl SceneResources {
    pub fn new(
        scene: &Arc<StaticScene>,
        context: &BuildContext,
        options: &Options,
        resident: &Images,
    ) -> Result<Self> {
        let mut uploader = Uploader::new(context.layouts.device());
        let gpu = GpuScene::new(scene, &context.layouts, &mut uploader, resident)?;
        let culling = SceneryCulling::new(&gpu, &context.layouts, &mut uploader)?;
        let (lamps, blended) = (lights::lamps(&scene.lighting), blending::groups(scene, &gpu.packed));
        let mut resources = Self {
            uploader,
            gpu,
            culling,
            crowd: CrowdPoser::new(scene, &context.layouts)?,
            lamps,
            blended,
            animated: animated_bounds(scene),
            pipelines: Cached::default(),
            lamp_atlas: Cached::default(),
        };
        resources.refresh(context, options, &mut DeletionQueue::default())?;
        Ok(resources)
    }

    /// Builds again the parts that depend on an option that has changed. No option uploads anything again.
    pub fn refresh(
        &mut self,
        context: &BuildContext,
        options: &Options,
        retired: &mut DeletionQueue,
    ) -> Result<SceneVersions> {
        let (shading, lamps) = (Shading::new(options, context.layouts.device()), &self.lamps[..]);
        let key = (context.passes.settings, shading, context.reloaded.clone());
        Ok(SceneVersions {
            pipelines: self
                .pipelines
                .refresh(key, retired, || Pipelines::new(context, &self.gpu, lamps, shading))?,
            samplers: self.gpu.refresh_samplers(&context.layouts, options.anisotropy, retired)?,
            lamp_atlas: self.lamp_atlas.refresh(options.shadows, retired, || {
                let lamps = if options.shadows { lamps } else { &[] };
                LampAtlas::new(context, &self.gpu, &self.pipelines, lamps, &mut self.uploader)
            })?,
        })
    }
}
