//! The classic game's bunnies as targets. A shot meets their triangles, and any damage pops one.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::herd::Herd;
use super::hit_shape::{HitShape, middle_of};
use super::swarm::Swarm;
use crate::game::combat::{Blast, Contact, Hit, Sweep, Targets};
use crate::game::{Event, PlayerId, Random};
use crate::geom::{AgentId, Pose, Ray};
use crate::level::Level;
use crate::rules::{BunnyroidsRules, WeaponDef};

/// A blast pops at most this many, so that a swarm cannot make a tick slow.
const MAX_POPS_PER_BLAST: usize = 2000;

/// Where the bunnies are kept: in a wave or in a swarm.
pub trait Bunnies {
    type Id: Copy + PartialEq;

    fn shape(&self) -> &HitShape;

    /// The bunnies that may be within `radius` of a path, in the order of their ids, each with its velocity.
    fn near(
        &self,
        path: Ray,
        radius: f32,
        rules: &BunnyroidsRules,
    ) -> impl Iterator<Item = (Self::Id, Pose, Vec2)>;

    /// `ids` are ascending.
    fn pop(&mut self, ids: &[Self::Id]);
}

/// A wave's bunnies split only once every shot has moved.
pub struct PoppingWave<'a> {
    pub herd: &'a Herd,
    pub popped: Vec<usize>,
}

impl Bunnies for PoppingWave<'_> {
    type Id = usize;

    fn shape(&self) -> &HitShape {
        &self.herd.shape
    }

    fn near(
        &self,
        path: Ray,
        radius: f32,
        rules: &BunnyroidsRules,
    ) -> impl Iterator<Item = (usize, Pose, Vec2)> {
        let near =
            self.herd.near(path.bounds().grown(radius), rules).filter(|(i, _)| !self.popped.contains(i));
        near.map(|(i, bunny)| (i, bunny.pose(rules), bunny.velocity))
    }

    fn pop(&mut self, ids: &[usize]) {
        self.popped.extend(ids);
    }
}

pub struct PoppingSwarm<'a> {
    pub swarm: &'a mut Swarm,
    /// Where each was.
    pub popped: Vec<Vec3>,
}

impl Bunnies for PoppingSwarm<'_> {
    type Id = AgentId;

    fn shape(&self) -> &HitShape {
        &self.swarm.shape
    }

    fn near(
        &self,
        path: Ray,
        radius: f32,
        rules: &BunnyroidsRules,
    ) -> impl Iterator<Item = (AgentId, Pose, Vec2)> {
        let (tiles, gait) = (self.swarm.crowd.tiles(), rules.small.gait());
        let reach = radius + 2.0 * gait.height + gait.hop_height;
        let near = tiles.near(path.bounds().grown(radius));
        let near = near.filter(move |(_, bunny)| path.distance_to(bunny.position_at(tiles.tick)) < reach);
        near.map(move |(id, bunny)| (id, bunny.pose(gait, tiles.tick), bunny.velocity().xz()))
    }

    fn pop(&mut self, ids: &[AgentId]) {
        for &id in ids.iter().rev() {
            let bunny = self.swarm.crowd.remove(id);
            let tiles = self.swarm.crowd.tiles();
            self.popped.push(middle_of(bunny.pose(tiles.gait_of(&bunny), tiles.tick)));
        }
    }
}

pub struct ShapedTargets<'a, B> {
    pub bunnies: &'a mut B,
    pub level: &'a Level,
    pub random: &'a mut Random,
    pub events: &'a mut Vec<Event>,
}

impl<B: Bunnies> ShapedTargets<'_, B> {
    fn around(&self, point: Vec3, radius: f32) -> impl Iterator<Item = (B::Id, Pose, Vec2)> {
        self.bunnies.near(Ray::between(point, point), radius, &self.level.rules.bunnyroids)
    }
}

impl<B: Bunnies> Targets for ShapedTargets<'_, B> {
    type Id = B::Id;

    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<B::Id>> {
        let contact = |(id, pose, velocity)| {
            let fraction = self.bunnies.shape().contact(pose, velocity, sweep, &self.level.collision)?;
            Some(Contact::along(sweep.path, fraction, id))
        };
        self.bunnies
            .near(sweep.path, sweep.radius, &self.level.rules.bunnyroids)
            .filter_map(contact)
            .collect()
    }

    fn strike(&mut self, targets: &[B::Id], hit: Hit, _: Vec3) -> bool {
        if hit.damage > 0.0 {
            self.bunnies.pop(targets);
        }
        hit.damage > 0.0
    }

    fn explode(&mut self, blast: Blast, direct_hit: Option<B::Id>, weapon: &WeaponDef) {
        self.events.push(Event::Blasted { at: blast.at, radius: blast.radius, weapon: None });
        let is_caught = |&(id, pose, _): &(B::Id, Pose, Vec2)| {
            direct_hit == Some(id) || self.bunnies.shape().is_caught_by(pose, &blast, &self.level.collision)
        };
        let caught =
            self.around(blast.at, blast.radius.max(weapon.radius)).filter(is_caught).take(MAX_POPS_PER_BLAST);
        let ids: Vec<_> = caught.map(|(id, ..)| id).collect();
        self.bunnies.pop(&ids);
    }

    fn nearest_in_sight(&mut self, from: Vec3, range: f32, _: PlayerId) -> Option<Vec3> {
        let middles = self.around(from, range).map(|(_, pose, _)| middle_of(pose));
        self.level.collision.nearest_in_sight(from, range, middles)
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn random(&mut self) -> Option<&mut Random> {
        Some(self.random)
    }
}
