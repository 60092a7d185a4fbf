//! The window and its frame loop, [`App::frame`]. `events.rs` takes in what the user does, `flow.rs` moves
//! between menus and games, and `drawing.rs` makes the picture.

mod company;
mod display;
mod drawing;
mod events;
mod flow;
mod launch;
mod overlay;
mod pacing;
mod saving;
mod session;
mod shell;
mod start;
mod tools;
mod viewer;
mod world;

use std::time::{Duration, Instant};

use anyhow::Result;
use display::Display;
pub use launch::{FightArgs, Launch, PlayArgs};
pub use session::Session;
pub use shell::run;
use start::Starting;
use winit::event_loop::ActiveEventLoop;

use super::input::{Input, Labels, MenuPad, Pads};
use super::menus::{Menus, Profiler};
use super::store::{Settings, Store};
use crate::audio::Audio;
use crate::render::{DebugView, DeviceOptions};

struct App {
    /// Absent until the first has loaded, and after one that could not go on.
    session: Option<Session>,
    starting: Option<Starting>,
    menus: Menus,
    display: Display,
    input: Input,
    pads: Pads,
    menu_pad: MenuPad,
    labels: Labels,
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
}

impl App {
    fn new(events: &ActiveEventLoop, launch: Launch, startup: &DeviceOptions) -> Result<Self> {
        let store = Store::locate();
        store.log_crashes();
        store.clear_drafts();
        let mut menus = Menus::new(store.clone(), startup.clone());
        let (settings, trouble) = store.settings();
        if let Some(trouble) = trouble {
            menus.notices.warn(&trouble);
        }
        let starting = Some(Starting::begin(launch, &settings.name, &store, None)?);
        Ok(Self {
            session: None,
            starting,
            menus,
            display: Display::open(events, startup)?,
            input: Input::default(),
            pads: Pads::open(),
            menu_pad: MenuPad::default(),
            labels: Labels::default(),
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
        })
    }

    fn frame(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = self.display.pacer.start_frame(now);
        self.input.is_muted = !self.is_playing();
        self.read_gamepads(elapsed);
        self.finish_starting()?;
        self.play(elapsed);
        self.show_troubles();
        self.follow_outcome();
        self.profiler.note_frame(elapsed, now.elapsed());

        if self.display.pacer.may_draw(now) {
            self.draw()?;
        }
        self.show_title();
        self.display.hold_cursor(self.is_playing());
        self.display.set_full_screen(self.settings.full_screen);
        self.save_settings_when_settled();
        Ok(())
    }

    fn show_title(&mut self) {
        let title = self.menus.title().or(self.session.as_ref().map(|session| session.launch.title()));
        let title = title.filter(|_| self.starting.is_none() || self.is_demo());
        self.display.show_title(title.unwrap_or("Loading"));
    }

    fn show_troubles(&mut self) {
        for trouble in self.session.iter_mut().flat_map(Session::take_troubles) {
            self.menus.notices.alert(&trouble);
        }
    }

    fn play(&mut self, elapsed: Duration) {
        let Some(session) = &mut self.session else { return };
        session.follow_level();
        if let visits @ [_, ..] = &session.take_visits()[..] {
            self.menus.notices.tell(&visits.join(", "));
        }
        let is_paused = session.is_solo() && (self.menus.stops_time() || self.starting.is_some());
        if !is_paused
            && let Err(error) = session.advance(elapsed, &mut self.input, &mut self.audio, &self.settings)
        {
            self.abandon(&error);
        }
    }
}
