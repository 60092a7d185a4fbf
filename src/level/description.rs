//! A parsed level file, before any file that it names is read.

use glam::Vec3;

use super::lighting::LightingLines;
use super::movers::Machinery;
use super::platform::Platform;
use super::sculpt::Dab;
use super::triggers::{Team, TriggerLines};
use super::world::WorldLine;
use crate::assets::join;
use crate::assets::text::Line;
use crate::geom::{Aim, Cylinder, Pose};

#[derive(Default)]
pub struct Description<'a> {
    pub credits: Credits,
    pub world: Option<WorldLine>,
    /// It is also set by `world none`.
    pub has_world_line: bool,
    pub heightmap: Option<FileRef<'a>>,
    pub dabs: Vec<(Dab, Line<'a>)>,
    pub folders: Vec<(String, Line<'a>)>,
    /// The files that change the rules, in the order in which they apply.
    pub mods: Vec<FileRef<'a>>,
    pub models: Vec<ModelLine<'a>>,
    pub entities: Vec<EntityLine<'a>>,
    pub platforms: Vec<Platform>,
    pub textures: Vec<FileRef<'a>>,
    pub player: Option<(Start, Line<'a>)>,
    pub starts: Vec<(Start, Line<'a>)>,
    pub bunny_starts: Vec<Vec3>,
    pub warrens: Vec<Vec3>,
    pub triggers: TriggerLines<'a>,
    /// A mover's model is one of `models`, until those are loaded.
    pub machinery: Machinery,
    pub music: Option<FileRef<'a>>,
    pub sounds: Vec<SoundLine<'a>>,
    pub body: BodyShape,
    /// The height above the feet of the position that an `f` line gives.
    pub start_height: f32,
    pub lighting: LightingLines,
}

impl Description<'_> {
    /// What a file's name is relative to. `main` is the level's own name.
    pub fn folder_of(&self, file: &FileRef, main: &str) -> String {
        match file.folder {
            Folder::Assets(index) => join(main, self.folders.get(index).map_or("", |(folder, _)| folder)),
            Folder::Beside(file) => file.to_owned(),
        }
    }

    /// Whether any line has the option `ground`.
    pub fn uses_ground(&self) -> bool {
        self.entities.iter().any(|entity| entity.on_ground) || self.triggers.uses_ground
    }
}

/// A file's name as written.
#[derive(Clone, Copy)]
pub struct FileRef<'a> {
    pub name: &'a str,
    pub line: Line<'a>,
    pub folder: Folder<'a>,
}

/// What a file's name is relative to.
#[derive(Clone, Copy)]
pub enum Folder<'a> {
    /// One of the level's assets directories, if it has any.
    Assets(usize),
    /// An included file, or its assets directory.
    Beside(&'a str),
}

/// For the menus. Both are printable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credits {
    pub title: Option<String>,
    pub author: Option<String>,
}

pub struct ModelLine<'a> {
    pub file: FileRef<'a>,
    pub texture: Option<usize>,
}

pub struct SoundLine<'a> {
    pub file: FileRef<'a>,
    pub position: Vec3,
    pub radius: f32,
}

pub struct EntityLine<'a> {
    pub model: usize,
    pub pose: Pose,
    pub solid: bool,
    /// Its Y is measured from the ground.
    pub on_ground: bool,
    /// The name of the clip that it plays, if not the default.
    pub animation: Option<&'a str>,
    pub line: Line<'a>,
    /// The number of its line in the level's file, or else that of the `include`.
    pub placed_by: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Start {
    pub position: Vec3,
    pub aim: Aim,
    /// 0 for a node of a scene, or a generated start.
    pub line: u32,
    /// With none, it is for the team whose flag is nearer.
    pub team: Option<Team>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyShape {
    pub height: f32,
    pub radius: f32,
    /// Above the feet.
    pub eye: f32,
}

impl Default for BodyShape {
    fn default() -> Self {
        Self { height: 1.7, radius: 0.25, eye: 1.5 }
    }
}

impl BodyShape {
    pub fn at(self, feet: Vec3) -> Cylinder {
        Cylinder { base: feet, radius: self.radius, height: self.height }
    }

    pub fn eye_at(self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye
    }
}
