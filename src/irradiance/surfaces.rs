//! The scenery as light meets it: coarse triangles of one colour each, in one BVH.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use crate::assets::{AlphaMode, Submesh, Texture, Vertex, unpack_colour};
use crate::geom::{Aabb, Bvh, Polygon, Ray, Triangle, spread_over_sphere};
use crate::scene::{MeshInstance, Scenery, StaticScene};

/// In metres. A smaller object neither shades nor bounces.
const MIN_SIZE: f32 = 0.45;
/// How far a level of detail may stray from what is drawn, in metres. The first that fits `MAX_REPEATED` is taken.
const ERRORS: [f32; 4] = [0.04, 0.15, 0.5, f32::INFINITY];
/// The triangles of meshes that are placed more than once. Past this, the smallest objects are left out.
const MAX_REPEATED: usize = 600_000;
/// No more facets than this are looked at in one box, so that a heap of them takes no longer than a dense mesh.
const MAX_WITHIN: usize = 4096;
/// With more, light would not fade as it bounces.
const MAX_ALBEDO: f32 = 0.9;
/// Few rays find a small, bright surface, so more than this would show as blotches.
const MAX_EMITTED: f32 = 8.0;
/// In metres. No ray goes further.
pub const HORIZON: f32 = 4000.0;
/// How many rays tell whether a point is inside something.
const FEELERS: usize = 16;
/// In metres. The mean distance to the walls of the smallest room.
const MIN_ROOM: f32 = 0.8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub albedo: Vec3,
    pub emitted: Vec3,
    /// The share of light that it stops.
    pub opacity: f32,
    /// 1 or 2.
    pub sides: u32,
}

impl Facet {
    pub fn normal(&self) -> Vec3 {
        Triangle(self.corners).scaled_normal().normalize_or(Vec3::Y)
    }

    /// Whether it can part the light on one side from that on the other.
    pub fn is_wall(&self) -> bool {
        self.opacity > 0.9
    }

    pub fn only_glows(&self) -> bool {
        self.albedo == Vec3::ZERO && self.emitted != Vec3::ZERO
    }

    /// Möller and Trumbore's test. The triangle is a little enlarged, so that no ray slips between two.
    #[inline]
    fn crossed_by(&self, ray: Ray) -> Option<f32> {
        const SLACK: f32 = 1e-4;
        let [a, b, c] = self.corners;
        let (to_b, to_c, to_ray) = (b - a, c - a, ray.from - a);
        let (p, q) = (ray.delta.cross(to_c), to_ray.cross(to_b));
        let [u, v, fraction] = (Vec3::new(to_ray.dot(p), ray.delta.dot(q), to_c.dot(q)) / to_b.dot(p)).into();
        (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && fraction > 0.0).then_some(fraction)
    }

    /// In its model's space.
    fn of(submesh: &Submesh, face: [Vertex; 3]) -> Self {
        let (material, uvs) = (&submesh.material, face.map(|corner| corner.uv));
        let (middle, footprint) = Texture::footprint_of(uvs);
        let (mut albedo, mut emitted) = (Vec3::ZERO, Vec3::ZERO);
        for Vertex { colour, .. } in face {
            let ((paint, glow), unlit) =
                (material.mean_colours(middle, footprint, colour), f32::from(colour[3]) / 255.0);
            albedo += paint * (1.0 - unlit) / 3.0;
            emitted += (glow + paint * unlit) / 3.0;
        }
        let mean_alpha = |coverage: &dyn Fn(f32) -> f32| {
            let weights = spread_over_sphere(16).map(|it| it.abs() / it.abs().element_sum());
            weights
                .map(|it| coverage(material.alpha_at(uvs[0] * it.x + uvs[1] * it.y + uvs[2] * it.z)))
                .sum::<f32>()
                / 16.0
        };
        Self {
            corners: face.map(|corner| corner.position),
            albedo: albedo.min(Vec3::splat(MAX_ALBEDO)),
            emitted: emitted.min(Vec3::splat(MAX_EMITTED)),
            opacity: match submesh.alpha_mode() {
                AlphaMode::Opaque => 1.0,
                AlphaMode::Mask(cutoff) => mean_alpha(&|alpha| f32::from(alpha >= cutoff)),
                AlphaMode::Blend => mean_alpha(&|alpha| alpha),
            },
            sides: if material.sides.has_back() { 2 } else { 1 },
        }
    }
}

/// A submesh that stays still, with the instances that show it.
struct Part<'a> {
    submesh: &'a Submesh,
    instances: Arc<[&'a MeshInstance]>,
    size: f32,
}

impl<'a> Part<'a> {
    fn all(scenery: &'a Scenery, error: f32) -> impl Iterator<Item = Self> {
        let side = scenery.prop.size.max_element();
        // What is wholly unlit is a lamp's globe, and the lamp gives its light.
        let counts =
            |it: &&MeshInstance| (!scenery.is_object || it.scale * side >= MIN_SIZE) && it.tint[3] < u8::MAX;
        let instances: Arc<[_]> = scenery.instances.iter().filter(counts).collect();
        let scale = instances.iter().map(|it| it.scale).fold(f32::MIN_POSITIVE, f32::max);
        // A house that is placed a few times keeps its walls, whatever a forest has to give up.
        let error = if instances.len() < 8 { ERRORS[0] } else { error };
        // All but the first LOD know which parts of an OBJ model are solid, so the second is worth a little more error.
        let [fine, coarse] =
            [error, error.max(ERRORS[1])].map(|error| scenery.prop.lod_within(error / scale));
        // The ground's coarser LODs do not meet their neighbours.
        let model = &scenery.prop.lods[if scenery.is_object { fine.max(coarse.min(1)) } else { 0 }].model;
        let still = model.submeshes.iter().filter(|it| !it.is_animated());
        still.map(move |submesh| Self { submesh, instances: instances.clone(), size: side * scale })
    }

    fn repeated_triangles(&self) -> usize {
        match self.submesh.copies() * self.instances.len() {
            1 => 0,
            count => count * self.submesh.indices.len() / 3,
        }
    }

    fn facets(&self) -> Vec<Facet> {
        let Self { submesh, ref instances, .. } = *self;
        let mut facets = Vec::new();
        for copy in (0..submesh.copies()).filter(|_| !instances.is_empty()) {
            let vertices = submesh.posed(copy, &[]);
            for face in submesh.indices.as_chunks::<3>().0 {
                let facet = Facet::of(submesh, face.map(|index| vertices[index as usize]));
                facets.extend(instances.iter().map(|instance| {
                    let (pose, tint) = (instance.pose(), unpack_colour(instance.tint));
                    let corners = facet.corners.map(|corner| pose.to_world(corner));
                    Facet { corners, albedo: facet.albedo * tint, emitted: facet.emitted * tint, ..facet }
                }));
            }
        }
        facets.retain(|it| it.opacity > 0.0 && Triangle(it.corners).scaled_normal().length().is_normal());
        facets
    }
}

pub fn facets(scene: &StaticScene) -> Vec<Facet> {
    let mut parts = Vec::new();
    for error in ERRORS {
        parts = scene.scenery.iter().flat_map(|scenery| Part::all(scenery, error)).collect();
        if parts.iter().map(Part::repeated_triangles).sum::<usize>() <= MAX_REPEATED {
            break;
        }
    }
    parts.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut room = MAX_REPEATED;
    parts.retain(|part| room.checked_sub(part.repeated_triangles()).map(|left| room = left).is_some());
    parts.par_iter().flat_map_iter(Part::facets).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Open,
    /// Among the backs of two-sided faces: in a room whose walls face outward, or inside a statue.
    Behind,
    Solid,
}

pub struct Surfaces {
    facets: Vec<Facet>,
    bvh: Bvh,
    feelers: [Vec3; FEELERS],
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub facet: &'a Facet,
    pub at: Vec3,
    /// It faces the ray.
    pub normal: Vec3,
    pub is_back: bool,
}

impl Hit<'_> {
    /// Whether it is a face that is never drawn, which only a point inside a solid sees.
    pub fn is_hidden(&self) -> bool {
        self.is_back && self.facet.sides == 1
    }
}

impl Surfaces {
    pub fn new(facets: Vec<Facet>) -> Self {
        let bvh = Bvh::new(facets.iter().map(|facet| Triangle(facet.corners).bounds()));
        let mut feelers = [Vec3::Y; FEELERS];
        feelers
            .iter_mut()
            .zip(spread_over_sphere(FEELERS))
            .for_each(|(feeler, direction)| *feeler = direction);
        Self { facets, bvh, feelers }
    }

    /// `stops` is given each facet that the ray crosses, and a number from 0 to 1 that is as good as random.
    #[inline]
    pub fn first(&self, ray: Ray, stops: impl Fn(&Facet, f32) -> bool) -> Option<Hit<'_>> {
        let (index, fraction) = self.bvh.cast_quickly(ray, |index| {
            let chance =
                |fraction: f32| (fraction.to_bits().wrapping_mul(0x9e37_79b1) >> 8) as f32 / (1 << 24) as f32;
            self.facets[index].crossed_by(ray).filter(|&it| stops(&self.facets[index], chance(it)))
        })?;
        let (facet, normal) = (&self.facets[index], self.facets[index].normal());
        let is_back = normal.dot(ray.delta) > 0.0;
        Some(Hit { facet, at: ray.at(fraction), normal: if is_back { -normal } else { normal }, is_back })
    }

    /// Leaves and glass stop their share of the rays.
    pub fn lit_by(&self, ray: Ray) -> Option<Hit<'_>> {
        self.first(ray, |facet, chance| chance < facet.opacity)
    }

    pub fn wall_between(&self, from: Vec3, to: Vec3) -> Option<Hit<'_>> {
        self.first(Ray::between(from, to), |facet, _| facet.is_wall())
    }

    /// The ends of some rays from a point, and how many meet a back face. `None` if it is inside a one-sided solid.
    fn feel(&self, from: Vec3) -> Option<([Vec3; FEELERS], usize)> {
        let hits = self.feelers.map(|direction| self.wall_between(from, from + direction * HORIZON));
        let count = |test: fn(&Hit) -> bool| hits.iter().flatten().filter(|hit| test(hit)).count();
        let (backs, met) = (count(|hit| hit.is_back), count(|_| true));
        // Under a one-sided canopy there is both ground and sky to see.
        let is_sheltered = met - backs >= FEELERS / 4 && FEELERS - met >= 2;
        let ends = std::array::from_fn(|i| hits[i].map_or(from + self.feelers[i] * HORIZON, |hit| hit.at));
        (is_sheltered || count(|hit| hit.is_hidden()) < FEELERS / 4).then_some((ends, backs))
    }

    /// The ends of some rays from a point, or `None` if it is inside something.
    pub fn surroundings(&self, point: Vec3) -> Option<[Vec3; FEELERS]> {
        let (first, backs) = self.feel(point)?;
        // The back of a two-sided face may be a room's wall, but not if there is no room to stand. A few steps lead
        // out of a room's corner.
        let (mut from, mut ends) = (point, first);
        for _ in 0..4 {
            if backs <= FEELERS / 2
                || ends.iter().map(|end| end.distance(from)).sum::<f32>() > MIN_ROOM * FEELERS as f32
            {
                return Some(first);
            }
            from =
                from.midpoint(ends.into_iter().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))?);
            (ends, _) = self.feel(from)?;
        }
        None
    }

    /// Most points are in the open, and the first few rays tell that.
    pub fn place_of(&self, point: Vec3) -> Place {
        let sees_back = |direction: &&Vec3| {
            self.wall_between(point, point + *direction * HORIZON).is_some_and(|hit| hit.is_back)
        };
        match self.feelers.iter().step_by(5).filter(sees_back).count() {
            0 => Place::Open,
            _ if self.surroundings(point).is_none() => Place::Solid,
            1 => Place::Open,
            _ => Place::Behind,
        }
    }

    /// Each facet that reaches into a box, with the part that lies within it.
    pub fn within(&self, region: Aabb) -> impl Iterator<Item = (&Facet, Polygon)> {
        let near = self.bvh.touching(region).take(MAX_WITHIN).map(|index| &self.facets[index]);
        near.filter_map(move |facet| Some((facet, Polygon(facet.corners.into()).within(region)?)))
    }
}
