//! An elite's model: rigid parts, each of which moves about a pivot.

use glam::{Quat, Vec3};

use super::modeller::Modeller;
use crate::assets::{Model, Prop};
use crate::geom::Pose;

/// It is 1 tall, stands on the origin, and faces -Z.
pub struct Figure {
    pub name: &'static str,
    pub parts: &'static [Part],
}

/// What drives a figure's parts.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub seconds: f32,
    /// How far it has walked, in its own heights.
    pub walked: f32,
    /// It rises from 0 to 1 before an attack, and falls back as that strikes.
    pub windup: f32,
}

impl Motion {
    /// A sine wave, at so many radians a second.
    pub fn sway(self, rate: f32) -> f32 {
        (self.seconds * rate).sin()
    }
}

pub struct Part {
    /// They are in the figure's space, at rest.
    shapes: fn(&mut Modeller),
    pivot: Vec3,
    turn: fn(Motion) -> Quat,
    shift: fn(Motion) -> Vec3,
}

impl Part {
    pub const fn new(shapes: fn(&mut Modeller)) -> Self {
        Self { shapes, pivot: Vec3::ZERO, turn: |_| Quat::IDENTITY, shift: |_| Vec3::ZERO }
    }

    pub const fn turning(self, pivot: Vec3, turn: fn(Motion) -> Quat) -> Self {
        Self { pivot, turn, ..self }
    }

    pub const fn shifting(self, shift: fn(Motion) -> Vec3) -> Self {
        Self { shift, ..self }
    }

    /// Its pose in the world, given the figure's.
    pub fn pose(&self, figure: Pose, motion: Motion) -> Pose {
        let turn = (self.turn)(motion);
        let position = figure.to_world(self.pivot - turn * self.pivot + (self.shift)(motion));
        Pose { position, rotation: figure.rotation * turn, scale: figure.scale }
    }
}

impl Figure {
    pub fn part_props(&self) -> impl Iterator<Item = Prop> {
        self.parts.iter().map(|part| Modeller::prop(self.name, part.shapes))
    }

    /// All of its parts in one mesh, at rest.
    pub fn whole_model(&self) -> Model {
        Modeller::build(self.name, |m| self.parts.iter().for_each(|part| (part.shapes)(m)))
    }
}
