//! The layers of a surface whose light is baked, as `shaders/layered.vert` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::assets::{Blend, Layer, Layers, Wave};

/// `shaders/material.glsl` declares the same struct. A wave is its base, amplitude, phase and frequency.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct LayerUniforms {
    pub colour: Vec4,
    pub brightness: Vec4,
    pub opacity: Vec4,
    pub stretch: Vec4,
    pub turbulence: Vec4,
    /// Of the first three waves.
    pub shapes: glam::UVec4,
    pub scroll: Vec2,
    pub spin: f32,
    pub frames: f32,
    pub frames_per_second: f32,
    pub blend: u32,
    pub switches: u32,
    _padding: u32,
}

/// The numbers are the shaders' `LAYERING` constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layering {
    Plain = 0,
    Blended = 1,
    Sky = 2,
}

impl Layering {
    pub fn of(layers: &Layers) -> Self {
        match layers.clouds {
            Some(_) => Self::Sky,
            None if layers.is_plain() => Self::Plain,
            None => Self::Blended,
        }
    }
}

/// A rate with a whole number of periods in the 1,000 s after which the shaders' clock wraps.
fn seamless(rate: f32) -> f32 {
    (rate * 1000.0).round() / 1000.0
}

impl LayerUniforms {
    pub fn new(layer: &Layer) -> Self {
        let wave = |it: Wave| Vec4::new(it.base, it.amplitude, it.phase, seamless(it.frequency));
        let Blend { own, own_by_alpha, behind, behind_by_alpha, behind_by_colour } = layer.blend;
        let weights = [own, own_by_alpha, behind, behind_by_alpha, behind_by_colour];
        let weights = weights.iter().rev().fold(0, |packed, &weight| packed << 4 | weight as u32 & 15);
        Self {
            colour: layer.colour,
            brightness: wave(layer.brightness),
            opacity: wave(layer.opacity),
            stretch: wave(layer.stretch),
            turbulence: wave(layer.turbulence),
            shapes: [layer.brightness, layer.opacity, layer.stretch, layer.turbulence]
                .map(|it| it.shape as u32)
                .into(),
            scroll: layer.scroll.map(seamless),
            spin: seamless(layer.spin),
            frames: layer.frames as f32,
            frames_per_second: layer.frames_per_second,
            blend: weights | (layer.alpha_test as u32) << 20 | (layer.light as u32) << 22,
            switches: u32::from(layer.is_mirrored) | u32::from(layer.takes_vertex_opacity) << 1,
            _padding: 0,
        }
    }
}
