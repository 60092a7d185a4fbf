//! The pages that start a game: its options, and a level picked from pictures.

use egui::{Checkbox, Ui};

use super::focus::{first, stop};
use super::widgets::{button, form, name_row, one_of, row, slider, text_field};
use super::{Choice, Menus, Page};
use crate::app::cli::{FightRules, SwarmArg, USUAL_BOTS, address};
use crate::app::store::Settings;
use crate::app::window::{FightArgs, Launch, PlayArgs};
use crate::game::bots::Skill;

/// What has been chosen so far. It lasts until the window closes.
pub struct Form {
    is_daily: bool,
    bots: u8,
    skill: Skill,
    pub(super) is_hosting: bool,
    host: String,
    password: String,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            is_daily: false,
            bots: USUAL_BOTS,
            skill: Skill::Normal,
            is_hosting: false,
            host: "0.0.0.0:7777".to_owned(),
            password: String::new(),
        }
    }
}

impl Form {
    fn player_rows(&mut self, ui: &mut Ui, settings: &mut Settings) {
        name_row(ui, &mut settings.name);
        row(ui, "Password, if any", text_field(&mut self.password).password(true));
    }

    fn password(&self) -> Option<String> {
        Some(self.password.clone()).filter(|password| !password.is_empty())
    }
}

impl Menus {
    pub(super) fn game_page(&mut self, ui: &mut Ui, page: Page, settings: &mut Settings) -> Option<Launch> {
        match page {
            Page::Bunnyroids => {
                let level = self.shelf.pick(ui, "arena");
                stop(ui.checkbox(&mut self.form.is_daily, "Today's seed: the same bunnies for everyone"));
                level.map(|level| {
                    Launch::Play(PlayArgs {
                        level: Some(level),
                        daily: self.form.is_daily,
                        ..PlayArgs::default()
                    })
                })
            }
            Page::Swarm => swarm_page(ui),
            Page::Fight => self.fight_page(ui, settings),
            _ => self.join_page(ui, settings),
        }
    }

    pub(super) fn explore_page(&mut self, ui: &mut Ui) -> Option<Choice> {
        let level = self.shelf.pick(ui, "town");
        let folder = self.store.levels_folder();
        ui.label(format!("Drop a level or a model on this window, or keep levels in {}", folder.display()));
        let is_new = button(ui, "Make a new level").clicked();
        level.map(Launch::Explore).map(Choice::Start).or(is_new.then_some(Choice::NewLevel))
    }

    fn join_page(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<Launch> {
        let has_address = !settings.server.trim().is_empty();
        form(ui, "join", |ui| {
            let field = row(
                ui,
                "Host and port",
                text_field(&mut settings.server).hint_text("like 192.168.1.20:7777"),
            );
            if !has_address {
                first(field);
            }
            self.form.player_rows(ui, settings);
        });
        // Enter in a text field gives the focus up, and so to this button.
        let join = first(ui.add_enabled_ui(has_address, |ui| button(ui, "Join")).inner);
        let is_entered = join.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        (join.clicked() || is_entered).then(|| {
            let join = Some(settings.server.trim().to_owned());
            Launch::Fight(FightArgs { join, password: self.form.password(), ..FightArgs::default() })
        })
    }

    fn fight_page(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<Launch> {
        let choices = &mut self.form;
        form(ui, "fight", |ui| {
            row(ui, "Bots", slider(&mut choices.bots, 0..=15, ""));
            one_of(
                ui,
                "Their skill",
                &mut choices.skill,
                &[
                    (Skill::Dummy, "Dummy"),
                    (Skill::Easy, "Easy"),
                    (Skill::Normal, "Normal"),
                    (Skill::Hard, "Hard"),
                ],
            );
            row(ui, "Friends", Checkbox::new(&mut choices.is_hosting, "Host, so that others can join"));
            if choices.is_hosting {
                row(ui, "Listen on", text_field(&mut choices.host));
                choices.player_rows(ui, settings);
            }
        });
        let level = Some(self.shelf.pick(ui, "foundry")?);
        let host = self
            .form
            .is_hosting
            .then(|| address(&self.form.host))
            .transpose()
            .map_err(|help| self.notices.warn(&help))
            .ok()?;
        let rules =
            FightRules { bots: Some(self.form.bots), skill: self.form.skill, ..FightRules::default() };
        Some(Launch::Fight(FightArgs {
            level,
            rules,
            host,
            password: self.form.password(),
            ..FightArgs::default()
        }))
    }
}

fn swarm_page(ui: &mut Ui) -> Option<Launch> {
    ui.label("Small bunnies, fast fire, and an arena grown to fit.");
    let sizes =
        [(300, "300"), (1000, "1,000"), (10_000, "10,000"), (100_000, "100,000"), (1_000_000, "A million")];
    let mut chosen = None;
    for (count, name) in sizes {
        if first(button(ui, name)).clicked() {
            chosen = Some(count);
        }
    }
    chosen
        .map(|count| Launch::Play(PlayArgs { swarm: SwarmArg { swarm: Some(count) }, ..PlayArgs::default() }))
}
