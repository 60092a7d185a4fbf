//! An irradiance volume, as `shaders/irradiance.glsl` reads it. `irradiance/` traces it.
//!
//! A tree leads from a point to a brick. It starts as a dense grid, goes on as an octree, and may end with planes that
//! keep the two sides of a wall apart. A brick holds an ambient cube at each corner of its cell, so the sampler
//! interpolates within one brick and never reaches through a wall.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// An ambient cube has the light that falls on each of these, in the order +X, -X, +Y, -Y, +Z, -Z.
pub const CUBE_FACES: usize = 6;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct IrradianceVolume {
    pub tree: BrickTree,
    /// A 3D image. A colour is the square root of its share of `max_light`, and alpha is how open the sky is.
    pub texels: Vec<[u8; 4]>,
    pub max_light: f32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct BrickTree {
    pub origin: Vec3,
    /// The side of a cell of level 0, in metres. Each level doubles it.
    pub unit: f32,
    /// In metres. Within this of its edge, the volume fades into the ambient light of the open air.
    pub fade: f32,
    /// In cells of `grid_level`.
    pub grid_size: UVec3,
    pub grid_level: u32,
    /// Where the grid is in the nodes. X runs fastest.
    pub grid_start: usize,
    pub nodes: Vec<Node>,
}

/// Two bits for its kind, five for its cell's level, and an index.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Node(u32);

impl Node {
    const BRANCH: u32 = 1 << 31;
    const PLANE: u32 = 1 << 30;
    const LEVEL_SHIFT: u32 = 25;

    pub fn brick(level: u32, index: usize) -> Self {
        Self(level << Self::LEVEL_SHIFT | index as u32)
    }

    /// Its eight children start at `first`, in the order of `Aabb::corners`.
    pub fn octants(level: u32, first: usize) -> Self {
        Self(Self::BRANCH | Self::brick(level, first).0)
    }

    /// At `first` are the two [`Self::plane_words`], then the child behind the plane and the one in front.
    pub fn split(level: u32, first: usize) -> Self {
        Self(Self::PLANE | Self::octants(level, first).0)
    }

    /// The plane is relative to the middle of its cell, which is 1 wide.
    pub fn plane_words(plane: Vec4) -> [Self; 2] {
        let snorm = |value: f32| u32::from((value * 32_767.0).round() as i16 as u16);
        [Self(snorm(plane.x) | snorm(plane.y) << 16), Self(snorm(plane.z) | snorm(plane.w) << 16)]
    }

    pub fn level(self) -> u32 {
        self.0 >> Self::LEVEL_SHIFT & 31
    }

    pub fn index(self) -> usize {
        (self.0 & ((1 << Self::LEVEL_SHIFT) - 1)) as usize
    }

    pub fn has_octants(self) -> bool {
        self.0 & (Self::BRANCH | Self::PLANE) == Self::BRANCH
    }
}

impl BrickTree {
    /// In units.
    pub fn size(&self) -> Vec3 {
        (self.grid_size << self.grid_level).as_vec3()
    }

    pub fn to_units(&self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.unit
    }

    pub fn grid_node(&self, cell: UVec3) -> Node {
        self.nodes
            [self.grid_start + (cell.x + self.grid_size.x * (cell.y + self.grid_size.y * cell.z)) as usize]
    }

    /// The brick for a point in units, and where in its cell the point is. `None` outside the volume.
    pub fn find(&self, at: Vec3) -> Option<(Node, Vec3)> {
        if !(at.cmpge(Vec3::ZERO).all() && at.cmplt(self.size()).all()) {
            return None;
        }
        let mut node = self.grid_node(at.as_uvec3() >> self.grid_level);
        loop {
            let (level, first) = (node.level(), node.index());
            let local = at / (1 << level) as f32 - (at.as_uvec3() >> level).as_vec3();
            if node.0 < Node::BRANCH {
                return Some((node, local));
            }
            let child = if node.has_octants() {
                local.cmpge(Vec3::splat(0.5)).bitmask() as usize
            } else {
                let [xy, zw] = [0, 1].map(|word| self.nodes[first + word].0);
                let plane = Vec4::from([xy, xy >> 16, zw, zw >> 16].map(|half| f32::from(half as i16)));
                2 + usize::from(plane.dot((local - 0.5).extend(1.0)) > 0.0)
            };
            node = self.nodes[first + child];
        }
    }
}

impl IrradianceVolume {
    /// Along each axis of the image. It then fits in the 256 texels a side that every device allows.
    const BRICKS: UVec3 = UVec3::new(16, 128, 128);
    pub const MAX_BRICKS: usize = (Self::BRICKS.x * Self::BRICKS.y * Self::BRICKS.z) as usize;
    const WIDTH: usize = 2 * CUBE_FACES * Self::BRICKS.x as usize;
    const HEIGHT: usize = 2 * Self::BRICKS.y as usize;

    /// With room for this many bricks, which are black.
    pub fn new(tree: BrickTree, bricks: usize, max_light: f32) -> Self {
        let depth = 2 * bricks.div_ceil((Self::BRICKS.x * Self::BRICKS.y) as usize);
        Self { tree, texels: vec![[0; 4]; Self::WIDTH * Self::HEIGHT * depth], max_light }
    }

    pub fn image_size(&self) -> [u32; 3] {
        [Self::WIDTH, Self::HEIGHT, self.texels.len() / (Self::WIDTH * Self::HEIGHT)].map(|side| side as u32)
    }

    /// A brick's faces lie side by side, each as two texels a side.
    pub fn texel_index(brick: usize, face: usize, corner: usize) -> usize {
        let [columns, rows, _] = Self::BRICKS.to_array().map(|count| count as usize);
        let x = 2 * (brick % columns * CUBE_FACES + face) + (corner & 1);
        let y = 2 * (brick / columns % rows) + (corner >> 1 & 1);
        let z = 2 * (brick / (columns * rows)) + (corner >> 2);
        x + Self::WIDTH * (y + Self::HEIGHT * z)
    }
}

/// One dark cell, for the shaders to have something bound.
impl Default for IrradianceVolume {
    fn default() -> Self {
        let (grid_size, nodes) = (UVec3::ONE, vec![Node::brick(0, 0)]);
        Self::new(
            BrickTree {
                origin: Vec3::ZERO,
                unit: 1.0,
                fade: 1.0,
                grid_size,
                grid_level: 0,
                grid_start: 0,
                nodes,
            },
            1,
            1.0,
        )
    }
}
