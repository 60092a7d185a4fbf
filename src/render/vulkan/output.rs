//! Where finished frames go: a window's swapchain, or an off-screen image to read back.
//!
//! The output is UNORM on every device, and the shaders encode sRGB. So blending is in gamma space, as egui
//! expects, and every device draws the same picture. lavapipe's own sRGB encoding also makes the empty
//! benchmark frame a quarter slower.

use std::sync::Arc;

use anyhow::{Result, ensure};
use ash::vk;

use super::device::Device;
use super::image::{Image, ImageDesc};
use super::swapchain::Swapchain;

pub enum Output {
    Window(Box<Swapchain>),
    OffScreen { image: Box<Image>, desc: ImageDesc },
}

impl Output {
    pub fn off_screen(device: &Arc<Device>, size: [u32; 2]) -> Result<Self> {
        let max_size = device.adapter.max_framebuffer_size();
        ensure!(size[0].max(size[1]) <= max_size, "this GPU draws no more than {max_size} pixels a side");
        let transfer = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let desc = ImageDesc::new(
            size,
            vk::Format::R8G8B8A8_UNORM,
            vk::ImageUsageFlags::COLOR_ATTACHMENT | transfer,
        );
        Ok(Self::OffScreen { image: Box::new(Image::new(device, "off-screen target", desc)?), desc })
    }

    pub fn format(&self) -> vk::Format {
        match self {
            Self::Window(swapchain) => swapchain.format.format,
            Self::OffScreen { desc, .. } => desc.format,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Window(swapchain) => swapchain.size,
            Self::OffScreen { desc, .. } => desc.size,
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
