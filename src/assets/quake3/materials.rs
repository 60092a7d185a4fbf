//! From a map's shaders to materials.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec4;
use indexmap::IndexMap;

use super::bsp::{Bsp, Shader, flags};
use super::images::{Images, without_extension};
use super::light::Atlas;
use super::scripts::{self, Script, Sky, Stage};
use super::sky;
use crate::assets::{
    AlphaMode, AlphaTest, BakedLight, Blend, Layer, Layers, Loader, Map, Material, Shading, Sides, Texture,
    Usage, Wrap, text,
};

/// In units: the radius of the dome that the clouds lie over.
const DOME_RADIUS: f32 = 4096.0;
/// It is low enough for a blended surface to cast no shadow, and to have no solid part.
const BLENDED_OPACITY: f32 = 0.4;
/// The stand-ins for liquids, as they are stored.
const LIQUIDS: [(u32, Vec4); 3] = [
    (flags::LAVA, Vec4::new(1.0, 0.4, 0.1, 1.0)),
    (flags::SLIME, Vec4::new(0.3, 0.55, 0.1, 0.85)),
    (flags::WATER, Vec4::new(0.15, 0.3, 0.4, 0.55)),
];

pub struct Paint {
    pub material: Material,
    pub is_decal: bool,
    pub is_billboard: bool,
    pub is_sky: bool,
}

pub struct Materials<'a> {
    pub atlas: Atlas,
    shaders: &'a [Shader],
    /// By the shader's name, each with the name of its file.
    scripts: IndexMap<String, (Script, String)>,
    images: Images<'a>,
    /// By the shader's index, and whether the face has a lightmap.
    paints: IndexMap<(u32, bool), Option<Paint>>,
    sky_box: Option<Arc<Texture>>,
}

fn script_name(shader: &Shader) -> String {
    without_extension(&shader.name()).to_owned()
}

impl<'a> Materials<'a> {
    /// Of two scripts for one shader, that in the file whose name comes first counts.
    pub fn new(loader: &'a mut Loader, map: &'a str, bsp: &'a Bsp) -> Self {
        let (mut images, mut scripts) = (Images::new(loader, map), IndexMap::new());
        let wanted = BTreeSet::from_iter(bsp.shaders.iter().map(script_name));
        for (file, bytes) in images.scripts() {
            for (name, script) in scripts::parse(&text::decode(&bytes), &wanted) {
                scripts.entry(name).or_insert((script, file.clone()));
            }
        }
        Self {
            atlas: Atlas::new(bsp),
            shaders: &bsp.shaders,
            scripts,
            images,
            paints: IndexMap::new(),
            sky_box: None,
        }
    }

    /// Warns of missing textures, and returns the sky's picture.
    pub fn finish(self) -> Option<Arc<Texture>> {
        self.images.finish();
        self.sky_box
    }

    /// `None` if it is not drawn.
    pub fn paint(&mut self, shader: u32, has_lightmap: bool) -> Option<&Paint> {
        if !self.paints.contains_key(&(shader, has_lightmap)) {
            let paint = self.new_paint(&self.shaders[shader as usize], has_lightmap);
            self.paints.insert((shader, has_lightmap), paint);
        }
        self.paints[&(shader, has_lightmap)].as_ref()
    }

    fn new_paint(&mut self, shader: &Shader, has_lightmap: bool) -> Option<Paint> {
        let (name, is_sky) = (script_name(shader), shader.surface & flags::SKY != 0);
        if shader.surface & flags::NO_DRAW != 0 {
            return None;
        }
        let script = match self.scripts.get(&name) {
            Some((script, file)) => {
                self.images.keep_script(file);
                script.clone()
            }
            // The game's own sky shows through it.
            None if is_sky => return None,
            None => Script::implicit(&shader.name()),
        };
        if script.is_hidden {
            return None;
        }
        let stages =
            script.stages.iter().enumerate().filter(|&(index, stage)| index == 0 || !stage.is_detail);
        let layers = Vec::from_iter(stages.map(|(_, stage)| (stage, self.layer(stage, has_lightmap))));
        let lacks_picture =
            layers.iter().find(|(stage, _)| !stage.images.is_empty()).is_some_and(|it| it.1.is_none());
        let mut stack = Vec::from_iter(layers.into_iter().filter_map(|(_, layer)| layer));
        let has_box = script.sky.as_ref().is_some_and(|sky| self.load_sky_box(sky));
        if lacks_picture && script.sky.is_none() {
            stack = self.stand_in(shader, has_lightmap)?;
        } else if stack.is_empty() && !has_box {
            return None;
        }
        let clouds = script.sky.as_ref().map(|sky| sky.cloud_height / DOME_RADIUS);
        let layers = Layers { stack: simplified(stack), clouds, is_billboard: script.is_billboard };
        let is_two_sided = script.is_two_sided || lacks_picture && shader.contents & flags::SOLID == 0;
        Some(Paint {
            material: material(layers, is_two_sided, script.is_portal),
            is_decal: script.is_decal,
            is_billboard: script.is_billboard,
            is_sky: clouds.is_some(),
        })
    }

    /// A map has one, so the first counts.
    fn load_sky_box(&mut self, sky: &Sky) -> bool {
        let Some(name) = sky.sides.as_ref() else { return false };
        if self.sky_box.is_none() {
            let sides =
                sky::SIDES.map(|(end, _)| self.images.optional(&format!("{name}_{end}.tga"), Usage::Colour));
            self.sky_box = sides.iter().any(Option::is_some).then(|| sky::unwrapped(name, sides));
        }
        self.sky_box.is_some()
    }

    /// `None` if its picture is missing.
    fn layer(&mut self, stage: &Stage, has_lightmap: bool) -> Option<Layer> {
        let mut layer = stage.layer.clone();
        if layer.light == BakedLight::InMap && has_lightmap {
            (layer.map.texture, layer.map.sampler.wrap) = (self.atlas.texture.clone(), [Wrap::Clamp; 2]);
        } else if layer.light == BakedLight::InMap {
            (layer.light, layer.map.uses_second_uv) = (BakedLight::InVertices, false);
        } else if !stage.images.is_empty() {
            let usage =
                if layer.alpha_test == AlphaTest::AboveHalf { Usage::CutOut(128) } else { Usage::Colour };
            (layer.map.texture, layer.frames) = self.images.animation(&stage.images, usage)?;
        }
        Some(layer)
    }

    /// A flame, a beam or a decal is better left out than drawn as a board.
    fn stand_in(&mut self, shader: &Shader, has_lightmap: bool) -> Option<Vec<Layer>> {
        if let Some(&(_, colour)) = LIQUIDS.iter().find(|(kind, _)| shader.contents & kind != 0) {
            let blend = if colour.w < 1.0 { Blend::OVER } else { Blend::REPLACE };
            return Some(vec![Layer { colour, blend, ..Layer::new(Map::new(Texture::white().clone())) }]);
        } else if shader.contents & flags::SOLID == 0
            && shader.contents & (flags::TRANSLUCENT | flags::FOG) != 0
        {
            return None;
        }
        let picture = Layer::new(Map::new(self.images.stand_in(&shader.name())));
        Some(vec![picture, self.layer(&Script::implicit("").stages[1], has_lightmap)?])
    }
}

/// Gives the same picture with as few layers as it can, and the light after the picture that it multiplies.
fn simplified(mut stack: Vec<Layer>) -> Vec<Layer> {
    let is_untested = |layer: &Layer| layer.alpha_test == AlphaTest::Always;
    if let [first, second, ..] = &mut stack[..]
        && (first.blend, second.blend) == (Blend::REPLACE, Blend::MULTIPLY)
        && is_untested(second)
    {
        if first.light != BakedLight::None && second.light == BakedLight::None && is_untested(first) {
            std::mem::swap(first, second);
            (first.blend, second.blend) = (Blend::REPLACE, Blend::MULTIPLY);
        }
        let is_white = Arc::ptr_eq(&second.map.texture, Texture::white()) && second.is_still();
        if is_white && (first.light, second.light) == (BakedLight::None, BakedLight::InVertices) {
            first.light = BakedLight::InVertices;
            stack.remove(1);
        }
    }
    // What goes over the top is the least missed, unless it is the light.
    while stack.len() > Layers::MAX {
        stack.remove(stack.iter().rposition(|layer| layer.light != BakedLight::InMap).unwrap_or(Layers::MAX));
    }
    stack
}

fn material(layers: Layers, is_two_sided: bool, is_portal: bool) -> Material {
    let first = layers.stack.first().filter(|_| layers.clouds.is_none() && !is_portal);
    let alpha_mode = match first {
        Some(first) if !first.blend.hides_what_is_behind() => AlphaMode::Blend,
        Some(first) if first.alpha_test != AlphaTest::Always => AlphaMode::Mask(0.5),
        _ => AlphaMode::Opaque,
    };
    Material {
        colour_map: layers
            .stack
            .iter()
            .find(|layer| layer.light != BakedLight::InMap)
            .map(|layer| layer.map.clone()),
        alpha_mode,
        opacity: if alpha_mode == AlphaMode::Blend { BLENDED_OPACITY } else { 1.0 },
        sides: if is_two_sided { Sides::Both } else { Sides::Front },
        shading: Shading::Layered(Arc::new(layers)),
        ..Material::default()
    }
}
