//! The state of one load: the [`Files`] that it reads, its textures, and its problems.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use image::ImageError;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::text::{self, Parsed, nearest_word, quoted};
use super::texture::DecodeError;
use super::{
    BUILT_IN, Blob, ContentHash, Files, Problem, Problems, Severity, Texture, Usage, WeakCache,
    built_in_names, foreign_file, join, memory,
};

pub const MAX_MODEL_MIB: u64 = 512;
/// Images can unpack to a thousand times their size, and a server chooses those that a client loads.
const MAX_TEXTURE_BYTES: usize = 2 << 30;
/// Normal and roughness maps have a budget of their own, past which a model is drawn without them.
const MAX_DATA_MAP_BYTES: usize = 1 << 30;
/// Textures are decoded in parallel while their peak memory together stays within this.
const PARALLEL_DECODE_BYTES: usize = 1 << 30;
const IMAGE_HELP: &str = "save it as PNG or JPEG";

/// Builds a diagnostic that points at the line or file that referenced an asset.
pub type ProblemAt<'a> = &'a dyn Fn(String) -> Problem;

/// An image's name, with its hash and its use if it could be read.
type TextureKey = (String, Option<(ContentHash, Usage)>);
type TextureResult = Result<Arc<Texture>, Problem>;

fn is_data_map((_, read): &TextureKey) -> bool {
    read.is_some_and(|(_, usage)| !usage.is_colour())
}

pub struct Loader {
    pub files: Files,
    pub problems: Problems,
    /// How many of the errors are missing model files.
    pub missing_models: usize,
    /// A texture is counted, or its problem reported, only the first time that it is named.
    textures: BTreeMap<TextureKey, TextureResult>,
    texture_bytes: usize,
    data_map_bytes: usize,
    /// Present while a model is being decoded.
    trace: Option<Trace>,
}

/// What decoding one model read from a [`Loader`] and reported to it. If the same reads give the same
/// bytes, replaying the trace leaves a loader as decoding again would.
#[derive(Default)]
pub struct Trace {
    /// In the order of reading.
    dependencies: Vec<Dependency>,
    effects: Vec<Effect>,
    /// The files that belong in a bundle with the model, besides its textures.
    used: BTreeSet<String>,
    /// The material libraries that define nothing.
    blank: BTreeSet<String>,
    /// These two keep repeats out of the lists.
    files_seen: BTreeSet<String>,
    textures_seen: IndexSet<TextureKey>,
    /// Problems past the number that are ever listed are only counted.
    problem_count: usize,
}

struct Dependency {
    name: String,
    /// Absent for a file that could not be read, which may appear later.
    hash: Option<ContentHash>,
    /// What a problem may quote: the file's path, and why it could not be read.
    diagnostic_text: (String, Option<String>),
}

enum Effect {
    Problem(Problem),
    Texture(TextureKey, TextureResult),
}

impl Trace {
    fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Problem(problem) | Effect::Texture(_, Err(problem)) => Some(problem),
            Effect::Texture(_, Ok(_)) => None,
        })
    }

    /// Includes errors in textures that the load had already reported.
    pub fn has_errors(&self) -> bool {
        self.problems().any(|problem| problem.severity == Severity::Error)
    }
}

impl Loader {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            problems: Problems::default(),
            missing_models: 0,
            textures: BTreeMap::new(),
            texture_bytes: 0,
            data_map_bytes: 0,
            trace: None,
        }
    }

    /// The model readers report through this, so that a cached model repeats its warnings.
    pub(super) fn report(&mut self, problem: Problem) {
        if let Some(trace) = &mut self.trace {
            trace.problem_count += 1;
            if trace.problem_count <= Problems::MAX_LISTED {
                trace.effects.push(Effect::Problem(problem.clone()));
            }
        }
        self.problems.add(problem);
    }

    pub(super) fn report_if_err(&mut self, result: Parsed<()>) {
        if let Err(problem) = result {
            self.report(*problem);
        }
    }

    pub fn unreadable(&self, name: &str, error: &io::Error, problem_at: ProblemAt) -> Problem {
        let path = quoted(&self.files.display(name));
        if error.kind() != io::ErrorKind::NotFound {
            return problem_at(format!("cannot read {path}: {error}"));
        }
        let built_in = name.strip_prefix(BUILT_IN).and_then(|name| nearest_word(name, built_in_names()));
        problem_at(format!("cannot find {path}")).help(match built_in {
            Some(nearest) => format!("did you mean `{BUILT_IN}{nearest}`?"),
            None if name.contains('\u{fffd}') => {
                "its accents were lost: save the file that names it as UTF-8".into()
            }
            None => "check the name and the folder".into(),
        })
    }

    /// Reads a file that stands alone, and decodes it unless the cache has it. `limit` is in MiB, with what the file
    /// is. A refusal has its cause and its help.
    pub(super) fn decoded<T>(
        &mut self,
        name: &str,
        limit: (u64, &str),
        cache: &WeakCache<ContentHash, T>,
        problem_at: ProblemAt,
        decode: impl FnOnce(&[u8]) -> Result<T, (String, &'static str)>,
    ) -> Option<Arc<T>> {
        let read = self.files.read(name, limit.0, limit.1);
        let bytes =
            read.map_err(|error| self.problems.add(self.unreadable(name, &error, problem_at))).ok()?;
        let cached = cache.get(&bytes.hash()).next();
        match cached.map_or_else(|| decode(&bytes).map(|it| cache.insert(bytes.hash(), it)), Ok) {
            Ok(decoded) => {
                self.files.keep(name);
                Some(decoded)
            }
            Err((cause, help)) => {
                let message = format!("cannot use {}: {cause}", quoted(&self.files.display(name)));
                self.problems.add(problem_at(message).help(help));
                None
            }
        }
    }

    fn read_dependency(&mut self, name: &str) -> (Dependency, io::Result<Blob>) {
        let bytes = self.files.read(name, MAX_MODEL_MIB, "a file of a model");
        let diagnostic_text = (self.files.display(name), bytes.as_ref().err().map(io::Error::to_string));
        (
            Dependency { name: name.to_owned(), hash: bytes.as_ref().ok().map(Blob::hash), diagnostic_text },
            bytes,
        )
    }

    pub(super) fn read_traced(&mut self, name: &str) -> io::Result<Blob> {
        let (dependency, bytes) = self.read_dependency(name);
        if let Some(trace) = &mut self.trace
            && trace.files_seen.insert(name.to_owned())
        {
            trace.dependencies.push(dependency);
        }
        bytes
    }

    /// Reads a file that `referrer` names, and returns the name that it was found under. Exporters often
    /// write a path from their own machine or from a project's root, so the file is also looked for beside
    /// `referrer`, and from the folder above.
    pub(super) fn read_referenced(&mut self, referrer: &str, name: &str) -> (String, io::Result<Blob>) {
        let mut read = |name: &str| {
            let name = join(referrer, name);
            let bytes = self.read_traced(&name);
            (name, bytes)
        };
        let as_written = read(name);
        match name.rsplit_once(['/', '\\']) {
            Some((_, file)) if as_written.1.is_err() => {
                [file.to_owned(), format!("../{name}")].iter().map(|name| read(name)).find(|it| it.1.is_ok())
            }
            _ => None,
        }
        .unwrap_or(as_written)
    }

    /// Reads an MTL file. Any text would pass for one, so it counts as used only if it defines a material.
    pub(super) fn read_library(&mut self, model: &str, name: &str) -> (String, io::Result<Blob>) {
        let (name, bytes) = self.read_referenced(model, name);
        if let (Some(trace), Ok(bytes)) = (&mut self.trace, &bytes) {
            let text = text::decode(bytes);
            let mut keywords =
                text::lines("", &text).filter_map(|line| line.without_comment().split_whitespace().next());
            let is_library = keywords.any(|word| word.eq_ignore_ascii_case("newmtl"));
            if is_library { &mut trace.used } else { &mut trace.blank }.insert(name.clone());
        }
        (name, bytes)
    }

    /// Says that the model being decoded needs this file. It enters the bundle only if that model decodes.
    pub(super) fn mark_used(&mut self, name: &str) {
        if let Some(trace) = &mut self.trace {
            trace.used.insert(name.to_owned());
        }
    }

    /// Puts a model that has decoded in the bundle, with the files that it needs.
    pub(super) fn keep_model(&mut self, name: &str, trace: &Trace) {
        self.files.keep(name);
        trace.used.iter().for_each(|name| self.files.keep(name));
        trace.blank.iter().for_each(|name| self.files.keep_empty(name));
    }

    /// A missing or damaged texture is a warning, and one past a limit is an error.
    pub fn texture(
        &mut self,
        referrer: &str,
        name: &str,
        usage: Usage,
        problem_at: ProblemAt,
    ) -> Option<Arc<Texture>> {
        let (name, bytes) = self.read_referenced(referrer, name);
        self.texture_from(&name, bytes.as_ref(), usage, problem_at)
    }

    pub(super) fn texture_from(
        &mut self,
        name: &str,
        bytes: Result<&Blob, &io::Error>,
        usage: Usage,
        problem_at: ProblemAt,
    ) -> Option<Arc<Texture>> {
        let key = (name.to_owned(), bytes.ok().map(|bytes| (bytes.hash(), usage)));
        let result = match self.textures.get(&key).cloned() {
            // Point the problem at this reference: in a load that replays the trace, it may be the first.
            Some(known) => known.map_err(|first| Problem {
                severity: first.severity,
                help: first.help,
                ..problem_at(first.message)
            }),
            None => self.open_texture(name, bytes, usage, problem_at).map_err(|problem| *problem),
        };
        if let Some(trace) = &mut self.trace
            && trace.textures_seen.insert(key.clone())
        {
            trace.effects.push(Effect::Texture(key.clone(), result.clone()));
        }
        self.add_texture(&key, &result);
        result.ok()
    }

    fn open_texture(
        &self,
        name: &str,
        bytes: Result<&Blob, &io::Error>,
        usage: Usage,
        problem_at: ProblemAt,
    ) -> Parsed<Arc<Texture>> {
        let path = quoted(&self.files.display(name));
        if !usage.is_colour() && self.data_map_bytes > MAX_DATA_MAP_BYTES {
            let problem =
                problem_at(format!("{path} is past the limit of 1 GiB for normal and roughness maps"));
            return Err(problem.help("use fewer or smaller ones").warning().into());
        } else if usage.is_colour() && self.texture_bytes > MAX_TEXTURE_BYTES {
            let problem = problem_at(format!("{path} is past the limit of 2 GiB for all textures, unpacked"));
            return Err(problem.help("use fewer or smaller ones").into());
        }
        let bytes = bytes.map_err(|error| self.unreadable(name, error, problem_at).warning())?;
        let explain = |error| match error {
            ImageError::Limits(_) => {
                problem_at(format!("{path} is larger than the limit of 16,384 pixels a side for a texture"))
                    .help("scale it down")
            }
            error => problem_at(format!("cannot use {path}: {error}")).help(IMAGE_HELP).warning(),
        };
        Ok(Texture::open(name, bytes, usage).map_err(explain)?)
    }

    fn add_texture(&mut self, key: &TextureKey, result: &TextureResult) {
        if self.textures.insert(key.clone(), result.clone()).is_none() {
            match result {
                Ok(texture) if is_data_map(key) => self.data_map_bytes += texture.byte_size(),
                Ok(texture) => self.texture_bytes += texture.byte_size(),
                Err(problem) => self.problems.add(problem.clone()),
            }
        }
    }

    /// Decodes every texture that has been opened, and keeps the files of those that are whole. A load that is past
    /// the limit for them all skips this.
    pub fn decode_textures(&mut self) {
        let all: Vec<_> = self.textures.values().flatten().cloned().collect();
        let mut left =
            if self.texture_bytes > MAX_TEXTURE_BYTES && self.problems.errors() > 0 { &[] } else { &all[..] };
        while let Some(first) = left.first() {
            self.files.report_progress("Decoding", &first.name, 1.0 - left.len() as f32 / all.len() as f32);
            let totals = left.iter().scan(0, |total, texture| {
                *total += texture.peak_bytes();
                Some(*total)
            });
            let fits = |total: &usize| *total <= PARALLEL_DECODE_BYTES && memory::is_available(*total * 2);
            let count = totals.take(16).take_while(fits).count().max(1);
            let batch = left.split_off(..count).unwrap_or_default();
            if batch.iter().filter(|texture| texture.peak_bytes() > 0).count() > 1 {
                batch.par_iter().for_each(|texture| _ = texture.decode());
            }
            for texture in batch {
                let Err(error) = texture.decode() else {
                    self.files.keep(&texture.name);
                    continue;
                };
                let problem =
                    Problem::in_file(&self.files.display(&texture.name), format!("cannot use it: {error}"));
                if let DecodeError::OutOfMemory(_) = error {
                    return self.problems.add(problem.help("use fewer or smaller textures"));
                }
                self.problems.add(problem.help(IMAGE_HELP).warning());
            }
        }
    }

    /// A file in another program's format fails line by line, so its errors give way to one that names it.
    pub fn explain_foreign_main_file(&mut self) {
        let is_unreadable = self.problems.errors() > 0 && self.files.has_main();
        if let Some(problem) = foreign_file(&self.files.display(self.files.main()))
            && is_unreadable
        {
            (self.problems, self.missing_models) = (Problems::default(), 0);
            self.problems.add(problem);
        }
    }

    /// Runs `decode` on the model file `name`, and traces it.
    pub(super) fn traced<T>(&mut self, name: &str, decode: impl FnOnce(&mut Self) -> T) -> (T, Trace) {
        self.trace = Some(Trace::default());
        // The model's own path is quoted in its problems, so it is a dependency too.
        let _ = self.read_traced(name);
        (decode(self), self.trace.take().unwrap_or_default())
    }

    /// Replays a trace that has no errors, unless decoding would now give another result. The reads stop
    /// at the first file that differs, so they touch no file that decoding would not.
    pub(super) fn replay(&mut self, trace: &Trace) -> bool {
        let has_problems = trace.problems().next().is_some();
        let is_unchanged = |then: &Dependency| {
            let (now, _) = self.read_dependency(&then.name);
            now.hash == then.hash && (!has_problems || now.diagnostic_text == then.diagnostic_text)
        };
        if !trace.dependencies.iter().all(is_unchanged) || !self.has_budget_for(trace) {
            return false;
        }
        for effect in &trace.effects {
            match effect {
                Effect::Problem(problem) => self.problems.add(problem.clone()),
                Effect::Texture(key, result) => self.add_texture(key, result),
            }
        }
        self.problems.add_unlisted_warnings(trace.problem_count.saturating_sub(Problems::MAX_LISTED));
        true
    }

    /// Whether decoding would stay within the limits on errors and on texture memory.
    fn has_budget_for(&self, trace: &Trace) -> bool {
        let (mut colour, mut data) = (self.texture_bytes, self.data_map_bytes);
        for effect in &trace.effects {
            match effect {
                Effect::Texture(key, Ok(texture)) if !self.textures.contains_key(key) => {
                    *(if is_data_map(key) { &mut data } else { &mut colour }) += texture.byte_size()
                }
                // It may have been past a budget that this load is within.
                Effect::Texture(key, Err(_)) if is_data_map(key) => return false,
                _ => {}
            }
        }
        !self.problems.has_too_many_errors() && colour <= MAX_TEXTURE_BYTES && data <= MAX_DATA_MAP_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::DecodedModel;

    fn load(loader: &mut Loader, name: &str) -> Option<Arc<Texture>> {
        loader.texture(BUILT_IN, name, Usage::Colour, &|message| Problem::in_file("a", message))
    }

    #[test]
    fn textures_are_counted_and_one_past_their_total_is_refused_by_name() {
        let mut loader = Loader::new(Files::built_in("any"));
        assert!(load(&mut loader, "fur.png").is_some());
        loader.texture_bytes += MAX_TEXTURE_BYTES;
        assert!(load(&mut loader, "ball.png").is_none());
        assert!(loader.problems.to_string().contains("limit of 2 GiB"));
    }

    #[test]
    fn a_normal_map_past_its_own_budget_is_only_a_warning() {
        let mut loader = Loader::new(Files::built_in("any"));
        loader.data_map_bytes = MAX_DATA_MAP_BYTES + 1;
        assert!(loader.texture(BUILT_IN, "fur.png", Usage::Data, &|it| Problem::in_file("a", it)).is_none());
        assert!(load(&mut loader, "fur.png").is_some());
        assert_eq!((loader.problems.errors(), loader.problems.list().len()), (0, 1));
    }

    #[test]
    fn the_textures_of_a_cached_model_count_toward_the_total() {
        let [mut cold, mut warm, mut full] = [(); 3].map(|()| Loader::new(Files::built_in("crate.obj")));
        let models = [&mut cold, &mut warm].map(DecodedModel::load_main);
        assert!(models.iter().all(Option::is_some));
        assert!(cold.texture_bytes > 0 && warm.texture_bytes == cold.texture_bytes);
        full.texture_bytes = MAX_TEXTURE_BYTES + 1;
        assert!(DecodedModel::load_main(&mut full).is_none());
        assert!(full.problems.to_string().contains("limit of 2 GiB"));
    }
}
