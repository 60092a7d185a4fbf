//! A crowd of up to a million bunnies, for the swarm and for Horde. `docs/crowd.md` explains it.

mod flow_field;
mod ground;
mod kinds;
pub mod mood;
mod piles;
mod separation;
mod steering;

use std::cell::Cell;
use std::sync::Arc;

pub use flow_field::FlowField;
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use ground::{Ground, Place};
pub use kinds::Kind;
use piles::Pile;
pub use piles::Piles;
use rayon::prelude::*;
use separation::Neighbours;
use serde::{Serialize, Serializer};
use steering::{LURE_RANGE, TileSteering};
pub use steering::{MAX_SPEED, Steering};
use xxhash_rust::xxh3::xxh3_64;

use super::{Random, TICK};
use crate::geom::{Aabb, Agent, AgentId, CrowdTile, CrowdTiles, Gait, Stance, flat};
use crate::rules::IdMap;

pub const MAX_CROWD: u32 = 1_000_000;
/// A tile is steered every tick within the first of these distances from a player, in metres, every second tick
/// within the next, and so on.
const RATE_DISTANCES: [f32; 4] = [20.0, 48.0, 96.0, 192.0];
const MAX_PERIOD: u32 = 1 << RATE_DISTANCES.len();
/// Beyond the first distance, a tile whose members are all calm is steered this many times less often, up to a limit.
const CALM_FACTOR: u32 = 4;
const MAX_CALM_PERIOD: u32 = 2 * MAX_PERIOD;
/// In metres a second.
const MAX_CALM_SPEED: f32 = 5.0;
/// In a tile that is steered that seldom and has no more members than this, they are not kept apart. Two may overlap
/// for a moment, too far away to see.
const SPARSE: usize = 90;

#[derive(Default)]
pub struct Crowd {
    tiles: CrowdTiles,
    /// Every member's `kind` is an index into it.
    kinds: Vec<Kind>,
}

/// In a saved crowd: a tile's index, its bounds, and how many members it has.
type TileHead = (u32, [Vec3; 2], u32);

/// What steering one tile gives.
struct Steered {
    index: usize,
    tile: CrowdTile,
    migrants: Vec<Agent>,
    landed_dead: Vec<Agent>,
    begun_pile: Option<Pile>,
}

/// What a tick gives.
pub struct Stepped {
    /// The dead that have landed, which are gone.
    pub landed: Vec<Agent>,
    pub begun_piles: Vec<Pile>,
}

#[inline]
fn is_calm(bunny: &Agent) -> bool {
    // A roamer never climbs. Its hop onto a kerb would keep most of a town's tiles awake.
    let velocity = if bunny.mood == mood::ROAMING { flat(bunny.velocity()) } else { bunny.velocity() };
    !mood::attacks(bunny.mood)
        && bunny.stance == Stance::HOPPING
        && velocity.length_squared() < MAX_CALM_SPEED * MAX_CALM_SPEED
}

/// The ticks between two steerings of what is this far from the nearest player.
fn period_at(distance_squared: f32) -> u32 {
    1 << RATE_DISTANCES.iter().filter(|&&distance| distance_squared > distance * distance).count()
}

/// All that a bunny can reach before it is next steered. A migrant may wait out two periods.
#[inline]
fn reach_of(bunny: &Agent, gait: Gait) -> Aabb {
    let period = if is_calm(bunny) { MAX_CALM_PERIOD } else { MAX_PERIOD };
    let end = bunny.position + bunny.motion_per_tick() * (2 * period) as f32;
    let top = Vec3::new(0.5 * gait.height, gait.height + gait.hop_height, 0.5 * gait.height);
    Aabb { min: bunny.position.min(end) - 0.5 * gait.height, max: bunny.position.max(end) + top }
}

impl Crowd {
    pub fn new(ground: &Ground, kinds: Vec<Kind>) -> Self {
        let gaits = kinds.iter().map(|kind| kind.gait).collect();
        Self { tiles: CrowdTiles::covering(ground.bounds, gaits), kinds }
    }

    /// A newborn at rest, which has yet to be added.
    pub fn newborn(&self, kind: u8, mood: u8, (node, position): Place, random: &mut Random) -> Agent {
        let (health, seed) = (self.kinds[usize::from(kind)].health, random.below(256) as u8);
        let mut bunny = Agent { position, node, kind, seed, health, mood, ..Agent::default() };
        bunny.face(Vec2::new(random.within(1.0), random.within(1.0)) + 1e-4);
        bunny
    }

    pub fn tiles(&self) -> &CrowdTiles {
        &self.tiles
    }

    /// Its position is taken as that of this tick.
    pub fn add(&mut self, bunny: Agent) {
        self.insert(Agent { tick: self.tiles.tick as u16, ..bunny });
        self.tiles.count += 1;
    }

    fn insert(&mut self, bunny: Agent) {
        let reach = reach_of(&bunny, self.tiles.gait_of(&bunny));
        let tile = self.tiles.tile_mut(self.tiles.tile_at(bunny.position));
        tile.bounds = tile.bounds.union(reach);
        tile.members.push(bunny);
    }

    /// It changes the id of the last bunny in the same tile.
    pub fn remove(&mut self, id: AgentId) -> Agent {
        self.tiles.count -= 1;
        self.tiles.tile_mut(id.tile).members.swap_remove(id.index)
    }

    /// Removes bunnies, and returns each with its position brought up to this tick. `ids` must be ascending, as
    /// queries give them.
    pub fn take(&mut self, ids: &[AgentId], ground: &Ground) -> Vec<Agent> {
        let tick = self.tiles.tick;
        let taken = ids.iter().rev().map(|&id| {
            let bunny = self.remove(id);
            let seen = bunny.position_at(tick);
            let passes = |_, next: &ground::Node| next.centre.y < seen.y + 1.5;
            let (node, at) =
                ground.slide(bunny.node, bunny.position.xz(), (seen - bunny.position).xz(), passes);
            let (position, age) = (Vec3::new(at.x, seen.y, at.y), bunny.age_at(tick).min(255) as u8);
            Agent { node, position, age, tick: tick as u16, ..bunny }
        });
        taken.collect()
    }

    /// Gives each bunny of a tile the mood that `change` returns for it.
    pub fn change_moods(&mut self, tile: usize, change: impl Fn(&Agent) -> u8) {
        if self.members_of(tile).iter().any(|bunny| change(bunny) != bunny.mood) {
            self.tiles.tile_mut(tile).members.iter_mut().for_each(|bunny| bunny.mood = change(bunny));
        }
    }

    /// The same, for every tile.
    pub fn change_all_moods(&mut self, change: impl Fn(&Agent) -> u8) {
        (0..self.tiles.tiles.len()).for_each(|tile| self.change_moods(tile, &change));
    }

    /// Steers an agent that is not a member, for one tick.
    pub fn steer_outsider(&self, agent: &mut Agent, shared: Steering) {
        let steering = TileSteering {
            shared,
            neighbours: None,
            tick: self.tiles.tick,
            horizon: TICK,
            begun_pile: Cell::default(),
        };
        steering.steer(agent, &self.kinds[usize::from(agent.kind)]);
    }

    /// Puts every bunny on new ground: where it is if there is ground there, or else anywhere. `ids` lead from the old
    /// kinds to the new ones, and a bunny whose kind has gone becomes one of the first.
    pub fn reload(&mut self, ground: &Ground, kinds: Vec<Kind>, ids: &IdMap, random: &mut Random) {
        let old = std::mem::replace(self, Self::new(ground, kinds)).tiles;
        self.tiles.tick = old.tick;
        for bunny in old.members() {
            let place = ground.place_under(bunny.position_at(old.tick));
            let (node, position) = place.unwrap_or_else(|| ground.random_place(random));
            self.add(Agent { node, position, kind: ids.index(bunny.kind).unwrap_or(0), ..*bunny });
        }
    }

    /// Appends all of it. The bunnies are stored as byte planes, which compress much better.
    pub fn save(&self, out: Vec<u8>) -> Vec<u8> {
        let present =
            self.tiles.tiles.iter().zip(0_u32..).filter_map(|(tile, index)| Some((tile.as_ref()?, index)));
        let heads: Vec<TileHead> = present
            .map(|(tile, index)| (index, [tile.bounds.min, tile.bounds.max], tile.members.len() as u32))
            .collect();
        let mut out = postcard::to_extend(&(self.tiles.tick, heads), out).expect("it is plain data");
        for tile in self.tiles.tiles.iter().flatten() {
            let rows: &[[u8; size_of::<Agent>()]] = bytemuck::cast_slice(&tile.members);
            (0..size_of::<Agent>()).for_each(|plane| out.extend(rows.iter().map(|row| row[plane])));
        }
        out
    }

    /// `None` unless `bytes` are exactly a crowd that could be on this ground.
    pub fn restore(bytes: &[u8], ground: &Ground, kinds: Vec<Kind>) -> Option<Self> {
        let ((tick, heads), mut rest) = postcard::take_from_bytes::<(u32, Vec<TileHead>)>(bytes).ok()?;
        let mut crowd = Self::new(ground, kinds);
        crowd.tiles.tick = tick;
        (tick < u32::MAX / 2 && heads.is_sorted_by(|a, b| a.0 < b.0)).then_some(())?;
        for (index, [min, max], count) in heads {
            let planes = rest.split_off(..(count as usize).checked_mul(size_of::<Agent>())?)?;
            let member = |row: usize| {
                bytemuck::cast::<[u8; size_of::<Agent>()], Agent>(std::array::from_fn(|plane| {
                    planes[plane * count as usize + row]
                }))
            };
            let members: Vec<_> = (0..count as usize).map(member).collect();
            ((index as usize) < crowd.tiles.tiles.len()
                && members.iter().all(|bunny| crowd.could_hold(bunny, ground)))
            .then_some(())?;
            *crowd.tiles.tile_mut(index as usize) = CrowdTile { bounds: Aabb { min, max }, members };
            crowd.tiles.count += count;
        }
        rest.is_empty().then_some(crowd)
    }

    /// Whether the rules can work with an agent, after it has been received.
    pub fn could_hold(&self, agent: &Agent, ground: &Ground) -> bool {
        usize::from(agent.kind) < self.kinds.len()
            && (agent.node as usize) < ground.nodes.len().max(1)
            && u32::from(agent.ticks_until(self.tiles.tick)) <= 4 * MAX_CALM_PERIOD
            && ground.bounds.grown(2000.0).intersects(Aabb { min: agent.position, max: agent.position })
    }

    #[inline]
    pub fn members_of(&self, tile: usize) -> &[Agent] {
        self.tiles.tiles[tile].as_ref().map_or(&[], |tile| &tile.members)
    }

    /// The tiles that are due by their distance alone, each with its period and its own clock.
    fn due_tiles(&self, targets: &[Vec3]) -> Vec<(usize, u32, u32)> {
        let (size, mut due) = (self.tiles.size, Vec::new());
        let period = |tile: usize, axes: Vec2| {
            let middle = self.tiles.corner_of(tile) + CrowdTiles::SIDE / 2.0;
            let gap = |target: &Vec3| {
                ((target.xz() - middle).abs() - CrowdTiles::SIDE / 2.0).max(Vec2::ZERO) * axes
            };
            period_at(targets.iter().map(|target| gap(target).length_squared()).fold(f32::MAX, f32::min))
        };
        // Each band of rows has its own phase, which spreads the work over the ticks. Within a band, a migrant goes to
        // a tile that is new in this tick, and so need not be copied.
        let band = (size.y / MAX_CALM_PERIOD).max(1);
        for row in 0..size.y {
            let (first, clock) = ((row * size.x) as usize, self.tiles.tick + row / band);
            if clock.is_multiple_of(period(first, Vec2::Y)) {
                let present =
                    (first..first + size.x as usize).filter(|&tile| self.tiles.tiles[tile].is_some());
                let tiles = present.map(|tile| (tile, period(tile, Vec2::ONE), clock));
                due.extend(tiles.filter(|&(_, period, _)| clock.is_multiple_of(period)));
            }
        }
        due
    }

    /// Runs one tick.
    pub fn step(&mut self, steering: &Steering) -> Stepped {
        self.tiles.tick += 1;
        let steer = |neighbours: &mut Neighbours, (index, period, clock): (usize, u32, u32)| {
            let can_wait = period > 1 && self.members_of(index).iter().all(is_calm);
            let period = if can_wait {
                MAX_CALM_PERIOD.min(CALM_FACTOR * period)
            } else {
                period.max(steering.min_period)
            };
            clock.is_multiple_of(period).then(|| self.steer(index, period, steering, neighbours))
        };
        let due = self.due_tiles(steering.targets).into_par_iter();
        let mut steered: Vec<_> = due.map_init(Neighbours::default, steer).flatten_iter().collect();

        let tiles = Arc::make_mut(&mut self.tiles.tiles);
        for Steered { index, tile, .. } in &mut steered {
            tiles[*index] = (!tile.members.is_empty()).then(|| Arc::new(std::mem::take(tile)));
        }
        steered.iter().flat_map(|it| &it.migrants).for_each(|&migrant| self.insert(migrant));
        let begun_piles = steered.iter().filter_map(|it| it.begun_pile).collect();
        let landed: Vec<_> = steered.into_iter().flat_map(|it| it.landed_dead).collect();
        self.tiles.count -= landed.len() as u32;
        Stepped { landed, begun_piles }
    }

    fn steer(&self, index: usize, period: u32, shared: &Steering, neighbours: &mut Neighbours) -> Steered {
        let members = self.members_of(index);
        let is_sparse = period == MAX_CALM_PERIOD && members.len() <= SPARSE;
        let neighbours = (!is_sparse).then(|| neighbours.gather(&self.tiles, index, shared.obstacles));
        let middle = self.tiles.corner_of(index) + CrowdTiles::SIDE / 2.0;
        let gap = |at: Vec3| (at.xz() - middle).abs().max_element() - CrowdTiles::SIDE / 2.0;
        let lures: Vec<_> = shared.lures.iter().copied().filter(|&lure| gap(lure) < LURE_RANGE).collect();
        let piles: Vec<_> =
            shared.piles.iter().copied().filter(|pile| gap(pile.foot) < pile.radius() + 2.0).collect();
        let moving = shared.targets.iter().zip(shared.velocities);
        let nearest = moving.min_by(|a, b| gap(*a.0).total_cmp(&gap(*b.0))).map(|(_, &velocity)| velocity);
        let steering = TileSteering {
            shared: Steering { velocities: nearest.as_slice(), lures: &lures, piles: &piles, ..*shared },
            neighbours,
            tick: self.tiles.tick,
            horizon: period as f32 * TICK,
            begun_pile: Cell::default(),
        };
        // With room for a few migrants.
        let tile = CrowdTile {
            bounds: Aabb::EMPTY,
            members: Vec::with_capacity(members.len() + members.len() / 8 + 2),
        };
        let mut out =
            Steered { index, tile, migrants: Vec::new(), landed_dead: Vec::new(), begun_pile: None };
        for mut bunny in members.iter().copied() {
            let kind = &self.kinds[usize::from(bunny.kind)];
            steering.steer(&mut bunny, kind);
            if bunny.health == 0 && bunny.stance != Stance::TUMBLING {
                out.landed_dead.push(bunny);
            } else if self.tiles.tile_at(bunny.position) == index {
                out.tile.bounds = out.tile.bounds.union(reach_of(&bunny, kind.gait));
                out.tile.members.push(bunny);
            } else {
                out.migrants.push(bunny);
            }
        }
        Steered { begun_pile: steering.begun_pile.get(), ..out }
    }
}

/// The state hash uses a hash of the bunnies. A host and its guests take it every tick, so the tiles are hashed in parallel.
impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let hash = |tile: &Option<Arc<CrowdTile>>| {
            tile.as_ref().map_or(0, |tile| xxh3_64(bytemuck::cast_slice(&tile.members)))
        };
        let hashes: Vec<u64> = self.tiles.tiles.par_iter().with_min_len(128).map(hash).collect();
        (self.tiles.tick, xxh3_64(bytemuck::cast_slice(&hashes))).serialize(serializer)
    }
}

#[cfg(test)]
mod tests;
