//! The lamps' shadow atlas. It is drawn when a level loads, from what never moves, and then only sampled.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::buffer::Buffer;
use super::commands::CommandEncoder;
use super::descriptors::SetIndex;
use super::gpu_scene::GpuScene;
use super::image::{Image, ImageDesc};
use super::pipeline_desc::BuildContext;
use super::pipelines::Pipelines;
use super::render_passes::Framebuffer;
use super::upload::Uploader;
use crate::render::lamp_shadows::{AtlasLayout, Face, Planner};
use crate::render::lights::Light;
use crate::render::uniforms::PushConstants;

/// A submit draws this many lamps, so that frames get their turn on the queue.
const LAMPS_PER_SUBMIT: usize = 16;

pub struct LampAtlas {
    pub image: Image,
    pub layout: AtlasLayout,
}

impl LampAtlas {
    /// `lamps` are all of the scene's, or none. It waits for all but the last few of them to be drawn.
    pub fn new(
        context: &BuildContext,
        gpu_scene: &GpuScene,
        pipelines: &Pipelines,
        lamps: &[Light],
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let (device, passes) = (context.layouts.device(), &context.passes);
        let lamps =
            lamps.iter().zip(&gpu_scene.scene.lighting.lamps).map(|(light, lamp)| (*light, lamp.size));
        let lamps: Vec<_> = lamps.filter(|(light, _)| light.casts_shadows()).collect();
        let layout = AtlasLayout::new(lamps.len(), device.adapter.max_framebuffer_size());
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        let image =
            Image::new(device, "lamp atlas", ImageDesc::new(layout.size, device.depth_format, usage))?;
        let framebuffer = Framebuffer::new("lamp atlas", &passes.shadow, &[image.view.raw], layout.size)?;
        let target = Arc::new((framebuffer, passes.clone()));
        uploader.record("clear the lamp atlas", target.clone(), |commands, _| {
            commands.render_pass(&passes.shadow, &target.0, vk::SubpassContents::INLINE, |_| ())
        })?;
        let atlas = Self { image, layout };
        let planner = std::cell::LazyCell::new(|| Planner::new(&gpu_scene.scene, layout));
        for (index, some) in lamps.chunks(LAMPS_PER_SUBMIT).enumerate() {
            if index > 0 {
                uploader.flush()?;
            }
            let faces = planner.faces(some);
            let all: Vec<_> = faces.iter().flat_map(|face| &face.instances).copied().collect();
            let mut instances =
                Buffer::mapped(device, "lamp casters", 0, vk::BufferUsageFlags::STORAGE_BUFFER)?;
            instances.write(&all)?;
            let instance_set =
                context.layouts.buffer_set(SetIndex::Instances, "lamp casters", &[&instances])?;
            let mut deformation = gpu_scene.new_deformation(&context.layouts, "lamp atlas", faces.len())?;
            deformation.shadow_views.write(&faces.iter().map(|face| face.matrix).collect::<Vec<_>>())?;
            let used = (instance_set, deformation, instances, target.clone());
            uploader.record("lamp shadows", used, |commands, (instance_set, deformation, ..)| {
                commands.render_pass(
                    &passes.more_shadow,
                    &target.0,
                    vk::SubpassContents::INLINE,
                    |commands| {
                        gpu_scene.bind_geometry(commands, instance_set, deformation);
                        atlas.draw_faces(commands, &faces, gpu_scene, pipelines);
                    },
                )
            })?;
        }
        Ok(atlas)
    }

    fn draw_faces(
        &self,
        commands: &mut CommandEncoder,
        faces: &[Face],
        gpu_scene: &GpuScene,
        pipelines: &Pipelines,
    ) {
        let mut first = 0;
        for (face, target) in faces.iter().zip(0..) {
            commands.set_viewport(self.layout.corner_of(face.tile), [self.layout.tile; 2]);
            for ((scenery, lod), range) in &face.draws {
                let (mesh, range) =
                    (&gpu_scene.packed.scenery[*scenery].lods[*lod], first + range.start..first + range.end);
                gpu_scene.draw_mesh(
                    commands,
                    mesh,
                    &range,
                    PushConstants { target, ..Default::default() },
                    |submesh| {
                        submesh.keys.shadow.filter(|_| !submesh.is_animated).map(|key| pipelines.shadow(key))
                    },
                );
            }
            first += face.instances.len() as u32;
        }
    }
}
