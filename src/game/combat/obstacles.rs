//! The targets of a prediction: bodies that stop a shot, but take no harm.

use glam::Vec3;

use super::{Blast, Contact, Hit, Sweep, Targets};
use crate::game::{Event, PlayerId, Random};
use crate::geom::{CollisionWorld, Cylinder};
use crate::rules::WeaponDef;

/// `OnBlast` is told of each blast, with its weapon.
pub struct Obstacles<'a, OnBlast> {
    pub bodies: &'a [Cylinder],
    pub collision: &'a CollisionWorld,
    pub events: &'a mut Vec<Event>,
    pub on_blast: OnBlast,
}

impl<OnBlast: FnMut(Blast, &WeaponDef)> Targets for Obstacles<'_, OnBlast> {
    type Id = ();

    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<()>> {
        let points = self.bodies.iter().filter_map(|&body| sweep.meets(body, self.collision));
        points.map(|point| Contact { target: (), point }).collect()
    }

    fn strike(&mut self, _: &[()], _: Hit, _: Vec3) -> bool {
        false
    }

    fn explode(&mut self, blast: Blast, direct_hit: Option<()>, weapon: &WeaponDef) {
        // Only the host knows whether a body was really there.
        if direct_hit.is_none() {
            self.events.push(Event::Blasted { at: blast.at, radius: blast.radius, weapon: None });
        }
        (self.on_blast)(blast, weapon);
    }

    fn nearest_in_sight(&mut self, from: Vec3, range: f32, _: PlayerId) -> Option<Vec3> {
        self.collision.nearest_in_sight(from, range, self.bodies.iter().map(|body| body.centre()))
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn random(&mut self) -> Option<&mut Random> {
        None
    }
}
