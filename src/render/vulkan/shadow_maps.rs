//! The sun's cascades: the layers of one depth image, which the frames in flight share.

use std::cell::{Cell, RefCell};

use anyhow::Result;
use ash::vk;
use glam::Mat4;

use super::cached::Version;
use super::image::{Image, ImageDesc, create_view};
use super::owned::Owned;
use super::render_passes::{Framebuffer, RenderPasses};
use crate::render::Options;
use crate::render::cascades::{CASCADES, CascadeSchedule, ShadowViews};
use crate::scene::{Frame, StaticScene};

/// What a layer shows: a scene's pipelines, and the view of that scene unless the layer is blank.
pub type Contents = (Version, Option<Mat4>);

pub struct ShadowLayer {
    pub framebuffer: Framebuffer,
    /// `None` when it holds something that moves. A layer that would stay the same is not drawn again.
    pub contents: Cell<Option<Contents>>,
    _view: Owned<vk::ImageView>,
}

pub struct ShadowMaps {
    pub layers: Vec<ShadowLayer>,
    pub image: Image,
    /// In texels.
    pub side: u32,
    /// With the pipelines that its cascades were drawn by, which stand for the scene.
    schedule: RefCell<Option<(Version, CascadeSchedule)>>,
}

impl ShadowMaps {
    /// With shadows off it is one texel, because the shaders still need something bound.
    pub fn side_for(options: &Options) -> u32 {
        match (options.shadows, options.fine_shadows) {
            (false, _) => 1,
            (true, false) => 1024,
            (true, true) => 2048,
        }
    }

    pub fn new(passes: &RenderPasses, side: u32) -> Result<Self> {
        let device = &passes.shadow.device;
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        let desc =
            ImageDesc { layers: CASCADES as u32, ..ImageDesc::new([side; 2], device.depth_format, usage) };
        let image = Image::new(device, "cascades", desc)?;
        let layers = (0..desc.layers).map(|layer| {
            let name = format!("shadow map {layer}");
            let view = create_view(device, &name, image.image.raw, (desc.format, 1), layer..layer + 1)?;
            let framebuffer = Framebuffer::new(&name, &passes.shadow, &[view.raw], desc.size)?;
            Ok(ShadowLayer { framebuffer, contents: Cell::new(None), _view: view })
        });
        Ok(Self { layers: layers.collect::<Result<_>>()?, image, side, schedule: RefCell::default() })
    }

    /// Where each map lies in this frame. Call it once a frame.
    pub fn views(&self, scene: &StaticScene, frame: &Frame, pipelines: Version) -> ShadowViews {
        let mut slot = self.schedule.borrow_mut();
        slot.take_if(|(version, _)| *version != pipelines);
        let (_, schedule) = slot.get_or_insert_with(|| (pipelines, CascadeSchedule::default()));
        let mut views = ShadowViews::new(scene, &frame.camera, self.side);
        schedule.hold(&mut views, frame.seconds);
        views
    }
}
