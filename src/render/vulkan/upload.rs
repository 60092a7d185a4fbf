//! Blocking uploads and read-backs, outside any frame.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::buffer::Buffer;
use super::commands::{CommandEncoder, CommandPool, ImageState};
use super::device::Device;
use super::errors::check_result;
use super::image::{Image, ImageDesc, colour_mip, extent};
use super::owned::Owned;
use crate::assets::Texture;

/// Records a one-time command buffer, submits it and waits for its fence.
fn submit_and_wait(device: &Arc<Device>, name: &str, record: impl FnOnce(&mut CommandEncoder)) -> Result<()> {
    let pool = CommandPool::new(device, name)?;
    let mut commands =
        CommandEncoder::primary(device, pool.allocate(name, vk::CommandBufferLevel::PRIMARY)?)?;
    commands.labelled(name, record);
    let buffers = [commands.end()?.raw];
    let fence = Owned::new(device, name, &vk::FenceCreateInfo::default())?;
    let submit = vk::SubmitInfo::default().command_buffers(&buffers);
    // SAFETY: the buffer is executable, and all that it uses outlives the wait below.
    check_result(unsafe { device.raw.queue_submit(device.queue, &[submit], fence.raw) })?;
    // After a timeout, the pool and the caller's buffers must still outlive the work.
    device.wait_for(fence.raw, device.timeout()).inspect_err(|_| _ = device.wait_idle())
}

pub fn staging_buffer(device: &Arc<Device>, bytes: &[u8]) -> Result<Buffer> {
    let mut staging = Buffer::staging(device, "staging", bytes.len())?;
    staging.write(bytes)?;
    Ok(staging)
}

pub fn buffer<T: Pod>(
    device: &Arc<Device>,
    name: &str,
    items: &[T],
    usage: vk::BufferUsageFlags,
) -> Result<Buffer> {
    let staging = staging_buffer(device, bytemuck::cast_slice(items))?;
    let size = size_of_val(items);
    let buffer =
        Buffer::new(device, name, size, usage | vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuOnly)?;
    submit_and_wait(device, "upload", |commands| {
        let region = vk::BufferCopy::default().size(size.max(4) as u64);
        // SAFETY: recording, and both buffers are at least this large.
        unsafe { device.raw.cmd_copy_buffer(commands.raw, staging.raw(), buffer.raw(), &[region]) };
        commands.transfer_barrier(vk::PipelineStageFlags::ALL_GRAPHICS);
    })?;
    Ok(buffer)
}

pub fn texture(device: &Arc<Device>, texture: &Texture) -> Result<Image> {
    let (mut bytes, mut regions) = (Vec::new(), Vec::new());
    for (mip, mip_level) in texture.mips().iter().zip(0..) {
        let region = vk::BufferImageCopy::default()
            .buffer_offset(bytes.len() as u64)
            .image_subresource(colour_mip(mip_level));
        regions.push(region.image_extent(extent(mip.dimensions().into()).into()));
        bytes.extend_from_slice(mip);
    }
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let desc = ImageDesc::new(texture.mips()[0].dimensions().into(), vk::Format::R8G8B8A8_UNORM, usage);
    let image = Image::new(device, &texture.name, ImageDesc { mip_levels: regions.len() as u32, ..desc })?;
    let staging = staging_buffer(device, &bytes)?;
    submit_and_wait(device, "upload", |commands| {
        commands.copy_to_texture(&staging, &regions, &image, ImageState::UNDEFINED)
    })?;
    Ok(image)
}

/// Reads an image that has four bytes a pixel and is in the `TRANSFER_SRC_OPTIMAL` layout.
pub fn read_back(device: &Arc<Device>, image: vk::Image, size: [u32; 2]) -> Result<Vec<u8>> {
    let length = size[0] as usize * size[1] as usize * 4;
    let mut buffer = Buffer::new(
        device,
        "read back",
        length,
        vk::BufferUsageFlags::TRANSFER_DST,
        MemoryLocation::GpuToCpu,
    )?;
    submit_and_wait(device, "read back", |commands| {
        let region =
            vk::BufferImageCopy::default().image_subresource(colour_mip(0)).image_extent(extent(size).into());
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        // SAFETY: recording, and the buffer holds the whole image.
        unsafe { device.raw.cmd_copy_image_to_buffer(commands.raw, image, layout, buffer.raw(), &[region]) };
        commands.transfer_barrier(vk::PipelineStageFlags::HOST);
    })?;
    Ok(buffer.items(length).to_vec())
}
