//! Work for the queue outside any frame: uploads, the lamps' shadows and read-backs.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::buffer::Buffer;
use super::cached::DeletionQueue;
use super::commands::{Access, CommandEncoder, CommandPool, ImageState};
use super::device::Device;
use super::errors::check_result;
use super::image::{Image, ImageDesc, colour_mip, extent};
use super::owned::Owned;
use crate::assets::Texture;

/// A batch is submitted once it has staged this much, which bounds the staging memory.
const BATCH_BYTES: usize = 64 << 20;

/// A command buffer that is submitted once, with what must outlive it.
struct OneTimeCommands {
    raw: vk::CommandBuffer,
    _pool: CommandPool,
    _used: Box<dyn Send>,
}

pub fn staging_buffer(device: &Arc<Device>, bytes: &[u8]) -> Result<Buffer> {
    let mut staging = Buffer::staging(device, "staging", bytes.len())?;
    staging.write(bytes)?;
    Ok(staging)
}

enum Destination {
    Buffer(Arc<Buffer>, usize),
    Texture(Arc<Image>, Vec<vk::BufferImageCopy>),
}

/// Batches work into few submits, in the order that it was asked for. What it returns may be used only after
/// [`Self::flush`] or [`Self::submit`].
pub struct Uploader {
    recorded: Vec<OneTimeCommands>,
    copies: Vec<(Buffer, Destination)>,
    staged_bytes: usize,
    device: Arc<Device>,
}

impl Uploader {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { recorded: Vec::new(), copies: Vec::new(), staged_bytes: 0, device: device.clone() }
    }

    pub fn buffer<T: Pod>(
        &mut self,
        name: &str,
        items: &[T],
        usage: vk::BufferUsageFlags,
    ) -> Result<Arc<Buffer>> {
        let (size, usage) = (size_of_val(items), usage | vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = Arc::new(Buffer::new(&self.device, name, size, usage, MemoryLocation::GpuOnly)?);
        self.stage(bytemuck::cast_slice(items), Destination::Buffer(buffer.clone(), size.max(4)))?;
        Ok(buffer)
    }

    pub fn texture(&mut self, texture: &Texture) -> Result<Arc<Image>> {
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
        let desc = ImageDesc { mip_levels: regions.len() as u32, ..desc };
        let image = Arc::new(Image::new(&self.device, &texture.name, desc)?);
        self.stage(&bytes, Destination::Texture(image.clone(), regions))?;
        Ok(image)
    }

    /// An image with one mip, in two dimensions or three.
    pub fn image<T: Pod>(
        &mut self,
        name: &str,
        [width, height, depth]: [u32; 3],
        format: vk::Format,
        texels: &[T],
    ) -> Result<Arc<Image>> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let desc = ImageDesc { depth, ..ImageDesc::new([width, height], format, usage) };
        let image = Arc::new(Image::new(&self.device, name, desc)?);
        let region = vk::BufferImageCopy::default().image_subresource(colour_mip(0));
        let regions = vec![region.image_extent(vk::Extent3D { width, height, depth })];
        self.stage(bytemuck::cast_slice(texels), Destination::Texture(image.clone(), regions))?;
        Ok(image)
    }

    fn stage(&mut self, bytes: &[u8], destination: Destination) -> Result<()> {
        self.copies.push((staging_buffer(&self.device, bytes)?, destination));
        self.staged_bytes += bytes.len();
        if self.staged_bytes >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    /// Records commands that follow all the uploads so far. `used` is kept until they have run.
    pub fn record<T: Send + 'static>(
        &mut self,
        name: &str,
        used: T,
        record: impl FnOnce(&mut CommandEncoder, &T),
    ) -> Result<()> {
        self.record_copies()?;
        let pool = CommandPool::new(&self.device, name)?;
        let mut commands =
            CommandEncoder::primary(&self.device, pool.allocate(name, vk::CommandBufferLevel::PRIMARY)?)?;
        commands.labelled(name, |commands| record(commands, &used));
        self.recorded.push(OneTimeCommands { raw: commands.end()?.raw, _pool: pool, _used: Box::new(used) });
        Ok(())
    }

    fn record_copies(&mut self) -> Result<()> {
        let copies = std::mem::take(&mut self.copies);
        if copies.is_empty() {
            return Ok(());
        }
        self.record("upload", copies, |commands, copies| {
            for (staging, destination) in copies {
                match destination {
                    Destination::Buffer(buffer, size) => commands.copy_buffer(staging, buffer, 0, *size),
                    Destination::Texture(image, regions) => {
                        commands.copy_to_texture(staging, regions, image, ImageState::UNDEFINED)
                    }
                }
            }
            commands.barrier(Access::TRANSFER, Access::DRAW.or(Access::COMPUTE).or(Access::FRAGMENT_READ));
        })
    }

    fn submit_with(&mut self, fence: vk::Fence) -> Result<Vec<OneTimeCommands>> {
        self.record_copies()?;
        let buffers: Vec<_> = self.recorded.iter().map(|commands| commands.raw).collect();
        let info = vk::SubmitInfo::default().command_buffers(&buffers);
        // SAFETY: the buffers are executable, and both callers keep them until they have run.
        check_result(unsafe { self.device.raw.queue_submit(*self.device.queue(), &[info], fence) })?;
        self.staged_bytes = 0;
        Ok(std::mem::take(&mut self.recorded))
    }

    /// Submits all that there is, and waits for it.
    pub fn flush(&mut self) -> Result<()> {
        let fence = Owned::new(&self.device, "upload", &vk::FenceCreateInfo::default())?;
        let (_running, device) = (self.submit_with(fence.raw)?, &self.device);
        // After a timeout, the commands and the caller's buffers must still outlive the work.
        device.wait_for(fence.raw, device.timeout()).inspect_err(|_| _ = device.wait_idle())
    }

    /// Submits what is left ahead of the next frame, whose fence then covers it. Never waits.
    pub fn submit(&mut self, retired: &mut DeletionQueue) -> Result<()> {
        if !(self.recorded.is_empty() && self.copies.is_empty()) {
            retired.push(self.submit_with(vk::Fence::null())?);
        }
        Ok(())
    }
}

/// Reads an image that has four bytes a pixel and is in the `TRANSFER_SRC_OPTIMAL` layout.
pub fn read_back(device: &Arc<Device>, image: vk::Image, size: [u32; 2]) -> Result<Vec<u8>> {
    let length = size[0] as usize * size[1] as usize * 4;
    let mut buffer = Buffer::read_back(device, "read back", length)?;
    let mut uploader = Uploader::new(device);
    uploader.record("read back", (), |commands, ()| {
        let region =
            vk::BufferImageCopy::default().image_subresource(colour_mip(0)).image_extent(extent(size).into());
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        // SAFETY: recording, and the buffer holds the whole image.
        unsafe { device.raw.cmd_copy_image_to_buffer(commands.raw, image, layout, buffer.raw(), &[region]) };
        commands.barrier(Access::TRANSFER, Access::HOST_READ);
    })?;
    uploader.flush()?;
    Ok(buffer.items(length).to_vec())
}
