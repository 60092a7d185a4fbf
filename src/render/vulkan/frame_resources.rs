//! Frame resources: the command buffers, buffers, descriptor sets and synchronisation objects that each of
//! the frames in flight has to itself.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ash::vk;
use vk::{BufferUsageFlags as Usage, CommandBufferLevel};

use super::buffer::Buffer;
use super::cached::DeletionQueue;
use super::commands::CommandPool;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::errors::check_result;
use super::fragment_queries::FragmentQueries;
use super::light_clusters::LightClusters;
use super::owned::Owned;
use super::rasteriser_wakers::RasteriserWakers;
use super::timestamps::Timestamps;
use crate::render::batches::Batcher;
use crate::render::cascades::CASCADES;
use crate::render::lights::{Light, MAX_LIGHTS};
use crate::render::uniforms::FrameUniforms;
use crate::render::{DrawCounts, FrameResults};
use crate::scene::{Frame, MeshInstance};

pub const FRAMES_IN_FLIGHT: usize = 2;

/// What the CPU knows of a frame's work. Only the GPU knows how much scenery passes each cull.
#[derive(Default)]
pub struct Workload {
    pub counts: DrawCounts,
    pub culls: usize,
    pub bucket_triangles: Arc<[u64]>,
}

pub struct FrameResources {
    /// Which of the frames in flight it is.
    pub index: usize,
    pub pool: CommandPool,
    pub primary: vk::CommandBuffer,
    /// These three are the secondary command buffers that are recorded every frame.
    pub props: vk::CommandBuffer,
    pub effects: vk::CommandBuffer,
    pub prop_shadows: Vec<vk::CommandBuffer>,
    pub uniforms: Buffer,
    _light_view: Owned<vk::BufferView>,
    pub lights: Buffer,
    pub instances: Buffer,
    pub sprites: Buffer,
    pub lines: Buffer,
    pub hud_vertices: Buffer,
    pub hud_indices: Buffer,
    /// A copy of the buckets' counts after each cull.
    pub cull_counts: Buffer,
    pub frame_set: DescriptorSet,
    pub instance_set: DescriptorSet,
    pub image_available: Owned<vk::Semaphore>,
    pub timestamps: Timestamps,
    pub fragments: FragmentQueries,
    pub wakers: RasteriserWakers,
    /// Emptied when the fence is signalled, which also covers every earlier submit on the queue.
    deletion_queue: DeletionQueue,
    fence: Owned<vk::Fence>,
    in_flight: Option<Workload>,
}

impl FrameResources {
    pub fn new(layouts: &Layouts, clusters: &LightClusters, index: usize) -> Result<Self> {
        let (device, name) = (layouts.device(), |what: &str| format!("frame {index}: {what}"));
        let buffer = |what, size, usage| Buffer::mapped(device, &name(what), size, usage);
        let pool = CommandPool::new(device, &name("commands"))?;
        let secondary = |what: &str| pool.allocate(&name(what), CommandBufferLevel::SECONDARY);
        let uniforms = buffer("uniforms", size_of::<FrameUniforms>(), Usage::UNIFORM_BUFFER)?;
        let lights = buffer("lights", MAX_LIGHTS * size_of::<Light>(), Usage::UNIFORM_TEXEL_BUFFER)?;
        let info = vk::BufferViewCreateInfo::default().buffer(lights.raw()).range(vk::WHOLE_SIZE);
        let light_view = Owned::new(device, &name("lights"), &info.format(vk::Format::R32G32B32A32_SFLOAT))?;
        let frame_set = layouts.buffer_set(SetIndex::Frame, &name("frame set"), &[&uniforms])?;
        frame_set.write_image(1, clusters.image.view.raw, vk::Sampler::null());
        frame_set.write_texel_buffer(2, light_view.raw);
        let instances = buffer("instances", 0, Usage::STORAGE_BUFFER)?;
        Ok(Self {
            primary: pool.allocate(&name("primary"), CommandBufferLevel::PRIMARY)?,
            props: secondary("props")?,
            effects: secondary("effects")?,
            prop_shadows: (0..CASCADES)
                .map(|i| secondary(&format!("props in cascade {i}")))
                .collect::<Result<_>>()?,
            frame_set,
            _light_view: light_view,
            instance_set: layouts.buffer_set(SetIndex::Instances, &name("instance set"), &[&instances])?,
            uniforms,
            lights,
            instances,
            sprites: buffer("sprites", 0, Usage::VERTEX_BUFFER)?,
            lines: buffer("lines", 0, Usage::VERTEX_BUFFER)?,
            hud_vertices: buffer("hud vertices", 0, Usage::VERTEX_BUFFER)?,
            hud_indices: buffer("hud indices", 0, Usage::INDEX_BUFFER)?,
            cull_counts: Buffer::read_back(device, &name("cull counts"), 0)?,
            image_available: Owned::new(
                device,
                &name("image available"),
                &vk::SemaphoreCreateInfo::default(),
            )?,
            timestamps: Timestamps::new(device, &name("timestamps"))?,
            fragments: FragmentQueries::new(device, &name("fragments"))?,
            wakers: RasteriserWakers::new(device, &name("rasteriser wakers"))?,
            deletion_queue: DeletionQueue::default(),
            fence: Owned::new(device, &name("fence"), &vk::FenceCreateInfo::default())?,
            in_flight: None,
            index,
            pool,
        })
    }

    /// Waits for the last frame that used these resources, if there is one. After a timeout the frame still counts
    /// as in flight.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<FrameResults>> {
        let Some(Workload { counts, culls, bucket_triangles }) = &self.in_flight else { return Ok(None) };
        let device = &self.fence.device;
        device.wait_for(self.fence.raw, timeout)?;
        // SAFETY: the fence is signalled, so no submit is using it.
        check_result(unsafe { device.raw.reset_fences(&[self.fence.raw]) })?;
        let buckets = self.cull_counts.items::<u32>(culls * bucket_triangles.len()).iter();
        let scenery: u64 =
            buckets.zip(bucket_triangles.iter().cycle()).map(|(&count, each)| u64::from(count) * each).sum();
        let counts = DrawCounts { triangles: counts.triangles + scenery, ..*counts };
        (self.in_flight, self.deletion_queue) = (None, DeletionQueue::default());
        Ok(Some(FrameResults {
            counts,
            fragments: self.fragments.read(),
            gpu_ms: self.timestamps.read().unwrap_or_default(),
        }))
    }

    /// Writes the frame's sprites and lines, and the instances that `batcher` has planned.
    pub fn write_draw_data(&mut self, frame: &Frame, batcher: &Batcher) -> Result<()> {
        self.sprites.write(&frame.sprites)?;
        self.lines.write(&frame.line_vertices)?;
        let count = batcher.batches.instance_count();
        // With room for all, it need not grow as the camera turns.
        if self.instances.reserve::<MeshInstance>(count.max(frame.instances.iter().map(Vec::len).sum()))? {
            self.instance_set.write_buffer(0, self.instances.raw());
        }
        batcher.write(&frame.instances, self.instances.items(count));
        self.instances.count_upload::<MeshInstance>(count);
        Ok(())
    }

    /// Submits the primary command buffer, and takes over `retired` until the frame has finished.
    /// `render_finished` is the swapchain image's semaphore, if there is a window.
    pub fn submit(
        &mut self,
        workload: Workload,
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
        check_result(unsafe { device.raw.queue_submit(*device.queue(), &[info], self.fence.raw) })?;
        // Set only on success: the fence of a failed submit would never be signalled.
        self.in_flight = Some(workload);
        self.deletion_queue.append(retired);
        Ok(())
    }
}

#[test]
#[ignore = "needs Vulkan: scripts/test runs it"]
fn a_frame_that_timed_out_is_still_waited_for() {
    let options = crate::render::DeviceOptions::default();
    let instance = Arc::new(super::instance::Instance::new(&options, &[]).unwrap());
    let device = super::device::Device::new(instance, None, &options).unwrap();
    let clusters = LightClusters::new(&device).unwrap();
    let mut resources = FrameResources::new(&Layouts::new(&device).unwrap(), &clusters, 0).unwrap();
    // Nothing will signal the fence, as if the GPU had hung.
    resources.in_flight = Some(Workload::default());
    assert!(resources.wait(Duration::ZERO).is_err() && resources.wait(Duration::ZERO).is_err());
}
