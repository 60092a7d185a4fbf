//! The main menu.

use egui::{Align2, Button, Color32, Rect, RichText, Ui, vec2};

use super::focus::{default_focus, focusable};
use super::{MenuAction, MenuContext, Page, key_hints, logo};
use crate::game::Mode;
use crate::session::LocalConfig;
use crate::view::hud::{GOLD, backed_label};

const COLUMNS: usize = 4;

/// Laid out around the Play button, which is in the middle of the window.
pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let screen = ui.ctx().content_rect();
    let text = |at, text: &str, size| {
        backed_label(ui.painter(), at, Align2::CENTER_CENTER, text, size, Color32::WHITE)
    };
    logo::paint(ui.painter(), screen.center() - vec2(0.0, 130.0));
    text(screen.center() - vec2(0.0, 52.0), "Bunnies multiply. You have ten minutes, and so do they.", 18.0);
    let hints = key_hints(Some(Mode::HORDE), context.labels, context.settings);
    text(screen.center_bottom() - vec2(0.0, 20.0), &hints.join("     "), 15.0);

    let place = |x: f32, y: f32, size| Rect::from_center_size(screen.center() + vec2(x, y), size);
    let big =
        Button::new(RichText::new("Play Horde").size(26.0).color(Color32::from_rgb(30, 20, 10))).fill(GOLD);
    let play = default_focus(focusable(ui.put(place(0.0, 0.0, vec2(312.0, 58.0)), big)));
    let mut chosen = play.clicked().then(|| MenuAction::start(LocalConfig::new(Mode::HORDE)));
    let buttons = [
        ("Friends and levels", MenuAction::Open(Page::Horde)),
        ("Join a game", MenuAction::Open(Page::Join)),
        ("Rocket Fighters", MenuAction::Open(Page::Fight)),
        ("Explore", MenuAction::Open(Page::Explore)),
        ("Classic game", MenuAction::start(LocalConfig::classic())),
        ("Classic levels", MenuAction::Open(Page::Bunnyroids)),
        ("Swarm", MenuAction::Open(Page::Swarm)),
        ("Replays", MenuAction::Open(Page::Replays)),
        ("Level editor", MenuAction::Open(Page::ChooseEdit)),
        ("Scores", MenuAction::Open(Page::Scores)),
        ("Settings", MenuAction::Open(Page::Settings)),
        ("Quit", MenuAction::Quit),
    ];
    let count = buttons.len();
    for (index, (name, action)) in buttons.into_iter().enumerate() {
        let (column, row) = (index % COLUMNS, index / COLUMNS);
        let middle = ((count - row * COLUMNS).min(COLUMNS) - 1) as f32 / 2.0;
        let rect = place(160.0 * (column as f32 - middle), 62.0 + 44.0 * row as f32, vec2(152.0, 36.0));
        if focusable(ui.put(rect, Button::new(name))).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}
