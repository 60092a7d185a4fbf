//! Where the parts of the HUD go. Sizes are in points, and the screen is at least 760 by 430.

use egui::{Rect, pos2, vec2};

use crate::view::hud::widgets::MARGIN;

/// The panels reach this near to the screen's sides.
pub const EDGE: f32 = MARGIN - 7.0;
/// The score, the clock and the herd's count are above this.
const TOP_ROW: f32 = 78.0;
/// The health and the weapons are within this of the bottom.
const BOTTOM_ROW: f32 = 84.0;

#[derive(Clone, Copy)]
pub struct Layout {
    pub screen: Rect,
    /// All between the top row and the bottom one.
    pub field: Rect,
    /// The middle of the field, for bars, banners, warnings and lessons. It is clear of the cards and of the team.
    pub column: Rect,
    /// The right of the field, for the compact cards.
    pub sidebar: Rect,
}

impl Layout {
    pub fn new(screen: Rect) -> Self {
        let field = Rect::from_min_max(screen.min + vec2(EDGE, TOP_ROW), screen.max - vec2(EDGE, BOTTOM_ROW));
        let card_width = (0.28 * screen.width()).clamp(220.0, 280.0);
        let sidebar =
            Rect::from_min_max(field.right_top() + vec2(-card_width, 22.0), field.max + vec2(0.0, 9.0));
        let width = (field.width() - 2.0 * (card_width + 8.0)).min(520.0);
        let column = Rect::from_center_size(field.center(), vec2(width, field.height()));
        Self { screen, field, column, sidebar }
    }
}

/// The large cards, in the order of the offer.
pub fn card_rects(screen: Rect, count: usize) -> Vec<Rect> {
    const GAP: f32 = 16.0;
    let width = ((screen.width() - 2.0 * MARGIN + GAP) / count.max(1) as f32 - GAP).min(270.0);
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
