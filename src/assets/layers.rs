//! A surface whose light is baked: a stack of pictures, each blended onto those before it.
//!
//! They blend as they are stored, in gamma space, because that is what such surfaces are made for.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::Map;

#[derive(Clone, Debug, Default)]
pub struct Layers {
    pub stack: Vec<Layer>,
    /// If it is a window on the sky: the height of the clouds, as a share of the radius of the dome that they lie on.
    /// The layers then blend onto the sky's picture.
    pub clouds: Option<f32>,
    /// Whether it faces the eye. Each vertex is then the middle of its quad, and its normal has the corner's offset.
    pub is_billboard: bool,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub map: Map,
    /// The map is a strip of this many frames, from the top down.
    pub frames: u32,
    pub frames_per_second: f32,
    /// Whether its coordinates are those of a reflection.
    pub is_mirrored: bool,
    /// Textures a second, and turns a second about the texture's middle.
    pub scroll: Vec2,
    pub spin: f32,
    pub stretch: Wave,
    /// How far its coordinates swim.
    pub turbulence: Wave,
    pub colour: Vec4,
    /// These two multiply the colour and its alpha.
    pub brightness: Wave,
    pub opacity: Wave,
    pub light: BakedLight,
    pub takes_vertex_opacity: bool,
    pub blend: Blend,
    pub alpha_test: AlphaTest,
}

/// Where a layer's light is. It is stored at half its brightness, and lamps add to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BakedLight {
    None = 0,
    /// Its map is a lightmap.
    InMap = 1,
    InVertices = 2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaTest {
    Always = 0,
    AboveZero = 1,
    BelowHalf = 2,
    AboveHalf = 3,
}

/// With a layer's colour `c` and alpha `a`, the result is `c·(own + own_by_alpha·a)`, plus what is behind times
/// `behind + behind_by_alpha·a + behind_by_colour·c`. That covers OpenGL's blend functions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Blend {
    pub own: i8,
    pub own_by_alpha: i8,
    pub behind: i8,
    pub behind_by_alpha: i8,
    pub behind_by_colour: i8,
}

impl Blend {
    const NOTHING: Self =
        Self { own: 0, own_by_alpha: 0, behind: 0, behind_by_alpha: 0, behind_by_colour: 0 };
    pub const REPLACE: Self = Self { own: 1, ..Self::NOTHING };
    pub const ADD: Self = Self { behind: 1, ..Self::REPLACE };
    pub const MULTIPLY: Self = Self { behind_by_colour: 1, ..Self::NOTHING };
    pub const OVER: Self = Self { own_by_alpha: 1, behind: 1, behind_by_alpha: -1, ..Self::NOTHING };

    pub fn hides_what_is_behind(self) -> bool {
        [self.behind, self.behind_by_alpha, self.behind_by_colour] == [0; 3]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    pub shape: WaveShape,
    pub base: f32,
    pub amplitude: f32,
    /// In periods.
    pub phase: f32,
    pub frequency: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WaveShape {
    Sine = 0,
    Triangle = 1,
    Square = 2,
    Sawtooth = 3,
    FallingSawtooth = 4,
}

impl Wave {
    pub const fn steady(base: f32) -> Self {
        Self { shape: WaveShape::Sine, base, amplitude: 0.0, phase: 0.0, frequency: 0.0 }
    }
}

impl Layer {
    /// A still picture that hides what is behind it.
    pub fn new(map: Map) -> Self {
        Self {
            map,
            frames: 1,
            frames_per_second: 0.0,
            is_mirrored: false,
            scroll: Vec2::ZERO,
            spin: 0.0,
            stretch: Wave::steady(1.0),
            turbulence: Wave::steady(0.0),
            colour: Vec4::ONE,
            brightness: Wave::steady(1.0),
            opacity: Wave::steady(1.0),
            light: BakedLight::None,
            takes_vertex_opacity: false,
            blend: Blend::REPLACE,
            alpha_test: AlphaTest::Always,
        }
    }

    /// Whether it shows its map as it is, apart from its light.
    pub fn is_still(&self) -> bool {
        (self.frames, self.is_mirrored, self.scroll, self.spin) == (1, false, Vec2::ZERO, 0.0)
            && [self.stretch, self.brightness] == [Wave::steady(1.0); 2]
            && self.turbulence.amplitude == 0.0
            && (self.colour.truncate(), self.map.transform) == (Vec3::ONE, Affine2::IDENTITY)
            && self.map.uses_second_uv == (self.light == BakedLight::InMap)
    }
}

impl Layers {
    pub const MAX: usize = 4;

    /// Whether it is only a still picture times its light, as most surfaces are. That has shorter shaders.
    pub fn is_plain(&self) -> bool {
        let is_still = self.stack.iter().all(|it| it.is_still() && it.alpha_test == AlphaTest::Always);
        let steps = Vec::from_iter(self.stack.iter().map(|it| (it.blend, it.light)));
        let is_lit_picture = steps == [(Blend::REPLACE, BakedLight::InVertices)]
            || steps == [(Blend::REPLACE, BakedLight::None), (Blend::MULTIPLY, BakedLight::InMap)];
        is_still && is_lit_picture && self.clouds.is_none() && !self.is_billboard
    }
}
