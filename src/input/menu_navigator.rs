//! In a menu, a gamepad works as the arrow keys, Enter, Escape and Backspace.

use egui::Key;
use gilrs::Button;
use glam::Vec2;

use super::{GamepadEvent, Stick};

/// Hysteresis: the stick presses an arrow past the first deflection, and releases it below the second.
const PRESS_THRESHOLD: f32 = 0.6;
const RELEASE_THRESHOLD: f32 = 0.35;
/// Seconds before a held arrow repeats, and between repeats.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.06;

#[derive(Default)]
pub struct MenuNavigator {
    is_deflected: bool,
    /// The arrow that is held, and the seconds until it repeats.
    held: Option<(Key, f32)>,
}

impl MenuNavigator {
    /// The key that this presses.
    pub fn key_of(&mut self, event: GamepadEvent) -> Option<Key> {
        let arrow = match event {
            GamepadEvent::Button(Button::South, true) => return Some(Key::Enter),
            GamepadEvent::Button(Button::East | Button::Start, true) => return Some(Key::Escape),
            GamepadEvent::Button(Button::West, true) => return Some(Key::Backspace),
            GamepadEvent::Button(button, is_pressed) => is_pressed.then_some(arrow_of(button)?),
            GamepadEvent::Stick(Stick::Left, position) => self.move_stick(position)?,
            GamepadEvent::Stick(Stick::Right, _) => return None,
        };
        self.held = arrow.map(|arrow| (arrow, REPEAT_DELAY));
        arrow
    }

    /// `Some` when the stick's arrow has changed, with the arrow that is now held.
    fn move_stick(&mut self, stick: Vec2) -> Option<Option<Key>> {
        let is_deflected =
            stick.length() > if self.is_deflected { RELEASE_THRESHOLD } else { PRESS_THRESHOLD };
        let has_changed = std::mem::replace(&mut self.is_deflected, is_deflected) != is_deflected;
        has_changed.then(|| is_deflected.then(|| arrow_along(stick)))
    }

    pub fn holds_arrow(&self) -> bool {
        self.held.is_some()
    }

    pub fn repeat(&mut self, seconds: f32) -> Option<Key> {
        let (arrow, wait) = self.held.as_mut()?;
        *wait -= seconds;
        (*wait <= 0.0).then(|| {
            *wait = REPEAT_INTERVAL;
            *arrow
        })
    }

    /// Called during play, so that a stick that is held when a menu opens does not scroll through it.
    pub fn stop_repeat(&mut self) {
        self.held = None;
    }
}

/// A press and its release, for egui.
pub fn tap(key: Key) -> [egui::Event; 2] {
    [true, false].map(|pressed| egui::Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    })
}

fn arrow_of(button: Button) -> Option<Key> {
    match button {
        Button::DPadLeft => Some(Key::ArrowLeft),
        Button::DPadRight => Some(Key::ArrowRight),
        Button::DPadDown => Some(Key::ArrowDown),
        Button::DPadUp => Some(Key::ArrowUp),
        _ => None,
    }
}

fn arrow_along(stick: Vec2) -> Key {
    let axis = stick.abs().max_position();
    let arrows = [[Key::ArrowLeft, Key::ArrowRight], [Key::ArrowDown, Key::ArrowUp]][axis];
    arrows[usize::from(stick[axis] > 0.0)]
}
