//! The pages that start a game: its options, and a level picked from pictures.

use std::path::{Path, PathBuf};

use egui::{Checkbox, RichText, Ui};

use super::focus::{default_focus, focusable};
use super::herd_sizes::HerdSizes;
use super::level_picker::LevelPicker;
use super::notices::Notices;
use super::widgets::{button, name_row, row, scroll_area, skill_row, slider, text_field};
use super::{Career, MenuAction, MenuContext, Page, match_form, run_picker};
use crate::game::bots::Skill;
use crate::game::{MatchRules, Mode};
use crate::level::FULL_SIZE_MAPS;
use crate::session::{
    DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, MatchPlan, Seed, default_level, parse_bind_address,
    propose_password,
};
use crate::view::hud::{BLUE, grouped};

/// What has been chosen so far. It lasts until the window closes.
pub struct NewGameForm {
    is_daily: bool,
    plan: MatchPlan,
    field: PathBuf,
    pub(super) herd_sizes: HerdSizes,
    team_mates: u8,
    skill: Skill,
    pub(super) hosting: HostForm,
}

pub(super) struct HostForm {
    pub is_on: bool,
    address: String,
    password: String,
}

impl Default for NewGameForm {
    fn default() -> Self {
        let (rules, skill) = (MatchRules::DEFAULT, Skill::Normal);
        let level = default_level(Mode::Fighters(rules));
        Self {
            is_daily: false,
            plan: MatchPlan { level, rules, bots: DEFAULT_BOTS, skill, rotation: Vec::new() },
            field: default_level(Mode::HORDE),
            herd_sizes: HerdSizes::default(),
            team_mates: 0,
            skill,
            hosting: HostForm {
                is_on: false,
                address: "0.0.0.0:7777".to_owned(),
                password: propose_password(),
            },
        }
    }
}

impl HostForm {
    /// From a lobby there are none, because the next game is hosted as this one is.
    fn rows(&mut self, ui: &mut Ui, context: &mut MenuContext) {
        if running_host(context).is_some() {
            return;
        }
        row(ui, "Friends", Checkbox::new(&mut self.is_on, "Host, so that others can join"));
        if self.is_on {
            row(ui, "Listen on", text_field(&mut self.address).hint_text("nowhere: by invite only"));
            name_row(ui, &mut context.settings.name);
            // It is not masked, because the host has to pass it on.
            row(ui, "Password", text_field(&mut self.password).hint_text("none: anyone can join"));
        }
    }

    /// Starts `config`, hosted if that was chosen, unless the address is wrong.
    fn start(
        &self,
        config: LocalConfig,
        running: Option<HostConfig>,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        if running.is_some() || !self.is_on {
            return Some(MenuAction::start(LocalConfig { host: running, ..config }));
        }
        let address =
            (!self.address.trim().is_empty()).then(|| parse_bind_address(&self.address)).transpose();
        let address = address.map_err(|help| notices.warn(&help)).ok()?;
        let password = Some(self.password.clone()).filter(|password| !password.is_empty());
        let host = HostConfig { address, password, invites: false, has_lobby: true };
        Some(MenuAction::start(LocalConfig { host: Some(host), ..config }))
    }
}

fn start_label(context: &MenuContext) -> &'static str {
    if running_host(context).is_some() { "Bring everyone here" } else { "Start" }
}

fn running_host(context: &MenuContext) -> Option<HostConfig> {
    context.game?.config.local()?.host.clone()
}

impl NewGameForm {
    fn seed(&self) -> Seed {
        if self.is_daily { Seed::Daily } else { Seed::Random }
    }

    pub fn bunnyroids_page(&mut self, ui: &mut Ui, levels: &mut LevelPicker) -> Option<MenuAction> {
        let level = levels.pick(ui, "arena");
        focusable(ui.checkbox(&mut self.is_daily, "Today's seed: the same bunnies for everyone"));
        Some(MenuAction::start(LocalConfig {
            level: Some(level?),
            seed: self.seed(),
            ..LocalConfig::classic()
        }))
    }

    /// `mods` are those that the run will have.
    pub fn horde_page(
        &mut self,
        ui: &mut Ui,
        levels: &mut LevelPicker,
        mods: &[PathBuf],
        context: &mut MenuContext,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        let career = Career::built_in(context.profile, context.settings);
        let choice = scroll_area(ui, |ui| {
            let choice = run_picker::show(ui, career);
            ui.separator();
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| self.field_picker(ui, levels, mods));
                ui.add_space(8.0);
                egui::Grid::new("company").num_columns(2).show(ui, |ui| self.company_rows(ui, context));
            });
            choice
        });
        let [is_started, is_back] = match_form::buttons(ui, start_label(context));
        if !is_started {
            return choice.or(is_back.then_some(MenuAction::Back));
        }
        let config = LocalConfig {
            level: Some(self.field.clone()),
            seed: self.seed(),
            bots: self.team_mates,
            skill: self.skill,
            ..career.next_run()
        };
        self.hosting.start(config, running_host(context), notices)
    }

    fn field_picker(&mut self, ui: &mut Ui, levels: &mut LevelPicker, mods: &[PathBuf]) {
        let size = match self.herd_sizes.of(&self.field, mods) {
            Some(size) => format!("Holds {} bunnies", grouped(size)),
            None => "Counting its bunnies…".to_owned(),
        };
        ui.label(RichText::new(size).color(BLUE));
        levels.step_through(ui, &mut self.field, &FULL_SIZE_MAPS);
    }

    fn company_rows(&mut self, ui: &mut Ui, context: &mut MenuContext) {
        row(ui, "Seed", Checkbox::new(&mut self.is_daily, "Today's: the same for everyone"));
        row(ui, "Bots with you", slider(&mut self.team_mates, 0..=Mode::HORDE.info().max_players - 1, ""));
        skill_row(ui, &mut self.skill);
        self.hosting.rows(ui, context);
    }

    pub fn fight_page(
        &mut self,
        ui: &mut Ui,
        levels: &mut LevelPicker,
        context: &mut MenuContext,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        match_form::show(ui, &mut self.plan, levels, |ui| self.hosting.rows(ui, context));
        let [is_started, is_back] = match_form::buttons(ui, start_label(context));
        if !is_started {
            return is_back.then_some(MenuAction::Back);
        }
        let MatchPlan { level, rules, bots, skill, rotation } = self.plan.clone();
        let config = LocalConfig {
            level: Some(level),
            bots,
            skill,
            rotation,
            ..LocalConfig::new(Mode::Fighters(rules))
        };
        self.hosting.start(config, running_host(context), notices)
    }
}

/// The name of the mode that a page starts, which is also that of its table in the rules.
pub fn section_of(page: Page) -> &'static str {
    let mode = match page {
        Page::Horde => Mode::HORDE,
        Page::Bunnyroids | Page::Swarm => Mode::CLASSIC,
        Page::Fight => Mode::FIGHTERS,
        _ => Mode::Explore,
    };
    mode.info().name
}

pub fn explore_page(ui: &mut Ui, levels: &mut LevelPicker, folder: &Path) -> Option<MenuAction> {
    let level = levels.pick(ui, "town");
    ui.label(format!("Drop a level or a model on this window, or keep levels in {}", folder.display()));
    level.map(GameConfig::explore).map(MenuAction::start)
}

pub fn edit_page(ui: &mut Ui, levels: &mut LevelPicker) -> Option<MenuAction> {
    let is_new = default_focus(button(ui, "Make a new level")).clicked();
    ui.label("Or pick one. A built-in level is copied first.");
    levels
        .pick(ui, "")
        .map(GameConfig::edit)
        .map(MenuAction::start)
        .or(is_new.then_some(MenuAction::NewLevel))
}

pub fn swarm_page(ui: &mut Ui) -> Option<MenuAction> {
    ui.label("Small bunnies, fast fire, and an arena grown to fit.");
    let sizes =
        [(300, "300"), (1000, "1,000"), (10_000, "10,000"), (100_000, "100,000"), (1_000_000, "A million")];
    let mut chosen = None;
    for (count, name) in sizes {
        if default_focus(button(ui, name)).clicked() {
            chosen = Some(count);
        }
    }
    Some(MenuAction::start(LocalConfig::new(Mode::Bunnyroids { swarm: Some(chosen?) })))
}

#[test]
fn a_game_hosted_from_the_menus_has_a_new_password_unless_the_host_clears_it() {
    let password_of = |form: &HostForm| {
        let action = form.start(LocalConfig::new(Mode::HORDE), None, &mut Notices::default());
        let Some(MenuAction::Start(config)) = action else { panic!("no game was started") };
        config.local().unwrap().host.clone().unwrap().password
    };
    let [mut first, second] = [(); 2].map(|()| HostForm { is_on: true, ..NewGameForm::default().hosting });
    assert_eq!(password_of(&first).map(|password| password.len()), Some(6));
    assert_ne!(password_of(&first), password_of(&second));
    first.password.clear();
    assert_eq!(password_of(&first), None);
}
