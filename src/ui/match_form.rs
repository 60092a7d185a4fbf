//! The form for a match of Rocket Fighters, both before it starts and while it runs.

use std::path::PathBuf;

use egui::{Checkbox, Ui};

use super::focus::{default_focus, focusable};
use super::level_picker::{LevelChoice, LevelPicker};
use super::widgets::{button, one_of, row, skill_row, slider};
use super::{GameKind, GameStatus, MenuAction, Page};
use crate::assets::BUILT_IN;
use crate::game::{MAX_FIGHTERS, MatchKind};
use crate::session::{MatchPlan, ServerCommand, level_name};

pub const ARENAS: [&str; 3] = ["foundry", "skyway", "ramparts"];

/// The built-in arenas after `level`, and then `level` itself.
fn rotation_from(level: &std::path::Path) -> Vec<PathBuf> {
    let mut arenas = ARENAS.map(|name| PathBuf::from(format!("{BUILT_IN}{name}.level"))).to_vec();
    if let Some(index) = ARENAS.iter().position(|&name| name == level_name(level)) {
        arenas.rotate_left(index + 1);
        arenas.pop();
    }
    arenas.into_iter().chain([level.to_owned()]).collect()
}

/// A rotation follows the level.
pub fn set_level(plan: &mut MatchPlan, level: PathBuf) {
    if !plan.rotation.is_empty() {
        plan.rotation = rotation_from(&level);
    }
    plan.level = level;
}

pub fn rotation_box(ui: &mut Ui, plan: &mut MatchPlan) {
    let mut rotates = !plan.rotation.is_empty();
    if focusable(ui.add(Checkbox::new(&mut rotates, "Vote on the next arena"))).changed() {
        plan.rotation = if rotates { rotation_from(&plan.level) } else { Vec::new() };
    }
}

pub fn rule_rows(ui: &mut Ui, MatchPlan { rules, bots, skill, .. }: &mut MatchPlan) {
    let kinds = [
        (MatchKind::Deathmatch, "Deathmatch"),
        (MatchKind::Teams, "Teams"),
        (MatchKind::CaptureTheFlag, "Flags"),
    ];
    one_of(ui, "Rules", &mut rules.kind, &kinds);
    if rules.kind == MatchKind::CaptureTheFlag {
        row(ui, "Flags to win", slider(&mut rules.captures, 1..=20, ""));
    } else {
        row(ui, "Frags to win", slider(&mut rules.frags, 1..=100, ""));
    }
    let mut minutes = rules.seconds.div_ceil(60);
    if row(ui, "Time limit", slider(&mut minutes, 1..=30, " min")).changed() {
        rules.seconds = minutes * 60;
    }
    row(ui, "Bots", slider(bots, 0..=MAX_FIGHTERS as u8 - 1, ""));
    skill_row(ui, skill);
}

/// The form on the right of a level's picture.
pub fn options_column(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    ui.add_space(8.0);
    egui::Grid::new("options").num_columns(2).show(ui, rows);
}

/// The page's two buttons. Returns whether the first was pressed, and whether Back was.
pub fn buttons(ui: &mut Ui, first: &str) -> [bool; 2] {
    let row = ui.horizontal(|ui| {
        ui.add_space((ui.available_width() - 408.0) / 2.0);
        [default_focus(button(ui, first)).clicked(), button(ui, "Back").clicked()]
    });
    row.inner
}

/// `draft` holds the changes until they are made.
pub fn running_page(
    ui: &mut Ui,
    draft: &mut Option<MatchPlan>,
    levels: &mut LevelPicker,
    game: GameStatus,
) -> Option<MenuAction> {
    let current = game.plan?;
    let plan = draft.get_or_insert_with(|| current.clone());
    let columns = ui.horizontal_top(|ui| {
        let left = ui.vertical(|ui| {
            let choice = levels.step_through(ui, &plan.level, &ARENAS);
            rotation_box(ui, plan);
            choice
        });
        options_column(ui, |ui| rule_rows(ui, plan));
        left.inner
    });
    let mut action = None;
    match columns.inner {
        Some(LevelChoice::Level(level)) => set_level(plan, level),
        Some(LevelChoice::ShowAll) => action = Some(MenuAction::Open(Page::Levels(GameKind::Match))),
        None => {}
    }
    let is_same_match = (&plan.level, plan.rules) == (&current.level, current.rules);
    let (label, command) = match is_same_match {
        _ if plan == current => ("Start again", ServerCommand::Restart),
        true => ("Apply", ServerCommand::Plan(plan.clone())),
        false => ("Start", ServerCommand::Plan(plan.clone())),
    };
    let [is_done, is_back] = buttons(ui, label);
    is_done.then_some(MenuAction::Command(command)).or(is_back.then_some(MenuAction::Back)).or(action)
}

#[test]
fn the_menus_rotation_goes_through_the_other_arenas_and_back() {
    let names =
        |level: &str| rotation_from(level.as_ref()).iter().map(|it| level_name(it)).collect::<Vec<_>>();
    assert_eq!(names("builtin:skyway.level"), ["ramparts", "foundry", "skyway"]);
    assert_eq!(names("my/pit.level"), ["foundry", "skyway", "ramparts", "pit"]);
}
