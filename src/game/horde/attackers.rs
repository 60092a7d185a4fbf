//! How an elite moves and attacks, by its phases, and how the crowd throws things.

use glam::{Vec3, Vec3Swizzles};

use super::battle::enemy_of;
use super::battlefield::Battlefield;
use super::elite::Elite;
use super::hazards::Hazards;
use super::spawner::Spawner;
use crate::game::crowd::{Place, Steering, mood};
use crate::game::{EliteEvent, Hazard, Player, TICK, ticks};
use crate::geom::{Gait, flat};
use crate::rules::{AttackDef, AttackId, AttackKind, EnemyDef};

/// An elite that has no way to the players burrows to where it has, this often, so that a run can be won on any level.
const TICKS_PER_RESCUE: u32 = ticks(10.0);
/// A charge goes this many metres past its target.
const OVERRUN: f32 = 10.0;
/// In seconds.
const THROW_PERIOD: f32 = 0.5;

/// Runs one tick of every elite. `players` are those who are up.
pub fn advance(players: &[Player], hazards: &mut Hazards, spawner: &mut Spawner) {
    for index in 0..spawner.battle.field.elites.all.len() {
        let mut elite = spawner.battle.field.elites.all[index];
        let def = spawner.battle.def(&elite.agent);
        let distance = |player: &&Player| player.body.position.distance(elite.agent.position);
        let Some(target) = players.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
        grow_older(&mut elite, def, spawner);
        if !carry_out_attack(&mut elite, spawner) {
            walk(&mut elite, def, target, spawner);
        }
        elite.agent.tick = spawner.battle.field.crowd.tiles().tick as u16;
        attack_when_rested(&mut elite, def, target, hazards, spawner);
        spawner.battle.field.elites.all[index] = elite;
    }
}

/// Runs one tick. Of the bunnies that could throw at a player, at most one does.
pub fn throw_from_crowd(players: &[Player], hazards: &mut Hazards, spawner: &mut Spawner) {
    let rules = spawner.battle.rules;
    if !spawner.battle.field.crowd.tiles().tick.is_multiple_of(ticks(THROW_PERIOD)) {
        return;
    }
    let ranges = rules
        .enemies
        .entries()
        .iter()
        .filter_map(|def| Some(rules.attacks[def.ranged.as_ref()?.attack].range));
    let Some(furthest) = ranges.reduce(f32::max) else { return };
    for target in players {
        let (Battlefield { crowd, random, .. }, feet) = (&mut *spawner.battle.field, target.body.position);
        let thrower = crowd.tiles().within(feet, furthest).find_map(|bunny| {
            let ranged = rules.enemies[enemy_of(bunny)].ranged.as_ref()?;
            let can_throw = mood::attacks(bunny.mood)
                && bunny.is_exposed()
                && bunny.position.distance(feet) < rules.attacks[ranged.attack].range;
            (can_throw && random.chance(THROW_PERIOD / ranged.every))
                .then_some((ranged.attack, (bunny.node, bunny.position)))
        });
        if let Some((attack, place)) = thrower {
            hazards.mark(
                aim(attack, &rules.attacks[attack], place, target, spawner),
                None,
                1.0,
                spawner.battle.events,
            );
        }
    }
}

fn grow_older(elite: &mut Elite, def: &EnemyDef, spawner: &mut Spawner) {
    elite.age += 1;
    if def.fury.is_some_and(|after| elite.age == ticks(after)) {
        spawner.battle.events.push(elite.event(EliteEvent::Enraged, spawner.battle.rules));
    }
    let phase = def.phases.iter().rposition(|phase| elite.health <= phase.health).unwrap_or(0) as u8;
    if phase != elite.phase {
        (elite.phase, elite.turn, elite.volley, elite.rest) = (phase, 0, None, ticks(1.5));
        spawner.battle.events.push(elite.event(EliteEvent::NewPhase, spawner.battle.rules));
    }
}

fn put(elite: &mut Elite, (node, position): Place) {
    (elite.agent.node, elite.agent.position) = (node, position);
}

/// Returns whether its attack keeps it from walking.
fn carry_out_attack(elite: &mut Elite, spawner: &Spawner) -> bool {
    let Some(hazard) = elite.attack.as_mut() else { return false };
    hazard.age += 1;
    let (hazard, ground) = (*hazard, spawner.battle.ground);
    let def = &spawner.battle.rules.attacks[hazard.attack];
    let is_warning = hazard.seconds_striking(def) < 0.0;
    let holds_still = def.moves_attacker() || is_warning && def.kind != AttackKind::Barrage;
    if holds_still {
        elite.agent.set_velocity(Vec3::ZERO);
        let heading = (hazard.to - hazard.from).xz().normalize_or_zero();
        elite.agent.face(elite.agent.facing() + heading * 0.2);
    }
    match def.kind {
        AttackKind::Charge if !is_warning => {
            let step = flat(hazard.along(hazard.front(def)) - elite.agent.position);
            put(elite, ground.walk(elite.agent.node, elite.agent.position, step.xz()));
            elite.agent.set_velocity(step / TICK);
        }
        AttackKind::Leap | AttackKind::Tunnel if !is_warning => {
            if let Some(place) = ground.place_under(hazard.to) {
                put(elite, place);
            }
        }
        _ => {}
    }
    if hazard.is_over(def) {
        elite.attack = None;
        elite.agent.set_velocity(elite.agent.velocity().clamp_length_max(0.2 * def.speed));
    }
    holds_still
}

fn walk(elite: &mut Elite, def: &EnemyDef, target: &Player, spawner: &mut Spawner) {
    if elite.is_warren(spawner.battle.rules) {
        return elite.agent.set_velocity(Vec3::ZERO);
    }
    if elite.age.is_multiple_of(TICKS_PER_RESCUE) && !spawner.battle.field.flow.reaches(elite.agent.node) {
        put(elite, spawner.place_near_player(spawner.battle.rules.boss_distance));
    }
    let (battle, fury) = (&spawner.battle, elite.fury(def));
    let toward = (target.body.position - elite.agent.position).xz();
    // It stops short of the player, whose camera would be inside it.
    let is_near = toward.length() < (Gait::BODY_RADIUS * def.height).max(def.standoff / (fury * fury));
    let pace = def.phases.get(usize::from(elite.phase)).map_or(1.0, |phase| phase.pace);
    let steering =
        Battlefield::steering(&battle.field.flow, spawner.players, &battle.difficulty, battle.loaded);
    let speed_scale = if is_near { 0.0 } else { steering.speed_scale * pace * fury };
    elite.agent.mood = mood::CHARGING;
    battle.field.crowd.steer_outsider(&mut elite.agent, Steering { speed_scale, ..steering });
    elite.agent.face(elite.agent.facing() + toward.normalize_or_zero() * 0.05);
}

fn attack_when_rested(
    elite: &mut Elite,
    def: &EnemyDef,
    target: &Player,
    hazards: &mut Hazards,
    spawner: &mut Spawner,
) {
    let rules = spawner.battle.rules;
    let Some(phase) = def.phases.get(usize::from(elite.phase)).filter(|it| !it.attacks.is_empty()) else {
        return;
    };
    if elite.attack.is_some_and(|hazard| rules.attacks[hazard.attack].moves_attacker()) {
        return;
    }
    elite.rest = elite.rest.saturating_sub(1);
    if elite.rest > 0 {
        return;
    }
    let (id, left) = elite.volley.take().unwrap_or_else(|| {
        let id = phase.attacks[usize::from(elite.turn) % phase.attacks.len()];
        elite.turn = elite.turn.wrapping_add(1);
        (id, rules.attacks[id].count)
    });
    let attack = &rules.attacks[id];
    if flat(target.body.position - elite.agent.position).length() > attack.range {
        elite.rest = ticks(0.5);
        return;
    }
    let hazard = aim(id, attack, (elite.agent.node, elite.agent.position), target, spawner);
    elite.attack = Some(hazards.mark(hazard, Some(elite.id), elite.fury(def), spawner.battle.events));
    elite.volley = (left > 1).then(|| (id, left - 1));
    // The rest after a move begins when the move ends.
    let wait = if attack.moves_attacker() { 0.0 } else { attack.warning };
    elite.rest = ticks(if left > 1 { attack.interval } else { wait + phase.rest / elite.fury(def) });
}

fn aim(
    attack: AttackId,
    def: &AttackDef,
    (node, from): Place,
    target: &Player,
    spawner: &mut Spawner,
) -> Hazard {
    let (ground, feet, random) =
        (spawner.battle.ground, target.body.position, &mut spawner.battle.field.random);
    let is_lane = matches!(def.kind, AttackKind::Charge | AttackKind::Beam);
    let delay = def.warning + if is_lane { flat(feet - from).length() / def.speed } else { 0.0 };
    let miss = random.heading() * def.scatter * random.between(0.0, 1.0).sqrt();
    let offset = (flat(target.body.velocity).clamp_length_max(30.0) * delay * def.lead + miss).xz();
    let under = ground.place_of_player(feet, spawner.battle.level);
    let point = under.map_or(feet, |(node, at)| ground.walk(node, at, offset).1);
    let (heading, distance) = (point - from).xz().normalize_and_length();
    let to = match def.kind {
        AttackKind::Charge => ground.walk(node, from, heading * (distance + OVERRUN).min(def.range)).1,
        AttackKind::Beam => from + (point - from) * ((distance + 2.0 * OVERRUN) / distance.max(1.0)),
        _ => point,
    };
    Hazard { attack, from, to, ..Hazard::default() }
}
