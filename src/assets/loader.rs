//! The state of one load: the [`Files`] that it reads, its textures, and its problems.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use image::ImageError;

use super::text::{Parsed, nearest_word, quoted};
use super::{BUILT_IN, Blob, ContentHash, Files, Problem, Problems, Severity, Texture, built_in_names, join};

pub const MAX_MODEL_MIB: u64 = 512;
/// Images can unpack to a thousand times their size, and a server chooses those that a client loads.
const MAX_TEXTURE_BYTES: usize = 2 << 30;

/// Builds a diagnostic that points at the line or file that referenced an asset.
pub type ProblemAt<'a> = &'a dyn Fn(String) -> Problem;

/// An image's name, and its hash if it could be read.
type TextureKey = (String, Option<ContentHash>);
type TextureResult = Result<Arc<Texture>, Problem>;

pub struct Loader {
    pub files: Files,
    pub problems: Problems,
    /// How many of the errors are missing model files.
    pub missing_models: usize,
    /// A texture is counted, or its problem reported, only the first time that it is named.
    textures: BTreeMap<TextureKey, TextureResult>,
    texture_bytes: usize,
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
    /// These two keep repeats out of the lists.
    files_seen: BTreeSet<String>,
    textures_seen: BTreeSet<TextureKey>,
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

    fn read_dependency(&mut self, name: &str) -> (Dependency, io::Result<Blob>) {
        let bytes = self.files.read(name, MAX_MODEL_MIB, "a file of a model");
        let diagnostic_text = (self.files.display(name), bytes.as_ref().err().map(io::Error::to_string));
        (
            Dependency { name: name.to_owned(), hash: bytes.as_ref().ok().map(Blob::hash), diagnostic_text },
            bytes,
        )
    }

    fn read_traced(&mut self, name: &str) -> io::Result<Blob> {
        let (dependency, bytes) = self.read_dependency(name);
        if let Some(trace) = &mut self.trace
            && trace.files_seen.insert(name.to_owned())
        {
            trace.dependencies.push(dependency);
        }
        bytes
    }

    /// Reads a file that `referrer` names, and returns the name that it was found under. Exporters often
    /// write a path from their own machine, so the file is also looked for beside `referrer`.
    pub(super) fn read_referenced(&mut self, referrer: &str, name: &str) -> (String, io::Result<Blob>) {
        let mut read = |name: &str| {
            let name = join(referrer, name);
            let bytes = self.read_traced(&name);
            (name, bytes)
        };
        let as_written = read(name);
        match name.rsplit_once(['/', '\\']) {
            Some((_, file)) if as_written.1.is_err() => Some(read(file)).filter(|found| found.1.is_ok()),
            _ => None,
        }
        .unwrap_or(as_written)
    }

    /// A missing or damaged texture is a warning, and one past a limit is an error.
    pub fn texture(&mut self, referrer: &str, name: &str, problem_at: ProblemAt) -> Option<Arc<Texture>> {
        let (name, bytes) = self.read_referenced(referrer, name);
        self.texture_from(&name, bytes.as_ref(), problem_at)
    }

    pub(super) fn texture_from(
        &mut self,
        name: &str,
        bytes: Result<&Blob, &io::Error>,
        problem_at: ProblemAt,
    ) -> Option<Arc<Texture>> {
        let key = (name.to_owned(), bytes.ok().map(Blob::hash));
        let result = match self.textures.get(&key).cloned() {
            // Point the problem at this reference: in a load that replays the trace, it may be the first.
            Some(known) => known.map_err(|first| Problem {
                severity: first.severity,
                help: first.help,
                ..problem_at(first.message)
            }),
            None => self.decode_texture(name, bytes, problem_at).map_err(|problem| *problem),
        };
        if let Some(trace) = &mut self.trace
            && trace.textures_seen.insert(key.clone())
        {
            trace.effects.push(Effect::Texture(key.clone(), result.clone()));
        }
        self.add_texture(&key, &result);
        result.ok()
    }

    fn decode_texture(
        &self,
        name: &str,
        bytes: Result<&Blob, &io::Error>,
        problem_at: ProblemAt,
    ) -> Parsed<Arc<Texture>> {
        let path = quoted(&self.files.display(name));
        if self.texture_bytes > MAX_TEXTURE_BYTES {
            let problem = problem_at(format!("{path} is past the limit of 2 GiB for all textures, unpacked"));
            return Err(problem.help("use fewer or smaller ones").into());
        }
        let bytes = bytes.map_err(|error| self.unreadable(name, error, problem_at).warning())?;
        let explain = |error| match error {
            ImageError::Limits(_) => {
                problem_at(format!("{path} is larger than the limit of 16,384 pixels a side for a texture"))
                    .help("scale it down")
            }
            error => {
                problem_at(format!("cannot use {path}: {error}")).help("save it as PNG or JPEG").warning()
            }
        };
        Ok(Texture::decode(name, bytes).map_err(explain)?)
    }

    fn add_texture(&mut self, key: &TextureKey, result: &TextureResult) {
        if self.textures.insert(key.clone(), result.clone()).is_none() {
            match result {
                Ok(texture) => self.texture_bytes += texture.byte_size(),
                Err(problem) => self.problems.add(problem.clone()),
            }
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
    /// at the first file that differs, so they add nothing to the bundle that decoding would not.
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
        let added = trace.effects.iter().map(|effect| match effect {
            Effect::Texture(key, Ok(texture)) if !self.textures.contains_key(key) => texture.byte_size(),
            _ => 0,
        });
        !self.problems.has_too_many_errors() && self.texture_bytes + added.sum::<usize>() <= MAX_TEXTURE_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::DecodedModel;

    fn load(loader: &mut Loader, name: &str) -> Option<Arc<Texture>> {
        loader.texture(BUILT_IN, name, &|message| Problem::in_file("a", message))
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
