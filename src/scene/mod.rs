//! What a renderer is given: a [`StaticScene`] once, and a [`Frame`] every frame. Colours are linear.

mod baked_light;
mod camera;
mod irradiance;
mod sky_picture;

use std::sync::Arc;

pub use baked_light::volume_of;
use bytemuck::{Pod, Zeroable};
pub use camera::Camera;
use glam::{Quat, Vec3, Vec4};
pub use irradiance::{BrickTree, CUBE_FACES, IrradianceVolume, Node};
pub use sky_picture::SkyPicture;

use crate::assets::{Cone, Prop, Rig};
use crate::geom::{Aabb, CrowdTiles, Gait, Pose};

pub const MAX_LAMPS: usize = 1024;

/// Everything that changes only when a level is loaded.
pub struct StaticScene {
    /// In the order that it is drawn.
    pub scenery: Vec<Scenery>,
    /// The models that a frame can draw instances of.
    pub props: Vec<Arc<Prop>>,
    /// Every animation that runs. Instances that play the same one share its pose.
    pub playbacks: Vec<Playback>,
    /// For each kind of member of the frames' crowd. There are none if they have no crowd. A kind that has no look,
    /// as while a changed mod's scene is being built, is drawn with the first.
    pub crowd_looks: Vec<CrowdLook>,
    pub lighting: Lighting,
    /// The light of a level that brings its own. It serves at every quality, and none is traced.
    pub baked_light: Option<Arc<IrradianceVolume>>,
    /// Absent when there is no sun to cast shadows.
    pub toward_sun: Option<Vec3>,
    /// Whether any model has a surface that is blended with what is behind it.
    pub has_blending: bool,
    /// The region that casts shadows.
    pub bounds: Aabb,
}

impl Default for StaticScene {
    fn default() -> Self {
        Self {
            scenery: Vec::new(),
            props: Vec::new(),
            playbacks: Vec::new(),
            crowd_looks: Vec::new(),
            lighting: Lighting { fog: f32::INFINITY, ..Lighting::default() },
            baked_light: None,
            toward_sun: None,
            has_blending: false,
            bounds: Aabb::centred(Vec3::ZERO, Vec3::ONE),
        }
    }
}

impl StaticScene {
    /// The volume to draw a frame with, and its weight.
    pub fn irradiance_in<'a>(&'a self, frame: &'a Frame) -> Option<(&'a Arc<IrradianceVolume>, f32)> {
        let traced = frame.irradiance.as_ref().map(|(volume, weight)| (volume, *weight));
        self.baked_light.as_ref().map(|volume| (volume, 1.0)).or(traced)
    }
}

/// A clip that loops for as long as the scene is shown.
pub struct Playback {
    pub rig: Arc<Rig>,
    pub clip: usize,
    /// Seconds ahead of the frame's time.
    pub phase: f32,
}

/// How one kind of a crowd's members is drawn.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CrowdLook {
    pub gait: Gait,
    /// An index into the scene's props.
    pub prop: u32,
    /// A member's seed picks one of these tints, and one of so many `playbacks` from the first.
    pub coats: [[u8; 4]; 4],
    pub first_playback: u32,
    pub playbacks: u32,
    /// How much it tilts, squashes and stretches as it hops, and how much its top bends. Each is from 0 to 1.
    pub bounce: f32,
    pub ear_bend: f32,
}

/// A model that stays where the level put it, with every instance of it.
pub struct Scenery {
    pub prop: Arc<Prop>,
    /// In the model's space. It holds the model throughout its animation.
    pub bounds: Aabb,
    /// Neighbours in the level are near each other in the list.
    pub instances: Vec<MeshInstance>,
    /// Whether it is one object, such as a street lamp, and not merged platforms or a piece of the world.
    pub is_object: bool,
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
    /// For a model with a rig: an index into the scene's playbacks. `shaders/crowd.comp` packs more into it.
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

    #[inline]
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
    /// The scene's ambient light, once it has been traced, and how far it has faded in, from 0 to 1.
    pub irradiance: Option<(Arc<IrradianceVolume>, f32)>,
    /// These shine beside the scene's lamps, and cast no shadows.
    pub point_lights: Vec<PointLight>,
    /// A list for each of the scene's props.
    pub instances: Vec<Vec<MeshInstance>>,
    /// The GPU poses it as it was `crowd_lag` ticks before its own.
    pub crowd: CrowdTiles,
    pub crowd_lag: f32,
    /// Drawn in order, after everything opaque.
    pub sprites: Vec<Sprite>,
    /// A line list: two vertices for each line.
    pub line_vertices: Vec<LineVertex>,
    pub hud: Hud,
}

#[derive(Clone, Debug, Default)]
pub struct Lighting {
    pub toward_sun: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    /// Whether the ambient light is everywhere, and does not have to get in from the sky.
    pub is_filled: bool,
    pub sky_picture: Option<SkyPicture>,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub stars: f32,
    /// The distance at which fog is opaque, in metres.
    pub fog: f32,
    pub lamps: Vec<Lamp>,
}

/// A light that is part of the level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lamp {
    pub light: PointLight,
    /// It gives no light past this distance.
    pub radius: Option<f32>,
    pub cone: Option<Cone>,
    /// The radius of its globe.
    pub size: f32,
    /// If it casts shadows: what is nearer than this along each axis is its housing, and casts none.
    pub shadow_near: Option<f32>,
}

/// Its intensity at a distance `d` is `colour / (1 + linear·d + quadratic·d²)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointLight {
    pub position: Vec3,
    pub linear: f32,
    pub colour: Vec3,
    pub quadratic: f32,
}

impl PointLight {
    /// The distance at which its brightest channel falls to `intensity`. It is infinite without attenuation.
    pub fn reach(&self, intensity: f32) -> f32 {
        let excess = (self.colour.max_element() / intensity - 1.0).max(1e-6);
        2.0 * excess / (self.linear + (self.linear * self.linear + 4.0 * self.quadratic * excess).sqrt())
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
