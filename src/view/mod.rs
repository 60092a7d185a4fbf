//! Snapshots to pictures: the camera, what moves, effects and the HUD. It knows no rules.

mod bunnies;
mod context;
mod effects;
mod eye;
mod fighters;
pub mod hud;
pub mod maker;
mod placing;
mod props;
mod scenery;
mod world;

pub use context::{ViewContext, Viewpoint};
use effects::Effects;
use eye::Eye;
pub use placing::{empty_frame, place_bunnies};
pub use scenery::static_scene;

use crate::game::{Event, ModeView, Moment, PlayerId};
use crate::scene::{Camera, Frame};

/// What the picture remembers from one tick to the next.
#[derive(Default)]
pub struct View {
    effects: Effects,
    news: hud::News,
    eye: Eye,
}

impl View {
    /// Takes in one tick.
    pub fn observe(&mut self, moment: Moment, events: &[Event], watched: Option<PlayerId>) {
        let me = watched.and_then(|id| moment.current.player(id));
        self.effects.observe(moment, events, me);
        self.news.observe(events, watched);
        self.eye.observe(moment, me);
    }

    pub fn camera(&self, context: &ViewContext) -> Camera {
        self.eye.camera(context, self.effects.shake(), self.news.killer)
    }

    /// The picture without its HUD.
    pub fn frame(&self, context: &ViewContext) -> Frame {
        let mut frame = empty_frame(context.level, self.camera(context));
        match &context.moment.current.mode {
            ModeView::Bunnyroids(wave) => bunnies::draw(&mut frame, wave, context),
            ModeView::Fighters(view) => fighters::draw(&mut frame, view, context),
            ModeView::Walking | ModeView::Flying => {}
        }
        self.effects.draw(&mut frame, context);
        frame
    }

    pub fn paint_hud(&self, painter: &egui::Painter, context: &ViewContext, shows_scoreboard: bool) {
        hud::paint(painter, context, &self.camera(context), &self.news, shows_scoreboard);
    }
}
