//! The player's build: their character, each weapon with the recipe of its evolution, and their upgrades.

use egui::{Align2, Color32, Painter, Rect, Vec2, pos2, vec2};

use super::run::{HudContext, Me};
use crate::rules::{UpgradeDef, UpgradeId, WeaponId};
use crate::view::hud::icons::{paint_icon, paint_upgrade_icon};
use crate::view::hud::widgets::{
    GOLD, PALE, PANEL, arrowhead, check_box, fitted_label, grouped, label, square,
};

const MAX_WIDTH: f32 = 680.0;
const PADDING: f32 = 12.0;
const HEADER: f32 = 40.0;
const WEAPON_ROW: f32 = 29.0;
/// The least size of an upgrade with its title, and that of one without.
const TITLED_CELL: Vec2 = vec2(150.0, 29.0);
const PLAIN_CELL: Vec2 = vec2(45.0, 29.0);
const DIVIDER: f32 = 9.0;

/// It is centred on the screen if `room` allows that. Returns its bounds.
pub fn paint(hud: &HudContext, me: &Me, room: Rect) -> Rect {
    let weapons: Vec<_> = me.player.inventory.owned(&hud.run.rules.weapons).collect();
    let mut upgrades: Vec<_> = me.survivor.upgrades.taken().collect();
    upgrades.retain(|&(id, _)| hud.run.rules.upgrades[id].gives.is_none());

    let width = room.width().min(MAX_WIDTH);
    let space = vec2(width - 2.0 * PADDING, room.height() - PADDING - HEADER - 2.0 * DIVIDER);
    let kept_for_upgrades = if upgrades.is_empty() { 0.0 } else { PLAIN_CELL.y };
    let list = Grid::new(weapons.len(), vec2(space.x, WEAPON_ROW), space - vec2(0.0, kept_for_upgrades));
    let space = space - vec2(0.0, list.height());
    let titled = Grid::new(upgrades.len(), TITLED_CELL, space);
    let grid = if titled.left_out == 0 { titled } else { Grid::new(upgrades.len(), PLAIN_CELL, space) };

    let left = (hud.layout.screen.center().x - width / 2.0).max(room.left());
    let height = PADDING + HEADER + 2.0 * DIVIDER + list.height() + grid.height();
    let panel = Rect::from_min_size(pos2(left, room.top()), vec2(width, height));
    hud.painter.rect_filled(panel, 10.0, PANEL);
    let inside = panel.shrink2(vec2(PADDING, PADDING / 2.0));
    header(hud, me, inside.with_max_y(inside.top() + HEADER));
    let inside = inside.with_min_y(inside.top() + HEADER + DIVIDER);
    list.paint(hud.painter, inside, |index, row| weapon_row(hud, me, weapons[index], row));
    let inside = inside.with_min_y(inside.top() + list.height() + DIVIDER);
    grid.paint(hud.painter, inside, |index, cell| upgrade_cell(hud, upgrades[index], cell));
    panel
}

/// Cells in rows, under a rule. If they do not all fit, the last one counts those that are left out.
struct Grid {
    cell: Vec2,
    columns: usize,
    shown: usize,
    left_out: usize,
}

impl Grid {
    fn new(count: usize, min_cell: Vec2, space: Vec2) -> Self {
        let [columns, rows] = [space.x / min_cell.x, space.y / min_cell.y].map(|it| (it as usize).max(1));
        let shown = if count <= columns * rows { count } else { columns * rows - 1 };
        Self { cell: vec2(space.x / columns as f32, min_cell.y), columns, shown, left_out: count - shown }
    }

    fn height(&self) -> f32 {
        (self.shown + self.left_out.min(1)).div_ceil(self.columns) as f32 * self.cell.y
    }

    fn paint(&self, painter: &Painter, room: Rect, paint_cell: impl Fn(usize, Rect)) {
        let cell = |index: usize| {
            let place = vec2((index % self.columns) as f32, (index / self.columns) as f32);
            Rect::from_min_size(room.min + place * self.cell, self.cell)
        };
        if self.height() > 0.0 {
            painter.hline(room.x_range(), room.top() - DIVIDER / 2.0, (1.0, Color32::from_white_alpha(30)));
        }
        (0..self.shown).for_each(|index| paint_cell(index, cell(index)));
        if self.left_out > 0 {
            fitted_label(
                painter,
                cell(self.shown),
                Align2::LEFT_CENTER,
                &format!("+{}", self.left_out),
                14.0,
                PALE,
            );
        }
    }
}

/// A square for an icon at the left of `room`, and the rest of the room.
fn split_icon(room: Rect) -> (Rect, Rect) {
    let picture = square(room.left_center() + vec2(room.height() / 2.0 - 2.0, 0.0), room.height() - 4.0);
    (picture, room.with_min_x(picture.right() + 6.0).with_max_x(room.right() - 4.0))
}

fn header(hud: &HudContext, me: &Me, row: Rect) {
    let (painter, run) = (hud.painter, hud.run);
    let character = &run.rules.characters[me.survivor.upgrades.loadout.character];
    let (picture, rest) = split_icon(row);
    paint_icon(painter, picture, character.icon);
    let (name, facts) = rest.split_left_right_at_fraction(0.4);
    fitted_label(painter, name, Align2::LEFT_CENTER, &character.title, 22.0, GOLD);
    let tier = run.view.options.tier;
    let text =
        format!("Tier {tier}: {}    {} popped", run.rules.tier(tier).title, grouped(me.survivor.kills));
    fitted_label(painter, facts, Align2::RIGHT_CENTER, &text, 14.0, PALE);
}

fn weapon_row(hud: &HudContext, me: &Me, weapon: WeaponId, row: Rect) {
    let (painter, weapons) = (hud.painter, &hud.run.rules.weapons);
    let (names, needs) = row.split_left_right_at_fraction(0.44);
    let (old, new) = names.split_left_right_at_fraction(0.47);
    let (picture, title) = split_icon(old);
    paint_icon(painter, picture, weapons[weapon].icon);
    fitted_label(painter, title, Align2::LEFT_CENTER, &weapons[weapon].title, 15.0, Color32::WHITE);
    if let Some(evolution) = hud.run.evolution_of(weapon, me) {
        arrowhead(painter, new.left_center() + vec2(4.0, 0.0), Vec2::RIGHT, 9.0, PALE);
        let (picture, title) = split_icon(new.with_min_x(new.left() + 16.0));
        paint_icon(painter, picture, evolution.shown_icon(weapons));
        fitted_label(painter, title, Align2::LEFT_CENTER, &evolution.title, 15.0, GOLD);
        checklist(hud, me, evolution, needs);
    } else if let Some(old) = me.survivor.upgrades.bonuses(hud.run.rules).ancestor_of(weapon) {
        let text = format!("Evolved from {}", weapons[old].title);
        fitted_label(painter, new | needs, Align2::LEFT_CENTER, &text, 13.0, GOLD);
    }
}

/// What an evolution needs, each with a box that is ticked if the player has it.
fn checklist(hud: &HudContext, me: &Me, evolution: &UpgradeDef, room: Rect) {
    const LEVEL_WIDTH: f32 = 72.0;
    let item = |cell: Rect, text: &str, is_met: bool| {
        check_box(hud.painter, square(cell.left_center() + vec2(7.0, 0.0), 12.0), is_met);
        let title = cell.with_min_x(cell.left() + 18.0).with_max_x(cell.right() - 3.0);
        fitted_label(
            hud.painter,
            title,
            Align2::LEFT_CENTER,
            text,
            13.0,
            if is_met { Color32::WHITE } else { PALE },
        );
    };
    let (cards, level) = room.split_left_right_at_x(room.right() - LEVEL_WIDTH);
    let size = vec2(cards.width() / evolution.requires.len().max(2) as f32, cards.height());
    for (index, &id) in evolution.requires.iter().enumerate() {
        let cell = Rect::from_min_size(cards.min + vec2(size.x * index as f32, 0.0), size);
        item(cell, &hud.run.rules.upgrades[id].title, me.survivor.upgrades.level(id) > 0);
    }
    if let needed @ 1.. = me.survivor.upgrades.level_for(evolution, hud.run.rules) {
        item(level, &format!("Level {needed}"), hud.run.view.level >= needed);
    }
}

fn upgrade_cell(hud: &HudContext, (id, level): (UpgradeId, u8), cell: Rect) {
    let (painter, def) = (hud.painter, &hud.run.rules.upgrades[id]);
    let (picture, rest) = split_icon(cell);
    paint_upgrade_icon(painter, picture, def, &hud.run.rules.weapons);
    let number = label(
        painter,
        rest.left_center() - vec2(2.0, 0.0),
        Align2::LEFT_CENTER,
        &level.to_string(),
        13.0,
        GOLD,
    );
    if cell.width() >= TITLED_CELL.x {
        fitted_label(
            painter,
            rest.with_min_x(number.right() + 6.0),
            Align2::LEFT_CENTER,
            &def.title,
            14.0,
            Color32::WHITE,
        );
    }
}
