//! Images with their memory and view.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::buffer::Memory;
use super::device::Device;
use super::owned::Owned;

#[derive(Clone, Copy)]
pub struct ImageDesc {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub mip_levels: u32,
    /// With more than one, its view is an array.
    pub layers: u32,
    /// With more than one, it is a 3D image.
    pub depth: u32,
}

impl ImageDesc {
    pub fn new(size: [u32; 2], format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self {
            size,
            format,
            usage,
            samples: vk::SampleCountFlags::TYPE_1,
            mip_levels: 1,
            layers: 1,
            depth: 1,
        }
    }
}

pub struct Image {
    pub view: Owned<vk::ImageView>,
    pub image: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, desc: ImageDesc) -> Result<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(if desc.depth > 1 { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(desc.format)
            .extent(vk::Extent3D::from(extent(desc.size)).depth(desc.depth))
            .mip_levels(desc.mip_levels)
            .array_layers(desc.layers)
            .samples(desc.samples)
            .usage(desc.usage);
        let image = Owned::new(device, name, &info)?;
        // SAFETY: the image is this device's.
        let requirements = unsafe { device.raw.get_image_memory_requirements(image.raw) };
        // SAFETY: the memory was allocated to this image's requirements.
        let bind = |memory, offset| unsafe { device.raw.bind_image_memory(image.raw, memory, offset) };
        let memory =
            Memory::allocate_and_bind(device, name, requirements, (MemoryLocation::GpuOnly, false), bind)?;
        Ok(Self {
            view: create_view(device, name, image.raw, (desc.format, desc.depth), 0..desc.layers)?,
            image,
            _memory: memory,
        })
    }
}

pub fn create_view(
    device: &Arc<Device>,
    name: &str,
    image: vk::Image,
    (format, depth): (vk::Format, u32),
    layers: Range<u32>,
) -> Result<Owned<vk::ImageView>> {
    let aspect =
        if format == device.depth_format { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let kind = match (depth, layers.len()) {
        (1, 1) => vk::ImageViewType::TYPE_2D,
        (1, _) => vk::ImageViewType::TYPE_2D_ARRAY,
        _ => vk::ImageViewType::TYPE_3D,
    };
    let range = all_mips(aspect).base_array_layer(layers.start).layer_count(layers.len() as u32);
    let info = vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(format);
    Owned::new(device, name, &info.subresource_range(range))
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

pub fn colour_mip(mip_level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(mip_level)
        .layer_count(1)
}
