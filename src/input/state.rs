//! The state of the player's controls, and the commands that it gives.

use std::collections::BTreeSet;

use gilrs::Button;
use glam::Vec2;

use super::{Action, Binding, Bindings, GamepadEvent, Stick};
use crate::game::{Buttons, Command};
use crate::geom::{Aim, wrap_angle};
use crate::rules;

/// Radians for each count of the mouse, and radians a second at a stick's rim, at 100% sensitivity.
const MOUSE_TURN: f32 = 0.0022;
const STICK_TURN: f32 = 3.6;
/// At full aim assist: the share of a stick's turn that is lost over a target, and the radians a second of its pull.
const ASSIST_FRICTION: f32 = 0.6;
const ASSIST_PULL: f32 = 0.9;

/// The part of the user's settings that input needs.
#[derive(Clone, Copy)]
pub struct InputSettings<'a> {
    pub keys: &'a Bindings<Binding>,
    pub gamepad: &'a Bindings<Button>,
    /// Factors on the turn.
    pub mouse_sensitivity: f32,
    pub stick_sensitivity: f32,
    pub invert: bool,
    /// From 0 to 1.
    pub aim_assist: f32,
    pub auto_fire: bool,
    /// The actions that one press turns on and the next off.
    pub toggles: [Option<Action>; 2],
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
    /// As in the settings, and those of them that are on.
    toggles: [Option<Action>; 2],
    latched: BTreeSet<Action>,
    is_auto_firing: bool,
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
        for &action in actions {
            if !self.toggles.contains(&Some(action)) {
                self.held.insert((action, device));
            } else if self.is_suppressed || self.latched.remove(&action) {
                continue;
            } else {
                self.latched.insert(action);
            }
            if !self.is_suppressed {
                self.pressed.insert(action);
            }
        }
        actions.last().copied()
    }

    pub fn holds(&self, action: Action) -> bool {
        self.held_actions().any(|held| held == action)
    }

    fn held_actions(&self) -> impl Iterator<Item = Action> {
        let held = self.held.iter().map(|&(action, _)| action);
        held.chain(self.latched.iter().copied()).chain(self.is_auto_firing.then_some(Action::Fire))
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
        self.turn(motion * MOUSE_TURN * settings.mouse_sensitivity, settings);
    }

    /// Call it once a frame. `target` is the aim that would hit a bunny near the crosshair, if there is one.
    pub fn advance(&mut self, seconds: f32, target: Option<Aim>, settings: InputSettings) {
        self.toggles = settings.toggles;
        self.latched.retain(|&action| settings.toggles.contains(&Some(action)));
        self.is_auto_firing = settings.auto_fire && target.is_some();

        let (stick, deflection) = (self.look_stick, self.look_stick.length());
        let assist = if target.is_some() { settings.aim_assist } else { 0.0 };
        // There is no friction at the rim, so that a player can turn round in a crowd.
        let speed = 1.0 - ASSIST_FRICTION * assist * (1.0 - deflection.powi(4));
        // The stick is squared, for fine aim near its middle.
        self.turn(stick * deflection * STICK_TURN * settings.stick_sensitivity * speed * seconds, settings);

        // The pull is only sideways, because shots drop. It never works against the stick, or with both sticks at rest.
        let offset = target.map_or(0.0, |target| wrap_angle(target.yaw - self.aim.yaw));
        let limit = ASSIST_PULL * assist * deflection.max(self.walk_stick.length()) * seconds;
        if offset * stick.x >= 0.0 {
            self.turn(Vec2::X * offset.clamp(-limit, limit), settings);
        }
    }

    fn turn(&mut self, by: Vec2, settings: InputSettings) {
        if !self.is_suppressed {
            self.aim = self.aim.turned(by.x, if settings.invert { -by.y } else { by.y });
        }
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
        (command(&self.held_actions().collect(), self.walk_stick), presses)
    }
}
