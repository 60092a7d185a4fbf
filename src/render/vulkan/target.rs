//! Where finished pictures go: a window, or an image to read back.
//!
//! A target is UNORM on every device, and the shaders encode sRGB. So blending is in gamma space, which
//! is what egui expects, and every device draws the same picture.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;

use super::device::Device;
use super::image::{Image, ImageSpec};
use super::swapchain::Swapchain;

pub enum Target {
    Window(Box<Swapchain>),
    OffScreen { image: Box<Image>, spec: ImageSpec },
}

impl Target {
    pub fn off_screen(device: &Arc<Device>, size: [u32; 2]) -> Result<Self> {
        let most = device.adapter.max_side();
        ensure!(size[0].max(size[1]) <= most, "this GPU draws no more than {most} pixels a side");
        let copies = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let spec =
            ImageSpec::new(size, vk::Format::R8G8B8A8_UNORM, vk::ImageUsageFlags::COLOR_ATTACHMENT | copies);
        Ok(Self::OffScreen { image: Box::new(Image::new(device, "off-screen target", spec)?), spec })
    }

    pub fn format(&self) -> vk::Format {
        match self {
            Self::Window(swapchain) => swapchain.format.format,
            Self::OffScreen { spec, .. } => spec.format,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Window(swapchain) => swapchain.size,
            Self::OffScreen { spec, .. } => spec.size,
        }
    }

    /// The index of the image that the next frame draws to, if there is one.
    pub fn acquired_image(&self) -> Option<usize> {
        match self {
            Self::Window(swapchain) => swapchain.acquired.map(|(index, _)| index),
            Self::OffScreen { .. } => Some(0),
        }
    }

    /// The layout that a frame leaves its image in.
    pub fn final_layout(&self) -> vk::ImageLayout {
        match self {
            Self::Window(_) => vk::ImageLayout::PRESENT_SRC_KHR,
            Self::OffScreen { .. } => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        }
    }

    pub fn images(&self) -> Vec<(vk::Image, vk::ImageView)> {
        match self {
            Self::Window(swapchain) => {
                swapchain.images.iter().map(|image| (image.raw, image.view.raw)).collect()
            }
            Self::OffScreen { image, .. } => vec![(image.image.raw, image.view.raw)],
        }
    }
}
