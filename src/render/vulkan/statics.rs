//! The level and the sky, recorded once into secondary command buffers, as display lists once were.
//!
//! The camera and the lights are in each slot's uniform buffer, so neither is a reason to record again.

use anyhow::Result;
use ash::vk;
use glam::Vec3;

use super::command_pool::CommandPool;
use super::commands::{Commands, Recorded};
use super::look::Look;
use super::pipelines::Lit;
use super::scenery::Scenery;
use super::slot::Slot;
use crate::render::baked::LightSource;
use crate::render::uniforms::{DrawConstants, Lens};

/// One slot's recordings.
pub struct Statics {
    /// By [`LightSource`]: every chunk, and the sky.
    recordings: Vec<(Vec<Recorded>, Recorded)>,
    _pool: CommandPool,
}

impl Statics {
    pub fn record(scenery: &Scenery, look: &Look, slot: &Slot, size: [u32; 2]) -> Result<Self> {
        let device = &look.passes.scene.device;
        let pool = CommandPool::new(device, "static secondaries")?;
        let record = |name: &str, draw: &dyn Fn(&mut Commands)| {
            let buffer = pool.allocate(name, vk::CommandBufferLevel::SECONDARY)?;
            let mut commands = Commands::secondary(device, buffer, look.passes.scene.raw, size)?;
            scenery.bind(&commands, &slot.frame_set, &scenery.instances);
            commands.push(scenery.layout, DrawConstants { colour: Vec3::splat(0.4), ..Default::default() });
            commands.labelled(name, draw);
            commands.end()
        };
        let chunk = |lit: &Lit, index: usize| {
            record(&format!("static chunk {index}"), &|commands| {
                for (model, copies) in &scenery.chunks[index] {
                    let mesh = &scenery.models[*model];
                    commands.bind_pipeline(if mesh.two_sided { &lit.two_sided } else { &lit.surface });
                    commands.labelled(&mesh.name, |commands| scenery.draw(commands, mesh, copies));
                }
            })
        };
        let everything = |lit: &Lit| {
            let chunks = (0..scenery.chunks.len()).map(|index| chunk(lit, index));
            let sky = record("sky", &|commands| {
                commands.bind_pipeline(&lit.sky);
                commands.draw(0..3, 1, 1);
            });
            Ok((chunks.collect::<Result<_>>()?, sky?))
        };
        Ok(Self {
            recordings: look.pipelines.lit.iter().map(everything).collect::<Result<_>>()?,
            _pool: pool,
        })
    }

    pub fn count(&self) -> u64 {
        self.recordings.iter().map(|(chunks, _)| chunks.len() as u64 + 1).sum()
    }

    /// The chunks in view, then the sky. Small and near go first, so that they hide the ground and the far.
    pub fn visible(
        &self,
        scenery: &Scenery,
        lens: &Lens,
        fog: f32,
        light: LightSource,
    ) -> impl Iterator<Item = Recorded> {
        let eye = lens.camera.eye;
        let forward = lens.camera.aim.direction();
        let (chunks, sky) = &self.recordings[light as usize];
        let chunks = scenery.scene.chunks.iter().map(|chunk| chunk.bounds).zip(chunks);
        let seen = chunks.filter(|(bounds, _)| {
            // A wide box just behind the eye is outside none of the frustum's sides.
            let is_ahead = |corner: Vec3| (corner - eye).dot(forward) > 0.0;
            bounds.corners().into_iter().any(is_ahead)
                && lens.frustum.sees_box(*bounds)
                && bounds.distance_to(eye) < fog
        });
        let mut seen: Vec<_> =
            seen.map(|(bounds, chunk)| (bounds.distance_to(eye) + bounds.size().length(), *chunk)).collect();
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        seen.into_iter().map(|(_, chunk)| chunk).chain([*sky])
    }
}
