//! Props: the models that move, and so are instanced every frame. All but the bunny are built here.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::assets::{BunnyModel, MeshBuilder, Model, Prop, Rig, Texture};
use crate::level::BodyShape;
use crate::scene::Playback;

/// Indices into a scene's props, in the order that they are drawn.
#[derive(Clone, Copy)]
pub enum PropId {
    /// The first-person launcher.
    Viewmodel,
    Ball,
    Torso,
    Head,
    Launcher,
    Rocket,
    Bunny,
}

impl PropId {
    pub const COUNT: usize = Self::Bunny as usize + 1;
}

/// An animated bunny's clip plays this many times, out of step, as the first of the scene's playbacks.
pub const BUNNY_PHASES: usize = 8;

pub fn playbacks(bunny: Option<&BunnyModel>) -> Vec<Playback> {
    let Some(rig) = bunny.and_then(|bunny| bunny.prop.lods[0].model.rig.as_ref()) else { return Vec::new() };
    let (clip, step) = (Rig::DEFAULT_CLIP, rig.duration(Rig::DEFAULT_CLIP) / BUNNY_PHASES as f32);
    (0..BUNNY_PHASES).map(|i| Playback { rig: rig.clone(), clip, phase: i as f32 * step }).collect()
}

pub fn props(body: BodyShape, bunny: Option<&BunnyModel>) -> Vec<Arc<Prop>> {
    let ball = MeshBuilder::default().sphere(14).model("ball", Some(Texture::built_in("ball.png")));
    let viewmodel = Prop { casts_shadow: false, ..Prop::plain(launcher()) };
    let others = [ball, torso(body), head(body), launcher(), rocket()].map(Prop::plain);
    std::iter::once(viewmodel)
        .chain(others)
        .map(Arc::new)
        .chain(bunny.map(|bunny| bunny.prop.clone()))
        .collect()
}

const DARK: [f32; 3] = [0.3, 0.3, 0.33];

/// It matches the collision cylinder, up to the neck.
fn torso(BodyShape { height, radius, eye }: BodyShape) -> Model {
    let neck = (eye - 0.8 * radius).max(0.5 * height);
    let boots = 0.1 * neck;
    let belt = 0.55 * neck;
    let mut mesh = MeshBuilder::default();
    mesh.albedo(DARK).lathe(&[[0.0, 0.0], [radius, 0.0], [radius, boots]], 16);
    mesh.albedo([0.85; 3]).lathe(&[[radius, boots], [radius, belt]], 16);
    mesh.emissive([1.0; 3]).lathe(&[[radius, belt], [radius, belt + 0.07 * neck]], 16);
    mesh.albedo([1.0; 3])
        .lathe(&[[radius, belt + 0.07 * neck], [radius, neck - 0.04], [0.7 * radius, neck], [0.0, neck]], 16);
    mesh.model("fighter", None)
}

/// A helmet with a visor and ears. Its origin is the eye, and it faces -Z.
fn head(BodyShape { radius, .. }: BodyShape) -> Model {
    let ellipsoid = |size: [f32; 3], roll: f32, at: [f32; 3]| {
        Affine3A::from_scale_rotation_translation(
            Vec3::from(size) * radius,
            Quat::from_rotation_z(roll),
            Vec3::from(at) * radius,
        )
    };
    let mut mesh = MeshBuilder::default();
    mesh.set_transform(ellipsoid([1.0, 0.9, 1.0], 0.0, [0.0; 3])).sphere(14);
    for side in [-1.0, 1.0] {
        mesh.set_transform(ellipsoid([0.24, 0.75, 0.14], -0.2 * side, [0.48 * side, 1.3, 0.15])).sphere(8);
    }
    mesh.albedo([0.05; 3]).set_transform(ellipsoid([0.88, 0.42, 0.62], 0.0, [0.0, 0.05, -0.5])).sphere(12);
    mesh.emissive([1.0; 3]).set_transform(ellipsoid([0.66, 0.1, 0.4], 0.0, [0.0, 0.05, -0.77])).sphere(10);
    mesh.model("helmet", None)
}

/// Its origin is the shoulder, and it points along -Z.
fn launcher() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.set_transform(Affine3A::from_rotation_x(-FRAC_PI_2));
    mesh.albedo([0.5, 0.5, 0.54]).lathe(&[[0.0, -0.3], [0.09, -0.34], [0.07, -0.24], [0.07, 0.3]], 12);
    mesh.albedo([1.0; 3]).lathe(&[[0.07, 0.3], [0.085, 0.32], [0.085, 0.42]], 12);
    mesh.emissive([1.0; 3]).lathe(&[[0.085, 0.42], [0.085, 0.44]], 12);
    mesh.albedo(DARK).lathe(&[[0.085, 0.44], [0.098, 0.48], [0.098, 0.56], [0.06, 0.56], [0.0, 0.45]], 12);
    mesh.set_transform(Affine3A::IDENTITY).cuboid([-0.012, 0.06, -0.4], [0.012, 0.115, -0.33]);
    mesh.model("launcher", None)
}

/// A tetrahedron, pointing along -Z.
fn rocket() -> Model {
    let tip = Vec3::NEG_Z * 0.25;
    let [a, b, c] =
        [Vec3::new(0.0, 0.17, 0.3), Vec3::new(-0.147, -0.085, 0.3), Vec3::new(0.147, -0.085, 0.3)];
    let mut mesh = MeshBuilder::default();
    mesh.polygon(&[tip, b, a]).polygon(&[tip, c, b]).polygon(&[tip, a, c]);
    mesh.emissive([1.0; 3]).polygon(&[a, b, c]).model("rocket", None)
}
