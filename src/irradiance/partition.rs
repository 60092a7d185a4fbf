//! Divides one cell into the spaces that walls keep apart, and finds planes that tell a point's space.
//!
//! Corners that see each other share a space. Points beside each wall are labelled with the space that they see, and
//! the walls' planes are chosen to sort those points, as a decision tree is trained.

use glam::{Vec3, Vec4};

use super::surfaces::{Facet, Place, Surfaces};
use crate::geom::{Aabb, Polygon};

/// In metres. A sample is this far off its wall, so that it finds even a sliver of a space.
const SAMPLE_OFFSET: f32 = 0.003;
/// The largest facets of a cell stand for all, but only a few of one plane.
const MAX_FACETS: usize = 24;
const MAX_COPLANAR: usize = 3;
const MAX_PIECES: usize = 6;
/// A wall that ends in a cell still divides it, if it covers this share of the cell's face.
const DIVIDING_SHARE: f32 = 0.2;
/// Walls that face more ways than this, with none that divides the cell, are the curves of an object.
const MAX_DIRECTIONS: usize = 4;
const MAX_DEPTH: u32 = 8;
/// How many points that see no corner are looked into, and how many may get a probe of their own.
const MAX_ORPHANS: usize = 24;
const MAX_POCKETS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// A bit for each corner that is in it.
    Corners(u8),
    /// It holds no corner, as a narrow room may not, so it has a probe here.
    Pocket(Vec3),
}

pub enum Choice {
    /// An index into the spaces.
    Space(usize),
    /// A plane as `Node::plane_words` takes it, then what is behind it and in front.
    Split(Vec4, Box<[Choice; 2]>),
}

pub struct Partition {
    /// There are none inside a solid.
    pub spaces: Vec<Space>,
    pub choice: Choice,
}

struct Wall<'a> {
    facet: &'a Facet,
    polygon: Polygon,
    plane: Vec4,
}

impl Wall<'_> {
    /// Cut by the walls that meet it, so that each piece faces one space.
    fn pieces(&self, walls: &[Self]) -> Vec<Polygon> {
        let mut pieces = vec![self.polygon.clone()];
        for other in
            walls.iter().filter(|other| other.plane.truncate().dot(self.plane.truncate()).abs() < 0.95)
        {
            let (normal, on_it) = (other.plane.truncate(), other.polygon.middle());
            // A sliver is no use, and a wall that only touches would leave one.
            let half = |piece: &Polygon, side: f32| {
                piece.clone().clipped(|point| side * normal.dot(point - on_it) - 1e-3)
            };
            if pieces.len() < MAX_PIECES {
                pieces =
                    pieces.iter().flat_map(|piece| [half(piece, 1.0), half(piece, -1.0)]).flatten().collect();
            }
        }
        pieces
    }
}

impl Partition {
    /// `places` are those of its corners.
    pub fn new(surfaces: &Surfaces, cell: Aabb, places: [Place; 8]) -> Self {
        let corners =
            |wanted: Place| (0..8).map(|corner| u8::from(places[corner] == wanted) << corner).sum::<u8>();
        let whole = |corners: u8| Self {
            spaces: Vec::from_iter((corners != 0).then_some(Space::Corners(corners))),
            choice: Choice::Space(0),
        };
        let (walls, open) = (walls(surfaces, cell), !corners(Place::Solid));
        if walls.is_empty() {
            return whole(open);
        }
        let divider = divider(surfaces, cell, open, &walls);
        // A few planes cannot follow a curve, and would leave parts of it with the light of its inside.
        let is_curved = divider.is_none() && directions(&walls) > MAX_DIRECTIONS;
        if is_curved && corners(Place::Open) != 0 {
            return whole(corners(Place::Open));
        }
        let mut labeller = Labeller::new(surfaces, cell, open, divider);
        let mut samples = labeller.probes.clone();
        for side in [1.0, -1.0] {
            for wall in walls.iter().filter(|wall| side > 0.0 || wall.facet.sides == 2) {
                let points = wall
                    .pieces(&walls)
                    .into_iter()
                    .map(|it| it.middle() + wall.plane.truncate() * (side * SAMPLE_OFFSET));
                let inside = points.filter(|&point| cell.distance_to(point) == 0.0);
                samples.extend(inside.filter_map(|point| Some((point, labeller.label(point)?))));
            }
        }
        let samples = Vec::from_iter(samples.into_iter().map(|(point, space)| (local(point, cell), space)));
        Self { choice: choose(&samples, &walls, MAX_DEPTH), spaces: labeller.spaces }
    }
}

fn walls(surfaces: &Surfaces, cell: Aabb) -> Vec<Wall<'_>> {
    let mut found: Vec<_> = surfaces.within(cell).filter(|(facet, _)| facet.is_wall()).collect();
    found.sort_by_cached_key(|(_, polygon)| std::cmp::Reverse(polygon.vector_area().length().to_bits()));
    let mut walls: Vec<Wall> = Vec::new();
    for (facet, polygon) in found {
        let plane = plane_of(facet, cell);
        if walls.iter().filter(|other| other.plane.abs_diff_eq(plane, 0.02)).count() < MAX_COPLANAR {
            walls.push(Wall { facet, polygon, plane });
        }
        if walls.len() == MAX_FACETS {
            break;
        }
    }
    walls
}

/// How many ways they face, if opposite ways count as one.
fn directions(walls: &[Wall]) -> usize {
    let is_new = |index: usize| {
        let normal = walls[index].plane.truncate();
        walls[..index].iter().all(|other| other.plane.truncate().dot(normal).abs() < 0.99)
    };
    (0..walls.len()).filter(|&index| is_new(index)).count()
}

/// The plane of a large wall that lies between two open corners of an edge. They may see each other round its end, by
/// way of other corners, but mixing their light would blot the wall.
fn divider(surfaces: &Surfaces, cell: Aabb, open: u8, walls: &[Wall]) -> Option<Vec4> {
    let (corners, is_open) = (cell.corners(), |corner: usize| open & 1 << corner != 0);
    let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis)));
    let edges = edges.filter(|&(from, to)| from != to && is_open(from) && is_open(to));
    let mut hits = edges.filter_map(|(from, to)| surfaces.wall_between(corners[from], corners[to]));
    hits.find_map(|hit| {
        let plane = plane_of(hit.facet, cell);
        let coplanar = walls.iter().filter(|wall| wall.plane.abs_diff_eq(plane, 0.02));
        let area: f32 = coplanar.map(|wall| wall.polygon.vector_area().length()).sum();
        (area > DIVIDING_SHARE * cell.size().x.powi(2)).then_some(plane)
    })
}

fn plane_of(facet: &Facet, cell: Aabb) -> Vec4 {
    let normal = facet.normal();
    normal.extend(normal.dot(cell.centre() - facet.corners[0]) / cell.size().x)
}

/// As a plane is multiplied with it.
fn local(point: Vec3, cell: Aabb) -> Vec4 {
    ((point - cell.centre()) / cell.size().x).extend(1.0)
}

struct Labeller<'a> {
    surfaces: &'a Surfaces,
    cell: Aabb,
    divider: Option<Vec4>,
    spaces: Vec<Space>,
    /// Each with its space.
    probes: Vec<(Vec3, usize)>,
    orphans: usize,
}

impl<'a> Labeller<'a> {
    fn new(surfaces: &'a Surfaces, cell: Aabb, open: u8, divider: Option<Vec4>) -> Self {
        let mut all = Self { surfaces, cell, divider, spaces: Vec::new(), probes: Vec::new(), orphans: 0 };
        let (corners, mut left) = (cell.corners(), open);
        while left != 0 {
            let (before, mut found) = (left, vec![left.trailing_zeros() as usize]);
            left &= left - 1;
            while let Some(from) = found.pop().map(|corner| corners[corner]) {
                all.probes.push((from, all.spaces.len()));
                for (corner, to) in corners.into_iter().enumerate() {
                    if left & 1 << corner != 0
                        && all.are_on_one_side(from, to)
                        && surfaces.wall_between(from, to).is_none()
                    {
                        left &= !(1 << corner);
                        found.push(corner);
                    }
                }
            }
            all.spaces.push(Space::Corners(before & !left));
        }
        all
    }

    fn are_on_one_side(&self, a: Vec3, b: Vec3) -> bool {
        self.divider
            .is_none_or(|plane| plane.dot(local(a, self.cell)) * plane.dot(local(b, self.cell)) >= 0.0)
    }

    /// The space of a probe that it sees. The error is whether it is inside a solid.
    fn seen_from(&self, point: Vec3) -> Result<usize, bool> {
        for &(probe, space) in self.probes.iter().filter(|(probe, _)| self.are_on_one_side(point, *probe)) {
            match self.surfaces.wall_between(point, probe) {
                None => return Ok(space),
                Some(hit) if hit.is_hidden() => return Err(true),
                Some(_) => {}
            }
        }
        Err(false)
    }

    /// `None` if the point does not matter.
    fn label(&mut self, point: Vec3) -> Option<usize> {
        match self.seen_from(point) {
            Err(false) if self.orphans < MAX_ORPHANS => self.orphans += 1,
            other => return other.ok(),
        }
        let steps = self
            .surfaces
            .surroundings(point)?
            .map(|end| ((end - point) / 2.0).clamp_length_max(self.cell.size().x));
        // A crevice sees a probe from a step away.
        if let Some(space) = steps.iter().find_map(|step| self.seen_from(point + step).ok()) {
            return Some(space);
        }
        let pockets = self.spaces.iter().filter(|it| matches!(it, Space::Pocket(_))).count();
        let step = steps.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        (pockets < MAX_POCKETS).then(|| {
            self.probes.push((point + step / 2.0, self.spaces.len()));
            self.spaces.push(Space::Pocket(point + step / 2.0));
            self.spaces.len() - 1
        })
    }
}

type Counts = [f32; 8 + MAX_POCKETS];

/// Gini's, times the number of samples.
fn impurity(counts: &Counts) -> f32 {
    let total: f32 = counts.iter().sum();
    total - counts.iter().map(|count| count * count).sum::<f32>() / total.max(1.0)
}

fn choose(samples: &[(Vec4, usize)], walls: &[Wall], depth: u32) -> Choice {
    let sides = |plane: Vec4| {
        let mut sides = [Counts::default(); 2];
        samples.iter().for_each(|&(point, space)| sides[usize::from(plane.dot(point) > 0.0)][space] += 1.0);
        sides
    };
    let [all, _] = sides(Vec4::ZERO);
    let commonest = (0..all.len()).rev().max_by(|&a, &b| all[a].total_cmp(&all[b])).unwrap_or(0);
    let planes = walls.iter().filter(|_| depth > 0 && impurity(&all) > 0.0).map(|wall| wall.plane);
    let scored = planes.map(|plane| (sides(plane).iter().map(impurity).sum::<f32>(), plane));
    match scored.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(left, _)| *left < impurity(&all) - 1e-3) {
        None => Choice::Space(commonest),
        Some((_, plane)) => {
            let (behind, front): (Vec<_>, Vec<_>) =
                samples.iter().partition(|(point, _)| plane.dot(*point) <= 0.0);
            Choice::Split(plane, Box::new([behind, front].map(|side| choose(&side, walls, depth - 1))))
        }
    }
}
