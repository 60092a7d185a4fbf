//! The window and its frame loop. `events.rs` takes in what the user does, and `flow.rs` moves between
//! menus and games.

mod display;
mod events;
mod flow;
mod launch;
mod overlay;
mod session;
mod start;
mod viewer;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use display::Display;
pub use launch::{FightArgs, Launch, PlayArgs};
pub use session::Session;
use start::Starting;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop};
use winit::window::WindowId;

use super::input::{Input, KeyCaps, Pads};
use super::menus::{Menus, Profiler, Situation};
use super::store::{Settings, Store};
use crate::audio::Audio;
use crate::render::{Capture, DebugView, Options, Startup};
use crate::scene::{Frame, StaticScene};

/// A hidden window draws nothing, and wakes this often to keep a networked game going.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);

pub fn run(launch: Launch, startup: &Startup) -> Result<()> {
    let events = EventLoop::new().map_err(|error| {
        log::debug!("{error}");
        anyhow!("cannot open a window, because there is no display: run this in an X11 or Wayland session. check, sim, serve, screenshot and bench need none")
    })?;
    events.listen_device_events(DeviceEvents::Always);
    let mut shell = Shell { launch, startup: startup.clone(), app: None, result: Ok(()) };
    events.run_app(&mut shell).context("the window system failed")?;
    shell.result
}

struct App {
    /// Absent only until the first has loaded.
    session: Option<Session>,
    starting: Option<Starting>,
    menus: Menus,
    display: Display,
    input: Input,
    pads: Pads,
    key_caps: KeyCaps,
    audio: Audio,
    store: Store,
    settings: Settings,
    saved_settings: Settings,
    profiler: Profiler,
    debug_view: DebugView,
    wants_capture: bool,
    /// Some systems say "unfocused" to a new window, so only a loss after a gain counts.
    has_had_focus: bool,
    has_lost_focus: bool,
    is_quitting: bool,
    last_frame: Instant,
    next_frame: Instant,
}

impl App {
    fn new(events: &ActiveEventLoop, launch: Launch, startup: &Startup) -> Result<Self> {
        let store = Store::locate();
        store.log_crashes();
        let mut menus = Menus::new(store.clone(), startup.clone());
        let settings = store.settings().map_err(|trouble| menus.warn(&trouble)).unwrap_or_default();
        let starting = Some(Starting::begin(launch, &settings.name, &store, None)?);
        Ok(Self {
            session: None,
            starting,
            menus,
            display: Display::open(events, startup)?,
            input: Input::default(),
            pads: Pads::open(),
            key_caps: KeyCaps::default(),
            audio: Audio::open(),
            saved_settings: settings.clone(),
            settings,
            store,
            profiler: Profiler::default(),
            debug_view: DebugView::Normal,
            wants_capture: false,
            has_had_focus: false,
            has_lost_focus: false,
            is_quitting: false,
            last_frame: Instant::now(),
            next_frame: Instant::now(),
        })
    }

    fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        self.input.is_muted = !self.is_playing();
        self.read_gamepads(elapsed);
        self.finish_starting()?;
        self.play(elapsed);
        self.follow_outcome();
        self.profiler.note_frame(elapsed, now.elapsed());

        let is_drawn = self.draw()?;
        self.display.hold_cursor(self.is_playing());
        self.display.set_full_screen(self.settings.full_screen);
        self.save_settings_when_settled();

        let interval = match self.settings.frame_cap(self.display.renderer.gpu()) {
            _ if !is_drawn => HIDDEN_FRAME,
            0 => Duration::ZERO,
            cap => Duration::from_secs(1) / u32::from(cap.max(10)),
        };
        self.next_frame = (self.next_frame + interval).max(now + interval / 2);
        Ok(())
    }

    fn play(&mut self, elapsed: Duration) {
        let Some(session) = &mut self.session else { return };
        session.reload().into_iter().for_each(|trouble| self.menus.warn(&trouble));
        let is_paused = session.is_solo() && (self.menus.stops_time() || self.starting.is_some());
        if !is_paused
            && let Err(error) = session.advance(elapsed, &mut self.input, &mut self.audio, &self.settings)
        {
            self.abandon(&error);
        }
    }

    /// Says whether a picture was drawn.
    fn draw(&mut self) -> Result<bool> {
        let (started, gpu) = (Instant::now(), self.display.renderer.gpu().clone());
        let options = self.settings.options(&gpu, self.debug_view);
        let status = self.starting.as_ref().and_then(Starting::status);
        let (settings, mut choice) = (self.settings.clone(), None);
        let sight = self
            .session
            .as_ref()
            .map(|session| (session, session.sight(&self.input, &settings, options.shadows)));
        let mut frame = sight.as_ref().map(|(session, sight)| session.view.frame(sight)).unwrap_or_default();
        if let Some(session) = &self.session {
            session.tools.draw(&mut frame, &session.world.stage);
        }
        frame.hud = self.display.run_egui(|ui| {
            if let Some((session, sight)) = &sight {
                overlay::paint(ui.painter(), session, sight, &self.input, self.menus.is_closed(), |action| {
                    self.key_caps.label(settings.bindings.of(action))
                });
            }
            self.profiler.paint(ui.painter(), &gpu, self.debug_view);
            let session = self.session.as_ref();
            let situation = Situation {
                settings: &mut self.settings,
                key_caps: &self.key_caps,
                gpu: &gpu,
                session,
                status: status.clone(),
            };
            choice = choice.take().or(self.menus.show(ui, situation));
        });
        self.profiler.note_view(started.elapsed());

        let scene =
            self.session.as_ref().map_or_else(overlay::empty_scene, |session| session.world.scene.clone());
        let is_drawn = self.submit(&scene, &frame, &options)?;
        let title = self.menus.title().or(self.session.as_ref().map(|session| session.launch.title()));
        self.display
            .show_title(title.filter(|_| self.starting.is_none() || self.is_demo()).unwrap_or("Loading"));
        choice.into_iter().for_each(|choice| self.choose(choice));
        Ok(is_drawn)
    }

    fn submit(&mut self, scene: &Arc<StaticScene>, frame: &Frame, options: &Options) -> Result<bool> {
        let capture =
            std::mem::take(&mut self.wants_capture).then(|| Capture::begin(Path::new("bunnyroids")));
        self.display.renderer.resize(self.display.size());
        let is_drawn = self.display.renderer.draw(scene, frame, options)?;
        match capture.map(|capture| capture?.end()) {
            Some(Ok(path)) => self.menus.tell(&format!("Captured {}", path.display())),
            Some(Err(error)) => self.menus.warn(&error.to_string()),
            None => {}
        }
        self.profiler.note_renderer(&self.display.renderer);
        if let Some(saved_at) = self.session.as_mut().and_then(|session| session.saved_at.take()) {
            self.display.renderer.finish()?;
            log::info!("reloaded, and drawn {} ms after the save", saved_at.elapsed().as_millis());
        }
        Ok(is_drawn)
    }
}

/// winit makes windows only from within its loop, so the app starts late.
struct Shell {
    launch: Launch,
    startup: Startup,
    app: Option<App>,
    result: Result<()>,
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.app.is_none() && self.result.is_ok() {
            self.result =
                App::new(events, self.launch.clone(), &self.startup).map(|app| self.app = Some(app));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.app.iter_mut().for_each(|app| app.window_event(&event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(app), DeviceEvent::MouseMotion { delta }) = (&mut self.app, event) {
            app.mouse_moved(glam::DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some(app) = self.app.as_mut().filter(|app| !app.is_quitting && self.result.is_ok()) {
            if Instant::now() >= app.next_frame {
                self.result = app.frame();
            }
            events.set_control_flow(ControlFlow::WaitUntil(app.next_frame));
        }
        if self.result.is_err() || self.app.as_ref().is_some_and(|app| app.is_quitting) {
            events.exit();
        }
    }

    /// However the loop ends, a lost device included, the score and the settings are saved.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut app) = self.app.take() {
            app.settle();
            app.save_settings();
        }
    }
}
