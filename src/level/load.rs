//! Loads a level or a lone model, and reads the models and textures that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::assemble::assemble;
use super::description::{Description, EntityLine, Named};
use super::parse::parse;
use super::world::WorldLine;
use super::{Level, LevelModel, LoadResult, Start, built_in_levels};
use crate::assets::text::{self, Line};
use crate::assets::{
    Blob, Files, Loader, MeshBuilder, Model, Problem, Problems, Texture, is_model_name, join,
};
use crate::geom::{Aim, Pose, TriangleSet};

const MAX_LEVEL_MIB: u64 = 16;

pub fn load(files: Files) -> LoadResult {
    let main = files.main().to_owned();
    let file = files.display(files.main());
    let mut load = Load { loader: Loader::new(files), is_blank: false };
    let mut level = if is_model_name(&main) { load.model_on_show() } else { load.level_file(&main, &file) };
    let Loader { files, problems, missing_models, .. } = load.loader;
    let (bundle, paths) = files.finish();
    let name = main.rsplit([':', '/']).next().unwrap_or(&main);
    level.name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    (level.file, level.bundle) = (file, Arc::new(bundle));
    let is_whole = !load.is_blank && problems.errors() == if level.is_model { 0 } else { missing_models };
    LoadResult { level, is_whole, problems, paths }
}

struct Load {
    loader: Loader,
    /// An editor empties a file before it writes it, so that moment does not count as a level.
    is_blank: bool,
}

impl Load {
    /// `file` is its name as a person would look for it.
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
            description.textures.push(Named { name: "builtin:grass.png", line, folder: 0 });
            description.world = Some(WorldLine::flat(description.textures.len() - 1));
        }
        let textures: Vec<_> =
            description.textures.iter().map(|named| self.texture(&description, named)).collect();
        let (models, model_of_line) = self.models(&description, &textures);
        for entity in &mut description.entities {
            entity.model = model_of_line[entity.model];
        }
        warn_of_twins(&description, &mut self.loader.problems);
        assemble(description, models, textures, &mut self.loader.problems)
    }

    fn texture(&mut self, description: &Description, named: &Named) -> Option<Arc<Texture>> {
        let folder = self.folder(description, named);
        self.loader.texture(&folder, named.name, &|message| named.line.error(named.name, message))
    }

    fn folder(&self, description: &Description, named: &Named) -> String {
        let folder = description.folders.get(named.folder).map_or("", |(folder, _)| folder);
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
        let mut by_pairing = BTreeMap::new();
        let lines = description.models.iter().map(|line| {
            let name = join(&self.folder(description, &line.file), line.file.name);
            let texture = line.texture.and_then(|index| textures[index].clone());
            let pairing = (name.clone(), texture.as_ref().map(|texture| texture.name.clone()));
            *by_pairing.entry(pairing).or_insert_with(|| {
                let plain: &LevelModel =
                    by_file.entry(name).or_insert_with_key(|name| self.model(name, &line.file));
                let mut drawn = plain.drawn.clone();
                if texture.is_some() {
                    for part in &mut Arc::make_mut(&mut drawn).submeshes {
                        part.texture = texture.clone();
                    }
                }
                models.push(LevelModel { drawn, solid: plain.solid.clone() });
                models.len() - 1
            })
        });
        let model_of_line = lines.collect();
        (models, model_of_line)
    }

    fn model(&mut self, name: &str, named: &Named) -> LevelModel {
        level_model(self.loader.model(name, &|message| named.line.error(named.name, message)))
    }

    /// The model on plain ground, with the start placed so that all of it is in view.
    fn model_on_show(&mut self) -> Level {
        let model = level_model(self.loader.main_model());
        let bounds = model.drawn.bounds();
        let longest = bounds.size().max_element();
        let scale = if (0.3..=50.0).contains(&longest) { 1.0 } else { 3.0 / longest.max(1e-12) };
        // A hair above the ground, so that a flat model does not flicker in it.
        let position = Vec3::Y * 0.01 - bounds.centre().with_y(bounds.min.y) * scale;
        let pose = Pose { position, scale, ..Pose::IDENTITY };
        let text = "world flat texture=builtin:panel.png tile=1 size=200";
        let description = parse("", text, &mut self.loader).unwrap_or_default();
        let textures = description.textures.iter().map(|named| self.texture(&description, named)).collect();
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

fn level_model(model: Option<Model>) -> LevelModel {
    let solid = model.as_ref().map(|model| Arc::new(TriangleSet::new(model.triangles())));
    let placeholder = || {
        let mut shape = MeshBuilder::default();
        shape.albedo([1.0, 0.1, 0.9]).cuboid([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]).model("placeholder", None)
    };
    LevelModel { drawn: Arc::new(model.unwrap_or_else(placeholder)), solid }
}

fn warn_of_twins(description: &Description, problems: &mut Problems) {
    let spots = description
        .entities
        .iter()
        .map(|entity| (entity.pose.position * 1000.0).round().as_ivec3().to_array());
    let mut spots: Vec<_> = spots.zip(0_usize..).collect();
    spots.sort_unstable();
    for pair in spots.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [first, second] = [0, 1].map(|i| description.entities[pair[i].1].line);
        let problem = second.error("", format!("the entity of line {} is in the same spot", first.number));
        problems.add(problem.help("move or remove one").warning());
    }
}
