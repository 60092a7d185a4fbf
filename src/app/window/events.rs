//! What the user does, and where it goes: to a menu, to the game, or to the window.

use std::time::Duration;

use clap::ValueEnum;
use glam::Vec2;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::{App, Launch};
use crate::app::input::{Action, Binding, PadEvent, menu_key_of};
use crate::app::menus::{Choice, Page};
use crate::render::DebugView;
use crate::view::maker;

impl App {
    pub(super) fn is_playing(&self) -> bool {
        self.menus.is_closed() && self.session.is_some() && self.starting.is_none()
    }

    pub(super) fn window_event(&mut self, event: &WindowEvent) {
        let is_taken = match event {
            WindowEvent::CloseRequested => self.quit(),
            WindowEvent::Focused(is_focused) => self.focus(*is_focused),
            WindowEvent::DroppedFile(path) => {
                self.choose(Choice::Start(Launch::of_file(path.clone())));
                true
            }
            // A synthetic press is a key that was already down when focus came.
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => *is_synthetic || self.key(event),
            WindowEvent::MouseInput { state, button, .. } => {
                if state.is_pressed() && self.is_playing() {
                    self.display.grab_cursor();
                }
                self.button(Binding::Mouse(*button), state.is_pressed())
            }
            _ => false,
        };
        if !is_taken {
            let _ = self.display.egui.on_window_event(&self.display.window, event);
        }
    }

    fn quit(&mut self) -> bool {
        self.is_quitting = true;
        true
    }

    fn focus(&mut self, is_focused: bool) -> bool {
        self.has_had_focus |= is_focused;
        self.has_lost_focus = self.has_had_focus && !is_focused;
        if self.has_lost_focus {
            self.input.release_all();
            if self.is_playing() {
                self.open(Page::Pause);
            }
        }
        false
    }

    fn key(&mut self, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        if let Key::Character(letter) = event.key_without_modifiers() {
            self.key_caps.learn(Binding::Key(code), &letter);
        }
        if event.repeat {
            self.is_playing() || code == KeyCode::Escape
        } else {
            self.button(Binding::Key(code), event.state.is_pressed())
        }
    }

    /// Says whether that is the end of it. A release always goes on to egui, which may have seen the press.
    fn button(&mut self, binding: Binding, is_pressed: bool) -> bool {
        if is_pressed && let Some(action) = self.menus.rebinding.take() {
            let is_cancelled = binding == Binding::Key(KeyCode::Escape) && action != Action::Pause;
            if !is_cancelled {
                self.settings.bindings.bind(action, binding);
            }
            return true;
        }
        let is_typing = self.display.egui.egui_ctx().text_edit_focused();
        let is_menu_click = !self.is_playing() && matches!(binding, Binding::Mouse(_));
        let is_for_menu = is_pressed && (is_typing || is_menu_click);
        let action = self.settings.bindings.action(binding).filter(|_| !is_for_menu);
        let is_in_game = self.is_playing();
        action.into_iter().for_each(|action| self.act(action, is_pressed));
        is_pressed && is_in_game
    }

    pub(super) fn mouse_moved(&mut self, report: Vec2) {
        if self.display.holds_cursor {
            self.input.look_with_mouse(self.display.mouse.motion(report), &self.settings);
        }
    }

    pub(super) fn read_gamepads(&mut self, elapsed: Duration) {
        while let Some(event) = self.pads.next_event() {
            if self.has_lost_focus {
                continue;
            }
            let (is_playing, meant) = (self.is_playing(), self.input.pad(event));
            if let Some((action, is_pressed)) = meant.filter(|&(_, is_pressed)| is_playing || !is_pressed) {
                self.act(action, is_pressed);
            }
            if let PadEvent::Button(button, pressed) = event
                && !(is_playing && pressed)
                && let Some(key) = menu_key_of(button)
            {
                let event = egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: Default::default(),
                };
                self.display.egui.egui_input_mut().events.push(event);
            }
        }
        self.input.look_with_stick(elapsed.as_secs_f32().min(0.1), &self.settings);
    }

    fn act(&mut self, action: Action, is_pressed: bool) {
        if action != Action::Retry {
            self.input.set(action, is_pressed);
        }
        match action {
            _ if !is_pressed => {}
            Action::Quit if self.is_in_running_game() && self.menus.page() != Some(Page::ConfirmQuit) => {
                self.open(Page::ConfirmQuit)
            }
            Action::Quit => _ = self.quit(),
            Action::Retry if self.menus.page() == Some(Page::Lost) => self.choose(Choice::Retry),
            Action::Retry if self.menus.page() == Some(Page::Won) => self.choose(Choice::NextWave),
            Action::Pause if self.menus.page() == Some(Page::Pause) => self.menus.close(),
            Action::Profiler => self.profiler.is_shown = !self.profiler.is_shown,
            Action::Capture => self.wants_capture = true,
            Action::FullScreen => self.settings.full_screen = !self.settings.full_screen,
            Action::DebugView => {
                let views = DebugView::value_variants();
                self.debug_view = views[(self.debug_view as usize + 1) % views.len()];
            }
            _ if !self.is_playing() => {}
            Action::Pause => self.open(Page::Pause),
            _ => self.use_tool(action),
        }
    }

    /// The keys of the replay viewer and of the level maker.
    fn use_tool(&mut self, action: Action) {
        let Some(session) = &mut self.session else { return };
        let camera = session.view.camera(&session.sight(&self.input, &self.settings, false));
        if let Some(viewer) = &mut session.viewer {
            let tick = viewer.obey(action, &session.simulation, &mut self.input, camera);
            return tick.into_iter().for_each(|tick| session.seek(tick));
        }
        match action {
            _ if !matches!(session.launch, Launch::Explore(_)) => {}
            Action::Grid => session.tools.grid ^= true,
            Action::Solids => session.tools.solids ^= true,
            Action::Routes => session.tools.routes ^= true,
            Action::CopyEntity | Action::CopyStart => {
                match maker::spot(&session.world.stage.level, &camera) {
                    Some(spot) => {
                        let line =
                            spot.as_line(if action == Action::CopyEntity { 'e' } else { 'f' }, &camera);
                        self.menus.tell(&format!("Copied: {line}"));
                        self.display.egui.set_clipboard_text(line + "\n");
                    }
                    None => self.menus.tell("Nothing is under the crosshair"),
                }
            }
            _ => {}
        }
    }
}
