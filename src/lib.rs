//! The inside of the `bunnyroids` binary. There is no library interface: what is public here is for the
//! binary, the benchmarks, the fuzzers and the asset generator, and may change in any release.

mod app;
mod assets;
mod audio;
mod cli;
mod editor;
mod game;
mod geom;
mod input;
mod irradiance;
mod level;
mod net;
mod protocol;
mod render;
mod replay;
mod rules;
mod scene;
mod session;
mod storage;
mod ui;
mod view;

#[doc(hidden)]
pub use assets::{MeshBuilder, Vertex};
#[doc(hidden)]
pub use cli::run;

#[doc(hidden)]
pub mod fuzzing;
#[doc(hidden)]
pub mod workloads;
