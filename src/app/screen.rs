//! The screen state machine: which screen is shown, and what each event does to that.

use crate::ui::Page;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    /// The screen that was there before stays in view, and comes back if the load fails.
    Loading,
    Playing,
    Menu(Page),
}

#[derive(Clone, Copy, Debug)]
pub enum Transition {
    StartLoading,
    /// The load failed or was cancelled.
    StopLoading,
    /// A game has loaded.
    EnterGame,
    /// The demo behind the main menu has loaded.
    EnterMainMenu,
    Open(Page),
    Back,
    /// Closes every page down to the game, or to its result.
    Resume,
    TogglePause,
    LoseFocus,
    /// The game has ended, in a mode that has this result screen.
    ShowResult(Page),
    /// The game is being played, so any result screen is out of date.
    PlayOn,
}

/// A pushdown automaton: menu pages stack on the game, and Back returns to the page below.
pub struct Screens {
    pages: Vec<Page>,
    is_loading: bool,
}

impl Screens {
    pub fn new() -> Self {
        Self { pages: Vec::new(), is_loading: true }
    }

    pub fn current(&self) -> Screen {
        if self.is_loading { Screen::Loading } else { self.page().map_or(Screen::Playing, Screen::Menu) }
    }

    /// The page that is shown, also while loading.
    pub fn page(&self) -> Option<Page> {
        self.pages.last().copied()
    }

    /// Whether the editor is shown, or is under the page that is.
    pub fn is_editing(&self) -> bool {
        self.pages.contains(&Page::Editor)
    }

    /// Whether this screen pauses a solo game. The demo and the result screens keep their game running.
    pub fn pauses_game(&self) -> bool {
        let is_over_demo = self.pages.first() == Some(&Page::MainMenu);
        !is_over_demo && (self.is_loading || self.page().is_some_and(|page| !page.is_result()))
    }

    pub fn apply(&mut self, transition: Transition) {
        use Screen::{Menu, Playing};
        match (self.current(), transition) {
            (_, Transition::StartLoading) => self.is_loading = true,
            (_, Transition::StopLoading) => self.is_loading = false,
            (_, Transition::EnterGame) => *self = Self { pages: Vec::new(), is_loading: false },
            (_, Transition::EnterMainMenu) => *self = Self { pages: vec![Page::MainMenu], is_loading: false },
            (_, Transition::Open(page)) => self.pages.push(page),
            (_, Transition::Back) => _ = self.pages.pop_if(|it| *it != Page::MainMenu && !it.is_result()),
            (_, Transition::Resume) => self.pages.retain(|page| page.is_result()),
            (Playing, Transition::TogglePause | Transition::LoseFocus) => self.pages.push(Page::Pause),
            (Playing, Transition::ShowResult(page)) => self.pages.push(page),
            (Menu(shown), Transition::ShowResult(page)) if shown.is_result() => self.pages = vec![page],
            (Menu(Page::Pause), Transition::TogglePause) => self.pages.clear(),
            (Menu(page), Transition::PlayOn) if page.is_result() => self.pages.clear(),
            (
                _,
                Transition::TogglePause
                | Transition::LoseFocus
                | Transition::ShowResult(_)
                | Transition::PlayOn,
            ) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use Transition::*;

    use super::{Page, Screen, Screens, Transition};

    /// The screen, and whether it pauses the game.
    fn after(transitions: &[Transition]) -> (Screen, bool) {
        let mut screens = Screens::new();
        transitions.iter().for_each(|&transition| screens.apply(transition));
        (screens.current(), screens.pauses_game())
    }

    #[test]
    fn pages_stack_and_back_stops_at_the_main_menu_and_at_a_result() {
        assert_eq!(
            after(&[EnterGame, TogglePause, Open(Page::Settings), Back]),
            (Screen::Menu(Page::Pause), true)
        );
        assert_eq!(after(&[EnterGame, LoseFocus, LoseFocus, Back]), (Screen::Playing, false));
        assert_eq!(
            after(&[EnterMainMenu, Open(Page::Join), Back, Back]),
            (Screen::Menu(Page::MainMenu), false)
        );
        let lost = [EnterGame, ShowResult(Page::Lost), Open(Page::Dialog("Quit?")), Back, Back, TogglePause];
        assert_eq!(after(&lost), (Screen::Menu(Page::Lost), false));
    }

    #[test]
    fn a_won_wave_shows_its_result_until_the_next_has_begun() {
        assert_eq!(
            after(&[EnterGame, ShowResult(Page::Won), ShowResult(Page::Won)]).0,
            Screen::Menu(Page::Won)
        );
        assert_eq!(
            after(&[EnterGame, ShowResult(Page::Won), ShowResult(Page::Won), PlayOn]).0,
            Screen::Playing
        );
        assert_eq!(
            after(&[EnterGame, TogglePause, ShowResult(Page::Won), PlayOn]).0,
            Screen::Menu(Page::Pause)
        );
    }

    #[test]
    fn a_failed_load_returns_to_the_page_that_started_it() {
        let joining = [EnterMainMenu, Open(Page::Join), StartLoading, LoseFocus, StopLoading];
        assert_eq!(after(&joining[..4]), (Screen::Loading, false));
        assert_eq!(after(&joining).0, Screen::Menu(Page::Join));
        assert_eq!(after(&[EnterGame, StartLoading]), (Screen::Loading, true));
    }
}
