//! Particles, explosion flashes, beams and camera shake. Events start them, and they advance once a tick.

mod beams;
mod emitters;
mod particles;

use beams::{Beam, Beams};
use emitters::*;
use glam::{Vec3, Vec4};
#[cfg(test)]
pub use particles::MAX_COVERAGE;
use particles::{Emitter, Particles};

use super::ViewContext;
use super::colours::{FLAME, festive, player_colour};
use super::hands::Muzzles;
use super::modes::{Battlefield, Style};
use super::shots::{size_of, sparkle_colour};
use crate::game::{EliteEvent, Event, Interpolation, PlayerView, Snapshot, TICK};
use crate::geom::Ray;
use crate::rules::{AttackDef, AttackKind, EnemyDef, Rules, Trail, WeaponDef, Weapons};
use crate::scene::{Frame, PointLight};

const MAX_FLASHES: usize = 6;
/// A smaller blast, in metres, is only a puff.
const MIN_FIERY_RADIUS: f32 = 2.0;
const FLASH_SECONDS: f32 = 0.35;
/// A beam that starts within this many metres of its owner's head is from their weapon.
const ARMS_REACH: f32 = 1.2;
const VIOLET: Vec3 = Vec3::new(0.45, 0.08, 1.0);
const ICE: Vec3 = Vec3::new(0.6, 0.85, 1.0);

struct Flash {
    position: Vec3,
    colour: Vec3,
    /// In seconds.
    age: f32,
}

#[derive(Default)]
pub struct Effects {
    particles: Particles,
    flashes: Vec<Flash>,
    beams: Beams,
    /// Where the watched player is.
    viewer: Option<Vec3>,
    /// From 0 to 1.
    shake_strength: f32,
    shake: Vec3,
    /// From 0 to 1. It follows harm to the watched player, which a pad tells of but the camera does not.
    jolt: f32,
}

impl Effects {
    pub fn observe(
        &mut self,
        interpolation: Interpolation,
        events: &[Event],
        me: Option<&PlayerView>,
        rules: &Rules,
    ) {
        let snapshot = interpolation.current;
        self.viewer = me.map(|me| me.position);
        self.step();
        self.leave_trails(interpolation, snapshot.mode.weapons(rules));
        if let Some(field) = Battlefield::of(snapshot, rules) {
            self.raise_dust(field);
        }
        for event in events {
            self.start(event, snapshot, me, rules);
            match *event {
                Event::Hurt { victim, .. } if me.is_some_and(|me| me.id == victim) => {
                    self.jolt = self.jolt.max(0.7)
                }
                Event::Died { victim, .. } if me.is_some_and(|me| me.id == victim) => self.jolt = 1.0,
                Event::Caught => self.jolt = 1.0,
                _ => {}
            }
        }
    }

    fn start(&mut self, event: &Event, snapshot: &Snapshot, me: Option<&PlayerView>, rules: &Rules) {
        let (weapons, particles) = (snapshot.mode.weapons(rules), &mut self.particles);
        match (*event, Battlefield::of(snapshot, rules)) {
            (Event::BunnyPopped { size, at }, _) => {
                particles.emit(PUFF, at, size.nominal_height());
                particles.emit(FLUFF, at, size.nominal_height());
            }
            (Event::BunnyBurrowed { size, at }, _) => {
                particles.emit(Emitter { count: 16, lifetime: 1.0, ..DUST }, at, 2.0 * size.nominal_height())
            }
            (Event::ShotBurst { at }, _) => particles.emit(FLUFF.times(8), at, 0.8),
            (Event::Blasted { at, radius: ..MIN_FIERY_RADIUS, .. }, _) => {
                particles.emit(PUFF.times(4), at, 2.0)
            }
            (Event::Blasted { at, radius, weapon }, _) => {
                let throws_earth = Style::of(&snapshot.mode).blasts_throw_earth;
                self.explode(at, radius, weapon.map(|weapon| &weapons[weapon]), throws_earth);
            }
            (Event::Died { victim: who, at, .. } | Event::Spawned { who, at, .. }, _)
                if me.is_none_or(|me| me.id != who) =>
            {
                let colour = player_colour(snapshot, who).extend(0.9);
                particles.emit(Emitter { count: 30, gravity: 6.0, colour, ..FLUFF }, at + Vec3::Y, 2.2);
            }
            (Event::Teleported { from, to, .. }, _) => {
                let sparkle =
                    Emitter { speed: 5.0, gravity: -3.0, colour: Vec4::new(0.8, 0.4, 1.0, 0.3), ..SPARKS };
                [from, to].into_iter().for_each(|at| particles.emit(sparkle, at + Vec3::Y, 1.0));
            }
            (Event::Beam { by, weapon, from, to, radius }, _) => {
                let def = &weapons[weapon];
                let is_near = |owner: &PlayerView| from.distance(owner.position + Vec3::Y * 1.5) < ARMS_REACH;
                self.beams.add(Beam {
                    path: Ray::between(from, to),
                    radius,
                    colour: def.colour.map_or(player_colour(snapshot, by), Vec3::from),
                    look: def.trail,
                    source: snapshot.player(by).is_some_and(is_near).then_some((by, weapon)),
                    lifetime: def.lifetime,
                });
            }
            (Event::EliteHit { at, is_weak_point: true, .. }, _) => particles.emit(STARS.times(3), at, 1.2),
            (Event::EliteHit { at, .. }, _) => particles.emit(SPARKS.times(3), at, 1.0),
            (Event::Elite { kind, what, at }, Some(field)) => self.show_elite(&field.enemies[kind], what, at),
            (Event::Struck { attack, at }, Some(field)) => self.show_strike(&field.attacks[attack], at),
            _ => {}
        }
    }

    fn leave_trails(&mut self, interpolation: Interpolation, weapons: &Weapons) {
        for shot in &interpolation.current.projectiles {
            let def = &weapons[shot.weapon];
            let size = size_of(shot, def);
            let lingering = Emitter { count: 1, speed: 1.0, gravity: 1.5, lifetime: 0.45, ..STARS };
            let (emitter, size, chance) = match def.trail {
                Trail::None | Trail::Light | Trail::Lightning => continue,
                Trail::Smoke => (SMOKE, 1.0, 1.0),
                Trail::Sparkle => (lingering.coloured(sparkle_colour(shot)), 0.6, 0.5),
                Trail::Swirl => (lingering.coloured(VIOLET), 0.7, 0.6),
                Trail::Flame => (Emitter { count: 1, speed: 1.0, lifetime: 0.3, ..FIRE }, 0.3 * size, 0.12),
                Trail::Frost => (Emitter { count: 1, speed: 2.0, lifetime: 0.4, ..SNOW }, 0.25 * size, 0.25),
                Trail::Dust => (Emitter { count: 1, lifetime: 0.8, ..DUST }, 2.0 * size.min(3.0), 0.5),
            };
            if self.particles.random.chance(chance) {
                let lag = interpolation.seconds_behind() + self.particles.random.between(0.0, TICK);
                let at = shot.position - shot.direction() * 0.8 - shot.velocity * lag;
                self.particles.emit_trail(emitter, at, size);
            }
        }
    }

    /// Over a stampede, and where an elite digs or charges.
    fn raise_dust(&mut self, field: Battlefield) {
        let particles = &mut self.particles;
        if let Some(stampede) = field.stampede
            && particles.random.chance(0.3)
        {
            let spread = (8.0 + 0.35 * (stampede.size as f32).sqrt()).min(40.0);
            let offset = particles.random.heading() * particles.random.between(0.0, spread);
            // Puffs that differ in shade and size make it billow.
            let cloud = CLOUD.coloured(CLOUD.colour.truncate() * particles.random.between(0.35, 1.15));
            let (size, height) = (particles.random.between(0.5, 1.0), particles.random.between(1.0, 7.0));
            particles.emit_rare(cloud, stampede.at + offset + Vec3::Y * height, size);
        }
        for elite in field.elites {
            let def = &field.enemies[elite.kind];
            let is_charging = elite.velocity.y.abs() < 6.0 && elite.velocity.length() > 2.0 * def.speed + 4.0;
            if elite.is_underground || is_charging {
                let at = elite.position + particles.random.heading() * (0.3 * def.height);
                particles.emit_rare(Emitter { count: 1, lifetime: 0.9, ..DUST }, at, 0.8 * def.height);
                particles.emit_rare(SHARDS.times(1), at, 1.3);
            }
        }
    }

    fn explode(&mut self, at: Vec3, radius: f32, weapon: Option<&WeaponDef>, throws_earth: bool) {
        let (size, particles) = (radius / 3.5, &mut self.particles);
        let own_colour = weapon.and_then(|def| def.colour).map(Vec3::from);
        let colour = match weapon.map_or(Trail::None, |def| def.trail) {
            Trail::Sparkle => {
                let first = particles.random.below(usize::from(u8::MAX));
                let colours = [0, 1, 2].map(|next| own_colour.unwrap_or(festive(first + next)));
                let stars = Emitter { count: 7, speed: 19.0, radius: [0.38, 0.22], ..STARS };
                for colour in colours {
                    particles.emit(stars.coloured(colour), at + Vec3::Y * size, size);
                }
                particles.emit(FIRE.times(3).coloured(colours[0]), at, size);
                colours[0]
            }
            Trail::Frost => {
                particles.emit(SNOW, at, size);
                particles.emit(SHARDS.coloured(ICE), at + Vec3::Y, 0.6 * size);
                ICE
            }
            Trail::Swirl => {
                particles.emit(FIRE.coloured(VIOLET), at, size);
                particles.emit(STARS.coloured(VIOLET.lerp(Vec3::ONE, 0.3)), at + Vec3::Y, 0.7 * size);
                VIOLET
            }
            Trail::Lightning | Trail::Light => {
                let colour = own_colour.unwrap_or(ICE);
                particles.emit(SPARKS.times(12).coloured(colour), at, size);
                let path = Ray::between(at + Vec3::Y * 16.0 + particles.random.in_cube(3.0), at);
                self.beams.add(Beam {
                    path,
                    radius,
                    colour,
                    look: Trail::Lightning,
                    source: None,
                    lifetime: 0.2,
                });
                // It strikes often, and close by.
                colour * 0.25
            }
            Trail::None | Trail::Smoke | Trail::Flame | Trail::Dust => {
                particles.emit(Emitter { count: 4, speed: 0.6, lifetime: 1.0, ..SMOKE }, at, 3.0 * size);
                particles.emit(FIRE, at, size);
                particles.emit(SPARKS, at, size);
                if throws_earth {
                    particles.emit(DEBRIS, at + Vec3::Y * 0.5, radius / 5.0);
                }
                FLAME
            }
        };
        self.flashes.push(Flash { position: at, colour, age: 0.0 });
        self.flashes.drain(..self.flashes.len().saturating_sub(MAX_FLASHES));
        self.shake_within(9.0 * size, at);
    }

    fn show_elite(&mut self, def: &EnemyDef, what: EliteEvent, middle: Vec3) {
        let (size, particles) = (def.height / 4.0, &mut self.particles);
        let dust = Emitter { count: 14, speed: 3.0, lifetime: 1.4, ..DUST };
        match what {
            EliteEvent::Arrived | EliteEvent::Grew => {
                let feet = middle - Vec3::Y * (0.4 * def.height);
                particles.emit_rare(dust, feet, 4.0 * size);
                particles.emit_rare(SHARDS.times(20), feet, size);
            }
            EliteEvent::NewPhase | EliteEvent::Enraged => {
                particles.emit_rare(STARS.times(24).coloured(Vec3::new(1.0, 0.08, 0.04)), middle, 1.3 * size);
            }
            EliteEvent::Destroyed => {
                particles.emit_rare(Emitter { count: 22, lifetime: 1.6, ..PUFF }, middle, 5.0 * size);
                particles.emit_rare(Emitter { count: 30, lifetime: 2.0, ..SHARDS }, middle, 1.3 * size);
                for colour in (0..6).map(festive) {
                    let stars =
                        Emitter { count: 12, speed: 22.0, radius: [0.4, 0.25], lifetime: 2.2, ..STARS };
                    particles.emit_rare(stars.coloured(colour), middle, 1.2 * size);
                }
                self.shake_within(8.0 * def.height, middle);
            }
        }
    }

    fn show_strike(&mut self, def: &AttackDef, at: Vec3) {
        let size = match def.kind {
            AttackKind::Call | AttackKind::Beam => return,
            AttackKind::Shockwave | AttackKind::Charge => 1.5,
            AttackKind::Barrage | AttackKind::Leap | AttackKind::Tunnel => def.radius / 3.5,
        };
        let colour = def.colour.map_or(FLAME, Vec3::from);
        self.particles.emit_rare(Emitter { count: 6, speed: 2.5, lifetime: 0.8, ..DUST }, at, 4.0 * size);
        self.particles.emit_rare(SHARDS.times(8), at + Vec3::Y * 0.5, size);
        self.particles.emit_rare(SHARDS.times(8).coloured(colour), at + Vec3::Y * 0.5, size);
        self.shake_within(12.0 * size, at);
    }

    fn shake_within(&mut self, range: f32, at: Vec3) {
        let nearness = self.viewer.map_or(0.0, |viewer| 1.0 - viewer.distance(at) / range);
        self.shake_strength = self.shake_strength.max(nearness);
    }

    fn step(&mut self) {
        self.particles.step();
        self.beams.step();
        self.flashes.iter_mut().for_each(|flash| flash.age += TICK);
        self.flashes.retain(|flash| flash.age < FLASH_SECONDS);
        self.shake_strength *= 0.85;
        self.jolt *= 0.9;
        self.shake = self.particles.random.in_cube(0.06 * self.shake_strength);
    }

    pub fn rumble(&self) -> f32 {
        self.jolt.max(self.shake_strength)
    }

    pub fn shake(&self) -> Vec3 {
        self.shake
    }

    pub fn draw(&self, frame: &mut Frame, muzzles: &Muzzles, context: &ViewContext) {
        self.particles.draw(frame, context);
        self.beams.draw(frame, muzzles, context);
        // Many at once would bleach the weapons and the ground.
        let share = (2.0 / self.flashes.len() as f32).min(1.0);
        for &Flash { position, colour, age } in &self.flashes {
            let power = (1.0 - age / FLASH_SECONDS).powi(2) * if context.reduced_motion { 1.5 } else { 5.0 };
            // Moved off the surface that was hit, which it would otherwise light only at a grazing angle.
            frame.point_lights.push(PointLight {
                position: position.move_towards(frame.camera.eye, 0.8),
                linear: 0.2,
                colour: colour * (power * share),
                quadratic: 0.3,
            });
        }
    }
}
