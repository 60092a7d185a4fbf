//! A replay being watched. It shows the snapshots that were recorded. Horde's have a thinned crowd, so they
//! give way to a rerun whenever that has reached the playhead.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;

use super::names::cleaned_roster;
use crate::assets::BunnyModel;
use crate::game::{Event, Interpolation, LoadedLevel, Outcome, PlayerId, Roster, Snapshot, ticks};
use crate::protocol::{Segment, with_crowds};
use crate::replay::{Replay, Rerun, RerunTick};

/// A recording may stop at the tick that wins or loses the game. Playback holds that state for this long, so that the
/// last pop and the closing camera are seen.
const EPILOGUE_TICKS: u32 = ticks(3.0);

pub struct Playback {
    replay: Replay,
    bunny: Option<Arc<BunnyModel>>,
    loaded: Arc<LoadedLevel>,
    segment: Segment,
    /// The segment's snapshots, as the game's types.
    snapshots: Vec<Snapshot>,
    segment_index: usize,
    rerun: Rerun,
    /// The tick that leads up to the position, if the rerun has it.
    exact: Option<RerunTick>,
    roster: Roster,
    /// In the epilogue it is past the recording's length.
    position: u32,
    duration: u32,
    /// Set after a seek and at the end, when there is no tick to interpolate across.
    is_at_rest: bool,
    /// The next step reports it.
    seek_error: Option<anyhow::Error>,
}

fn snapshots_of(segment: &Segment, loaded: &LoadedLevel) -> Vec<Snapshot> {
    with_crowds(segment.snapshots.iter().map(Into::into).collect(), &segment.crowds, &loaded.level.rules)
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self> {
        let playback =
            Self::of(Replay::open(path)?).with_context(|| format!("cannot play {}", path.display()))?;
        let rerun =
            if playback.replay.setup.mode.info().has_crowd { Rerun::start(path) } else { Rerun::default() };
        Ok(Self { rerun, ..playback })
    }

    fn of(mut replay: Replay) -> Result<Self> {
        let bunny =
            replay.enemy_model()?.map(|(model, bundle)| model.load(bundle)).transpose()?.map(Arc::new);
        let loaded = replay.loaded_level(0)?;
        let segment = replay.segment(0)?.renumbered_for(&loaded.level.rules);
        let roster = cleaned_roster(&segment.rosters[0].to_game());
        // Damage to the last segment is reported when playback gets there.
        let last = replay.segment(replay.segment_count() - 1).ok().and_then(|mut it| it.snapshots.pop());
        let is_decided =
            last.is_some_and(|it| matches!(Snapshot::from(&it).outcome, Outcome::Won | Outcome::Lost));
        Ok(Self {
            duration: replay.length() + if is_decided { EPILOGUE_TICKS } else { 0 },
            replay,
            bunny,
            snapshots: snapshots_of(&segment, &loaded),
            loaded,
            rerun: Rerun::default(),
            exact: None,
            segment,
            segment_index: 0,
            roster,
            position: 0,
            is_at_rest: true,
            seek_error: None,
        })
    }

    /// The player to follow: the one who recorded it, or else the first.
    pub fn default_followed(&self) -> Option<PlayerId> {
        let first = self.interpolation(1.0).current.players.first().map(|player| player.id);
        self.replay.header.players.first().copied().or(first)
    }

    /// In ticks.
    pub fn position(&self) -> u32 {
        self.position
    }

    /// The recording's length, in ticks.
    pub fn length(&self) -> u32 {
        self.replay.length()
    }

    /// The ticks that it takes to watch, with the epilogue.
    pub fn duration(&self) -> u32 {
        self.duration
    }

    /// Stops at the end.
    pub fn seek(&mut self, tick: u32) {
        self.seek_error = self.go_to(tick.min(self.length())).err();
        self.is_at_rest = true;
        if self.seek_error.is_none() && tick > self.length() {
            self.go_to_epilogue(tick);
        }
    }

    /// Seeks, and blocks until the whole crowd can be shown there, if it ever can. Returns whether nothing is thinned.
    pub fn seek_and_wait(&mut self, tick: u32) -> bool {
        self.seek(tick);
        while self.rerun.wait_for_worker() {
            self.seek(tick);
        }
        self.exact.is_some() || !self.replay.setup.mode.info().has_crowd
    }

    /// Events come with the snapshot that first shows their result.
    pub fn step(&mut self) -> Result<Vec<Event>> {
        self.is_at_rest = self.position >= self.length();
        if self.is_at_rest {
            self.go_to_epilogue(self.position + 1);
        }
        let moved = if self.is_at_rest { Ok(()) } else { self.go_to(self.position + 1) };
        self.seek_error.take().map_or(moved, Err).context("cannot play the rest of the replay")?;
        if let Some(exact) = &mut self.exact {
            return Ok(std::mem::take(&mut exact.events));
        }
        let [from, to] = self.span().map(|snapshot| snapshot.tick);
        let is_new = !self.is_at_rest && self.position == from + 1;
        let events =
            self.segment.events.iter().filter(|event| is_new && from < event.tick && event.tick <= to);
        Ok(events.filter_map(|event| event.to_game()).collect())
    }

    /// The last state must be showing. Its players stop, or they would be heard running on the spot.
    fn go_to_epilogue(&mut self, tick: u32) {
        self.position = tick.min(self.duration);
        if self.position > self.length() {
            let shown = self.exact.as_mut().map(|exact| &mut exact.current).or(self.snapshots.last_mut());
            shown.into_iter().flat_map(|it| &mut it.players).for_each(|player| player.velocity = Vec3::ZERO);
        }
    }

    fn go_to(&mut self, tick: u32) -> Result<()> {
        let index = self.replay.segment_at(tick);
        let level = self.replay.level_of(index);
        if index != self.segment_index {
            let segment = self.replay.segment(index)?;
            if level != self.replay.level_of(self.segment_index) {
                self.loaded = self.replay.loaded_level(level)?;
            }
            let segment = segment.renumbered_for(&self.loaded.level.rules);
            self.snapshots = snapshots_of(&segment, &self.loaded);
            (self.segment, self.segment_index) = (segment, index);
        }
        (self.position, self.exact) = (tick, self.rerun.advance_to(tick));
        let shown = self.span()[1].tick;
        if let Some(roster) = self.segment.rosters.iter().rfind(|roster| roster.tick <= shown) {
            self.roster = cleaned_roster(&roster.to_game());
        }
        Ok(())
    }

    /// The snapshots on either side of the tick that leads up to the position.
    fn span(&self) -> [&Snapshot; 2] {
        if let Some(exact) = &self.exact {
            return [&exact.previous, &exact.current];
        }
        let snapshots = &self.snapshots;
        let next = snapshots.partition_point(|snapshot| snapshot.tick < self.position.min(self.length()));
        [&snapshots[next.saturating_sub(1)], &snapshots[next]]
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        let [previous, current] = self.span();
        let behind = current.tick.saturating_sub(self.position) as f32
            + if self.is_at_rest { 0.0 } else { 1.0 - blend };
        Interpolation {
            previous,
            current,
            blend: 1.0 - behind / (current.tick - previous.tick).max(1) as f32,
        }
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        self.bunny.as_ref()
    }
}
