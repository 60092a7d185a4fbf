//! The meshes for a level's `world` line: the faces of an enclosed world, and the fence of an open one.

use glam::{Vec2, Vec3};

use crate::assets::{MeshBuilder, Model};
use crate::geom::{Aim, Pose};
use crate::level::{Level, World, WorldKind};

const FENCE_LENGTH: f32 = 4.0;
const MAX_FENCES_PER_SIDE: f32 = 600.0;

/// There are none for an open world.
pub fn enclosure(world: &World, level: &Level) -> Vec<Model> {
    let texture = |index: usize| level.textures[index].clone();
    let WorldKind::Enclosed { height, wall_quads, ground_quads, walls, roof } = world.kind else {
        return Vec::new();
    };
    let (half, up) = (world.size / 2.0, Vec3::Y * height);
    let grid = |name, origin, across, along, count, image| {
        MeshBuilder::default().grid(origin, across, along, count).model(name, texture(image))
    };
    let corner = Vec3::new(-half, 0.0, half);
    let across = Vec3::X * world.size;
    let away = Vec3::NEG_Z * world.size;
    let sides = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X].map(|outward| {
        let right = outward.cross(Vec3::Y);
        grid("wall", (outward - right) * half, right * world.size, up, wall_quads, walls)
    });
    let roof = roof.map(|roof| grid("roof", corner + away + up, across, -away, ground_quads, roof));
    sides
        .into_iter()
        .chain([grid("ground", corner, across, away, ground_quads, world.texture)])
        .chain(roof)
        .collect()
}

/// One fence section, which runs along -Z from its post.
pub fn fence_model() -> Model {
    let mut mesh = MeshBuilder::default();
    mesh.albedo([0.95, 0.92, 0.85]).lathe(&[[0.13, -0.6], [0.13, 1.35], [0.0, 1.5]], 4);
    for height in [0.5, 1.05] {
        mesh.set_transform(
            glam::Affine3A::from_translation(Vec3::Y * height)
                * glam::Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        );
        mesh.lathe(&[[0.08, 0.0], [0.08, FENCE_LENGTH]], 4);
    }
    mesh.model("boundary fence", None)
}

/// Marks the boundary of an open world. It does not run up a cliff, where a section would be a giant.
pub fn fence_poses(world: &World) -> Vec<Pose> {
    let count = (world.size / FENCE_LENGTH).round().clamp(1.0, MAX_FENCES_PER_SIDE) as usize;
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(|outward| {
        let post = move |i: usize| {
            let at =
                (outward + outward.perp() * (2.0 * i as f32 / count as f32 - 1.0)) * (world.size / 2.0 + 0.1);
            let at = Vec3::new(at.x, 0.0, at.y);
            at.with_y(world.ground_height(at))
        };
        (0..count).filter_map(move |i| {
            let span = post(i + 1) - post(i);
            let rotation = Aim::along(span).rotation();
            let pose = Pose { position: post(i), rotation, scale: span.length() / FENCE_LENGTH };
            (span.y.abs() < span.with_y(0.0).length()).then_some(pose)
        })
    });
    sides.collect()
}

#[test]
fn the_fence_stops_at_a_cliff() {
    let poses = fence_poses(crate::game::testing::load_built_in("gorge").level.world.as_ref().unwrap());
    assert!(poses.len() > 300 && poses.iter().all(|pose| pose.scale < 1.5));
}
