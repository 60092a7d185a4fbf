//! The mesh of an open world's ground: square chunks with levels of detail (LODs), and rings of ever coarser ones out
//! to the fog. A skirt hangs from the edge of a coarse chunk, and hides the crack between it and its neighbour.

use std::sync::Arc;

use glam::{Affine2, IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::rtin::{Corners, Rtin};
use crate::assets::{
    Lod, Map, Material, Model, Prop, Shading, Sides, Submesh, Texture, Vertex, WeakCache, pack_colour,
};
use crate::geom::{Aabb, Heightfield};
use crate::level::{Level, Terrain, World, WorldKind};

/// The world is at most this many chunks wide, each of at least so many cells.
const MAX_CHUNKS: usize = 16;
const MIN_CELLS: usize = 32;
/// In metres. The finest LOD is this near to what is solid, unless that would take more than so many triangles.
const TOLERANCE: f32 = 0.02;
const MAX_TRIANGLES: usize = 10_000;
/// Each LOD allows this many times the error of the last, and is kept if it has at most this share of its triangles.
const ERROR_STEP: f32 = 1.6;
const MAX_SHARE: f32 = 0.7;
const MAX_LODS: usize = 10;
/// A ring's finest LOD may be wrong by this share of a cell.
const RING_TOLERANCE: f32 = 0.04;
/// A chunk's LOD is chosen for its nearest point, and most of it is much further away. So its errors count this much,
/// and those of a ring, where nobody stands, less still.
const ERROR_WEIGHT: f32 = 0.4;
const RING_ERROR_WEIGHT: f32 = 0.12;
/// In metres, past the boundary.
const MAX_HORIZON: f32 = 3000.0;
/// `shaders/terrain.frag` has the same numbers.
const CLIFF_STARTS: f32 = 0.86;
const PEAK_FADE: f32 = 2.0;

/// By a hash of all that they are made from, so that a stroke of the brush makes only the chunks that it touches.
static CHUNKS: WeakCache<u128, Prop> = WeakCache::new();

pub fn chunks(world: &World, level: &Level) -> Vec<Arc<Prop>> {
    let plain =
        Material { sides: Sides::Ground, ..Material::textured(level.textures[world.texture].clone()) };
    let horizon = world.size / 2.0 + level.lighting.fog.min(MAX_HORIZON);
    let Some(terrain) = &world.terrain else { return vec![Arc::new(flat(world, horizon, plain))] };
    let blended = layers(world, terrain, level).map(|shading| Material { shading, ..plain.clone() });
    let look = format!(
        "{:?}",
        (&plain, &blended, world.tile, world.kind, terrain.field.cell(), terrain.field.cells())
    );
    let ground = Ground { world, terrain, plain, blended, look };
    let mut squares = squares(&terrain.field, horizon);
    // From the start outward, which is roughly from front to back.
    let middle = |square: &Square| ground.place(*square, IVec2::splat(square.cells / 2));
    squares.sort_by_key(|square| middle(square).distance(level.starts[0].position) as u32);
    squares.into_par_iter().map(|square| ground.chunk(square)).collect()
}

/// It is cut finer near the middle, because a rasteriser places a huge triangle's texture coarsely.
fn flat(world: &World, horizon: f32, material: Material) -> Prop {
    let outward =
        std::iter::successors(Some(world.size / 8.0), |&line| (line < horizon).then_some(2.0 * line));
    let outward = Vec::from_iter(outward);
    let lines =
        Vec::from_iter(outward.iter().rev().map(|line| -line).chain([0.0]).chain(outward.iter().copied()));
    let vertex = |position: Vec3| Vertex {
        position,
        normal: Vec3::Y,
        uv: position.xz() / world.tile,
        colour: pack_colour(Vec3::ONE, 0.0),
    };
    let (count, cells) = (lines.len(), lines.len() - 1);
    let corners = |cell: usize| {
        let steps = Heightfield::CELL.as_flattened().iter();
        steps.map(move |(x, z)| ((cell / cells + z) * count + cell % cells + x) as u32)
    };
    let submesh = Submesh {
        vertices: lines
            .iter()
            .flat_map(|&z| lines.iter().map(move |&x| vertex(Vec3::new(x, 0.0, z))))
            .collect(),
        indices: (0..cells * cells).flat_map(corners).collect(),
        material,
        ..Submesh::default()
    };
    // Nothing under it can be seen, and drawing it would fill every cascade.
    Prop { casts_shadow: false, ..Prop::plain(model(submesh)) }
}

fn model(submesh: Submesh) -> Model {
    Model { name: "ground".to_owned(), submeshes: vec![submesh], rig: None }
}

/// Plain hills have one texture, unless their line names more.
fn layers(world: &World, terrain: &Terrain, level: &Level) -> Option<Shading> {
    let (layers, is_map) = (world.layers, matches!(world.kind, WorldKind::Heightmap { .. }));
    let map = |index: Option<usize>, default: &str| Map {
        transform: Affine2::from_scale(Vec2::splat(1.0 / world.tile)),
        ..Map::new(
            index.and_then(|it| level.textures[it].clone()).unwrap_or_else(|| Texture::built_in(default)),
        )
    };
    let Aabb { min, max } = terrain.field.bounds();
    let is_peaked = (is_map || layers.peak.is_some()) && max.y - min.y > 4.0 * PEAK_FADE;
    let peak_height = layers.peak_height.or(is_peaked.then_some(min.y + 0.75 * (max.y - min.y)));
    (is_map || terrain.is_sculpted || layers.cliff.is_some() || peak_height.is_some()).then(|| {
        Shading::Terrain {
            cliff: map(layers.cliff, "rock.png"),
            peak: map(layers.peak, "earth.png"),
            peak_height: peak_height.unwrap_or(1e6),
        }
    })
}

/// Where a chunk lies in the terrain's grid.
#[derive(Clone, Copy, Debug)]
struct Square {
    first: IVec2,
    /// A power of two.
    cells: i32,
    /// How many of the terrain's cells each of its own spans.
    stride: f32,
    is_ring: bool,
    /// Whether a coarser chunk borders it.
    is_outer: bool,
}

/// Those that cover the world, and then each ring of eight.
fn squares(field: &Heightfield, horizon: f32) -> Vec<Square> {
    let cells = field.cells().div_ceil(MAX_CHUNKS).next_power_of_two().max(MIN_CELLS);
    let (count, cells) = (field.cells().div_ceil(cells) as i32, cells as i32);
    let grid = |count: i32| (0..count * count).map(move |i| IVec2::new(i % count, i / count));
    let (mut first, mut width) = (IVec2::splat((field.cells() as i32 - count * cells) / 2), count * cells);
    let mut squares = Vec::from_iter(grid(count).map(|at| Square {
        first: first + at * cells,
        cells,
        stride: 1.0,
        is_ring: false,
        is_outer: at.min_element() == 0 || at.max_element() == count - 1,
    }));
    let mut cells = MIN_CELLS as i32;
    while width as f32 * field.cell() / 2.0 < horizon && width < i32::MAX / 8 {
        first -= width;
        let (ring, stride) = (grid(3).filter(|&at| at != IVec2::ONE), width as f32 / cells as f32);
        squares.extend(ring.map(|at| Square {
            first: first + at * width,
            cells,
            stride,
            is_ring: true,
            is_outer: true,
        }));
        (width, cells) = (3 * width, MIN_CELLS as i32 / 2);
    }
    squares
}

struct Ground<'a> {
    world: &'a World,
    terrain: &'a Terrain,
    plain: Material,
    blended: Option<Material>,
    /// All that a chunk depends on besides its square and its heights.
    look: String,
}

/// A square's heights, with a margin of one cell for its normals.
struct Patch {
    square: Square,
    padded: Vec<f32>,
}

impl Patch {
    fn height(&self, at: IVec2) -> f32 {
        self.padded[((at.y + 1) * (self.square.cells + 3) + at.x + 1) as usize]
    }
}

impl Ground<'_> {
    fn place(&self, square: Square, at: IVec2) -> Vec3 {
        let line = square.first.as_vec2() + at.as_vec2() * square.stride;
        Vec3::new(self.terrain.field.coordinate(line.x), 0.0, self.terrain.field.coordinate(line.y))
    }

    fn chunk(&self, square: Square) -> Arc<Prop> {
        let height =
            |at: IVec2| self.terrain.corner(square.first + (at.as_vec2() * square.stride).round().as_ivec2());
        let lines = || -1..=square.cells + 1;
        let padded = Vec::from_iter(lines().flat_map(|z| lines().map(move |x| IVec2::new(x, z))).map(height));
        let mut key = xxhash_rust::xxh3::Xxh3Default::new();
        key.update(format!("{}{square:?}", self.look).as_bytes());
        key.update(bytemuck::cast_slice(&padded));
        CHUNKS.get_or_insert_with(key.digest128(), || self.with_lods(&Patch { square, padded }))
    }

    fn with_lods(&self, patch: &Patch) -> Prop {
        let Square { cells, stride, is_ring, is_outer, .. } = patch.square;
        let grid = (0..=cells).flat_map(|z| (0..=cells).map(move |x| IVec2::new(x, z)));
        let heights = Vec::from_iter(grid.map(|at| patch.height(at)));
        let rtin = Rtin::new(cells, &heights, |_| false);
        let cell = stride * self.terrain.field.cell();
        let errors =
            std::iter::successors(Some(if is_ring { RING_TOLERANCE * cell } else { TOLERANCE }), |it| {
                Some(it * ERROR_STEP)
            });
        let mut meshes =
            errors.map(|error| (error, rtin.triangles(error))).skip_while(|(_, it)| it.len() > MAX_TRIANGLES);
        let (error, mut finest) = meshes.next().expect("there is no last error");
        if !is_ring {
            // With every vertex of its border, it meets its neighbour's finest LOD exactly, and needs no skirt.
            finest = Rtin::new(cells, &heights, |at| at.min_element() == 0 || at.max_element() == cells)
                .triangles(error);
        }
        // A skirt is shaded even where it is hidden, so it is no longer than it has to be.
        let overhang = if is_outer { self.overhang(patch) } else { 0.0 };
        let skirt = |error: f32| 2.0 * error + overhang;
        let first = self.mesh(patch, &finest, is_outer.then(|| skirt(error)));
        let mut prop = Prop { casts_shadow: !is_ring, ..Prop::plain(first) };
        let (mut count, weight) = (finest.len(), if is_ring { RING_ERROR_WEIGHT } else { ERROR_WEIGHT });
        for (error, triangles) in meshes.take_while(|&(error, _)| error < cells as f32 * cell / 8.0) {
            if prop.lods.len() < MAX_LODS && triangles.len() as f32 <= MAX_SHARE * count as f32 {
                prop.lods.push(Lod {
                    model: Arc::new(self.mesh(patch, &triangles, Some(skirt(error)))),
                    error: weight * error,
                });
                count = triangles.len();
            }
        }
        prop
    }

    /// How far its border may lie above that of a chunk with other cells.
    fn overhang(&self, patch: &Patch) -> f32 {
        let Square { cells, is_ring, .. } = patch.square;
        let sides = [
            (IVec2::ZERO, IVec2::X),
            (IVec2::ZERO, IVec2::Y),
            (IVec2::Y * cells, IVec2::X),
            (IVec2::X * cells, IVec2::Y),
        ];
        let border = sides.into_iter().flat_map(|(corner, along)| {
            (0..cells).map(move |step| [step, step + 1].map(|it| corner + along * it))
        });
        // A ring is measured against the terrain between its vertices. The world's own skirt shows only from outside.
        let gap = |[a, b]: [IVec2; 2]| {
            let [from, to] = [a, b].map(|at| self.place(patch.square, at).with_y(patch.height(at)));
            let between = [0.25, 0.5, 0.75].map(|share| from.lerp(to, share));
            let gaps = between.map(|at| 1.5 * (at.y - self.terrain.height(at)).abs());
            if is_ring { gaps.into_iter().fold(0.0, f32::max) } else { 4.0 * from.distance(to) }
        };
        border.map(gap).fold(0.0, f32::max)
    }

    fn vertex(&self, patch: &Patch, at: IVec2) -> Vertex {
        let position = self.place(patch.square, at).with_y(patch.height(at));
        let run = 2.0 * patch.square.stride * self.terrain.field.cell();
        let slope = |axis: IVec2| (patch.height(at + axis) - patch.height(at - axis)) / run;
        // Low hills are tinted greener, which makes the relief visible.
        let is_hills = matches!(self.world.kind, WorldKind::Hills { .. });
        let lushness = if is_hills { (0.4 - 0.2 * position.y).clamp(0.0, 1.0) } else { 0.0 };
        Vertex {
            position,
            normal: Vec3::new(-slope(IVec2::X), 1.0, -slope(IVec2::Y)).normalize(),
            uv: position.xz() / self.world.tile,
            colour: pack_colour(Vec3::ONE.lerp(Vec3::new(0.62, 0.82, 0.68), lushness), 0.0),
        }
    }

    /// `skirt` is how far that hangs down.
    fn mesh(&self, patch: &Patch, triangles: &[Corners], skirt: Option<f32>) -> Model {
        let cells = patch.square.cells;
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        let mut known = vec![[u32::MAX; 2]; ((cells + 1) * (cells + 1)) as usize];
        let mut add = |at: IVec2, drop: Option<f32>| {
            let index = &mut known[(at.y * (cells + 1) + at.x) as usize][usize::from(drop.is_some())];
            if *index == u32::MAX {
                let vertex = self.vertex(patch, at);
                *index = vertices.len() as u32;
                vertices.push(Vertex { position: vertex.position - Vec3::Y * drop.unwrap_or(0.0), ..vertex });
            }
            indices.push(*index);
        };
        triangles.as_flattened().iter().for_each(|&at| add(at, None));
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let is_border = |&[a, b]: &[IVec2; 2]| (0..2).any(|axis| a[axis] == b[axis] && a[axis] % cells == 0);
        if skirt.is_some() {
            for [a, b] in edges.filter(is_border) {
                let corners = [(b, None), (a, None), (a, skirt), (b, None), (a, skirt), (b, skirt)];
                corners.into_iter().for_each(|(at, drop)| add(at, drop));
            }
        }
        // Most chunks show only the first texture, which is quicker to draw.
        let shows_layers = |material: &&Material| {
            matches!(material.shading, Shading::Terrain { peak_height, .. }
                if vertices.iter().any(|it| it.normal.y < CLIFF_STARTS || it.position.y > peak_height - PEAK_FADE))
        };
        let material = self.blended.as_ref().filter(shows_layers).unwrap_or(&self.plain).clone();
        model(Submesh { vertices, indices, material, ..Submesh::default() })
    }
}
