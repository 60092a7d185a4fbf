//! The flow field: at each node of the ground, the way to the nearest player.
//!
//! It is found by the fast marching method, which is Dijkstra's algorithm with distances that are Euclidean and not
//! along the grid. A sweep starts at the players, and takes several ticks. One that stops short keeps the field fresh
//! near them, and a slower one covers the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::ground::{Ground, Node, SIDES};

const NODES_PER_TICK: usize = 550;
/// In ticks. A near sweep stops after this long.
const NEAR_PERIOD: u32 = 16;
/// A far sweep goes on to its end, and starts no more often than this.
const FAR_PERIOD: u32 = 90;
/// No sweep takes this long.
const MAX_TICKS: u32 = 10_000;
/// A node beside a wall or in water costs this many times its width, and a climb this many times its height.
const EDGE_COST: f32 = 2.0;
const CLIMB_COST: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Flow {
    /// Along the ground, in metres. It is infinite where no sweep has reached.
    pub distance: f32,
    direction: [i8; 2],
    /// The sweep that set it.
    sweep: u16,
}

impl Flow {
    pub const NONE: Self = Self { distance: f32::INFINITY, direction: [0; 2], sweep: 0 };

    #[inline]
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.direction[0].into(), self.direction[1].into()) * (1.0 / 127.0)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct FlowField {
    near: Sweeps<NEAR_PERIOD, NEAR_PERIOD>,
    far: Sweeps<FAR_PERIOD, MAX_TICKS>,
}

impl FlowField {
    #[inline]
    pub fn at(&self, node: u32) -> Flow {
        self.near.at(node).or_else(|| self.far.at(node)).unwrap_or(Flow::NONE)
    }

    /// Whether there is a way from the node. On a bare floor there always is one.
    pub fn reaches(&self, node: u32) -> bool {
        self.far.flows.is_empty() || self.at(node).distance.is_finite()
    }

    /// Runs one tick's share of each sweep. `goals` count only when one starts.
    pub fn advance(&mut self, ground: &Ground, goals: &[Vec3]) {
        self.near.advance(ground, goals);
        self.far.advance(ground, goals);
    }

    /// Finishes a whole sweep at once.
    pub fn complete(&mut self, ground: &Ground, goals: &[Vec3]) {
        self.advance(ground, goals);
        while !self.far.front.is_empty() {
            self.far.advance(ground, goals);
        }
    }

    /// Recomputes what is not saved. `None` if what is saved does not fit this ground.
    pub fn rebuild(&mut self, ground: &Ground) -> Option<()> {
        self.near.rebuild(ground).and(self.far.rebuild(ground))
    }
}

/// Sweeps that each take from `MIN` to `MAX` ticks. Only the last two count, so they are saved as their goals, and run
/// again when they are restored.
#[derive(Default, Serialize, Deserialize)]
struct Sweeps<const MIN: u32, const MAX: u32> {
    #[serde(skip)]
    flows: Vec<Flow>,
    /// The bits of a distance, which sort as it does, and a node.
    #[serde(skip)]
    front: BinaryHeap<Reverse<(u32, u32)>>,
    /// The nodes from which the last sweep and this one started.
    goals: [Vec<u32>; 2],
    /// 0 before the first.
    sweep: u16,
    /// Since this sweep began.
    ticks: u32,
}

impl<const MIN: u32, const MAX: u32> Sweeps<MIN, MAX> {
    #[inline]
    fn at(&self, node: u32) -> Option<Flow> {
        self.flows
            .get(node as usize)
            .copied()
            .filter(|flow| flow.sweep != 0 && self.sweep.wrapping_sub(flow.sweep) <= 1)
    }

    fn advance(&mut self, ground: &Ground, goals: &[Vec3]) {
        let is_over = self.ticks >= if self.front.is_empty() { MIN } else { MAX };
        if (is_over || self.flows.is_empty()) && !ground.nodes.is_empty() {
            let goals = goals.iter().filter_map(|&goal| ground.node_under(goal)).collect();
            self.goals = [std::mem::take(&mut self.goals[1]), goals];
            if self.sweep == u16::MAX {
                // The numbers start again, so that no stale flow passes for a fresh one.
                (self.flows, self.goals[0], self.sweep) = Default::default();
            }
            (self.sweep, self.ticks) = (self.sweep + 1, 0);
            self.seed(ground, 1);
        }
        self.ticks = (self.ticks + 1).min(MAX);
        self.march(ground, NODES_PER_TICK);
    }

    fn rebuild(&mut self, ground: &Ground) -> Option<()> {
        let is_on_ground = self.goals.iter().flatten().all(|&goal| (goal as usize) < ground.nodes.len());
        (is_on_ground && self.ticks <= MAX).then_some(())?;
        if let current @ 1.. = self.sweep {
            for (sweep, goals, ticks) in [(current - 1, 0, MAX), (current, 1, self.ticks)] {
                self.sweep = sweep;
                self.seed(ground, goals);
                self.march(ground, ticks as usize * NODES_PER_TICK);
            }
        }
        Some(())
    }

    fn seed(&mut self, ground: &Ground, goals: usize) {
        self.flows.resize(ground.nodes.len(), Flow::NONE);
        self.front.clear();
        self.front.extend(self.goals[goals].iter().map(|&goal| Reverse((0, goal))));
    }

    /// Accepts up to `left` nodes.
    fn march(&mut self, ground: &Ground, mut left: usize) {
        while left > 0
            && let Some(Reverse((distance, node))) = self.front.pop()
        {
            if self.flows[node as usize].sweep != self.sweep {
                self.accept(ground, node, f32::from_bits(distance));
                left -= 1;
            }
        }
    }

    fn accept(&mut self, ground: &Ground, index: u32, distance: f32) {
        let node = &ground.nodes[index as usize];
        let direction = self.upwind(ground, node).1.normalize_or_zero() * 127.0;
        self.flows[index as usize] =
            Flow { distance, direction: direction.as_i8vec2().to_array(), sweep: self.sweep };
        for (side, link) in node.links.into_iter().enumerate() {
            let Some(other) = ground.nodes.get(link as usize) else { continue };
            if other.links[side ^ 2] == index && self.flows[link as usize].sweep != self.sweep {
                self.front.push(Reverse((self.upwind(ground, other).0.to_bits(), link)));
            }
        }
    }

    /// A node's distance and way down, from the neighbours that this sweep has accepted.
    fn upwind(&self, ground: &Ground, node: &Node) -> (f32, Vec2) {
        let through = |side: usize| {
            let (link, flow) = (node.links[side], self.at(node.links[side]).unwrap_or(Flow::NONE));
            let rise = match node.level_links & (1 << side) {
                _ if flow.sweep != self.sweep => f32::INFINITY,
                0 => (ground.nodes[link as usize].centre.y - node.centre.y).max(0.3),
                _ => 0.0,
            };
            (flow.distance + CLIMB_COST * rise, SIDES[side].as_vec2())
        };
        let nearer = |a: (f32, Vec2), b: (f32, Vec2)| if b.0 < a.0 { b } else { a };
        let (x, z) = (nearer(through(0), through(2)), nearer(through(1), through(3)));
        let (width, gap) = (
            ground.cell * if node.level_links == 0b1111 && !node.is_wet { 1.0 } else { EDGE_COST },
            x.0 - z.0,
        );
        if gap.abs() < width {
            let distance = 0.5 * (x.0 + z.0 + (2.0 * width * width - gap * gap).sqrt());
            (distance, x.1 * (distance - x.0) + z.1 * (distance - z.0))
        } else {
            let (distance, direction) = nearer(x, z);
            (distance + width, if distance.is_finite() { direction } else { Vec2::ZERO })
        }
    }
}
