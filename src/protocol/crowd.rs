//! A thinned crowd, by which a replay can be watched under any rules.
//!
//! A sample has the bunnies nearest to one player, with their velocities. The first of each segment also has a
//! census: how many are in each cell of a coarse grid, and how they drift. Playback fills the cells with bunnies that
//! do the same.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::quantise::{COARSE, DRIFT, VELOCITY};
use super::thinning::keep_lowest;
use crate::game::{Mode, Random};
use crate::geom::{Aabb, Agent, CrowdTiles, Stance, from_xz};
use crate::rules::{EnemyDef, EnemyId, IdMap};

const NEAREST: usize = 320;
/// A census has only this many cells, the nearest.
const MAX_CELLS: usize = 5000;
/// In metres.
const RANGE: f32 = 90.0;
const MAX_SPREAD: f32 = 2100.0;
const CELLS_PER_TILE_SIDE: usize = 4;
const CELL: f32 = CrowdTiles::SIDE / CELLS_PER_TILE_SIDE as f32;
/// A cell's floor is rounded to this many metres.
const FLOOR_STEP: f32 = 0.25;
/// In metres a second. A slower cell stands still, and a faster one would carry its bunnies too far from their tile.
const DRIFT_SPEEDS: RangeInclusive<f32> = 2.5..=12.0;
/// Seconds for which a census, and the rest of a sample, is shown at most.
const CENSUS_LIFETIME: f32 = 2.0;
const SAMPLE_LIFETIME: f32 = 0.5;
/// A stance is stored as its index.
const STANCES: [Stance; 3] = [Stance::HOPPING, Stance::TUMBLING, Stance::BURROWED];

/// Points, by column. Each is the difference from the one before.
#[derive(Clone, PartialEq, prost::Message)]
struct Points {
    #[prost(sint32, repeated, tag = 1)]
    x: Vec<i32>,
    #[prost(sint32, repeated, tag = 2)]
    y: Vec<i32>,
    #[prost(sint32, repeated, tag = 3)]
    z: Vec<i32>,
}

impl Points {
    fn new(points: impl Iterator<Item = [i32; 3]>) -> Self {
        let (mut columns, mut last) = (Self::default(), [0; 3]);
        for point in points {
            for (axis, column) in [&mut columns.x, &mut columns.y, &mut columns.z].into_iter().enumerate() {
                column.push(point[axis].wrapping_sub(last[axis]));
            }
            last = point;
        }
        columns
    }

    fn iter(&self) -> impl Iterator<Item = [i32; 3]> {
        self.x.iter().zip(&self.y).zip(&self.z).scan([0_i32; 3], |last, ((&x, &y), &z)| {
            *last = [last[0].wrapping_add(x), last[1].wrapping_add(y), last[2].wrapping_add(z)];
            Some(*last)
        })
    }
}

/// Replay format 2 used the tag 6.
#[derive(Clone, PartialEq, prost::Message)]
pub struct CrowdSample {
    #[prost(uint32, tag = 1)]
    pub(super) tick: u32,
    /// It has every bunny within `radius` of this one point.
    #[prost(message, required, tag = 2)]
    focus: Points,
    #[prost(sint32, tag = 3)]
    radius: i32,
    #[prost(message, required, tag = 4)]
    positions: Points,
    #[prost(message, required, tag = 5)]
    velocities: Points,
    /// These five have one value for each bunny too.
    #[prost(bytes = "vec", tag = 9)]
    pub(super) kinds: Vec<u8>,
    #[prost(bytes = "vec", tag = 10)]
    pub(super) seeds: Vec<u8>,
    #[prost(bytes = "vec", tag = 11)]
    pub(super) stances: Vec<u8>,
    #[prost(bytes = "vec", tag = 12)]
    pub(super) healths: Vec<u8>,
    #[prost(bytes = "vec", tag = 13)]
    moods: Vec<u8>,
    /// The census: the middle of each cell's floor, its count, and the mean velocity and mood of its bunnies.
    #[prost(message, required, tag = 7)]
    cells: Points,
    #[prost(bytes = "vec", tag = 8)]
    counts: Vec<u8>,
    #[prost(message, required, tag = 14)]
    drifts: Points,
    #[prost(bytes = "vec", tag = 15)]
    cell_moods: Vec<u8>,
}

impl CrowdSample {
    pub(super) fn new(tick: u32, crowd: &CrowdTiles, focus: Vec3, has_census: bool) -> Self {
        let mut near = crowd.nearest(focus, RANGE, NEAREST, |_| true);
        let radius = near.get(NEAREST - 1).map_or(RANGE, |last| last.position_at(crowd.tick).distance(focus));
        // Neighbours in the list then differ little.
        near.sort_by_key(|bunny| ((bunny.position.z / 2.0) as i32, (bunny.position.x * 16.0) as i32));
        let stance = |bunny: &Agent| STANCES.iter().position(|&it| it == bunny.stance).unwrap_or(0) as u8;
        let cells = if has_census { census(crowd, focus) } else { Vec::new() };
        Self {
            tick,
            focus: Points::new([COARSE.quantise3(focus)].into_iter()),
            radius: COARSE.quantise(radius),
            positions: Points::new(near.iter().map(|bunny| COARSE.quantise3(bunny.position_at(crowd.tick)))),
            velocities: Points::new(near.iter().map(|bunny| VELOCITY.quantise3(bunny.velocity()))),
            kinds: near.iter().map(|bunny| bunny.kind).collect(),
            seeds: near.iter().map(|bunny| bunny.seed).collect(),
            stances: near.iter().map(|bunny| stance(bunny)).collect(),
            healths: near.iter().map(|bunny| bunny.health).collect(),
            moods: near.iter().map(|bunny| bunny.mood).collect(),
            cells: Points::new(cells.iter().map(|cell| COARSE.quantise3(cell.floor()))),
            counts: cells.iter().map(|cell| cell.count.min(u8::MAX.into()) as u8).collect(),
            drifts: Points::new(cells.iter().map(|cell| DRIFT.quantise3(cell.drift()))),
            cell_moods: cells.iter().map(Cell::mood).collect(),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let total: u64 = self.counts.iter().map(|&count| u64::from(count)).sum();
        total <= 2 * u64::from(Mode::MAX_CROWD) && self.kinds.len() <= 4 * NEAREST
    }

    /// An enemy that has no name any more becomes the first.
    pub(super) fn renumber(&mut self, enemies: &IdMap) {
        for kind in &mut self.kinds {
            *kind = enemies.index(*kind).unwrap_or(0);
        }
    }

    fn focus(&self) -> Vec3 {
        self.focus.iter().next().map_or(Vec3::ZERO, point)
    }

    /// The census, as bunnies. Each cell's stand in the same places from one census to the next.
    pub(super) fn backdrop(&self, enemies: &[EnemyDef], common_enemy: EnemyId) -> CrowdTiles {
        let (focus, cells) = (self.focus(), || self.cells.iter().zip(&self.counts));
        let near = |at: Vec3| at.clamp(focus - MAX_SPREAD, focus + MAX_SPREAD);
        let mut crowd = CrowdTiles::covering(
            Aabb::around(cells().map(|(at, _)| near(point(at))).chain([focus])).grown(CrowdTiles::SIDE),
            enemies.iter().map(EnemyDef::gait).collect(),
        );
        // An older replay has neither drifts nor moods.
        let (mut drifts, mut moods) = (self.drifts.iter(), self.cell_moods.iter().copied());
        for (at, &count) in cells() {
            let drift = drifts.next().map_or(Vec3::ZERO, |[x, y, z]| DRIFT.vec3(x, y, z));
            let drift = drift.clamp_length_max(*DRIFT_SPEEDS.end());
            let mut model = Agent {
                tick: self.tick as u16,
                kind: common_enemy.index,
                age: u8::MAX,
                health: 1,
                mood: moods.next().unwrap_or_default(),
                ..Agent::default()
            };
            model.set_velocity(drift);
            model.face(if drift == Vec3::ZERO { focus - point(at) } else { drift }.xz());
            let mut random = Random::new(at[0] as u64, at[2] as u64);
            for _ in 0..count {
                let position = point(at) + random.in_cube(CELL / 2.0).with_y(0.0);
                place(
                    &mut crowd,
                    Agent { position, seed: random.below(256) as u8, ..model },
                    CENSUS_LIFETIME,
                );
            }
        }
        crowd
    }

    /// Those that are near its focus.
    pub(super) fn bunnies(&self) -> impl Iterator<Item = Agent> {
        let focus = self.focus();
        let rows = self.positions.iter().zip(self.velocities.iter()).zip(&self.kinds);
        rows.enumerate().map(move |(row, ((at, [vx, vy, vz]), &kind))| {
            let [seed, stance, health, mood] = [&self.seeds, &self.stances, &self.healths, &self.moods]
                .map(|column| column.get(row).copied().unwrap_or(0));
            let stance = STANCES.get(usize::from(stance)).copied().unwrap_or_default();
            let (position, velocity, tick) = (point(at), VELOCITY.vec3(vx, vy, vz), self.tick as u16);
            let mut bunny =
                Agent { position, tick, kind, seed, stance, health, mood, age: u8::MAX, ..Agent::default() };
            bunny.set_velocity(velocity);
            bunny.face(velocity.xz() + (focus - position).xz().normalize_or(Vec2::X));
            bunny
        })
    }

    /// The backdrop, with these bunnies in place of those near this sample's focus.
    pub(super) fn over(&self, mut crowd: CrowdTiles, bunnies: Vec<Agent>) -> CrowdTiles {
        let (focus, radius) = (self.focus(), COARSE.value(self.radius).clamp(0.0, RANGE));
        let near: Vec<_> =
            crowd.tiles_near(Aabb::centred(focus, Vec3::splat(radius))).map(|(index, _)| index).collect();
        for index in near {
            crowd
                .tile_mut(index)
                .members
                .retain(|bunny| bunny.position_at(self.tick).distance(focus) > radius);
        }
        for bunny in bunnies {
            place(&mut crowd, bunny, SAMPLE_LIFETIME);
        }
        crowd
    }
}

fn point([x, y, z]: [i32; 3]) -> Vec3 {
    COARSE.vec3(x, y, z)
}

/// Its tile's bounds will hold it for this many seconds.
pub(super) fn place(crowd: &mut CrowdTiles, bunny: Agent, seconds: f32) {
    let half_way = 0.5 * seconds * bunny.velocity();
    let (middle, reach) = (bunny.position + half_way, half_way.abs() + 1.5 * crowd.gait_of(&bunny).height);
    let tile = crowd.tile_mut(crowd.tile_at(middle));
    tile.bounds = tile.bounds.union(Aabb::centred(middle, reach));
    tile.members.push(bunny);
}

/// One cell of a census, with sums over its bunnies.
#[derive(Clone, Copy, Default)]
struct Cell {
    middle: Vec2,
    count: u32,
    heights: f32,
    velocities: Vec3,
    moods: u32,
}

impl Cell {
    fn floor(&self) -> Vec3 {
        from_xz(self.middle).with_y((self.heights / self.count as f32 / FLOOR_STEP).round() * FLOOR_STEP)
    }

    fn drift(&self) -> Vec3 {
        let mean = self.velocities / self.count as f32;
        if mean.length() < *DRIFT_SPEEDS.start() { Vec3::ZERO } else { mean }
    }

    fn mood(&self) -> u8 {
        (self.moods as f32 / self.count as f32).round() as u8
    }
}

fn census(crowd: &CrowdTiles, focus: Vec3) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (index, tile) in crowd.tiles.iter().enumerate() {
        let Some(tile) = tile else { continue };
        let (corner, mut grid) =
            (crowd.corner_of(index), [[Cell::default(); CELLS_PER_TILE_SIDE]; CELLS_PER_TILE_SIDE]);
        for bunny in tile.members.iter().filter(|bunny| bunny.stance == Stance::HOPPING) {
            let [x, z] = ((bunny.position.xz() - corner) / CELL)
                .to_array()
                .map(|it| (it as usize).min(CELLS_PER_TILE_SIDE - 1));
            let cell = &mut grid[z][x];
            cell.middle = corner + (Vec2::new(x as f32, z as f32) + 0.5) * CELL;
            cell.count += 1;
            cell.heights += bunny.position.y;
            cell.velocities += bunny.velocity();
            cell.moods += u32::from(bunny.mood);
        }
        cells.extend(grid.as_flattened().iter().filter(|cell| cell.count > 0));
    }
    keep_lowest(&mut cells, MAX_CELLS, |cell: &Cell| cell.middle.distance_squared(focus.xz()) as u32);
    cells
}
