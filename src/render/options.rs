//! The settings that change how a frame is drawn.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Blob shadows only.
    Low,
    /// Shadow maps for the sun.
    Medium,
    /// Shadow maps, multisampling and anisotropic filtering.
    High,
}

/// The numbers are the `DEBUG_VIEW` constant of the shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugView {
    #[default]
    Normal = 0,
    Wireframe = 1,
    /// A colour for each level of detail.
    Lod = 2,
    /// Brighter where more fragments are shaded.
    Overdraw = 3,
}

impl DebugView {
    pub const ALL: [Self; 4] = [Self::Normal, Self::Wireframe, Self::Lod, Self::Overdraw];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub shadows: bool,
    pub multisampling: bool,
    pub anisotropy: bool,
    /// The render scale: the scene's size relative to the output's. The HUD is always at full resolution.
    pub scale: f32,
    /// The screen-space error allowed for a LOD, in pixels. At 0 only full meshes are drawn.
    pub lod_error: f32,
    pub vsync: bool,
    pub view: DebugView,
}

impl Options {
    pub fn of(quality: Quality) -> Self {
        Self {
            shadows: quality >= Quality::Medium,
            multisampling: quality == Quality::High,
            anisotropy: quality == Quality::High,
            // Not lowered even on Low, because upscaling blurs the picture.
            scale: 1.0,
            // On Low, 1.5 pixels with 36-pixel impostors draws 134,000 triangles for 1,000 bunnies. One pixel
            // with 20-pixel impostors draws 296,000, and gains only 0.6 dB.
            lod_error: [1.5, 1.0, 0.5][quality as usize],
            vsync: true,
            view: DebugView::Normal,
        }
    }
}
