//! Loads a level or a lone model, and reads the models and textures that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use indexmap::IndexMap;
use typed_arena::Arena;

use super::assemble::{Assets, assemble};
use super::description::{Description, EntityLine, FileRef, Folder};
use super::includes::MAX_LEVEL_MIB;
use super::mods::{MAX_MOD_MIB, load_rules};
use super::parse::parse;
use super::scene_nodes::has_starts;
use super::schema::MAX_COORDINATE;
use super::sounds::Sounds;
use super::world::WorldLine;
use super::{CachePins, Level, LevelModel, Start};
use crate::assets::text::{self, Line};
use crate::assets::{
    BUILT_IN, Blob, Bundle, DecodedModel, Files, Heightmap, Loader, MeshBuilder, Problem, Problems, Rig,
    Texture, Usage, WeakCache, built_in_meant_by, built_in_stems, is_model_name, join, stem,
};
use crate::geom::{Aabb, Aim, Pose};
use crate::rules::{Outline, Ruleset};

const NO_LINE: Line = Line { file: "", number: 0, text: "" };
/// A mid-blue all round, so that a white, a grey and a black model each stand out.
const VIEWER: &str = "world flat texture=builtin:grid.png tile=1 size=200
    sky day 0.2 0.3 0.5  0.38 0.5 0.66
    ambient 0.57 0.57 0.6";

/// The cache pins of error-free loads, keyed by their main file.
static GOOD_LOADS: WeakCache<String, CachePins> = WeakCache::new();

/// The result of a load. There is always a level: it holds whatever could be read.
pub struct LoadResult {
    pub level: Level,
    pub problems: Problems,
    /// Whether it may replace a running level: its only errors, if any, are missing models.
    pub is_usable: bool,
    /// The paths to watch for changes.
    pub paths: BTreeSet<PathBuf>,
}

impl LoadResult {
    pub fn without_errors(self) -> Result<Level, Problems> {
        if self.problems.errors() == 0 { Ok(self.level) } else { Err(self.problems) }
    }
}

/// The built-in levels that hold the whole herd.
pub const FULL_SIZE_MAPS: [&str; 3] = ["downs", "harebury", "gorge"];

pub fn built_in_levels() -> impl Iterator<Item = &'static str> {
    built_in_stems("level")
}

/// A file by that name, or else a built-in level or model.
pub fn files_for(name: &Path) -> Files {
    built_in_meant_by(name, "level").map_or_else(|| Files::on_disk(name), |name| Files::built_in(&name))
}

/// Whether there is a file or a built-in level of this name.
pub fn exists(name: &Path) -> bool {
    let text = name.to_string_lossy().to_lowercase();
    name.is_file()
        || is_model_name(&text) && name.parent().is_some_and(Path::is_file)
        || built_in_levels().any(|level| text == level || text == format!("{BUILT_IN}{level}.level"))
}

pub fn load_text(name: &str, text: &str) -> LoadResult {
    load(Files::in_memory(Arc::new(Bundle::of(&[(name, text.as_bytes())]))))
}

pub fn load(files: Files) -> LoadResult {
    let main = files.main().to_owned();
    let file = files.display(files.main());
    let mut load = LevelLoader { loader: Loader::new(files), decoded: Vec::new(), is_blank: false };
    let mut level = if is_model_name(&main) { load.model_file(&file) } else { load.level_file(&main, &file) };
    load.loader.decode_textures();
    load.loader.explain_foreign_main_file();
    let Loader { files, problems, missing_models, .. } = load.loader;
    let (bundle, paths) = files.finish();
    level.name = stem(&main).to_owned();
    level.bundle = Arc::new(bundle);
    let is_usable =
        !load.is_blank && problems.errors() == if is_model_name(&main) { 0 } else { missing_models };
    level.cache_pins = cache_pins(&level, load.decoded, problems.errors() == 0 && !load.is_blank).into();
    LoadResult { level, is_usable, problems, paths }
}

fn files_for_mod(name: &Path) -> Files {
    built_in_meant_by(name, "toml").map_or_else(|| Files::on_disk(name), |name| Files::built_in(&name))
}

/// That of a mod that cannot be read is empty.
pub fn outline_of_mod(name: &Path) -> Outline {
    let mut files = files_for_mod(name);
    let main = files.main().to_owned();
    Outline::of(files.read(&main, MAX_MOD_MIB, "a mod").as_deref().unwrap_or_default())
}

/// Loads a mod with no level, and then `others` over it. Each is a file's path, or the name of a built-in mod.
pub fn load_mod(first: &Path, others: &[PathBuf]) -> (Arc<Ruleset>, Bundle, Problems) {
    let mut loader = Loader::new(files_for_mod(first).with_mods(others));
    let own = vec![(loader.files.main().to_owned(), None)];
    let (rules, _) = load_rules(&mut loader, own);
    loader.decode_textures();
    (rules, loader.files.finish().0, loader.problems)
}

/// A save with a mistyped model name replaces the live level. It pins the last good load too, so that the
/// corrected save decodes nothing again. Broken loads never pin each other, which bounds the memory.
fn cache_pins(level: &Level, decoded: Vec<Arc<DecodedModel>>, is_good: bool) -> Vec<Arc<CachePins>> {
    let meshes = level.models.iter().map(|model| model.mesh.clone()).collect();
    let own = CachePins { _decoded: decoded, _meshes: meshes, _textures: level.textures.to_vec() };
    if is_good {
        vec![GOOD_LOADS.insert(level.bundle.main.clone(), own)]
    } else {
        GOOD_LOADS.get(&level.bundle.main).take(1).chain([Arc::new(own)]).collect()
    }
}

struct LevelLoader {
    loader: Loader,
    decoded: Vec<Arc<DecodedModel>>,
    /// An editor truncates a file before writing it, so an empty file must not replace a running level.
    is_blank: bool,
}

impl LevelLoader {
    /// `file` is its path, for messages.
    fn level_file(&mut self, name: &str, file: &str) -> Level {
        let bytes = self.loader.files.read(name, MAX_LEVEL_MIB, "a level").unwrap_or_else(|error| {
            let mut problem =
                self.loader.unreadable(name, &error, &|message| Problem::in_file(file, message));
            if error.kind() == std::io::ErrorKind::NotFound {
                let names = built_in_levels().collect::<Vec<_>>().join(", ");
                problem = problem.help(format!("give a file's path, or a built-in level: {names}"));
            }
            self.loader.problems.add(problem);
            Blob::new([])
        });
        let text = text::decode(&bytes);
        self.is_blank = self.loader.problems.errors() == 0 && text.trim().is_empty();
        if self.is_blank {
            let problem = Problem::in_file(file, "the file is empty").help("start it with `world flat`");
            self.loader.problems.add(problem.warning());
        }
        let arena = Arena::new();
        let description = parse(file, &text, &arena, &mut self.loader).unwrap_or_default();
        self.level(description, file)
    }

    fn level(&mut self, mut description: Description, file: &str) -> Level {
        for (folder, line) in &description.folders {
            if !self.loader.files.find_folder(folder) {
                let problem = line.error("", "cannot find this assets directory");
                self.loader.problems.add(problem.help("it is relative to the level file").warning());
            }
        }
        let textures =
            description.textures.iter().map(|file_ref| self.texture(&description, file_ref)).collect();
        let mods =
            description.mods.iter().map(|it| (join(&self.folder(&description, it), it.name), Some(*it)));
        let mods = mods.collect();
        let (rules, rule_files) = load_rules(&mut self.loader, mods);
        let heightmap = description.heightmap.and_then(|file| {
            let name = join(&self.folder(&description, &file), file.name);
            Heightmap::load(&mut self.loader, &name, &|message| file.line.error(file.name, message))
        });
        let main = self.loader.files.main().to_owned();
        let name_of = |file: &FileRef| join(&description.folder_of(file, &main), file.name);
        let sounds = Sounds::load(&description, &mut self.loader, name_of);
        let mut assets = Assets {
            models: Vec::new(),
            sources: Vec::new(),
            textures,
            heightmap,
            sounds,
            rules,
            rule_files,
        };
        let model_of_line = self.add_models(&description, &mut assets);
        for entity in &mut description.entities {
            entity.model = model_of_line[entity.model];
        }
        for mover in &mut description.machinery.movers {
            if let Some((line, _)) = mover.model {
                mover.fit_model(model_of_line[line], assets.models[model_of_line[line]].mesh.bounds());
            }
        }
        let is_scene: Vec<_> =
            assets.sources.iter().map(|it| it.as_ref().is_some_and(|it| has_starts(&it.scene))).collect();
        let has_ground = description.has_world_line || description.platforms.iter().any(|it| it.is_solid);
        let has_own_starts = description.player.is_some() || !description.starts.is_empty();
        if !has_ground
            && (has_own_starts || !description.entities.iter().any(|entity| is_scene[entity.model]))
        {
            let grass = FileRef { name: "builtin:grass.png", line: NO_LINE, folder: Folder::Assets(0) };
            description.world = Some(WorldLine::flat(assets.textures.len()));
            assets.textures.push(self.texture(&description, &grass));
        }
        warn_of_duplicates(&description, &mut self.loader.problems);
        for entity in &mut description.entities {
            let origin = assets.sources[entity.model].as_ref().map_or(DVec3::ZERO, |it| it.scene.origin);
            if origin != DVec3::ZERO {
                let Pose { position, rotation, scale } = entity.pose;
                let offset = rotation.as_dquat().normalize() * origin * f64::from(scale);
                entity.pose.position = (position.as_dvec3() + offset).as_vec3();
                warn_if_far(entity, &mut self.loader.problems);
            }
        }
        assemble(description, assets, file, &mut self.loader.problems)
    }

    fn texture(&mut self, description: &Description, file_ref: &FileRef) -> Option<Arc<Texture>> {
        let folder = self.folder(description, file_ref);
        self.loader.texture(&folder, file_ref.name, Usage::Colour, &|message| {
            file_ref.line.error(file_ref.name, message)
        })
    }

    fn folder(&self, description: &Description, file_ref: &FileRef) -> String {
        description.folder_of(file_ref, self.loader.files.main())
    }

    /// Adds the distinct models, and returns which of them each `m` line stands for.
    fn add_models(&mut self, description: &Description, assets: &mut Assets) -> Vec<usize> {
        let mut by_file = BTreeMap::new();
        let mut by_combination = IndexMap::new();
        let lines = description.models.iter().enumerate().map(|(index, line)| {
            let name = join(&self.folder(description, &line.file), line.file.name);
            let texture = line.texture.and_then(|index| assets.textures[index].clone());
            let combination = (name.clone(), texture.as_ref().map(|texture| texture.name.clone()));
            *by_combination.entry(combination).or_insert_with(|| {
                let FileRef { name: written, line, .. } = line.file;
                self.loader.files.report_progress(
                    "Reading",
                    &name,
                    index as f32 / description.models.len() as f32,
                );
                let decoded = by_file.entry(name).or_insert_with_key(|name| {
                    DecodedModel::load(&mut self.loader, name, &|message| line.error(written, message))
                });
                assets.models.push(level_model(decoded.as_deref(), texture));
                assets.sources.push(decoded.clone());
                assets.models.len() - 1
            })
        });
        let model_of_line = lines.collect();
        self.decoded.extend(by_file.into_values().flatten());
        model_of_line
    }

    /// A scene with a start is a level as it stands. Any other model is shown in the viewer.
    fn model_file(&mut self, file: &str) -> Level {
        let decoded = DecodedModel::load_main(&mut self.loader);
        self.decoded.extend(decoded.clone());
        let is_level = decoded.as_ref().is_some_and(|it| has_starts(&it.scene));
        let model = level_model(decoded.as_deref(), None);
        // A model that grows from nothing has no size at rest.
        let bounds = Some(model.mesh.bounds()).filter(|bounds| bounds.size() != Vec3::ZERO);
        let bounds = bounds.unwrap_or_else(|| model.mesh.bounds_during(Rig::DEFAULT_CLIP));
        let (text, pose) = if is_level { ("", Pose::IDENTITY) } else { (VIEWER, viewer_pose(bounds)) };
        let arena = Arena::new();
        let description = parse("", text, &arena, &mut self.loader).unwrap_or_default();
        let textures =
            description.textures.iter().map(|file_ref| self.texture(&description, file_ref)).collect();
        let entities = vec![EntityLine {
            model: 0,
            pose,
            solid: true,
            on_ground: false,
            animation: None,
            line: NO_LINE,
            placed_by: 0,
        }];
        let (rules, rule_files) = load_rules(&mut self.loader, Vec::new());
        let assets = Assets {
            models: vec![model],
            sources: vec![decoded],
            textures,
            heightmap: None,
            sounds: Sounds::default(),
            rules,
            rule_files,
        };
        let mut level =
            assemble(Description { entities, ..description }, assets, file, &mut self.loader.problems);
        if !is_level {
            let (placed, aim) = (pose.box_to_world(bounds), Aim { yaw: -0.6, pitch: 0.35 });
            let eye = placed.centre() - aim.direction() * placed.size().length() * 1.1;
            level.starts =
                [Start { position: eye - Vec3::Y * level.body.eye, aim, ..Start::default() }].into();
        }
        Level { is_model: !is_level, ..level }
    }
}

/// Centres a model on the ground, at a size that can be walked around.
fn viewer_pose(bounds: Aabb) -> Pose {
    let longest = bounds.size().max_element();
    let scale = if (0.3..=50.0).contains(&longest) { 1.0 } else { 3.0 / longest.max(1e-12) };
    // Slightly above the ground, so that a flat model does not z-fight with it.
    let position = Vec3::Y * 0.01 - bounds.centre().with_y(bounds.min.y) * scale;
    Pose { position, scale, ..Pose::IDENTITY }
}

fn warn_if_far(entity: &EntityLine, problems: &mut Problems) {
    if entity.pose.position.abs().max_element() > MAX_COORDINATE {
        let problem = entity.line.error("", "the model lies over 100 km from its own origin");
        problems.add(problem.help("move it to the origin before you export it").warning());
    }
}

/// A model that could not be loaded becomes a placeholder box.
fn level_model(decoded: Option<&DecodedModel>, texture: Option<Arc<Texture>>) -> LevelModel {
    let mesh = match (decoded, texture) {
        (Some(decoded), Some(texture)) => decoded.with_texture(&texture),
        (Some(decoded), None) => decoded.model.clone(),
        (None, texture) => {
            let mut builder = MeshBuilder::default();
            builder.albedo([1.0, 0.1, 0.9]).cuboid([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]);
            Arc::new(builder.model("placeholder", texture))
        }
    };
    let clip = decoded.and_then(|it| it.scene.layout.as_ref()?.clip.clone());
    LevelModel { mesh, collision: decoded.map(DecodedModel::collision), clip }
}

/// Different models share a spot in any kit, as a wall does with its floor.
fn warn_of_duplicates(description: &Description, problems: &mut Problems) {
    let positions = description.entities.iter().map(|entity| {
        (entity.model, entity.on_ground, (entity.pose.position * 1000.0).round().as_ivec3().to_array())
    });
    let mut positions: Vec<_> = positions.zip(0_usize..).collect();
    positions.sort_unstable();
    for pair in positions.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [first, second] = [0, 1].map(|i| &description.entities[pair[i].1]);
        let problem =
            second.line.error("", format!("the entity of line {} is in the same spot", first.placed_by));
        problems.add(problem.help("move or remove one").warning());
    }
}
