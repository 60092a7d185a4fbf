//! The nodes and edges of the navigation graph, and the spatial hash that finds nodes by position.

use glam::{IVec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    Walk,
    Drop,
    Jump,
    /// Between two floors that are under water, by rising or sinking until the way is clear.
    Swim,
    /// By a pad or a teleporter: its index among the level's rides.
    Ride(usize),
    /// Between the middle of a lift at rest and a floor beside its far end.
    Lift {
        mover: usize,
        is_outbound: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct NavEdge {
    pub to: usize,
    pub kind: EdgeKind,
    /// The mover that is in its way at one end of its path.
    pub door: Option<usize>,
}

impl NavEdge {
    pub fn new(to: usize, kind: EdgeKind) -> Self {
        Self { to, kind, door: None }
    }
}

pub struct NavNode {
    pub position: Vec3,
    pub edges: Vec<NavEdge>,
    /// Whether a hurt zone or a ride is in the way of one who walks through.
    pub is_trap: bool,
    /// The lift that it stands on, while that is at rest.
    pub lift: Option<usize>,
}

impl NavNode {
    /// Whether it has walk edges on all four sides.
    #[inline]
    pub(super) fn is_open(&self) -> bool {
        self.edges.iter().filter(|edge| edge.kind == EdgeKind::Walk).count() >= 4
    }
}

/// A sparse uniform grid over X and Z. A cell holds one node on each floor.
pub(super) struct NodeGrid {
    /// The side of a cell.
    pub spacing: f32,
    cells: IndexMap<[i32; 2], Vec<usize>>,
}

impl NodeGrid {
    pub fn new(spacing: f32) -> Self {
        Self { spacing, cells: IndexMap::new() }
    }

    pub fn cell_of(&self, position: Vec3) -> IVec2 {
        (position.xz() / self.spacing).round().as_ivec2()
    }

    pub fn in_cell(&self, cell: IVec2) -> &[usize] {
        self.cells.get(&cell.to_array()).map_or(&[], Vec::as_slice)
    }

    pub fn insert(&mut self, node: usize, position: Vec3) {
        self.cells.entry(self.cell_of(position).to_array()).or_default().push(node);
    }
}
