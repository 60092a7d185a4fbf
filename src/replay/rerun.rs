//! Runs a replay of Horde through the rules again while it is watched, which shows every bunny as it was.
//!
//! After a seek, a worker runs up to the playhead from the nearest keyframe. Keyframes are made on the way, and
//! only kept in memory: one is 32 bytes a bunny, and other rules could not read it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use super::reader::Replay;
use super::verify::{first_state, is_as_recorded};
use crate::game::{Event, Game, Snapshot, ticks};
use crate::protocol::Segment;

const KEYFRAME_INTERVAL: u32 = ticks(10.0);
const MAX_KEYFRAME_BYTES: usize = 256 << 20;
/// Up to this many ticks are run at once, with no worker.
const MAX_CATCH_UP: u32 = 6;

pub struct RerunTick {
    pub previous: Snapshot,
    pub current: Snapshot,
    pub events: Vec<Event>,
}

/// With neither a runner nor a worker, these rules do not give the recorded game.
#[derive(Default)]
pub struct Rerun {
    runner: Option<Runner>,
    worker: Option<JoinHandle<Option<Runner>>>,
    /// The tick that the worker runs to. It stops once this has no other owner.
    goal: Arc<AtomicU32>,
}

impl Rerun {
    pub fn start(path: &Path) -> Self {
        let (mut rerun, path) = (Self::default(), path.to_owned());
        rerun.spawn(move || Runner::new(Replay::open(&path).ok()?));
        rerun
    }

    fn spawn(&mut self, runner: impl FnOnce() -> Option<Runner> + Send + 'static) {
        let goal = Arc::downgrade(&self.goal);
        self.worker = Some(thread::spawn(move || {
            let mut runner = runner()?;
            while runner.approach(goal.upgrade()?.load(Ordering::Relaxed))? {}
            Some(runner)
        }));
    }

    /// Returns whether there was one.
    pub fn wait_for_worker(&mut self) -> bool {
        let Some(worker) = self.worker.take() else { return false };
        self.runner = worker.join().ok().flatten();
        true
    }

    /// The tick that leads to `tick`, unless the worker is still on its way there. Never waits.
    pub fn advance_to(&mut self, tick: u32) -> Option<RerunTick> {
        let before = tick.saturating_sub(1);
        self.goal.store(before, Ordering::Relaxed);
        if self.worker.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait_for_worker();
        }
        let mut runner = self.runner.take()?;
        if before.wrapping_sub(runner.game.tick()) > MAX_CATCH_UP {
            self.spawn(move || Some(runner));
            return None;
        }
        while runner.approach(before)? {}
        let previous = runner.game.snapshot();
        let events = if tick > before { runner.step()? } else { Vec::new() };
        Some(RerunTick { previous, current: self.runner.insert(runner).game.snapshot(), events })
    }
}

/// Its functions return `None` if the replay is damaged, or the game differs from it.
struct Runner {
    replay: Replay,
    game: Game,
    level: usize,
    /// The last that was read, with its index.
    segment: (usize, Segment),
    /// By tick, each with its level.
    keyframes: BTreeMap<u32, (usize, Vec<u8>)>,
}

impl Runner {
    fn new(mut replay: Replay) -> Option<Self> {
        let (game, segment) = (first_state(&mut replay).ok()?, (0, replay.segment(0).ok()?));
        let keyframes = BTreeMap::from([(0, (0, game.save()?))]);
        Some(Self { replay, game, level: 0, segment, keyframes })
    }

    /// Takes one step or one jump toward `goal`. Returns whether it had to.
    fn approach(&mut self, goal: u32) -> Option<bool> {
        let (now, (&nearest, (level, state))) =
            (self.game.tick(), self.keyframes.range(..=goal).next_back()?);
        if goal < now || nearest > now + MAX_CATCH_UP {
            let loaded = if *level == self.level {
                self.game.loaded_level().clone()
            } else {
                self.replay.loaded_level(*level).ok()?
            };
            (self.game, self.level) = (Game::restore(self.replay.setup.mode, state, loaded)?, *level);
        } else if goal > now {
            self.step()?;
        }
        Some(goal != now)
    }

    fn step(&mut self) -> Option<Vec<Event>> {
        let tick = self.game.tick() + 1;
        let index = self.replay.segment_at(tick);
        if index != self.segment.0 {
            self.segment = (index, self.replay.segment(index).ok()?);
        }
        while self.level < self.replay.level_of(index) {
            self.level += 1;
            self.game.reload(self.replay.loaded_level(self.level).ok()?);
        }
        let segment = &self.segment.1;
        let steps_run = tick - segment.snapshots[0].tick;
        let step = segment.steps.get(steps_run as usize - 1)?;
        let events = self.game.step_with(&step.changes, &step.commands);
        if !is_as_recorded(&self.game, steps_run, segment, &self.replay.header) {
            return None;
        }
        if tick.is_multiple_of(KEYFRAME_INTERVAL) && !self.keyframes.contains_key(&tick) {
            self.keyframes.insert(tick, (self.level, self.game.save()?));
            self.evict(tick);
        }
        Some(events)
    }

    /// Drops the keyframes furthest from `now`, but never the first.
    fn evict(&mut self, now: u32) {
        while self.keyframes.values().map(|(_, state)| state.len()).sum::<usize>() > MAX_KEYFRAME_BYTES
            && let Some(&furthest) = self.keyframes.keys().skip(1).max_by_key(|tick| tick.abs_diff(now))
        {
            self.keyframes.remove(&furthest);
        }
    }
}
