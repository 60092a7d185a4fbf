//! Starting, splitting, winning and losing.

use super::*;

#[test]
fn a_game_starts_with_four_large_slow_bunnies_well_away_from_the_player() {
    for seed in 0..50 {
        let test = TestGame::arena(seed);
        assert_eq!((test.sizes(), test.game.gunner.player.body.position), ([4, 0, 0], Vec3::ZERO));
        for bunny in test.game.herd.bunnies.iter() {
            assert!(bunny.position.length() >= 20.0 && bunny.pose(classic()).scale == 4.0, "{bunny:?}");
            assert_near(bunny.velocity.length(), 1.5, 1e-3);
        }
    }
}

#[test]
fn a_shot_bunny_splits_into_three_of_the_next_size_and_the_smallest_vanishes() {
    let results = [([0, 3, 0], 20), ([0, 0, 3], 50), ([0, 0, 0], 100)];
    for (size, result) in Size::ALL.into_iter().zip(results) {
        let mut test = TestGame::arena(0).with(&[(size, ahead(15.0), Vec3::X)]);
        let events = test.pop_first();
        assert_eq!((test.sizes(), test.game.tally.score), result);
        assert!(
            events.iter().any(|e| matches!(e, Event::BunnyPopped { size: popped, .. } if *popped == size))
        );
    }
}

#[test]
fn children_are_faster_and_thrown_apart() {
    let mut test = TestGame::arena(0).with(&[(Size::Large, ahead(15.0), Vec3::X * 1.5)]);
    test.pop_first();
    let children = test.game.herd.bunnies.clone();
    for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (children[a], children[b])) {
        assert!((a.position - b.position).xz().dot(a.velocity - b.velocity) > 0.0);
        assert!(a.velocity.length() > 2.5);
    }
}

#[test]
fn children_never_appear_within_reach() {
    let mut random = Random::new(0, 0);
    for seed in 0..200 {
        let (size, player) = (Size::ALL[random.below(2)], flat(random.in_cube(27.0)));
        let mut test = TestGame::arena(seed);
        let (reach, bound) =
            (test.game.herd.shape.horizontal_radius * size.def(classic()).height, Vec3::splat(30.0));
        let position = (player + random.heading() * (reach + 0.6)).clamp(reach - bound, bound - reach);
        if flat(position - player).length() < reach + 0.5 {
            continue;
        }
        test = test.with(&[(size, flat(position), Vec3::ZERO)]);
        test.game.gunner.player.body.position = player;
        test.pop_first();
        assert_eq!(test.game.herd.bunnies.len(), 3);
        for child in test.game.herd.bunnies.iter() {
            assert!(child.position.distance(player) > reach / 2.0 + 0.5, "seed {seed}: {child:?}");
        }
        assert!(!test.hold(idle(), 0.5).contains(&Event::Caught), "seed {seed}");
    }
}

fn won() -> TestGame {
    let mut test = TestGame::arena(3);
    while test.game.outcome == Outcome::Playing {
        test.pop_first();
    }
    test
}

#[test]
fn the_first_wave_is_won_in_52_hits() {
    let Bunnyroids { outcome, tally, .. } = won().game;
    assert_eq!((outcome, tally.hits, tally.score), (Outcome::Won, 52, 4 * 20 + 12 * 50 + 36 * 100));
}

#[test]
fn a_win_waits_and_then_leads_to_a_harder_wave_with_the_score_kept() {
    let mut test = won();
    let score = test.game.tally.score;
    test.hold(firing(Vec3::X), 2.0);
    assert_eq!(test.game.outcome, Outcome::Won);
    test.tick(idle().pressing(Buttons::CONTINUE, true));
    let Bunnyroids { outcome, tally, ref herd, .. } = test.game;
    assert_eq!((outcome, tally.wave, tally.score, herd.bunnies.len()), (Outcome::Playing, 2, score, 5));
    assert!(herd.bunnies.iter().all(|bunny| bunny.velocity.length() > 1.6));
}

#[test]
fn a_touch_loses_the_game_and_shows_who_did_it() {
    let bystander = (Size::Large, Vec3::X * 25.0, Vec3::ZERO);
    let mut test = TestGame::arena(0).with(&[bystander, (Size::Small, ahead(4.0), Vec3::Z * 5.0)]);
    assert!(!test.hold(idle(), 0.4).contains(&Event::Caught));
    assert!(test.hold(idle(), 0.6).contains(&Event::Caught));
    assert_eq!(test.game.outcome, Outcome::Lost);
    assert_eq!(test.game.herd.bunnies[test.game.caught_by.unwrap() as usize].size, Size::Small);

    let end = test.game.snapshot(rules());
    test.hold(running(Vec3::X), 1.0);
    assert_eq!(test.game.snapshot(rules()), end);
}

#[test]
fn a_swarm_is_the_same_on_any_number_of_threads() {
    let count = 12_000;
    let loaded = load_level(&format!("world enclosed size={}", swarm_arena_size(count)));
    let hashes = [1, 2, 5].map(|threads| {
        let mut test = TestGame::new(&loaded, Some(count), 1);
        assert_eq!(test.game.snapshot(rules()).crowd().unwrap().members().count(), count as usize);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| test.hold(firing(Vec3::new(1.0, -0.04, 0.0)), 1.5));
        assert!(test.game.tally.hits > 0);
        let mut hasher = Xxh3Default::new();
        test.game.hash_into(&mut hasher);
        hasher.digest()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
