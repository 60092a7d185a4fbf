//! What a shot or a blast does to the herd: hit tests, damage, throwing and splitting.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::TUNING;
use crate::game::crowd::{self, Crowd, Ground, Kind, MAX_SPEED, mood};
use crate::game::{Event, LoadedLevel, PlayerId, Random};
use crate::geom::{Aabb, Agent, AgentId, CollisionWorld, Cylinder, Ray, Stance, flat};

/// A bunny is hit as a sphere of this radius, in heights, which stands on its feet.
const HIT_RADIUS: f32 = 0.45;
/// Within this share of a blast's radius bunnies pop at once. Beyond it they are thrown, and pop as they land.
const BLAST_CORE: f32 = 0.35;
/// More would not be seen or heard.
const MAX_POP_EVENTS_PER_TICK: usize = 6;
/// Any more wait for the next tick, so a chain reaction spreads as a ripple and cannot stall the game.
const MAX_BLASTS_PER_TICK: usize = 12;
/// A path may end on a wall, so the reach test starts at least this many metres before its end.
const PATH_MARGIN: f32 = 0.05;
const CHAIN_CHANCE: f32 = 0.12;
const CHAIN_RADIUS: f32 = 1.5;

/// Who hits, and how hard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub by: PlayerId,
    pub damage: u8,
    /// How many more times a pop may set off its neighbours.
    pub chains: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    pub at: Vec3,
    pub radius: f32,
    pub hit: Hit,
}

/// Whether a restored position or velocity is one that the rules can work with. NaN is not.
pub fn is_sane(vector: Vec3) -> bool {
    vector.length() < 1e6
}

impl Blast {
    pub(super) fn is_valid(&self) -> bool {
        is_sane(self.at) && (0.0..100.0).contains(&self.radius)
    }
}

pub struct Field<'a> {
    pub crowd: &'a mut Crowd,
    pub ground: &'a Ground,
    collision: &'a CollisionWorld,
    pub random: &'a mut Random,
    pub events: &'a mut Vec<Event>,
    pub blasts: &'a mut VecDeque<Blast>,
    /// Of this tick.
    pub kills: Vec<(PlayerId, Kind)>,
    pop_events: usize,
}

pub fn is_target(bunny: &Agent) -> bool {
    bunny.health > 0 && bunny.stance != Stance::BURROWED
}

/// The middle of its body, with half of its hop.
#[inline]
pub fn centre_of(bunny: &Agent, tick: u32) -> Vec3 {
    let gait = Kind::of(bunny).traits().gait;
    bunny.position_at(tick) + Vec3::Y * (HIT_RADIUS * gait.height + 0.4 * gait.hop_height)
}

impl<'a> Field<'a> {
    pub fn new(
        crowd: &'a mut Crowd,
        loaded: &'a LoadedLevel,
        random: &'a mut Random,
        events: &'a mut Vec<Event>,
        blasts: &'a mut VecDeque<Blast>,
    ) -> Self {
        let (ground, collision) = (loaded.ground(), &loaded.level.collision);
        Self { crowd, ground, collision, random, events, blasts, kills: Vec::new(), pop_events: 0 }
    }

    /// The reach test, for a bunny that is in range of a shot or a blast.
    pub fn reaches(&self, from: Vec3, bunny: &Agent) -> bool {
        let feet = bunny.position_at(self.crowd.tiles().tick);
        self.collision.reaches(from, Cylinder::axis(feet, Kind::of(bunny).height()))
    }

    /// Every bunny that a ball of this radius touches along `path`, with the fraction at which it passes.
    pub fn along(&self, path: Ray, radius: f32) -> impl Iterator<Item = (AgentId, f32)> {
        let (tiles, length) = (self.crowd.tiles(), path.delta.length_squared().max(f32::MIN_POSITIVE));
        let last_fraction = (1.0 - PATH_MARGIN / length.sqrt()).max(0.0);
        tiles.near(path.bounds().grown(radius)).filter_map(move |(id, bunny)| {
            let centre = centre_of(bunny, tiles.tick);
            let fraction = ((centre - path.from).dot(path.delta) / length).clamp(0.0, 1.0);
            let reach = radius + HIT_RADIUS * Kind::of(bunny).height();
            let is_hit = path.at(fraction).distance_squared(centre) < reach * reach
                && is_target(bunny)
                && self.reaches(path.at(fraction.min(last_fraction)), bunny);
            is_hit.then_some((id, fraction))
        })
    }

    /// `ids` must be ascending. Returns whether every one of them popped.
    pub fn strike(&mut self, ids: &[AgentId], hit: Hit) -> bool {
        let before = self.kills.len();
        for bunny in self.crowd.take(ids, self.ground) {
            self.hurt(bunny, hit, None);
        }
        self.kills.len() - before == ids.len()
    }

    pub fn set_off_blasts(&mut self) {
        for _ in 0..self.blasts.len().min(MAX_BLASTS_PER_TICK) {
            let Some(Blast { at, radius, hit }) = self.blasts.pop_front() else { return };
            self.events.push(Event::Blasted { at, radius });
            let tiles = self.crowd.tiles();
            let caught = tiles.near(Aabb::centred(at, Vec3::splat(radius))).filter(|(_, bunny)| {
                let reach = radius + HIT_RADIUS * Kind::of(bunny).height();
                centre_of(bunny, tiles.tick).distance_squared(at) < reach * reach
                    && bunny.health > 0
                    && self.reaches(at, bunny)
            });
            let ids: Vec<_> = caught.map(|(id, _)| id).collect();
            for bunny in self.crowd.take(&ids, self.ground) {
                let (away, distance) = flat(bunny.position - at).normalize_and_length();
                let speed = (6.0 * radius.sqrt() * self.random.between(0.6, 1.3)).min(MAX_SPEED);
                let throw = (away * self.random.between(0.2, 0.7) + Vec3::Y) * speed;
                self.hurt(bunny, hit, (distance > BLAST_CORE * radius).then_some(throw));
            }
        }
    }

    /// The bunny has been taken out of the crowd. What is left of it goes back.
    fn hurt(&mut self, mut bunny: Agent, hit: Hit, throw: Option<Vec3>) {
        let kind = Kind::of(&bunny);
        // A health is one byte, so a boss takes a share of the damage, rounded at random.
        let damage = if kind.is_boss() {
            (f32::from(hit.damage) / TUNING.boss_hide + self.random.between(0.0, 1.0)) as u8
        } else {
            hit.damage
        };
        bunny.health = bunny.health.saturating_sub(damage);
        let throw = throw.filter(|_| kind.height() < 1.5 && kind != Kind::Burster);
        if let Some(velocity) = throw {
            bunny.stance = Stance::TUMBLING;
            bunny.set_velocity(velocity);
        }
        if bunny.health > 0 {
            let mood = if kind == Kind::Breeder { bunny.mood } else { mood::CHARGING };
            return self.crowd.add(Agent { mood, ..bunny });
        }
        self.kills.push((hit.by, kind));
        if throw.is_some() {
            self.crowd.add(bunny);
        } else {
            self.pop(&bunny);
        }
        let at = centre_of(&bunny, self.crowd.tiles().tick);
        if kind == Kind::Burster {
            let hit = Hit { damage: 4, chains: 0, ..hit };
            self.blasts.push_back(Blast { at, radius: TUNING.burster_radius, hit });
        } else if hit.chains > 0 && self.random.chance(CHAIN_CHANCE) {
            let hit = Hit { damage: 1, chains: hit.chains - 1, ..hit };
            self.blasts.push_back(Blast { at, radius: CHAIN_RADIUS, hit });
        }
        self.split(&bunny);
    }

    pub fn pop(&mut self, bunny: &Agent) {
        let kind = Kind::of(bunny);
        self.pop_events += 1;
        if self.pop_events <= MAX_POP_EVENTS_PER_TICK || kind.height() > 2.5 {
            self.events.push(Event::BunnyPopped {
                size: kind.size(),
                at: centre_of(bunny, self.crowd.tiles().tick),
            });
        }
    }

    fn split(&mut self, parent: &Agent) {
        let Some((kind, count)) = Kind::of(parent).traits().children else { return };
        for _ in 0..count {
            let outward = self.random.heading();
            let place = self.ground.walk(parent.node, parent.position, outward.xz() * 0.5 * kind.height());
            let mut child = crowd::bunny(kind, mood::CHARGING, place, self.random);
            child.seed = child.seed & !3 | parent.seed & 3;
            child.set_velocity(outward * 9.0);
            self.crowd.add(child);
        }
    }
}
