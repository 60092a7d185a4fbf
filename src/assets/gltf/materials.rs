//! glTF's materials and textures, as the game's.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use indexmap::IndexMap;

use super::document::{Document, damaged, embedded, is_embedded, item, label, unescaped};
use super::schema::{self, TextureInfo};
use crate::assets::text::Parsed;
use crate::assets::{
    AlphaMode, Blob, Filter, Loader, Map, Material, Problem, Sampler, Sides, Specular, Texture, Usage, Wrap,
};

const MAX_EMISSION: f32 = 1e4;
/// Glass is drawn by blending, and keeps this much of its colour so that it can be seen.
const GLASS_OPACITY: f32 = 0.2;

/// A material, with what the vertices of its primitives need from it.
#[derive(Clone)]
pub struct Surface {
    pub material: Material,
    pub base_colour: Vec3,
    pub is_unlit: bool,
    /// The `TEXCOORD` sets that become a vertex's first and second coordinates.
    pub uv_sets: Vec<u32>,
}

/// Reads each material and each image once, and only if something that is drawn uses it.
pub struct Materials<'a> {
    document: &'a Document<'a>,
    pub loader: &'a mut Loader,
    /// The glTF file's name.
    name: &'a str,
    surfaces: IndexMap<Option<usize>, Surface>,
    images: IndexMap<(usize, Usage), Option<Arc<Texture>>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>, loader: &'a mut Loader, name: &'a str) -> Self {
        Self { document, loader, name, surfaces: IndexMap::new(), images: IndexMap::new() }
    }

    pub fn get(&mut self, index: Option<usize>) -> Parsed<Surface> {
        if !self.surfaces.contains_key(&index) {
            let surface = match index {
                Some(index) => self.read(item(&self.document.json.materials, index, "a material")?, index)?,
                // Files with no materials are mostly converted scans, whose winding cannot be trusted.
                None => Surface {
                    material: Material { sides: Sides::Unstated, ..Material::default() },
                    base_colour: Vec3::ONE,
                    is_unlit: false,
                    uv_sets: Vec::new(),
                },
            };
            self.surfaces.insert(index, surface);
        }
        Ok(self.surfaces[&index].clone())
    }

    fn read(&mut self, json: &schema::Material, index: usize) -> Parsed<Surface> {
        let owner = label("material", &json.name, index);
        let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
        let (base, base_map, specular_map) = match &extensions.specular_glossiness {
            Some(it) => {
                (it.diffuse_factor, &it.diffuse_texture, (&it.specular_glossiness_texture, Usage::Colour))
            }
            None => (
                pbr.base_color_factor,
                &pbr.base_color_texture,
                (&pbr.metallic_roughness_texture, Usage::Data),
            ),
        };
        let base = base.map_or(Vec4::ONE, Vec4::from).saturate();
        let (alpha_mode, opacity, base_usage) = alpha(json, base.w);
        let (is_unlit, mut uv_sets) = (extensions.unlit.is_some(), Vec::new());
        let mut map = |info: &Option<TextureInfo>, usage| match info {
            Some(info) => self.map(info, usage, &mut uv_sets, &owner),
            None => Ok(None),
        };
        let mut material = Material {
            colour_map: map(base_map, base_usage)?,
            opacity,
            alpha_mode,
            sides: if json.double_sided { Sides::Both } else { Sides::Front },
            ..Material::default()
        };
        if !is_unlit {
            material.emissive_map = map(&json.emissive_texture, Usage::Colour)?;
            material.normal_map = map(&json.normal_texture, Usage::Data)?;
            material.specular_map = map(specular_map.0, specular_map.1)?;
            material.normal_scale = json.normal_texture.as_ref().and_then(|it| it.scale).unwrap_or(1.0);
            material.occlusion_map = map(&json.occlusion_texture, Usage::Data)?;
            material.occlusion_strength = json
                .occlusion_texture
                .as_ref()
                .and_then(|it| it.strength)
                .map_or(1.0, |it| it.clamp(0.0, 1.0));
            material.specular = specular(json);
            // Without its map, the factor would light the whole surface.
            if json.emissive_texture.is_some() == material.emissive_map.is_some() {
                let strength = extensions.emissive.emissive_strength.unwrap_or(1.0).clamp(0.0, MAX_EMISSION);
                material.emissive =
                    Vec3::from(json.emissive_factor).clamp(Vec3::ZERO, Vec3::splat(MAX_EMISSION)) * strength;
            }
        }
        self.warn_of_ignored(json, &owner);
        Ok(Surface { material, base_colour: base.truncate(), is_unlit, uv_sets })
    }

    fn warn_of_ignored(&self, json: &schema::Material, owner: &str) {
        let (document, extensions) = (self.document, &json.extensions);
        document.warn_of_extensions(owner, extensions.unknown.keys());
        if extensions.specular.specular_texture.or(extensions.specular.specular_color_texture).is_some() {
            document.warn(owner, "its specular texture is ignored", "use a roughness texture");
        }
        if extensions.transmission.transmission_factor > 0.0 {
            document.warn(
                owner,
                "its transmission is drawn as alpha blending",
                "use alpha to choose how much",
            );
        }
    }

    fn map(
        &mut self,
        info: &TextureInfo,
        usage: Usage,
        uv_sets: &mut Vec<u32>,
        owner: &str,
    ) -> Parsed<Option<Map>> {
        let document = self.document;
        let json = item(&document.json.textures, info.index, "a texture")?;
        let Some(image) = json.source.or(json.extensions.webp.source) else {
            document.warn(
                owner,
                "a texture with no PNG, JPEG or WebP image is ignored",
                "export it as PNG or JPEG",
            );
            return Ok(None);
        };
        let Some(texture) = self.image(image, usage)? else { return Ok(None) };
        let transform = &info.extensions.transform;
        let set = transform.tex_coord.unwrap_or(info.tex_coord);
        if !uv_sets.contains(&set) && uv_sets.len() < 2 {
            uv_sets.push(set);
        } else if !uv_sets.contains(&set) {
            document.warn(owner, "a texture on a third UV map takes the first", "use two UV maps at most");
        }
        let sampler =
            json.sampler.map(|index| item(&document.json.samplers, index, "a sampler")).transpose()?;
        let scale = transform.scale.unwrap_or([1.0; 2]).into();
        Ok(Some(Map {
            texture,
            sampler: sampler.map(self::sampler).unwrap_or_default(),
            transform: Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            ),
            uses_second_uv: uv_sets.get(1) == Some(&set),
        }))
    }

    fn image(&mut self, index: usize, usage: Usage) -> Parsed<Option<Arc<Texture>>> {
        if let Some(known) = self.images.get(&(index, usage)) {
            return Ok(known.clone());
        }
        let json = item(&self.document.json.images, index, "an image")?;
        let file = self.loader.files.display(self.name);
        let problem_at = |message| Problem::in_file(&file, message);
        let bytes = match (&*json.uri, json.buffer_view) {
            (_, Some(view)) => {
                self.document.reserve(self.document.view(view)?.len(), 1)?;
                Some(Blob::new(self.document.view(view)?))
            }
            ("", None) => return Err(damaged("an image has neither a file nor data")),
            (uri, None) => is_embedded(uri).then(|| embedded(uri).map(Blob::new)).transpose()?,
        };
        let texture = match bytes {
            Some(bytes) => self.loader.texture_from(
                &format!("{} image {index}", self.name),
                Ok(&bytes),
                usage,
                &problem_at,
            ),
            None => self.loader.texture(self.name, &unescaped(&json.uri), usage, &problem_at),
        };
        self.images.insert((index, usage), texture.clone());
        Ok(texture)
    }
}

/// The mode, the opacity, and how the base colour's texture is used.
fn alpha(json: &schema::Material, opacity: f32) -> (AlphaMode, f32, Usage) {
    let clear = json.extensions.transmission.transmission_factor.clamp(0.0, 1.0) * (1.0 - GLASS_OPACITY);
    let cutoff = json.alpha_cutoff.unwrap_or(0.5);
    match json.alpha_mode.as_str() {
        "BLEND" => (AlphaMode::Blend, opacity * (1.0 - clear), Usage::Blended),
        "MASK" => (AlphaMode::Mask(cutoff), opacity, Usage::CutOut((cutoff / opacity * 255.0).ceil() as u8)),
        _ if clear > 0.0 => (AlphaMode::Blend, 1.0 - clear, Usage::Colour),
        _ => (AlphaMode::Opaque, 1.0, Usage::Colour),
    }
}

fn specular(json: &schema::Material) -> Specular {
    let (pbr, extensions) = (&json.pbr_metallic_roughness, &json.extensions);
    let factor = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let colour = |colour: Option<[f32; 3]>| colour.map_or(Vec3::ONE, Vec3::from);
    if let Some(it) = &extensions.specular_glossiness {
        let (reflectance, glossiness) = (colour(it.specular_factor).saturate(), factor(it.glossiness_factor));
        return Specular::Glossiness { reflectance, glossiness };
    }
    let ior = extensions.ior.ior.unwrap_or(1.5).clamp(1.0, 10.0);
    let fresnel = colour(extensions.specular.specular_color_factor) * ((ior - 1.0) / (ior + 1.0)).powi(2);
    Specular::MetallicRoughness {
        metalness: factor(pbr.metallic_factor),
        roughness: factor(pbr.roughness_factor),
        reflectance: fresnel.saturate() * factor(extensions.specular.specular_factor),
    }
}

/// The numbers are OpenGL's. A minified texture always uses its mips, or it would shimmer.
fn sampler(json: &schema::Sampler) -> Sampler {
    let wrap = |code| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let is_nearest = matches!(json.mag_filter.or(json.min_filter), Some(9728 | 9984));
    Sampler {
        filter: if is_nearest { Filter::Nearest } else { Filter::Linear },
        wrap: [json.wrap_s, json.wrap_t].map(wrap),
    }
}
