//! A box of water: its mesh, and the tint of the picture inside it.

use std::sync::Arc;

use egui::{Color32, Painter, Rgba};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::assets::{
    AlphaMode, Material, MeshBuilder, Model, Prop, Shading, Sides, Submesh, Vertex, pack_colour,
};
use crate::geom::{Aabb, Heightfield, Ray, from_xz};
use crate::level::{Level, Water};

/// The surface is a grid whose vertices hold the depth, so that it clears toward a shore. A cell is at least this many
/// metres wide, and all the water of a level has at most so many.
const CELL: f32 = 2.0;
const MAX_CELLS: f32 = 20_000.0;
/// In metres. `shaders/water.frag` draws all deeper water alike.
const DEEP: f32 = 3.0;

/// It is negative where the terrain is above the surface.
fn depth_at(at: Vec3, water: &Water, level: &Level) -> f32 {
    let over_terrain = level.world.as_ref().map_or(DEEP, |world| at.y - world.ground_height(at));
    // A point in a wall or under a pier stands for the water beside it.
    let bed =
        level.collision.cast(Ray { from: at, delta: Vec3::NEG_Y * DEEP }).filter(|hit| hit.fraction > 0.0);
    bed.map_or(DEEP, |hit| hit.fraction * DEEP).min(over_terrain).min(water.bounds.size().y)
}

/// `None` if it is all under the ground, or is not ours to draw.
pub fn prop(water: &Water, level: &Level) -> Option<Arc<Prop>> {
    if !water.has_surface {
        return None;
    }
    let (bounds, colour) = (water.bounds, pack_colour(water.colour, 0.0));
    let area: f32 = level.triggers.waters.iter().map(|it| it.bounds.size().xz().element_product()).sum();
    let cells = (bounds.size().xz() / CELL.max((area / MAX_CELLS).sqrt()))
        .ceil()
        .clamp(Vec2::ONE, Vec2::splat(256.0));
    let (columns, rows) = (cells.x as usize, cells.y as usize);
    let grid = (0..=rows).flat_map(|z| (0..=columns).map(move |x| Vec2::new(x as f32, z as f32)));
    let mut vertices = Vec::from_iter(grid.map(|at| {
        let position = from_xz(bounds.min.xz() + bounds.size().xz() * at / cells).with_y(bounds.max.y);
        Vertex { position, normal: Vec3::Y, uv: Vec2::X * depth_at(position, water, level), colour }
    }));
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let triangles = cells.flat_map(|(column, row)| {
        Heightfield::CELL.map(|half| half.map(|(x, z)| (row + z) * (columns + 1) + column + x))
    });
    let wet = triangles.filter(|corners| corners.iter().any(|&corner| vertices[corner].uv.x > -DEEP / 4.0));
    let mut indices = Vec::from_iter(wet.flatten().map(|index| index as u32));
    if indices.is_empty() {
        return None;
    }
    // Its sides show only where nothing holds it in.
    let mut sides = MeshBuilder::default();
    for face in Aabb::FACES.map(|face| face.map(|corner| bounds.corners()[corner])) {
        let middle = face.iter().sum::<Vec3>() / 4.0;
        let outside = middle.with_y(bounds.max.y - 0.05) + (middle - bounds.centre()).normalize() * 0.05;
        let is_held = level.collision.contains(outside) || level.triggers.water_surface(outside).is_some();
        if face[0].y != face[2].y && !is_held {
            sides.polygon(&face);
        }
    }
    let sides = sides.submesh(None);
    indices.extend(sides.indices.iter().map(|index| index + vertices.len() as u32));
    vertices.extend(sides.vertices.iter().map(|&vertex| Vertex { uv: Vec2::X * DEEP, colour, ..vertex }));
    let material = Material {
        shading: Shading::Water,
        alpha_mode: AlphaMode::Blend,
        opacity: 0.4,
        sides: Sides::Both,
        ..Material::default()
    };
    let submeshes = vec![Submesh { vertices, indices, material, ..Submesh::default() }];
    Some(Arc::new(Prop {
        casts_shadow: false,
        ..Prop::plain(Model { name: "water".to_owned(), submeshes, rig: None })
    }))
}

/// Tints the whole picture while the eye is in water, and more so the deeper it is.
pub fn paint_tint(painter: &Painter, eye: Vec3, level: &Level) {
    if let Some(water) = level.triggers.waters.iter().find(|it| it.bounds.distance_to(eye) == 0.0) {
        let Vec3 { x, y, z } = water.colour;
        let opacity = (0.5 + 0.04 * (water.bounds.max.y - eye.y)).min(0.75);
        painter.rect_filled(
            painter.clip_rect(),
            0.0,
            Color32::from(Rgba::from_rgb(x, y, z)).gamma_multiply(opacity),
        );
    }
}
