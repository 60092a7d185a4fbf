//! Minibosses, bosses and their attacks.

use super::*;
use crate::geom::flat;
use crate::rules::AttackKind;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -25.0);

/// An elite that stands still, never bites, and makes this attack after three seconds.
fn attacked_by(attack: &str) -> TestRun {
    let mut run = TestRun::modded(&format!(
        "[horde.enemies.x]\nlike = 'ram'\nbite = 0\nstandoff = 100\nphases = [{{ attacks = ['{attack}'], rest = 600 }}]
        [horde.attacks.{attack}]\ncount = 1\nscatter = 0"
    ));
    run.add("x", AHEAD);
    run.run(3.0, idle());
    run
}

#[test]
fn every_attack_hurts_who_stands_still_but_only_after_its_warning_and_can_be_dodged_after_a_moment() {
    let horde = &rules().horde;
    for (id, def) in horde.attacks.iter().filter(|(_, def)| def.kind != AttackKind::Call) {
        let name = horde.attacks.name_of(id);
        let mut still = attacked_by(name);
        still.run(def.warning - 0.1, idle());
        assert!(still.game.hazards.iter().count() == 1 && still.me().player.health == 100.0, "{name}");
        still.run(2.0, idle());
        assert!(still.me().player.health <= 100.0 - f32::from(def.damage), "{name}");

        let mut dodging = attacked_by(name);
        dodging.run(0.4, idle());
        if def.kind == AttackKind::Shockwave {
            dodging.run(def.warning + 25.0 / def.speed - 0.7, idle());
            dodging.run(0.0, jumping(idle()));
            dodging.run(1.0, idle());
        } else {
            dodging.run(3.0, running(Vec3::X));
        }
        assert!(
            !dodging.saw(|it| matches!(it, Event::Hurt { damage, .. } if *damage >= def.damage.into())),
            "{name}"
        );
    }
}

#[test]
fn a_slinger_throws_only_while_it_attacks() {
    let throws = [mood::GRAZING, mood::CHARGING].map(|mood| {
        let mut run = TestRun::modded("horde.enemies.slinger = { speed = 0.1, ranged.every = 0.5 }");
        run.add("slinger", AHEAD);
        run.game.field.crowd.change_all_moods(|_| mood);
        run.run(2.2, idle());
        run.events.iter().filter(|it| matches!(it, Event::Telegraphed { .. })).count()
    });
    assert_eq!(throws, [0, 4]);
}

#[test]
fn an_attack_ends_with_its_attacker_unless_it_is_already_in_the_air() {
    let hurts = ["ram", "pounce", "thump", "eggs"].map(|attack| {
        let mut run = attacked_by(attack);
        run.game.field.elites.all.clear();
        run.run(3.0, idle());
        run.saw(|it| matches!(it, Event::Hurt { .. }))
    });
    assert_eq!(hurts, [false, false, false, true]);
}

#[test]
fn a_leap_and_a_charge_carry_their_attacker() {
    for (attack, z) in [("pounce", 0.0), ("tunnel", 0.0), ("ram", 10.0)] {
        let mut run = attacked_by(attack);
        run.run(2.6, idle());
        let at = run.game.field.elites.all[0].agent.position;
        assert!(flat(at - Vec3::Z * z).length() < 2.0, "{attack} {at}");
    }
}

#[test]
fn a_weak_point_takes_more_damage() {
    let loss = |height: f32| {
        let mut run =
            TestRun::modded("horde.enemies.burrow.weak_point = { up = 0.85, forward = 0, radius = 0.1 }");
        run.add("burrow", AHEAD);
        run.shoot("rail", AHEAD + Vec3::Y * height, 0.1);
        (
            1.0 - run.game.field.elites.all.first().map_or(0.0, |it| it.health),
            run.me().records.weak_point_hits,
        )
    };
    let (body, weak) = (loss(1.0), loss(3.4));
    assert!(
        (body.1, weak.1) == (0, 1)
            && (weak.0 / body.0 - rules().horde.weak_point_damage).abs() < 0.01
            && body.0 > 0.0,
        "{body:?} {weak:?}"
    );
}

fn at_the_end(options: RunOptions, seed: u64) -> TestRun {
    let mut run = TestRun::starting(load_quiet(FIELD, "horde.lingering = false"), options, seed);
    run.game.director.clock = ticks(rules().horde.length) - 1;
    run.run(0.0, idle());
    run
}

#[test]
fn each_boss_comes_on_time_passes_through_its_phases_and_its_end_pops_the_whole_herd() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let mut run = at_the_end(RunOptions::DEFAULT, seed);
        if !seen.insert(run.game.field.elites.all[0].agent.kind) {
            continue;
        }
        run.add_square(Vec3::X * 100.0, 5);
        while let Some(&boss) = run.game.field.elites.all.first() {
            assert_eq!(run.game.outcome, Outcome::Playing);
            run.blast(boss.agent.position + Vec3::Y * 5.0, 1.0, 1000.0);
            run.run(0.0, idle());
        }
        let phases =
            run.events.iter().filter(|it| matches!(it, Event::Elite { what: EliteEvent::NewPhase, .. }));
        assert_eq!((phases.count(), run.game.outcome), (2, Outcome::Won));
        let score = run.game.tally.score;
        run.run(7.0, idle());
        assert_eq!((run.game.field.crowd.tiles().count, run.game.tally.score), (0, score));
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn an_endless_run_goes_on_to_another_boss() {
    let mut run = at_the_end(RunOptions { is_endless: true, ..RunOptions::DEFAULT }, 0);
    let first = run.game.field.elites.all.remove(0).kind();
    run.game.director.clock += ticks(run.rules().boss_interval - 1.0);
    run.run(2.0, idle());
    assert!(run.game.outcome == Outcome::Playing && run.game.field.elites.all[0].kind() != first);
}

#[test]
fn a_mole_comes_for_who_lingers_and_is_shaken_off_by_moving_on() {
    let mut run = TestRun::new();
    while run.game.hazards.iter().next().is_none() {
        assert!(run.game.director.clock < ticks(30.0));
        run.run(0.0, idle());
    }
    run.run(0.5, idle());
    run.run(3.0, running(Vec3::X));
    assert_eq!(run.me().player.health, 100.0);
    run.run(15.0, idle());
    assert!(run.me().player.health < 100.0 && run.count("burrower") > 0);
}

#[test]
fn no_hawk_comes_for_a_swimmer_in_deep_water() {
    let mut run = TestRun::on("p -9 -10 -9  9 -9 9\nwater -9 -9 -9  9 0 9\nf 0 0 0");
    run.run(12.0, idle());
    assert!(run.me().player.body.position.y > -2.0);
    assert!(!run.events.iter().any(|event| matches!(event, Event::Telegraphed { .. })));
}

#[test]
fn a_hawk_comes_for_who_stays_aloft_and_not_for_who_hops() {
    let felled_by = |gravity: f32| {
        let mut run = TestRun::modded(&format!("movement.gravity = {gravity}\nmovement.run_speed = 5"));
        run.run(35.0, jumping(running(Vec3::X)));
        run.me().records.felled_by
    };
    assert_eq!([25.0, 2.0].map(felled_by), [None, rules().horde.attacks.id_of("hawk").map(Harm::Attack)]);
}
