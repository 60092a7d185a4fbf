//! A game that is drawn off screen, through the same renderer as the window.

use std::path::Path;
use std::sync::Arc;

use crate::game::Command;
use crate::render::Options;
use crate::scene::{Camera, Frame, Hud, StaticScene};
use crate::session::Local;
use crate::view::{Cast, View, ViewContext, Viewpoint, hud, static_scene};

pub struct OffScreenGame {
    pub scene: Arc<StaticScene>,
    game: Local,
    view: View,
    /// `None` for the player's first-person view.
    camera: Option<Viewpoint>,
    egui: egui::Context,
}

impl OffScreenGame {
    pub fn new(game: Local, camera: Option<Viewpoint>) -> Self {
        let cast = Cast::new(game.bunny(), game.interpolation(1.0).current);
        let scene = Arc::new(static_scene(&game.loaded_level().level, &cast));
        Self { scene, game, view: View::default(), camera, egui: egui::Context::default() }
    }

    /// The files that the game was loaded from.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let bunny = self.game.bunny().into_iter().flat_map(|bunny| bunny.bundle.provenance.read());
        self.game.loaded_level().level.bundle.provenance.read().chain(bunny)
    }

    /// A player who is not the autopilot stands still.
    pub fn step(&mut self) {
        let aim = self.game.interpolation(1.0).current.player(0).map(|me| me.aim).unwrap_or_default();
        let events = self.game.step(Command::aiming(aim));
        let (watched, level) = (self.camera.is_none().then_some(0), &self.game.loaded_level().level);
        self.view.observe(self.game.interpolation(1.0), &events, watched, &level.rules);
    }

    /// It has a HUD if `hud_size` is given.
    pub fn frame(&self, options: &Options, hud_size: Option<[u32; 2]>) -> Frame {
        let context = ViewContext {
            interpolation: self.game.interpolation(1.0),
            level: &self.game.loaded_level().level,
            roster: self.game.roster(),
            viewpoint: self.camera.unwrap_or(Viewpoint::Player { id: 0, aim: None }),
            field_of_view: Camera::default().field_of_view,
            has_sun_shadows: options.shadows && self.scene.toward_sun.is_some(),
            reduced_motion: false,
        };
        let hud = hud_size.map(|size| {
            let paint =
                |ui: &mut egui::Ui| self.view.paint_hud(ui.painter(), &context, &hud::HudOptions::default());
            Hud::new(&self.egui, self.egui.run_ui(hud::input_without_window(size), paint))
        });
        Frame { hud: hud.unwrap_or_default(), ..self.view.frame(&context) }
    }
}
