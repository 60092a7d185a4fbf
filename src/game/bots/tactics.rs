//! A fighter bot's tactics: which weapon, where to aim, when to hold fire, and where to run.

use glam::Vec3;

use super::perception::can_see;
use crate::game::combat::Projectile;
use crate::game::movement::CharacterController;
use crate::game::navigation::{Leap, can_walk, has_footing};
use crate::game::{Buttons, Command, Forecast, LoadedLevel, Player, PlayerView, Random, ticks};
use crate::geom::{Aim, Ray, flat};
use crate::level::Level;
use crate::rules::{Button, Travel, WeaponDef, Weapons, main_weapon};

/// A falling shot is led by this share of its flight time, because a miss may still bounce or splash.
const ARC_LEAD: f32 = 0.75;
/// A shot with no blast is dodged if it will pass within this many metres.
const MIN_DANGER_RADIUS: f32 = 1.0;

/// Of the weapons that its buttons would fire, it prefers one that suits the range, and then one that it picked up. A
/// falling shot does not suit an enemy who is uphill.
pub fn choose_weapon<'a>(me: &PlayerView, enemy: &PlayerView, weapons: &'a Weapons) -> Option<&'a WeaponDef> {
    let (distance, is_uphill) =
        (me.position.distance(enemy.position), enemy.position.y >= me.position.y + 0.5);
    let fired_by =
        |button| me.inventory.selected(Command::default().pressing(Buttons::of(button), true), weapons);
    let best = Button::ALL.into_iter().filter_map(fired_by).min_by_key(|&id| {
        let (def, has_ammo) = (&weapons[id], me.inventory.slot(id).ammo > 0);
        let suits = def.suits(distance) && !(def.falls() && is_uphill);
        // Ammo is saved for a range that suits it.
        (!suits, suits != has_ammo)
    })?;
    Some(&weapons[best])
}

/// The seconds by which a target at this distance has to be led.
pub fn flight_time(weapon: &WeaponDef, distance: f32) -> f32 {
    match weapon.travel {
        Travel::Hitscan => 0.0,
        Travel::Straight => distance / weapon.speed,
        Travel::Ballistic | Travel::Bouncing => distance / (weapon.speed / ARC_LEAD),
    }
}

/// The aim that sends a shot through `point`. One that falls takes the lower arc, or goes as far as it can.
pub fn lob_at(eye: Vec3, point: Vec3, weapon: &WeaponDef, level: &Level) -> Aim {
    if !weapon.falls() {
        return Aim::along(point - eye).turned(0.0, weapon.lob);
    }
    let (direction, range) = flat(point - eye).normalize_and_length();
    let (gravity, speed_squared) = (level.rules.movement.gravity, weapon.speed * weapon.speed);
    let drop = gravity * (gravity * range * range + 2.0 * (point.y - eye.y) * speed_squared);
    let root = (speed_squared * speed_squared - drop).max(0.0).sqrt();
    Aim::along(direction * (gravity * range) + Vec3::Y * (speed_squared - root)).turned(0.0, weapon.lob)
}

/// The weapon that everyone has, if its blast can throw its owner.
pub fn jumping_weapon(weapons: &Weapons) -> Option<&WeaponDef> {
    Some(&weapons[main_weapon(weapons)]).filter(|def| def.start && def.explodes() && def.knockback > 0.0)
}

/// Whether `goal` is too high for a jump, but perhaps not for a rocket jump.
pub fn is_in_rocket_jump_range(me: &PlayerView, goal: Vec3) -> bool {
    (2.0..7.0).contains(&(goal.y - me.position.y)) && flat(goal - me.position).length() < 14.0
}

/// The command that begins a rocket jump with this `aim`, if trying it out lands within a walk of `goal`.
pub fn rocket_jump(me: &PlayerView, aim: Aim, goal: Vec3, level: &Level) -> Option<Command> {
    let controller = CharacterController::for_level(level);
    let trigger = Buttons::of(jumping_weapon(&level.rules.fighters.weapons)?.button);
    let launch = Command::aiming(aim).pressing(trigger, true).pressing(Buttons::JUMP, true);
    let player = Player { body: me.body(), health: me.health.into(), ..Player::default() };
    let (mut forecast, mut command) = (Forecast::new(player, &[], level), launch);
    let landing = (0..ticks(2.5)).find_map(|_| {
        forecast.step(command, level, &[], &mut Vec::new());
        let body = forecast.player.body;
        command = Leap { goal, jumps: false }.command(&body, aim, &controller);
        body.on_ground.then_some(body.position)
    })?;
    (landing.distance(goal) < 1.5 && can_walk(&controller, landing, goal)).then_some(launch)
}

/// Where the enemy will be when a shot gets there. A blast is aimed at its feet if they can be seen, so that a miss
/// splashes.
pub fn aim_point(eye: Vec3, enemy: &PlayerView, weapon: &WeaponDef, level: &Level) -> Vec3 {
    let chest = Vec3::Y * (level.body.height / 2.0);
    let mut ahead = enemy.position;
    for _ in 0..2 {
        let time = flight_time(weapon, eye.distance(ahead));
        // The longer the flight, the likelier a change of course.
        let run = flat(enemy.velocity) * time / (1.0 + 0.5 * time);
        let fall = if enemy.on_ground {
            0.0
        } else {
            (enemy.velocity.y - level.rules.movement.gravity * time / 2.0) * time
        };
        let path = Ray { from: enemy.position + chest, delta: run + Vec3::Y * fall };
        ahead = level.collision.cast(path).map_or(path.at(1.0), |hit| hit.at + hit.normal * 0.3);
    }
    let feet = level.collision.cast(Ray { from: ahead, delta: chest * -2.5 }).map(|floor| floor.at);
    let feet = feet.filter(|feet| {
        weapon.explodes() && eye.y > feet.y + 0.5 && level.collision.is_clear(eye, *feet + Vec3::Y * 0.05)
    });
    feet.or(level.collision.is_clear(eye, ahead).then_some(ahead))
        .unwrap_or(level.body.eye_at(enemy.position))
}

/// Whether the bot's own blast at `point` would kill it or throw it off the ground.
pub fn is_blast_unsafe(me: &PlayerView, point: Vec3, weapon: &WeaponDef, level: &Level) -> bool {
    let away = level.body.at(me.position).centre() - point;
    let strength = 1.0 - (away.length() - 1.0) / weapon.blast_radius;
    let landing = || me.position + flat(away.normalize_or_zero() * (10.0 * strength) + me.velocity * 0.4);
    let throws_off = || {
        level.collision.is_clear(me.position + Vec3::Y, landing() + Vec3::Y)
            && !has_footing(&CharacterController::for_level(level), landing(), 20.0)
    };
    let damage =
        strength * f32::from(weapon.damage) * me.inventory.damage_factor() * level.rules.fighters.self_damage;
    weapon.explodes() && strength > 0.0 && (damage >= f32::from(me.health) || throws_off())
}

/// The direction in which to dodge a visible shot that flies straight, and is about to land close.
pub fn dodge_direction(shot: &Projectile, me: &PlayerView, level: &Level) -> Option<Vec3> {
    let weapon = &level.rules.fighters.weapons[shot.weapon];
    let danger_radius = shot.blast_radius.max(MIN_DANGER_RADIUS);
    let mut path = Ray { from: shot.position, delta: shot.direction() * weapon.speed * 0.7 };
    let time = flight_time(weapon, shot.position.distance(me.position));
    let soon = level.body.at(me.position + me.velocity * time).centre();
    if weapon.falls() || path.distance_to(soon) > danger_radius || !can_see(me, shot.position, level) {
        return None;
    }
    path.delta *= level.collision.cast(path).map_or(1.0, |hit| hit.fraction);
    let across = flat(path.delta).normalize_or_zero().cross(Vec3::Y);
    (path.distance_to(soon) < danger_radius).then(|| across * across.dot(me.position - path.from).signum())
}

/// The node positions within `cells` and at the bot's height, nearest first.
pub fn positions_on_same_floor(me: &PlayerView, cells: i32, loaded: &LoadedLevel) -> Vec<Vec3> {
    let navigation = loaded.navigation();
    let positions =
        navigation.nodes_near(me.position, cells).into_iter().map(|node| navigation.nodes[node].position);
    positions.filter(|at| (at.y - me.position.y).abs() < 0.6).collect()
}

/// A nearby position that the enemy cannot see, in which to wait out the cooldown.
pub fn find_cover(me: &PlayerView, enemy: Vec3, loaded: &LoadedLevel) -> Option<Vec3> {
    let level = &loaded.level;
    let is_hidden = |&at: &Vec3| !level.collision.is_clear(level.body.eye_at(enemy), level.body.eye_at(at));
    positions_on_same_floor(me, 4, loaded).into_iter().find(is_hidden)
}

/// Picks a goal between two spawn points, where enemies are likely to pass.
pub fn patrol_goal(random: &mut Random, loaded: &LoadedLevel) -> Vec3 {
    let [a, b] = [(); 2].map(|()| loaded.spawns()[random.below(loaded.spawns().len())].position);
    let between = a.lerp(b, random.between(0.0, 0.5));
    let positions = loaded.navigation().open_positions();
    let samples = (0..24).filter_map(|_| random.pick(positions).copied());
    samples.min_by(|a, b| a.distance(between).total_cmp(&b.distance(between))).unwrap_or(a)
}
