//! A level's unchanging light, as specialisation constants. `shaders/light.glsl` declares them.
//!
//! A CPU device reads a uniform once for each pixel, at twenty instructions a number, which was half the
//! cost of a frame. So there the light is also compiled into the shaders, which are used for as long as a
//! frame's light agrees with it.

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::Vec3;

use crate::scene::{Light, PointLight};

const MAX_BAKED_LAMPS: usize = 16;

/// Where shaders get their light from. The numbers are their `LIGHT_SOURCE` constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightSource {
    Uniforms = 0,
    Baked = 1,
    /// With more lamps in the uniforms, such as those of rockets.
    Both = 2,
}

/// All of a frame's light but its lamps.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Air {
    toward_sun: Vec3,
    fog_density: f32,
    sun: Vec3,
    stars: f32,
    /// Ambient, zenith and horizon, each padded to 16 bytes.
    colours: [[f32; 4]; 3],
}

impl Air {
    pub fn of(light: &Light) -> Self {
        Self {
            toward_sun: light.toward_sun,
            fog_density: 1.0 / (light.fog * light.fog),
            sun: light.sun,
            stars: light.stars,
            colours: [light.ambient, light.zenith, light.horizon].map(|colour| colour.extend(0.0).to_array()),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct BakedLight {
    lamp_count: u32,
    air: Air,
    lamps: [PointLight; MAX_BAKED_LAMPS],
}

impl BakedLight {
    /// Takes the first lamps, because a frame lists the level's own before any that move.
    pub fn new(light: &Light) -> Self {
        let count = light.lamps.len().min(MAX_BAKED_LAMPS);
        let mut lamps = Self::default().lamps;
        lamps[..count].copy_from_slice(&light.lamps[..count]);
        Self { lamp_count: count as u32, air: Air::of(light), lamps }
    }

    /// The lamps that `light` adds to this, unless it differs in some other way.
    pub fn lamps_added_by<'a>(&self, light: &'a Light) -> Option<&'a [PointLight]> {
        let (first, added) = light.lamps.split_at_checked(self.lamp_count as usize)?;
        let same_lamps = first.iter().zip(&self.lamps).all(|(a, b)| bytes_of(a) == bytes_of(b));
        (same_lamps && bytes_of(&self.air) == bytes_of(&Air::of(light))).then_some(added)
    }
}

#[test]
fn baked_light_serves_only_a_frame_that_starts_with_it() {
    let lit_from = |heights: &[f32]| {
        let lamp = |height: &f32| PointLight { position: Vec3::Y * height, ..PointLight::default() };
        Light { lamps: heights.iter().map(lamp).collect(), fog: 100.0, ..Light::default() }
    };
    let baked = BakedLight::new(&lit_from(&[1.0, 2.0]));
    let added = |light: Light| baked.lamps_added_by(&light).map(<[_]>::len);
    assert_eq!([lit_from(&[1.0, 2.0]), lit_from(&[1.0, 2.0, 3.0])].map(added), [Some(0), Some(1)]);
    let brighter = Light { sun: Vec3::ONE, ..lit_from(&[1.0, 2.0]) };
    assert_eq!([lit_from(&[1.0]), lit_from(&[1.0, 5.0]), brighter].map(added), [None; 3]);
    assert_eq!(size_of::<BakedLight>(), 4 * (153 - 4), "the constants from 5 to 153");
}
