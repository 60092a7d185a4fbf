//! Enemies, upgrades and arrivals that only a mod has, and a change of mod in mid-run.

use super::*;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -14.0);
const BODY: Vec3 = Vec3::new(0.0, 0.6, -14.0);

#[test]
fn an_enemys_pop_can_do_each_thing() {
    let popped = |effect: &str| {
        let mut run = TestRun::modded(&format!(
            "[horde.enemies.x]\nlike = 'small'\neffects = [{{ on = 'pop', {effect} }}]"
        ));
        run.me().player.health = 10.0;
        run.add("x", AHEAD);
        run.add("small", AHEAD + Vec3::X * 3.0);
        run.shoot("ball", BODY, 0.4);
        (run.game.tally.kills, run.count("armoured"), run.game.field.zones.len(), run.me().player.health)
    };
    assert_eq!(popped("action = 'blast', radius = 4"), (2, 0, 0, 10.0));
    assert_eq!(popped("action = 'blast', radius = 4, chance = 0"), (1, 0, 0, 10.0));
    assert_eq!(popped("action = 'spawn', enemy = 'armoured', count = 5"), (1, 5, 0, 10.0));
    assert_eq!(popped("action = 'decoy'"), (1, 0, 1, 10.0));
    assert_eq!(popped("action = 'fire', radius = 4"), (1, 0, 1, 10.0));
    assert_eq!(popped("action = 'heal', health = 7"), (1, 0, 0, 17.0));
}

#[test]
fn an_upgrade_can_act_on_each_of_its_owners_pops() {
    let mut run =
        TestRun::modded("[horde.upgrades.vampire]\neffects = [{ on = 'pop', action = 'heal', health = 2 }]")
            .taking("vampire");
    run.me().player.health = 10.0;
    run.add_square(AHEAD, 1);
    assert_eq!((run.shoot("rocket", BODY, 0.6), run.me().player.health), (9, 28.0));
}

#[test]
fn the_schedule_sends_on_time_and_up_to_its_limit() {
    let mut run =
        TestRun::modded("[horde.schedule.x]\nenemy = 'breeder'\nat = 1\nevery = 0.5\ncount = 2\nlimit = 5");
    let counts = [0.9, 0.2, 0.5, 0.5, 0.3].map(|seconds| {
        run.run(seconds, idle());
        run.count("breeder")
    });
    assert_eq!(counts, [0, 2, 4, 5, 5]);
}

#[test]
fn any_enemy_can_be_the_boss() {
    let mut run = TestRun::modded("[horde]\nlength = 10\nbosses = ['breeder']");
    run.game.director.clock = ticks(10.0) - 1;
    run.run(0.5, idle());
    assert_eq!(
        (run.game.field.elites.has_boss(), run.count("breeder"), run.game.outcome),
        (true, 1, Outcome::Playing)
    );
}

#[test]
fn a_reload_keeps_everything_by_its_name() {
    let entries = |name: &str| {
        format!(
            "[horde.enemies.{name}]\nlike = 'small'\n[horde.upgrades.{name}]\n[horde.weapons.{name}]\nlike = 'rocket'\n"
        )
    };
    let mut run = TestRun::modded(&(entries("gone") + &entries("kept"))).taking("gone").taking("kept");
    ["gone", "kept", "kept"].into_iter().for_each(|kind| run.add(kind, Vec3::X * 50.0));
    run.shoot("kept", Vec3::new(0.0, 9.0, -30.0), 0.1);
    let shot = run.game.shots.projectiles[0];
    run.game.field.blasts.push_back(Blast { at: shot.position, radius: 1.0, hit: shot.hit });
    run.game.survivors[0].records.felled_by = run.rules().enemies.id_of("kept").map(Harm::Bite);
    let before = std::mem::replace(&mut run.loaded, load_quiet(FIELD, &entries("kept")));
    run.game.reload(&run.loaded, &before.level.rules);

    let (rules, survivor) = (run.rules(), &run.game.survivors[0]);
    assert_eq!((run.count("kept"), run.count("small")), (2, 1));
    assert!(survivor.upgrades.taken().map(|(id, _)| rules.upgrades.name_of(id)).eq(["kept"]));
    assert!(run.game.shots.projectiles.iter().map(|it| rules.weapons.name_of(it.weapon)).eq(["kept"]));
    assert!(survivor.player.inventory.slot(weapon_named(&rules.weapons, "kept")).cooldown > 0);
    assert_eq!(survivor.player.inventory.used_slots().count(), 1);
    assert_eq!(run.game.field.blasts[0].hit.weapon, rules.weapons.id_of("kept"));
    assert_eq!(survivor.records.felled_by, rules.enemies.id_of("kept").map(Harm::Bite));
}

#[test]
fn a_reload_that_shortens_the_run_brings_the_boss() {
    let mut run = TestRun::new();
    run.game.director.clock = ticks(60.0);
    run.loaded = load_quiet(FIELD, "horde.length = 30");
    run.game.reload(&run.loaded, rules());
    run.run(0.1, idle());
    assert_eq!((run.game.field.elites.has_boss(), run.game.outcome), (true, Outcome::Playing));
}

#[test]
fn a_shot_that_is_wider_than_its_blast_pops_what_it_touches() {
    let mut run = TestRun::modded("[horde.weapons.rocket]\nradius = 3\nblast_radius = 0.2");
    run.add("small", AHEAD + Vec3::X * 2.0);
    assert_eq!(run.shoot("rocket", BODY, 0.6), 1);
}

#[test]
fn an_enemy_with_no_bite_is_harmless() {
    let mut run = TestRun::modded("horde.enemies.small.bite = 0");
    run.add_square(Vec3::ZERO, 1);
    run.run(1.0, idle());
    assert_eq!((run.me().player.health, run.me().feet()), (100.0, Vec3::ZERO));
}

#[test]
fn the_last_upgrades_are_offered_though_there_are_not_three() {
    let closed = rules()
        .horde
        .upgrades
        .names()
        .iter()
        .filter(|name| !["rail", "snack"].contains(&name.as_str()))
        .map(|name| format!("{name}.levels = 0\n"));
    let mut run = TestRun::modded(&format!("[horde.upgrades]\n{}", closed.collect::<String>()));
    run.me().upgrades.owed = 1;
    run.run(0.1, idle().pressing(Buttons::CHOICES[2], true));
    assert_eq!(run.me().upgrades.offer.len(), 2);
    run.run(0.1, idle());
    run.run(0.1, idle().pressing(Buttons::CHOICES[1], true));
    assert_eq!(run.me().upgrades.taken().count(), 1);
}
