//! Places solid shapes by their ends and centres, in nested spaces, on top of a [`MeshBuilder`].

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::assets::{Lod, MeshBuilder, Model, Prop, Vertex};

/// The error of the coarse level of detail, which leaves out the balls that are smaller than this.
const COARSE_ERROR: f32 = 0.012;

/// In sRGB.
pub type Paint = [f32; 3];

#[derive(Default)]
pub struct Modeller {
    mesh: MeshBuilder,
    space: Affine3A,
    is_coarse: bool,
}

impl Modeller {
    pub fn build(name: &str, shapes: impl FnOnce(&mut Self)) -> Model {
        let mut modeller = Self::default();
        shapes(&mut modeller);
        modeller.mesh.model(name, None)
    }

    /// Makes the shapes twice, for two levels of detail. That is far quicker than simplifying them.
    pub fn prop(name: &str, shapes: impl Fn(&mut Self)) -> Prop {
        let mut prop = Prop::plain(Self::build(name, &shapes));
        let mut coarse = Self { is_coarse: true, ..Self::default() };
        shapes(&mut coarse);
        prop.lods.push(Lod { model: coarse.mesh.model(name, None).into(), error: COARSE_ERROR });
        prop
    }

    pub fn paint(&mut self, colour: Paint) -> &mut Self {
        self.mesh.albedo(colour);
        self
    }

    pub fn glow(&mut self, colour: Paint) -> &mut Self {
        self.mesh.emissive(colour);
        self
    }

    pub fn within(&mut self, transform: Affine3A, shapes: impl FnOnce(&mut Self)) -> &mut Self {
        let outer = self.space;
        self.space = outer * transform;
        shapes(self);
        self.space = outer;
        self
    }

    pub fn at(&mut self, origin: impl Into<Vec3>, scale: f32, shapes: impl FnOnce(&mut Self)) -> &mut Self {
        self.turned(origin, Quat::IDENTITY, |m| _ = m.stretched([scale; 3], shapes))
    }

    pub fn turned(
        &mut self,
        origin: impl Into<Vec3>,
        turn: Quat,
        shapes: impl FnOnce(&mut Self),
    ) -> &mut Self {
        self.within(Affine3A::from_rotation_translation(turn, origin.into()), shapes)
    }

    /// The shapes' Y axis points along `axis`.
    pub fn along(
        &mut self,
        origin: impl Into<Vec3>,
        axis: impl Into<Vec3>,
        shapes: impl FnOnce(&mut Self),
    ) -> &mut Self {
        self.turned(origin, Quat::from_rotation_arc(Vec3::Y, axis.into().normalize()), shapes)
    }

    pub fn stretched(&mut self, scale: impl Into<Vec3>, shapes: impl FnOnce(&mut Self)) -> &mut Self {
        self.within(Affine3A::from_scale(scale.into()), shapes)
    }

    /// Makes the shapes on the other side of X instead.
    pub fn flipped(&mut self, shapes: impl FnOnce(&mut Self)) -> &mut Self {
        let first = self.mesh.corners.len();
        self.stretched([-1.0, 1.0, 1.0], shapes);
        // A mirror turns each triangle inside out.
        self.mesh.corners[first..].chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Makes the shapes on both sides of X.
    pub fn mirrored(&mut self, shapes: impl Fn(&mut Self)) -> &mut Self {
        shapes(self);
        self.flipped(shapes)
    }

    /// Makes the shapes `count` times around the Y axis, and tells each its index.
    pub fn around(&mut self, count: usize, shapes: impl Fn(&mut Self, usize)) -> &mut Self {
        for i in 0..count {
            self.turned(Vec3::ZERO, Quat::from_rotation_y(TAU * i as f32 / count as f32), |m| shapes(m, i));
        }
        self
    }

    /// A length in the current space, in the model's units.
    fn in_model(&self, length: f32) -> f32 {
        length * self.space.matrix3.determinant().abs().cbrt()
    }

    /// A model is about 1 across, and what is small in it gets few sides.
    fn sides(&self, radius: f32) -> u32 {
        let [fine, coarse] = match self.in_model(radius) {
            ..0.015 => [6, 3],
            ..0.04 => [8, 4],
            ..0.08 => [12, 6],
            ..0.2 => [16, 8],
            _ => [22, 12],
        };
        if self.is_coarse { coarse } else { fine }
    }

    fn mesh(&mut self, transform: Affine3A) -> &mut MeshBuilder {
        self.mesh.set_transform(self.space * transform)
    }

    pub fn ball(&mut self, centre: impl Into<Vec3>, radius: f32) -> &mut Self {
        self.ellipsoid(centre, [radius; 3])
    }

    pub fn ellipsoid(&mut self, centre: impl Into<Vec3>, radii: impl Into<Vec3>) -> &mut Self {
        let radii = radii.into();
        if self.is_coarse && self.in_model(radii.max_element()) < COARSE_ERROR {
            return self;
        }
        let sides = self.sides(radii.element_sum() / 3.0).max(4);
        self.mesh(Affine3A::from_scale_rotation_translation(radii, Quat::IDENTITY, centre.into()))
            .sphere(sides);
        self
    }

    pub fn block(&mut self, centre: impl Into<Vec3>, half_size: impl Into<Vec3>) -> &mut Self {
        let half_size = half_size.into();
        self.mesh(Affine3A::from_translation(centre.into())).cuboid(-half_size, half_size);
        self
    }

    /// A timber with a square section.
    pub fn beam(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, half_width: f32) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let half_size = [half_width, from.distance(to) / 2.0, half_width];
        self.along(from.midpoint(to), to - from, |m| _ = m.block(Vec3::ZERO, half_size))
    }

    /// Revolves `[radius, height]` points around the Y axis, from the bottom up.
    pub fn lathe(&mut self, profile: &[[f32; 2]]) -> &mut Self {
        let sides = self.sides(profile.iter().map(|point| point[0]).fold(0.0, f32::max));
        self.mesh(Affine3A::IDENTITY).lathe(profile, sides);
        self
    }

    /// A closed cone, with a radius at each end.
    pub fn cone(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radii: [f32; 2]) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let length = from.distance(to);
        let profile = [[0.0, 0.0], [radii[0], 0.0], [radii[1], length], [0.0, length]];
        self.along(from, to - from, |m| _ = m.lathe(&profile))
    }

    pub fn rod(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> &mut Self {
        self.cone(from, to, [radius; 2])
    }

    pub fn spike(&mut self, base: impl Into<Vec3>, tip: impl Into<Vec3>, radius: f32) -> &mut Self {
        self.cone(base, tip, [radius, 0.0])
    }

    /// A rod with round ends.
    pub fn limb(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        self.rod(from, to, radius).ball(from, radius).ball(to, radius)
    }

    /// A flattened ellipsoid from end to end, such as a leaf, an ear or a feather.
    pub fn leaf(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32) -> &mut Self {
        let (from, to) = (from.into(), to.into());
        let radii = [width, from.distance(to) / 2.0, 0.4 * width];
        self.along(from.midpoint(to), to - from, |m| _ = m.ellipsoid(Vec3::ZERO, radii))
    }

    /// A torus.
    pub fn ring(
        &mut self,
        centre: impl Into<Vec3>,
        axis: impl Into<Vec3>,
        radius: f32,
        thickness: f32,
    ) -> &mut Self {
        let point = |i: usize| (Vec2::X * radius + Vec2::from_angle(TAU * i as f32 / 5.0) * thickness).into();
        let profile: [[f32; 2]; 6] = std::array::from_fn(point);
        self.along(centre, axis, |m| _ = m.lathe(&profile))
    }

    /// Revolves a profile around the Y axis with flat faces, as for a crystal or a rock.
    pub fn facets(&mut self, profile: &[[f32; 2]], sides: u32) -> &mut Self {
        let first = self.mesh.corners.len();
        self.mesh(Affine3A::IDENTITY).lathe(profile, sides);
        let handedness = self.space.matrix3.determinant().signum();
        for triangle in self.mesh.corners[first..].chunks_exact_mut(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner].position);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y) * handedness;
            triangle.iter_mut().for_each(|corner| corner.normal = normal);
        }
        self
    }

    /// A star in the XY plane, raised in the middle on both sides.
    pub fn star(&mut self, centre: impl Into<Vec3>, radius: f32) -> &mut Self {
        let rim = |i: u8| {
            let reach = if i.is_multiple_of(2) { radius } else { 0.48 * radius };
            (Vec2::from_angle(TAU * f32::from(i) / 10.0).perp() * reach).extend(0.0)
        };
        let (mesh, peak) = (self.mesh(Affine3A::from_translation(centre.into())), Vec3::Z * 0.3 * radius);
        for i in 0..10 {
            mesh.polygon(&[peak, rim(i), rim(i + 1)]).polygon(&[-peak, rim(i + 1), rim(i)]);
        }
        self
    }

    /// A smooth tube in `steps` pieces. `path` gives its centre and radius, from 0 to 1 along it.
    pub fn tube(&mut self, steps: usize, path: impl Fn(f32) -> (Vec3, f32)) -> &mut Self {
        let points: Vec<_> = (0..=steps).map(|i| path(i as f32 / steps as f32)).collect();
        let sides = self.sides(points.iter().map(|point| point.1).fold(0.0, f32::max)) as usize;
        let (space, normal_matrix) = (self.space, self.space.matrix3.inverse().transpose());
        let (mut frame, mut vertices) = (Quat::IDENTITY, Vec::new());
        for (i, &(centre, radius)) in points.iter().enumerate() {
            let (before, after) = (points[i.saturating_sub(1)], points[(i + 1).min(steps)]);
            let (tangent, length) = (after.0 - before.0).normalize_and_length();
            // Parallel transport keeps the tube from twisting.
            frame = (Quat::from_rotation_arc(frame * Vec3::Y, tangent) * frame).normalize();
            vertices.extend((0..sides).map(|side| {
                let outward = frame * Quat::from_rotation_y(TAU * side as f32 / sides as f32) * Vec3::X;
                Vertex {
                    position: space.transform_point3(centre + outward * radius),
                    normal: (normal_matrix * (outward * length + tangent * (before.1 - after.1))).normalize(),
                    uv: Vec2::ZERO,
                    colour: self.mesh.colour,
                }
            }));
        }
        for (ring, side) in (0..steps).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            let quad = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
            let corners = quad.map(|(across, up)| vertices[(ring + up) * sides + (side + across) % sides]);
            self.mesh.corners.extend(corners);
        }
        self
    }

    /// A wire wound around the Y axis.
    pub fn coil(&mut self, radii: [f32; 2], height: f32, turns: f32, wire: f32) -> &mut Self {
        self.tube((12.0 * turns.abs()) as usize, |t| {
            let outward = Quat::from_rotation_y(TAU * turns * t) * Vec3::X;
            (outward * (radii[0] + (radii[1] - radii[0]) * t) + Vec3::Y * (height * t), wire)
        })
    }
}
