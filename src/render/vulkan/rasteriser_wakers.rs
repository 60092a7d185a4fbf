//! The CPU device class alone: timestamps that nothing reads.
//!
//! lavapipe transforms triangles on one thread, and its rasteriser threads stay idle until the render pass ends or
//! a timestamp is written. One after each batch starts them early, which saves a quarter of the frame with 1,000
//! bunnies.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::device::Device;
use super::owned::Owned;

/// Each query may be written once a frame, so each command buffer has its own.
pub const FOR_PROPS: Range<u32> = 0..32;
pub const FOR_SCENERY: Range<u32> = 32..64;
/// A model of the scenery is worth one if its instances have this many triangles in all.
pub const MIN_TRIANGLES: usize = 4000;

const MIN_POINTS: usize = 4096;

pub struct RasteriserWakers(Option<Owned<vk::QueryPool>>);

impl RasteriserWakers {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(FOR_SCENERY.end);
        let is_useful = device.is_cpu_class() && device.adapter.timestamp_bits > 0;
        Ok(Self(is_useful.then(|| Owned::new(device, name, &info)).transpose()?))
    }

    pub fn start_frame(&self, commands: &CommandEncoder) {
        let Some(pool) = &self.0 else { return };
        // SAFETY: recording, outside any pass.
        unsafe { pool.device.raw.cmd_reset_query_pool(commands.raw, pool.raw, 0, FOR_SCENERY.end) };
    }

    /// Splits a long draw of points into a few, so that there can be a waker after each.
    pub fn pieces(&self, points: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let step = if self.0.is_some() { (points.len() / 4).max(MIN_POINTS) } else { points.len().max(1) };
        points.clone().step_by(step).map(move |first| first..points.end.min(first + step as u32))
    }

    /// Uses up one of `queries`, if any are left.
    pub fn wake(&self, commands: &CommandEncoder, queries: &mut Range<u32>) {
        let Some((pool, query)) = self.0.as_ref().zip(queries.next()) else { return };
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: recording, and the query is reset at the start of each frame.
        unsafe { pool.device.raw.cmd_write_timestamp(commands.raw, stage, pool.raw, query) };
    }
}
