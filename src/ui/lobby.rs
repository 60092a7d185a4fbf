//! The lobby: who is here and ready, what will be played, and the chat.

use egui::{Align2, Button, Color32, Rect, Sense, Ui, UiBuilder, Vec2, vec2};

use super::chat::Chat;
use super::focus::focusable;
use super::widgets::{DIM, TILE, WELL, describe, main_button, panel, text_at, text_in};
use super::{Career, GameKind, GameStatus, MenuAction, MenuContext, Page, invite_row, run_picker};
use crate::game::{Gathering, Mode, PlayerId};
use crate::session::{GameConfig, ServerCommand};
use crate::view::hud::{BLUE, GOLD, PALE, paint_icon, team_colour};

const WIDTH: f32 = 696.0;
const PLAYERS_WIDTH: f32 = 380.0;
/// The height of all but the players and the chat, which take what is left of the window.
const FIXED_HEIGHT: f32 = 290.0;
const ROW_HEIGHT: f32 = 28.0;

pub fn show(ui: &Ui, chat: &mut Chat, context: &MenuContext) -> Option<MenuAction> {
    let game = context.game?;
    let gathering = game.lobby.gathering.as_ref()?;
    let career = Career::new(game.rules, context.profile, context.settings);
    let height = (ui.ctx().content_rect().height() - FIXED_HEIGHT).min(8.0 * ROW_HEIGHT + 8.0);
    panel(ui, Page::Lobby, Align2::CENTER_CENTER, WIDTH, |ui| {
        let [header, body] =
            [44.0, height].map(|height| ui.allocate_exact_size(vec2(WIDTH, height), Sense::hover()).0);
        paint_header(ui, header, game, gathering, career);
        let (left, right) = body.split_left_right_at_x(body.left() + PLAYERS_WIDTH);
        show_players(ui, left, game, gathering, career);
        let said = chat
            .show_panel(&mut ui.new_child(UiBuilder::new().max_rect(right.with_min_x(right.left() + 8.0))));
        let has_characters = game.snapshot.mode.info().characters.is_some();
        let choice = has_characters.then(|| run_picker::show_row(ui, career, true)).flatten();
        let invite = invite_row::show(ui, context);
        let action = ui.horizontal(|ui| buttons(ui, game, gathering)).inner;
        if let Some(invitation) = game.invitation {
            let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 13.0), Sense::hover());
            text_in(ui.painter(), rect, Align2::CENTER_CENTER, invitation, 13.0, PALE);
        }
        action.or(invite).or(choice).or(said)
    })
}

fn paint_header(ui: &Ui, rect: Rect, game: GameStatus, gathering: &Gathering, career: Career) {
    let painter = ui.painter();
    let (state, colour) = match (game.standstill(), gathering.starts_in, gathering.loading) {
        (Some(text), ..) => (text, GOLD),
        (None, Some(seconds), _) => (format!("Starting in {seconds}"), GOLD),
        (None, None, 0) => ("It starts when everyone is ready".to_owned(), PALE),
        (None, None, loading) => (format!("{loading} more on the way"), PALE),
    };
    let size = if gathering.starts_in.is_some() { 26.0 } else { 15.0 };
    let state =
        text_at(painter, rect.right_top() + vec2(0.0, 14.0), Align2::RIGHT_CENTER, &state, size, colour);
    let title = format!("{} on {}", game.snapshot.mode.info().title, game.level_name);
    text_in(painter, rect.with_max_x(state.left() - 10.0), Align2::LEFT_TOP, &title, 24.0, GOLD);
    let run = game.mode.and_then(Mode::run_options).map(|run| {
        format!(
            "Tier {}, {}{}",
            run.tier,
            career.tier(run.tier).title,
            if run.is_endless { ", endless" } else { "" }
        )
    });
    let rules = game.snapshot.match_score().map(|score| score.kind.title().to_owned());
    let details = Vec::from_iter([run, rules, game.modding()].into_iter().flatten());
    text_in(painter, rect, Align2::LEFT_BOTTOM, &details.join(".   "), 14.0, BLUE);
}

/// People come before bots.
fn show_players(ui: &mut Ui, rect: Rect, game: GameStatus, gathering: &Gathering, career: Career) {
    ui.painter().rect_filled(rect, 7.0, WELL);
    let is_bot = |id: PlayerId| id != 0 && game.roster[&id].ping.is_none();
    let mut ids = Vec::from_iter(game.roster.keys().copied());
    ids.sort_by_key(|&id| is_bot(id));
    let mut list = ui.new_child(UiBuilder::new().max_rect(rect.shrink(4.0)));
    list.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("players").auto_shrink(false).show(&mut list, |ui| {
        for id in ids {
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
            let (painter, row) = (ui.painter(), row.shrink2(vec2(0.0, 1.0)));
            if game.me == Some(id) {
                painter.rect_filled(row, 5.0, TILE);
            }
            let cell = |from: f32, to: f32| {
                Rect::from_x_y_ranges(row.left() + from..=row.left() + to, row.y_range())
            };
            let character = game.snapshot.upgrades(id).map(|it| &career.characters()[it.loadout.character]);
            if let Some(character) = character {
                paint_icon(
                    painter,
                    Rect::from_center_size(cell(2.0, 28.0).center(), Vec2::splat(24.0)),
                    character.icon,
                );
            }
            let team = game.snapshot.player(id).and_then(|player| player.team);
            let name = cell(if character.is_some() { 32.0 } else { 8.0 }, 140.0);
            text_in(
                painter,
                name,
                Align2::LEFT_CENTER,
                &game.roster[&id].name,
                16.0,
                team.map_or(Color32::WHITE, team_colour),
            );
            let role = team.map(|team| team.title()).or(character.map(|it| it.title.as_str()));
            text_in(painter, cell(144.0, 204.0), Align2::LEFT_CENTER, role.unwrap_or_default(), 13.0, PALE);
            let link = game.link_of(id).unwrap_or(if is_bot(id) { "bot" } else { "host" }.to_owned());
            text_in(painter, cell(206.0, 304.0), Align2::LEFT_CENTER, &link, 13.0, PALE);
            let (state, colour) = match id {
                _ if gathering.ready.contains(&id) => ("Ready", GOLD),
                _ if is_bot(id) => ("", DIM),
                _ => ("not yet", DIM),
            };
            text_in(painter, row.shrink2(vec2(8.0, 0.0)), Align2::RIGHT_CENTER, state, 15.0, colour);
            describe(&response, || {
                format!("{}, {}, {link}, {state}", game.roster[&id].name, role.unwrap_or_default())
            });
        }
    });
}

fn buttons(ui: &mut Ui, game: GameStatus, gathering: &Gathering) -> Option<MenuAction> {
    const READY_WIDTH: f32 = 150.0;
    let say = |line: &str| MenuAction::Say(line.to_owned());
    let is_ready = game.me.is_some_and(|me| gathering.ready.contains(&me));
    let (text, line) = if is_ready { ("Wait for me", "/unready") } else { ("Ready", "/ready") };
    let mut chosen = main_button(ui, vec2(READY_WIDTH, 32.0), text, 18.0).clicked().then(|| say(line));
    let is_host = game.config.is_hosted();
    let has_team = game.me.and_then(|me| game.snapshot.player(me)).is_some_and(|me| me.team.is_some());
    let others = [
        (is_host, "Start now", MenuAction::Command(ServerCommand::Start)),
        (has_team, "Swap team", say("/team")),
        (is_host, "Horde…", MenuAction::Open(Page::Setup(GameKind::Horde))),
        (is_host, "Match…", MenuAction::Open(Page::Setup(GameKind::Match))),
        (is_host, "Guests", MenuAction::Open(Page::Guests)),
        (true, "Settings", MenuAction::Open(Page::Settings)),
        (true, "Leave", MenuAction::start(GameConfig::demo())),
    ];
    let others = Vec::from_iter(others.into_iter().filter(|(is_shown, ..)| *is_shown));
    ui.spacing_mut().button_padding.x = 2.0;
    let width = (WIDTH - READY_WIDTH) / others.len() as f32 - ui.spacing().item_spacing.x;
    for (_, name, action) in others {
        let button = Button::new(egui::RichText::new(name).size(14.0)).truncate();
        if focusable(ui.add_sized([width, 32.0], button)).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}
