//! Loads a level or a lone model, and reads the models and textures that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::assemble::assemble;
use super::description::{Description, EntityLine, FileRef};
use super::parse::parse;
use super::world::WorldLine;
use super::{CachePins, Level, LevelModel, Start};
use crate::assets::text::{self, Line};
use crate::assets::{
    BUILT_IN, Blob, Bundle, DecodedModel, Files, Loader, MeshBuilder, Problem, Problems, Texture, WeakCache,
    built_in_names, is_model_name, join,
};
use crate::geom::{Aim, Pose};

const MAX_LEVEL_MIB: u64 = 16;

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

pub fn built_in_levels() -> impl Iterator<Item = &'static str> {
    built_in_names().filter_map(|name| name.strip_suffix(".level"))
}

/// A file by that name, or else a built-in level or model.
pub fn files_for(name: &Path) -> Files {
    let text = name.to_string_lossy().to_lowercase();
    if name.is_file() {
        Files::on_disk(name)
    } else if let Some(built_in) = text.strip_prefix(BUILT_IN) {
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

pub fn load(files: Files) -> LoadResult {
    let main = files.main().to_owned();
    let file = files.display(files.main());
    let mut load = LevelLoader { loader: Loader::new(files), decoded: Vec::new(), is_blank: false };
    let mut level = if is_model_name(&main) { load.model_preview() } else { load.level_file(&main, &file) };
    let Loader { files, problems, missing_models, .. } = load.loader;
    let (bundle, paths) = files.finish();
    let name = main.rsplit([':', '/']).next().unwrap_or(&main);
    level.name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    (level.file, level.bundle) = (file, Arc::new(bundle));
    let is_usable = !load.is_blank && problems.errors() == if level.is_model { 0 } else { missing_models };
    level.cache_pins = cache_pins(&level, load.decoded, problems.errors() == 0 && !load.is_blank);
    LoadResult { level, is_usable, problems, paths }
}

/// A save with a mistyped model name replaces the live level. It pins the last good load too, so that the
/// corrected save decodes nothing again. Broken loads never pin each other, which bounds the memory.
fn cache_pins(level: &Level, decoded: Vec<Arc<DecodedModel>>, is_good: bool) -> Vec<Arc<CachePins>> {
    let meshes = level.models.iter().map(|model| model.mesh.clone()).collect();
    let own = CachePins { _decoded: decoded, _meshes: meshes, _textures: level.textures.clone() };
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
        let description = parse(file, &text, &mut self.loader).unwrap_or_default();
        self.level(description)
    }

    fn level(&mut self, mut description: Description) -> Level {
        for (folder, line) in &description.folders {
            if !self.loader.files.find_folder(folder) {
                let problem = line.error("", "cannot find this assets directory");
                self.loader.problems.add(problem.help("it is relative to the level file").warning());
            }
        }
        if description.world.is_none() && description.platforms.is_empty() {
            let line = Line { file: "", number: 0, text: "" };
            description.textures.push(FileRef { name: "builtin:grass.png", line, folder: 0 });
            description.world = Some(WorldLine::flat(description.textures.len() - 1));
        }
        let textures: Vec<_> =
            description.textures.iter().map(|file_ref| self.texture(&description, file_ref)).collect();
        let (models, model_of_line) = self.models(&description, &textures);
        for entity in &mut description.entities {
            entity.model = model_of_line[entity.model];
        }
        warn_of_duplicates(&description, &mut self.loader.problems);
        assemble(description, models, textures, &mut self.loader.problems)
    }

    fn texture(&mut self, description: &Description, file_ref: &FileRef) -> Option<Arc<Texture>> {
        let folder = self.folder(description, file_ref);
        self.loader.texture(&folder, file_ref.name, &|message| file_ref.line.error(file_ref.name, message))
    }

    fn folder(&self, description: &Description, file_ref: &FileRef) -> String {
        let folder = description.folders.get(file_ref.folder).map_or("", |(folder, _)| folder);
        join(self.loader.files.main(), folder)
    }

    /// The distinct models, and which of them each `m` line stands for.
    fn models(
        &mut self,
        description: &Description,
        textures: &[Option<Arc<Texture>>],
    ) -> (Vec<LevelModel>, Vec<usize>) {
        let mut models = Vec::new();
        let mut by_file = BTreeMap::new();
        let mut by_combination = BTreeMap::new();
        let lines = description.models.iter().map(|line| {
            let name = join(&self.folder(description, &line.file), line.file.name);
            let texture = line.texture.and_then(|index| textures[index].clone());
            let combination = (name.clone(), texture.as_ref().map(|texture| texture.name.clone()));
            *by_combination.entry(combination).or_insert_with(|| {
                let FileRef { name: written, line, .. } = line.file;
                let decoded = by_file.entry(name).or_insert_with_key(|name| {
                    DecodedModel::load(&mut self.loader, name, &|message| line.error(written, message))
                });
                models.push(level_model(decoded.as_deref(), texture));
                models.len() - 1
            })
        });
        let model_of_line = lines.collect();
        self.decoded.extend(by_file.into_values().flatten());
        (models, model_of_line)
    }

    /// The model on plain ground, with the start placed so that all of it is in view.
    fn model_preview(&mut self) -> Level {
        let decoded = DecodedModel::load_main(&mut self.loader);
        let model = level_model(decoded.as_deref(), None);
        self.decoded.extend(decoded);
        let bounds = model.mesh.bounds();
        let longest = bounds.size().max_element();
        let scale = if (0.3..=50.0).contains(&longest) { 1.0 } else { 3.0 / longest.max(1e-12) };
        // Slightly above the ground, so that a flat model does not z-fight with it.
        let position = Vec3::Y * 0.01 - bounds.centre().with_y(bounds.min.y) * scale;
        let pose = Pose { position, scale, ..Pose::IDENTITY };
        let text = "world flat texture=builtin:panel.png tile=1 size=200";
        let description = parse("", text, &mut self.loader).unwrap_or_default();
        let textures =
            description.textures.iter().map(|file_ref| self.texture(&description, file_ref)).collect();
        let line = Line { file: "", number: 0, text: "" };
        let entities = vec![EntityLine { model: 0, pose, solid: true, on_ground: false, line }];
        let mut level = assemble(
            Description { entities, ..description },
            vec![model],
            textures,
            &mut Problems::default(),
        );
        let placed = pose.box_to_world(bounds);
        let aim = Aim { yaw: -0.6, pitch: 0.35 };
        let eye = placed.centre() - aim.direction() * placed.size().length() * 1.1;
        level.starts = vec![Start { position: eye - Vec3::Y * level.body.eye, aim, line: 0 }];
        Level { is_model: true, ..level }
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
    LevelModel { mesh, collision: decoded.map(DecodedModel::collision) }
}

fn warn_of_duplicates(description: &Description, problems: &mut Problems) {
    let positions = description
        .entities
        .iter()
        .map(|entity| (entity.pose.position * 1000.0).round().as_ivec3().to_array());
    let mut positions: Vec<_> = positions.zip(0_usize..).collect();
    positions.sort_unstable();
    for pair in positions.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [first, second] = [0, 1].map(|i| description.entities[pair[i].1].line);
        let problem = second.error("", format!("the entity of line {} is in the same spot", first.number));
        problems.add(problem.help("move or remove one").warning());
    }
}
