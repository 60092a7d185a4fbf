//! All of `ash` and `unsafe`. Read `renderer.rs` for what lives how long, and `frame.rs` for one frame.
//!
//! The `SAFETY` notes lean on two rules. Every object holds the [`device::Device`] and frees itself in
//! `Drop`. Nothing that a command buffer uses is dropped or rewritten until its slot's fence, or the
//! whole device, has been waited for.

mod adapters;
mod buffer;
mod canvas;
mod command_pool;
mod commands;
mod descriptors;
mod device;
mod frame;
mod framebuffer;
mod hud;
mod image;
mod instance;
mod loader;
mod look;
mod movers;
mod owned;
mod passes;
mod pipeline_spec;
mod pipelines;
mod renderer;
mod scenery;
mod shadows;
mod slot;
mod statics;
mod surface;
mod swapchain;
mod swapchain_rules;
mod target;
mod textures;
mod timestamps;
mod upload;
mod validation;

pub use adapters::{Survey, survey};
pub use renderer::Renderer;
pub use validation::validation_failures;
