//! A pool of particles, which are soft discs or small shapes.

use glam::{Quat, Vec3, Vec4};

use crate::game::{Random, TICK};
use crate::geom::Pose;
use crate::scene::{Frame, Sprite};
use crate::view::ViewContext;
use crate::view::draw::{add_marker, near_fade};
use crate::view::models::Marker;

const MAX_PARTICLES: usize = 1500;
/// Rare events may add this many more, so that they show in the busiest fight.
const RESERVE: usize = 700;
/// The discs fade together when the sum of their opacities, each times its radius over its distance squared, passes
/// this. They then hide about a quarter of the screen.
pub const MAX_COVERAGE: f32 = 0.6;

/// The parameters of a burst of particles. Radius and speed are multiplied by the size of the burst.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub count: u32,
    pub speed: f32,
    pub gravity: f32,
    /// At birth and at death.
    pub radius: [f32; 2],
    /// In seconds.
    pub lifetime: f32,
    /// With premultiplied alpha.
    pub colour: Vec4,
    /// `None` for a soft disc. A shape tumbles, and shrinks where a disc would fade.
    pub shape: Option<Marker>,
}

impl Emitter {
    pub fn times(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Keeps its opacity.
    pub fn coloured(self, colour: Vec3) -> Self {
        Self { colour: colour.extend(self.colour.w), ..self }
    }
}

struct Particle {
    position: Vec3,
    velocity: Vec3,
    size: f32,
    age: f32,
    emitter: Emitter,
}

pub struct Particles {
    all: Vec<Particle>,
    pub random: Random,
}

impl Default for Particles {
    fn default() -> Self {
        Self { all: Vec::new(), random: Random::new(0, 0) }
    }
}

impl Particles {
    pub fn emit(&mut self, emitter: Emitter, position: Vec3, size: f32) {
        self.emit_within(MAX_PARTICLES, emitter, position, size);
    }

    /// For an event that must not be missed.
    pub fn emit_rare(&mut self, emitter: Emitter, position: Vec3, size: f32) {
        self.emit_within(MAX_PARTICLES + RESERVE, emitter, position, size);
    }

    /// For a trail, which leaves room for bursts.
    pub fn emit_trail(&mut self, emitter: Emitter, position: Vec3, size: f32) {
        self.emit_within(MAX_PARTICLES / 2, emitter, position, size);
    }

    fn emit_within(&mut self, limit: usize, emitter: Emitter, position: Vec3, size: f32) {
        for _ in 0..emitter.count.min(limit.saturating_sub(self.all.len()) as u32) {
            let velocity = self.random.in_cube(1.0).clamp_length_max(1.0) * emitter.speed * size;
            let emitter = Emitter { lifetime: emitter.lifetime * self.random.between(0.6, 1.0), ..emitter };
            self.all.push(Particle { position, velocity, size, age: 0.0, emitter });
        }
    }

    pub fn step(&mut self) {
        self.all.retain_mut(|particle| {
            particle.velocity =
                particle.velocity * (1.0 - 3.0 * TICK) - Vec3::Y * (particle.emitter.gravity * TICK);
            particle.position += particle.velocity * TICK;
            particle.age += TICK;
            particle.age < particle.emitter.lifetime
        });
    }

    pub fn draw(&self, frame: &mut Frame, context: &ViewContext) {
        let (eye, forward) = (frame.camera.eye, frame.camera.aim.direction());
        let (lag, first) = (context.interpolation.seconds_behind(), frame.sprites.len());
        let mut coverage = 0.0;
        for Particle { position, velocity, size, age, emitter } in &self.all {
            let progress = age / emitter.lifetime;
            let centre = position - velocity * lag;
            let radius = (emitter.radius[0] + (emitter.radius[1] - emitter.radius[0]) * progress) * size;
            let distance = centre.distance(eye);
            let fade = near_fade(distance, radius);
            if fade == 0.0 || (centre - eye).dot(forward) < 0.0 {
                continue;
            }
            if let Some(shape) = emitter.shape {
                // Its lifetime is random, so that also serves as its phase.
                let rotation =
                    Quat::from_scaled_axis(Vec3::new(3.0, 7.0, 4.0) * (age + 99.0 * emitter.lifetime));
                let scale = 2.0 * radius.min(0.03 * distance) * (4.0 * (1.0 - progress)).min(1.0);
                let pose = Pose { position: centre, rotation, scale };
                add_marker(frame, context, shape, pose, emitter.colour.truncate());
            } else {
                let colour = emitter.colour * ((1.0 - progress) * fade);
                coverage += colour.max_element() * (radius / distance).powi(2);
                frame.sprites.push(Sprite::billboard(centre, radius, colour));
            }
        }
        if coverage > MAX_COVERAGE {
            for sprite in &mut frame.sprites[first..] {
                sprite.colour = sprite.colour.map(|channel| channel * MAX_COVERAGE / coverage);
            }
        }
    }
}
