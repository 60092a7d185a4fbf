//! A safe [`Renderer`]. Culling, LOD selection and uniform data are computed here in safe Rust, and every
//! Vulkan call is in `vulkan/`. `docs/renderer.md` gives the overview.

mod batches;
mod blending;
mod capture;
mod gpus;
mod islands;
mod materials;
mod options;
mod packing;
mod specialised;
#[cfg(all(test, feature = "gpu-tests"))]
mod tests;
mod uniforms;
#[allow(unsafe_code)]
mod vulkan;

pub use capture::Capture;
pub use gpus::{DeviceClass, DeviceOptions, Gpu, GpuKind, choose_gpu};
pub use options::{DebugView, Options, Quality};
pub use vulkan::{Renderer, VulkanInfo, validation_failures, vulkan_info};

/// A stage of the frame, with a debug label and a GPU timestamp. Its discriminant is its index in [`PASSES`].
#[derive(Clone, Copy)]
pub enum Pass {
    Shadows,
    Scene,
    Upscale,
    Hud,
}

/// In the order that they run.
pub const PASSES: [Pass; 4] = [Pass::Shadows, Pass::Scene, Pass::Upscale, Pass::Hud];

impl Pass {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shadows => "shadows",
            Self::Scene => "scene",
            Self::Upscale => "upscale",
            Self::Hud => "hud",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Of the last frame that was submitted. An impostor counts as two triangles.
    pub counts: DrawCounts,
    /// Culling, sorting and writing the instances.
    pub cull_ms: f32,
    pub cpu_ms: [f32; PASSES.len()],
    /// Of the last frame that was finished.
    pub gpu_ms: [f32; PASSES.len()],
    /// How often a static secondary command buffer has been recorded.
    pub static_recordings: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DrawCounts {
    pub draw_calls: u64,
    pub triangles: u64,
}

impl std::ops::AddAssign for DrawCounts {
    fn add_assign(&mut self, other: Self) {
        self.draw_calls += other.draw_calls;
        self.triangles += other.triangles;
    }
}
