//! How a bot in Horde gets round what is too wide to steer round, such as a town's wall or a ridge.

use glam::{IVec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::astar;

use super::horde_routes::Errand;
use crate::game::crowd::{Ground, Place};
use crate::game::{PlayerView, ticks};
use crate::geom::flat;

/// The search goes in strides of this many cells, and so misses a narrower gap.
const STRIDE: f32 = 4.0;
const MAX_STRIDES: u32 = 3000;
/// Steering finds a way that is longer than the direct one by fewer metres than this.
const MIN_DETOUR: f32 = 16.0;
/// It heads for a point at most this many strides along its route.
const LOOK_AHEAD: usize = 8;
const TICKS_BETWEEN_SEARCHES: u32 = ticks(2.0);
/// Each bot waits this many ticks more than the one before, so that their searches seldom fall in one tick.
const STAGGER: u32 = 13;

#[derive(Default)]
pub struct Detour {
    /// It is empty while steering will do.
    route: Vec<Vec3>,
    next_search: u32,
}

impl Detour {
    /// Moves an errand to the next turn on the way to it, if that is a long way round.
    pub fn redirect(&mut self, errand: &mut Errand, me: &PlayerView, tick: u32, ground: &Ground) {
        let (feet, interval) = (me.position, TICKS_BETWEEN_SEARCHES + STAGGER * u32::from(me.id));
        let is_far = flat(errand.at - feet).length() > errand.distance;
        let ends = ground.place_under(feet).zip(ground.place_under(errand.at));
        let Some((from, to)) = ends.filter(|&(from, to)| is_far && !is_direct(from, to.1, ground)) else {
            return self.route.clear();
        };
        // A new run starts its ticks again.
        if !(tick + 1..=tick + interval).contains(&self.next_search) {
            self.next_search = tick + interval;
            // Once it has set out, it goes on while what is left of the detour shrinks.
            let is_needed = |extra: f32| extra > MIN_DETOUR || !self.route.is_empty();
            self.route = search(from, to.1, ground).filter(|it| is_needed(it.1)).unwrap_or_default().0;
        }
        let gap = |index: &usize| self.route[*index].distance(from.1);
        let nearest = (0..self.route.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        let ahead = self.route[nearest..].iter().take(LOOK_AHEAD);
        if let Some(&turn) = ahead.rev().find(|&&at| is_direct(from, at, ground)) {
            (errand.at, errand.distance) = (turn, 0.0);
        }
    }
}

fn is_direct((node, from): Place, to: Vec3, ground: &Ground) -> bool {
    ground.walk(node, from, (to - from).xz()).1.distance(to) < ground.cell
}

/// A* over the ground. Returns the route, and by how many metres it is longer than one over open ground.
fn search(from: Place, to: Vec3, ground: &Ground) -> Option<(Vec<Vec3>, f32)> {
    let (stride, mut budget) = (STRIDE * ground.cell, MAX_STRIDES);
    ground.nodes.get(from.0 as usize)?;
    let place = |node: u32| (node, ground.nodes[node as usize].centre);
    // Costs are in centimetres, by the octile distance.
    let cost = |offset: Vec3| {
        let sides = offset.xz().abs();
        (100.0 * sides.max_element() + 41.0 * sides.min_element()) as u32
    };
    let strides = |&node: &u32| {
        budget = budget.saturating_sub(1);
        let ways = (0..9).map(|i| IVec2::new(i % 3 - 1, i / 3 - 1).as_vec2() * stride);
        let ends = ways.filter(|_| budget > 0).filter_map(|way| {
            let (at, (end, reached)) = (place(node).1, ground.walk(node, place(node).1, way));
            ((reached - at).xz().distance(way) < 0.5 * ground.cell).then(|| (end, cost(place(end).1 - at)))
        });
        Vec::from_iter(ends)
    };
    let is_there =
        |&node: &u32| place(node).1.distance(to) < 2.0 * stride && is_direct(place(node), to, ground);
    let (nodes, length) = astar(&from.0, strides, |&node| cost(to - place(node).1), is_there)?;
    let route = Vec::from_iter(nodes.into_iter().map(|node| place(node).1));
    let extra = length.saturating_sub(cost(*route.last()? - route[0]));
    Some((route, extra as f32 / 100.0))
}
