//! A scene's materials on the GPU: a descriptor set for each, with its textures, samplers and uniform block.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use indexmap::IndexMap;
use indexmap::map::Entry;

use super::buffer::Buffer;
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::device::Device;
use super::image::Image;
use super::owned::Owned;
use super::upload::Uploader;
use crate::assets::{Filter, Map, Material, Sampler, Texture, Wrap};
use crate::render::materials::MaterialUniforms;
use crate::scene::SkyPicture;

/// 256 is the largest `minUniformBufferOffsetAlignment` that a device may have.
const BLOCK_STRIDE: usize = size_of::<MaterialUniforms>().next_multiple_of(256);

/// Textures on the GPU, by the address of each, which its entry keeps from being used again.
pub type Images = IndexMap<usize, (Arc<Texture>, Arc<Image>)>;

/// What is uploaded, once for a scene.
pub struct MaterialData {
    materials: Vec<Material>,
    blocks: Arc<Buffer>,
    pub images: Arc<Images>,
    /// White if the sky has none.
    pub sky_picture: Arc<Image>,
}

/// Each of a material's maps, with white for those that it lacks.
fn maps_of(material: &Material) -> [Map; Material::MAPS] {
    material.maps().map(|map| map.cloned().unwrap_or_else(|| Map::new(Texture::white().clone())))
}

impl MaterialData {
    /// It uploads only the textures that are not `resident`.
    pub fn new(
        uploader: &mut Uploader,
        materials: Vec<Material>,
        sky: Option<&SkyPicture>,
        resident: &Images,
    ) -> Result<Self> {
        let mut bytes = vec![0; materials.len() * BLOCK_STRIDE];
        for (block, material) in bytes.chunks_mut(BLOCK_STRIDE).zip(&materials) {
            block[..size_of::<MaterialUniforms>()]
                .copy_from_slice(bytemuck::bytes_of(&MaterialUniforms::new(material)));
        }
        let blocks = uploader.buffer("materials", &bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        let mut images = IndexMap::new();
        let mut upload = |texture: Arc<Texture>| {
            let address = Arc::as_ptr(&texture).addr();
            let entry = get_or_add(images.entry(address), || match resident.get(&address) {
                Some(shared) => Ok(shared.clone()),
                None => uploader.texture(&texture).map(|image| (texture, image)),
            });
            entry.map(|(_, image)| image.clone())
        };
        materials.iter().flat_map(maps_of).try_for_each(|map| upload(map.texture).map(drop))?;
        let sky_picture = upload(sky.map_or(Texture::white(), |sky| &sky.0).clone())?;
        Ok(Self { materials, blocks, images: Arc::new(images), sky_picture })
    }
}

/// What depends on the options too.
pub struct MaterialSets {
    pub sets: Vec<DescriptorSet>,
    _samplers: Vec<Owned<vk::Sampler>>,
}

impl MaterialSets {
    pub fn new(layouts: &Layouts, data: &MaterialData, anisotropy: bool) -> Result<Self> {
        let (mut samplers, mut sets) = (IndexMap::new(), Vec::new());
        for (index, material) in data.materials.iter().enumerate() {
            let name = material.colour_texture().map_or("untextured", |texture| &texture.name);
            let set = layouts.allocate(SetIndex::Material, name)?;
            for (Map { texture, sampler, .. }, binding) in maps_of(material).into_iter().zip(0..) {
                // One texel needs no filtering.
                let filter = if texture.mips()[0].len() == 4 { Filter::Nearest } else { sampler.filter };
                let key = (Sampler { filter, ..sampler }, texture.mips().len() > 1);
                let sampler =
                    get_or_add(samplers.entry(key), || create_sampler(layouts.device(), key, anisotropy))?;
                set.write_image(binding, data.images[&Arc::as_ptr(&texture).addr()].1.view.raw, sampler.raw);
            }
            let (offset, size) = ((index * BLOCK_STRIDE) as u64, size_of::<MaterialUniforms>() as u64);
            set.write_buffer_range(Material::MAPS as u32, data.blocks.raw(), offset, size);
            sets.push(set);
        }
        Ok(Self { sets, _samplers: samplers.into_values().collect() })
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
    anisotropy: bool,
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
        let is_trilinear = !device.is_cpu_class() || anisotropy;
        // Some devices blur magnified texels too once anisotropy is on.
        let is_anisotropic =
            is_linear && anisotropy && device.adapter.features.sampler_anisotropy == vk::TRUE;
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
