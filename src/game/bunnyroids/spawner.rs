//! Chooses where bunnies spawn: at the start of a wave, after a split, and after burrowing.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::motion::Forces;
use crate::game::{Bunny, LoadedLevel, Random, Size};
use crate::geom::{Aim, flat, from_xz, yaw_of};

const MAX_TRIES: usize = 60;

pub struct Spawner<'a> {
    pub loaded: &'a LoadedLevel,
    pub forces: Forces<'a>,
    pub random: &'a mut Random,
}

impl Spawner<'_> {
    fn distance(&self, position: Vec3) -> f32 {
        flat(position - self.forces.player).length()
    }

    /// A position that the player could walk to.
    fn random_position(&mut self, margin: f32) -> Vec3 {
        match self.forces.bare_floor {
            Some(floor) => flat(self.random.in_cube((floor.max.x - margin).max(0.0))),
            None => {
                let position = self.random.pick(self.loaded.navigation().open_positions());
                position.copied().unwrap_or(self.loaded.level.starts[0].position)
            }
        }
    }

    /// Puts the bunny on the ground at `position`, if it fits there.
    fn grounded(&self, bunny: Bunny, position: Vec3) -> Option<Bunny> {
        let controller = self.forces.controller(&bunny);
        let above = position + Vec3::Y * controller.step_height.min(0.4 * controller.shape.radius);
        let ground = controller
            .collision
            .fits(controller.shape.at(above))
            .then(|| controller.ground_below(above, 50.0))??;
        Some(Bunny { position: ground, ..bunny })
    }

    /// The best of several random positions: neither near the player nor very far, clear of the `others`, and
    /// visible if `in_sight`.
    pub fn relocated(&mut self, bunny: Bunny, others: &[Bunny], in_sight: bool) -> Bunny {
        let level = &self.loaded.level;
        let (eye, rules) = (level.body.eye_at(self.forces.player), self.forces.rules);
        let mut best: Option<(f32, Bunny)> = None;
        for _ in 0..MAX_TRIES {
            let position = self.random_position(self.forces.unit_radius * bunny.height(rules) + 0.1);
            let fitted = [false, true]
                .into_iter()
                .find_map(|uses_player_shape| self.grounded(Bunny { uses_player_shape, ..bunny }, position));
            let moved = fitted.unwrap_or(Bunny { position, uses_player_shape: true, ..bunny });
            let distance = self.distance(position);
            let is_hidden = in_sight && !level.collision.is_clear(eye, moved.position + Vec3::Y * 0.5);
            let crowding =
                others.iter().filter(|other| other.position.distance(position) < bunny.height(rules));
            let cost = 2.0 * (rules.start_distance - distance).max(0.0)
                + 0.1 * (distance - 2.0 * rules.start_distance).max(0.0)
                + 4.0 * crowding.count() as f32
                + 10.0 * f32::from(moved.uses_player_shape)
                + 30.0 * f32::from(is_hidden);
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, moved));
            }
            if cost == 0.0 {
                break;
            }
        }
        Bunny { hidden_seconds: 0, age: 0, ..best.map_or(bunny, |(_, moved)| moved) }
    }

    fn new_bunny(&mut self, size: Size, position: Vec3) -> Bunny {
        let velocity =
            self.random.heading() * size.def(self.forces.rules).start_speed * self.forces.speed_scale;
        Bunny::new(size, position, velocity, self.random)
    }

    pub fn wave(&mut self, count: u32) -> Vec<Bunny> {
        let mut herd: Vec<Bunny> = Vec::new();
        for i in 0..count as usize {
            let bunny = Bunny { coat: i as u16, ..self.new_bunny(Size::Large, Vec3::ZERO) };
            let written = self
                .loaded
                .level
                .bunny_starts
                .get(i)
                .filter(|&&position| self.distance(position) > 0.6 * self.forces.rules.start_distance);
            let ground = |at: &Vec3| {
                at.with_y(at.y.max(self.loaded.level.world.as_ref().map_or(at.y, |w| w.ground_height(*at))))
            };
            let written = written.and_then(|position| self.grounded(bunny, ground(position)));
            let placed = written.unwrap_or_else(|| self.relocated(bunny, &herd, false));
            herd.push(Bunny { age: u8::MAX, ..placed });
        }
        herd
    }

    /// The children are thrown apart: in all directions, or in a fan away from a player who is close.
    pub fn children(&mut self, parent: &Bunny) -> Vec<Bunny> {
        let Some(size) = parent.size.next_smaller() else { return Vec::new() };
        let away = flat(parent.position - self.forces.player).normalize_or(Vec3::X);
        let rules = self.forces.rules;
        let count = rules.children_per_split;
        let radius = self.forces.unit_radius * size.def(rules).height;
        let (first, apart) = if self.distance(parent.position) < rules.fan_distance {
            (yaw_of(away) - 1.1, 2.2 / (count - 1) as f32)
        } else {
            (self.random.within(TAU), TAU / count as f32)
        };
        let throw = |i: u32| {
            let direction = Aim::from_yaw(first + apart * i as f32 + self.random.within(0.2)).forward();
            let velocity = direction * size.def(rules).start_speed * self.forces.speed_scale
                + from_xz(parent.velocity) * 0.2;
            let child = Bunny::new(size, parent.position, velocity, self.random);
            let mut bunny = Bunny { coat: parent.coat, uses_player_shape: parent.uses_player_shape, ..child };
            self.forces.translate(&mut bunny, direction.xz() * radius);
            let safe = radius + self.loaded.level.body.radius + rules.child_clearance;
            let shortfall = safe - self.distance(bunny.position);
            if shortfall > 0.0 {
                let outward = (bunny.position - self.forces.player).xz().normalize_or(away.xz());
                self.forces.translate(&mut bunny, outward * shortfall);
            }
            bunny
        };
        (0..count).map(throw).collect()
    }
}
