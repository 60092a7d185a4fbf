//! Particles, explosion flashes, beams and camera shake. Events start them, and they advance once a tick.

use glam::{Vec3, Vec4};

use super::ViewContext;
use super::colours::player_colour;
use super::modes::Style;
use super::shots::{FLAME, add_beam};
use crate::game::{Event, Interpolation, PlayerView, Random, TICK};
use crate::geom::Ray;
use crate::rules::{Rules, Trail, Weapons};
use crate::scene::{Frame, PointLight, Sprite};

const MAX_PARTICLES: usize = 1500;
const MAX_FLASHES: usize = 6;
/// A smaller blast, in metres, is only a puff.
const MIN_FIERY_RADIUS: f32 = 2.0;
const FLASH_SECONDS: f32 = 0.35;
const MAX_BEAMS: usize = 64;
/// A thinner beam, in metres, is drawn with this radius.
const MIN_BEAM_RADIUS: f32 = 0.2;

/// The parameters of a burst of particles. Radius and speed are multiplied by the size of the burst.
#[derive(Clone, Copy)]
struct Emitter {
    count: u32,
    speed: f32,
    gravity: f32,
    /// At birth and at death.
    radius: [f32; 2],
    /// In seconds.
    lifetime: f32,
    /// With premultiplied alpha.
    colour: Vec4,
}

const PUFF: Emitter = Emitter {
    count: 10,
    speed: 2.2,
    gravity: -0.5,
    radius: [0.2, 0.42],
    lifetime: 0.55,
    colour: Vec4::new(0.75, 0.72, 0.7, 0.8),
};
const FLUFF: Emitter = Emitter {
    count: 22,
    speed: 4.0,
    gravity: 4.0,
    radius: [0.045, 0.03],
    lifetime: 1.0,
    colour: Vec4::new(1.0, 0.9, 0.85, 1.0),
};
const DUST: Emitter = Emitter {
    count: 5,
    speed: 1.2,
    gravity: 0.0,
    radius: [0.12, 0.35],
    lifetime: 0.4,
    colour: Vec4::new(0.25, 0.22, 0.18, 0.5),
};
const SMOKE: Emitter = Emitter {
    count: 1,
    speed: 0.3,
    gravity: -0.8,
    radius: [0.25, 0.6],
    lifetime: 0.7,
    colour: Vec4::new(0.2, 0.2, 0.2, 0.5),
};
const FIRE: Emitter = Emitter {
    count: 7,
    speed: 4.0,
    gravity: -2.0,
    radius: [0.8, 1.5],
    lifetime: 0.4,
    colour: Vec4::new(1.0, 0.3, 0.04, 0.45),
};
const SPARKS: Emitter = Emitter {
    count: 26,
    speed: 16.0,
    gravity: 14.0,
    radius: [0.09, 0.04],
    lifetime: 0.65,
    colour: Vec4::new(1.0, 0.7, 0.25, 0.3),
};

const DEBRIS: Emitter = Emitter {
    count: 16,
    speed: 18.0,
    gravity: 22.0,
    radius: [0.16, 0.13],
    lifetime: 1.1,
    colour: Vec4::new(0.1, 0.06, 0.03, 1.0),
};

struct Particle {
    position: Vec3,
    velocity: Vec3,
    size: f32,
    age: f32,
    emitter: Emitter,
}

struct Beam {
    path: Ray,
    radius: f32,
    colour: Vec3,
    /// In seconds.
    age: f32,
    lifetime: f32,
}

pub struct Effects {
    particles: Vec<Particle>,
    /// Each flash's position, and its age in seconds.
    flashes: Vec<(Vec3, f32)>,
    beams: Vec<Beam>,
    /// From 0 to 1.
    shake_strength: f32,
    shake: Vec3,
    random: Random,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            particles: Vec::new(),
            flashes: Vec::new(),
            beams: Vec::new(),
            shake_strength: 0.0,
            shake: Vec3::ZERO,
            random: Random::new(0, 0),
        }
    }
}

impl Effects {
    fn emit(&mut self, emitter: Emitter, position: Vec3, size: f32) {
        for _ in 0..emitter.count.min(MAX_PARTICLES.saturating_sub(self.particles.len()) as u32) {
            let velocity = self.random.in_cube(1.0).clamp_length_max(1.0) * emitter.speed * size;
            let emitter = Emitter { lifetime: emitter.lifetime * self.random.between(0.6, 1.0), ..emitter };
            self.particles.push(Particle { position, velocity, size, age: 0.0, emitter });
        }
    }

    pub fn observe(
        &mut self,
        interpolation: Interpolation,
        events: &[Event],
        me: Option<&PlayerView>,
        rules: &Rules,
    ) {
        let (style, weapons) =
            (Style::of(&interpolation.current.mode), interpolation.current.mode.weapons(rules));
        self.step();
        self.leave_trails(interpolation, weapons);
        for event in events {
            match *event {
                Event::BunnyPopped { size, at } => {
                    self.emit(PUFF, at, size.nominal_height());
                    self.emit(FLUFF, at, size.nominal_height());
                }
                Event::BunnyBurrowed { size, at } => {
                    self.emit(Emitter { count: 16, lifetime: 1.0, ..DUST }, at, 2.0 * size.nominal_height())
                }
                Event::ShotBurst { at } => self.emit(Emitter { count: 8, ..FLUFF }, at, 0.8),
                Event::Blasted { at, radius: ..MIN_FIERY_RADIUS, .. } => {
                    self.emit(Emitter { count: 4, ..PUFF }, at, 2.0)
                }
                Event::Blasted { at, radius, .. } => {
                    self.explode(at, radius / 3.5, me);
                    if style.blasts_throw_earth {
                        self.emit(DEBRIS, at + Vec3::Y * 0.5, radius / 5.0);
                    }
                }
                Event::Died { victim: who, at, .. } | Event::Spawned { who, at, .. }
                    if me.is_none_or(|me| me.id != who) =>
                {
                    let colour = player_colour(interpolation.current, who).extend(0.9);
                    self.emit(Emitter { count: 30, gravity: 6.0, colour, ..FLUFF }, at + Vec3::Y, 2.2);
                }
                Event::Teleported { from, to, .. } => {
                    let sparkle = Emitter {
                        speed: 5.0,
                        gravity: -3.0,
                        colour: Vec4::new(0.8, 0.4, 1.0, 0.3),
                        ..SPARKS
                    };
                    [from, to].into_iter().for_each(|at| self.emit(sparkle, at + Vec3::Y, 1.0));
                }
                Event::Beam { by, weapon, from, to, radius } => {
                    let def = &weapons[weapon];
                    self.beams.push(Beam {
                        path: Ray::between(from, to),
                        radius: radius.max(MIN_BEAM_RADIUS),
                        colour: def.colour.map_or(player_colour(interpolation.current, by), Vec3::from),
                        age: 0.0,
                        lifetime: def.lifetime,
                    });
                    self.beams.drain(..self.beams.len().saturating_sub(MAX_BEAMS));
                }
                _ => {}
            }
        }
    }

    fn leave_trails(&mut self, interpolation: Interpolation, weapons: &Weapons) {
        for shot in &interpolation.current.projectiles {
            if weapons[shot.weapon].trail == Trail::Smoke {
                let lag = interpolation.seconds_behind() + self.random.between(0.0, TICK);
                self.emit(SMOKE, shot.position - shot.direction() * 0.8 - shot.velocity * lag, 1.0);
            }
        }
    }

    fn explode(&mut self, at: Vec3, size: f32, me: Option<&PlayerView>) {
        self.emit(Emitter { count: 4, speed: 0.6, lifetime: 1.0, ..SMOKE }, at, 3.0 * size);
        for emitter in [FIRE, SPARKS] {
            self.emit(emitter, at, size);
        }
        self.flashes.push((at, 0.0));
        self.flashes.drain(..self.flashes.len().saturating_sub(MAX_FLASHES));
        let nearness = me.map_or(0.0, |me| 1.0 - me.position.distance(at) / (9.0 * size));
        self.shake_strength = self.shake_strength.max(nearness);
    }

    fn step(&mut self) {
        self.particles.retain_mut(|particle| {
            particle.velocity =
                particle.velocity * (1.0 - 3.0 * TICK) - Vec3::Y * (particle.emitter.gravity * TICK);
            particle.position += particle.velocity * TICK;
            particle.age += TICK;
            particle.age < particle.emitter.lifetime
        });
        for (_, age) in &mut self.flashes {
            *age += TICK;
        }
        self.flashes.retain(|&(_, age)| age < FLASH_SECONDS);
        self.beams.iter_mut().for_each(|beam| beam.age += TICK);
        self.beams.retain(|beam| beam.age < beam.lifetime);
        self.shake_strength *= 0.85;
        self.shake = self.random.in_cube(0.06 * self.shake_strength);
    }

    pub fn shake(&self) -> Vec3 {
        self.shake
    }

    pub fn draw(&self, frame: &mut Frame, context: &ViewContext) {
        let eye = frame.camera.eye;
        let lag = context.interpolation.seconds_behind();
        for Particle { position, velocity, size, age, emitter } in &self.particles {
            let progress = age / emitter.lifetime;
            let centre = position - velocity * lag;
            let radius = (emitter.radius[0] + (emitter.radius[1] - emitter.radius[0]) * progress) * size;
            // Particles fade near the camera, so that none fills the screen.
            let opacity = (1.0 - progress) * (centre.distance(eye) / radius / 2.0 - 1.2).min(1.0);
            if opacity > 0.0 {
                frame.sprites.push(Sprite::billboard(centre, radius, emitter.colour * opacity));
            }
        }
        for beam in &self.beams {
            add_beam(frame, beam.path, beam.radius, beam.colour, 1.0 - beam.age / beam.lifetime);
        }
        for &(position, age) in &self.flashes {
            let power = (1.0 - age / FLASH_SECONDS).powi(2) * if context.reduced_motion { 1.5 } else { 5.0 };
            // Moved off the surface that was hit, which it would otherwise light only at a grazing angle.
            frame.point_lights.push(PointLight {
                position: position.move_towards(eye, 0.8),
                linear: 0.2,
                colour: FLAME * power,
                quadratic: 0.3,
            });
        }
    }
}
