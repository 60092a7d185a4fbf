//! Culls a frame's instances, sorts them from large on screen to small, and cuts them into one draw for
//! each level of detail. For a crowd of one size, that order is also front to back.

use std::ops::Range;

use rayon::prelude::*;

use super::Options;
use super::uniforms::Lens;
use crate::assets::Prop;
use crate::scene::Instance;

/// Pixels across a model's bounding sphere, below which it is lit per vertex, at a `lod_error` of one
/// pixel. A bunny is about 0.7 of that tall.
const PER_VERTEX_BELOW: f32 = 30.0;
/// The same for an impostor.
const IMPOSTOR_BELOW: f32 = 24.0;
const INSTANCES_PER_TASK: usize = 8192;
/// Sizes on screen are sorted into bins, this many to each doubling of distance.
const BINS_PER_OCTAVE: u32 = 16;
const CULLED: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Technique {
    PerPixel { level: usize },
    PerVertex { level: usize },
    Impostor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub prop: usize,
    pub technique: Technique,
    pub instances: Range<u32>,
}

/// Keeps its lists from frame to frame.
#[derive(Default)]
pub struct Batcher {
    pub batches: Vec<Batch>,
    pub has_impostors: bool,
    bins: Vec<u8>,
    order: Vec<u32>,
}

/// The top bits of a float are its logarithm, near enough. `remoteness` is depth over scale.
#[inline]
fn bin_of(remoteness: f32) -> u8 {
    let shift = 23 - BINS_PER_OCTAVE.ilog2();
    ((remoteness.max(0.25).to_bits() - 0.25_f32.to_bits()) >> shift).min(u32::from(CULLED) - 1) as u8
}

fn least_remoteness_in(bin: usize) -> f32 {
    f32::from_bits(0.25_f32.to_bits() + ((bin as u32) << (23 - BINS_PER_OCTAVE.ilog2())))
}

fn technique(prop: &Prop, pixels_per_unit: f32, options: &Options, has_impostors: bool) -> Technique {
    let pixels = 2.0 * prop.radius * pixels_per_unit;
    let level = prop.lod_within(options.lod_error / pixels_per_unit);
    if prop.impostor.is_none() || pixels >= PER_VERTEX_BELOW * options.lod_error {
        Technique::PerPixel { level }
    } else if pixels >= IMPOSTOR_BELOW * options.lod_error || !has_impostors {
        Technique::PerVertex { level }
    } else {
        Technique::Impostor
    }
}

impl Batcher {
    /// Appends one prop's batches, and writes its visible instances to `out` after those already there.
    pub fn add(
        &mut self,
        (index, prop): (usize, &Prop),
        instances: &[Instance],
        lens: &Lens,
        options: &Options,
        out: &mut [Instance],
    ) {
        // Whichever way it is turned, the model is within this of its origin. One just out of view may
        // still cast a shadow into it.
        let reach = (prop.centre.length() + prop.radius) * if options.shadows { 2.0 } else { 1.0 };
        let eye = lens.camera.eye;
        let forward = lens.camera.aim.direction();
        let bins = instances.par_iter().with_min_len(INSTANCES_PER_TASK).map(|instance| {
            if lens.frustum.distance_to(instance.position) <= reach * instance.scale {
                bin_of((instance.position - eye).dot(forward) / instance.scale)
            } else {
                CULLED
            }
        });
        bins.collect_into_vec(&mut self.bins);

        let starts = self.sort();
        let first = self.batches.last().map_or(0, |batch| batch.instances.end);
        let visible = &self.order[..starts[usize::from(CULLED)] as usize];
        let slots = out[first as usize..].par_iter_mut().zip(visible).with_min_len(INSTANCES_PER_TASK);
        slots.for_each(|(slot, &i)| *slot = instances[i as usize]);

        for bin in (0..usize::from(CULLED)).filter(|&bin| starts[bin] < starts[bin + 1]) {
            let technique =
                technique(prop, lens.focal_length / least_remoteness_in(bin), options, self.has_impostors);
            let instances = first + starts[bin]..first + starts[bin + 1];
            match self.batches.last_mut().filter(|last| last.prop == index && last.technique == technique) {
                Some(last) => last.instances.end = instances.end,
                None => self.batches.push(Batch { prop: index, technique, instances }),
            }
        }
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
    use glam::Vec3;

    use super::*;
    use crate::assets::BunnyModel;
    use crate::geom::Pose;
    use crate::render::Quality;
    use crate::scene::Camera;

    fn batched(depths: &[f32], options: Options) -> (Vec<Batch>, Vec<Instance>) {
        let at = |depth: &f32| {
            Instance::new(Pose { position: Vec3::NEG_Z * depth, ..Pose::IDENTITY }, Instance::UNTINTED)
        };
        let instances: Vec<_> = depths.iter().map(at).collect();
        let mut batcher = Batcher { has_impostors: true, ..Batcher::default() };
        let mut out = instances.clone();
        let lens = Lens::new(Camera::default(), [1280, 720]);
        batcher.add((0, &BunnyModel::built_in().prop), &instances, &lens, &options, &mut out);
        out.truncate(batcher.batches.last().unwrap().instances.end as usize);
        (batcher.batches, out)
    }

    #[test]
    fn what_is_behind_is_culled_and_the_rest_is_drawn_front_to_back_ever_coarser() {
        let radius = BunnyModel::built_in().prop.radius;
        // Where the bunny is 40 pixels across.
        let small = 2.0 * radius * 623.5 / 40.0;
        let (batches, drawn) = batched(&[1e6, small, -10.0, 1.0, 200.0, 8.0], Options::of(Quality::Low));
        assert_eq!(
            drawn.iter().map(|instance| -instance.position.z).collect::<Vec<_>>(),
            [1.0, 8.0, small, 200.0, 1e6]
        );
        let techniques: Vec<_> = batches.iter().map(|batch| batch.technique).collect();
        use Technique::*;
        assert!(
            matches!(techniques[..], [PerPixel { level: a }, PerPixel { level: b }, PerVertex { level: c }, Impostor] if a < b && b < c),
            "{techniques:?}"
        );
    }

    #[test]
    fn with_no_error_allowed_every_bunny_is_the_full_mesh() {
        let (batches, _) = batched(&[2.0, 500.0], Options { lod_error: 0.0, ..Options::of(Quality::Low) });
        assert_eq!(
            batches,
            [Batch { prop: 0, technique: Technique::PerPixel { level: 0 }, instances: 0..2 }]
        );
    }
}
