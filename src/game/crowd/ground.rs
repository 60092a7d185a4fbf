//! The ground that a crowd walks on: a grid with a node on each floor of each cell, found once by rays. Bunnies
//! follow its links, and never meet a triangle.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::game::Random;
use crate::geom::{Aabb, CollisionWorld, Cylinder, Hit, Ray, from_xz};
use crate::level::{Level, Mover};

/// A side's index is its axis, plus 2 if it is the negative one.
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
pub const NO_NODE: u32 = u32::MAX;
const NO_GATE: u16 = u16::MAX;
/// The flood fill stops at this many nodes, and this many metres from the first start along X or Z.
const MAX_NODES: usize = 1 << 18;
const MAX_REACH: f32 = 512.0;
/// A level narrower than this has cells of half a metre, and any other of one.
const SMALL_LEVEL: f32 = 100.0;
/// In metres. A bunny hops up or down this far freely. It climbs or drops further only on its way to a player.
const HOP: f32 = 1.2;
const MAX_CLIMB: f32 = 12.0;
const MAX_SHAFT: f32 = 90.0;
/// How deep a swimming bunny's feet are.
const DRAUGHT: f32 = 0.35;
const GRAZE: f32 = 0.01;
const MIN_NORMAL_Y: f32 = 0.5;
/// Two nodes in one cell are at least this far apart in height.
const FLOOR_GAP: f32 = 0.9;
/// A bunny that has cut a corner is moved out of the wall by this many metres in each move.
const CREEP: f32 = 0.03;
/// The cells that are searched for ground beside a point lie up to this many from its own.
const SEARCH_CELLS: i32 = 2;
/// A line from a node starts this many metres above it, to clear bumps in the floor.
const NODE_CLEARANCE: f32 = 0.3;

/// A node, and a position in it.
pub type Place = (u32, Vec3);

#[derive(Clone, Copy)]
pub struct Node {
    pub centre: Vec3,
    /// The rise for each metre along X and Z.
    slope: Vec2,
    pub links: [u32; 4],
    /// A bit for each link that is within a hop in height.
    pub level_links: u8,
    /// On water, it floats just under the surface.
    pub is_wet: bool,
    /// If a door can close any of its links: an index into the ground's `gates`.
    gate: u16,
}

impl Node {
    /// Whether nothing is ever in the way on any side.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.level_links == 0b1111 && self.gate == NO_GATE
    }
}

/// A link that a door can close.
struct Doorway {
    gate: u16,
    side: usize,
    mover: usize,
    /// What a bunny passes through, from its node on.
    passage: [Vec3; 2],
}

/// The links of one node that are closed now.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    /// A bit for each.
    shut_links: u8,
    pub mover: u8,
    /// Of the door.
    pub top: f32,
}

/// A copy is cheap.
#[derive(Clone)]
pub struct Ground {
    /// Bunnies stay within its horizontal extent.
    pub bounds: Aabb,
    /// Sorted by cell. There are none on a bare floor, where nothing is in the way.
    pub nodes: Arc<[Node]>,
    pub cell: f32,
    size: IVec2,
    /// Where each cell's nodes start, with the total at the end.
    starts: Arc<[u32]>,
    /// The nodes that can be reached from a start with no climb, which is where bunnies appear.
    lowland: Arc<[u32]>,
    doorways: Arc<[Doorway]>,
    gates: Vec<Gate>,
}

impl Ground {
    pub fn build(level: &Level) -> Self {
        let level = &level.without_doors();
        let mut ground = Self {
            bounds: Aabb::EMPTY,
            nodes: Arc::default(),
            cell: 1.0,
            size: IVec2::ZERO,
            starts: [0].into(),
            lowland: Arc::default(),
            doorways: Arc::default(),
            gates: Vec::new(),
        };
        if let Some(floor) = level.bare_floor().filter(|floor| floor.max.x <= 4.0 * MAX_REACH) {
            let half = (floor.max.x - 0.45).max(0.0);
            return Self { bounds: Aabb::centred(Vec3::ZERO, Vec3::new(half, 0.0, half)), ..ground };
        }
        let (start, all) =
            (level.starts[0].position, level.world.as_ref().map_or(level.bounds, |it| it.boundary()));
        let within_reach =
            Aabb::around([all.min.max(start - MAX_REACH), all.max.min(start + MAX_REACH), start]);
        ground.bounds = within_reach.union(Aabb::centred(within_reach.centre(), Vec3::ONE));
        ground.cell = if ground.bounds.size().xz().max_element() < SMALL_LEVEL { 0.5 } else { 1.0 };
        ground.size = (ground.bounds.size().xz() / ground.cell).as_ivec2();
        let (nodes, homes) = FloodFill::new(level, &ground).run();
        let mut ground = ground.with_nodes(nodes);
        ground.lowland = ground.level_from(homes.into_iter().filter_map(|home| ground.node_under(home)));
        ground.find_doorways(level);
        ground
    }

    fn find_doorways(&mut self, level: &Level) {
        let (mut doorways, mut nodes) = (Vec::new(), std::mem::take(&mut self.nodes));
        for (mover, door) in level.movers.iter().enumerate().filter(|(_, it)| it.is_door()) {
            let path = door.path_bounds();
            let [first, last] = [path.min.xz() - self.cell, path.max.xz() + self.cell].map(|at| {
                ((at - self.bounds.min.xz()) / self.cell).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
            });
            let rows = (first.y..=last.y).map(|row| (row * self.size.x) as usize);
            let near = rows
                .flat_map(|row| self.starts[row + first.x as usize]..self.starts[row + last.x as usize + 1]);
            for (index, side) in
                near.flat_map(|index| (0..SIDES.len()).map(move |side| (index as usize, side)))
            {
                let Some(next) = nodes.get(nodes[index].links[side] as usize) else { continue };
                let from = nodes[index].centre;
                let passage = [
                    from + Vec3::Y * NODE_CLEARANCE,
                    next.centre.with_y(next.centre.y.max(from.y) + FLOOR_GAP),
                ];
                if path.intersects(Aabb::around(passage)) && doorways.len() < usize::from(NO_GATE) {
                    let node = &mut Arc::make_mut(&mut nodes)[index];
                    if node.gate == NO_GATE {
                        node.gate = self.gates.len() as u16;
                        self.gates.push(Gate::default());
                    }
                    doorways.push(Doorway { gate: node.gate, side, mover, passage });
                }
            }
        }
        (self.nodes, self.doorways) = (nodes, doorways.into());
    }

    /// A copy, with the doors where the level has them. A bunny hops over a low one, and may leave one that has shut on it.
    pub fn with_doors_of(&self, level: &Level) -> Self {
        let mut ground = self.clone();
        for &Doorway { gate, side, mover, passage } in self.doorways.iter() {
            let (door, gate) = (level.mover_bounds(mover), &mut ground.gates[usize::from(gate)]);
            let is_high = door.max.y > passage[0].y - NODE_CLEARANCE + HOP;
            if is_high && door.intersects(Aabb::around(passage)) && door.distance_to(passage[0]) > 0.0 {
                *gate = Gate { shut_links: gate.shut_links | 1 << side, mover: mover as u8, top: door.max.y };
            }
        }
        ground
    }

    /// The door that closes a node's link on this side now.
    #[inline]
    pub fn shut_gate(&self, node: &Node, side: usize) -> Option<Gate> {
        self.gates.get(usize::from(node.gate)).copied().filter(|gate| gate.shut_links & (1 << side) != 0)
    }

    /// All the dry ground that level links lead to.
    fn level_from(&self, starts: impl Iterator<Item = u32>) -> Arc<[u32]> {
        let (mut stack, mut is_seen) = (Vec::from_iter(starts), vec![false; self.nodes.len()]);
        while let Some(index) = stack.pop() {
            if is_seen.get_mut(index as usize).is_some_and(|it| !std::mem::replace(it, true)) {
                let Node { links, level_links, .. } = self.nodes[index as usize];
                stack.extend(
                    (0..SIDES.len()).filter(|side| level_links & (1 << side) != 0).map(|side| links[side]),
                );
            }
        }
        let seen = || (0..self.nodes.len() as u32).filter(|&node| is_seen[node as usize]);
        let is_all_wet = seen().all(|node| self.nodes[node as usize].is_wet);
        seen().filter(|&node| is_all_wet || !self.nodes[node as usize].is_wet).collect()
    }

    /// Sorts them, so that neighbours in the world are near each other in memory.
    fn with_nodes(mut self, nodes: Vec<Node>) -> Self {
        let cells: Vec<_> = nodes.iter().map(|node| self.cell_at(node.centre.xz()).unwrap_or(0)).collect();
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by_key(|&old| cells[old]);
        let mut new_index = vec![0; nodes.len()];
        let mut starts = vec![0; self.size.element_product() as usize + 1];
        for (&old, new) in order.iter().zip(0..) {
            new_index[old] = new;
            starts[cells[old] + 1] += 1;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        self.starts = starts.into();
        let renamed = |link: u32| new_index.get(link as usize).copied().unwrap_or(NO_NODE);
        self.nodes =
            order.iter().map(|&old| Node { links: nodes[old].links.map(renamed), ..nodes[old] }).collect();
        self
    }

    fn cell_at(&self, at: Vec2) -> Option<usize> {
        let cell = ((at - self.bounds.min.xz()) / self.cell).floor().as_ivec2();
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn centre_of(&self, cell: IVec2) -> Vec2 {
        self.bounds.min.xz() + (cell.as_vec2() + 0.5) * self.cell
    }

    /// The centres of the cell that holds a point and then of those around it, nearest first.
    fn centres_around(&self, at: Vec2) -> Vec<Vec2> {
        let own = ((at - self.bounds.min.xz()) / self.cell).floor().as_ivec2();
        let span = || -SEARCH_CELLS..=SEARCH_CELLS;
        let mut cells: Vec<_> = span().flat_map(|x| span().map(move |z| own + IVec2::new(x, z))).collect();
        cells.sort_by_key(|&cell| (cell != own, self.centre_of(cell).distance_squared(at).to_bits()));
        cells.into_iter().map(|cell| self.centre_of(cell)).collect()
    }

    /// Area of the ground that can be reached without climbing, in square metres.
    pub fn area(&self) -> f32 {
        match self.lowland.len() {
            0 => self.bounds.size().xz().element_product(),
            count => count as f32 * self.cell * self.cell,
        }
    }

    /// The highest node that is not above `feet`, in its cell or else in one nearby.
    pub fn node_under(&self, feet: Vec3) -> Option<u32> {
        if self.nodes.is_empty() {
            return Some(0);
        }
        let mut rings =
            [0.0, 1.0, 2.0].into_iter().flat_map(|ring| SIDES.map(|side| side.as_vec2() * ring * self.cell));
        rings.find_map(|offset| self.node_in_cell_under(feet + from_xz(offset)))
    }

    fn node_in_cell_under(&self, feet: Vec3) -> Option<u32> {
        let cell = self.cell_at(feet.xz())?;
        let height = |node: &u32| self.nodes[*node as usize].centre.y;
        let below = (self.starts[cell]..self.starts[cell + 1]).filter(|node| height(node) < feet.y + HOP);
        below.max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    /// Where to look for the ground under a player: at their feet, unless the node there is behind a wall and one
    /// nearby is not. Otherwise the herd would gather on the wrong side of the wall.
    pub fn foothold(&self, feet: Vec3, level: &Level) -> Vec3 {
        if self.nodes.is_empty() {
            return feet;
        }
        let centre = |node: u32| self.nodes[node as usize].centre;
        let is_in_sight =
            |at: &Vec3| level.collision.reaches(at + Vec3::Y * NODE_CLEARANCE, level.body.at(feet));
        if self.node_under(feet).map(centre).is_some_and(|at| is_in_sight(&at)) {
            return feet;
        }
        let cells = self.centres_around(feet.xz()).into_iter().map(|at| from_xz(at).with_y(feet.y));
        cells.filter_map(|at| self.node_in_cell_under(at)).map(centre).find(is_in_sight).unwrap_or(feet)
    }

    /// The reach test, for a bunny on `node` that touches a player. Its `head` may stick through a wall or a ceiling,
    /// because it never meets a triangle, so the test starts on the node's side of that.
    pub fn reaches(&self, node: u32, head: Vec3, body: Cylinder, collision: &CollisionWorld) -> bool {
        self.nodes.get(node as usize).is_none_or(|node| {
            collision
                .reaches(collision.furthest_clear_point(node.centre + Vec3::Y * NODE_CLEARANCE, head), body)
        })
    }

    /// The place on the ground under `feet`, or beside it.
    pub fn place_under(&self, feet: Vec3) -> Option<Place> {
        let node = self.node_under(feet)?;
        let from = self.nodes.get(node as usize).map_or(feet, |node| node.centre).xz();
        Some(self.placed(self.slide(node, from, feet.xz() - from, |_, _| false)))
    }

    /// The place on the ground under a player's [foothold](Self::foothold).
    pub fn place_of_player(&self, feet: Vec3, level: &Level) -> Option<Place> {
        self.place_under(self.foothold(feet, level))
    }

    /// Where a walk by `motion` from `at` in `node` ends.
    pub fn walk(&self, node: u32, at: Vec3, motion: Vec2) -> Place {
        self.placed(self.slide(node, at.xz(), motion, |_, _| false))
    }

    fn placed(&self, (node, at): (u32, Vec2)) -> Place {
        (node, from_xz(at).with_y(self.height(node, at)))
    }

    /// On the lowland.
    pub fn random_place(&self, random: &mut Random) -> Place {
        let offset = Vec2::new(random.within(0.5), random.within(0.5));
        if self.nodes.is_empty() {
            return (0, self.bounds.centre().with_y(0.0) + from_xz(offset * self.bounds.size().xz()));
        }
        let node = random.pick(&self.lowland).map_or(0, |&node| node as usize);
        self.walk(node as u32, self.nodes[node].centre, offset * self.cell)
    }

    #[inline]
    pub fn height(&self, node: u32, at: Vec2) -> f32 {
        self.nodes
            .get(node as usize)
            .map_or(0.0, |node| node.centre.y + node.slope.dot(at - node.centre.xz()))
    }

    /// Moves along the links, sliding along walls. `passes` is given a side and the node there, and says whether a
    /// link that is not level may be taken. Toward a wall, a bunny goes no further than its cell's centre.
    #[inline]
    pub fn slide(
        &self,
        mut node: u32,
        mut at: Vec2,
        motion: Vec2,
        passes: impl Fn(usize, &Node) -> bool,
    ) -> (u32, Vec2) {
        if self.nodes.is_empty() {
            return (0, (at + motion).max(self.bounds.min.xz()).min(self.bounds.max.xz()));
        }
        let half = 0.5 * self.cell;
        // Most moves stay inside one open cell. This gives them what the loop would, to the last bit.
        let here = &self.nodes[node as usize];
        let offset = at - here.centre.xz() + motion;
        if here.is_open() && offset.abs().max(motion.abs()).cmplt(Vec2::splat(half)).all() {
            return (node, here.centre.xz() + offset);
        }
        let steps = (motion.abs().max_element() / half) as u32 + 1;
        let step = motion / steps as f32;
        for _ in 0..steps {
            for axis in 0..2 {
                let here = &self.nodes[node as usize];
                let offset = at[axis] - here.centre[2 * axis];
                let (side, sign) = if offset + step[axis] < 0.0 { (axis + 2, -1.0) } else { (axis, 1.0) };
                let (link, mut outward) = (here.links[side], (offset + step[axis]) * sign);
                let is_open = here.level_links & (1 << side) != 0
                    || self.nodes.get(link as usize).is_some_and(|next| passes(side, next));
                if !is_open || self.shut_gate(here, side).is_some() {
                    outward = outward.min((offset * sign - CREEP).max(0.0));
                } else if outward > half {
                    node = link;
                }
                at[axis] = here.centre[2 * axis] + outward * sign;
            }
        }
        (node, at)
    }
}

/// Finds the nodes, breadth first from the starts and from the tops of the platforms.
struct FloodFill<'a> {
    level: &'a Level,
    grid: &'a Ground,
    nodes: Vec<Node>,
    /// A linked list of each cell's nodes.
    first_in_cell: Vec<u32>,
    next_in_cell: Vec<u32>,
}

impl<'a> FloodFill<'a> {
    fn new(level: &'a Level, grid: &'a Ground) -> Self {
        let first_in_cell = vec![NO_NODE; grid.size.element_product() as usize];
        Self { level, grid, nodes: Vec::new(), first_in_cell, next_in_cell: Vec::new() }
    }

    /// Returns the nodes, and the centres of those from which the lowland spreads.
    fn run(mut self) -> (Vec<Node>, Vec<Vec3>) {
        let level = self.level;
        let mut homes: Vec<_> =
            level.starts.iter().filter_map(|start| self.floor_beside(start.position)).collect();
        if homes.is_empty() {
            homes.extend(self.nearest_top_floor(level.starts[0].position));
        }
        // Over a void, a player can jump to ground that no bunny could walk to.
        let islands = level.platforms.iter().filter(|it| it.is_solid && level.world.is_none());
        let islands = islands.map(|it| it.bounds.centre().with_y(it.bounds.max.y));
        let islands = islands.filter(|&top| level.collision.fits(level.body.at(top)));
        let islands: Vec<_> = islands.filter_map(|top| self.floor_beside(top)).collect();
        let mut next = 0;
        for &seed in homes.iter().chain(&islands) {
            self.add(seed);
            self.spread(&mut next);
        }
        for lift in level.movers.iter().filter(|it| !it.is_door()) {
            self.link_shaft(lift);
            self.spread(&mut next);
        }
        (self.nodes, homes.iter().map(|home| home.centre).collect())
    }

    /// Links every node from `next` on.
    fn spread(&mut self, next: &mut usize) {
        while *next < self.nodes.len() && self.nodes.len() < MAX_NODES {
            (0..SIDES.len()).for_each(|side| self.link(*next, side));
            *next += 1;
        }
    }

    /// Adds the floors that a lift leads to. The herd does not wait for one that rises, but piles up its shaft.
    fn link_shaft(&mut self, lift: &Mover) {
        let (cell, end) = (self.grid.cell, lift.bounds.shifted(lift.travel));
        let is_shaft = lift.travel.xz() == Vec2::ZERO && (HOP..MAX_SHAFT).contains(&lift.travel.y);
        let [first, last] = [end.min, end.max].map(|at| {
            ((at - self.grid.bounds.min).xz() / cell - 0.5)
                .ceil()
                .as_ivec2()
                .clamp(IVec2::ZERO, self.grid.size)
        });
        let is_on_lift = |at: IVec2| at.cmpge(first).all() && at.cmplt(last).all();
        let cells = (first.y..last.y).flat_map(|z| (first.x..last.x).map(move |x| IVec2::new(x, z)));
        for (at, side) in cells.flat_map(|at| (0..SIDES.len()).map(move |side| (at, side))) {
            let [inside, outside] =
                [at, at + SIDES[side]].map(|it| from_xz(self.grid.centre_of(it)).with_y(end.max.y + HOP));
            if is_on_lift(at + SIDES[side]) || !self.level.collision.is_passable(inside, outside) {
                continue;
            }
            let Some(landing) = self.floor_under(outside, 2.0 * HOP).map(|floor| self.add(floor)) else {
                continue;
            };
            if let Some(foot) = self.floor_under(inside, lift.travel.y + 2.0 * HOP)
                && is_shaft
            {
                let foot = self.add(foot);
                // Where there is open ground under the landing, every other cell still leads to that.
                if self.nodes[foot].level_links & (1 << side) != 0 && (at.x + at.y) % 2 == 0 {
                    continue;
                }
                for (node, side, other) in [(foot, side, landing), (landing, side ^ 2, foot)] {
                    self.nodes[node].links[side] = other as u32;
                    self.nodes[node].level_links &= !(1 << side);
                }
            }
        }
    }

    /// A node on the floor that a player at `feet` stands or lands on. The centre of their own cell may be in a wall,
    /// behind one or over a drop, so it can be in another.
    fn floor_beside(&self, feet: Vec3) -> Option<Node> {
        let (collision, depth) = (&self.level.collision, feet.y - self.level.fall_limit());
        let from = feet + Vec3::Y * HOP.min(0.9 * self.level.body.height);
        let fall = Vec3::NEG_Y * depth;
        let landing = collision.sweep(self.level.body.at(feet).core(), fall).map(|hit| hit.at.y);
        let centres = self.grid.centres_around(feet.xz()).into_iter().map(|at| from_xz(at).with_y(from.y));
        let mut floors = centres
            .filter(|&at| collision.is_passable(from, at))
            .filter_map(|at| self.floor_under(at, depth));
        let is_same_floor =
            |floor: &Node| landing.is_none_or(|height| (floor.centre.y - height).abs() <= HOP);
        floors.clone().find(is_same_floor).or_else(|| floors.next())
    }

    /// The floor nearest to a point, of all that can be seen from above. It is for starts that have none under them.
    fn nearest_top_floor(&self, to: Vec3) -> Option<Node> {
        let (top, size) = (self.level.collision.bounds().max.y + HOP, self.grid.size);
        let cells = (0..size.y).flat_map(|z| (0..size.x).map(move |x| IVec2::new(x, z)));
        let above = cells.map(|cell| from_xz(self.grid.centre_of(cell)).with_y(top));
        let floors = above.filter_map(|from| self.floor_under(from, top - self.level.fall_limit()));
        floors.min_by(|a, b| a.centre.distance_squared(to).total_cmp(&b.centre.distance_squared(to)))
    }

    fn floor_under(&self, from: Vec3, depth: f32) -> Option<Node> {
        self.grid.cell_at(from.xz())?;
        let hit = self.level.collision.probe(Ray { from, delta: Vec3::NEG_Y * depth });
        let hit = hit.or_else(|| self.deep_bed(from, depth))?;
        let (centre, slope) = (from.with_y(hit.at.y), -hit.normal.xz() / hit.normal.y);
        let node = Node { centre, slope, links: [NO_NODE; 4], level_links: 0, is_wet: false, gate: NO_GATE };
        match self.level.triggers.water_surface(centre + Vec3::Y * DRAUGHT) {
            _ if hit.fraction == 0.0 => None,
            Some(surface) => Some(Node {
                centre: centre.with_y(surface - DRAUGHT),
                slope: Vec2::ZERO,
                is_wet: true,
                ..node
            }),
            None => (hit.normal.y >= MIN_NORMAL_Y).then_some(node),
        }
    }

    /// The bed of water that is within `depth` under a point, however deep that is.
    fn deep_bed(&self, from: Vec3, depth: f32) -> Option<Hit> {
        let ray = Ray { from, delta: Vec3::NEG_Y * depth };
        let water = self.level.triggers.waters.iter().find(|water| ray.hit_box(water.bounds).is_some())?;
        Some(Hit { fraction: 1.0, at: from.with_y(ray.at(1.0).y.max(water.bounds.min.y)), normal: Vec3::Y })
    }

    /// Returns the node that is there already, if there is one.
    fn add(&mut self, node: Node) -> usize {
        let first = &mut self.first_in_cell[self.grid.cell_at(node.centre.xz()).expect("it is a floor")];
        let mut existing = *first;
        while let Some(other) = self.nodes.get(existing as usize) {
            if (other.centre.y - node.centre.y).abs() < FLOOR_GAP {
                return existing as usize;
            }
            existing = self.next_in_cell[existing as usize];
        }
        self.next_in_cell.push(std::mem::replace(first, self.nodes.len() as u32));
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The floor in the next cell: straight ahead or below, or else on top of the wall that is in the way.
    fn neighbour(&self, from: Vec3, side: usize) -> Option<Node> {
        let (collision, step) = (&self.level.collision, from_xz(SIDES[side].as_vec2() * self.grid.cell));
        let heights = (1..=(MAX_CLIMB / HOP) as u8).map(|hops| from + Vec3::Y * (HOP * f32::from(hops)));
        let (hops, over) = heights.enumerate().find(|(_, at)| collision.is_passable(*at, *at + step))?;
        // The top of a wall that is a whole number of hops high lies at an end of the ray, which may miss it.
        let floor = |depth| {
            self.floor_under(over + step, depth)
                .or_else(|| self.floor_under(over + step + Vec3::Y * GRAZE, depth + 2.0 * GRAZE))
        };
        if hops == 0 {
            return floor(MAX_CLIMB + HOP);
        }
        collision.is_passable(from + Vec3::Y * 0.1, over).then(|| floor(HOP))?
    }

    fn link(&mut self, from: usize, side: usize) {
        let Node { centre, links, .. } = self.nodes[from];
        let Some(floor) = (links[side] == NO_NODE).then(|| self.neighbour(centre, side)).flatten() else {
            return;
        };
        let to = self.add(floor);
        let is_level = (self.nodes[to].centre.y - centre.y).abs() <= HOP;
        for (node, side, other) in [(from, side, to), (to, side ^ 2, from)] {
            // The way back from a ledge is found from below, because it may lead under the ledge instead.
            if self.nodes[node].links[side] == NO_NODE && (is_level || node == from) {
                self.nodes[node].links[side] = other as u32;
                self.nodes[node].level_links |= u8::from(is_level) << side;
            }
        }
    }
}
