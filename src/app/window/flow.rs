//! Moves between the menus and the games.

use std::time::Duration;

use anyhow::Result;

use super::start::Starting;
use super::{App, Launch};
use crate::app::input::Action;
use crate::app::menus::{Choice, Page};
use crate::game::Outcome;

/// The end is left to sink in, and a last frantic click to land on nothing.
const BEFORE_END_SCREEN: Duration = Duration::from_millis(900);
const DEMO_RESTART: Duration = Duration::from_secs(2);

impl App {
    pub(super) fn is_demo(&self) -> bool {
        self.session.as_ref().is_some_and(|session| matches!(session.launch, Launch::Demo))
    }

    pub(super) fn is_in_running_game(&self) -> bool {
        let is_game =
            |launch: &Launch| matches!(launch, Launch::Play(_) | Launch::Fight(_) | Launch::Explore(_));
        self.session
            .as_ref()
            .is_some_and(|session| is_game(&session.launch) && session.outcome() != Outcome::Lost)
    }

    pub(super) fn open(&mut self, page: Page) {
        self.input.is_muted = true;
        self.menus.open(page);
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Start(launch) => {
                self.menus.notices.clear();
                self.start(launch, false);
            }
            Choice::NewLevel => match self.store.new_level() {
                Ok(path) => {
                    self.menus.notices.alert(&format!(
                        "Open {} in an editor. Each save shows here at once.",
                        path.display()
                    ));
                    self.start(Launch::Explore(path), false);
                }
                Err(error) => self.menus.notices.warn(&format!("{error:#}")),
            },
            Choice::Retry => {
                if let Some(session) = &self.session {
                    self.start(session.launch.clone(), true);
                }
            }
            Choice::NextWave => {
                self.menus.close();
                self.input.is_muted = false;
                self.input.set(Action::Retry, true);
                self.input.set(Action::Retry, false);
                if let Some(session) = &mut self.session {
                    session.over_for = Duration::ZERO;
                }
            }
            Choice::Seek(tick) => {
                if let Some(session) = &mut self.session {
                    session.seek(tick);
                }
            }
            Choice::Cancel if self.session.is_some() => self.starting = None,
            Choice::Cancel | Choice::Quit => self.is_quitting = true,
        }
    }

    fn start(&mut self, launch: Launch, is_retry: bool) {
        let bunny =
            self.session.as_ref().filter(|_| is_retry).and_then(|old| old.simulation.bunny().cloned());
        // A retry must not record over the game that was asked for.
        let launch = match launch {
            Launch::Play(args) if is_retry => Launch::Play(super::PlayArgs { record: None, ..args }),
            other => other,
        };
        match Starting::begin(launch, &self.settings.name, &self.store, bunny) {
            Ok(starting) => self.starting = Some(starting),
            Err(error) => self.menus.notices.warn(&format!("{error:#}")),
        }
    }

    /// What was asked for on the command line has to start, or the program fails.
    pub(super) fn finish_starting(&mut self) -> Result<()> {
        let Some(result) = self.starting.as_mut().and_then(|starting| starting.poll(&self.store).transpose())
        else {
            return Ok(());
        };
        self.starting = None;
        let session = match result {
            Err(error) if self.session.is_none() => return Err(error),
            Err(error) => {
                self.menus.notices.warn(&format!("{error:#}"));
                return Ok(());
            }
            Ok(session) => session,
        };
        if !matches!(session.launch, Launch::Demo) {
            self.menus.close();
        } else if !self.is_demo() {
            self.menus.close();
            self.menus.open(Page::Front);
        }
        let me =
            session.simulation.me().and_then(|id| session.simulation.moment(1.0).current.player(id).copied());
        self.input.aim = me.map_or(session.world.loaded.level.starts[0].aim, |me| me.aim);
        self.wrap_up();
        if let Some(invitation) = &session.invitation {
            self.menus.notices.alert(invitation);
        }
        self.session = Some(session);
        if self.has_lost_focus && self.menus.is_closed() {
            self.open(Page::Pause);
        }
        self.display.pacer.start_frame(std::time::Instant::now());
        Ok(())
    }

    /// For a game that cannot go on, such as one whose host has gone.
    pub(super) fn abandon(&mut self, error: &anyhow::Error) {
        self.menus.notices.warn(&format!("{error:#}"));
        self.wrap_up();
        self.session = None;
        self.start(Launch::Demo, false);
    }

    pub(super) fn follow_outcome(&mut self) {
        let Some(session) = self.session.as_ref().filter(|_| self.starting.is_none()) else { return };
        match (&session.launch, session.outcome()) {
            (Launch::Demo, _) if session.over_for > DEMO_RESTART => self.start(Launch::Demo, true),
            _ if session.over_for < BEFORE_END_SCREEN || !self.menus.is_closed() => {}
            (Launch::Play(_), Outcome::Won) => self.open(Page::Won),
            (Launch::Play(_), Outcome::Lost) => {
                self.menus.place = self.wrap_up();
                self.open(Page::Lost);
            }
            _ => {}
        }
    }
}
