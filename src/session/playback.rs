//! A replay being watched. No rules run: it shows the snapshots that were recorded.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::names::cleaned_roster;
use crate::assets::BunnyModel;
use crate::game::{Event, LoadedLevel, Moment, PlayerId, Roster, Snapshot};
use crate::replay::{Reel, Replay};

pub struct Playback {
    replay: Replay,
    bunny: Option<Arc<BunnyModel>>,
    loaded: Arc<LoadedLevel>,
    reel: Reel,
    reel_number: usize,
    roster: Roster,
    position: u32,
    /// Whether the last step or seek left no tick to be drawn across.
    is_still: bool,
    /// From a seek, for the next step to report.
    fault: Option<anyhow::Error>,
}

impl Playback {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(Replay::open(path)?).with_context(|| format!("cannot play {}", path.display()))
    }

    fn of(mut replay: Replay) -> Result<Self> {
        let bunny = replay.bunny()?.map(Arc::new);
        let (loaded, reel) = (replay.loaded_level(0)?, replay.reel(0)?);
        let roster = cleaned_roster(&reel.rosters[0].1);
        Ok(Self {
            replay,
            bunny,
            loaded,
            reel,
            reel_number: 0,
            roster,
            position: 0,
            is_still: true,
            fault: None,
        })
    }

    /// Whoever recorded it, if they played; or else the first player.
    pub fn protagonist(&self) -> Option<PlayerId> {
        let first = self.moment(1.0).current.players.first().map(|player| player.id);
        self.replay.header.players.first().copied().or(first)
    }

    /// In ticks.
    pub fn position(&self) -> u32 {
        self.position
    }

    /// In ticks.
    pub fn length(&self) -> u32 {
        self.replay.length()
    }

    /// Stops at the end.
    pub fn seek(&mut self, tick: u32) {
        self.fault = self.go_to(tick.min(self.length())).err();
        self.is_still = true;
    }

    /// Events come with the snapshot that first shows their result.
    pub fn step(&mut self) -> Result<Vec<Event>> {
        self.is_still = self.position == self.length();
        let moved = if self.is_still { Ok(()) } else { self.go_to(self.position + 1) };
        self.fault.take().map_or(moved, Err).context("cannot play the rest of the replay")?;
        let [from, to] = self.span().map(|snapshot| snapshot.tick);
        let is_new = !self.is_still && self.position == from + 1;
        let events = self.reel.events.iter().filter(|&&(tick, _)| is_new && from < tick && tick <= to);
        Ok(events.map(|&(_, event)| event).collect())
    }

    fn go_to(&mut self, tick: u32) -> Result<()> {
        let number = self.replay.reel_at(tick);
        let level = self.replay.level_of(number);
        if number != self.reel_number {
            let reel = self.replay.reel(number)?;
            if level != self.replay.level_of(self.reel_number) {
                self.loaded = self.replay.loaded_level(level)?;
            }
            (self.reel, self.reel_number) = (reel, number);
        }
        self.position = tick;
        let shown = self.span()[1].tick;
        if let Some((_, roster)) = self.reel.rosters.iter().rfind(|(since, _)| *since <= shown) {
            self.roster = cleaned_roster(roster);
        }
        Ok(())
    }

    /// The snapshots on either side of the tick that leads up to the position.
    fn span(&self) -> [&Snapshot; 2] {
        let snapshots = &self.reel.snapshots;
        let next = snapshots.partition_point(|snapshot| snapshot.tick < self.position);
        [&snapshots[next.saturating_sub(1)], &snapshots[next]]
    }

    pub fn moment(&self, blend: f32) -> Moment<'_> {
        let [previous, current] = self.span();
        let behind = (current.tick - self.position) as f32 + if self.is_still { 0.0 } else { 1.0 - blend };
        Moment { previous, current, blend: 1.0 - behind / (current.tick - previous.tick).max(1) as f32 }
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
