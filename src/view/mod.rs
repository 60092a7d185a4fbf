//! Turns snapshots into frames: the camera, the props, effects and the HUD. It holds no game rules.

mod aim_target;
mod battlefield;
mod breeds;
mod bunnies;
mod camera_rig;
mod cast;
mod celebration;
mod colours;
mod context;
pub mod debug_draw;
mod draw;
mod effects;
mod flags;
mod ground;
mod hands;
pub mod hud;
mod items;
mod level_lighting;
mod marks;
mod models;
mod modes;
mod movers;
mod platforms;
mod props;
mod rtin;
mod shots;
mod soldier;
mod soldier_parts;
mod static_scene;
mod water;
mod world;

pub use aim_target::aim_target;
use battlefield::{Elites, Hazards};
use camera_rig::CameraRig;
pub use cast::Cast;
pub use context::{ViewContext, Viewpoint};
pub use draw::{empty_frame, place_bunnies};
use effects::Effects;
use hands::Hands;
pub use marks::mark_ahead;
use modes::{Battlefield, Style};
pub use movers::hide_movers;
use soldier::Soldiers;
pub use static_scene::static_scene;

use crate::game::{Event, Interpolation, Outcome, PlayerId, PlayerView};
use crate::rules::Rules;
use crate::scene::{Camera, Frame};

/// The visual state that persists from tick to tick.
#[derive(Default)]
pub struct View {
    effects: Effects,
    recent_events: hud::RecentEvents,
    tutorial: hud::Tutorial,
    camera_rig: CameraRig,
    soldiers: Soldiers,
    hands: Hands,
    elites: Elites,
    hazards: Hazards,
}

impl View {
    /// Advances by one tick. `watched` is the player that the camera follows.
    pub fn observe(
        &mut self,
        interpolation: Interpolation,
        events: &[Event],
        watched: Option<PlayerId>,
        rules: &Rules,
    ) {
        let me = watched.and_then(|id| interpolation.current.player(id));
        self.effects.observe(interpolation, events, me, rules);
        self.recent_events.observe(interpolation.current, events, watched);
        self.tutorial.observe(interpolation.current, watched, rules);
        self.camera_rig.observe(interpolation, me);
        self.soldiers.observe(interpolation.current, events);
        self.hands.observe(interpolation.current, events, rules);
        if let Some(field) = Battlefield::of(interpolation.current, rules) {
            self.elites.observe(field);
            self.hazards.observe(field, interpolation.current);
        }
    }

    pub fn camera(&self, context: &ViewContext) -> Camera {
        self.camera_among_movers(&ViewContext {
            level: &context.interpolation.placed(context.level),
            ..*context
        })
    }

    /// The context's level has its movers placed already.
    fn camera_among_movers(&self, context: &ViewContext) -> Camera {
        self.camera_rig.camera(
            context,
            self.effects.shake(),
            self.recent_events.killer.map(|killer| killer.id),
        )
    }

    /// Builds the frame, without its HUD.
    pub fn frame(&self, context: &ViewContext) -> Frame {
        let context = &ViewContext { level: &context.interpolation.placed(context.level), ..*context };
        let mut frame = empty_frame(context.level, self.camera_among_movers(context));
        frame.seconds = context.interpolation.seconds();
        if let Some(crowd) = context.interpolation.current.crowd() {
            draw::add_crowd(&mut frame, context, crowd);
        }
        movers::draw(&mut frame, context);
        self.draw_players(&mut frame, context);
        modes::draw(&mut frame, context);
        if let Some(field) = Battlefield::of(context.interpolation.current, &context.level.rules) {
            self.elites.draw(&mut frame, field, context);
            self.hazards.draw(&mut frame, field, context);
            battlefield::draw_zones(&mut frame, field.zones, context);
            battlefield::draw_carrots(&mut frame, field.carrots, context);
        }
        let muzzles = self.hands.muzzles(&frame.camera, context);
        shots::draw(&mut frame, &muzzles, context);
        let style = Style::of(&context.interpolation.current.mode);
        if style.shows_items {
            items::draw(&mut frame, context);
        }
        self.effects.draw(&mut frame, &muzzles, context);
        if style.has_closing_camera && context.interpolation.current.outcome == Outcome::Won {
            celebration::draw(&mut frame, self.camera_rig.seconds_over(context), context);
        }
        frame
    }

    fn draw_players(&self, frame: &mut Frame, context: &ViewContext) {
        let (snapshot, me) = (context.interpolation.current, context.player().filter(PlayerView::is_alive));
        let style = Style::of(&snapshot.mode);
        let is_playing = snapshot.outcome == Outcome::Playing;
        let hidden = if is_playing || !style.has_closing_camera { me.map(|me| me.id) } else { None };
        for player in context.interpolation.players().filter(|it| Some(it.id) != hidden) {
            let distance = context.level.body.eye_at(player.position).distance(frame.camera.eye);
            if style.soldier_clearance.is_some_and(|clearance| distance > clearance) {
                self.soldiers.draw(frame, &player, self.hands.shouldered(&player, context), context);
            }
        }
        if let Some(me) = me
            && is_playing
            && style.is_armed
        {
            self.hands.draw(frame, &me, context);
        }
    }

    pub fn paint_hud(&self, painter: &egui::Painter, context: &ViewContext, options: &hud::HudOptions) {
        let context = &ViewContext { level: &context.interpolation.placed(context.level), ..*context };
        let camera = self.camera_among_movers(context);
        water::paint_tint(painter, camera.eye, context.level);
        modes::paint_hud(painter, context, &camera, &self.recent_events, &self.tutorial, options);
        hud::marks::paint(painter, context, &camera, &options.lobby);
    }

    /// How hard a pad should shake, from 0 to 1.
    pub fn rumble(&self) -> f32 {
        self.effects.rumble()
    }

    pub fn has_finished_tutorial(&self) -> bool {
        self.tutorial.is_finished()
    }
}

#[cfg(test)]
mod tests;
