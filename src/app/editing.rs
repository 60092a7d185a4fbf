//! The editor in the window. It lies over a game on its level, whose hot reload shows each edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec2;

use super::game::ActiveGame;
use super::level_scene::LevelScene;
use super::user_data::UserData;
use crate::assets::{BUILT_IN, Blob, Consent, OutsideFiles, Problem, first_free_path};
use crate::editor::survey::Kind;
use crate::editor::{Editor, reason_not_to_edit};
use crate::game::LoadedLevel;
use crate::input::{Action, Input};
use crate::level::{self, Level};
use crate::scene::{Camera, Frame, StaticScene};
use crate::session::{GameConfig, LocalConfig, PackOptions, Request, write_pack};
use crate::storage::{BackupReason, Storage};
use crate::ui::{EditorScreen, MenuAction, Notices};
use crate::view::debug_draw::DebugDraw;
use crate::view::{ViewContext, Viewpoint, hide_movers};

/// A change that leaves less than this share of the file is preceded by a backup.
const LARGE_DELETION: f32 = 0.75;

/// It outlasts a play-test, with its history and its camera.
pub struct Editing {
    editor: Editor,
    screen: EditorScreen,
    /// The file as it was before the latest change.
    previous: Blob,
    /// Where it has been packed. No other zip is replaced.
    zip: Option<PathBuf>,
    own_scene: Option<OwnScene>,
}

/// A scene that only the editor shows, and what it was made from.
struct OwnScene {
    scene: Arc<StaticScene>,
    of: Arc<StaticScene>,
    hidden: BTreeSet<u32>,
    is_clear: bool,
}

/// The file to edit for this level. A built-in level is copied, and a file that is not there is begun.
pub fn editable_file(level: &Path, storage: &Storage) -> Result<PathBuf> {
    if let Some(reason) = reason_not_to_edit(level) {
        bail!(reason);
    }
    let mut files = level::files_for(level);
    let name = files.main().to_owned();
    if let Some(built_in) = name.strip_prefix(BUILT_IN) {
        let text = files
            .read(&name, level::MAX_LEVEL_MIB, "a level")
            .with_context(|| format!("there is no level {name}"))?;
        return storage.add_level(built_in.trim_end_matches(".level"), &text);
    }
    if !level.exists() {
        ensure!(
            name.to_lowercase().ends_with(".level"),
            "cannot find {}; a new level's name ends in .level",
            level.display()
        );
        crate::storage::write_starter(level).with_context(|| format!("cannot write {}", level.display()))?;
    }
    Ok(level.to_owned())
}

impl Editing {
    /// Opens `file`, from which `loaded` came, and keeps a backup of it.
    pub fn open(
        file: &Path,
        loaded: Arc<LoadedLevel>,
        screen: EditorScreen,
        user: &UserData,
    ) -> Result<Self> {
        let editor = Editor::open(file, loaded)?;
        log::info!("editing {}", file.display());
        let editing = Self { previous: editor.bytes().clone(), editor, screen, zip: None, own_scene: None };
        editing.back_up(editing.previous.clone(), BackupReason::Opened, user);
        Ok(editing)
    }

    pub fn file(&self) -> &Path {
        self.editor.file()
    }

    pub fn trigger_problems(&self) -> &[Problem] {
        self.editor.trigger_problems()
    }

    fn back_up(&self, bytes: Blob, reason: BackupReason, user: &UserData) {
        let file = self.file().to_owned();
        user.queue(move |storage| {
            let error = storage.backups.keep(&file, &bytes, reason).err();
            Vec::from_iter(error.map(|error| format!("The level has no backup: {error:#}")))
        });
    }

    /// Call it after anything that may have changed the file. Returns whether that did.
    fn take_change(&mut self, user: &UserData) -> bool {
        let before = std::mem::replace(&mut self.previous, self.editor.bytes().clone());
        let has_changed = before != self.previous;
        if (self.previous.len() as f32) < LARGE_DELETION * before.len() as f32 {
            self.back_up(before, BackupReason::Deletion, user);
        }
        has_changed
    }

    /// Puts a backup in place of the file, which is itself backed up.
    pub fn restore(&mut self, backup: &Path, user: &UserData) -> Result<()> {
        let bytes = std::fs::read(backup).with_context(|| format!("cannot read {}", backup.display()))?;
        let before = self.editor.bytes().clone();
        self.editor.restore(&bytes)?;
        self.back_up(before, BackupReason::Restore, user);
        self.previous = self.editor.bytes().clone();
        Ok(())
    }

    /// Returns false if the game has gone on to another level.
    pub fn sync_with(&mut self, game: &ActiveGame, user: &UserData, notices: &mut Notices) -> bool {
        let is_same = game.level_file() == Some(self.editor.file());
        if is_same {
            self.editor.update(&game.state.level);
            self.take_change(user);
        }
        self.editor.messages.drain(..).for_each(|message| notices.alert(&message));
        is_same
    }

    pub fn look_through(&mut self, context: &mut ViewContext) {
        self.screen.free_camera().field_of_view = context.field_of_view;
        let camera = self.screen.camera();
        context.field_of_view = camera.field_of_view;
        context.viewpoint = Viewpoint::Free { eye: camera.eye, aim: camera.aim };
    }

    /// The game's scene, without what is hidden. From far along an axis it has no fog either.
    pub fn scene(&mut self, game: &LevelScene) -> Result<Arc<StaticScene>> {
        let wanted = (&self.editor.hidden().lines, self.screen.looks_along_an_axis());
        let is_plain = wanted.0.is_empty() && !wanted.1;
        let is_stale =
            |it: &mut OwnScene| !Arc::ptr_eq(&it.of, &game.scene) || (&it.hidden, it.is_clear) != wanted;
        self.own_scene.take_if(is_stale);
        if self.own_scene.is_none() && !is_plain {
            let mut level = self.editor.hidden().left_out_of(&game.loaded.level);
            if wanted.1 {
                level.lighting =
                    Arc::new(level::Lighting { fog: f32::INFINITY, ..(*level.lighting).clone() });
            }
            let (of, hidden) = (game.scene.clone(), wanted.0.clone());
            self.own_scene = Some(OwnScene { scene: game.build(&level)?, of, hidden, is_clear: wanted.1 });
        }
        Ok(self.own_scene.as_ref().map_or(&game.scene, |it| &it.scene).clone())
    }

    /// `level` is the one that the frame shows.
    pub fn draw(&self, frame: &mut Frame, level: &Level) {
        if !self.editor.hidden().lines.is_empty() {
            // A room whose roof is hidden would stay dark.
            frame.irradiance = None;
            hide_movers(frame, level, &self.editor.hidden().lines);
        }
        let (overlay, loaded) = (&self.editor.overlay, self.editor.loaded());
        frame.sprites.extend(overlay.discs());
        DebugDraw { routes: overlay.kind == Some(Kind::Routes), ..DebugDraw::default() }.draw(frame, loaded);
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        game: &ActiveGame,
        input: &Input,
        play_key: &str,
        user: &UserData,
    ) -> Option<MenuAction> {
        let axis = |more, less| f32::from(input.holds(more)) - f32::from(input.holds(less));
        let walk = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
        let began = Instant::now();
        let action = self.screen.show(ui, &mut self.editor, walk, play_key);
        if self.take_change(user) {
            game.send(Request::Saved(began));
        }
        action
    }

    /// A game that begins under the camera.
    pub fn play_test(&mut self) -> GameConfig {
        let Camera { eye, aim, .. } = *self.screen.free_camera();
        let (level, text) = (Some(self.editor.file().to_owned()), Some(self.editor.starting_at(eye, aim)));
        LocalConfig { level, text, ..LocalConfig::new(self.screen.mode) }.into()
    }

    /// Writes the zip beside the level, in the background, unless it needs more consent than this.
    pub fn pack(&mut self, consent: &Consent, user: &UserData) -> Result<(), OutsideFiles> {
        self.editor.loaded().level.bundle.share(consent)?;
        let options = PackOptions { consent: consent.clone(), force: false };
        let file = self.editor.file().to_owned();
        let numbered = |number| {
            file.with_extension(if number == 1 { "zip".to_owned() } else { format!("{number}.zip") })
        };
        let zip = self.zip.get_or_insert_with(|| first_free_path(numbered)).clone();
        user.queue(move |_| {
            let packed = write_pack(&file, &zip, &options);
            vec![packed.map_or_else(
                |error| format!("Cannot pack it: {error:#}"),
                |_| format!("Packed as {}", zip.display()),
            )]
        });
        Ok(())
    }
}

#[test]
fn a_built_in_level_is_copied_whole_and_a_zip_or_a_model_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let storage = Storage::at(home.path());
    for name in level::built_in_levels() {
        let copy = editable_file(name.as_ref(), &storage).unwrap();
        assert_eq!(copy, storage.levels.join(format!("{name}-1.level")));
        assert_eq!(level::load(level::files_for(&copy)).problems.list(), []);
    }
    for (name, cause) in [("a.zip", "unzip it"), ("a.GLB", "Model tool"), ("twon", "cannot find")] {
        let error = editable_file(&home.path().join(name), &storage).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[cfg(test)]
mod backup_tests {
    use std::fs;

    use super::*;
    use crate::editor::Selection;
    use crate::render::DeviceOptions;

    fn open(file: &Path, user: &UserData) -> Editing {
        let loaded = Arc::new(LoadedLevel::new(level::load(level::files_for(file)).level));
        let device = DeviceOptions { gpu: Some("none".into()), ..DeviceOptions::default() };
        Editing::open(file, loaded, EditorScreen::new(Camera::default(), device), user).unwrap()
    }

    fn delete_all(editing: &mut Editing, user: &UserData) {
        editing.editor.select(Selection { lines: editing.editor.lines_where(|_| true), point: None });
        editing.editor.delete();
        editing.take_change(user);
    }

    #[test]
    fn a_level_that_is_emptied_closed_and_reopened_is_restored_to_the_byte() {
        const OPENED: &[u8] = b"p 0 0 0  9 1 9 # caf\xe9\r\np 0 1 0  1 3 9\r\nf 5 1 5\r\n";
        let home = tempfile::tempdir().unwrap();
        let (user, file) = (UserData::new(Storage::at(home.path())).unwrap(), home.path().join("pit.level"));
        fs::write(&file, OPENED).unwrap();
        let mut editing = open(&file, &user);
        editing.editor.set_global(crate::level::Keyword::Sky, Some("dusk"));
        editing.take_change(&user);
        let built = fs::read(&file).unwrap();
        delete_all(&mut editing, &user);
        let emptied = fs::read(&file).unwrap();
        assert_eq!(emptied, b"sky dusk\r\n");

        let mut editing = open(&file, &user);
        user.flush();
        let backups = user.storage.backups.list(&file);
        let kept: Vec<_> = backups.iter().map(|it| fs::read(&it.path).unwrap()).collect();
        assert_eq!(kept, [&emptied[..], &built, OPENED]);
        editing.restore(&backups[2].path, &user).unwrap();
        assert_eq!(fs::read(&file).unwrap(), OPENED);
        editing.editor.undo();
        assert_eq!(fs::read(&file).unwrap(), emptied);
    }
}
