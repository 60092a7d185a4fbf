//! What a warren does: it breeds, grows, and founds others.

use glam::Vec3Swizzles;

use super::spawner::Spawner;
use crate::game::crowd::{Place, mood};
use crate::game::{EliteEvent, TICK, ticks};

/// A grazer comes up in the first tile on its way out from the warren that has fewer than this many bunnies.
const FULL_TILE: usize = 170;
/// It tries this many steps, of this many metres.
const MAX_STRIDES: usize = 12;
const STRIDE: f32 = 8.0;
/// No grazer comes up within this many metres of a player, except from the warren's own mouth.
const FAIR_DISTANCE: f32 = 15.0;

/// What the newborn do.
#[derive(Clone, Copy, PartialEq)]
pub enum Upbringing {
    Graze,
    /// Some of them attack.
    Raid,
    Stampede,
}

/// Runs one tick of each elite that breeds.
pub fn breed(upbringing: Upbringing, spawner: &mut Spawner) {
    let rules = spawner.battle.rules;
    for index in 0..spawner.battle.field.elites.all.len() {
        let elite = &mut spawner.battle.field.elites.all[index];
        let def = &rules.enemies[elite.kind()];
        let Some(brood) = &def.brood else { continue };
        let due = elite.births + brood.births * spawner.battle.difficulty.fertility() * TICK;
        elite.births = due.fract();
        let (home, age) = ((elite.agent.node, elite.agent.position), elite.age);
        if let Some(next) = brood.grows_into
            && age >= ticks(brood.grows_after)
        {
            (elite.agent.kind, elite.age) = (next.index, 0);
            spawner.battle.events.push(elite.event(EliteEvent::Grew, rules));
        }
        for _ in 0..(due as u32).min(spawner.room()) {
            if !spawner.may_spawn(2) {
                break;
            }
            give_birth(home, 0.42 * def.height, upbringing, spawner);
        }
        if let Some(child) = brood.founds
            && age > 0
            && age.is_multiple_of(ticks(brood.founds_every))
        {
            spawner.dig(child, |spawner| {
                let heading = spawner.battle.field.random.heading().xz();
                spawner.battle.ground.walk(home.0, home.1, heading * rules.warren_distance)
            });
        }
    }
}

/// A raider hops out of the warren's mouth, which is `radius` metres from its middle. A grazer comes up where there is room.
fn give_birth(home: Place, radius: f32, upbringing: Upbringing, spawner: &mut Spawner) {
    let enemy = spawner.random_enemy(spawner.battle.difficulty.seconds);
    let (ground, field) = (spawner.battle.ground, &mut *spawner.battle.field);
    let outward = field.random.heading();
    let mouth = ground.walk(home.0, home.1, outward.xz() * radius);
    let is_raider = field.random.chance(spawner.battle.rules.raid_share);
    let mut place = mouth;
    for _ in 0..if is_raider { 0 } else { MAX_STRIDES } {
        place = ground.walk(place.0, place.1, outward.xz() * STRIDE * field.random.between(0.0, 1.5));
        if field.crowd.members_of(field.crowd.tiles().tile_at(place.1)).len() < FULL_TILE {
            break;
        }
    }
    if spawner.distance_to_players(place.1) < FAIR_DISTANCE {
        place = mouth;
    }
    let mood = match upbringing {
        Upbringing::Stampede => mood::STAMPEDING,
        Upbringing::Raid if is_raider => mood::CHARGING,
        Upbringing::Raid | Upbringing::Graze => mood::GRAZING,
    };
    let mut bunny = spawner.battle.newborn(enemy, mood, place);
    bunny.set_velocity(outward * 4.0);
    bunny.face(outward.xz());
    spawner.battle.add(bunny);
}
