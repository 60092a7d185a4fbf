//! Frustum-culls a frame's instances, sorts them by decreasing screen size, and splits them into one instanced
//! draw for each level of detail (LOD). For a crowd of one size, that order is also front to back. Each shadow cascade
//! gets draws of its own, of the casters that lie in it.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::Options;
use super::cascades::{CASCADES, ShadowViews};
use super::culling::{BUCKETS, IMPOSTOR_BELOW};
use super::uniforms::ViewParams;
use crate::assets::Prop;
use crate::scene::MeshInstance;

/// A model is lit per vertex when its bounding sphere is under this many pixels across, times `lod_error`.
/// A bunny's height is about 0.7 of that diameter.
const PER_VERTEX_BELOW: f32 = 48.0;
/// The same threshold for drawing it as a splat. That of an impostor lies between the two.
const SPLAT_BELOW: f32 = 3.4;
/// A larger error makes meshes coarser, but no impostor larger, because its tile would show.
const MAX_POINT_ERROR: f32 = 1.5;
const INSTANCES_PER_TASK: usize = 8192;
/// Sizes on screen are sorted into bins, this many to each doubling of distance.
const BINS_PER_OCTAVE: u32 = 16;
/// A prop's shadow is taken to reach this many times as far as the prop does.
pub const SHADOW_REACH: f32 = 8.0;
/// A caster's LOD may be wrong by this many texels, which the normal bias covers.
const SHADOW_ERROR: f32 = 1.5;

/// What instances are sorted by. The first are for the camera, by depth, and the rest by cascade and then LOD.
pub type Bin = u16;
const DEPTH_BINS: usize = 256;
const BINS: usize = DEPTH_BINS + CASCADES * BUCKETS;
/// Where each bin starts, and where the last ends.
pub type Starts = [u32; BINS + 1];

/// The first half of a counting sort, of runs that each have a bin and a length.
pub fn starts_of(runs: impl Iterator<Item = (Bin, u32)>) -> Starts {
    let mut starts = [0; BINS + 1];
    runs.for_each(|(bin, count)| starts[usize::from(bin) + 1] += count);
    (1..=BINS).for_each(|bin| starts[bin] += starts[bin - 1]);
    starts
}

/// All that a frame's instances are culled against.
#[derive(Clone, Copy)]
pub struct Views<'a> {
    pub camera: &'a ViewParams,
    /// Absent if the sun casts no shadows.
    pub shadows: Option<&'a ShadowViews>,
    pub options: &'a Options,
    pub supports_impostors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Technique {
    PerPixel {
        lod: usize,
    },
    PerVertex {
        lod: usize,
    },
    Impostor,
    /// One point of its mean colour.
    Splat,
    Shadow {
        cascade: usize,
        lod: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub prop: usize,
    pub technique: Technique,
    pub instances: Range<u32>,
}

/// Culls the instances of one prop, and gives each that is left its bins.
pub struct Binner<'a> {
    prop: &'a Prop,
    view: &'a ViewParams,
    forward: Vec3,
    shadows: Option<&'a ShadowViews>,
    shadow_error: f32,
    shadow_range: f32,
}

impl<'a> Binner<'a> {
    pub fn new(prop: &'a Prop, views: Views<'a>) -> Self {
        let Views { camera: view, options, .. } = views;
        Self {
            prop,
            view,
            forward: view.camera.aim.direction(),
            shadows: views.shadows.filter(|_| prop.casts_shadow),
            shadow_error: if options.lod_error > 0.0 { SHADOW_ERROR } else { 0.0 },
            // One that is small enough on screen to be an impostor casts no shadow.
            shadow_range: match prop.impostor {
                Some(_) => 2.0 * prop.radius * view.focal_length / (IMPOSTOR_BELOW * options.lod_error),
                None => f32::INFINITY,
            },
        }
    }

    /// `scaled_depth` is view depth divided by scale. The top bits of a float approximate its logarithm.
    #[inline]
    pub fn at_depth(scaled_depth: f32) -> Bin {
        let shift = 23 - BINS_PER_OCTAVE.ilog2();
        ((scaled_depth.max(0.25).to_bits() - 0.25_f32.to_bits()) >> shift).min(DEPTH_BINS as u32 - 1) as Bin
    }

    #[inline]
    pub fn depth_of(&self, position: Vec3) -> f32 {
        (position - self.view.camera.eye).dot(self.forward)
    }

    /// For an instance within `margin` metres of `position`. `None` if the camera does not see it.
    #[inline]
    pub fn bin(&self, position: Vec3, scale: f32, margin: f32) -> Option<Bin> {
        (self.view.frustum.distance_to(position) - margin <= self.prop.reach * scale)
            .then(|| Self::at_depth(self.depth_of(position) / scale))
    }

    /// Calls `add` for each cascade that the same instance has to be drawn in.
    #[inline(always)]
    pub fn shadow_bins(&self, position: Vec3, scale: f32, margin: f32, mut add: impl FnMut(Bin)) {
        let (Some(shadows), reach) = (self.shadows, self.prop.reach * scale) else { return };
        // A small part of a figure throws its shadow as far as the figure does.
        let may_be_seen = position.distance_squared(self.view.camera.eye)
            < (self.shadow_range * scale + margin).powi(2)
            && self.view.frustum.distance_to(position) - margin < SHADOW_REACH * reach.max(1.0);
        if !may_be_seen {
            return;
        }
        for cascade in shadows.cascades_of(position, reach + margin) {
            let map = &shadows.maps[cascade];
            if !map.is_held {
                let lod = self.prop.lod_within(self.shadow_error * map.texel / scale);
                add((DEPTH_BINS + cascade * BUCKETS + lod) as Bin);
            }
        }
    }
}

fn technique(prop: &Prop, bin: usize, views: Views) -> Technique {
    if let Some(shadow) = bin.checked_sub(DEPTH_BINS) {
        return Technique::Shadow { cascade: shadow / BUCKETS, lod: shadow % BUCKETS };
    }
    let min_scaled_depth =
        f32::from_bits(0.25_f32.to_bits() + ((bin as u32) << (23 - BINS_PER_OCTAVE.ilog2())));
    let (pixels_per_unit, lod_error) =
        (views.camera.focal_length / min_scaled_depth, views.options.lod_error);
    let pixels = 2.0 * prop.radius * pixels_per_unit;
    let lod = prop.lod_within(lod_error / pixels_per_unit);
    if prop.impostor.is_none() || pixels >= PER_VERTEX_BELOW * lod_error {
        Technique::PerPixel { lod }
    } else if pixels >= IMPOSTOR_BELOW * lod_error.min(MAX_POINT_ERROR) || !views.supports_impostors {
        Technique::PerVertex { lod }
    } else if pixels >= SPLAT_BELOW * lod_error.min(MAX_POINT_ERROR) {
        Technique::Impostor
    } else {
        Technique::Splat
    }
}

/// The draws from one buffer of instances, which they cover in order.
#[derive(Default)]
pub struct Batches(pub Vec<Batch>);

impl Batches {
    /// Appends those for one prop's instances, which are sorted by bin.
    pub fn add(&mut self, (index, prop): (usize, &Prop), starts: &Starts, views: Views) {
        let first = self.instance_count() as u32;
        for bin in (0..BINS).filter(|&bin| starts[bin] < starts[bin + 1]) {
            let (technique, instances) =
                (technique(prop, bin, views), first + starts[bin]..first + starts[bin + 1]);
            match self.0.last_mut().filter(|last| last.prop == index && last.technique == technique) {
                Some(last) => last.instances.end = instances.end,
                None => self.0.push(Batch { prop: index, technique, instances }),
            }
        }
    }

    pub fn instance_count(&self) -> usize {
        self.0.last().map_or(0, |batch| batch.instances.end as usize)
    }

    /// Those of the meshes that the camera sees.
    pub fn mesh_triangles(&self, props: &[Arc<Prop>]) -> usize {
        let triangles = |batch: &Batch| match batch.technique {
            Technique::PerPixel { lod } | Technique::PerVertex { lod } => {
                batch.instances.len() * props[batch.prop].lods[lod].model.triangle_count()
            }
            _ => 0,
        };
        self.0.iter().map(triangles).sum()
    }

    /// Each that is drawn in this cascade, with its LOD.
    pub fn casters(&self, wanted: usize) -> impl Iterator<Item = (&Batch, usize)> {
        self.0.iter().filter_map(move |batch| match batch.technique {
            Technique::Shadow { cascade, lod } if cascade == wanted => Some((batch, lod)),
            _ => None,
        })
    }
}

/// Batches a frame's props. It reuses its allocations from frame to frame.
#[derive(Default)]
pub struct Batcher {
    pub batches: Batches,
    /// For each instance of the batches, its index in its prop's list.
    order: Vec<u32>,
    bins: Vec<Option<Bin>>,
    casters: Vec<(Bin, u32)>,
}

impl Batcher {
    /// `lists` has the instances of each of the `props`.
    pub fn plan(&mut self, props: &[Arc<Prop>], lists: &[Vec<MeshInstance>], views: Views) {
        self.batches.0.clear();
        for (index, (prop, instances)) in props.iter().zip(lists).enumerate() {
            if !instances.is_empty() {
                self.add((index, prop), instances, views);
            }
        }
    }

    fn add(&mut self, (index, prop): (usize, &Prop), instances: &[MeshInstance], views: Views) {
        let binner = Binner::new(prop, views);
        self.bins.resize(instances.len(), None);
        let tasks =
            self.bins.par_chunks_mut(INSTANCES_PER_TASK).zip(instances.par_chunks(INSTANCES_PER_TASK));
        tasks.for_each(|(bins, instances)| {
            for (bin, it) in bins.iter_mut().zip(instances) {
                *bin = binner.bin(it.position, it.scale, 0.0);
            }
        });
        self.casters.clear();
        if binner.shadows.is_some() {
            for (it, i) in instances.iter().zip(0..) {
                binner.shadow_bins(it.position, it.scale, 0.0, |bin| self.casters.push((bin, i)));
            }
        }

        let seen = self.bins.iter().zip(0..).filter_map(|(&bin, i)| Some((bin?, i)));
        let all = seen.chain(self.casters.iter().copied());
        let (mut next, first) =
            (starts_of(all.clone().map(|(bin, _)| (bin, 1))), self.batches.instance_count());
        self.batches.add((index, prop), &next, views);
        self.order.resize(self.order.len().max(self.batches.instance_count()), 0);
        all.for_each(|(bin, i)| {
            self.order[first + next[usize::from(bin)] as usize] = i;
            next[usize::from(bin)] += 1;
        });
    }

    /// The index in its prop's list of each of a batch's instances.
    pub fn indices_of(&self, batch: &Batch) -> &[u32] {
        &self.order[batch.instances.start as usize..batch.instances.end as usize]
    }

    /// `lists` are those that were planned, and `out` has room for the batches' instances.
    pub fn write(&self, lists: &[Vec<MeshInstance>], out: &mut [MeshInstance]) {
        for batch in &self.batches.0 {
            let (out, list) = (&mut out[batch.instances.start as usize..], &lists[batch.prop]);
            let tasks = out
                .par_chunks_mut(INSTANCES_PER_TASK)
                .zip(self.indices_of(batch).par_chunks(INSTANCES_PER_TASK));
            tasks.for_each(|(out, indices)| {
                for (out, &i) in out.iter_mut().zip(indices) {
                    *out = list[i as usize];
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::BunnyModel;
    use crate::geom::{Aabb, Pose};
    use crate::render::Quality;
    use crate::scene::{Camera, StaticScene};

    fn batched(depths: &[f32], options: Options) -> (Vec<Batch>, Vec<MeshInstance>) {
        let at = |depth: &f32| {
            MeshInstance::new(
                Pose { position: Vec3::NEG_Z * depth, ..Pose::IDENTITY },
                MeshInstance::UNTINTED,
            )
        };
        let (lists, mut batcher) = ([depths.iter().map(at).collect()], Batcher::default());
        let camera = &ViewParams::new(Camera::default(), [1280, 720]);
        let bounds = Aabb::centred(Vec3::ZERO, Vec3::splat(200.0));
        let shadows =
            ShadowViews::new(&StaticScene { bounds, ..StaticScene::default() }, &camera.camera, 1024);
        let shadows = options.shadows.then_some(&shadows);
        let views = Views { camera, shadows, options: &options, supports_impostors: true };
        batcher.plan(&[BunnyModel::built_in().prop], &lists, views);
        let mut out = vec![MeshInstance::default(); batcher.batches.instance_count()];
        batcher.write(&lists, &mut out);
        (batcher.batches.0, out)
    }

    #[test]
    fn instances_behind_are_culled_and_the_rest_go_front_to_back_with_coarser_lods() {
        let radius = BunnyModel::built_in().prop.radius;
        // Where the bunny is 50 pixels across.
        let small = 2.0 * radius * 623.5 / 50.0;
        let (batches, drawn) =
            batched(&[1e6, small, -10.0, 1.0, 2.0 * small, 8.0], Options::of(Quality::Low));
        assert_eq!(
            drawn.iter().map(|instance| -instance.position.z).collect::<Vec<_>>(),
            [1.0, 8.0, small, 2.0 * small, 1e6]
        );
        let techniques: Vec<_> = batches.iter().map(|batch| batch.technique).collect();
        use Technique::*;
        assert!(
            matches!(techniques[..], [PerPixel { lod: a }, PerPixel { lod: b }, PerVertex { lod: c }, Impostor, Splat] if a < b && b < c),
            "{techniques:?}"
        );
    }

    #[test]
    fn a_bunny_casts_a_shadow_only_in_its_own_cascade_even_from_just_behind_the_camera() {
        let (batches, drawn) = batched(&[-400.0, 300.0, 18.0, -1.2], Options::of(Quality::Medium));
        let batches = Batches(batches);
        let casters = [0, 1, 2, 3].map(|cascade| {
            Vec::from_iter(
                batches.casters(cascade).map(|(it, _)| -drawn[it.instances.start as usize].position.z),
            )
        });
        assert_eq!(casters, [vec![-1.2], vec![18.0], vec![], vec![]]);
    }

    #[test]
    fn with_no_error_allowed_every_bunny_is_the_full_mesh() {
        let (batches, _) = batched(&[2.0, 500.0], Options { lod_error: 0.0, ..Options::of(Quality::Low) });
        assert_eq!(batches, [Batch { prop: 0, technique: Technique::PerPixel { lod: 0 }, instances: 0..2 }]);
    }
}
