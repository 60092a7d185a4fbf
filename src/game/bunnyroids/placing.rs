//! Where bunnies appear: at the start of a wave, after a split, and out of a burrow.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::motion::Forces;
use super::{Bunny, Size, TUNING};
use crate::game::{LoadedLevel, Random};
use crate::geom::{Aim, flat, lifted, yaw_of};

const TRIES: usize = 60;

pub struct Placer<'a> {
    pub loaded: &'a LoadedLevel,
    pub forces: Forces<'a>,
    pub random: &'a mut Random,
}

impl Placer<'_> {
    fn distance(&self, place: Vec3) -> f32 {
        flat(place - self.forces.player).length()
    }

    /// Somewhere that the player could walk to.
    fn any_place(&mut self, margin: f32) -> Vec3 {
        match self.forces.bare_floor {
            Some(floor) => flat(self.random.in_cube((floor.max.x - margin).max(0.0))),
            None => {
                let place = self.random.pick(self.loaded.navigation().open_places());
                place.copied().unwrap_or(self.loaded.level.starts[0].position)
            }
        }
    }

    /// Stands the bunny on the ground at `place`, if it fits there.
    fn stood(&self, bunny: Bunny, place: Vec3) -> Option<Bunny> {
        let controller = self.forces.controller(&bunny);
        let above = place + Vec3::Y * controller.step_height.min(0.4 * controller.shape.radius);
        let ground = controller
            .collision
            .has_room_for(controller.shape.at(above))
            .then(|| controller.ground_below(above, 50.0))??;
        Some(Bunny { position: ground, ..bunny })
    }

    /// The best of some tries: well away from the player, not across the world, clear of the `others`, and
    /// in sight if asked.
    pub fn relocated(&mut self, bunny: Bunny, others: &[Bunny], in_sight: bool) -> Bunny {
        let level = &self.loaded.level;
        let eye = level.body.eye_at(self.forces.player);
        let mut best: Option<(f32, Bunny)> = None;
        for _ in 0..TRIES {
            let place = self.any_place(self.forces.unit_radius * bunny.size.height() + 0.1);
            let fitted =
                [false, true].into_iter().find_map(|squeezed| self.stood(Bunny { squeezed, ..bunny }, place));
            let moved = fitted.unwrap_or(Bunny { position: place, squeezed: true, ..bunny });
            let distance = self.distance(place);
            let is_hidden = in_sight && !level.collision.is_clear(eye, moved.position + Vec3::Y * 0.5);
            let crowding = others.iter().filter(|other| other.position.distance(place) < bunny.size.height());
            let cost = 2.0 * (TUNING.start_distance - distance).max(0.0)
                + 0.1 * (distance - 2.0 * TUNING.start_distance).max(0.0)
                + 4.0 * crowding.count() as f32
                + 10.0 * f32::from(moved.squeezed)
                + 30.0 * f32::from(is_hidden);
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, moved));
            }
            if cost == 0.0 {
                break;
            }
        }
        Bunny { unseen: 0, age: 0, ..best.map_or(bunny, |(_, moved)| moved) }
    }

    fn newborn(&mut self, size: Size, position: Vec3) -> Bunny {
        let velocity = self.random.heading() * TUNING.start_speed[size as usize] * self.forces.pace;
        Bunny::new(size, position, velocity, self.random)
    }

    pub fn wave(&mut self, count: u32) -> Vec<Bunny> {
        let mut herd: Vec<Bunny> = Vec::new();
        for i in 0..count as usize {
            let bunny = Bunny { coat: i as u16, ..self.newborn(Size::Large, Vec3::ZERO) };
            let written = self
                .loaded
                .level
                .bunny_starts
                .get(i)
                .filter(|&&place| self.distance(place) > 0.6 * TUNING.start_distance);
            let ground = |at: &Vec3| {
                at.with_y(at.y.max(self.loaded.level.world.as_ref().map_or(at.y, |w| w.ground_height(*at))))
            };
            let written = written.and_then(|place| self.stood(bunny, ground(place)));
            let placed = written.unwrap_or_else(|| self.relocated(bunny, &herd, false));
            herd.push(Bunny { age: u8::MAX, ..placed });
        }
        herd
    }

    pub fn swarm(&mut self, count: u32) -> Vec<Bunny> {
        let place = |_| {
            let mut place = self.any_place(1.0);
            for _ in 0..TRIES {
                if self.distance(place) >= TUNING.start_distance {
                    break;
                }
                place = self.any_place(1.0);
            }
            Bunny { age: u8::MAX, squeezed: true, ..self.newborn(Size::Small, place) }
        };
        (0..count).map(place).collect()
    }

    /// The young are thrown apart: all around, or in a fan away from a player who is close.
    pub fn young(&mut self, parent: &Bunny) -> Vec<Bunny> {
        let Some(size) = parent.size.young() else { return Vec::new() };
        let away = flat(parent.position - self.forces.player).normalize_or(Vec3::X);
        let count = TUNING.young_per_split;
        let radius = self.forces.unit_radius * size.height();
        let (first, apart) = if self.distance(parent.position) < TUNING.fan_distance {
            (yaw_of(away) - 1.1, 2.2 / (count - 1) as f32)
        } else {
            (self.random.within(TAU), TAU / count as f32)
        };
        let throw = |i: u32| {
            let direction = Aim::level(first + apart * i as f32 + self.random.within(0.2)).forward();
            let velocity = direction * TUNING.start_speed[size as usize] * self.forces.pace
                + lifted(parent.velocity) * 0.2;
            let newborn = Bunny::new(size, parent.position, velocity, self.random);
            let mut bunny = Bunny { coat: parent.coat, squeezed: parent.squeezed, ..newborn };
            self.forces.shift(&mut bunny, direction.xz() * radius);
            let safe = radius + self.loaded.level.body.radius + TUNING.young_clearance;
            let lacking = safe - self.distance(bunny.position);
            if lacking > 0.0 {
                let outward = (bunny.position - self.forces.player).xz().normalize_or(away.xz());
                self.forces.shift(&mut bunny, outward * lacking);
            }
            bunny
        };
        (0..count).map(throw).collect()
    }
}
