//! The editor in the window. It lies over a game on its level, whose hot reload shows each edit.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use super::game::ActiveGame;
use super::user_data::UserData;
use crate::assets::{BUILT_IN, first_free_path, is_model_name, is_pack_name};
use crate::editor::Editor;
use crate::editor::survey::Kind;
use crate::input::{Action, Input};
use crate::level;
use crate::render::DeviceOptions;
use crate::scene::{Camera, Frame};
use crate::session::{GameConfig, LocalConfig, Request, pack_level};
use crate::storage::Storage;
use crate::ui::{EditorScreen, MenuAction, Notices};
use crate::view::debug_draw::DebugDraw;
use crate::view::{ViewContext, Viewpoint};

/// It outlasts a play-test, with its history and its camera.
pub struct Editing {
    editor: Editor,
    screen: EditorScreen,
    /// Where it has been packed. No other zip is replaced.
    zip: Option<PathBuf>,
}

/// The file to edit for this level. A built-in level is copied, and a file that is not there is begun.
pub fn editable_file(level: &Path, storage: &Storage) -> Result<PathBuf> {
    let mut files = level::files_for(level);
    let name = files.main().to_owned();
    ensure!(!is_pack_name(level), "a zip cannot be edited; unzip it, and edit the level in it");
    ensure!(!is_model_name(&name), "a model cannot be edited; place it in a level with the Model tool");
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
    /// Opens `file`, the level of `game`, unless that is open.
    pub fn open(
        this: &mut Option<Self>,
        file: &Path,
        game: &ActiveGame,
        camera: Camera,
        device: &DeviceOptions,
    ) -> Result<()> {
        if this.as_ref().is_none_or(|it| it.editor.file() != file) {
            let editor = Editor::open(file, game.state.level.clone())?;
            log::info!("editing {}", file.display());
            *this = Some(Self { editor, screen: EditorScreen::new(camera, device.clone()), zip: None });
        }
        Ok(())
    }

    /// Returns false if the game has gone on to another level.
    pub fn follow(&mut self, game: &ActiveGame, notices: &mut Notices) -> bool {
        let is_same = game.level_file() == Some(self.editor.file());
        if is_same {
            self.editor.follow(&game.state.level);
        }
        self.editor.messages.drain(..).for_each(|message| notices.alert(&message));
        is_same
    }

    pub fn look_through(&mut self, context: &mut ViewContext) {
        let camera = self.screen.camera();
        camera.field_of_view = context.field_of_view;
        context.viewpoint = Viewpoint::Free { eye: camera.eye, aim: camera.aim };
    }

    pub fn draw(&self, frame: &mut Frame) {
        let (lens, loaded) = (&self.editor.lens, self.editor.loaded());
        frame.sprites.extend(lens.discs());
        DebugDraw { routes: lens.kind == Some(Kind::Routes), ..DebugDraw::default() }.draw(frame, loaded);
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        game: &ActiveGame,
        input: &Input,
        play_key: &str,
    ) -> Option<MenuAction> {
        let axis = |more, less| f32::from(input.holds(more)) - f32::from(input.holds(less));
        let walk = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
        let (before, began) = (self.editor.hash(), Instant::now());
        let action = self.screen.show(ui, &mut self.editor, walk, play_key);
        if self.editor.hash() != before {
            game.send(Request::Saved(began));
        }
        action
    }

    /// A game that begins under the camera.
    pub fn play_test(&mut self) -> GameConfig {
        let Camera { eye, aim, .. } = *self.screen.camera();
        let (level, text) = (Some(self.editor.file().to_owned()), Some(self.editor.starting_at(eye, aim)));
        LocalConfig { level, text, ..LocalConfig::new(self.screen.mode) }.into()
    }

    /// Writes the zip beside the level, in the background.
    pub fn pack(&mut self, user: &UserData) {
        let file = self.editor.file().to_owned();
        let numbered = |number| {
            file.with_extension(if number == 1 { "zip".to_owned() } else { format!("{number}.zip") })
        };
        let zip = self.zip.get_or_insert_with(|| first_free_path(numbered)).clone();
        user.queue(move |_| {
            let packed = pack_level(&file, &zip);
            vec![packed.map_or_else(
                |error| format!("Cannot pack it: {error:#}"),
                |_| format!("Packed as {}", zip.display()),
            )]
        });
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
