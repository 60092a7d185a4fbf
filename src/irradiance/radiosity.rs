//! Finds the light at each probe. Its rays are cast once, and remember the patch of surface that each meets. Then the
//! light is bounced from the patches to the probes and back, with no more rays.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Quat, Vec3, Vec4};
use rayon::prelude::*;

use super::cancellation::IsWanted;
use super::probes::{AmbientCube, Blend, Probes};
use super::sources::Sources;
use super::surfaces::{HORIZON, Hit, Surfaces};
use crate::geom::{Ray, spread_over_sphere};
use crate::scene::CUBE_FACES;

/// In metres. A lookup is moved this far off its surface, here and in `shaders/irradiance.glsl`.
pub const NORMAL_BIAS: f32 = 0.06;
const RAYS: usize = 128;
/// Neighbours cast their rays in different directions, so smoothing gives each the benefit of the others'.
const RAY_SETS: usize = 32;
/// Bouncing stops once it adds less than this share to the light of the patches.
const SETTLED: f32 = 0.04;
const MAX_BOUNCES: usize = 8;
/// A region has a patch for each way that a surface faces, in each of its octants.
const PATCHES_PER_REGION: usize = CUBE_FACES * 8;
const NO_PATCH: u32 = u32::MAX;
/// The low bits of a claim to a patch are the number of a ray, and the rest choose fairly among those that meet it.
const RAY_BITS: u32 = 27;

/// For each face: its light, and in W how open the sky is.
type Gathered = [Vec4; CUBE_FACES];

/// The face of an ambient cube that a direction falls on, along each axis.
fn faces_of(direction: Vec3) -> [usize; 3] {
    [0, 1, 2].map(|axis| 2 * axis + usize::from(direction[axis] < 0.0))
}

struct Direction {
    vector: Vec3,
    /// Its share of the light on each of the three faces that it falls on.
    shares: [(usize, f32); 3],
}

impl Direction {
    fn set(index: usize) -> Vec<Self> {
        let axis = spread_over_sphere(RAY_SETS).nth(index).unwrap_or(Vec3::Y);
        let turn = Quat::from_axis_angle(axis, 1.0 + 2.4 * index as f32);
        let vectors: Vec<_> = spread_over_sphere(RAYS).map(|vector| turn * vector).collect();
        let total = |face: usize| {
            vectors
                .iter()
                .filter(|it| faces_of(**it)[face / 2] == face)
                .map(|it| it[face / 2].abs())
                .sum::<f32>()
        };
        let totals: [f32; CUBE_FACES] = std::array::from_fn(total);
        let shares =
            |vector: Vec3| faces_of(vector).map(|face| (face, vector[face / 2].abs() / totals[face]));
        vectors.iter().map(|&vector| Self { vector, shares: shares(vector) }).collect()
    }

    #[inline]
    fn add(&self, light: Vec4, to: &mut Gathered) {
        self.shares.iter().for_each(|&(face, share)| to[face] += light * share);
    }
}

/// What one probe's rays have found.
struct View {
    probe: usize,
    /// The sky, what glows, and what is outside the volume.
    unbounced: Gathered,
    fill: Gathered,
    patches: [u32; RAYS],
}

/// One point, which stands for all of a patch.
struct Patch {
    albedo: Vec3,
    direct: Vec3,
    normal: Vec3,
    blend: Blend,
}

struct Solver<'a> {
    probes: &'a Probes,
    surfaces: &'a Surfaces,
    sources: &'a Sources<'a>,
    sets: Vec<Vec<Direction>>,
}

pub fn solve(
    probes: &Probes,
    surfaces: &Surfaces,
    sources: &Sources,
    is_wanted: IsWanted,
) -> Option<Vec<AmbientCube>> {
    let solver = Solver { probes, surfaces, sources, sets: (0..RAY_SETS).map(Direction::set).collect() };
    let claims = Vec::from_iter((0..probes.regions.len() * PATCHES_PER_REGION).map(|_| AtomicU32::new(0)));
    let views = probes.traced().into_par_iter().map(|probe| is_wanted().then(|| solver.look(probe, &claims)));
    let mut views: Vec<_> = views.collect::<Option<_>>()?;

    // Only the patches that were met are kept, and each claim becomes the patch's new number.
    let (mut numbers, mut rays) = (Vec::from_iter(claims.into_iter().map(AtomicU32::into_inner)), Vec::new());
    for number in numbers.iter_mut().filter(|claim| **claim != 0) {
        rays.push((*number & ((1 << RAY_BITS) - 1)) as usize - 1);
        *number = rays.len() as u32 - 1;
    }
    views.par_iter_mut().flat_map_iter(|view| &mut view.patches).filter(|it| **it != NO_PATCH).for_each(
        |patch| {
            *patch = numbers[*patch as usize];
        },
    );
    let patches = rays.into_par_iter().map(|ray| solver.patch(ray).filter(|_| is_wanted()));
    let patches: Vec<_> = patches.collect::<Option<_>>()?;

    let mut cubes = solver.cubes(&views, views.iter().map(|view| view.unbounced));
    let mut before = 0.0;
    for bounce in 1.. {
        let light: Vec<_> = patches.par_iter().map(|patch| solver.reflected(patch, &cubes)).collect();
        // Roots, so that a dim room counts beside a sunny field.
        let total = light.iter().map(|it| f64::from(it.element_sum().sqrt())).sum::<f64>().powi(2) as f32;
        let is_last = bounce == MAX_BOUNCES || total - before <= SETTLED * total;
        let gathered: Vec<_> = views.par_iter().map(|view| solver.gather(view, &light, is_last)).collect();
        (cubes, before) = (is_wanted().then(|| solver.cubes(&views, gathered))?, total);
        if is_last {
            break;
        }
    }
    Some(solver.smoothed(&cubes))
}

fn scrambled(number: usize) -> u32 {
    let product = (number as u32).wrapping_mul(0x9e37_79b1);
    (product ^ product >> 15).wrapping_mul(0x85eb_ca6b)
}

impl Solver<'_> {
    fn directions(&self, probe: usize) -> &[Direction] {
        &self.sets[(scrambled(probe) >> 16) as usize % RAY_SETS]
    }

    fn cast(&self, probe: usize, direction: &Direction) -> Option<Hit<'_>> {
        self.surfaces.lit_by(Ray { from: self.probes.positions[probe], delta: direction.vector * HORIZON })
    }

    /// The region that lights a hit, and where in its cell. As in the shaders, the point is moved a little back along
    /// the ray, which keeps it on the right side of a wall that meets this surface.
    fn place(&self, probe: usize, hit: Hit) -> Option<(usize, Vec3)> {
        let at = hit.at.lerp(self.probes.positions[probe], 0.01) + hit.normal * NORMAL_BIAS;
        self.probes.tree.find(self.probes.tree.to_units(at)).map(|(node, local)| (node.index(), local))
    }

    fn look(&self, probe: usize, claims: &[AtomicU32]) -> View {
        let mut view = View {
            probe,
            unbounced: Gathered::default(),
            fill: Gathered::default(),
            patches: [NO_PATCH; RAYS],
        };
        let mut upward = Gathered::default();
        for (index, direction) in self.directions(probe).iter().enumerate() {
            let (hit, is_upward) = (self.cast(probe, direction), f32::from(direction.vector.y > 0.0));
            let distance = hit.map_or(HORIZON, |hit| hit.at.distance(self.probes.positions[probe]));
            direction.add(self.sources.fill(direction.vector, distance).extend(0.0), &mut view.fill);
            direction.add(Vec4::W * is_upward, &mut upward);
            let light = match hit.map(|hit| (hit, self.place(probe, hit))) {
                None => self.sources.sky(direction.vector).extend(is_upward),
                Some((hit, _)) if hit.is_hidden() => Vec4::ZERO,
                Some((hit, None)) => {
                    (hit.facet.emitted + hit.facet.albedo * self.sources.unshadowed(hit.normal)).extend(0.0)
                }
                Some((hit, Some((region, local)))) => {
                    let face = faces_of(hit.normal)[hit.normal.abs().max_position()];
                    let patch =
                        (region * CUBE_FACES + face) * 8 + local.cmpge(Vec3::splat(0.5)).bitmask() as usize;
                    let ray = probe * RAYS + index + 1;
                    claims[patch]
                        .fetch_max(scrambled(ray) >> RAY_BITS << RAY_BITS | ray as u32, Ordering::Relaxed);
                    view.patches[index] = patch as u32;
                    hit.facet.emitted.extend(0.0)
                }
            };
            direction.add(light, &mut view.unbounced);
        }
        // Openness is the share of the rays above the horizon that reach the sky.
        view.unbounced.iter_mut().zip(upward).for_each(|(face, upward)| face.w /= upward.w.max(1e-6));
        view
    }

    /// Casts the ray that has claimed a patch again.
    fn patch(&self, ray: usize) -> Option<Patch> {
        let hit = self.cast(ray / RAYS, &self.directions(ray / RAYS)[ray % RAYS])?;
        let ((region, local), direct) =
            (self.place(ray / RAYS, hit)?, self.sources.direct(self.surfaces, hit));
        Some(Patch {
            albedo: hit.facet.albedo * self.sources.bounce(),
            direct,
            normal: hit.normal,
            blend: self.probes.regions[region].blend_at(local),
        })
    }

    fn reflected(&self, patch: &Patch, cubes: &[AmbientCube]) -> Vec3 {
        let weights = (patch.normal * patch.normal).to_array();
        let faces = faces_of(patch.normal).into_iter().zip(weights).filter(|(_, weight)| *weight > 0.01);
        let ambient = faces.map(|(face, weight)| {
            let root = patch.blend.of(cubes, face).truncate();
            root * root * weight
        });
        patch.albedo * (patch.direct + ambient.sum::<Vec3>())
    }

    fn gather(&self, view: &View, light: &[Vec3], is_last: bool) -> Gathered {
        let mut sum: Gathered =
            std::array::from_fn(|face| view.unbounced[face] + view.fill[face] * f32::from(is_last));
        for (direction, &patch) in self.directions(view.probe).iter().zip(&view.patches) {
            if patch != NO_PATCH {
                direction.add(light[patch as usize].extend(0.0), &mut sum);
            }
        }
        sum
    }

    fn cubes(&self, views: &[View], gathered: impl IntoIterator<Item = Gathered>) -> Vec<AmbientCube> {
        let mut cubes = vec![AmbientCube::default(); self.probes.positions.len()];
        for (view, faces) in views.iter().zip(gathered) {
            cubes[view.probe] = faces.map(|face| face.truncate().map(f32::sqrt).extend(face.w));
        }
        self.probes.fill_hanging(&mut cubes);
        cubes
    }

    /// Each probe takes the mean of its regions. That is a tent filter which does not reach through walls.
    fn smoothed(&self, cubes: &[AmbientCube]) -> Vec<AmbientCube> {
        let mut sums = vec![(AmbientCube::default(), 0.0); cubes.len()];
        for region in &self.probes.regions {
            let count = region.probes().count() as f32;
            let mean: AmbientCube = std::array::from_fn(|face| {
                region.probes().map(|probe| cubes[probe][face]).sum::<Vec4>() / count
            });
            for probe in region.probes() {
                let (sum, count) = &mut sums[probe];
                sum.iter_mut().zip(mean).for_each(|(sum, mean)| *sum += mean);
                *count += 1.0;
            }
        }
        let mut cubes: Vec<_> =
            sums.into_iter().map(|(sum, count)| sum.map(|face| face / f32::max(count, 1.0))).collect();
        self.probes.fill_hanging(&mut cubes);
        cubes
    }
}
