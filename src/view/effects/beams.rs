//! The beams of hitscan shots, which last for a moment: a spiral, a ray of light or a bolt of lightning.

use glam::{Quat, Vec3};

use crate::game::{PlayerId, Random, TICK};
use crate::geom::Ray;
use crate::rules::{Trail, WeaponId};
use crate::scene::{Frame, Sprite};
use crate::view::ViewContext;
use crate::view::draw::{add_puff, add_ray};
use crate::view::hands::Muzzles;

const MAX_BEAMS: usize = 64;
/// A thinner beam, in metres, is drawn with this radius.
const MIN_RADIUS: f32 = 0.2;
/// Lightning takes a new path this often, in seconds.
const FLICKER: f32 = 0.07;

pub struct Beam {
    pub path: Ray,
    pub radius: f32,
    pub colour: Vec3,
    pub look: Trail,
    /// Whose weapon it starts from. A jump from one target to the next has none.
    pub source: Option<(PlayerId, WeaponId)>,
    /// In seconds.
    pub lifetime: f32,
}

/// Each with its age, in seconds.
#[derive(Default)]
pub struct Beams(Vec<(Beam, f32)>);

impl Beams {
    pub fn add(&mut self, beam: Beam) {
        if beam.look == Trail::Light && beam.source.is_some() {
            // A ray that is fired again and again is seen as one.
            self.0.retain(|(old, age)| old.source != beam.source || *age == 0.0);
        }
        self.0.push((beam, 0.0));
        self.0.drain(..self.0.len().saturating_sub(MAX_BEAMS));
    }

    pub fn step(&mut self) {
        self.0.retain_mut(|(beam, age)| {
            *age += TICK;
            *age < beam.lifetime
        });
    }

    pub fn draw(&self, frame: &mut Frame, muzzles: &Muzzles, context: &ViewContext) {
        for (beam, age) in &self.0 {
            let muzzle = beam.source.and_then(|(by, weapon)| muzzles.offset(by, weapon, context.weapons()));
            let path = muzzle.map_or(beam.path, |it| Ray::between(frame.camera.eye + it, beam.path.at(1.0)));
            let (radius, fade) = (beam.radius.max(MIN_RADIUS), 1.0 - age / beam.lifetime);
            match beam.look {
                Trail::Lightning => {
                    let flicker = if context.reduced_motion { 0 } else { (age / FLICKER) as u64 };
                    let random = Random::new(beam.path.delta.x.to_bits().into(), flicker);
                    add_lightning(frame, context, path, beam.colour, fade, random);
                }
                Trail::Light => add_light(frame, context, path, radius, beam.colour),
                _ => add_spiral(frame, path, radius, beam.colour, fade),
            }
        }
    }
}

/// A bright core, and a spiral that widens as `fade` falls from 1 to 0.
fn add_spiral(frame: &mut Frame, beam: Ray, radius: f32, colour: Vec3, fade: f32) {
    const MAX_SPRITES: f32 = 220.0;
    let (direction, length) = beam.delta.normalize_and_length();
    let (across, step) = (direction.any_orthonormal_vector(), (length / MAX_SPRITES).max(0.2));
    for along in (1..=(length / step).min(MAX_SPRITES) as u32).map(|i| i as f32 * step) {
        let centre = beam.from + direction * along;
        // It is thin near the camera, so that its owner can still aim.
        let size = (centre.distance(frame.camera.eye) / 14.0).min(1.0);
        let spiral = Quat::from_axis_angle(direction, 2.0 * along) * across * (radius * (1.3 - 0.6 * fade));
        frame.sprites.extend([
            Sprite::billboard(
                centre - Vec3::Y * (0.25 * (1.0 - size)),
                0.4 * size,
                Vec3::splat(0.5 * fade).extend(0.0),
            ),
            Sprite::billboard(centre + spiral * size.sqrt(), 0.3 * size, (colour * fade).extend(0.4 * fade)),
        ]);
    }
}

/// A steady ray, with pulses that run along it.
fn add_light(frame: &mut Frame, context: &ViewContext, ray: Ray, radius: f32, colour: Vec3) {
    const PULSES: u8 = 12;
    add_ray(frame, context, ray, [0.011, 0.25 * radius], colour.lerp(Vec3::ONE, 0.25));
    for pulse in 0..PULSES {
        let share = (f32::from(pulse) + (6.0 * context.seconds()).fract()) / f32::from(PULSES);
        let centre = ray.at(share.powi(3));
        let size = (0.045 * centre.distance(frame.camera.eye)).min(radius);
        add_puff(frame, centre, size, (colour * 0.4).extend(0.15));
    }
}

fn add_lightning(
    frame: &mut Frame,
    context: &ViewContext,
    bolt: Ray,
    colour: Vec3,
    fade: f32,
    mut random: Random,
) {
    let length = bolt.delta.length();
    let kinks = (length / 1.5).clamp(3.0, 12.0) as u8;
    let mut from = bolt.from;
    for kink in 1..=kinks {
        // The kinks are closer at the start, which is often near the camera.
        let share = (f32::from(kink) / f32::from(kinks)).powf(1.6);
        let reach = (0.045 * bolt.at(share).distance(frame.camera.eye)).min(0.8);
        let to = bolt.at(share) + if kink < kinks { random.in_cube(reach) } else { Vec3::ZERO };
        let thickness = 0.002 + 0.003 * fade;
        add_ray(
            frame,
            context,
            Ray::between(from, to),
            [thickness, 0.14],
            colour.lerp(Vec3::ONE, 0.3 * fade),
        );
        add_puff(frame, to, reach, (colour * 0.3).extend(0.15) * fade);
        from = to;
    }
    add_puff(frame, from, 0.9, colour.extend(0.3) * fade);
}
