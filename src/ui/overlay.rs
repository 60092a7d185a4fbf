//! What the window adds to the HUD: key hints, Explore's readout and the replay's bar.

use egui::{Align2, Color32, Painter, Rect, vec2};

use super::{GameStatus, ReplayStatus};
use crate::game::Mode;
use crate::input::{Action, KeyLabels, Stick};
use crate::storage::{CrosshairColour, CrosshairShape, Settings};
use crate::view::hud::{Crosshair, GOLD, HudOptions, PALE, PANEL, backed_label, clock_time};
use crate::view::{View, ViewContext, debug_draw};

/// A game shows its key hints for this many seconds. Explore always does, and so does a replay that is held.
const HINT_SECONDS: u64 = 6;

/// Pass no `hints` while a menu is open.
pub fn paint_overlay(
    painter: &Painter,
    game: GameStatus,
    view: &View,
    context: &ViewContext,
    hints: &[String],
) {
    if game.is_sandbox() {
        readout(painter, view, context);
    }
    if let Some(replay) = game.replay {
        replay_bar(painter, replay, context);
    }
    if let Some(text) = game.standstill() {
        backed_label(
            painter,
            painter.clip_rect().center() - vec2(0.0, 60.0),
            Align2::CENTER_CENTER,
            &text,
            20.0,
            GOLD,
        );
    }
    if game.is_spectating() {
        let text = format!("Watching: {}. Join in from the pause menu.", followed_name(context));
        let at = painter.clip_rect().center_bottom() - vec2(0.0, 60.0);
        backed_label(painter, at, Align2::CENTER_BOTTOM, &text, 16.0, PALE);
    }
    let is_held = game.replay.is_some_and(|it| it.is_paused || it.position == it.length);
    if game.is_sandbox() || is_held || game.is_spectating() || game.age.as_secs() < HINT_SECONDS {
        // In a narrow window, they go above a player's health and weapons.
        let has_panels = game.replay.is_none() && !game.is_sandbox() && !game.is_spectating();
        let bottom = if has_panels && painter.clip_rect().width() < 1200.0 { 96.0 } else { 10.0 };
        for (row, hints) in hints.chunks(7).rev().enumerate() {
            let at = painter.clip_rect().center_bottom() - vec2(0.0, bottom + 21.0 * row as f32);
            backed_label(painter, at, Align2::CENTER_BOTTOM, &hints.join("     "), 14.0, Color32::WHITE);
        }
    }
}

fn followed_name<'a>(context: &ViewContext<'a>) -> &'a str {
    context.player().and_then(|it| context.roster.get(&it.id)).map_or("flying free", |info| &info.name)
}

/// `None` if one of them has no control.
fn keys_of(actions: &[Action], labels: &KeyLabels, settings: &Settings) -> Option<String> {
    let keys: Option<Vec<_>> = actions.iter().map(|&action| labels.of(action, settings.input())).collect();
    Some(keys?.join(" "))
}

fn move_keys(labels: &KeyLabels, settings: &Settings) -> String {
    let actions = [Action::Forward, Action::Left, Action::Back, Action::Right];
    keys_of(&actions, labels, settings).unwrap_or(Stick::Left.picture().into())
}

fn hint((actions, what): (&[Action], &str), labels: &KeyLabels, settings: &Settings) -> Option<String> {
    Some(format!("{}: {what}", keys_of(actions, labels, settings)?))
}

/// The controls that apply to this player now.
pub fn game_hints(game: GameStatus, labels: &KeyLabels, settings: &Settings) -> Vec<String> {
    let named = |action, what| hint((&[action], what), labels, settings);
    let mut hints = if game.is_spectating() {
        let keys = [(Action::Fire, "follow next"), (Action::Fly, "fly"), (Action::Pause, "pause")];
        keys.into_iter().filter_map(|(action, what)| named(action, what)).collect()
    } else {
        key_hints(game.mode, labels, settings)
    };
    let is_own =
        game.config.local().is_some_and(|local| local.is_play_test() || local.mode.info().is_sandbox);
    hints.extend(named(Action::Edit, "edit").filter(|_| is_own && game.is_editable()));
    if game.config.is_networked() {
        hints.extend([named(Action::Chat, "chat"), named(Action::Mark, "mark")].into_iter().flatten());
    }
    hints
}

/// The controls of a mode, or with none those of a replay, each as "key: what it does".
fn key_hints(mode: Option<Mode>, labels: &KeyLabels, settings: &Settings) -> Vec<String> {
    use Action::*;
    let info = mode.map(Mode::info);
    let of_mode: &[(&[Action], &str)] = match info {
        Some(info) if info.is_sandbox => &[
            (&[Fly], "fly"),
            (&[Jump, Sink], "up, down"),
            (&[Grid], "grid"),
            (&[Solids], "solids"),
            (&[Routes], "routes"),
            (&[CopyEntity], "copy e line"),
            (&[CopyStart], "copy f line"),
        ],
        Some(info) if info.upgrades.is_some() => {
            &[(&[Fire], "fire everything"), (&[Jump], "jump"), (&Action::CHOICES, "take a card")]
        }
        Some(_) => &[(&[Fire], "fire"), (&[Jump], "jump")],
        None => &[
            (&[Fly], "fly"),
            (&[Fire], "follow next"),
            (&[PauseReplay], "hold"),
            (&[Rewind, Skip], "seek"),
            (&[Slower, Faster], "speed"),
            (&[Retry], "restart"),
        ],
    };
    let named = |&it: &(&[Action], &str)| hint(it, labels, settings);
    let moving = format!("{}: move", move_keys(labels, settings));
    let looking = if labels.is_gamepad_active {
        format!("{}: look", Stick::Right.picture())
    } else {
        "Mouse: look".to_owned()
    };
    let leaving: &[(&[Action], &str)] = &[(&[Pause], "pause"), (&[Quit], "quit")];
    let scoreboard = info.and_then(|info| info.scoreboard_hint).map(|what| (&[Scoreboard][..], what));
    let keys = of_mode.iter().chain(&scoreboard).chain(leaving);
    [moving, looking].into_iter().chain(keys.filter_map(named)).collect()
}

/// The HUD's options, with the names of the controls that it shows.
pub fn labelled_hud(labels: &KeyLabels, settings: &Settings) -> HudOptions {
    let key = |action| labels.of(action, settings.input()).unwrap_or_default();
    HudOptions {
        crosshair: crosshair(settings),
        weapon_keys: Action::WEAPONS.map(key),
        choice_keys: Action::CHOICES.map(key),
        reroll_key: key(Action::Reroll),
        move_keys: move_keys(labels, settings),
        jump_key: key(Action::Jump),
        scoreboard_key: key(Action::Scoreboard),
        ..HudOptions::default()
    }
}

fn crosshair(settings: &Settings) -> Crosshair {
    Crosshair {
        has_arms: settings.crosshair == CrosshairShape::Cross,
        has_dot: matches!(settings.crosshair, CrosshairShape::Dot | CrosshairShape::Ring),
        has_ring: settings.crosshair == CrosshairShape::Ring,
        colour: match settings.crosshair_colour {
            CrosshairColour::White => Color32::WHITE,
            CrosshairColour::Yellow => Color32::YELLOW,
            CrosshairColour::Cyan => Color32::CYAN,
            CrosshairColour::Pink => Color32::from_rgb(255, 60, 220),
        },
        scale: f32::from(settings.crosshair_size) / 100.0,
    }
}

/// The positions of the player and the crosshair, and the level line under the crosshair.
fn readout(painter: &Painter, view: &View, context: &ViewContext) {
    let (camera, level) = (view.camera(context), context.level);
    let place = |at: glam::Vec3| format!("{:.2}  {:.2}  {:.2}", at.x + 0.0, at.y + 0.0, at.z + 0.0);
    let feet = context.player().map_or(camera.eye, |me| me.position);
    let mut lines = vec![format!("You: {}   yaw {:.0}°", place(feet), camera.aim.yaw.to_degrees())];
    if let Some(picked) = debug_draw::pick(level, &camera) {
        lines.push(format!("Crosshair: {}", place(picked.position)));
        let file = level.file.rsplit(['/', '\\']).next().unwrap_or_default();
        lines.extend(level.line(picked.line).map(|line| {
            format!("{file}:{}   {}", line.number, &line.text[..line.text.floor_char_boundary(70)])
        }));
    }
    for (line, row) in lines.iter().zip(0_u8..) {
        let at = painter.clip_rect().min + vec2(18.0, 16.0 + 23.0 * f32::from(row));
        backed_label(painter, at, Align2::LEFT_TOP, line, 16.0, if row == 2 { GOLD } else { Color32::WHITE });
    }
}

fn replay_bar(painter: &Painter, replay: ReplayStatus, context: &ViewContext) {
    let screen = painter.clip_rect();
    let bar =
        Rect::from_center_size(screen.center_bottom() - vec2(0.0, 64.0), vec2(0.4 * screen.width(), 6.0));
    painter.rect_filled(bar.expand(2.0), 3.0, PANEL);
    painter.rect_filled(
        bar.with_max_x(bar.left() + bar.width() * replay.position as f32 / replay.length.max(1) as f32),
        2.0,
        GOLD,
    );
    let who = followed_name(context);
    let speed = if replay.position == replay.length {
        "the end".to_owned()
    } else if replay.is_paused {
        "held".to_owned()
    } else {
        format!("{}×", replay.speed)
    };
    let text =
        format!("{} / {}     {speed}     {who}", clock_time(replay.position), clock_time(replay.length));
    backed_label(painter, bar.center_top() - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, &text, 16.0, PALE);
}
