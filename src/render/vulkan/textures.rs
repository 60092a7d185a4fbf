//! A scene's textures on the GPU, each with its descriptor set.

use std::collections::BTreeMap;

use anyhow::Result;
use ash::vk;

use super::descriptors::{Layouts, Set, SetKind};
use super::image::Image;
use super::owned::Owned;
use super::upload;
use crate::assets::Texture;
use crate::render::Options;

pub struct Textures {
    by_name: BTreeMap<String, (Set, Image)>,
    mipmapped: Owned<vk::Sampler>,
    /// For what has a single level: one texel, or the impostors' sheet.
    nearest: Owned<vk::Sampler>,
}

impl Textures {
    pub fn new(layouts: &Layouts, options: &Options) -> Result<Self> {
        let device = &layouts.pipeline.device;
        let mipmapped = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            // Blending two mips costs a CPU device a third more for the whole frame.
            .mipmap_mode(if device.is_cpu_class() && !options.anisotropy {
                vk::SamplerMipmapMode::NEAREST
            } else {
                vk::SamplerMipmapMode::LINEAR
            })
            .max_lod(vk::LOD_CLAMP_NONE)
            .anisotropy_enable(options.anisotropy && device.adapter.features.sampler_anisotropy == vk::TRUE)
            .max_anisotropy(device.adapter.limits.max_sampler_anisotropy.min(16.0));
        let mipmapped = device.create("mipmapped", &mipmapped)?;
        let nearest = device.create("nearest", &vk::SamplerCreateInfo::default())?;
        Ok(Self { by_name: BTreeMap::new(), mipmapped, nearest })
    }

    /// Uploads the texture the first time that it is asked for.
    pub fn set(&mut self, layouts: &Layouts, texture: &Texture) -> Result<vk::DescriptorSet> {
        if !self.by_name.contains_key(&texture.name) {
            let set = layouts.allocate(SetKind::Texture, &texture.name)?;
            let image = upload::texture(&layouts.pipeline.device, texture)?;
            set.point_at_image(
                0,
                image.view.raw,
                if texture.mips.len() > 1 { self.mipmapped.raw } else { self.nearest.raw },
            );
            self.by_name.insert(texture.name.clone(), (set, image));
        }
        Ok(self.by_name[&texture.name].0.raw)
    }
}
