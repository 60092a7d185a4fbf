//! The frame loop, [`App::frame`], and the actions that move between screens and games.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui_winit::accesskit_winit;
use glam::Vec2;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};

use super::display::Display;
use super::editor_overlay::{EditorOverlay, EditorRequest};
use super::game::ActiveGame;
use super::input_router::{InputRouter, Targets};
use super::loading::Loading;
use super::screen::{Screen, Screens, Transition};
use super::user_data::UserData;
use crate::assets::{Consent, OutsideFiles};
use crate::audio::Audio;
use crate::game::{Buttons, Mode};
use crate::input::Action;
use crate::render::{DeviceOptions, Options, SceneLoader};
use crate::session::{GameConfig, Request, ServerCommand, Source};
use crate::storage::RunChoice;
use crate::ui::show_problems;
use crate::ui::{ConsentPurpose, Dialog, MenuAction, MenuContext, Menus, Page, ask_consent, confirm};

pub struct App {
    screens: Screens,
    /// `None` until the first game has loaded, and after a game has failed.
    game: Option<ActiveGame>,
    /// The next game.
    loading: Option<Loading>,
    menus: Menus,
    pub display: Display,
    router: InputRouter,
    editor: EditorOverlay,
    /// From the command line. Each game starts with this, and what a dialog adds lasts for that game only.
    consent: Consent,
    /// From the command line. If it is empty, the setting applies.
    relay: String,
    loader: SceneLoader,
    audio: Audio,
    user: UserData,
    pub is_quitting: bool,
}

impl App {
    pub fn new(
        events: &ActiveEventLoop,
        proxy: EventLoopProxy<accesskit_winit::Event>,
        mut config: GameConfig,
        device: &DeviceOptions,
    ) -> Result<Self> {
        let user = UserData::open()?;
        user.career().check(&config).map_err(anyhow::Error::msg)?;
        let relay = config.relay.clone();
        user.complete(&mut config);
        let pipeline_cache = Some(user.storage.cache.join("pipelines.bin"));
        let loader = SceneLoader::default();
        Ok(Self {
            screens: Screens::new(),
            game: None,
            consent: config.consent.clone(),
            loading: Some(Loading::start(config, None, user.storage.clone(), loader.clone())),
            menus: Menus::new(user.storage.clone(), device.clone()),
            display: Display::open(
                events,
                proxy,
                &DeviceOptions { pipeline_cache, ..device.clone() },
                loader.clone(),
            )?,
            router: InputRouter::new(),
            editor: EditorOverlay::new(device.clone()),
            relay,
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
        self.pause_for_cards(elapsed);
        self.show_result();
        self.update_editor();
        self.play_ambience(elapsed);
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
        let (game, settings) = (self.game.as_ref(), &self.user.settings);
        self.router.rumble(game.map_or(0.0, |game| game.view.rumble()), settings);
        let target = match game {
            Some(game) if self.router.wants_target(settings) => {
                game.aim_target(self.router.input.aim, settings)
            }
            _ => None,
        };
        let (router, targets) = self.routing();
        router.advance(elapsed, target, targets);
    }

    /// The first game has to start, or the program fails, unless it lacks only consent.
    fn finish_loading(&mut self) -> Result<()> {
        if self.game.is_none() && self.loading.is_none() && self.menus.dialog.is_none() {
            // The first game was refused its consent.
            self.start(GameConfig::demo());
        }
        let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) else { return Ok(()) };
        let (config, keeps_company) = (Box::new(loading.config.clone()), loading.is_irrevocable);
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
        self.remember_choice(&game);
        // The same people are still talking.
        let chat = keeps_company.then(|| std::mem::take(&mut self.menus.chat));
        self.replace_game(Some(game));
        self.menus.chat = chat.unwrap_or_default();
        if is_edited {
            self.toggle_editor();
        }
        self.show_result();
        if self.display.has_lost_focus {
            self.transition(Transition::LoseFocus);
        }
        Ok(())
    }

    /// What a run begins with is the choice for the next, however it was started.
    fn remember_choice(&mut self, game: &ActiveGame) {
        let (Some(character), Some(options)) =
            (&game.config.character, game.mode.and_then(Mode::run_options))
        else {
            return;
        };
        let mut choice =
            RunChoice { character: character.to_lowercase(), ..self.user.profile.choice.clone() };
        if game.config.local().is_some() {
            (choice.tier, choice.endless) = (options.tier, options.is_endless);
        }
        self.user.choose(choice);
    }

    fn exchange_with_simulation(&mut self, elapsed: Duration) {
        let (input, menus) = (&mut self.router.input, &mut self.menus);
        self.user.take_warnings().for_each(|warning| menus.notices.alert(&warning));
        self.user.merge_profile();
        let Some(game) = &mut self.game else { return };
        match game.receive(
            &mut input.aim,
            &mut self.user,
            &mut self.audio,
            &mut menus.notices,
            &mut menus.chat,
        ) {
            Ok(()) => game.send_input(input, elapsed, self.screens.pauses_game()),
            Err(error) => {
                menus.notices.warn(&format!("{error:#}"));
                self.replace_game(None);
                self.start(GameConfig::demo());
            }
        }
        if let (Some(game), None) = (&mut self.game, &self.loading)
            && let Some(session) = game.next_game.take()
        {
            // It must not overwrite the recording that was asked for.
            let config = GameConfig { record: None, character: None, ..game.config.clone() };
            self.loading =
                Some(Loading::next_game(config, session, self.user.storage.clone(), self.loader.clone()));
            self.transition(Transition::StartLoading);
        }
        if let Some(files) = self.game.as_mut().and_then(|game| game.withheld.take()) {
            self.ask(ask_consent(files, ConsentPurpose::Send));
        }
    }

    fn pause_for_cards(&mut self, elapsed: Duration) {
        let waits = self.game.as_mut().is_some_and(|game| game.waits_for_card(elapsed, &self.user.settings));
        match self.screens.current() {
            Screen::Playing if waits => self.transition(Transition::Open(Page::Cards)),
            Screen::Menu(Page::Cards) if !waits => {
                self.transition(Transition::Back);
                // The focus may have gone while the answer was on its way.
                if self.display.has_lost_focus {
                    self.transition(Transition::LoseFocus);
                }
            }
            _ => {}
        }
    }

    /// Shows the result of a game that has ended. The demo has none, and starts again.
    fn show_result(&mut self) {
        let (Some(game), None) = (&mut self.game, &self.loading) else { return };
        if game.is_demo_over() {
            let (storage, loader) = (self.user.storage.clone(), self.loader.clone());
            self.loading = Some(Loading::start(game.config.clone(), None, storage, loader));
        } else if let Some(transition) = game.result_transition(&self.user) {
            let was_in_lobby = self.screens.page() == Some(Page::Lobby);
            self.transition(transition);
            // People wait in other windows, and the game must not take the mouse from those.
            if was_in_lobby && self.display.has_lost_focus {
                self.transition(Transition::LoseFocus);
            }
        }
    }

    fn update_editor(&mut self) {
        let Some(game) = &self.game else { return };
        let request = self.editor.update(game, &self.screens, &self.user, &mut self.menus.notices);
        self.serve_editor(request);
    }

    fn toggle_editor(&mut self) {
        let (Some(game), None) = (&self.game, &self.loading) else { return };
        let camera = game.camera(self.router.input.aim, &self.user.settings);
        let request = self.editor.toggle(game, camera, &self.screens, &self.user, &mut self.menus.notices);
        self.serve_editor(request);
    }

    fn serve_editor(&mut self, request: Option<EditorRequest>) {
        match request {
            Some(EditorRequest::Show) => {
                self.transition(Transition::Resume);
                self.transition(Transition::Open(Page::Editor));
            }
            Some(EditorRequest::Hide) => self.transition(Transition::Resume),
            Some(EditorRequest::PlayTest(config)) => self.start(*config),
            Some(EditorRequest::Choose(action)) => self.choose(action),
            None => {}
        }
    }

    fn play_ambience(&mut self, elapsed: Duration) {
        self.audio.reconnect(elapsed);
        if let Some(game) = &self.game {
            let (aim, is_paused) = (self.router.input.aim, self.screens.pauses_game());
            game.play_ambience(&mut self.audio, aim, &self.user.settings, is_paused);
        }
    }

    fn draw(&mut self, elapsed: Duration) -> Result<()> {
        let started = Instant::now();
        let Self { screens, game, loading, menus, display, router, user, editor, relay, .. } = self;
        let mut editing = editor.shown(screens);
        let gpu = display.renderer.gpu().clone();
        let options = Options { specialised_lighting: editing.is_none(), ..display.options(&user.settings) };
        let mut view =
            game.as_ref().map(|it| (it, it.view_context(router.input.aim, &user.settings, options.shadows)));
        if let (Some(editing), Some((_, context))) = (&mut editing, &mut view) {
            editing.look_through(context);
        }
        let mut frame = view.as_ref().map(|(game, context)| game.frame(context)).unwrap_or_default();
        if let (Some(editing), Some((_, context))) = (&editing, &view) {
            editing.draw(&mut frame, context.level);
        }
        let mut action = None;
        frame.hud = display.run_egui(user.settings.text_size, |ui| {
            let (page, labels, settings) = (screens.page(), &router.labels, &user.settings);
            match (&view, &mut editing) {
                (Some((game, _)), Some(editing)) if screens.current() == Screen::Menu(Page::Editor) => {
                    let play_key = labels.of(Action::Edit, settings.input()).unwrap_or_default();
                    action = action.take().or(editing.show(ui, game, &router.input, &play_key, user));
                }
                (Some((game, context)), None) if !game.config.is_demo() => {
                    game.paint_hud(ui.painter(), context, page, menus.cards.highlight, router, settings)
                }
                _ => {}
            }
            if let Some(game) = game.as_ref().filter(|game| !game.config.is_demo())
                && matches!(page, None | Some(Page::Editor | Page::Pause))
            {
                let found = editing.as_ref().map_or(&[][..], |editing| editing.trigger_problems());
                show_problems(ui, game.status().problems.iter().chain(found), page.is_some());
            }
            let context = MenuContext {
                page,
                settings: &mut user.settings,
                profile: &user.profile,
                labels,
                gpu: &gpu,
                relay,
                game: game.as_ref().map(ActiveGame::status),
                edited: editing.as_ref().map(|editing| editing.file()),
                progress: loading.as_ref().and_then(Loading::progress),
            };
            action = action.take().or(menus.show(ui, context));
        });
        let tick_cost = game.as_ref().map(|game| game.state.tick_cost).unwrap_or_default();
        display.profiler.record_frame(elapsed, tick_cost, started.elapsed());
        let scene = match (game.as_ref(), editing) {
            (Some(game), Some(editing)) => Some(editing.scene(&game.level)?),
            (game, _) => game.map(|game| game.level.scene.clone()),
        };
        display.present(scene.as_ref(), &frame, &options, &user.settings, &mut menus.notices)?;
        if let Some(game) = game {
            let scene = &game.level.scene;
            game.level
                .ambient_light
                .trace_for((options.shadows && scene.baked_light.is_none()).then_some(scene));
        }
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
            (Screen::Playing, Some(mode)) => mode.info().window_title.unwrap_or(mode.info().title),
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
                | Screen::Menu(
                    Page::Editor
                    | Page::Pause
                    | Page::Lobby
                    | Page::Cards
                    | Page::Won
                    | Page::Lost
                    | Page::RunOver,
                ),
                _,
            ) => self.toggle_editor(),
            (Action::FullScreen, ..) => self.user.settings.full_screen ^= true,
            (Action::Profiler, ..) => self.display.profiler.is_shown ^= true,
            (Action::DebugView, ..) => self.display.cycle_debug_view(&mut self.menus.notices),
            (Action::Capture, ..) => self.display.wants_capture = true,
            (_, Screen::Menu(Page::Cards), Some(game)) => {
                if let Some(buttons) = answer_of(action) {
                    game.answer(buttons);
                }
            }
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
                if let Some(dialog) = self.close_dialog() {
                    self.carry_out(dialog.action);
                }
            }
            (MenuAction::Restore(backup), _) => {
                let request = self.editor.restore(&backup, &self.user, &mut self.menus.notices);
                self.serve_editor(request);
            }
            (MenuAction::Open(page), _) => self.transition(Transition::Open(page)),
            (MenuAction::Back, _) => self.transition(Transition::Back),
            (MenuAction::Start(config), _) => {
                self.menus.notices.clear();
                self.start(*config);
            }
            (MenuAction::Choose(choice), _) => self.user.choose(choice),
            (MenuAction::Answer(buttons), _) => self.game.iter_mut().for_each(|game| game.answer(buttons)),
            (MenuAction::NewLevel, _) => match self.user.storage.new_level() {
                Ok(file) => self.start(GameConfig::edit(file)),
                Err(error) => self.menus.notices.warn(&format!("{error:#}")),
            },
            (MenuAction::ToggleEditor, _) => self.toggle_editor(),
            (MenuAction::PackLevel, _) => self.pack(),
            (MenuAction::Record, Some(game)) => {
                if let Some(files) = game.unrecorded.clone() {
                    self.ask(ask_consent(files, ConsentPurpose::Record));
                }
            }
            (MenuAction::Allow(files, purpose), _) => self.allow(files, purpose),
            (MenuAction::KeepLevel, Some(game)) => game.keep_level(&self.user),
            (MenuAction::Retry, Some(game)) if game.config.is_networked() => {
                game.send(Request::Press(Buttons::CONTINUE))
            }
            (MenuAction::WatchReplay, Some(game)) => {
                self.user.flush();
                if let Some(path) = &game.recording {
                    self.start(Source::Replay(self.user.storage.replays.find(path)).into());
                }
            }
            (MenuAction::Retry, _) => self.retry(),
            (MenuAction::NextWave, Some(game)) => game.send(Request::Press(Buttons::CONTINUE)),
            (MenuAction::Say(line), Some(game)) => {
                game.send(Request::Say(line));
                self.transition(Transition::Resume);
            }
            (MenuAction::Command(command), Some(game)) => {
                game.send(Request::Command(command));
                self.transition(Transition::Resume);
            }
            (MenuAction::Invite, Some(game)) => {
                let relay = self.user.settings.relay_for(&self.relay).to_owned();
                game.send(Request::Command(ServerCommand::Invite(Some(relay))));
            }
            (MenuAction::CancelLoading, _) if self.loading.as_ref().is_some_and(|it| it.is_irrevocable) => {}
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
        let Some(game) = &self.game else { return };
        if let Err(files) = self.editor.pack(game, &self.user) {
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

    /// Another solo game on the level that is loaded, as the choice and the unlocks now stand.
    fn retry(&mut self) {
        let (Some(game), None) = (&mut self.game, &self.loading) else { return };
        let handover = game.hand_over(&mut self.user);
        // It must not overwrite the recording that was asked for.
        let config = GameConfig { record: None, ..game.career(&self.user).again(&game.config) };
        self.loading = Some(Loading::again(config, handover, self.user.storage.clone(), self.loader.clone()));
        self.transition(Transition::StartLoading);
    }

    /// The same game again, with the consent that it has been given.
    fn restart(&mut self) {
        if let Some(game) = &self.game {
            // It must not overwrite the recording that was asked for.
            self.load(GameConfig { record: None, ..game.config.clone() });
        }
    }

    fn start(&mut self, config: GameConfig) {
        self.load(GameConfig { consent: self.consent.clone(), relay: self.relay.clone(), ..config });
    }

    fn load(&mut self, mut config: GameConfig) {
        self.user.complete(&mut config);
        let predecessor =
            self.game.as_ref().filter(|_| config.is_hosted()).and_then(ActiveGame::as_predecessor);
        self.loading =
            Some(Loading::start(config, predecessor, self.user.storage.clone(), self.loader.clone()));
        self.transition(Transition::StartLoading);
    }

    fn replace_game(&mut self, game: Option<ActiveGame>) {
        if let Some(old) = std::mem::replace(&mut self.game, game) {
            old.stop(&mut self.user);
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
            self.display.hold_events_for_new_page();
        }
    }
}

/// What an action presses in a game that waits for a card.
fn answer_of(action: Action) -> Option<Buttons> {
    let mut answers =
        Action::CHOICES.into_iter().zip(Buttons::CHOICES).chain([(Action::Reroll, Buttons::REROLL)]);
    answers.find(|&(other, _)| other == action).map(|(_, buttons)| buttons)
}
