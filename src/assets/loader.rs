//! One load: reads models and textures from [`Files`], each once, and gathers the problems.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::text::{nearest_word, quoted};
use super::{
    BUILT_IN, Blob, ContentHash, Files, Model, Problem, Problems, Texture, built_in_names, gltf, join, obj,
};

pub const MAX_MODEL_MIB: u64 = 512;
/// Images can unpack to a thousand times their size, and a server chooses those that a joiner loads.
const MAX_TEXTURE_BYTES: usize = 2 << 30;
pub const MAX_TRIANGLES: usize = 10_000_000;

pub fn is_model_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, end)| ["obj", "gltf", "glb"].iter().any(|e| end.eq_ignore_ascii_case(e)))
}

pub struct Loader {
    pub files: Files,
    pub problems: Problems,
    /// How many of the errors are models that are not there.
    pub missing_models: usize,
    textures: BTreeMap<(String, Option<ContentHash>), Option<Arc<Texture>>>,
    texture_bytes: usize,
}

/// Makes a problem that points at wherever a file was named.
pub type Blame<'a> = &'a dyn Fn(String) -> Problem;

impl Loader {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            problems: Problems::default(),
            missing_models: 0,
            textures: BTreeMap::new(),
            texture_bytes: 0,
        }
    }

    pub fn unreadable(&self, name: &str, error: &io::Error, blame: Blame) -> Problem {
        let shown = quoted(&self.files.display(name));
        if error.kind() != io::ErrorKind::NotFound {
            return blame(format!("cannot read {shown}: {error}"));
        }
        let built_in = name.strip_prefix(BUILT_IN).and_then(|name| nearest_word(name, built_in_names()));
        blame(format!("cannot find {shown}")).help(match built_in {
            Some(nearest) => format!("did you mean `{BUILT_IN}{nearest}`?"),
            None if name.contains('\u{fffd}') => {
                "its accents were lost: save the file that names it as UTF-8".into()
            }
            None => "check the name and the folder".into(),
        })
    }

    /// Exporters often write a path from their own machine, so a file that is not where it is said to
    /// be is also looked for beside the model.
    pub(super) fn read_companion(&mut self, model: &str, name: &str) -> (String, io::Result<Blob>) {
        let mut read = |name: &str| {
            let name = join(model, name);
            let bytes = self.files.read(&name, MAX_MODEL_MIB, "a file of a model");
            (name, bytes)
        };
        let as_written = read(name);
        match name.rsplit_once(['/', '\\']) {
            Some((_, file)) if as_written.1.is_err() => Some(read(file)).filter(|found| found.1.is_ok()),
            _ => None,
        }
        .unwrap_or(as_written)
    }

    /// A missing texture is a warning, and an unusable one an error.
    pub fn texture(&mut self, beside: &str, name: &str, blame: Blame) -> Option<Arc<Texture>> {
        let (name, bytes) = self.read_companion(beside, name);
        self.decoded_texture(&name, bytes.as_ref(), blame)
    }

    pub(super) fn decoded_texture(
        &mut self,
        name: &str,
        bytes: Result<&Blob, &io::Error>,
        blame: Blame,
    ) -> Option<Arc<Texture>> {
        let key = (name.to_owned(), bytes.ok().map(Blob::hash));
        if let Some(known) = self.textures.get(&key) {
            return known.clone();
        }
        let shown = quoted(&self.files.display(name));
        if self.texture_bytes > MAX_TEXTURE_BYTES {
            self.problems.add(
                blame(format!("{shown} is past the limit of 2 GiB for all textures, unpacked"))
                    .help("use fewer or smaller ones"),
            );
            return None;
        }
        let texture = match bytes.map(|bytes| Texture::decode(name, bytes)) {
            Ok(Ok(texture)) => Ok(Arc::new(texture)),
            Ok(Err(fault)) => Err(fault.problem(&shown, blame).into()),
            Err(error) => Err(self.unreadable(name, error, blame).warning().into()),
        };
        let texture = self.problems.note(texture);
        self.texture_bytes +=
            texture.iter().flat_map(|texture| &texture.mips).map(|mip| mip.len()).sum::<usize>();
        self.textures.insert(key, texture.clone());
        texture
    }

    pub fn model(&mut self, name: &str, blame: Blame) -> Option<Model> {
        let errors = self.problems.errors();
        let bytes = self.files.read(name, MAX_MODEL_MIB, "a model");
        self.missing_models +=
            usize::from(bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound));
        let bytes = bytes.map_err(|error| self.problems.add(self.unreadable(name, &error, blame))).ok()?;
        let lower = name.to_lowercase();
        let soup = if lower.ends_with(".gltf") || lower.ends_with(".glb") {
            gltf::read(self, name, &bytes)
        } else {
            obj::read(self, name, &bytes)
        };
        if self.problems.errors() > errors {
            return None;
        }
        let model = soup.into_model(name);
        if model.triangle_count() == 0 {
            let message = format!("{} has no triangles", quoted(&self.files.display(name)));
            self.problems.add(blame(message).help("export the faces of a mesh as OBJ or glTF"));
            return None;
        }
        Some(model)
    }

    /// The model that the load was opened on.
    pub fn main_model(&mut self) -> Option<Model> {
        let name = self.files.main().to_owned();
        let shown = self.files.display(&name);
        self.model(&name, &|message| Problem::in_file(&shown, message))
    }
}

pub(super) fn too_many_triangles(file: &str) -> Problem {
    Problem::in_file(file, "the model has more than the limit of 10 million triangles").help("simplify it")
}

#[test]
fn textures_are_counted_and_one_past_their_total_is_refused_by_name() {
    let mut loader = Loader::new(Files::built_in("any"));
    let load =
        |loader: &mut Loader, name| loader.texture(BUILT_IN, name, &|message| Problem::in_file("a", message));
    assert!(load(&mut loader, "fur.png").is_some());
    loader.texture_bytes += MAX_TEXTURE_BYTES;
    assert!(
        load(&mut loader, "ball.png").is_none() && loader.problems.to_string().contains("limit of 2 GiB")
    );
}
