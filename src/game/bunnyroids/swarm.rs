//! A swarm: the classic game against a crowd of small bunnies.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

use super::hit_shape::{HitShape, head_toward};
use crate::game::crowd::{Crowd, FlowField, Kind, Place, Steering, mood};
use crate::game::{Event, LoadedLevel, Random, Size, ticks};
use crate::geom::{Agent, Cylinder, TriangleSet, from_xz};
use crate::rules::{BunnyroidsRules, IdMap, Ruleset};

/// Square metres of arena for each bunny of a swarm.
const AREA_PER_BUNNY: f32 = 4.0;
const MAX_TRIES: usize = 60;
const MAX_HOP_EVENTS_PER_TICK: usize = 3;

#[derive(Serialize)]
pub struct Swarm {
    count: u32,
    pub crowd: Crowd,
    /// Only the last few use it, when they come for the player.
    #[serde(skip)]
    flow: FlowField,
    #[serde(skip)]
    pub shape: HitShape,
}

/// The side of an arena with room for a swarm.
pub fn swarm_arena_size(count: u32) -> f32 {
    let radius = Ruleset::built_in().bunnyroids.start_distance;
    let clearing = std::f32::consts::PI * radius * radius;
    ((count as f32 * AREA_PER_BUNNY + clearing).sqrt() / 30.0).ceil().max(2.0) * 30.0
}

/// A swarm has one kind: the small bunny.
fn kinds(rules: &BunnyroidsRules) -> Vec<Kind> {
    vec![Kind {
        gait: rules.small.gait(),
        health: 1,
        charge_speed: rules.swarm.charge_speed,
        cruise_speed: rules.small.start_speed,
        top_speed: rules.small.top_speed,
        climb: f32::MAX,
        pounces: true,
        relentless: true,
        burrows: false,
        passive: false,
    }]
}

impl Swarm {
    pub fn new(count: u32, loaded: &LoadedLevel, hit_shape: Arc<TriangleSet>) -> Self {
        let crowd = Crowd::new(loaded.ground(), kinds(&loaded.level.rules.bunnyroids));
        Self { count, crowd, flow: FlowField::default(), shape: HitShape::new(hit_shape) }
    }

    /// Scatters a new wave, away from the player where there is room.
    pub fn spawn(&mut self, loaded: &LoadedLevel, player: Vec3, speed_scale: f32, random: &mut Random) {
        let (ground, rules) = (loaded.ground(), &loaded.level.rules.bunnyroids);
        for _ in 0..self.count {
            let distance = |place: &Place| (place.1 - player).xz().length();
            let mut place = ground.random_place(random);
            for _ in 0..MAX_TRIES {
                if distance(&place) >= rules.start_distance {
                    break;
                }
                place = std::cmp::max_by(place, ground.random_place(random), |a, b| {
                    distance(a).total_cmp(&distance(b))
                });
            }
            let mut bunny = Agent { age: u8::MAX, ..self.crowd.newborn(0, mood::ROAMING, place, random) };
            bunny.set_velocity(from_xz(bunny.facing()) * rules.small.start_speed * speed_scale);
            self.crowd.add(bunny);
        }
    }

    pub fn reload(&mut self, loaded: &LoadedLevel, random: &mut Random) {
        self.flow = FlowField::default();
        self.crowd.reload(loaded.ground(), kinds(&loaded.level.rules.bunnyroids), &IdMap::EMPTY, random);
    }

    pub fn is_homing(&self) -> bool {
        self.crowd.tiles().members().next().is_some_and(|bunny| bunny.mood != mood::ROAMING)
    }

    /// Once few are left, it sends them at the player, so that a wave can be finished on any level.
    pub fn home_in(&mut self, loaded: &LoadedLevel, player: Vec3) {
        if self.crowd.tiles().count <= loaded.level.rules.bunnyroids.crowd_threshold {
            self.flow.advance(loaded.ground(), &[loaded.ground().foothold(player, &loaded.level)]);
            self.crowd.change_all_moods(|_| mood::CHARGING);
        }
    }

    pub fn advance(&mut self, loaded: &LoadedLevel, player: Vec3, speed_scale: f32, events: &mut Vec<Event>) {
        let rules = &loaded.level.rules.bunnyroids;
        self.crowd.step(&Steering {
            ground: loaded.ground(),
            flow: &self.flow,
            targets: &[player],
            velocities: &[],
            lures: &[],
            piles: &[],
            obstacles: &[],
            stampede_speed: 0.0,
            attraction: rules.attraction,
            gravity: loaded.level.rules.movement.gravity,
            speed_scale,
            // A swarm turns gently, so 30 steerings a second look like 60.
            min_period: 2,
        });
        let tiles = self.crowd.tiles();
        let heard = tiles.within(player, rules.hearing_range / 3.0);
        let landed = heard.filter(|bunny| bunny.just_landed(tiles.gait_of(bunny), tiles.tick));
        let hops =
            landed.map(|bunny| Event::BunnyHopped { size: Size::Small, at: bunny.position_at(tiles.tick) });
        events.extend(hops.take(MAX_HOP_EVENTS_PER_TICK));
    }

    pub fn catches(&self, body: Cylinder, loaded: &LoadedLevel) -> bool {
        let rules = &loaded.level.rules.bunnyroids;
        let (tiles, gait) = (self.crowd.tiles(), rules.small.gait());
        tiles.within(body.base, body.height + body.radius + 2.0 * gait.height).any(|bunny| {
            let pose = bunny.pose(gait, tiles.tick);
            bunny.age_at(tiles.tick) >= ticks(rules.grace_period)
                && self.shape.touches(pose, body)
                && loaded.ground().reaches(bunny.node, head_toward(pose, body), body, &loaded.level.collision)
        })
    }
}
