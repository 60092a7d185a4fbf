//! Frustum-culls a frame's instances, sorts them by decreasing screen size, and splits them into one instanced
//! draw for each level of detail (LOD). For a crowd of one size, that order is also front to back.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::Options;
use super::uniforms::ViewParams;
use crate::assets::{AlphaMode, Prop};
use crate::scene::MeshInstance;

/// A model is lit per vertex when its bounding sphere is under this many pixels across, times `lod_error`.
/// A bunny's height is about 0.7 of that diameter.
const PER_VERTEX_BELOW: f32 = 48.0;
/// The same threshold for drawing it as an impostor.
pub const IMPOSTOR_BELOW: f32 = 27.0;
/// And as a splat.
const SPLAT_BELOW: f32 = 3.4;
const INSTANCES_PER_TASK: usize = 8192;
/// Sizes on screen are sorted into bins, this many to each doubling of distance.
const BINS_PER_OCTAVE: u32 = 16;
/// The nearest blended islands get a draw each, up to this many. The rest are drawn instanced, in no order.
pub const MAX_SORTED: usize = 8192;
/// A prop's shadow is taken to reach this many times as far as the prop does.
const SHADOW_REACH: f32 = 8.0;
pub const CULLED: u8 = u8::MAX;
/// The bin after the visible ones.
const SHADOW_ONLY: u8 = CULLED - 1;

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
    /// It is outside the view, but its shadow may not be.
    ShadowOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub prop: usize,
    pub technique: Technique,
    pub instances: Range<u32>,
}

/// Reuses its allocations from frame to frame.
#[derive(Default)]
pub struct Batcher {
    pub batches: Vec<Batch>,
    /// For each prop with blended surfaces: where its instances start, and a copy of the first of them.
    nearest: BTreeMap<usize, (u32, Vec<MeshInstance>)>,
    supports_impostors: bool,
    bins: Vec<u8>,
    order: Vec<u32>,
}

/// Culls the instances of one prop, and gives each that is left a bin for its size on screen.
pub struct Binner<'a> {
    view: &'a ViewParams,
    forward: Vec3,
    reach: f32,
    shadow_reach: f32,
    shadow_range: f32,
}

impl<'a> Binner<'a> {
    pub fn new(prop: &Prop, view: &'a ViewParams, options: &Options) -> Self {
        Self {
            view,
            forward: view.camera.aim.direction(),
            reach: prop.reach,
            shadow_reach: if options.shadows && prop.casts_shadow { SHADOW_REACH * prop.reach } else { 0.0 },
            // Like an impostor, one that would be only a few pixels across casts no shadow.
            shadow_range: 2.0 * prop.radius * view.focal_length / IMPOSTOR_BELOW,
        }
    }

    /// `scaled_depth` is view depth divided by scale. The top bits of a float approximate its logarithm.
    #[inline]
    pub fn at_depth(scaled_depth: f32) -> u8 {
        let shift = 23 - BINS_PER_OCTAVE.ilog2();
        ((scaled_depth.max(0.25).to_bits() - 0.25_f32.to_bits()) >> shift).min(u32::from(SHADOW_ONLY) - 1)
            as u8
    }

    /// For an instance within `margin` metres of `position`.
    #[inline]
    pub fn bin(&self, position: Vec3, scale: f32, margin: f32) -> u8 {
        let (outside, from_eye) =
            (self.view.frustum.distance_to(position) - margin, position - self.view.camera.eye);
        if outside <= self.reach * scale {
            Self::at_depth(from_eye.dot(self.forward) / scale)
        } else if outside < self.shadow_reach * scale && from_eye.length() < self.shadow_range * scale {
            SHADOW_ONLY
        } else {
            CULLED
        }
    }
}

fn min_scaled_depth(bin: usize) -> f32 {
    f32::from_bits(0.25_f32.to_bits() + ((bin as u32) << (23 - BINS_PER_OCTAVE.ilog2())))
}

fn technique(prop: &Prop, pixels_per_unit: f32, options: &Options, supports_impostors: bool) -> Technique {
    let pixels = 2.0 * prop.radius * pixels_per_unit;
    let lod = prop.lod_within(options.lod_error / pixels_per_unit);
    if prop.impostor.is_none() || pixels >= PER_VERTEX_BELOW * options.lod_error {
        Technique::PerPixel { lod }
    } else if pixels >= IMPOSTOR_BELOW * options.lod_error || !supports_impostors {
        Technique::PerVertex { lod }
    } else if pixels >= SPLAT_BELOW * options.lod_error {
        Technique::Impostor
    } else {
        Technique::Splat
    }
}

impl Batcher {
    pub fn new(supports_impostors: bool) -> Self {
        Self { supports_impostors, ..Self::default() }
    }

    /// Appends one prop's batches, and writes its visible instances to `out` after those already there.
    pub fn add(
        &mut self,
        (index, prop): (usize, &Prop),
        instances: &[MeshInstance],
        view: &ViewParams,
        options: &Options,
        out: &mut [MeshInstance],
    ) {
        let binner = Binner::new(prop, view, options);
        let bins = instances.par_iter().with_min_len(INSTANCES_PER_TASK);
        bins.map(|instance| binner.bin(instance.position, instance.scale, 0.0))
            .collect_into_vec(&mut self.bins);

        let starts = self.sort();
        let first = self.instance_count() as u32;
        let visible = &self.order[..starts[usize::from(CULLED)] as usize];
        let pairs = out[first as usize..].par_iter_mut().zip(visible).with_min_len(INSTANCES_PER_TASK);
        pairs.for_each(|(out, &i)| *out = instances[i as usize]);
        // Sorting needs their positions, and `out` is mapped memory, which is slow to read.
        if prop.lods[0].model.submeshes.iter().any(|submesh| submesh.alpha_mode() == AlphaMode::Blend) {
            let nearest = visible.iter().take(MAX_SORTED).map(|&i| instances[i as usize]);
            self.nearest.insert(index, (first, nearest.collect()));
        }
        self.add_bins((index, prop), &starts, view, options);
    }

    /// Appends the batches for instances that are sorted by bin, given where each bin starts.
    pub fn add_bins(
        &mut self,
        (index, prop): (usize, &Prop),
        starts: &[u32; 257],
        view: &ViewParams,
        options: &Options,
    ) {
        let first = self.instance_count() as u32;
        for bin in (0..usize::from(CULLED)).filter(|&bin| starts[bin] < starts[bin + 1]) {
            let technique = match bin as u8 {
                SHADOW_ONLY => Technique::ShadowOnly,
                _ => technique(
                    prop,
                    view.focal_length / min_scaled_depth(bin),
                    options,
                    self.supports_impostors,
                ),
            };
            let instances = first + starts[bin]..first + starts[bin + 1];
            match self.batches.last_mut().filter(|last| last.prop == index && last.technique == technique) {
                Some(last) => last.instances.end = instances.end,
                None => self.batches.push(Batch { prop: index, technique, instances }),
            }
        }
    }

    /// The first of the batch's instances, if its prop has blended surfaces.
    pub fn nearest(&self, batch: &Batch) -> &[MeshInstance] {
        let Some((first, nearest)) = self.nearest.get(&batch.prop) else { return &[] };
        let [start, end] =
            [batch.instances.start, batch.instances.end].map(|at| nearest.len().min((at - first) as usize));
        &nearest[start..end]
    }

    /// How many instances the batches hold.
    pub fn instance_count(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.instances.end as usize)
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.nearest.clear();
    }

    /// A counting sort of the bins into `order`. Returns where each bin starts.
    fn sort(&mut self) -> [u32; 257] {
        let mut starts = [0; 257];
        for &bin in &self.bins {
            starts[usize::from(bin) + 1] += 1;
        }
        for bin in 1..starts.len() {
            starts[bin] += starts[bin - 1];
        }
        self.order.resize(self.bins.len(), 0);
        let mut next = starts;
        for (&bin, i) in self.bins.iter().zip(0..) {
            self.order[next[usize::from(bin)] as usize] = i;
            next[usize::from(bin)] += 1;
        }
        starts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::BunnyModel;
    use crate::geom::Pose;
    use crate::render::Quality;
    use crate::scene::Camera;

    fn batched(depths: &[f32], options: Options) -> (Vec<Batch>, Vec<MeshInstance>) {
        let at = |depth: &f32| {
            MeshInstance::new(
                Pose { position: Vec3::NEG_Z * depth, ..Pose::IDENTITY },
                MeshInstance::UNTINTED,
            )
        };
        let instances: Vec<_> = depths.iter().map(at).collect();
        let mut batcher = Batcher::new(true);
        let mut out = instances.clone();
        let view = ViewParams::new(Camera::default(), [1280, 720]);
        batcher.add((0, &BunnyModel::built_in().prop), &instances, &view, &options, &mut out);
        out.truncate(batcher.batches.last().unwrap().instances.end as usize);
        (batcher.batches, out)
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
    fn a_bunny_just_behind_the_camera_is_kept_for_its_shadow() {
        let (batches, _) = batched(&[-4.0, -400.0], Options::of(Quality::Medium));
        assert_eq!(batches, [Batch { prop: 0, technique: Technique::ShadowOnly, instances: 0..1 }]);
    }

    #[test]
    fn with_no_error_allowed_every_bunny_is_the_full_mesh() {
        let (batches, _) = batched(&[2.0, 500.0], Options { lod_error: 0.0, ..Options::of(Quality::Low) });
        assert_eq!(batches, [Batch { prop: 0, technique: Technique::PerPixel { lod: 0 }, instances: 0..2 }]);
    }
}
