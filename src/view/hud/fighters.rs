//! The HUD of Rocket Fighters.

use egui::{Align2, Color32, Painter, Rect, Stroke, vec2};
use glam::Vec3;

use super::options::HudOptions;
use super::players::{colour, damage_indicators, health_panel, name_tags};
use super::recent_events::{MAX_EVENT_AGE, RecentEvents};
use super::text::elided;
use super::weapons::{loaded, weapon_slots};
use super::widgets::{
    DANGER, GOLD, MARGIN, PALE, backed_label, bar, clock_time, label, project_to_screen, stat, with_backdrop,
};
use super::{scoreboard, teams};
use crate::game::{Event, MatchView, Outcome, PlayerId, PlayerView, TICK_RATE};
use crate::scene::Camera;
use crate::view::ViewContext;

/// In points, for a name of size 16. Two fit in the kill feed, beside the clock of the narrowest window.
const FEED_NAME_WIDTH: f32 = 105.0;

pub fn paint(
    painter: &Painter,
    view: &MatchView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    let snapshot = context.interpolation.current;
    if snapshot.outcome == Outcome::Finished {
        return scoreboard::paint(painter, view.score(), context, options);
    }
    name_tags(painter, context, camera);
    let seconds = view.ticks_left.div_ceil(TICK_RATE);
    stat(painter, Align2::CENTER_TOP, "TIME", &clock_time(seconds * TICK_RATE), Color32::WHITE);
    kill_feed(painter, context, recent_events);
    if view.kind.has_teams() {
        teams::paint(painter, view.score(), &view.flags, context, camera, recent_events);
    } else if let Some(me) = context.player() {
        let rank = 1 + snapshot.players.iter().filter(|other| other.score.frags > me.score.frags).count();
        let caption = format!("FRAGS, PLACE {rank} OF {}", snapshot.players.len());
        stat(
            painter,
            Align2::LEFT_TOP,
            &caption,
            &format!("{} / {}", me.score.frags, view.score_limit),
            GOLD,
        );
    }
    if let Some(me) = context.player() {
        damage_indicators(painter, &me, context, camera, recent_events);
        if me.is_alive() {
            health_panel(painter, &me, context);
            reload_bar(painter, &me, context);
            weapon_slots(painter, &me, context, options);
        } else {
            death_notice(painter, &me, context, camera, recent_events);
        }
    }
    if options.shows_scoreboard {
        scoreboard::paint(painter, view.score(), context, options);
    }
}

fn kill_feed(painter: &Painter, context: &ViewContext, recent_events: &RecentEvents) {
    let deaths = recent_events.within(MAX_EVENT_AGE).rev().filter_map(|(event, fade)| match event {
        Event::Died { victim, by, fell, .. } => Some((victim, by, fell, (5.0 * fade).min(1.0))),
        _ => None,
    });
    for (row, (victim, by, fell, opacity)) in deaths.take(5).enumerate() {
        let width = FEED_NAME_WIDTH + (painter.clip_rect().width() - 760.0).max(0.0) / 4.0;
        let name = |id: PlayerId| (elided(painter, context.name_of(id), 16.0, width), colour(context, id));
        let verb = |verb: &str| (verb.to_owned(), PALE);
        let words = match (victim == by, fell) {
            (true, true) => vec![name(victim), verb("fell")],
            (true, false) => vec![name(victim), verb("blew up")],
            (false, true) => vec![name(by), verb("knocked off"), name(victim)],
            (false, false) => vec![name(by), verb("fragged"), name(victim)],
        };
        let corner = painter.clip_rect().right_top() + vec2(-MARGIN, MARGIN + 23.0 * row as f32);
        with_backdrop(painter, opacity, || {
            let mut line = Rect::from_pos(corner);
            for (text, colour) in words.into_iter().rev() {
                let at = line.left_top() - vec2(5.0, 0.0);
                line |= label(painter, at, Align2::RIGHT_TOP, &text, 16.0, colour.gamma_multiply(opacity));
            }
            line
        });
    }
}

/// Says who it was, and rings where they stood, even behind a wall.
fn death_notice(
    painter: &Painter,
    me: &PlayerView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
) {
    let line = |below: f32, text: &str, size| {
        let at = painter.clip_rect().center() + vec2(0.0, below);
        backed_label(painter, at, Align2::CENTER_CENTER, text, size, Color32::WHITE);
    };
    let is_my_death =
        |(event, _): (Event, f32)| matches!(event, Event::Died { victim, .. } if victim == me.id);
    // A fighter also waits to spawn after joining, or changing sides.
    if !recent_events.within(context.level.rules.fighters.respawn_delay + 0.5).any(is_my_death) {
        return;
    }
    let is_viewer = context.is_viewer(me.id);
    let Some(killer) = recent_events.killer else {
        return line(
            130.0,
            if is_viewer { "You did that yourself" } else { "They did that themselves" },
            26.0,
        );
    };
    line(130.0, &format!("Fragged by {}", elided(painter, context.name_of(killer.id), 26.0, 400.0)), 26.0);
    let offset = killer.position - me.position;
    let height = match offset.y {
        2.0.. if is_viewer => ", above you",
        2.0.. => ", above them",
        ..-2.0 if is_viewer => ", below you",
        ..-2.0 => ", below them",
        _ => "",
    };
    line(160.0, &format!("From {:.0} m{height}, with {} health left", offset.length(), killer.health), 16.0);
    if let Some(at) = project_to_screen(painter, camera, killer.position + Vec3::Y) {
        let radius =
            (0.8 * painter.clip_rect().height() / killer.position.distance(camera.eye)).clamp(18.0, 110.0);
        painter.circle_stroke(at, radius, Stroke::new(3.0, DANGER));
    }
}

/// One weapon fires at a time, so the wait for any of them is shown under the crosshair.
fn reload_bar(painter: &Painter, me: &PlayerView, context: &ViewContext) {
    if let Some((weapon, _)) = me.inventory.used_slots().find(|(_, slot)| slot.cooldown > 0) {
        let gauge = Rect::from_center_size(painter.clip_rect().center() + vec2(0.0, 28.0), vec2(40.0, 3.0));
        bar(painter, gauge, loaded(me, weapon, context), GOLD);
    }
}
