//! Draws what egui painted, with `egui-ash-renderer`.

use std::sync::Arc;

use anyhow::Result;
use egui::epaint::Primitive;
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{Options, RenderMode, Renderer};

use super::command_pool::CommandPool;
use super::commands::Commands;
use super::device::Device;
use super::image::extent;
use super::passes::Passes;
use super::slot::SLOTS;
use crate::render::Work;
use crate::scene::Hud;

/// The crate's renderer holds the allocator, so it goes before the pool, which holds the device.
pub struct HudPainter {
    renderer: Renderer<GpuAllocator>,
    uploads: CommandPool,
    freed: Vec<egui::TextureId>,
}

impl HudPainter {
    /// It also works in any later HUD pass for the same target.
    pub fn new(device: &Arc<Device>, passes: &Passes, srgb_framebuffer: bool) -> Result<Self> {
        let options = Options { in_flight_frames: SLOTS, srgb_framebuffer, ..Options::default() };
        let mode = RenderMode::RenderPass(passes.hud.raw);
        let renderer =
            Renderer::with_gpu_allocator(device.allocator.clone(), device.raw.clone(), mode, options)?;
        Ok(Self { renderer, uploads: CommandPool::new(device, "hud uploads")?, freed: Vec::new() })
    }

    /// Textures change only when a new glyph or picture appears, so waiting for the GPU is affordable.
    pub fn update_textures(&mut self, hud: &Hud) -> Result<()> {
        let pool = self.uploads.0.raw;
        let device = &self.uploads.0.device;
        if !hud.new_textures.is_empty() || !self.freed.is_empty() {
            device.wait_idle()?;
        }
        for id in self.freed.drain(..) {
            self.renderer.free_texture(id)?;
        }
        for (id, change) in &hud.new_textures {
            self.renderer.set_texture(device.queue, pool, *id, change)?;
        }
        self.freed.extend(&hud.freed_textures);
        Ok(())
    }

    pub fn draw(&mut self, commands: &mut Commands, hud: &Hud, size: [u32; 2]) -> Result<()> {
        for clipped in &hud.primitives {
            if let Primitive::Mesh(mesh) = &clipped.primitive {
                commands.work += Work { draw_calls: 1, triangles: mesh.indices.len() as u64 / 3 };
            }
        }
        Ok(self.renderer.cmd_draw(commands.raw, extent(size), hud.pixels_per_point, &hud.primitives)?)
    }
}
