//! The parts of glTF's JSON that are read, under the specification's names.
//!
//! The `gltf` crate is not used: it refuses valid files (custom attributes, scenes without nodes, textures
//! that only an extension fills), and panics on damaged ones.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// The extensions of an object that have no field of their own.
pub type Unknown = BTreeMap<String, IgnoredAny>;
pub type Attributes = BTreeMap<String, usize>;

/// Every field is optional, and the specification's default is applied where it is used.
macro_rules! objects {
    ($(struct $name:ident$(<$life:lifetime>)? { $($(#[$option:meta])? $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name$(<$life>)? { $($(#[$option])? pub $field: $type,)* }
    )*};
}

objects! {
    struct Root<'a> {
        asset: Asset,
        extensions_required: Vec<String>,
        extensions: RootExtensions,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        #[serde(borrow)]
        images: Vec<Image<'a>>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        #[serde(borrow)]
        buffers: Vec<Buffer<'a>>,
    }
    struct Asset {
        generator: String,
    }
    struct RootExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
        #[serde(flatten)]
        unknown: Unknown,
    }
    struct Lights {
        lights: Vec<Light>,
    }
    struct Light {
        r#type: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    struct Spot {
        inner_cone_angle: Option<f32>,
        outer_cone_angle: Option<f32>,
    }
    struct Scene {
        nodes: Vec<usize>,
    }
    struct Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(flatten)]
        unknown: Unknown,
    }
    struct NodeLight {
        light: usize,
    }
    struct Instancing {
        attributes: Attributes,
    }
    struct Mesh {
        name: String,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: Unknown,
    }
    struct Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    struct Animation {
        name: String,
        channels: Vec<Channel>,
        samplers: Vec<AnimationSampler>,
    }
    struct Channel {
        sampler: usize,
        target: Target,
    }
    struct Target {
        node: Option<usize>,
        path: String,
    }
    struct AnimationSampler {
        input: usize,
        output: usize,
        interpolation: String,
    }
    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_specular")]
        specular: Specular,
        #[serde(rename = "KHR_materials_ior")]
        ior: Ior,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(flatten)]
        unknown: Unknown,
    }
    struct EmissiveStrength {
        emissive_strength: Option<f32>,
    }
    struct SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    struct Specular {
        specular_factor: Option<f32>,
        specular_color_factor: Option<[f32; 3]>,
        specular_texture: Option<IgnoredAny>,
        specular_color_texture: Option<IgnoredAny>,
    }
    struct Ior {
        ior: Option<f32>,
    }
    struct Transmission {
        transmission_factor: f32,
    }
    struct TextureInfo {
        index: usize,
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    struct TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }
    struct Texture {
        source: Option<usize>,
        sampler: Option<usize>,
        extensions: TextureExtensions,
    }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
    }
    struct TextureSource {
        source: Option<usize>,
    }
    struct Sampler {
        mag_filter: Option<u32>,
        min_filter: Option<u32>,
        wrap_s: u32,
        wrap_t: u32,
    }
    struct Image<'a> {
        #[serde(borrow)]
        uri: Cow<'a, str>,
        buffer_view: Option<usize>,
    }
    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse {
        count: usize,
        indices: SparsePart,
        values: SparsePart,
    }
    struct SparsePart {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    struct BufferView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: BufferViewExtensions,
    }
    struct BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    struct Buffer<'a> {
        #[serde(borrow)]
        uri: Cow<'a, str>,
    }
}
