//! Pipeline statistics queries, which count the fragments that the scene shades. MoltenVK has none.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::commands::CommandEncoder;
use super::device::Device;
use super::owned::Owned;

/// The scene's secondary command buffers. Each has its own query, because few devices let one be inherited.
#[derive(Clone, Copy)]
pub enum ScenePart {
    Props,
    Scenery,
    LateScenery,
    Sky,
    Effects,
}

const PARTS: u32 = ScenePart::Effects as u32 + 1;

impl ScenePart {
    pub fn name(self) -> &'static str {
        ["props", "static scenery", "static scenery, late", "sky", "effects"][self as usize]
    }
}

pub struct FragmentQueries(Option<Owned<vk::QueryPool>>);

impl FragmentQueries {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(vk::QueryPipelineStatisticFlags::FRAGMENT_SHADER_INVOCATIONS)
            .query_count(PARTS);
        let is_supported = device.adapter.features.pipeline_statistics_query == vk::TRUE;
        Ok(Self(is_supported.then(|| Owned::new(device, name, &info)).transpose()?))
    }

    pub fn start_frame(&self, commands: &CommandEncoder) {
        let Some(pool) = &self.0 else { return };
        // SAFETY: recording, outside any pass.
        unsafe { pool.device.raw.cmd_reset_query_pool(commands.raw, pool.raw, 0, PARTS) };
    }

    /// Labels and counts what `record` draws.
    pub fn counted(
        &self,
        commands: &mut CommandEncoder,
        part: ScenePart,
        record: impl FnOnce(&mut CommandEncoder),
    ) {
        let Some(pool) = &self.0 else { return commands.labelled(part.name(), record) };
        // SAFETY: recording, and each part is executed at most once after the frame's reset.
        unsafe { pool.device.raw.cmd_begin_query(commands.raw, pool.raw, part as u32, Default::default()) };
        commands.labelled(part.name(), record);
        // SAFETY: recording, with the query active.
        unsafe { pool.device.raw.cmd_end_query(commands.raw, pool.raw, part as u32) };
    }

    /// The total of a finished frame.
    pub fn read(&self) -> Option<u64> {
        let pool = self.0.as_ref()?;
        let read = |query| {
            let mut count = [0_u64];
            // SAFETY: the query has been reset. One that the frame did not use gives `NOT_READY`.
            let result = unsafe {
                pool.device.raw.get_query_pool_results(
                    pool.raw,
                    query,
                    &mut count,
                    vk::QueryResultFlags::TYPE_64,
                )
            };
            result.map_or(0, |()| count[0])
        };
        Some((0..PARTS).map(read).sum())
    }
}
