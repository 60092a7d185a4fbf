//! Speeds, accelerations and sizes.

use glam::Vec2;

use super::*;
use crate::game::TICK;
use crate::geom::Aim;

#[test]
fn a_run_reaches_ten_metres_a_second() {
    let mut runner = Runner::on_floor("");
    runner.hold(running(Vec3::X), 1.0);
    let from = runner.position();
    runner.hold(running(Vec3::X), 1.0);
    assert_near(runner.position().distance(from), 10.0, 0.01);
}

#[test]
fn the_ground_gives_ten_times_the_acceleration_of_the_air() {
    let mut runner = Runner::on_floor("");
    assert_near(runner.tick(running(Vec3::X)).velocity.x / TICK, 100.0, 0.01);
    runner.body = Body { position: Vec3::Y * 10.0, ..Body::default() };
    assert_near(runner.tick(running(Vec3::X)).velocity.x / TICK, 10.0, 0.01);
}

#[test]
fn friction_takes_six_times_the_speed_each_second_and_ends_in_a_full_stop() {
    let mut runner = Runner::on_floor("");
    runner.body.velocity = Vec3::X * 10.0;
    assert_near((10.0 - runner.tick(idle()).velocity.x) / TICK, 60.0, 0.01);
    runner.hold(idle(), 0.5);
    assert_eq!(runner.body.velocity, Vec3::ZERO);
}

#[test]
fn a_fall_gains_25_metres_a_second_each_second() {
    let mut runner = Runner::on_floor("");
    runner.body = Body { position: Vec3::Y * 20.0, ..Body::default() };
    runner.hold(idle(), 1.0);
    assert_near(runner.body.velocity.y, -25.0, 1e-3);
    assert_near(runner.position().y, 7.5, 1e-3);
}

#[test]
fn a_jump_rises_142_centimetres_and_lands_where_it_began() {
    let mut runner = Runner::on_floor("");
    runner.tick(jumping(idle()));
    assert_near(highest(&runner.hold(idle(), 1.0)), 1.42, 0.01);
    assert_eq!(runner.body, Body { on_ground: true, ..Body::default() });
}

#[test]
fn there_is_no_jumping_in_the_air() {
    let mut runner = Runner::on_floor("");
    assert_near(highest(&runner.hold(jumping(idle()), 3.0)), 1.42, 0.01);
}

#[test]
fn diagonals_are_no_faster() {
    let mut runner = Runner::on_floor("");
    runner.hold(idle().walking(Vec2::ONE), 1.0);
    assert_near(runner.speed(), 10.0, 0.01);
}

#[test]
fn the_stick_moves_the_body_relative_to_where_it_looks() {
    let east = Aim { yaw: 90_f32.to_radians(), pitch: 1.2 };
    for (stick, direction) in [(Vec2::Y, Vec3::X), (Vec2::X, Vec3::Z), (Vec2::NEG_Y, Vec3::NEG_X)] {
        let mut runner = Runner::on_floor("");
        runner.hold(Command::aiming(east).walking(stick), 1.0);
        assert!(runner.body.velocity.abs_diff_eq(direction * 10.0, 0.01), "{stick}: {:?}", runner.body);
    }
}

#[test]
fn the_body_is_half_a_metre_wide_and_170_centimetres_tall() {
    let passes = |obstacles: &str| {
        let mut runner = Runner::on_floor(obstacles);
        runner.hold(running(Vec3::X), 1.0);
        runner.position().x > 5.0
    };
    let door = |half: f32| format!("p 2 0 {half} 3 5 9\np 2 0 -{half} 3 5 -9");
    assert!(passes(&door(0.255)) && !passes(&door(0.24)));
    assert!(passes("p 2 1.71 -9 3 5 9") && !passes("p 2 1.69 -9 3 5 9"));
    assert_eq!(level(FLOOR).body.eye_at(Vec3::ZERO), Vec3::Y * 1.5);
}

#[test]
fn a_ceiling_ends_a_jump() {
    let mut runner = Runner::on_floor("p -5 2 -5 5 2.01 5");
    runner.tick(jumping(idle()));
    assert!((0.2..=0.301).contains(&highest(&runner.hold(idle(), 0.3))));
    assert!(runner.body.on_ground);
}

#[test]
fn a_start_inside_something_solid_moves_to_the_nearest_free_place() {
    let runner = Runner::on_floor("p -1 0 -5  5 5 5");
    assert!(
        runner.position().abs_diff_eq(Vec3::X * -1.25, 0.2) && runner.body.on_ground,
        "{:?}",
        runner.body
    );
}
