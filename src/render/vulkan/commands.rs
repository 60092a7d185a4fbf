//! The commands that this renderer records.

use std::ffi::CString;
use std::ops::Range;

use anyhow::Result;
use ash::vk;

use super::buffer::Buffer;
use super::device::Device;
use super::framebuffer::Framebuffer;
use super::image::{Image, all_mips, colour_mip, extent};
use super::owned::Owned;
use crate::render::Work;
use crate::render::uniforms::DrawConstants;

pub const SHADER_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

/// How an image is being used, for a barrier.
#[derive(Clone, Copy)]
pub struct Use(pub vk::ImageLayout, pub vk::PipelineStageFlags, pub vk::AccessFlags);

impl Use {
    /// Of a new image. A transition from this may discard what the image holds.
    pub const NOTHING: Self =
        Self(vk::ImageLayout::UNDEFINED, vk::PipelineStageFlags::TOP_OF_PIPE, vk::AccessFlags::NONE);
    pub const SAMPLED: Self = Self(
        vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        vk::PipelineStageFlags::ALL_GRAPHICS,
        vk::AccessFlags::SHADER_READ,
    );
    pub const COPY_TARGET: Self = Self(
        vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        vk::PipelineStageFlags::TRANSFER,
        vk::AccessFlags::TRANSFER_WRITE,
    );
}

/// A command buffer that is being recorded, which is the fact that makes each call here sound.
pub struct Commands<'a> {
    pub raw: vk::CommandBuffer,
    device: &'a Device,
    pub work: Work,
}

impl<'a> Commands<'a> {
    pub fn primary(device: &'a Device, raw: vk::CommandBuffer) -> Result<Self> {
        Self::begin(
            device,
            raw,
            vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT),
        )
    }

    /// A secondary that runs inside `pass`, on any framebuffer. It inherits no viewport, so it sets its own.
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
        commands.cover(size);
        Ok(commands)
    }

    fn begin(device: &'a Device, raw: vk::CommandBuffer, info: vk::CommandBufferBeginInfo) -> Result<Self> {
        // SAFETY: the buffer is new, or its pool has been reset.
        unsafe { device.raw.begin_command_buffer(raw, &info) }?;
        Ok(Self { raw, device, work: Work::default() })
    }

    pub fn end(self) -> Result<Recorded> {
        // SAFETY: recording.
        unsafe { self.device.raw.end_command_buffer(self.raw) }?;
        Ok(Recorded { raw: self.raw, work: self.work })
    }

    /// What `record` records shows under `name` in RenderDoc.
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

    /// Every attachment that is cleared is cleared to zero: black, and infinitely far.
    pub fn in_pass<T>(
        &mut self,
        frame: &Framebuffer,
        contents: vk::SubpassContents,
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let zeros = [vk::ClearValue::default(); 2];
        let info =
            vk::RenderPassBeginInfo::default().render_pass(frame.pass).framebuffer(frame.framebuffer.raw);
        let info = info.render_area(extent(frame.size).into()).clear_values(&zeros);
        // SAFETY: recording, and the framebuffer was made for this pass.
        unsafe { self.device.raw.cmd_begin_render_pass(self.raw, &info, contents) };
        if contents == vk::SubpassContents::INLINE {
            self.cover(frame.size);
        }
        let result = record(self);
        // SAFETY: recording, inside the pass.
        unsafe { self.device.raw.cmd_end_render_pass(self.raw) };
        result
    }

    fn cover(&self, size: [u32; 2]) {
        let viewport = vk::Viewport::default().width(size[0] as f32).height(size[1] as f32).max_depth(1.0);
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]) };
        self.set_scissor(extent(size).into());
    }

    pub fn set_scissor(&self, area: vk::Rect2D) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[area]) };
    }

    pub fn execute(&mut self, secondaries: &[Recorded]) {
        let buffers: Vec<_> = secondaries.iter().map(|secondary| secondary.raw).collect();
        // SAFETY: recording, and each secondary is finished and belongs to this frame's slot.
        unsafe { self.device.raw.cmd_execute_commands(self.raw, &buffers) };
        for secondary in secondaries {
            self.work += secondary.work;
        }
    }

    pub fn bind_pipeline(&self, pipeline: &Owned<vk::Pipeline>) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::GRAPHICS, pipeline.raw) };
    }

    pub fn bind_sets(&self, layout: vk::PipelineLayout, first: u32, sets: &[vk::DescriptorSet]) {
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: recording, and every pipeline has this one layout.
        unsafe { self.device.raw.cmd_bind_descriptor_sets(self.raw, point, layout, first, sets, &[]) };
    }

    pub fn push(&self, layout: vk::PipelineLayout, constants: DrawConstants) {
        // SAFETY: recording, and the layout's one range is this struct.
        unsafe {
            self.device.raw.cmd_push_constants(
                self.raw,
                layout,
                SHADER_STAGES,
                0,
                bytemuck::bytes_of(&constants),
            )
        };
    }

    pub fn bind_vertices(&self, buffer: vk::Buffer) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_vertex_buffers(self.raw, 0, &[buffer], &[0]) };
    }

    pub fn bind_indices(&self, buffer: vk::Buffer) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw, buffer, 0, vk::IndexType::UINT32) };
    }

    /// `triangles` is only counted.
    pub fn draw(&mut self, vertices: Range<u32>, instances: u32, triangles: u64) {
        // SAFETY: recording, and the buffers were filled with this many.
        unsafe { self.device.raw.cmd_draw(self.raw, vertices.len() as u32, instances, vertices.start, 0) };
        self.work += Work { draw_calls: 1, triangles };
    }

    pub fn draw_indexed(&mut self, indices: &Range<u32>, first_vertex: i32, instances: &Range<u32>) {
        let count = indices.len() as u32;
        let copies = instances.len() as u32;
        // SAFETY: recording, and the ranges were noted as the buffers were filled.
        unsafe {
            self.device.raw.cmd_draw_indexed(
                self.raw,
                count,
                copies,
                indices.start,
                first_vertex,
                instances.start,
            )
        };
        self.work += Work { draw_calls: 1, triangles: u64::from(count / 3) * u64::from(copies) };
    }

    pub fn transition(&self, image: vk::Image, Use(old, from, written): Use, Use(new, to, access): Use) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(all_mips(vk::ImageAspectFlags::COLOR))
            .old_layout(old)
            .new_layout(new)
            .src_access_mask(written)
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
        last_use: Use,
    ) {
        let (image, layout) = (image.image.raw, Use::COPY_TARGET.0);
        self.transition(image, last_use, Use::COPY_TARGET);
        // SAFETY: recording, outside any pass, and the regions describe the bytes that were staged.
        unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, staging.raw(), image, layout, regions) };
        self.transition(image, Use::COPY_TARGET, Use::SAMPLED);
    }

    /// Makes what copies have written visible to `stage`.
    pub fn finish_copies(&self, stage: vk::PipelineStageFlags) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::TRANSFER_WRITE);
        let from = vk::PipelineStageFlags::TRANSFER;
        let barrier = barrier.dst_access_mask(vk::AccessFlags::MEMORY_READ);
        // SAFETY: recording, outside any pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(
                self.raw,
                from,
                stage,
                Default::default(),
                &[barrier],
                &[],
                &[],
            )
        };
    }

    pub fn stretch(
        &self,
        (from, from_size): (vk::Image, [u32; 2]),
        (to, to_size): (vk::Image, [u32; 2]),
        filter: vk::Filter,
    ) {
        let corners =
            |[x, y]: [u32; 2]| [vk::Offset3D::default(), vk::Offset3D { x: x as i32, y: y as i32, z: 1 }];
        let region = vk::ImageBlit::default().src_subresource(colour_mip(0)).dst_subresource(colour_mip(0));
        let region = region.src_offsets(corners(from_size)).dst_offsets(corners(to_size));
        let layouts = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        // SAFETY: recording, outside any pass, with the images in these layouts.
        unsafe {
            self.device.raw.cmd_blit_image(self.raw, from, layouts.0, to, layouts.1, &[region], filter)
        };
    }
}

#[derive(Clone, Copy)]
pub struct Recorded {
    pub raw: vk::CommandBuffer,
    pub work: Work,
}
