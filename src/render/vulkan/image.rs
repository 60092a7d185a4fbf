//! Images with their memory and view.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::buffer::Memory;
use super::device::Device;
use super::owned::Owned;

#[derive(Clone, Copy)]
pub struct ImageSpec {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub mips: u32,
}

impl ImageSpec {
    pub fn new(size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, samples: vk::SampleCountFlags::TYPE_1, mips: 1 }
    }
}

pub struct Image {
    pub view: Owned<vk::ImageView>,
    pub image: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, spec: ImageSpec) -> Result<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(spec.format)
            .extent(extent(spec.size).into())
            .mip_levels(spec.mips)
            .array_layers(1)
            .samples(spec.samples)
            .usage(spec.usage);
        let image = device.create(name, &info)?;
        // SAFETY: the image is this device's.
        let requirements = unsafe { device.raw.get_image_memory_requirements(image.raw) };
        // SAFETY: the memory was allocated to this image's requirements.
        let bind = |memory, offset| unsafe { device.raw.bind_image_memory(image.raw, memory, offset) };
        let memory = Memory::bound(device, name, requirements, (MemoryLocation::GpuOnly, false), bind)?;
        Ok(Self { view: view_of(device, name, image.raw, spec.format)?, image, _memory: memory })
    }
}

pub fn view_of(
    device: &Arc<Device>,
    name: &str,
    image: vk::Image,
    format: vk::Format,
) -> Result<Owned<vk::ImageView>> {
    let aspect =
        if format == device.depth_format { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let info =
        vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
    device.create(name, &info.subresource_range(all_mips(aspect)))
}

pub fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

pub fn all_mips(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(1)
}

pub fn colour_mip(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}
