//! Meshes, levels of detail, images, sounds and model files, and the [`Files`] that they are read from.
//!
//! Decoded models and textures are cached by content hash: see [`DecodedModel`].

mod atomic_write;
mod back_faces;
mod blob;
mod bundle;
mod bunny;
mod cache;
mod components;
mod crowd_occlusion;
mod decoded_model;
mod disk;
mod files;
mod fitted_model;
mod foreign;
mod gltf;
mod heightmap;
mod image_file;
mod import;
mod impostor;
mod loader;
mod material;
mod memory;
mod mesh_builder;
mod mipmaps;
mod model;
mod mtl;
mod names;
mod obj;
mod output;
mod pack;
mod panic_guard;
mod problem;
mod prop;
mod rasteriser;
mod rig;
mod sound_clip;
mod submesh;
pub mod text;
mod texture;
mod triangle_soup;

pub use atomic_write::{create_file, first_free_path, remove_temp_files, replace_file};
pub use blob::{Blob, ContentHash};
pub use bundle::{Bundle, Consent, OutsideFiles, Shareable};
pub use bunny::BunnyModel;
pub use cache::WeakCache;
pub use components::connected_components;
pub use decoded_model::{DecodedModel, is_model_name};
pub use disk::is_network_path;
pub use files::{Files, built_in_meant_by, built_in_names, built_in_stems};
pub use fitted_model::{Fit, FittedModel};
pub use foreign::{foreign_file, foreign_format};
pub use gltf::empty_names;
pub use heightmap::Heightmap;
pub use import::{Cone, Empty, Light, LightKind, SceneNodes};
pub use loader::{Loader, ProblemAt};
pub use material::{AlphaMode, Filter, Map, Material, Sampler, Shading, Sides, Specular, Wrap};
pub use mesh_builder::MeshBuilder;
pub use mipmaps::{Usage, linear_from_srgb};
pub use model::Model;
pub use names::{BUILT_IN, is_mod_name, join, stem};
pub use output::{Output, ensure_not_an_input};
pub use pack::is_pack_name;
pub use problem::{Problem, Problems, Severity};
pub use prop::{Lod, Prop};
pub use rig::{Rig, matrix_rows};
pub use sound_clip::{SoundClip, SoundLoop};
pub use submesh::{Placement, Submesh, Vertex, VertexExtras};
pub use texture::{Texture, pack_colour, unpack_colour};

#[cfg(test)]
pub mod tests;
