//! Turns snapshots into frames: the camera, the props, effects and the HUD. It holds no game rules.

mod breeds;
mod bunnies;
mod camera_rig;
mod cast;
mod colours;
mod context;
pub mod debug_draw;
mod draw;
mod effects;
mod fighters;
mod horde;
pub mod hud;
mod items;
mod level_lighting;
mod props;
mod soldier;
mod soldier_parts;
mod static_scene;
mod world;

use camera_rig::CameraRig;
pub use cast::Cast;
pub use context::{ViewContext, Viewpoint};
pub use draw::{empty_frame, place_bunnies};
use effects::Effects;
use soldier::Soldiers;
pub use static_scene::static_scene;

use crate::game::{Event, Interpolation, ModeView, PlayerId};
use crate::scene::{Camera, Frame};

/// The visual state that persists from tick to tick.
#[derive(Default)]
pub struct View {
    effects: Effects,
    recent_events: hud::RecentEvents,
    camera_rig: CameraRig,
    soldiers: Soldiers,
}

impl View {
    /// Advances by one tick. `watched` is the player that the camera follows.
    pub fn observe(&mut self, interpolation: Interpolation, events: &[Event], watched: Option<PlayerId>) {
        let me = watched.and_then(|id| interpolation.current.player(id));
        self.effects.observe(interpolation, events, me);
        self.recent_events.observe(interpolation.current, events, watched);
        self.camera_rig.observe(interpolation, me);
        self.soldiers.observe(interpolation.current, events);
    }

    pub fn camera(&self, context: &ViewContext) -> Camera {
        self.camera_rig.camera(
            context,
            self.effects.shake(),
            self.recent_events.killer.map(|killer| killer.id),
        )
    }

    /// Builds the frame, without its HUD.
    pub fn frame(&self, context: &ViewContext) -> Frame {
        let mut frame = empty_frame(context.level, self.camera(context));
        frame.seconds = context.interpolation.seconds();
        match &context.interpolation.current.mode {
            ModeView::Bunnyroids(wave) => bunnies::draw(&mut frame, wave, context),
            ModeView::Fighters(view) => fighters::draw(&mut frame, view, &self.soldiers, context),
            ModeView::Horde(view) => horde::draw(&mut frame, view, &self.soldiers, context),
            ModeView::Walking | ModeView::Flying => {}
        }
        // The classic game has no health or weapons to give.
        if !matches!(context.interpolation.current.mode, ModeView::Bunnyroids(_)) {
            items::draw(&mut frame, context);
        }
        self.effects.draw(&mut frame, context);
        frame
    }

    pub fn paint_hud(&self, painter: &egui::Painter, context: &ViewContext, options: &hud::HudOptions) {
        hud::paint(painter, context, &self.camera(context), &self.recent_events, options);
    }
}
