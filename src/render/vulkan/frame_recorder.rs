//! Records one frame's primary command buffer, pass by pass.

use std::cell::Cell;
use std::time::Instant;

use anyhow::{Context, Result};
use ash::vk;
use glam::Mat4;

use super::cached::{DeletionQueue, Version};
use super::commands::{CommandEncoder, RecordedCommands};
use super::descriptors::SetIndex;
use super::dynamic_draws;
use super::fragment_queries::ScenePart;
use super::frame_resources::{FrameResources, Workload};
use super::hud::HudRenderer;
use super::light_clusters::LightClusters;
use super::owned::Owned;
use super::pipeline_desc::BuildContext;
use super::rasteriser_wakers;
use super::render_targets::RenderTargets;
use super::scene_resources::SceneResources;
use super::scenery_culling::Culler;
use super::shadow_maps::ShadowMaps;
use super::static_commands::StaticCommands;
use crate::render::batches::{Batcher, Batches};
use crate::render::cascades::{CASCADES, ShadowViews};
use crate::render::culling::{CullConstants, Phase};
use crate::render::lights;
use crate::render::uniforms::{FrameUniforms, ViewParams};
use crate::render::{Options, PASSES, Pass, Stats, blending};
use crate::scene::{Camera, Frame};

const SECONDARIES: vk::SubpassContents = vk::SubpassContents::SECONDARY_COMMAND_BUFFERS;

/// What the CPU has worked out for a frame, and has written to its buffers.
pub struct FramePlan {
    /// The frame's own view, unless the culling camera is frozen.
    pub cull_view: ViewParams,
    pub is_frozen: bool,
    pub shadow_views: ShadowViews,
    /// Which of the lit pipelines' variants to draw with. Only the first reads the clusters.
    pub lit_variant: usize,
}

impl FramePlan {
    /// Writes the frame's uniforms, lights and poses. `frozen` is the culling camera, if that is frozen.
    pub fn new(
        resources: &mut FrameResources,
        scene: &mut SceneResources,
        frame: &Frame,
        frozen: Option<Camera>,
        (targets, shadow_views): (&RenderTargets, ShadowViews),
    ) -> Result<Self> {
        let (view, lighting) = (ViewParams::new(frame.camera, targets.scene_size), &scene.gpu.scene.lighting);
        let lights = lights::visible(
            &scene.lamps[scene.pipelines.specialised_lamps..],
            &frame.point_lights,
            lighting,
            &view,
        );
        let uniforms = FrameUniforms::new(
            &view,
            (&scene.gpu.scene, frame),
            &shadow_views,
            lights.len(),
            scene.lamp_atlas.layout.tile,
        );
        resources.uniforms.write(&[uniforms])?;
        resources.lights.write(&lights)?;
        resources.cull_counts.reserve::<u32>(scene.culling.max_read_back())?;
        scene.gpu.write_deformation(resources, frame.seconds, &shadow_views.matrices())?;
        Ok(Self {
            cull_view: frozen.map_or(view, |camera| ViewParams::new(camera, targets.scene_size)),
            is_frozen: frozen.is_some(),
            shadow_views,
            lit_variant: if lights.is_empty() { scene.pipelines.lit.len() - 1 } else { 0 },
        })
    }
}

pub struct FrameRecorder<'a> {
    pub frame: &'a Frame,
    pub options: &'a Options,
    pub plan: FramePlan,
    pub batcher: &'a Batcher,
    pub context: &'a BuildContext,
    pub scene: &'a SceneResources,
    pub pipelines_version: Version,
    pub static_commands: &'a StaticCommands,
    pub clusters: &'a LightClusters,
    pub shadow_maps: &'a ShadowMaps,
    pub targets: &'a RenderTargets,
    pub resources: &'a FrameResources,
    /// Which of the output's images to draw to.
    pub image_index: usize,
    /// Set as the crowd's draws are recorded.
    pub crowd_triangles: Cell<u64>,
}

impl FrameRecorder<'_> {
    pub fn record(
        &self,
        hud: &mut HudRenderer,
        retired: &mut DeletionQueue,
        stats: &mut Stats,
    ) -> Result<Workload> {
        let Self { resources, scene, context, .. } = *self;
        resources.pool.reset()?;
        let mut commands = CommandEncoder::primary(context.layouts.device(), resources.primary)?;
        resources.timestamps.start_frame(&commands);
        resources.fragments.start_frame(&commands);
        resources.wakers.start_frame(&commands);
        // lavapipe 22 crashes if a render pass follows a dispatch before any graphics pipeline has been bound.
        commands.bind_pipeline(&scene.pipelines.hud);
        let mut culler = Culler {
            culling: &scene.culling,
            layouts: &context.layouts,
            pipelines: &scene.pipelines,
            sets: [resources.frame_set.raw, self.static_commands.culling_set.raw],
            read_back: &resources.cull_counts,
            culls: 0,
        };
        self.clusters.discard(&commands);
        stats.cpu_ms = Default::default();
        for pass in PASSES.into_iter().filter(|&pass| self.needs(pass)) {
            let start = Instant::now();
            commands.labelled(pass.name(), |commands| {
                self.record_pass(pass, commands, &mut culler, (hud, retired))
            })?;
            resources.timestamps.mark(&commands, pass);
            stats.cpu_ms[pass as usize] = start.elapsed().as_secs_f32() * 1e3;
        }
        stats.crowd_triangles = self.needs(Pass::Crowd).then(|| self.crowd_triangles.get());
        let bucket_triangles = scene.culling.tables.bucket_triangles.clone();
        Ok(Workload { counts: commands.end()?.counts, culls: culler.culls, bucket_triangles })
    }

    fn occludes(&self) -> bool {
        self.options.occlusion_culling
            && self.context.passes.split_scene.is_some()
            && self.scene.culling.occludes
    }

    fn needs(&self, pass: Pass) -> bool {
        match pass {
            Pass::Crowd => !self.scene.gpu.scene.crowd_looks.is_empty(),
            Pass::Lights => self.plan.lit_variant == 0,
            Pass::Shadows => (0..CASCADES).any(|layer| self.is_stale(layer)),
            // A frozen camera keeps the visibility that it had, so it has no late phase.
            Pass::Occlusion | Pass::LateScene => self.occludes() && !self.plan.is_frozen,
            Pass::Bloom => self.context.passes.settings.is_hdr,
            Pass::ToneMap => self.targets.post_process.is_some(),
            Pass::Scene | Pass::Hud => true,
        }
    }

    fn record_pass(
        &self,
        pass: Pass,
        commands: &mut CommandEncoder,
        culler: &mut Culler,
        (hud, retired): (&mut HudRenderer, &mut DeletionQueue),
    ) -> Result<()> {
        let Self { targets, resources, context: BuildContext { layouts, passes, .. }, .. } = *self;
        let (pipelines, framebuffers) = (&*self.scene.pipelines, &targets.framebuffers[self.image_index]);
        let [scenery, late_scenery] = self.static_commands.scenery[self.plan.lit_variant];
        let (sky, post) = (self.static_commands.sky, targets.post_process.as_ref());
        match pass {
            Pass::Crowd => self.scene.crowd.pose(commands, layouts, pipelines, resources.index),
            Pass::Lights => {
                LightClusters::assign(commands, layouts, &pipelines.clusters, &resources.frame_set)
            }
            Pass::Shadows => (0..CASCADES)
                .filter(|&layer| self.is_stale(layer))
                .try_for_each(|layer| self.draw_shadow_map(commands, culler, layer))?,
            // Props are drawn first, because they occlude more of the level than it occludes of them.
            Pass::Scene => {
                culler.cull(
                    commands,
                    self.camera_cull(if self.occludes() { Phase::Early } else { Phase::Only }),
                );
                match passes.split_scene.as_ref().filter(|_| self.needs(Pass::LateScene)) {
                    Some([early, _]) => self.draw_scene(commands, early, &[self.props()?, scenery]),
                    None => self.draw_scene(
                        commands,
                        &passes.scene,
                        &[self.props()?, scenery, sky, self.effects()?],
                    ),
                }
            }
            Pass::Occlusion => {
                culler.build_depth_pyramid(commands, self.camera_cull(Phase::Late));
                culler.cull(commands, self.camera_cull(Phase::Late));
            }
            Pass::LateScene => {
                let [_, late] = passes.split_scene.as_ref().context("the scene is not split")?;
                self.draw_scene(commands, late, &[late_scenery, sky, self.effects()?])
            }
            Pass::Bloom => post.into_iter().for_each(|post| post.bloom(commands, passes, pipelines)),
            Pass::ToneMap => post
                .into_iter()
                .for_each(|post| post.tone_map(commands, passes, pipelines, &framebuffers.output)),
            Pass::Hud => self.draw_hud(commands, hud, retired)?,
        }
        Ok(())
    }

    fn draw_hud(
        &self,
        commands: &mut CommandEncoder,
        hud: &mut HudRenderer,
        retired: &mut DeletionQueue,
    ) -> Result<()> {
        let Self { targets, resources, context: BuildContext { layouts, passes, .. }, .. } = *self;
        hud.upload_textures(commands, layouts, retired)?;
        let framebuffer = &targets.framebuffers[self.image_index].output;
        commands.render_pass(&passes.hud, framebuffer, vk::SubpassContents::INLINE, |commands| {
            commands.bind_pipeline(&self.scene.pipelines.hud);
            hud.draw(commands, layouts, resources, &self.frame.hud, targets.output_size)
        });
        hud.retire_freed_textures(retired);
        Ok(())
    }

    /// Whether this layer of the shadow maps is in use, and whether props cast shadows in it.
    fn shadow_casters(&self, layer: usize) -> (bool, bool) {
        let is_used = self.options.shadows && self.scene.gpu.scene.toward_sun.is_some();
        let has_casters = |batches: &Batches| batches.casters(layer).next().is_some();
        (is_used, has_casters(&self.batcher.batches) || has_casters(self.scene.crowd.batches()))
    }

    /// What tells this frame's layer from another frame's. `None` if it holds something that moves.
    fn shadow_contents(&self, layer: usize) -> Option<(Version, Option<Mat4>)> {
        let ((is_used, has_props), views) = (self.shadow_casters(layer), &self.plan.shadow_views);
        let moves = has_props || is_used && self.scene.animated.iter().any(|&it| views.overlaps(layer, it));
        (!moves).then(|| (self.pipelines_version, is_used.then_some(views.maps[layer].matrix)))
    }

    fn is_stale(&self, layer: usize) -> bool {
        let contents = self.shadow_contents(layer);
        !self.plan.shadow_views.maps[layer].is_held
            && (contents.is_none() || self.shadow_maps.layers[layer].contents.get() != contents)
    }

    /// A layer that is not in use is cleared once, which puts it in the layout for sampling.
    fn draw_shadow_map(
        &self,
        commands: &mut CommandEncoder,
        culler: &mut Culler,
        index: usize,
    ) -> Result<()> {
        let SceneResources { gpu, pipelines, crowd, .. } = self.scene;
        let (layer, pass, map) = (
            &self.shadow_maps.layers[index],
            &self.context.passes.shadow,
            self.plan.shadow_views.maps[index],
        );
        let (is_used, has_props) = self.shadow_casters(index);
        layer.contents.set(self.shadow_contents(index));
        let mut secondaries = Vec::new();
        if is_used {
            culler
                .cull(commands, CullConstants::for_shadow_map(map.matrix, map.texel, self.options.lod_error));
            secondaries.push(self.static_commands.shadows[index]);
        }
        if has_props {
            let mut props =
                self.secondary(self.resources.prop_shadows[index], pass, layer.framebuffer.size)?;
            let draw = |commands: &mut CommandEncoder, batches| {
                dynamic_draws::draw_prop_shadows(commands, batches, gpu, pipelines, index)
            };
            props.labelled("props", |commands| draw(commands, &self.batcher.batches));
            if crowd.batches().casters(index).next().is_some() {
                self.draw_crowd(&mut props, Pass::Shadows, |commands| draw(commands, crowd.batches()));
            }
            secondaries.push(props.end()?);
        }
        commands
            .render_pass(pass, &layer.framebuffer, SECONDARIES, |commands| commands.execute(&secondaries));
        Ok(())
    }

    /// Binds the crowd's instances for `draw`, and times that apart from the rest of `pass`.
    fn draw_crowd(&self, commands: &mut CommandEncoder, pass: Pass, draw: impl FnOnce(&mut CommandEncoder)) {
        let Self { scene, resources, .. } = *self;
        resources.timestamps.mark(commands, pass);
        commands.bind_descriptor_sets(
            scene.gpu.layout,
            SetIndex::Instances,
            &[scene.crowd.instances(resources).raw],
        );
        commands.labelled("crowd", draw);
        resources.timestamps.mark(commands, Pass::Crowd);
    }

    fn camera_cull(&self, phase: Phase) -> CullConstants {
        CullConstants::for_camera(
            &self.plan.cull_view,
            phase,
            self.scene.gpu.scene.lighting.fog,
            self.options.lod_error,
        )
    }

    fn draw_scene(
        &self,
        commands: &mut CommandEncoder,
        pass: &Owned<vk::RenderPass>,
        parts: &[RecordedCommands],
    ) {
        let framebuffer = &self.targets.framebuffers[self.image_index].scene;
        commands.render_pass(pass, framebuffer, SECONDARIES, |commands| commands.execute(parts));
    }

    /// Begins one that draws from the frame's instances.
    fn secondary(
        &self,
        buffer: vk::CommandBuffer,
        pass: &Owned<vk::RenderPass>,
        size: [u32; 2],
    ) -> Result<CommandEncoder<'_>> {
        let commands = CommandEncoder::secondary(self.context.layouts.device(), buffer, pass.raw, size)?;
        self.scene.gpu.bind(&commands, self.resources, &self.resources.instance_set);
        Ok(commands)
    }

    fn props(&self) -> Result<RecordedCommands> {
        let Self { scene, resources, .. } = *self;
        let mut commands =
            self.secondary(resources.props, &self.context.passes.scene, self.targets.scene_size)?;
        resources.fragments.counted(&mut commands, ScenePart::Props, |commands| {
            let lit = &scene.pipelines.lit[self.plan.lit_variant];
            let mut wakers = rasteriser_wakers::FOR_PROPS;
            let mut draw = |commands: &mut CommandEncoder, batches| {
                dynamic_draws::draw_props(commands, batches, (resources, &mut wakers), &scene.gpu, lit)
            };
            draw(commands, &self.batcher.batches);
            if scene.crowd.batches().instance_count() > 0 {
                let before = commands.counts.triangles;
                self.draw_crowd(commands, Pass::Scene, |commands| draw(commands, scene.crowd.batches()));
                self.crowd_triangles.set(commands.counts.triangles - before);
            }
        });
        commands.end()
    }

    fn effects(&self) -> Result<RecordedCommands> {
        let Self { scene: SceneResources { gpu, pipelines, blended, crowd, .. }, resources, .. } = *self;
        let blended = blending::sorted(
            (&gpu.scene, &gpu.packed, blended),
            (self.batcher, &self.frame.instances),
            crowd.batches(),
            &self.plan.cull_view,
            self.options.lod_error,
        );
        let mut commands =
            self.secondary(resources.effects, &self.context.passes.scene, self.targets.scene_size)?;
        resources.fragments.counted(&mut commands, ScenePart::Effects, |commands| {
            let lit = &pipelines.lit[self.plan.lit_variant];
            commands.labelled("blended", |commands| {
                dynamic_draws::draw_blended(commands, &blended, resources, self.scene, lit)
            });
            dynamic_draws::draw_effects(commands, self.frame, resources, gpu, pipelines)
        });
        commands.end()
    }
}
