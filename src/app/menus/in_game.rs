//! The pages over a game: paused, asked to quit, won and lost. Each shows the controls.

use egui::{Align2, Color32, RichText, Ui};

use super::widgets::{button, first, heading, panel};
use super::{Choice, Menus, Page, Situation};
use crate::app::input::Action;
use crate::app::simulation::Simulation;
use crate::app::store::TOP;
use crate::app::window::{Launch, Session};
use crate::view::hud::clock_time;

/// The keys of a kind of game, each with what it does.
pub fn controls(launch: &Launch, key: impl Fn(Action) -> String) -> Vec<String> {
    use Action::*;
    let particular: &[(&[Action], &str)] = match launch {
        Launch::Demo | Launch::Play(_) => &[(&[Fire], "fire"), (&[Jump], "jump")],
        Launch::Fight(_) => &[(&[Fire], "fire"), (&[Jump], "jump"), (&[Table], "table")],
        Launch::Explore(_) => &[
            (&[Fly], "fly"),
            (&[Jump, Sink], "up, down"),
            (&[Grid], "grid"),
            (&[Solids], "solids"),
            (&[Routes], "routes"),
            (&[CopyEntity], "copy e line"),
            (&[CopyStart], "copy f line"),
        ],
        Launch::Replay(_) => &[
            (&[Fly], "fly"),
            (&[Fire], "follow next"),
            (&[PauseReplay], "hold"),
            (&[Rewind, Skip], "seek"),
            (&[Slower, Faster], "speed"),
        ],
    };
    let named = |&(actions, what): &(&[Action], &str)| {
        format!("{}: {what}", actions.iter().map(|&action| key(action)).collect::<Vec<_>>().join(" "))
    };
    let moving = [named(&(&[Forward, Left, Back, Right], "move")), "Mouse: look".to_owned()];
    moving
        .into_iter()
        .chain(particular.iter().map(named))
        .chain([named(&(&[Pause], "pause")), named(&(&[Quit], "quit"))])
        .collect()
}

impl Menus {
    pub(super) fn in_game(&mut self, ui: &mut Ui, page: Page, situation: &Situation) -> Option<Choice> {
        let session = situation.session?;
        // What got you stays in view, and so does a level that is being edited in another window.
        let keeps_aside =
            matches!(page, Page::Won | Page::Lost) || matches!(session.launch, Launch::Explore(_));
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
            let leaves = button(ui, "Main menu").clicked();
            let choice = choice.or(particulars(ui, session));
            ui.separator();
            let hints = controls(&session.launch, |action| situation.key(action));
            let hints: Vec<_> = hints.into_iter().map(|hint| hint.replace(' ', "\u{a0}")).collect();
            ui.label(RichText::new(hints.join("     ")).size(14.0));
            choice.or(leaves.then_some(Choice::Start(Launch::Demo)))
        })
    }

    fn confirm_quit(&mut self, ui: &mut Ui, situation: &Situation) -> Option<Choice> {
        ui.label(format!("Press {} again to quit, or Esc to go on.", situation.key(Action::Quit)));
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
        ui.label(format!("Wave {}, {} hits from {} shots", tally.wave, tally.hits, tally.shots));
        match self.place.filter(|_| page == Page::Lost) {
            Some(1) => _ = ui.label("A new high score!"),
            Some(place @ ..=TOP) => _ = ui.label(format!("Number {place} on the board")),
            _ => {}
        }
        let (text, choice) = if page == Page::Won {
            ("A harder wave", Choice::NextWave)
        } else {
            ("Try again", Choice::Retry)
        };
        // What jumps also presses buttons, and a last hop must not skip this screen.
        let is_jumping = session.over_for.as_secs() < 2 && !ui.input(|input| input.pointer.any_click());
        (first(button(ui, &format!("{text}  ({})", situation.key(Action::Retry)))).clicked() && !is_jumping)
            .then_some(choice)
    }
}

/// A host's address, or a replay's place in time.
fn particulars(ui: &mut Ui, session: &Session) -> Option<Choice> {
    match &session.simulation {
        Simulation::Local(local) => {
            local.address().into_iter().for_each(|address| _ = ui.label(format!("Hosting on {address}")))
        }
        Simulation::Remote(_) => {}
        Simulation::Replay(replay) => {
            let mut tick = replay.position();
            let slider = egui::Slider::new(&mut tick, 0..=replay.length())
                .show_value(false)
                .text(clock_time(replay.position()));
            return ui.add(slider).changed().then_some(Choice::Seek(tick));
        }
    }
    None
}
