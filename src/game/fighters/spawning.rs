//! Where fighters appear.

use super::{Fighter, Fighters, TUNING};
use crate::game::movement::{Body, CharacterController};
use crate::game::{Event, LoadedLevel, ticks};
use crate::level::{Level, Start};

impl Fighters {
    pub(super) fn place(&mut self, i: usize, start: Start, level: &Level) {
        let Fighter { id, score, .. } = self.fighters[i];
        let (_, others) = self.others(id, level);
        let body = Body::spawn(
            start.position,
            &CharacterController { others: &others, ..CharacterController::for_level(level) },
        );
        self.fighters[i] =
            Fighter { id, body, aim: start.aim, health: TUNING.health, score, ..Fighter::default() };
    }

    /// At one of the starts that are nearly the furthest from any enemy.
    pub(super) fn respawn(&mut self, i: usize, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let (_, enemies) = self.others(self.fighters[i].id, &loaded.level);
        let room = |start: &Start| {
            enemies.iter().map(|enemy| enemy.base.distance(start.position)).fold(1e9, f32::min)
        };
        let most = loaded.spawns().iter().map(room).fold(0.0, f32::max);
        let starts: Vec<_> = loaded.spawns().iter().filter(|start| room(start) >= 0.7 * most).collect();
        let start = *starts[self.random.below(starts.len())];
        self.place(i, start, &loaded.level);
        let fighter = &mut self.fighters[i];
        fighter.protection = ticks(TUNING.protection);
        events.push(Event::Spawned { who: fighter.id, at: fighter.body.position, aim: start.aim });
    }
}
