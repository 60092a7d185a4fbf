//! Timestamp queries, which give the GPU time of each pass.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::device::Device;
use super::owned::Owned;
use crate::render::cascades::CASCADES;
use crate::render::{PASSES, Pass};

/// One at the start, one after each pass, and two around the crowd's draws in the scene and in each cascade.
const TIMED: usize = 1 + PASSES.len() + 2 * (1 + CASCADES);

pub struct Timestamps {
    pool: Owned<vk::QueryPool>,
    /// The pass that the time up to each timestamp counts for.
    passes: RefCell<Vec<Pass>>,
}

impl Timestamps {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        Ok(Self {
            pool: Owned::new(device, name, &info.query_count(TIMED as u32))?,
            passes: RefCell::default(),
        })
    }

    pub fn start_frame(&self, commands: &CommandEncoder) {
        // SAFETY: recording, outside any pass.
        unsafe { self.pool.device.raw.cmd_reset_query_pool(commands.raw, self.pool.raw, 0, TIMED as u32) };
        self.passes.borrow_mut().clear();
        self.write(commands, 0);
    }

    /// Counts the time since the last timestamp for `pass`. The calls must come in the order that the GPU runs them.
    pub fn mark(&self, commands: &CommandEncoder, pass: Pass) {
        let mut passes = self.passes.borrow_mut();
        passes.push(pass);
        self.write(commands, passes.len());
    }

    /// Writes a timestamp after all earlier commands have completed.
    fn write(&self, commands: &CommandEncoder, query: usize) {
        let device = &self.pool.device;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        if device.adapter.timestamp_bits > 0 {
            // SAFETY: recording, and the query was reset in this command buffer.
            unsafe { device.raw.cmd_write_timestamp(commands.raw, stage, self.pool.raw, query as u32) };
        }
    }

    /// The milliseconds of each pass of a finished frame, if the device has timestamps.
    pub fn read(&self) -> Option<[f32; PASSES.len()]> {
        let (device, passes) = (&self.pool.device, self.passes.borrow());
        let mut ticks = vec![0_u64; passes.len() + 1];
        let mask = u64::MAX.checked_shr(64 - device.adapter.timestamp_bits)?;
        // SAFETY: the finished frame wrote every one of these queries.
        unsafe {
            device.raw.get_query_pool_results(self.pool.raw, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        }
        .ok()?;
        let tick_ms = device.adapter.limits.timestamp_period / 1e6;
        // On lavapipe, the timestamps around an empty pass can be out of order.
        let elapsed =
            |i: usize| Some(ticks[i + 1].wrapping_sub(ticks[i]) & mask).filter(|&ticks| ticks < mask / 2);
        let mut ms = [0.0; PASSES.len()];
        for (i, &pass) in passes.iter().enumerate() {
            ms[pass as usize] += elapsed(i).unwrap_or(0) as f32 * tick_ms;
        }
        Some(ms)
    }
}
