//! Signed distance fields (SDFs), meshed with surface nets.

use bunnyroids::Vertex;
use fast_surface_nets::ndshape::{RuntimeShape, Shape};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{Quat, Vec3};
use meshopt::SimplifyOptions;

#[derive(Clone, Copy)]
pub struct Ellipsoid {
    pub centre: Vec3,
    pub radii: Vec3,
    pub rotation: Quat,
}

impl Ellipsoid {
    pub const fn new(centre: [f32; 3], radii: [f32; 3]) -> Self {
        Self { centre: Vec3::from_array(centre), radii: Vec3::from_array(radii), rotation: Quat::IDENTITY }
    }

    /// An approximate signed distance: exact on the surface, and close near it.
    pub fn distance(&self, at: Vec3) -> f32 {
        let unit = self.rotation.inverse() * (at - self.centre) / self.radii;
        unit.length() * (unit.length() - 1.0) / (unit / self.radii).length().max(1e-9)
    }
}

/// The union of two distances, with a fillet `width` wide.
pub fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / width).max(0.0);
    a.min(b) - overlap * overlap * width / 4.0
}

pub type Sdf = fn(Vec3) -> f32;

pub fn normal(sdf: Sdf, at: Vec3) -> Vec3 {
    Vec3::from(Vec3::AXES.map(|axis| sdf(at + axis * 0.004) - sdf(at - axis * 0.004))).normalize()
}

/// 1 in the open, and less in a crease.
pub fn ambient_occlusion(sdf: Sdf, at: Vec3) -> f32 {
    let outward = normal(sdf, at);
    let clear = |reach: f32| (sdf(at + outward * reach) / reach).clamp(0.0, 1.0);
    [0.02, 0.045, 0.08, 0.13].map(clear).into_iter().sum::<f32>() / 4.0
}

/// Meshes a shape that stands on the origin and is about 1 tall, as the corners of about `triangles`
/// triangles. They are smallest where the shape bends or its sRGB colour changes.
pub fn mesh(sdf: Sdf, colour: fn(Vec3) -> Vec3, triangles: usize) -> Vec<Vertex> {
    const CELL: f32 = 0.008;
    let (low, size) = (Vec3::new(-0.4, -0.028, -0.48), [101, 136, 121]);
    let grid = RuntimeShape::<u32, 3>::new(size);
    let sample = |i| sdf(low + Vec3::from(grid.delinearize(i).map(|step| step as f32)) * CELL);
    let samples: Vec<f32> = (0..grid.size()).map(sample).collect();
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(&samples, &grid, [0; 3], size.map(|count| count - 1), &mut net);

    let positions: Vec<Vec3> = net.positions.iter().map(|&at| low + Vec3::from(at) * CELL).collect();
    let attributes: Vec<[Vec3; 2]> = positions.iter().map(|&at| [normal(sdf, at), colour(at)]).collect();
    let indices = meshopt::simplify_with_attributes_and_locks(
        &net.indices,
        &meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&positions), 12, 0).expect("three floats each"),
        bytemuck::cast_slice(&attributes),
        &[0.1, 0.1, 0.1, 0.3, 0.3, 0.3],
        size_of::<[Vec3; 2]>(),
        &vec![false; positions.len()],
        3 * triangles,
        1.0,
        SimplifyOptions::None,
        None,
    );
    let corner = |index: u32| {
        let [normal, colour] = attributes[index as usize];
        let colour = crate::obj::packed(colour);
        Vertex { position: positions[index as usize], normal, colour, ..Vertex::default() }
    };
    indices.into_iter().map(corner).collect()
}
