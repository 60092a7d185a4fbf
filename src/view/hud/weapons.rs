//! The player's weapons, in the lower right corner.

use egui::{Align2, Color32, Painter, Rect, Vec2, vec2};

use super::options::HudOptions;
use super::widgets::{GOLD, MARGIN, PALE, PANEL, backed_label, bar, fitted_label, label};
use crate::game::PlayerView;
use crate::rules::{Button, WeaponId, main_weapon};
use crate::view::ViewContext;

// In points.
const CARD: Vec2 = vec2(90.0, 52.0);
const CHIP: Vec2 = vec2(96.0, 16.0);
/// The health panel has this much of the bottom edge.
pub const HEALTH_WIDTH: f32 = 220.0;
const MAX_COLUMNS: usize = 6;

struct Slot<'a> {
    title: &'a str,
    button: Button,
    ammo: u8,
    /// From 0 to 1.
    loaded: f32,
}

impl Slot<'_> {
    fn colour(&self) -> Color32 {
        if self.loaded >= 1.0 { GOLD } else { PALE.gamma_multiply(0.7) }
    }
}

/// How far a weapon has reloaded, from 0 to 1.
pub fn loaded(me: &PlayerView, weapon: WeaponId, context: &ViewContext) -> f32 {
    let full = context.interpolation.current.arsenal(me.id, &context.level.rules).cooldown(weapon);
    1.0 - f32::from(me.inventory.slot(weapon).cooldown) / f32::from(full)
}

/// Shows each weapon that the player can fire, apart from the main one.
pub fn weapon_slots(painter: &Painter, me: &PlayerView, context: &ViewContext, options: &HudOptions) {
    let (weapons, main) = (context.weapons(), main_weapon(context.weapons()));
    let slots = weapons.iter().filter_map(|(id, def)| {
        let ammo = me.inventory.slot(id).ammo;
        let is_shown = ammo > 0 || (id != main && me.inventory.owns(id, weapons));
        is_shown.then(|| Slot {
            title: &def.title,
            button: def.button,
            ammo,
            loaded: loaded(me, id, context),
        })
    });
    let slots: Vec<_> = slots.collect();
    let room = painter.clip_rect().width() - HEALTH_WIDTH - MARGIN;
    let columns = ((room / (CHIP.x + 2.0)) as usize).clamp(1, MAX_COLUMNS);
    if slots.len() <= columns {
        cards(painter, &slots, options);
    } else {
        chips(painter, &slots, columns, options);
    }
}

/// The cell of a grid that grows leftward and upward from the corner.
fn cell(painter: &Painter, size: Vec2, gap: f32, [column, row]: [usize; 2]) -> Rect {
    let corner = painter.clip_rect().right_bottom() - vec2(MARGIN - 7.0, MARGIN - 6.0);
    let corner = corner - (size + Vec2::splat(gap)) * vec2(column as f32, row as f32);
    Rect::from_two_pos(corner, corner - size)
}

fn cards(painter: &Painter, slots: &[Slot], options: &HudOptions) {
    for (column, slot) in slots.iter().rev().enumerate() {
        let card = cell(painter, CARD, 6.0, [column, 0]);
        let line = |down: f32| card.shrink2(vec2(3.0, 0.0)).with_min_y(card.top() + down);
        painter.rect_filled(card, 6.0, PANEL.gamma_multiply(0.75));
        fitted_label(painter, line(4.0), Align2::CENTER_TOP, slot.title, 16.0, slot.colour());
        fitted_label(painter, line(23.0), Align2::CENTER_TOP, options.key_of(slot.button), 12.0, PALE);
        let gauge = Rect::from_center_size(card.center_bottom() - vec2(0.0, 8.0), vec2(74.0, 4.0));
        bar(painter, gauge, slot.loaded, slot.colour());
        if slot.ammo > 0 {
            let at = card.center_top() - vec2(0.0, 4.0);
            backed_label(painter, at, Align2::CENTER_BOTTOM, &format!("× {}", slot.ammo), 20.0, GOLD);
        }
    }
}

/// For more weapons than cards would fit: each control's name, followed by the weapons that it fires.
fn chips(painter: &Painter, slots: &[Slot], columns: usize, options: &HudOptions) {
    let mut entries = Vec::new();
    for button in Button::ALL {
        let mut fired = slots.iter().filter(|slot| slot.button == button).peekable();
        if fired.peek().is_some() && !options.key_of(button).is_empty() {
            entries.push((button, None));
        }
        entries.extend(fired.map(|slot| (button, Some(slot))));
    }
    let rows = entries.len().div_ceil(columns);
    for (i, (button, slot)) in entries.into_iter().enumerate() {
        let chip = cell(painter, CHIP, 2.0, [columns - 1 - i % columns, rows - 1 - i / columns]);
        let mut text = chip.shrink2(vec2(4.0, 0.0));
        painter.rect_filled(chip, 3.0, PANEL.gamma_multiply(0.75));
        let Some(slot) = slot else {
            let key = format!("{}:", options.key_of(button));
            fitted_label(painter, text, Align2::RIGHT_CENTER, &key, 12.0, Color32::WHITE);
            continue;
        };
        let gauge = chip.with_max_x(chip.left() + chip.width() * slot.loaded.max(0.0));
        painter.rect_filled(gauge, 3.0, slot.colour().gamma_multiply(0.15));
        if slot.ammo > 0 {
            let ammo = slot.ammo.to_string();
            text.max.x =
                label(painter, text.right_center(), Align2::RIGHT_CENTER, &ammo, 12.0, GOLD).left() - 3.0;
        }
        fitted_label(painter, text, Align2::LEFT_CENTER, slot.title, 12.0, slot.colour());
    }
}
