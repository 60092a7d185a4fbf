//! The crowd's ground, flow field, steering and update rates.

use super::*;
use crate::game::testing::*;
use crate::game::ticks;
use crate::level::Level;

struct TestCrowd {
    ground: Ground,
    flow: FlowField,
    crowd: Crowd,
    piles: Piles,
    target: Vec3,
    random: Random,
}

impl TestCrowd {
    fn new(level: &Level, target: Vec3) -> Self {
        let (ground, mut flow) = (Ground::build(level), FlowField::default());
        flow.complete(&ground, &[target]);
        let small =
            Kind { cruise_speed: 5.0, top_speed: 7.0, ..Kind::from(&rules().horde.enemies.entries()[0]) };
        Self {
            crowd: Crowd::new(&ground, vec![small]),
            ground,
            flow,
            piles: Piles::default(),
            target,
            random: Random::new(1, 0),
        }
    }

    fn add(&mut self, mood: u8, at: Vec3) {
        self.crowd.add(self.crowd.newborn(0, mood, self.ground.place_under(at).unwrap(), &mut self.random));
    }

    fn scatter(&mut self, mood: u8, count: u32) {
        for _ in 0..count {
            let place = self.ground.random_place(&mut self.random);
            self.crowd.add(self.crowd.newborn(0, mood, place, &mut self.random));
        }
    }

    fn tick(&mut self) {
        let Self { ground, flow, .. } = self;
        let stepped = self.crowd.step(&Steering {
            ground,
            flow,
            targets: &[self.target],
            velocities: &[],
            lures: &[],
            piles: &self.piles.0,
            obstacles: &[],
            stampede_speed: 8.0,
            attraction: rules().bunnyroids.attraction,
            gravity: rules().movement.gravity,
            speed_scale: 1.0,
            min_period: 1,
        });
        self.piles.advance(&stepped.begun_piles, self.crowd.tiles(), flow, ground);
    }

    fn positions(&self) -> Vec<Vec3> {
        self.crowd.tiles.members().map(|bunny| bunny.position_at(self.crowd.tiles.tick)).collect()
    }

    /// The first bunny's path to the target.
    fn chase(&mut self, from: Vec3, seconds: f32) -> Vec<Vec3> {
        self.add(mood::CHARGING, from);
        let mut path = vec![from];
        while path[path.len() - 1].distance(self.target) > 1.0 {
            assert!(path.len() < ticks(seconds) as usize, "stuck at {}", path[path.len() - 1]);
            self.tick();
            path.push(self.positions()[0]);
        }
        path
    }
}

#[test]
fn a_charger_leaves_a_cul_de_sac_and_never_crosses_its_thin_walls() {
    let level = level(
        "world flat size=60\nf 0 0 20\np -6 0 5  6 20 5.02\np -6 0 -5  -5.98 20 5\np 6 0 -5  6.02 20 5",
    );
    let path = TestCrowd::new(&level, Vec3::Z * 20.0).chase(Vec3::Z * 3.0, 12.0);
    assert!(path.iter().any(|at| at.z < -5.0));
    assert!(path.windows(2).all(|pair| level.collision.is_clear(pair[0] + Vec3::Y, pair[1] + Vec3::Y)));
}

#[test]
fn a_charger_goes_under_a_bridge_or_up_its_stairs_to_where_the_player_is() {
    let step = |i: u8| Vec3::new(10.0 + f32::from(i), 9.0 - 0.5 * f32::from(i), -2.0);
    let stairs: String = (0..18).map(|i| platform(step(i), step(i) + Vec3::new(1.0, -0.5, 4.0))).collect();
    let level = level(&format!("world flat size=80\nf 0 0 20\np -10 8.5 -2  10 9 2\n{stairs}"));
    let under = TestCrowd::new(&level, Vec3::Z * 10.0).chase(Vec3::Z * -10.0, 6.0);
    assert!(under.iter().all(|at| at.y < 0.1 && at.x.abs() < 1.0));
    assert!(TestCrowd::new(&level, Vec3::Y * 9.0).chase(Vec3::Z * -10.0, 20.0).iter().any(|at| at.x > 18.0));
}

#[test]
fn a_tower_is_walked_round() {
    let level = level("world flat size=60\nf 0 0 20\np -4 0 -4  4 9 4");
    assert!(TestCrowd::new(&level, Vec3::Z * 20.0).chase(Vec3::Z * -9.0, 12.0).iter().all(|at| at.y < 0.1));
}

#[test]
fn a_pile_grows_with_its_numbers_until_it_spills_over_the_wall_and_then_slumps() {
    let level = level("world flat size=120\nf 0 0 20\np -8 0 -8  8 6 8");
    let on_top =
        |test: &TestCrowd| test.crowd.tiles.within(test.target, 6.0).filter(|it| it.position.y > 5.9).count();
    let siege = |count: u16, seconds: f32| {
        let mut test = TestCrowd::new(&level, Vec3::Y * 6.0);
        (0..count).for_each(|i| {
            test.add(mood::CHARGING, Vec3::new(f32::from(i % 9) - 4.0, 0.0, 10.0 + f32::from(i / 9)))
        });
        (0..ticks(seconds)).for_each(|_| test.tick());
        test
    };
    let highest = |test: &TestCrowd| test.positions().iter().map(|at| at.y).fold(0.0, f32::max);
    let (few, early) = (siege(6, 20.0), siege(400, 4.0));
    assert!(on_top(&few) == 0 && highest(&few) < 2.0, "{}", highest(&few));
    assert!(on_top(&early) == 0 && highest(&early) > 1.5, "{}", highest(&early));
    let mut late = siege(400, 20.0);
    assert!(on_top(&late) > 50, "{}", on_top(&late));
    late.target = Vec3::Z * 50.0;
    late.flow = FlowField::default();
    late.flow.complete(&late.ground, &[late.target]);
    (0..ticks(2.0)).for_each(|_| late.tick());
    assert!(late.piles.0.is_empty());
}

#[test]
fn the_flow_over_open_ground_is_straight_and_its_distance_euclidean() {
    let mut test = TestCrowd::new(&level(&format!("f 0 0 0\n{FLOOR}")), Vec3::ZERO);
    for _ in 0..200 {
        let (node, at) = test.ground.random_place(&mut test.random);
        let (flow, is_inland) = (test.flow.at(node), at.abs().max_element() < 95.0 && at.length() > 15.0);
        assert!(!is_inland || flow.direction().normalize().dot(-at.xz().normalize()) > 0.98, "{at}");
        assert!(!is_inland || (flow.distance - at.length()).abs() < 3.0, "{at} {}", flow.distance);
    }
}

#[test]
fn on_any_platforms_none_is_lost_falls_off_or_leaves_its_tiles_bounds() {
    for seed in 0..scaled(4, 100) {
        let level = level(&random_platforms(seed));
        let mut test = TestCrowd::new(&level, Vec3::ZERO);
        [mood::ROAMING, mood::GRAZING, mood::CHARGING].into_iter().for_each(|mood| test.scatter(mood, 100));
        for _ in 0..ticks(8.0) {
            test.tick();
            for (id, bunny) in test.crowd.tiles.near(level.bounds.grown(20.0)) {
                let at = bunny.position_at(test.crowd.tiles.tick);
                assert_eq!(test.crowd.tiles.tiles[id.tile].as_ref().unwrap().bounds.distance_to(at), 0.0);
                assert!(
                    test.ground.nodes[bunny.node as usize].centre.xz().distance(bunny.position.xz()) < 0.8
                );
            }
        }
        assert_eq!((test.positions().len(), test.crowd.tiles.count), (300, 300));
        assert!(test.positions().iter().all(|at| at.y > level.bounds.min.y));
    }
}

#[test]
fn a_distant_bunny_is_steered_seldom_but_moves_evenly_in_every_tick() {
    let mut test = TestCrowd::new(&level("world flat size=900"), Vec3::ZERO);
    test.add(mood::GRAZING, Vec3::X * 400.0);
    (0..60).for_each(|_| test.tick());
    let (mut steered, mut last) = (0, test.positions()[0]);
    for _ in 0..160 {
        test.tick();
        steered += u32::from(test.crowd.tiles.members().all(|it| it.ticks_until(test.crowd.tiles.tick) == 0));
        let speed = std::mem::replace(&mut last, test.positions()[0]).distance(last) / TICK;
        assert!((0.4..0.6).contains(&speed), "{speed}");
    }
    assert_eq!(steered, 5);
}

#[test]
fn a_thousand_chargers_on_one_spot_do_not_collapse_into_it() {
    let mut test = TestCrowd::new(&level("world flat size=60"), Vec3::new(2.0, 0.0, 2.0));
    test.scatter(mood::CHARGING, 1000);
    (0..ticks(12.0)).for_each(|_| test.tick());
    let within = |radius: f32| test.crowd.tiles.within(test.target, radius).count();
    assert!(within(3.0) < 130 && within(14.0) > 900, "{} {}", within(3.0), within(14.0));
}

#[test]
fn the_ground_is_the_same_wherever_on_a_deck_the_start_is() {
    const DECK: &str =
        "world flat size=100\np -12 0 -12  12 20 12\np 0.3 20 -5  1.5 23 5\np 5.3 20 -5  5.32 23 5\n";
    let ground = |start: &str| {
        let ground = Ground::build(&level(&format!("{DECK}f {start}")));
        let mut random = Random::new(0, 0);
        assert!((0..20).all(|_| (ground.random_place(&mut random).1.y - 20.0).abs() < 0.01), "{start}");
        (ground.nodes.len(), ground.area())
    };
    let expected = ground("-6 20 0");
    // By a wall, by a thin one, in one, in the deck, over its edge, and in the air.
    for start in ["0 20 0", "5.02 20 0", "0.6 20 0", "-6 19 0", "12.1 20 0", "0 90 0"] {
        assert_eq!(ground(start), expected, "{start}");
    }
}

#[test]
fn a_start_that_is_buried_or_over_nothing_leaves_the_herd_on_a_real_floor() {
    for start in ["5 8.2 0", "5 -30 0", "14 12 0"] {
        let level =
            level(&format!("p -9 8 -9  9 12 9\np -1 12 -1  1 13.3 1\np -1 14 -1  1 14.1 1\nf {start}"));
        let ground = Ground::build(&level);
        assert!(ground.nodes.len() > 1000 && ground.area() < 18.0 * 18.0, "{start}");
        assert_eq!(ground.random_place(&mut Random::new(0, 0)).1.y, 12.0, "{start}");
    }
}

#[test]
fn from_any_start_among_any_walls_the_herd_appears_on_the_floor() {
    for seed in 0..scaled(20, 500) {
        let mut random = Random::new(seed, 0);
        let mut text = format!("p -6 4 -6  6 5 6\nf {}\n", words(random.in_cube(2.0).with_y(5.0)));
        for _ in 0..3 {
            let foot = random.in_cube(2.0).with_y(5.0);
            text +=
                &platform(foot, foot + Vec3::new(random.between(0.02, 1.5), 30.0, random.between(0.02, 1.5)));
        }
        let ground = Ground::build(&level(&text));
        assert_eq!(ground.random_place(&mut random).1.y, 5.0, "{text}");
    }
}
