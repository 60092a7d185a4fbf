//! A swarm: the classic game against a crowd of small bunnies.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

use super::hit_shape::{HitShape, head_toward};
use super::{Size, TUNING};
use crate::game::crowd::{self, Crowd, FlowField, Ground, Kind, Steering, mood};
use crate::game::{Event, LoadedLevel, Random, ticks};
use crate::geom::{Agent, AgentId, CollisionWorld, Cylinder, Ray, TriangleSet, from_xz};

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
    shape: HitShape,
}

/// The side of an arena with room for a swarm.
pub fn swarm_arena_size(count: u32) -> f32 {
    let clearing = std::f32::consts::PI * TUNING.start_distance * TUNING.start_distance;
    ((count as f32 * TUNING.swarm_area + clearing).sqrt() / 30.0).ceil().max(2.0) * 30.0
}

impl Swarm {
    pub fn new(count: u32, ground: &Ground, hit_shape: Arc<TriangleSet>) -> Self {
        Self { count, crowd: Crowd::new(ground), flow: FlowField::default(), shape: HitShape::new(hit_shape) }
    }

    /// Scatters a new wave, away from the player where there is room.
    pub fn spawn(&mut self, ground: &Ground, player: Vec3, speed_scale: f32, random: &mut Random) {
        for _ in 0..self.count {
            let distance = |place: &(u32, Vec3)| (place.1 - player).xz().length();
            let mut place = ground.random_place(random);
            for _ in 0..MAX_TRIES {
                if distance(&place) >= TUNING.start_distance {
                    break;
                }
                place = std::cmp::max_by(place, ground.random_place(random), |a, b| {
                    distance(a).total_cmp(&distance(b))
                });
            }
            let mut bunny = Agent { age: u8::MAX, ..crowd::bunny(Kind::Small, mood::ROAMING, place, random) };
            bunny.set_velocity(from_xz(bunny.facing()) * TUNING.start_speed[2] * speed_scale);
            self.crowd.add(bunny);
        }
    }

    pub fn reload(&mut self, ground: &Ground, random: &mut Random) {
        self.flow = FlowField::default();
        self.crowd.move_to(ground, random);
    }

    pub fn is_homing(&self) -> bool {
        self.crowd.tiles().members().next().is_some_and(|bunny| bunny.mood != mood::ROAMING)
    }

    /// Once few are left, it sends them at the player, so that a wave can be finished on any level.
    pub fn home_in(&mut self, loaded: &LoadedLevel, player: Vec3) {
        if self.crowd.tiles().count as usize <= TUNING.crowd_threshold {
            self.flow.advance(loaded.ground(), &[loaded.ground().foothold(player, &loaded.level)]);
            self.crowd.set_mood(mood::CHARGING);
        }
    }

    pub fn advance(&mut self, ground: &Ground, player: Vec3, speed_scale: f32, events: &mut Vec<Event>) {
        let (flow, targets) = (&self.flow, &[player]);
        // A swarm turns gently, so 30 steerings a second look like 60.
        self.crowd.step(&Steering { ground, flow, targets, lures: &[], speed_scale, min_period: 2 });
        let tiles = self.crowd.tiles();
        let heard = tiles.within(player, TUNING.hearing_range / 3.0);
        let landed = heard.filter(|bunny| bunny.just_landed(Kind::Small.traits().gait, tiles.tick));
        let hops =
            landed.map(|bunny| Event::BunnyHopped { size: Size::Small, at: bunny.position_at(tiles.tick) });
        events.extend(hops.take(MAX_HOP_EVENTS_PER_TICK));
    }

    /// The first bunny that a ball hits along `path`, and the fraction at which it does.
    pub fn sweep_ball(&self, path: Ray, collision: &CollisionWorld) -> Option<(AgentId, f32)> {
        let (tiles, gait) = (self.crowd.tiles(), Kind::Small.traits().gait);
        let near = tiles.near(path.bounds().grown(TUNING.ball_radius));
        let near =
            near.filter(|(_, bunny)| path.distance_to(bunny.position_at(tiles.tick)) < 2.0 * gait.height);
        let hit = |bunny: &Agent| {
            self.shape.ball_hit_in_reach(bunny.pose(gait, tiles.tick), bunny.velocity().xz(), path, collision)
        };
        near.filter_map(|(id, bunny)| Some((id, hit(bunny)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Returns where it was.
    pub fn pop(&mut self, id: AgentId) -> Vec3 {
        self.crowd.remove(id).pose(Kind::Small.traits().gait, self.crowd.tiles().tick).to_world(Vec3::Y * 0.4)
    }

    pub fn catches(&self, body: Cylinder, loaded: &LoadedLevel) -> bool {
        let (tiles, gait) = (self.crowd.tiles(), Kind::Small.traits().gait);
        tiles.within(body.base, body.height + body.radius + 2.0 * gait.height).any(|bunny| {
            let pose = bunny.pose(gait, tiles.tick);
            bunny.age_at(tiles.tick) >= ticks(TUNING.grace_period)
                && self.shape.touches(pose, body)
                && loaded.ground().reaches(bunny.node, head_toward(pose, body), body, &loaded.level.collision)
        })
    }
}
