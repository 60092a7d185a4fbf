//! One frame: what is written to its slot, and the commands that draw it.

use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::canvas::Canvas;
use super::commands::Commands;
use super::descriptors::Layouts;
use super::hud::HudPainter;
use super::look::Look;
use super::movers;
use super::scenery::Scenery;
use super::slot::Slot;
use super::statics::Statics;
use crate::render::baked::LightSource;
use crate::render::batches::{Batch, Batcher};
use crate::render::uniforms::Lens;
use crate::render::{Options, PASSES, Pass, Stats};
use crate::scene::{Frame, Instance, StaticScene};

/// Writes the frame's visible instances, sprites and lines.
pub fn fill(
    slot: &mut Slot,
    batcher: &mut Batcher,
    frame: &Frame,
    scene: &StaticScene,
    lens: &Lens,
    options: &Options,
) -> Result<()> {
    slot.sprites.write(&frame.sprites)?;
    slot.lines.write(&frame.line_ends)?;
    let count = frame.instances.iter().map(Vec::len).sum();
    if slot.instances.reserve::<Instance>(count)? {
        slot.instance_set.point_at_buffer(slot.instances.raw());
    }
    batcher.batches.clear();
    for (index, (prop, instances)) in scene.props.iter().zip(&frame.instances).enumerate() {
        batcher.add((index, prop), instances, lens, options, slot.instances.items(count));
    }
    Ok(())
}

pub struct Recording<'a> {
    pub frame: &'a Frame,
    pub lens: &'a Lens,
    pub batches: &'a [Batch],
    pub scenery: &'a Scenery,
    pub statics: &'a Statics,
    pub look: &'a Look,
    pub canvas: &'a Canvas,
    pub layouts: &'a Layouts,
    pub slot: &'a Slot,
    /// Which of the target's images to draw to.
    pub image: usize,
    pub is_new_scene: bool,
    pub light: LightSource,
}

impl Recording<'_> {
    pub fn record(&self, hud: &mut HudPainter, stats: &mut Stats) -> Result<()> {
        let Self { look, slot, .. } = *self;
        slot.pool.reset()?;
        let mut commands = Commands::primary(&look.passes.scene.device, slot.primary)?;
        slot.timestamps.start_frame(&commands);
        for pass in PASSES {
            let start = Instant::now();
            commands.labelled(pass.name(), |commands| self.pass(pass, commands, hud))?;
            slot.timestamps.end_pass(&commands, pass as usize);
            stats.cpu_ms[pass as usize] = start.elapsed().as_secs_f32() * 1e3;
        }
        stats.work = commands.end()?.work;
        Ok(())
    }

    fn pass(&self, pass: Pass, commands: &mut Commands, hud: &mut HudPainter) -> Result<()> {
        let Self { look, canvas, batches, scenery, slot, is_new_scene, .. } = *self;
        let sheet = &canvas.sheets[self.image];
        match pass {
            Pass::Shadows => {
                look.shadows.draw(commands, is_new_scene, batches, scenery, &look.pipelines, slot)
            }
            Pass::Scene => self.scene(commands)?,
            Pass::Upscale => canvas.upscale(commands, sheet),
            Pass::Hud => {
                hud.upload(commands, self.layouts, slot.index)?;
                commands.in_pass(&sheet.hud, vk::SubpassContents::INLINE, |commands| {
                    commands.bind_pipeline(&look.pipelines.hud);
                    hud.draw(commands, self.layouts, slot.index, &self.frame.hud, canvas.size)
                })?;
            }
        }
        Ok(())
    }

    /// Props go first, because they hide more of the level than it hides of them.
    fn scene(&self, commands: &mut Commands) -> Result<()> {
        let Self { look, scenery, slot, .. } = *self;
        let secondary = |buffer, name: &str, draw: &dyn Fn(&mut Commands)| {
            let pass = &look.passes.scene;
            let mut commands = Commands::secondary(&pass.device, buffer, pass.raw, self.canvas.scene_size)?;
            scenery.bind(&commands, &slot.frame_set, &slot.instance_set);
            commands.labelled(name, draw);
            commands.end()
        };
        let lit = &look.pipelines.lit[self.light as usize];
        let props = secondary(slot.props, "props", &|commands| {
            movers::draw_props(commands, self.batches, slot, scenery, lit)
        })?;
        let effects = secondary(slot.effects, "effects", &|commands| {
            movers::draw_effects(commands, self.frame, slot, scenery, &look.pipelines)
        })?;
        let level = self.statics.visible(scenery, self.lens, self.frame.light.fog, self.light);
        let secondaries: Vec<_> = std::iter::once(props).chain(level).chain([effects]).collect();
        let contents = vk::SubpassContents::SECONDARY_COMMAND_BUFFERS;
        commands.in_pass(&self.canvas.sheets[self.image].scene, contents, |commands| {
            commands.execute(&secondaries)
        });
        Ok(())
    }
}
