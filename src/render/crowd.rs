//! Plans the drawing of a crowd: which tiles to upload, and which member each instance shows.
//!
//! A tile is uploaded when it is in view and has changed, to the next free part of an arena. A distant tile is
//! culled and given its level of detail whole. The GPU poses every member.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Options;
use super::batches::{Batcher, Binner, CULLED};
use super::uniforms::ViewParams;
use crate::geom::{Agent, CrowdTile, CrowdTiles};
use crate::scene::StaticScene;

/// In metres. The members of a nearer tile are culled and sorted one by one.
const NEAR_TILE: f32 = 40.0;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct CrowdConstants {
    pub first_instance: u32,
    pub count: u32,
    pub tick: u32,
    pub lag: f32,
}

/// A tile's copy in the arena, in which its members are sorted by kind.
#[derive(Default)]
struct Resident {
    /// While this exists, no other tile can have that address, and a change to the tile gives it a new one.
    source: Weak<CrowdTile>,
    /// Where each kind starts, and where the last ends.
    starts: Vec<u32>,
}

/// Consecutive members in the arena, of one kind and in one bin.
struct Span {
    bin: u8,
    first: u32,
    count: u32,
}

#[derive(Default)]
pub struct CrowdPlanner {
    residents: Vec<Resident>,
    /// How much of the arena is in use.
    used: usize,
    visible: Vec<usize>,
    /// For each prop.
    spans: Vec<Vec<Span>>,
}

/// The index of a member's look, of which there must be at least one.
#[inline]
fn look_of(member: &Agent, looks: usize) -> usize {
    if usize::from(member.kind) < looks { member.kind.into() } else { 0 }
}

impl CrowdPlanner {
    /// Culls the tiles. Returns how many members the visible ones have, and how much room in the arena they need.
    pub fn cull(
        &mut self,
        (crowd, scene): (&CrowdTiles, &StaticScene),
        view: &ViewParams,
        options: &Options,
    ) -> (usize, usize) {
        self.residents.resize_with(crowd.tiles.len(), Resident::default);
        self.visible.clear();
        if scene.crowd_looks.is_empty() {
            return (0, 0);
        }
        let (mut members, mut stale) = (0, 0);
        for (index, tile) in crowd.tiles.iter().enumerate() {
            let Some(tile) = tile else { continue };
            let may_cast = options.shadows && tile.bounds.distance_to(view.camera.eye) < NEAR_TILE;
            if may_cast || view.frustum.sees_box(tile.bounds) {
                self.visible.push(index);
                members += tile.members.len();
                stale += if self.residents[index].source.as_ptr() == Arc::as_ptr(tile) {
                    0
                } else {
                    tile.members.len()
                };
            }
        }
        (members, self.used + stale)
    }

    /// For a new, empty arena.
    pub fn evict_all(&mut self) {
        self.residents.iter_mut().for_each(|resident| resident.source = Weak::new());
        self.used = 0;
    }

    /// Appends the visible tiles that have changed, and returns how many members that was. It overwrites nothing,
    /// so a frame in flight may still read the arena.
    pub fn upload(&mut self, crowd: &CrowdTiles, kinds: usize, arena: &mut [Agent]) -> usize {
        let before = self.used;
        for &index in &self.visible {
            let (Some(tile), resident) = (&crowd.tiles[index], &mut self.residents[index]) else { continue };
            if resident.source.as_ptr() == Arc::as_ptr(tile) {
                continue;
            }
            resident.source = Arc::downgrade(tile);
            // A counting sort.
            let starts = &mut resident.starts;
            starts.clear();
            starts.resize(kinds + 2, 0);
            tile.members.iter().for_each(|member| starts[look_of(member, kinds) + 2] += 1);
            starts[0] = self.used as u32;
            (1..starts.len()).for_each(|kind| starts[kind] += starts[kind - 1]);
            for member in &tile.members {
                let kind = look_of(member, kinds);
                let next = &mut starts[kind + 1];
                arena[*next as usize] = Agent { kind: kind as u8, ..*member };
                *next += 1;
            }
            self.used += tile.members.len();
        }
        self.used - before
    }

    /// Appends the crowd's batches, and writes the member of each of their instances to `order`.
    pub fn batch(
        &mut self,
        (crowd, scene): (&CrowdTiles, &StaticScene),
        (view, options): (&ViewParams, &Options),
        batcher: &mut Batcher,
        mut order: &mut [u32],
    ) {
        self.find_spans(crowd, scene, view, options);
        for (prop, spans) in self.spans.iter().enumerate().filter(|(_, spans)| !spans.is_empty()) {
            let mut starts = [0; 257];
            spans.iter().for_each(|span| starts[usize::from(span.bin) + 1] += span.count);
            (1..starts.len()).for_each(|bin| starts[bin] += starts[bin - 1]);
            batcher.add_bins((prop, &scene.props[prop]), &starts, view, options);
            let own =
                order.split_off_mut(..starts[256] as usize).expect("there is room for every visible member");
            for span in spans {
                let next = &mut starts[usize::from(span.bin)];
                let slots = own[*next as usize..][..span.count as usize].iter_mut();
                slots.enumerate().for_each(|(i, slot)| *slot = span.first.wrapping_add(i as u32));
                *next += span.count;
            }
        }
    }

    fn find_spans(&mut self, crowd: &CrowdTiles, scene: &StaticScene, view: &ViewParams, options: &Options) {
        self.spans.resize_with(scene.props.len(), Vec::new);
        self.spans.iter_mut().for_each(Vec::clear);
        let looks = &scene.crowd_looks;
        let binners: Vec<_> =
            looks.iter().map(|it| Binner::new(&scene.props[it.prop as usize], view, options)).collect();
        let forward = view.camera.aim.direction();
        for &index in &self.visible {
            let (Some(tile), starts) = (&crowd.tiles[index], &self.residents[index].starts) else { continue };
            let mut add = |kind: usize, span: Span| {
                self.spans[looks[kind].prop as usize]
                    .extend((span.bin != CULLED && span.count > 0).then_some(span));
            };
            if tile.bounds.distance_to(view.camera.eye) < NEAR_TILE {
                let mut next = starts.clone();
                for member in &tile.members {
                    let (kind, at) = (look_of(member, looks.len()), member.position_at(crowd.tick));
                    let gait = looks[kind].gait;
                    let bin = binners[kind].bin(
                        at + Vec3::Y * (0.5 * gait.hop_height),
                        gait.height,
                        gait.hop_height,
                    );
                    add(kind, Span { bin, first: next[kind], count: 1 });
                    next[kind] += 1;
                }
            } else {
                // Its members are about evenly spread, so their depth is taken a little in front of its middle.
                let depth = (tile.bounds.centre() - view.camera.eye).dot(forward) - CrowdTiles::SIDE / 4.0;
                for (kind, look) in looks.iter().enumerate() {
                    let (bin, first) = (Binner::at_depth(depth / look.gait.height), starts[kind]);
                    add(kind, Span { bin, first, count: starts[kind + 1] - first });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{MeshBuilder, Prop};
    use crate::geom::{Aabb, Gait};
    use crate::render::Quality;
    use crate::scene::{Camera, CrowdLook};

    #[test]
    fn a_kind_that_has_no_look_is_drawn_with_the_first() {
        let (view, options) = (ViewParams::new(Camera::default(), [160, 90]), Options::of(Quality::Low));
        let mut crowd = CrowdTiles::covering(Aabb::centred(Vec3::ZERO, Vec3::splat(99.0)), Arc::default());
        // One tile is near, and one is culled whole.
        for position in [Vec3::NEG_Z * 9.0, Vec3::NEG_Z * 90.0] {
            let tile = crowd.tile_mut(crowd.tile_at(position));
            tile.bounds = Aabb::centred(position, Vec3::ONE);
            tile.members.extend((0..=u8::MAX).map(|kind| Agent { position, kind, ..Agent::default() }));
        }
        for looks in [0, 1, 64] {
            let look = CrowdLook { gait: Gait::new(1.0, 0.3, 2.0), ..CrowdLook::zeroed() };
            let prop = Arc::new(Prop::plain(MeshBuilder::default().sphere(6).model("sphere", None)));
            let scene =
                StaticScene { props: vec![prop], crowd_looks: vec![look; looks], ..StaticScene::default() };
            let (mut planner, mut batcher) = (CrowdPlanner::default(), Batcher::new(true));
            let (members, room) = planner.cull((&crowd, &scene), &view, &options);
            let (mut arena, mut order) = (vec![Agent::default(); room], vec![0; members]);
            planner.upload(&crowd, looks, &mut arena);
            planner.batch((&crowd, &scene), (&view, &options), &mut batcher, &mut order);

            order.sort_unstable();
            assert_eq!(order, Vec::from_iter(0..if looks == 0 { 0 } else { 512 }));
            assert_eq!(batcher.instance_count(), order.len());
            let count = |kind: usize| arena.iter().filter(|it| usize::from(it.kind) == kind).count();
            assert!((1..looks).all(|kind| count(kind) == 2) && (looks..256).all(|kind| count(kind) == 0));
        }
    }
}
