//! The bunny: it sits on the origin, faces -Z and is 1 tall. Only its right half is described.

use bunnyroids::{MeshBuilder, Vertex};
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::noise::smoothstep;
use crate::sdf::{self, Ellipsoid, smooth_min};

const BODY: Ellipsoid = Ellipsoid::new([0.0, 0.2, 0.07], [0.195, 0.205, 0.24]);
const CHEST: Ellipsoid = Ellipsoid::new([0.0, 0.27, -0.07], [0.145, 0.17, 0.145]);
const HAUNCH: Ellipsoid = Ellipsoid::new([0.145, 0.15, 0.1], [0.105, 0.145, 0.155]);
const HIND_FOOT: Ellipsoid = Ellipsoid::new([0.19, 0.036, -0.04], [0.058, 0.044, 0.145]);
const FORELEG: Ellipsoid = Ellipsoid::new([0.072, 0.14, -0.155], [0.046, 0.14, 0.05]);
const FOREPAW: Ellipsoid = Ellipsoid::new([0.068, 0.03, -0.195], [0.05, 0.038, 0.068]);
const TAIL: Ellipsoid = Ellipsoid::new([0.0, 0.15, 0.345], [0.088; 3]);
const HEAD: Ellipsoid = Ellipsoid::new([0.0, 0.515, -0.135], [0.158, 0.148, 0.158]);
const CHEEK: Ellipsoid = Ellipsoid::new([0.085, 0.455, -0.17], [0.098, 0.078, 0.098]);
const MUZZLE: Ellipsoid = Ellipsoid::new([0.03, 0.455, -0.283], [0.045, 0.037, 0.042]);
const BRIDGE: Ellipsoid = Ellipsoid::new([0.0, 0.49, -0.255], [0.05, 0.05, 0.06]);
const CHIN: Ellipsoid = Ellipsoid::new([0.0, 0.415, -0.255], [0.04, 0.028, 0.04]);
const NOSE: Vec3 = vec3(0.0, 0.487, -0.314);

const PINK: Vec3 = vec3(1.0, 0.6, 0.66);

pub fn model() -> Vec<Vertex> {
    let mut face = MeshBuilder::default();
    for side in [-1.0, 1.0] {
        eye(&mut face, side);
        let tooth = vec3(0.0105 * side, 0.417, -0.3);
        blob(face.albedo([1.0; 3]), tooth, Quat::IDENTITY, vec3(0.012, 0.021, 0.006), 8);
    }
    face.albedo([0.98, 0.45, 0.55]);
    blob(&mut face, NOSE, Quat::IDENTITY, vec3(0.026, 0.015, 0.016), 12);
    blob(&mut face, NOSE - vec3(0.0, 0.008, 0.002), Quat::IDENTITY, vec3(0.014, 0.016, 0.013), 10);
    [sdf::mesh(shape, |at| coat(at) * occlusion(at), 9600), face.corners].concat()
}

fn blob(builder: &mut MeshBuilder, centre: Vec3, rotation: Quat, radii: Vec3, sides: u32) {
    builder.set_transform(Affine3A::from_scale_rotation_translation(radii, rotation, centre)).sphere(sides);
}

/// Eyes are meshes of their own, because the coat's vertices are too far apart to draw them crisply.
fn eye(face: &mut MeshBuilder, side: f32) {
    let gaze = vec3(0.56 * side, 0.2, -0.8).normalize();
    let surface = (0..20).fold(HEAD.centre + gaze * 0.2, |at, _| at - gaze * shape(at));
    let rotation = Quat::from_rotation_y(-0.62 * side) * Quat::from_rotation_x(0.25);
    let centre = surface - gaze * 0.006;
    blob(face.albedo([0.1, 0.06, 0.08]), centre, rotation, vec3(0.036, 0.044, 0.021), 18);
    face.albedo([1.0; 3]);
    for (offset, radius) in [(vec3(0.009, 0.017, -0.017), 0.0115), (vec3(-0.012, -0.017, -0.017), 0.0055)] {
        blob(face, centre + rotation * offset, rotation, vec3(radius, radius, radius * 0.45), 10);
    }
}

/// The outside of the ear, and the hollow that is scooped from its front.
fn ear() -> [Ellipsoid; 2] {
    let rotation = Quat::from_rotation_z(-0.22) * Quat::from_rotation_x(0.16) * Quat::from_rotation_y(-0.35);
    let centre = vec3(0.108, 0.8, -0.085);
    [
        Ellipsoid { centre, radii: vec3(0.066, 0.21, 0.036), rotation },
        Ellipsoid {
            centre: centre + rotation * vec3(0.0, 0.008, -0.032),
            radii: vec3(0.043, 0.165, 0.036),
            rotation,
        },
    ]
}

fn right_half(at: Vec3) -> Vec3 {
    at.with_x(at.x.abs())
}

fn tail(at: Vec3) -> f32 {
    TAIL.distance(at) + 0.006 * (at * 75.0).map(libm::cosf).element_product()
}

pub fn shape(at: Vec3) -> f32 {
    let at = right_half(at);
    let join = |first: f32, parts: &[(Ellipsoid, f32)]| {
        parts.iter().fold(first, |sum, (part, width)| smooth_min(sum, part.distance(at), *width))
    };
    let limbs = [(CHEST, 0.07), (HAUNCH, 0.025), (HIND_FOOT, 0.02), (FORELEG, 0.025), (FOREPAW, 0.025)];
    let body = smooth_min(join(BODY.distance(at), &limbs), tail(at), 0.012);
    let head = join(HEAD.distance(at), &[(CHEEK, 0.04), (BRIDGE, 0.04), (CHIN, 0.015), (MUZZLE, 0.012)]);
    let [outside, hollow] = ear().map(|part| part.distance(at));
    let whole = smooth_min(smooth_min(head, -smooth_min(-outside, hollow, 0.012), 0.025), body, 0.025);
    -smooth_min(-whole, at.y, 0.012)
}

pub fn coat(at: Vec3) -> Vec3 {
    let half = right_half(at);
    let near = |part: Ellipsoid, reach: f32| smoothstep(reach, reach * 0.2, part.distance(half));
    let bib = Ellipsoid::new([0.0, 0.26, -0.2], [0.06, 0.11, 0.06]);
    let white =
        [near(TAIL, 0.025), near(MUZZLE, 0.04), near(CHIN, 0.03), near(FOREPAW, 0.03), near(bib, 0.06)];
    let blush = smoothstep(0.06, 0.01, half.distance(vec3(0.138, 0.462, -0.245)));
    vec3(0.97, 0.92, 0.85)
        .lerp(Vec3::ONE, white.into_iter().fold(0.0, f32::max))
        .lerp(PINK, near(ear()[1], 0.008).max(0.55 * blush))
        .lerp(vec3(0.6, 0.42, 0.42), creases(half))
}

/// Baked ambient occlusion, as a colour to multiply by.
pub fn occlusion(at: Vec3) -> Vec3 {
    vec3(0.66, 0.58, 0.58).lerp(Vec3::ONE, smoothstep(0.1, 0.9, sdf::ambient_occlusion(shape, at)))
}

/// The line from the nose to the mouth, and those between the toes.
fn creases(half: Vec3) -> f32 {
    let lip = smoothstep(0.008, 0.002, half.x)
        * smoothstep(0.015, 0.005, MUZZLE.distance(half))
        * smoothstep(0.49, 0.48, half.y);
    let toes = [FOREPAW, HIND_FOOT].map(|foot| {
        let (across, tip) = ((half.x - foot.centre.x).abs(), foot.centre.z - foot.radii.z);
        smoothstep(0.007, 0.002, (across - 0.016).abs())
            * smoothstep(0.05, 0.025, half.z - tip)
            * smoothstep(0.012, 0.006, foot.distance(half))
    });
    0.7 * (lip + toes[0] + toes[1])
}
