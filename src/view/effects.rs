//! Particles, flashes and shake, started by events and aged tick by tick.

use glam::{Vec3, Vec4};

use super::ViewContext;
use super::fighters::{FLAME, linear_colour_of};
use crate::game::fighters::TUNING;
use crate::game::{Event, ModeView, Moment, PlayerView, Random, TICK};
use crate::scene::{Frame, PointLight, Sprite};

const MAX_PARTICLES: usize = 1500;
const FLASH_SECONDS: f32 = 0.35;

/// A kind of particle. Lengths and speeds are for a burst of size 1.
#[derive(Clone, Copy)]
struct Spray {
    count: u32,
    speed: f32,
    gravity: f32,
    /// At birth and at death.
    radius: [f32; 2],
    seconds: f32,
    /// The light added, and the share of the background hidden.
    colour: Vec4,
}

const PUFF: Spray = Spray {
    count: 10,
    speed: 2.2,
    gravity: -0.5,
    radius: [0.2, 0.42],
    seconds: 0.55,
    colour: Vec4::new(0.75, 0.72, 0.7, 0.8),
};
const FLUFF: Spray = Spray {
    count: 22,
    speed: 4.0,
    gravity: 4.0,
    radius: [0.045, 0.03],
    seconds: 1.0,
    colour: Vec4::new(1.0, 0.9, 0.85, 1.0),
};
const DUST: Spray = Spray {
    count: 5,
    speed: 1.2,
    gravity: 0.0,
    radius: [0.12, 0.35],
    seconds: 0.4,
    colour: Vec4::new(0.25, 0.22, 0.18, 0.5),
};
const SMOKE: Spray = Spray {
    count: 1,
    speed: 0.3,
    gravity: -0.8,
    radius: [0.25, 0.6],
    seconds: 0.7,
    colour: Vec4::new(0.2, 0.2, 0.2, 0.5),
};
const FIRE: Spray = Spray {
    count: 7,
    speed: 4.0,
    gravity: -2.0,
    radius: [0.8, 1.5],
    seconds: 0.4,
    colour: Vec4::new(1.0, 0.3, 0.04, 0.45),
};
const SPARKS: Spray = Spray {
    count: 26,
    speed: 16.0,
    gravity: 14.0,
    radius: [0.09, 0.04],
    seconds: 0.65,
    colour: Vec4::new(1.0, 0.7, 0.25, 0.3),
};

struct Particle {
    position: Vec3,
    velocity: Vec3,
    size: f32,
    age: f32,
    spray: Spray,
}

pub struct Effects {
    particles: Vec<Particle>,
    /// Where, and how many seconds ago.
    flashes: Vec<(Vec3, f32)>,
    /// From 0 to 1.
    tremble: f32,
    shake: Vec3,
    random: Random,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            particles: Vec::new(),
            flashes: Vec::new(),
            tremble: 0.0,
            shake: Vec3::ZERO,
            random: Random::new(0, 0),
        }
    }
}

impl Effects {
    fn burst(&mut self, spray: Spray, position: Vec3, size: f32) {
        for _ in 0..spray.count.min(MAX_PARTICLES.saturating_sub(self.particles.len()) as u32) {
            let velocity = self.random.in_cube(1.0).clamp_length_max(1.0) * spray.speed * size;
            let spray = Spray { seconds: spray.seconds * self.random.between(0.6, 1.0), ..spray };
            self.particles.push(Particle { position, velocity, size, age: 0.0, spray });
        }
    }

    pub fn observe(&mut self, moment: Moment, events: &[Event], me: Option<&PlayerView>) {
        self.age();
        if let ModeView::Fighters(view) = &moment.current.mode {
            for rocket in &view.rockets {
                let behind = moment.seconds_behind() + self.random.between(0.0, TICK);
                self.burst(
                    SMOKE,
                    rocket.position - rocket.aim.direction() * (0.8 + TUNING.rocket_speed * behind),
                    1.0,
                );
            }
        }
        for event in events {
            match *event {
                Event::BunnyPopped { size, at } => {
                    self.burst(PUFF, at, size.height());
                    self.burst(FLUFF, at, size.height());
                }
                Event::BunnyBurrowed { size, at } => {
                    self.burst(Spray { count: 16, seconds: 1.0, ..DUST }, at, 2.0 * size.height())
                }
                Event::BallBurst { at } => self.burst(Spray { count: 8, ..FLUFF }, at, 0.8),
                Event::Exploded { at } => {
                    self.burst(Spray { count: 4, speed: 0.6, seconds: 1.0, ..SMOKE }, at, 3.0);
                    for spray in [FIRE, SPARKS] {
                        self.burst(spray, at, 1.0);
                    }
                    self.flashes.push((at, 0.0));
                    self.tremble =
                        self.tremble.max(me.map_or(0.0, |me| 1.0 - me.position.distance(at) / 9.0));
                }
                Event::Died { victim: who, at, .. } | Event::Spawned { who, at, .. }
                    if me.is_none_or(|me| me.id != who) =>
                {
                    let colour = linear_colour_of(who).extend(0.9);
                    self.burst(Spray { count: 30, gravity: 6.0, colour, ..FLUFF }, at + Vec3::Y, 2.2);
                }
                _ => {}
            }
        }
    }

    fn age(&mut self) {
        self.particles.retain_mut(|particle| {
            particle.velocity =
                particle.velocity * (1.0 - 3.0 * TICK) - Vec3::Y * (particle.spray.gravity * TICK);
            particle.position += particle.velocity * TICK;
            particle.age += TICK;
            particle.age < particle.spray.seconds
        });
        for (_, age) in &mut self.flashes {
            *age += TICK;
        }
        self.flashes.retain(|&(_, age)| age < FLASH_SECONDS);
        self.tremble *= 0.85;
        self.shake = self.random.in_cube(0.06 * self.tremble);
    }

    pub fn shake(&self) -> Vec3 {
        self.shake
    }

    pub fn draw(&self, frame: &mut Frame, context: &ViewContext) {
        let eye = frame.camera.eye;
        let behind = context.moment.seconds_behind();
        for Particle { position, velocity, size, age, spray } in &self.particles {
            let life = age / spray.seconds;
            let centre = position - velocity * behind;
            let radius = (spray.radius[0] + (spray.radius[1] - spray.radius[0]) * life) * size;
            // One that is about to swallow the eye fades away instead.
            let strength = (1.0 - life) * (centre.distance(eye) / radius / 2.0 - 1.2).min(1.0);
            if strength > 0.0 {
                frame.sprites.push(Sprite::billboard(centre, radius, spray.colour * strength));
            }
        }
        for &(position, age) in &self.flashes {
            let power = (1.0 - age / FLASH_SECONDS).powi(2) * if context.is_calm { 1.5 } else { 5.0 };
            // Off the wall that it burst on, which it would otherwise only graze.
            frame.light.point_lights.push(PointLight {
                position: position.move_towards(eye, 0.8),
                linear: 0.2,
                colour: FLAME * power,
                quadratic: 0.3,
            });
        }
    }
}
