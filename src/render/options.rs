//! The settings that change how a picture is drawn.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Soft discs for shadows.
    Low,
    /// Shadows from the sun.
    Medium,
    /// Shadows, multisampling and anisotropic filtering.
    High,
}

/// The numbers are the `VIEW` constant of the shaders.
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
    /// The scene is drawn at this share of the target's width and height; the HUD is always sharp.
    pub scale: f32,
    /// Pixels by which a level of detail may be off. At 0 only full meshes are drawn.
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
            scale: 1.0,
            lod_error: [1.5, 1.0, 0.5][quality as usize],
            vsync: true,
            view: DebugView::Normal,
        }
    }
}
