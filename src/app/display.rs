//! The window, with what is bound to it: the renderer, egui's state, the focus and the cursor.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use egui_winit::accesskit_winit;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::cursor::Cursor;
use super::pacing::Pacer;
use super::quality::QualityGovernor;
use super::window::create_window;
use crate::render::{
    Capture, DebugView, DeviceOptions, FrameBudget, FrameTimes, GpuKind, Options, Renderer, SceneLoader,
    ShaderWatch,
};
use crate::scene::{Frame, Hud, StaticScene};
use crate::storage::Settings;
use crate::ui::{Notices, Profiler, apply_style, take_late_events};
use crate::view::hud::{FontFallback, pixels_per_point};

/// The frames a second that automatic quality holds on a CPU driver: 30, with a little to spare.
const CPU_RATE: f32 = 31.0;

pub struct Display {
    pub renderer: Renderer,
    pub egui: egui_winit::State,
    pub cursor: Cursor,
    pub pacer: Pacer,
    pub profiler: Profiler,
    /// Asks RenderDoc for the next frame.
    pub wants_capture: bool,
    pub has_lost_focus: bool,
    /// Some systems tell a new window that it is unfocused, so only a loss after a gain counts.
    has_had_focus: bool,
    window: Arc<Window>,
    quality: QualityGovernor,
    /// Frames a second, of the monitor that the window is on.
    refresh_rate: f32,
    last_drawn: Instant,
    fonts: FontFallback,
    /// The frames for which egui's events are still held back.
    frames_held: u8,
    debug_view: DebugView,
    /// Drawn until a game has loaded.
    empty_scene: Arc<StaticScene>,
    shader_watch: Option<ShaderWatch>,
    /// Shown until the shaders compile again.
    shader_error: Option<String>,
    is_wayland: bool,
    title: &'static str,
    is_full_screen: bool,
}

fn refresh_rate(window: &Window) -> f32 {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    millihertz.filter(|&rate| rate > 0).map_or(60.0, |rate| rate as f32 / 1e3)
}

impl Display {
    pub fn open(
        events: &ActiveEventLoop,
        proxy: EventLoopProxy<accesskit_winit::Event>,
        device: &DeviceOptions,
        loader: SceneLoader,
    ) -> Result<Self> {
        let window = Arc::new(create_window(events)?);
        let context = egui::Context::default();
        apply_style(&context);
        let fonts = FontFallback::new(&context);
        let mut egui =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, Some(4096));
        egui.init_accesskit(events, &window, proxy);
        window.set_visible(true);
        let renderer = Renderer::for_window(window.clone(), device)?.with_loader(loader.clone());
        Ok(Self {
            quality: QualityGovernor::new(renderer.gpu().starting_quality(), loader),
            refresh_rate: refresh_rate(&window),
            last_drawn: Instant::now(),
            renderer,
            egui,
            fonts,
            frames_held: 0,
            is_wayland: matches!(window.display_handle()?.as_raw(), RawDisplayHandle::Wayland(_)),
            cursor: Cursor::new(window.clone()),
            window,
            pacer: Pacer::new(Instant::now()),
            profiler: Profiler::default(),
            wants_capture: false,
            has_lost_focus: false,
            has_had_focus: false,
            debug_view: DebugView::Normal,
            empty_scene: Arc::default(),
            shader_watch: ShaderWatch::start(),
            shader_error: None,
            title: "",
            is_full_screen: false,
        })
    }

    /// Zero when minimised.
    fn size(&self) -> [u32; 2] {
        if self.window.is_minimized() == Some(true) { [0, 0] } else { self.window.inner_size().into() }
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Occluded(is_occluded) => self.pacer.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => self.pacer.on_frame_callback(),
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => self.refresh_rate = refresh_rate(&self.window),
            WindowEvent::Focused(is_focused) => {
                self.has_had_focus |= is_focused;
                self.has_lost_focus = self.has_had_focus && !is_focused;
            }
            _ => {}
        }
    }

    pub fn send_to_egui(&mut self, event: &WindowEvent) {
        let _ = self.egui.on_window_event(&self.window, event);
    }

    /// egui describes its widgets only while a screen reader is listening.
    pub fn screen_reader_event(&mut self, event: accesskit_winit::WindowEvent) {
        use accesskit_winit::WindowEvent::*;
        match event {
            InitialTreeRequested => self.egui.egui_ctx().enable_accesskit(),
            ActionRequested(request) => self.egui.on_accesskit_action_request(request),
            AccessibilityDeactivated => self.egui.egui_ctx().disable_accesskit(),
        }
    }

    /// A new page is measured in one frame and laid out in the next. A quick press waits for that, or it would be lost.
    pub fn hold_events_for_new_page(&mut self) {
        self.frames_held = 2;
    }

    pub fn is_typing(&self) -> bool {
        self.egui.egui_ctx().text_edit_focused()
    }

    pub fn cycle_debug_view(&mut self, notices: &mut Notices) {
        self.debug_view = DebugView::ALL[(self.debug_view as usize + 1) % DebugView::ALL.len()];
        notices.info(&format!("View: {:?}", self.debug_view));
    }

    /// After a failure, the last shaders that compiled go on drawing.
    fn reload_shaders(&mut self) {
        let Some(result) = self.shader_watch.as_ref().and_then(ShaderWatch::poll) else { return };
        self.shader_error =
            result.map(|code| self.renderer.reload_shaders(code)).err().map(|error| format!("{error:#}"));
        match &self.shader_error {
            Some(error) => log::warn!("{error}"),
            None => log::info!("reloaded the shaders"),
        }
    }

    pub fn options(&self, settings: &Settings) -> Options {
        let options = settings.options(self.renderer.gpu(), self.debug_view);
        if settings.has_automatic_quality() { self.quality.apply(options) } else { options }
    }

    /// For a frame of `scene` that has just been drawn.
    fn adapt_quality(&mut self, scene: &Arc<StaticScene>, settings: &Settings) {
        // The frame loop also runs while it waits for a frame callback, so its own interval may be shorter.
        let now = Instant::now();
        let interval = now - std::mem::replace(&mut self.last_drawn, now);
        // A debug view costs what the real picture does not.
        if !settings.has_automatic_quality() || self.debug_view != DebugView::Normal {
            return;
        }
        let (gpu, gpu_ms) = (self.renderer.gpu(), self.renderer.stats().finished.total_gpu_ms());
        let rate = if gpu.kind == GpuKind::Cpu { CPU_RATE } else { self.refresh_rate };
        let rate = match settings.frame_cap(gpu) {
            0 => rate,
            cap => rate.min(cap.into()),
        };
        let frame = FrameTimes { interval: interval.as_secs_f32(), gpu: gpu_ms / 1e3 };
        self.quality.observe(scene, frame, FrameBudget { seconds: 1.0 / rate, lines: self.size()[1] });
    }

    /// Waits for the next frame's fence and image, unless the window is hidden, where that could block.
    pub fn wait_for_frame(&mut self) -> Result<()> {
        if self.pacer.may_draw(Instant::now()) { self.renderer.wait_for_frame() } else { Ok(()) }
    }

    pub fn present(
        &mut self,
        scene: Option<&Arc<StaticScene>>,
        frame: &Frame,
        options: &Options,
        settings: &Settings,
        notices: &mut Notices,
    ) -> Result<()> {
        self.reload_shaders();
        self.shader_error.as_deref().into_iter().for_each(|error| notices.keep_shown(error));
        let capture =
            std::mem::take(&mut self.wants_capture).then(|| Capture::begin(Path::new("bunnyroids")));
        let shown = scene.unwrap_or(&self.empty_scene).clone();
        let is_drawn = self.submit(&shown, frame, options, settings.frame_cap(self.renderer.gpu()))?;
        if is_drawn && scene.is_some() {
            self.adapt_quality(&shown, settings);
        }
        match capture.map(|capture| capture?.end()) {
            Some(Ok(path)) => notices.info(&format!("Captured {}", path.display())),
            Some(Err(error)) => notices.warn(&error.to_string()),
            None => {}
        }
        self.profiler.record_renderer(&self.renderer, options);
        Ok(())
    }

    /// Returns whether it drew. `cap` is in frames a second. Under Wayland, vsync is done here with frame
    /// callbacks, because the driver's own would block for as long as the window is hidden.
    fn submit(
        &mut self,
        scene: &Arc<StaticScene>,
        frame: &Frame,
        options: &Options,
        cap: u16,
    ) -> Result<bool> {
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
        self.pacer.on_present(is_drawn, cap);
        if uses_callbacks && is_drawn {
            self.window.request_redraw();
            self.pacer.await_callback(Instant::now());
        }
        Ok(is_drawn)
    }

    pub fn set_title(&mut self, title: &'static str) {
        if self.title != title {
            self.window.set_title(&format!("Bunnyroids - {title}"));
            self.title = title;
        }
    }

    pub fn set_full_screen(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_full_screen, is_on) != is_on {
            self.window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// `text_size` is in percent.
    pub fn run_egui(&mut self, text_size: u16, mut build: impl FnMut(&mut egui::Ui)) -> Hud {
        let context = self.egui.egui_ctx().clone();
        let native = self.window.scale_factor() as f32;
        let zoom =
            pixels_per_point(self.window.inner_size().into(), native, f32::from(text_size) / 100.0) / native;
        context.options_mut(|options| options.zoom_factor = zoom);
        let mut input = self.egui.take_egui_input(&self.window);
        self.egui.egui_input_mut().events = if self.frames_held > 0 {
            std::mem::take(&mut input.events)
        } else {
            take_late_events(&mut input.events)
        };
        self.frames_held = self.frames_held.saturating_sub(1);
        let mut output = context.run_ui(input, |ui| {
            build(ui);
            self.profiler.paint(ui.painter(), self.renderer.gpu(), self.debug_view);
        });
        if self.cursor.is_captured() {
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        self.fonts.request_for(&output.shapes);
        Hud::new(&context, output)
    }
}
