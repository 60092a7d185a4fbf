//! Routes each key, click and gamepad event to the menus or to the game.

use std::time::Duration;

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::display::Display;
use crate::geom::Aim;
use crate::input::{Action, Binding, Device, GamepadEvent, Gamepads, Input, KeyLabels, MenuNavigator};
use crate::storage::Settings;
use crate::ui::Menus;

pub struct InputRouter {
    /// The game's controls. They are suppressed on every screen but `Screen::Playing`.
    pub input: Input,
    pub labels: KeyLabels,
    gamepads: Gamepads,
    navigator: MenuNavigator,
}

/// Where events can go, other than to the game.
pub struct Targets<'a> {
    pub display: &'a mut Display,
    pub menus: &'a mut Menus,
    pub settings: &'a mut Settings,
}

impl InputRouter {
    pub fn new() -> Self {
        let mut input = Input::default();
        input.is_suppressed = true;
        Self {
            input,
            labels: KeyLabels::default(),
            gamepads: Gamepads::open(),
            navigator: MenuNavigator::default(),
        }
    }

    fn is_playing(&self) -> bool {
        !self.input.is_suppressed
    }

    /// Returns the action whose key or mouse button went down, if any.
    pub fn window_event(&mut self, event: &WindowEvent, mut to: Targets) -> Option<Action> {
        let (binding, is_pressed) = match event {
            // A synthetic press is a key that was already down when the window gained focus.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return None,
            WindowEvent::KeyboardInput { event: key, .. } => match self.key_binding(key) {
                Some(binding) if key.repeat && self.ignores_repeat(binding, to.display) => return None,
                binding => (binding.filter(|_| !key.repeat), key.state.is_pressed()),
            },
            WindowEvent::MouseInput { state, button, .. } => {
                if state.is_pressed() {
                    to.display.cursor.grab();
                }
                (Some(Binding::Mouse(*button)), state.is_pressed())
            }
            _ => (None, false),
        };
        // A release always goes on to egui, which may have seen the press.
        let is_consumed =
            binding.is_some() && is_pressed && (self.is_playing() || to.menus.settings_page.is_rebinding());
        if !is_consumed {
            to.display.send_to_egui(event);
        }
        self.key_or_click(binding?, is_pressed, &mut to)
    }

    fn key_binding(&mut self, event: &KeyEvent) -> Option<Binding> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        if let Key::Character(letter) = event.key_without_modifiers() {
            self.labels.learn(Binding::Key(code), &letter);
        }
        Some(Binding::Key(code))
    }

    /// Key repeat must not activate several buttons in a row, or close several pages.
    fn ignores_repeat(&self, binding: Binding, display: &Display) -> bool {
        let presses_buttons =
            matches!(binding, Binding::Key(KeyCode::Enter | KeyCode::Space)) && !display.is_typing();
        self.is_playing() || binding == Binding::ESCAPE || presses_buttons
    }

    fn key_or_click(&mut self, binding: Binding, is_pressed: bool, to: &mut Targets) -> Option<Action> {
        if is_pressed {
            self.labels.is_gamepad_active = false;
            to.menus.keyboard.close();
        }
        if is_pressed && to.menus.settings_page.is_rebinding() {
            let notice = to.menus.settings_page.bind_key(binding, to.settings, &self.labels)?;
            to.menus.notices.info(&notice);
            return None;
        }
        let is_for_menu =
            is_pressed && !self.is_playing() && (to.display.is_typing() || is_menu_key(binding));
        let actions = (!is_for_menu).then(|| to.settings.bindings.actions(binding))?;
        self.input.set_all(Device::KeyboardAndMouse, &actions, is_pressed)
    }

    /// Reads gamepad events up to the next press of an action's button, and returns that action.
    pub fn next_gamepad_action(&mut self, mut to: Targets) -> Option<Action> {
        loop {
            let event = self.gamepads.next_event(to.settings.dead_zone())?;
            if !to.display.has_lost_focus
                && let Some(action) = self.gamepad_event(event, &mut to)
            {
                return Some(action);
            }
        }
    }

    fn gamepad_event(&mut self, event: GamepadEvent, to: &mut Targets) -> Option<Action> {
        if let GamepadEvent::Button(button, true) = event {
            (self.labels.is_gamepad_active, self.labels.pad_layout) = (true, self.gamepads.layout());
            if to.menus.settings_page.is_rebinding() {
                let notice = to.menus.settings_page.bind_button(button, to.settings, &self.labels)?;
                to.menus.notices.info(&notice);
                return None;
            }
        }
        let menu_key = self.navigator.key_of(event).filter(|_| self.input.is_suppressed);
        menu_key.into_iter().for_each(|key| press_in_menu(key, to));
        // In a menu, a button that navigates does nothing else.
        let (actions, is_pressed) =
            self.input.gamepad(event, to.settings.input()).filter(|_| menu_key.is_none())?;
        self.input.set_all(Device::Gamepad, &actions, is_pressed)
    }

    /// Whether [`advance`](Self::advance) has a use for a target, which takes a search.
    pub fn wants_target(&self, settings: &Settings) -> bool {
        self.is_playing() && (settings.auto_fire || self.labels.is_gamepad_active && settings.aim_assist > 0)
    }

    /// Applies what is held on a gamepad: the look stick, or a repeating arrow.
    pub fn advance(&mut self, elapsed: Duration, target: Option<Aim>, mut to: Targets) {
        let seconds = elapsed.as_secs_f32().min(0.1);
        if self.is_playing() {
            self.navigator.stop_repeat();
        }
        self.navigator.repeat(seconds).into_iter().for_each(|key| press_in_menu(key, &mut to));
        self.input.advance(seconds, target, to.settings.input());
    }

    /// A pad that has been put down stays still, and so does one in a menu.
    pub fn rumble(&mut self, strength: f32, settings: &Settings) {
        let is_held = self.is_playing() && self.labels.is_gamepad_active;
        self.gamepads.rumble(if is_held { strength * f32::from(settings.rumble) / 100.0 } else { 0.0 });
    }

    /// Whether a key, a button or an arrow is held down in a menu, as when a slider is being moved.
    pub fn is_adjusting(&self, display: &Display) -> bool {
        let is_holding = |input: &egui::InputState| input.pointer.any_down() || !input.keys_down.is_empty();
        !self.is_playing() && (self.navigator.holds_arrow() || display.egui.egui_ctx().input(is_holding))
    }

    pub fn release_all(&mut self) {
        self.input.release_all();
        self.navigator = MenuNavigator::default();
    }
}

/// A pad's keys go through the on-screen keyboard, which takes them while it is open.
fn press_in_menu(key: egui::Key, to: &mut Targets) {
    let is_typing = to.display.is_typing();
    let events = to.menus.keyboard.press(key, is_typing, || to.display.egui.clipboard_text());
    to.display.egui.egui_input_mut().events.extend(events);
}

/// In a menu these do nothing else, whatever they are bound to.
fn is_menu_key(binding: Binding) -> bool {
    use KeyCode::*;
    matches!(
        binding,
        Binding::Mouse(_)
            | Binding::Key(Escape | Enter | Space | Tab | ArrowUp | ArrowDown | ArrowLeft | ArrowRight)
    )
}
