//! Weapons, upgrades, and the kinds of bunny that they meet.

use super::*;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -14.0);
const BODY: Vec3 = Vec3::new(0.0, 0.6, -14.0);

/// How many three seconds of fire pop, with these upgrades at their highest, in a field that begins 6 m ahead and stands still.
fn pops(weapon: &str, upgrades: &[&str]) -> u32 {
    let mut run = TestRun::modded(
        "horde.stampede_speed = 0.1\nhorde.enemies.small.speed = 0.1\nhorde.enemies.small.carrots = 0",
    );
    for name in upgrades {
        let upgrade = run.rules().upgrades.id_of(name).unwrap();
        let levels = run.rules().upgrades[upgrade].levels;
        run.me().upgrades.set_level(upgrade, levels);
    }
    run.add_square(Vec3::new(0.35, 0.0, -41.0), 35);
    run.hold(weapon);
    for step in 0..30_u8 {
        let aim = Aim::along(Vec3::new(f32::from(step) - 15.0, -0.9, -20.0));
        run.run(0.1, Command::aiming(aim).pressing(Buttons::FIRE, true));
    }
    run.run(3.0, idle());
    run.game.tally.kills
}

#[test]
fn each_upgrade_of_a_weapon_pops_more_and_its_evolution_far_more() {
    let horde = &rules().horde;
    let mut too_weak = Vec::new();
    for (id, def) in horde.upgrades.iter().filter(|(_, def)| def.needs.is_some()) {
        let (upgrade, weapon) = (horde.upgrades.name_of(id), horde.weapons.name_of(def.needs.unwrap()));
        let plain = pops(weapon, &[]);
        let (more, least) = match def.gives {
            Some(evolved) => (pops(horde.weapons.name_of(evolved), &[upgrade]), plain * 3 / 2),
            // It is for armour, and has a test of its own.
            None if upgrade == "heavy_ball" => continue,
            None => (pops(weapon, &[upgrade]), plain),
        };
        println!("{upgrade} pops {more}, against {plain}");
        too_weak.extend((plain <= 20 || more <= least).then_some(upgrade));
    }
    assert!(too_weak.is_empty(), "{too_weak:?}");
}

#[test]
fn an_evolution_keeps_the_upgrades_of_its_weapon() {
    assert!(pops("hailstorm", &["hailstorm", "scatter"]) > pops("hailstorm", &["hailstorm"]));
}

#[test]
fn the_fire_button_fires_every_weapon_and_another_button_only_its_own() {
    let fired = |button| {
        let mut run = TestRun::new();
        run.run(0.0, idle().pressing(button, true));
        Vec::from_iter(
            run.game.shots.projectiles.iter().map(|it| run.rules().weapons.name_of(it.weapon).to_owned()),
        )
    };
    assert_eq!(fired(Buttons::FIRE), ["ball", "rocket"]);
    assert_eq!(fired(Buttons::ROCKET), ["rocket"]);
    assert!(fired(Buttons::RAIL).is_empty());
}

#[test]
fn a_boomerang_comes_back_and_a_bowling_ball_rolls_over_hills() {
    let mut run = TestRun::new();
    run.shoot("boomerang", Vec3::new(0.0, 1.5, -9.0), 0.9);
    let far = run.game.shots.projectiles[0].position.z;
    run.run(0.85, idle());
    assert!(far < -25.0 && run.game.shots.projectiles[0].position.z > -3.0, "{far}");

    let mut run = TestRun::on("world hills size=300 height=8\nf 0 0 0");
    run.shoot("bowler", BODY, 1.9);
    let ball = run.game.shots.projectiles[0].position;
    let floor = run.loaded.ground().place_under(ball).unwrap().1;
    assert!(ball.z < -38.0 && (ball.y - floor.y).abs() < 1.5, "{ball} {floor}");
}

#[test]
fn a_rocket_throws_bunnies_into_the_air_and_they_pop_as_they_land() {
    let mut run = TestRun::new();
    run.add_square(AHEAD + Vec3::NEG_Z * 6.0, 6);
    let kills = run.shoot("rocket", BODY, 0.8) as usize;
    let dead = |run: &TestRun| {
        Vec::from_iter(
            run.game.field.crowd.tiles().members().filter(|it| it.health == 0).map(|it| it.position.y),
        )
    };
    assert!(
        dead(&run).len() > kills / 2 && dead(&run).iter().all(|&height| height > 1.0),
        "{:?}",
        dead(&run)
    );
    run.run(2.0, idle());
    assert!(dead(&run).is_empty());
}

#[test]
fn armour_stops_a_ball_unless_it_is_heavy_and_a_burster_takes_its_neighbours() {
    for (mut run, shots) in [(TestRun::new(), 7), (TestRun::with("heavy_ball"), 4)] {
        run.add("armoured", AHEAD);
        let kills: Vec<_> = (0..shots).map(|_| run.shoot("ball", BODY, 0.17)).collect();
        run.run(0.3, idle());
        assert!(kills[..shots - 1].iter().all(|&kills| kills == 0) && run.game.tally.kills == 1, "{kills:?}");
    }
    let mut run = TestRun::new();
    run.add("burster", AHEAD);
    run.add_square(AHEAD + Vec3::NEG_Z * 2.0, 1);
    assert!(run.shoot("ball", BODY, 0.5) > 5);
}

#[test]
fn a_decoy_draws_the_herd_from_the_player() {
    let gathered = |mut run: TestRun| {
        run.game.director.clock = ticks(24.0) - 1;
        run.add_square(Vec3::new(12.0, 0.0, -24.0), 3);
        run.run(4.0, idle());
        run.game.field.crowd.tiles().within(Vec3::NEG_Z * 18.0, 6.0).count()
    };
    let [plain, lured] = [TestRun::new(), TestRun::with("carrot_decoy")].map(gathered);
    assert!(plain < 5 && lured > 25, "{plain} {lured}");
}

#[test]
fn a_rocket_at_the_feet_is_a_high_jump_that_does_no_harm() {
    let mut run = TestRun::new();
    run.shoot("rocket", Vec3::NEG_Z * 0.1, 0.5);
    assert!(run.me().player.body.position.y > 3.0 && run.me().player.health == 100.0, "{:?}", run.me());
    assert_eq!(run.me().records.rocket_jumps, 1);
}

#[test]
fn a_rocket_that_hits_a_bunny_at_arms_length_throws_nobody() {
    let mut run = TestRun::new();
    run.add("breeder", Vec3::NEG_Z * 3.0);
    run.shoot("rocket", Vec3::new(0.0, 1.5, -3.0), 0.5);
    assert_eq!(run.me().feet(), Vec3::ZERO);
}
