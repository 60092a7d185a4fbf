//! One copy of a model, in 28 bytes. `shaders/instance.glsl` declares the same struct.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::geom::Pose;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Instance {
    pub position: Vec3,
    pub scale: f32,
    rotation: [i16; 4],
    /// From `pack_colour`.
    pub tint: [u8; 4],
}

impl Instance {
    pub const UNTINTED: [u8; 4] = [255, 255, 255, 0];

    #[inline]
    pub fn new(pose: Pose, tint: [u8; 4]) -> Self {
        let part = |part: f32| (part * 32_767.0 + 0.5_f32.copysign(part)) as i16;
        let [x, y, z, w] = pose.rotation.to_array();
        Self {
            position: pose.position,
            scale: pose.scale,
            rotation: [part(x), part(y), part(z), part(w)],
            tint,
        }
    }
}

#[test]
fn the_layout_is_the_shaders() {
    use std::mem::offset_of;
    let offsets = [offset_of!(Instance, scale), offset_of!(Instance, rotation), offset_of!(Instance, tint)];
    assert_eq!((offsets, size_of::<Instance>()), ([12, 16, 24], 28));
}
