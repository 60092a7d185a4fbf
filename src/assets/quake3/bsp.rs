//! The lumps of a `.bsp` file. Once it has parsed, every index in it is in range and every position is finite.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::assets::text;
use crate::geom::Aabb;

/// In metres.
pub const UNIT: f32 = 1.0 / 32.0;
pub const LIGHTMAP_SIDE: usize = 128;
/// In units. Quake's own world is half as wide.
pub const MAX_COORDINATE: f32 = 131_072.0;
const VERSION: u32 = 46;
const LUMPS: usize = 17;

/// From Quake's axes, in which Z is up.
pub fn turned(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

pub fn in_metres(point: Vec3) -> Vec3 {
    turned(point) * UNIT
}

/// Why a map cannot be read, and what to do.
#[derive(Debug)]
pub struct Fault {
    pub cause: String,
    pub help: &'static str,
}

impl Fault {
    pub fn damaged(what: impl std::fmt::Display) -> Self {
        Self { cause: format!("the map is damaged: {what}"), help: "download or compile it again" }
    }

    pub fn past_limit(limit: impl std::fmt::Display) -> Self {
        Self { cause: format!("the map has more than the limit of {limit}"), help: "choose a smaller one" }
    }
}

/// What a shader fills its brushes with, and what it says of its faces.
pub mod flags {
    pub const SOLID: u32 = 1;
    pub const LAVA: u32 = 8;
    pub const SLIME: u32 = 0x10;
    pub const WATER: u32 = 0x20;
    pub const FOG: u32 = 0x40;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const TRANSLUCENT: u32 = 0x2000_0000;

    pub const SKY: u32 = 4;
    pub const NO_DRAW: u32 = 0x80;
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Shader {
    pub name: [u8; 64],
    pub surface: u32,
    pub contents: u32,
}

/// A run of another lump's items.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Run {
    pub first: u32,
    pub count: u32,
}

/// The world, or the brushes and faces of one entity.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Submodel {
    pub min: Vec3,
    pub max: Vec3,
    pub faces: Run,
    pub brushes: Run,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Brush {
    pub sides: Run,
    pub shader: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Side {
    pub plane: u32,
    pub shader: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
    pub lightmap_uv: Vec2,
    pub normal: Vec3,
    pub colour: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Face {
    pub shader: u32,
    pub fog: u32,
    pub kind: u32,
    pub corners: Run,
    /// They count from its first corner.
    pub indices: Run,
    /// With one that is out of range, it is lit by its corners.
    pub lightmap: u32,
    pub unused: [u32; 16],
    /// Of a patch, in control points.
    pub size: [u32; 2],
}

pub struct Bsp<'a> {
    pub entities: String,
    pub shaders: Vec<Shader>,
    pub planes: Vec<Plane>,
    pub submodels: Vec<Submodel>,
    pub brushes: Vec<Brush>,
    pub sides: Vec<Side>,
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    pub faces: Vec<Face>,
    pub lightmaps: &'a [[u8; 3 * LIGHTMAP_SIDE * LIGHTMAP_SIDE]],
    pub probes: &'a [[u8; 8]],
}

impl Shader {
    pub fn name(&self) -> String {
        let end = self.name.iter().position(|&byte| byte == 0).unwrap_or(self.name.len());
        String::from_utf8_lossy(&self.name[..end]).to_lowercase().replace('\\', "/")
    }
}

impl Run {
    pub fn range(self) -> Range<usize> {
        if self.count == 0 { 0..0 } else { self.first as usize..self.first as usize + self.count as usize }
    }
}

impl Submodel {
    pub fn bounds(&self) -> Aabb {
        Aabb::around([self.min, self.max].map(in_metres))
    }
}

impl Plane {
    pub fn in_metres(self) -> Vec4 {
        turned(self.normal).extend(self.distance * UNIT)
    }
}

impl Face {
    pub const POLYGON: u32 = 1;
    pub const PATCH: u32 = 2;
    pub const MESH: u32 = 3;
}

fn ensure(holds: bool, what: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::damaged(what)) }
}

fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

fn check_format(bytes: &[u8]) -> Result<(), Fault> {
    let Some((&[magic, version], _)) = bytes.as_chunks::<4>().0.split_first_chunk() else {
        return Err(Fault::damaged("it ends before its header"));
    };
    let game = match (&magic, u32::from_le_bytes(version)) {
        (b"IBSP", VERSION) => return Ok(()),
        ([29, 0, 0, 0] | b"BSP2" | b"2PSB", _) => "Quake",
        ([30, 0, 0, 0], _) => "Half-Life",
        (b"IBSP", 38) | (b"QBSP", _) => "Quake II",
        (b"IBSP", 47) => "Quake Live or Wolfenstein",
        (b"RBSP", _) => "Jedi Knight or Soldier of Fortune II",
        (b"FBSP", _) => "Warsow",
        (b"VBSP", _) => "the Source engine",
        (b"IBSP", _) => "another game on Quake's engine",
        _ => {
            return Err(Fault {
                cause: "this is not a Quake III map".to_owned(),
                help: "give a compiled .bsp file",
            });
        }
    };
    let help = "open its .map file in TrenchBroom, and export it as OBJ";
    Err(Fault { cause: format!("this is a map for {game}, and only those for Quake III are read"), help })
}

struct Lumps<'a>(&'a [u8], Vec<Run>);

impl<'a> Lumps<'a> {
    /// The bytes of at most `limit` whole items.
    fn bytes(&self, index: usize, name: &str, item_size: usize, limit: usize) -> Result<&'a [u8], Fault> {
        let bytes = self.0.get(self.1[index].range());
        let bytes =
            bytes.ok_or_else(|| Fault::damaged(format!("its {name} lie past the end of the file")))?;
        ensure(bytes.len().is_multiple_of(item_size), &format!("its {name} are cut short"))?;
        if bytes.len() / item_size > limit {
            return Err(Fault::past_limit(format!("{limit} {name}")));
        }
        Ok(bytes)
    }

    fn items<T: Pod>(&self, index: usize, name: &str, limit: usize) -> Result<Vec<T>, Fault> {
        self.bytes(index, name, size_of::<T>(), limit).map(bytemuck::pod_collect_to_vec)
    }
}

impl<'a> Bsp<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        check_format(bytes)?;
        let header =
            bytes.get(8..8 + LUMPS * size_of::<Run>()).ok_or(Fault::damaged("its header is cut short"))?;
        let lumps = Lumps(bytes, bytemuck::pod_collect_to_vec(header));
        let mut bsp = Self {
            entities: text::decode(lumps.bytes(0, "bytes of entities", 1, 4 << 20)?).into_owned(),
            shaders: lumps.items(1, "shaders", 4096)?,
            planes: lumps.items(2, "planes", 2_000_000)?,
            submodels: lumps.items(7, "models", 4096)?,
            brushes: lumps.items(8, "brushes", 200_000)?,
            sides: lumps.items(9, "sides of brushes", 2_000_000)?,
            corners: lumps.items(10, "vertices", 2_000_000)?,
            indices: lumps.items(11, "indices", 6_000_000)?,
            faces: lumps.items(13, "faces", 500_000)?,
            lightmaps: lumps.bytes(14, "lightmaps", 3 * LIGHTMAP_SIDE * LIGHTMAP_SIDE, 1024)?.as_chunks().0,
            probes: lumps.bytes(15, "light probes", 8, 2_000_000)?.as_chunks().0,
        };
        // Compilers leave NaN in what a face does not use.
        for Corner { uv, lightmap_uv, normal, .. } in &mut bsp.corners {
            [*uv, *lightmap_uv] =
                [*uv, *lightmap_uv].map(|uv| if uv.length() < 1e7 { uv } else { Vec2::ZERO });
            *normal = normal.normalize_or(Vec3::Z);
        }
        bsp.check().map(|()| bsp)
    }

    fn check(&self) -> Result<(), Fault> {
        let fits = |run: Run, length: usize| run.range().end <= length;
        let is_shader = |shader: u32| (shader as usize) < self.shaders.len();
        ensure(!self.submodels.is_empty(), "it has no world")?;
        for Submodel { min, max, faces, brushes } in &self.submodels {
            ensure(fits(*faces, self.faces.len()), "a model names faces that are not there")?;
            ensure(fits(*brushes, self.brushes.len()), "a model names brushes that are not there")?;
            let is_empty = faces.count == 0 && brushes.count == 0;
            ensure(is_empty || is_in_world(*min) && is_in_world(*max), "a model lies outside the world")?;
        }
        for brush in &self.brushes {
            ensure(fits(brush.sides, self.sides.len()), "a brush names sides that are not there")?;
            ensure(is_shader(brush.shader), "a brush names a shader that is not there")?;
        }
        for side in &self.sides {
            let plane = self.planes.get(side.plane as usize);
            let plane = plane.ok_or_else(|| Fault::damaged("a brush names a plane that is not there"))?;
            let is_sound =
                (plane.normal.length() - 1.0).abs() < 0.01 && plane.distance.abs() <= 2.0 * MAX_COORDINATE;
            ensure(is_sound, "a brush has a plane with no direction, or outside the world")?;
        }
        ensure(self.corners.iter().all(|it| is_in_world(it.position)), "a vertex lies outside the world")?;
        for face in &self.faces {
            ensure(is_shader(face.shader), "a face names a shader that is not there")?;
            ensure(fits(face.corners, self.corners.len()), "a face names vertices that are not there")?;
            ensure(fits(face.indices, self.indices.len()), "a face names indices that are not there")?;
            if face.kind == Face::PATCH {
                let is_odd = face.size.iter().all(|side| (3..256).contains(side) && side % 2 == 1);
                ensure(
                    is_odd && face.size[0] * face.size[1] <= face.corners.count,
                    "a patch has the wrong size",
                )?;
            }
        }
        Ok(())
    }

    /// A face's triangles, counter-clockwise. Faces share their indices, so these are checked only as they are used.
    pub fn triangles_of(&self, face: &Face) -> Result<Vec<u32>, Fault> {
        let triangles = self.indices[face.indices.range()].as_chunks().0.iter();
        let indices = Vec::from_iter(triangles.flat_map(|&[a, b, c]| [a, c, b]));
        ensure(
            indices.iter().all(|&index| index < face.corners.count),
            "a triangle names a vertex that is not there",
        )?;
        Ok(indices)
    }
}
