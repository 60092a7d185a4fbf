//! Holds a game in its lobby until everyone is ready: at first, and after each run or match that is played to its end.

use std::collections::BTreeSet;

use crate::game::{Event, Gathering, Outcome, PlayerId, Snapshot, TICK_RATE, ticks};
use crate::session::guests::Presence;
use crate::session::seats::Seats;

const COUNTDOWN: u32 = ticks(3.0);

#[derive(Default)]
pub enum ReadyCheck {
    /// The game has no lobby.
    #[default]
    Never,
    Waiting {
        ready: BTreeSet<PlayerId>,
        /// The host has chosen not to wait for the others.
        is_forced: bool,
        /// For how many ticks everyone has been ready.
        counted: u32,
    },
    Playing {
        has_ended: bool,
    },
}

fn loading(seats: &Seats) -> u32 {
    seats.guests.values().filter(|guest| guest.presence == Presence::Loading).count() as u32
}

impl ReadyCheck {
    pub fn waiting() -> Self {
        Self::Waiting { ready: BTreeSet::new(), is_forced: false, counted: 0 }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Waiting { .. })
    }

    pub fn set_ready(&mut self, id: PlayerId, is_ready: bool) -> Result<(), String> {
        let Self::Waiting { ready, .. } = self else { return Err("the game has begun".to_owned()) };
        if is_ready {
            ready.insert(id)
        } else {
            ready.remove(&id)
        };
        Ok(())
    }

    pub fn start(&mut self) -> Result<(), String> {
        let Self::Waiting { is_forced, .. } = self else { return Err("the game has begun".to_owned()) };
        *is_forced = true;
        Ok(())
    }

    /// Call it after each tick.
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event], seats: &Seats) {
        match self {
            Self::Never => {}
            Self::Waiting { ready, is_forced, counted } => {
                let people: BTreeSet<_> = seats.people().collect();
                ready.retain(|id| people.contains(id));
                let is_agreed = *is_forced || (*ready == people && loading(seats) == 0);
                *counted = if is_agreed { *counted + 1 } else { 0 };
                if *counted == COUNTDOWN {
                    *self = Self::Playing { has_ended: false };
                }
            }
            Self::Playing { has_ended: true } if snapshot.outcome == Outcome::Playing => {
                *self = Self::waiting()
            }
            Self::Playing { has_ended } => {
                *has_ended |= snapshot.is_over() || events.contains(&Event::MatchOver)
            }
        }
    }

    pub fn gathering(&self, seats: &Seats) -> Option<Gathering> {
        let Self::Waiting { ready, counted, .. } = self else { return None };
        let starts_in = (*counted > 0).then(|| (COUNTDOWN - counted).div_ceil(TICK_RATE));
        Some(Gathering { ready: ready.clone(), loading: loading(seats), starts_in })
    }
}
