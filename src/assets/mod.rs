//! Meshes, levels of detail, images and model files, and the [`Files`] that they are read from.
//!
//! Decoded models and textures are cached by content hash: see [`DecodedModel`].

mod atomic_write;
mod blob;
mod bunny;
mod cache;
mod decoded_model;
mod files;
mod gltf;
mod impostor;
mod loader;
mod mesh_builder;
mod model;
mod mtl;
mod obj;
mod problem;
mod prop;
pub mod text;
mod texture;
mod triangle_soup;

pub use atomic_write::{remove_temp_files, replace_file};
pub use blob::{Blob, ContentHash};
pub use bunny::BunnyModel;
pub use cache::WeakCache;
pub use decoded_model::{DecodedModel, is_model_name};
pub use files::{BUILT_IN, Bundle, Files, built_in_names, join};
pub use impostor::Impostor;
pub use loader::Loader;
pub use mesh_builder::MeshBuilder;
pub use model::{Model, Submesh, Vertex};
pub use problem::{Problem, Problems, Severity};
pub use prop::Prop;
pub use texture::{Texture, linear_from_srgb, pack_colour};

#[cfg(test)]
pub mod tests;
