//! The page on which a paused game waits for a card to be chosen. The HUD paints the cards, and this makes them buttons.

use egui::{Key, Sense, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use super::widgets::describe;
use crate::game::{Buttons, Upgrades};
use crate::rules::{Catalog, UpgradeDef};
use crate::view::hud::{Highlight, card_rects, reroll_rect};

/// The controls that press a button also fire and jump. They count only after being left alone for this many seconds.
const QUIET: f64 = 0.35;
/// Or after this many in any case, so that an impatient player is not locked out.
const MAX_WAIT: f64 = 1.5;

#[derive(Default)]
pub struct CardChoice {
    /// The button that has the focus.
    pub highlight: Option<Highlight>,
    /// As they were when this offer was first shown.
    upgrades: Upgrades,
    /// In egui's time.
    shown_at: f64,
    pressed_at: f64,
    is_armed: bool,
}

impl CardChoice {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        upgrades: &Upgrades,
        defs: &Catalog<UpgradeDef>,
    ) -> Option<MenuAction> {
        let is_armed = self.arm(ui, upgrades);
        let (screen, count) = (ui.ctx().content_rect(), upgrades.offer.len());
        let cards = card_rects(screen, count).into_iter().zip(Buttons::CHOICES);
        let mut answer = None;
        for (index, (rect, buttons)) in cards.chain([(reroll_rect(screen), Buttons::REROLL)]).enumerate() {
            let response = focusable(ui.interact(rect, egui::Id::new(("card", buttons.0)), Sense::click()));
            describe(&response, || match upgrades.offer.get(index) {
                Some(&id) => format!("{}: {}", defs[id].title, defs[id].description),
                None => "Reroll".to_owned(),
            });
            // The cursor is freed over the middle card.
            let response = if index == count / 2 { default_focus(response) } else { response };
            if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                response.request_focus();
            }
            if response.has_focus() {
                self.highlight = Some(if index < count { Highlight::Card(index) } else { Highlight::Reroll });
            }
            if response.clicked() && is_armed {
                answer = Some(MenuAction::Answer(buttons));
            }
        }
        answer
    }

    /// Returns whether a press is now meant for this offer.
    fn arm(&mut self, ui: &Ui, upgrades: &Upgrades) -> bool {
        let (now, is_pressing) = ui.input(|input| {
            let is_used = |&key: &Key| input.key_down(key) || input.key_pressed(key);
            (
                input.time,
                input.pointer.any_down()
                    || input.pointer.any_released()
                    || [Key::Enter, Key::Space].iter().any(is_used),
            )
        });
        if (&self.upgrades.offer, self.upgrades.owed) != (&upgrades.offer, upgrades.owed) {
            *self = Self {
                highlight: self.highlight,
                upgrades: upgrades.clone(),
                shown_at: now,
                pressed_at: now,
                is_armed: false,
            };
        }
        if is_pressing {
            self.pressed_at = now;
        } else {
            self.is_armed |= now - self.pressed_at > QUIET || now - self.shown_at > MAX_WAIT;
        }
        self.is_armed
    }
}
