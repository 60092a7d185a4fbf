//! The bot for Horde, as the autopilot or as a team-mate. It keeps clear of the herd, and stays with its friends.

use glam::{Vec3, Vec3Swizzles};

use super::fighter_ai::SkillParams;
use super::tactics::{flight_time, lob_at};
use crate::game::crowd::mood;
use crate::game::{Buttons, Command, HordeView, LoadedLevel, PlayerView, Random, TICK, ticks};
use crate::geom::{Agent, Aim, flat};
use crate::rules::{EnemyId, main_weapon};

/// It considers this many of the nearest bunnies, within this many metres.
const MAX_TRACKED: usize = 48;
const SIGHT: f32 = 60.0;
const DIRECTIONS: u32 = 16;
/// How far ahead it tries each direction, in metres.
const LOOK_AHEAD: f32 = 7.0;
/// It stays within this distance of the leader, and out of anyone's face.
const LEASH: f32 = 14.0;
const ELBOW_ROOM: f32 = 6.0;
/// A weapon that reloads within this many seconds is fired even while the aim is still turning.
const SPRAY_COOLDOWN: f32 = 0.5;

/// What it decided when it last looked round.
#[derive(Default)]
struct Plan {
    heading: Vec3,
    jumps: bool,
    /// A point that moves with the bunny that it was shooting at.
    target: Option<(Vec3, Vec3)>,
    aim_error: [f32; 2],
}

pub struct HordeAi {
    skill: SkillParams,
    random: Random,
    plan: Plan,
    ticks_to_plan: u32,
    ticks_to_choose: u32,
}

impl HordeAi {
    pub fn new(skill: SkillParams, random: Random) -> Self {
        Self { skill, random, plan: Plan::default(), ticks_to_plan: 0, ticks_to_choose: 0 }
    }

    pub fn think(
        &mut self,
        me: &PlayerView,
        players: &[PlayerView],
        view: &HordeView,
        loaded: &LoadedLevel,
    ) -> Command {
        let weapons = &loaded.level.rules.horde.weapons;
        let eye = loaded.level.body.eye_at(me.position);
        if self.ticks_to_plan == 0 && me.is_alive() {
            self.ticks_to_plan = ticks(self.skill.reaction_time);
            self.plan = self.replan(me, players, view, loaded);
        }
        self.ticks_to_plan = self.ticks_to_plan.saturating_sub(1);
        let mut command = Command::aiming(me.aim);
        if let Some((at, velocity)) = &mut self.plan.target {
            *at += *velocity * TICK;
            let range = at.distance(eye);
            let main = &weapons[main_weapon(weapons)];
            let lead = *at + *velocity * flight_time(main, range);
            let goal =
                lob_at(eye, lead, main, &loaded.level).turned(self.plan.aim_error[0], self.plan.aim_error[1]);
            let aim = me.aim.toward(goal, self.skill.turn_speed * TICK);
            let is_aimed = aim.direction().dot(goal.direction()) > 0.995;
            command = Command::aiming(aim);
            for weapon in weapons.entries().iter().filter(|weapon| weapon.suits(range)) {
                command = command
                    .pressing(Buttons::of(weapon.button), is_aimed || weapon.cooldown < SPRAY_COOLDOWN);
            }
        }
        // It takes a moment over an offer, and then takes any.
        let has_offer = view.survivor(me.id).is_some_and(|it| !it.upgrades.offer.is_empty());
        self.ticks_to_choose = if has_offer { self.ticks_to_choose + 1 } else { 0 };
        if self.ticks_to_choose > ticks(1.0 + 4.0 * self.skill.reaction_time) {
            self.ticks_to_choose = 0;
            command = command.pressing(Buttons::CHOICES[self.random.below(3)], true);
        }
        command.heading(self.plan.heading).pressing(Buttons::JUMP, self.plan.jumps)
    }

    fn replan(
        &mut self,
        me: &PlayerView,
        players: &[PlayerView],
        view: &HordeView,
        loaded: &LoadedLevel,
    ) -> Plan {
        let (crowd, feet, rules) = (&view.crowd, me.position, &loaded.level.rules.horde);
        let eye = loaded.level.body.eye_at(feet);
        let near = crowd.nearest(feet, SIGHT, MAX_TRACKED, |bunny| bunny.health > 0);
        let cost = |bunny: &&Agent| {
            let (offset, kind) = (crowd.centre_of(bunny) - eye, EnemyId::new(bunny.kind));
            let turn = 1.0 - offset.normalize_or_zero().dot(me.aim.direction());
            let worth = if rules.is_boss(kind) {
                0.15
            } else if bunny.mood == mood::CHARGING || rules.enemies[kind].litter.is_some() {
                1.0
            } else {
                2.0
            };
            worth * offset.length() + 3.0 * turn.max(0.0).sqrt()
        };
        let mut targets: Vec<_> =
            near.iter().copied().chain(&view.bosses).filter(|bunny| bunny.is_exposed()).collect();
        targets.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let seen = targets.iter().take(8).map(|bunny| (crowd.centre_of(bunny), flat(bunny.velocity())));
        let target = seen.into_iter().find(|(at, _)| loaded.level.collision.is_clear(eye, *at));
        let (heading, rise) = self.safest_way(me, players, view, &near, loaded);
        let is_stuck =
            heading != Vec3::ZERO && self.plan.heading != Vec3::ZERO && flat(me.velocity).length() < 2.0;
        let is_cornered =
            near.first().is_some_and(|bunny| bunny.position_at(crowd.tick).distance(feet) < 2.0);
        Plan {
            heading,
            jumps: is_stuck || rise > 0.9 || is_cornered && self.random.chance(self.skill.dodge_chance),
            target,
            aim_error: [1.0, 0.4].map(|share| self.random.within(share * self.skill.max_aim_error)),
        }
    }

    /// A direction or none, and how far the ground rises in its first metre.
    fn safest_way(
        &self,
        me: &PlayerView,
        players: &[PlayerView],
        view: &HordeView,
        near: &[&Agent],
        loaded: &LoadedLevel,
    ) -> (Vec3, f32) {
        let (ground, feet, tick) = (loaded.ground(), me.position, view.crowd.tick);
        let Some((node, floor)) = ground.place_under(feet) else { return (Vec3::ZERO, 0.0) };
        let fallen = players.iter().find(|it| !it.is_alive());
        let leader = players.first().filter(|it| it.id != me.id).map(|it| it.position);
        // Alone, it keeps to the middle of the level, where it has room to run.
        let (home, slack, pull) = match (fallen, leader) {
            (Some(fallen), _) => (fallen.position, 1.0, 0.06),
            (None, Some(leader)) => (leader, LEASH, 0.01),
            (None, None) => (loaded.level.starts[0].position, 2.0 * LEASH, 0.0004),
        };
        let danger = |direction: Vec3| {
            let end = ground.walk(node, floor, direction.xz() * LOOK_AHEAD).1;
            let threat = |bunny: &&Agent| {
                let (at, reach) = (bunny.position_at(tick), 0.4 * view.crowd.gait_of(bunny).height);
                let gap = |part: f32| {
                    (at + bunny.velocity() * (0.6 * part)).distance(floor.lerp(end, part)) - reach
                };
                let weight = if bunny.mood == mood::CHARGING { 1.0 } else { 0.6 };
                [0.2, 0.55, 1.0].map(|part| weight / gap(part).max(0.3).powi(2)).iter().sum::<f32>()
            };
            let blocked = LOOK_AHEAD * direction.length() - flat(end - floor).length();
            let others = players.iter().filter(|it| it.id != me.id && it.is_alive());
            let crowding: f32 =
                others.map(|it| 0.03 * (ELBOW_ROOM - it.position.distance(end)).max(0.0)).sum();
            let effort = crowding
                + if direction == Vec3::ZERO { 0.0 } else { 0.02 - 0.01 * direction.dot(self.plan.heading) };
            near.iter().map(threat).sum::<f32>() * (1.0 + 0.1 * blocked)
                + effort
                + pull * (end.distance(home) - slack).max(0.0) * LOOK_AHEAD
        };
        let around = (0..DIRECTIONS)
            .map(|i| Aim::from_yaw(i as f32 * std::f32::consts::TAU / DIRECTIONS as f32).forward());
        let scored = around.chain([Vec3::ZERO]).map(|direction| (direction, danger(direction)));
        let direction =
            scored.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec3::ZERO, |(direction, _)| direction);
        // It follows the ground's slide along a wall or an edge, and stops where that does.
        let (step, far) = [1.0, LOOK_AHEAD]
            .map(|length| ground.walk(node, floor, direction.xz() * length).1 - floor)
            .into();
        let pace = (flat(far).length() / (10.0 * self.skill.reaction_time + 1.0)).min(1.0);
        (flat(step).normalize_or_zero() * pace, step.y)
    }
}
