//! Builds the graph, outward from the starts, cell by cell.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::nodes::{EdgeKind, NavEdge, NavNode, NodeGrid};
use super::traversal::{Leap, can_walk, floor_under, has_footing, walk_toward};
use crate::game::movement::{Body, CharacterController};
use crate::geom::{Aabb, flat, lifted};
use crate::level::{Level, Start};

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The flood stops at this many places, so that a huge level still loads quickly.
pub const MAX_PLACES: usize = 16_000;
/// The furthest, the highest and the deepest that a leap is tried, in metres.
const LEAP_REACH: f32 = 7.5;
const LEAP_RISE: f32 = 1.6;
const LEAP_DEPTH: f32 = 20.0;
/// Leaps are the costly part, so they have a budget of their own.
const MAX_LEAPS: usize = 6000;
/// So do the boxes and triangles met on the way, or dense models would make each place slow.
const MAX_PIECES: usize = 1_000_000;
/// Two places in one cell are at least this far apart in height.
const FLOOR_GAP: f32 = 0.9;

pub(super) struct FloodFill<'a> {
    pub nodes: Vec<NavNode>,
    pub grid: NodeGrid,
    controller: CharacterController<'a>,
    pen: Option<Aabb>,
    leaps: usize,
    pieces: usize,
}

/// What a walk to a neighbouring cell met.
#[derive(PartialEq)]
enum Side {
    Open,
    Wall,
    Edge,
}

impl<'a> FloodFill<'a> {
    pub fn new(level: &'a Level) -> Self {
        let spacing = (level.bounds.size().xz().element_product().sqrt() / 64.0).clamp(1.0, 2.0);
        Self {
            nodes: Vec::new(),
            grid: NodeGrid::new(spacing),
            controller: CharacterController::for_level(level),
            pen: level.world.as_ref().map(|world| world.pen()),
            leaps: 0,
            pieces: 0,
        }
    }

    /// Returns the node under each of the level's starts, if there is ground there.
    pub fn add_starts(&mut self, level: &Level) -> Vec<Option<usize>> {
        let add = |&Start { position, .. }| {
            let ground = self.controller.ground_below(position, position.y - level.fall_limit())?;
            Some(self.start_at(ground))
        };
        level.starts.iter().map(add).collect()
    }

    /// Expands the nodes breadth first, and returns whether it finished within its budgets.
    pub fn run(&mut self) -> bool {
        let mut next = 0;
        while next < self.nodes.len() && self.nodes.len() < MAX_PLACES && self.pieces < MAX_PIECES {
            self.spread_from(next);
            next += 1;
        }
        next == self.nodes.len() && self.leaps < MAX_LEAPS
    }

    fn position(&self, place: usize) -> Vec3 {
        self.nodes[place].position
    }

    fn centre(&self, cell: IVec2, height: f32) -> Vec3 {
        lifted(cell.as_vec2() * self.grid.spacing).with_y(height)
    }

    fn is_penned(&self, at: Vec3) -> bool {
        self.pen.is_none_or(|pen| at.xz().abs().max_element() < pen.max.x)
    }

    /// The place in the same cell and on the same floor.
    fn floor_at(&self, at: Vec3) -> Option<usize> {
        let mut places = self.grid.in_cell(self.grid.cell_of(at)).iter().copied();
        places.find(|&place| (self.position(place).y - at.y).abs() < FLOOR_GAP)
    }

    fn add(&mut self, position: Vec3) -> usize {
        let place = self.nodes.len();
        self.nodes.push(NavNode { position, edges: Vec::with_capacity(4) });
        self.grid.insert(place, position);
        place
    }

    /// Two starts in one cell may have a wall between them.
    fn start_at(&mut self, ground: Vec3) -> usize {
        let known =
            self.floor_at(ground).filter(|&known| can_walk(&self.controller, ground, self.position(known)));
        known.unwrap_or_else(|| self.add(ground))
    }

    fn link(&mut self, from: usize, to: usize, kind: EdgeKind) {
        let edges = &mut self.nodes[from].edges;
        if from != to && edges.iter().all(|link| link.to != to) {
            edges.push(NavEdge { to, kind });
        }
    }

    fn count_pieces_at(&mut self, feet: Vec3) {
        self.pieces +=
            self.controller.collision.count_pieces(self.controller.shape.at(feet).bounds().grown(0.3));
    }

    fn spread_from(&mut self, place: usize) {
        self.count_pieces_at(self.position(place));
        let sides = SIDES.map(|side| self.walk(place, side));
        for (i, side) in SIDES.into_iter().enumerate() {
            if sides[i] != Side::Open {
                self.leap(place, side);
            }
            if sides[i] == Side::Edge || sides[(i + 1) % 4] == Side::Edge {
                self.leap(place, side + SIDES[(i + 1) % 4]);
            }
        }
    }

    fn walk(&mut self, place: usize, side: IVec2) -> Side {
        let from = self.position(place);
        let cell = self.grid.cell_of(from) + side;
        let leads_there =
            |link: &NavEdge| link.kind == EdgeKind::Walk && self.grid.cell_of(self.position(link.to)) == cell;
        if self.nodes[place].edges.iter().any(leads_there) {
            return Side::Open;
        }
        let centre = self.centre(cell, from.y);
        let aside = lifted(side.perp().as_vec2()) * self.grid.spacing * 0.4;
        let mut failure = Side::Wall;
        // Aiming off centre finds a door or a plank that the grid does not line up with.
        for (attempt, goal) in [centre, centre + aside, centre - aside].into_iter().enumerate() {
            let mut walked = walk_toward(&self.controller, from, goal);
            let known = self.floor_at(walked.end).filter(|_| self.grid.cell_of(walked.end) == cell);
            if let Some(known) = known.filter(|&known| self.position(known).distance(walked.end) > 0.05) {
                walked = walk_toward(&self.controller, walked.end, self.position(known));
            }
            let has_arrived = match known {
                Some(known) => self.position(known).distance(walked.end) < 0.3,
                None => {
                    self.grid.cell_of(walked.end) == cell && has_footing(&self.controller, walked.end, 0.6)
                }
            };
            if has_arrived {
                let other = known.unwrap_or_else(|| self.add(walked.end));
                self.link(place, other, EdgeKind::Walk);
                self.link(other, place, EdgeKind::Walk);
                return Side::Open;
            }
            if attempt == 0 && (walked.at_edge || !has_footing(&self.controller, walked.end, 0.6)) {
                failure = Side::Edge;
            }
        }
        failure
    }

    /// Tries the first floor found along `direction`, and each later one that is higher than the last reached.
    fn leap(&mut self, place: usize, direction: IVec2) {
        let from = self.position(place);
        let (mut reached, mut failures) = (f32::NEG_INFINITY, 0);
        for step in 1.. {
            let above = self.centre(self.grid.cell_of(from) + direction * step, from.y + LEAP_RISE + 0.1);
            let is_in_reach = flat(above - from).length() <= LEAP_REACH && self.is_penned(above);
            if !is_in_reach
                || failures == 2
                || !self.controller.collision.is_clear(from.with_y(above.y), above)
            {
                return;
            }
            let Some(floor) =
                floor_under(&self.controller, above, LEAP_DEPTH).filter(|floor| floor.y > reached + 1.0)
            else {
                continue;
            };
            let known = self.floor_at(floor);
            let goal = known.map_or(floor, |known| self.position(known));
            if let Some(way) = self.way_to(from, goal) {
                let other = known.unwrap_or_else(|| self.add(goal));
                self.link(place, other, way);
                if goal.y > from.y - 1.0 {
                    return;
                }
                reached = goal.y;
            } else {
                failures += 1;
            }
        }
    }

    fn way_to(&mut self, from: Vec3, goal: Vec3) -> Option<EdgeKind> {
        let body = Body { position: from, velocity: Vec3::ZERO, on_ground: true };
        let can_drop = goal.y < from.y - self.controller.step_height && flat(goal - from).length() < 4.0;
        [EdgeKind::Drop, EdgeKind::Jump].into_iter().filter(|&way| can_drop || way == EdgeKind::Jump).find(
            |&way| {
                self.leaps += 1;
                for end in [from, goal] {
                    self.count_pieces_at(end);
                }
                self.leaps < MAX_LEAPS
                    && Leap { goal, jumps: way == EdgeKind::Jump }.succeeds(body, &self.controller)
            },
        )
    }
}
