//! How bunnies move.

use super::*;

#[test]
fn the_pull_is_a_constant_over_the_softened_distance_squared() {
    for distance in [1.0, 4.0, 20.0] {
        let mut test = TestGame::arena(0).with(&[(Size::Large, ahead(distance), Vec3::X * 1.5)]);
        assert_near(test.drift()[0].velocity.y / TICK, 40.0 / (distance * distance + 9.0), 1e-3);
    }
}

#[test]
fn a_bunny_launched_sideways_orbits_the_player() {
    let radius = 8.0_f32;
    let speed = (radius * 40.0 / (radius * radius + 9.0)).sqrt();
    let mut test = TestGame::arena(0).with(&[(Size::Medium, ahead(radius), Vec3::X * speed)]);
    let mut angle = 0.0;
    for _ in 0..ticks(30.0) {
        let before = test.game.herd.bunnies[0].position.xz();
        test.tick(idle());
        angle += before.angle_to(test.game.herd.bunnies[0].position.xz());
        assert_near(test.game.herd.bunnies[0].position.length(), radius, 0.5);
    }
    assert!(angle.abs() > std::f32::consts::TAU, "{angle}");
}

#[test]
fn the_last_bunny_does_not_circle_out_of_reach_for_ever() {
    let mut test = TestGame::arena(0).with(&[(Size::Medium, ahead(22.0), Vec3::X * 1.33)]);
    assert!(test.hold(idle(), 90.0).contains(&Event::Caught));
}

#[test]
fn a_bunny_bounces_off_a_wall() {
    let mut test = TestGame::arena(0).with(&[(Size::Small, ahead(27.0), Vec3::new(3.0, 0.0, -4.0))]);
    test.hold(idle(), 1.0);
    assert!(
        test.game.herd.bunnies[0].velocity.abs_diff_eq(Vec2::new(3.0, 4.0), 0.1),
        "{:?}",
        test.game.herd.bunnies[0]
    );
}

#[test]
fn nothing_leaves_the_arena_and_no_bunny_passes_its_top_speed() {
    for seed in 0..scaled(4, 100) {
        let (mut test, mut random) = (TestGame::arena(seed), Random::new(seed, 1));
        for _ in 0..10 {
            test.pop_first();
        }
        for _ in 0..30 {
            let command = running(random.heading()).pressing(Buttons::JUMP, random.chance(0.5));
            for _ in 0..ticks(4.0) {
                test.game.walk(command, &test.loaded, &mut Vec::new());
                assert!(test.game.gunner.player.body.position.xz().abs().max_element() <= 29.751);
                let reach = test.game.herd.shape.horizontal_radius;
                for bunny in test.drift() {
                    assert!(
                        bunny.position.abs().max_element() + reach * bunny.size.def(classic()).height
                            <= 30.001
                    );
                    assert!(bunny.velocity.length() <= bunny.size.def(classic()).top_speed + 1e-3);
                }
            }
        }
    }
}

#[test]
fn a_bunny_faces_where_it_goes_and_hops() {
    for degrees in (0..360).step_by(30) {
        let direction = crate::geom::Aim::from_yaw((degrees as f32).to_radians()).forward();
        let mut test = TestGame::arena(0).with(&[(Size::Small, direction * 10.0, direction * 5.0)]);
        test.game.herd.bunnies_mut()[0].facing = direction.xz().perp();
        let poses: Vec<_> = (0..ticks(2.0)).map(|_| test.drift()[0].pose(classic())).collect();
        let heights = || poses.iter().map(|pose| pose.position.y);
        assert!(heights().any(|y| y == 0.0) && heights().any(|y| y > 0.3));
        assert!(flat(poses[poses.len() - 1].rotation * Vec3::NEG_Z).normalize().dot(direction) > 0.99);
    }
}

#[test]
fn bunnies_separate_instead_of_overlapping() {
    for [a, b] in [[Size::Small; 2], [Size::Large; 2], [Size::Large, Size::Small]] {
        let [left, right] = [-1.0, 1.0].map(|side| Vec3::X * side * 4.0);
        let pair = [(a, ahead(20.0) + left, right), (b, ahead(20.0) + right, left)];
        let mut test = TestGame::arena(0).with(&pair);
        for _ in 0..ticks(3.0) {
            let herd = test.drift();
            let gap = herd[0].position.distance(herd[1].position);
            assert!(
                gap > 0.6 * classic().separation_radius * (a.def(classic()).height + b.def(classic()).height),
                "{a:?} {b:?} {gap}"
            );
        }
    }
}
