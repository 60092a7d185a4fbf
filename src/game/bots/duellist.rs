//! The bot of Rocket Fighters: hunts, leads its shots, strafes, dodges and takes cover.

use glam::Vec3;

use super::legs::Legs;
use super::senses::Senses;
use super::tactics::{aim_point, escape_from, find_cover, level_places, patrol_goal, would_backfire};
use crate::game::fighters::{MatchView, TUNING};
use crate::game::movement::CharacterController;
use crate::game::{Buttons, Command, Event, LoadedLevel, PlayerView, Random, Snapshot, TICK, ticks};
use crate::geom::{Aim, flat};
use crate::level::Level;

/// Metres: nearer than the first it backs off, and beyond the second it closes in.
const FIGHTING_RANGE: [f32; 2] = [5.5, 13.0];

/// After this many seconds within this many metres of one spot, it walks off whatever it was doing.
const PATIENCE: f32 = 3.0;
const HAUNT: f32 = 5.0;

/// What sets one skill apart from another.
#[derive(Clone, Copy)]
pub struct Talent {
    /// Seconds between something happening and the bot acting on it.
    pub reaction: f32,
    /// Radians by which a shot may be off.
    pub aim_error: f32,
    /// Radians a second.
    pub turn_speed: f32,
    /// The chance of noticing a rocket in time to dodge it.
    pub alertness: f32,
}

pub struct Duellist {
    talent: Talent,
    random: Random,
    senses: Senses,
    legs: Legs,
    /// By how much the next shot will be off, in yaw and pitch.
    tremor: [f32; 2],
    /// 1 or -1, and the ticks until it changes.
    strafe_side: f32,
    strafe_ticks: u32,
    is_alert: bool,
    patrol: Option<Vec3>,
    cover: Option<Vec3>,
    /// Where it has been lingering, and for how many ticks.
    haunt: Vec3,
    haunt_ticks: u32,
}

impl Duellist {
    pub fn new(talent: Talent, random: Random) -> Self {
        Self {
            talent,
            random,
            senses: Senses::default(),
            legs: Legs::default(),
            tremor: [0.0; 2],
            strafe_side: 1.0,
            strafe_ticks: 0,
            is_alert: false,
            patrol: None,
            cover: None,
            haunt: Vec3::ZERO,
            haunt_ticks: 0,
        }
    }

    pub fn forget_route(&mut self) {
        self.legs.forget_route();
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
            self.senses = Senses::default();
            self.forget_route();
            return Command::aiming(me.aim);
        }
        let level = &loaded.level;
        self.senses.update(me, snapshot, events, level, self.talent.reaction);
        self.change_mind(me, loaded);
        let enemy = self.senses.enemy();
        let (aim, fires) = match &enemy {
            Some(enemy) => self.take_aim(me, enemy, level),
            None => (self.look_around(me), false),
        };
        let airborne = self.legs.airborne(&me.body(), aim, loaded);
        let command = airborne.unwrap_or_else(|| self.footwork(me, enemy, view, aim, loaded));
        self.legs.guarded(&me.body(), command, loaded).pressing(Buttons::FIRE, fires)
    }

    fn change_mind(&mut self, me: &PlayerView, loaded: &LoadedLevel) {
        if me.position.distance(self.haunt) < HAUNT {
            self.haunt_ticks += 1;
        } else {
            (self.haunt, self.haunt_ticks) = (me.position, 0);
        }
        self.strafe_ticks = self.strafe_ticks.saturating_sub(1);
        if self.strafe_ticks == 0 {
            self.strafe_side = -self.strafe_side;
            self.strafe_ticks = ticks(self.random.between(0.5, 1.6));
            self.is_alert = self.random.chance(self.talent.alertness);
        }
        if u32::from(me.cooldown) == ticks(TUNING.cooldown) {
            self.tremor = [1.0, 0.5].map(|share| self.random.within(self.talent.aim_error * share));
            let is_hurt = me.health < TUNING.health / 2;
            self.cover = self
                .senses
                .clue
                .filter(|_| is_hurt && self.is_alert)
                .and_then(|enemy| find_cover(me, enemy, loaded));
        } else if me.cooldown == 0 {
            self.cover = None;
        }
    }

    fn take_aim(&self, me: &PlayerView, enemy: &PlayerView, level: &Level) -> (Aim, bool) {
        let eye = level.body.eye_at(me.position);
        let point = aim_point(eye, enemy, level);
        let wanted = Aim::along(point - eye).turned(self.tremor[0], self.tremor[1]);
        let aim = me.aim.toward(wanted, self.talent.turn_speed * TICK);
        let distance = eye.distance(point);
        // Never into a wall or the floor close enough to hurt, unless that is where the enemy is.
        let muzzle_room = (0.8 * distance).min(TUNING.splash_radius + 1.0);
        let has_room = [0.0, TUNING.shoulder].iter().all(|&side| {
            level
                .collision
                .is_clear(eye + aim.right() * side, eye + aim.right() * side + aim.direction() * muzzle_room)
        });
        let is_on_target = aim.direction().dot(wanted.direction()) > 0.999;
        let is_safe = has_room && !would_backfire(me, point, level);
        (aim, is_on_target && is_safe && distance < TUNING.rocket_range && !enemy.protected)
    }

    fn look_around(&self, me: &PlayerView) -> Aim {
        let clue =
            self.senses.clue.map(|clue| clue - me.position).filter(|toward| flat(*toward).length() > 0.2);
        let ahead = (flat(me.velocity).length() > 2.0).then_some(flat(me.velocity));
        let wanted = clue.or(ahead).map_or(Aim::level(me.aim.yaw + 1.0), Aim::along);
        me.aim.toward(wanted, 0.7 * self.talent.turn_speed * TICK)
    }

    fn footwork(
        &mut self,
        me: &PlayerView,
        enemy: Option<PlayerView>,
        view: &MatchView,
        aim: Aim,
        loaded: &LoadedLevel,
    ) -> Command {
        let body = me.body();
        if self.haunt_ticks > ticks(PATIENCE) {
            return self.wander(me, aim, loaded);
        }
        if !self.legs.is_leaping() {
            let mut rockets = view.rockets.iter().filter(|rocket| self.is_alert && rocket.owner != me.id);
            if let Some(escape) = rockets.find_map(|rocket| escape_from(rocket, me, &loaded.level)) {
                self.legs.forget_route();
                return Legs::run(&body, escape, aim, loaded);
            }
            if let Some(command) = self.cover.and_then(|cover| self.legs.travel(&body, cover, aim, loaded)) {
                return command;
            }
            if let Some(enemy) =
                enemy.filter(|enemy| enemy.position.distance(me.position) < FIGHTING_RANGE[1])
            {
                self.legs.forget_route();
                return self.circle(me, enemy.position, aim, loaded);
            }
        }
        if let Some(command) = self.senses.clue.and_then(|clue| self.legs.travel(&body, clue, aim, loaded)) {
            return command;
        }
        if let Some(enemy) = enemy {
            return self.circle(me, enemy.position, aim, loaded);
        }
        self.senses.clue = None;
        self.wander(me, aim, loaded)
    }

    fn wander(&mut self, me: &PlayerView, aim: Aim, loaded: &LoadedLevel) -> Command {
        let body = me.body();
        let patrol = *self.patrol.get_or_insert_with(|| patrol_goal(&mut self.random, loaded));
        self.legs.travel(&body, patrol, aim, loaded).unwrap_or_else(|| {
            // It has arrived, or is somewhere with no way out, where it can at least keep moving.
            let is_shut_in = self.legs.is_lost() && self.random.chance(0.5);
            self.patrol =
                is_shut_in.then(|| self.random.pick(&level_places(me, 6, loaded)).copied()).flatten();
            Legs::run(&body, aim.forward(), aim, loaded)
        })
    }

    fn circle(&mut self, me: &PlayerView, enemy: Vec3, aim: Aim, loaded: &LoadedLevel) -> Command {
        let (toward, distance) = flat(enemy - me.position).normalize_and_length();
        let side = toward.cross(Vec3::Y) * self.strafe_side;
        let is_blocked =
            CharacterController::for_level(&loaded.level).walk(me.position, side * 0.5).wall().is_some();
        if is_blocked || !Legs::is_safe(&me.body(), side, loaded) {
            self.strafe_ticks = self.strafe_ticks.min(6);
        }
        let advance = if distance < FIGHTING_RANGE[0] { -0.8 } else { 0.3 };
        Legs::run(&me.body(), side + toward * advance, aim, loaded)
    }
}
