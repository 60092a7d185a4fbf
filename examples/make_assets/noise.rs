//! Noise that repeats over the unit square, so that textures made from it have no seams.

use glam::{IVec2, Vec2};

/// From 0 to 1.
pub fn hash(cell: IVec2, seed: u32) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&cell), seed.into());
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower of the two.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// From -1 to 1, with `count` bumps across and down.
pub fn smooth(uv: Vec2, count: [i32; 2], seed: u32) -> f32 {
    let count = IVec2::from(count);
    let at = uv * count.as_vec2();
    let (cell, blend) = (at.floor().as_ivec2(), at.fract_gl().map(|t| ramp(0.0, 1.0, t)));
    let corner = |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(count), seed);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * blend.x;
    2.0 * (row(0) + (row(1) - row(0)) * blend.y) - 1.0
}

/// Three octaves of [`smooth`].
pub fn rough(uv: Vec2, count: i32, seed: u32) -> f32 {
    let octave =
        |i: u32| smooth(uv + 0.37 * i as f32, [count << i; 2], seed + i) * [0.5, 0.3, 0.2][i as usize];
    (0..3).map(octave).sum()
}

/// One stone, brick or board of a pattern, as seen from a point on it.
pub struct Piece {
    /// From 0 to 1, and the same all over the piece.
    pub luck: f32,
    /// From the piece's centre, in texture repeats.
    pub offset: Vec2,
    /// The distance to its edge, in texture repeats.
    pub edge: f32,
    /// Toward the nearest edge.
    pub outward: Vec2,
}

impl Piece {
    /// From -1 to 1: how much a bevel `width` wide catches light from above and to the left.
    pub fn bevel(&self, width: f32) -> f32 {
        self.outward.dot(Vec2::new(-0.45, -0.9)) * ramp(width, width / 2.0, self.edge)
    }
}

/// Rectangles in courses, each course shifted from the last by `stagger` of a piece.
pub fn courses(uv: Vec2, count: [i32; 2], stagger: f32, seed: u32) -> Piece {
    let count = IVec2::from(count);
    let mut at = uv * count.as_vec2();
    at.x += at.y.floor() * stagger;
    let offset = (at.fract_gl() - 0.5) / count.as_vec2();
    let gap = 0.5 / count.as_vec2() - offset.abs();
    Piece {
        luck: hash(at.floor().as_ivec2().rem_euclid(count), seed),
        offset,
        edge: gap.min_element(),
        outward: offset.signum() * if gap.x < gap.y { Vec2::X } else { Vec2::Y },
    }
}

/// Irregular stones with rounded corners, `count` each way.
pub fn pebbles(uv: Vec2, count: i32, seed: u32) -> Piece {
    let at = uv * count as f32;
    let luck = |cell: IVec2, salt| hash(cell.rem_euclid(IVec2::splat(count)), seed + salt);
    let centre = |cell: IVec2| cell.as_vec2() + 0.15 + 0.7 * Vec2::new(luck(cell, 1), luck(cell, 2));
    let cells = (0..9).map(|i| at.floor().as_ivec2() + IVec2::new(i % 3, i / 3) - 1);
    let mut cells: Vec<_> = cells.map(|cell| (cell, centre(cell))).collect();
    cells.sort_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
    let (own, middle) = cells[0];
    let border =
        |&(_, other): &(IVec2, Vec2)| (middle.midpoint(other) - at).dot((other - middle).normalize());
    let edge = cells[1..].iter().map(border).fold(1.0, |a, b| crate::sculpt::blend(a, b, 0.15));
    Piece {
        luck: luck(own, 0),
        offset: (at - middle) / count as f32,
        edge: edge / count as f32,
        outward: (at - middle).normalize_or_zero(),
    }
}
