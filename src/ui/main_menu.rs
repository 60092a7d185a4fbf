//! The main menu, and the two pages of pictures under it.

use egui::{Align2, Button, Color32, CornerRadius, Rect, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::focus::{default_focus, focusable};
use super::new_game::NewGameForm;
use super::pictures::picture;
use super::widgets::{INK, TILE, main_button, text_in, tile};
use super::{Career, GameKind, MenuAction, MenuContext, Page, logo};
use crate::session::{HostConfig, LocalConfig, relay_name};
use crate::view::hud::{GOLD, PALE, backed_label, paint_icon};

const CARD: Vec2 = vec2(218.0, 146.0);
const CAPTION_HEIGHT: f32 = 44.0;
const GAP: f32 = 8.0;
const SPLASH: Color32 = Color32::from_rgb(92, 130, 205);

/// A large choice: the name of its picture, its title, and a line on what it is.
struct Card(&'static str, &'static str, &'static str);

/// In a low window, the logo loses its line and everything moves up.
fn is_low(screen: Rect) -> bool {
    screen.height() < 540.0
}

fn paint_logo(ui: &Ui) {
    let screen = ui.ctx().content_rect();
    logo::paint(ui.painter(), screen.center() - vec2(0.0, if is_low(screen) { 118.0 } else { 135.0 }));
}

/// Fills the window until there is a game to draw.
pub fn splash(ui: &Ui) {
    ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, SPLASH);
    paint_logo(ui);
}

/// Laid out around the Play button, which is in the middle of the window.
pub fn show(ui: &mut Ui, context: &MenuContext) -> Option<MenuAction> {
    let screen = ui.ctx().content_rect();
    let middle = screen.center() - vec2(0.0, if is_low(screen) { 26.0 } else { 0.0 });
    paint_logo(ui);
    if !is_low(screen) {
        let line = "Bunnies multiply. You have ten minutes, and so do they.";
        backed_label(
            ui.painter(),
            middle - vec2(0.0, 55.0),
            Align2::CENTER_CENTER,
            line,
            18.0,
            Color32::WHITE,
        );
    }
    let mut row = |top: f32, size: Vec2| {
        let rect = Align2::CENTER_TOP.anchor_size(middle + vec2(0.0, top), size);
        ui.new_child(UiBuilder::new().max_rect(rect))
    };
    let width = 3.0 * CARD.x + 2.0 * GAP;
    let career = Career::built_in(context.profile, context.settings);
    let play = play_button(&mut row(-28.0, vec2(2.0 * CARD.x + GAP, 56.0)), career);
    let choices = [
        (Card("horde", "Choose a game", "Five of them, on any level"), Page::Play),
        (Card("friends", "Play with friends", "Invite them, or join them"), Page::Friends),
        (Card("make", "Make a level", "Build it, play it, share it"), Page::Make),
    ];
    let page = cards(&mut row(38.0, vec2(width, CARD.y)), choices);
    let rest = other_buttons(&mut row(48.0 + CARD.y, vec2(width, 32.0)));
    play.or(page.map(MenuAction::Open)).or(rest)
}

/// It starts at once, with the last character and tier.
fn play_button(ui: &mut Ui, career: Career) -> Option<MenuAction> {
    let (choice, character) = (career.choice(), career.chosen_character());
    let response = main_button(ui, ui.max_rect().size(), "Play Horde", 28.0);
    let inner = response.rect.shrink2(vec2(12.0, 9.0));
    paint_icon(ui.painter(), inner.with_max_x(inner.left() + inner.height()), character.icon);
    let detail = inner.with_min_x(inner.right() - 120.0);
    let tier = format!("Tier {}{}", choice.tier, if choice.endless { ", endless" } else { "" });
    text_in(ui.painter(), detail, Align2::RIGHT_TOP, &character.title, 15.0, INK);
    text_in(ui.painter(), detail, Align2::RIGHT_BOTTOM, &tier, 15.0, INK);
    response.clicked().then(|| MenuAction::start(career.next_run()))
}

fn other_buttons(ui: &mut Ui) -> Option<MenuAction> {
    let pages = [Page::Feats, Page::Scores, Page::Replays, Page::Settings];
    let buttons = pages.map(|page| (page.title(), MenuAction::Open(page)));
    let size = vec2((ui.max_rect().width() + GAP) / (pages.len() + 1) as f32 - GAP, ui.max_rect().height());
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (name, action) in buttons.into_iter().chain([("Quit", MenuAction::Quit)]) {
            if focusable(ui.add_sized(size, Button::new(name))).clicked() {
                chosen = Some(action);
            }
        }
    });
    chosen
}

pub fn play_page(ui: &mut Ui) -> Option<MenuAction> {
    let first = [
        (Card("horde", "Horde", "Hold out against 100,000 bunnies"), GameKind::Horde),
        (Card("fighters", "Rocket Fighters", "An arena, with bots or friends"), GameKind::Match),
        (Card("bunnyroids", "Bunnyroids", "Asteroids, with bunnies that split"), GameKind::Classic),
    ];
    let second = [
        (Card("swarm", "Swarm", "Bunnyroids, with up to a million"), GameKind::Swarm),
        (Card("meadow", "Explore", "Walk or fly, with no enemies"), GameKind::Explore),
    ];
    cards(ui, first).or(cards(ui, second)).map(|kind| MenuAction::Open(Page::Setup(kind)))
}

pub fn friends_page(ui: &mut Ui, form: &mut NewGameForm, context: &MenuContext) -> Option<MenuAction> {
    let host = HostConfig { invites: true, has_lobby: true, ..HostConfig::default() };
    let run =
        LocalConfig { host: Some(host), ..Career::built_in(context.profile, context.settings).next_run() };
    let choices = [
        (Card("friends", "Invite a friend", "Send a code, to anywhere"), MenuAction::start(run)),
        (
            Card("ramparts", "Host nearby", "For friends on your own network"),
            MenuAction::Open(Page::Setup(GameKind::Horde)),
        ),
        (Card("fighters", "Join a game", "By code, by address or nearby"), MenuAction::Open(Page::Join)),
    ];
    let chosen = cards(ui, choices);
    form.hosting.is_on |= matches!(chosen, Some(MenuAction::Open(Page::Setup(_))));
    let relay = relay_name(context.settings.relay_for(context.relay));
    ui.label(format!("You can change the game in the lobby. An invite uses {relay}."));
    chosen
}

/// Shows them in a centred row. Returns the value of the one that was pressed.
fn cards<T, const N: usize>(ui: &mut Ui, choices: [(Card, T); N]) -> Option<T> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.add_space((ui.available_width() + GAP - N as f32 * (CARD.x + GAP)) / 2.0);
        for (card, value) in choices {
            if card.show(ui) {
                chosen = Some(value);
            }
        }
    });
    chosen
}

impl Card {
    /// Returns whether it was pressed.
    fn show(self, ui: &mut Ui) -> bool {
        let Self(picture_name, title, line) = self;
        let response = default_focus(tile(ui, CARD, TILE, &format!("{title}. {line}")));
        let (top, caption) = response.rect.split_top_bottom_at_y(response.rect.bottom() - CAPTION_HEIGHT);
        if let Some(texture) = picture(ui.ctx(), picture_name) {
            let shown = Rect::from_center_size(
                [0.5; 2].into(),
                vec2(1.0, texture.aspect_ratio() / top.aspect_ratio()),
            );
            let corners = CornerRadius { nw: 7, ne: 7, ..CornerRadius::ZERO };
            egui::Image::new(&texture).uv(shown).corner_radius(corners).paint_at(ui, top);
        }
        let (caption, has_focus) = (caption.shrink2(vec2(4.0, 4.0)), response.has_focus());
        text_in(
            ui.painter(),
            caption,
            Align2::CENTER_TOP,
            title,
            18.0,
            if has_focus { GOLD } else { Color32::WHITE },
        );
        text_in(ui.painter(), caption, Align2::CENTER_BOTTOM, line, 13.0, PALE);
        if has_focus || response.hovered() {
            let edge = Stroke::new(3.0, if has_focus { GOLD } else { Color32::WHITE });
            ui.painter().rect_stroke(response.rect, 7.0, edge, StrokeKind::Middle);
        }
        response.clicked()
    }
}
