//! Piles of bunnies against a wall that is in their way. A pile is a ramp whose height follows from how many press
//! on it, and chargers run up it until they spill over the top.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::flow_field::FlowField;
use super::ground::{Ground, Node, SIDES};
use super::mood;
use crate::game::TICK;
use crate::geom::{Aabb, Agent, CrowdTiles, is_sane};

const MAX_PILES: usize = 48;
// In metres and seconds.
/// A pile is level for this far to each side, along its wall.
const HALF_WIDTH: f32 = 3.0;
/// A bunny that is further below its foot is on another floor.
pub const FLOOR_TOLERANCE: f32 = 3.0;
pub const MAX_WALL_HEIGHT: f32 = 99.0;
/// A pile that is this high presses on its door.
const PRESSING_HEIGHT: f32 = 0.5;
const SLOPE: f32 = 0.9;
/// A pile of `n` bunnies is this many times the root of `n` high.
const HEIGHT_PER_ROOT: f32 = 0.6;
const GROWTH_SPEED: f32 = 0.7;
const SLUMP_SPEED: f32 = 5.0;
/// Its bunnies are counted once in this many ticks.
const COUNT_PERIOD: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pile {
    /// At the foot of the wall.
    pub foot: Vec3,
    pub node: u32,
    /// It has a length of 1, and points into the wall.
    pub toward_wall: Vec2,
    pub wall_height: f32,
    pub height: f32,
}

impl Pile {
    /// The metres from a point to the pile's ridge. `None` behind the wall.
    #[inline]
    fn distance_to(&self, at: Vec2) -> Option<f32> {
        let offset = at - self.foot.xz();
        let (depth, sideways) = (-offset.dot(self.toward_wall), offset.perp_dot(self.toward_wall).abs());
        (depth > -0.6).then(|| Vec2::new(depth, sideways - HALF_WIDTH).max(Vec2::ZERO).length())
    }

    /// The height in the world of its surface over a point, which may be under the ground.
    #[inline]
    pub fn surface(&self, at: Vec2) -> f32 {
        self.distance_to(at).map_or(f32::MIN, |distance| self.foot.y + self.height - SLOPE * distance)
    }

    /// Whether another that began there would only repeat this one.
    pub fn covers(&self, other: &Self) -> bool {
        self.toward_wall == other.toward_wall
            && (self.foot.y - other.foot.y).abs() < 2.0
            && self.distance_to(other.foot.xz()).is_some_and(|distance| distance < 0.5)
    }

    /// No part of it is further from its foot.
    pub fn radius(&self) -> f32 {
        HALF_WIDTH + 1.0 + self.height / SLOPE
    }

    /// Its node, and the side of that on which its wall is.
    fn link<'a>(&self, ground: &'a Ground) -> Option<(&'a Node, usize)> {
        Some((
            ground.nodes.get(self.node as usize)?,
            SIDES.iter().position(|side| side.as_vec2() == self.toward_wall)?,
        ))
    }

    /// One at a door that has opened has none.
    fn has_wall(&self, ground: &Ground) -> bool {
        self.link(ground).is_some_and(|(node, side)| {
            node.level_links & (1 << side) == 0 || ground.shut_gate(node, side).is_some()
        })
    }

    fn count(&self, tiles: &CrowdTiles) -> usize {
        let presses = |bunny: &Agent| {
            mood::attacks(bunny.mood)
                && bunny.position.y > self.foot.y - FLOOR_TOLERANCE
                && self.distance_to(bunny.position.xz()).is_some_and(|it| it < 3.0 + self.height / SLOPE)
        };
        tiles
            .near(Aabb::centred(self.foot, Vec3::splat(self.radius())))
            .filter(|(_, bunny)| presses(bunny))
            .count()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Piles(pub Vec<Pile>);

impl Piles {
    /// Runs one tick. `begun` are the places where chargers have met a wall with no pile.
    pub fn advance(&mut self, begun: &[Pile], tiles: &CrowdTiles, flow: &FlowField, ground: &Ground) {
        if tiles.tick.is_multiple_of(COUNT_PERIOD) {
            let seconds = COUNT_PERIOD as f32 * TICK;
            for pile in &mut self.0 {
                let is_on_route = flow.at(pile.node).direction().dot(pile.toward_wall) > 0.5;
                let count = if is_on_route && pile.has_wall(ground) { pile.count(tiles) } else { 0 };
                let wanted = (HEIGHT_PER_ROOT * (count as f32).sqrt()).min(pile.wall_height);
                pile.height += (wanted - pile.height).clamp(-SLUMP_SPEED * seconds, GROWTH_SPEED * seconds);
            }
            self.0.retain(|pile| pile.height > 0.0);
        }
        for pile in begun {
            if self.0.len() < MAX_PILES && !self.0.iter().any(|other| other.covers(pile)) {
                self.0.push(*pile);
            }
        }
    }

    /// The indices of the movers that a pile presses on.
    pub fn besieged_doors(&self, ground: &Ground) -> Vec<usize> {
        let links =
            self.0.iter().filter(|pile| pile.height > PRESSING_HEIGHT).filter_map(|pile| pile.link(ground));
        links.filter_map(|(node, side)| Some(ground.shut_gate(node, side)?.mover.into())).collect()
    }

    /// Whether the rules can work with them, after they have been received.
    pub fn is_valid(&self) -> bool {
        let is_valid = |pile: &Pile| {
            is_sane(pile.foot)
                && pile.toward_wall.length() < 1.01
                && [pile.height, pile.wall_height].iter().all(|height| (0.0..100.0).contains(height))
        };
        self.0.len() <= MAX_PILES && self.0.iter().all(is_valid)
    }
}
