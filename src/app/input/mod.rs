//! Keys, mouse and gamepad to a [`Command`].

mod action;
mod bindings;
mod gamepad;
mod keys;
mod labels;
mod menu_pad;
mod mouse;

use std::collections::BTreeSet;

pub use action::Action;
pub use bindings::{Bindings, Control};
pub use gamepad::{PadEvent, Pads};
use gilrs::Axis;
use glam::Vec2;
pub use keys::Binding;
pub use labels::Labels;
pub use menu_pad::{MenuPad, tap};
pub use mouse::MouseFilter;

use super::store::Settings;
use crate::game::{Buttons, Command};
use crate::geom::Aim;

/// Radians for each count of the mouse, and radians a second at a stick's rim, at 100% sensitivity.
const MOUSE_TURN: f32 = 0.0022;
const STICK_TURN: f32 = 3.6;

#[derive(Default)]
pub struct Input {
    /// Turned on every frame, not every tick.
    pub aim: Aim,
    /// While a menu is open, keys are followed but command nothing.
    pub is_muted: bool,
    held: BTreeSet<Action>,
    /// Pressed since the last command, so that a click between two ticks is not lost.
    latched: BTreeSet<Action>,
    walk_stick: Vec2,
    look_stick: Vec2,
}

impl Input {
    pub fn set(&mut self, action: Action, is_pressed: bool) {
        if is_pressed {
            self.held.insert(action);
            self.latched.extend((!self.is_muted).then_some(action));
        } else {
            self.held.remove(&action);
        }
    }

    pub fn holds(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    /// For when releases may go unseen.
    pub fn release_all(&mut self) {
        *self = Self { aim: self.aim, is_muted: self.is_muted, ..Self::default() };
    }

    /// Takes in the sticks, and passes on what a button means.
    pub fn pad(&mut self, event: PadEvent, settings: &Settings) -> Option<(Action, bool)> {
        match event {
            PadEvent::Button(button, is_pressed) => {
                return Some((settings.gamepad.action(button)?, is_pressed));
            }
            PadEvent::Axis(Axis::LeftStickX, value) => self.walk_stick.x = value,
            PadEvent::Axis(Axis::LeftStickY, value) => self.walk_stick.y = value,
            PadEvent::Axis(Axis::RightStickX, value) => self.look_stick.x = value,
            PadEvent::Axis(Axis::RightStickY, value) => self.look_stick.y = -value,
            PadEvent::Axis(..) => {}
            PadEvent::Unplugged => self.release_all(),
        }
        None
    }

    pub fn look_with_mouse(&mut self, motion: Vec2, settings: &Settings) {
        self.turn(motion * MOUSE_TURN, settings);
    }

    /// The stick is squared, for fine aim near its middle.
    pub fn look_with_stick(&mut self, seconds: f32, settings: &Settings) {
        let stick = gamepad::beyond_dead_zone(self.look_stick);
        self.turn(stick * stick.length() * STICK_TURN * seconds, settings);
    }

    fn turn(&mut self, by: Vec2, settings: &Settings) {
        let by = by * if self.is_muted { 0.0 } else { f32::from(settings.sensitivity) / 100.0 };
        self.aim = self.aim.turned(by.x, if settings.invert { -by.y } else { by.y });
    }

    pub fn take_command(&mut self) -> Command {
        let latched = std::mem::take(&mut self.latched);
        if self.is_muted {
            return Command::aiming(self.aim);
        }
        let is_on = |action| self.holds(action) || latched.contains(&action);
        let axis = |more, less| f32::from(is_on(more)) - f32::from(is_on(less));
        let keys = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
        (Command::aiming(self.aim).walking(keys + gamepad::beyond_dead_zone(self.walk_stick)))
            .pressing(Buttons::FIRE, is_on(Action::Fire))
            .pressing(Buttons::JUMP, is_on(Action::Jump))
            .pressing(Buttons::SINK, is_on(Action::Sink))
            .pressing(Buttons::FLY, latched.contains(&Action::Fly))
            .pressing(Buttons::CONTINUE, latched.contains(&Action::Retry))
    }
}

#[cfg(test)]
mod tests;
