//! The bot for Rocket Fighters: it hunts, leads its shots, strafes, dodges and takes cover.

use glam::Vec3;

use super::path_follower::PathFollower;
use super::perception::Perception;
use super::tactics::{
    aim_point, dodge_direction, find_cover, is_blast_unsafe, patrol_goal, positions_on_same_floor,
};
use crate::game::fighters::{MatchView, TUNING};
use crate::game::movement::CharacterController;
use crate::game::{Buttons, Command, Event, LoadedLevel, PlayerView, Random, Snapshot, TICK, ticks};
use crate::geom::{Aim, flat};
use crate::level::Level;

/// Metres: nearer than the first it backs off, and beyond the second it closes in.
const FIGHTING_RANGE: [f32; 2] = [5.5, 13.0];

/// After this long within this many metres of one spot, it wanders off, so that it cannot stall.
const MAX_LOITER_SECONDS: f32 = 3.0;
const LOITER_RADIUS: f32 = 5.0;

/// The parameters of one skill level.
#[derive(Clone, Copy)]
pub struct SkillParams {
    /// Seconds between something happening and the bot acting on it.
    pub reaction_time: f32,
    /// Radians by which a shot may be off.
    pub max_aim_error: f32,
    /// Radians a second.
    pub turn_speed: f32,
    /// The chance of noticing a rocket in time to dodge it.
    pub dodge_chance: f32,
}

pub struct FighterAi {
    params: SkillParams,
    random: Random,
    perception: Perception,
    follower: PathFollower,
    /// The yaw and pitch error of the next shot.
    aim_error: [f32; 2],
    /// The strafe direction, 1 or -1, and the ticks until it reverses.
    strafe_side: f32,
    strafe_ticks: u32,
    is_alert: bool,
    patrol: Option<Vec3>,
    cover: Option<Vec3>,
    /// The spot that it has stayed near, and for how many ticks.
    loiter_centre: Vec3,
    loiter_ticks: u32,
}

impl FighterAi {
    pub fn new(params: SkillParams, random: Random) -> Self {
        Self {
            params,
            random,
            perception: Perception::default(),
            follower: PathFollower::default(),
            aim_error: [0.0; 2],
            strafe_side: 1.0,
            strafe_ticks: 0,
            is_alert: false,
            patrol: None,
            cover: None,
            loiter_centre: Vec3::ZERO,
            loiter_ticks: 0,
        }
    }

    pub fn clear_path(&mut self) {
        self.follower.clear_path();
        (self.patrol, self.cover) = (None, None);
    }

    pub fn think(
        &mut self,
        me: &PlayerView,
        snapshot: &Snapshot,
        view: &MatchView,
        events: &[Event],
        loaded: &LoadedLevel,
    ) -> Command {
        if !me.is_alive() {
            self.perception = Perception::default();
            self.clear_path();
            return Command::aiming(me.aim);
        }
        let level = &loaded.level;
        self.perception.update(me, snapshot, events, level, self.params.reaction_time);
        self.update_state(me, loaded);
        let enemy = self.perception.enemy();
        let (aim, fires) = match &enemy {
            Some(enemy) => self.take_aim(me, enemy, level),
            None => (self.look_around(me), false),
        };
        let airborne = self.follower.steer_in_air(&me.body(), aim, loaded);
        let command = airborne.unwrap_or_else(|| self.steer(me, enemy, view, aim, loaded));
        self.follower.avoid_falling(&me.body(), command, loaded).pressing(Buttons::FIRE, fires)
    }

    fn update_state(&mut self, me: &PlayerView, loaded: &LoadedLevel) {
        if me.position.distance(self.loiter_centre) < LOITER_RADIUS {
            self.loiter_ticks += 1;
        } else {
            (self.loiter_centre, self.loiter_ticks) = (me.position, 0);
        }
        self.strafe_ticks = self.strafe_ticks.saturating_sub(1);
        if self.strafe_ticks == 0 {
            self.strafe_side = -self.strafe_side;
            self.strafe_ticks = ticks(self.random.between(0.5, 1.6));
            self.is_alert = self.random.chance(self.params.dodge_chance);
        }
        if u32::from(me.cooldown) == ticks(TUNING.cooldown) {
            self.aim_error =
                [1.0, 0.5].map(|fraction| self.random.within(self.params.max_aim_error * fraction));
            let is_hurt = me.health < TUNING.health / 2;
            self.cover = self
                .perception
                .last_known
                .filter(|_| is_hurt && self.is_alert)
                .and_then(|enemy| find_cover(me, enemy, loaded));
        } else if me.cooldown == 0 {
            self.cover = None;
        }
    }

    fn take_aim(&self, me: &PlayerView, enemy: &PlayerView, level: &Level) -> (Aim, bool) {
        let eye = level.body.eye_at(me.position);
        let point = aim_point(eye, enemy, level);
        let wanted = Aim::along(point - eye).turned(self.aim_error[0], self.aim_error[1]);
        let aim = me.aim.toward(wanted, self.params.turn_speed * TICK);
        let distance = eye.distance(point);
        // Hold fire if a wall or the floor is within splash range, unless the enemy is that close too.
        let clearance = (0.8 * distance).min(TUNING.splash_radius + 1.0);
        let has_clearance = [0.0, TUNING.shoulder].iter().all(|&side| {
            level
                .collision
                .is_clear(eye + aim.right() * side, eye + aim.right() * side + aim.direction() * clearance)
        });
        let is_on_target = aim.direction().dot(wanted.direction()) > 0.999;
        let is_safe = has_clearance && !is_blast_unsafe(me, point, level);
        (aim, is_on_target && is_safe && distance < TUNING.rocket_range && !enemy.protected)
    }

    fn look_around(&self, me: &PlayerView) -> Aim {
        let toward_enemy = self
            .perception
            .last_known
            .map(|at| at - me.position)
            .filter(|toward| flat(*toward).length() > 0.2);
        let ahead = (flat(me.velocity).length() > 2.0).then_some(flat(me.velocity));
        let wanted = toward_enemy.or(ahead).map_or(Aim::from_yaw(me.aim.yaw + 1.0), Aim::along);
        me.aim.toward(wanted, 0.7 * self.params.turn_speed * TICK)
    }

    fn steer(
        &mut self,
        me: &PlayerView,
        enemy: Option<PlayerView>,
        view: &MatchView,
        aim: Aim,
        loaded: &LoadedLevel,
    ) -> Command {
        let body = me.body();
        if self.loiter_ticks > ticks(MAX_LOITER_SECONDS) {
            return self.wander(me, aim, loaded);
        }
        if !self.follower.is_leaping() {
            let mut rockets = view.rockets.iter().filter(|rocket| self.is_alert && rocket.owner != me.id);
            if let Some(escape) = rockets.find_map(|rocket| dodge_direction(rocket, me, &loaded.level)) {
                self.follower.clear_path();
                return PathFollower::run(&body, escape, aim, loaded);
            }
            if let Some(command) =
                self.cover.and_then(|cover| self.follower.follow_path(&body, cover, aim, loaded))
            {
                return command;
            }
            if let Some(enemy) =
                enemy.filter(|enemy| enemy.position.distance(me.position) < FIGHTING_RANGE[1])
            {
                self.follower.clear_path();
                return self.circle_strafe(me, enemy.position, aim, loaded);
            }
        }
        if let Some(command) =
            self.perception.last_known.and_then(|at| self.follower.follow_path(&body, at, aim, loaded))
        {
            return command;
        }
        if let Some(enemy) = enemy {
            return self.circle_strafe(me, enemy.position, aim, loaded);
        }
        self.perception.last_known = None;
        self.wander(me, aim, loaded)
    }

    fn wander(&mut self, me: &PlayerView, aim: Aim, loaded: &LoadedLevel) -> Command {
        let body = me.body();
        let patrol = *self.patrol.get_or_insert_with(|| patrol_goal(&mut self.random, loaded));
        self.follower.follow_path(&body, patrol, aim, loaded).unwrap_or_else(|| {
            // It has arrived or has no path. If trapped, it picks a nearby goal so that it keeps moving.
            let is_trapped = self.follower.has_no_path() && self.random.chance(0.5);
            self.patrol = is_trapped
                .then(|| self.random.pick(&positions_on_same_floor(me, 6, loaded)).copied())
                .flatten();
            PathFollower::run(&body, aim.forward(), aim, loaded)
        })
    }

    fn circle_strafe(&mut self, me: &PlayerView, enemy: Vec3, aim: Aim, loaded: &LoadedLevel) -> Command {
        let (toward, distance) = flat(enemy - me.position).normalize_and_length();
        let side = toward.cross(Vec3::Y) * self.strafe_side;
        let is_blocked = CharacterController::for_level(&loaded.level)
            .walk(me.position, side * 0.5)
            .wall_normal()
            .is_some();
        if is_blocked || !PathFollower::is_safe(&me.body(), side, loaded) {
            self.strafe_ticks = self.strafe_ticks.min(6);
        }
        let advance = if distance < FIGHTING_RANGE[0] { -0.8 } else { 0.3 };
        PathFollower::run(&me.body(), side + toward * advance, aim, loaded)
    }
}
