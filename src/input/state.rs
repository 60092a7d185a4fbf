//! The state of the player's controls, and the commands that it gives.

use std::collections::BTreeSet;

use gilrs::Button;
use glam::Vec2;

use super::{Action, Binding, Bindings, GamepadEvent, Stick};
use crate::game::{Buttons, Command};
use crate::geom::Aim;
use crate::rules;

/// Radians for each count of the mouse, and radians a second at a stick's rim, at 100% sensitivity.
const MOUSE_TURN: f32 = 0.0022;
const STICK_TURN: f32 = 3.6;

/// The part of the user's settings that input needs.
#[derive(Clone, Copy)]
pub struct InputSettings<'a> {
    pub keys: &'a Bindings<Binding>,
    pub gamepad: &'a Bindings<Button>,
    /// Percent.
    pub sensitivity: u16,
    pub invert: bool,
}

/// What holds an action down. One device's release leaves the other's hold alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    KeyboardAndMouse,
    Gamepad,
}

#[derive(Default)]
pub struct Input {
    /// Updated every frame, not every tick, so that the view follows the mouse at once.
    pub aim: Aim,
    /// Set while a menu is open: keys are still tracked, but give no commands.
    pub is_suppressed: bool,
    held: BTreeSet<(Action, Device)>,
    /// Pressed since the last frame, so that a click between two frames is not lost.
    pressed: BTreeSet<Action>,
    walk_stick: Vec2,
    look_stick: Vec2,
}

impl Input {
    /// Presses or releases a key that has only this action.
    #[cfg(test)]
    pub fn set(&mut self, action: Action, is_pressed: bool) {
        self.set_all(Device::KeyboardAndMouse, &[action], is_pressed);
    }

    /// Sets all the actions of one control. Returns the one for the app to carry out, if they went down.
    pub fn set_all(&mut self, device: Device, actions: &[Action], is_pressed: bool) -> Option<Action> {
        if !is_pressed {
            self.held.retain(|(action, holder)| *holder != device || !actions.contains(action));
            return None;
        }
        self.held.extend(actions.iter().map(|&action| (action, device)));
        if !self.is_suppressed {
            self.pressed.extend(actions);
        }
        actions.last().copied()
    }

    pub fn holds(&self, action: Action) -> bool {
        self.held.iter().any(|&(held, _)| held == action)
    }

    /// For when release events may be missed, as after losing the focus.
    pub fn release_all(&mut self) {
        *self = Self { aim: self.aim, is_suppressed: self.is_suppressed, ..Self::default() };
    }

    /// Stores a stick's position, or returns a button's actions and whether it is pressed.
    pub fn gamepad(&mut self, event: GamepadEvent, settings: InputSettings) -> Option<(Vec<Action>, bool)> {
        match event {
            GamepadEvent::Button(button, is_pressed) => {
                return Some((settings.gamepad.actions(button), is_pressed));
            }
            GamepadEvent::Stick(Stick::Left, position) => self.walk_stick = position,
            GamepadEvent::Stick(Stick::Right, position) => self.look_stick = position.with_y(-position.y),
        }
        None
    }

    pub fn look_with_mouse(&mut self, motion: Vec2, settings: InputSettings) {
        self.turn(motion * MOUSE_TURN, settings);
    }

    /// The stick is squared, for fine aim near its middle.
    pub fn look_with_stick(&mut self, seconds: f32, settings: InputSettings) {
        let stick = self.look_stick;
        self.turn(stick * stick.length() * STICK_TURN * seconds, settings);
    }

    fn turn(&mut self, by: Vec2, settings: InputSettings) {
        let by = by * if self.is_suppressed { 0.0 } else { f32::from(settings.sensitivity) / 100.0 };
        self.aim = self.aim.turned(by.x, if settings.invert { -by.y } else { by.y });
    }

    /// Two commands: what is held down, and what was pressed since the last call.
    pub fn take_commands(&mut self) -> (Command, Command) {
        let pressed = std::mem::take(&mut self.pressed);
        let aiming = Command::aiming(self.aim);
        if self.is_suppressed {
            return (aiming, aiming);
        }
        let command = |actions: &BTreeSet<Action>, stick: Vec2| {
            let is_on = |action| actions.contains(&action);
            let axis = |more, less| f32::from(is_on(more)) - f32::from(is_on(less));
            let keys = Vec2::new(axis(Action::Right, Action::Left), axis(Action::Forward, Action::Back));
            let buttons = (Action::WEAPONS.into_iter().zip(rules::Button::ALL.map(Buttons::of)))
                .chain(Action::CHOICES.into_iter().zip(Buttons::CHOICES))
                .chain([
                    (Action::Reroll, Buttons::REROLL),
                    (Action::Jump, Buttons::JUMP),
                    (Action::Sink, Buttons::SINK),
                ]);
            buttons.fold(aiming.walking(keys + stick), |command, (action, button)| {
                command.pressing(button, is_on(action))
            })
        };
        // Flying is a toggle, so holding its key must not repeat it.
        let presses = command(&pressed, Vec2::ZERO).pressing(Buttons::FLY, pressed.contains(&Action::Fly));
        let held = self.held.iter().map(|&(action, _)| action).collect();
        (command(&held, self.walk_stick), presses)
    }
}
