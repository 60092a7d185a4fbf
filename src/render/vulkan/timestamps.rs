//! How long each pass of a frame took on the GPU.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::Commands;
use super::device::Device;
use super::owned::Owned;
use crate::render::PASSES;

/// One before each pass, and one after the last.
const TIMED: usize = PASSES.len() + 1;
/// Those, and the ones that `start_filling` writes and nothing reads.
const QUERIES: usize = TIMED + 32;

pub struct Timestamps(Owned<vk::QueryPool>);

impl Timestamps {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        Ok(Self(device.create(name, &info.query_count(QUERIES as u32))?))
    }

    pub fn start_frame(&self, commands: &Commands) {
        // SAFETY: recording, outside any pass.
        unsafe { self.0.device.raw.cmd_reset_query_pool(commands.raw, self.0.raw, 0, QUERIES as u32) };
        self.write(commands, 0);
    }

    pub fn end_pass(&self, commands: &Commands, pass: usize) {
        self.write(commands, pass + 1);
    }

    /// A CPU device transforms triangles on one thread, and its other threads fill none of them in until the
    /// pass ends or a timestamp is written. This sets them to work early. Each `number` serves once a frame.
    pub fn start_filling(&self, commands: &Commands, number: usize) {
        if self.0.device.is_cpu_class() && TIMED + number < QUERIES {
            self.write(commands, TIMED + number);
        }
    }

    /// Notes the time once all that was recorded before has run.
    fn write(&self, commands: &Commands, query: usize) {
        let device = &self.0.device;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        if device.adapter.timestamp_bits > 0 {
            // SAFETY: recording, and the query was reset in this command buffer.
            unsafe { device.raw.cmd_write_timestamp(commands.raw, stage, self.0.raw, query as u32) };
        }
    }

    /// The milliseconds of each pass of a finished frame, if the device can tell.
    pub fn read(&self) -> Option<[f32; PASSES.len()]> {
        let (device, mut ticks) = (&self.0.device, [0_u64; TIMED]);
        let mask = u64::MAX.checked_shr(64 - device.adapter.timestamp_bits)?;
        // SAFETY: the finished frame wrote every one of these queries.
        unsafe {
            device.raw.get_query_pool_results(self.0.raw, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }
        .ok()?;
        let tick_ms = device.adapter.limits.timestamp_period / 1e6;
        Some(std::array::from_fn(|i| (ticks[i + 1].wrapping_sub(ticks[i]) & mask) as f32 * tick_ms))
    }
}
