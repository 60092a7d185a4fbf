//! A scene's textures on the GPU, each with its descriptor set.

use std::collections::BTreeMap;

use anyhow::Result;
use ash::vk;

use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::image::Image;
use super::owned::Owned;
use super::upload;
use crate::assets::Texture;
use crate::render::Options;

pub struct Textures {
    by_name: BTreeMap<String, (DescriptorSet, Image)>,
    mipmapped: Owned<vk::Sampler>,
    /// For textures with one mip: a single texel, or an impostor atlas.
    nearest: Owned<vk::Sampler>,
}

impl Textures {
    pub fn new(layouts: &Layouts, options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let mipmapped = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            // Trilinear filtering reads eight texels, not four, which makes the empty benchmark frame a third
            // slower on lavapipe.
            .mipmap_mode(if device.is_cpu_class() && !options.anisotropy {
                vk::SamplerMipmapMode::NEAREST
            } else {
                vk::SamplerMipmapMode::LINEAR
            })
            .max_lod(vk::LOD_CLAMP_NONE)
            .anisotropy_enable(options.anisotropy && device.adapter.features.sampler_anisotropy == vk::TRUE)
            .max_anisotropy(device.adapter.limits.max_sampler_anisotropy.min(16.0));
        let mipmapped = Owned::new(device, "mipmapped", &mipmapped)?;
        let nearest = Owned::new(device, "nearest", &vk::SamplerCreateInfo::default())?;
        Ok(Self { by_name: BTreeMap::new(), mipmapped, nearest })
    }

    /// Uploads the texture on first use.
    pub fn descriptor_set(&mut self, layouts: &Layouts, texture: &Texture) -> Result<vk::DescriptorSet> {
        if !self.by_name.contains_key(&texture.name) {
            let set = layouts.allocate(SetIndex::Texture, &texture.name)?;
            let image = upload::texture(&layouts.pipeline.device, texture)?;
            set.write_image(
                0,
                image.view.raw,
                if texture.mips.len() > 1 { self.mipmapped.raw } else { self.nearest.raw },
            );
            self.by_name.insert(texture.name.clone(), (set, image));
        }
        Ok(self.by_name[&texture.name].0.raw)
    }
}
