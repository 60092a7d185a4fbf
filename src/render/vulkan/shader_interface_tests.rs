//! Checks everything that Rust shares with GLSL against the compiled SPIR-V, by reflection. It needs no GPU.
//!
//! A Rust field and its GLSL counterpart must have the same name, offset and scalar type.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use ash::vk;
use glam::{Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use spirq::ReflectConfig;
use spirq::ty::{DescriptorType, MatrixAxisOrder, ScalarType, Type};
use spirq::var::Variable;

use super::descriptors::{BINDINGS, SetIndex};
use super::pipeline_desc::{Shader, SpecialisationConstants};
use super::pipelines;
use crate::geom::Gait;
use crate::render::crowd::{CrowdConstants, Span};
use crate::render::culling::{CullConstants, CullModel, CullState, DrawTemplate};
use crate::render::layers::LayerUniforms;
use crate::render::materials::{MapUniforms, MaterialUniforms};
use crate::render::specialised::{SpecialisedLight, SpecialisedLighting};
use crate::render::uniforms::{
    CascadeUniforms, Environment, FrameUniforms, PushConstants, SubmeshConstants, VolumeUniforms,
};
use crate::scene::{CrowdLook, MeshInstance};

const FLOAT: ScalarType = ScalarType::Float { bits: 32 };
const INT: ScalarType = ScalarType::Integer { bits: 32, is_signed: true };
const UINT: ScalarType = ScalarType::Integer { bits: 32, is_signed: false };

/// A flattened struct: the path of the field, and the scalar type, at each offset that is not padding.
type Layout = BTreeMap<usize, (String, ScalarType)>;

trait Shared {
    fn flatten(path: &str, offset: usize, layout: &mut Layout);
}

/// Types that are a run of 32-bit scalars.
macro_rules! scalars {
    ($($rust:ty: $scalar:expr),+) => {$(
        impl Shared for $rust {
            fn flatten(path: &str, offset: usize, layout: &mut Layout) {
                layout.extend((0..size_of::<Self>()).step_by(4).map(|at| (offset + at, (path.to_owned(), $scalar))));
            }
        }
    )+};
}

macro_rules! structs {
    ($($rust:ty { $($field:ident),+ })+) => {$(
        impl Shared for $rust {
            fn flatten(path: &str, offset: usize, layout: &mut Layout) {
                $(let flatten = flatten_fn(|it: &Self| &it.$field);
                flatten(&format!("{path}_{}", stringify!($field)), offset + offset_of!(Self, $field), layout);)+
            }
        }
    )+};
}

fn flatten_fn<S, F: Shared>(_: fn(&S) -> &F) -> fn(&str, usize, &mut Layout) {
    F::flatten
}

impl<T: Shared, const N: usize> Shared for [T; N] {
    fn flatten(path: &str, offset: usize, layout: &mut Layout) {
        (0..N).for_each(|i| T::flatten(&format!("{path}_{i}"), offset + i * size_of::<T>(), layout));
    }
}

scalars!(f32: FLOAT, Vec2: FLOAT, Vec3: FLOAT, Vec4: FLOAT, Mat4: FLOAT, i32: INT);
scalars!(u32: UINT, UVec2: UINT, UVec4: UINT, [u8; 4]: UINT, [i16; 4]: UINT);

structs! {
    FrameUniforms {
        view_projection, cascades, eye, focal_length, right, light_count, up, lamp_tile, forward, seconds,
        inverse_size, environment, volume
    }
    CascadeUniforms { to_sun, scales, x_offsets, y_offsets }
    VolumeUniforms { origin, inverse_unit, size, inverse_fade, row, slice, grid_start, grid_level, max_light, weight, inverse_depth }
    Environment { toward_sun, fog_density, sun, stars, ambient, zenith, horizon }
    SpecialisedLight { position, linear, colour, quadratic, inverse_radius_squared }
    PushConstants { centre, radius, colour, target, ambient_fill, submesh }
    SubmeshConstants {
        first_vertex, first_instance, copies, first_matrix, matrix_stride, weights, extras, influences,
        influence_count, morphs, morph_count
    }
    MaterialUniforms {
        emissive, modulates_emissive, specular_colour, specular_model, gloss, metalness, normal_scale, opacity,
        alpha_cutoff, shadow_cutoff, occlusion_strength, peak_height, maps, layers, cloud_height, is_billboard
    }
    LayerUniforms {
        colour, brightness, opacity, stretch, turbulence, shapes, scroll, spin, frames, frames_per_second, blend, switches
    }
    MapUniforms { u, uses_second_uv, v, is_present }
    MeshInstance { position, scale, rotation, tint, playback }
    SpecialisationConstants {
        debug_view, hdr, shadow_filter, sun_shadows, has_irradiance, has_clusters, has_spots, two_sided, surface_pass,
        has_maps, placement, alpha_to_coverage, is_specialised, specialised, has_crowd, is_linear, has_sky_picture, reflects,
        layer_count, layering
    }
    SpecialisedLighting { point_light_count, environment, point_lights }
    CullConstants {
        view_projection, eye, max_distance, size, lod_scale, impostor_scale, phase, instance_count, draw_count, level,
        depth_per_metre
    }
    CullModel { centre, first_instance, half_size, impostor_radius, lod_errors }
    CrowdConstants { count, tick, lag }
    Span { first_instance, first_member }
    CrowdLook { gait, prop, coats, first_playback, playbacks, bounce, ear_bend }
    Gait { height, hop_height, phase_per_tick }
    CullState { model, was_visible, bucket, slot }
    DrawTemplate { index_count, first_index, first_vertex, first_instance, copies, bucket }
}

fn rust_layout<T: Shared>(path: &str) -> Layout {
    let mut layout = Layout::new();
    T::flatten(path, 0, &mut layout);
    layout
}

fn glsl_layout(ty: &Type) -> Layout {
    let mut layout = Layout::new();
    flatten_glsl(ty, "", 0, &mut layout);
    layout
}

fn flatten_glsl(ty: &Type, path: &str, offset: usize, layout: &mut Layout) {
    match ty {
        Type::Scalar(scalar) => _ = layout.insert(offset, (path.to_owned(), scalar.clone())),
        Type::Vector(vector) => {
            let scalar = Type::Scalar(vector.scalar_ty.clone());
            (0..vector.nscalar as usize).for_each(|i| flatten_glsl(&scalar, path, offset + 4 * i, layout));
        }
        Type::Matrix(matrix) => {
            assert_eq!(matrix.axis_order, Some(MatrixAxisOrder::ColumnMajor), "{path}");
            let (column, stride) = (Type::Vector(matrix.vector_ty.clone()), matrix.stride.unwrap());
            (0..matrix.nvector as usize)
                .for_each(|i| flatten_glsl(&column, path, offset + stride * i, layout));
        }
        Type::Array(array) => {
            // Two elements of a runtime array are enough to show its stride.
            for i in 0..array.nelement.unwrap_or(2) as usize {
                flatten_glsl(
                    &array.element_ty,
                    &format!("{path}_{i}"),
                    offset + i * array.stride.unwrap(),
                    layout,
                );
            }
        }
        Type::Struct(block) => {
            for member in &block.members {
                let path = format!("{path}_{}", without_swizzle(member.name.as_ref().unwrap()));
                flatten_glsl(&member.ty, &path, offset + member.offset.unwrap(), layout);
            }
        }
        other => panic!("{path} is a {other}, which has no layout"),
    }
}

/// Where GLSL cannot use a vector, it declares `rotation_xy`, `SUN_X` and so on.
fn without_swizzle(name: &str) -> &str {
    let split = name.rsplit_once('_').filter(|(_, suffix)| suffix.chars().all(|c| "xyzw".contains(c)));
    split.map_or(name, |(stem, _)| stem)
}

fn assert_same(glsl: &Layout, rust: &Layout, shader: &str) {
    for offset in glsl.keys().chain(rust.keys()) {
        assert_eq!(glsl.get(offset), rust.get(offset), "{shader}, offset {offset}: GLSL (left) against Rust");
    }
}

fn variables(shader: Shader) -> Vec<Variable> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(shader.spirv)).unwrap();
    let (header, mut rest) = words.split_at(5);
    let mut kept = header.to_vec();
    while let Some(first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
        // spirq fails on expressions such as `!SHADOWS`, and they do not affect the interface.
        if first & 0xffff != spirq::spirv::Op::SpecConstantOp as u32 {
            kept.extend(instruction);
        }
    }
    let mut entry_points = ReflectConfig::new().spv(kept).ref_all_rscs(true).reflect().unwrap();
    entry_points.remove(0).vars
}

fn shaders() -> impl Iterator<Item = Shader> {
    let graphics = pipelines::ALL.iter().flat_map(|desc| std::iter::once(desc.vertex).chain(desc.fragment));
    graphics.chain(pipelines::ALL_COMPUTE.iter().copied())
}

/// Every variable of every shader, with the shader's name.
fn all_variables() -> impl Iterator<Item = (&'static str, Variable)> {
    shaders().flat_map(|shader| variables(shader).into_iter().map(move |variable| (shader.name, variable)))
}

#[test]
fn every_shader_belongs_to_a_listed_pipeline() {
    let files = std::fs::read_dir("shaders").unwrap().map(|entry| entry.unwrap().file_name());
    let files = files.map(|name| name.into_string().unwrap());
    let stages: BTreeSet<_> = files.filter(|name| !name.ends_with(".glsl")).collect();
    assert_eq!(stages, shaders().map(|shader| shader.name.to_owned()).collect());
}

#[test]
fn descriptor_bindings_and_their_buffers_match() {
    let mut seen = BTreeSet::new();
    for (shader, variable) in all_variables() {
        let Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } = variable else { continue };
        // A block without an instance name goes by its one member's.
        let name = name.filter(|name| !name.is_empty()).or_else(|| ty.as_struct()?.members[0].name.clone());
        let name = name.unwrap();
        let descriptor_type = match desc_ty {
            DescriptorType::UniformBuffer() => vk::DescriptorType::UNIFORM_BUFFER,
            DescriptorType::StorageBuffer(_) => vk::DescriptorType::STORAGE_BUFFER,
            DescriptorType::CombinedImageSampler() => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            DescriptorType::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
            DescriptorType::UniformTexelBuffer() => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            other => panic!("{shader}: no layout has a {other:?}"),
        };
        let set = match desc_bind.set() {
            0 if shader == "crowd.comp" => SetIndex::Crowd as usize,
            1 if shader.ends_with(".comp") => SetIndex::Culling as usize,
            set => set as usize,
        };
        let declared = BINDINGS[set].1[desc_bind.bind() as usize];
        assert_eq!(((name.as_str(), descriptor_type), nbind), (declared, 1), "{shader}, {desc_bind}");
        let array = format!("_{name}");
        let rust = match name.as_str() {
            "frame" => Some(rust_layout::<FrameUniforms>("")),
            "material" => Some(rust_layout::<MaterialUniforms>("")),
            "words" | "counts" | "draws" | "first_spans" => Some(rust_layout::<[u32; 2]>(&array)),
            "poses" => Some(rust_layout::<[Vec4; 2]>(&array)),
            "shadow_views" => Some(rust_layout::<[Mat4; 2]>(&array)),
            "pyramid" => Some(rust_layout::<[f32; 2]>(&array)),
            "sources" | "visible" | "posed" => Some(rust_layout::<[MeshInstance; 2]>(&array)),
            "members" | "instance_words" => Some(rust_layout::<[UVec4; 2]>(&array)),
            "spans" => Some(rust_layout::<[Span; 2]>(&array)),
            "looks" => Some(rust_layout::<[CrowdLook; 2]>(&array)),
            "models" => Some(rust_layout::<[CullModel; 2]>(&array)),
            "states" => Some(rust_layout::<[CullState; 2]>(&array)),
            "templates" => Some(rust_layout::<[DrawTemplate; 2]>(&array)),
            _ => None,
        };
        match rust {
            Some(rust) => assert_same(&glsl_layout(&ty), &rust, shader),
            None => assert!(!ty.is_struct(), "{shader}: `{name}` has no Rust struct here"),
        }
        seen.insert((set, desc_bind.bind()));
    }
    assert_eq!(seen.len(), BINDINGS.iter().map(|(_, bindings)| bindings.len()).sum::<usize>());
}

#[test]
fn push_constants_match() {
    let blocks: Vec<_> =
        all_variables().filter(|(_, it)| matches!(it, Variable::PushConstant { .. })).collect();
    assert!(!blocks.is_empty());
    for (shader, block) in blocks {
        let rust = if shader == "crowd.comp" {
            rust_layout::<CrowdConstants>("")
        } else if shader.ends_with(".comp") {
            rust_layout::<CullConstants>("")
        } else {
            rust_layout::<PushConstants>("")
        };
        assert_same(&glsl_layout(block.ty()), &rust, shader);
    }
}

#[test]
fn specialisation_constant_ids_match() {
    let mut rust = rust_layout::<SpecialisationConstants>("");
    for (path, _) in rust.values_mut() {
        *path = path.replacen("_specialised_", "_", 1)[1..].replace("environment_", "");
    }
    let mut seen = BTreeSet::new();
    let mut components = BTreeMap::new();
    for (shader, variable) in all_variables() {
        let Variable::SpecConstant { name, spec_id, ty: Type::Scalar(scalar) } = variable else { continue };
        let (name, offset) = (name.unwrap().to_lowercase(), 4 * spec_id as usize);
        let scalar = if scalar == ScalarType::Boolean { UINT } else { scalar };
        let glsl = (without_swizzle(&name).to_owned(), scalar);
        assert_eq!(Some(&glsl), rust.get(&offset), "{shader}, constant {spec_id}: GLSL (left) against Rust");
        components.entry(glsl.0).or_insert_with(BTreeMap::new).insert(offset, name);
        seen.insert(offset);
    }
    assert_eq!(seen, rust.into_keys().collect());
    for names in components.values() {
        assert!(names.values().is_sorted(), "x, y and z are out of order: {names:?}");
    }
}

/// The name and type of each input, or each output, by location.
fn stage_interface(shader: Shader, wants_inputs: bool) -> BTreeMap<u32, (String, Type)> {
    let located = variables(shader).into_iter().filter_map(|variable| match (variable, wants_inputs) {
        (Variable::Input { name, location, ty }, true) | (Variable::Output { name, location, ty }, false) => {
            Some((location.loc(), (name.unwrap(), ty)))
        }
        _ => None,
    });
    located.collect()
}

#[test]
fn vertex_attributes_match() {
    let glsl_type = |format| match format {
        vk::Format::R32_SFLOAT => "f32",
        vk::Format::R32G32_SFLOAT => "vec2<f32>",
        vk::Format::R32G32B32_SFLOAT => "vec3<f32>",
        vk::Format::R32G32B32A32_SFLOAT | vk::Format::R8G8B8A8_UNORM => "vec4<f32>",
        other => panic!("{other:?} has no GLSL type here"),
    };
    for desc in pipelines::ALL {
        let inputs = stage_interface(desc.vertex, true);
        let glsl = inputs.iter().map(|(&location, (name, ty))| (location, name.as_str(), ty.to_string()));
        let attributes = desc.vertex_layout.attributes.iter().zip(0..);
        let rust = attributes.map(|(it, location)| (location, it.name, glsl_type(it.format).to_owned()));
        assert_eq!(glsl.collect::<Vec<_>>(), rust.collect::<Vec<_>>(), "{}", desc.vertex.name);
    }
}

#[test]
fn vertex_outputs_match_fragment_inputs() {
    for desc in pipelines::ALL {
        let inputs = desc.fragment.map(|shader| stage_interface(shader, true)).unwrap_or_default();
        assert_eq!(stage_interface(desc.vertex, false), inputs, "{}", desc.name);
    }
}

/// MoltenVK does the same with each shader.
#[test]
#[ignore = "needs spirv-cross: scripts/test runs it"]
fn every_shader_translates_to_msl() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for shader in shaders() {
        std::fs::write(&file, shader.spirv).unwrap();
        let mut command = std::process::Command::new("spirv-cross");
        let output = command.args(["--msl", "--msl-version", "20200"]).arg(file.path()).output().unwrap();
        let [source, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success() && source.contains("main0("), "{}: {errors}", shader.name);
    }
}
