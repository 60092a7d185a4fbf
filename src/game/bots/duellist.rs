//! The bot of Rocket Fighters: hunts, leads its shots, strafes, dodges and takes cover.

use glam::Vec3;

use super::Talent;
use super::legs::Legs;
use super::senses::{Senses, can_see};
use crate::game::fighters::{MatchView, RocketView, TUNING};
use crate::game::movement::{self, Mover};
use crate::game::navigation::has_footing;
use crate::game::{Buttons, Command, Event, PlayerView, Random, Snapshot, Stage, TICK, ticks};
use crate::geom::{Aim, Ray, flat};
use crate::level::Level;

/// Metres: nearer than the first it backs off, and beyond the second it closes in.
const FIGHTING_RANGE: [f32; 2] = [5.5, 13.0];

/// After this many seconds within this many metres of one spot, it walks off whatever it was doing.
const PATIENCE: f32 = 3.0;
const HAUNT: f32 = 5.0;

pub struct Duellist {
    talent: Talent,
    random: Random,
    senses: Senses,
    legs: Legs,
    /// By how much the next shot will be off, in yaw and pitch.
    tremor: [f32; 2],
    /// 1 or -1, and the ticks until it changes.
    strafe: (f32, u32),
    is_alert: bool,
    patrol: Option<Vec3>,
    cover: Option<Vec3>,
    /// Where it has been lingering, and for how many ticks.
    haunt: (Vec3, u32),
}

impl Duellist {
    pub fn new(talent: Talent, random: Random) -> Self {
        let (senses, legs) = Default::default();
        Self {
            talent,
            random,
            senses,
            legs,
            tremor: [0.0; 2],
            strafe: (1.0, 0),
            is_alert: false,
            patrol: None,
            cover: None,
            haunt: (Vec3::ZERO, 0),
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
        stage: &Stage,
    ) -> Command {
        if !me.is_alive() {
            self.senses = Senses::default();
            self.forget_route();
            return Command::aiming(me.aim);
        }
        let level = &stage.level;
        self.senses.update(me, snapshot, events, level, self.talent.reaction);
        self.change_mind(me, stage);
        let enemy = self.senses.enemy();
        let (aim, fires) = match &enemy {
            Some(enemy) => self.take_aim(me, enemy, level),
            None => (self.look_around(me), false),
        };
        let airborne = self.legs.airborne(&me.body(), aim, stage);
        let command = airborne.unwrap_or_else(|| self.footwork(me, enemy, view, aim, stage));
        self.legs.guarded(&me.body(), command, stage).pressing(Buttons::FIRE, fires)
    }

    fn change_mind(&mut self, me: &PlayerView, stage: &Stage) {
        let (spot, stayed) = self.haunt;
        self.haunt = if me.position.distance(spot) < HAUNT { (spot, stayed + 1) } else { (me.position, 0) };
        self.strafe.1 = self.strafe.1.saturating_sub(1);
        if self.strafe.1 == 0 {
            self.strafe = (-self.strafe.0, ticks(self.random.between(0.5, 1.6)));
            self.is_alert = self.random.chance(self.talent.alertness);
        }
        if u32::from(me.reload) == ticks(TUNING.reload) {
            self.tremor = [1.0, 0.5].map(|share| self.random.within(self.talent.aim_error * share));
            let is_hurt = me.health < TUNING.health / 2;
            self.cover = self
                .senses
                .clue
                .filter(|_| is_hurt && self.is_alert)
                .and_then(|enemy| find_cover(me, enemy, stage));
        } else if me.reload == 0 {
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
                .solids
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
        stage: &Stage,
    ) -> Command {
        let body = me.body();
        if self.haunt.1 > ticks(PATIENCE) {
            return self.wander(me, aim, stage);
        }
        if !self.legs.is_leaping() {
            let mut rockets = view.rockets.iter().filter(|rocket| self.is_alert && rocket.owner != me.id);
            if let Some(escape) = rockets.find_map(|rocket| escape_from(rocket, me, &stage.level)) {
                self.legs.forget_route();
                return Legs::run(&body, escape, aim, stage);
            }
            if let Some(command) = self.cover.and_then(|cover| self.legs.travel(&body, cover, aim, stage)) {
                return command;
            }
            if let Some(enemy) =
                enemy.filter(|enemy| enemy.position.distance(me.position) < FIGHTING_RANGE[1])
            {
                self.legs.forget_route();
                return self.circle(me, enemy.position, aim, stage);
            }
        }
        if let Some(command) = self.senses.clue.and_then(|clue| self.legs.travel(&body, clue, aim, stage)) {
            return command;
        }
        if let Some(enemy) = enemy {
            return self.circle(me, enemy.position, aim, stage);
        }
        self.senses.clue = None;
        self.wander(me, aim, stage)
    }

    fn wander(&mut self, me: &PlayerView, aim: Aim, stage: &Stage) -> Command {
        let body = me.body();
        let patrol = *self.patrol.get_or_insert_with(|| patrol_goal(&mut self.random, stage));
        self.legs.travel(&body, patrol, aim, stage).unwrap_or_else(|| {
            // It has arrived, or is somewhere with no way out, where it can at least keep moving.
            let is_shut_in = self.legs.is_lost() && self.random.chance(0.5);
            self.patrol =
                is_shut_in.then(|| self.random.pick(&level_places(me, 6, stage)).copied()).flatten();
            Legs::run(&body, aim.forward(), aim, stage)
        })
    }

    fn circle(&mut self, me: &PlayerView, enemy: Vec3, aim: Aim, stage: &Stage) -> Command {
        let (toward, distance) = flat(enemy - me.position).normalize_and_length();
        let side = toward.cross(Vec3::Y) * self.strafe.0;
        let is_blocked = Mover::alone(&stage.level).walk(me.position, side * 0.5).wall().is_some();
        if is_blocked || !Legs::is_safe(&me.body(), side, stage) {
            self.strafe.1 = self.strafe.1.min(6);
        }
        let advance = if distance < FIGHTING_RANGE[0] { -0.8 } else { 0.3 };
        Legs::run(&me.body(), side + toward * advance, aim, stage)
    }
}

/// Where the enemy will be when a rocket gets there: its feet if they can be seen, so that a miss splashes.
fn aim_point(eye: Vec3, enemy: &PlayerView, level: &Level) -> Vec3 {
    let chest = Vec3::Y * (level.body.height / 2.0);
    let mut ahead = enemy.position;
    for _ in 0..2 {
        let time = eye.distance(ahead) / TUNING.rocket_speed;
        // The longer the flight, the likelier a change of course.
        let run = flat(enemy.velocity) * time / (1.0 + 0.5 * time);
        let fall = if enemy.on_ground {
            0.0
        } else {
            (enemy.velocity.y - movement::TUNING.gravity * time / 2.0) * time
        };
        let path = Ray { from: enemy.position + chest, delta: run + Vec3::Y * fall };
        ahead = level.solids.cast(path).map_or(path.at(1.0), |hit| hit.at + hit.normal * 0.3);
    }
    let feet = level.solids.cast(Ray { from: ahead, delta: chest * -2.5 }).map(|floor| floor.at);
    let feet = feet.filter(|feet| eye.y > feet.y + 0.5 && level.solids.is_clear(eye, *feet + Vec3::Y * 0.05));
    feet.or(level.solids.is_clear(eye, ahead).then_some(ahead)).unwrap_or(level.body.eye_at(enemy.position))
}

/// Whether one's own blast at `point` would kill, or throw one out over nothing.
fn would_backfire(me: &PlayerView, point: Vec3, level: &Level) -> bool {
    let away = level.body.at(me.position).centre() - point;
    let strength = 1.0 - (away.length() - 1.0) / TUNING.splash_radius;
    let landing = || me.position + flat(away.normalize_or_zero() * (10.0 * strength) + me.velocity * 0.4);
    let throws_off = || {
        level.solids.is_clear(me.position + Vec3::Y, landing() + Vec3::Y)
            && !has_footing(&Mover::alone(level), landing(), 20.0)
    };
    strength > 0.0 && (strength * TUNING.damage * TUNING.self_damage >= f32::from(me.health) || throws_off())
}

/// The way to run from a rocket that is in sight and about to land close.
fn escape_from(rocket: &RocketView, me: &PlayerView, level: &Level) -> Option<Vec3> {
    let mut path = Ray { from: rocket.position, delta: rocket.aim.direction() * TUNING.rocket_speed * 0.7 };
    let soon = level
        .body
        .at(me.position + me.velocity * (rocket.position.distance(me.position) / TUNING.rocket_speed))
        .centre();
    if path.distance_to(soon) > TUNING.splash_radius || !can_see(me, rocket.position, level) {
        return None;
    }
    path.delta *= level.solids.cast(path).map_or(1.0, |hit| hit.fraction);
    let across = flat(path.delta).normalize_or_zero().cross(Vec3::Y);
    (path.distance_to(soon) < TUNING.splash_radius)
        .then(|| across * across.dot(me.position - path.from).signum())
}

/// The places within some `cells` and at the same height, nearest first.
fn level_places(me: &PlayerView, cells: i32, stage: &Stage) -> Vec<Vec3> {
    let navigation = stage.navigation();
    let places =
        navigation.around(me.position, cells).into_iter().map(|place| navigation.places[place].position);
    places.filter(|place| (place.y - me.position.y).abs() < 0.6).collect()
}

/// A place close by that the enemy cannot see, to reload in.
fn find_cover(me: &PlayerView, enemy: Vec3, stage: &Stage) -> Option<Vec3> {
    let level = &stage.level;
    let is_hidden =
        |&place: &Vec3| !level.solids.is_clear(level.body.eye_at(enemy), level.body.eye_at(place));
    level_places(me, 4, stage).into_iter().find(is_hidden)
}

/// Enemies appear at the starts, and cross between them.
fn patrol_goal(random: &mut Random, stage: &Stage) -> Vec3 {
    let [a, b] = [(); 2].map(|()| stage.spawns()[random.below(stage.spawns().len())].position);
    let between = a.lerp(b, random.between(0.0, 0.5));
    let places = stage.navigation().open_places();
    let samples = (0..24).filter_map(|_| random.pick(places).copied());
    samples.min_by(|a, b| a.distance(between).total_cmp(&b.distance(between))).unwrap_or(a)
}
