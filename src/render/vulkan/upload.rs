//! Copies between the CPU and the GPU, outside any frame.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::buffer::Buffer;
use super::command_pool::CommandPool;
use super::commands::{Commands, Use};
use super::device::{Device, explained};
use super::image::{Image, ImageSpec, colour_mip, extent};
use crate::assets::Texture;

/// Records, submits, and waits until it is done.
pub fn run_once(device: &Arc<Device>, name: &str, record: impl FnOnce(&mut Commands)) -> Result<()> {
    let pool = CommandPool::new(device, name)?;
    let mut commands = Commands::primary(device, pool.allocate(name, vk::CommandBufferLevel::PRIMARY)?)?;
    commands.labelled(name, record);
    let buffers = [commands.end()?.raw];
    let done = device.create(name, &vk::FenceCreateInfo::default())?;
    let submit = vk::SubmitInfo::default().command_buffers(&buffers);
    // SAFETY: the buffer is finished, and all that it uses outlives the wait below.
    explained(unsafe { device.raw.queue_submit(device.queue, &[submit], done.raw) })?;
    // After a timeout, the pool and the caller's buffers must still outlive the work.
    device.wait_for(done.raw, device.timeout()).inspect_err(|_| _ = device.wait_idle())
}

pub fn staged(device: &Arc<Device>, bytes: &[u8]) -> Result<Buffer> {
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
    let staging = staged(device, bytemuck::cast_slice(items))?;
    let size = size_of_val(items);
    let buffer =
        Buffer::new(device, name, size, usage | vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuOnly)?;
    run_once(device, "upload", |commands| {
        let region = vk::BufferCopy::default().size(size.max(4) as u64);
        // SAFETY: recording, and both buffers are at least this large.
        unsafe { device.raw.cmd_copy_buffer(commands.raw, staging.raw(), buffer.raw(), &[region]) };
        commands.finish_copies(vk::PipelineStageFlags::ALL_GRAPHICS);
    })?;
    Ok(buffer)
}

pub fn texture(device: &Arc<Device>, texture: &Texture) -> Result<Image> {
    let (mut bytes, mut regions) = (Vec::new(), Vec::new());
    for (mip, level) in texture.mips.iter().zip(0..) {
        let region = vk::BufferImageCopy::default()
            .buffer_offset(bytes.len() as u64)
            .image_subresource(colour_mip(level));
        regions.push(region.image_extent(extent(mip.dimensions().into()).into()));
        bytes.extend_from_slice(mip);
    }
    let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
    let spec = ImageSpec::new(texture.mips[0].dimensions().into(), vk::Format::R8G8B8A8_UNORM, usage);
    let image = Image::new(device, &texture.name, ImageSpec { mips: regions.len() as u32, ..spec })?;
    let staging = staged(device, &bytes)?;
    run_once(device, "upload", |commands| {
        commands.copy_to_texture(&staging, &regions, &image, Use::NOTHING)
    })?;
    Ok(image)
}

/// The bytes of an image of four bytes a pixel, which a frame has left ready to be copied.
pub fn read_back(device: &Arc<Device>, image: vk::Image, size: [u32; 2]) -> Result<Vec<u8>> {
    let length = size[0] as usize * size[1] as usize * 4;
    let mut buffer = Buffer::new(
        device,
        "read back",
        length,
        vk::BufferUsageFlags::TRANSFER_DST,
        MemoryLocation::GpuToCpu,
    )?;
    run_once(device, "read back", |commands| {
        let region =
            vk::BufferImageCopy::default().image_subresource(colour_mip(0)).image_extent(extent(size).into());
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        // SAFETY: recording, and the buffer holds the whole image.
        unsafe { device.raw.cmd_copy_image_to_buffer(commands.raw, image, layout, buffer.raw(), &[region]) };
        commands.finish_copies(vk::PipelineStageFlags::HOST);
    })?;
    Ok(buffer.items(length).to_vec())
}
