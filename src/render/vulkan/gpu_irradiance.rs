//! An irradiance volume on the GPU: its tree in a texel buffer, and its bricks in a 3D image.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;

use super::buffer::Buffer;
use super::cached::Version;
use super::device::Device;
use super::image::Image;
use super::owned::Owned;
use super::upload::Uploader;
use crate::scene::IrradianceVolume;

pub struct GpuIrradiance {
    /// Its copies wait here for its first frame.
    pub uploader: Uploader,
    pub volume: Arc<IrradianceVolume>,
    pub version: Version,
    pub nodes: Owned<vk::BufferView>,
    pub bricks: Arc<Image>,
    _nodes: Arc<Buffer>,
}

impl GpuIrradiance {
    pub fn new(device: &Arc<Device>, volume: Arc<IrradianceVolume>) -> Result<Self> {
        let limit = device.adapter.limits.max_texel_buffer_elements as usize;
        ensure!(
            volume.tree.nodes.len() <= limit,
            "the level's light is past this device's limit; choose low quality"
        );
        let (mut uploader, name) = (Uploader::new(device), "irradiance nodes");
        let buffer = uploader.buffer(name, &volume.tree.nodes, vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER)?;
        let view = vk::BufferViewCreateInfo::default().buffer(buffer.raw()).range(vk::WHOLE_SIZE);
        Ok(Self {
            nodes: Owned::new(device, name, &view.format(vk::Format::R32_UINT))?,
            bricks: uploader.volume("irradiance bricks", volume.image_size(), &volume.texels)?,
            _nodes: buffer,
            version: Version::unique(),
            uploader,
            volume,
        })
    }
}
