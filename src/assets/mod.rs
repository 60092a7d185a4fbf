//! Meshes, levels of detail, images and model files, and the [`Files`] that they are read from.

mod blob;
mod bunny;
mod files;
mod gltf;
mod impostor;
mod loader;
mod model;
mod mtl;
mod obj;
mod problem;
mod prop;
mod saving;
mod shapes;
mod soup;
pub mod text;
mod texture;

pub use blob::{Blob, ContentHash};
pub use bunny::BunnyModel;
pub use files::{BUILT_IN, Bundle, Files, built_in_names, join};
pub use impostor::Impostor;
pub use loader::{Loader, is_model_name};
pub use model::{Model, Submesh, Vertex, linear_from_srgb, pack_colour};
pub use problem::{Problem, Problems, Severity};
pub use prop::Prop;
pub use saving::{clear_drafts, replace_file};
pub use shapes::MeshBuilder;
pub use texture::Texture;

#[cfg(test)]
pub mod tests;
