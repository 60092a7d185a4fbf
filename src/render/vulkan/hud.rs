//! Draws egui's meshes. Texture updates are recorded in the frame's own command buffer, so a new glyph never
//! waits for the GPU.

use std::collections::HashMap;

use anyhow::{Context, Result};
use ash::vk;
use egui::epaint::{ImageData, ImageDelta, Mesh, Primitive};
use egui::{Rect, TextureId, Vec2};

use super::cached::DeletionQueue;
use super::commands::{CommandEncoder, ImageState};
use super::descriptors::{DescriptorSet, Layouts, SetIndex};
use super::frame_resources::FrameResources;
use super::image::{Image, ImageDesc, colour_mip, extent};
use super::upload::staging_buffer;
use crate::scene::Hud;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct HudVertex {
    /// In clip space.
    pub position: [f32; 2],
    pub uv: [f32; 2],
    pub colour: [u8; 4],
}

struct HudTexture {
    set: DescriptorSet,
    image: Image,
}

#[derive(Default)]
pub struct HudRenderer {
    textures: HashMap<TextureId, HudTexture>,
    /// egui sends each update once, so updates are kept across skipped frames.
    updates: Vec<(TextureId, ImageDelta)>,
    freed: Vec<TextureId>,
}

impl HudRenderer {
    pub fn queue_texture_updates(&mut self, hud: &Hud) {
        self.updates.extend(hud.new_textures.iter().cloned());
        self.freed.extend(&hud.freed_textures);
    }

    /// Fills the frame's HUD vertex and index buffers. `size` is the output's, in pixels.
    pub fn write_meshes(resources: &mut FrameResources, hud: &Hud, size: [u32; 2]) -> Result<()> {
        let size_in_points = Vec2::from(size.map(|side| side as f32)) / hud.pixels_per_point;
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (_, mesh) in meshes(hud) {
            indices.extend_from_slice(&mesh.indices);
            vertices.extend(mesh.vertices.iter().map(|vertex| HudVertex {
                position: (vertex.pos.to_vec2() * 2.0 / size_in_points - Vec2::ONE).into(),
                uv: vertex.uv.into(),
                colour: vertex.color.to_array(),
            }));
        }
        resources.hud_vertices.write(&vertices)?;
        resources.hud_indices.write(&indices)
    }

    /// Records the queued texture updates. Call it outside any render pass.
    pub fn upload_textures(
        &mut self,
        commands: &CommandEncoder,
        layouts: &Layouts,
        retired: &mut DeletionQueue,
    ) -> Result<()> {
        let device = layouts.device();
        for (id, ImageDelta { image: ImageData::Color(patch), pos, .. }) in self.updates.drain(..) {
            let size = patch.size.map(|side| side as u32);
            if pos.is_none() {
                let name = format!("hud {id:?}");
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let image =
                    Image::new(device, &name, ImageDesc::new(size, vk::Format::R8G8B8A8_UNORM, usage))?;
                let set = layouts.image_set(&name, image.view.raw, image.view.raw)?;
                retired.push(self.textures.insert(id, HudTexture { set, image }));
            }
            let texture = self.textures.get(&id).context("egui changed a texture that it never made")?;
            let [x, y] = pos.unwrap_or_default().map(|offset| offset as i32);
            let region = vk::BufferImageCopy::default()
                .image_subresource(colour_mip(0))
                .image_offset(vk::Offset3D { x, y, z: 0 })
                .image_extent(extent(size).into());
            let staging = staging_buffer(device, patch.as_raw())?;
            // A partial update has to keep the rest of the texture.
            let old_state = if pos.is_some() { ImageState::SAMPLED } else { ImageState::UNDEFINED };
            commands.copy_to_texture(&staging, &[region], &texture.image, old_state);
            retired.push(staging);
        }
        Ok(())
    }

    /// Call it inside the HUD's render pass, with its pipeline bound.
    pub fn draw(
        &self,
        commands: &mut CommandEncoder,
        layouts: &Layouts,
        resources: &FrameResources,
        hud: &Hud,
        size: [u32; 2],
    ) {
        let size = Vec2::from(size.map(|side| side as f32));
        commands.bind_vertex_buffer(resources.hud_vertices.raw());
        commands.bind_index_buffer(resources.hud_indices.raw());
        let (mut indices, mut first_vertex) = (0..0, 0);
        for (clip, mesh) in meshes(hud) {
            indices = indices.end..indices.end + mesh.indices.len() as u32;
            if let Some(texture) = self.textures.get(&mesh.texture_id) {
                commands.set_scissor(scissor(clip * hud.pixels_per_point, size));
                commands.bind_descriptor_sets(layouts.pipeline.raw, SetIndex::Material, &[texture.set.raw]);
                commands.draw_indexed(&indices, first_vertex, &(0..1));
            }
            first_vertex += mesh.vertices.len() as i32;
        }
    }

    /// Call it after `draw`: egui may use a texture in the frame that frees it.
    pub fn retire_freed_textures(&mut self, retired: &mut DeletionQueue) {
        self.freed.drain(..).for_each(|id| retired.push(self.textures.remove(&id)));
    }
}

/// Each mesh, with its clip rectangle.
fn meshes(hud: &Hud) -> impl Iterator<Item = (Rect, &Mesh)> {
    hud.primitives.iter().filter_map(|clipped| match &clipped.primitive {
        Primitive::Mesh(mesh) => Some((clipped.clip_rect, mesh)),
        Primitive::Callback(_) => None,
    })
}

/// `clip`, clamped to the output. It may be empty, but never has a negative offset or extent.
fn scissor(clip: Rect, output: Vec2) -> vk::Rect2D {
    let min = clip.min.to_vec2().round().clamp(Vec2::ZERO, output);
    let size = clip.max.to_vec2().round().clamp(min, output) - min;
    let offset = vk::Offset2D { x: min.x as i32, y: min.y as i32 };
    vk::Rect2D { offset, extent: extent([size.x as u32, size.y as u32]) }
}

#[test]
fn a_scissor_is_clamped_to_the_output() {
    let sides = |clip| {
        let vk::Rect2D { offset, extent } = scissor(clip, Vec2::new(640.0, 360.0));
        (offset.x, offset.y, extent.width, extent.height)
    };
    assert_eq!(sides(Rect::EVERYTHING), (0, 0, 640, 360));
    assert_eq!(sides(Rect::NOTHING), (640, 360, 0, 0));
    assert_eq!(sides(Rect::from_x_y_ranges(-5.0..=10.4, 350.6..=400.0)), (0, 351, 10, 9));
}
