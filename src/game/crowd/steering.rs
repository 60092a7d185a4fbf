//! Steers one bunny: brings it up to date, and gives it a velocity that is safe until it is next steered.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::flow_field::FlowField;
use super::ground::{Ground, Node, SIDES};
use super::piles::{FLOOR_TOLERANCE, MAX_WALL_HEIGHT, Pile};
use super::separation::{Contact, Neighbours};
use super::{Kind, mood};
use crate::game::TICK;
use crate::geom::{Agent, Stance, from_xz};
use crate::rules::Attraction;

// In metres and seconds.
const GRAZING_SPEED: f32 = 0.5;
/// A grazer charges at a player who comes this near.
const ALARM_DISTANCE: f32 = 15.0;
/// A passive bunny keeps this far from a player.
const SHY_DISTANCE: f32 = 26.0;
/// A charger that is left this far behind goes back to grazing, unless it is relentless.
const GIVE_UP_DISTANCE: f32 = 70.0;
/// Within this distance along the ground, a charger heads straight for the player.
const DIRECT_DISTANCE: f32 = 5.0;
/// A burrower comes up at this distance, and a charger leaps at a player overhead.
const POUNCE_DISTANCE: f32 = 5.0;
const MAX_POUNCE_HEIGHT: f32 = 7.0;
/// The speed toward a lure is what its attraction would give in this many seconds.
const LURE_PULL: f32 = 30.0;
/// A lure does nothing beyond about this distance.
pub const LURE_RANGE: f32 = 40.0;
/// The tangent of the widest angle by which a stampeding bunny leads a player.
const MAX_LEAD: f32 = 1.3;
const SEPARATION_SPEED: f32 = 7.0;
/// The share of the difference from the wanted velocity that is made up each second.
const AGILITY: f32 = 9.0;
/// What water leaves of a bunny's speed.
const SWIMMING_PACE: f32 = 0.4;
/// A pile stays this far under the top of a door.
const DOOR_CLEARANCE: f32 = 1.0;
const CLIMB_SPEED: f32 = 9.0;
/// It keeps a bunny's path within a tile's width of where it was steered.
pub const MAX_SPEED: f32 = 20.0;

/// What all bunnies share. Each moves by this and the last tick's state alone, so the result does not depend on how
/// the tiles are split among threads.
#[derive(Clone, Copy)]
pub struct Steering<'a> {
    pub ground: &'a Ground,
    pub flow: &'a FlowField,
    /// The players' feet.
    pub targets: &'a [Vec3],
    /// Their velocities, in the same order. With none, no bunny leads its target.
    pub velocities: &'a [Vec3],
    pub lures: &'a [Vec3],
    pub piles: &'a [Pile],
    /// Discs that the crowd parts around, each with its radius.
    pub obstacles: &'a [(Vec3, f32)],
    /// That of the players on a roamer, and of the lures on any other bunny.
    pub attraction: Attraction,
    pub gravity: f32,
    pub speed_scale: f32,
    /// No stampeding bunny is slower, in metres a second.
    pub stampede_speed: f32,
    /// The fewest ticks between two steerings of a tile: a power of two.
    pub min_period: u32,
}

struct Ledge {
    side: usize,
    top: f32,
    /// The herd piles up against a door, but never crosses it.
    is_door: bool,
}

/// One tile's part of a tick.
pub struct TileSteering<'a> {
    /// With only the lures and piles that are near the tile, and the velocity of the nearest target.
    pub shared: Steering<'a>,
    /// `None` if its bunnies are not kept apart.
    pub neighbours: Option<&'a Neighbours>,
    pub tick: u32,
    /// The seconds until it is next steered.
    pub horizon: f32,
    /// A place where a charger has met a wall that is too high for it, and has no pile.
    pub begun_pile: Cell<Option<Pile>>,
}

impl TileSteering<'_> {
    #[inline]
    pub fn steer(&self, bunny: &mut Agent, kind: &Kind) {
        let ground = self.shared.ground;
        let (seen, elapsed) = (bunny.position_at(self.tick), f32::from(bunny.ticks_until(self.tick)) * TICK);
        let passes = |_, next: &Node| next.centre.y < seen.y + 1.5;
        let (node, at) = ground.slide(bunny.node, bunny.position.xz(), (seen - bunny.position).xz(), passes);
        bunny.age = bunny.age_at(self.tick).min(255) as u8;
        (bunny.node, bunny.position, bunny.tick) = (node, from_xz(at).with_y(seen.y), self.tick as u16);
        if bunny.stance == Stance::TUMBLING {
            return self.fly(bunny, elapsed);
        }
        let mut to_target = Vec3::splat(1e6);
        for target in self.shared.targets.iter() {
            if (target - bunny.position).length_squared() < to_target.length_squared() {
                to_target = target - bunny.position;
            }
        }
        if bunny.mood == mood::ROAMING {
            self.roam(bunny, kind, to_target.xz(), seen, elapsed);
        } else {
            self.hunt(bunny, kind, to_target, seen, elapsed);
        }
    }

    #[inline]
    fn speed_scale(&self, bunny: &Agent) -> f32 {
        let is_wet = self.shared.ground.nodes.get(bunny.node as usize).is_some_and(|node| node.is_wet);
        if is_wet { SWIMMING_PACE * self.shared.speed_scale } else { self.shared.speed_scale }
    }

    #[inline]
    fn contact(&self, at: Vec3, height: f32, ahead: Vec2) -> Contact {
        self.neighbours.map(|neighbours| neighbours.contact(at, height, ahead)).unwrap_or_default()
    }

    fn fly(&self, bunny: &mut Agent, elapsed: f32) {
        let (ground, at) = (self.shared.ground, bunny.position);
        let velocity = bunny.velocity() - Vec3::Y * (self.shared.gravity * elapsed);
        let passes = |_, next: &Node| next.centre.y < at.y;
        let (node, end) = ground.slide(bunny.node, at.xz(), velocity.xz() * self.horizon, passes);
        let to_floor = (ground.height(node, end) - at.y) / self.horizon;
        if velocity.y < 0.0 && to_floor * self.horizon > -0.05 {
            bunny.stance = Stance::HOPPING;
        }
        let rise = velocity.y.max(to_floor).clamp(-MAX_SPEED, MAX_SPEED);
        bunny.set_velocity(from_xz((end - at.xz()) / self.horizon).with_y(rise));
    }

    /// `seen` is where its neighbours see it.
    #[inline]
    fn roam(&self, bunny: &mut Agent, kind: &Kind, to_target: Vec2, seen: Vec3, elapsed: f32) {
        let scale = self.speed_scale(bunny);
        let (cruise, top) = (kind.cruise_speed * scale, kind.top_speed * scale);
        let push = self.contact(seen, kind.gait.height, Vec2::ZERO).push;
        let mut velocity = bunny.velocity().xz()
            + self.shared.attraction.pull(to_target) * elapsed
            + push * (20.0 * elapsed).min(2.0);
        if velocity.length_squared() < 0.25 * cruise * cruise {
            velocity += bunny.facing() * (cruise * elapsed);
        }
        let velocity = velocity.clamp_length_max(top);
        let (at, motion) = (bunny.position.xz(), velocity * self.horizon);
        let end = self.shared.ground.slide(bunny.node, at, motion, |_, _| false);
        let is_blocked = ((end.1 - at - motion) * motion.signum()).cmplt(Vec2::splat(-1e-3));
        if is_blocked.any() {
            let bounced = Vec2::select(is_blocked, -motion, motion);
            self.set_course(bunny, self.shared.ground.slide(bunny.node, at, bounced, |_, _| false), f32::MIN);
            let kept = bunny.velocity().xz().clamp_length_max(top);
            bunny.set_velocity(from_xz(kept).with_y(bunny.velocity().y));
        } else {
            bunny.set_velocity(from_xz(velocity).with_y(self.rise(bunny, end, f32::MIN)));
        }
        bunny.face(bunny.facing() + velocity * (10.0 * elapsed / top));
    }

    #[inline]
    fn hunt(&self, bunny: &mut Agent, kind: &Kind, to_target: Vec3, seen: Vec3, elapsed: f32) {
        let (ground, flow) = (self.shared.ground, self.shared.flow.at(bunny.node));
        let (toward, distance) = to_target.xz().normalize_and_length();
        let is_direct =
            !flow.distance.is_finite() || flow.distance < DIRECT_DISTANCE && to_target.y.abs() < 1.0;
        let is_open = flow.direction().dot(toward) > 0.8;
        let way = if bunny.mood == mood::STAMPEDING && is_open && to_target.y.abs() < 0.3 * distance {
            self.cut_off(bunny, flow.direction(), distance)
        } else if is_direct || distance < 20.0 && is_open {
            toward
        } else {
            flow.direction()
        };
        self.update_mood(bunny, kind, distance);
        let is_charging = mood::attacks(bunny.mood);
        if is_charging && distance < POUNCE_DISTANCE && self.pounce(bunny, kind, to_target) {
            return;
        }
        // No two neighbours are equally fast, so that a column spreads out.
        let pace = self.speed_scale(bunny) * (0.85 + f32::from(bunny.seed % 16) * 0.02);
        let least_speed = if bunny.mood == mood::STAMPEDING { self.shared.stampede_speed } else { 0.0 };
        let top_speed = pace * kind.charge_speed.max(least_speed);
        let speed = if is_charging {
            top_speed
        } else if kind.passive {
            ((distance - SHY_DISTANCE) * 0.5).clamp(-top_speed, top_speed.min(4.0 * GRAZING_SPEED))
        } else {
            pace * GRAZING_SPEED
        };
        let lured = self
            .shared
            .lures
            .iter()
            .map(|lure| self.shared.attraction.pull((lure - bunny.position).xz()))
            .sum::<Vec2>();
        let wanted = (way * speed + lured * LURE_PULL).clamp_length_max(top_speed);
        let contact = self.contact(seen, kind.gait.height, wanted.normalize_or_zero());
        // Slowing behind others keeps the pressure from adding up through a deep crowd.
        let free = wanted * (1.0 - contact.blockage * if is_charging { 2.5 } else { 12.0 }).max(0.0);
        let goal = free + contact.push * SEPARATION_SPEED.min(0.4 / self.horizon);
        let velocity =
            bunny.velocity().xz().lerp(goal, (AGILITY * elapsed).min(1.0)).clamp_length_max(MAX_SPEED);

        let is_route = |side: usize| is_charging && flow.direction().dot(SIDES[side].as_vec2()) > 0.7;
        let passes = |side, next: &Node| is_route(side) && next.centre.y < seen.y + 0.5;
        let end = ground.slide(bunny.node, bunny.position.xz(), velocity * self.horizon, passes);
        // A pile must not carry its bunnies over the head of a player who stands at its foot.
        let climbs = is_charging && (to_target.y > -1.0 || flow.distance > DIRECT_DISTANCE);
        let height = if climbs { self.climb(bunny, kind, end, is_route) } else { f32::MIN };
        self.set_course(bunny, end, height);
        bunny.face(bunny.facing() + (way * 0.5 + velocity / speed.abs().max(1.6)) * (6.0 * elapsed));
    }

    /// Bends a way toward where the player is heading. Some lead more than others, so a stampede fans out.
    #[inline]
    fn cut_off(&self, bunny: &Agent, way: Vec2, distance: f32) -> Vec2 {
        let Some(velocity) = self.shared.velocities.first() else { return way };
        let lead = MAX_LEAD * f32::from(bunny.seed >> 4) / 15.0 * (distance / DIRECT_DISTANCE).min(1.0);
        let across =
            (velocity.xz().reject_from_normalized(way) / self.shared.stampede_speed).clamp_length_max(1.0);
        (way + across * lead).normalize_or(way)
    }

    /// The height that a charger climbs to: that of a wall that it can get up, or else its place in a pile.
    #[inline]
    fn climb(
        &self,
        bunny: &Agent,
        kind: &Kind,
        (node, at): (u32, Vec2),
        is_route: impl Fn(usize) -> bool,
    ) -> f32 {
        let (piles, ledge) = (self.shared.piles, self.ledge(node, is_route));
        if piles.is_empty() && ledge.is_none() {
            return f32::MIN;
        }
        let floor = self.shared.ground.height(node, at);
        let on_this_floor = piles.iter().filter(|pile| pile.foot.y - floor < FLOOR_TOLERANCE);
        let depth = on_this_floor.map(|pile| pile.surface(at) - floor).fold(0.0, f32::max);
        // Half of them fill the pile, and they take turns.
        let layer = [1.0, 0.65, 1.0, 0.3][(usize::from(bunny.seed >> 4) + self.tick as usize / 200) % 4];
        let footing = floor + depth * layer;
        let Some(Ledge { side, top, is_door }) = ledge else { return footing };
        if top - footing <= kind.climb && !is_door {
            return top.max(footing);
        }
        let (foot, toward_wall) = (from_xz(at).with_y(floor), SIDES[side].as_vec2());
        let pile = Pile {
            foot,
            node,
            toward_wall,
            wall_height: (top - floor).clamp(0.0, MAX_WALL_HEIGHT),
            height: 0.01,
        };
        if !piles.iter().any(|other| other.covers(&pile)) {
            self.begun_pile.set(Some(pile));
        }
        footing
    }

    #[inline]
    fn update_mood(&self, bunny: &mut Agent, kind: &Kind, distance: f32) {
        if bunny.mood == mood::GRAZING && distance < ALARM_DISTANCE && !kind.passive {
            bunny.mood = mood::CHARGING;
        } else if bunny.mood == mood::CHARGING && distance > GIVE_UP_DISTANCE && !kind.relentless {
            bunny.mood = mood::GRAZING;
        }
        if kind.burrows && distance > 3.0 * POUNCE_DISTANCE {
            bunny.stance = if mood::attacks(bunny.mood) { Stance::BURROWED } else { Stance::HOPPING };
        }
    }

    /// A leap out of the ground, or at a player who is overhead. Returns whether it leaps.
    fn pounce(&self, bunny: &mut Agent, kind: &Kind, to_target: Vec3) -> bool {
        let is_its_turn = self.tick.wrapping_add(bunny.seed.into()).is_multiple_of(64);
        let is_overhead = (1.5..MAX_POUNCE_HEIGHT).contains(&to_target.y) && kind.pounces;
        let leaps = bunny.stance == Stance::BURROWED || is_overhead && is_its_turn;
        if leaps {
            let gravity = self.shared.gravity;
            let rise = (2.0 * gravity * to_target.y.clamp(1.5, MAX_POUNCE_HEIGHT)).sqrt();
            bunny.stance = Stance::TUMBLING;
            bunny.set_velocity((to_target * (0.6 * gravity / rise)).with_y(rise));
            self.fly(bunny, 0.0);
        }
        leaps
    }

    /// What its route climbs or is stopped by, from this node.
    #[inline]
    fn ledge(&self, node: u32, is_route: impl Fn(usize) -> bool) -> Option<Ledge> {
        let ground = self.shared.ground;
        let here = ground.nodes.get(node as usize).filter(|it| !it.is_open())?;
        let ledges = (0..SIDES.len()).filter(|&side| is_route(side)).filter_map(|side| {
            if let Some(gate) = ground.shut_gate(here, side) {
                let top = (gate.top - DOOR_CLEARANCE).max(here.centre.y + DOOR_CLEARANCE);
                return Some(Ledge { side, top, is_door: true });
            }
            let next = ground
                .nodes
                .get(here.links[side] as usize)
                .filter(|_| here.level_links & (1 << side) == 0)?;
            Some(Ledge { side, top: next.centre.y, is_door: false })
        });
        ledges.max_by(|a, b| a.top.total_cmp(&b.top))
    }

    #[inline]
    fn rise(&self, bunny: &Agent, (node, end): (u32, Vec2), ledge: f32) -> f32 {
        let height = self.shared.ground.height(node, end).max(ledge);
        ((height - bunny.position.y) / self.horizon).clamp(-CLIMB_SPEED, CLIMB_SPEED)
    }

    #[inline]
    fn set_course(&self, bunny: &mut Agent, end: (u32, Vec2), ledge: f32) {
        let velocity = (end.1 - bunny.position.xz()) / self.horizon;
        bunny.set_velocity(from_xz(velocity).with_y(self.rise(bunny, end, ledge)));
    }
}
