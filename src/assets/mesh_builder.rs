//! Builds meshes from primitives, for the level's own geometry, fighters, rockets and the generated models.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::{Material, Model, Submesh, Texture, Vertex, linear_from_srgb, pack_colour};
use crate::geom::{Aabb, Triangle};

/// A shape uses the colour, transform and tile size that are set when it is added.
pub struct MeshBuilder {
    pub corners: Vec<Vertex>,
    pub colour: [u8; 4],
    pub transform: Affine3A,
    /// Metres covered by one repeat of the texture, on shapes that project it.
    pub tile: f32,
}

impl Default for MeshBuilder {
    fn default() -> Self {
        Self {
            corners: Vec::new(),
            colour: pack_colour(Vec3::ONE, 0.0),
            transform: Affine3A::IDENTITY,
            tile: 1.0,
        }
    }
}

impl MeshBuilder {
    pub fn albedo(&mut self, srgb: [f32; 3]) -> &mut Self {
        self.colour = pack_colour(linear_from_srgb(srgb.into()), 0.0);
        self
    }

    pub fn emissive(&mut self, srgb: [f32; 3]) -> &mut Self {
        self.colour = pack_colour(linear_from_srgb(srgb.into()), 1.0);
        self
    }

    pub fn set_transform(&mut self, transform: Affine3A) -> &mut Self {
        self.transform = transform;
        self
    }

    fn push(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        let normal_matrix = self.transform.matrix3.inverse().transpose();
        let position = self.transform.transform_point3(position);
        let normal = (normal_matrix * normal).normalize();
        self.corners.push(Vertex { position, normal, uv, colour: self.colour });
    }

    /// A flat convex polygon, counter-clockwise from its front, with the texture projected on it.
    pub fn polygon(&mut self, points: &[Vec3]) -> &mut Self {
        let normal = Triangle([points[0], points[1], points[2]]).scaled_normal().normalize_or(Vec3::Y);
        let across = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let down = across.cross(normal);
        for i in 2..points.len() {
            for at in [points[0], points[i - 1], points[i]] {
                self.push(at, normal, Vec2::new(at.dot(across), at.dot(down)) / self.tile);
            }
        }
        self
    }

    /// `count` quads that each span the whole texture, facing along `across × up`.
    pub fn grid(&mut self, origin: Vec3, across: Vec3, up: Vec3, count: [u32; 2]) -> &mut Self {
        let normal = across.cross(up).normalize();
        for (column, row) in (0..count[1]).flat_map(|row| (0..count[0]).map(move |column| (column, row))) {
            for (s, t) in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] {
                let along = |side: Vec3, step: u32, steps: u32| side * (step as f32 / steps as f32);
                let at = origin + along(across, column + s, count[0]) + along(up, row + t, count[1]);
                self.push(at, normal, Vec2::new(s as f32, 1.0 - t as f32));
            }
        }
        self
    }

    pub fn cuboid(&mut self, min: impl Into<Vec3>, max: impl Into<Vec3>) -> &mut Self {
        let corners = Aabb::around([min.into(), max.into()]).corners();
        for face in Aabb::FACES {
            self.polygon(&face.map(|corner| corners[corner]));
        }
        self
    }

    /// Revolves a profile of `[radius, height]` points, from the bottom up, around the Y axis. It is smooth
    /// around, and sharp at each point of the profile.
    pub fn lathe(&mut self, profile: &[[f32; 2]], sides: u32) -> &mut Self {
        for pair in profile.windows(2) {
            let (low, high) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
            let normal = -(high - low).perp();
            self.band([(low, normal), (high, normal)], sides);
        }
        self
    }

    /// A unit sphere, with the texture wrapped around it once.
    pub fn sphere(&mut self, sides: u32) -> &mut Self {
        let rings = sides / 2;
        let first = self.corners.len();
        let ring = |i: u32| {
            let (sin, cos) = libm::sincosf(PI * i as f32 / rings as f32);
            let at = Vec2::new(if i.is_multiple_of(rings) { 0.0 } else { sin }, -cos);
            (at, at)
        };
        for i in 0..rings {
            self.band([ring(i), ring(i + 1)], sides);
        }
        for corner in &mut self.corners[first..] {
            corner.uv = corner.uv * self.tile * Vec2::new(1.0, 0.5) + Vec2::new(0.0, 0.5);
        }
        self
    }

    /// The surface between two rings, each a point of a profile and the normal there.
    fn band(&mut self, rings: [(Vec2, Vec2); 2], sides: u32) {
        let halves = [(0, [(0, 0), (1, 0), (1, 1)]), (1, [(0, 0), (1, 1), (0, 1)])];
        for side in 0..sides {
            for (_, half) in halves.iter().filter(|&&(base, _)| rings[base].0.x > 0.0) {
                for &(step, ring) in half {
                    let turn = (side + step) as f32 / sides as f32;
                    let around = Vec2::from_angle(-TAU * ((side + step) % sides) as f32 / sides as f32);
                    let spin = |point: Vec2| (around * point.x).extend(point.y).xzy();
                    let (point, normal) = rings[ring];
                    self.push(spin(point), spin(normal), Vec2::new(turn, -point.y) / self.tile);
                }
            }
        }
    }

    pub fn submesh(&self, texture: Option<Arc<Texture>>) -> Submesh {
        Submesh::from_corners(&self.corners, Material::textured(texture))
    }

    pub fn model(&self, name: &str, texture: Option<Arc<Texture>>) -> Model {
        Model { name: name.to_owned(), submeshes: vec![self.submesh(texture)], rig: None }
    }
}
