//! Gamepads: what their sticks and buttons mean.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::{Action, Control, variant_named};

const DEAD_ZONE: f32 = 0.18;

/// A change on any pad. All pads drive the one player, so they can be plugged in at any time.
#[derive(Clone, Copy, Debug)]
pub enum GamepadEvent {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| log::warn!("gamepads will not work: {error}")).ok())
    }

    pub fn next_event(&mut self) -> Option<GamepadEvent> {
        std::iter::from_fn(|| self.0.as_mut()?.next_event()).find_map(|event| match event.event {
            EventType::ButtonPressed(Button::Unknown, _) => None,
            EventType::ButtonPressed(button, _) => Some(GamepadEvent::Button(button, true)),
            EventType::ButtonReleased(button, _) => Some(GamepadEvent::Button(button, false)),
            EventType::AxisChanged(axis, value, _) => Some(GamepadEvent::Axis(axis, value)),
            EventType::Disconnected => Some(GamepadEvent::Unplugged),
            _ => None,
        })
    }
}

impl Control for Button {
    const DEFAULTS: &[(Action, Self)] = &[
        (Action::Jump, Self::South),
        (Action::Fire, Self::RightTrigger2),
        (Action::Rocket, Self::LeftTrigger),
        (Action::Rail, Self::West),
        (Action::Grenade, Self::East),
        (Action::FirstChoice, Self::DPadLeft),
        (Action::SecondChoice, Self::DPadUp),
        (Action::ThirdChoice, Self::DPadRight),
        (Action::Pause, Self::Start),
        (Action::Retry, Self::RightThumb),
        (Action::Scoreboard, Self::Select),
        (Action::Fly, Self::North),
        (Action::Sink, Self::East),
        (Action::PauseReplay, Self::West),
        (Action::Rewind, Self::DPadLeft),
        (Action::Skip, Self::DPadRight),
        (Action::Slower, Self::DPadDown),
        (Action::Faster, Self::DPadUp),
    ];
    const ALTERNATES: &[(Action, Self)] =
        &[(Action::Fire, Self::RightTrigger), (Action::Jump, Self::LeftTrigger2)];

    fn named(name: &str) -> Result<Self, String> {
        variant_named(name)
            .ok_or(format!("`{name}` is not a button; write names like `South`, `DPadUp` or `LeftTrigger`"))
    }
}

/// A radial dead zone: zero inside it, then rising linearly to 1 at full deflection.
pub fn apply_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
