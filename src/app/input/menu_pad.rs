//! In a menu, a gamepad works as the arrow keys, Enter and Escape.

use egui::Key;
use gilrs::{Axis, Button};
use glam::Vec2;

use super::PadEvent;

/// How far the stick has to lean to count as an arrow, and how far back it has to come before the next.
const LEAN: f32 = 0.6;
const UPRIGHT: f32 = 0.35;
/// Seconds before a held arrow repeats, and between repeats.
const FIRST_REPEAT: f32 = 0.4;
const NEXT_REPEAT: f32 = 0.06;

#[derive(Default)]
pub struct MenuPad {
    stick: Vec2,
    is_leaning: bool,
    /// The arrow that is held, and the seconds until it repeats.
    held: Option<(Key, f32)>,
}

impl MenuPad {
    /// The key that this presses.
    pub fn key_of(&mut self, event: PadEvent) -> Option<Key> {
        let arrow = match event {
            PadEvent::Button(Button::South, true) => return Some(Key::Enter),
            PadEvent::Button(Button::East | Button::Start, true) => return Some(Key::Escape),
            PadEvent::Button(button, is_pressed) => Some(arrow_of(button)?).filter(|_| is_pressed),
            PadEvent::Axis(Axis::LeftStickX, x) => self.lean(self.stick.with_x(x))?,
            PadEvent::Axis(Axis::LeftStickY, y) => self.lean(self.stick.with_y(y))?,
            PadEvent::Axis(..) => return None,
            PadEvent::Unplugged => {
                *self = Self::default();
                None
            }
        };
        self.held = arrow.map(|arrow| (arrow, FIRST_REPEAT));
        arrow
    }

    /// The stick's new arrow or lack of one, if that has changed.
    fn lean(&mut self, stick: Vec2) -> Option<Option<Key>> {
        self.stick = stick;
        let is_leaning = stick.length() > if self.is_leaning { UPRIGHT } else { LEAN };
        let has_changed = std::mem::replace(&mut self.is_leaning, is_leaning) != is_leaning;
        has_changed.then(|| is_leaning.then(|| arrow_along(stick)))
    }

    pub fn holds_arrow(&self) -> bool {
        self.held.is_some()
    }

    pub fn repeat(&mut self, seconds: f32) -> Option<Key> {
        let (arrow, wait) = self.held.as_mut()?;
        *wait -= seconds;
        (*wait <= 0.0).then(|| {
            *wait = NEXT_REPEAT;
            *arrow
        })
    }

    /// A stick that was walking when a menu opened must not run through it.
    pub fn let_go(&mut self) {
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
