//! Where command buffers come from.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::device::{Device, explained};
use super::owned::Owned;

/// Its command buffers are freed with it.
pub struct CommandPool(pub Owned<vk::CommandPool>);

impl CommandPool {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        Ok(Self(device.create(name, &info)?))
    }

    pub fn allocate(&self, name: &str, level: vk::CommandBufferLevel) -> Result<vk::CommandBuffer> {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.0.raw)
            .level(level)
            .command_buffer_count(1);
        // SAFETY: the pool is this device's.
        let buffer = unsafe { self.0.device.raw.allocate_command_buffers(&info) }?[0];
        self.0.device.name(buffer, name);
        Ok(buffer)
    }

    pub fn reset(&self) -> Result<()> {
        // SAFETY: the slot's fence has been waited for, so none of its buffers is pending.
        explained(unsafe { self.0.device.raw.reset_command_pool(self.0.raw, Default::default()) })
    }
}
