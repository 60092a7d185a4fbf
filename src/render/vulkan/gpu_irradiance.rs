//! An irradiance volume on the GPU: its tree in a 2D image, and its bricks in a 3D image.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::cached::Version;
use super::device::Device;
use super::image::Image;
use super::upload::Uploader;
use crate::scene::IrradianceVolume;

/// A texel buffer may hold as few as 65,536 texels, and a small level has more. An image holds this many squared.
const NODES_PER_ROW: usize = 4096;

pub struct GpuIrradiance {
    /// Its copies wait here for its first frame.
    pub uploader: Uploader,
    pub volume: Arc<IrradianceVolume>,
    pub version: Version,
    pub nodes: Arc<Image>,
    pub bricks: Arc<Image>,
}

impl GpuIrradiance {
    pub fn new(device: &Arc<Device>, volume: Arc<IrradianceVolume>) -> Result<Self> {
        let mut uploader = Uploader::new(device);
        let mut nodes: Vec<u32> = bytemuck::cast_slice(&volume.tree.nodes).to_vec();
        let rows = nodes.len().div_ceil(NODES_PER_ROW).max(1);
        nodes.resize(rows * NODES_PER_ROW, 0);
        let (size, colours) = ([NODES_PER_ROW as u32, rows as u32, 1], vk::Format::R8G8B8A8_UNORM);
        Ok(Self {
            nodes: uploader.image("irradiance nodes", size, vk::Format::R32_UINT, &nodes)?,
            bricks: uploader.image("irradiance bricks", volume.image_size(), colours, &volume.texels)?,
            version: Version::unique(),
            uploader,
            volume,
        })
    }
}

#[test]
fn the_shader_has_rows_of_the_same_length() {
    let source = include_str!("../../../shaders/irradiance.glsl");
    assert!(source.contains(&format!("NODES_PER_ROW = {NODES_PER_ROW};")));
}
