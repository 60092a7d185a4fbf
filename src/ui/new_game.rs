//! The pages that start a game: its options, and a level picked from pictures.

use std::path::Path;

use egui::{Checkbox, Ui};

use super::MenuAction;
use super::focus::{default_focus, focusable};
use super::level_picker::LevelPicker;
use super::notices::Notices;
use super::widgets::{button, form, name_row, one_of, row, slider, text_field};
use crate::game::Mode;
use crate::game::bots::Skill;
use crate::session::{DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, Seed, Source, parse_bind_address};
use crate::storage::Settings;

/// What has been chosen so far. It lasts until the window closes.
pub struct NewGameForm {
    is_daily: bool,
    bots: u8,
    team_mates: u8,
    skill: Skill,
    pub(super) is_hosting: bool,
    host: String,
    password: String,
}

impl Default for NewGameForm {
    fn default() -> Self {
        Self {
            is_daily: false,
            bots: DEFAULT_BOTS,
            team_mates: 0,
            skill: Skill::Normal,
            is_hosting: false,
            host: "0.0.0.0:7777".to_owned(),
            password: String::new(),
        }
    }
}

impl NewGameForm {
    fn player_rows(&mut self, ui: &mut Ui, settings: &mut Settings) {
        name_row(ui, &mut settings.name);
        row(ui, "Password, if any", text_field(&mut self.password).password(true));
    }

    fn seed(&self) -> Seed {
        if self.is_daily { Seed::Daily } else { Seed::Random }
    }

    fn password(&self) -> Option<String> {
        Some(self.password.clone()).filter(|password| !password.is_empty())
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

    pub fn join_page(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<MenuAction> {
        let has_address = !settings.server.trim().is_empty();
        form(ui, "join", |ui| {
            let field = row(
                ui,
                "Host and port",
                text_field(&mut settings.server).hint_text("like 192.168.1.20:7777"),
            );
            if !has_address {
                default_focus(field);
            }
            self.player_rows(ui, settings);
        });
        // Enter in a text field drops the focus, which this button then takes.
        let join = default_focus(ui.add_enabled_ui(has_address, |ui| button(ui, "Join")).inner);
        let is_entered = join.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        (join.clicked() || is_entered).then(|| {
            let address = settings.server.trim().to_owned();
            MenuAction::start(Source::Remote { address, password: self.password() })
        })
    }

    /// The rows that follow the number of bots.
    fn company_rows(&mut self, ui: &mut Ui, settings: &mut Settings) {
        let skills = [
            (Skill::Dummy, "Dummy"),
            (Skill::Easy, "Easy"),
            (Skill::Normal, "Normal"),
            (Skill::Hard, "Hard"),
        ];
        one_of(ui, "Their skill", &mut self.skill, &skills);
        row(ui, "Friends", Checkbox::new(&mut self.is_hosting, "Host, so that others can join"));
        if self.is_hosting {
            row(ui, "Listen on", text_field(&mut self.host));
            self.player_rows(ui, settings);
        }
    }

    /// Starts `config` with the company that was chosen, unless the address is wrong.
    fn start(&self, config: LocalConfig, notices: &mut Notices) -> Option<MenuAction> {
        let address = self.is_hosting.then(|| parse_bind_address(&self.host)).transpose();
        let address = address.map_err(|help| notices.warn(&help)).ok()?;
        let host = address.map(|address| HostConfig { address, password: self.password() });
        Some(MenuAction::start(LocalConfig { skill: self.skill, host, ..config }))
    }

    pub fn horde_page(
        &mut self,
        ui: &mut Ui,
        levels: &mut LevelPicker,
        settings: &mut Settings,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        form(ui, "horde", |ui| {
            row(ui, "Seed", Checkbox::new(&mut self.is_daily, "Today's: the same for everyone"));
            row(ui, "Bots on your side", slider(&mut self.team_mates, 0..=Mode::HORDE.max_players() - 1, ""));
            self.company_rows(ui, settings);
        });
        let level = Some(levels.pick(ui, "downs")?);
        self.start(
            LocalConfig { level, seed: self.seed(), bots: self.team_mates, ..LocalConfig::new(Mode::HORDE) },
            notices,
        )
    }

    pub fn fight_page(
        &mut self,
        ui: &mut Ui,
        levels: &mut LevelPicker,
        settings: &mut Settings,
        notices: &mut Notices,
    ) -> Option<MenuAction> {
        let mode = Mode::Fighters(Default::default());
        form(ui, "fight", |ui| {
            row(ui, "Bots", slider(&mut self.bots, 0..=mode.max_players() - 1, ""));
            self.company_rows(ui, settings);
        });
        let level = Some(levels.pick(ui, "foundry")?);
        self.start(LocalConfig { level, bots: self.bots, ..LocalConfig::new(mode) }, notices)
    }
}

pub fn explore_page(ui: &mut Ui, levels: &mut LevelPicker, folder: &Path) -> Option<MenuAction> {
    let level = levels.pick(ui, "town");
    ui.label(format!("Drop a level or a model on this window, or keep levels in {}", folder.display()));
    let is_new = button(ui, "Make a new level").clicked();
    level.map(GameConfig::explore).map(MenuAction::start).or(is_new.then_some(MenuAction::NewLevel))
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
