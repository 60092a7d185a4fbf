//! Warrens, stampedes and carrots.

use super::*;
use crate::game::herd_capacity;

const FAR: Vec3 = Vec3::new(0.0, 0.0, -150.0);
const CALM: &str = "horde.lingering = false\n";

#[test]
fn a_warren_breeds_grows_and_founds_others_until_it_is_destroyed_and_then_pays() {
    let mut run = TestRun::modded(&format!("{CALM}horde.raid_share = 0\nhorde.enemies.small.bite = 0"));
    run.add("burrow", FAR);
    run.run(10.0, idle());
    let young = run.game.field.crowd.tiles().count;
    assert!((75..85).contains(&young) && run.count("burrow") == 1, "{young}");
    run.run(78.0, idle());
    assert_eq!((run.count("warren"), run.count("burrow")), (1, 1));

    let sites: Vec<_> = run.game.field.elites.all.iter().map(|it| it.agent.position).collect();
    sites.into_iter().for_each(|site| run.blast(site + Vec3::Y, 1.0, 1000.0));
    run.run(3.0, idle());
    let left = run.game.field.crowd.tiles().count;
    run.run(5.0, idle());
    assert!(run.game.field.crowd.tiles().count <= left && run.game.tally.warrens_destroyed(run.rules()) == 2);
    assert!(
        run.game
            .field
            .carrots
            .clumps
            .iter()
            .any(|it| it.at.distance(FAR) < 6.0 && it.carrots >= 0.04 * run.rules().level_cost)
    );
}

#[test]
fn warrens_are_dug_only_at_a_levels_own_sites_if_it_has_any() {
    let loaded = load_modded(&format!("{FIELD}\nwarren 100 0 0\nwarren -20 0 60"), "");
    let run = TestRun::in_level(loaded);
    let mut sites: Vec<_> =
        run.game.field.elites.all.iter().map(|it| it.agent.position.round().as_ivec3().to_array()).collect();
    sites.sort_unstable();
    assert_eq!(sites, [[-20, 0, 60], [100, 0, 0]]);
}

#[test]
fn a_stampede_is_announced_is_as_large_as_the_herd_and_ends_in_a_lull() {
    let size = |reach: i8| {
        let mut run = TestRun::modded(&format!(
            "{CALM}horde.schedule.x = {{ at = 1, formation = 'stampede', share = 0.5, count = 300, distance = 120, duration = 4 }}"
        ));
        run.add_square(FAR, reach);
        run.run(1.0 + run.rules().stampede_warning - 0.5, idle());
        assert!(run.saw(|it| matches!(it, Event::StampedeCalled { .. })) && run.game.director.charging == 0);
        run.run(2.0, idle());
        let size = run.game.director.charging;
        run.run(4.0, idle());
        assert!(
            run.game.director.stampede.is_none()
                && run.game.director.lull > 0
                && run.game.director.charging == 0
        );
        size
    };
    let (small, large) = (size(2), size(30));
    assert!((290..330).contains(&small) && (1860..2300).contains(&large), "{small} {large}");
}

#[test]
fn the_herd_stops_at_what_a_small_level_holds() {
    let loaded = load_quiet(
        "world flat size=30\nf 0 0 0",
        "horde.enemies.burrow.brood.births = 200\nhorde.first_bite_strength = 0",
    );
    let capacity = herd_capacity(&loaded);
    let mut run = TestRun::in_level(loaded);
    run.add("burrow", Vec3::X * 10.0);
    run.run(25.0, idle());
    assert!(
        (800..=900).contains(&capacity) && run.game.tally.peak_bunnies == capacity,
        "{capacity} {:?}",
        run.game.tally
    );
}

#[test]
fn carrots_merge_wait_to_be_fetched_and_give_everyone_a_level() {
    let mut run = TestRun::modded("horde.level_cost = 60");
    run.game.join(1, Loadout::default(), &run.loaded);
    run.add_square(Vec3::NEG_Z * 30.0, 2);
    run.blast(Vec3::new(0.0, 1.0, -30.0), 20.0, 1.0);
    run.add_square(Vec3::NEG_Z * 30.0, 1);
    run.run(2.0, idle());
    let carrots = &run.game.field.carrots;
    assert!(carrots.clumps.len() <= 3 && carrots.level == 0, "{:?}", carrots.clumps);
    assert_eq!(carrots.clumps.iter().map(|it| it.carrots).sum::<f32>(), 34.0);
    run.run(3.0, running(Vec3::NEG_Z));
    assert!(run.game.field.carrots.clumps.is_empty() && run.game.field.carrots.level == 1);
    assert!(run.game.survivors.iter().all(|it| it.upgrades.offer.len() == 3));
}

#[test]
fn no_carrot_is_lost_however_many_clumps_there_are() {
    let (mut carrots, mut random) = (carrots::Carrots::default(), Random::new(0, 0));
    (0..5000).for_each(|_| carrots.drop(random.in_cube(200.0), 2.0));
    assert!(carrots.is_valid());
    assert_eq!(carrots.clumps.iter().map(|it| it.carrots).sum::<f32>(), 10_000.0);
}
