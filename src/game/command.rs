//! One tick of player input: the same few integers from a keyboard, a bot or the network.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::geom::{Aim, wrap_angle};
use crate::rules::Button;

pub type PlayerId = u8;

const STEPS_PER_RADIAN: f32 = 32_768.0 / PI;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(pub u16);

impl Buttons {
    pub const FIRE: Self = Self(1);
    /// Also rises, when flying.
    pub const JUMP: Self = Self(2);
    /// Starts the next wave.
    pub const CONTINUE: Self = Self(4);
    /// Switches between walking and flying, in Explore.
    pub const FLY: Self = Self(8);
    pub const SINK: Self = Self(16);
    pub const ROCKET: Self = Self(32);
    pub const RAIL: Self = Self(64);
    pub const GRENADE: Self = Self(128);
    /// Each takes one of the upgrades on offer, in Horde.
    pub const CHOICES: [Self; 3] = [Self(256), Self(512), Self(1024)];
    /// Has the offer dealt again.
    pub const REROLL: Self = Self(2048);

    pub fn of(button: Button) -> Self {
        match button {
            Button::Fire => Self::FIRE,
            Button::Rocket => Self::ROCKET,
            Button::Rail => Self::RAIL,
            Button::Grenade => Self::GRENADE,
        }
    }
}

/// A time in the recent past, in sixteenths of a tick. It wraps after about a minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub u16);

impl Moment {
    const STEPS_PER_TICK: u8 = 16;

    pub fn at(tick: f64) -> Self {
        Self((tick * f64::from(Self::STEPS_PER_TICK)) as u64 as u16)
    }

    /// 0 if it lies after that tick.
    pub fn ticks_before(self, tick: u32) -> f32 {
        let steps = Self::at(tick.into()).0.wrapping_sub(self.0).cast_signed();
        f32::from(steps.max(0)) / f32::from(Self::STEPS_PER_TICK)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// The movement stick, from -127 to 127.
    pub right: i8,
    pub forward: i8,
    /// A full turn is 65,536.
    pub yaw: i16,
    pub pitch: i16,
    pub buttons: Buttons,
    /// The moment at which a guest saw the others. It is sent only with a shot that is lag-compensated.
    pub seen: Option<Moment>,
}

impl Command {
    /// The command of a mode's only player. With none, they stand still.
    pub fn first_of(commands: &[(PlayerId, Self)]) -> Self {
        commands.first().map(|&(_, command)| command).unwrap_or_default()
    }

    pub fn aiming(aim: Aim) -> Self {
        let steps = |angle: f32| (wrap_angle(angle) * STEPS_PER_RADIAN).round() as i16;
        Self { yaw: steps(aim.yaw), pitch: steps(aim.pitch), ..Self::default() }
    }

    /// X is to the right and Y is forward, each from -1 to 1.
    pub fn walking(self, stick: Vec2) -> Self {
        let steps = |amount: f32| (amount.clamp(-1.0, 1.0) * 127.0).round() as i8;
        Self { right: steps(stick.x), forward: steps(stick.y), ..self }
    }

    /// Walks along a direction in the world, whatever the aim.
    pub fn heading(self, direction: Vec3) -> Self {
        let forward = self.aim().forward();
        let direction = direction.clamp_length_max(1.0);
        self.walking(Vec2::new(direction.dot(forward.cross(Vec3::Y)), direction.dot(forward)))
    }

    pub fn pressing(self, button: Buttons, pressed: bool) -> Self {
        Self { buttons: Buttons(self.buttons.0 | if pressed { button.0 } else { 0 }), ..self }
    }

    /// Adds the other's buttons, and its movement on each axis where this has none. The aim stays.
    pub fn merged(self, other: Self) -> Self {
        let axis = |own: i8, other: i8| if own == 0 { other } else { own };
        Self {
            right: axis(self.right, other.right),
            forward: axis(self.forward, other.forward),
            buttons: Buttons(self.buttons.0 | other.buttons.0),
            ..self
        }
    }

    pub fn holds(self, button: Buttons) -> bool {
        self.buttons.0 & button.0 != 0
    }

    pub fn aim(self) -> Aim {
        Aim::default()
            .turned(f32::from(self.yaw) / STEPS_PER_RADIAN, f32::from(self.pitch) / STEPS_PER_RADIAN)
    }

    /// No longer than 1, so diagonals are no faster.
    pub fn stick(self) -> Vec2 {
        (Vec2::new(self.right.into(), self.forward.into()) / 127.0).clamp_length_max(1.0)
    }

    /// Quake's wish direction: the stick as a horizontal vector in world space.
    pub fn wish(self) -> Vec3 {
        let (stick, forward) = (self.stick(), self.aim().forward());
        forward * stick.y + forward.cross(Vec3::Y) * stick.x
    }
}
