//! The main menu.

use egui::{Align2, Button, Color32, Rect, Ui, UiBuilder, Vec2, vec2};

use super::feat_list::paint_star;
use super::focus::focusable;
use super::widgets::{main_button, text_in, tile};
use super::{Career, MenuAction, MenuContext, Page, key_hints, logo};
use crate::session::{HostConfig, LocalConfig};
use crate::view::hud::{GOLD, PALE, backed_label, paint_icon};

const COLUMNS: usize = 4;
const SIDE_BUTTON: Vec2 = vec2(152.0, 58.0);

/// Laid out around the Play button, which is in the middle of the window.
pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let screen = ui.ctx().content_rect();
    let text = |at, text: &str, size| {
        backed_label(ui.painter(), at, Align2::CENTER_CENTER, text, size, Color32::WHITE)
    };
    logo::paint(ui.painter(), screen.center() - vec2(0.0, 130.0));
    text(screen.center() - vec2(0.0, 52.0), "Bunnies multiply. You have ten minutes, and so do they.", 18.0);
    let career = Career::built_in(context.profile, context.settings);
    let (run, choice, character) = (career.next_run(), career.choice(), career.chosen_character());
    let hints = key_hints(Some(run.mode), context.labels, context.settings);
    let per_row = if screen.width() < 1200.0 { hints.len().div_ceil(2) } else { hints.len() };
    // In the smallest windows, the buttons need their room.
    let rows = if screen.height() < 520.0 { 0 } else { 2 };
    for (row, hints) in hints.chunks(per_row).rev().take(rows).enumerate() {
        text(screen.center_bottom() - vec2(0.0, 14.0 + 20.0 * row as f32), &hints.join("     "), 14.0);
    }

    let place = |x: f32, y: f32, size| Rect::from_center_size(screen.center() + vec2(x, y), size);
    let mut chosen = None;
    let tier = format!("Tier {}{}", choice.tier, if choice.endless { ", endless" } else { "" });
    let (is_pressed, icon) = side_button(ui, place(-240.0, 0.0, SIDE_BUTTON), &character.title, &tier);
    paint_icon(ui.painter(), icon, character.icon);
    if is_pressed {
        chosen = Some(MenuAction::Open(Page::Horde));
    }
    let play = place(0.0, 0.0, vec2(312.0, 58.0));
    if main_button(&mut ui.new_child(UiBuilder::new().max_rect(play)), play.size(), "Play Horde", 26.0)
        .clicked()
    {
        chosen = Some(MenuAction::start(run.clone()));
    }
    let (is_pressed, icon) = side_button(ui, place(240.0, 0.0, SIDE_BUTTON), "Feats", &career.feats_earned());
    paint_star(ui.painter(), icon.center(), 18.0, GOLD);
    if is_pressed {
        chosen = Some(MenuAction::Open(Page::Feats));
    }
    let host = HostConfig { invites: true, has_lobby: true, ..HostConfig::default() };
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
        ("Invite a friend", MenuAction::start(LocalConfig { host: Some(host), ..run })),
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

/// Returns whether it was pressed, and the place for its icon.
fn side_button(ui: &mut Ui, rect: Rect, title: &str, detail: &str) -> (bool, Rect) {
    let fill = ui.visuals().widgets.inactive.bg_fill;
    let response = tile(&mut ui.new_child(UiBuilder::new().max_rect(rect)), rect.size(), fill);
    let (icon, text) = rect.shrink2(vec2(6.0, 9.0)).split_left_right_at_x(rect.left() + 46.0);
    let text = text.with_min_x(text.left() + 6.0);
    text_in(ui.painter(), text, Align2::LEFT_TOP, title, 18.0, Color32::WHITE);
    text_in(ui.painter(), text, Align2::LEFT_BOTTOM, detail, 13.0, PALE);
    (response.clicked(), icon)
}
