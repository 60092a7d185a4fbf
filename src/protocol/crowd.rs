//! A thinned crowd, by which a replay can be watched under any rules.
//!
//! A sample has the bunnies nearest to one player, with their velocities. The first of each segment also has a
//! census: how many stand in each cell of a coarse grid. Playback fills the cells with bunnies that hop in place.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::quantise::{COARSE, VELOCITY};
use crate::game::{Mode, Random};
use crate::geom::{Aabb, Agent, CrowdTiles, Stance, from_xz};
use crate::rules::{EnemyDef, EnemyId, IdMap};

const NEAREST: usize = 320;
/// In metres.
const RANGE: f32 = 90.0;
const MAX_SPREAD: f32 = 2100.0;
const CELLS_PER_TILE_SIDE: usize = 4;
const CELL: f32 = CrowdTiles::SIDE / CELLS_PER_TILE_SIDE as f32;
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
    /// It has every bunny within `radius` of this one point, and every boss.
    #[prost(message, required, tag = 2)]
    focus: Points,
    #[prost(sint32, tag = 3)]
    radius: i32,
    #[prost(message, required, tag = 4)]
    positions: Points,
    #[prost(message, required, tag = 5)]
    velocities: Points,
    /// These four have one value for each bunny too.
    #[prost(bytes = "vec", tag = 9)]
    pub(super) kinds: Vec<u8>,
    #[prost(bytes = "vec", tag = 10)]
    pub(super) seeds: Vec<u8>,
    #[prost(bytes = "vec", tag = 11)]
    pub(super) stances: Vec<u8>,
    #[prost(bytes = "vec", tag = 12)]
    pub(super) healths: Vec<u8>,
    /// The census: the middle of each cell's floor, and its count.
    #[prost(message, required, tag = 7)]
    cells: Points,
    #[prost(bytes = "vec", tag = 8)]
    counts: Vec<u8>,
}

impl CrowdSample {
    /// The `bosses` are kept wherever they are.
    pub(super) fn new(
        tick: u32,
        crowd: &CrowdTiles,
        bosses: &[Agent],
        focus: Vec3,
        has_census: bool,
    ) -> Self {
        let is_boss = |bunny: &Agent| bosses.iter().any(|boss| boss.kind == bunny.kind);
        let mut near = crowd.nearest(focus, RANGE, NEAREST, |bunny| !is_boss(bunny));
        let radius = near.get(NEAREST - 1).map_or(RANGE, |last| last.position_at(crowd.tick).distance(focus));
        near.extend(bosses);
        // Neighbours in the list then differ little.
        near.sort_by_key(|bunny| ((bunny.position.z / 2.0) as i32, (bunny.position.x * 16.0) as i32));
        let stance = |bunny: &Agent| STANCES.iter().position(|&it| it == bunny.stance).unwrap_or(0) as u8;
        let cells = if has_census { census(crowd) } else { Vec::new() };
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
            cells: Points::new(cells.iter().map(|&(at, _)| COARSE.quantise3(at))),
            counts: cells.iter().map(|&(_, count)| count).collect(),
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
            Aabb::around(cells().map(|(at, _)| near(point(at))).chain([focus])).grown(CELL),
            enemies.iter().map(EnemyDef::gait).collect(),
        );
        for (at, &count) in cells() {
            let mut random = Random::new(at[0] as u64, at[2] as u64);
            for _ in 0..count {
                let position = point(at) + random.in_cube(CELL / 2.0).with_y(0.0);
                let mut bunny = Agent {
                    position,
                    kind: common_enemy.index,
                    seed: random.below(256) as u8,
                    age: u8::MAX,
                    health: 1,
                    ..Agent::default()
                };
                bunny.face((focus - position).xz());
                place(&mut crowd, bunny);
            }
        }
        crowd
    }

    /// The backdrop, with this sample's bunnies in place of those near its focus.
    pub(super) fn over(&self, mut crowd: CrowdTiles) -> CrowdTiles {
        let (focus, radius) = (self.focus(), COARSE.value(self.radius).clamp(0.0, RANGE));
        let near: Vec<_> =
            crowd.tiles_near(Aabb::centred(focus, Vec3::splat(radius))).map(|(index, _)| index).collect();
        for index in near {
            crowd.tile_mut(index).members.retain(|bunny| bunny.position.distance(focus) > radius);
        }
        let rows = self.positions.iter().zip(self.velocities.iter()).zip(&self.kinds);
        for (row, ((at, [vx, vy, vz]), &kind)) in rows.enumerate() {
            let [seed, stance, health] = [&self.seeds, &self.stances, &self.healths]
                .map(|column| column.get(row).copied().unwrap_or(0));
            let stance = STANCES.get(usize::from(stance)).copied().unwrap_or_default();
            let (position, velocity, tick) = (point(at), VELOCITY.vec3(vx, vy, vz), self.tick as u16);
            let mut bunny =
                Agent { position, tick, kind, seed, stance, health, age: u8::MAX, ..Agent::default() };
            bunny.set_velocity(velocity);
            bunny.face(velocity.xz() + (focus - position).xz().normalize_or(Vec2::X));
            place(&mut crowd, bunny);
        }
        crowd
    }
}

fn point([x, y, z]: [i32; 3]) -> Vec3 {
    COARSE.vec3(x, y, z)
}

pub(super) fn place(crowd: &mut CrowdTiles, bunny: Agent) {
    let reach = 1.5 * crowd.gait_of(&bunny).height + 0.5 * bunny.velocity().length();
    let tile = crowd.tile_mut(crowd.tile_at(bunny.position));
    tile.bounds = tile.bounds.union(Aabb::centred(bunny.position, Vec3::splat(reach)));
    tile.members.push(bunny);
}

fn census(crowd: &CrowdTiles) -> Vec<(Vec3, u8)> {
    let mut cells = Vec::new();
    for (index, tile) in crowd.tiles.iter().enumerate() {
        let Some(tile) = tile else { continue };
        let (corner, mut sums) =
            (crowd.corner_of(index), [[(0.0, 0_u32); CELLS_PER_TILE_SIDE]; CELLS_PER_TILE_SIDE]);
        for bunny in tile.members.iter().filter(|bunny| bunny.stance == Stance::HOPPING) {
            let [x, z] = ((bunny.position.xz() - corner) / CELL)
                .to_array()
                .map(|it| (it as usize).min(CELLS_PER_TILE_SIDE - 1));
            sums[z][x] = (sums[z][x].0 + bunny.position.y, sums[z][x].1 + 1);
        }
        for (i, &(heights, count)) in
            sums.as_flattened().iter().enumerate().filter(|(_, (_, count))| *count > 0)
        {
            let cell = Vec2::new((i % CELLS_PER_TILE_SIDE) as f32, (i / CELLS_PER_TILE_SIDE) as f32);
            cells.push((
                from_xz(corner + (cell + 0.5) * CELL).with_y(heights / count as f32),
                count.min(255) as u8,
            ));
        }
    }
    cells
}
