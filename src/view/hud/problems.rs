//! What is wrong with the level, shown over it.

use egui::{Color32, FontId, Painter, Rect, vec2};

use super::{GOLD, MARGIN, PALE, PANEL};
use crate::assets::{Problem, Severity};

/// Lines on a dark strip along the bottom edge, leaving the middle clear.
pub fn problem_strip(painter: &Painter, problems: &[Problem]) {
    const SHOWN: usize = 3;
    let screen = painter.clip_rect();
    let mut sorted: Vec<&Problem> = problems.iter().collect();
    sorted.sort_by_key(|problem| problem.severity == Severity::Warning);
    let shown = sorted.iter().take(SHOWN).map(|problem| {
        let file = problem.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let text = format!("{}  {}", problem.severity.name(), Problem { file, ..(*problem).clone() });
        (text, if problem.severity == Severity::Error { Color32::from_rgb(255, 160, 120) } else { GOLD })
    });
    let more = (sorted.len() > SHOWN)
        .then(|| (format!("and {} more: `bunnyroids check` lists them", sorted.len() - SHOWN), PALE));
    let width = screen.width() - 2.0 * MARGIN;
    let mut bottom = screen.bottom();
    for (text, colour) in shown.chain(more).collect::<Vec<_>>().into_iter().rev() {
        let galley = painter.layout(text, FontId::proportional(14.0), colour, width);
        let row = Rect::from_x_y_ranges(screen.x_range(), bottom - galley.size().y - 8.0..=bottom);
        painter.rect_filled(row, 0.0, PANEL);
        painter.galley(row.min + vec2(MARGIN, 4.0), galley, colour);
        bottom = row.top();
    }
}
