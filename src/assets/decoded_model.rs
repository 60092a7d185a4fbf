//! Loads a model file through the decode cache, which every load in the process shares.

use std::io;
use std::sync::{Arc, LazyLock};

use super::import::Import;
use super::loader::{MAX_MODEL_MIB, ProblemAt, Trace};
use super::names::{has_extension, is_map_name};
use super::text::quoted;
use super::{ContentHash, Loader, Model, Problem, SceneNodes, Texture, WeakCache, gltf, obj, quake3};
use crate::geom::CollisionMesh;

/// By the name and the hash of the model file. Each value's trace lists the other files that it depends on.
static CACHE: WeakCache<(String, ContentHash), DecodedModel> = WeakCache::new();

pub fn is_model_name(name: &str) -> bool {
    ["obj", "gltf", "glb"].iter().any(|extension| has_extension(name, extension)) || is_map_name(name)
}

/// A model with what is derived from it. It stays in the cache, with its textures, while anything holds it.
pub struct DecodedModel {
    pub model: Arc<Model>,
    pub scene: SceneNodes,
    trace: Trace,
    collision: LazyLock<Arc<CollisionMesh>, Box<dyn FnOnce() -> Arc<CollisionMesh> + Send>>,
    /// By the texture's address, which cannot be reused while the value holds that texture.
    retextured: WeakCache<usize, Model>,
}

impl DecodedModel {
    pub fn load(loader: &mut Loader, name: &str, problem_at: ProblemAt) -> Option<Arc<Self>> {
        Self::decode(loader, name, problem_at).inspect(|decoded| loader.keep_model(name, &decoded.trace))
    }

    fn decode(loader: &mut Loader, name: &str, problem_at: ProblemAt) -> Option<Arc<Self>> {
        let bytes = loader.files.read(name, MAX_MODEL_MIB, "a model").inspect_err(|error| {
            loader.missing_models += usize::from(error.kind() == io::ErrorKind::NotFound);
            loader.problems.add(loader.unreadable(name, error, problem_at));
        });
        let bytes = bytes.ok()?;
        let key = (name.to_owned(), bytes.hash());
        if let Some(cached) = CACHE.get(&key).find(|cached| loader.replay(&cached.trace)) {
            return Some(cached);
        }
        let (import, trace) = loader.traced(name, |loader| read(loader, name, &bytes));
        let Import { soup, rig, scene } = import?;
        loader.files.report_progress("Indexing", name, 1.0);
        let (submeshes, solid) = soup.finish();
        if submeshes.is_empty() {
            let message = format!("{} has no triangles", quoted(&loader.files.display(name)));
            loader.problems.add(problem_at(message).help("export the faces of a mesh as OBJ or glTF"));
            return None;
        }
        let decoded = Self {
            model: Arc::new(Model { name: name.to_owned(), submeshes, rig: rig.map(Arc::new) }),
            scene,
            trace,
            collision: LazyLock::new(Box::new(|| Arc::new(solid.into_mesh()))),
            retextured: WeakCache::new(),
        };
        Some(if decoded.trace.has_errors() { Arc::new(decoded) } else { CACHE.insert(key, decoded) })
    }

    /// Loads the main file of the loader's [`Files`](super::Files).
    pub fn load_main(loader: &mut Loader) -> Option<Arc<Self>> {
        let name = loader.files.main().to_owned();
        let path = loader.files.display(&name);
        let decoded = Self::load(loader, &name, &|message| Problem::in_file(&path, message));
        loader.explain_foreign_main_file();
        decoded
    }

    /// The triangles with their BVH, which is built on first use.
    pub fn collision(&self) -> Arc<CollisionMesh> {
        self.collision.clone()
    }

    pub fn with_texture(&self, texture: &Arc<Texture>) -> Arc<Model> {
        self.retextured.get_or_insert_with(Arc::as_ptr(texture).addr(), || self.model.with_texture(texture))
    }
}

fn read(loader: &mut Loader, name: &str, bytes: &[u8]) -> Option<Import> {
    let errors = loader.problems.errors();
    let import = if bytes.starts_with(b"glTF") || has_extension(name, "gltf") || has_extension(name, "glb") {
        gltf::read(loader, name, bytes)
    } else if is_map_name(name) {
        quake3::read(loader, name, bytes)
    } else {
        obj::read(loader, name, bytes)
    };
    let import = import.map_err(|problem| loader.report(*problem)).ok();
    if loader.problems.errors() == errors { import } else { None }
}
