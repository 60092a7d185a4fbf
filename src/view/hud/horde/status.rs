//! The top row: the score and its chain, the level, the clock and the herd.

use egui::{Align2, Color32, Rect, Vec2, pos2, vec2};

use super::run::{HudContext, Me};
use crate::game::{TICK_RATE, ticks};
use crate::rules::{Icon, Rank};
use crate::view::hud::icons::paint_icon;
use crate::view::hud::widgets::{
    GOLD, MARGIN, PALE, bar, clock_time, grouped, label, score_stat, with_backdrop,
};

const CARROT: Color32 = Color32::from_rgb(255, 156, 60);

/// Returns the bounds of the herd's panel, which alone reaches into the field.
pub fn paint(hud: &HudContext) -> Rect {
    score_stat(hud.painter, hud.run.view.tally.score, hud.options.best);
    let top = hud.layout.screen.center_top() + vec2(0.0, MARGIN);
    let row = Align2::CENTER_TOP.anchor_size(top, vec2(260.0, 51.0));
    with_backdrop(hud.painter, 0.8, || {
        level(hud, row.with_max_x(row.right() - 104.0));
        row | clock(hud, row)
    });
    herd(hud)
}

fn level(hud: &HudContext, room: Rect) {
    let (painter, view) = (hud.painter, hud.run.view);
    paint_icon(painter, room.with_max_x(room.left() + 34.0), Icon::Carrot);
    let room = room.with_min_x(room.left() + 40.0);
    label(
        painter,
        room.min + vec2(0.0, 4.0),
        Align2::LEFT_TOP,
        &format!("LEVEL {}", view.level),
        20.0,
        Color32::WHITE,
    );
    bar(
        painter,
        Rect::from_min_size(room.min + vec2(0.0, 33.0), vec2(room.width(), 10.0)),
        view.level_progress,
        CARROT,
    );
}

/// It counts down to the boss, and from then on gives the length of the run.
fn clock(hud: &HudContext, room: Rect) -> Rect {
    let (painter, clock) = (hud.painter, hud.run.view.clock);
    let (caption, time) = match ticks(hud.run.rules.length).saturating_sub(clock) {
        0 => ("TIME", clock),
        left => ("BOSS IN", left + TICK_RATE - 1),
    };
    let at = room.right_top() - vec2(44.0, 0.0);
    label(painter, at, Align2::CENTER_TOP, caption, 13.0, PALE);
    label(painter, at + vec2(0.0, 14.0), Align2::CENTER_TOP, &clock_time(time), 32.0, Color32::WHITE)
}

fn herd(hud: &HudContext) -> Rect {
    let (painter, run) = (hud.painter, hud.run);
    let corner = hud.layout.screen.right_top() + vec2(-MARGIN, MARGIN);
    let warrens =
        run.view.elites.iter().filter(|it| it.rank(&run.rules.enemies[it.kind]) == Rank::Warren).count();
    let details = [
        (Icon::Warren, format!("{warrens} {}", if warrens == 1 { "warren" } else { "warrens" })),
        (Icon::Bunny, format!("{} attacking", grouped(run.view.charging))),
    ];
    let mut panel = Rect::from_pos(corner);
    with_backdrop(painter, 0.8, || {
        label(painter, corner, Align2::RIGHT_TOP, "BUNNIES", 13.0, PALE);
        let count = grouped(run.view.crowd.count);
        panel |= label(painter, corner + vec2(0.0, 14.0), Align2::RIGHT_TOP, &count, 32.0, Color32::WHITE);
        let mut at = corner + vec2(0.0, 62.0);
        for (icon, text) in details {
            let text = label(painter, at, Align2::RIGHT_CENTER, &text, 13.0, PALE);
            let picture = Align2::RIGHT_CENTER.anchor_size(pos2(text.left() - 3.0, at.y), Vec2::splat(19.0));
            paint_icon(painter, picture, icon);
            panel |= picture.expand(2.0);
            at.x = picture.left() - 9.0;
        }
        panel
    });
    panel.expand(7.0)
}

/// The score's multiplier, and how near the chain of pops is to raising it.
pub fn chain(hud: &HudContext, me: &Me) -> Rect {
    let (painter, rules, pops) = (hud.painter, hud.run.rules, me.survivor.chain);
    let corner = hud.layout.screen.min + vec2(MARGIN, MARGIN + 60.0);
    let next = rules.chain_steps.iter().filter(|&&step| step > pops).min();
    let mut panel = Rect::NOTHING;
    with_backdrop(painter, 0.8, || {
        let colour = if rules.multiplier(pops) > 1 { GOLD } else { PALE };
        let factor =
            label(painter, corner, Align2::LEFT_TOP, &format!("×{}", rules.multiplier(pops)), 26.0, colour);
        let at = factor.right_top() + vec2(10.0, 2.0);
        let chain = label(painter, at, Align2::LEFT_TOP, &format!("CHAIN {}", grouped(pops)), 13.0, PALE);
        let progress = Rect::from_min_size(at + vec2(0.0, 19.0), vec2(90.0, 4.0));
        bar(painter, progress, next.map_or(1.0, |&step| pops as f32 / step as f32), GOLD);
        panel = factor | chain | progress;
        panel
    });
    panel.expand(7.0)
}
