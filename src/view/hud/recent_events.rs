//! Recent events, for the HUD to show for a while.

use crate::game::{Event, Outcome, PlayerId, PlayerView, Snapshot, TICK};

/// In seconds.
pub const MAX_EVENT_AGE: f32 = 5.0;

#[derive(Default)]
pub struct RecentEvents {
    /// Each with its age in seconds.
    events: Vec<(Event, f32)>,
    /// Who last killed the watched player, as they were then, unless it was a suicide.
    pub killer: Option<PlayerView>,
    /// It is `None` unless the game has been won.
    pub(super) seconds_since_win: Option<f32>,
}

impl RecentEvents {
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event], me: Option<PlayerId>) {
        let seconds = self.seconds_since_win.map_or(0.0, |seconds| seconds + TICK);
        self.seconds_since_win = (snapshot.outcome == Outcome::Won).then_some(seconds);
        for (_, age) in &mut self.events {
            *age += TICK;
        }
        self.events.retain(|&(_, age)| age < MAX_EVENT_AGE);
        for &event in events {
            match event {
                Event::Died { victim, by, .. } if Some(victim) == me => {
                    self.killer = snapshot.player(by).copied().filter(|_| by != victim)
                }
                Event::Died { .. } | Event::Hurt { .. } | Event::BunnyPopped { .. } | Event::Flag { .. } => {}
                Event::Announced { .. } | Event::Elite { .. } | Event::Upgraded { .. } => {}
                Event::EliteHit { by, .. } if Some(by) == me => {}
                _ => continue,
            }
            self.events.push((event, 0.0));
        }
    }

    /// The events of the last `seconds`, each with a fade that falls from 1 to 0 over that time.
    pub(super) fn within(&self, seconds: f32) -> impl DoubleEndedIterator<Item = (Event, f32)> {
        self.events
            .iter()
            .filter(move |(_, age)| *age < seconds)
            .map(move |&(event, age)| (event, 1.0 - age / seconds))
    }
}
