//! Where the parts of the HUD go. Sizes are in points, and the screen is at least 760 by 430.

use egui::{Color32, Rect, pos2, vec2};

use crate::rules::{Rarity, UpgradeDef};
use crate::view::hud::widgets::{BLUE, GOLD, MARGIN, PALE};

pub fn card_colour(def: &UpgradeDef) -> Color32 {
    match def.rarity {
        _ if def.gives.is_some() => GOLD,
        Rarity::Common => PALE,
        Rarity::Rare => BLUE,
        Rarity::Epic => Color32::from_rgb(214, 150, 255),
    }
}

/// The large cards, in the order of the offer.
pub fn card_rects(screen: Rect, count: usize) -> Vec<Rect> {
    const GAP: f32 = 16.0;
    let width = ((screen.width() - 2.0 * MARGIN + GAP) / count.max(1) as f32 - GAP).min(250.0);
    let size = vec2(width, (screen.height() - 106.0).min(350.0));
    let offset = |index: usize| (index as f32 - (count as f32 - 1.0) / 2.0) * (width + GAP);
    (0..count).map(|index| Rect::from_center_size(screen.center() + vec2(offset(index), 0.0), size)).collect()
}

/// The button under the large cards.
pub fn reroll_rect(screen: Rect) -> Rect {
    Rect::from_center_size(
        pos2(screen.center().x, card_rects(screen, 1)[0].bottom() + 29.0),
        vec2(250.0, 32.0),
    )
}
