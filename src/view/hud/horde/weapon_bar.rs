//! The player's weapons and their free slots, as a row of tiles in the lower right corner.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::layout::EDGE;
use super::run::{HudContext, Me};
use crate::rules::WeaponId;
use crate::view::hud::icons::paint_icon;
use crate::view::hud::weapons::{HEALTH_WIDTH, loaded};
use crate::view::hud::widgets::{GOLD, PALE, PANEL, bar, fitted_label, label};

const TILE: Vec2 = vec2(66.0, 62.0);
/// More weapons than fit in one row get these, which have no title.
const SMALL_TILE: Vec2 = vec2(29.0, 29.0);
const GAP: f32 = 3.0;
/// A weapon that reloads in fewer seconds always looks ready, because its tile would flicker.
const MIN_SHOWN_RELOAD: f32 = 0.3;

pub fn paint(hud: &HudContext, me: &Me) -> Rect {
    let (rules, inventory) = (hud.run.rules, &me.player.inventory);
    let can_fire = |&id: &WeaponId| inventory.owns(id, &rules.weapons) || inventory.slot(id).ammo > 0;
    let mut slots: Vec<_> = rules.weapons.iter().map(|(id, _)| id).filter(can_fire).map(Some).collect();
    let fitting =
        |tile: Vec2| (((hud.layout.field.width() - HEALTH_WIDTH + GAP) / (tile.x + GAP)) as usize).max(1);
    let size = if slots.len() <= fitting(TILE) { TILE } else { SMALL_TILE };
    let free =
        me.survivor.upgrades.weapon_slots(rules).saturating_sub(inventory.owned(&rules.weapons).count());
    slots.extend(vec![None; free.min(fitting(size).saturating_sub(slots.len()))]);
    let mut covered = Rect::NOTHING;
    for (index, weapon) in slots.into_iter().rev().enumerate() {
        let cell = vec2((index % fitting(size)) as f32, (index / fitting(size)) as f32);
        let corner = hud.layout.screen.max - Vec2::splat(EDGE) - cell * (size + Vec2::splat(GAP));
        let tile = Align2::RIGHT_BOTTOM.anchor_size(corner, size);
        covered |= tile;
        match weapon {
            Some(weapon) => weapon_tile(hud, me, weapon, tile),
            None => {
                let outline = Stroke::new(1.0, Color32::from_white_alpha(50));
                hud.painter.rect(tile, 6.0, PANEL.gamma_multiply(0.22), outline, StrokeKind::Inside);
            }
        }
    }
    covered
}

fn weapon_tile(hud: &HudContext, me: &Me, weapon: WeaponId, tile: Rect) {
    let (painter, def) = (hud.painter, &hud.run.rules.weapons[weapon]);
    let loaded = if def.cooldown < MIN_SHOWN_RELOAD { 1.0 } else { loaded(&me.player, weapon, hud.context) };
    painter.rect_filled(tile, 6.0, PANEL.gamma_multiply(0.75));
    let gauge = Rect::from_center_size(tile.center_bottom() - vec2(0.0, 5.0), vec2(tile.width() - 12.0, 3.0));
    let mut picture = tile.with_max_y(gauge.top()).shrink(2.0);
    let is_large = tile.width() > SMALL_TILE.x;
    if is_large {
        fitted_label(painter, picture, Align2::CENTER_BOTTOM, &def.title, 11.0, PALE);
        picture.max.y -= 14.0;
    }
    paint_icon(painter, picture, def.icon);
    bar(painter, gauge, loaded, if loaded < 1.0 { PALE } else { GOLD });
    if let ammo @ 1.. = me.player.inventory.slot(weapon).ammo {
        let size = if is_large { 14.0 } else { 11.0 };
        label(painter, picture.right_top(), Align2::RIGHT_TOP, &ammo.to_string(), size, Color32::WHITE);
    }
}
