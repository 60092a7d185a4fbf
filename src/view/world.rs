//! The meshes for a level's `world` line: ground, walls, roof and the fence of an open world.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::assets::{Material, MeshBuilder, Model, Submesh, Texture, Vertex, pack_colour};
use crate::geom::{Aim, Pose};
use crate::level::{Level, Terrain, World, WorldKind};

/// Open ground is split into this many pieces per side, which are culled separately.
const GROUND_PIECES: usize = 4;
const FENCE_LENGTH: f32 = 4.0;
const MAX_FENCES_PER_SIDE: f32 = 600.0;

pub fn models(world: &World, level: &Level) -> Vec<Model> {
    let texture = |index: usize| level.textures[index].clone();
    let WorldKind::Enclosed { height, wall_quads, ground_quads, walls, roof } = world.kind else {
        return open_ground(world, level.lighting.fog, texture(world.texture));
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

/// The coordinates of the ground mesh's grid lines, the same for X and Z. They follow the terrain's cells inside
/// the boundary, then spread geometrically out to the fog distance.
fn grid_lines(world: &World, fog: f32) -> Vec<f32> {
    let (cell, reach) =
        world.terrain.as_ref().map_or((world.size / 8.0, 4), |terrain| (terrain.cell, terrain.reach));
    let mut outward: Vec<f32> = (1..=reach).map(|step| step as f32 * cell).collect();
    let (mut step, end) = (cell, world.size / 2.0 + fog.min(3000.0));
    while let Some(&last) = outward.last().filter(|&&last| last < end) {
        step *= 1.4;
        outward.push(last + step);
    }
    outward.iter().rev().map(|line| -line).chain([0.0]).chain(outward.iter().copied()).collect()
}

fn open_ground(world: &World, fog: f32, texture: Option<Arc<Texture>>) -> Vec<Model> {
    let lines = grid_lines(world, fog);
    let vertex = |x: usize, z: usize| {
        let at = Vec3::new(lines[x], 0.0, lines[z]);
        let slope =
            |axis: Vec3| (world.ground_height(at + axis * 2.0) - world.ground_height(at - axis * 2.0)) / 4.0;
        let position = at.with_y(world.ground_height(at));
        // Low ground is tinted greener, which makes the relief visible.
        let lushness = if world.terrain.is_some() { (0.4 - 0.2 * position.y).clamp(0.0, 1.0) } else { 0.0 };
        let colour = pack_colour(Vec3::ONE.lerp(Vec3::new(0.62, 0.82, 0.68), lushness), 0.0);
        Vertex {
            position,
            normal: Vec3::new(-slope(Vec3::X), 1.0, -slope(Vec3::Z)).normalize(),
            uv: at.xz() / world.tile,
            colour,
        }
    };
    let cells = lines.len() - 1;
    let piece = |i: usize| {
        let [xs, zs] = [i % GROUND_PIECES, i / GROUND_PIECES]
            .map(|k| k * cells / GROUND_PIECES..(k + 1) * cells / GROUND_PIECES);
        let vertices = (xs.start..=xs.end)
            .flat_map(|x| (zs.start..=zs.end).map(move |z| (x, z)))
            .map(|(x, z)| vertex(x, z));
        let (columns, rows) = (xs.len(), zs.len());
        let corners = |cell: usize| {
            Terrain::CELL
                .as_flattened()
                .iter()
                .map(move |(x, z)| ((cell / rows + x) * (rows + 1) + cell % rows + z) as u32)
        };
        let submesh = Submesh {
            vertices: vertices.collect(),
            indices: (0..columns * rows).flat_map(corners).collect(),
            material: Material::textured(texture.clone()),
            ..Submesh::default()
        };
        Model { name: "ground".to_owned(), submeshes: vec![submesh], rig: None }
    };
    (0..GROUND_PIECES * GROUND_PIECES).map(piece).collect()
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

/// Marks the boundary of an open world.
pub fn fence_poses(world: &World) -> Vec<Pose> {
    let count = (world.size / FENCE_LENGTH).round().clamp(1.0, MAX_FENCES_PER_SIDE) as usize;
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(|outward| {
        let post = move |i: usize| {
            let at =
                (outward + outward.perp() * (2.0 * i as f32 / count as f32 - 1.0)) * (world.size / 2.0 + 0.1);
            let at = Vec3::new(at.x, 0.0, at.y);
            at.with_y(world.ground_height(at))
        };
        (0..count).map(move |i| {
            let span = post(i + 1) - post(i);
            let rotation = Aim::along(span).rotation();
            Pose { position: post(i), rotation, scale: span.length() / FENCE_LENGTH }
        })
    });
    sides.collect()
}
