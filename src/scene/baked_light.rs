//! Fills an irradiance volume from a level's own light grid.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::irradiance::{BrickTree, CUBE_FACES, IrradianceVolume, Node};
use crate::assets::LightGrid;
use crate::geom::{Aabb, Pose};

/// Past this many, the cells are made wider. A brick takes 192 bytes.
const MAX_CELLS: f32 = 100_000.0;
/// The square root of the most light that is kept.
const MAX_ROOT: f32 = 1.25;
const NORMALS: [Vec3; CUBE_FACES] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

type Cube = [[u8; 4]; CUBE_FACES];

fn point_of(index: u32, size: UVec3) -> UVec3 {
    UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
}

/// `pose` places the grid in the level.
pub fn volume_of(grid: &LightGrid, pose: Pose) -> IrradianceVolume {
    let own = Aabb { min: grid.origin, max: grid.origin + grid.spacing * (grid.size - 1).as_vec3() };
    let mut unit = grid.spacing.min_element() * pose.scale;
    let bounds = pose.box_to_world(own).grown(2.0 * unit);
    let cells = |unit: f32| (bounds.size() / unit).ceil().max(Vec3::ONE);
    while cells(unit).element_product() > MAX_CELLS {
        unit *= 1.25;
    }
    let (size, corners) = (cells(unit).as_uvec3(), cells(unit).as_uvec3() + 1);
    let cube_at = |index: u32| -> Option<Cube> {
        let probe = grid.probe_at(pose.to_local(bounds.min + point_of(index, corners).as_vec3() * unit))?;
        let texel =
            |root: Vec3| (root * (255.0 / MAX_ROOT)).extend(255.0).to_array().map(|channel| channel as u8);
        Some(NORMALS.map(|normal| texel(probe.light_on(pose.rotation.conjugate() * normal))))
    };
    let cubes: Vec<_> = (0..corners.element_product()).into_par_iter().map(cube_at).collect();

    // All the cells that are deep in walls share the first brick.
    let mut bricks = vec![[[[48, 48, 48, 255]; CUBE_FACES]; 8]];
    let nodes = (0..size.element_product()).map(|index| {
        let found: [_; 8] = std::array::from_fn(|corner| {
            let at = point_of(index, size) + point_of(corner as u32, UVec3::splat(2));
            cubes[(at.x + corners.x * (at.y + corners.y * at.z)) as usize]
        });
        let Some(&any) = found.iter().flatten().next() else { return Node::brick(0, 0) };
        bricks.push(found.map(|cube| cube.unwrap_or(any)));
        Node::brick(0, bricks.len() - 1)
    });
    let nodes = nodes.collect();
    let tree = BrickTree {
        origin: bounds.min,
        unit,
        fade: unit,
        grid_size: size,
        grid_level: 0,
        grid_start: 0,
        nodes,
    };
    let mut volume = IrradianceVolume::new(tree, bricks.len(), MAX_ROOT * MAX_ROOT);
    for (index, brick) in bricks.iter().enumerate() {
        for (corner, face) in (0..8).flat_map(|corner| (0..CUBE_FACES).map(move |face| (corner, face))) {
            volume.texels[IrradianceVolume::texel_index(index, face, corner)] = brick[corner][face];
        }
    }
    volume
}
