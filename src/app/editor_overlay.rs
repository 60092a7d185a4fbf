//! When the editor lies over the game, and what the Edit key does about that.
//!
//! A hosted game goes on under the editor. Alone, the editor has a game of its own under it, and a play-test is
//! a new game.

use std::path::Path;

use anyhow::Result;

use super::editing::{Editing, editable_file};
use super::game::ActiveGame;
use super::screen::Screens;
use super::user_data::UserData;
use crate::assets::OutsideFiles;
use crate::render::DeviceOptions;
use crate::scene::Camera;
use crate::session::{GameConfig, ServerCommand};
use crate::ui::{EditorScreen, MenuAction, Notices};

/// What the editor needs the app to do next.
pub enum EditorRequest {
    Show,
    Hide,
    /// Starts this game in place of the editor's, without asking.
    PlayTest(Box<GameConfig>),
    /// This may end the running game, so the user may be asked first.
    Choose(MenuAction),
}

pub struct EditorOverlay {
    /// The level that was edited last. It is kept while the editor is hidden.
    editing: Option<Editing>,
    device: DeviceOptions,
}

impl EditorOverlay {
    pub fn new(device: DeviceOptions) -> Self {
        Self { editing: None, device }
    }

    /// The editor, if it is on the screen or under the page that is.
    pub fn shown(&mut self, screens: &Screens) -> Option<&mut Editing> {
        if screens.is_editing() { self.editing.as_mut() } else { None }
    }

    /// Passes the game's level on to the editor, which is hidden if the game has moved to another level.
    pub fn update(
        &mut self,
        game: &ActiveGame,
        screens: &Screens,
        user: &UserData,
        notices: &mut Notices,
    ) -> Option<EditorRequest> {
        let is_same_level = self.shown(screens)?.sync_with(game, user, notices);
        (!is_same_level).then_some(EditorRequest::Hide)
    }

    /// Leaves the editor to play, or opens it with the player's `camera`.
    pub fn toggle(
        &mut self,
        game: &ActiveGame,
        camera: Camera,
        screens: &Screens,
        user: &UserData,
        notices: &mut Notices,
    ) -> Option<EditorRequest> {
        if game.config.is_demo() {
            return None;
        }
        let Some(file) = game.level_file() else {
            notices.info("Only the host can edit a level");
            return None;
        };
        let is_hosted = game.config.is_networked();
        if let Some(editing) = self.shown(screens) {
            return Some(if is_hosted {
                EditorRequest::Hide
            } else {
                EditorRequest::PlayTest(Box::new(editing.play_test()))
            });
        }
        let is_as_saved = file.is_file() && game.config.local().is_some_and(|local| !local.is_play_test());
        if !is_hosted && (!game.is_sandbox() || !is_as_saved) {
            return Some(EditorRequest::Choose(MenuAction::start(GameConfig::edit(file.to_owned()))));
        }
        self.open(file, game, camera, user, notices).unwrap_or_else(|error| {
            notices.alert(&format!("{error:#}"));
            None
        })
    }

    /// A game on a built-in level has to move to a copy of it first.
    fn open(
        &mut self,
        file: &Path,
        game: &ActiveGame,
        camera: Camera,
        user: &UserData,
        notices: &mut Notices,
    ) -> Result<Option<EditorRequest>> {
        let copy = editable_file(file, &user.storage)?;
        if copy != file {
            return Ok(move_to_copy(&copy, game, notices));
        }
        if self.editing.as_ref().is_none_or(|editing| editing.file() != file) {
            let screen = EditorScreen::new(camera, self.device.clone());
            self.editing = Some(Editing::open(file, game.state.level.clone(), screen, user)?);
        }
        Ok(Some(EditorRequest::Show))
    }

    pub fn restore(
        &mut self,
        backup: &Path,
        user: &UserData,
        notices: &mut Notices,
    ) -> Option<EditorRequest> {
        if let Err(error) = self.editing.as_mut()?.restore(backup, user) {
            notices.warn(&format!("{error:#}"));
            return None;
        }
        notices.info("Restored. Undo takes that back.");
        Some(EditorRequest::Show)
    }

    /// Fails with the files that need more consent than the game has.
    pub fn pack(&mut self, game: &ActiveGame, user: &UserData) -> Result<(), OutsideFiles> {
        self.editing.as_mut().map_or(Ok(()), |editing| editing.pack(&game.config.consent, user))
    }
}

fn move_to_copy(copy: &Path, game: &ActiveGame, notices: &mut Notices) -> Option<EditorRequest> {
    let copied = format!("The level is copied to {}", copy.display());
    if !game.state.current.mode.info().has_matches {
        notices.alert(&format!(
            "{copied}. A run stays on its level, so host the copy to edit it with your guests."
        ));
        return None;
    }
    notices.alert(&format!("{copied}. Edit it once the game has moved there."));
    Some(EditorRequest::Choose(MenuAction::Command(ServerCommand::Level(copy.to_owned()))))
}
