//! The HUD of Horde.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;

use super::options::HudOptions;
use super::players::{colour, damage_indicators, health_panel, name_tags, weapon_slots};
use super::recent_events::RecentEvents;
use super::text::elided;
use super::widgets::{
    BLUE, DANGER, GOLD, MARGIN, PALE, PANEL, backed_label, bar, clock_time, direction_arrow, grouped, label,
    project_to_screen, score_stat, stat, with_backdrop,
};
use crate::game::crowd::{Kind, mood};
use crate::game::horde::{HordeView, Survivor, TUNING, Upgrade, centre_of};
use crate::game::{Outcome, TICK_RATE, Weapon, ticks};
use crate::geom::Agent;
use crate::scene::Camera;
use crate::view::ViewContext;

/// Chargers within this many metres are pointed out when they are off screen.
const ALARM_DISTANCE: f32 = 14.0;
const MAX_THREATS: usize = 16;
const NEW_WEAPON_SECONDS: f32 = 5.0;

pub fn paint(
    painter: &Painter,
    view: &HordeView,
    context: &ViewContext,
    camera: &Camera,
    recent_events: &RecentEvents,
    options: &HudOptions,
) {
    stat(painter, Align2::RIGHT_TOP, "BUNNIES", &grouped(view.crowd.count), Color32::WHITE);
    if context.interpolation.current.outcome != Outcome::Playing {
        return;
    }
    name_tags(painter, context, camera);
    score_stat(painter, view.tally.score, options.best);
    goal(painter, view);
    team(painter, view, context, camera, options.shows_scoreboard);
    let Some((player, me)) = context.player().and_then(|it| Some((it, view.survivor(it.id)?))) else {
        return;
    };
    if !me.is_alive() {
        let at = painter.clip_rect().center() + vec2(0.0, 70.0);
        let whom = if context.is_viewer(me.id) { "you" } else { "them" };
        let text = format!("Down! A friend can revive {whom}");
        backed_label(painter, at, Align2::CENTER_BOTTOM, &text, 26.0, Color32::WHITE);
        return bar(
            painter,
            Rect::from_center_size(at + vec2(0.0, 14.0), vec2(200.0, 8.0)),
            revival(me),
            BLUE,
        );
    }
    threats(painter, view, camera);
    damage_indicators(painter, &player, context, camera, recent_events);
    health_panel(painter, &player, me.max_health());
    multiplier(painter, me);
    let loaded = |weapon: Weapon| 1.0 - me.cooldowns[weapon as usize] as f32 / me.cooldown_of(weapon) as f32;
    weapon_slots(painter, &player, |it| ((it as usize) < view.weapons).then(|| loaded(it)), options);
    offer(painter, me, options);
    if let Some((count, ..NEW_WEAPON_SECONDS)) = recent_events.weapons {
        let (name, key) = (Weapon::ALL[count - 1].name(), &options.weapon_keys[count - 1]);
        let at = painter.clip_rect().center_top() + vec2(0.0, 100.0);
        backed_label(painter, at, Align2::CENTER_TOP, format!("{name}!   {key}").trim_end(), 30.0, GOLD);
    }
    if options.shows_scoreboard {
        upgrades(painter, me);
    }
}

fn revival(survivor: &Survivor) -> f32 {
    survivor.revive_ticks as f32 / ticks(TUNING.revive_time) as f32
}

/// The time to outlast, and then the health of the boss with all that it has yet to split into.
fn goal(painter: &Painter, view: &HordeView) {
    let left = ticks(TUNING.run_length).saturating_sub(view.clock);
    if left > 0 {
        return stat(
            painter,
            Align2::CENTER_TOP,
            "OUTLAST",
            &clock_time(left + TICK_RATE - 1),
            Color32::WHITE,
        );
    }
    let unborn = |kind: Kind| match kind.traits().children {
        Some((child, count)) if child.is_boss() => f32::from(child.traits().health) * count as f32,
        _ => 0.0,
    };
    let health: f32 = view.bosses.iter().map(|boss| f32::from(boss.health) + unborn(Kind::of(boss))).sum();
    let at = painter.clip_rect().center_top() + vec2(0.0, MARGIN);
    backed_label(painter, at, Align2::CENTER_TOP, "POP THE KING", 18.0, GOLD);
    let full = f32::from(Kind::Boss.traits().health) + unborn(Kind::Boss);
    bar(painter, Rect::from_center_size(at + vec2(0.0, 36.0), vec2(300.0, 12.0)), health / full, DANGER);
}

fn multiplier(painter: &Painter, me: &Survivor) {
    let corner = painter.clip_rect().min + vec2(MARGIN, MARGIN + 60.0);
    let next = TUNING.chain_steps.iter().find(|&&step| step > me.chain);
    with_backdrop(painter, 0.8, || {
        let colour = if me.multiplier() > 1 { GOLD } else { PALE };
        let factor = label(painter, corner, Align2::LEFT_TOP, &format!("×{}", me.multiplier()), 26.0, colour);
        let at = factor.right_top() + vec2(10.0, 2.0);
        let chain = label(painter, at, Align2::LEFT_TOP, &format!("CHAIN {}", grouped(me.chain)), 13.0, PALE);
        let progress = Rect::from_min_size(at + vec2(0.0, 19.0), vec2(90.0, 4.0));
        bar(painter, progress, next.map_or(1.0, |&step| me.chain as f32 / step as f32), GOLD);
        factor.union(chain).union(progress)
    });
}

/// Each friend's health, or their pops and ping. An arrow leads to one who has fallen.
fn team(painter: &Painter, view: &HordeView, context: &ViewContext, camera: &Camera, shows_figures: bool) {
    let me = context.player().map(|me| me.id);
    let friends = view.survivors.iter().filter(|it| shows_figures || Some(it.id) != me);
    for (friend, row) in friends.zip(0_u8..) {
        let at = painter.clip_rect().min + vec2(MARGIN, MARGIN + 104.0 + 26.0 * f32::from(row));
        let mut text = elided(painter, context.name_of(friend.id), 14.0, 120.0);
        if shows_figures {
            let ping =
                context.roster.get(&friend.id).and_then(|info| info.ping).map(|ping| format!(", {ping} ms"));
            text += &format!("   {} popped{}", grouped(friend.kills), ping.unwrap_or_default());
        }
        with_backdrop(painter, 0.8, || {
            let health = Rect::from_min_size(at + vec2(0.0, 18.0), vec2(120.0, 3.0));
            bar(painter, health, friend.health / friend.max_health(), colour(context, friend.id));
            label(
                painter,
                at,
                Align2::LEFT_TOP,
                &text,
                14.0,
                if friend.is_alive() { colour(context, friend.id) } else { DANGER },
            ) | health
        });
        let place = friend.body.position + Vec3::Y;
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
                    revival(friend),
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
    for bunny in near.into_iter().rev().chain(&view.bosses) {
        let at = centre_of(bunny, view.crowd.tick);
        if project_to_screen(painter, camera, at).is_none() {
            let alarm = (1.0 - at.distance(camera.eye) / ALARM_DISTANCE).max(0.0);
            let size = if Kind::of(bunny).is_boss() { 30.0 } else { 8.0 + 16.0 * alarm };
            direction_arrow(painter, camera, at, radii, size, GOLD.lerp_to_gamma(DANGER, alarm));
        }
    }
}

/// At the side, because the game goes on.
fn offer(painter: &Painter, me: &Survivor, options: &HudOptions) {
    let Some(offer) = me.upgrades.offer else { return };
    let corner = painter.clip_rect().right_top() + vec2(7.0 - MARGIN, MARGIN + 92.0);
    let waiting =
        if me.upgrades.owed > 0 { format!(" ({} more to come)", me.upgrades.owed) } else { String::new() };
    backed_label(
        painter,
        corner - vec2(7.0, 6.0),
        Align2::RIGHT_BOTTOM,
        &format!("CHOOSE ONE{waiting}"),
        14.0,
        GOLD,
    );
    for ((upgrade, key), row) in offer.into_iter().zip(&options.choice_keys).zip(0_u8..) {
        let card = Rect::from_min_size(corner + vec2(-256.0, 52.0 * f32::from(row)), vec2(256.0, 47.0));
        painter.rect(card, 6.0, PANEL.gamma_multiply(0.9), Stroke::new(1.5, GOLD), StrokeKind::Inside);
        let name = match me.upgrades.level(upgrade) {
            0 => upgrade.name().to_owned(),
            level => format!("{} {}", upgrade.name(), level + 1),
        };
        label(painter, card.min + vec2(10.0, 4.0), Align2::LEFT_TOP, &name, 17.0, Color32::WHITE);
        label(painter, card.right_top() + vec2(-10.0, 3.0), Align2::RIGHT_TOP, key, 19.0, GOLD);
        painter.text(
            card.min + vec2(10.0, 26.0),
            Align2::LEFT_TOP,
            upgrade.description(),
            FontId::proportional(13.0),
            PALE,
        );
    }
}

fn upgrades(painter: &Painter, me: &Survivor) {
    let taken = Upgrade::ALL.iter().filter(|&&it| me.upgrades.level(it) > 0);
    let taken: Vec<_> = taken.map(|&it| format!("{} {}", it.name(), me.upgrades.level(it))).collect();
    for (names, row) in taken.chunks(4).zip(0_u8..) {
        let at = painter.clip_rect().center() + vec2(0.0, 40.0 + 21.0 * f32::from(row));
        backed_label(painter, at, Align2::CENTER_TOP, &names.join("     "), 15.0, BLUE);
    }
}
