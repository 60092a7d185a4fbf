//! Bodies thrown at random through random clutter.

use super::*;
use crate::game::{Buttons, Random};
use crate::geom::{Triangle, skin};

const HALF: f32 = 6.0;

/// A room with walls 1 cm thick, full of boxes, sheets and loose triangles.
fn cluttered_room(centre: Vec3, random: &mut Random) -> Level {
    let mut text = String::new();
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (middle, across) = (centre + side * HALF, (Vec3::ONE - side.abs()) * (HALF + 1.0));
        text += &platform(middle - across, middle + across + side * 0.01);
    }
    for _ in 0..14 {
        let (corner, mut size) = (centre + random.in_cube(HALF), random.in_cube(3.0).abs() + 0.1);
        size[random.below(3)] = if random.chance(0.4) { 0.01 } else { 1.0 };
        text += &platform(corner, corner + size);
    }
    let turn = words(random.in_cube(3.0));
    text += &format!("f {0}\nm shape.obj\ne {0}  {turn}  1.3", words(centre));
    let triangle = |_| {
        let middle = random.in_cube(HALF);
        Triangle([(); 3].map(|()| middle + random.in_cube(3.5)))
    };
    level_with(&text, &(0..40).map(triangle).collect::<Vec<_>>())
}

fn random_command(random: &mut Random) -> Command {
    running(random.heading()).pressing(Buttons::JUMP, random.chance(0.3))
}

/// Whether some input moves the body.
fn can_move(body: Body, controller: &CharacterController, random: &mut Random) -> bool {
    (0..40).any(|_| {
        let (mut moved, command) = (body, random_command(random));
        (0..30).any(|_| {
            moved.step(command, controller);
            moved.position.distance(body.position) > 0.1
        })
    })
}

fn throw_around(centre: Vec3, seed: u64) {
    let mut random = Random::new(seed, 0);
    let mut runner = Runner::in_level(cluttered_room(centre, &mut random));
    let inside = HALF + 2.0 * skin(centre);
    for _ in 0..60 {
        if random.chance(0.4) {
            let speed = [10.0, 40.0, 3000.0][random.below(3)];
            runner.body.push(random.in_cube(speed));
        }
        for body in runner.hold(random_command(&mut random), 0.4) {
            let core = runner.level.body.at(body.position).core();
            assert!(!runner.level.collision.overlaps(core), "seed {seed}: inside something, {body:?}");
            assert!((core.centre() - centre).abs().max_element() < inside, "seed {seed}: outside, {body:?}");
        }
        let controller = CharacterController::for_level(&runner.level);
        assert!(can_move(runner.body, &controller, &mut random), "seed {seed}: stuck, {:?}", runner.body);
    }
}

#[test]
fn a_body_never_ends_inside_or_beyond_anything_and_never_sticks() {
    for seed in 0..scaled(60, 3000) {
        throw_around(Vec3::ZERO, seed);
    }
}

#[test]
fn the_same_holds_far_from_the_origin() {
    for centre in [Vec3::new(3000.0, -500.0, 2040.0), Vec3::new(-99_000.0, 99_000.0, 70_000.0)] {
        for seed in 0..scaled(20, 1000) {
            throw_around(centre, seed);
        }
    }
}

#[test]
fn a_body_never_passes_through_a_crumpled_sheet() {
    for seed in 0..scaled(20, 1000) {
        let mut random = Random::new(seed, 0);
        let heights: Vec<f32> = (0..81).map(|_| random.within(1.5)).collect();
        let corner =
            |x: usize, z: usize| [2.0 * x as f32 - 8.0, heights[9 * z + x] + 2.0, 2.0 * z as f32 - 8.0];
        let cell = |(x, z)| quad([corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)]);
        let sheet: Vec<_> = (0..64).map(|i| (i % 8, i / 8)).flat_map(cell).collect();
        let walls = "p -9 0 -9 -7 9e4 9\np 7 0 -9 9 9e4 9\np -9 0 -9 9 9e4 -7\np -9 0 7 9 9e4 9";
        let text = format!("{walls}\np -9 9 -9 9 10 9\nf 0 5 0\nm shape.obj\ne 0 0 0");
        let mut runner = Runner::in_level(level_with(&text, &sheet));
        for _ in 0..60 {
            let speed = [1.0, 30.0, 3000.0][random.below(3)];
            runner.body.push(random.in_cube(speed));
            runner.hold(random_command(&mut random), 0.3);
            assert!(runner.position().y > 0.49, "seed {seed}: {:?}", runner.body);
        }
    }
}

#[test]
fn a_runner_keeps_to_rolling_hills_and_within_their_boundary() {
    let mut runner = Runner::in_level(level("world hills size=40"));
    let mut random = Random::new(1, 0);
    for _ in 0..scaled(40, 1000) {
        for body in runner.hold(running(random.heading()), 2.0).into_iter().skip(20) {
            let ground = runner.level.world.as_ref().unwrap().ground_height(body.position);
            assert!(body.on_ground && (-0.01..0.25).contains(&(body.position.y - ground)), "{body:?}");
            assert!(body.position.with_y(0.0).abs().max_element() < 19.76, "{body:?}");
        }
    }
}
