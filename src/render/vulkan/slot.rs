//! All that one frame in flight has to itself.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ash::vk;
use vk::{BufferUsageFlags as Usage, CommandBufferLevel as Level};

use super::buffer::Buffer;
use super::command_pool::CommandPool;
use super::descriptors::{Layouts, Set, SetKind};
use super::device::{Device, explained};
use super::owned::Owned;
use super::timestamps::Timestamps;
use crate::render::PASSES;
use crate::render::uniforms::FrameUniforms;

/// Frames in flight.
pub const SLOTS: usize = 2;

pub struct Slot {
    pub index: usize,
    pub pool: CommandPool,
    pub primary: vk::CommandBuffer,
    pub props: vk::CommandBuffer,
    pub effects: vk::CommandBuffer,
    pub uniforms: Buffer,
    pub instances: Buffer,
    pub sprites: Buffer,
    pub lines: Buffer,
    pub frame_set: Set,
    pub instance_set: Set,
    pub image_ready: Owned<vk::Semaphore>,
    pub timestamps: Timestamps,
    done: Owned<vk::Fence>,
    is_in_flight: bool,
}

impl Slot {
    pub fn new(device: &Arc<Device>, layouts: &Layouts, index: usize) -> Result<Self> {
        let name = |what: &str| format!("slot {index}: {what}");
        let pool = CommandPool::new(device, &name("commands"))?;
        let slot = Self {
            index,
            primary: pool.allocate(&name("frame"), Level::PRIMARY)?,
            props: pool.allocate(&name("props"), Level::SECONDARY)?,
            effects: pool.allocate(&name("effects"), Level::SECONDARY)?,
            uniforms: Buffer::mapped(
                device,
                &name("uniforms"),
                size_of::<FrameUniforms>(),
                Usage::UNIFORM_BUFFER,
            )?,
            instances: Buffer::mapped(device, &name("instances"), 0, Usage::STORAGE_BUFFER)?,
            sprites: Buffer::mapped(device, &name("sprites"), 0, Usage::VERTEX_BUFFER)?,
            lines: Buffer::mapped(device, &name("lines"), 0, Usage::VERTEX_BUFFER)?,
            frame_set: layouts.allocate(SetKind::Frame, &name("frame"))?,
            instance_set: layouts.allocate(SetKind::Instances, &name("instances"))?,
            image_ready: device.create(&name("image ready"), &vk::SemaphoreCreateInfo::default())?,
            done: device.create(&name("done"), &vk::FenceCreateInfo::default())?,
            timestamps: Timestamps::new(device, &name("timestamps"))?,
            is_in_flight: false,
            pool,
        };
        slot.frame_set.point_at_buffer(slot.uniforms.raw());
        slot.instance_set.point_at_buffer(slot.instances.raw());
        Ok(slot)
    }

    fn device(&self) -> &Device {
        &self.done.device
    }

    /// Waits for the slot's last frame, if there is one, and returns the milliseconds of its passes.
    /// After a timeout the frame still counts as in flight.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<[f32; PASSES.len()]>> {
        if !self.is_in_flight {
            return Ok(None);
        }
        let device = self.device();
        device.wait_for(self.done.raw, timeout)?;
        // SAFETY: the fence is signalled, so no submit is using it.
        explained(unsafe { device.raw.reset_fences(&[self.done.raw]) })?;
        self.is_in_flight = false;
        Ok(self.timestamps.read())
    }

    /// `drawn` is the semaphore of the window's image, if there is a window.
    pub fn submit(&mut self, drawn: Option<vk::Semaphore>) -> Result<()> {
        let buffers = [self.primary];
        let stage = [vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT];
        let ready = drawn.map(|_| self.image_ready.raw);
        let info = vk::SubmitInfo::default().wait_dst_stage_mask(&stage).wait_semaphores(ready.as_slice());
        let info = info.command_buffers(&buffers).signal_semaphores(drawn.as_slice());
        // SAFETY: the buffer is finished, and `wait` has reset the fence.
        explained(unsafe { self.device().raw.queue_submit(self.device().queue, &[info], self.done.raw) })?;
        // Only a frame that was really submitted is ever waited for.
        self.is_in_flight = true;
        Ok(())
    }
}

#[cfg(feature = "gpu-tests")]
#[test]
fn a_frame_that_timed_out_is_still_waited_for() {
    let startup = crate::render::DeviceOptions::default();
    let instance = Arc::new(super::instance::Instance::new(&startup, &[]).unwrap());
    let device = Device::new(instance, None, &startup).unwrap();
    let mut slot = Slot::new(&device, &Layouts::new(&device).unwrap(), 0).unwrap();
    // Nothing will signal the fence, as if the GPU had hung.
    slot.is_in_flight = true;
    assert!(slot.wait(Duration::ZERO).is_err() && slot.wait(Duration::ZERO).is_err());
}
