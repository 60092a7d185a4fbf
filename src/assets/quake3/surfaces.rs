//! What is drawn: faces, gathered into a submesh for each material.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::bsp::{Corner, Face, in_metres, turned};
use super::light::brightened;
use super::materials::{Materials, Paint};
use crate::assets::{Submesh, Vertex, VertexExtras};

/// In metres: how far a decal stands off its wall.
const DECAL_LIFT: f32 = 0.008;

/// By whether it is sky, which all else hides, and then by shader and whether it has a lightmap.
#[derive(Default)]
pub struct Surfaces(BTreeMap<(bool, u32, bool), Submesh>);

impl Surfaces {
    pub fn add(
        &mut self,
        face: &Face,
        (corners, indices): (&[Corner], &[u32]),
        offset: Vec3,
        materials: &mut Materials,
    ) {
        let tile = materials.atlas.tile(face.lightmap);
        let Some(Paint { material, is_decal, is_billboard, is_sky }) =
            materials.paint(face.shader, tile.is_some())
        else {
            return;
        };
        let new = || Submesh { material: material.clone(), ..Submesh::default() };
        let submesh = self.0.entry((*is_sky, face.shader, tile.is_some())).or_insert_with(new);
        let first = submesh.vertices.len();
        submesh.indices.extend(indices.iter().map(|index| index + first as u32));
        submesh.streams.extras.per_vertex = 1;
        for corner in corners {
            let (normal, [red, green, blue, alpha]) =
                (turned(corner.normal).normalize_or(Vec3::Y), corner.colour);
            let position =
                in_metres(corner.position) + offset + normal * if *is_decal { DECAL_LIFT } else { 0.0 };
            submesh.vertices.push(Vertex {
                position,
                normal,
                uv: corner.uv,
                colour: brightened([red, green, blue], 0),
            });
            // A shader that names its own lightmap takes the coordinates as they are.
            let second_uv = tile.map_or(corner.lightmap_uv, |tile| tile.transform_point2(corner.lightmap_uv));
            submesh.streams.extras.items.push(VertexExtras { second_uv, opacity: f32::from(alpha) / 255.0 });
        }
        if *is_billboard {
            submesh.vertices[first..].chunks_mut(4).for_each(gather_to_middle);
        }
    }

    pub fn finish(self) -> Vec<Submesh> {
        self.0.into_values().filter(|submesh| !submesh.indices.is_empty()).collect()
    }
}

/// Makes a quad a billboard, as [`Layers`](crate::assets::Layers) describes it.
fn gather_to_middle(quad: &mut [Vertex]) {
    let middle = quad.iter().map(|it| it.position).sum::<Vec3>() / quad.len() as f32;
    let middle_uv = quad.iter().map(|it| it.uv).sum::<Vec2>() / quad.len() as f32;
    let half_side = quad[0].position.distance(middle) * std::f32::consts::FRAC_1_SQRT_2;
    for vertex in quad {
        let side = (vertex.uv - middle_uv).signum();
        let normal = (side * Vec2::new(half_side, -half_side)).extend(0.0);
        *vertex = Vertex { position: middle, normal, uv: side / 2.0 + 0.5, ..*vertex };
    }
}
