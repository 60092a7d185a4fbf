//! A safe [`Renderer`]. What it decides is here, in plain Rust; all that calls Vulkan is in `vulkan/`.

mod baked;
mod batches;
#[cfg(not(target_os = "macos"))]
mod capture;
#[cfg(target_os = "macos")]
#[path = "capture_absent.rs"]
mod capture;
mod device_options;
mod gpus;
mod options;
#[cfg(all(test, feature = "gpu-tests"))]
mod tests;
mod uniforms;
#[allow(unsafe_code)]
mod vulkan;

pub use capture::Capture;
pub use device_options::DeviceOptions;
pub use gpus::{DeviceClass, Gpu, GpuKind, choose_gpu};
pub use options::{DebugView, Options, Quality};
pub use vulkan::{Renderer, Survey, survey, validation_failures};

/// A part of a frame that is labelled and timed.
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
        ["shadows", "scene", "upscale", "hud"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Of the last frame that was submitted. An impostor counts as two triangles.
    pub work: Work,
    /// Culling, sorting and writing the instances.
    pub cull_ms: f32,
    pub cpu_ms: [f32; PASSES.len()],
    /// Of the last frame that was finished.
    pub gpu_ms: [f32; PASSES.len()],
    /// How often a static secondary command buffer has been recorded.
    pub static_recordings: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub draw_calls: u64,
    pub triangles: u64,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.draw_calls += other.draw_calls;
        self.triangles += other.triangles;
    }
}
