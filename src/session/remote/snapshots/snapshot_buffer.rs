//! The snapshot buffer. It plays the server's snapshots back slightly late, so that there are nearly always
//! two to interpolate between. Events and rosters are delayed with them.

use std::collections::VecDeque;

use crate::game::{Event, Interpolation, Moment, Roster, Snapshot, TICK};

/// Ticks behind the newest snapshot: enough to hide the loss of one.
const INTERPOLATION_DELAY: f64 = 6.5;
/// Ticks of error beyond which the clock jumps instead of slewing.
const MAX_DRIFT: f64 = 30.0;
const CAPACITY: usize = 64;
const MAX_EVENTS: usize = 4096;

#[derive(Default)]
pub struct SnapshotBuffer {
    /// Oldest first.
    snapshots: VecDeque<Snapshot>,
    events: VecDeque<(u32, Event)>,
    rosters: VecDeque<(u32, Roster)>,
    /// The server's tick that is being shown.
    clock: f64,
}

impl SnapshotBuffer {
    /// Returns whether it is the newest.
    pub fn add(&mut self, snapshot: Snapshot) -> bool {
        let Err(index) = self.snapshots.binary_search_by_key(&snapshot.tick, |known| known.tick) else {
            return false;
        };
        let is_newest = index == self.snapshots.len();
        self.snapshots.insert(index, snapshot);
        self.snapshots.drain(..self.snapshots.len().saturating_sub(CAPACITY));
        is_newest
    }

    pub fn add_event(&mut self, tick: u32, event: Event) {
        if self.events.len() < MAX_EVENTS {
            self.events.push_back((tick, event));
        }
    }

    /// The first is `shown` at once.
    pub fn add_roster(&mut self, tick: u32, roster: Roster, shown: &mut Roster) {
        self.rosters.push_back((tick, roster));
        if shown.is_empty() || self.rosters.len() > CAPACITY {
            *shown = self.rosters.pop_front().unwrap_or_default().1;
        }
    }

    /// Advances one tick, and the roster that is `shown` with it. Returns the interpolated snapshot, and the events that are now due.
    pub fn advance(&mut self, shown: &mut Roster) -> (Snapshot, Vec<Event>) {
        let Some(newest) = self.snapshots.back() else { return Default::default() };
        let drift = f64::from(newest.tick) - INTERPOLATION_DELAY - self.clock;
        self.clock +=
            if drift.abs() > MAX_DRIFT { drift } else { 1.0 + ((drift - 1.0) * 0.02).clamp(-0.2, 0.2) };
        self.clock = self.clock.min(newest.tick.into());
        while self.snapshots.get(1).is_some_and(|next| f64::from(next.tick) < self.clock) {
            self.snapshots.pop_front();
        }
        let mut snapshot = self.interpolated();
        while let Some((_, roster)) = self.rosters.pop_front_if(|(tick, _)| *tick <= snapshot.tick) {
            *shown = roster;
        }
        // A new player's name may arrive after its first snapshot.
        snapshot.players.retain(|player| shown.contains_key(&player.id));
        let due = std::iter::from_fn(|| self.events.pop_front_if(|(tick, _)| f64::from(*tick) <= self.clock));
        (snapshot, due.map(|(_, event)| event).collect())
    }

    /// What is on the screen. Frames blend from the tick before to the clock's, so this is halfway.
    pub fn drawn(&self) -> Moment {
        Moment::at(self.clock - 0.5)
    }

    fn interpolated(&self) -> Snapshot {
        let previous = &self.snapshots[0];
        let ahead = (self.clock - f64::from(previous.tick)).max(0.0) as f32;
        let current = self.snapshots.get(1).filter(|_| ahead > 0.0).unwrap_or(previous);
        let blend = (ahead / (current.tick - previous.tick).max(1) as f32).min(1.0);
        let players = Interpolation { previous, current, blend }.players().collect();
        // Projectiles are extrapolated from the older snapshot. Rewinding the newer one would put a fresh one
        // behind the player who fired it.
        let mut projectiles = previous.projectiles.clone();
        projectiles.iter_mut().for_each(|it| it.position += it.velocity * (TICK * ahead));
        Snapshot {
            players,
            projectiles,
            movers: previous.movers.toward(&current.movers, blend),
            ..current.clone()
        }
    }
}
