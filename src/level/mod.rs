//! Text to [`Level`], with its problems. `parse` reads the lines; `load` fetches what they name, and
//! `assemble` puts it together.

mod assemble;
mod description;
mod grounding;
mod includes;
mod keyword;
mod lighting;
mod listing;
mod load;
mod mods;
mod movers;
mod origin;
mod parse;
mod placement;
mod platform;
mod scene_layout;
mod scene_movers;
mod scene_nodes;
mod scene_triggers;
pub mod schema;
mod sculpt;
mod sounds;
mod terrain;
pub mod tokens;
mod triggers;
pub mod words;
mod world;

use std::sync::{Arc, OnceLock};

pub use description::{BodyShape, Credits, Start};
use glam::Vec3;
pub use includes::MAX_LEVEL_MIB;
pub use keyword::{Keyword, MAX_CREDIT_CHARACTERS};
pub use lighting::{Lamp, Lighting, MAX_LAMPS};
pub use listing::{installed_maps, levels_in, levelshot, maps_of};
pub use load::{
    FULL_SIZE_MAPS, LoadResult, built_in_levels, exists, files_for, load, load_mod, load_text, outline_of_mod,
};
pub use mods::{RuleFiles, built_in_mods};
pub use movers::{Button, Mover};
pub use origin::Origin;
pub use platform::{Form, Platform, Rise};
pub use sounds::{Sounds, Suite};
pub use terrain::Terrain;
pub use triggers::{Item, Pad, Ride, Team, Teleporter, Triggers, Water, item_named};
pub use world::{World, WorldKind};

use crate::assets::text::{self, Line};
use crate::assets::{Bundle, DecodedModel, Model, Texture, is_model_name};
pub use crate::assets::{MoverKind, Problem};
use crate::geom::{Aabb, CollisionMesh, CollisionWorld, Hit, Pose, Ray};
use crate::rules::Ruleset;

/// A copy is cheap, and has its movers in places of its own. As loaded, they are at rest.
#[derive(Clone)]
pub struct Level {
    /// The file's name without its folder or extension.
    pub name: String,
    /// The file's path, for messages.
    pub file: String,
    pub credits: Credits,
    pub bundle: Arc<Bundle>,
    /// The built-in rules, with any mods laid over them.
    pub rules: Arc<Ruleset>,
    /// The models and sounds that those name.
    pub rule_files: Arc<RuleFiles>,
    pub world: Option<World>,
    grounding: Arc<grounding::Grounding>,
    pub platforms: Arc<[Platform]>,
    pub models: Arc<[LevelModel]>,
    pub entities: Arc<[Entity]>,
    /// Indexed by the `texture` fields of the world and the platforms.
    pub textures: Arc<[Option<Arc<Texture>>]>,
    /// Never empty, and clear of every collider. The first is the player's.
    pub starts: Arc<[Start]>,
    /// For each start that is a node of a scene, its name.
    start_nodes: Arc<[String]>,
    pub bunny_starts: Arc<[Vec3]>,
    /// Where Horde's herd breeds. With none, places are found.
    pub warrens: Arc<[Vec3]>,
    pub triggers: Arc<Triggers>,
    pub movers: Arc<[Mover]>,
    pub buttons: Arc<[Button]>,
    pub sounds: Arc<Sounds>,
    pub body: BodyShape,
    pub lighting: Arc<Lighting>,
    pub collision: CollisionWorld,
    /// What is `ghost`. They block nothing, but the level tools can pick them.
    pub ghosts: CollisionWorld,
    /// The bounds of the walkable ground and of everything placed.
    pub bounds: Aabb,
    /// Set when the file was a single model, loaded as a preview.
    pub is_model: bool,
    /// What its maps hold that the game has nothing like.
    pub left_out: Arc<[String]>,
    /// The lines of its file, split on first use.
    lines: Arc<OnceLock<Vec<Box<str>>>>,
    /// This load's pins and, if it has errors, those of the file's last error-free load.
    cache_pins: Arc<[Arc<CachePins>]>,
}

/// Holds what one load decoded, which keeps it in the decode cache.
struct CachePins {
    _decoded: Vec<Arc<DecodedModel>>,
    _meshes: Vec<Arc<Model>>,
    _textures: Vec<Option<Arc<Texture>>>,
}

/// One for each combination of a model file and a texture.
pub struct LevelModel {
    pub mesh: Arc<Model>,
    /// The collision mesh, shared by all combinations of one file. A placeholder has none.
    pub collision: Option<Arc<CollisionMesh>>,
    /// What stops only bodies.
    pub clip: Option<Arc<CollisionMesh>>,
}

#[derive(Clone, Copy)]
pub struct Entity {
    pub model: usize,
    pub pose: Pose,
    /// Which clip of its model's rig it loops.
    pub clip: usize,
    /// Its line of the level's file, or else that of the `include`.
    pub line: u32,
}

impl Level {
    /// The kill plane: a body below this height has fallen out.
    pub fn fall_limit(&self) -> f32 {
        self.collision.bounds().min.y.min(self.bounds.min.y) - 30.0
    }

    /// The first surface that the ray meets, solid or not, with its line. That of the `world` is 0 if it has none.
    pub fn pick(&self, ray: Ray) -> Option<(Hit, u32)> {
        self.pick_among(ray, |_| true)
    }

    /// As `pick`, but it passes through the lines that `is_wanted` refuses.
    pub fn pick_among(&self, ray: Ray, is_wanted: impl Fn(u32) -> bool) -> Option<(Hit, u32)> {
        let worlds = [&self.collision, &self.ghosts].into_iter();
        let hits = worlds.filter_map(|shapes| shapes.pick_among(ray, &is_wanted));
        hits.min_by(|(a, _), (b, _)| a.fraction.total_cmp(&b.fraction))
    }

    /// The box around a mover, where it is now.
    pub fn mover_bounds(&self, mover: usize) -> Aabb {
        self.movers[mover].bounds.shifted(self.collision.mover_offset(mover))
    }

    /// What routes are found in: the level with its lifts at rest, and no doors.
    pub fn without_doors(&self) -> Self {
        self.with_movers_at(|mover| (!self.movers[mover].is_door()).then_some(Vec3::ZERO))
    }

    /// A copy, with each mover at an offset from its rest. One that has none is taken away.
    pub fn with_movers_at(&self, offset: impl Fn(usize) -> Option<Vec3>) -> Self {
        let mut level = self.clone();
        (0..self.movers.len()).for_each(|mover| level.collision.place_mover(mover, offset(mover)));
        level
    }

    /// The height that the option `ground` measures from.
    pub fn ground_height(&self, at: Vec3) -> f32 {
        self.grounding.height(at)
    }

    /// The floor's bounds, if it is flat and only the boundary can be hit.
    pub fn bare_floor(&self) -> Option<Aabb> {
        let world = self.world.as_ref().filter(|world| world.terrain.is_none())?;
        let is_empty = self.entities.is_empty() && self.movers.is_empty() && self.buttons.is_empty();
        (is_empty && self.triggers.waters.is_empty() && self.platforms.iter().all(|it| !it.is_solid))
            .then(|| world.boundary())
    }

    /// The starts that its author placed, as lines or as nodes.
    pub fn authored_starts(&self) -> usize {
        self.start_nodes.len() + self.starts.iter().filter(|start| start.line > 0).count()
    }

    /// `None` for a generated start.
    pub fn start_warning(&self, index: usize, cause: &str) -> Option<Problem> {
        let node = self.start_nodes.get(index).map(|name| Line { file: &self.file, number: 0, text: name });
        Some(origin::warning_about("start", node.or_else(|| self.line(self.starts[index].line))?, cause))
    }

    /// A line of the level's file, counted from 1.
    pub fn line(&self, number: u32) -> Option<Line<'_>> {
        let index = number.checked_sub(1).filter(|_| !is_model_name(&self.bundle.main))?;
        let lines = self.lines.get_or_init(|| {
            text::lines("", &text::decode(self.bundle.main_bytes())).map(|line| line.text.into()).collect()
        });
        Some(Line { file: &self.file, number, text: lines.get(index as usize)? })
    }
}

#[cfg(test)]
mod tests;
