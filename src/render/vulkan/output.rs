//! Where finished frames go: a window's swapchain, or an off-screen image to read back.
//!
//! The output is UNORM on every device, and the shaders encode sRGB. So the HUD blends in gamma space, as egui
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
        let desc = ImageDesc::new(
            size,
            vk::Format::R8G8B8A8_UNORM,
            vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC,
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

    pub fn views(&self) -> Vec<vk::ImageView> {
        match self {
            Self::Window(swapchain) => swapchain.images.iter().map(|image| image.view.raw).collect(),
            Self::OffScreen { image, .. } => vec![image.view.raw],
        }
    }
}
