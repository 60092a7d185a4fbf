//! The window itself, with what is bound to it: the renderer, egui's state and the cursor.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window};

use super::pacing::Pacer;
use crate::app::input::MouseFilter;
use crate::app::menus::{apply_style, take_late_arrows};
use crate::render::{DeviceOptions, Options, Renderer};
use crate::scene::{Frame, Hud, StaticScene};
use crate::view::hud::{FontFallback, pixels_per_point};

pub struct Display {
    pub renderer: Renderer,
    pub egui: egui_winit::State,
    pub window: Arc<Window>,
    pub mouse: MouseFilter,
    pub pacer: Pacer,
    fonts: FontFallback,
    is_wayland: bool,
    /// Whether the mouse turns the view, and whether the system has agreed to keep it in the window.
    pub holds_cursor: bool,
    is_grabbed: bool,
    title: String,
    is_full_screen: bool,
}

impl Display {
    pub fn open(events: &ActiveEventLoop, startup: &DeviceOptions) -> Result<Self> {
        let icon = image::load_from_memory(include_bytes!("../../../assets/icon.png"))?.into_rgba8();
        let icon = Icon::from_rgba(icon.to_vec(), icon.width(), icon.height())?;
        let attributes = Window::default_attributes().with_title("Bunnyroids").with_window_icon(Some(icon));
        let window = Arc::new(
            events
                .create_window(attributes.with_inner_size(LogicalSize::new(1280, 720)))
                .context("cannot open a window")?,
        );
        let context = egui::Context::default();
        apply_style(&context);
        let fonts = FontFallback::new(&context);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, Some(4096));
        let renderer = Renderer::for_window(window.clone(), startup)?;
        Ok(Self {
            renderer,
            egui,
            fonts,
            is_wayland: matches!(window.display_handle()?.as_raw(), RawDisplayHandle::Wayland(_)),
            window,
            mouse: MouseFilter::default(),
            pacer: Pacer::new(Instant::now()),
            holds_cursor: false,
            is_grabbed: false,
            title: String::new(),
            is_full_screen: false,
        })
    }

    /// Zero when minimised.
    fn size(&self) -> [u32; 2] {
        if self.window.is_minimized() == Some(true) { [0, 0] } else { self.window.inner_size().into() }
    }

    /// `cap` is in frames a second. Under Wayland, vsync is kept here, by frame callbacks, because the
    /// driver's own would block for as long as the window is hidden.
    pub fn present(
        &mut self,
        scene: &Arc<StaticScene>,
        frame: &Frame,
        options: &Options,
        cap: u16,
    ) -> Result<()> {
        let uses_callbacks = self.is_wayland && options.vsync;
        if uses_callbacks {
            self.window.pre_present_notify();
        }
        self.renderer.resize(self.size());
        let is_drawn = self.renderer.draw(
            scene,
            frame,
            &Options { vsync: options.vsync && !uses_callbacks, ..*options },
        )?;
        self.pacer.note_picture(is_drawn, cap);
        if uses_callbacks && is_drawn {
            self.window.request_redraw();
            self.pacer.await_callback(Instant::now());
        }
        Ok(())
    }

    pub fn show_title(&mut self, title: &str) {
        if self.title != title {
            self.window.set_title(&format!("Bunnyroids - {title}"));
            self.title = title.to_owned();
        }
    }

    pub fn set_full_screen(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_full_screen, is_on) != is_on {
            self.window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// macOS can only lock and X11 can only confine. If neither works the mouse still turns the view,
    /// and the next click tries again.
    pub fn grab_cursor(&mut self) {
        if self.holds_cursor && !self.is_grabbed {
            // A locked cursor stays where it is. Outside the window, a shot would click another program.
            let [width, height] = self.size();
            let _ = self.window.set_cursor_position(PhysicalPosition::new(width / 2, height / 2));
            let mode = [CursorGrabMode::Locked, CursorGrabMode::Confined]
                .into_iter()
                .find(|&mode| self.window.set_cursor_grab(mode).is_ok());
            self.mouse.note_grab(mode == Some(CursorGrabMode::Confined));
            self.is_grabbed = mode.is_some();
        }
    }

    pub fn hold_cursor(&mut self, holds: bool) {
        if std::mem::replace(&mut self.holds_cursor, holds) != holds {
            let _ = self.window.set_cursor_grab(CursorGrabMode::None);
            self.is_grabbed = false;
            self.grab_cursor();
            self.window.set_cursor_visible(!holds);
        }
    }

    pub fn run_egui(&mut self, mut build: impl FnMut(&mut egui::Ui)) -> Hud {
        let context = self.egui.egui_ctx().clone();
        let native = self.window.scale_factor() as f32;
        let zoom = pixels_per_point(self.window.inner_size().into(), native) / native;
        context.options_mut(|options| options.zoom_factor = zoom);
        let mut input = self.egui.take_egui_input(&self.window);
        self.egui.egui_input_mut().events = take_late_arrows(&mut input.events);
        let mut output = context.run_ui(input, |ui| build(ui));
        if self.holds_cursor {
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        self.fonts.request_for(&output.shapes);
        Hud::new(&context, output)
    }
}
