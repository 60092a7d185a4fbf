//! Timestamp queries, which give the GPU time of each pass.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::device::Device;
use super::owned::Owned;
use crate::render::PASSES;

/// One before each pass, and one after the last.
const TIMED: usize = PASSES.len() + 1;

pub struct Timestamps(Owned<vk::QueryPool>);

impl Timestamps {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        Ok(Self(Owned::new(device, name, &info.query_count(TIMED as u32))?))
    }

    pub fn start_frame(&self, commands: &CommandEncoder) {
        // SAFETY: recording, outside any pass.
        unsafe { self.0.device.raw.cmd_reset_query_pool(commands.raw, self.0.raw, 0, TIMED as u32) };
        self.write(commands, 0);
    }

    pub fn end_pass(&self, commands: &CommandEncoder, pass: usize) {
        self.write(commands, pass + 1);
    }

    /// Writes a timestamp after all earlier commands have completed.
    fn write(&self, commands: &CommandEncoder, query: usize) {
        let device = &self.0.device;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        if device.adapter.timestamp_bits > 0 {
            // SAFETY: recording, and the query was reset in this command buffer.
            unsafe { device.raw.cmd_write_timestamp(commands.raw, stage, self.0.raw, query as u32) };
        }
    }

    /// The milliseconds of each pass of a finished frame, if the device has timestamps.
    pub fn read(&self) -> Option<[f32; PASSES.len()]> {
        let (device, mut ticks) = (&self.0.device, [0_u64; TIMED]);
        let mask = u64::MAX.checked_shr(64 - device.adapter.timestamp_bits)?;
        // SAFETY: the finished frame wrote every one of these queries.
        unsafe {
            device.raw.get_query_pool_results(self.0.raw, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }
        .ok()?;
        let tick_ms = device.adapter.limits.timestamp_period / 1e6;
        // On lavapipe, the timestamps around an empty pass can be out of order.
        let elapsed =
            |i: usize| Some(ticks[i + 1].wrapping_sub(ticks[i]) & mask).filter(|&ticks| ticks < mask / 2);
        Some(std::array::from_fn(|i| elapsed(i).unwrap_or(0) as f32 * tick_ms))
    }
}
