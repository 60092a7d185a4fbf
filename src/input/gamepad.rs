//! Gamepads: what their sticks and buttons mean.

use std::collections::{BTreeMap, VecDeque};

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};
use glam::Vec2;

use super::{Action, Control, variant_named};

const DEAD_ZONE: f32 = 0.18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stick {
    Left,
    Right,
}

/// A change of the one pad that all pads make together. They all drive the one player, so they can be plugged in
/// at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GamepadEvent {
    Button(Button, bool),
    /// The position is past the dead zone already, and Y is up.
    Stick(Stick, Vec2),
}

/// What the driver reports of one pad.
#[derive(Clone, Copy)]
pub(super) enum Report {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

pub struct Gamepads {
    driver: Option<Gilrs>,
    merged: MergedPads,
}

impl Gamepads {
    pub fn open() -> Self {
        // The default filters have a dead zone, which would add to the game's own.
        let driver = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        let driver = driver.inspect_err(|error| log::warn!("gamepads will not work: {error}")).ok();
        Self { driver, merged: MergedPads::default() }
    }

    pub fn next_event(&mut self) -> Option<GamepadEvent> {
        let driver = self.driver.as_mut()?;
        while self.merged.events.is_empty() {
            let event = driver.next_event().filter_ev(&axis_dpad_to_button, driver)?;
            // The D-pad's filter reads the state, so the state has to follow the filtered events.
            driver.update(&event);
            let report = match event.event {
                EventType::ButtonPressed(Button::Unknown, _) => continue,
                EventType::ButtonPressed(button, _) => Report::Button(button, true),
                EventType::ButtonReleased(button, _) => Report::Button(button, false),
                EventType::AxisChanged(axis, value, _) => Report::Axis(axis, value),
                EventType::Disconnected => Report::Unplugged,
                _ => continue,
            };
            self.merged.apply(event.id.into(), report);
        }
        self.merged.events.pop_front()
    }
}

#[derive(Default)]
struct Pad {
    held: Vec<Button>,
    /// Raw positions, indexed by [`Stick`].
    sticks: [Vec2; 2],
}

/// Keeps each pad's state apart, so that one that drifts or is unplugged leaves the others alone.
#[derive(Default)]
pub(super) struct MergedPads {
    pads: BTreeMap<usize, Pad>,
    pub events: VecDeque<GamepadEvent>,
}

impl MergedPads {
    pub fn apply(&mut self, id: usize, report: Report) {
        let before = [Stick::Left, Stick::Right].map(|stick| (stick, self.position(stick)));
        let pad = self.pads.entry(id).or_default();
        let mut released = Vec::new();
        match report {
            Report::Button(button, true) => {
                pad.held.push(button);
                self.events.push_back(GamepadEvent::Button(button, true));
            }
            Report::Button(button, false) => {
                pad.held.retain(|&held| held != button);
                released.push(button);
            }
            Report::Axis(Axis::LeftStickX, value) => pad.sticks[Stick::Left as usize].x = value,
            Report::Axis(Axis::LeftStickY, value) => pad.sticks[Stick::Left as usize].y = value,
            Report::Axis(Axis::RightStickX, value) => pad.sticks[Stick::Right as usize].x = value,
            Report::Axis(Axis::RightStickY, value) => pad.sticks[Stick::Right as usize].y = value,
            Report::Axis(..) => {}
            Report::Unplugged => released = std::mem::take(pad).held,
        }
        released.retain(|button| self.pads.values().all(|pad| !pad.held.contains(button)));
        self.events.extend(released.into_iter().map(|button| GamepadEvent::Button(button, false)));
        for (stick, before) in before {
            let now = self.position(stick);
            if now != before {
                self.events.push_back(GamepadEvent::Stick(stick, now));
            }
        }
    }

    fn position(&self, stick: Stick) -> Vec2 {
        let positions = self.pads.values().map(|pad| apply_dead_zone(pad.sticks[stick as usize]));
        positions.sum::<Vec2>().clamp_length_max(1.0)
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
        (Action::Reroll, Self::DPadDown),
        (Action::Pause, Self::Start),
        (Action::Retry, Self::RightThumb),
        (Action::Scoreboard, Self::Select),
        (Action::Mark, Self::LeftThumb),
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
fn apply_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
