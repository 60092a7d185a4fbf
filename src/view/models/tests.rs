//! What the rules and the renderer need of every built-in model.

use glam::Vec3;

use super::*;
use crate::assets::Model;
use crate::geom::{Gait, Pose, Ray, TriangleSet};

fn figures() -> impl Iterator<Item = &'static Figure> {
    EnemyModel::ALL.into_iter().filter_map(figure)
}

/// The share of its area whose winding disagrees with its normals.
fn inside_out(model: &Model) -> f32 {
    let mut area = 0.0;
    for (_, [a, b, c]) in model.faces(&[]) {
        assert!(
            [a, b, c].iter().all(|it| it.position.is_finite() && it.normal.is_normalized()),
            "{}",
            model.name
        );
        let normal = (b.position - a.position).cross(c.position - a.position);
        if normal.dot(a.normal + b.normal + c.normal) < 0.0 {
            area += normal.length() / 2.0;
        }
    }
    area / model.area() as f32
}

#[test]
fn every_level_of_detail_of_every_model_is_finite_and_faces_outward() {
    let props = PropModel::ALL.map(built_in).into_iter().chain(Marker::ALL.map(Marker::prop));
    for prop in props.chain(figures().flat_map(Figure::part_props)) {
        for lod in &prop.lods {
            assert!(inside_out(&lod.model) < 0.02, "{}", lod.model.name);
        }
    }
}

#[test]
fn a_figure_is_about_1_tall_and_covers_most_of_the_sphere_that_shots_hit() {
    const RADIUS: f32 = Gait::BODY_RADIUS;
    for figure in figures() {
        let model = figure.whole_model();
        let bounds = model.bounds();
        // A warren has foundations.
        assert!(
            (0.95..1.2).contains(&bounds.max.y) && (-0.4..0.02).contains(&bounds.min.y),
            "{}",
            figure.name
        );
        let shape = TriangleSet::new(model.triangles());
        let grid =
            (-9..=9).flat_map(|x| (-9..=9).map(move |y| Vec3::new(x as f32, y as f32, 0.0) * (RADIUS / 9.0)));
        let aims: Vec<_> = grid.filter(|offset| offset.length() < RADIUS).collect();
        let is_hit = |&&offset: &&Vec3| {
            shape.cast(Ray { from: offset + Vec3::new(0.0, RADIUS, -2.0), delta: Vec3::Z * 4.0 }).is_some()
        };
        let covered = aims.iter().filter(is_hit).count() as f32 / aims.len() as f32;
        assert!(covered > 0.55, "{} covers {covered}", figure.name);
    }
}

#[test]
fn every_figure_has_parts_that_move_and_none_drifts_away() {
    for figure in figures() {
        let pose = |part: usize, time: f32| {
            figure.parts[part]
                .pose(Pose::IDENTITY, Motion { seconds: time, walked: time, windup: time.fract() })
        };
        let moving = (0..figure.parts.len()).filter(|&part| pose(part, 0.0) != pose(part, 0.7)).count();
        assert!(moving >= 3, "{}", figure.name);
        assert!(
            (0..figure.parts.len()).all(|part| pose(part, 3599.9).position.length() < 2.0),
            "{}",
            figure.name
        );
    }
}
