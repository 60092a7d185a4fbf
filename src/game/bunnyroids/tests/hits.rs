//! Balls, and what they hit.

use super::*;
use crate::assets::BunnyModel;
use crate::game::combat::Sweep;
use crate::game::crowd::mood;
use crate::geom::{Agent, Aim};

fn far_bunny() -> [(Size, Vec3, Vec3); 1] {
    [(Size::Large, Vec3::new(-25.0, 0.0, 25.0), Vec3::ZERO)]
}

#[test]
fn a_ball_flies_straight_from_the_eye_along_the_line_of_sight() {
    let (mut test, direction) = (TestGame::arena(0).with(&far_bunny()), Vec3::new(0.6, 0.8, 0.0));
    assert!(test.tick(firing(direction)).iter().any(|event| matches!(event, Event::Fired { .. })));
    test.hold(running(Vec3::Z), 0.5 - TICK);
    assert!(
        test.game.gunner.shots.projectiles[0].position.abs_diff_eq(Vec3::Y * 1.5 + direction * 20.0, 0.01)
    );
}

#[test]
fn at_most_five_balls_are_thrown_a_second() {
    let mut test = TestGame::arena(0).with(&far_bunny());
    test.hold(firing(Vec3::X), 3.0);
    assert_eq!(test.game.tally.shots, 15);
}

#[test]
fn a_ball_thrown_at_the_sky_does_not_last() {
    let mut test = TestGame::arena(0).with(&far_bunny());
    test.tick(firing(Vec3::Y));
    test.hold(idle(), ball().lifetime);
    assert!(test.game.gunner.shots.projectiles.is_empty());
}

#[test]
fn a_ball_vanishes_on_the_thinnest_wall_and_spares_the_bunny_behind_it() {
    for (wall, hits) in [("", 1), ("p -9 0 -0.26  9 9 -0.27", 0), ("p -9 0 -5  9 9 -5.01", 0)] {
        let loaded = load_level(&format!("world enclosed\n{wall}"));
        let mut test = TestGame::new(&loaded, None, 0).with(&[(Size::Large, ahead(9.0), Vec3::ZERO)]);
        test.tick(firing(Vec3::NEG_Z));
        test.hold(idle(), 0.5);
        assert_eq!((test.game.tally.hits, test.game.gunner.shots.projectiles.len()), (hits, 0), "{wall}");
    }
}

#[test]
fn a_ball_hits_only_the_nearer_of_two_bunnies() {
    let herd = [(Size::Large, ahead(16.0), Vec3::ZERO), (Size::Medium, ahead(8.0), Vec3::ZERO)];
    let mut test = TestGame::arena(0).with(&herd);
    test.tick(firing(ahead(8.0) - Vec3::Y * 0.5));
    test.hold(idle(), 0.5);
    assert_eq!(test.sizes(), [1, 0, 3]);
}

/// Flies a ball along `path` in the steps that the game takes.
fn is_hit(shape: &HitShape, bunny: &Bunny, path: Ray) -> bool {
    let step = path.delta.clamp_length_max(ball().speed * TICK);
    let steps = 0..(path.delta.length() / step.length()).ceil() as u32;
    steps.into_iter().any(|i| {
        shape
            .ball_hit(
                bunny.pose(classic()),
                bunny.velocity,
                Ray { from: path.from + step * i as f32, delta: step },
                ball().radius,
            )
            .is_some()
    })
}

fn still(size: Size, random: &mut Random) -> Bunny {
    Bunny { age: u8::MAX, ..Bunny::new(size, Vec3::ZERO, Vec3::ZERO, random) }
}

#[test]
fn a_ball_between_the_ears_misses_and_a_ball_on_an_ear_hits() {
    let shape = HitShape::new(bunny_model().hit_shape.clone());
    let bunny = Bunny { hop: 0, ..still(Size::Large, &mut Random::new(0, 0)) };
    let corners = || bunny_model().prop.lods[0].model.positions();
    let tip = corners().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap() * 4.0 - Vec3::Y * 0.2;
    let shot = |at: Vec3| is_hit(&shape, &bunny, Ray::between(at.with_z(-5.0), at.with_z(5.0)));
    assert!(shot(tip) && !shot(tip.with_x(0.0)), "{tip}");
}

/// Of shots into the bounding sphere, the fraction on which the game and the full mesh agree, and the
/// fraction that hit.
fn agreement(model: &BunnyModel) -> (f32, f32) {
    const SHOTS: usize = 10_000;
    let (shape, mut random) = (HitShape::new(model.hit_shape.clone()), Random::new(1, 0));
    let drawn = TriangleSet::new(model.prop.lods[0].model.triangles());
    let (mut agreed, mut hits) = (0, 0);
    for _ in 0..SHOTS {
        let bunny = Bunny { facing: random.heading().xz(), ..still(Size::ALL[random.below(3)], &mut random) };
        let (pose, aim) =
            (bunny.pose(classic()), Aim { yaw: random.within(3.15), pitch: random.within(0.6) });
        let (centre, radius) = (pose.to_world(model.prop.centre), model.prop.radius * pose.scale);
        let off = random.heading().xz() * random.between(0.0, 1.0).sqrt() * radius;
        let through = centre + aim.rotation() * off.extend(0.0);
        let path = Ray::between(through - aim.direction() * 4.0, through + aim.direction() * 4.0);
        // A bundle of rays as wide as the ball, which shares no code with the sweep.
        let (local, ball) = (pose.ray_to_local(path), ball().radius / pose.scale);
        let ring =
            (0..24).map(|i| Vec2::from_angle(i as f32 * std::f32::consts::TAU / 12.0) / (1 + i / 12) as f32);
        let touches = ring.chain([Vec2::ZERO]).any(|side| {
            let from = local.from + pose.rotation.conjugate() * aim.rotation() * side.extend(0.0) * ball;
            drawn.cast(Ray { from, ..local }).is_some()
        });
        agreed += usize::from(touches == is_hit(&shape, &bunny, path));
        hits += usize::from(touches);
    }
    (agreed as f32 / SHOTS as f32, hits as f32 / SHOTS as f32)
}

#[test]
fn hit_or_miss_agrees_with_the_drawn_mesh() {
    let (agreed, hits) = agreement(bunny_model());
    println!("agreed {agreed}, hit {hits}");
    assert!(agreed >= 0.97 && (0.3..0.7).contains(&hits), "{agreed} {hits}");
}

/// A closed yard with a thin wall across it, right in front of the player.
const DIVIDED: &str = "world enclosed size=20\nf 0 0 -0.2\nf 0 0 -9\np -10 0 -0.46  10 7 -0.48";

#[test]
fn a_bunny_that_sticks_through_a_wall_catches_nobody_behind_it() {
    for (text, outcome) in
        [("world enclosed size=20\nf 0 0 -0.2", Outcome::Lost), (DIVIDED, Outcome::Playing)]
    {
        let mut test = TestGame::new(&load_level(text), None, 0).with(&[(Size::Large, ahead(1.0), Vec3::Z)]);
        test.game.herd.bunnies_mut()[0].uses_player_shape = true;
        test.hold(idle(), 0.5);
        assert_eq!(test.game.outcome, outcome);

        let mut test = TestGame::new(&load_level(text), Some(0), 0);
        let place = test.loaded.ground().place_under(ahead(0.75)).unwrap();
        let crowd = &mut test.game.swarm.as_mut().unwrap().crowd;
        let mut bunny = crowd.newborn(0, mood::CHARGING, place, &mut Random::new(0, 0));
        bunny.face(Vec2::Y);
        crowd.add(Agent { age: u8::MAX, ..bunny });
        test.hold(idle(), 0.5);
        assert_eq!(test.game.outcome, outcome, "in a swarm");
    }
}

#[test]
fn a_ball_does_not_touch_a_bunny_through_a_wall_thinner_than_itself() {
    let shape = HitShape::new(bunny_model().hit_shape.clone());
    let pose = Bunny { hop: 0, ..still(Size::Small, &mut Random::new(0, 0)) }.pose(classic());
    let corners = bunny_model().hit_shape.triangles().iter().flat_map(|it| it.0).map(|at| pose.to_world(at));
    let tip = corners.max_by(|a, b| a.xz().length().total_cmp(&b.xz().length())).unwrap();
    let outward = flat(tip).normalize();
    let path = Ray::between(tip + outward, tip + outward * 0.04);
    let (middle, along) = (flat(tip) + outward * 0.02, outward.cross(Vec3::Y) * 3.0);
    let [left, right] = [middle - along, middle + along];
    let wall = quad([left, right, right + Vec3::Y * 3.0, left + Vec3::Y * 3.0].map(Vec3::into));
    for (text, is_hit) in [("f 9 0 9", true), ("f 9 0 9\nm shape.obj\ne 0 0 0", false)] {
        let sweep = Sweep { path, radius: ball().radius, wall: None, by: 0 };
        let hit = shape.contact(pose, Vec2::ZERO, &sweep, &level_with(text, &wall).collision);
        assert_eq!(hit.is_some(), is_hit);
    }
}
