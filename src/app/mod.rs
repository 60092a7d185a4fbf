//! The window. This file has winit's event loop, which calls the frame loop in `frame_loop.rs`.

mod ambient_light;
mod card_pause;
mod cursor;
mod display;
mod editing;
mod editor_overlay;
mod feats;
mod frame_loop;
mod game;
mod input_router;
pub mod interrupt;
mod level_scene;
mod loading;
mod lobby;
mod pacing;
mod quality;
mod replay_controls;
mod results;
mod screen;
mod spectator;
mod user_data;
mod window;

use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use egui_winit::accesskit_winit;
use frame_loop::App;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::render::DeviceOptions;
use crate::session::GameConfig;

pub fn run(config: GameConfig, device: &DeviceOptions) -> Result<()> {
    let events = EventLoop::with_user_event().build().map_err(|error| {
        log::debug!("{error}");
        anyhow!("cannot open a window, because there is no display: run this in an X11 or Wayland session. check, sim, serve, screenshot and bench need none")
    })?;
    interrupt::catch()?;
    // In the global pool, a frame's parallel loops would queue behind those of a load.
    let _pool =
        rayon::ThreadPoolBuilder::new().thread_name(|i| format!("frame {i}")).use_current_thread().build()?;
    events.listen_device_events(DeviceEvents::Always);
    let mut handler =
        Handler { config, device: device.clone(), proxy: events.create_proxy(), app: None, result: Ok(()) };
    events.run_app(&mut handler).context("the window system failed")?;
    handler.result
}

/// winit creates windows only from inside its loop, so the app is created there.
struct Handler {
    config: GameConfig,
    device: DeviceOptions,
    /// A screen reader's requests come through this, from another thread.
    proxy: EventLoopProxy<accesskit_winit::Event>,
    app: Option<App>,
    result: Result<()>,
}

impl ApplicationHandler<accesskit_winit::Event> for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.app.is_none() && self.result.is_ok() {
            self.result = App::new(events, self.proxy.clone(), self.config.clone(), &self.device)
                .map(|app| self.app = Some(app));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(app) = &mut self.app {
            app.window_event(&event);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: accesskit_winit::Event) {
        if let Some(app) = &mut self.app {
            app.display.screen_reader_event(event.window_event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(app), DeviceEvent::MouseMotion { delta }) = (&mut self.app, event) {
            app.mouse_moved(glam::DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let Some(app) = self.app.as_mut().filter(|app| !app.is_quitting && self.result.is_ok()) {
            let now = Instant::now();
            if now >= app.display.pacer.next_frame(now) {
                self.result = app.frame();
            }
            app.is_quitting |= interrupt::is_requested();
            events.set_control_flow(ControlFlow::WaitUntil(app.display.pacer.next_frame(Instant::now())));
        }
        if self.result.is_err() || self.app.as_ref().is_some_and(|app| app.is_quitting) {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(app) = self.app.take() {
            app.exit();
        }
    }
}
