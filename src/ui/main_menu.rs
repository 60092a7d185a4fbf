//! The main menu.

use egui::{Align2, Button, Color32, Rect, RichText, Ui, vec2};

use super::focus::{default_focus, focusable};
use super::{MenuAction, MenuContext, Page, key_hints};
use crate::session::{GameConfig, LocalConfig};
use crate::view::hud::{GOLD, PANEL, label};

const PAGES: [(Page, &str); 8] = [
    (Page::Bunnyroids, "Levels and daily"),
    (Page::Swarm, "Swarm"),
    (Page::Fight, "Rocket Fighters"),
    (Page::Join, "Join a fight"),
    (Page::Explore, "Explore"),
    (Page::Replays, "Replays"),
    (Page::Scores, "Scores"),
    (Page::Settings, "Settings"),
];

/// Laid out around the Play button, which is in the middle of the window.
pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let screen = ui.ctx().content_rect();
    let play = GameConfig::from(LocalConfig::classic());
    let text =
        |at, text: &str, size, colour| label(ui.painter(), at, Align2::CENTER_CENTER, text, size, colour);
    let banner = Rect::from_center_size(screen.center() - vec2(0.0, 122.0), vec2(632.0, 136.0));
    ui.painter().rect_filled(banner, 14.0, PANEL.gamma_multiply(0.8));
    text(screen.center() - vec2(0.0, 140.0), "Bunnyroids", 84.0, GOLD);
    text(
        screen.center() - vec2(0.0, 76.0),
        "Shoot a bunny and it splits. Shoot them all before one reaches you.",
        18.0,
        Color32::WHITE,
    );
    let hints = key_hints(&play, context.labels, context.settings);
    text(screen.center_bottom() - vec2(0.0, 20.0), &hints.join("     "), 15.0, Color32::WHITE);

    let place = |x: f32, y: f32, size| Rect::from_center_size(screen.center() + vec2(x, y), size);
    let big = Button::new(RichText::new("Play Bunnyroids").size(26.0).color(Color32::from_rgb(30, 20, 10)))
        .fill(GOLD);
    let mut action = default_focus(focusable(ui.put(place(0.0, 0.0, vec2(312.0, 58.0)), big)))
        .clicked()
        .then(|| MenuAction::start(play));
    for ((page, name), i) in PAGES.into_iter().zip(0_u8..) {
        let x = 160.0 * (f32::from(i % 4) - 1.5);
        let y = 62.0 + 44.0 * f32::from(i / 4);
        if focusable(ui.put(place(x, y, vec2(152.0, 36.0)), Button::new(name))).clicked() {
            action = Some(MenuAction::Open(page));
        }
    }
    if focusable(ui.put(place(0.0, 150.0, vec2(152.0, 36.0)), Button::new("Quit"))).clicked() {
        action = Some(MenuAction::Quit);
    }
    action
}
