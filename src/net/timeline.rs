//! Plays the server's snapshots back a little late, so that there are nearly always two to be between.

use std::collections::VecDeque;

use crate::game::fighters::TUNING;
use crate::game::{Event, ModeView, Moment, PlayerId, Roster, Snapshot, TICK};

/// Ticks behind the newest snapshot: enough to ride out the loss of one.
const DELAY: f64 = 6.5;
/// Further than this from where it should be, the clock jumps.
const MAX_DRIFT: f64 = 30.0;
const MAX_KEPT: usize = 64;
pub const MAX_EVENTS: usize = 4096;

#[derive(Default)]
pub struct Timeline {
    /// Oldest first.
    snapshots: VecDeque<Snapshot>,
    events: VecDeque<(u32, Event)>,
    rosters: VecDeque<(u32, Roster)>,
    pub roster: Roster,
    /// The server's tick that is on show.
    clock: f64,
}

impl Timeline {
    /// Says whether it is the newest.
    pub fn add(&mut self, snapshot: Snapshot) -> bool {
        let Err(place) = self.snapshots.binary_search_by_key(&snapshot.tick, |known| known.tick) else {
            return false;
        };
        let is_newest = place == self.snapshots.len();
        self.snapshots.insert(place, snapshot);
        self.snapshots.drain(..self.snapshots.len().saturating_sub(MAX_KEPT));
        is_newest
    }

    pub fn add_event(&mut self, tick: u32, event: Event) {
        if self.events.len() < MAX_EVENTS {
            self.events.push_back((tick, event));
        }
    }

    pub fn add_roster(&mut self, tick: u32, roster: Roster) {
        self.rosters.push_back((tick, roster));
        if self.roster.is_empty() || self.rosters.len() > MAX_KEPT {
            self.roster = self.rosters.pop_front().unwrap_or_default().1;
        }
    }

    pub fn has_begun_for(&self, id: PlayerId) -> bool {
        !self.snapshots.is_empty() && self.roster.contains_key(&id)
    }

    /// Moves on a tick, and gives what is to be seen and what has just happened.
    pub fn advance(&mut self) -> (Snapshot, Vec<Event>) {
        let Some(newest) = self.snapshots.back() else { return Default::default() };
        let drift = f64::from(newest.tick) - DELAY - self.clock;
        self.clock +=
            if drift.abs() > MAX_DRIFT { drift } else { 1.0 + ((drift - 1.0) * 0.02).clamp(-0.2, 0.2) };
        self.clock = self.clock.min(newest.tick.into());
        while self.snapshots.get(1).is_some_and(|next| f64::from(next.tick) < self.clock) {
            self.snapshots.pop_front();
        }
        let mut snapshot = self.interpolated();
        while let Some((_, roster)) = self.rosters.pop_front_if(|(tick, _)| *tick <= snapshot.tick) {
            self.roster = roster;
        }
        // A newcomer's name may be later than its first snapshot.
        snapshot.players.retain(|player| self.roster.contains_key(&player.id));
        let due = std::iter::from_fn(|| self.events.pop_front_if(|(tick, _)| f64::from(*tick) <= self.clock));
        (snapshot, due.map(|(_, event)| event).collect())
    }

    fn interpolated(&self) -> Snapshot {
        let previous = &self.snapshots[0];
        let ahead = (self.clock - f64::from(previous.tick)).max(0.0) as f32;
        let current = self.snapshots.get(1).filter(|_| ahead > 0.0).unwrap_or(previous);
        let blend = (ahead / (current.tick - previous.tick).max(1) as f32).min(1.0);
        let players = Moment { previous, current, blend }.players().collect();
        let mut snapshot = Snapshot { players, ..current.clone() };
        // The older rockets fly on. The newer, drawn back, would start behind whoever fired them.
        if let (ModeView::Fighters(shown), ModeView::Fighters(before)) = (&mut snapshot.mode, &previous.mode)
        {
            shown.rockets.clone_from(&before.rockets);
            for rocket in &mut shown.rockets {
                rocket.position += rocket.aim.direction() * (TUNING.rocket_speed * TICK * ahead);
            }
        }
        snapshot
    }
}
