//! Where the tiles of a crowd are in the GPU's buffer of members.
//!
//! A tile that has changed gets a new range, because a frame in flight may still read the old one.

use std::sync::{Arc, Weak};

use offset_allocator::{Allocation, Allocator};

use crate::geom::{Agent, CrowdTile, CrowdTiles};

/// A tile's copy in the arena, in which its members are sorted by kind.
#[derive(Default)]
struct Resident {
    /// While this exists, no other tile can have that address, and a change to the tile gives it a new one.
    source: Weak<CrowdTile>,
    allocation: Option<Allocation>,
    /// Where each kind starts, and where the last ends.
    starts: Vec<u32>,
}

pub struct CrowdArena {
    allocator: Allocator,
    residents: Vec<Resident>,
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
    pub fn new(capacity: usize, tiles: usize) -> Self {
        // Each tile has up to two ranges, and each of those may have a gap after it.
        let allocator = Allocator::with_max_allocs(capacity as u32, 4 * tiles as u32 + 4);
        Self { allocator, residents: Vec::new(), retired: Vec::new() }
    }

    /// Gives up the copies of the tiles that have changed. All frames but the last must have finished.
    pub fn start_frame(&mut self, crowd: &CrowdTiles) {
        self.retired.drain(..).for_each(|allocation| self.allocator.free(allocation));
        self.residents.resize_with(crowd.tiles.len().max(self.residents.len()), Resident::default);
        for (index, resident) in
            self.residents.iter_mut().enumerate().filter(|(_, it)| it.allocation.is_some())
        {
            let tile = crowd.tiles.get(index).and_then(Option::as_ref);
            if tile.is_none_or(|tile| Arc::as_ptr(tile) != resident.source.as_ptr()) {
                self.retired.extend(resident.allocation.take());
            }
        }
    }

    /// Copies a tile to `buffer` unless it is there, and returns how many members that was. `None` if there is no room.
    pub fn upload(
        &mut self,
        index: usize,
        tile: &Arc<CrowdTile>,
        kinds: usize,
        buffer: &mut [Agent],
    ) -> Option<usize> {
        let Resident { source, allocation, starts } = &mut self.residents[index];
        if allocation.is_some() {
            return Some(0);
        }
        let first = allocation.insert(self.allocator.allocate(tile.members.len() as u32)?).offset;
        *source = Arc::downgrade(tile);
        // A counting sort.
        starts.clear();
        starts.resize(kinds + 2, 0);
        tile.members.iter().for_each(|member| starts[look_of(member, kinds) + 2] += 1);
        starts[0] = first;
        (1..starts.len()).for_each(|kind| starts[kind] += starts[kind - 1]);
        for member in &tile.members {
            let kind = look_of(member, kinds);
            let next = &mut starts[kind + 1];
            buffer[*next as usize] = Agent { kind: kind as u8, ..*member };
            *next += 1;
        }
        Some(tile.members.len())
    }

    /// Where each kind of an uploaded tile starts, and where the last ends.
    pub fn starts(&self, tile: usize) -> &[u32] {
        &self.residents[tile].starts
    }
}

#[test]
fn only_changed_tiles_are_uploaded_and_never_over_what_the_last_frame_reads() {
    use glam::Vec3;
    let mut crowd =
        CrowdTiles::covering(crate::geom::Aabb::centred(Vec3::ZERO, Vec3::splat(70.0)), Arc::default());
    let (tiles, capacity) = (crowd.tiles.len(), 100 * crowd.tiles.len());
    let (mut arena, mut buffer) = (CrowdArena::new(capacity, tiles), vec![Agent::default(); capacity]);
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
        let uploaded: Option<usize> =
            present().map(|(index, tile)| arena.upload(index, tile, 1, &mut buffer)).sum();
        assert_eq!(uploaded, Some(changed), "frame {frame}");
        let read = Vec::from_iter(
            present().map(|(index, tile)| (arena.starts(index)[0] as usize, tile.members.clone())),
        );
        assert!(read.iter().chain(&last_read).all(|(first, members)| buffer[*first..].starts_with(members)));
        last_read = read;
    }
}
