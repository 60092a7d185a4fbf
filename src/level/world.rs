//! The `world` line: a flat plane, rolling hills or an enclosed space, centred on the origin.

use std::sync::Arc;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{Vec2, Vec3};

use super::keyword::{MAX_QUADS, WorldKeyword};
use super::words::Words;
use crate::assets::text::Parsed;
use crate::geom::{Aabb, Collider, CollisionMesh, Pose, Shape, Triangle};

/// The ground goes on this far past an open world's boundary, for rockets and balls to land on.
const FLAT_MARGIN: f32 = 100.0;
/// Metres covered by one repeat of the ground's texture, for a world that takes no `tile`.
const DEFAULT_TILE: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorldKind {
    Flat,
    Hills {
        height: f32,
        seed: i32,
    },
    /// `walls` and `roof` are texture indices.
    Enclosed {
        height: f32,
        wall_quads: [u32; 2],
        ground_quads: [u32; 2],
        walls: usize,
        roof: Option<usize>,
    },
}

pub struct WorldLine {
    kind: WorldKind,
    size: Option<f32>,
    texture: usize,
    tile: f32,
    line: u32,
}

impl WorldLine {
    pub fn flat(texture: usize) -> Self {
        Self { kind: WorldKind::Flat, size: None, texture, tile: DEFAULT_TILE, line: 0 }
    }

    /// `words` must have passed their check. `texture` registers a texture's name and returns its index.
    pub fn read<'a>(words: &Words<'a>, mut texture: impl FnMut(&'a str) -> usize) -> Parsed<Self> {
        let kind = match WorldKeyword::parse(words.variant).expect("the check refuses any other word") {
            WorldKeyword::Flat => WorldKind::Flat,
            WorldKeyword::Hills => {
                WorldKind::Hills { height: words.number("height")?, seed: words.number("seed")? as i32 }
            }
            WorldKeyword::Enclosed => {
                let width = words.number("size")?;
                let height = words.number("height")?.max(0.5);
                let count = |length: f32, quad: f32| ((length / quad).round() as u32).clamp(1, MAX_QUADS);
                WorldKind::Enclosed {
                    height,
                    wall_quads: words
                        .grid("wall_quads")?
                        .unwrap_or([width, height].map(|side| count(side, 0.9375))),
                    ground_quads: words.grid("ground_quads")?.unwrap_or([count(width, 6.0); 2]),
                    walls: texture(words.name("walls")?),
                    roof: words.optional_name("roof")?.map(&mut texture),
                }
            }
        };
        Ok(Self {
            size: words.optional_number("size")?,
            tile: words.optional_number("tile")?.unwrap_or(DEFAULT_TILE),
            line: words.line.number,
            texture: texture(words.name("texture")?),
            kind,
        })
    }

    /// `reach` is how far from the origin, along X or Z, anything is placed.
    pub fn build(self, reach: f32) -> World {
        let size = self.size.unwrap_or((2.0 * (reach + 10.0)).ceil().max(120.0));
        let terrain = match self.kind {
            WorldKind::Hills { height, seed } => Some(Terrain::new(size, height, seed)),
            _ => None,
        };
        World { kind: self.kind, size, texture: self.texture, tile: self.tile, terrain, line: self.line }
    }
}

pub struct World {
    pub kind: WorldKind,
    pub size: f32,
    pub texture: usize,
    pub tile: f32,
    pub terrain: Option<Terrain>,
    pub line: u32,
}

impl World {
    /// Bodies stay within this box's horizontal extent.
    pub fn boundary(&self) -> Aabb {
        let (low, high) = match self.kind {
            WorldKind::Flat => (0.0, 0.0),
            WorldKind::Hills { height, .. } => (-height, height),
            WorldKind::Enclosed { height, .. } => (0.0, height),
        };
        let half = self.size / 2.0;
        Aabb { min: Vec3::new(-half, low, -half), max: Vec3::new(half, high, half) }
    }

    pub fn ground_height(&self, at: Vec3) -> f32 {
        self.terrain.as_ref().map_or(0.0, |terrain| terrain.height(at))
    }

    pub(super) fn colliders(&self) -> Vec<Collider> {
        let slab = |min: [f32; 3], max: [f32; 3]| Shape::Box(Aabb { min: min.into(), max: max.into() });
        let (inner, outer) = (self.size / 2.0, self.size / 2.0 + 1.0);
        let shapes = match (self.kind, &self.terrain) {
            (_, Some(terrain)) => {
                vec![Shape::Mesh(Arc::new(CollisionMesh::of(terrain.triangles())), Pose::IDENTITY)]
            }
            (WorldKind::Enclosed { height, roof, .. }, _) => {
                let sides = [
                    slab([-outer, -1.0, -outer], [outer, 0.0, outer]),
                    slab([-outer, 0.0, -outer], [-inner, height, outer]),
                    slab([inner, 0.0, -outer], [outer, height, outer]),
                    slab([-outer, 0.0, -outer], [outer, height, -inner]),
                    slab([-outer, 0.0, inner], [outer, height, outer]),
                ];
                let roof = roof.map(|_| slab([-outer, height, -outer], [outer, height + 1.0, outer]));
                sides.into_iter().chain(roof).collect()
            }
            _ => {
                let edge = inner + FLAT_MARGIN;
                vec![slab([-edge, -1.0, -edge], [edge, 0.0, edge])]
            }
        };
        shapes.into_iter().map(|shape| Collider { shape, line: self.line }).collect()
    }
}

/// A heightfield of noise on a square grid, with height 0 at the origin. Each cell is two triangles, split
/// from its lowest corner in X and Z to its highest.
pub struct Terrain {
    noise: FastNoiseLite,
    amplitude: f32,
    at_origin: f32,
    pub cell: f32,
    /// Cells from the origin to the boundary.
    pub reach: i32,
}

impl Terrain {
    fn new(size: f32, height: f32, seed: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_frequency(Some(0.011));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_gain(Some(0.35));
        let reach = ((size / 5.0).ceil() as i32).min(128);
        let at_origin = noise.get_noise_2d(0.0, 0.0);
        Self { noise, amplitude: height / 2.0, at_origin, cell: size / 2.0 / reach as f32, reach }
    }

    pub fn corner(&self, column: i32, row: i32) -> Vec3 {
        let x = column as f32 * self.cell;
        let z = row as f32 * self.cell;
        Vec3::new(x, (self.noise.get_noise_2d(x, z) - self.at_origin) * self.amplitude, z)
    }

    pub fn height(&self, at: Vec3) -> f32 {
        let grid = Vec2::new(at.x, at.z) / self.cell;
        let cell = grid.floor().clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2();
        let within = grid - grid.floor();
        let height = |x: i32, z: i32| self.corner(cell.x + x, cell.y + z).y;
        let middle = if within.x > within.y { height(1, 0) } else { height(0, 1) };
        let more = within.max_element();
        let less = within.min_element();
        height(0, 0) * (1.0 - more) + middle * (more - less) + height(1, 1) * less
    }

    /// The corners of a cell's two triangles, as steps in X and Z.
    pub const CELL: [[(usize, usize); 3]; 2] = [[(0, 0), (1, 1), (1, 0)], [(0, 0), (0, 1), (1, 1)]];

    fn triangles(&self) -> Vec<Triangle> {
        let steps = || -self.reach..=self.reach;
        let corners: Vec<Vec<Vec3>> = steps().map(|x| steps().map(|z| self.corner(x, z)).collect()).collect();
        let cells = (0..corners.len() - 1).flat_map(|x| (0..corners.len() - 1).map(move |z| (x, z)));
        cells
            .flat_map(|(x, z)| Self::CELL.map(|half| Triangle(half.map(|(i, j)| corners[x + i][z + j]))))
            .collect()
    }
}
