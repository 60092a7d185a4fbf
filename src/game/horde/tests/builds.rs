//! Offers, evolutions, characters and feats.

use super::*;
use crate::game::feat_count;
use crate::rules::{Feats, Rarity, Unlock, UpgradeId};

fn upgrade(name: &str) -> UpgradeId {
    rules().horde.upgrades.id_of(name).unwrap()
}

impl TestRun {
    fn offer(&mut self) -> Vec<UpgradeId> {
        self.me().upgrades.offer.clear();
        self.me().upgrades.owed = 1;
        self.run(0.0, idle());
        self.me().upgrades.offer.clone()
    }

    fn take(&mut self, choice: usize) {
        self.run(0.0, idle().pressing(Buttons::CHOICES[choice], true));
        self.run(0.0, idle());
    }

    fn weapons(&self) -> Vec<&str> {
        let weapons = &self.rules().weapons;
        self.game.survivors[0].player.inventory.owned(weapons).map(|id| weapons.name_of(id)).collect()
    }
}

#[test]
fn the_rules_have_the_content_that_the_manual_says() {
    let horde = &rules().horde;
    let cards = |is_it: fn(bool, bool) -> bool| {
        horde.upgrades.entries().iter().filter(|it| is_it(it.needs.is_some(), it.gives.is_some())).count()
    };
    assert_eq!(
        [
            cards(|needs, gives| gives && !needs),
            cards(|needs, gives| gives && needs),
            cards(|_, gives| !gives)
        ],
        [8, 8, 52]
    );
    assert_eq!(
        [horde.characters.names().len(), horde.tiers.names().len(), horde.feats.names().len()],
        [6, 5, 30]
    );
}

#[test]
fn an_evolution_needs_its_pair_and_its_level_and_replaces_its_weapon() {
    let mut run = TestRun::with("twin_rockets");
    run.game.field.carrots.level = 30;
    assert!((0..50).all(|_| !run.offer().contains(&upgrade("fireworks"))));
    let mut run = run.taking("wider_blast");
    run.game.field.carrots.level = 5;
    assert!((0..50).all(|_| !run.offer().contains(&upgrade("fireworks"))));
    run.game.field.carrots.level = 30;
    assert_eq!(run.offer()[0], upgrade("fireworks"));
    run.take(0);
    assert_eq!(run.weapons(), ["ball", "fireworks"]);
    let mut run = run.taking("scatter").taking("long_shot");
    run.game.field.carrots.level = 16 + run.rules().evolution_interval - 1;
    assert!(!run.offer().contains(&upgrade("hailstorm")));
    run.game.field.carrots.level += 1;
    assert_eq!(run.offer()[0], upgrade("hailstorm"));
    assert!((0..200).all(|_| !run.offer().contains(&upgrade("rocket"))));
}

#[test]
fn taking_every_card_never_gives_more_weapons_than_there_are_slots() {
    let mut run = TestRun::new();
    run.game.field.carrots.level = 30;
    while !run.offer().is_empty() {
        run.take(0);
        assert!(run.weapons().len() <= run.game.survivors[0].upgrades.weapon_slots(run.rules()));
    }
    assert_eq!(run.weapons().len(), 5);
}

#[test]
fn rare_cards_come_less_often_and_locked_ones_never() {
    let mut run = TestRun::new();
    run.game.apply(Change::Equipped(0, Loadout { feats: Feats(0), ..Loadout::default() }), &run.loaded);
    let offered: Vec<_> = (0..600).flat_map(|_| run.offer()).collect();
    assert!(offered.iter().all(|&it| rules().horde.is_unlocked(Unlock::Upgrade(it), Feats(0))));
    let [common, rare] =
        ["green_thumb", "tin_hat"].map(|name| offered.iter().filter(|&&it| it == upgrade(name)).count());
    assert!(
        rules().horde.upgrades[upgrade("tin_hat")].rarity == Rarity::Rare
            && 0 < rare
            && 4 * rare < 3 * common,
        "{common} {rare}"
    );
}

#[test]
fn a_card_that_would_do_nothing_is_not_offered() {
    let mut run = TestRun::with("vortex");
    run.hold("vortex");
    assert!((0..200).all(|_| !run.offer().contains(&upgrade("big_litter"))));
    run.hold("ball");
    assert!((0..200).all(|_| !run.offer().contains(&upgrade("wider_blast"))));
}

#[test]
fn rerolls_deal_again_until_they_run_out() {
    let mut run = TestRun::new();
    let mut offers = vec![run.offer()];
    for _ in 0..9 {
        run.run(0.1, idle().pressing(Buttons::REROLL, true));
        run.run(0.0, idle());
        offers.push(run.me().upgrades.offer.clone());
    }
    offers.dedup();
    assert_eq!((offers.len(), run.me().upgrades.owed), (1 + usize::from(rules().horde.rerolls), 0));
}

#[test]
fn a_character_is_taken_at_once_before_any_upgrade_and_otherwise_in_the_next_run() {
    let as_one = |name| {
        Change::Equipped(
            0,
            Loadout { character: rules().horde.characters.id_of(name).unwrap(), ..Loadout::default() },
        )
    };
    let mut run = TestRun::new();
    run.game.apply(as_one("courier"), &run.loaded);
    run.run(2.0, running(Vec3::X));
    assert_eq!((run.me().player.health, run.me().player.body.velocity.x.round()), (70.0, 12.0));
    let mut run = run.taking("snack");
    run.game.apply(as_one("gardener"), &run.loaded);
    assert_eq!(run.weapons(), ["ball", "boomerang"]);
    run.game.restart(&run.loaded);
    assert_eq!((run.me().player.health, run.weapons()), (150.0, vec!["grenade", "blower"]));
}

#[test]
fn a_spare_life_is_used_once() {
    let mut run = TestRun::with("second_wind");
    let outcomes = [(); 2].map(|()| {
        run.me().player.health = 0.5;
        run.me().ticks_since_hurt = ticks(1.0);
        let feet = run.me().feet();
        run.add("armoured", feet);
        run.run(0.1, idle());
        run.game.outcome
    });
    assert_eq!(outcomes, [Outcome::Playing, Outcome::Lost]);
    assert_eq!(run.me().records.felled_by, rules().horde.enemies.id_of("armoured").map(Harm::Bite));
}

#[test]
fn a_feat_counts_only_what_it_names() {
    let mut run = TestRun::new();
    run.add_square(Vec3::NEG_Z * 14.0, 1);
    run.add("burrow", Vec3::X * 50.0);
    run.blast(Vec3::new(50.0, 1.0, 0.0), 1.0, 500.0);
    let pops = run.shoot("bowler", Vec3::NEG_Z * 14.0, 1.0);
    let (horde, snapshot) = (run.rules(), run.game.snapshot(rules()));
    let count = |name| feat_count(&horde.feats[horde.feats.id_of(name).unwrap()], &snapshot, 0, horde);
    assert!(pops > 5);
    assert_eq!(
        ["fluff_storm", "strike", "pest_control", "big_game", "first_win"].map(count),
        [pops, pops - 1, 1, 0, 0]
    );
}

#[test]
fn speed_counts_for_a_feat_only_if_it_came_from_running_and_jumping() {
    let mut thrown = TestRun::on(&format!("{FIELD}\npad 5 0 0  150 0 0"));
    thrown.run(6.0, running(Vec3::X));
    let mut strafing = TestRun::new();
    strafing.run(0.5, running(Vec3::X));
    for _ in 0..ticks(6.0) {
        let velocity = crate::geom::flat(strafing.me().player.body.velocity);
        let angle = libm::acosf((9.8 / velocity.length()).min(1.0));
        strafing.run(0.0, jumping(running(Aim::along(velocity).turned(angle, 0.0).forward())));
    }
    let [thrown, strafing] = [thrown, strafing].map(|mut run| run.me().records.top_speed);
    assert!(thrown < 10.5 && strafing > 18.0, "{thrown} {strafing}");
}

#[test]
fn everything_that_is_locked_has_a_feat_that_a_newcomer_can_reach() {
    let (horde, mut earned) = (&rules().horde, Feats(0));
    for _ in horde.feats.iter() {
        let is_open = |unlock| horde.is_unlocked(unlock, earned);
        let card_for = |weapon| horde.upgrades.iter().find(|(_, it)| it.gives == Some(weapon)).unwrap().0;
        let reachable = horde.feats.iter().filter(|(_, feat)| {
            is_open(Unlock::Tier(feat.tier))
                && feat.character.is_none_or(|it| is_open(Unlock::Character(it)))
                && feat.weapon.is_none_or(|it| is_open(Unlock::Upgrade(card_for(it))))
        });
        earned = reachable.map(|(id, _)| id).collect();
    }
    assert!(horde.feats.iter().all(|(id, _)| earned.contains(id)));
}
