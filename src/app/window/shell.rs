//! winit's event loop, which makes the app and calls its frames.

use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop};
use winit::window::WindowId;

use super::{App, Launch};
use crate::app::interrupt;
use crate::render::DeviceOptions;

pub fn run(launch: Launch, startup: &DeviceOptions) -> Result<()> {
    let events = EventLoop::new().map_err(|error| {
        log::debug!("{error}");
        anyhow!("cannot open a window, because there is no display: run this in an X11 or Wayland session. check, sim, serve, screenshot and bench need none")
    })?;
    interrupt::catch()?;
    events.listen_device_events(DeviceEvents::Always);
    let mut shell = Shell { launch, startup: startup.clone(), app: None, result: Ok(()) };
    events.run_app(&mut shell).context("the window system failed")?;
    shell.result
}

/// winit makes windows only from within its loop, so the app starts late.
struct Shell {
    launch: Launch,
    startup: DeviceOptions,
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
        if let Some(app) = &mut self.app {
            app.window_event(&event);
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

    /// However the loop ends, a signal or a lost device included, the score and the settings are saved.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(mut app) = self.app.take() {
            app.wrap_up();
            app.save_settings();
        }
    }
}
