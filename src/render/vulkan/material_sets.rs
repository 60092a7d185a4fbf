//! A scene's materials on the GPU: a descriptor set for each, with its textures, samplers and uniform block.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::buffer::Buffer;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::device::Device;
use super::image::Image;
use super::owned::Owned;
use super::upload;
use crate::assets::{Filter, Map, Material, Sampler, Texture, Wrap};
use crate::render::Options;
use crate::render::materials::MaterialUniforms;

/// The largest `minUniformBufferOffsetAlignment` that a device may have.
const BLOCK_STRIDE: usize = 256;

pub struct MaterialSets {
    pub sets: Vec<DescriptorSet>,
    _blocks: Buffer,
    _images: Vec<Image>,
    _samplers: Vec<Owned<vk::Sampler>>,
}

impl MaterialSets {
    pub fn new(layouts: &Layouts, materials: &[Material], options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let size = size_of::<MaterialUniforms>();
        let mut bytes = vec![0; materials.len() * BLOCK_STRIDE];
        for (block, material) in bytes.chunks_mut(BLOCK_STRIDE).zip(materials) {
            block[..size].copy_from_slice(bytemuck::bytes_of(&MaterialUniforms::new(material)));
        }
        let blocks = upload::buffer(device, "materials", &bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        let (mut images, mut samplers, mut sets) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let white = Map::new(Texture::white().clone());
        for (index, material) in materials.iter().enumerate() {
            let name = material.colour_texture().map_or("untextured", |texture| &texture.name);
            let set = layouts.allocate(SetIndex::Material, name)?;
            for (map, binding) in material.maps().into_iter().zip(0..) {
                let Map { texture, sampler, .. } = map.unwrap_or(&white);
                let image =
                    get_or_add(images.entry(Arc::as_ptr(texture)), || upload::texture(device, texture))?;
                // One texel needs no filtering.
                let filter = if texture.mips()[0].len() == 4 { Filter::Nearest } else { sampler.filter };
                let key = (Sampler { filter, ..*sampler }, texture.mips().len() > 1);
                let sampler = get_or_add(samplers.entry(key), || create_sampler(device, key, options))?;
                set.write_image(binding, image.view.raw, sampler.raw);
            }
            set.write_buffer_range(
                Material::MAPS as u32,
                blocks.raw(),
                (index * BLOCK_STRIDE) as u64,
                size as u64,
            );
            sets.push(set);
        }
        Ok(Self {
            sets,
            _blocks: blocks,
            _images: images.into_values().collect(),
            _samplers: samplers.into_values().collect(),
        })
    }
}

fn get_or_add<'a, K: Ord, V>(
    entry: Entry<'a, K, V>,
    create: impl FnOnce() -> Result<V>,
) -> Result<&'a mut V> {
    Ok(match entry {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(create()?),
    })
}

fn create_sampler(
    device: &Arc<Device>,
    (Sampler { filter, wrap }, has_mips): (Sampler, bool),
    options: &Options,
) -> Result<Owned<vk::Sampler>> {
    let [u, v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
    });
    let is_linear = filter == Filter::Linear;
    let texel_filter = if is_linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let mut info = vk::SamplerCreateInfo::default().address_mode_u(u).address_mode_v(v);
    info = info.mag_filter(texel_filter).min_filter(texel_filter);
    if has_mips {
        // Trilinear filtering reads eight texels, not four, which makes the empty benchmark frame a third
        // slower on lavapipe.
        let is_trilinear = !device.is_cpu_class() || options.anisotropy;
        // Some devices blur magnified texels too once anisotropy is on.
        let is_anisotropic =
            is_linear && options.anisotropy && device.adapter.features.sampler_anisotropy == vk::TRUE;
        info = info
            .mipmap_mode(if is_trilinear {
                vk::SamplerMipmapMode::LINEAR
            } else {
                vk::SamplerMipmapMode::NEAREST
            })
            .max_lod(vk::LOD_CLAMP_NONE)
            .anisotropy_enable(is_anisotropic)
            .max_anisotropy(device.adapter.limits.max_sampler_anisotropy.min(16.0));
    }
    Owned::new(device, &format!("{filter:?} {wrap:?}"), &info)
}
