//! The four descriptor set layouts and the pipeline layout, which every pipeline shares.
//!
//! Instances have a set of their own because their buffer grows, and rewriting a set invalidates every
//! command buffer that binds it.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vk::DescriptorType as Type;

use super::device::Device;
use super::owned::Owned;
use crate::render::uniforms::PushConstants;

pub const SHADER_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

/// The `set` number in the shaders.
#[derive(Clone, Copy)]
pub enum SetIndex {
    /// The frame's uniforms, and the two shadow maps.
    Frame = 0,
    Instances = 1,
    /// The HUD uses only its first binding.
    Material = 2,
    /// The vertex streams, and the frame's poses.
    Deformation = 3,
}

/// A binding's name in the shaders, and its type.
type Binding = (&'static str, Type);

/// Each set's debug name and bindings, indexed by set number and then by binding number.
pub const BINDINGS: [(&str, &[Binding]); 4] = [
    (
        "frame",
        &[
            ("frame", Type::UNIFORM_BUFFER),
            ("static_shadow_map", Type::COMBINED_IMAGE_SAMPLER),
            ("dynamic_shadow_map", Type::COMBINED_IMAGE_SAMPLER),
        ],
    ),
    ("instances", &[("instances", Type::STORAGE_BUFFER)]),
    (
        "material",
        &[
            ("colour_texture", Type::COMBINED_IMAGE_SAMPLER),
            ("opacity_texture", Type::COMBINED_IMAGE_SAMPLER),
            ("emissive_texture", Type::COMBINED_IMAGE_SAMPLER),
            ("normal_texture", Type::COMBINED_IMAGE_SAMPLER),
            ("specular_texture", Type::COMBINED_IMAGE_SAMPLER),
            ("material", Type::UNIFORM_BUFFER),
        ],
    ),
    ("deformation", &[("words", Type::STORAGE_BUFFER), ("poses", Type::STORAGE_BUFFER)]),
];

pub struct Layouts {
    pub pipeline: Owned<vk::PipelineLayout>,
    sets: Vec<Owned<vk::DescriptorSetLayout>>,
    _shadow_sampler: Owned<vk::Sampler>,
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        // The border depth is 0, the far plane, so everything outside a shadow map is lit.
        let shadow_sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_BORDER)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let shadow_sampler = Owned::new(device, "shadow", &shadow_sampler)?;
        // Without `mutableComparisonSamplers`, as on some Macs, it has to be part of the layout.
        let immutable = [shadow_sampler.raw];
        let sets = BINDINGS.iter().enumerate().map(|(set, (name, bindings))| {
            let binding =
                vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(SHADER_STAGES);
            let bindings = bindings.iter().zip(0..).map(|(&(_, ty), i)| {
                let binding = binding.binding(i).descriptor_type(ty);
                let is_shadow_map = set == SetIndex::Frame as usize && ty == Type::COMBINED_IMAGE_SAMPLER;
                if is_shadow_map { binding.immutable_samplers(&immutable) } else { binding }
            });
            let bindings: Vec<_> = bindings.collect();
            Owned::new(device, name, &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings))
        });
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let raw: Vec<_> = sets.iter().map(|set| set.raw).collect();
        let constants = [vk::PushConstantRange::default()
            .stage_flags(SHADER_STAGES)
            .size(size_of::<PushConstants>() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&raw).push_constant_ranges(&constants);
        Ok(Self {
            pipeline: Owned::new(device, "shared pipeline layout", &info)?,
            sets,
            _shadow_sampler: shadow_sampler,
        })
    }

    pub fn allocate(&self, index: SetIndex, name: &str) -> Result<DescriptorSet> {
        let device = &self.pipeline.device;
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

    pub fn write_image(&self, binding: u32, view: vk::ImageView, sampler: vk::Sampler) {
        let info = [vk::DescriptorImageInfo {
            sampler,
            image_view: view,
            image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }];
        self.write(binding, vk::WriteDescriptorSet::default().image_info(&info));
    }

    fn write(&self, binding: u32, write: vk::WriteDescriptorSet) {
        let write =
            write.dst_set(self.raw).dst_binding(binding).descriptor_type(self.bindings[binding as usize].1);
        // SAFETY: no pending command buffer binds the set.
        unsafe { self.pool.device.raw.update_descriptor_sets(&[write], &[]) };
    }
}
