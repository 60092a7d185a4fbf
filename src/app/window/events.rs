//! What the user does, and where it goes: to a menu, to the game, or to the window.

use std::time::Duration;

use glam::Vec2;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::{App, Launch};
use crate::app::input::{Action, Binding, Labels, MenuPad, PadEvent, tap};
use crate::app::menus::{Choice, Page, Rebinding};
use crate::render::DebugView;

impl App {
    pub(super) fn is_playing(&self) -> bool {
        self.menus.is_closed() && self.session.is_some() && self.starting.is_none()
    }

    pub(super) fn window_event(&mut self, event: &WindowEvent) {
        let is_taken = match event {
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
        match event {
            WindowEvent::CloseRequested => self.is_quitting = true,
            WindowEvent::Occluded(is_occluded) => self.display.pacer.is_occluded = *is_occluded,
            WindowEvent::RedrawRequested => self.display.pacer.note_callback(),
            WindowEvent::Focused(is_focused) => self.focus(*is_focused),
            WindowEvent::DroppedFile(path) => self.choose(Choice::Start(Launch::of_file(path.clone()))),
            _ => {}
        }
        if !is_taken {
            let _ = self.display.egui.on_window_event(&self.display.window, event);
        }
    }

    fn focus(&mut self, is_focused: bool) {
        self.has_had_focus |= is_focused;
        self.has_lost_focus = self.has_had_focus && !is_focused;
        if self.has_lost_focus {
            self.input.release_all();
            self.menu_pad = MenuPad::default();
            if self.is_playing() {
                self.open(Page::Pause);
            }
        }
    }

    fn key(&mut self, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        if let Key::Character(letter) = event.key_without_modifiers() {
            self.labels.learn(Binding::Key(code), &letter);
        }
        if event.repeat {
            // A held key must not press one button after another.
            let presses = [KeyCode::Enter, KeyCode::Space].contains(&code) && !self.is_typing();
            self.is_playing() || code == KeyCode::Escape || presses
        } else {
            self.button(Binding::Key(code), event.state.is_pressed())
        }
    }

    /// Says whether that is the end of it. A release always goes on to egui, which may have seen the press.
    fn button(&mut self, binding: Binding, is_pressed: bool) -> bool {
        self.labels.is_for_pad &= !is_pressed;
        if is_pressed && let Some(rebinding) = self.menus.rebinding.take() {
            if let Rebinding::Key(action) = rebinding
                && (binding != Binding::Key(KeyCode::Escape) || action == Action::Pause)
                && let Some((other, key)) = self.settings.bindings.bind(action, binding)
            {
                self.tell_of_swap(other, &self.labels.key(key));
            }
            return true;
        }
        let is_in_game = self.is_playing();
        let is_for_menu = is_pressed && !is_in_game && (self.is_typing() || works_menus(binding));
        if let Some(action) = self.settings.bindings.action(binding).filter(|_| !is_for_menu) {
            self.act(action, is_pressed);
        }
        is_pressed && is_in_game
    }

    fn tell_of_swap(&mut self, other: Action, label: &str) {
        self.menus.notices.tell(&format!("That one was taken, so {} is now {label}", other.name()));
    }

    fn is_typing(&self) -> bool {
        self.display.egui.egui_ctx().text_edit_focused()
    }

    pub(super) fn mouse_moved(&mut self, report: Vec2) {
        if self.display.holds_cursor {
            self.input.look_with_mouse(self.display.mouse.motion(report), &self.settings);
        }
    }

    pub(super) fn read_gamepads(&mut self, elapsed: Duration) {
        while let Some(event) = self.pads.next_event() {
            if !self.has_lost_focus {
                self.pad(event);
            }
        }
        let seconds = elapsed.as_secs_f32().min(0.1);
        if self.is_playing() {
            self.menu_pad.let_go();
        }
        let repeated = self.menu_pad.repeat(seconds);
        self.display.egui.egui_input_mut().events.extend(repeated.into_iter().flat_map(tap));
        self.input.look_with_stick(seconds, &self.settings);
    }

    fn pad(&mut self, event: PadEvent) {
        if let PadEvent::Button(button, true) = event {
            self.labels.is_for_pad = true;
            if let Some(rebinding) = self.menus.rebinding.take() {
                if let Rebinding::Pad(action) = rebinding
                    && let Some((other, old)) = self.settings.gamepad.bind(action, button)
                {
                    self.tell_of_swap(other, &Labels::button(old));
                }
                return;
            }
        }
        let is_playing = self.is_playing();
        let key = self.menu_pad.key_of(event).filter(|_| !is_playing);
        self.display.egui.egui_input_mut().events.extend(key.into_iter().flat_map(tap));
        // In a menu, a button that works it does nothing else.
        if let Some((action, is_pressed)) = self.input.pad(event, &self.settings)
            && key.is_none()
        {
            self.act(action, is_pressed);
        }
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
            Action::Quit => self.is_quitting = true,
            Action::Retry if self.menus.page() == Some(Page::Lost) => self.choose(Choice::Retry),
            Action::Retry if self.menus.page() == Some(Page::Won) => self.choose(Choice::NextWave),
            Action::Pause if self.menus.page() == Some(Page::Pause) => self.menus.close(),
            Action::Profiler => self.profiler.is_shown = !self.profiler.is_shown,
            Action::Capture => self.wants_capture = true,
            Action::FullScreen => self.settings.full_screen = !self.settings.full_screen,
            Action::DebugView => {
                let views = DebugView::ALL;
                self.debug_view = views[(self.debug_view as usize + 1) % views.len()];
            }
            _ if !self.is_playing() => {}
            Action::Pause => self.open(Page::Pause),
            _ => self.use_tool(action),
        }
    }
}

/// In a menu these do nothing else, whatever they are bound to.
fn works_menus(binding: Binding) -> bool {
    use KeyCode::*;
    matches!(
        binding,
        Binding::Mouse(_)
            | Binding::Key(Escape | Enter | Space | Tab | ArrowUp | ArrowDown | ArrowLeft | ArrowRight)
    )
}
