//! The scenery and the sky, recorded once into secondary command buffers, as display lists once were.
//!
//! The camera and the lights are in buffers, and the draws are indirect, so nothing that happens in play causes a
//! new recording.

use std::ops::Range;

use anyhow::Result;
use ash::vk;

use super::commands::{CommandEncoder, CommandPool, RecordedCommands};
use super::descriptors::DescriptorSet;
use super::dynamic_draws::lod_colour;
use super::fragment_queries::ScenePart;
use super::frame_resources::FrameResources;
use super::gpu_irradiance::GpuIrradiance;
use super::owned::Owned;
use super::pipeline_desc::BuildContext;
use super::pipelines::LitPipelines;
use super::rasteriser_wakers;
use super::render_targets::RenderTargets;
use super::scene_resources::SceneResources;
use super::shadow_maps::ShadowMaps;
use crate::render::cascades::CASCADES;
use crate::render::culling::{BUCKETS, DrawRun};
use crate::render::packing::PackedSubmesh;
use crate::render::uniforms::{PushConstants, SubmeshConstants};
use crate::render::{DebugView, Options};

/// Each frame in flight has its own, because they bind that frame's descriptor sets.
pub struct StaticCommands {
    /// For each variant of the lit pipelines: the scenery, and the same draws again for the late phase.
    pub scenery: Vec<[RecordedCommands; 2]>,
    pub sky: RecordedCommands,
    /// The scenery in each cascade, if there are shadows.
    pub shadows: Vec<RecordedCommands>,
    pub culling_set: DescriptorSet,
    _pool: CommandPool,
}

impl StaticCommands {
    /// Also writes the shadow maps, the irradiance volume and the sky to the frame's descriptor set, so that frame must have finished.
    pub fn record(
        context: &BuildContext,
        (scene, targets, shadow_maps): (&SceneResources, &RenderTargets, &ShadowMaps),
        irradiance: &GpuIrradiance,
        resources: &FrameResources,
        options: &Options,
    ) -> Result<Self> {
        // Their sampler is immutable, in the descriptor set layout.
        resources.frame_set.write_image(3, shadow_maps.image.view.raw, vk::Sampler::null());
        resources.frame_set.write_image(4, scene.lamp_atlas.image.view.raw, vk::Sampler::null());
        resources.frame_set.write_image(5, irradiance.nodes.view.raw, context.layouts.nearest_sampler.raw);
        resources.frame_set.write_image(6, irradiance.bricks.view.raw, context.layouts.linear_sampler.raw);
        resources.frame_set.write_image(
            7,
            scene.gpu.materials.sky_picture.view.raw,
            context.layouts.sky_sampler.raw,
        );
        let (device, passes) = (context.layouts.device(), &context.passes);
        let pool = CommandPool::new(device, "static secondaries")?;
        let record = |name: &str, pass: &Owned<vk::RenderPass>, size, draw: &dyn Fn(&mut CommandEncoder)| {
            let buffer = pool.allocate(name, vk::CommandBufferLevel::SECONDARY)?;
            let mut commands = CommandEncoder::secondary(device, buffer, pass.raw, size)?;
            scene.gpu.bind(&commands, resources, &scene.culling.visible_set);
            draw(&mut commands);
            commands.end()
        };
        let in_scene = |part: ScenePart, draw: &dyn Fn(&mut CommandEncoder)| {
            record(part.name(), &passes.scene, targets.scene_size, &|commands| {
                resources.fragments.counted(commands, part, draw)
            })
        };
        let recorder = SceneryRecorder { scene, resources, shows_lods: options.view == DebugView::Lod };
        let scenery = scene.pipelines.lit.iter().map(|lit| {
            let early = in_scene(ScenePart::Scenery, &|commands| {
                recorder.lit(commands, lit, rasteriser_wakers::FOR_SCENERY)
            })?;
            Ok([early, in_scene(ScenePart::LateScenery, &|commands| recorder.lit(commands, lit, 0..0))?])
        });
        let sky = in_scene(ScenePart::Sky, &|commands| {
            commands.bind_pipeline(&scene.pipelines.sky);
            commands.push_constants(
                scene.gpu.layout,
                PushConstants { colour: glam::Vec3::splat(0.4), ..Default::default() },
            );
            commands.draw(0..3, 1, 1);
        })?;
        let shadows = (0..CASCADES).filter(|_| options.shadows).map(|layer| {
            let name = format!("static scenery in shadow map {layer}");
            record(&name, &passes.shadow, [shadow_maps.side; 2], &|commands| {
                recorder.shadows(commands, layer)
            })
        });
        let (scenery, shadows) = (scenery.collect::<Result<_>>()?, shadows.collect::<Result<_>>()?);
        Ok(Self {
            scenery,
            sky,
            shadows,
            culling_set: scene.culling.descriptor_set(&context.layouts, targets, &scene.lamp_atlas.image)?,
            _pool: pool,
        })
    }

    pub fn count(&self) -> u64 {
        (2 * self.scenery.len() + 1 + self.shadows.len()) as u64
    }
}

struct SceneryRecorder<'a> {
    scene: &'a SceneResources,
    resources: &'a FrameResources,
    shows_lods: bool,
}

impl SceneryRecorder<'_> {
    fn lit(&self, commands: &mut CommandEncoder, lit: &LitPipelines, mut wakers: Range<u32>) {
        let SceneResources { gpu, culling, .. } = self.scene;
        self.for_each_run(commands, &mut wakers, |commands, run, submesh| match submesh {
            Some(submesh) => {
                let Some(key) = submesh.keys.solid else { return };
                commands.bind_pipeline(lit.of(key));
                let step = if self.shows_lods { 1 } else { run.draws.len() as u32 };
                for first in run.draws.clone().step_by(step as usize) {
                    let lod = culling.tables.templates[first as usize].bucket as usize % BUCKETS;
                    let colour = if self.shows_lods { lod_colour(lod) } else { Default::default() };
                    self.draw(
                        commands,
                        (run, submesh),
                        first..first + step,
                        PushConstants { colour, ..Default::default() },
                    );
                }
            }
            None => {
                let Some(impostor) = &gpu.packed.scenery[run.scenery].impostor else { return };
                commands.bind_pipeline(&lit.impostors[usize::from(impostor.has_hues)]);
                gpu.bind_material(commands, impostor.material, impostor.constants);
                commands.draw_indirect(&culling.draws, run.draws.start);
            }
        });
    }

    fn shadows(&self, commands: &mut CommandEncoder, layer: usize) {
        self.for_each_run(commands, &mut (0..0), |commands, run, submesh| {
            let submesh = submesh.filter(|_| self.scene.gpu.scene.scenery[run.scenery].prop.casts_shadow);
            let Some((submesh, key)) = submesh.and_then(|it| Some((it, it.keys.shadow?))) else { return };
            commands.bind_pipeline(self.scene.pipelines.shadow(key));
            let constants = PushConstants { target: layer as u32, ..Default::default() };
            self.draw(commands, (run, submesh), run.draws.clone(), constants);
        });
    }

    /// Under a label for each model. An impostor's run has no submesh.
    fn for_each_run(
        &self,
        commands: &mut CommandEncoder,
        wakers: &mut Range<u32>,
        record: impl Fn(&mut CommandEncoder, &DrawRun, Option<&PackedSubmesh>),
    ) {
        let SceneResources { gpu, culling, .. } = self.scene;
        for runs in culling.tables.runs.chunk_by(|a, b| a.scenery == b.scenery) {
            let (lods, scenery) =
                (&gpu.packed.scenery[runs[0].scenery].lods, &gpu.scene.scenery[runs[0].scenery]);
            commands.labelled(&lods[0].name, |commands| {
                for run in runs {
                    record(commands, run, run.submesh.map(|(lod, index)| &lods[lod].submeshes[index]));
                }
            });
            if scenery.instances.len() * scenery.prop.lods[0].model.triangle_count()
                >= rasteriser_wakers::MIN_TRIANGLES
            {
                self.resources.wakers.wake(commands, wakers);
            }
        }
    }

    fn draw(
        &self,
        commands: &mut CommandEncoder,
        (run, submesh): (&DrawRun, &PackedSubmesh),
        draws: Range<u32>,
        constants: PushConstants,
    ) {
        let SceneResources { gpu, culling, .. } = self.scene;
        let has_copies = submesh.constants.copies > 1;
        let first_instance = if has_copies { gpu.packed.instances[run.scenery].start } else { 0 };
        // Only a material's shaders read these. Without them, most draws need no new push constants.
        let is_placed = submesh.keys.all().any(|key| key.program.reads_submesh());
        let placement = if is_placed {
            SubmeshConstants { first_instance, ..submesh.constants }
        } else {
            Default::default()
        };
        let constants = PushConstants { submesh: placement, ..constants };
        gpu.bind_material(commands, submesh.material, constants);
        commands.draw_indexed_indirect(&culling.draws, draws);
    }
}
