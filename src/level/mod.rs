//! Text to [`Level`], with its problems. `parse` reads the lines; `load` fetches what they name, and
//! `assemble` puts it together.

mod assemble;
mod description;
mod lighting;
mod load;
mod parse;
mod words;
mod world;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use description::{BodyShape, Platform, Start};
use glam::Vec3;
pub use lighting::Lighting;
pub use load::load;
pub use world::{Terrain, World, WorldKind};

pub use crate::assets::Problem;
use crate::assets::text::{self, Line};
use crate::assets::{Bundle, Files, Model, Problems, Texture, built_in_names};
use crate::geom::{Aabb, CollisionWorld, Pose, TriangleSet};

pub struct Level {
    /// The file's name without its folder or extension.
    pub name: String,
    /// The file as a person would look for it.
    pub file: String,
    pub bundle: Arc<Bundle>,
    pub world: Option<World>,
    pub platforms: Vec<Platform>,
    pub models: Vec<LevelModel>,
    pub entities: Vec<Entity>,
    /// Indexed by the `texture` fields of the world and the platforms.
    pub textures: Vec<Option<Arc<Texture>>>,
    /// Never empty, and clear of anything solid. The first is the player's.
    pub starts: Vec<Start>,
    pub bunny_starts: Vec<Vec3>,
    pub body: BodyShape,
    pub lighting: Lighting,
    pub collision: CollisionWorld,
    /// The entities that stop nothing, for the maker to point at.
    pub ghosts: CollisionWorld,
    /// Holds the ground that can be walked on and all that is placed.
    pub bounds: Aabb,
    /// Set when the file was a single model, to be looked at.
    pub is_model: bool,
    /// Of its file, once one has been asked for.
    lines: OnceLock<Vec<Box<str>>>,
}

/// One for each pairing of a model file and a texture.
pub struct LevelModel {
    pub drawn: Arc<Model>,
    /// Shared by the pairings of one file. It is absent for a placeholder.
    pub solid: Option<Arc<TriangleSet>>,
}

pub struct Entity {
    pub model: usize,
    pub pose: Pose,
}

/// The result of a load. There is always a level: it holds whatever could be read.
pub struct LoadResult {
    pub level: Level,
    pub problems: Problems,
    /// Whether it can replace a good world: its only errors, if any, are models that are not there.
    pub is_whole: bool,
    /// The paths whose change calls for a new load.
    pub paths: BTreeSet<PathBuf>,
}

impl LoadResult {
    pub fn without_errors(self) -> Result<Level, Problems> {
        if self.problems.errors() == 0 { Ok(self.level) } else { Err(self.problems) }
    }
}

impl Level {
    /// A body this far below the lowest solid has fallen out.
    pub fn fall_limit(&self) -> f32 {
        self.collision.bounds().min.y.min(self.bounds.min.y) - 30.0
    }

    /// The floor, when there is nothing to bump into but the boundary.
    pub fn bare_floor(&self) -> Option<Aabb> {
        let world = self.world.as_ref().filter(|world| !matches!(world.kind, WorldKind::Hills { .. }))?;
        (self.platforms.is_empty() && self.entities.is_empty()).then(|| world.pen())
    }

    /// A line of the level's file, counted from 1.
    pub fn line(&self, number: u32) -> Option<Line<'_>> {
        let index = number.checked_sub(1).filter(|_| !self.is_model)?;
        let lines = self.lines.get_or_init(|| {
            text::lines("", &text::decode(self.bundle.main_bytes())).map(|line| line.text.into()).collect()
        });
        Some(Line { file: &self.file, number, text: lines.get(index as usize)? })
    }
}

pub fn built_in_levels() -> impl Iterator<Item = &'static str> {
    built_in_names().filter_map(|name| name.strip_suffix(".level"))
}

/// A file by that name, or else a built-in level or model.
pub fn files_for(name: &Path) -> Files {
    let text = name.to_string_lossy().to_lowercase();
    if name.is_file() {
        Files::on_disk(name)
    } else if let Some(built_in) = text.strip_prefix(crate::assets::BUILT_IN) {
        Files::built_in(built_in)
    } else if built_in_levels().any(|level| level == text) {
        Files::built_in(&format!("{text}.level"))
    } else {
        Files::on_disk(name)
    }
}

pub fn load_text(name: &str, text: &str) -> LoadResult {
    load(Files::in_memory(Arc::new(Bundle::of(&[(name, text.as_bytes())]))))
}

#[cfg(test)]
mod tests;
