//! Mods as people write them, and their mistakes.

use std::sync::Arc;

use super::*;
use crate::assets::{Problem, Problems};

pub fn load(texts: &[&str]) -> (Arc<Ruleset>, Vec<Problem>) {
    let file = |text: &&'_ str| text.as_bytes().to_vec();
    let (bytes, mut problems): (Vec<_>, _) = (texts.iter().map(file).collect(), Problems::default());
    let files: Vec<_> = bytes.iter().map(|bytes| ModFile { name: "a.toml", file: "a.toml", bytes }).collect();
    (Ruleset::load(&files, &mut problems), problems.list().to_vec())
}

/// The rules with a mod that has no mistakes.
pub fn modded(text: &str) -> Arc<Ruleset> {
    let (rules, problems) = load(&[text]);
    assert_eq!(problems, []);
    rules
}

#[test]
fn the_printed_rules_are_a_mod_that_changes_nothing() {
    let printed = as_mod_file(Ruleset::built_in());
    assert_eq!(**modded(&printed), ***Ruleset::built_in());
    assert!(
        printed.contains("# Seconds until the last boss. Write a number from 10 to 7200.\nlength = 600\n")
    );
}

#[test]
fn a_mod_changes_only_what_it_names_and_a_later_one_wins() {
    let (rules, problems) = load(&[
        "[horde]\nlength = 120\nhealth = 50",
        "horde.health = 70\nhorde.weapons.rocket.boost = false",
    ]);
    assert_eq!(problems, []);
    let (horde, before) = (&rules.horde, &Ruleset::built_in().horde);
    assert_eq!((horde.length, horde.health, horde.lull), (120.0, 70, before.lull));
    let rocket = horde.weapons.id_of("rocket").unwrap();
    assert_eq!(horde.weapons[rocket], WeaponDef { boost: None, ..before.weapons[rocket].clone() });
}

#[test]
fn a_new_entry_starts_from_another_and_goes_at_the_end() {
    let rules = modded(
        "[horde.enemies.ghost]\nlike = 'sprinter'\nspeed = 3\n[horde.enemies.banshee]\nlike = 'ghost'
        [horde.weapons.bouncy_bomb]\nlike = 'fighters.weapons.grenade'",
    );
    let enemies = &rules.horde.enemies;
    let [sprinter, ghost, banshee] =
        ["sprinter", "ghost", "banshee"].map(|name| enemies.id_of(name).unwrap());
    assert_eq!(
        enemies[banshee],
        EnemyDef { title: "Banshee".to_owned(), speed: 3.0, ..enemies[sprinter].clone() }
    );
    assert_eq!(usize::from(ghost.index), Ruleset::built_in().horde.enemies.names().len());
    let bomb = rules.horde.weapons.entries().last().unwrap();
    assert_eq!((bomb.title.as_str(), bomb.travel), ("Bouncy bomb", Travel::Bouncing));
}

#[test]
fn a_mistake_is_reported_with_its_line_and_likely_fix() {
    for (text, line, cause, fix) in [
        ("[horde]\n\nlenght = 5", 3, "[horde] has no `lenght`", "`length`"),
        ("[horde]\nlength = 1", 2, "out of range", "from 10 to 7200"),
        ("[horde]\nlength = nan", 2, "out of range", "from 10 to 7200"),
        ("[horde]\nlength = '120'", 2, "in quotes, so it is not a number", "from 10 to 7200"),
        ("[horde]\nhealth = 2.5", 2, "fraction", "whole number"),
        ("[horde]\nhealth = 2\nHealth = 3", 3, "twice", "remove"),
        ("[horde]\ncommon_enemy = 'gaint'", 2, "no `gaint` in [horde.enemies]", "`giant`"),
        ("\n[horde.weapons.rockets]\nspeed = 9", 2, "has no `cooldown`", "`rocket`"),
        ("[horde.weapons.ball]\ntravel = 'hitskan'", 2, "cannot be", "`hitscan`"),
        ("[horde.enemies.a]\nlike = 'sprintr'", 2, "no `sprintr`", "`sprinter`"),
        ("[horde.enemies.small]\nmodel = 'kign'", 2, "neither built in", "`king`"),
        ("horde.enemies.small.effects = [{ on = 'timer' }]", 1, "cannot be", "pop, bite"),
        ("[horde.weapons]\nspeed = 3", 2, "named tables", "[horde.weapons.NAME]"),
        ("[horde]\nlength = 1,5", 2, "", "`1.5`"),
        ("[horde]\nlength = 120 s", 2, "", "no unit"),
        ("[horde]\ncommon_enemy = giant", 2, "", "in quotes"),
        ("[horde]\ncommon_enemy = “giant”", 2, "", "straight"),
        ("[horde]\nlength\u{a0}= 120", 2, "", "no-break space"),
        ("[horde.enemies.fée]", 1, "", "in quotes"),
        ("[horde", 1, "", "TOML"),
        ("[horde.weapons.ball]\ntitle = 'F\u{fffd}e'", 2, "accents", "UTF-8"),
        ("[horde.weapons]\nweapons.like = 'rocket'\nb.like = 'horde.weapons.weapons.boost'", 3, "no `", ""),
    ] {
        let (_, problems) = load(&[text]);
        let [problem] = &problems[..] else { panic!("{text}: {problems:?}") };
        assert!(problem.line == line && problem.message.contains(cause), "{text}: {problem}");
        assert!(problem.help.contains(fix), "{text}: {problem}");
    }
}

#[test]
fn a_files_name_may_have_backslashes_in_either_kind_of_quotes() {
    for written in [r#""new\bé.glb""#, r#""new\\bé.glb""#, r"'new\bé.glb'", r#""new/b\u00e9.glb""#] {
        assert_eq!(modded(&format!("items.rail.model = {written}")).files[0].name, "new/bé.glb");
    }
}

#[test]
fn an_outline_has_the_first_comment_and_tells_which_modes_a_mod_is_for() {
    let modes = |text: &str| ["horde", "fighters"].map(|mode| Outline::of(text.as_bytes()).concerns(mode));
    assert_eq!(["[movement]", "[items]\n[Horde]"].map(modes), [[true, true], [true, false]]);
    assert_eq!(Outline::of(b"\xef\xbb\xbf\r\n## Fast\x1b. \r\n# More").description, "Fast?.");
    assert!(!Outline::of(b"[package]\nname = 'horde'").is_mod());
}
