//! Weapons, upgrades, and the kinds of bunny that they meet.

use super::*;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -14.0);
const BODY: Vec3 = Vec3::new(0.0, 0.6, -14.0);

/// How many one shot pops, of a square of 625 that begins 14 m ahead.
fn pops(mut run: TestRun, weapon: &str) -> u32 {
    run.add_square(AHEAD + Vec3::new(0.35, 0.0, -12.0), 12);
    run.shoot(weapon, BODY + Vec3::NEG_Z * 4.0, if weapon == "grenade" { 3.2 } else { 0.8 })
}

#[test]
fn each_weapon_pops_its_share_and_each_upgrade_of_it_pops_more() {
    let weapons: [(_, _, &[_]); 4] = [
        ("ball", 1..2, &["piercing", "ricochet", "scatter"]),
        ("rocket", 40..120, &["wider_blast", "twin_rockets"]),
        ("rail", 20..90, &["wide_rail", "chain_pops"]),
        ("grenade", 120..500, &["wider_blast", "big_litter"]),
    ];
    for (weapon, expected, upgrades) in weapons {
        let plain = pops(TestRun::new(), weapon);
        assert!(expected.contains(&plain), "{weapon:?} pops {plain}");
        for &upgrade in upgrades {
            let more = pops(TestRun::with(upgrade), weapon);
            assert!(more > plain, "{upgrade:?} pops {more}, against {plain}");
        }
    }
}

#[test]
fn a_rocket_throws_bunnies_into_the_air_and_they_pop_as_they_land() {
    let mut run = TestRun::new();
    run.add_square(AHEAD + Vec3::NEG_Z * 6.0, 6);
    let kills = run.shoot("rocket", BODY, 0.8) as usize;
    let dead = |run: &TestRun| {
        Vec::from_iter(run.game.crowd.tiles().members().filter(|it| it.health == 0).map(|it| it.position.y))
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
        let kills: Vec<_> = (0..shots).map(|_| run.shoot("ball", BODY, 0.15)).collect();
        run.run(0.3, idle());
        assert!(kills[..shots - 1].iter().all(|&kills| kills == 0) && run.game.tally.kills == 1, "{kills:?}");
    }
    let mut run = TestRun::new();
    run.add("burster", AHEAD);
    run.add_square(AHEAD + Vec3::NEG_Z * 2.0, 1);
    assert!(run.shoot("ball", BODY, 0.5) > 5);
}

#[test]
fn the_boss_comes_on_time_splits_all_the_way_down_and_ends_the_run() {
    let mut run = TestRun::new();
    run.game.director.clock = ticks(rules().horde.length) - 1;
    run.run(0.0, idle());
    for (kind, count) in [("boss", 1), ("giant", 3)] {
        assert_eq!((run.count(kind), run.game.outcome), (count, Outcome::Playing));
        let (hit, enemies) = (Hit { damage: 255, ..Hit::default() }, &rules().horde.enemies);
        let at = run.game.bosses(&rules().horde).next().unwrap().position;
        let def = &enemies[enemies.id_of(kind).unwrap()];
        let blasts = (f32::from(def.health) * def.toughness / 255.0) as usize + 1;
        run.game.explosives.blasts.extend(vec![Blast { at, radius: 20.0, hit }; blasts]);
        run.run(0.0, idle());
    }
    assert!(run.game.tally.kills >= 4 && run.game.outcome == Outcome::Won);
}

#[test]
fn a_decoy_draws_the_herd_from_the_player() {
    let gathered = |mut run: TestRun| {
        run.game.director.clock = ticks(24.0) - 1;
        run.add_square(Vec3::new(12.0, 0.0, -24.0), 3);
        run.run(4.0, idle());
        run.game.crowd.tiles().within(Vec3::NEG_Z * 18.0, 6.0).count()
    };
    let [plain, lured] = [TestRun::new(), TestRun::with("carrot_decoy")].map(gathered);
    assert!(plain < 5 && lured > 25, "{plain} {lured}");
}

#[test]
fn a_rocket_at_the_feet_is_a_high_jump_that_does_no_harm() {
    let mut run = TestRun::new();
    run.shoot("rocket", Vec3::NEG_Z * 0.1, 0.5);
    assert!(run.me().player.body.position.y > 3.0 && run.me().player.health == 100.0, "{:?}", run.me());
}
