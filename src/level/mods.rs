//! Reads a level's mods, and the models and sounds that they name.

use std::io::ErrorKind;
use std::sync::Arc;

use super::description::FileRef;
use crate::assets::text::{self, quoted};
use crate::assets::{
    BUILT_IN, Blob, Fit, FittedModel, Loader, Problem, ProblemAt, Prop, SoundClip, built_in_stems, stem,
};
use crate::rules::schema::FileKind;
use crate::rules::{ModFile, NamedFile, Outline, Ruleset};

pub const MAX_MOD_MIB: u64 = 1;
/// The level's own and the others together.
const MAX_MODS: usize = 64;
/// Of all the sounds together. Silence compresses to almost nothing, so their size is no limit.
const MAX_SOUND_SECONDS: f32 = 300.0;
/// Of all the models together. One that is used at two yaws is built twice, and counts twice.
const MAX_TRIANGLES: usize = 2_000_000;

/// The decoded models and sounds, indexed like `Ruleset::files`. One that is missing or bad is `None`.
#[derive(Default)]
pub struct RuleFiles(Vec<Option<RuleFile>>);

enum RuleFile {
    Model(Arc<FittedModel>),
    Sound(Arc<SoundClip>),
}

impl RuleFiles {
    /// Its longest side is 1. An enemy's faces -Z and stands on the origin, and any other is centred on it. The first
    /// call for a model makes its levels of detail, which is too slow for a frame.
    pub fn model(&self, index: usize) -> Option<&Arc<Prop>> {
        if let Some(RuleFile::Model(model)) = self.0.get(index)? { Some(model.prop()) } else { None }
    }

    pub fn sound(&self, index: usize) -> Option<&Arc<SoundClip>> {
        if let Some(RuleFile::Sound(sound)) = self.0.get(index)? { Some(sound) } else { None }
    }
}

pub fn built_in_mods() -> impl Iterator<Item = &'static str> {
    built_in_stems("toml")
}

/// `own` are the mods that come before the bundle's extra ones: each one's name, and the line that gives it, if any.
pub fn load_rules(loader: &mut Loader, own: Vec<(String, Option<FileRef>)>) -> (Arc<Ruleset>, RuleFiles) {
    let extra = loader.files.mods().iter().take(MAX_MODS + 1).map(|name| (name.clone(), None));
    let all: Vec<_> = own.into_iter().chain(extra).collect();
    let mut read = Vec::new();
    for (index, (name, line)) in all.iter().enumerate() {
        let file = loader.files.display(name);
        let problem_at = |message| match line {
            Some(FileRef { name, line, .. }) => line.error(name, message),
            None => Problem::in_file(&file, message),
        };
        if index == MAX_MODS {
            loader
                .problems
                .add(problem_at(format!("this is past the limit of {MAX_MODS} mods")).help("merge some"));
            break;
        }
        if let Some(bytes) = read_mod(loader, name, line.is_some(), &problem_at) {
            read.push((name, file, bytes));
        }
    }
    let mods: Vec<_> = read.iter().map(|(name, file, bytes)| ModFile { name, file, bytes }).collect();
    let rules = Ruleset::load(&mods, &mut loader.problems);
    let files = read_named_files(loader, &rules.files);
    (rules, files)
}

fn read_mod(loader: &mut Loader, name: &str, is_from_line: bool, problem_at: ProblemAt) -> Option<Blob> {
    let bytes = match loader.files.read(name, MAX_MOD_MIB, "a mod") {
        Ok(bytes) => bytes,
        Err(error) => {
            let mut problem = loader.unreadable(name, &error, problem_at);
            if error.kind() == ErrorKind::NotFound && !is_from_line {
                let names = built_in_mods().collect::<Vec<_>>().join(", ");
                problem = problem.help(format!("give a file's path, or a built-in mod: {names}"));
            } else if let Some(built_in) = built_in_mods().find(|it| stem(name).eq_ignore_ascii_case(it)) {
                problem = problem.help(format!("did you mean `{BUILT_IN}{built_in}.toml`?"));
            }
            loader.problems.add(problem);
            return None;
        }
    };
    // Any other file changes no rule, and its text is not shared.
    if Outline::of(&bytes).is_mod() {
        loader.files.keep(name);
    } else {
        loader.files.keep_empty(name);
    }
    // An editor truncates a file before writing it, and the hot reload waits out a new problem.
    if text::decode(&bytes).trim().is_empty() {
        let problem = Problem::in_file(&loader.files.display(name), "the mod is empty");
        loader.problems.add(problem.help("`bunnyroids rules` prints what it can change").warning());
    }
    Some(bytes)
}

fn read_named_files(loader: &mut Loader, files: &[NamedFile]) -> RuleFiles {
    let (missing_models, mut seconds, mut triangles) = (loader.missing_models, 0.0, 0);
    let mut read = |NamedFile { kind, name, yaw_degrees, problem }: &NamedFile| {
        let problem_at = |message| Problem { message, ..problem.clone() };
        let fit = match kind {
            FileKind::EnemyModel => Fit::Crowd { yaw: yaw_degrees.to_radians() },
            FileKind::PropModel => Fit::Centred,
            FileKind::Sound if seconds > MAX_SOUND_SECONDS => {
                let path = quoted(&loader.files.display(name));
                let message =
                    format!("{path} is past the limit of {MAX_SOUND_SECONDS} seconds for all sounds");
                loader.problems.add(problem_at(message).help("use fewer or shorter ones"));
                return None;
            }
            FileKind::Sound => {
                let clip = SoundClip::load(loader, name, &problem_at)?;
                seconds += clip.seconds();
                return Some(RuleFile::Sound(clip));
            }
        };
        let model = FittedModel::load(loader, name, fit, &problem_at)?;
        triangles += model.triangle_count();
        if triangles > MAX_TRIANGLES {
            let path = quoted(&loader.files.display(name));
            let message =
                format!("{path} is past the limit of two million triangles for all of the mods' models");
            loader.problems.add(problem_at(message).help("use fewer or simpler ones"));
            return None;
        }
        Some(RuleFile::Model(model))
    };
    let decoded = files.iter().map(&mut read).collect();
    // Scenery that is missing lets a save through. A mistake in a mod never does.
    loader.missing_models = missing_models;
    RuleFiles(decoded)
}
