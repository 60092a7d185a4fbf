//! Plans the drawing of a crowd: which member each instance shows, and at which level of detail.
//!
//! A distant tile is culled and given its level of detail whole, so the work follows the tiles and not their members.
//! The GPU poses every member.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Options;
use super::batches::{Batches, Bin, Binner, Starts, Views, starts_of};
use super::crowd_arena::{CrowdArena, look_of};
use super::crowd_culling::{NeededTile, Range};
use super::culling::WORKGROUP;
use crate::geom::{Agent, CrowdTiles};
use crate::scene::{CrowdLook, StaticScene};

/// In pixels. Members move and hide each other, so a finer error would not be seen.
const MIN_ERROR: f32 = 1.0;
/// Over its budget of triangles, a crowd's error grows by up to so many steps, each of one bin of depth.
const ERROR_STEP: f32 = 1.0443;
const MAX_ERROR_STEPS: i32 = 40;
/// It shrinks again, by a step in each frame, while the crowd has less than this share of its budget.
const SLACK: f32 = 0.85;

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
    error_steps: i32,
}

impl CrowdPlanner {
    /// The `tiles` must be in the arena.
    pub fn plan(
        &mut self,
        (tiles, arena, crowd): (&[NeededTile], &CrowdArena, &CrowdTiles),
        scene: &StaticScene,
        views: Views,
    ) {
        let mut options = *views.options;
        options.lod_error = if options.lod_error > 0.0 { options.lod_error.max(MIN_ERROR) } else { 0.0 };
        let views = Views { options: &options, ..views };
        self.runs.resize_with(scene.props.len(), Vec::new);
        self.runs.iter_mut().for_each(Vec::clear);
        let kinds: Vec<_> = scene
            .crowd_looks
            .iter()
            .map(|look| (look, Binner::new(&scene.props[look.prop as usize], views)))
            .collect();
        for tile in tiles {
            let starts = arena.starts(tile.index);
            match tile.range {
                Range::Near => self.add_members(crowd.members_of(tile.index), starts, &kinds, crowd.tick),
                Range::Middle { .. } | Range::Far => self.add_whole(tile, starts, &kinds),
            }
        }
        self.sort(scene, views);
    }

    fn add_members(&mut self, members: &[Agent], starts: &[u32], kinds: &[(&CrowdLook, Binner)], tick: u32) {
        let mut next = starts.to_vec();
        for member in members {
            let kind = look_of(member, kinds.len());
            let (CrowdLook { gait, prop, .. }, binner) = &kinds[kind];
            let at = member.position_at(tick) + Vec3::Y * (0.5 * gait.hop_height);
            let mut add = |bin| self.runs[*prop as usize].push(Run { bin, first: next[kind], count: 1 });
            binner.bin(at, gait.height, gait.hop_height).into_iter().for_each(&mut add);
            binner.shadow_bins(at, gait.height, gait.hop_height, add);
            next[kind] += 1;
        }
    }

    #[inline]
    fn add_whole(&mut self, tile: &NeededTile, starts: &[u32], kinds: &[(&CrowdLook, Binner)]) {
        let NeededTile { centre, range, .. } = *tile;
        for ((look, binner), ends) in
            kinds.iter().zip(starts.windows(2)).filter(|(_, ends)| ends[0] < ends[1])
        {
            let mut add = |bin| {
                self.runs[look.prop as usize].push(Run { bin, first: ends[0], count: ends[1] - ends[0] })
            };
            // Its members are about evenly spread, so their depth is taken a little in front of its middle.
            add(Binner::at_depth((binner.depth_of(centre) - CrowdTiles::SIDE / 4.0) / look.gait.height));
            if let Range::Middle { radius } = range {
                binner.shadow_bins(centre, look.gait.height, radius, add);
            }
        }
    }

    /// Makes the batches with the least error that keeps to the budget. `starts` are by prop.
    fn batch(&mut self, starts: &[(usize, Starts)], scene: &StaticScene, views: Views) {
        let budget = (views.options.crowd_triangles as f32 * views.options.scale.min(1.0).powi(2)) as usize;
        loop {
            let lod_error = views.options.lod_error * ERROR_STEP.powi(self.error_steps);
            let views = Views { options: &Options { lod_error, ..*views.options }, ..views };
            self.batches.0.clear();
            starts
                .iter()
                .for_each(|(prop, starts)| self.batches.add((*prop, &scene.props[*prop]), starts, views));
            let triangles = self.batches.mesh_triangles(&scene.props);
            if triangles <= budget || self.error_steps == MAX_ERROR_STEPS {
                self.error_steps -=
                    i32::from(self.error_steps > 0 && (triangles as f32) < SLACK * budget as f32);
                return;
            }
            self.error_steps += 1;
        }
    }

    /// Sorts each prop's runs by bin, into batches and spans.
    fn sort(&mut self, scene: &StaticScene, views: Views) {
        let used = self.runs.iter().enumerate().filter(|(_, runs)| !runs.is_empty());
        let starts = Vec::from_iter(
            used.map(|(prop, runs)| (prop, starts_of(runs.iter().map(|run| (run.bin, run.count))))),
        );
        self.batch(&starts, scene, views);
        self.spans.clear();
        let mut instances_before = 0;
        for (prop, mut next_instance) in starts {
            let (runs, spans_before) = (&self.runs[prop], self.spans.len());
            let mut next_span = starts_of(runs.iter().map(|run| (run.bin, 1)));
            self.spans.resize(spans_before + runs.len(), Span::default());
            for run in runs {
                let bin = usize::from(run.bin);
                self.spans[spans_before + next_span[bin] as usize] =
                    Span { first_instance: instances_before + next_instance[bin], first_member: run.first };
                next_instance[bin] += run.count;
                next_span[bin] += 1;
            }
            instances_before += next_instance[next_instance.len() - 1];
        }

        // A workgroup's span is the last that starts at or before it. The running maximum fills in the long spans.
        self.first_spans.clear();
        self.first_spans.resize(instances_before.div_ceil(WORKGROUP) as usize + 1, 0);
        for (span, number) in self.spans.iter().zip(0..) {
            self.first_spans[span.first_instance.div_ceil(WORKGROUP) as usize] = number;
        }
        self.first_spans.iter_mut().fold(0, |highest, span| {
            *span = highest.max(*span);
            *span
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::assets::{MeshBuilder, Prop};
    use crate::geom::{Aabb, Gait};
    use crate::render::Quality;
    use crate::render::crowd_culling::needed_tiles;
    use crate::render::uniforms::ViewParams;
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
            let (mut planner, mut arena) = (CrowdPlanner::default(), CrowdArena::new(512, 2, looks));
            arena.start_frame(&crowd);
            let (tiles, mut buffer) =
                (needed_tiles(&crowd, &mut arena, scene.bounds, views), vec![Agent::default(); 512]);
            tiles
                .iter()
                .for_each(|tile| assert_eq!(arena.upload(tile.index, &crowd, &mut buffer), Some(256)));
            planner.plan((&tiles, &arena, &crowd), &scene, views);

            let mut order = members(&planner);
            order.sort_unstable();
            assert_eq!((order, planner.spans.len()), (Vec::from_iter(0..512), 256 + looks));
            let count = |kind: usize| buffer.iter().filter(|it| usize::from(it.kind) == kind).count();
            assert!((1..looks).all(|kind| count(kind) == 2) && (looks..256).all(|kind| count(kind) == 0));
        }
    }

    #[test]
    fn a_crowd_over_its_budget_is_coarser_until_it_has_thinned() {
        let (view, options) = (ViewParams::new(Camera::default(), [1920, 1080]), Options::of(Quality::High));
        let views = Views { camera: &view, shadows: None, options: &options, supports_impostors: true };
        let prop = Arc::new(Prop::for_crowd(&MeshBuilder::default().sphere(48).model("sphere", None)));
        let look = CrowdLook { gait: Gait::new(1.0, 0.3, 2.0), ..CrowdLook::zeroed() };
        let scene = StaticScene { props: vec![prop], crowd_looks: vec![look], ..StaticScene::default() };
        let mut planner = CrowdPlanner::default();
        let mut triangles_of = |count: usize| {
            let mut crowd = CrowdTiles::covering(Aabb::centred(Vec3::ZERO, Vec3::ONE), Arc::default());
            let position = Camera::default().eye + Vec3::NEG_Z * 9.0;
            let tile = crowd.tile_mut(0);
            (tile.bounds, tile.members) =
                (Aabb::centred(position, Vec3::ONE), vec![Agent { position, ..Agent::default() }; count]);
            let mut arena = CrowdArena::new(2 * count + 8, 1, 1);
            arena.start_frame(&crowd);
            let tiles = needed_tiles(&crowd, &mut arena, scene.bounds, views);
            arena.upload(0, &crowd, &mut vec![Agent::default(); count]).unwrap();
            planner.plan((&tiles, &arena, &crowd), &scene, views);
            planner.batches.mesh_triangles(&scene.props)
        };
        let each = triangles_of(1);
        let crowded = triangles_of(2 * options.crowd_triangles / each);
        assert!((options.crowd_triangles / 2..=options.crowd_triangles).contains(&crowded), "{crowded}");
        let later = Vec::from_iter((0..=MAX_ERROR_STEPS).map(|_| triangles_of(1)));
        assert!(later[0] < each && later.is_sorted() && later.last() == Some(&each), "{later:?}");
    }
}
