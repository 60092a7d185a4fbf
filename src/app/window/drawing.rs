//! One picture: the game, its HUD, the profiler and the menus.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use anyhow::Result;

use super::start::Starting;
use super::{App, overlay};
use crate::app::input::Action;
use crate::app::menus::{Situation, controls};
use crate::geom::Aabb;
use crate::render::{Capture, Options};
use crate::scene::{Frame, StaticScene};

impl App {
    pub(super) fn draw(&mut self) -> Result<()> {
        let started = Instant::now();
        let gpu = self.display.renderer.gpu().clone();
        let options = self.settings.options(&gpu, self.debug_view);
        let status = self.starting.as_ref().and_then(Starting::status);
        let (settings, mut choice) = (self.settings.clone(), None);
        let context = self
            .session
            .as_ref()
            .map(|session| (session, session.context(&self.input, &settings, options.shadows)));
        let mut frame =
            context.as_ref().map(|(session, context)| session.view.frame(context)).unwrap_or_default();
        if let Some(session) = &self.session {
            session.tools.draw(&mut frame, &session.world.loaded);
        }
        frame.hud = self.display.run_egui(|ui| {
            if let Some((session, context)) = &context {
                let hints =
                    self.menus.is_closed().then(|| controls(&session.launch, &self.labels, &settings));
                overlay::paint(ui.painter(), session, context, self.input.holds(Action::Table), hints);
            }
            self.profiler.paint(ui.painter(), &gpu, self.debug_view);
            let session = self.session.as_ref();
            let situation = Situation {
                settings: &mut self.settings,
                labels: &self.labels,
                gpu: &gpu,
                session,
                status: status.clone(),
            };
            choice = choice.take().or(self.menus.show(ui, situation));
        });
        self.profiler.note_view(started.elapsed());

        let scene = self.session.as_ref().map_or_else(empty_scene, |session| session.world.scene.clone());
        self.submit(&scene, &frame, &options)?;
        if let Some(choice) = choice {
            self.choose(choice);
        }
        Ok(())
    }

    fn submit(&mut self, scene: &Arc<StaticScene>, frame: &Frame, options: &Options) -> Result<()> {
        let capture =
            std::mem::take(&mut self.wants_capture).then(|| Capture::begin(Path::new("bunnyroids")));
        let cap = self.settings.frame_cap(self.display.renderer.gpu());
        self.display.present(scene, frame, options, cap)?;
        match capture.map(|capture| capture?.end()) {
            Some(Ok(path)) => self.menus.notices.tell(&format!("Captured {}", path.display())),
            Some(Err(error)) => self.menus.notices.warn(&error.to_string()),
            None => {}
        }
        self.profiler.note_renderer(&self.display.renderer);
        if let Some(saved_at) = self.session.as_mut().and_then(|session| session.saved_at.take()) {
            self.display.renderer.finish()?;
            log::info!("reloaded, and drawn {} ms after the save", saved_at.elapsed().as_millis());
        }
        Ok(())
    }
}

/// For the frames before anything has loaded.
fn empty_scene() -> Arc<StaticScene> {
    static EMPTY: LazyLock<Arc<StaticScene>> = LazyLock::new(|| {
        let bounds = Aabb::centred(glam::Vec3::ZERO, glam::Vec3::ONE);
        Arc::new(StaticScene {
            models: Vec::new(),
            chunks: Vec::new(),
            props: Vec::new(),
            light: Default::default(),
            toward_sun: None,
            bounds,
        })
    });
    EMPTY.clone()
}
