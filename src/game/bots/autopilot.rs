//! The bot for Bunnyroids and Explore. It has no perception model, and knows where every bunny is.

use glam::{Vec3, Vec3Swizzles};

use super::path_follower::PathFollower;
use super::tactics::{flight_time, lob_at};
use crate::game::movement::CharacterController;
use crate::game::{Bunny, Buttons, Command, LoadedLevel, PlayerView, Random, TICK, WaveView};
use crate::geom::{Aim, flat, from_xz};
use crate::rules::{BunnyroidsRules, WeaponDef, main_weapon};

/// Radians a second.
const TURN_SPEED: f32 = 5.0;
/// It considers only this many of the nearest bunnies.
const MAX_TRACKED: usize = 24;
/// Metres at which it starts to back away.
const RETREAT_DISTANCE: f32 = 10.0;

pub struct Autopilot {
    follower: PathFollower,
    random: Random,
    destination: Option<Vec3>,
}

impl Autopilot {
    pub fn new(random: Random) -> Self {
        Self { follower: PathFollower::default(), random, destination: None }
    }

    pub fn clear_path(&mut self) {
        self.follower.clear_path();
    }

    pub fn think(&mut self, me: &PlayerView, wave: &WaveView, loaded: &LoadedLevel) -> Command {
        let (level, rules) = (&loaded.level, &loaded.level.rules.bunnyroids);
        let weapon = &rules.weapons[main_weapon(&rules.weapons)];
        let eye = level.body.eye_at(me.position);
        let herd = wave.around(me.position, level.bounds.size().length(), MAX_TRACKED);
        let near = nearest_bunnies(me.position, &herd);
        let shots = near
            .iter()
            .map(|bunny| (bunny, lead(eye, bunny, weapon, rules)))
            .filter(|(_, at)| level.collision.is_clear(eye, *at));
        let cost = |(bunny, at): &(&&Bunny, Vec3)| {
            let turn = 1.0 - (at - eye).normalize_or_zero().dot(me.aim.direction());
            at.distance(eye) + 4.0 * turn.max(0.0).sqrt() - 2.0 * f32::from(bunny.size as u8)
        };
        let target = shots.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let watched = target.map(|(_, at)| at).or(near.first().map(|bunny| bunny.position.with_y(eye.y)));
        let wanted = watched.map(|at| lob_at(eye, at, weapon, level));
        let aim = wanted.map_or(me.aim, |wanted| me.aim.toward(wanted, TURN_SPEED * TICK));
        let fires = target.zip(wanted).is_some_and(|((bunny, at), wanted)| {
            aim.direction().distance(wanted.direction()) * at.distance(eye) < 0.25 * bunny.height(rules)
        });
        let command = self.steer(me, &near, target.is_some(), aim, loaded);
        self.follower.avoid_falling(&me.body(), command, loaded).pressing(Buttons::of(weapon.button), fires)
    }

    fn steer(
        &mut self,
        me: &PlayerView,
        near: &[&Bunny],
        has_shot: bool,
        aim: Aim,
        loaded: &LoadedLevel,
    ) -> Command {
        let body = me.body();
        if let Some(command) = self.follower.steer_in_air(&body, aim, loaded) {
            return command;
        }
        let closest = near.first().map(|bunny| (bunny.position, bunny.position.distance(me.position)));
        match closest {
            Some((_, distance)) if distance < RETREAT_DISTANCE && !self.follower.is_leaping() => {
                self.follower.clear_path();
                PathFollower::run(&body, safest_direction(me, near, loaded), aim, loaded)
            }
            Some((at, distance))
                if loaded.level.bare_floor().is_some() && distance > 3.0 * RETREAT_DISTANCE =>
            {
                Command::aiming(aim).heading(flat(at - me.position))
            }
            Some((at, distance))
                if !has_shot || distance > 3.0 * RETREAT_DISTANCE || self.follower.is_leaping() =>
            {
                self.follower.follow_path(&body, at, aim, loaded).unwrap_or(Command::aiming(aim))
            }
            _ => Command::aiming(aim),
        }
    }

    /// With nothing to shoot, it walks between random positions.
    pub fn wander(&mut self, me: &PlayerView, loaded: &LoadedLevel) -> Command {
        let body = me.body();
        let ahead = flat(me.velocity).try_normalize();
        let aim = ahead.map_or(me.aim, |ahead| me.aim.toward(Aim::along(ahead), TURN_SPEED * TICK / 2.0));
        let goal =
            self.destination.or_else(|| self.random.pick(loaded.navigation().open_positions()).copied());
        let command = self
            .follower
            .steer_in_air(&body, aim, loaded)
            .or_else(|| self.follower.follow_path(&body, goal?, aim, loaded));
        self.destination = command.and(goal);
        self.follower.avoid_falling(&body, command.unwrap_or(Command::aiming(aim)), loaded)
    }
}

/// Nearest first.
fn nearest_bunnies(to: Vec3, herd: &[Bunny]) -> Vec<&Bunny> {
    let distance = |bunny: &Bunny| bunny.position.distance_squared(to);
    let mut nearest: Vec<&Bunny> = Vec::new();
    for bunny in herd {
        if nearest.get(MAX_TRACKED - 1).is_none_or(|furthest| distance(bunny) < distance(furthest)) {
            nearest.insert(nearest.partition_point(|other| distance(other) <= distance(bunny)), bunny);
            nearest.truncate(MAX_TRACKED);
        }
    }
    nearest
}

/// The point to aim at, leading the bunny by the shot's flight time.
fn lead(eye: Vec3, bunny: &Bunny, weapon: &WeaponDef, rules: &BunnyroidsRules) -> Vec3 {
    let def = bunny.size.def(rules);
    let body = bunny.position + Vec3::Y * (0.3 * def.height + 0.5 * def.hop_height);
    (0..2).fold(body, |at, _| body + from_xz(bunny.velocity) * flight_time(weapon, at.distance(eye)))
}

/// Of twelve directions, the one that leads furthest from where the bunnies are about to be.
fn safest_direction(me: &PlayerView, near: &[&Bunny], loaded: &LoadedLevel) -> Vec3 {
    let controller = CharacterController::for_level(&loaded.level);
    let danger = |direction: Vec3| {
        let end = controller.walk(me.position, direction * 4.0).end;
        let threat = |bunny: &&Bunny| {
            let gaps = [0.15, 0.5, 1.0].map(|fraction| {
                let there = bunny.position.xz() + bunny.velocity * (0.5 * fraction);
                (there.distance(me.position.lerp(end, fraction).xz())
                    - 0.5 * bunny.height(&loaded.level.rules.bunnyroids))
                .max(0.2)
            });
            gaps.iter().map(|gap| 1.0 / (gap * gap)).sum::<f32>()
        };
        let is_blocked =
            end.distance(me.position) < 3.0 || !PathFollower::is_safe(&me.body(), direction, loaded);
        near.iter().map(threat).sum::<f32>() * if is_blocked { 1.5 } else { 1.0 }
    };
    let directions = (0..12).map(|i| Aim::from_yaw(i as f32 * std::f32::consts::TAU / 12.0).forward());
    directions
        .map(|direction| (direction, danger(direction)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(Vec3::ZERO, |(direction, _)| direction)
}
