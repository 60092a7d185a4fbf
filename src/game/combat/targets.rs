//! What a shot can meet besides the level: players' cylinders, shaped bunnies or a crowd.

use glam::Vec3;

use super::{Blast, Hit};
use crate::game::{Event, PlayerId, Random};
use crate::geom::{self, CollisionWorld, Cylinder, Ray};
use crate::rules::WeaponDef;

/// A shot that goes through targets skims a floor, this many metres above it.
pub(super) const SKIM_HEIGHT: f32 = 0.4;
pub(super) const MIN_FLOOR_NORMAL_Y: f32 = 0.7;

/// A ball that moves along a path, and the wall that stops it.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// The whole path, which goes on through the wall.
    pub path: Ray,
    pub radius: f32,
    pub wall: Option<geom::Hit>,
    /// A shot never meets the player who fired it.
    pub by: PlayerId,
}

/// Where a sweep meets a target.
#[derive(Clone, Copy)]
pub struct Contact<Id> {
    pub target: Id,
    /// How far along the sweep it is. Its fraction only has to order the contacts of one sweep.
    pub point: geom::Hit,
}

pub trait Targets {
    type Id: Copy;

    /// Every target that the sweep meets before its wall, in the order of their ids.
    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<Self::Id>>;

    /// Hits targets from a point, and returns whether that destroyed them all. Other ids may be stale afterwards.
    fn strike(&mut self, targets: &[Self::Id], hit: Hit, from: Vec3) -> bool;

    /// `direct_hit` is the target that set it off.
    fn explode(&mut self, blast: Blast, direct_hit: Option<Self::Id>, weapon: &WeaponDef);

    /// The middle of the nearest target that a shot by this player could reach from here.
    fn nearest_in_sight(&mut self, from: Vec3, range: f32, by: PlayerId) -> Option<Vec3>;

    fn emit(&mut self, event: Event);

    /// `None` in a prediction, which cannot know the game's draws.
    fn random(&mut self) -> Option<&mut Random>;

    fn first_contact(&mut self, sweep: &Sweep) -> Option<Contact<Self::Id>> {
        self.contacts(sweep).into_iter().min_by(|a, b| a.point.fraction.total_cmp(&b.point.fraction))
    }
}

impl Sweep {
    pub fn new(path: Ray, radius: f32, by: PlayerId, collision: &CollisionWorld) -> Self {
        Self { path, radius, wall: collision.cast(path), by }
    }

    /// The part of the path before the wall.
    pub fn open_path(&self) -> Ray {
        Ray { delta: self.path.delta * self.wall.map_or(1.0, |wall| wall.fraction), ..self.path }
    }

    /// Where it meets a player's body.
    pub fn meets(&self, body: Cylinder, collision: &CollisionWorld) -> Option<geom::Hit> {
        let grown = Cylinder {
            base: body.base - Vec3::Y * self.radius,
            radius: body.radius + self.radius,
            height: body.height + 2.0 * self.radius,
        };
        let point = self.path.hit_cylinder(grown)?;
        let is_before_wall = self.wall.is_none_or(|wall| point.fraction < wall.fraction);
        // A wide shot could otherwise touch someone through a thin wall.
        (is_before_wall && (self.radius == 0.0 || collision.reaches(point.at, body))).then_some(point)
    }
}

impl<Id> Contact<Id> {
    /// A contact at a fraction of `path`, with a target whose surface is not known.
    pub fn along(path: Ray, fraction: f32, target: Id) -> Self {
        Self { target, point: geom::Hit { fraction, at: path.at(fraction), normal: Vec3::ZERO } }
    }
}
