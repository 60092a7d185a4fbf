//! Where the tiles of a crowd are in the GPU's buffer of members.
//!
//! A tile that has changed gets a new range, because a frame in flight may still read the old one.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use offset_allocator::{Allocation, Allocator};

use crate::geom::{Aabb, Agent, CrowdTile, CrowdTiles};

/// In each frame, so many tiles are looked at, and lose their copies if they have been out of view for so many ticks.
const SWEPT_TILES: usize = 32;
const FORGOTTEN_AFTER: u32 = 600;

/// What is known of a tile. A frame reads these in a row, and the tile itself only if it has changed.
#[derive(Default)]
struct Resident {
    /// While this exists, no other tile can have that address, and a change to the tile gives it a new one.
    source: Weak<CrowdTile>,
    /// The crowd's tick when it was last compared with its source.
    checked: u32,
    /// Absent if it has no members.
    bounds: Option<Aabb>,
    /// Its copy, in which its members are sorted by kind.
    allocation: Option<Allocation>,
}

pub struct CrowdArena {
    allocator: Allocator,
    residents: Vec<Resident>,
    /// For each tile: where each kind starts, and where the last ends.
    starts: Vec<u32>,
    kinds: usize,
    /// The origin and the size of the grid that the residents were read from.
    grid: (Vec2, UVec2),
    /// Where the search for forgotten copies has got to.
    sweep: usize,
    /// Given up in this frame. The frame before may still read them.
    retired: Vec<Allocation>,
}

/// The index of a member's look, of which there must be at least one.
#[inline]
pub fn look_of(member: &Agent, looks: usize) -> usize {
    if usize::from(member.kind) < looks { member.kind.into() } else { 0 }
}

impl CrowdArena {
    /// An empty one, with room for this many members.
    pub fn new(capacity: usize, tiles: usize, kinds: usize) -> Self {
        // Each tile has up to two ranges, and each of those may have a gap after it.
        let allocator = Allocator::with_max_allocs(capacity as u32, 4 * tiles as u32 + 4);
        Self {
            allocator,
            residents: Vec::new(),
            starts: Vec::new(),
            kinds,
            grid: Default::default(),
            sweep: 0,
            retired: Vec::new(),
        }
    }

    /// All frames but the last must have finished.
    pub fn start_frame(&mut self, crowd: &CrowdTiles) {
        self.retired.drain(..).for_each(|allocation| self.allocator.free(allocation));
        let count = crowd.tiles.len().max(self.residents.len());
        self.residents.resize_with(count, Resident::default);
        self.starts.resize(count * (self.kinds + 1), 0);
        let is_new_grid = std::mem::replace(&mut self.grid, (crowd.origin, crowd.size)) != self.grid;
        for _ in 0..if is_new_grid { count } else { count.min(SWEPT_TILES) } {
            self.sweep = (self.sweep + 1) % count;
            let resident = &mut self.residents[self.sweep];
            if is_new_grid || resident.checked.abs_diff(crowd.tick) > FORGOTTEN_AFTER {
                self.retired.extend(std::mem::take(resident).allocation);
            }
        }
    }

    /// The bounds of a tile that has members. If it has changed, its copy is given up. That is looked into only once in
    /// `period` ticks, which is a power of two, and neighbours take turns.
    #[inline(always)]
    pub fn survey(&mut self, index: usize, crowd: &CrowdTiles, period: u32) -> Option<Aabb> {
        let (resident, turn) =
            (&self.residents[index], |tick: u32| tick.wrapping_add(index as u32) & !(period - 1));
        let is_recent =
            period > 1 && resident.checked <= crowd.tick && turn(resident.checked) == turn(crowd.tick);
        // A copy that is still to be made has to be of the tile as it is.
        if !(is_recent && resident.allocation.is_some()) {
            self.check(index, crowd);
        }
        self.residents[index].bounds
    }

    fn check(&mut self, index: usize, crowd: &CrowdTiles) {
        let (resident, tile) = (&mut self.residents[index], crowd.tiles[index].as_ref());
        resident.checked = crowd.tick;
        if tile.is_none_or(|tile| Arc::as_ptr(tile) != resident.source.as_ptr()) {
            self.retired.extend(resident.allocation.take());
            resident.source = tile.map(Arc::downgrade).unwrap_or_default();
            resident.bounds = tile.filter(|it| !it.members.is_empty()).map(|it| it.bounds);
        }
    }

    /// Copies a tile that has bounds to `buffer` unless it is there, and returns how many members that was. `None` if there is
    /// no room.
    #[inline]
    pub fn upload(&mut self, index: usize, crowd: &CrowdTiles, buffer: &mut [Agent]) -> Option<usize> {
        if self.residents[index].allocation.is_some() { Some(0) } else { self.copy(index, crowd, buffer) }
    }

    fn copy(&mut self, index: usize, crowd: &CrowdTiles, buffer: &mut [Agent]) -> Option<usize> {
        let (allocation, kinds) = (&mut self.residents[index].allocation, self.kinds);
        let members = crowd.members_of(index);
        let first = allocation.insert(self.allocator.allocate(members.len() as u32)?).offset;
        // A counting sort, of runs: neighbours are mostly of one kind.
        let runs = || members.chunk_by(|a, b| a.kind == b.kind).map(|run| (look_of(&run[0], kinds), run));
        let starts = &mut self.starts[index * (kinds + 1)..][..=kinds];
        starts.fill(0);
        runs().for_each(|(kind, run)| starts[kind + 1] += run.len() as u32);
        // Each kind's place holds its start, which becomes its end as it is filled.
        starts[1..].iter_mut().fold(first, |start, place| start + std::mem::replace(place, start));
        starts[0] = first;
        for (kind, run) in runs() {
            let copies = buffer[starts[kind + 1] as usize..].iter_mut().zip(run);
            copies.for_each(|(copy, member)| *copy = Agent { kind: kind as u8, ..*member });
            starts[kind + 1] += run.len() as u32;
        }
        Some(members.len())
    }

    /// Where each kind of an uploaded tile starts, and where the last ends.
    #[inline]
    pub fn starts(&self, tile: usize) -> &[u32] {
        &self.starts[tile * (self.kinds + 1)..][..=self.kinds]
    }
}

#[test]
fn only_changed_tiles_are_uploaded_and_never_over_what_the_last_frame_reads() {
    use glam::Vec3;
    let mut crowd = CrowdTiles::covering(Aabb::centred(Vec3::ZERO, Vec3::splat(70.0)), Arc::default());
    let (tiles, capacity) = (crowd.tiles.len(), 100 * crowd.tiles.len());
    let (mut arena, mut buffer) = (CrowdArena::new(capacity, tiles, 1), vec![Agent::default(); capacity]);
    let mut last_read = Vec::new();
    for frame in 0..500 {
        let mut changed = 0;
        for index in (0..tiles).filter(|index| frame == 0 || (index + frame) % 5 == 0) {
            let count = 1 + (index * 31 + frame * 17) % 100;
            crowd.tile_mut(index).members =
                vec![Agent { node: (frame * tiles + index) as u32, ..Agent::default() }; count];
            changed += count;
        }
        arena.start_frame(&crowd);
        let present = || crowd.tiles.iter().flatten().enumerate();
        let uploaded: Option<usize> = (0..tiles)
            .map(|index| {
                arena.survey(index, &crowd, 1).and_then(|_| arena.upload(index, &crowd, &mut buffer))
            })
            .sum();
        assert_eq!(uploaded, Some(changed), "frame {frame}");
        let read = Vec::from_iter(
            present().map(|(index, tile)| (arena.starts(index)[0] as usize, tile.members.clone())),
        );
        assert!(read.iter().chain(&last_read).all(|(first, members)| buffer[*first..].starts_with(members)));
        last_read = read;
    }
}

#[test]
fn with_a_period_an_even_share_of_the_tiles_is_copied_at_each_tick() {
    use glam::Vec3;
    let mut crowd = CrowdTiles::covering(Aabb::centred(Vec3::ZERO, Vec3::splat(60.0)), Arc::default());
    let (mut arena, mut buffer) = (CrowdArena::new(1000, 64, 1), vec![Agent::default(); 1000]);
    // The last tick is that of a replay which has been wound back.
    let copied: [Option<usize>; 6] = [100, 101, 102, 102, 110, 109].map(|tick| {
        crowd.tick = tick;
        (0..64).for_each(|index| crowd.tile_mut(index).members = vec![Agent::default()]);
        arena.start_frame(&crowd);
        (0..64)
            .map(|index| {
                arena.survey(index, &crowd, 8).and_then(|_| arena.upload(index, &crowd, &mut buffer))
            })
            .sum()
    });
    assert_eq!(copied, [64, 8, 8, 0, 64, 64].map(Some));
}
