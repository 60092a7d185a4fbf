//! A small software rasteriser, which shows what can be seen of a model from one direction.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{AlphaMode, Material, Model, Texture};
use crate::geom::Aim;

/// The width of a tile, in texels.
pub const SIDE: u32 = 32;

/// What is seen at a point. It is premultiplied by the coverage, so that it can be averaged.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// With how far it is unlit in W.
    pub colour: Vec4,
    /// With the coverage in W.
    pub normal: Vec4,
    /// The index of the face, and whether this is its back.
    pub face: Option<(usize, bool)>,
}

/// A triangle of one colour. `normals` are its corners'.
pub struct Face<'a> {
    corners: [Vec3; 3],
    normals: Mat3,
    colour: Vec4,
    cut_out: Option<(&'a Material, [Vec2; 3], f32)>,
}

/// In units of the bounding sphere.
pub fn faces(model: &Model, centre: Vec3, radius: f32) -> Vec<Face<'_>> {
    let faces = model.faces(model.rest_pose()).map(|(submesh, face)| {
        let (material, uvs) = (&submesh.material, face.map(|corner| corner.uv));
        let (middle, footprint) = Texture::footprint_of(uvs);
        let colours = face.iter().map(|corner| material.distant_colour(middle, footprint, corner.colour));
        Face {
            corners: face.map(|corner| (corner.position - centre) / radius),
            normals: Mat3::from_cols(face[0].normal, face[1].normal, face[2].normal),
            colour: colours.sum::<Vec4>() / 3.0,
            cut_out: match material.alpha_mode {
                AlphaMode::Opaque => None,
                AlphaMode::Mask(cutoff) => Some((material, uvs, cutoff)),
                AlphaMode::Blend => Some((material, uvs, 0.5)),
            },
        }
    });
    faces.collect()
}

/// One tile, with a depth buffer and an orthographic view.
pub fn rasterise(faces: &[Face], view: Aim) -> Vec<Sample> {
    let (ahead, right) = (view.direction(), view.right());
    let to_view = Mat3::from_cols(right, right.cross(ahead), -ahead).transpose();
    let mut tile = vec![(f32::MIN, Sample::default()); (SIDE * SIDE) as usize];
    for (index, face) in faces.iter().enumerate() {
        let corners = face.corners.map(|corner| to_view * corner);
        let [a, b, c] = corners.map(|at| (Vec2::new(at.x, -at.y) + 1.0) * (SIDE as f32 / 2.0) - 0.5);
        let low = a.min(b).min(c).ceil().as_uvec2();
        let high = (a.max(b).max(c) + 1.0).as_uvec2().min(glam::UVec2::splat(SIDE));
        let area = (b - a).perp_dot(c - a);
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let pixel = Vec2::new(x as f32, y as f32);
            let (a, b, c) = (a - pixel, b - pixel, c - pixel);
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            let height = weights.dot(Vec3::from(corners.map(|corner| corner.z)));
            let texel = &mut tile[(y * SIDE + x) as usize];
            let is_solid = |(material, [u, v, w], cutoff): (&Material, [Vec2; 3], f32)| {
                material.alpha_at(u * weights.x + v * weights.y + w * weights.z) >= cutoff
            };
            if weights.cmpge(Vec3::ZERO).all() && height > texel.0 && face.cut_out.is_none_or(is_solid) {
                // Y is down in the tile, so a back face has a positive area.
                let normal = (to_view * (face.normals * weights)).normalize_or_zero() * -area.signum();
                *texel = (
                    height,
                    Sample {
                        colour: face.colour,
                        normal: normal.xyz().extend(1.0),
                        face: Some((index, area > 0.0)),
                    },
                );
            }
        }
    }
    tile.into_iter().map(|(_, sample)| sample).collect()
}
