//! Bites, chains, offers, revival and restarts.

use super::*;

fn bitten(mut run: TestRun) -> TestRun {
    run.me().chain = 100;
    run.add("small", Vec3::X * 0.4);
    run.run(0.1, idle());
    run
}

#[test]
fn a_bite_hurts_shoves_and_breaks_the_chain() {
    let mut run = bitten(TestRun::new());
    assert_eq!((run.me().player.health, run.me().chain), (99.0, 0));
    assert!(run.me().player.body.position.x < -0.2);
    assert_eq!(bitten(TestRun::with("cool_head")).me().chain, 40);
    assert_eq!(bitten(TestRun::with("thorns")).game.tally.kills, 1);
}

#[test]
fn bites_grow_all_through_a_run_and_no_further_for_a_while() {
    for (seconds, health) in [(1.0, 99.0), (91.0, 95.0), (181.0, 93.0), (600.1, 88.0), (700.1, 88.0)] {
        let mut run = TestRun::new();
        run.game.director.clock = ticks(seconds);
        assert_eq!(bitten(run).me().player.health, health, "{seconds}");
    }
}

#[test]
fn a_chain_multiplies_the_score() {
    let mut run = TestRun::new();
    run.add_square(Vec3::X * 40.0, 2);
    (0..5).for_each(|_| run.add("small", Vec3::X * 40.0));
    let hit = Hit { damage: 1.0, ..Hit::default() };
    run.game.field.blasts.push_back(Blast { at: Vec3::new(40.0, 1.0, 0.0), radius: 9.0, hit });
    run.run(0.0, idle());
    assert_eq!(run.game.tally.score, 10 * (9 + 2 * 20 + 3));
}

#[test]
fn an_offer_waits_and_a_held_button_takes_only_one() {
    let mut run = TestRun::new();
    run.me().upgrades.owed = 2;
    run.run(1.0, idle());
    let offer = run.me().upgrades.offer.clone();
    assert!(offer[0] != offer[1] && offer[1] != offer[2] && offer[0] != offer[2]);
    run.run(1.0, idle().pressing(Buttons::CHOICES[2], true));
    let upgrades = &run.me().upgrades;
    assert_eq!((upgrades.level(offer[2]), upgrades.taken().count(), upgrades.offer.len()), (1, 1, 3));
}

#[test]
fn a_friend_who_stands_by_revives_and_the_run_is_lost_only_when_all_are_down() {
    let mut run = TestRun::new();
    run.game.join(1, Loadout::default(), &run.loaded);
    run.me().player.health = 0.0;
    run.run(rules().horde.revive_time + 0.1, idle());
    assert_eq!((run.me().player.health, run.game.outcome), (50.0, Outcome::Playing));
    run.game.survivors.iter_mut().for_each(|survivor| survivor.player.health = 0.0);
    let next = idle().pressing(Buttons::CONTINUE, true);
    run.run(2.0, next);
    assert_eq!(run.game.outcome, Outcome::Lost, "everyone sees the result first");
    run.run(1.5, next);
    assert!(run.game.outcome == Outcome::Playing && run.game.director.clock < 60);
    assert!(run.game.survivors.iter().map(|it| it.player.health).eq([100.0; 2]));
}

#[test]
fn a_player_who_falls_on_a_perch_is_brought_to_a_friend() {
    let level = "world flat size=90\nf 0 0 0\np 20 0 20  24 30 24";
    let mut run = TestRun::in_level(load_quiet(level, "horde.lingering = false"));
    run.game.join(1, Loadout::default(), &run.loaded);
    (run.me().player.body.position, run.me().player.health) = (Vec3::new(22.0, 30.0, 22.0), 0.0);
    run.run(rules().horde.regroup_time - 1.0, idle());
    assert!(run.me().feet().y > 29.0 && !run.me().is_alive());
    run.run(1.5 + rules().horde.revive_time, idle());
    assert!(run.me().feet().length() < 5.0 && run.me().is_alive());
}

#[test]
fn a_late_joiner_comes_beside_a_friend_with_the_offers_that_they_missed() {
    let mut run = TestRun::new();
    (run.game.field.carrots.level, run.me().player.body.position) = (4, Vec3::X * 70.0);
    run.game.join(5, Loadout::default(), &run.loaded);
    let joiner = &run.game.survivors[1];
    assert!(
        joiner.player.body.position.distance(Vec3::X * 70.0) < 6.0 && joiner.upgrades.owed == 4,
        "{joiner:?}"
    );
}

#[test]
fn something_charges_from_the_first_second_on_every_built_in_level() {
    for name in crate::level::built_in_levels() {
        let mut run = TestRun::starting(load_built_in(name), RunOptions::DEFAULT, 3);
        let mut seconds = 0;
        while run.game.outcome == Outcome::Playing {
            run.run(1.0, idle());
            seconds += 1;
            let is_bitten = run.events.iter().any(|event| matches!(event, Event::Hurt { .. }));
            assert!(seconds < 120 && (seconds < 22 || is_bitten), "{name}, after {seconds} s");
        }
    }
}

#[test]
fn every_pad_of_the_maps_lands_its_rider_where_it_says() {
    let maps = crate::level::FULL_SIZE_MAPS.map(load_built_in);
    assert!(maps.iter().all(|map| map.level.triggers.pads.len() > 5));
    for (loaded, pad) in maps.iter().flat_map(|map| map.level.triggers.pads.iter().map(move |pad| (map, pad)))
    {
        let mut rider = Survivor::new(
            0,
            Loadout::default(),
            Start { position: pad.from + Vec3::Y * 0.3, ..Start::default() },
            &loaded.level,
        );
        for _ in 0..ticks(6.0) {
            rider.act(idle(), &loaded.level, &mut Trail::default(), &mut Vec::new());
        }
        assert!(
            rider.player.body.on_ground && rider.player.body.position.distance(pad.to) < 8.0,
            "{pad:?} {:?}",
            rider.player.body
        );
    }
}
