//! Gamepads: what their sticks and buttons mean.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::Action;

const DEAD_ZONE: f32 = 0.18;

/// A change on any pad. All pads drive the one player, so they can be plugged in at any time.
#[derive(Clone, Copy, Debug)]
pub enum PadEvent {
    Button(Button, bool),
    Axis(Axis, f32),
    Unplugged,
}

pub struct Pads(Option<Gilrs>);

impl Pads {
    pub fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| log::warn!("gamepads will not work: {error}")).ok())
    }

    pub fn next_event(&mut self) -> Option<PadEvent> {
        std::iter::from_fn(|| self.0.as_mut()?.next_event()).find_map(|event| match event.event {
            EventType::ButtonPressed(button, _) => Some(PadEvent::Button(button, true)),
            EventType::ButtonReleased(button, _) => Some(PadEvent::Button(button, false)),
            EventType::AxisChanged(axis, value, _) => Some(PadEvent::Axis(axis, value)),
            EventType::Disconnected => Some(PadEvent::Unplugged),
            _ => None,
        })
    }
}

pub fn action_of(button: Button) -> Option<Action> {
    Some(match button {
        Button::RightTrigger2 | Button::RightTrigger => Action::Fire,
        Button::South | Button::LeftTrigger2 => Action::Jump,
        Button::East => Action::Sink,
        Button::North => Action::Fly,
        Button::West => Action::PauseReplay,
        Button::Select => Action::Table,
        Button::Start => Action::Pause,
        Button::DPadLeft => Action::Rewind,
        Button::DPadRight => Action::Skip,
        Button::DPadDown => Action::Slower,
        Button::DPadUp => Action::Faster,
        _ => return None,
    })
}

/// In a menu, a pad works as these keys.
pub fn menu_key_of(button: Button) -> Option<egui::Key> {
    Some(match button {
        Button::South => egui::Key::Enter,
        Button::East | Button::Start => egui::Key::Escape,
        Button::DPadLeft => egui::Key::ArrowLeft,
        Button::DPadRight => egui::Key::ArrowRight,
        Button::DPadDown => egui::Key::ArrowDown,
        Button::DPadUp => egui::Key::ArrowUp,
        _ => return None,
    })
}

/// Nothing within the dead zone, then rising smoothly to 1 at the rim.
pub fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
