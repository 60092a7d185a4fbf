//! The settings that change how a frame is drawn.

use serde::{Deserialize, Serialize};

use crate::scene::StaticScene;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Blob shadows only.
    Low,
    /// Shadow maps for the sun and the lamps, light that bounces, bloom and tone mapping.
    Medium,
    /// Also finer shadows, multisampling and anisotropic filtering.
    High,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }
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
    Normals = 4,
    /// Every surface white.
    Lighting = 5,
    /// How many lights each cluster has.
    Clusters = 6,
    /// A colour for each of the sun's cascades.
    Cascades = 7,
    /// The ambient light alone, on white.
    Ambient = 8,
    /// The high-range target at a quarter of its brightness, with no bloom or tone mapping.
    Hdr = 9,
    /// Culling stays as it was for the camera when this view was chosen.
    Frozen = 10,
}

impl DebugView {
    pub const ALL: [Self; 11] = {
        use DebugView::*;
        [Normal, Wireframe, Lod, Overdraw, Normals, Lighting, Clusters, Cascades, Ambient, Hdr, Frozen]
    };

    /// The view that the shaders are built for.
    pub(super) fn shading(self) -> Self {
        if self == Self::Frozen { Self::Normal } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Shadow maps, and the irradiance volume.
    pub shadows: bool,
    /// Larger cascades, and a wider filter.
    pub fine_shadows: bool,
    /// A high-range target, with bloom and tone mapping.
    pub hdr: bool,
    /// Without that, whether to draw to an sRGB image, in which blending is linear. It costs a pass, so the renderer
    /// sets it only for a scene that blends.
    pub linear_blending: bool,
    /// It is left out with multisampling, where storing and loading the samples between its phases would cost more.
    pub occlusion_culling: bool,
    pub multisampling: bool,
    pub anisotropy: bool,
    /// The render scale: the scene's size relative to the output's. The HUD is always at full resolution.
    pub scale: f32,
    /// The screen-space error allowed for a LOD, in pixels. At 0 only full meshes are drawn.
    pub lod_error: f32,
    /// A crowd whose meshes would have more triangles than this, at full scale, is allowed a larger error.
    pub crowd_triangles: usize,
    /// Whether the CPU device class compiles the lighting in. Frames are then quicker, but a change to it is slow.
    pub specialised_lighting: bool,
    pub vsync: bool,
    pub view: DebugView,
}

impl Options {
    pub fn of(quality: Quality) -> Self {
        Self {
            shadows: quality >= Quality::Medium,
            fine_shadows: quality == Quality::High,
            hdr: quality >= Quality::Medium,
            linear_blending: false,
            occlusion_culling: true,
            multisampling: quality == Quality::High,
            anisotropy: quality == Quality::High,
            // Not lowered even on Low, because upscaling blurs the picture.
            scale: 1.0,
            // On Low, one pixel would draw about twice the triangles for 1,000 bunnies, and gain under 1 dB.
            lod_error: [1.5, 1.0, 0.5][quality as usize],
            crowd_triangles: [200_000, 400_000, 900_000][quality as usize],
            specialised_lighting: true,
            vsync: true,
            view: DebugView::Normal,
        }
    }

    /// With the features of another quality.
    pub fn at(self, quality: Quality) -> Self {
        let Self { occlusion_culling, scale, specialised_lighting, vsync, view, .. } = self;
        Self { occlusion_culling, scale, specialised_lighting, vsync, view, ..Self::of(quality) }
    }

    /// Whether a scene's pipelines, samplers and lamps' shadows for one are those for the other.
    pub(super) fn has_features_of(&self, other: &Self) -> bool {
        let features = |it: &Self| [it.shadows, it.fine_shadows, it.hdr, it.multisampling, it.anisotropy];
        features(self) == features(other)
    }

    pub(super) fn for_scene(self, scene: &StaticScene) -> Self {
        Self { linear_blending: scene.has_blending, ..self }
    }

    pub(super) fn is_linear(&self) -> bool {
        self.uses_hdr() || self.linear_blending && self.view.shading() == DebugView::Normal
    }

    /// The other debug views show their colours as they are.
    pub(super) fn uses_hdr(&self) -> bool {
        self.view == DebugView::Hdr || self.hdr && self.view.shading() == DebugView::Normal
    }
}
