//! The page of feats, and the pictures of a feat that other pages share.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::career::{Career, Feat};
use super::focus::default_focus;
use super::widgets::{DIM, TILE, bar, text_at, text_in, tile};
use crate::rules::Unlock;
use crate::view::hud::{BLUE, GOLD, PALE, grouped, label, paint_icon, paint_upgrade_icon};

pub const FEAT_HEIGHT: f32 = 62.0;
const COLUMNS: usize = 2;

pub fn show(ui: &mut Ui, career: Career) {
    let [runs, wins] = [career.profile.runs, career.profile.wins].map(grouped);
    let note = if career.unlocks_all { "     Everything is unlocked by the settings" } else { "" };
    ui.label(format!("Earned: {}     Runs: {runs}     Wins: {wins}{note}", career.feats_earned()));
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / COLUMNS as f32;
    for feats in Vec::from_iter(career.feats()).chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for &feat in feats {
                let state = if feat.is_earned { "Earned".to_owned() } else { feat.progress() };
                let name = format!("{}: {}. {state}", feat.def.title, feat.def.description);
                let rect = default_focus(tile(ui, vec2(width, FEAT_HEIGHT), TILE, &name)).rect;
                if ui.is_rect_visible(rect) {
                    paint_feat(ui.painter(), rect, career, feat);
                }
            }
        });
    }
}

/// What it unlocks, what has to be done, and how much of that has been. `rect` is [`FEAT_HEIGHT`] high.
pub fn paint_feat(painter: &Painter, rect: Rect, career: Career, feat: Feat) {
    if feat.is_earned {
        painter.rect_filled(rect, 7.0, GOLD.gamma_multiply(0.13));
    }
    paint_reward(
        painter,
        Rect::from_center_size(rect.left_center() + vec2(30.0, 0.0), Vec2::splat(42.0)),
        career,
        feat,
    );
    let text = Rect::from_min_max(rect.min + vec2(60.0, 4.0), rect.max - vec2(10.0, 5.0));
    let (status, colour) =
        if feat.is_earned { ("Earned".to_owned(), GOLD) } else { (feat.progress(), Color32::WHITE) };
    let status =
        text_at(painter, text.right_top() + vec2(0.0, 2.0), Align2::RIGHT_TOP, &status, 12.0, colour);
    text_in(painter, text.with_max_x(status.left() - 6.0), Align2::LEFT_TOP, &feat.def.title, 15.0, colour);
    text_in(painter, text.translate(vec2(0.0, 18.0)), Align2::LEFT_TOP, &feat.def.description, 13.0, PALE);
    text_in(painter, text.translate(vec2(0.0, 33.0)), Align2::LEFT_TOP, &career.reward(feat), 13.0, BLUE);
    bar(
        painter,
        text.with_min_y(text.bottom() - 3.0),
        feat.share(),
        if feat.is_earned { GOLD } else { BLUE },
    );
}

/// The icon of the first thing that a feat unlocks, or a star if it is its own reward.
pub fn paint_reward(painter: &Painter, rect: Rect, career: Career, feat: Feat) {
    let medal = |text: &str| {
        painter.circle(
            rect.center(),
            0.42 * rect.width(),
            Color32::from_rgb(120, 70, 30),
            Stroke::new(rect.width() / 14.0, GOLD),
        );
        label(painter, rect.center(), Align2::CENTER_CENTER, text, 0.55 * rect.width(), Color32::WHITE);
    };
    match feat.def.unlocks().next() {
        Some(Unlock::Character(id)) => paint_icon(painter, rect, career.characters()[id].icon),
        Some(Unlock::Upgrade(id)) => {
            paint_upgrade_icon(painter, rect, &career.upgrades()[id], career.weapons())
        }
        Some(Unlock::Tier(tier)) => medal(&tier.to_string()),
        Some(Unlock::Endless) => medal("∞"),
        None => paint_star(painter, rect.center(), 0.48 * rect.width(), GOLD),
    }
}

pub fn paint_star(painter: &Painter, centre: Pos2, radius: f32, colour: Color32) {
    let corner = |step: u8, reach: f32| {
        centre + Vec2::angled((f32::from(step) / 10.0 - 0.25) * std::f32::consts::TAU) * radius * reach
    };
    // egui fills only convex shapes, so each point is a kite of its own.
    for step in (0..10).step_by(2) {
        let kite = vec![centre, corner(step + 9, 0.45), corner(step, 1.0), corner(step + 1, 0.45)];
        painter.add(Shape::convex_polygon(kite, colour, Stroke::new(0.5, colour)));
    }
}

pub fn paint_padlock(painter: &Painter, centre: Pos2, size: f32) {
    let shackle = Rect::from_center_size(centre - vec2(0.0, 0.12 * size), vec2(0.5, 0.7) * size);
    painter.rect_stroke(shackle, 0.25 * size, Stroke::new(0.12 * size, DIM), StrokeKind::Middle);
    painter.rect_filled(
        Rect::from_center_size(centre + vec2(0.0, 0.2 * size), vec2(0.85, 0.6) * size),
        0.12 * size,
        PALE,
    );
    painter.circle_filled(centre + vec2(0.0, 0.2 * size), 0.1 * size, TILE);
}
