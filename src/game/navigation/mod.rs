//! Where a body can go in a level, found by trying: a graph of places joined by walks, drops and jumps.

mod flood_fill;
mod nodes;
mod traversal;

use flood_fill::FloodFill;
use glam::{IVec2, Vec3, Vec3Swizzles};
use nodes::NodeGrid;
pub use nodes::{EdgeKind, NavEdge, NavNode};
use pathfinding::prelude::{astar, bfs_reach};
pub use traversal::{Leap, can_walk, has_footing};

use crate::level::{Level, Problem};

pub struct NavGraph {
    pub nodes: Vec<NavNode>,
    grid: NodeGrid,
    /// For each of the level's starts, the place under it.
    starts: Vec<Option<usize>>,
    open_places: Vec<Vec3>,
    /// Whether the flood ended by itself rather than at its budget.
    is_complete: bool,
}

impl NavGraph {
    pub fn build(level: &Level) -> Self {
        let mut fill = FloodFill::new(level);
        let starts = fill.add_starts(level);
        let is_complete = fill.run();
        let mut navigation =
            Self { nodes: fill.nodes, grid: fill.grid, starts, open_places: Vec::new(), is_complete };
        let places = &navigation.nodes;
        let home = navigation.starts.iter().flatten().next().copied();
        let reached = navigation.reached_from(home);
        let returning = navigation.leading_to(home);
        // A first start on a ledge cannot be returned to, and then all that it reaches will do.
        let pick = |wanted: &dyn Fn(usize) -> bool| -> Vec<Vec3> {
            (0..places.len()).filter(|&i| reached[i] && wanted(i)).map(|i| places[i].position).collect()
        };
        let choices =
            [pick(&|i| returning[i] && places[i].is_open()), pick(&|i| places[i].is_open()), pick(&|_| true)];
        let enough = (choices[1].len() / 10).max(8);
        navigation.open_places =
            choices.iter().find(|choice| choice.len() >= enough).unwrap_or(&choices[2]).clone();
        navigation
    }

    fn flooded<I: IntoIterator<Item = usize>>(
        &self,
        from: Option<usize>,
        next: impl Fn(usize) -> I,
    ) -> Vec<bool> {
        let mut seen = vec![false; self.nodes.len()];
        for place in from.into_iter().flat_map(|from| bfs_reach(from, |&place| next(place))) {
            seen[place] = true;
        }
        seen
    }

    fn reached_from(&self, place: Option<usize>) -> Vec<bool> {
        self.flooded(place, |place| self.nodes[place].edges.iter().map(|link| link.to))
    }

    fn leading_to(&self, place: Option<usize>) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, place) in self.nodes.iter().enumerate() {
            for link in &place.edges {
                sources[link.to].push(from);
            }
        }
        self.flooded(place, |place| sources[place].iter().copied())
    }

    /// The distance between neighbouring nodes.
    pub fn spacing(&self) -> f32 {
        self.grid.spacing
    }

    /// Ground away from walls and edges, that can be reached from the first start and left again.
    pub fn open_places(&self) -> &[Vec3] {
        &self.open_places
    }

    /// Whether there is level going for more than a cell on every side of `position`.
    pub fn is_inland(&self, position: Vec3) -> bool {
        let mut places =
            self.grid.in_cell(self.grid.cell_of(position)).iter().map(|&place| &self.nodes[place]);
        places.any(|place| {
            (place.position.y - position.y).abs() < 0.8
                && place.is_open()
                && place.edges.iter().all(|link| self.nodes[link.to].is_open())
        })
    }

    /// The places in the cells around `position`, nearest first.
    pub fn around(&self, position: Vec3, cells: i32) -> Vec<usize> {
        let centre = self.grid.cell_of(position);
        let offsets = (-cells..=cells).flat_map(|x| (-cells..=cells).map(move |z| IVec2::new(x, z)));
        let mut places: Vec<usize> =
            offsets.flat_map(|offset| self.grid.in_cell(centre + offset)).copied().collect();
        let distance =
            |&place: &usize| ((self.nodes[place].position - position) * Vec3::new(1.0, 2.0, 1.0)).length();
        places.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        places
    }

    /// The edges to follow. A route keeps off edges and jumps where that costs little, and goes well out of
    /// its way to keep clear of the `shunned` places.
    pub fn route(&self, from: usize, to: usize, shunned: &[usize]) -> Option<Vec<NavEdge>> {
        let length =
            |a: usize, b: usize| (self.nodes[a].position - self.nodes[b].position).xz().abs().element_sum();
        let onward = |&place: &usize| {
            self.nodes[place].edges.iter().map(move |link| {
                let risk = if link.kind == EdgeKind::Walk { 0.0 } else { 4.0 };
                let edge = if self.nodes[link.to].is_open() { 0.0 } else { 0.7 };
                let dread = if shunned.contains(&link.to) { 100.0 } else { 0.0 };
                (link.to, (100.0 * (length(place, link.to) + risk + edge + dread)) as u32)
            })
        };
        // Overestimating a little makes the search head for the goal along the straight line.
        let guess = |&place: &usize| {
            (100.0 * length(place, to) + 20.0 * self.nodes[place].position.distance(self.nodes[to].position))
                as u32
        };
        let (path, _) = astar(&from, onward, guess, |&place| place == to)?;
        path.windows(2)
            .map(|pair| self.nodes[pair[0]].edges.iter().find(|link| link.to == pair[1]).copied())
            .collect()
    }

    /// Warnings of starts that are over nothing, or cut off from the first.
    pub fn problems(&self, level: &Level) -> Vec<Problem> {
        let home = self.starts.iter().flatten().next().copied();
        let reached = self.reached_from(home);
        let returning = self.leading_to(home);
        let judged = level.starts.iter().zip(&self.starts).filter_map(|(start, place)| {
            let (fault, help) = match *place {
                None => ("has no ground under it", "put it above a platform"),
                Some(place) if self.nodes[place].edges.is_empty() && self.is_complete => {
                    ("cannot be left", "give it room, or ground within a jump")
                }
                Some(_) if !self.is_complete => return None,
                Some(place) if !reached[place] => {
                    ("cannot be reached from the first start", "add steps or a bridge")
                }
                Some(place) if !returning[place] => {
                    ("cannot be left for the first start", "add steps or a bridge")
                }
                Some(_) => return None,
            };
            Some(level.line(start.line)?.error("", format!("this start {fault}")).help(help).warning())
        });
        judged.collect()
    }
}

#[cfg(test)]
mod tests;
