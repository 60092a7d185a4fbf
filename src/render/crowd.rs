//! Plans the drawing of a crowd: which tiles are needed, and which member each instance shows.
//!
//! A distant tile is culled and given its level of detail whole, so the work follows the tiles and not their members.
//! The GPU poses every member.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::batches::{Batches, Bin, Binner, Views, starts_of};
use super::crowd_arena::{CrowdArena, look_of};
use super::culling::WORKGROUP;
use crate::geom::{CrowdTile, CrowdTiles};
use crate::scene::{CrowdLook, StaticScene};

/// In metres. The members of a nearer tile are culled and sorted one by one.
const NEAR_TILE: f32 = 40.0;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct CrowdConstants {
    pub count: u32,
    pub tick: u32,
    pub lag: f32,
}

/// Consecutive instances that show consecutive members of the arena. It lasts until the next one starts.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Span {
    pub first_instance: u32,
    pub first_member: u32,
}

/// Consecutive members in the arena, of one kind and in one bin.
struct Run {
    bin: Bin,
    first: u32,
    count: u32,
}

#[derive(Default)]
pub struct CrowdPlanner {
    pub batches: Batches,
    pub spans: Vec<Span>,
    /// The span of each workgroup's first instance, and then the last span.
    pub first_spans: Vec<u32>,
    /// For each prop.
    runs: Vec<Vec<Run>>,
}

fn is_near(tile: &CrowdTile, views: Views) -> bool {
    tile.bounds.distance_to(views.camera.camera.eye) < NEAR_TILE
}

/// Those that are in view, or whose shadows may be, with their indices.
pub fn needed_tiles<'a>(crowd: &'a CrowdTiles, views: Views) -> Vec<(usize, &'a Arc<CrowdTile>)> {
    let is_needed = |tile: &CrowdTile| {
        !tile.members.is_empty()
            && (views.shadows.is_some() && is_near(tile, views) || views.camera.frustum.sees_box(tile.bounds))
    };
    let present = crowd.tiles.iter().enumerate().filter_map(|(index, tile)| Some((index, tile.as_ref()?)));
    present.filter(|(_, tile)| is_needed(tile)).collect()
}

impl CrowdPlanner {
    /// The `tiles` must be in the arena. `tick` is the crowd's.
    pub fn plan(
        &mut self,
        (tiles, arena, tick): (&[(usize, &Arc<CrowdTile>)], &CrowdArena, u32),
        scene: &StaticScene,
        views: Views,
    ) {
        self.runs.resize_with(scene.props.len(), Vec::new);
        self.runs.iter_mut().for_each(Vec::clear);
        let kinds: Vec<_> = scene
            .crowd_looks
            .iter()
            .map(|look| (look, Binner::new(&scene.props[look.prop as usize], views)))
            .collect();
        for &(index, tile) in tiles {
            if is_near(tile, views) {
                self.add_members(tile, arena.starts(index), &kinds, tick);
            } else {
                self.add_whole(tile, arena.starts(index), &kinds, views);
            }
        }
        self.sort(scene, views);
    }

    fn add_members(&mut self, tile: &CrowdTile, starts: &[u32], kinds: &[(&CrowdLook, Binner)], tick: u32) {
        let mut next = starts.to_vec();
        for member in &tile.members {
            let kind = look_of(member, kinds.len());
            let (CrowdLook { gait, prop, .. }, binner) = &kinds[kind];
            let at = member.position_at(tick) + Vec3::Y * (0.5 * gait.hop_height);
            let mut add = |bin| self.runs[*prop as usize].push(Run { bin, first: next[kind], count: 1 });
            binner.bin(at, gait.height, gait.hop_height).into_iter().for_each(&mut add);
            binner.shadow_bins(at, gait.height, gait.hop_height, add);
            next[kind] += 1;
        }
    }

    fn add_whole(&mut self, tile: &CrowdTile, starts: &[u32], kinds: &[(&CrowdLook, Binner)], views: Views) {
        let (camera, centre) = (views.camera.camera, tile.bounds.centre());
        // Its members are about evenly spread, so their depth is taken a little in front of its middle.
        let depth = (centre - camera.eye).dot(camera.aim.direction()) - CrowdTiles::SIDE / 4.0;
        for ((look, binner), ends) in
            kinds.iter().zip(starts.windows(2)).filter(|(_, ends)| ends[0] < ends[1])
        {
            let mut add = |bin| {
                self.runs[look.prop as usize].push(Run { bin, first: ends[0], count: ends[1] - ends[0] })
            };
            add(Binner::at_depth(depth / look.gait.height));
            binner.shadow_bins(centre, look.gait.height, 0.5 * tile.bounds.size().length(), add);
        }
    }

    /// Sorts each prop's runs by bin, into batches and spans.
    fn sort(&mut self, scene: &StaticScene, views: Views) {
        self.batches.0.clear();
        self.spans.clear();
        for (prop, runs) in self.runs.iter().enumerate().filter(|(_, runs)| !runs.is_empty()) {
            let mut next_instance = starts_of(runs.iter().map(|run| (run.bin, run.count)));
            let mut next_span = starts_of(runs.iter().map(|run| (run.bin, 1)));
            let (instances_before, spans_before) = (self.batches.instance_count() as u32, self.spans.len());
            self.batches.add((prop, &scene.props[prop]), &next_instance, views);
            self.spans.resize(spans_before + runs.len(), Span::default());
            for run in runs {
                let bin = usize::from(run.bin);
                self.spans[spans_before + next_span[bin] as usize] =
                    Span { first_instance: instances_before + next_instance[bin], first_member: run.first };
                next_instance[bin] += run.count;
                next_span[bin] += 1;
            }
        }

        self.first_spans.clear();
        let ends = self.spans.iter().skip(1).map(|span| span.first_instance);
        for (end, span) in ends.chain([self.batches.instance_count() as u32]).zip(0..) {
            self.first_spans.resize(end.div_ceil(WORKGROUP) as usize, span);
        }
        self.first_spans.push(self.spans.len().saturating_sub(1) as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{MeshBuilder, Prop};
    use crate::geom::{Aabb, Agent, Gait};
    use crate::render::uniforms::ViewParams;
    use crate::render::{Options, Quality};
    use crate::scene::Camera;

    /// The member that each instance shows, looked for only where the shader does.
    fn members(planner: &CrowdPlanner) -> Vec<u32> {
        let member = |instance: u32| {
            let [low, high] =
                [0, 1].map(|next| planner.first_spans[(instance / WORKGROUP + next) as usize] as usize);
            let span =
                planner.spans[low..=high].iter().rfind(|span| span.first_instance <= instance).unwrap();
            span.first_member + instance - span.first_instance
        };
        (0..planner.batches.instance_count() as u32).map(member).collect()
    }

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
        for looks in [1, 64] {
            let look = CrowdLook { gait: Gait::new(1.0, 0.3, 2.0), ..CrowdLook::zeroed() };
            let prop = Arc::new(Prop::plain(MeshBuilder::default().sphere(6).model("sphere", None)));
            let scene =
                StaticScene { props: vec![prop], crowd_looks: vec![look; looks], ..StaticScene::default() };
            let views = Views { camera: &view, shadows: None, options: &options, supports_impostors: true };
            let (mut planner, tiles) = (CrowdPlanner::default(), needed_tiles(&crowd, views));
            let (mut arena, mut buffer) = (CrowdArena::new(512, 2), vec![Agent::default(); 512]);
            arena.start_frame(&crowd);
            tiles.iter().for_each(|&(index, tile)| {
                assert_eq!(arena.upload(index, tile, looks, &mut buffer), Some(256))
            });
            planner.plan((&tiles, &arena, 0), &scene, views);

            let mut order = members(&planner);
            order.sort_unstable();
            assert_eq!((order, planner.spans.len()), (Vec::from_iter(0..512), 256 + looks));
            let count = |kind: usize| buffer.iter().filter(|it| usize::from(it.kind) == kind).count();
            assert!((1..looks).all(|kind| count(kind) == 2) && (looks..256).all(|kind| count(kind) == 0));
        }
    }
}
