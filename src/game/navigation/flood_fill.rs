//! Builds the navigation graph by a flood fill from the starts, cell by cell.

use glam::{IVec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;

use super::nodes::{EdgeKind, NavEdge, NavNode, NodeGrid};
use super::traversal::{
    Leap, blocks, can_walk, floor_under, has_footing, is_at_ride, is_deadly, is_trap, ride_landing,
    walk_toward,
};
use super::volumes::{boarding, landings};
use crate::game::movement::{BANK_HEIGHT, Body, CharacterController, is_swimming};
use crate::game::movers::mover_under;
use crate::game::triggers::exit_of;
use crate::geom::{Aabb, flat, from_xz};
use crate::level::{Level, MoverKind, Start};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The fill stops at this many nodes, so that a huge level still loads quickly.
pub const MAX_NODES: usize = 16_000;
/// The furthest, the highest and the deepest that a leap is tried, in metres.
const LEAP_REACH: f32 = 7.5;
const LEAP_RISE: f32 = 1.6;
const LEAP_DEPTH: f32 = 20.0;
/// Leaps are the costly part, so they have a budget of their own.
const MAX_LEAPS: usize = 6000;
/// The budget for boxes and triangles tested, without which dense models would make the fill slow.
const MAX_PRIMITIVES: usize = 1_000_000;
/// A swimmer tries this many heights, this many metres apart.
const MAX_SWIM_STEPS: u8 = 24;
const SWIM_STEP: f32 = 0.75;
const MAX_BOARDINGS: usize = 48;
/// How far from a lift its landing is, in metres.
const LANDING_DEPTH: f32 = 1.2;
/// Two nodes in one cell are at least this far apart in height.
const FLOOR_GAP: f32 = 0.9;

pub(super) struct FloodFill<'a> {
    pub nodes: Vec<NavNode>,
    pub grid: NodeGrid,
    level: &'a Level,
    controller: CharacterController<'a>,
    boundary: Option<Aabb>,
    /// The nodes at which each ride that has been tried can end, by its index.
    pub landings: IndexMap<usize, Vec<usize>>,
    /// How often each volume has been tried, from beside it and from further off.
    boardings: IndexMap<(usize, bool), usize>,
    leaps: usize,
    primitives: usize,
}

/// What a walk to a neighbouring cell met.
#[derive(PartialEq)]
enum Neighbour {
    Open,
    Wall,
    Drop,
}

impl<'a> FloodFill<'a> {
    pub fn new(level: &'a Level) -> Self {
        let spacing = (level.bounds.size().xz().element_product().sqrt() / 64.0).clamp(1.0, 2.0);
        Self {
            nodes: Vec::new(),
            grid: NodeGrid::new(spacing),
            level,
            controller: CharacterController::for_level(level),
            boundary: level.world.as_ref().map(|world| world.boundary()),
            landings: IndexMap::new(),
            boardings: IndexMap::new(),
            leaps: 0,
            primitives: 0,
        }
    }

    /// Returns the node under each of the level's starts, if there is ground there.
    pub fn add_starts(&mut self, level: &Level) -> Vec<Option<usize>> {
        let add = |&Start { position, .. }| {
            let ground = self.controller.ground_below(position, position.y - level.fall_limit())?;
            Some(self.node_on(ground))
        };
        level.starts.iter().map(add).collect()
    }

    /// Joins the middle of each lift to the floors that can be walked to from its far end.
    pub fn add_lifts(&mut self) {
        for (mover, lift) in self.level.movers.iter().enumerate().filter(|(_, it)| !it.is_door()) {
            let Some(middle) =
                self.controller.ground_below(lift.top() + Vec3::Y * 0.05, lift.bounds.size().y)
            else {
                continue;
            };
            let (hub, mut at_end) = (self.add_node(middle), self.level.clone());
            at_end.collision.place_mover(mover, Some(lift.travel));
            for side in SIDES.map(|side| from_xz(side.as_vec2())) {
                let (from, reach) =
                    (middle + lift.travel, lift.bounds.size().dot(side.abs()) / 2.0 + LANDING_DEPTH);
                let end =
                    walk_toward(&CharacterController::for_level(&at_end), from, from + side * reach).end;
                if flat(end - from).length() > reach - 0.3 && has_footing(&self.controller, end, 0.6) {
                    let landing = self.node_on(end);
                    self.add_edge(hub, landing, EdgeKind::Lift { mover, is_outbound: true });
                    if lift.kind == MoverKind::LoopingLift {
                        self.add_edge(landing, hub, EdgeKind::Lift { mover, is_outbound: false });
                    }
                }
            }
        }
    }

    /// Names the door that each edge may have to wait for.
    pub fn mark_doors(&mut self) {
        let doors = self.level.movers.iter().enumerate().filter(|(_, it)| it.is_door());
        let ends = Vec::from_iter(
            doors.flat_map(|(mover, it)| [it.bounds, it.bounds.shifted(it.travel)].map(|end| (mover, end))),
        );
        for from in 0..self.nodes.len() {
            let start = self.position(from);
            let near = Vec::from_iter(ends.iter().filter(|(_, door)| door.distance_to(start) < LEAP_REACH));
            for index in 0..self.nodes[from].edges.len() {
                let edge = self.nodes[from].edges[index];
                if matches!(edge.kind, EdgeKind::Walk | EdgeKind::Drop | EdgeKind::Jump | EdgeKind::Swim) {
                    let door = near
                        .iter()
                        .find(|(_, door)| blocks(*door, start, self.position(edge.to), &self.controller));
                    self.nodes[from].edges[index].door = door.map(|&&(mover, _)| mover);
                }
            }
        }
    }

    /// Expands the nodes breadth first, and returns whether it finished within its budgets.
    pub fn run(&mut self) -> bool {
        let mut next = 0;
        while next < self.nodes.len() && self.nodes.len() < MAX_NODES && self.primitives < MAX_PRIMITIVES {
            self.expand(next);
            next += 1;
        }
        next == self.nodes.len() && self.leaps < MAX_LEAPS
    }

    fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].position
    }

    fn centre(&self, cell: IVec2, height: f32) -> Vec3 {
        from_xz(cell.as_vec2() * self.grid.spacing).with_y(height)
    }

    fn is_within_boundary(&self, at: Vec3) -> bool {
        self.boundary.is_none_or(|boundary| at.xz().abs().max_element() < boundary.max.x)
    }

    /// The existing node in the same cell and on the same floor.
    fn node_at(&self, at: Vec3) -> Option<usize> {
        let mut nodes = self.grid.in_cell(self.grid.cell_of(at)).iter().copied();
        nodes.find(|&node| (self.position(node).y - at.y).abs() < FLOOR_GAP)
    }

    fn add_node(&mut self, position: Vec3) -> usize {
        let node = self.nodes.len();
        self.nodes.push(NavNode {
            position,
            edges: Vec::with_capacity(4),
            is_trap: is_trap(&self.controller, position),
            lift: mover_under(position, self.level),
        });
        self.grid.insert(node, position);
        node
    }

    /// Two points in one cell share a node only if no wall is between them.
    fn node_on(&mut self, ground: Vec3) -> usize {
        let existing = self
            .node_at(ground)
            .filter(|&existing| can_walk(&self.controller, ground, self.position(existing)));
        existing.unwrap_or_else(|| self.add_node(ground))
    }

    fn add_edge(&mut self, from: usize, to: usize, kind: EdgeKind) {
        let edges = &mut self.nodes[from].edges;
        if from != to && edges.iter().all(|edge| edge.to != to) {
            edges.push(NavEdge::new(to, kind));
        }
    }

    fn count_primitives_at(&mut self, feet: Vec3) {
        self.primitives +=
            self.controller.collision.count_primitives(self.controller.shape.at(feet).bounds().grown(0.3));
    }

    fn expand(&mut self, node: usize) {
        self.count_primitives_at(self.position(node));
        self.ride(node);
        let sides = SIDES.map(|side| self.walk(node, side));
        self.board_volumes(node, sides.contains(&Neighbour::Drop));
        for (i, side) in SIDES.into_iter().enumerate() {
            if sides[i] != Neighbour::Open {
                self.swim(node, side);
                self.leap(node, side);
            }
            if sides[i] == Neighbour::Drop || sides[(i + 1) % 4] == Neighbour::Drop {
                self.leap(node, side + SIDES[(i + 1) % 4]);
            }
        }
    }

    fn ride(&mut self, node: usize) {
        let from = self.position(node);
        for (index, ride) in
            self.controller.triggers.rides().enumerate().filter(|&(_, it)| is_at_ride(it, from))
        {
            self.add_ride(node, index, |controller| ride_landing(ride, controller).into_iter().collect());
        }
    }

    /// `landings` is asked only the first time.
    fn add_ride(
        &mut self,
        node: usize,
        index: usize,
        landings: impl FnOnce(&CharacterController) -> Vec<Vec3>,
    ) {
        if !self.landings.contains_key(&index) {
            let nodes = landings(&self.controller).into_iter().map(|ground| self.node_on(ground)).collect();
            self.landings.insert(index, nodes);
        }
        for landing in self.landings[&index].clone() {
            self.add_edge(node, landing, EdgeKind::Ride(index));
        }
    }

    fn board_volumes(&mut self, node: usize, is_at_edge: bool) {
        let (from, controller) = (self.position(node), self.controller);
        for (index, ride) in controller.triggers.rides().enumerate() {
            let Some(volume) = ride.volume else { continue };
            let offset = volume.bounds().nearest_point(from) - from;
            let is_beside =
                flat(offset).length() < controller.shape.radius + 1.2 * self.grid.spacing && offset.y > -1.0;
            let is_in_reach = (is_beside || is_at_edge && flat(offset).length() < LEAP_REACH)
                && (-LEAP_DEPTH..LEAP_RISE + controller.shape.height).contains(&offset.y)
                && controller.collision.is_passable(from + Vec3::Y, from + flat(offset) * 0.8 + Vec3::Y);
            let tries = self.boardings.entry((index, is_beside)).or_default();
            if !is_in_reach || *tries == MAX_BOARDINGS {
                continue;
            }
            *tries += 1;
            let standing = Body { position: from, velocity: Vec3::ZERO, on_ground: true };
            let Some((_, touching)) = boarding(volume, standing, &controller) else { continue };
            let teleporter = index.checked_sub(controller.triggers.pads.len());
            let leaving =
                teleporter.map(|it| exit_of(&controller.triggers.teleporters[it], touching, &controller).0);
            self.add_ride(node, index, |controller| landings(leaving.unwrap_or(touching), controller));
        }
    }

    fn walk(&mut self, node: usize, side: IVec2) -> Neighbour {
        let from = self.position(node);
        let cell = self.grid.cell_of(from) + side;
        let leads_there =
            |edge: &NavEdge| edge.kind == EdgeKind::Walk && self.grid.cell_of(self.position(edge.to)) == cell;
        if self.nodes[node].edges.iter().any(leads_there) {
            return Neighbour::Open;
        }
        let centre = self.centre(cell, from.y);
        let aside = from_xz(side.perp().as_vec2()) * self.grid.spacing * 0.4;
        let mut failure = Neighbour::Wall;
        // Aiming off centre finds a door or a plank that the grid does not line up with.
        for (attempt, goal) in [centre, centre + aside, centre - aside].into_iter().enumerate() {
            let mut walked = walk_toward(&self.controller, from, goal);
            let existing = self.node_at(walked.end).filter(|_| self.grid.cell_of(walked.end) == cell);
            if let Some(existing) =
                existing.filter(|&existing| self.position(existing).distance(walked.end) > 0.05)
            {
                walked = walk_toward(&self.controller, walked.end, self.position(existing));
            }
            let has_arrived = match existing {
                Some(existing) => self.position(existing).distance(walked.end) < 0.3,
                None => {
                    self.grid.cell_of(walked.end) == cell && has_footing(&self.controller, walked.end, 0.6)
                }
            };
            if has_arrived {
                let other = existing.unwrap_or_else(|| self.add_node(walked.end));
                self.add_edge(node, other, EdgeKind::Walk);
                self.add_edge(other, node, EdgeKind::Walk);
                return Neighbour::Open;
            }
            if attempt == 0 && (walked.at_edge || !has_footing(&self.controller, walked.end, 0.6)) {
                failure = Neighbour::Drop;
            }
        }
        failure
    }

    /// Joins a node under water to the floors under water that it can swim to, in the next cell or the one after.
    fn swim(&mut self, node: usize, side: IVec2) {
        let (from, controller) = (self.position(node), self.controller);
        let is_clear = |from: Vec3, to: Vec3| {
            controller.collision.sweep(controller.shape.at(from).core(), to - from).is_none()
        };
        let heights = (0..MAX_SWIM_STEPS).map(|step| from + Vec3::Y * (0.05 + SWIM_STEP * f32::from(step)));
        let mut reached = f32::NEG_INFINITY;
        for over in heights.take_while(|&at| is_swimming(at, &controller) && is_clear(from, at)) {
            let cells = [1, 2].map(|step| self.centre(self.grid.cell_of(from) + side * step, over.y));
            let mut floors = cells
                .into_iter()
                .filter(|&at| self.is_within_boundary(at) && is_clear(over, at))
                .filter_map(|at| {
                    controller
                        .ground_below(at, LEAP_DEPTH)
                        .filter(|&it| is_swimming(it, &controller) && !is_deadly(&controller, it))
                });
            if let Some(floor) = floors.find(|floor| floor.y > reached + FLOOR_GAP) {
                let other = self.node_at(floor).unwrap_or_else(|| self.add_node(floor));
                self.add_edge(node, other, EdgeKind::Swim);
                self.add_edge(other, node, EdgeKind::Swim);
                reached = floor.y;
            }
        }
    }

    /// Adds a leap to the first floor along `direction`, and to each later one that is higher than the last
    /// reached.
    fn leap(&mut self, node: usize, direction: IVec2) {
        let from = self.position(node);
        let (mut reached, mut failures) = (f32::NEG_INFINITY, 0);
        // A swimmer leaps from the surface.
        let bank =
            self.level.triggers.water_surface(from + Vec3::Y * 0.1).map_or(f32::MIN, |it| it + BANK_HEIGHT);
        for step in 1.. {
            let above =
                self.centre(self.grid.cell_of(from) + direction * step, bank.max(from.y + LEAP_RISE + 0.1));
            let is_in_reach = flat(above - from).length() <= LEAP_REACH && self.is_within_boundary(above);
            if !is_in_reach
                || failures == 2
                || !self.controller.collision.is_passable(from.with_y(above.y), above)
            {
                return;
            }
            let Some(floor) =
                floor_under(&self.controller, above, LEAP_DEPTH).filter(|floor| floor.y > reached + 1.0)
            else {
                continue;
            };
            let existing = self.node_at(floor);
            let goal = existing.map_or(floor, |existing| self.position(existing));
            if let Some(kind) = self.leap_kind(from, goal) {
                let other = existing.unwrap_or_else(|| self.add_node(goal));
                self.add_edge(node, other, kind);
                if goal.y > from.y - 1.0 {
                    return;
                }
                reached = goal.y;
            } else {
                failures += 1;
            }
        }
    }

    fn leap_kind(&mut self, from: Vec3, goal: Vec3) -> Option<EdgeKind> {
        let body = Body { position: from, velocity: Vec3::ZERO, on_ground: true };
        let can_drop = goal.y < from.y - self.controller.step_height && flat(goal - from).length() < 4.0;
        [EdgeKind::Drop, EdgeKind::Jump].into_iter().filter(|&kind| can_drop || kind == EdgeKind::Jump).find(
            |&kind| {
                self.leaps += 1;
                for end in [from, goal] {
                    self.count_primitives_at(end);
                }
                self.leaps < MAX_LEAPS
                    && Leap { goal, jumps: kind == EdgeKind::Jump }.succeeds(body, &self.controller)
            },
        )
    }
}
