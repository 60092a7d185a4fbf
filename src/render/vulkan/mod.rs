//! All of `ash` and `unsafe`. `renderer.rs` owns the resources, and `frame_recorder.rs` records one frame.
//!
//! The `SAFETY` comments rely on two rules. Every object holds the [`device::Device`] and frees itself in
//! `Drop`. Nothing that a command buffer uses is dropped or rewritten until its frame's fence has been waited
//! for, or the device is idle.

mod adapters;
mod buffer;
mod cached;
mod commands;
mod crowd_poser;
mod descriptors;
mod device;
mod dynamic_draws;
mod errors;
mod fragment_queries;
mod frame_recorder;
mod frame_resources;
mod gpu_irradiance;
mod gpu_scene;
mod hud;
mod image;
mod instance;
mod lamp_atlas;
mod light_clusters;
mod material_sets;
mod output;
mod owned;
mod pipeline_cache;
mod pipeline_desc;
mod pipelines;
mod post_process;
mod rasteriser_wakers;
mod render_passes;
mod render_targets;
mod renderer;
mod scene_loader;
mod scene_resources;
mod scenery_culling;
#[cfg(test)]
mod shader_interface_tests;
mod shadow_maps;
mod static_commands;
mod surface;
mod swapchain;
mod swapchain_policy;
#[cfg(all(test, target_os = "linux"))]
mod swapchain_tests;
mod timestamps;
mod upload;

pub use adapters::{VulkanInfo, vulkan_info};
pub use errors::validation_failures;
pub use renderer::Renderer;
pub use scene_loader::SceneLoader;
