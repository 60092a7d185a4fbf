//! Draws what egui painted. Texture changes travel in the frame's own command buffer, so a new glyph
//! never waits for the GPU.

use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use egui::epaint::{ImageData, ImageDelta, Mesh, Primitive};
use egui::{Rect, TextureId, Vec2};

use super::buffer::Buffer;
use super::commands::{Commands, Use};
use super::descriptors::{Layouts, Set, SetKind};
use super::device::Device;
use super::image::{Image, ImageSpec, colour_mip, extent};
use super::owned::Owned;
use super::pipeline_spec::{Input, NOTHING};
use super::slot::SLOTS;
use super::upload::staged;
use crate::scene::Hud;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    /// In clip space.
    position: [f32; 2],
    uv: [f32; 2],
    colour: [u8; 4],
}

pub const HUD_VERTICES: Input = Input {
    stride: size_of::<Vertex>(),
    attributes: &[
        (vk::Format::R32G32_SFLOAT, offset_of!(Vertex, position)),
        (vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        (vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, colour)),
    ],
    ..NOTHING
};

struct Texture {
    set: Set,
    image: Image,
}

/// What one frame in flight uses. It is reused or freed once that frame's fence has been waited for.
struct FrameBuffers {
    vertices: Buffer,
    indices: Buffer,
    staging: Vec<Buffer>,
    retired: Vec<Texture>,
}

pub struct HudPainter {
    textures: HashMap<TextureId, Texture>,
    /// egui sends each change once, so changes wait here for a frame that is really drawn.
    changes: Vec<(TextureId, ImageDelta)>,
    freed: Vec<TextureId>,
    frames: Vec<FrameBuffers>,
    sampler: Owned<vk::Sampler>,
}

impl HudPainter {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let frame = |index| {
            let buffer = |what, usage| Buffer::mapped(device, &format!("slot {index}: hud {what}"), 0, usage);
            Ok(FrameBuffers {
                vertices: buffer("vertices", vk::BufferUsageFlags::VERTEX_BUFFER)?,
                indices: buffer("indices", vk::BufferUsageFlags::INDEX_BUFFER)?,
                staging: Vec::new(),
                retired: Vec::new(),
            })
        };
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        Ok(Self {
            textures: HashMap::new(),
            changes: Vec::new(),
            freed: Vec::new(),
            frames: (0..SLOTS).map(frame).collect::<Result<_>>()?,
            sampler: device.create("hud", &sampler)?,
        })
    }

    pub fn queue_changes(&mut self, hud: &Hud) {
        self.changes.extend(hud.new_textures.iter().cloned());
        self.freed.extend(&hud.freed_textures);
    }

    /// Records the queued texture changes. Call it outside any pass, after the slot's fence.
    pub fn upload(&mut self, commands: &Commands, layouts: &Layouts, slot: usize) -> Result<()> {
        let device = &self.sampler.device;
        let frame = &mut self.frames[slot];
        frame.staging.clear();
        frame.retired.clear();
        for (id, ImageDelta { image: ImageData::Color(patch), pos, .. }) in self.changes.drain(..) {
            let size = patch.size.map(|side| side as u32);
            if pos.is_none() {
                let name = format!("hud {id:?}");
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let image =
                    Image::new(device, &name, ImageSpec::new(size, vk::Format::R8G8B8A8_UNORM, usage))?;
                let set = layouts.allocate(SetKind::Texture, &name)?;
                set.point_at_image(0, image.view.raw, self.sampler.raw);
                frame.retired.extend(self.textures.insert(id, Texture { set, image }));
            }
            let texture = self.textures.get(&id).context("egui changed a texture that it never made")?;
            let [x, y] = pos.unwrap_or_default().map(|offset| offset as i32);
            let region = vk::BufferImageCopy::default()
                .image_subresource(colour_mip(0))
                .image_offset(vk::Offset3D { x, y, z: 0 })
                .image_extent(extent(size).into());
            let staging = staged(device, patch.as_raw())?;
            // A partial update has to keep the rest of the texture.
            let last_use = if pos.is_some() { Use::SAMPLED } else { Use::NOTHING };
            commands.copy_to_texture(&staging, &[region], &texture.image, last_use);
            frame.staging.push(staging);
        }
        Ok(())
    }

    /// Call it inside the HUD's pass, with its pipeline bound.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        layouts: &Layouts,
        slot: usize,
        hud: &Hud,
        size: [u32; 2],
    ) -> Result<()> {
        let meshes = || {
            hud.primitives.iter().filter_map(|clipped| match &clipped.primitive {
                Primitive::Mesh(mesh) => Some((clipped.clip_rect, mesh)),
                Primitive::Callback(_) => None,
            })
        };
        let pixels = Vec2::from(size.map(|side| side as f32));
        let frame = &mut self.frames[slot];
        frame.fill(meshes().map(|(_, mesh)| mesh), pixels / hud.pixels_per_point)?;
        commands.bind_vertices(frame.vertices.raw());
        commands.bind_indices(frame.indices.raw());
        let (mut indices, mut first_vertex) = (0..0, 0);
        for (clip, mesh) in meshes() {
            indices = indices.end..indices.end + mesh.indices.len() as u32;
            if let Some(texture) = self.textures.get(&mesh.texture_id) {
                commands.set_scissor(scissor(clip * hud.pixels_per_point, pixels));
                commands.bind_sets(layouts.pipeline.raw, SetKind::Texture as u32, &[texture.set.raw]);
                commands.draw_indexed(&indices, first_vertex, &(0..1));
            }
            first_vertex += mesh.vertices.len() as i32;
        }
        frame.retired.extend(self.freed.drain(..).filter_map(|id| self.textures.remove(&id)));
        Ok(())
    }
}

impl FrameBuffers {
    /// `screen` is in egui's points.
    fn fill<'a>(&mut self, meshes: impl Iterator<Item = &'a Mesh>, screen: Vec2) -> Result<()> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for mesh in meshes {
            indices.extend_from_slice(&mesh.indices);
            vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                position: (vertex.pos.to_vec2() * 2.0 / screen - Vec2::ONE).into(),
                uv: vertex.uv.into(),
                colour: vertex.color.to_array(),
            }));
        }
        self.vertices.write(&vertices)?;
        self.indices.write(&indices)
    }
}

/// The part of `clip` that is on the target. It may be empty, but never has a negative side or corner.
fn scissor(clip: Rect, target: Vec2) -> vk::Rect2D {
    let min = clip.min.to_vec2().round().clamp(Vec2::ZERO, target);
    let size = clip.max.to_vec2().round().clamp(min, target) - min;
    let offset = vk::Offset2D { x: min.x as i32, y: min.y as i32 };
    vk::Rect2D { offset, extent: extent([size.x as u32, size.y as u32]) }
}

#[test]
fn a_scissor_stays_on_the_target() {
    let sides = |clip| {
        let vk::Rect2D { offset, extent } = scissor(clip, Vec2::new(640.0, 360.0));
        (offset.x, offset.y, extent.width, extent.height)
    };
    assert_eq!(sides(Rect::EVERYTHING), (0, 0, 640, 360));
    assert_eq!(sides(Rect::NOTHING), (640, 360, 0, 0));
    assert_eq!(sides(Rect::from_x_y_ranges(-5.0..=10.4, 350.6..=400.0)), (0, 351, 10, 9));
}
