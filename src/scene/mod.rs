//! What a renderer is given: a [`StaticScene`] once, and a [`Frame`] every frame. Colours are linear.

mod camera;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
pub use camera::Camera;
use glam::{Quat, Vec3, Vec4};

use crate::assets::{Model, Prop, Rig};
use crate::geom::{Aabb, Pose};

/// Everything that changes only when a level is loaded.
pub struct StaticScene {
    pub models: Vec<Arc<Model>>,
    pub chunks: Vec<Chunk>,
    /// The models that a frame can draw instances of.
    pub props: Vec<Arc<Prop>>,
    /// Every animation that runs. Instances that play the same one share its pose.
    pub playbacks: Vec<Playback>,
    /// The level's own lighting. A frame normally has the same, plus dynamic point lights.
    pub lighting: Lighting,
    /// Absent when there is no sun to cast shadows.
    pub toward_sun: Option<Vec3>,
    /// The region that gets shadows.
    pub bounds: Aabb,
}

/// A clip that loops for as long as the scene is shown.
pub struct Playback {
    pub rig: Arc<Rig>,
    pub clip: usize,
    /// Seconds ahead of the frame's time.
    pub phase: f32,
}

/// Nearby static geometry, which shares one secondary command buffer and is culled as a unit.
pub struct Chunk {
    pub bounds: Aabb,
    /// Model indices, each with its instances.
    pub groups: Vec<(usize, Vec<MeshInstance>)>,
}

/// One instance of a model, in 32 bytes. `shaders/instance.glsl` declares the same struct.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct MeshInstance {
    pub position: Vec3,
    pub scale: f32,
    /// A quaternion, as signed normalised integers.
    pub rotation: [i16; 4],
    /// From `pack_colour`.
    pub tint: [u8; 4],
    /// For a model with a rig: an index into the scene's playbacks.
    pub playback: u32,
}

impl MeshInstance {
    pub const UNTINTED: [u8; 4] = [255, 255, 255, 0];

    #[inline]
    pub fn new(pose: Pose, tint: [u8; 4]) -> Self {
        let snorm = |value: f32| (value * 32_767.0 + 0.5_f32.copysign(value)) as i16;
        let [x, y, z, w] = pose.rotation.to_array();
        Self {
            position: pose.position,
            scale: pose.scale,
            rotation: [snorm(x), snorm(y), snorm(z), snorm(w)],
            tint,
            playback: 0,
        }
    }

    pub fn pose(&self) -> Pose {
        let rotation = Quat::from_array(self.rotation.map(|part| f32::from(part) / 32_767.0));
        Pose { position: self.position, rotation: rotation.normalize(), scale: self.scale }
    }
}

#[derive(Default)]
pub struct Frame {
    pub camera: Camera,
    /// The clock of the scene's playbacks.
    pub seconds: f64,
    pub lighting: Lighting,
    /// A list for each of the scene's props.
    pub instances: Vec<Vec<MeshInstance>>,
    /// Drawn in order, after everything opaque.
    pub sprites: Vec<Sprite>,
    /// A line list: two vertices for each line.
    pub line_vertices: Vec<LineVertex>,
    pub hud: Hud,
}

#[derive(Clone, Default)]
pub struct Lighting {
    pub toward_sun: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub stars: f32,
    /// The distance at which fog is opaque, in metres.
    pub fog: f32,
    pub point_lights: Vec<PointLight>,
}

/// Its intensity at a distance `d` is `colour / (1 + linear·d + quadratic·d²)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct PointLight {
    pub position: Vec3,
    pub linear: f32,
    pub colour: Vec3,
    pub quadratic: f32,
}

impl PointLight {
    pub fn intensity_at(&self, distance: f32) -> f32 {
        self.colour.max_element() / (1.0 + (self.linear + self.quadratic * distance) * distance)
    }
}

/// A soft-edged disc: a particle, a halo or a blob shadow.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Sprite {
    pub centre: Vec3,
    pub radius: f32,
    /// The normal of the surface that it lies on, or zero for a billboard.
    pub normal: Vec3,
    /// With premultiplied alpha, so an alpha of 0 is additive.
    pub colour: [f32; 4],
}

impl Sprite {
    pub fn billboard(centre: Vec3, radius: f32, colour: Vec4) -> Self {
        Self { centre, radius, normal: Vec3::ZERO, colour: colour.to_array() }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct LineVertex {
    pub position: Vec3,
    /// From `pack_colour`.
    pub colour: [u8; 4],
}

/// egui's tessellated output and texture updates.
#[derive(Default)]
pub struct Hud {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub new_textures: Vec<(egui::TextureId, egui::epaint::ImageDelta)>,
    pub freed_textures: Vec<egui::TextureId>,
    pub pixels_per_point: f32,
}

impl Hud {
    pub fn new(context: &egui::Context, output: egui::FullOutput) -> Self {
        let egui::FullOutput { mut textures_delta, shapes, pixels_per_point, .. } = output;
        let changes = textures_delta
            .set
            .drain()
            .flat_map(|(id, deltas)| deltas.into_iter().map(move |delta| (id, delta)));
        let new_textures = changes.collect();
        let freed_textures = textures_delta.free.drain().collect();
        Self {
            primitives: context.tessellate(shapes, pixels_per_point),
            new_textures,
            freed_textures,
            pixels_per_point,
        }
    }
}
