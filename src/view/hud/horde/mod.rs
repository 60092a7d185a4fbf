//! The HUD of Horde. A part that paints in the field returns what it covers, and the markers then keep clear of that.

mod announcements;
mod build;
mod card;
mod layout;
mod markers;
mod offer;
mod run;
mod status;
mod team;
mod tutorial;
mod warnings;
mod weapon_bar;

pub use card::card_colour;
use egui::{Painter, Rect};
use layout::Layout;
pub use layout::{card_rects, reroll_rect};
use run::{HudContext, Me, Run};
pub use tutorial::Tutorial;

use super::options::HudOptions;
use super::players::{damage_indicators, health_panel, name_tags};
use super::recent_events::RecentEvents;
use super::weapons::HEALTH_WIDTH;
use crate::game::Outcome;
use crate::scene::Camera;
use crate::view::ViewContext;

pub fn paint(
    painter: &Painter,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    tutorial: &Tutorial,
    options: &HudOptions,
) {
    let snapshot = context.interpolation.current;
    let Some(run) = Run::of(snapshot, &context.level.rules) else { return };
    let layout = Layout::new(painter.clip_rect());
    let hud = &HudContext { painter, layout, run, context, camera, recent_events, options };
    if snapshot.outcome != Outcome::Playing {
        return announcements::victory(hud);
    }
    let me = context.player().and_then(|player| Some(Me { player, survivor: run.view.survivor(player.id)? }));
    match &me {
        Some(me) if options.shows_scoreboard => with_build(hud, me),
        Some(me) if options.is_paused_for_choice && !me.survivor.upgrades.offer.is_empty() => paused(hud, me),
        _ => in_play(hud, me.as_ref(), tutorial),
    }
}

fn in_play(hud: &HudContext, me: Option<&Me>, tutorial: &Tutorial) {
    name_tags(hud.painter, hud.context, hud.camera);
    let mut covered = vec![status::paint(hud), team::list(hud), announcements::paint(hud, me)];
    team::fallen_friends(hud);
    match me {
        Some(me) if me.player.is_alive() => {
            warnings::threats(hud);
            covered.extend(vitals(hud, me));
            let warning = warnings::hazard(hud, me);
            covered.extend([warning, status::chain(hud, me), offer::compact(hud, me)]);
            if hud.options.teaches {
                covered.push(tutorial.paint(hud, me, warning));
            }
        }
        Some(me) => covered.push(team::down_notice(hud, me)),
        None => {}
    }
    markers::paint(hud, covered);
}

/// The health and the weapons bear on the choice, so they stay if the cards leave them room.
fn paused(hud: &HudContext, me: &Me) {
    offer::large(hud, me);
    if reroll_rect(hud.layout.screen).bottom() < hud.layout.field.bottom() {
        health_panel(hud.painter, &me.player, hud.context);
        weapon_bar::paint(hud, me);
    }
}

/// The build takes the place of all that is in the middle.
fn with_build(hud: &HudContext, me: &Me) {
    status::paint(hud);
    let mut room = hud.layout.field.with_min_y(hud.layout.sidebar.top());
    if hud.run.view.survivors.len() > 1 {
        room.min.x = team::list(hud).right() + 8.0;
    }
    if me.player.is_alive() {
        vitals(hud, me);
    }
    if !build::paint(hud, me, room).intersects(hud.layout.sidebar) {
        offer::compact(hud, me);
    }
}

/// Returns the bounds of the health and of the weapons.
fn vitals(hud: &HudContext, me: &Me) -> [Rect; 2] {
    damage_indicators(hud.painter, &me.player, hud.context, hud.camera, hud.recent_events);
    health_panel(hud.painter, &me.player, hud.context);
    let Layout { screen, field, .. } = hud.layout;
    let health = screen.with_min_y(field.bottom()).with_max_x(screen.left() + HEALTH_WIDTH);
    [health, weapon_bar::paint(hud, me)]
}

#[cfg(test)]
mod tests;
