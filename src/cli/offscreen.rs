//! A game that is drawn off screen, through the same renderer as the window.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::game::{Command, LoadedLevel, PlayerId};
use crate::irradiance::Tracer;
use crate::render::Options;
use crate::scene::{Camera, Frame, Hud, IrradianceVolume, StaticScene};
use crate::session::{Simulation, TickCost};
use crate::view::{Cast, View, ViewContext, Viewpoint, hud, static_scene};

pub struct OffScreenGame {
    pub scene: Arc<StaticScene>,
    /// Traced for the first frame that needs it.
    irradiance: OnceCell<Option<Arc<IrradianceVolume>>>,
    pub simulation: Simulation,
    view: View,
    /// `None` for the first-person view of `player`.
    camera: Option<Viewpoint>,
    player: PlayerId,
    egui: egui::Context,
}

fn scene_of(simulation: &Simulation) -> Arc<StaticScene> {
    let cast = Cast::new(simulation.bunny(), simulation.interpolation(1.0).current);
    Arc::new(static_scene(&simulation.loaded_level().level, &cast))
}

impl OffScreenGame {
    pub fn new(simulation: Simulation, camera: Option<Viewpoint>) -> Self {
        let player = match &simulation {
            Simulation::Replay(playback) => playback.default_followed(),
            other => other.me(),
        };
        let (scene, player) = (scene_of(&simulation), player.unwrap_or_default());
        Self {
            scene,
            irradiance: OnceCell::new(),
            simulation,
            view: View::default(),
            camera,
            player,
            egui: egui::Context::default(),
        }
    }

    /// The files that the game was loaded from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let bunny = self.simulation.bunny().into_iter().flat_map(|bunny| bunny.bundle.provenance.read());
        self.simulation.loaded_level().level.bundle.provenance.read().chain(bunny)
    }

    /// Call it before the first step. A replay must have `steps_after` more ticks.
    pub fn advance_to(&mut self, tick: u32, steps_after: u32) -> Result<()> {
        let loaded = self.simulation.loaded_level().clone();
        let Simulation::Replay(playback) = &mut self.simulation else {
            return (0..tick).try_for_each(|_| self.step().map(drop));
        };
        let (length, needed) = (playback.length(), tick.saturating_add(steps_after));
        ensure!(
            needed <= length,
            "the replay has only {length} ticks, and this needs {needed}; start earlier or draw fewer frames"
        );
        if !playback.seek_and_wait(tick) {
            log::warn!("these rules do not give the recorded game, so its crowd is thinned");
        }
        self.rebuild_scene_if_reloaded(&loaded);
        Ok(())
    }

    fn rebuild_scene_if_reloaded(&mut self, before: &Arc<LoadedLevel>) {
        if !Arc::ptr_eq(before, self.simulation.loaded_level()) {
            (self.scene, self.irradiance) = (scene_of(&self.simulation), OnceCell::new());
        }
    }

    /// A player who is not the autopilot stands still.
    pub fn step(&mut self) -> Result<TickCost> {
        let Self { simulation, player, .. } = self;
        let aim = simulation.interpolation(1.0).current.player(*player).map(|me| me.aim).unwrap_or_default();
        let (loaded, started) = (simulation.loaded_level().clone(), Instant::now());
        let events = simulation.step(Command::aiming(aim))?;
        self.rebuild_scene_if_reloaded(&loaded);
        let Self { simulation, player, .. } = self;
        let (watched, level) = (self.camera.is_none().then_some(*player), &simulation.loaded_level().level);
        self.view.observe(simulation.interpolation(1.0), &events, watched, &level.rules);
        Ok(simulation.tick_cost(started.elapsed()))
    }

    /// As `Frame::irradiance` takes it. Unlike a window, this waits for it, so that a picture is always the same.
    pub fn irradiance(&self, options: &Options) -> Option<(Arc<IrradianceVolume>, f32)> {
        let trace = || Tracer::new(&self.scene).trace(&|| true).map(Arc::new);
        let is_traced = options.shadows && self.scene.baked_light.is_none();
        Some((is_traced.then(|| self.irradiance.get_or_init(trace).clone())??, 1.0))
    }

    /// It has a HUD if `hud_size` is given.
    pub fn frame(&self, options: &Options, hud_size: Option<[u32; 2]>) -> Frame {
        let context = ViewContext {
            interpolation: self.simulation.interpolation(1.0),
            level: &self.simulation.loaded_level().level,
            roster: self.simulation.roster(),
            viewpoint: self.camera.unwrap_or(Viewpoint::Player { id: self.player, aim: None }),
            field_of_view: Camera::default().field_of_view,
            has_sun_shadows: options.shadows && self.scene.toward_sun.is_some(),
            reduced_motion: false,
        };
        let hud = hud_size.map(|size| {
            let paint =
                |ui: &mut egui::Ui| self.view.paint_hud(ui.painter(), &context, &hud::HudOptions::default());
            Hud::new(&self.egui, self.egui.run_ui(hud::input_without_window(size), paint))
        });
        Frame {
            hud: hud.unwrap_or_default(),
            irradiance: self.irradiance(options),
            ..self.view.frame(&context)
        }
    }
}
