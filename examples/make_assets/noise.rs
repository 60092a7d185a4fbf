//! Noise that repeats over the unit square, so that textures made from it have no seams.

use glam::{IVec2, Vec2};

/// From 0 to 1.
pub fn hash(cell: IVec2, seed: u32) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&cell), seed.into());
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower of the two.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// From -1 to 1, with `count` bumps across and down.
pub fn value_noise(uv: Vec2, count: [i32; 2], seed: u32) -> f32 {
    let count = IVec2::from(count);
    let at = uv * count.as_vec2();
    let (cell, weight) = (at.floor().as_ivec2(), at.fract_gl().map(|t| smoothstep(0.0, 1.0, t)));
    let corner = |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(count), seed);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * weight.x;
    2.0 * (row(0) + (row(1) - row(0)) * weight.y) - 1.0
}

/// Fractal Brownian motion: three octaves of [`value_noise`].
pub fn fbm(uv: Vec2, count: i32, seed: u32) -> f32 {
    let octave =
        |i: u32| value_noise(uv + 0.37 * i as f32, [count << i; 2], seed + i) * [0.5, 0.3, 0.2][i as usize];
    (0..3).map(octave).sum()
}

/// One stone, brick or board of a pattern, as seen from a point on it.
pub struct Cell {
    /// From 0 to 1, and constant over the cell.
    pub random: f32,
    /// From the cell's centre, in texture repeats.
    pub offset: Vec2,
    /// The distance to its edge, in texture repeats.
    pub edge: f32,
    /// Toward the nearest edge.
    pub outward: Vec2,
}

impl Cell {
    /// From -1 to 1: how much a bevel `width` wide catches light from above and to the left.
    pub fn bevel(&self, width: f32) -> f32 {
        self.outward.dot(Vec2::new(-0.45, -0.9)) * smoothstep(width, width / 2.0, self.edge)
    }
}

/// Rows of rectangles, each row shifted from the last by `stagger` of a rectangle.
pub fn brick_pattern(uv: Vec2, count: [i32; 2], stagger: f32, seed: u32) -> Cell {
    let count = IVec2::from(count);
    let mut at = uv * count.as_vec2();
    at.x += at.y.floor() * stagger;
    let offset = (at.fract_gl() - 0.5) / count.as_vec2();
    let gap = 0.5 / count.as_vec2() - offset.abs();
    Cell {
        random: hash(at.floor().as_ivec2().rem_euclid(count), seed),
        offset,
        edge: gap.min_element(),
        outward: offset.signum() * if gap.x < gap.y { Vec2::X } else { Vec2::Y },
    }
}

/// Irregular stones with rounded corners, `count` each way.
pub fn voronoi(uv: Vec2, count: i32, seed: u32) -> Cell {
    let at = uv * count as f32;
    let random = |cell: IVec2, salt| hash(cell.rem_euclid(IVec2::splat(count)), seed + salt);
    let centre = |cell: IVec2| cell.as_vec2() + 0.15 + 0.7 * Vec2::new(random(cell, 1), random(cell, 2));
    let cells = (0..9).map(|i| at.floor().as_ivec2() + IVec2::new(i % 3, i / 3) - 1);
    let mut cells: Vec<_> = cells.map(|cell| (cell, centre(cell))).collect();
    cells.sort_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
    let (own, middle) = cells[0];
    let border =
        |&(_, other): &(IVec2, Vec2)| (middle.midpoint(other) - at).dot((other - middle).normalize());
    let edge = cells[1..].iter().map(border).fold(1.0, |a, b| crate::sdf::smooth_min(a, b, 0.15));
    Cell {
        random: random(own, 0),
        offset: (at - middle) / count as f32,
        edge: edge / count as f32,
        outward: (at - middle).normalize_or_zero(),
    }
}
