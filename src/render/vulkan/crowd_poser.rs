//! The buffers of a crowd, and the dispatch that poses it. `../crowd.rs` plans what goes in them.

use anyhow::Result;
use ash::vk::BufferUsageFlags as Usage;

use super::buffer::Buffer;
use super::commands::{Access, CommandEncoder};
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::frame_resources::{FRAMES_IN_FLIGHT, FrameResources};
use super::pipelines::Pipelines;
use crate::geom::Agent;
use crate::render::Options;
use crate::render::batches::Batcher;
use crate::render::crowd::{CrowdConstants, CrowdPlanner};
use crate::render::culling::WORKGROUP;
use crate::render::uniforms::ViewParams;
use crate::scene::{Frame, StaticScene};

/// An arena has room for this many times the visible members.
const ARENA_ROOM: usize = 2;

pub struct CrowdPoser {
    planner: CrowdPlanner,
    /// When one is full, the next is started afresh. The frames that read that one have finished by then.
    arenas: Vec<Buffer>,
    current: usize,
    looks: Buffer,
    /// For each frame in flight: the member of each instance, and the descriptor set.
    frames: Vec<(Buffer, DescriptorSet)>,
    constants: CrowdConstants,
}

impl CrowdPoser {
    pub fn new(scene: &StaticScene, layouts: &Layouts) -> Result<Self> {
        let buffer = |name: &str| Buffer::mapped(layouts.device(), name, 0, Usage::STORAGE_BUFFER);
        let mut looks = buffer("crowd looks")?;
        looks.write(&scene.crowd_looks)?;
        let frame = |_| Ok((buffer("crowd order")?, layouts.allocate(SetIndex::Crowd, "crowd")?));
        Ok(Self {
            planner: CrowdPlanner::default(),
            arenas: (0..FRAMES_IN_FLIGHT).map(|_| buffer("crowd members")).collect::<Result<_>>()?,
            current: 0,
            looks,
            frames: (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            constants: CrowdConstants::default(),
        })
    }

    /// Uploads the visible tiles that have changed, and returns how many members may be drawn.
    pub fn upload(
        &mut self,
        frame: &Frame,
        scene: &StaticScene,
        view: &ViewParams,
        options: &Options,
    ) -> Result<usize> {
        let (members, needed) = self.planner.cull((&frame.crowd, scene), view, options);
        if needed > self.arenas[self.current].capacity::<Agent>() {
            self.current = (self.current + 1) % FRAMES_IN_FLIGHT;
            self.planner.evict_all();
            let room = (ARENA_ROOM * members).min(frame.crowd.count as usize * 5 / 4).max(members);
            self.arenas[self.current].reserve::<Agent>(room)?;
        }
        let arena = &mut self.arenas[self.current];
        let capacity = arena.capacity::<Agent>();
        let uploaded = self.planner.upload(&frame.crowd, scene.crowd_looks.len(), arena.items(capacity));
        arena.count_upload::<Agent>(uploaded);
        Ok(members)
    }

    /// Adds the batches of up to `members`, after all the others. The frame's instances must have room for them.
    pub fn batch(
        &mut self,
        (frame, scene, members): (&Frame, &StaticScene, usize),
        view: (&ViewParams, &Options),
        batcher: &mut Batcher,
        resources: &FrameResources,
    ) -> Result<()> {
        let ((order, set), first) = (&mut self.frames[resources.index], batcher.instance_count());
        order.reserve::<u32>(members)?;
        self.planner.batch((&frame.crowd, scene), view, batcher, order.items(members));
        let count = batcher.instance_count() - first;
        order.count_upload::<u32>(count);
        let (first_instance, count) = (first as u32, count as u32);
        self.constants =
            CrowdConstants { first_instance, count, tick: frame.crowd.tick, lag: frame.crowd_lag };
        let buffers = [&self.arenas[self.current], order, &self.looks, &resources.instances];
        buffers.iter().zip(0..).for_each(|(buffer, binding)| set.write_buffer(binding, buffer.raw()));
        Ok(())
    }

    pub fn pose(
        &self,
        commands: &CommandEncoder,
        layouts: &Layouts,
        pipelines: &Pipelines,
        frame_index: usize,
    ) {
        let Some(pipeline) = pipelines.crowd.as_ref().filter(|_| self.constants.count > 0) else { return };
        let (sets, groups) =
            ([self.frames[frame_index].1.raw], [self.constants.count.div_ceil(WORKGROUP), 1]);
        commands.dispatch((&layouts.crowd, pipeline), &sets, &self.constants, groups);
        commands.barrier(Access::COMPUTE, Access::DRAW);
    }
}
