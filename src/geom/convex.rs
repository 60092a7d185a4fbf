//! A convex volume, as the space behind a set of planes.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::{Aabb, Cylinder, Polygon, Pose, flat};

/// In metres. A volume that is open on some side ends here.
const MAX_EXTENT: f32 = 8192.0;
/// In square metres. A smaller face is where a plane only grazes an edge.
const MIN_FACE_AREA: f32 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub struct Convex {
    /// Each is an outward unit normal, and its distance from the origin.
    planes: Vec<Vec4>,
    bounds: Aabb,
}

fn height_over(plane: Vec4, point: Vec3) -> f32 {
    plane.xyz().dot(point) - plane.w
}

impl Convex {
    /// Its bounds come from those of the planes that face along an axis. `None` if they leave no room.
    pub fn new(planes: Vec<Vec4>) -> Option<Self> {
        let mut bounds = Aabb::centred(Vec3::ZERO, Vec3::splat(MAX_EXTENT));
        for (plane, axis) in planes.iter().flat_map(|plane| (0..3).map(move |axis| (plane, axis))) {
            if plane.xyz() == Vec3::AXES[axis] {
                bounds.max[axis] = bounds.max[axis].min(plane.w);
            } else if plane.xyz() == -Vec3::AXES[axis] {
                bounds.min[axis] = bounds.min[axis].max(-plane.w);
            }
        }
        bounds.min.cmplt(bounds.max).all().then_some(Self { planes, bounds })
    }

    #[cfg(test)]
    pub fn of_box(bounds: Aabb) -> Self {
        let sides = |axis: usize| {
            [Vec3::AXES[axis].extend(bounds.max[axis]), -Vec3::AXES[axis].extend(bounds.min[axis])]
        };
        Self::new((0..3).flat_map(sides).collect()).unwrap()
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn posed(&self, pose: Pose) -> Self {
        let placed = |plane: &Vec4| {
            let normal = pose.rotation * plane.xyz();
            normal.extend(plane.w * pose.scale + normal.dot(pose.position))
        };
        Self { planes: self.planes.iter().map(placed).collect(), bounds: pose.box_to_world(self.bounds) }
    }

    /// Whether a point is inside, or within `margin` of every plane.
    pub fn holds(&self, point: Vec3, margin: f32) -> bool {
        self.planes.iter().all(|&plane| height_over(plane, point) <= margin)
    }

    /// It may also accept a body that just misses an edge.
    #[inline]
    pub fn touches(&self, body: Cylinder) -> bool {
        let is_reached = |&plane: &Vec4| {
            let reach = flat(plane.xyz()).length() * body.radius + plane.y.abs() * body.height / 2.0;
            height_over(plane, body.centre()) <= reach
        };
        self.bounds.intersects(body.bounds()) && self.planes.iter().all(is_reached)
    }

    /// Counter-clockwise from outside. The time grows as the square of the number of planes.
    pub fn faces(&self) -> impl Iterator<Item = Polygon> {
        let (centre, radius) = (self.bounds.centre(), self.bounds.size().length());
        self.planes.iter().filter_map(move |&plane| {
            let (normal, across) = (plane.xyz(), plane.xyz().any_orthonormal_vector());
            let (middle, along) = (centre - normal * height_over(plane, centre), normal.cross(across));
            let square = Polygon([across, along, -across, -along].map(|side| middle + side * radius).into());
            let mut others = self.planes.iter().filter(|&&other| other != plane);
            let face = others.try_fold(square, |face, &other| face.clipped(|at| -height_over(other, at)))?;
            (face.vector_area().length() > MIN_FACE_AREA).then_some(face)
        })
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(super::testing::seeded_cases(200))]

    #[test]
    fn the_faces_of_a_cut_box_close_it_and_a_body_touches_it_only_nearby(
        cuts in proptest::collection::vec((proptest::array::uniform3(-1_f32..1.0), 0.2_f32..1.5), 0..6),
    ) {
        let mut planes = Convex::of_box(Aabb::centred(Vec3::ZERO, Vec3::ONE)).planes;
        planes.extend(cuts.iter().map(|&(normal, distance)| Vec3::from(normal).normalize().extend(distance)));
        let convex = Convex::new(planes).unwrap();
        proptest::prop_assert!(convex.faces().map(|face| face.vector_area()).sum::<Vec3>().length() < 1e-3);
        let pose = Pose { position: Vec3::X * 9.0, rotation: super::rotation(0.0, 0.7, 0.0), scale: 2.0 };
        for face in convex.faces() {
            let (outward, body) = (face.vector_area().normalize(), |at| Cylinder::axis(at, 0.01));
            proptest::prop_assert!(face.0.iter().all(|&corner| convex.holds(corner, 1e-4)));
            proptest::prop_assert!(outward.dot(face.middle()) > 0.0);
            proptest::prop_assert!(convex.posed(pose).touches(body(pose.to_world(face.middle() * 0.9))));
            proptest::prop_assert!(!convex.posed(pose).touches(body(pose.to_world(face.middle() + outward * 0.1))));
        }
    }
}
