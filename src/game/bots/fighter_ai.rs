//! The bot for Rocket Fighters: it hunts, leads its shots, strafes, dodges, takes cover, fetches items
//! and runs flags.

use glam::Vec3;

use super::errands::{Errands, Occupation, need};
use super::objectives::{Flank, Objective, objective};
use super::path_follower::PathFollower;
use super::perception::Perception;
use super::tactics::{
    aim_point, choose_weapon, dodge_direction, find_cover, is_blast_unsafe, is_in_rocket_jump_range,
    jumping_weapon, lob_at, patrol_goal, positions_on_same_floor, rocket_jump,
};
use crate::game::combat::Projectile;
use crate::game::movement::CharacterController;
use crate::game::navigation::can_walk;
use crate::game::{
    Buttons, Command, Event, LoadedLevel, MatchView, PlayerView, Random, Snapshot, TICK, WeaponSlot, ticks,
};
use crate::geom::{Aim, flat};
use crate::level::Level;
use crate::rules::{Travel, WeaponDef, WeaponId, main_weapon};

/// Metres: nearer than the first it backs off, and beyond the second it closes in.
const FIGHTING_RANGE: [f32; 2] = [5.5, 13.0];

/// After this long within this many metres of one spot, it wanders off, so that it cannot stall.
const MAX_LOITER_SECONDS: f32 = 3.0;
const LOITER_RADIUS: f32 = 5.0;

/// It rocket-jumps only with this much health, and only for an item that it needs this much.
const JUMP_HEALTH: u8 = 90;
const JUMP_NEED: f32 = 1.2;

/// It holds fire if there is a wall within this many metres to the right of its line of fire.
const SIDE_CLEARANCE: f32 = 0.25;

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
    pub rocket_jumps: bool,
}

pub struct FighterAi {
    params: SkillParams,
    random: Random,
    perception: Perception,
    follower: PathFollower,
    errands: Errands,
    objective: Option<Objective>,
    flank: Flank,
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
            errands: Errands::default(),
            objective: None,
            flank: Flank::default(),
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
        (self.patrol, self.cover, self.errands, self.flank) = Default::default();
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
        // Time that a door or a lift takes is neither loitering nor failing.
        let is_waiting = self.follower.take_waiting();
        self.loiter_ticks = if is_waiting { 0 } else { self.loiter_ticks };
        let enemy = self.perception.enemy();
        self.objective = objective(me, snapshot, view);
        if self.objective.is_some_and(|objective| objective.is_urgent) {
            self.errands = Errands::default();
        } else if !is_waiting {
            let occupation = match (self.objective, enemy) {
                (Some(_), _) => Occupation::Objective,
                (None, Some(_)) => Occupation::Fighting,
                (None, None) => Occupation::Roaming,
            };
            self.errands.choose(me, occupation, snapshot, level);
        }
        let perch = if enemy.is_none() { self.perch(me, level) } else { None };
        let (aim, trigger) = match (&enemy, perch) {
            (Some(enemy), _) => self.take_aim(me, enemy, level),
            (None, Some(_)) => (
                me.aim.toward(me.aim.turned(0.0, 2.0 * Aim::MAX_PITCH), self.params.turn_speed * TICK),
                Buttons::default(),
            ),
            (None, None) => match self.follower.button_to_shoot(me.position, loaded) {
                Some(button) => self.aim_at_button(me, button, level),
                None => (self.look_around(me), Buttons::default()),
            },
        };
        let airborne = self.follower.steer_in_air(&me.body(), aim, loaded);
        let is_ready_to_jump = airborne.is_none() && me.inventory.cooldown() == 0 && aim.pitch > 1.5;
        if is_ready_to_jump
            && let Some(goal) = perch
            && let Some(launch) = rocket_jump(me, aim, goal, level)
        {
            self.follower.fly_to(goal);
            return launch;
        }
        let command = airborne.unwrap_or_else(|| self.steer(me, enemy, &snapshot.projectiles, aim, loaded));
        self.follower.avoid_falling(&me.body(), command, loaded).pressing(trigger, true)
    }

    /// Where its item is, if that is worth a rocket jump from here.
    fn perch(&self, me: &PlayerView, level: &Level) -> Option<Vec3> {
        let item = self.errands.item().filter(|item| need(item, me, &level.rules) >= JUMP_NEED)?;
        let is_able = self.params.rocket_jumps
            && me.health >= JUMP_HEALTH
            && me.inventory.quad_ticks == 0
            && jumping_weapon(&level.rules.fighters.weapons).is_some();
        (is_able && is_in_rocket_jump_range(me, item.position)).then_some(item.position)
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
        // Once for each shot, it draws the next one's error and thinks of taking cover.
        let (rules, cooldown) = (&loaded.level.rules.fighters, me.inventory.cooldown());
        let usual_cooldown = ticks(rules.weapons[main_weapon(&rules.weapons)].cooldown);
        let is_due = |(weapon, slot): (WeaponId, WeaponSlot)| {
            u32::from(slot.cooldown) == usual_cooldown.min(ticks(rules.weapons[weapon].cooldown))
        };
        if me.inventory.used_slots().any(is_due) {
            self.aim_error =
                [1.0, 0.5].map(|fraction| self.random.within(self.params.max_aim_error * fraction));
            let wants_cover = me.health < rules.health / 2 && self.is_alert;
            let threat = if wants_cover { self.perception.last_known } else { None };
            self.cover = threat.and_then(|enemy| find_cover(me, enemy, loaded));
        } else if cooldown == 0 {
            self.cover = None;
        }
    }

    fn aim_at_button(&self, me: &PlayerView, button: Vec3, level: &Level) -> (Aim, Buttons) {
        let weapons = &level.rules.fighters.weapons;
        let weapon = &weapons[main_weapon(weapons)];
        let wanted = lob_at(level.body.eye_at(me.position), button, weapon, level);
        let aim = me.aim.toward(wanted, self.params.turn_speed * TICK);
        let is_lined_up = aim.direction().dot(wanted.direction()) > 0.9999;
        (aim, if is_lined_up { Buttons::of(weapon.button) } else { Buttons::default() })
    }

    /// Returns its aim, and the button of the weapon that it fires, if any.
    fn take_aim(&self, me: &PlayerView, enemy: &PlayerView, level: &Level) -> (Aim, Buttons) {
        let Some(weapon) = choose_weapon(me, enemy, &level.rules.fighters.weapons) else {
            return (self.look_around(me), Buttons::default());
        };
        let (aim, is_lined_up) = if weapon.travel == Travel::Hitscan {
            self.aim_beam(me, enemy, weapon, level)
        } else {
            self.aim_projectile(me, enemy, weapon, level)
        };
        (aim, if is_lined_up && !enemy.protected { Buttons::of(weapon.button) } else { Buttons::default() })
    }

    /// Returns its aim, and whether a shot would be good.
    fn aim_projectile(
        &self,
        me: &PlayerView,
        enemy: &PlayerView,
        weapon: &WeaponDef,
        level: &Level,
    ) -> (Aim, bool) {
        let eye = level.body.eye_at(me.position);
        let point = aim_point(eye, enemy, weapon, level);
        let exact = lob_at(
            eye,
            if weapon.falls() { point.with_y(enemy.position.y + 0.9) } else { point },
            weapon,
            level,
        );
        let wanted = exact.turned(self.aim_error[0], self.aim_error[1]);
        let aim = me.aim.toward(wanted, self.params.turn_speed * TICK);
        let distance = eye.distance(point);
        // Hold fire if a wall or the floor is within splash range, unless the enemy is that close too.
        let clearance = (0.8 * distance).min(weapon.blast_radius + 1.0);
        let has_clearance = [0.0, weapon.shoulder.max(SIDE_CLEARANCE)].iter().all(|&side| {
            level
                .collision
                .is_clear(eye + aim.right() * side, eye + aim.right() * side + aim.direction() * clearance)
        });
        let is_on_target = aim.direction().dot(wanted.direction()) > 0.999;
        let is_safe = has_clearance && !is_blast_unsafe(me, point, weapon, level);
        (aim, is_on_target && is_safe && distance < weapon.reach())
    }

    /// Returns its aim, and whether a shot would be good.
    fn aim_beam(
        &self,
        me: &PlayerView,
        enemy: &PlayerView,
        weapon: &WeaponDef,
        level: &Level,
    ) -> (Aim, bool) {
        let (eye, chest) = (level.body.eye_at(me.position), level.body.at(enemy.position).centre());
        let point =
            if level.collision.is_clear(eye, chest) { chest } else { level.body.eye_at(enemy.position) };
        let wanted =
            lob_at(eye, point, weapon, level).turned(self.aim_error[0] / 2.0, self.aim_error[1] / 2.0);
        let aim = me.aim.toward(wanted, self.params.turn_speed * TICK);
        let is_on_target = aim.direction().dot(wanted.direction()) > 0.99999;
        (
            aim,
            is_on_target
                && eye.distance(point) < weapon.reach()
                && !is_blast_unsafe(me, point, weapon, level),
        )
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
        projectiles: &[Projectile],
        aim: Aim,
        loaded: &LoadedLevel,
    ) -> Command {
        let body = me.body();
        if self.loiter_ticks > ticks(MAX_LOITER_SECONDS) {
            return self.wander(me, aim, loaded);
        }
        if !self.follower.is_leaping() {
            let mut threats = projectiles.iter().filter(|shot| shot.owner() != me.id);
            if self.is_alert
                && let Some(escape) = threats.find_map(|shot| dodge_direction(shot, me, &loaded.level))
            {
                self.follower.clear_path();
                return PathFollower::run(&body, escape, aim, loaded);
            }
            if let Some(command) =
                self.cover.and_then(|cover| self.follower.follow_path(&body, cover, aim, loaded))
            {
                return command;
            }
            let is_free = self.errands.item().is_none() && self.objective.is_none();
            let is_close = |enemy: &PlayerView| enemy.position.distance(me.position) < FIGHTING_RANGE[1];
            if let Some(enemy) = enemy.filter(|enemy| is_close(enemy) && is_free) {
                self.follower.clear_path();
                return self.circle_strafe(me, enemy.position, aim, loaded);
            }
        }
        if let Some(command) = self.fetch(me, aim, loaded).or_else(|| self.pursue_objective(me, aim, loaded))
        {
            return command;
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

    /// Goes all the way to a point, which may lie between the graph's nodes.
    fn approach(&mut self, me: &PlayerView, goal: Vec3, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let is_a_step_away = goal.distance(me.position) < 3.0
            && !self.follower.is_leaping()
            && can_walk(&CharacterController::for_level(&loaded.level), me.position, goal);
        if is_a_step_away {
            self.follower.clear_path();
            return Some(Command::aiming(aim).heading(flat(goal - me.position).normalize_or_zero()));
        }
        self.follower.follow_path(&me.body(), goal, aim, loaded)
    }

    fn pursue_objective(&mut self, me: &PlayerView, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let goal = self.flank.next(me.position, self.objective?.goal, &mut self.random, loaded);
        let command = self.approach(me, goal, aim, loaded);
        if command.is_none() {
            self.flank.give_up();
        }
        command
    }

    fn fetch(&mut self, me: &PlayerView, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let goal = self.errands.item()?.position;
        self.approach(me, goal, aim, loaded).or_else(|| {
            // Under a perch it keeps moving, until a jump works out or its patience ends.
            if self.perch(me, &loaded.level).is_some() {
                return Some(self.circle_strafe(me, goal, aim, loaded));
            }
            self.errands.give_up();
            self.follower.clear_path();
            None
        })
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
