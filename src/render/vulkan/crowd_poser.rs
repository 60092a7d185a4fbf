//! The buffers of a crowd, and the dispatch that poses it. `../crowd.rs` plans what goes in them.

use anyhow::Result;
use ash::vk::BufferUsageFlags as Usage;

use super::buffer::Buffer;
use super::cached::DeletionQueue;
use super::commands::{Access, CommandEncoder};
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::frame_resources::{FRAMES_IN_FLIGHT, FrameResources};
use super::pipelines::Pipelines;
use crate::geom::{Aabb, Agent, CrowdTiles};
use crate::render::batches::{Batches, Views};
use crate::render::crowd::{CrowdConstants, CrowdPlanner};
use crate::render::crowd_arena::CrowdArena;
use crate::render::crowd_culling::{NeededTile, needed_tiles};
use crate::render::culling::WORKGROUP;
use crate::scene::{Frame, MeshInstance, StaticScene};

const _: () = assert!(FRAMES_IN_FLIGHT == 2, "the arena keeps a range for one more frame");

/// Room is made ahead for at most this many members, whatever count a damaged replay gives.
const MAX_RESERVED: u32 = 1 << 21;

/// What each frame in flight has to itself.
struct CrowdFrame {
    spans: Buffer,
    first_spans: Buffer,
    /// Only the GPU touches it, so it is in the GPU's own memory.
    posed: Buffer,
    posing_set: DescriptorSet,
    instance_set: DescriptorSet,
}

pub struct CrowdPoser {
    planner: CrowdPlanner,
    arena: CrowdArena,
    members: Buffer,
    looks: Buffer,
    frames: Vec<CrowdFrame>,
    constants: CrowdConstants,
}

fn mapped(layouts: &Layouts, name: &str, size: usize) -> Result<Buffer> {
    Buffer::mapped(layouts.device(), name, size, Usage::STORAGE_BUFFER)
}

impl CrowdPoser {
    pub fn new(scene: &StaticScene, layouts: &Layouts) -> Result<Self> {
        let mut looks = mapped(layouts, "crowd looks", 0)?;
        looks.write(&scene.crowd_looks)?;
        let frame = |_| {
            Ok(CrowdFrame {
                spans: mapped(layouts, "crowd spans", 0)?,
                first_spans: mapped(layouts, "crowd workgroups", 0)?,
                posed: Buffer::storage(layouts.device(), "crowd instances", 0, Usage::empty())?,
                posing_set: layouts.allocate(SetIndex::Crowd, "crowd")?,
                instance_set: layouts.allocate(SetIndex::Instances, "crowd instances")?,
            })
        };
        let members = mapped(layouts, "crowd members", 0)?;
        Ok(Self {
            planner: CrowdPlanner::default(),
            arena: CrowdArena::new(members.capacity::<Agent>(), 0, scene.crowd_looks.len()),
            members,
            looks,
            frames: (0..FRAMES_IN_FLIGHT).map(frame).collect::<Result<_>>()?,
            constants: CrowdConstants::default(),
        })
    }

    pub fn batches(&self) -> &Batches {
        &self.planner.batches
    }

    /// The set that the batches are drawn with.
    pub fn instances(&self, resources: &FrameResources) -> &DescriptorSet {
        &self.frames[resources.index].instance_set
    }

    /// Plans the frame's batches, and writes what the dispatch reads.
    pub fn write(
        &mut self,
        (frame, scene): (&Frame, &StaticScene),
        views: Views,
        (layouts, resources): (&Layouts, &FrameResources),
        retired: &mut DeletionQueue,
    ) -> Result<()> {
        if scene.crowd_looks.is_empty() {
            return Ok(());
        }
        let (crowd, herd) = (&frame.crowd, frame.crowd.count.min(MAX_RESERVED) as usize);
        let tiles = loop {
            if let Some(tiles) = self.upload(crowd, scene.bounds, views) {
                break tiles;
            }
            // The arena only grows, so this is as rare as a herd's growing by half.
            let capacity = herd.max(self.members.capacity::<Agent>()).max(4096) * 3 / 2;
            let members = mapped(layouts, "crowd members", capacity * size_of::<Agent>())?;
            retired.push(std::mem::replace(&mut self.members, members));
            self.arena = CrowdArena::new(capacity, crowd.tiles.len(), scene.crowd_looks.len());
        };
        self.planner.plan((&tiles, &self.arena, crowd), scene, views);

        let CrowdFrame { spans, first_spans, posed, posing_set, instance_set } =
            &mut self.frames[resources.index];
        let count = self.planner.batches.instance_count();
        spans.write(&self.planner.spans)?;
        first_spans.write(&self.planner.first_spans)?;
        // With room for all, it need not grow as the camera turns.
        posed.reserve::<MeshInstance>(count.max(herd))?;
        let buffers = [&self.members, spans, first_spans, &self.looks, posed];
        buffers.iter().zip(0..).for_each(|(buffer, binding)| posing_set.write_buffer(binding, buffer.raw()));
        instance_set.write_buffer(0, posed.raw());
        self.constants = CrowdConstants { count: count as u32, tick: crowd.tick, lag: frame.crowd_lag };
        Ok(())
    }

    /// Uploads those of the needed tiles that have changed. `None` if there was no room.
    fn upload(&mut self, crowd: &CrowdTiles, level: Aabb, views: Views) -> Option<Vec<NeededTile>> {
        self.arena.start_frame(crowd);
        let (tiles, capacity) =
            (needed_tiles(crowd, &mut self.arena, level, views), self.members.capacity::<Agent>());
        let buffer = self.members.items(capacity);
        let count =
            tiles.iter().map(|tile| self.arena.upload(tile.index, crowd, buffer)).sum::<Option<_>>()?;
        self.members.count_upload::<Agent>(count);
        Some(tiles)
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
            ([self.frames[frame_index].posing_set.raw], [self.constants.count.div_ceil(WORKGROUP), 1]);
        commands.dispatch((&layouts.crowd, pipeline), &sets, &self.constants, groups);
        commands.barrier(Access::COMPUTE, Access::DRAW);
    }
}
