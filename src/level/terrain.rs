//! Ground that is not flat: noise or a heightmap, as `sculpt` lines have left it.

use std::sync::Arc;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::sculpt::{Canvas, Dab};
use crate::assets::Heightmap;
use crate::geom::{CollisionMesh, Heightfield, Pose, Shape};

/// A flat world that is sculpted gets cells of a metre, or this many along a side.
const MAX_FLAT_CELLS: f32 = 1024.0;
/// In metres. A finer heightmap is resampled, or each step of a body would meet thousands of triangles.
const MIN_CELL: f32 = 0.25;
/// The heights that all the dabs of a level may change, counted each time.
const MAX_SCULPTED: usize = 200_000_000;

/// What a terrain starts from. It goes on past the world's boundary, where it is only seen.
#[derive(Clone)]
pub enum Relief {
    Flat,
    /// It is at 0 at the origin.
    Noise {
        noise: Arc<FastNoiseLite>,
        amplitude: f32,
        at_origin: f32,
    },
    /// Past the boundary it is mirrored.
    Map {
        map: Arc<Heightmap>,
        height: f32,
    },
}

impl Relief {
    pub fn hills(height: f32, seed: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_frequency(Some(0.011));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_gain(Some(0.35));
        Self::Noise {
            at_origin: noise.get_noise_2d(0.0, 0.0),
            noise: Arc::new(noise),
            amplitude: height / 2.0,
        }
    }

    /// `None` for a heightmap.
    fn height(&self, at: Vec2) -> Option<f32> {
        match self {
            Self::Flat => Some(0.0),
            Self::Noise { noise, amplitude, at_origin } => {
                Some((noise.get_noise_2d(at.x, at.y) - at_origin) * amplitude)
            }
            Self::Map { .. } => None,
        }
    }
}

#[derive(Clone)]
pub struct Terrain {
    /// It covers the world.
    pub field: Arc<Heightfield>,
    relief: Relief,
    pub is_sculpted: bool,
}

impl Terrain {
    /// Also returns how many of the dabs are within the limit, and so have been applied.
    pub fn new(size: f32, relief: Relief, dabs: &[Dab]) -> (Self, usize) {
        let cells = match &relief {
            Relief::Flat => size.ceil().min(MAX_FLAT_CELLS) as usize,
            Relief::Noise { .. } => 2 * ((size / 5.0).ceil() as usize).min(128),
            Relief::Map { map, .. } => (map.side() - 1).min((size / MIN_CELL).ceil() as usize),
        };
        let cell = size / cells as f32;
        let mut heights: Vec<f32> = if let Relief::Map { map, height } = &relief {
            map.shares(cells + 1).into_iter().map(|share| share * height).collect()
        } else {
            let lines = || (0..=cells).map(|line| (line as f32 - cells as f32 / 2.0) * cell);
            lines()
                .flat_map(|z| lines().map(move |x| Vec2::new(x, z)))
                .filter_map(|at| relief.height(at))
                .collect()
        };
        let (mut canvas, mut room) = (Canvas { heights: &mut heights, cells, cell }, MAX_SCULPTED);
        let fits = |dab: &&Dab| room.checked_sub(canvas.area_of(dab)).map(|left| room = left).is_some();
        let applied = dabs.iter().take_while(fits).count();
        dabs[..applied].iter().for_each(|dab| canvas.apply(dab));
        let field = Arc::new(Heightfield::new(cells, cell, heights));
        (Self { field, relief, is_sculpted: !dabs.is_empty() }, applied)
    }

    /// The height at a column and a row of its grid, which goes on for ever.
    #[inline]
    pub fn corner(&self, at: IVec2) -> f32 {
        let cells = self.field.cells() as i32;
        if at.min_element() >= 0 && at.max_element() <= cells {
            return self.field.height(at.x as usize, at.y as usize);
        }
        self.relief.height(at.as_vec2().map(|line| self.field.coordinate(line))).unwrap_or_else(|| {
            let mirrored = cells - (at.rem_euclid(IVec2::splat(2 * cells)) - cells).abs();
            self.field.height(mirrored.x as usize, mirrored.y as usize)
        })
    }

    pub fn height(&self, at: Vec3) -> f32 {
        let cells = self.field.cells() as i32;
        let grid = at.xz() / self.field.cell() + 0.5 * (cells % 2) as f32;
        let cell = grid.floor().clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2() + cells / 2;
        let within = grid - grid.floor();
        let height = |x: i32, z: i32| self.corner(cell + IVec2::new(x, z));
        let middle = if within.x > within.y { height(1, 0) } else { height(0, 1) };
        let more = within.max_element();
        let less = within.min_element();
        height(0, 0) * (1.0 - more) + middle * (more - less) + height(1, 1) * less
    }

    /// Plain hills are a mesh, because replays depend on which of two triangles that meet is hit first.
    pub(super) fn shape(&self) -> Shape {
        if self.is_sculpted || !matches!(self.relief, Relief::Noise { .. }) {
            return Shape::Heightfield(self.field.clone());
        }
        let lines = || 0..self.field.cells();
        let triangles = lines().flat_map(|x| lines().flat_map(move |z| self.field.triangles_of(x, z)));
        Shape::Mesh(Arc::new(CollisionMesh::of(triangles)), Pose::IDENTITY)
    }
}
