//! Command pools, and a thin wrapper over the `vkCmd` calls that the renderer records.

use std::cell::Cell;
use std::ffi::CString;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::{AccessFlags, PipelineStageFlags as Stage};

use super::buffer::Buffer;
use super::descriptors::{GRAPHICS_STAGES, SetIndex};
use super::device::Device;
use super::errors::check_result;
use super::image::{Image, all_mips, extent};
use super::owned::Owned;
use super::render_passes::Framebuffer;
use crate::render::DrawCounts;
use crate::render::culling::DRAW_BYTES;
use crate::render::uniforms::PushConstants;

/// One side of an image barrier: the layout, the pipeline stages and the accesses.
#[derive(Clone, Copy)]
pub struct ImageState(pub vk::ImageLayout, pub vk::PipelineStageFlags, pub vk::AccessFlags);

impl ImageState {
    /// A transition from this state may discard the image's contents.
    pub const UNDEFINED: Self =
        Self(vk::ImageLayout::UNDEFINED, vk::PipelineStageFlags::TOP_OF_PIPE, vk::AccessFlags::NONE);
    pub const SAMPLED: Self = Self(
        vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        vk::PipelineStageFlags::ALL_GRAPHICS,
        vk::AccessFlags::SHADER_READ,
    );
    pub const TRANSFER_DST: Self = Self(
        vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        vk::PipelineStageFlags::TRANSFER,
        vk::AccessFlags::TRANSFER_WRITE,
    );
    pub const STORAGE: Self = {
        let Access(stages, accesses) = Access::COMPUTE.or(Access::DRAW);
        Self(vk::ImageLayout::GENERAL, stages, accesses)
    };

    /// A transition from it waits for the same work, but need not keep the contents.
    pub fn discarded(self) -> Self {
        Self(vk::ImageLayout::UNDEFINED, self.1, self.2)
    }
}

/// One side of a memory barrier: the pipeline stages and the accesses.
#[derive(Clone, Copy)]
pub struct Access(Stage, AccessFlags);

impl Access {
    pub const HOST_READ: Self = Self(Stage::HOST, AccessFlags::HOST_READ);
    pub const TRANSFER: Self = Self(Stage::TRANSFER, AccessFlags::TRANSFER_READ)
        .or(Self(Stage::TRANSFER, AccessFlags::TRANSFER_WRITE));
    pub const COMPUTE: Self = Self(Stage::COMPUTE_SHADER, AccessFlags::SHADER_READ)
        .or(Self(Stage::COMPUTE_SHADER, AccessFlags::SHADER_WRITE));
    pub const FRAGMENT_READ: Self = Self(Stage::FRAGMENT_SHADER, AccessFlags::SHADER_READ);
    /// All that a draw reads from buffers.
    pub const DRAW: Self = Self(Stage::DRAW_INDIRECT, AccessFlags::INDIRECT_COMMAND_READ)
        .or(Self(Stage::VERTEX_INPUT, AccessFlags::INDEX_READ))
        .or(Self(Stage::VERTEX_INPUT, AccessFlags::VERTEX_ATTRIBUTE_READ))
        .or(Self(Stage::VERTEX_SHADER, AccessFlags::SHADER_READ))
        .or(Self(Stage::FRAGMENT_SHADER, AccessFlags::UNIFORM_READ));

    /// All that a render pass does to its attachments.
    pub const ATTACHMENTS: Self = Self(Stage::COLOR_ATTACHMENT_OUTPUT, AccessFlags::COLOR_ATTACHMENT_READ)
        .or(Self(Stage::COLOR_ATTACHMENT_OUTPUT, AccessFlags::COLOR_ATTACHMENT_WRITE))
        .or(Self(Stage::EARLY_FRAGMENT_TESTS, AccessFlags::DEPTH_STENCIL_ATTACHMENT_READ))
        .or(Self(Stage::LATE_FRAGMENT_TESTS, AccessFlags::DEPTH_STENCIL_ATTACHMENT_WRITE));
    pub const SAMPLING: Self = Self(Stage::VERTEX_SHADER, AccessFlags::SHADER_READ)
        .or(Self(Stage::FRAGMENT_SHADER, AccessFlags::SHADER_READ))
        .or(Self(Stage::COMPUTE_SHADER, AccessFlags::SHADER_READ));

    pub const fn or(self, other: Self) -> Self {
        let stages = Stage::from_raw(self.0.as_raw() | other.0.as_raw());
        Self(stages, AccessFlags::from_raw(self.1.as_raw() | other.1.as_raw()))
    }
}

/// A command buffer in the recording state. "Recording" in the `SAFETY` comments refers to this invariant.
pub struct CommandEncoder<'a> {
    pub raw: vk::CommandBuffer,
    device: &'a Device,
    pub counts: DrawCounts,
    bound_pipeline: Cell<vk::Pipeline>,
    bound_sets: [Cell<vk::DescriptorSet>; 4],
    pushed: Cell<Option<PushConstants>>,
}

impl<'a> CommandEncoder<'a> {
    pub fn primary(device: &'a Device, raw: vk::CommandBuffer) -> Result<Self> {
        Self::begin(
            device,
            raw,
            vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT),
        )
    }

    /// A secondary command buffer for `pass`, on any framebuffer. Dynamic state is not inherited, so it sets
    /// its own viewport.
    pub fn secondary(
        device: &'a Device,
        raw: vk::CommandBuffer,
        pass: vk::RenderPass,
        size: [u32; 2],
    ) -> Result<Self> {
        let inheritance = vk::CommandBufferInheritanceInfo::default().render_pass(pass);
        let info =
            vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
        let commands = Self::begin(device, raw, info.inheritance_info(&inheritance))?;
        commands.set_viewport([0, 0], size);
        Ok(commands)
    }

    fn begin(device: &'a Device, raw: vk::CommandBuffer, info: vk::CommandBufferBeginInfo) -> Result<Self> {
        // SAFETY: the buffer is new, or its pool has been reset.
        unsafe { device.raw.begin_command_buffer(raw, &info) }?;
        Ok(Self {
            raw,
            device,
            counts: DrawCounts::default(),
            bound_pipeline: Cell::default(),
            bound_sets: Default::default(),
            pushed: Cell::default(),
        })
    }

    pub fn end(self) -> Result<RecordedCommands> {
        // SAFETY: recording.
        unsafe { self.device.raw.end_command_buffer(self.raw) }?;
        Ok(RecordedCommands { raw: self.raw, counts: self.counts })
    }

    /// Wraps the commands in a debug label, which RenderDoc shows.
    pub fn labelled<T>(&mut self, name: &str, record: impl FnOnce(&mut Self) -> T) -> T {
        let Some((debug, name)) = self.device.debug.as_ref().zip(CString::new(name).ok()) else {
            return record(self);
        };
        // SAFETY: recording.
        unsafe {
            debug.cmd_begin_debug_utils_label(self.raw, &vk::DebugUtilsLabelEXT::default().label_name(&name))
        };
        let result = record(self);
        // SAFETY: recording, with a label open.
        unsafe { debug.cmd_end_debug_utils_label(self.raw) };
        result
    }

    /// The clear values are zero: black, and the far plane under reversed Z.
    pub fn render_pass<T>(
        &mut self,
        pass: &Owned<vk::RenderPass>,
        framebuffer: &Framebuffer,
        contents: vk::SubpassContents,
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let zeros = [vk::ClearValue::default(); 2];
        let info =
            vk::RenderPassBeginInfo::default().render_pass(pass.raw).framebuffer(framebuffer.framebuffer.raw);
        let info = info.render_area(extent(framebuffer.size).into()).clear_values(&zeros);
        // SAFETY: recording, and the framebuffer was made for a compatible pass.
        unsafe { self.device.raw.cmd_begin_render_pass(self.raw, &info, contents) };
        if contents == vk::SubpassContents::INLINE {
            self.set_viewport([0, 0], framebuffer.size);
        }
        let result = record(self);
        // SAFETY: recording, inside the pass.
        unsafe { self.device.raw.cmd_end_render_pass(self.raw) };
        // The subpass dependencies say the same, but MoltenVK 1.3.0 to 1.4.1 orders sampling only at a barrier.
        let uses = Access::ATTACHMENTS.or(Access::SAMPLING);
        self.barrier(uses, uses);
        result
    }

    pub fn set_viewport(&self, [x, y]: [u32; 2], size: [u32; 2]) {
        let viewport = vk::Viewport::default().width(size[0] as f32).height(size[1] as f32).max_depth(1.0);
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport.x(x as f32).y(y as f32)]) };
        self.set_scissor(vk::Rect2D {
            offset: vk::Offset2D { x: x as i32, y: y as i32 },
            extent: extent(size),
        });
    }

    pub fn set_scissor(&self, area: vk::Rect2D) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[area]) };
    }

    pub fn execute(&mut self, secondaries: &[RecordedCommands]) {
        if secondaries.is_empty() {
            return;
        }
        let buffers: Vec<_> = secondaries.iter().map(|secondary| secondary.raw).collect();
        // SAFETY: recording, and each secondary is executable and belongs to this frame.
        unsafe { self.device.raw.cmd_execute_commands(self.raw, &buffers) };
        (self.bound_pipeline, self.bound_sets, self.pushed) = Default::default();
        for secondary in secondaries {
            self.counts += secondary.counts;
        }
    }

    pub fn bind_pipeline(&self, pipeline: &Owned<vk::Pipeline>) {
        if self.bound_pipeline.replace(pipeline.raw) == pipeline.raw {
            return;
        }
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::GRAPHICS, pipeline.raw) };
    }

    pub fn bind_descriptor_sets(
        &self,
        layout: vk::PipelineLayout,
        first: SetIndex,
        sets: &[vk::DescriptorSet],
    ) {
        let slots = self.bound_sets[first as usize..].iter().zip(sets);
        if slots.filter(|&(bound, &set)| bound.replace(set) != set).count() == 0 {
            return;
        }
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: recording, and every pipeline has this one layout.
        unsafe { self.device.raw.cmd_bind_descriptor_sets(self.raw, point, layout, first as u32, sets, &[]) };
    }

    pub fn push_constants(&self, layout: vk::PipelineLayout, constants: PushConstants) {
        let before = self.pushed.replace(Some(constants));
        if before.is_some_and(|it| bytemuck::bytes_of(&it) == bytemuck::bytes_of(&constants)) {
            return;
        }
        // SAFETY: recording, and the layout's one range is this struct.
        unsafe {
            self.device.raw.cmd_push_constants(
                self.raw,
                layout,
                GRAPHICS_STAGES,
                0,
                bytemuck::bytes_of(&constants),
            )
        };
    }

    pub fn bind_vertex_buffer(&self, buffer: vk::Buffer) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_vertex_buffers(self.raw, 0, &[buffer], &[0]) };
    }

    pub fn bind_index_buffer(&self, buffer: vk::Buffer) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw, buffer, 0, vk::IndexType::UINT32) };
    }

    /// `triangles` is only for the statistics.
    pub fn draw(&mut self, vertices: Range<u32>, instances: u32, triangles: u64) {
        // SAFETY: recording, and the buffers were filled with this many.
        unsafe { self.device.raw.cmd_draw(self.raw, vertices.len() as u32, instances, vertices.start, 0) };
        self.counts += DrawCounts { draw_calls: 1, triangles };
    }

    pub fn draw_indexed(&mut self, indices: &Range<u32>, first_vertex: i32, instances: &Range<u32>) {
        let count = indices.len() as u32;
        let instance_count = instances.len() as u32;
        // SAFETY: recording, and the ranges were noted as the buffers were filled.
        unsafe {
            self.device.raw.cmd_draw_indexed(
                self.raw,
                count,
                instance_count,
                indices.start,
                first_vertex,
                instances.start,
            )
        };
        self.counts +=
            DrawCounts { draw_calls: 1, triangles: u64::from(count / 3) * u64::from(instance_count) };
    }

    /// `draws` are indices into a buffer of `VkDrawIndexedIndirectCommand`s.
    pub fn draw_indexed_indirect(&mut self, buffer: &Buffer, draws: Range<u32>) {
        let step = self.device.adapter.limits.max_draw_indirect_count.max(1);
        for first in draws.clone().step_by(step as usize) {
            let (offset, count) = (u64::from(first * DRAW_BYTES), step.min(draws.end - first));
            // SAFETY: recording, and the buffer has room for each. Without multi-draw, the limit is 1.
            unsafe {
                self.device.raw.cmd_draw_indexed_indirect(self.raw, buffer.raw(), offset, count, DRAW_BYTES)
            };
            self.counts.draw_calls += 1;
        }
    }

    /// The same buffer's slot `draw` holds a `VkDrawIndirectCommand`.
    pub fn draw_indirect(&mut self, buffer: &Buffer, draw: u32) {
        // SAFETY: recording, and the buffer has room for it.
        unsafe {
            self.device.raw.cmd_draw_indirect(
                self.raw,
                buffer.raw(),
                (draw * DRAW_BYTES).into(),
                1,
                DRAW_BYTES,
            )
        };
        self.counts.draw_calls += 1;
    }

    /// `sets` are the frame's, and then the culling set if the shader has one.
    pub fn dispatch(
        &self,
        (layout, pipeline): (&Owned<vk::PipelineLayout>, &Owned<vk::Pipeline>),
        sets: &[vk::DescriptorSet],
        constants: &impl bytemuck::NoUninit,
        [x, y]: [u32; 2],
    ) {
        // Compute and graphics share the push constants.
        self.pushed.set(None);
        let (device, point, layout) = (&self.device.raw, vk::PipelineBindPoint::COMPUTE, layout.raw);
        // SAFETY: recording, outside any pass, and the pipeline was built with this layout.
        unsafe {
            device.cmd_bind_pipeline(self.raw, point, pipeline.raw);
            device.cmd_bind_descriptor_sets(self.raw, point, layout, 0, sets, &[]);
            device.cmd_push_constants(
                self.raw,
                layout,
                vk::ShaderStageFlags::COMPUTE,
                0,
                bytemuck::bytes_of(constants),
            );
            device.cmd_dispatch(self.raw, x, y, 1);
        }
    }

    pub fn clear_buffer(&self, buffer: &Buffer) {
        // SAFETY: recording, outside any pass.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, buffer.raw(), 0, vk::WHOLE_SIZE, 0) };
    }

    /// Copies the first `size` bytes of `from`, to `offset` in `to`.
    pub fn copy_buffer(&self, from: &Buffer, to: &Buffer, offset: usize, size: usize) {
        let region = vk::BufferCopy::default().dst_offset(offset as u64).size(size as u64);
        // SAFETY: recording, outside any pass, and both buffers were sized for this.
        unsafe { self.device.raw.cmd_copy_buffer(self.raw, from.raw(), to.raw(), &[region]) };
    }

    pub fn transition(
        &self,
        image: vk::Image,
        ImageState(old, from, src_access): ImageState,
        ImageState(new, to, access): ImageState,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(all_mips(vk::ImageAspectFlags::COLOR))
            .old_layout(old)
            .new_layout(new)
            .src_access_mask(src_access)
            .dst_access_mask(access);
        // SAFETY: recording, outside any pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(self.raw, from, to, Default::default(), &[], &[], &[barrier])
        };
    }

    /// Copies the regions from `staging`, and leaves the image ready to be sampled.
    pub fn copy_to_texture(
        &self,
        staging: &Buffer,
        regions: &[vk::BufferImageCopy],
        image: &Image,
        old_state: ImageState,
    ) {
        let (image, layout) = (image.image.raw, ImageState::TRANSFER_DST.0);
        self.transition(image, old_state, ImageState::TRANSFER_DST);
        // SAFETY: recording, outside any pass, and the regions describe the bytes that were staged.
        unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, staging.raw(), image, layout, regions) };
        self.transition(image, ImageState::TRANSFER_DST, ImageState::SAMPLED);
    }

    pub fn barrier(&self, Access(from, before): Access, Access(to, after): Access) {
        let barriers = [vk::MemoryBarrier::default().src_access_mask(before).dst_access_mask(after)];
        // SAFETY: recording, outside any pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(self.raw, from, to, Default::default(), &barriers, &[], &[])
        };
    }
}

/// A command buffer in the executable state.
#[derive(Clone, Copy)]
pub struct RecordedCommands {
    pub raw: vk::CommandBuffer,
    pub counts: DrawCounts,
}

/// Its command buffers are freed with it.
pub struct CommandPool(pub Owned<vk::CommandPool>);

impl CommandPool {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        Ok(Self(Owned::new(device, name, &info)?))
    }

    pub fn allocate(&self, name: &str, level: vk::CommandBufferLevel) -> Result<vk::CommandBuffer> {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.0.raw)
            .level(level)
            .command_buffer_count(1);
        // SAFETY: the pool is this device's.
        let buffer = unsafe { self.0.device.raw.allocate_command_buffers(&info) }?[0];
        self.0.device.name(buffer, name);
        Ok(buffer)
    }

    pub fn reset(&self) -> Result<()> {
        // SAFETY: the frame's fence has been waited for, so none of its buffers is pending.
        check_result(unsafe { self.0.device.raw.reset_command_pool(self.0.raw, Default::default()) })
    }
}
