//! Where the probes are, and which of them each brick is interpolated from.

use glam::{UVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::cancellation::IsWanted;
use super::octree::{Cell, Octree, flatten};
use super::partition::{Choice, Partition, Space};
use super::surfaces::{Place, Surfaces};
use crate::geom::Aabb;
use crate::scene::{BrickTree, CUBE_FACES, IrradianceVolume, Node};

/// For each face: the square root of its light, and in W how open the sky is. Roots are what the sampler interpolates.
pub type AmbientCube = [Vec4; CUBE_FACES];

/// A brighter probe is clipped, so that the darker ones keep their precision.
const MAX_LIGHT: f32 = 4.0;

/// One space of a cell, which becomes a brick.
#[derive(Clone, Copy)]
pub struct Region {
    probes: [u32; 8],
    /// A bit for each corner that is in it. The others take after the nearest of those.
    corners: u8,
}

/// A probe on the side of a larger cell. It is interpolated from that cell, or the light would have a seam there.
struct Hanging {
    probe: usize,
    level: u32,
    blend: Blend,
}

pub struct Probes {
    pub tree: BrickTree,
    pub positions: Vec<Vec3>,
    /// The first has no probes, and is for the inside of solids.
    pub regions: Vec<Region>,
    /// Those on the largest cells come first.
    hanging: Vec<Hanging>,
}

impl Region {
    pub fn probes(&self) -> impl Iterator<Item = usize> {
        (0..8).filter(|corner| self.corners & 1 << corner != 0).map(|corner| self.probes[corner] as usize)
    }

    /// The corners in it that are nearest to this one, each with its share.
    fn stand_ins(&self, corner: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        let corners = self.corners;
        let within = move |flips: &'static [usize]| {
            flips.iter().map(move |flip| corner ^ flip).filter(move |it| corners & 1 << it != 0)
        };
        let flips =
            [&[0][..], &[1, 2, 4], &[3, 5, 6]].into_iter().find(|flips| within(flips).next().is_some());
        let nearest = within(flips.unwrap_or(&[7]));
        let share = (nearest.clone().count() as f32).recip();
        nearest.map(move |corner| (corner, share))
    }

    /// As the sampler will interpolate its brick.
    pub fn blend_at(&self, local: Vec3) -> Blend {
        let mut weights = [0.0; 8];
        for (corner, factors) in (Aabb { min: 1.0 - local, max: local }).corners().into_iter().enumerate() {
            self.stand_ins(corner)
                .for_each(|(near, share)| weights[near] += share * factors.element_product());
        }
        Blend { probes: self.probes, weights }
    }
}

/// A weighted mean of probes.
#[derive(Clone, Copy)]
pub struct Blend {
    probes: [u32; 8],
    weights: [f32; 8],
}

impl Blend {
    #[inline]
    pub fn of(&self, cubes: &[AmbientCube], face: usize) -> Vec4 {
        let used = self.probes.iter().zip(self.weights).filter(|(_, weight)| *weight > 0.0);
        used.map(|(&probe, weight)| cubes[probe as usize][face] * weight).sum()
    }
}

impl Probes {
    pub fn new(Octree { tree, cells }: Octree, surfaces: &Surfaces, is_wanted: IsWanted) -> Option<Self> {
        let mut lattice: Vec<_> = cells.iter().flat_map(|cell| cell.corners().map(key_of)).collect();
        lattice.par_sort_unstable();
        lattice.dedup();
        let positions: Vec<_> =
            lattice.iter().map(|&key| tree.origin + point_of(key).as_vec3() * tree.unit).collect();
        let places = positions.par_iter().map(|&at| is_wanted().then(|| surfaces.place_of(at)));
        let places: Vec<_> = places.collect::<Option<_>>()?;
        let partitions = cells.par_iter().map(|cell| {
            let probes =
                cell.corners().map(|corner| lattice.partition_point(|&key| key < key_of(corner)) as u32);
            let places = probes.map(|probe| places[probe as usize]);
            is_wanted().then(|| (probes, Partition::new(surfaces, cell.bounds(&tree), places)))
        });
        let partitions: Vec<_> = partitions.collect::<Option<_>>()?;

        let regions = vec![Region { probes: [0; 8], corners: 0 }];
        let mut all = Self { tree, positions, regions, hanging: Vec::new() };
        for (index, (&cell, (probes, partition))) in cells.iter().zip(partitions).enumerate() {
            // Each of the cells to come keeps room for one brick.
            let room = IrradianceVolume::MAX_BRICKS - all.regions.len() - (cells.len() - index - 1);
            all.add(cell, probes, partition, room);
        }
        flatten(&mut all.tree, cells.len());
        let open = lattice.par_iter().enumerate().filter(|&(probe, _)| places[probe] != Place::Solid);
        all.hanging = open.filter_map(|(probe, &key)| all.hang(probe, point_of(key), surfaces)).collect();
        all.hanging.sort_by_key(|it| std::cmp::Reverse(it.level));
        Some(all)
    }

    fn add(&mut self, cell: Cell, probes: [u32; 8], Partition { spaces, choice }: Partition, room: usize) {
        let first = self.regions.len();
        for space in spaces.into_iter().take(room) {
            self.regions.push(match space {
                Space::Corners(corners) => Region { probes, corners },
                Space::Pocket(position) => {
                    self.positions.push(position);
                    Region { probes: [self.positions.len() as u32 - 1; 8], corners: 1 }
                }
            });
        }
        if self.regions.len() > first {
            self.tree.nodes[cell.node] = self.node_for(&choice, cell.level, first);
        }
    }

    /// The cell's regions are the last, from `first`.
    fn node_for(&mut self, choice: &Choice, level: u32, first: usize) -> Node {
        match choice {
            Choice::Space(space) => Node::brick(level, (first + space).min(self.regions.len() - 1)),
            Choice::Split(plane, sides) => {
                let sides = sides.each_ref().map(|side| self.node_for(side, level, first));
                self.tree.nodes.extend([Node::plane_words(*plane), sides].as_flattened());
                Node::split(level, self.tree.nodes.len() - 4)
            }
        }
    }

    fn hang(&self, probe: usize, point: UVec3, surfaces: &Surfaces) -> Option<Hanging> {
        let around =
            Aabb::centred(point.as_vec3(), Vec3::splat(0.004)).corners().map(|at| self.tree.find(at));
        let (node, local) = around.into_iter().flatten().max_by_key(|(node, _)| node.level())?;
        let sees =
            |other: usize| surfaces.wall_between(self.positions[probe], self.positions[other]).is_none();
        (point % (1 << node.level()) != UVec3::ZERO && self.regions[node.index()].probes().any(sees)).then(
            || Hanging { probe, level: node.level(), blend: self.regions[node.index()].blend_at(local) },
        )
    }

    /// Those that a brick uses, and that are not hanging.
    pub fn traced(&self) -> Vec<usize> {
        let mut is_traced = vec![false; self.positions.len()];
        self.regions.iter().flat_map(Region::probes).for_each(|probe| is_traced[probe] = true);
        self.hanging.iter().for_each(|it| is_traced[it.probe] = false);
        (0..is_traced.len()).filter(|&probe| is_traced[probe]).collect()
    }

    pub fn fill_hanging(&self, cubes: &mut [AmbientCube]) {
        for &Hanging { probe, blend, .. } in &self.hanging {
            cubes[probe] = std::array::from_fn(|face| blend.of(cubes, face));
        }
    }

    /// `unknown` is the light of the first brick.
    pub fn into_volume(self, cubes: &[AmbientCube], unknown: Vec3) -> IrradianceVolume {
        let roots = cubes.as_flattened().iter().map(|face| face.truncate().max_element());
        let max_root = roots.fold(0.01, f32::max).min(MAX_LIGHT.sqrt());
        let scale = Vec3::splat(255.0 / max_root).extend(255.0);
        let mut volume = IrradianceVolume::new(self.tree, self.regions.len(), max_root * max_root);
        for (brick, region) in self.regions.iter().enumerate() {
            for corner in 0..8 {
                let mut cube = [unknown.map(f32::sqrt).extend(0.0) * f32::from(brick == 0); CUBE_FACES];
                for (near, share) in region.stand_ins(corner) {
                    cube.iter_mut()
                        .zip(cubes[region.probes[near] as usize])
                        .for_each(|(sum, face)| *sum += face * share);
                }
                for (face, value) in cube.into_iter().enumerate() {
                    let texel = (value * scale + 0.5).to_array().map(|channel| channel as u8);
                    volume.texels[IrradianceVolume::texel_index(brick, face, corner)] = texel;
                }
            }
        }
        volume
    }
}

fn key_of(point: UVec3) -> u64 {
    u64::from(point.z) << 40 | u64::from(point.y) << 20 | u64::from(point.x)
}

fn point_of(key: u64) -> UVec3 {
    UVec3::from([0, 20, 40].map(|shift| (key >> shift) as u32 & 0xf_ffff))
}
