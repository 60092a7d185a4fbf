//! Floors, walls, steps, seams, slopes and arches, of boxes and of triangles.

use super::*;
use crate::assets::MeshBuilder;
use crate::geom::Triangle;

fn among(triangles: &[Triangle]) -> Runner {
    Runner::in_level(level_with(&format!("{FLOOR}f 0 0 0\nm shape.obj\ne 0 0 0"), triangles))
}

/// The same boxes, as platforms and as a model.
fn as_platforms_and_as_mesh(boxes: &[[[f32; 3]; 2]]) -> [Runner; 2] {
    let mut shape = MeshBuilder::default();
    for &[min, max] in boxes {
        shape.cuboid(min, max);
    }
    let platforms: String = boxes.iter().map(|&[min, max]| platform(min.into(), max.into())).collect();
    [Runner::on_floor(&platforms), among(&shape.model("", None).triangles().collect::<Vec<_>>())]
}

/// Rises along X from 2 m to 22 m.
fn slope(degrees: f32) -> Runner {
    let top = 20.0 * degrees.to_radians().tan();
    among(&quad([[2.0, 0.0, -50.0], [2.0, 0.0, 50.0], [22.0, top, 50.0], [22.0, top, -50.0]]))
}

#[test]
fn a_body_rests_exactly_on_what_it_stands_on() {
    for top in [0.1, 1.0, 3.3, 17.25] {
        for mut runner in as_platforms_and_as_mesh(&[[[2.0, 0.0, -9.0], [40.0, top, 9.0]]]) {
            runner.body = Body { position: Vec3::new(5.0, top + 4.321, 0.0), ..Body::default() };
            runner.hold(idle(), 1.0);
            for body in [runner.hold(idle(), 1.0), runner.hold(running(Vec3::X), 1.0)].concat() {
                assert_eq!((body.position.y, body.on_ground), (top, true));
            }
        }
    }
}

#[test]
fn a_body_slides_along_a_wall() {
    for mut runner in as_platforms_and_as_mesh(&[[[1.0, 0.0, -50.0], [2.0, 3.0, 50.0]]]) {
        runner.hold(running(Vec3::new(1.0, 0.0, 1.0)), 2.0);
        assert_near(runner.position().x, 0.75, 1e-3);
        assert!(runner.speed() > 7.0 && runner.body.on_ground, "{:?}", runner.body);
    }
}

#[test]
fn a_body_comes_to_rest_in_a_corner_and_can_leave_it() {
    for mut runner in
        as_platforms_and_as_mesh(&[[[1.0, 0.0, -9.0], [2.0, 3.0, 2.0]], [[-9.0, 0.0, 1.0], [2.0, 3.0, 2.0]]])
    {
        runner.hold(running(Vec3::new(1.0, 0.0, 0.7)), 1.0);
        assert!(runner.position().abs_diff_eq(Vec3::new(0.75, 0.0, 0.75), 2e-3), "{:?}", runner.body);
        runner.hold(running(Vec3::NEG_X), 0.5);
        assert!(runner.position().x < -3.0);
    }
}

#[test]
fn a_step_of_56_centimetres_is_walked_up_and_a_higher_one_is_not() {
    for (top, end) in [(0.56, 0.56), (0.58, 0.0)] {
        for mut runner in as_platforms_and_as_mesh(&[[[2.0, 0.0, -9.0], [40.0, top, 9.0]]]) {
            runner.hold(running(Vec3::X), 1.0);
            assert_eq!(runner.position().y, end);
        }
    }
}

#[test]
fn a_step_is_climbed_from_a_standstill_and_at_a_creep() {
    for mut runner in as_platforms_and_as_mesh(&[[[0.25, 0.0, -9.0], [40.0, 0.4, 9.0]]]) {
        runner.hold(idle().heading(Vec3::X * 0.1), 1.0);
        assert_eq!(runner.position().y, 0.4);
    }
}

#[test]
fn stairs_are_run_up_and_down_at_full_speed_without_leaving_the_ground() {
    let step = |i: u8| [[3.0 + 0.3 * f32::from(i), 0.0, -9.0], [60.0, 0.2 * f32::from(i + 1), 9.0]];
    for mut runner in as_platforms_and_as_mesh(&(0..20).map(step).collect::<Vec<_>>()) {
        for (direction, end) in [(Vec3::X, 4.0), (Vec3::NEG_X, 0.0)] {
            assert!(runner.hold(running(direction), 0.3).iter().all(|body| body.on_ground));
            for body in runner.hold(running(direction), 1.5) {
                assert!(body.on_ground && body.velocity.length() > 9.9, "{body:?}");
            }
            assert_eq!(runner.position().y, end);
        }
    }
}

#[test]
fn seams_between_floors_and_between_walls_cost_nothing() {
    let floors = (0..30).map(|i| [[i as f32 - 1.0, 0.0, -9.0], [i as f32, 0.3, 9.0]]);
    let walls = (0..30).map(|i| [[i as f32 - 1.0, 0.3, 0.25], [i as f32, 3.0, 1.0]]);
    for mut runner in as_platforms_and_as_mesh(&floors.chain(walls).collect::<Vec<_>>()) {
        runner.body = Body::spawn(Vec3::Y * 0.3, &CharacterController::for_level(&runner.level));
        let leaning = running(Vec3::new(1.0, 0.0, 0.1));
        runner.hold(leaning, 0.5);
        for body in runner.hold(leaning, 2.0) {
            assert!(body.position.y == 0.3 && body.velocity.x > 9.9, "{body:?}");
        }
    }
}

#[test]
fn a_gentle_slope_is_run_up_and_down_and_stood_on() {
    for degrees in [5.0, 25.0, 44.0] {
        let mut runner = slope(degrees);
        assert!(runner.hold(running(Vec3::X), 1.5).iter().all(|body| body.on_ground));
        assert!(runner.position().x > 13.0, "{degrees}: {:?}", runner.body);
        runner.hold(idle(), 0.5);
        let rest = runner.position();
        assert_near(rest.y, (rest.x + 0.25 - 2.0) * degrees.to_radians().tan(), 0.005);
        runner.hold(idle(), 5.0);
        assert!(runner.position().abs_diff_eq(rest, 1e-4), "{degrees}: {:?}", runner.body);
        assert!(runner.hold(running(Vec3::NEG_X), 2.0).iter().all(|body| body.on_ground));
        assert_eq!(runner.position().y, 0.0);
    }
}

#[test]
fn a_steep_slope_cannot_be_climbed_and_is_slid_down() {
    let mut runner = slope(60.0);
    assert!(highest(&runner.hold(running(Vec3::X), 2.0)) < 0.1);
    assert!(highest(&runner.hold(jumping(running(Vec3::X)), 10.0)) < 4.0);
    runner.body = Body { position: Vec3::new(10.0, 20.0, 0.0), ..Body::default() };
    runner.hold(idle(), 4.0);
    assert_eq!(runner.position().y, 0.0);
}

#[test]
fn a_body_wedged_between_steep_slopes_can_jump() {
    let side = |x: f32| quad([[9.0, 1.0, -9.0], [9.0, 1.0, 9.0], [x, 5.0, 9.0], [x, 5.0, -9.0]]);
    let mut runner = among(&[side(7.0), side(11.0)].concat());
    runner.body = Body { position: Vec3::new(9.4, 6.0, 0.0), ..Body::default() };
    runner.hold(idle(), 3.0);
    let rest = runner.position().y;
    assert!(highest(&runner.hold(jumping(idle()), 1.0)) > rest + 1.0);
}

#[test]
fn an_arch_is_walked_under_and_stood_on() {
    let arch = [
        [[3.0, 0.0, -2.0], [4.0, 2.0, -1.0]],
        [[3.0, 0.0, 1.0], [4.0, 2.0, 2.0]],
        [[3.0, 2.0, -2.0], [4.0, 3.0, 2.0]],
    ];
    for mut runner in as_platforms_and_as_mesh(&arch) {
        assert_eq!(highest(&runner.hold(running(Vec3::X), 1.0)), 0.0);
        assert!(runner.position().x > 8.0);
        runner.body = Body::spawn(Vec3::new(3.5, 0.0, 0.0), &CharacterController::for_level(&runner.level));
        assert_eq!(runner.position(), Vec3::new(3.5, 0.0, 0.0));
        runner.body = Body { position: Vec3::new(3.5, 9.0, 0.0), ..Body::default() };
        runner.hold(idle(), 1.0);
        assert_eq!(runner.position().y, 3.0);
    }
}

#[test]
fn a_wall_of_one_centimetre_stops_a_body_at_any_speed() {
    for speed in [10.0, 100.0, 10_000.0, 1e6] {
        for mut runner in as_platforms_and_as_mesh(&[[[3.0, 0.0, -50.0], [3.01, 50.0, 50.0]]]) {
            runner.body.push(Vec3::new(speed, 1.0, 0.0));
            runner.hold(running(Vec3::X), 1.0);
            assert_near(runner.position().x, 2.75, 1e-3);
        }
    }
}

#[test]
fn a_floor_of_one_centimetre_stops_a_fall_from_any_height() {
    for height in [3.0, 100.0, 5_000.0, 100_000.0] {
        for mut runner in as_platforms_and_as_mesh(&[[[-5.0, 1.99, -5.0], [5.0, 2.0, 5.0]]]) {
            runner.body = Body { position: Vec3::Y * height, ..Body::default() };
            runner.hold(idle(), height.sqrt() / 3.0);
            assert_eq!((runner.position().y, runner.body.on_ground), (2.0, true), "from {height}");
        }
    }
}

#[test]
fn a_body_stands_on_an_edge_by_its_rim_and_falls_beyond_it() {
    let stands = |x: f32| {
        let mut runner = Runner::in_level(level(&format!("p -5 -1 -5  5 0 5\nf {x} 0 0")));
        runner.hold(idle(), 1.0);
        runner.position().y == 0.0
    };
    assert!(stands(5.0) && stands(5.2) && !stands(5.3));
}
