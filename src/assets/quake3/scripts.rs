//! Shader scripts. Quake passes over what it does not know, and so does this.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3};

use super::images::without_extension;
use crate::assets::{AlphaTest, BakedLight, Blend, Layer, Map, Texture, Wave, WaveShape, Wrap};

/// These two are Quake's own limits.
const MAX_STAGES: usize = 8;
const MAX_FRAMES: usize = 8;
const MAX_WORDS: usize = 16;
const DEFAULT_CLOUD_HEIGHT: f32 = 512.0;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub stages: Vec<Stage>,
    pub is_two_sided: bool,
    pub is_decal: bool,
    pub is_billboard: bool,
    pub is_hidden: bool,
    pub is_portal: bool,
    pub sky: Option<Sky>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// How the names of the box's six sides begin.
    pub sides: Option<String>,
    /// In units.
    pub cloud_height: f32,
}

#[derive(Clone, Debug)]
pub struct Stage {
    /// Its picture, or the frames of its animation. With none, it is white or the lightmap.
    pub images: Vec<String>,
    /// All of it but its texture.
    pub layer: Layer,
    /// Fine grain, which Quake leaves out on a slow machine.
    pub is_detail: bool,
    /// A stage that names nothing to draw is left out.
    has_map: bool,
}

/// Words and braces. Each line is followed by an empty word, and comments are left out.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| c <= ' ' && !matches!(c, '\n' | '\r'));
        let up_to = |found: Option<usize>| found.unwrap_or(text.len());
        let (token, length) = match text.as_bytes() {
            [] => return None,
            [b'\n' | b'\r', ..] => ("", 1),
            [b'/', b'/', ..] => ("", up_to(text.find(['\n', '\r']))),
            [b'/', b'*', ..] => ("", up_to(text.find("*/").map(|end| end + 2))),
            [b'{' | b'}', ..] => (&text[..1], 1),
            _ => {
                let length = up_to(text.find(|c: char| c <= ' ' || matches!(c, '{' | '}')));
                (text[..length].trim_matches('"'), length)
            }
        };
        text = &text[length..];
        Some(token)
    })
}

/// The first definition of each of the `wanted` shaders in one file.
pub fn parse(text: &str, wanted: &BTreeSet<String>) -> BTreeMap<String, Script> {
    let (mut found, mut name, mut depth) = (BTreeMap::new(), "", 0_usize);
    let (mut script, mut line) = (None::<(String, Script)>, Vec::new());
    for token in tokens(text) {
        if !matches!(token, "" | "{" | "}") {
            name = if depth == 0 { token } else { name };
            let is_read = script.is_some() && line.len() < MAX_WORDS && !matches!(token, "(" | ")");
            line.extend(is_read.then(|| token.trim_matches(['(', ')']).to_lowercase().replace('\\', "/")));
            continue;
        }
        if let Some((_, script)) = &mut script {
            let words = Vec::from_iter(line.iter().map(String::as_str));
            match script.stages.last_mut() {
                Some(stage) if depth > 1 => stage.apply(&words),
                _ => script.apply(&words),
            }
            line.clear();
        }
        match (token, depth, &mut script) {
            ("{", 0, _) => {
                let key = without_extension(name).to_lowercase().replace('\\', "/");
                script =
                    (wanted.contains(&key) && !found.contains_key(&key)).then(|| (key, Script::default()));
            }
            ("{", 1, Some((_, script))) => {
                script.stages.truncate(MAX_STAGES - 1);
                script.stages.push(Stage::white());
            }
            ("}", 2, Some((_, script))) => _ = script.stages.pop_if(|stage| !stage.has_map),
            ("}", 1, _) => found.extend(script.take()),
            _ => {}
        }
        depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
    }
    found
}

/// Those that are missing or wrong are 0.
fn numbers<const N: usize>(words: &[&str]) -> [f32; N] {
    let number = |index: usize| words.get(index)?.parse().ok().filter(|value: &f32| value.abs() < 1e5);
    std::array::from_fn(|index| number(index).unwrap_or(0.0))
}

fn wave(shape: &str, words: &[&str]) -> Wave {
    let shape = match shape {
        "triangle" => WaveShape::Triangle,
        "square" => WaveShape::Square,
        "sawtooth" => WaveShape::Sawtooth,
        "inversesawtooth" => WaveShape::FallingSawtooth,
        _ => WaveShape::Sine,
    };
    let [base, amplitude, phase, frequency] = numbers(words);
    Wave { shape, base, amplitude, phase, frequency }
}

/// What is behind has an alpha of 1.
fn blend(source: &str, destination: &str) -> Blend {
    let (own, own_by_alpha, by_colour) = match source {
        "gl_zero" | "gl_one_minus_dst_alpha" => (0, 0, 0),
        "gl_dst_color" => (0, 0, 1),
        "gl_one_minus_dst_color" => (1, 0, -1),
        "gl_src_alpha" => (0, 1, 0),
        "gl_one_minus_src_alpha" => (1, -1, 0),
        _ => (1, 0, 0),
    };
    let (behind, behind_by_alpha, also_by_colour) = match destination {
        "gl_zero" | "gl_one_minus_dst_alpha" => (0, 0, 0),
        "gl_src_color" => (0, 0, 1),
        "gl_one_minus_src_color" => (1, 0, -1),
        "gl_src_alpha" => (0, 1, 0),
        "gl_one_minus_src_alpha" => (1, -1, 0),
        _ => (1, 0, 0),
    };
    Blend { own, own_by_alpha, behind, behind_by_alpha, behind_by_colour: by_colour + also_by_colour }
}

impl Script {
    /// What a texture that has no script is drawn with.
    pub fn implicit(name: &str) -> Self {
        let (mut picture, mut light) = (Stage::white(), Stage::white());
        picture.apply(&["map", name]);
        light.apply(&["map", "$lightmap"]);
        light.layer.blend = Blend::MULTIPLY;
        Self { stages: vec![picture, light], ..Self::default() }
    }

    fn apply(&mut self, words: &[&str]) {
        match *words {
            ["cull", "none" | "disable" | "twosided" | "back" | "backside" | "backsided", ..] => {
                self.is_two_sided = true
            }
            ["polygonoffset", ..] => self.is_decal = true,
            ["portal", ..] => self.is_portal = true,
            ["deformvertexes", "autosprite", ..] => (self.is_billboard, self.is_two_sided) = (true, true),
            ["deformvertexes", "autosprite2", ..] => self.is_two_sided = true,
            ["surfaceparm", "nodraw", ..] => self.is_hidden = true,
            ["skyparms", sides, ref rest @ ..] => {
                let [height] = numbers(rest);
                self.sky = Some(Sky {
                    sides: (!matches!(sides, "-" | "full" | "half")).then(|| sides.to_owned()),
                    cloud_height: if height > 0.0 { height } else { DEFAULT_CLOUD_HEIGHT },
                });
            }
            _ => {}
        }
    }
}

impl Stage {
    fn white() -> Self {
        Self {
            images: Vec::new(),
            layer: Layer::new(Map::new(Texture::white().clone())),
            is_detail: false,
            has_map: false,
        }
    }

    fn apply(&mut self, words: &[&str]) {
        self.has_map |= words.first().is_some_and(|word| word.ends_with("map"));
        let layer = &mut self.layer;
        match *words {
            ["map", "$lightmap", ..] => (layer.light, layer.map.uses_second_uv) = (BakedLight::InMap, true),
            ["map", "$whiteimage" | "*white", ..] => {}
            ["map", image, ..] => self.images = vec![image.to_owned()],
            ["clampmap", image, ..] => {
                (self.images, layer.map.sampler.wrap) = (vec![image.to_owned()], [Wrap::Clamp; 2])
            }
            ["animmap" | "clampanimmap", rate, ref frames @ ..] => {
                [layer.frames_per_second] = numbers(&[rate]);
                self.images = frames.iter().take(MAX_FRAMES).map(|&frame| frame.to_owned()).collect();
            }
            ["blendfunc", "add" | "gl_add", ..] => layer.blend = Blend::ADD,
            ["blendfunc", "filter", ..] => layer.blend = Blend::MULTIPLY,
            ["blendfunc", "blend", ..] => layer.blend = Blend::OVER,
            ["blendfunc", source, destination, ..] => layer.blend = blend(source, destination),
            ["alphafunc", "gt0", ..] => layer.alpha_test = AlphaTest::AboveZero,
            ["alphafunc", "lt128", ..] => layer.alpha_test = AlphaTest::BelowHalf,
            ["alphafunc", "ge128", ..] => layer.alpha_test = AlphaTest::AboveHalf,
            ["rgbgen", "wave", shape, ref rest @ ..] => layer.brightness = wave(shape, rest),
            ["rgbgen", "const", ref rest @ ..] => {
                layer.colour = Vec3::from(numbers(rest)).extend(layer.colour.w)
            }
            ["rgbgen", "vertex" | "exactvertex" | "lightingdiffuse", ..]
                if layer.light == BakedLight::None =>
            {
                layer.light = BakedLight::InVertices;
            }
            ["alphagen", "wave", shape, ref rest @ ..] => layer.opacity = wave(shape, rest),
            ["alphagen", "const", ref rest @ ..] => [layer.colour.w] = numbers(rest),
            ["alphagen", "vertex", ..] => layer.takes_vertex_opacity = true,
            // This is a highlight, which is absent nearly everywhere.
            ["alphagen", "lightingspecular", ..] => layer.colour.w = 0.0,
            ["tcgen" | "texgen", "lightmap", ..] => layer.map.uses_second_uv = true,
            ["tcgen" | "texgen", "environment", ..] => layer.is_mirrored = true,
            ["tcmod", kind, ref rest @ ..] => move_coordinates(layer, kind, rest),
            ["detail", ..] => self.is_detail = true,
            _ => {}
        }
    }
}

/// A layer spins and stretches first and scrolls last, which is the order that nearly all scripts have.
fn move_coordinates(layer: &mut Layer, kind: &str, words: &[&str]) {
    let mut transform = |next: Affine2| {
        (layer.map.transform, layer.scroll) =
            (next * layer.map.transform, next.transform_vector2(layer.scroll));
    };
    match (kind, words) {
        ("scale", _) => transform(Affine2::from_scale(numbers(words).into())),
        ("transform", _) => transform(Affine2::from_cols_array(&numbers(words))),
        ("scroll", _) => layer.scroll += Vec2::from(numbers(words)),
        ("rotate", _) => layer.spin -= numbers::<1>(words)[0] / 360.0,
        ("stretch", [shape, rest @ ..]) => layer.stretch = wave(shape, rest),
        ("turb", _) => layer.turbulence = Wave { base: 0.0, ..wave("sin", words) },
        _ => {}
    }
}
