//! The descriptor set layouts, and the pipeline layouts: one for all graphics, one for the crowd, and one for all
//! other compute.
//!
//! Instances have a set of their own because their buffer grows, and rewriting a set invalidates every
//! command buffer that binds it.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::DescriptorType as Type;

use super::buffer::Buffer;
use super::device::Device;
use super::owned::Owned;
use crate::assets::Material;
use crate::render::crowd::CrowdConstants;
use crate::render::culling::CullConstants;
use crate::render::uniforms::PushConstants;

pub const GRAPHICS_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

/// The `set` number in the shaders, except for the last two.
#[derive(Clone, Copy)]
pub enum SetIndex {
    Frame = 0,
    Instances = 1,
    /// The HUD and post-processing use it for their images.
    Material = 2,
    /// What places a vertex: the vertex streams, the poses and the shadow views.
    Deformation = 3,
    /// Set 1 of a compute shader.
    Culling = 4,
    /// Set 0 of the crowd's compute shader.
    Crowd = 5,
}

/// A binding's name in the shaders, and its type.
type Binding = (&'static str, Type);

const STORAGE: Type = Type::STORAGE_BUFFER;
const TEXTURE: Type = Type::COMBINED_IMAGE_SAMPLER;

/// Each set's debug name and bindings, indexed by [`SetIndex`] and then by binding number.
pub const BINDINGS: [(&str, &[Binding]); 6] = [
    (
        "frame",
        &[
            ("frame", Type::UNIFORM_BUFFER),
            ("clusters", Type::STORAGE_IMAGE),
            ("light_texels", Type::UNIFORM_TEXEL_BUFFER),
            ("shadow_maps", TEXTURE),
            ("lamp_atlas", TEXTURE),
            ("irradiance_nodes", TEXTURE),
            ("irradiance_bricks", TEXTURE),
            ("sky_picture", TEXTURE),
        ],
    ),
    ("instances", &[("instance_words", STORAGE)]),
    (
        "material",
        &[
            ("colour_texture", TEXTURE),
            ("opacity_texture", TEXTURE),
            ("emissive_texture", TEXTURE),
            ("normal_texture", TEXTURE),
            ("specular_texture", TEXTURE),
            ("occlusion_texture", TEXTURE),
            ("material", Type::UNIFORM_BUFFER),
        ],
    ),
    ("deformation", &[("words", STORAGE), ("poses", STORAGE), ("shadow_views", STORAGE)]),
    (
        "culling",
        &[
            ("sources", STORAGE),
            ("models", STORAGE),
            ("templates", STORAGE),
            ("states", STORAGE),
            ("counts", STORAGE),
            ("draws", STORAGE),
            ("visible", STORAGE),
            ("pyramid", STORAGE),
            ("depth_buffer", TEXTURE),
        ],
    ),
    (
        "crowd",
        &[
            ("members", STORAGE),
            ("spans", STORAGE),
            ("first_spans", STORAGE),
            ("looks", STORAGE),
            ("posed", STORAGE),
        ],
    ),
];

pub struct Layouts {
    pub pipeline: Owned<vk::PipelineLayout>,
    pub compute: Owned<vk::PipelineLayout>,
    pub crowd: Owned<vk::PipelineLayout>,
    sets: Vec<Owned<vk::DescriptorSetLayout>>,
    pub nearest_sampler: Owned<vk::Sampler>,
    pub linear_sampler: Owned<vk::Sampler>,
    /// It wraps round the horizon, and reads mips.
    pub sky_sampler: Owned<vk::Sampler>,
    _shadow_sampler: Owned<vk::Sampler>,
    /// Fills a material set's last binding, where there is no material.
    unused_block: Buffer,
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let sampler = |filter, address_mode| {
            let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
            info.address_mode_u(address_mode).address_mode_v(address_mode).address_mode_w(address_mode)
        };
        // The border depth is 0, the far plane, so everything outside a shadow map is lit.
        let shadow_sampler = sampler(vk::Filter::LINEAR, vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let shadow_sampler = Owned::new(device, "shadow", &shadow_sampler)?;
        let sets = (0..BINDINGS.len()).map(|set| set_layout(device, set, shadow_sampler.raw));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let layout = |name, indices: &[SetIndex], stages, size: usize| {
            let raw: Vec<_> = indices.iter().map(|&index| sets[index as usize].raw).collect();
            let constants = [vk::PushConstantRange::default().stage_flags(stages).size(size as u32)];
            Owned::new(
                device,
                name,
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&raw).push_constant_ranges(&constants),
            )
        };
        use SetIndex::*;
        let clamped = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let sky_sampler = sampler(vk::Filter::LINEAR, clamped).address_mode_u(vk::SamplerAddressMode::REPEAT);
        let sky_sampler = sky_sampler.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        Ok(Self {
            pipeline: layout(
                "graphics",
                &[Frame, Instances, Material, Deformation],
                GRAPHICS_STAGES,
                size_of::<PushConstants>(),
            )?,
            compute: layout(
                "compute",
                &[Frame, Culling],
                vk::ShaderStageFlags::COMPUTE,
                size_of::<CullConstants>(),
            )?,
            crowd: layout("crowd", &[Crowd], vk::ShaderStageFlags::COMPUTE, size_of::<CrowdConstants>())?,
            sets,
            nearest_sampler: Owned::new(device, "nearest", &sampler(vk::Filter::NEAREST, clamped))?,
            linear_sampler: Owned::new(device, "linear", &sampler(vk::Filter::LINEAR, clamped))?,
            sky_sampler: Owned::new(device, "sky", &sky_sampler)?,
            _shadow_sampler: shadow_sampler,
            unused_block: Buffer::mapped(device, "unused block", 0, vk::BufferUsageFlags::UNIFORM_BUFFER)?,
        })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.pipeline.device
    }

    pub fn allocate(&self, index: SetIndex, name: &str) -> Result<DescriptorSet> {
        let device = self.device();
        let bindings = BINDINGS[index as usize].1;
        let sizes: Vec<_> =
            bindings.iter().map(|&(_, ty)| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let pool = Owned::new(
            device,
            name,
            &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
        )?;
        let layouts = [self.sets[index as usize].raw];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
        // SAFETY: the pool was sized for this layout.
        let raw = unsafe { device.raw.allocate_descriptor_sets(&info) }?[0];
        device.name(raw, name);
        Ok(DescriptorSet { raw, bindings, pool })
    }

    /// A set whose first bindings are these buffers.
    pub fn buffer_set(&self, index: SetIndex, name: &str, buffers: &[&Buffer]) -> Result<DescriptorSet> {
        let set = self.allocate(index, name)?;
        buffers.iter().zip(0..).for_each(|(buffer, binding)| set.write_buffer(binding, buffer.raw()));
        Ok(set)
    }

    /// A material set with `first` as its colour texture, and `rest` as all the others.
    pub fn image_set(&self, name: &str, first: vk::ImageView, rest: vk::ImageView) -> Result<DescriptorSet> {
        let set = self.allocate(SetIndex::Material, name)?;
        // Unread bindings may stay unwritten, but lavapipe 22 crashes on them.
        for binding in 0..Material::MAPS as u32 {
            set.write_image(binding, if binding == 0 { first } else { rest }, self.linear_sampler.raw);
        }
        set.write_buffer(Material::MAPS as u32, self.unused_block.raw());
        Ok(set)
    }
}

fn set_layout(
    device: &Arc<Device>,
    set: usize,
    shadow_sampler: vk::Sampler,
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let ((name, bindings), is_frame) = (BINDINGS[set], set == SetIndex::Frame as usize);
    let stages = match set {
        _ if is_frame => GRAPHICS_STAGES | vk::ShaderStageFlags::COMPUTE,
        _ if set >= SetIndex::Culling as usize => vk::ShaderStageFlags::COMPUTE,
        _ if set == SetIndex::Material as usize => GRAPHICS_STAGES,
        _ => vk::ShaderStageFlags::VERTEX,
    };
    // Without `mutableComparisonSamplers`, as on some Macs, it has to be part of the layout.
    let immutable = [shadow_sampler];
    let bindings = bindings.iter().zip(0..).map(|(&(name, ty), i)| {
        // A driver prepares each binding for each stage that may read it.
        let is_for_fragments = name == "sky_picture" || name.ends_with("_texture") && i > 0;
        let stages = if is_for_fragments { vk::ShaderStageFlags::FRAGMENT } else { stages };
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        let binding = binding.binding(i).descriptor_type(ty);
        if ["shadow_maps", "lamp_atlas"].contains(&name) {
            binding.immutable_samplers(&immutable)
        } else {
            binding
        }
    });
    Owned::new(
        device,
        name,
        &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings.collect::<Vec<_>>()),
    )
}

/// There are few sets and they live long, so each has its own pool and is freed with it.
pub struct DescriptorSet {
    pub raw: vk::DescriptorSet,
    bindings: &'static [Binding],
    pool: Owned<vk::DescriptorPool>,
}

impl DescriptorSet {
    pub fn write_buffer(&self, binding: u32, buffer: vk::Buffer) {
        self.write_buffer_range(binding, buffer, 0, vk::WHOLE_SIZE);
    }

    pub fn write_buffer_range(&self, binding: u32, buffer: vk::Buffer, offset: u64, range: u64) {
        let info = [vk::DescriptorBufferInfo { buffer, offset, range }];
        self.write(binding, vk::WriteDescriptorSet::default().buffer_info(&info));
    }

    pub fn write_texel_buffer(&self, binding: u32, view: vk::BufferView) {
        self.write(binding, vk::WriteDescriptorSet::default().texel_buffer_view(&[view]));
    }

    pub fn write_image(&self, binding: u32, view: vk::ImageView, sampler: vk::Sampler) {
        let image_layout = match self.bindings[binding as usize].1 {
            Type::STORAGE_IMAGE => vk::ImageLayout::GENERAL,
            _ => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        };
        let info = [vk::DescriptorImageInfo { sampler, image_view: view, image_layout }];
        self.write(binding, vk::WriteDescriptorSet::default().image_info(&info));
    }

    fn write(&self, binding: u32, write: vk::WriteDescriptorSet) {
        let write =
            write.dst_set(self.raw).dst_binding(binding).descriptor_type(self.bindings[binding as usize].1);
        // SAFETY: no pending command buffer binds the set.
        unsafe { self.pool.device.raw.update_descriptor_sets(&[write], &[]) };
    }
}
