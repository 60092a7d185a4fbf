//! The clusters' lists of lights, and the dispatch that fills them. Both frames in flight share them.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::{Access, CommandEncoder, ImageState};
use super::descriptors::{DescriptorSet, Layouts};
use super::device::Device;
use super::image::{Image, ImageDesc};
use super::owned::Owned;
use crate::render::culling::CullConstants;
use crate::render::lights::{CLUSTER_IMAGE_SIZE, CLUSTERS};

pub struct LightClusters {
    pub image: Image,
}

impl LightClusters {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let desc = ImageDesc::new(CLUSTER_IMAGE_SIZE, vk::Format::R32G32_UINT, vk::ImageUsageFlags::STORAGE);
        Ok(Self { image: Image::new(device, "light clusters", desc)? })
    }

    /// Drops the last frame's lists. A frame that reads none needs this too, for the layout that its set names.
    pub fn discard(&self, commands: &CommandEncoder) {
        commands.transition(self.image.image.raw, ImageState::STORAGE.discarded(), ImageState::STORAGE);
    }

    pub fn assign(
        commands: &CommandEncoder,
        layouts: &Layouts,
        pipeline: &Owned<vk::Pipeline>,
        frame_set: &DescriptorSet,
    ) {
        let groups = [CLUSTERS[0], CLUSTERS[1]];
        commands.dispatch((&layouts.compute, pipeline), &[frame_set.raw], &CullConstants::default(), groups);
        commands.barrier(Access::COMPUTE, Access::DRAW);
    }
}
