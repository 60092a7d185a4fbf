//! The pages over a game: paused, asked to quit, won and lost.

use egui::{Align2, Color32, RichText, Ui};

use super::focus::{first, stop};
use super::widgets::{button, heading, panel};
use super::{Choice, Menus, Page, Situation, controls};
use crate::app::input::Action;
use crate::app::store::TOP;
use crate::app::window::{Launch, Session};
use crate::game::TICK_RATE;
use crate::session::Simulation;
use crate::view::hud::clock_time;

impl Menus {
    pub(super) fn in_game(&mut self, ui: &mut Ui, page: Page, situation: &Situation) -> Option<Choice> {
        let session = situation.session?;
        let is_end = matches!(page, Page::Won | Page::Lost);
        // What got you stays in view, and so does a level that is being edited in another window.
        let keeps_aside = is_end || matches!(session.launch, Launch::Explore(_));
        let anchor = if keeps_aside { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
        panel(ui, page, anchor, 280.0, |ui| {
            heading(
                ui,
                if page == Page::Pause && !session.is_solo() { "The match goes on" } else { page.title() },
            );
            let choice = match page {
                Page::ConfirmQuit => return self.confirm_quit(ui, situation),
                Page::Pause => self.pause(ui),
                _ => self.end(ui, page, session, situation),
            };
            let leaves =
                button(ui, if session.invitation.is_some() { "End the match for all" } else { "Main menu" })
                    .clicked();
            let choice = choice.or(particulars(ui, session));
            ui.separator();
            let hints = controls(&session.launch, situation.labels, situation.settings);
            let hints: Vec<_> = hints.into_iter().map(|hint| hint.replace(' ', "\u{a0}")).collect();
            ui.label(RichText::new(hints.join("     ")).size(14.0));
            // What jumps also presses buttons, and a last hop must not skip the end.
            let is_jumping =
                is_end && session.over_for.as_secs() < 2 && !ui.input(|input| input.pointer.any_click());
            choice.or(leaves.then_some(Choice::Start(Launch::Demo))).filter(|_| !is_jumping)
        })
    }

    fn confirm_quit(&mut self, ui: &mut Ui, situation: &Situation) -> Option<Choice> {
        if let Some(key) = situation.labels.of(Action::Quit, situation.settings) {
            ui.label(format!("Press {key} again to quit, or Esc to go on."));
        }
        if first(button(ui, "Go on")).clicked() {
            self.back();
        }
        button(ui, "Quit").clicked().then_some(Choice::Quit)
    }

    fn pause(&mut self, ui: &mut Ui) -> Option<Choice> {
        if first(button(ui, "Resume")).clicked() {
            self.back();
        }
        if button(ui, "Settings").clicked() {
            self.open(Page::Settings);
        }
        None
    }

    fn end(&mut self, ui: &mut Ui, page: Page, session: &Session, situation: &Situation) -> Option<Choice> {
        let tally = session.tally()?;
        ui.label(RichText::new(format!("{} points", tally.score)).size(24.0).color(Color32::WHITE));
        ui.label(format!("Wave {}.  Hits: {} of {}", tally.wave, tally.hits, tally.shots));
        if let Some(place @ ..=TOP) = self.place.filter(|_| page == Page::Lost) {
            ui.label(if place == 1 {
                "A new high score!".to_owned()
            } else {
                format!("Number {place} on the board")
            });
        }
        let (text, choice) = if page == Page::Won {
            ("A harder wave", Choice::NextWave)
        } else {
            ("Try again", Choice::Retry)
        };
        let key =
            situation.labels.of(Action::Retry, situation.settings).filter(|_| !situation.labels.is_for_pad);
        let text = key.map_or(text.to_owned(), |key| format!("{text}  ({key})"));
        first(button(ui, &text)).clicked().then_some(choice)
    }
}

/// A host's address, or a replay's place in time.
fn particulars(ui: &mut Ui, session: &Session) -> Option<Choice> {
    if let Some(invitation) = &session.invitation {
        ui.label(invitation);
    }
    let Simulation::Replay(replay) = &session.simulation else { return None };
    let mut tick = replay.position();
    let slider =
        egui::Slider::new(&mut tick, 0..=replay.length()).show_value(false).step_by(f64::from(TICK_RATE));
    let slider = slider.clamping(egui::SliderClamping::Edits).text(clock_time(replay.position()));
    stop(ui.add(slider)).changed().then_some(Choice::Seek(tick))
}
