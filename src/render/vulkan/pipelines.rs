//! Every pipeline, each described by how it differs from drawing a lit, opaque mesh.

use anyhow::Result;
use ash::vk;
use vk::PrimitiveTopology as Topology;

use super::descriptors::Layouts;
use super::hud::HUD_VERTICES;
use super::owned::Owned;
use super::passes::Passes;
use super::pipeline_spec::{Constants, Input, LINES, MESH, NOTHING, SPRITES, Spec, build};
use crate::render::baked::{BakedLight, LightSource};
use crate::render::{Options, Pass};

macro_rules! shader {
    ($name:literal) => {
        ($name, include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")))
    };
}

/// The pipelines that show light, which they get from one [`LightSource`].
pub struct Lit {
    pub surface: Owned<vk::Pipeline>,
    pub two_sided: Owned<vk::Pipeline>,
    pub small: Owned<vk::Pipeline>,
    pub impostor: Owned<vk::Pipeline>,
    pub sky: Owned<vk::Pipeline>,
}

pub struct Pipelines {
    /// By [`LightSource`]. With nothing baked there is only the first.
    pub lit: Vec<Lit>,
    pub sprite: Owned<vk::Pipeline>,
    pub line: Owned<vk::Pipeline>,
    pub shadow: Owned<vk::Pipeline>,
    pub hud: Owned<vk::Pipeline>,
}

impl Pipelines {
    pub fn new(
        layouts: &Layouts,
        passes: &Passes,
        options: &Options,
        baked: Option<&BakedLight>,
    ) -> Result<Self> {
        let constants = Constants {
            shadows: options.shadows.into(),
            view: options.view as u32,
            baked: baked.copied().unwrap_or_default(),
            ..Constants::default()
        };
        let build = |name, spec| build(name, spec, layouts, passes, options.view, constants);
        let surface = Spec::new(shader!("surface.vert"), shader!("surface.frag"), MESH);
        let impostor = Spec::new(shader!("impostor.vert"), shader!("impostor.frag"), NOTHING);
        let sky = Spec::new(shader!("sky.vert"), shader!("sky.frag"), NOTHING);
        let sprite = Spec::new(shader!("sprite.vert"), shader!("sprite.frag"), SPRITES);
        let sprite = Spec {
            topology: Topology::TRIANGLE_STRIP,
            two_sided: true,
            writes_depth: false,
            blends: true,
            ..sprite
        };
        let line = Spec::new(shader!("line.vert"), shader!("small.frag"), LINES);
        let positions = Input { attributes: &MESH.attributes[..1], ..MESH };
        let shadow = Spec {
            vertex: shader!("shadow.vert"),
            pass: Pass::Shadows,
            fragment: None,
            input: positions,
            two_sided: true,
            ..surface
        };
        let small = Spec::new(shader!("small.vert"), shader!("small.frag"), MESH);
        let hud = Spec::new(shader!("hud.vert"), shader!("hud.frag"), HUD_VERTICES);
        let hud = Spec { pass: Pass::Hud, two_sided: true, writes_depth: false, blends: true, ..hud };
        let lit = |&light: &LightSource| {
            Ok(Lit {
                surface: build("surface", Spec { light, ..surface })?,
                two_sided: build("two-sided surface", Spec { light, two_sided: true, ..surface })?,
                small: build("small, lit per vertex", Spec { light, ..small })?,
                impostor: build("impostor", Spec { light, topology: Topology::POINT_LIST, ..impostor })?,
                sky: build("sky", Spec { light, two_sided: true, writes_depth: false, ..sky })?,
            })
        };
        let sources = [LightSource::Uniforms, LightSource::Baked, LightSource::Both];
        Ok(Self {
            lit: sources[..if baked.is_some() { 3 } else { 1 }].iter().map(lit).collect::<Result<_>>()?,
            sprite: build("sprite", sprite)?,
            line: build("line", Spec { topology: Topology::LINE_LIST, ..line })?,
            shadow: build("shadow", shadow)?,
            hud: build("hud", hud)?,
        })
    }
}
