//! The top of the middle column: the bosses' bars, the stampede's warning and a banner. Also the banner of a victory.

use std::cmp::Reverse;
use std::f32::consts::PI;

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::run::{HudContext, Me, Run};
use crate::game::{EliteEvent, EliteView, Event, Stampede, TICK_RATE, ticks};
use crate::geom::flat;
use crate::rules::{Icon, Rank};
use crate::view::hud::icons::paint_icon;
use crate::view::hud::text::{fitted, text_width};
use crate::view::hud::widgets::{
    DANGER, GOLD, PALE, PANEL, arrowhead, bar, bearing, faded, fitted_label, glow, grouped, label, ribbon,
    square,
};

const MAX_BARS: usize = 2;
const BANNER_SECONDS: f32 = 3.5;
const VICTORY_SECONDS: f32 = 5.0;
const GAP: f32 = 4.0;

/// Stacks them from the top. The banner is left out if it would cover the crosshair.
pub fn paint(hud: &HudContext, me: Option<&Me>) -> Rect {
    let (column, enemies) = (hud.layout.column, &hud.run.rules.enemies);
    let mut covered = Rect::from_pos(column.center_top());
    let next_row = |covered: Rect, width: f32, height: f32| {
        let top = column.center_top() + vec2(0.0, covered.height() + GAP);
        Align2::CENTER_TOP.anchor_size(top, vec2(column.width().min(width), height))
    };
    let mut bosses: Vec<_> =
        hud.run.view.elites.iter().filter(|it| it.rank(&enemies[it.kind]) != Rank::Warren).collect();
    bosses.sort_by_key(|it| (Reverse(it.is_boss), it.id));
    for boss in bosses.into_iter().take(MAX_BARS) {
        let row = next_row(covered, if boss.is_boss { 520.0 } else { 380.0 }, 34.0);
        boss_bar(hud, boss, row);
        covered |= row;
    }
    if let Some(stampede) = hud.run.view.stampede {
        let row = next_row(covered, 280.0, 42.0);
        stampede_warning(hud, stampede, row);
        covered |= row;
    }
    let row = next_row(covered, f32::INFINITY, 38.0);
    let newest = hud
        .recent_events
        .within(BANNER_SECONDS)
        .rev()
        .find_map(|(event, fade)| Some((news(event, hud.run, me)?, fade)));
    if let Some(((icon, text), fade)) = newest
        && row.bottom() < hud.layout.screen.center().y - 14.0
    {
        banner(&faded(hud.painter, 6.0 * fade), row, icon, &text);
        covered |= row;
    }
    covered
}

fn boss_bar(hud: &HudContext, boss: &EliteView, row: Rect) {
    let (painter, def) = (hud.painter, &hud.run.rules.enemies[boss.kind]);
    painter.rect_filled(row, 6.0, PANEL.gamma_multiply(0.75));
    let inside = row.shrink2(vec2(9.0, 2.0));
    let mut notes = Vec::new();
    if def.fury.is_some_and(|after| boss.age >= ticks(after)) {
        notes.push("FURIOUS".to_owned());
    }
    if def.phases.len() > 1 {
        notes.push(format!("PHASE {}/{}", u32::from(boss.phase) + 1, def.phases.len()));
    }
    let notes = label(
        painter,
        inside.right_top() + vec2(0.0, 3.0),
        Align2::RIGHT_TOP,
        &notes.join("   "),
        12.0,
        GOLD,
    );
    fitted_label(
        painter,
        inside.with_max_x(notes.left() - 8.0),
        Align2::LEFT_TOP,
        &def.title,
        16.0,
        Color32::WHITE,
    );
    let gauge = Rect::from_x_y_ranges(inside.x_range(), row.bottom() - 13.0..=row.bottom() - 5.0);
    bar(painter, gauge, boss.health, DANGER);
    for phase in def.phases.iter().filter(|phase| phase.health < 1.0) {
        let mark = Rect::from_center_size(
            gauge.lerp_inside(vec2(phase.health, 0.5)),
            vec2(2.0, gauge.height() + 4.0),
        );
        painter.rect(mark, 0.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK), StrokeKind::Outside);
    }
}

/// The words for a direction in which up is ahead.
fn side(direction: Vec2) -> &'static str {
    match direction.x.atan2(-direction.y) / PI {
        turn if turn.abs() <= 0.25 => "ahead",
        turn if turn.abs() >= 0.75 => "behind",
        turn if turn < 0.0 => "to the left",
        _ => "to the right",
    }
}

fn stampede_warning(hud: &HudContext, stampede: Stampede, row: Rect) {
    let (painter, direction) = (hud.painter, bearing(hud.camera, stampede.at));
    let (heading, outline) = match stampede.starts_in {
        0 => ("STAMPEDE".to_owned(), Stroke::NONE),
        left => (format!("STAMPEDE IN {}", left.div_ceil(TICK_RATE)), Stroke::new(2.0, GOLD)),
    };
    painter.rect(row, 6.0, PANEL.gamma_multiply(0.85), outline, StrokeKind::Inside);
    paint_icon(painter, square(row.left_center() + vec2(24.0, 0.0), 30.0), Icon::Warning);
    let compass = row.right_center() - vec2(24.0, 0.0);
    painter.circle_stroke(compass, 15.0, Stroke::new(1.0, PALE.gamma_multiply(0.5)));
    arrowhead(painter, compass, direction, 20.0, GOLD);
    let text = row.shrink2(vec2(44.0, 3.0));
    fitted_label(painter, text, Align2::CENTER_TOP, &heading, 18.0, GOLD);
    let metres = flat(stampede.at - hud.camera.eye).length();
    let detail = format!("{} bunnies, {metres:.0} m {}", grouped(stampede.size), side(direction));
    fitted_label(painter, text, Align2::CENTER_BOTTOM, &detail, 13.0, Color32::WHITE);
}

/// The banner for an event, if it has one.
fn news(event: Event, run: Run, me: Option<&Me>) -> Option<(Icon, String)> {
    match event {
        Event::Announced { arrival } => Some((Icon::Bunny, run.rules.schedule[arrival].banner.clone())),
        Event::Elite { kind, what, .. } if run.rules.enemies[kind].rank != Rank::Warren => {
            let title = &run.rules.enemies[kind].title;
            match what {
                EliteEvent::Arrived => Some((Icon::Crown, format!("{title} is here!"))),
                EliteEvent::NewPhase => Some((Icon::Warning, format!("{title} has new tricks"))),
                EliteEvent::Enraged => Some((Icon::Flame, format!("{title} is furious!"))),
                EliteEvent::Destroyed => Some((Icon::Trophy, format!("{title} is beaten"))),
                EliteEvent::Grew => None,
            }
        }
        Event::Upgraded { who, upgrade } if who == me?.player.id => {
            let def = &run.rules.upgrades[upgrade];
            let weapon = &run.rules.weapons[def.gives?];
            let how = if def.needs.is_some() { "Evolved" } else { "New weapon" };
            Some((weapon.icon, format!("{how}: {}", weapon.title)))
        }
        _ => None,
    }
}

fn banner(painter: &Painter, row: Rect, icon: Icon, text: &str) {
    const PICTURE: f32 = 36.0;
    let (text, size) = fitted(painter, text, 24.0, row.width() - PICTURE - 12.0);
    let content =
        Rect::from_center_size(row.center(), vec2(PICTURE + text_width(painter, &text, size), row.height()));
    ribbon(painter, content, ((row.width() - content.width()) / 2.0).min(70.0));
    paint_icon(painter, square(content.left_center() + vec2(15.0, 0.0), 30.0), icon);
    label(painter, content.right_center(), Align2::RIGHT_CENTER, &text, size, Color32::WHITE);
}

/// It has gone by the time that the results come.
pub fn victory(hud: &HudContext) {
    let Some(seconds @ ..VICTORY_SECONDS) = hud.recent_events.seconds_since_win else { return };
    let painter = &faded(hud.painter, (4.0 * seconds).min(2.0 * (VICTORY_SECONDS - seconds)));
    let band = Rect::from_center_size(hud.layout.screen.lerp_inside(vec2(0.5, 0.2)), vec2(460.0, 116.0));
    ribbon(painter, band, 140.0);
    glow(painter, band.expand2(vec2(60.0, 0.0)), GOLD.gamma_multiply(0.3));
    let word = label(painter, band.center() - vec2(0.0, 14.0), Align2::CENTER_CENTER, "VICTORY!", 64.0, GOLD);
    for at in [word.left_center() - vec2(46.0, 0.0), word.right_center() + vec2(46.0, 0.0)] {
        paint_icon(painter, square(at, 60.0), Icon::Trophy);
    }
    let pops = format!("{} bunnies popped", grouped(hud.run.view.tally.kills));
    label(
        painter,
        band.center_bottom() - vec2(0.0, 10.0),
        Align2::CENTER_BOTTOM,
        &pops,
        20.0,
        Color32::WHITE,
    );
}
