//! The parts of the HUD that only a team match has: the teams' scores, and where the flags are.

use egui::{Align2, Color32, Painter, Shape, Stroke, Vec2, vec2};
use glam::Vec3;

use super::players::team_colour;
use super::recent_events::RecentEvents;
use super::text::elided;
use super::widgets::{MARGIN, PALE, backed_label, direction_arrow, label, project_to_screen, with_backdrop};
use crate::game::{Event, FlagEvent, FlagView, MatchScore, PlayerView, Team};
use crate::scene::Camera;
use crate::view::ViewContext;

const NEWS_SECONDS: f32 = 3.0;

pub fn paint(
    painter: &Painter,
    score: MatchScore,
    flags: &[FlagView],
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
) {
    let me = context.player();
    with_backdrop(painter, 0.8, || {
        let corner = painter.clip_rect().min + Vec2::splat(MARGIN);
        let side = me.and_then(|me| {
            let role = if context.is_viewer(me.id) { "YOU ARE" } else { "WATCHING" };
            Some(format!("{role} {}, ", me.team?.name().to_uppercase()))
        });
        let caption = format!("{}FIRST TO {}", side.unwrap_or_default(), score.limit);
        let caption = label(painter, corner, Align2::LEFT_TOP, &caption, 13.0, PALE);
        let mut scores = egui::Rect::from_pos(corner + vec2(0.0, 16.0));
        for team in Team::ALL {
            let text = format!("{} {}  ", team.title(), score.teams[team as usize]);
            scores |= label(painter, scores.right_top(), Align2::LEFT_TOP, &text, 28.0, team_colour(team));
        }
        caption.union(scores)
    });
    for flag in flags {
        marker(painter, flag, me.as_ref(), flags, camera);
    }
    if let Some((text, team)) = news(painter, flags, context, recent_events) {
        let at = painter.clip_rect().center() - vec2(0.0, 80.0);
        backed_label(painter, at, Align2::CENTER_CENTER, &text, 22.0, team_colour(team));
    }
}

/// What has just happened to a flag, or else that the player has one.
fn news(
    painter: &Painter,
    flags: &[FlagView],
    context: &ViewContext,
    recent_events: &RecentEvents,
) -> Option<(String, Team)> {
    let me = context.player().map(|me| me.id).filter(|&id| context.is_viewer(id));
    let latest = recent_events.within(NEWS_SECONDS).rev().find_map(|(event, _)| {
        let Event::Flag { team, what, by } = event else { return None };
        let Some(by) = by else { return Some((format!("The {} flag is back", team.name()), team)) };
        let who =
            if Some(by) == me { "You".to_owned() } else { elided(painter, context.name_of(by), 22.0, 220.0) };
        let verb = match what {
            FlagEvent::Taken => "took",
            FlagEvent::Dropped => "dropped",
            FlagEvent::Returned => "returned",
            FlagEvent::Captured => "captured",
        };
        Some((format!("{who} {verb} the {} flag", team.name()), team))
    });
    let carried = flags.iter().find(|flag| me.is_some() && flag.carrier == me);
    let task =
        if flags.iter().any(FlagView::is_home) { "Take it home" } else { "Yours must be home to score" };
    latest.or(carried.map(|flag| (format!("You have the flag. {task}"), flag.team)))
}

/// Shows through walls. For a flag that the player carries, it shows where to take it.
fn marker(painter: &Painter, flag: &FlagView, me: Option<&PlayerView>, flags: &[FlagView], camera: &Camera) {
    let is_mine = me.is_some_and(|me| me.team == Some(flag.team));
    let is_carrying = |flag: &FlagView| me.is_some_and(|me| flag.carrier == Some(me.id));
    let verb = match (me.is_some(), is_mine, flag.is_home()) {
        _ if is_carrying(flag) => return,
        (false, ..) => flag.team.title(),
        (_, true, true) if flags.iter().any(is_carrying) => "Capture",
        (_, true, true) => "Defend",
        (_, true, false) => "Rescue",
        (_, false, _) if flag.carrier.is_some() => "Escort",
        (_, false, _) => "Take",
    };
    let colour = team_colour(flag.team);
    let Some(at) = project_to_screen(painter, camera, flag.position + Vec3::Y * 3.1) else {
        if verb != "Defend" {
            direction_arrow(painter, camera, flag.position, vec2(200.0, 150.0), 16.0, colour);
        }
        return;
    };
    let diamond = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|corner| at + corner * 7.0 - vec2(0.0, 24.0));
    painter.add(Shape::convex_polygon(diamond.to_vec(), colour, Stroke::new(1.5, Color32::BLACK)));
    // One label is above its diamond and one below, so that both can be read when the flags are in line.
    let (rise, anchor) =
        if flag.team == Team::Red { (34.0, Align2::CENTER_BOTTOM) } else { (14.0, Align2::CENTER_TOP) };
    with_backdrop(painter, 0.7, || label(painter, at - vec2(0.0, rise), anchor, verb, 13.0, colour));
}
