//! Wind-up toys: the enemies of the mod `clockwork`. Each is about 1 m tall, and the key in its back turns.

use glam::{Affine3A, Vec3};

use super::*;
use crate::prop_builder::*;

const TIN: Colour = [0.72, 0.78, 0.86];
const YELLOW: Colour = [1.0, 0.86, 0.2];

fn ball(kit: &mut PropBuilder, centre: [f32; 3], radii: [f32; 3], sides: u32) {
    let frame = Affine3A::from_translation(centre.into()) * Affine3A::from_scale(radii.into());
    kit.at(frame, |kit| _ = kit.sphere(sides));
}

/// It comes last, because everything after it would turn too. It goes in at `back`.
fn key(kit: &mut PropBuilder, height: f32, back: f32, seconds: f32) {
    let end = back - 0.16;
    kit.moving(Motion::Spin { height, seconds });
    kit.with(PLAIN, RED).beam([0.0, height, back], [0.0, height, end], 0.05);
    for side in [-1.0, 1.0] {
        kit.prism(&disc([0.16 * side, height], 0.17, 6), end - 0.04, end);
    }
}

pub fn chick(kit: &mut PropBuilder) {
    ball(kit.with(PLAIN, YELLOW), [0.0, 0.42, 0.0], [0.33, 0.3, 0.33], 10);
    ball(kit, [0.0, 0.76, 0.14], [0.21; 3], 8);
    kit.with(PLAIN, RED).beam([0.0, 0.9, 0.16], [0.0, 1.02, 0.1], 0.06);
    let beak = moved(0.0, 0.73, 0.32) * Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2);
    kit.with(PLAIN, CARROT).at(beak, |kit| _ = kit.facets(&[[0.06, 0.0], [0.0, 0.16]], 4));
    for side in [-1.0, 1.0] {
        let x = 0.13 * side;
        kit.with(PLAIN, CARROT).block([x - 0.08, 0.0, -0.08], [x + 0.08, 0.05, 0.22]);
        kit.beam([x, 0.05, 0.0], [x, 0.2, 0.0], 0.04);
        ball(kit.with(PLAIN, IRON), [0.1 * side, 0.82, 0.31], [0.04; 3], 4);
        ball(kit.with(PLAIN, GOLD), [0.32 * side, 0.44, -0.02], [0.06, 0.14, 0.2], 6);
    }
    key(kit, 0.55, -0.28, 0.8);
}

pub fn robot(kit: &mut PropBuilder) {
    kit.with(PLAIN, BLUE).block([-0.2, 0.26, -0.14], [0.2, 0.64, 0.14]);
    kit.with(PLAIN, TIN).block([-0.14, 0.66, -0.12], [0.14, 0.88, 0.12]);
    kit.beam([0.0, 0.6, 0.0], [0.0, 0.96, 0.0], 0.03);
    kit.with(PLAIN, IRON).rect([-0.08, 0.69], [0.08, 0.73], 0.125);
    kit.with(GLOW, FLAME).plate(&disc([0.0, 0.48], 0.09, 8), 0.145);
    ball(kit.with(GLOW, RED), [0.0, 0.97, 0.0], [0.035; 3], 6);
    for side in [-1.0, 1.0] {
        let x = 0.11 * side;
        kit.with(GLOW, RED).plate(&disc([0.065 * side, 0.8], 0.04, 6), 0.125);
        kit.with(PLAIN, RED).block([x - 0.08, 0.0, -0.1], [x + 0.08, 0.07, 0.18]);
        kit.with(PLAIN, TIN).beam([x, 0.07, 0.0], [x, 0.26, 0.0], 0.11);
        let (shoulder, hand) = (Vec3::new(0.25 * side, 0.56, 0.0), Vec3::new(0.27 * side, 0.5, 0.3));
        kit.beam(shoulder, hand, 0.07);
        for joint in [shoulder, hand] {
            ball(kit.with(PLAIN, RED), joint.into(), [0.07; 3], 6);
        }
    }
    key(kit, 0.5, -0.14, 2.0);
}
