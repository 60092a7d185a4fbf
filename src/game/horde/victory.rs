//! After a win, a wave spreads from the players and pops the whole herd. It scores nothing.

use glam::Vec3;

use super::battle::Battle;
use crate::game::{EliteEvent, TICK};
use crate::geom::{Aabb, Agent, flat};

/// In metres a second.
const WAVE_SPEED: f32 = 28.0;
/// It throws as a blast of this radius does, in metres.
const THROW: f32 = 9.0;
const TICKS_PER_STEP: u32 = 4;

/// `age` counts the ticks since the win.
pub fn spread_wave(centre: Vec3, age: u32, battle: &mut Battle) {
    if !age.is_multiple_of(TICKS_PER_STEP) {
        return;
    }
    let radius = (WAVE_SPEED * age as f32 * TICK).min(1e4);
    let is_passed = |bunny: &Agent| flat(bunny.position - centre).length() < radius;
    let near = battle.field.crowd.tiles().near(Aabb::centred(centre, Vec3::splat(radius)));
    let ids: Vec<_> =
        near.filter(|(_, bunny)| bunny.health > 0 && is_passed(bunny)).map(|(id, _)| id).collect();
    for mut bunny in battle.field.crowd.take(&ids, battle.ground) {
        battle.throw(&mut bunny, centre, THROW);
        battle.field.crowd.add(Agent { health: 0, ..bunny });
    }
    for elite in battle.field.elites.all.extract_if(.., |elite| is_passed(&elite.agent)) {
        battle.events.push(elite.event(EliteEvent::Destroyed, battle.rules));
    }
}
