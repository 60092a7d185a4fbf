//! Frame resources: the command buffers, buffers, descriptor sets and synchronisation objects that each of
//! the frames in flight has to itself.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ash::vk;
use vk::{BufferUsageFlags as Usage, CommandBufferLevel};

use super::buffer::Buffer;
use super::commands::CommandPool;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::device::Device;
use super::errors::check_result;
use super::owned::Owned;
use super::timestamps::Timestamps;
use crate::render::batches::Batcher;
use crate::render::uniforms::{FrameUniforms, ViewParams};
use crate::render::{Options, PASSES};
use crate::scene::{Frame, MeshInstance, StaticScene};

pub const FRAMES_IN_FLIGHT: usize = 2;

/// Deferred deletion: keeps resources alive until the GPU has finished with them.
#[derive(Default)]
pub struct DeletionQueue(Vec<Box<dyn Any>>);

impl DeletionQueue {
    pub fn push(&mut self, resource: impl Any) {
        self.0.push(Box::new(resource));
    }
}

pub struct FrameResources {
    /// Which of the frames in flight it is.
    pub index: usize,
    pub pool: CommandPool,
    pub primary: vk::CommandBuffer,
    /// This and `effects` are the secondary command buffers that are recorded every frame.
    pub props: vk::CommandBuffer,
    pub effects: vk::CommandBuffer,
    pub uniforms: Buffer,
    instances: Buffer,
    pub sprites: Buffer,
    pub lines: Buffer,
    pub hud_vertices: Buffer,
    pub hud_indices: Buffer,
    pub frame_set: DescriptorSet,
    pub instance_set: DescriptorSet,
    pub image_available: Owned<vk::Semaphore>,
    pub timestamps: Timestamps,
    /// Emptied when the fence is signalled, which also covers every earlier submit on the queue.
    deletion_queue: DeletionQueue,
    fence: Owned<vk::Fence>,
    is_in_flight: bool,
}

impl FrameResources {
    pub fn new(device: &Arc<Device>, layouts: &Layouts, index: usize) -> Result<Self> {
        let name = |what: &str| format!("frame {index}: {what}");
        let buffer = |what, size, usage| Buffer::mapped(device, &name(what), size, usage);
        let pool = CommandPool::new(device, &name("commands"))?;
        let resources = Self {
            primary: pool.allocate(&name("primary"), CommandBufferLevel::PRIMARY)?,
            props: pool.allocate(&name("props"), CommandBufferLevel::SECONDARY)?,
            effects: pool.allocate(&name("effects"), CommandBufferLevel::SECONDARY)?,
            uniforms: buffer("uniforms", size_of::<FrameUniforms>(), Usage::UNIFORM_BUFFER)?,
            instances: buffer("instances", 0, Usage::STORAGE_BUFFER)?,
            sprites: buffer("sprites", 0, Usage::VERTEX_BUFFER)?,
            lines: buffer("lines", 0, Usage::VERTEX_BUFFER)?,
            hud_vertices: buffer("hud vertices", 0, Usage::VERTEX_BUFFER)?,
            hud_indices: buffer("hud indices", 0, Usage::INDEX_BUFFER)?,
            frame_set: layouts.allocate(SetIndex::Frame, &name("frame set"))?,
            instance_set: layouts.allocate(SetIndex::Instances, &name("instance set"))?,
            image_available: Owned::new(
                device,
                &name("image available"),
                &vk::SemaphoreCreateInfo::default(),
            )?,
            timestamps: Timestamps::new(device, &name("timestamps"))?,
            deletion_queue: DeletionQueue::default(),
            fence: Owned::new(device, &name("fence"), &vk::FenceCreateInfo::default())?,
            is_in_flight: false,
            index,
            pool,
        };
        resources.frame_set.write_buffer(0, resources.uniforms.raw());
        resources.instance_set.write_buffer(0, resources.instances.raw());
        Ok(resources)
    }

    /// Waits for the last frame that used these resources, if there is one, and returns the GPU time of its
    /// passes in milliseconds. After a timeout the frame still counts as in flight.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<[f32; PASSES.len()]>> {
        if !self.is_in_flight {
            return Ok(None);
        }
        let device = &self.fence.device;
        device.wait_for(self.fence.raw, timeout)?;
        // SAFETY: the fence is signalled, so no submit is using it.
        check_result(unsafe { device.raw.reset_fences(&[self.fence.raw]) })?;
        self.is_in_flight = false;
        self.deletion_queue.0.clear();
        Ok(self.timestamps.read())
    }

    /// Writes the frame's sprites and lines, and the instances that `batcher` finds visible.
    pub fn write_draw_data(
        &mut self,
        batcher: &mut Batcher,
        frame: &Frame,
        scene: &StaticScene,
        view: &ViewParams,
        options: &Options,
    ) -> Result<()> {
        self.sprites.write(&frame.sprites)?;
        self.lines.write(&frame.line_vertices)?;
        let count = frame.instances.iter().map(Vec::len).sum();
        if self.instances.reserve::<MeshInstance>(count)? {
            self.instance_set.write_buffer(0, self.instances.raw());
        }
        batcher.clear();
        for (index, (prop, instances)) in scene.props.iter().zip(&frame.instances).enumerate() {
            batcher.add((index, prop), instances, view, options, self.instances.items(count));
        }
        Ok(())
    }

    /// Submits the primary command buffer, and takes over `retired` until the frame has finished.
    /// `render_finished` is the swapchain image's semaphore, if there is a window.
    pub fn submit(
        &mut self,
        render_finished: Option<vk::Semaphore>,
        retired: &mut DeletionQueue,
    ) -> Result<()> {
        let device = &self.fence.device;
        let buffers = [self.primary];
        let stage = [vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT];
        let image_available = render_finished.map(|_| self.image_available.raw);
        let info = vk::SubmitInfo::default()
            .wait_dst_stage_mask(&stage)
            .wait_semaphores(image_available.as_slice())
            .command_buffers(&buffers)
            .signal_semaphores(render_finished.as_slice());
        // SAFETY: the command buffer is executable, and `wait` has reset the fence.
        check_result(unsafe { device.raw.queue_submit(device.queue, &[info], self.fence.raw) })?;
        // Set only on success: the fence of a failed submit would never be signalled.
        self.is_in_flight = true;
        self.deletion_queue.0.append(&mut retired.0);
        Ok(())
    }
}

#[cfg(feature = "gpu-tests")]
#[test]
fn a_frame_that_timed_out_is_still_waited_for() {
    let options = crate::render::DeviceOptions::default();
    let instance = Arc::new(super::instance::Instance::new(&options, &[]).unwrap());
    let device = Device::new(instance, None, &options).unwrap();
    let mut resources = FrameResources::new(&device, &Layouts::new(&device).unwrap(), 0).unwrap();
    // Nothing will signal the fence, as if the GPU had hung.
    resources.is_in_flight = true;
    assert!(resources.wait(Duration::ZERO).is_err() && resources.wait(Duration::ZERO).is_err());
}
