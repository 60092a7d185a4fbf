//! The page that sets a game up, which is the same for every mode: its level on the left, and its options on the right.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{Checkbox, RichText, Ui};

use super::focus::default_focus;
use super::herd_sizes::HerdSizes;
use super::level_picker::{LevelChoice, LevelPicker};
use super::notices::Notices;
use super::pictures::is_built_in_level;
use super::widgets::{button, name_row, one_of, row, scroll_area, skill_row, slider, text_field};
use super::{Career, GameKind, MenuAction, MenuContext, Page, match_form, run_picker};
use crate::assets::BUILT_IN;
use crate::game::bots::Skill;
use crate::game::{MatchRules, Mode};
use crate::level::FULL_SIZE_MAPS;
use crate::session::{
    DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, MatchPlan, Seed, default_level, level_name,
    parse_bind_address, propose_password,
};
use crate::view::hud::{BLUE, grouped};

/// What has been chosen so far. It lasts until the window closes.
pub struct NewGameForm {
    is_daily: bool,
    plan: MatchPlan,
    /// Those that differ from their mode's default. A match has its own in the plan.
    levels: HashMap<GameKind, PathBuf>,
    swarm_size: u32,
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
            levels: HashMap::new(),
            swarm_size: 1000,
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
    fn level(&self, kind: GameKind) -> PathBuf {
        match (kind, self.levels.get(&kind)) {
            (GameKind::Match, _) => self.plan.level.clone(),
            (_, Some(level)) => level.clone(),
            (_, None) => format!("{BUILT_IN}{}.level", leading_levels(kind)[0]).into(),
        }
    }

    pub fn set_level(&mut self, kind: GameKind, level: PathBuf) {
        match kind {
            GameKind::Match => match_form::set_level(&mut self.plan, level),
            _ => _ = self.levels.insert(kind, level),
        }
    }

    /// `mods` are those that the game will have.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        kind: GameKind,
        levels: &mut LevelPicker,
        mods: &[PathBuf],
        context: &mut MenuContext,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        let career = Career::built_in(context.profile, context.settings);
        let mut action = None;
        scroll_area(ui, |ui| {
            if kind == GameKind::Horde {
                action = run_picker::show(ui, career);
                ui.separator();
            }
            ui.horizontal_top(|ui| {
                match ui.vertical(|ui| self.level_column(ui, kind, levels, mods)).inner {
                    Some(LevelChoice::Level(level)) => self.set_level(kind, level),
                    Some(LevelChoice::ShowAll) => action = Some(MenuAction::Open(Page::Levels(kind))),
                    None => {}
                }
                match_form::options_column(ui, |ui| self.option_rows(ui, kind, context));
            });
        });
        let [is_started, is_back] = match_form::buttons(ui, start_label(context));
        if !is_started {
            return action.or(is_back.then_some(MenuAction::Back));
        }
        let config = self.config(kind, career);
        if can_be_hosted(kind) {
            self.hosting.start(config, running_host(context), notices)
        } else {
            Some(MenuAction::start(config))
        }
    }

    fn level_column(
        &mut self,
        ui: &mut Ui,
        kind: GameKind,
        levels: &mut LevelPicker,
        mods: &[PathBuf],
    ) -> Option<LevelChoice> {
        let level = self.level(kind);
        if kind == GameKind::Horde {
            let size = match self.herd_sizes.of(&level, mods) {
                Some(size) => format!("Holds {} bunnies", grouped(size)),
                None => "Counting its bunnies…".to_owned(),
            };
            ui.label(RichText::new(size).color(BLUE));
        }
        let choice = levels.step_through(ui, &level, leading_levels(kind));
        if kind == GameKind::Match {
            match_form::rotation_box(ui, &mut self.plan);
        }
        choice
    }

    fn option_rows(&mut self, ui: &mut Ui, kind: GameKind, context: &mut MenuContext) {
        if matches!(kind, GameKind::Horde | GameKind::Classic | GameKind::Swarm) {
            row(ui, "Seed", Checkbox::new(&mut self.is_daily, "Today's: the same for everyone"));
        }
        match kind {
            GameKind::Horde => {
                let most = Mode::HORDE.info().max_players - 1;
                row(ui, "Bots with you", slider(&mut self.team_mates, 0..=most, ""));
                skill_row(ui, &mut self.skill);
            }
            GameKind::Match => match_form::rule_rows(ui, &mut self.plan),
            GameKind::Swarm => {
                let sizes = [
                    (300, "300"),
                    (1000, "1,000"),
                    (10_000, "10,000"),
                    (100_000, "100,000"),
                    (1_000_000, "A million"),
                ];
                one_of(ui, "Bunnies", &mut self.swarm_size, &sizes);
            }
            GameKind::Explore => _ = ui.label("You can also drop a level or a model on this window."),
            GameKind::Classic => {}
        }
        if can_be_hosted(kind) {
            self.hosting.rows(ui, context);
        }
    }

    fn config(&self, kind: GameKind, career: Career) -> LocalConfig {
        let (level, seed) = (self.level(kind), if self.is_daily { Seed::Daily } else { Seed::Random });
        // Under its plain name, the arena grows to fit a swarm.
        let is_arena = is_built_in_level(&level) && level_name(&level) == "arena";
        let level = Some(if is_arena { "arena".into() } else { level });
        match kind {
            GameKind::Horde => {
                LocalConfig { level, seed, bots: self.team_mates, skill: self.skill, ..career.next_run() }
            }
            GameKind::Match => {
                let MatchPlan { rules, bots, skill, rotation, .. } = self.plan.clone();
                LocalConfig { level, bots, skill, rotation, ..LocalConfig::new(Mode::Fighters(rules)) }
            }
            GameKind::Classic => LocalConfig { level, seed, ..LocalConfig::classic() },
            GameKind::Swarm => LocalConfig {
                level,
                seed,
                ..LocalConfig::new(Mode::Bunnyroids { swarm: Some(self.swarm_size) })
            },
            GameKind::Explore => LocalConfig { level, ..LocalConfig::new(Mode::Explore) },
        }
    }
}

fn mode_of(kind: GameKind) -> Mode {
    match kind {
        GameKind::Horde => Mode::HORDE,
        GameKind::Match => Mode::FIGHTERS,
        GameKind::Classic | GameKind::Swarm => Mode::CLASSIC,
        GameKind::Explore => Mode::Explore,
    }
}

fn can_be_hosted(kind: GameKind) -> bool {
    mode_of(kind).info().max_players > 1
}

/// The name of its table in the rules.
pub fn section_of(kind: GameKind) -> &'static str {
    mode_of(kind).info().name
}

/// The built-in levels that were made for it. The first is its default.
pub fn leading_levels(kind: GameKind) -> &'static [&'static str] {
    match kind {
        GameKind::Horde => &FULL_SIZE_MAPS,
        GameKind::Match => &match_form::ARENAS,
        GameKind::Classic | GameKind::Swarm => &["arena"],
        GameKind::Explore => &["town", "meadow", "hall"],
    }
}

pub fn make_page(ui: &mut Ui, levels: &mut LevelPicker, folder: &Path) -> Option<MenuAction> {
    let is_new = default_focus(button(ui, "Start a new level")).clicked();
    ui.label("Or pick one to change. A built-in level is copied first.");
    let picked = levels.pick_editable(ui);
    ui.label(format!("Your levels are kept in {}", folder.display()));
    picked.map(GameConfig::edit).map(MenuAction::start).or(is_new.then_some(MenuAction::NewLevel))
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
