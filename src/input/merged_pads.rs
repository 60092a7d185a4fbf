//! Merges the reports of all pads into the events of one.

use std::collections::{BTreeMap, VecDeque};

use gilrs::{Axis, Button};
use glam::Vec2;

use super::pad_layout::Stick;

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
    pub fn apply(&mut self, id: usize, report: Report, dead_zone: f32) {
        let before = [Stick::Left, Stick::Right].map(|stick| (stick, self.position(stick, dead_zone)));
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
            let now = self.position(stick, dead_zone);
            if now != before {
                self.events.push_back(GamepadEvent::Stick(stick, now));
            }
        }
    }

    fn position(&self, stick: Stick, dead_zone: f32) -> Vec2 {
        let positions = self.pads.values().map(|pad| apply_dead_zone(pad.sticks[stick as usize], dead_zone));
        positions.sum::<Vec2>().clamp_length_max(1.0)
    }
}

/// A radial dead zone: zero inside it, then rising linearly to 1 at full deflection.
fn apply_dead_zone(stick: Vec2, radius: f32) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - radius) / (1.0 - radius)).clamp(0.0, 1.0)
}
