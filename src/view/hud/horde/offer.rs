//! The cards on offer, with the rerolls that are left and the offers that wait.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, pos2, vec2};

use super::card::{Card, Density};
use super::layout::{card_rects, reroll_rect};
use super::run::{HudContext, Me};
use crate::rules::Icon;
use crate::view::hud::icons::paint_icon;
use crate::view::hud::options::Highlight;
use crate::view::hud::widgets::{GOLD, PALE, PANEL, fitted_label, key_cap, label, square};

/// The lines of text on a compact card, when the screen has room.
const MAX_LINES: usize = 7;
/// A lower sidebar gets smaller text.
const ROOMY_HEIGHT: f32 = 400.0;
const GAP: f32 = 4.0;

fn cards<'a>(hud: &HudContext<'a>, me: &Me) -> Vec<Card<'a>> {
    let offer = me.survivor.upgrades.offer.iter().zip(&hud.options.choice_keys);
    offer.map(|(&id, key)| Card::new(id, key, hud.run, me)).collect()
}

/// At the side, while the game goes on.
pub fn compact(hud: &HudContext, me: &Me) -> Rect {
    let (painter, sidebar, cards) = (hud.painter, hud.layout.sidebar, cards(hud, me));
    if cards.is_empty() {
        return Rect::NOTHING;
    }
    let mut covered = sidebar.with_max_y(sidebar.top() + 22.0);
    compact_header(hud, me, covered);
    let density = if sidebar.height() < ROOMY_HEIGHT { Density::TIGHT } else { Density::ROOMY };
    let height = |card: &Card, max_lines| card.compact_height(painter, sidebar.width(), density, max_lines);
    let fits = |&max_lines: &usize| {
        covered.height() + cards.iter().map(|card| GAP + height(card, max_lines)).sum::<f32>()
            <= sidebar.height()
    };
    let max_lines = (1..=MAX_LINES).rev().find(fits).unwrap_or(1);
    for card in &cards {
        let size = vec2(sidebar.width(), height(card, max_lines));
        let rect = Rect::from_min_size(covered.left_bottom() + vec2(0.0, GAP), size);
        card.paint_compact(painter, rect, density, max_lines);
        covered |= rect;
    }
    covered
}

fn compact_header(hud: &HudContext, me: &Me, strip: Rect) {
    let (painter, upgrades) = (hud.painter, &me.survivor.upgrades);
    painter.rect_filled(strip, 6.0, PANEL.gamma_multiply(0.85));
    let mut room = strip.shrink2(vec2(8.0, 0.0));
    if let rerolls @ 1.. = upgrades.rerolls_left(hud.run.rules) {
        let key =
            key_cap(painter, room.right_center(), Align2::RIGHT_CENTER, &hud.options.reroll_key, 11.0, 56.0);
        let text = format!("{rerolls} {}", if rerolls == 1 { "reroll" } else { "rerolls" });
        room.max.x =
            label(painter, key.left_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, &text, 12.0, PALE)
                .left()
                - 6.0;
    }
    let heading = match upgrades.owed {
        0 => "CHOOSE".to_owned(),
        owed => format!("CHOOSE, +{owed} more"),
    };
    fitted_label(painter, room, Align2::LEFT_CENTER, &heading, 13.0, GOLD);
}

/// In the middle, while the game waits.
pub fn large(hud: &HudContext, me: &Me) {
    let (painter, screen, cards) = (hud.painter, hud.layout.screen, cards(hud, me));
    painter.rect_filled(screen, 0.0, PANEL.gamma_multiply(0.75));
    let rects = card_rects(screen, cards.len());
    let heading = match me.survivor.upgrades.owed {
        0 => format!("Level {}: choose a card", hud.run.view.level),
        owed => format!("Level {}: choose a card, and then {owed} more", hud.run.view.level),
    };
    label(
        painter,
        pos2(screen.center().x, rects[0].top() - 13.0),
        Align2::CENTER_BOTTOM,
        &heading,
        26.0,
        GOLD,
    );
    for (index, (card, rect)) in cards.iter().zip(rects).enumerate() {
        card.paint_large(painter, rect, hud.options.highlight == Some(Highlight::Card(index)));
    }
    reroll_button(hud, me.survivor.upgrades.rerolls_left(hud.run.rules));
}

fn reroll_button(hud: &HudContext, rerolls: u8) {
    let (painter, button) = (hud.painter, reroll_rect(hud.layout.screen));
    if rerolls == 0 {
        label(painter, button.center(), Align2::CENTER_CENTER, "No rerolls left", 16.0, PALE);
        return;
    }
    let outline = match hud.options.highlight {
        Some(Highlight::Reroll) => Stroke::new(3.0, Color32::WHITE),
        _ => Stroke::new(1.0, PALE.gamma_multiply(0.5)),
    };
    painter.rect(button, 8.0, Color32::from_rgb(50, 46, 92), outline, StrokeKind::Outside);
    paint_icon(painter, square(button.left_center() + vec2(20.0, 0.0), 24.0), Icon::Dice);
    let text = format!("Reroll ({rerolls} left)");
    label(painter, button.left_center() + vec2(40.0, 0.0), Align2::LEFT_CENTER, &text, 16.0, Color32::WHITE);
    key_cap(
        painter,
        button.right_center() - vec2(6.0, 0.0),
        Align2::RIGHT_CENTER,
        &hud.options.reroll_key,
        14.0,
        84.0,
    );
}
