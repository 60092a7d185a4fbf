//! The HUD of Horde.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;

mod layout;

pub use layout::{card_colour, card_rects, reroll_rect};

use super::options::HudOptions;
use super::players::{colour, damage_indicators, health_fraction, health_panel, name_tags};
use super::recent_events::RecentEvents;
use super::text::{elided, fitted, text_width, visual_order};
use super::weapons::{new_weapon, weapon_slots};
use super::widgets::{
    BLUE, DANGER, GOLD, MARGIN, PALE, PANEL, backed_label, bar, clock_time, direction_arrow, fitted_label,
    grouped, label, project_to_screen, score_stat, stat, with_backdrop,
};
use crate::game::crowd::mood;
use crate::game::{HordeView, Outcome, SurvivorView, TICK_RATE, Upgrades, ticks};
use crate::geom::Agent;
use crate::rules::HordeRules;
use crate::scene::Camera;
use crate::view::ViewContext;

/// Chargers within this many metres are pointed out when they are off screen.
const ALARM_DISTANCE: f32 = 14.0;
const MAX_THREATS: usize = 16;
/// In points.
const UPGRADE_LIST_WIDTH: f32 = 560.0;

pub fn paint(
    painter: &Painter,
    view: &HordeView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    let rules = &context.level.rules.horde;
    stat(painter, Align2::RIGHT_TOP, "BUNNIES", &grouped(view.crowd.count), Color32::WHITE);
    if context.interpolation.current.outcome != Outcome::Playing {
        return;
    }
    name_tags(painter, context, camera);
    score_stat(painter, view.tally.score, options.best);
    goal(painter, view, rules);
    team(painter, view, context, camera, options.shows_scoreboard);
    let Some((player, me)) = context.player().and_then(|it| Some((it, view.survivor(it.id)?))) else {
        return;
    };
    if !player.is_alive() {
        let at = painter.clip_rect().center() + vec2(0.0, 70.0);
        let whom = if context.is_viewer(me.id) { "you" } else { "them" };
        let text = format!("Down! A friend can revive {whom}");
        backed_label(painter, at, Align2::CENTER_BOTTOM, &text, 26.0, Color32::WHITE);
        return bar(
            painter,
            Rect::from_center_size(at + vec2(0.0, 14.0), vec2(200.0, 8.0)),
            revival(me, rules),
            BLUE,
        );
    }
    threats(painter, view, camera);
    damage_indicators(painter, &player, context, camera, recent_events);
    health_panel(painter, &player, context);
    multiplier(painter, me.chain, rules);
    weapon_slots(painter, &player, context, options);
    offer(painter, &me.upgrades, rules, options);
    new_weapon(painter, context, recent_events, options);
    if options.shows_scoreboard {
        taken_upgrades(painter, &me.upgrades, rules);
    }
}

fn revival(survivor: &SurvivorView, rules: &HordeRules) -> f32 {
    survivor.revive_ticks as f32 / ticks(rules.revive_time) as f32
}

/// The time to outlast, and then the health of the boss with all that it has yet to split into.
fn goal(painter: &Painter, view: &HordeView, rules: &HordeRules) {
    let left = ticks(rules.length).saturating_sub(view.clock);
    if left > 0 {
        return stat(
            painter,
            Align2::CENTER_TOP,
            "OUTLAST",
            &clock_time(left + TICK_RATE - 1),
            Color32::WHITE,
        );
    }
    let health = view.elites.iter().filter(|it| it.is_boss).map(|it| it.health).sum();
    let at = painter.clip_rect().center_top() + vec2(0.0, MARGIN);
    bar(painter, Rect::from_center_size(at + vec2(0.0, 36.0), vec2(300.0, 12.0)), health, DANGER);
}

fn multiplier(painter: &Painter, pops: u32, rules: &HordeRules) {
    let corner = painter.clip_rect().min + vec2(MARGIN, MARGIN + 60.0);
    let next = rules.chain_steps.iter().filter(|&&step| step > pops).min();
    with_backdrop(painter, 0.8, || {
        let colour = if rules.multiplier(pops) > 1 { GOLD } else { PALE };
        let factor =
            label(painter, corner, Align2::LEFT_TOP, &format!("×{}", rules.multiplier(pops)), 26.0, colour);
        let at = factor.right_top() + vec2(10.0, 2.0);
        let chain = label(painter, at, Align2::LEFT_TOP, &format!("CHAIN {}", grouped(pops)), 13.0, PALE);
        let progress = Rect::from_min_size(at + vec2(0.0, 19.0), vec2(90.0, 4.0));
        bar(painter, progress, next.map_or(1.0, |&step| pops as f32 / step as f32), GOLD);
        factor.union(chain).union(progress)
    });
}

/// Each friend's health, or their pops and ping. An arrow leads to one who has fallen.
fn team(painter: &Painter, view: &HordeView, context: &ViewContext, camera: &Camera, shows_figures: bool) {
    let me = context.player().map(|me| me.id);
    let friends = view.survivors.iter().filter(|it| shows_figures || Some(it.id) != me);
    let friends = friends.filter_map(|it| Some((context.interpolation.current.player(it.id)?, it)));
    for ((friend, survivor), row) in friends.zip(0_u8..) {
        let at = painter.clip_rect().min + vec2(MARGIN, MARGIN + 104.0 + 26.0 * f32::from(row));
        let mut text = elided(painter, context.name_of(friend.id), 14.0, 120.0);
        if shows_figures {
            let ping =
                context.roster.get(&friend.id).and_then(|info| info.ping).map(|ping| format!(", {ping} ms"));
            text += &format!("   {} popped{}", grouped(survivor.kills), ping.unwrap_or_default());
        }
        with_backdrop(painter, 0.8, || {
            let health = Rect::from_min_size(at + vec2(0.0, 18.0), vec2(120.0, 3.0));
            bar(painter, health, health_fraction(friend, context), colour(context, friend.id));
            label(
                painter,
                at,
                Align2::LEFT_TOP,
                &text,
                14.0,
                if friend.is_alive() { colour(context, friend.id) } else { DANGER },
            ) | health
        });
        let place = friend.position + Vec3::Y;
        match project_to_screen(painter, camera, place) {
            _ if friend.is_alive() || Some(friend.id) == me => {}
            Some(at) => {
                backed_label(
                    painter,
                    at,
                    Align2::CENTER_BOTTOM,
                    "Stand by to revive",
                    15.0,
                    colour(context, friend.id),
                );
                bar(
                    painter,
                    Rect::from_center_size(at + vec2(0.0, 8.0), vec2(110.0, 5.0)),
                    revival(survivor, &context.level.rules.horde),
                    BLUE,
                );
            }
            None => {
                direction_arrow(painter, camera, place, vec2(170.0, 170.0), 22.0, colour(context, friend.id))
            }
        }
    }
}

fn threats(painter: &Painter, view: &HordeView, camera: &Camera) {
    let is_charging = |bunny: &Agent| bunny.mood == mood::CHARGING && bunny.health > 0;
    let near = view.crowd.nearest(camera.eye, ALARM_DISTANCE, MAX_THREATS, is_charging);
    let radii = painter.clip_rect().size() * vec2(0.24, 0.3);
    for bunny in near.into_iter().rev() {
        let at = view.crowd.centre_of(bunny);
        if project_to_screen(painter, camera, at).is_none() {
            let alarm = (1.0 - at.distance(camera.eye) / ALARM_DISTANCE).max(0.0);
            let size = 8.0 + 16.0 * alarm;
            direction_arrow(painter, camera, at, radii, size, GOLD.lerp_to_gamma(DANGER, alarm));
        }
    }
}

/// At the side, because the game goes on.
fn offer(painter: &Painter, upgrades: &Upgrades, rules: &HordeRules, options: &HudOptions) {
    if upgrades.offer.is_empty() {
        return;
    }
    let corner = painter.clip_rect().right_top() + vec2(7.0 - MARGIN, MARGIN + 92.0);
    let waiting =
        if upgrades.owed > 0 { format!(" ({} more to come)", upgrades.owed) } else { String::new() };
    backed_label(
        painter,
        corner - vec2(7.0, 6.0),
        Align2::RIGHT_BOTTOM,
        &format!("CHOOSE ONE{waiting}"),
        14.0,
        GOLD,
    );
    for ((upgrade, key), row) in upgrades.offer.iter().copied().zip(&options.choice_keys).zip(0_u8..) {
        let card = Rect::from_min_size(corner + vec2(-256.0, 52.0 * f32::from(row)), vec2(256.0, 47.0));
        painter.rect(card, 6.0, PANEL.gamma_multiply(0.9), Stroke::new(1.5, GOLD), StrokeKind::Inside);
        let (def, line) = (&rules.upgrades[upgrade], card.shrink2(vec2(10.0, 4.0)));
        let name = match upgrades.level(upgrade) {
            0 => def.title.clone(),
            level => format!("{} {}", def.title, u32::from(level) + 1),
        };
        let key = label(painter, card.right_top() + vec2(-10.0, 3.0), Align2::RIGHT_TOP, key, 19.0, GOLD);
        fitted_label(
            painter,
            line.with_max_x(key.left() - 6.0),
            Align2::LEFT_TOP,
            &name,
            17.0,
            Color32::WHITE,
        );
        let (description, size) = fitted(painter, &def.description, 13.0, line.width() + 6.0);
        let at = card.min + vec2(10.0, 26.0);
        painter.text(at, Align2::LEFT_TOP, visual_order(&description), FontId::proportional(size), PALE);
    }
}

/// Lists as many as there is room for under the crosshair, and counts the rest.
fn taken_upgrades(painter: &Painter, upgrades: &Upgrades, rules: &HordeRules) {
    const SIZE: f32 = 15.0;
    const ROW_HEIGHT: f32 = 21.0;
    const GAP: &str = "     ";
    let top = painter.clip_rect().center() + vec2(0.0, 40.0);
    let max_rows = ((painter.clip_rect().bottom() - 80.0 - top.y) / ROW_HEIGHT).max(2.0) as usize;
    let mut names =
        upgrades.taken().map(|(id, level)| format!("{} {level}", rules.upgrades[id].title)).peekable();
    let mut rows = Vec::new();
    while let Some(mut row) = names.next() {
        if rows.len() + 1 == max_rows && names.peek().is_some() {
            row = format!("and {} more", 1 + names.by_ref().count());
        }
        let fits = |row: &str, name: &str| {
            text_width(painter, &format!("{row}{GAP}{name}"), SIZE) <= UPGRADE_LIST_WIDTH
        };
        while let Some(name) = names.next_if(|name| fits(&row, name)) {
            row = format!("{row}{GAP}{name}");
        }
        rows.push(row);
    }
    for (i, row) in rows.iter().enumerate() {
        backed_label(painter, top + vec2(0.0, ROW_HEIGHT * i as f32), Align2::CENTER_TOP, row, SIZE, BLUE);
    }
}
