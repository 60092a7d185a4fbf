//! A safe [`Renderer`]. What the shaders are given is computed here in safe Rust, and every Vulkan call is in
//! `vulkan/`. `docs/renderer.md` gives the overview.

mod auto_quality;
mod batches;
mod blending;
mod capture;
mod cascades;
mod crowd;
mod crowd_arena;
mod crowd_culling;
mod culling;
mod gpus;
mod islands;
mod lamp_shadows;
mod layers;
mod lights;
mod materials;
mod options;
mod packing;
mod shader_watch;
mod specialised;
#[cfg(test)]
mod tests;
mod uniforms;
#[allow(unsafe_code)]
mod vulkan;

pub use auto_quality::{AutoQuality, FrameBudget, FrameTimes, QualityStep};
pub use capture::Capture;
pub use gpus::{DeviceClass, DeviceOptions, Gpu, GpuKind, choose_gpu};
pub use options::{DebugView, Options, Quality};
pub use shader_watch::ShaderWatch;
pub use vulkan::{Renderer, SceneLoader, VulkanInfo, validation_failures, vulkan_info};

/// A stage of the frame, with a debug label and a GPU timestamp. Its discriminant is its index in [`PASSES`].
#[derive(Clone, Copy)]
pub enum Pass {
    /// Poses the crowd's members as instances. Its GPU time also has their draws, in the shadows and the scene.
    Crowd,
    /// Assigns lights to clusters.
    Lights,
    /// The sun's cascades.
    Shadows,
    /// Props and scenery. With occlusion culling, only the scenery that the last frame showed.
    Scene,
    /// Builds the depth pyramid, and culls the scenery against it.
    Occlusion,
    /// The scenery that has come into view.
    LateScene,
    Bloom,
    /// Also scales the scene to the output.
    ToneMap,
    Hud,
}

/// In the order that they run. A frame leaves out those that it does not need.
pub const PASSES: [Pass; 9] = {
    use Pass::*;
    [Crowd, Lights, Shadows, Scene, Occlusion, LateScene, Bloom, ToneMap, Hud]
};

impl Pass {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crowd => "crowd",
            Self::Lights => "lights",
            Self::Shadows => "shadows",
            Self::Scene => "scene",
            Self::Occlusion => "occlusion",
            Self::LateScene => "late scene",
            Self::Bloom => "bloom",
            Self::ToneMap => "tone map",
            Self::Hud => "hud",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Culling and sorting the props, and writing the frame's buffers.
    pub cull_ms: f32,
    pub cpu_ms: [f32; PASSES.len()],
    /// What the CPU wrote for the GPU to read, since the frame before.
    pub upload_bytes: u64,
    /// How often a static secondary command buffer has been recorded.
    pub static_recordings: u64,
    /// How many pipelines have been built.
    pub pipeline_builds: u64,
    /// What the camera sees of the crowd, if the scene has one. Its shadows are not counted.
    pub crowd_triangles: Option<u64>,
    /// Of the last frame that the GPU has finished.
    pub finished: FrameResults,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameResults {
    /// In every pass, after culling. An impostor counts as two triangles.
    pub counts: DrawCounts,
    /// How often the scene's fragment shaders ran, if the device counts that.
    pub fragments: Option<u64>,
    pub gpu_ms: [f32; PASSES.len()],
}

impl FrameResults {
    pub fn total_gpu_ms(&self) -> f32 {
        self.gpu_ms.iter().sum()
    }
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
