//! What a renderer is given: a [`StaticScene`] once, and a [`Frame`] for each picture. Colours are linear.

mod camera;
mod instance;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
pub use camera::Camera;
use glam::{Vec3, Vec4};
pub use instance::Instance;

use crate::assets::{Model, Prop};
use crate::geom::Aabb;

/// All that changes only with the level.
pub struct StaticScene {
    pub models: Vec<Arc<Model>>,
    pub chunks: Vec<Chunk>,
    /// The models that frames may place.
    pub props: Vec<Arc<Prop>>,
    /// What its frames' light will usually start with.
    pub light: Light,
    /// Absent when there is no sun to cast shadows.
    pub toward_sun: Option<Vec3>,
    /// The region that gets shadows.
    pub bounds: Aabb,
}

/// Neighbours, which are recorded together and culled together.
pub struct Chunk {
    pub bounds: Aabb,
    /// An index into the models, and its copies.
    pub groups: Vec<(usize, Vec<Instance>)>,
}

#[derive(Default)]
pub struct Frame {
    pub camera: Camera,
    pub light: Light,
    /// A list for each of the scene's props.
    pub instances: Vec<Vec<Instance>>,
    /// Drawn in order, after everything opaque.
    pub sprites: Vec<Sprite>,
    /// Two for each line.
    pub line_ends: Vec<LineEnd>,
    pub hud: Hud,
}

#[derive(Clone, Default)]
pub struct Light {
    pub toward_sun: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub stars: f32,
    /// Metres at which fog hides everything.
    pub fog: f32,
    pub lamps: Vec<PointLight>,
}

/// Its light at a distance `d` is `colour / (1 + linear·d + quadratic·d²)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct PointLight {
    pub position: Vec3,
    pub linear: f32,
    pub colour: Vec3,
    pub quadratic: f32,
}

impl PointLight {
    pub fn strength_at(&self, distance: f32) -> f32 {
        self.colour.max_element() / (1.0 + (self.linear + self.quadratic * distance) * distance)
    }
}

/// A soft disc.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Sprite {
    pub centre: Vec3,
    pub radius: f32,
    /// The ground that it lies on, or zero to face the eye.
    pub normal: Vec3,
    /// The light that it adds, and the share of what is behind that it hides.
    pub colour: [f32; 4],
}

impl Sprite {
    pub fn facing(centre: Vec3, radius: f32, colour: Vec4) -> Self {
        Self { centre, radius, normal: Vec3::ZERO, colour: colour.to_array() }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct LineEnd {
    pub position: Vec3,
    /// From `pack_colour`.
    pub colour: [u8; 4],
}

/// What egui painted.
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
