//! The navigation graph: nodes where a body can stand, joined by walks, drops, jumps and rides. Each edge
//! is validated by running the real character movement along it, so a level needs no prepared navmesh.

mod flood_fill;
mod nodes;
mod traversal;
pub mod trigger_checks;
mod volumes;

use flood_fill::FloodFill;
use glam::{IVec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;
use nodes::NodeGrid;
pub use nodes::{EdgeKind, NavEdge, NavNode};
use pathfinding::prelude::{astar, bfs_reach};
pub use traversal::{Leap, blocks, can_walk, has_footing, is_in_hurt_zone, is_trap};
pub use volumes::{STEERING_INTERVAL, boarding, steering_to};

use crate::level::{Level, Problem};

/// Edges are proved against dense meshes that have been simplified by this many metres.
const MESH_ERROR: f32 = 0.05;
/// What a ride costs in a path, and what crossing a trap does, as metres of walking.
const RIDE_COST: f32 = 8.0;
const TRAP_COST: f32 = 25.0;

pub struct NavGraph {
    pub nodes: Vec<NavNode>,
    grid: NodeGrid,
    /// The node under each of the level's starts.
    starts: Vec<Option<usize>>,
    open_positions: Vec<Vec3>,
    /// The nodes at the two ends of every edge that is a ride.
    rides: Vec<[usize; 2]>,
    /// By the index of each ride: the nodes at which it can end.
    landings: IndexMap<usize, Vec<usize>>,
    /// Whether the flood fill covered all reachable ground within its budgets.
    is_complete: bool,
}

/// Whether it is dry, and no mover comes near it.
fn is_fixed(node: &NavNode, level: &Level) -> bool {
    let body = level.body.at(node.position);
    level.triggers.water_surface(body.centre()).is_none()
        && !level.movers.iter().any(|it| it.path_bounds().intersects(body.bounds().grown(0.1)))
}

impl NavGraph {
    pub fn build(level: &Level) -> Self {
        let mut level = level.clone();
        level.collision = level.collision.simplified(MESH_ERROR).unwrap_or(level.collision);
        Self::build_unsimplified(&level)
    }

    pub fn build_unsimplified(level: &Level) -> Self {
        let level = &level.without_doors();
        let mut fill = FloodFill::new(level);
        let starts = fill.add_starts(level);
        fill.add_lifts();
        let is_complete = fill.run();
        fill.mark_doors();
        let rides = fill.nodes.iter().enumerate().flat_map(|(from, node)| {
            let rides = node
                .edges
                .iter()
                .filter(|edge| matches!(edge.kind, EdgeKind::Ride(_) | EdgeKind::Lift { .. }));
            rides.map(move |edge| [from, edge.to])
        });
        let rides = rides.collect();
        let mut navigation = Self {
            nodes: fill.nodes,
            grid: fill.grid,
            starts,
            rides,
            landings: fill.landings,
            open_positions: Vec::new(),
            is_complete,
        };
        let nodes = &navigation.nodes;
        let first_start = navigation.starts.iter().flatten().next().copied();
        let reached = navigation.reachable_from(first_start);
        let returning = navigation.able_to_reach(first_start);
        let reached = Vec::from_iter(
            reached.iter().zip(nodes).map(|(&is_reached, node)| is_reached && is_fixed(node, level)),
        );
        // Prefer open nodes with a path back. A first start on a ledge has few, so relax the conditions in
        // turn.
        let pick = |wanted: &dyn Fn(usize) -> bool| -> Vec<Vec3> {
            (0..nodes.len()).filter(|&i| reached[i] && wanted(i)).map(|i| nodes[i].position).collect()
        };
        let choices =
            [pick(&|i| returning[i] && nodes[i].is_open()), pick(&|i| nodes[i].is_open()), pick(&|_| true)];
        let enough = (choices[1].len() / 10).max(8);
        navigation.open_positions =
            choices.iter().find(|choice| choice.len() >= enough).unwrap_or(&choices[2]).clone();
        navigation
    }

    fn reachable<I: IntoIterator<Item = usize>>(
        &self,
        from: Option<usize>,
        next: impl Fn(usize) -> I,
    ) -> Vec<bool> {
        let mut seen = vec![false; self.nodes.len()];
        for node in from.into_iter().flat_map(|from| bfs_reach(from, |&node| next(node))) {
            seen[node] = true;
        }
        seen
    }

    fn reachable_from(&self, node: Option<usize>) -> Vec<bool> {
        self.reachable(node, |node| self.nodes[node].edges.iter().map(|edge| edge.to))
    }

    fn able_to_reach(&self, node: Option<usize>) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for edge in &node.edges {
                sources[edge.to].push(from);
            }
        }
        self.reachable(node, |node| sources[node].iter().copied())
    }

    pub fn landings_of(&self, ride: usize) -> impl Iterator<Item = Vec3> {
        self.landings.get(&ride).into_iter().flatten().map(|&node| self.nodes[node].position)
    }

    /// The distance between neighbouring nodes.
    pub fn spacing(&self) -> f32 {
        self.grid.spacing
    }

    /// Positions away from walls and drops, with paths both from and to the first start.
    pub fn open_positions(&self) -> &[Vec3] {
        &self.open_positions
    }

    /// Whether the ground is walkable for more than a cell on every side of `position`.
    pub fn is_interior(&self, position: Vec3) -> bool {
        let mut nodes = self.grid.in_cell(self.grid.cell_of(position)).iter().map(|&node| &self.nodes[node]);
        nodes.any(|node| {
            (node.position.y - position.y).abs() < 0.8
                && node.is_open()
                && node.edges.iter().all(|edge| self.nodes[edge.to].is_open())
        })
    }

    /// The nodes within `cells` of `position`, nearest first.
    pub fn nodes_near(&self, position: Vec3, cells: i32) -> Vec<usize> {
        let centre = self.grid.cell_of(position);
        let offsets = (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |z| IVec2::new(x, z)));
        let mut nodes: Vec<usize> =
            offsets.flat_map(|offset| self.grid.in_cell(centre + offset)).copied().collect();
        let distance =
            |&node: &usize| ((self.nodes[node].position - position) * Vec3::new(1.0, 2.0, 1.0)).length();
        nodes.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        nodes
    }

    /// A* pathfinding. Leaps and nodes beside a wall or a drop cost a little extra, and traps and
    /// `avoided` nodes a lot. It passes none of the `shut` doors.
    pub fn find_path(
        &self,
        from: usize,
        to: usize,
        avoided: &[usize],
        shut: &[usize],
    ) -> Option<Vec<NavEdge>> {
        let length =
            |a: usize, b: usize| (self.nodes[a].position - self.nodes[b].position).xz().abs().element_sum();
        let successors = |&node: &usize| {
            let edges = self.nodes[node]
                .edges
                .iter()
                .filter(|edge| edge.door.is_none_or(|door| !shut.contains(&door)));
            edges.map(move |edge| {
                let risk = if edge.kind == EdgeKind::Walk { 0.0 } else { 4.0 };
                let exposure = if self.nodes[edge.to].is_open() { 0.0 } else { 0.7 };
                let penalty = if avoided.contains(&edge.to) { 100.0 } else { 0.0 };
                let trap = if self.nodes[node].is_trap { TRAP_COST } else { 0.0 };
                let cost = match edge.kind {
                    EdgeKind::Ride(_) => RIDE_COST,
                    EdgeKind::Lift { .. } => RIDE_COST + length(node, edge.to),
                    _ => length(node, edge.to) + risk + exposure + trap,
                };
                (edge.to, (100.0 * (cost + penalty)) as u32)
            })
        };
        // A slight overestimate breaks ties in favour of the straight line to the goal.
        let estimate = |a: usize, b: usize| {
            100.0 * length(a, b) + 20.0 * self.nodes[a].position.distance(self.nodes[b].position)
        };
        // The way to a ride may lead away from the goal, so the one that ends nearest to it counts too.
        let ride = self.rides.iter().min_by(|a, b| estimate(a[1], to).total_cmp(&estimate(b[1], to)));
        let heuristic = |&node: &usize| {
            let by_ride = ride.map(|&[on, off]| estimate(node, on) + 100.0 * RIDE_COST + estimate(off, to));
            estimate(node, to).min(by_ride.unwrap_or(f32::INFINITY)) as u32
        };
        let (path, _) = astar(&from, successors, heuristic, |&node| node == to)?;
        path.windows(2)
            .map(|pair| self.nodes[pair[0]].edges.iter().find(|edge| edge.to == pair[1]).copied())
            .collect()
    }

    /// The warnings that `check` gives for starts that have no ground or are cut off from the first, for triggers that
    /// cannot work, and for a graph that stopped at its limit.
    pub fn problems(&self, level: &Level) -> Vec<Problem> {
        let first_start = self.starts.iter().flatten().next().copied();
        let reached = self.reachable_from(first_start);
        let returning = self.able_to_reach(first_start);
        let warnings = self.starts.iter().enumerate().filter_map(|(start, node)| {
            let (cause, help) = match *node {
                None => ("has no ground under it", "put it above a platform"),
                Some(node) if self.nodes[node].edges.is_empty() && self.is_complete => {
                    ("cannot be left", "give it room, or ground within a jump")
                }
                Some(_) if !self.is_complete => return None,
                Some(node) if !reached[node] => {
                    ("cannot be reached from the first start", "add steps or a bridge")
                }
                Some(node) if !returning[node] => {
                    ("cannot be left for the first start", "add steps or a bridge")
                }
                Some(_) => return None,
            };
            Some(level.start_warning(start, cause)?.help(help))
        });
        // Nobody expects bots to know all of a wide landscape, so long as its starts are joined.
        let is_joined = self.starts.iter().flatten().all(|&node| reached[node] && returning[node]);
        let limit = (!self.is_complete && (level.world.is_none() || !is_joined)).then(|| {
            let cause = format!("navigation stopped at its limit, after {} nodes", self.nodes.len());
            let help =
                "bots keep to the ground around the starts; make the level smaller or simpler for them";
            Problem::in_file(&level.file, cause).help(help).warning()
        });
        warnings.chain(trigger_checks::problems(level)).chain(limit).collect()
    }
}

#[cfg(test)]
mod tests;
