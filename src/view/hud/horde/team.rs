//! The other players: their health, and reviving those who have fallen.

use egui::{Align2, Color32, Rect, Vec2, vec2};
use glam::Vec3;

use super::run::{HudContext, Me};
use crate::game::{SurvivorView, ticks};
use crate::view::hud::players::{colour, health_fraction};
use crate::view::hud::text::{elided, fitted};
use crate::view::hud::widgets::{
    BLUE, DANGER, MARGIN, backed_label, bar, direction_arrow, grouped, label, project_to_screen,
    with_backdrop,
};

/// Each friend's health. Under the scoreboard key it lists everyone, with their pops and ping.
pub fn list(hud: &HudContext) -> Rect {
    let (painter, context, shows_figures) = (hud.painter, hud.context, hud.options.shows_scoreboard);
    let me = context.player().map(|me| me.id);
    let friends = hud.run.view.survivors.iter().filter(|it| shows_figures || Some(it.id) != me);
    let friends = friends.filter_map(|it| Some((context.interpolation.current.player(it.id)?, it)));
    let mut covered = Rect::NOTHING;
    for ((friend, survivor), row) in friends.zip(0_u8..) {
        let at = hud.layout.screen.min + vec2(MARGIN, MARGIN + 104.0 + 26.0 * f32::from(row));
        let mut text = elided(painter, context.name_of(friend.id), 14.0, 120.0);
        if shows_figures {
            let ping =
                context.roster.get(&friend.id).and_then(|info| info.ping).map(|ping| format!(", {ping} ms"));
            text += &format!("   {} popped{}", grouped(survivor.kills), ping.unwrap_or_default());
        } else if !friend.is_alive() {
            text += "   down";
        }
        let tint = if friend.is_alive() { colour(context, friend.id) } else { DANGER };
        with_backdrop(painter, 0.8, || {
            let health = Rect::from_min_size(at + vec2(0.0, 18.0), vec2(120.0, 3.0));
            bar(painter, health, health_fraction(friend, context), tint);
            let row = label(painter, at, Align2::LEFT_TOP, &text, 14.0, tint) | health;
            covered |= row.expand(7.0);
            row
        });
    }
    covered
}

fn revival(hud: &HudContext, survivor: &SurvivorView) -> f32 {
    survivor.revive_ticks as f32 / ticks(hud.run.rules.revive_time) as f32
}

/// Marks each friend who has fallen, or points to them.
pub fn fallen_friends(hud: &HudContext) {
    let (painter, context) = (hud.painter, hud.context);
    let me = context.player().map(|me| me.id);
    for survivor in hud.run.view.survivors.iter().filter(|it| Some(it.id) != me) {
        let Some(friend) = context.interpolation.current.player(survivor.id).filter(|it| !it.is_alive())
        else {
            continue;
        };
        let (place, tint) = (friend.position + Vec3::Y, colour(context, friend.id));
        match project_to_screen(painter, hud.camera, place) {
            Some(at) => {
                backed_label(painter, at, Align2::CENTER_BOTTOM, "Stand by to revive", 15.0, tint);
                let gauge = Rect::from_center_size(at + vec2(0.0, 8.0), vec2(110.0, 5.0));
                bar(painter, gauge, revival(hud, survivor), BLUE);
            }
            None => direction_arrow(painter, hud.camera, place, Vec2::splat(170.0), 22.0, tint),
        }
    }
}

pub fn down_notice(hud: &HudContext, me: &Me) -> Rect {
    let (at, width) = (hud.layout.screen.center() + vec2(0.0, 70.0), hud.layout.column.width());
    let whom = if hud.context.is_viewer(me.player.id) { "you" } else { "them" };
    let (text, size) = fitted(hud.painter, &format!("Down! A friend can revive {whom}"), 26.0, width);
    backed_label(hud.painter, at, Align2::CENTER_BOTTOM, &text, size, Color32::WHITE);
    let gauge = Rect::from_center_size(at + vec2(0.0, 14.0), vec2(200.0, 8.0));
    bar(hud.painter, gauge, revival(hud, me.survivor), BLUE);
    Rect::from_center_size(at, vec2(width, 70.0))
}
