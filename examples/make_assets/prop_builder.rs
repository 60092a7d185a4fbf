//! Builds props: the game's [`MeshBuilder`], with materials and more shapes.

use std::f32::consts::{PI, TAU};
use std::ops::{Deref, DerefMut, Range};

use bunnyroids::{MeshBuilder, Vertex};
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, vec3};

use crate::noise::hash;
use crate::obj;

pub type Colour = [f32; 3];

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    pub name: &'static str,
    pub texture: Option<&'static str>,
    pub emissive: bool,
    /// Metres covered by one repeat of the texture.
    tile: f32,
}

const fn textured(name: &'static str, tile: f32) -> Material {
    Material { name, texture: Some(name), emissive: false, tile }
}

pub const PLAIN: Material = Material { name: "plain", texture: None, emissive: false, tile: 1.0 };
pub const GLOW: Material = Material { name: "glow", emissive: true, ..PLAIN };
pub const BANNER: Material = textured("banner", 1.0);
pub const BRICKS: Material = textured("bricks", 2.0);
pub const PLANKS: Material = textured("planks", 2.0);
pub const PLASTER: Material = textured("plaster", 3.0);
pub const RED_ROCK: Material = textured("sandstone", 8.0);
pub const SHINGLES: Material = textured("shingles", 2.6);
pub const STONE: Material = textured("stone", 3.0);
pub const WINDOW: Material = textured("window", 1.0);
pub const LIT_WINDOW: Material = Material { name: "lit_window", emissive: true, ..WINDOW };
pub const STAINED: Material = Material { emissive: true, ..textured("stained", 2.0) };

/// The corners of each material.
pub type Submeshes = Vec<(Material, Vec<Vertex>)>;

/// Each loops in so many `seconds`.
#[derive(Clone, Copy)]
pub enum Motion {
    /// About an axis along Z, at this height.
    Spin { height: f32, seconds: f32 },
    /// Like cloth that hangs from the origin.
    Wave { seconds: f32 },
}

#[derive(Default)]
pub struct PropBuilder {
    builder: MeshBuilder,
    /// Each material, with the first corner that it is on.
    runs: Vec<(Material, usize)>,
    /// With the first run that moves.
    pub motion: Option<(Motion, usize)>,
}

impl Deref for PropBuilder {
    type Target = MeshBuilder;

    fn deref(&self) -> &MeshBuilder {
        &self.builder
    }
}

impl DerefMut for PropBuilder {
    fn deref_mut(&mut self) -> &mut MeshBuilder {
        &mut self.builder
    }
}

pub fn moved(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

/// Around Y, in whole turns.
pub fn turned(turns: f32) -> Affine3A {
    Affine3A::from_rotation_y(turns * TAU)
}

/// A point on a horizontal circle, `turns` around from +Z.
pub fn around(turns: f32, radius: f32, height: f32) -> Vec3 {
    turned(turns).transform_point3(vec3(0.0, height, radius))
}

/// From -1 to 1.
pub fn signed_random(index: u32, seed: u32) -> f32 {
    2.0 * hash(IVec2::splat(index as i32), seed) - 1.0
}

impl PropBuilder {
    pub fn with(&mut self, material: Material, colour: Colour) -> &mut Self {
        self.runs.push((material, self.corners.len()));
        self.albedo(colour).tile = material.tile;
        self
    }

    /// Everything from the next [`Self::with`] on moves.
    pub fn moving(&mut self, motion: Motion) -> &mut Self {
        self.motion = Some((motion, self.runs.len()));
        self
    }

    /// Runs `build` with `frame` as its local transform.
    pub fn at(&mut self, frame: Affine3A, build: impl FnOnce(&mut Self)) -> &mut Self {
        let outer = self.transform;
        self.set_transform(outer * frame);
        build(self);
        self.set_transform(outer);
        self
    }

    /// Runs `build` `count` times, evenly around Y.
    pub fn radial(&mut self, count: u32, mut build: impl FnMut(&mut Self, u32)) -> &mut Self {
        (0..count).fold(self, |kit, i| kit.at(turned(i as f32 / count as f32), |kit| build(kit, i)))
    }

    /// Multiplies what `build` adds by a colour that runs from `low` to white over the `heights`.
    pub fn shaded(&mut self, heights: Range<f32>, low: Colour, build: impl FnOnce(&mut Self)) -> &mut Self {
        let first = self.corners.len();
        build(self);
        for corner in &mut self.corners[first..] {
            let rise = ((corner.position.y - heights.start) / (heights.end - heights.start)).clamp(0.0, 1.0);
            corner.colour = obj::packed(obj::srgb(corner.colour) * Vec3::from(low).lerp(Vec3::ONE, rise));
        }
        self
    }

    pub fn block(&mut self, min: [f32; 3], max: [f32; 3]) -> &mut Self {
        self.cuboid(min, max);
        self
    }

    pub fn face(&mut self, points: &[[f32; 3]]) -> &mut Self {
        self.polygon(&points.iter().map(|&point| point.into()).collect::<Vec<_>>());
        self
    }

    /// A convex outline in X and Y, facing +Z.
    pub fn plate(&mut self, outline: &[Vec2], z: f32) -> &mut Self {
        self.polygon(&outline.iter().map(|point| point.extend(z)).collect::<Vec<_>>());
        self
    }

    pub fn rect(&mut self, [left, low]: [f32; 2], [right, high]: [f32; 2], z: f32) -> &mut Self {
        self.face(&[[left, low, z], [right, low, z], [right, high, z], [left, high, z]])
    }

    /// A rectangle that shows its texture exactly once.
    pub fn picture(&mut self, [left, low]: [f32; 2], [right, high]: [f32; 2], z: f32) -> &mut Self {
        self.grid(vec3(left, low, z), Vec3::X * (right - left), Vec3::Y * (high - low), [1, 1]);
        self
    }

    /// A convex outline in X and Y, made solid from `back` to `front`.
    pub fn prism(&mut self, outline: &[Vec2], back: f32, front: f32) -> &mut Self {
        for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.polygon(&[a.extend(front), a.extend(back), b.extend(back), b.extend(front)]);
        }
        let reversed: Vec<_> = outline.iter().rev().copied().collect();
        self.plate(outline, front).plate(&reversed, back)
    }

    /// [`MeshBuilder::lathe`] with flat sides, one of which faces +Z at the profile's radius.
    pub fn facets(&mut self, profile: &[[f32; 2]], sides: u32) -> &mut Self {
        let spread = libm::tanf(PI / sides as f32);
        self.radial(sides, |kit, _| {
            for &[[r0, y0], [r1, y1]] in profile.array_windows() {
                let mut side = vec![
                    [-r0 * spread, y0, r0],
                    [r0 * spread, y0, r0],
                    [r1 * spread, y1, r1],
                    [-r1 * spread, y1, r1],
                ];
                side.dedup();
                kit.face(&side);
            }
        })
    }

    /// A square bar with open ends.
    pub fn beam(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32) -> &mut Self {
        let from = from.into();
        let (along, length) = (to.into() - from).normalize_and_length();
        let frame = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, along), from);
        self.at(frame, |kit| _ = kit.facets(&[[width / 2.0, 0.0], [width / 2.0, length]], 4))
    }

    /// An uneven ball of 36 triangles.
    pub fn lump(&mut self, centre: [f32; 3], radii: [f32; 3], seed: u32) -> &mut Self {
        let point = |ring: u32, step: u32| {
            let [radius, height] =
                [[0.0, -0.9], [0.76, -0.58], [1.05, 0.02], [0.74, 0.64], [0.0, 0.95]][ring as usize];
            let index = if radius == 0.0 { ring } else { 6 * ring + step % 6 };
            let unit =
                around((step % 6) as f32 / 6.0 + ring as f32 / 12.0 + signed_random(0, seed), radius, height);
            Vec3::from(centre) + unit * (1.0 + 0.12 * signed_random(index, seed)) * Vec3::from(radii)
        };
        for (ring, step) in (1..4).flat_map(|ring| (0..6).map(move |step| (ring, step))) {
            let (left, right) = (point(ring, step), point(ring, step + 1));
            self.polygon(&[left, right, point(ring + 1, step)]).polygon(&[
                right,
                left,
                point(ring - 1, step + 1),
            ]);
        }
        self
    }

    /// The still part and the moving part. A prop is built facing +Z, and is turned here to face -Z.
    pub fn finish(&self) -> [Submeshes; 2] {
        let ends = self.runs.iter().skip(1).map(|run| run.1).chain([self.corners.len()]);
        let mut still: Vec<_> = self.runs.iter().zip(ends).collect();
        let moving = still.split_off(self.motion.map_or(still.len(), |(_, first)| first));
        let turn = vec3(-1.0, 1.0, -1.0);
        let turned = |v: &Vertex| Vertex { position: v.position * turn, normal: v.normal * turn, ..*v };
        [still, moving].map(|mut runs| {
            runs.sort_by_key(|((material, _), _)| material.name);
            let groups = runs.chunk_by(|a, b| a.0.0 == b.0.0).map(|group| {
                let corners = group.iter().flat_map(|&(&(_, start), end)| &self.corners[start..end]);
                (group[0].0.0, corners.map(turned).collect())
            });
            groups.collect()
        })
    }
}

/// A regular polygon around `centre`.
pub fn disc(centre: [f32; 2], radius: f32, sides: u32) -> Vec<Vec2> {
    (0..sides)
        .map(|i| Vec2::from(centre) + radius * Vec2::from_angle(TAU * i as f32 / sides as f32))
        .collect()
}

/// The upper half of a circle whose centre is at `height`, from right to left.
pub fn arc(radius: f32, height: f32, steps: u32) -> Vec<Vec2> {
    disc([0.0, height], radius, 2 * steps)[..=steps as usize].to_vec()
}

/// The outline of a round-headed door or window.
pub fn doorway(width: f32, low: f32, high: f32) -> Vec<Vec2> {
    let half = width / 2.0;
    [vec![Vec2::new(-half, low), Vec2::new(half, low)], arc(half, high - half, 6)].concat()
}
