//! GPU-driven scenery: its culling buffers, the dispatches that fill them, and the indirect draws that read them.
//!
//! One set of buffers serves every view of a frame in turn: each cascade, and the camera's two phases.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::BufferUsageFlags as Usage;

use super::buffer::Buffer;
use super::commands::{Access, CommandEncoder};
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::gpu_scene::GpuScene;
use super::image::Image;
use super::pipelines::Pipelines;
use super::render_targets::RenderTargets;
use super::upload::Uploader;
use crate::render::cascades::CASCADES;
use crate::render::culling::{
    CullConstants, CullTables, DRAW_BYTES, WORKGROUP, initial_states, pyramid_levels,
};
use crate::scene::MeshInstance;

/// The cascades and the camera's two phases.
const MAX_CULLS: usize = CASCADES + 2;
/// Occlusion culling costs a pass over the depth buffer, which pays only with this many triangles in the level.
const MIN_TRIANGLES_TO_OCCLUDE: u64 = 100_000;
const MIN_TRIANGLES_TO_OCCLUDE_ON_CPU: u64 = 250_000;

pub struct SceneryCulling {
    pub tables: CullTables,
    /// The instances that passed the last cull, by model and then by bucket.
    pub visible_set: DescriptorSet,
    pub draws: Buffer,
    /// Whether the level is large enough for occlusion culling.
    pub occludes: bool,
    visible: Buffer,
    counts: Buffer,
    /// Bindings 0 to 3.
    uploaded: [Arc<Buffer>; 4],
}

impl SceneryCulling {
    pub fn new(gpu_scene: &GpuScene, layouts: &Layouts, uploader: &mut Uploader) -> Result<Self> {
        let device = layouts.device();
        let tables =
            CullTables::new(&gpu_scene.scene, &gpu_scene.packed, device.adapter.supports_impostors());
        let buffer = |name, size, usage| Buffer::storage(device, name, size, usage);
        let visible = buffer(
            "visible scenery",
            tables.instance_count as usize * size_of::<MeshInstance>(),
            Usage::empty(),
        )?;
        let min_triangles =
            if device.is_cpu_class() { MIN_TRIANGLES_TO_OCCLUDE_ON_CPU } else { MIN_TRIANGLES_TO_OCCLUDE };
        Ok(Self {
            visible_set: layouts.buffer_set(SetIndex::Instances, "visible scenery", &[&visible])?,
            draws: buffer(
                "indirect draws",
                tables.templates.len() * DRAW_BYTES as usize,
                Usage::INDIRECT_BUFFER,
            )?,
            occludes: tables.total_triangles >= min_triangles,
            visible,
            counts: buffer(
                "bucket counts",
                4 * tables.bucket_triangles.len(),
                Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            )?,
            uploaded: [
                gpu_scene.instance_buffer.clone(),
                uploader.buffer("cull models", &tables.models, Usage::STORAGE_BUFFER)?,
                uploader.buffer("draw templates", &tables.templates, Usage::STORAGE_BUFFER)?,
                uploader.buffer("cull states", &initial_states(&gpu_scene.packed), Usage::STORAGE_BUFFER)?,
            ],
            tables,
        })
    }

    /// `unread` fills the depth's binding when there is no occlusion culling to read it.
    pub fn descriptor_set(
        &self,
        layouts: &Layouts,
        targets: &RenderTargets,
        unread: &Image,
    ) -> Result<DescriptorSet> {
        let [sources, models, templates, states] = &self.uploaded;
        let buffers: [&Buffer; 8] = [
            sources,
            models,
            templates,
            states,
            &self.counts,
            &self.draws,
            &self.visible,
            &targets.depth_pyramid,
        ];
        let set = layouts.buffer_set(SetIndex::Culling, "culling", &buffers)?;
        set.write_image(
            buffers.len() as u32,
            targets.sampled_depth().unwrap_or(unread).view.raw,
            layouts.nearest_sampler.raw,
        );
        Ok(set)
    }

    /// How many counts a frame may read back.
    pub fn max_read_back(&self) -> usize {
        MAX_CULLS * self.tables.bucket_triangles.len()
    }
}

/// Records one frame's culls.
pub struct Culler<'a> {
    pub culling: &'a SceneryCulling,
    pub layouts: &'a Layouts,
    pub pipelines: &'a Pipelines,
    /// The frame's set and the culling set.
    pub sets: [vk::DescriptorSet; 2],
    pub read_back: &'a Buffer,
    /// So far.
    pub culls: usize,
}

impl Culler<'_> {
    /// Afterwards the indirect draws show what this view sees.
    pub fn cull(&mut self, commands: &mut CommandEncoder, view: CullConstants) {
        let SceneryCulling { tables, counts, .. } = self.culling;
        if tables.models.is_empty() {
            return;
        }
        let (instance_count, draw_count) = (tables.instance_count, tables.templates.len() as u32);
        let constants = CullConstants { instance_count, draw_count, ..view };
        let (writes, bytes) = (Access::COMPUTE.or(Access::TRANSFER), 4 * tables.bucket_triangles.len());
        commands.labelled("cull", |commands| {
            let dispatch = |pipeline, threads: u32| {
                commands.dispatch(
                    (&self.layouts.compute, pipeline),
                    &self.sets,
                    &constants,
                    [threads.div_ceil(WORKGROUP), 1],
                )
            };
            commands.barrier(writes.or(Access::DRAW), writes);
            commands.clear_buffer(counts);
            commands.barrier(Access::TRANSFER, Access::COMPUTE);
            dispatch(&self.pipelines.cull, instance_count);
            commands.barrier(Access::COMPUTE, writes);
            dispatch(&self.pipelines.compact, instance_count.max(draw_count));
            commands.copy_buffer(counts, self.read_back, self.culls * bytes, bytes);
            commands.barrier(writes, Access::DRAW.or(Access::HOST_READ));
        });
        self.culls += 1;
    }

    pub fn build_depth_pyramid(&self, commands: &mut CommandEncoder, view: CullConstants) {
        commands.labelled("depth pyramid", |commands| {
            for (size, level) in pyramid_levels(view.size).zip(0..) {
                let groups = [size.x.div_ceil(WORKGROUP), size.y];
                commands.barrier(Access::COMPUTE, Access::COMPUTE);
                commands.dispatch(
                    (&self.layouts.compute, &self.pipelines.pyramid),
                    &self.sets,
                    &CullConstants { level, ..view },
                    groups,
                );
            }
        });
    }
}
