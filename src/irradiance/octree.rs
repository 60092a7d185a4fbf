//! Divides a level into cells: small where surfaces meet, where ambient light changes quickly, and large in the air
//! and over open ground. So the work follows what a level holds, and not its size.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use super::cancellation::IsWanted;
use super::surfaces::Surfaces;
use crate::geom::{Aabb, Polygon};
use crate::scene::{BrickTree, Node};

/// Once a whole level would not fit in this, only its busiest cells are divided.
const MAX_CELLS: usize = 150_000;
/// The side of the smallest cell, in metres. Between these, it is a 32nd of the level.
const UNITS: [f32; 2] = [0.1, 0.5];
/// Along the longest side, in units. Past it, a float could not tell where in a cell a point is.
const MAX_UNITS: f32 = 8192.0;
const MAX_ROOTS_PER_SIDE: u32 = 8;
/// The volume is wider than the level by this share of its longest side, and fades out over that.
const MARGIN: f32 = 0.2;
/// In metres. It keeps probes off the round numbers where walls are, and puts some just above the ground.
const SHIFT: Vec3 = Vec3::new(0.0437, 0.0713, 0.0591);
/// A cell is divided if the surfaces around it depart from one sheet by this share of its face, or by this many
/// square metres. So a post is passed over, and a hut on a plain is not.
const BENT_SHARE: f32 = 0.3;
const BENT_AREA: f32 = 8.0;
/// The top of the tree is flattened into a grid of up to this many nodes for each cell, which saves a shader steps.
const GRID_NODES_PER_CELL: usize = 12;

#[derive(Clone, Copy)]
pub struct Cell {
    /// In units.
    pub min: UVec3,
    pub level: u32,
    /// Its place in the tree's nodes.
    pub node: usize,
}

fn octant(index: usize) -> UVec3 {
    UVec3::new(index as u32 & 1, index as u32 >> 1 & 1, index as u32 >> 2)
}

fn grid_cells(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |i| UVec3::new(i % size.x, i / size.x % size.y, i / (size.x * size.y)))
}

impl Cell {
    /// In units, and in the order of `Aabb::corners`.
    pub fn corners(self) -> [UVec3; 8] {
        std::array::from_fn(|corner| self.min + (octant(corner) << self.level))
    }

    pub fn bounds(self, tree: &BrickTree) -> Aabb {
        let [min, .., max] = self.corners().map(|corner| tree.origin + corner.as_vec3() * tree.unit);
        Aabb { min, max }
    }
}

pub struct Octree {
    /// Each cell's node is still to be written.
    pub tree: BrickTree,
    pub cells: Vec<Cell>,
}

impl Octree {
    pub fn new(surfaces: &Surfaces, bounds: Aabb, is_wanted: IsWanted) -> Option<Self> {
        let mut tree = roots(bounds);
        let root = |(cell, node)| Cell { min: cell << tree.grid_level, level: tree.grid_level, node };
        let (mut cells, mut smallest) =
            (Vec::new(), Vec::from_iter(grid_cells(tree.grid_size).zip(0..).map(root)));
        for level in (0..tree.grid_level).rev() {
            let measure = |cell: &Cell| is_wanted().then(|| busyness(surfaces, cell.bounds(&tree)));
            let measures: Vec<f32> = smallest.par_iter().map(measure).collect::<Option<_>>()?;
            let room = (MAX_CELLS - cells.len() - smallest.len()) / 7;
            let mut ranked = Vec::from_iter(measures.into_iter().zip(std::mem::take(&mut smallest)));
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (rank, (busyness, cell)) in ranked.into_iter().enumerate() {
                if busyness <= 1.0 || rank >= room {
                    cells.push(cell);
                    continue;
                }
                let first = tree.nodes.len();
                tree.nodes[cell.node] = Node::octants(cell.level, first);
                tree.nodes.resize(first + 8, Node::brick(level, 0));
                smallest.extend((0..8).map(|i| Cell {
                    min: cell.min + (octant(i) << level),
                    level,
                    node: first + i,
                }));
            }
        }
        cells.append(&mut smallest);
        Some(Self { tree, cells })
    }
}

fn roots(bounds: Aabb) -> BrickTree {
    let longest = bounds.size().max_element().max(1.0);
    let unit = (longest / 32.0).clamp(UNITS[0], UNITS[1]).max(longest / MAX_UNITS);
    let (fade, bounds) = (MARGIN * longest, bounds.grown(MARGIN * longest));
    let units = (bounds.size().max_element() / unit) as u32;
    let grid_level = units.div_ceil(MAX_ROOTS_PER_SIDE).next_power_of_two().ilog2();
    let side = unit * (1 << grid_level) as f32;
    let origin = ((bounds.min - SHIFT) / side).floor() * side + SHIFT;
    let grid_size = ((bounds.max - origin) / side).ceil().as_uvec3();
    let nodes = vec![Node::brick(grid_level, 0); grid_size.element_product() as usize];
    BrickTree { origin, unit, fade, grid_size, grid_level, grid_start: 0, nodes }
}

/// How far the surfaces around it are from one whole sheet. Above 1, it is worth dividing.
fn busyness(surfaces: &Surfaces, cell: Aabb) -> f32 {
    let side = cell.size().x;
    let (around, limit) = (cell.grown(side / 2.0), BENT_AREA.min(BENT_SHARE * side * side));
    let (mut area, mut sum, mut middle) = (0.0, Vec3::ZERO, Vec3::ZERO);
    for (_, polygon) in surfaces.within(around) {
        let vector = polygon.vector_area();
        (area, sum) = (area + vector.length(), sum + vector);
        middle += (polygon.middle() - cell.centre()) * vector.length();
    }
    // Normals that differ cancel, so the sum of the vector areas falls short of the sum of the areas.
    let bent = area - sum.length();
    // A sheet that has a hole or an edge covers less than its plane does, and two sheets cover more.
    let Some(normal) = sum.try_normalize().filter(|_| area > limit) else { return bent / limit };
    let (across, along) = normal.any_orthonormal_pair();
    let plane = [across, along, -across, -along].map(|it| cell.centre() + middle / area + it * (6.0 * side));
    let whole = Polygon(plane.into()).within(around).map_or(area, |it| it.vector_area().length());
    bent.max((whole - area).abs()) / limit
}

/// Makes the grid finer, for as long as that saves steps and it stays small. `tree` must be complete.
pub fn flatten(tree: &mut BrickTree, cells: usize) {
    loop {
        let (size, old) =
            (tree.grid_size, &tree.nodes[tree.grid_start..][..tree.grid_size.element_product() as usize]);
        if 8 * old.len() > GRID_NODES_PER_CELL * cells || !old.iter().any(|node| node.has_octants()) {
            return;
        }
        let finer = grid_cells(2 * size).map(|cell| {
            let (node, octant) = (tree.grid_node(cell / 2), (cell % 2).dot(UVec3::new(1, 2, 4)) as usize);
            if node.has_octants() { tree.nodes[node.index() + octant] } else { node }
        });
        let finer: Vec<_> = finer.collect();
        (tree.grid_start, tree.grid_size, tree.grid_level) =
            (tree.nodes.len(), 2 * size, tree.grid_level - 1);
        tree.nodes.extend(finer);
    }
}
