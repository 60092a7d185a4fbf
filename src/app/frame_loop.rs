//! The frame loop, [`App::frame`], and the actions that move between screens and games.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use glam::Vec2;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::display::Display;
use super::editing::{Editing, editable_file};
use super::game::ActiveGame;
use super::input_router::{InputRouter, Targets};
use super::loading::Loading;
use super::screen::{Screen, Screens, Transition};
use super::user_data::UserData;
use crate::assets::{Consent, OutsideFiles};
use crate::audio::{Ambience, Audio};
use crate::game::{Mode, Outcome};
use crate::input::Action;
use crate::render::{DeviceOptions, Options, SceneLoader};
use crate::session::{GameConfig, Request, ServerCommand, Source};
use crate::storage::Settings;
use crate::ui::{
    ConsentPurpose, Dialog, EditorScreen, MenuAction, MenuContext, Menus, Page, ask_consent, confirm,
    game_hints, labelled_hud, paint_overlay,
};
use crate::view::ViewContext;
use crate::view::hud::{HudOptions, problem_strip};

/// The result screen waits this long, so that the end is seen and a late click hits no button.
const RESULT_DELAY: Duration = Duration::from_millis(900);
const DEMO_RESTART_DELAY: Duration = Duration::from_secs(2);

pub struct App {
    screens: Screens,
    /// `None` until the first game has loaded, and after a game has failed.
    game: Option<ActiveGame>,
    /// The next game.
    loading: Option<Loading>,
    menus: Menus,
    pub display: Display,
    router: InputRouter,
    editing: Option<Editing>,
    /// From the command line. Each game starts with this, and what a dialog adds lasts for that game only.
    consent: Consent,
    device: DeviceOptions,
    loader: SceneLoader,
    audio: Audio,
    user: UserData,
    pub is_quitting: bool,
}

impl App {
    pub fn new(events: &ActiveEventLoop, mut config: GameConfig, device: &DeviceOptions) -> Result<Self> {
        let user = UserData::open()?;
        config.name.get_or_insert_with(|| user.settings.name.clone());
        let pipeline_cache = Some(user.storage.pipeline_cache.clone());
        let loader = SceneLoader::default();
        Ok(Self {
            screens: Screens::new(),
            game: None,
            consent: config.consent.clone(),
            loading: Some(Loading::start(config, user.storage.clone(), loader.clone())),
            menus: Menus::new(user.storage.clone(), device.clone()),
            display: Display::open(
                events,
                &DeviceOptions { pipeline_cache, ..device.clone() },
                loader.clone(),
            )?,
            router: InputRouter::new(),
            editing: None,
            device: device.clone(),
            loader,
            audio: Audio::open(),
            user,
            is_quitting: false,
        })
    }

    pub fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = self.display.pacer.start_frame(now);
        log::trace!("the last frame took {:.2} ms", elapsed.as_secs_f32() * 1e3);
        self.read_gamepads(elapsed);
        self.finish_loading()?;
        self.exchange_with_simulation(elapsed);
        self.follow_outcome();
        self.follow_editor();
        self.audio.reconnect(elapsed);
        self.play_ambience();
        if self.display.pacer.may_draw(now) {
            self.draw(elapsed)?;
        }
        self.update_window();
        if !self.router.is_adjusting(&self.display) {
            self.user.save_settings();
        }
        // The wait for the next frame's fence comes last. The event loop then reads the mouse, and that frame
        // is drawn with no wait in between.
        self.display.wait_for_frame()
    }

    /// However the loop ends, a signal or a lost device included, the results and the settings are saved.
    pub fn exit(mut self) {
        self.replace_game(None);
        self.user.save_settings();
        self.user.flush();
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        self.display.window_event(event);
        match event {
            WindowEvent::CloseRequested => self.quit(),
            WindowEvent::DroppedFile(file) => self.choose(MenuAction::start(GameConfig::open(file.clone()))),
            WindowEvent::Focused(_) if self.display.has_lost_focus => {
                self.router.release_all();
                self.transition(Transition::LoseFocus);
            }
            _ => {}
        }
        let (router, targets) = self.routing();
        if let Some(action) = router.window_event(event, targets) {
            self.act(action);
        }
    }

    pub fn mouse_moved(&mut self, report: Vec2) {
        self.router.input.look_with_mouse(self.display.cursor.motion(report), self.user.settings.input());
    }

    fn routing(&mut self) -> (&mut InputRouter, Targets<'_>) {
        let Self { router, display, menus, user, .. } = self;
        (router, Targets { display, menus, settings: &mut user.settings })
    }

    fn read_gamepads(&mut self, elapsed: Duration) {
        loop {
            let (router, targets) = self.routing();
            let Some(action) = router.next_gamepad_action(targets) else { break };
            self.act(action);
        }
        let (router, targets) = self.routing();
        router.advance(elapsed, targets);
    }

    /// The first game has to start, or the program fails, unless it lacks only consent.
    fn finish_loading(&mut self) -> Result<()> {
        if self.game.is_none() && self.loading.is_none() && self.menus.dialog.is_none() {
            // The first game was refused its consent.
            self.start(GameConfig::demo());
        }
        let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) else { return Ok(()) };
        let config = Box::new(loading.config.clone());
        let (game, warnings) = match loading.finish() {
            Ok(loaded) => loaded,
            Err(error) => {
                self.transition(Transition::StopLoading);
                match error.downcast_ref::<OutsideFiles>() {
                    Some(files) => self.ask(ask_consent(files.clone(), ConsentPurpose::Start(config))),
                    None if self.game.is_none() => return Err(error),
                    None => self.menus.notices.warn(&format!("{error:#}")),
                }
                return Ok(());
            }
        };
        warnings.iter().for_each(|warning| self.menus.notices.warn(warning));
        game.status().invitation.inspect(|invitation| self.menus.notices.alert(invitation));
        self.router.input.aim = game.state.spawn.aim;
        // The demo restarts behind whichever page is open, with no loading screen.
        if self.screens.current() == Screen::Loading {
            self.transition(if game.config.is_demo() {
                Transition::EnterMainMenu
            } else {
                Transition::EnterGame
            });
        }
        let is_edited = game.config.local().is_some_and(|local| local.is_edited);
        self.replace_game(Some(game));
        if is_edited {
            self.toggle_editor();
        }
        if self.display.has_lost_focus {
            self.transition(Transition::LoseFocus);
        }
        Ok(())
    }

    fn exchange_with_simulation(&mut self, elapsed: Duration) {
        let (input, Menus { notices, chat, .. }) = (&mut self.router.input, &mut self.menus);
        self.user.take_warnings().for_each(|warning| notices.alert(&warning));
        let Some(game) = &mut self.game else { return };
        match game.receive(&mut input.aim, &self.user, &mut self.audio, (notices, chat)) {
            Ok(()) => game.send_input(input, elapsed, self.screens.pauses_game()),
            Err(error) => {
                notices.warn(&format!("{error:#}"));
                self.replace_game(None);
                self.start(GameConfig::demo());
            }
        }
        if let Some(files) = self.game.as_mut().and_then(|game| game.withheld.take()) {
            self.ask(ask_consent(files, ConsentPurpose::Send));
        }
    }

    fn follow_outcome(&mut self) {
        let Some(game) = self.game.as_mut().filter(|_| self.loading.is_none()) else { return };
        let (outcome, over_for) = (game.state.current.outcome, game.status().over_for);
        if game.config.is_demo() {
            let is_due = over_for > DEMO_RESTART_DELAY;
            self.loading = is_due
                .then(|| Loading::start(game.config.clone(), self.user.storage.clone(), self.loader.clone()));
            return;
        }
        let page = match (game.mode, outcome) {
            (_, Outcome::Playing) => return self.transition(Transition::PlayOn),
            (Some(Mode::Bunnyroids { .. }), Outcome::Won) => Page::Won,
            (Some(Mode::Bunnyroids { .. }), _) => Page::Lost,
            (Some(Mode::Horde { .. }), _) => Page::RunOver,
            _ => return,
        };
        if over_for >= RESULT_DELAY {
            // After a wave that is won, or a run with friends, the same game may go on.
            if page != Page::Won && !game.config.is_networked() {
                game.save_results(&self.user);
            }
            self.transition(Transition::ShowResult(page));
        }
    }

    fn follow_editor(&mut self) {
        let editing = self.editing.as_mut().zip(self.game.as_ref()).filter(|_| self.screens.is_editing());
        if editing.is_some_and(|(editing, game)| !editing.follow(game, &self.user, &mut self.menus.notices)) {
            self.transition(Transition::Resume);
        }
    }

    /// A hosted game goes on under the editor. Alone, the editor has a game of Explore, and a play-test is a new game.
    fn toggle_editor(&mut self) {
        let Some(game) = self.game.as_ref().filter(|game| !game.config.is_demo() && self.loading.is_none())
        else {
            return;
        };
        let Some(file) = game.level_file() else {
            return self.menus.notices.info("Only the host can edit a level");
        };
        let is_hosted = game.config.is_networked();
        if let Some(editing) = self.editing.as_mut().filter(|_| self.screens.is_editing()) {
            let play_test = (!is_hosted).then(|| editing.play_test());
            return match play_test {
                Some(config) => self.start(config),
                None => self.transition(Transition::Resume),
            };
        }
        let is_as_saved = file.is_file() && game.config.local().is_some_and(|local| !local.is_play_test());
        if !is_hosted && (game.mode != Some(Mode::Explore) || !is_as_saved) {
            return self.choose(MenuAction::start(GameConfig::edit(file.to_owned())));
        }
        if let Err(error) = self.edit_running_game() {
            self.menus.notices.alert(&format!("{error:#}"));
        }
    }

    /// Lays the editor over the game. A match on a built-in level has to move to a copy first.
    fn edit_running_game(&mut self) -> Result<()> {
        let Some((game, file)) = self.game.as_ref().and_then(|game| Some((game, game.level_file()?))) else {
            return Ok(());
        };
        let copy = editable_file(file, &self.user.storage)?;
        if copy != file {
            let copied = format!("The level is copied to {}", copy.display());
            ensure!(
                game.state.current.fight().is_some(),
                "{copied}. A run stays on its level, so host the copy to edit it with your guests."
            );
            self.choose(MenuAction::Command(ServerCommand::Level(copy)));
            bail!("{copied}. Edit it once the game has moved there.");
        }
        if self.editing.as_ref().is_none_or(|editing| editing.file() != file) {
            let camera =
                game.view.camera(&game.view_context(self.router.input.aim, &self.user.settings, false));
            let screen = EditorScreen::new(camera, self.device.clone());
            self.editing = Some(Editing::open(file, game.state.level.clone(), screen, &self.user)?);
        }
        self.show_editor();
        Ok(())
    }

    fn show_editor(&mut self) {
        self.transition(Transition::Resume);
        self.transition(Transition::Open(Page::Editor));
    }

    fn restore(&mut self, backup: &Path) {
        let Some(editing) = &mut self.editing else { return };
        match editing.restore(backup, &self.user) {
            Ok(()) => {
                self.menus.notices.info("Restored. Undo takes that back.");
                self.show_editor();
            }
            Err(error) => self.menus.notices.warn(&format!("{error:#}")),
        }
    }

    fn play_ambience(&mut self) {
        let Some(game) = &self.game else { return };
        let listener = game.listener(self.router.input.aim, &self.user.settings);
        let is_still = game.config.is_demo() || self.screens.pauses_game() && !game.config.is_networked();
        let ambience = Ambience::of(&game.state.current, listener.position);
        self.audio.follow(if is_still { ambience.calmed() } else { ambience }, &listener);
    }

    fn draw(&mut self, elapsed: Duration) -> Result<()> {
        let started = Instant::now();
        let Self { screens, game, loading, menus, display, router, user, editing, .. } = self;
        let mut editing = editing.as_mut().filter(|_| screens.is_editing());
        let gpu = display.renderer.gpu().clone();
        let options = Options { specialised_lighting: editing.is_none(), ..display.options(&user.settings) };
        let mut view =
            game.as_ref().map(|it| (it, it.view_context(router.input.aim, &user.settings, options.shadows)));
        editing.iter_mut().zip(&mut view).for_each(|(editing, (_, context))| editing.look_through(context));
        let mut frame = view.as_ref().map(|(game, context)| game.frame(context)).unwrap_or_default();
        editing.iter().for_each(|editing| editing.draw(&mut frame));
        let mut action = None;
        frame.hud = display.run_egui(|ui| {
            let (page, labels, settings) = (screens.page(), &router.labels, &user.settings);
            match (&view, &mut editing) {
                (Some((game, _)), Some(editing)) if screens.current() == Screen::Menu(Page::Editor) => {
                    let play_key = labels.of(Action::Edit, settings.input()).unwrap_or_default();
                    action = action.take().or(editing.show(ui, game, &router.input, &play_key, user));
                    problem_strip(ui.painter(), game.status().problems);
                }
                (Some((game, context)), None) if !game.config.is_demo() => {
                    paint_hud(ui.painter(), game, context, page, router, settings)
                }
                _ => {}
            }
            let context = MenuContext {
                page,
                settings: &mut user.settings,
                labels,
                gpu: &gpu,
                game: game.as_ref().map(ActiveGame::status),
                edited: editing.as_ref().map(|editing| editing.file()),
                progress: loading.as_ref().and_then(Loading::progress),
            };
            action = action.take().or(menus.show(ui, context));
        });
        let tick_cost = game.as_ref().map(|game| game.state.tick_cost).unwrap_or_default();
        display.profiler.record_frame(elapsed, tick_cost, started.elapsed());
        let scene = game.as_ref().map(|game| &game.level.scene);
        display.present(scene, &frame, &options, &user.settings, &mut menus.notices)?;
        if let Some(saved_at) = game.as_mut().and_then(|game| game.level.saved_at.take()) {
            log::info!("reloaded, and drawn {} ms after the save", saved_at.elapsed().as_millis());
        }
        if let Some(action) = action {
            self.choose(action);
        }
        Ok(())
    }

    fn update_window(&mut self) {
        let mode = self.game.as_ref().and_then(|game| game.mode);
        self.display.set_title(match (self.screens.current(), mode) {
            (Screen::Loading, _) => "Loading",
            (Screen::Menu(page), _) => page.title(),
            (Screen::Playing, Some(Mode::Bunnyroids { swarm: None })) => "Playing",
            (Screen::Playing, Some(mode)) => mode.title(),
            (Screen::Playing, None) => "Replay",
        });
        self.display.cursor.set_captured(self.screens.current() == Screen::Playing);
        self.display.set_full_screen(self.user.settings.full_screen);
    }

    /// Handles the action of a key or a button that was just pressed.
    fn act(&mut self, action: Action) {
        match (action, self.screens.current(), &mut self.game) {
            (Action::Quit, ..) => self.quit(),
            (Action::Pause, ..) => self.transition(Transition::TogglePause),
            (Action::Retry, Screen::Menu(Page::Lost | Page::RunOver), _) => self.choose(MenuAction::Retry),
            (Action::Retry, Screen::Menu(Page::Won), _) => self.choose(MenuAction::NextWave),
            (Action::Chat, Screen::Playing, Some(game)) if game.config.is_networked() => {
                self.transition(Transition::Open(Page::Chat))
            }
            (
                Action::Edit,
                Screen::Playing
                | Screen::Menu(Page::Editor | Page::Pause | Page::Won | Page::Lost | Page::RunOver),
                _,
            ) => self.toggle_editor(),
            (Action::FullScreen, ..) => self.user.settings.full_screen ^= true,
            (Action::Profiler, ..) => self.display.profiler.is_shown ^= true,
            (Action::DebugView, ..) => self.display.cycle_debug_view(&mut self.menus.notices),
            (Action::Capture, ..) => self.display.wants_capture = true,
            (_, Screen::Playing, Some(game)) => {
                let (aim, notices) = (&mut self.router.input.aim, &mut self.menus.notices);
                if let Some(text) = game.handle_tool_action(action, aim, &self.user.settings, notices) {
                    self.display.egui.set_clipboard_text(text);
                }
            }
            _ => {}
        }
    }

    /// For the key and the window's own button. The second press answers the question that the first one asked.
    fn quit(&mut self) {
        let is_asking = self.menus.dialog.as_ref().is_some_and(|it| matches!(it.action, MenuAction::Quit));
        self.choose(if is_asking { MenuAction::Accept } else { MenuAction::Quit });
    }

    /// The way in for all that the user chooses. It asks first if that would end a game in progress.
    fn choose(&mut self, action: MenuAction) {
        // Once another game is loading, the end of this one has been agreed to.
        let confirmed = match &self.game {
            Some(game) if self.loading.is_none() => confirm(action, game.status()),
            _ => Ok(action),
        };
        match confirmed {
            Ok(action) => self.carry_out(action),
            Err(dialog) => self.ask(*dialog),
        }
    }

    /// A new question takes the place of one that is open.
    fn ask(&mut self, dialog: Dialog) {
        self.close_dialog();
        self.transition(Transition::Open(dialog.page()));
        self.menus.dialog = Some(dialog);
    }

    fn close_dialog(&mut self) -> Option<Dialog> {
        let dialog = self.menus.dialog.take()?;
        self.transition(Transition::Back);
        Some(dialog)
    }

    fn carry_out(&mut self, action: MenuAction) {
        match (action, &self.game) {
            (MenuAction::Accept, _) => {
                self.close_dialog().into_iter().for_each(|it| self.carry_out(it.action))
            }
            (MenuAction::Restore(backup), _) => self.restore(&backup),
            (MenuAction::Open(page), _) => self.transition(Transition::Open(page)),
            (MenuAction::Back, _) => self.transition(Transition::Back),
            (MenuAction::Start(config), _) => {
                self.menus.notices.clear();
                self.start(*config);
            }
            (MenuAction::NewLevel, _) => match self.user.storage.new_level() {
                Ok(file) => self.start(GameConfig::edit(file)),
                Err(error) => self.menus.notices.warn(&format!("{error:#}")),
            },
            (MenuAction::ToggleEditor, _) => self.toggle_editor(),
            (MenuAction::PackLevel, _) => self.pack(),
            (MenuAction::Record, Some(game)) => game
                .unrecorded
                .clone()
                .into_iter()
                .for_each(|it| self.ask(ask_consent(it, ConsentPurpose::Record))),
            (MenuAction::Allow(files, purpose), _) => self.allow(files, purpose),
            (MenuAction::KeepLevel, Some(game)) => game.keep_level(&self.user),
            (MenuAction::Retry, Some(game)) if game.config.is_networked() => game.send(Request::NextWave),
            (MenuAction::WatchReplay, Some(game)) => {
                self.user.flush();
                if let Some(path) = &game.recording {
                    self.start(Source::Replay(self.user.storage.replays.find(path)).into());
                }
            }
            (MenuAction::Retry, _) => self.restart(),
            (MenuAction::NextWave, Some(game)) => game.send(Request::NextWave),
            (MenuAction::Say(line), Some(game)) => {
                game.send(Request::Say(line));
                self.transition(Transition::Resume);
            }
            (MenuAction::Command(command), Some(game)) => {
                game.send(Request::Command(command));
                self.transition(Transition::Resume);
            }
            (MenuAction::Seek(tick), Some(game)) => game.send(Request::Seek(tick)),
            (MenuAction::CancelLoading, Some(_)) => {
                self.loading = None;
                self.transition(Transition::StopLoading);
            }
            (MenuAction::CancelLoading | MenuAction::Quit, _) => self.is_quitting = true,
            (_, None) => {}
        }
    }

    fn pack(&mut self) {
        let Some((editing, game)) = self.editing.as_mut().zip(self.game.as_ref()) else { return };
        if let Err(files) = editing.pack(&game.config.consent, &self.user) {
            self.ask(ask_consent(files, ConsentPurpose::Pack));
        }
    }

    fn allow(&mut self, files: OutsideFiles, purpose: ConsentPurpose) {
        if let ConsentPurpose::Start(mut config) = purpose {
            config.consent.allow(&files);
            return self.load(*config);
        }
        let Some(game) = &mut self.game else { return };
        game.config.consent.allow(&files);
        match purpose {
            ConsentPurpose::Send => game.send(Request::Allow(files)),
            ConsentPurpose::Pack => self.pack(),
            ConsentPurpose::Record | ConsentPurpose::Start(_) => self.restart(),
        }
    }

    /// The same game again, with the consent that it has been given.
    fn restart(&mut self) {
        if let Some(game) = &self.game {
            // It must not overwrite the recording that was asked for.
            self.load(GameConfig { record: None, ..game.config.clone() });
        }
    }

    fn start(&mut self, config: GameConfig) {
        self.load(GameConfig { consent: self.consent.clone(), ..config });
    }

    fn load(&mut self, mut config: GameConfig) {
        config.name.get_or_insert_with(|| self.user.settings.name.clone());
        self.loading = Some(Loading::start(config, self.user.storage.clone(), self.loader.clone()));
        self.transition(Transition::StartLoading);
    }

    fn replace_game(&mut self, game: Option<ActiveGame>) {
        if let Some(old) = std::mem::replace(&mut self.game, game) {
            old.stop(&self.user);
            self.menus.chat = Default::default();
        }
    }

    fn transition(&mut self, transition: Transition) {
        let before = self.screens.page();
        self.screens.apply(transition);
        self.router.input.is_suppressed = self.screens.current() != Screen::Playing;
        let page = self.screens.page();
        if page != before {
            if matches!(page, Some(Page::Replays | Page::Scores | Page::Backups)) {
                // These pages list files whose saves may still be queued.
                self.user.flush();
            }
            self.menus.enter(page);
        }
    }
}

fn paint_hud(
    painter: &egui::Painter,
    game: &ActiveGame,
    context: &ViewContext,
    page: Option<Page>,
    router: &InputRouter,
    settings: &Settings,
) {
    let hints = if page.is_none() { game_hints(game.status(), &router.labels, settings) } else { Vec::new() };
    let hud = HudOptions {
        shows_scoreboard: router.input.holds(Action::Scoreboard),
        best: game.best,
        lobby: game.state.lobby.clone(),
        ..labelled_hud(&router.labels, settings)
    };
    game.view.paint_hud(painter, context, &hud);
    paint_overlay(painter, game.status(), &game.view, context, &hints);
}
