//! The gamepads' driver, and what their buttons do by default.

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder};
use gilrs::{Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::merged_pads::{MergedPads, Report};
use super::virtual_pad::VirtualPad;
use super::{Action, Control, GamepadEvent, PadLayout, variant_named};

/// A weaker rumble would not turn a motor.
const MIN_RUMBLE: f32 = 0.08;

pub struct Gamepads {
    driver: Option<Gilrs>,
    virtual_pad: Option<VirtualPad>,
    merged: MergedPads,
    /// The pad that was last pressed.
    in_use: Option<GamepadId>,
    /// It plays until it is dropped.
    rumble: Option<Effect>,
}

impl Gamepads {
    pub fn open() -> Self {
        // The default filters have a dead zone, which would add to the game's own.
        let driver = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        Self {
            driver: driver.inspect_err(|error| log::warn!("gamepads will not work: {error}")).ok(),
            virtual_pad: VirtualPad::from_environment(),
            merged: MergedPads::default(),
            in_use: None,
            rumble: None,
        }
    }

    /// `dead_zone` is a share of a stick's travel.
    pub fn next_event(&mut self, dead_zone: f32) -> Option<GamepadEvent> {
        while self.merged.events.is_empty() {
            let (pad, report) = match self.virtual_pad.as_mut().and_then(VirtualPad::next_report) {
                Some(report) => (usize::MAX, report),
                None => self.next_report()?,
            };
            self.merged.apply(pad, report, dead_zone);
        }
        self.merged.events.pop_front()
    }

    fn next_report(&mut self) -> Option<(usize, Report)> {
        let driver = self.driver.as_mut()?;
        loop {
            let event = driver.next_event().filter_ev(&axis_dpad_to_button, driver)?;
            // The D-pad's filter reads the state, so the state has to follow the filtered events.
            driver.update(&event);
            let report = match event.event {
                EventType::ButtonPressed(Button::Unknown, _) => continue,
                EventType::ButtonPressed(button, _) => {
                    self.in_use = Some(event.id);
                    Report::Button(button, true)
                }
                EventType::ButtonReleased(button, _) => Report::Button(button, false),
                EventType::AxisChanged(axis, value, _) => Report::Axis(axis, value),
                EventType::Disconnected => Report::Unplugged,
                _ => continue,
            };
            return Some((event.id.into(), report));
        }
    }

    pub fn layout(&self) -> PadLayout {
        let pad = self.driver.as_ref().zip(self.in_use).map(|(driver, id)| driver.gamepad(id));
        PadLayout::of_vendor(pad.and_then(|pad| pad.vendor_id()))
    }

    /// Call it once a frame, with a strength from 0 to 1. A pad with no motor ignores it.
    pub fn rumble(&mut self, strength: f32) {
        if strength < MIN_RUMBLE {
            self.rumble = None;
        } else if let Some(effect) = &self.rumble {
            let _ = effect.set_gain(strength);
        } else if let (Some(driver), Some(pad)) = (&mut self.driver, self.in_use) {
            let motor = |kind| BaseEffect { kind, ..BaseEffect::default() };
            let effect = EffectBuilder::new()
                .add_effect(motor(BaseEffectType::Strong { magnitude: u16::MAX }))
                .add_effect(motor(BaseEffectType::Weak { magnitude: u16::MAX / 2 }))
                .gamepads(&[pad])
                .gain(strength)
                .finish(driver);
            self.rumble = effect.ok().filter(|effect| effect.play().is_ok());
        }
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
