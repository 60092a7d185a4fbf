//! Recent events, for the HUD to show for a while.

use crate::game::{Event, PlayerId, PlayerView, Snapshot, TICK};
use crate::rules::WeaponId;

/// In seconds.
pub const MAX_EVENT_AGE: f32 = 5.0;

#[derive(Default)]
pub struct RecentEvents {
    /// Each with its age in seconds.
    events: Vec<(Event, f32)>,
    /// Who last killed the watched player, as they were then, unless it was a suicide.
    pub killer: Option<PlayerView>,
    /// The weapons that the watched player had been given at the last tick.
    unlocked: Option<Vec<WeaponId>>,
    /// The newest of those, and the seconds since it came.
    pub(super) new_weapon: Option<(WeaponId, f32)>,
}

impl RecentEvents {
    pub fn observe(&mut self, snapshot: &Snapshot, events: &[Event], me: Option<PlayerId>) {
        self.observe_weapons(me.and_then(|id| snapshot.player(id)));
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
                _ => continue,
            }
            self.events.push((event, 0.0));
        }
    }

    fn observe_weapons(&mut self, me: Option<&PlayerView>) {
        let unlocked = me.map(|me| {
            me.inventory
                .used_slots()
                .filter(|(_, slot)| slot.is_unlocked)
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        });
        self.new_weapon = match (&self.unlocked, &unlocked) {
            // A reload may renumber them, so only a longer list holds a new one.
            (Some(before), Some(now)) if now.len() > before.len() => {
                now.iter().find(|id| !before.contains(id)).map(|&id| (id, 0.0))
            }
            _ => self.new_weapon.map(|(id, age)| (id, age + TICK)),
        };
        self.unlocked = unlocked;
    }

    /// The events of the last `seconds`, each with a fade that falls from 1 to 0 over that time.
    pub(super) fn within(&self, seconds: f32) -> impl DoubleEndedIterator<Item = (Event, f32)> {
        self.events
            .iter()
            .filter(move |(_, age)| *age < seconds)
            .map(move |&(event, age)| (event, 1.0 - age / seconds))
    }
}
