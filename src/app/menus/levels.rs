//! The pages that start a game: its options, and a level picked from pictures.

use egui::{Checkbox, Slider, TextEdit, Ui};

use super::widgets::{button, first, form, one_of, row};
use super::{Menus, Page};
use crate::app::cli::{FightRules, SwarmArg, address};
use crate::app::store::Settings;
use crate::app::window::{FightArgs, Launch, PlayArgs};
use crate::game::bots::Skill;

/// What has been chosen so far. It lasts until the window closes.
pub struct Form {
    is_daily: bool,
    bots: u8,
    skill: Skill,
    is_hosting: bool,
    host: String,
    join: String,
    password: String,
}

impl Default for Form {
    fn default() -> Self {
        let (host, join, password) = ("0.0.0.0:7777".to_owned(), "127.0.0.1:7777".to_owned(), String::new());
        Self { is_daily: false, bots: 3, skill: Skill::Normal, is_hosting: false, host, join, password }
    }
}

impl Form {
    fn network_rows(&mut self, ui: &mut Ui, page: Page, settings: &mut Settings) {
        let (name, address) = if page == Page::Join {
            ("Host and port", &mut self.join)
        } else {
            ("Listen on", &mut self.host)
        };
        row(ui, name, TextEdit::singleline(address));
        row(ui, "Your name", TextEdit::singleline(&mut settings.name).char_limit(24));
        row(ui, "Password, if any", TextEdit::singleline(&mut self.password).password(true));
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
                ui.checkbox(&mut self.form.is_daily, "Today's seed: the same bunnies for everyone");
                level.map(|level| {
                    Launch::Play(PlayArgs {
                        level: Some(level),
                        daily: self.form.is_daily,
                        ..PlayArgs::default()
                    })
                })
            }
            Page::Swarm => {
                ui.label("Small bunnies, fast fire, and an arena grown to fit.");
                let sizes = [
                    (300, "300"),
                    (1000, "1,000"),
                    (10_000, "10,000"),
                    (100_000, "100,000"),
                    (1_000_000, "A million"),
                ];
                let chosen = sizes
                    .map(|(count, name)| first(button(ui, name)).clicked().then_some(count))
                    .into_iter()
                    .flatten()
                    .next();
                chosen.map(|count| {
                    Launch::Play(PlayArgs { swarm: SwarmArg { swarm: Some(count) }, ..PlayArgs::default() })
                })
            }
            Page::Fight => self.fight_page(ui, settings),
            Page::Join => {
                form(ui, "join", |ui| self.form.network_rows(ui, page, settings));
                let (join, password) = (Some(self.form.join.trim().to_owned()), self.form.password());
                first(button(ui, "Join"))
                    .clicked()
                    .then(|| Launch::Fight(FightArgs { join, password, ..FightArgs::default() }))
            }
            _ => {
                let level = self.shelf.pick(ui, "town");
                ui.label(format!(
                    "Drop a level or a model on this window, or keep levels in {}",
                    self.store.folder("levels").display()
                ));
                level.map(Launch::Explore)
            }
        }
    }

    fn fight_page(&mut self, ui: &mut Ui, settings: &mut Settings) -> Option<Launch> {
        let choices = &mut self.form;
        form(ui, "fight", |ui| {
            row(ui, "Bots", Slider::new(&mut choices.bots, 0..=15));
            ui.label("Their skill");
            one_of(
                ui,
                &mut choices.skill,
                &[
                    (Skill::Dummy, "Dummy"),
                    (Skill::Easy, "Easy"),
                    (Skill::Normal, "Normal"),
                    (Skill::Hard, "Hard"),
                ],
            );
            ui.end_row();
            row(ui, "Friends", Checkbox::new(&mut choices.is_hosting, "Host, so that others can join"));
            if choices.is_hosting {
                choices.network_rows(ui, Page::Fight, settings);
            }
        });
        let level = Some(self.shelf.pick(ui, "foundry")?);
        let host = self
            .form
            .is_hosting
            .then(|| address(&self.form.host))
            .transpose()
            .map_err(|help| self.warn(&help))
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
