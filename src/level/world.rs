//! The `world` line: a flat plane, rolling hills, a heightmap or an enclosed space, centred on the origin.

use std::sync::Arc;

use glam::Vec3;

use super::keyword::{MAX_QUADS, WorldKeyword};
use super::sculpt::Dab;
use super::terrain::{Relief, Terrain};
use super::words::Words;
use crate::assets::Heightmap;
use crate::assets::text::Parsed;
use crate::geom::{Aabb, Collider, Shape};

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
    Heightmap {
        height: f32,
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

/// The textures that a terrain blends with its own, by their indices.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layers {
    pub cliff: Option<usize>,
    pub peak: Option<usize>,
    /// Where `peak` begins.
    pub peak_height: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct WorldLine {
    kind: WorldKind,
    layers: Layers,
    size: Option<f32>,
    texture: usize,
    tile: f32,
    line: u32,
}

impl WorldLine {
    pub fn flat(texture: usize) -> Self {
        Self {
            kind: WorldKind::Flat,
            layers: Layers::default(),
            size: None,
            texture,
            tile: DEFAULT_TILE,
            line: 0,
        }
    }

    /// `words` must have passed their check. `texture` registers a texture's name and returns its index.
    /// `world none` gives `None`.
    pub fn read<'a>(words: &Words<'a>, mut texture: impl FnMut(&'a str) -> usize) -> Parsed<Option<Self>> {
        let kind = match WorldKeyword::parse(words.variant).expect("the check refuses any other word") {
            WorldKeyword::None => return Ok(None),
            WorldKeyword::Terrain => WorldKind::Heightmap { height: words.number("height")? },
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
        Ok(Some(Self {
            size: words.optional_number("size")?,
            tile: words.optional_number("tile")?.unwrap_or(DEFAULT_TILE),
            line: words.line.number,
            texture: texture(words.name("texture")?),
            layers: Layers {
                cliff: words.optional_name("cliff")?.map(&mut texture),
                peak: words.optional_name("peak")?.map(&mut texture),
                peak_height: words.optional_number("peak_height")?,
            },
            kind,
        }))
    }

    /// `reach` is how far from the origin, along X or Z, anything is placed. Also returns how many of the dabs it
    /// has applied.
    pub fn build(self, reach: f32, heightmap: Option<Arc<Heightmap>>, dabs: &[Dab]) -> (World, usize) {
        let Self { kind, layers, texture, tile, line, .. } = self;
        let size = self.size.unwrap_or((2.0 * (reach + 10.0)).ceil().max(120.0));
        let relief = match (kind, heightmap) {
            (WorldKind::Hills { height, seed }, _) => Some(Relief::hills(height, seed)),
            (WorldKind::Heightmap { height }, Some(map)) => Some(Relief::Map { map, height }),
            (WorldKind::Enclosed { .. }, _) => None,
            (WorldKind::Flat | WorldKind::Heightmap { .. }, _) => (!dabs.is_empty()).then_some(Relief::Flat),
        };
        let (terrain, applied) = relief.map(|relief| Terrain::new(size, relief, dabs)).unzip();
        (World { kind, layers, size, texture, tile, terrain, line }, applied.unwrap_or(0))
    }
}

#[derive(Clone)]
pub struct World {
    pub kind: WorldKind,
    pub size: f32,
    pub texture: usize,
    pub layers: Layers,
    pub tile: f32,
    pub terrain: Option<Terrain>,
    pub line: u32,
}

impl World {
    /// Bodies stay within this box's horizontal extent.
    pub fn boundary(&self) -> Aabb {
        let (low, high) = match (self.kind, &self.terrain) {
            (WorldKind::Hills { height, .. }, Some(Terrain { is_sculpted: false, .. })) => (-height, height),
            (_, Some(Terrain { field, .. })) => (field.bounds().min.y, field.bounds().max.y),
            (WorldKind::Enclosed { height, .. }, _) => (0.0, height),
            _ => (0.0, 0.0),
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
            (_, Some(terrain)) => vec![terrain.shape()],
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
