//! What holds for any mod: mods that are made from the schema, damaged ones, and huge ones.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use unicode_normalization::UnicodeNormalization;

use super::schema::{Field, Shape};
use super::tests::{load, modded};
use super::{ModFile, Rules, Ruleset, as_mod_file, resolve};
use crate::assets::Problems;
use crate::geom::testing::seeded_cases;

fn names_in(path: &str) -> Vec<String> {
    Ruleset::built_in().tree.at(path).unwrap().keys().map(str::to_owned).collect()
}

fn quoted_one_of(words: Vec<String>) -> BoxedStrategy<String> {
    select(words).prop_map(|word| format!("'{word}'")).boxed()
}

/// Assignments to some of the fields. With `is_new`, all that have no default are among them.
fn assignments(fields: &[Field], path: &str, is_new: bool) -> BoxedStrategy<Vec<String>> {
    let each = fields.iter().map(|&Field { name, shape, .. }| {
        let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let assignment = value(shape, &path, false).prop_map(move |value| format!("{name} = {value}"));
        if is_new && resolve::default_of(&shape).is_none() {
            assignment.prop_map(Some).boxed()
        } else {
            proptest::option::of(assignment).boxed()
        }
    });
    each.collect::<Vec<_>>().prop_map(|all| all.into_iter().flatten().collect()).boxed()
}

fn braced(assignments: Vec<String>) -> String {
    format!("{{ {} }}", assignments.join(", "))
}

/// Any valid value, as TOML.
fn value(shape: Shape, path: &str, is_new: bool) -> BoxedStrategy<String> {
    let owned = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    match shape {
        Shape::Number { min, max, is_whole, .. } => prop_oneof![Just(min), Just(max), min..=max]
            .prop_map(move |number| format!("{:?}", if is_whole { number.round() } else { number }))
            .boxed(),
        Shape::Flag => any::<bool>().prop_map(|flag| flag.to_string()).boxed(),
        Shape::Text(_) => "[aé \"'#\\\\]{0,12}".prop_map(|text| toml::Value::from(text).to_string()).boxed(),
        Shape::Choice(words) => quoted_one_of(owned(words)),
        Shape::Asset(_, words) => quoted_one_of(owned(&[words[0], words[1], "a.glb", "é\\b.ogg"])),
        Shape::Reference(path) | Shape::NameIn(&[path, ..]) => quoted_one_of(names_in(path)),
        Shape::Optional(inner) => prop_oneof![Just("false".to_owned()), value(*inner, path, true)].boxed(),
        Shape::List { item, min, max } => vec(value(*item, path, true), min..=max.min(3))
            .prop_map(|items| format!("[{}]", items.join(", ")))
            .boxed(),
        Shape::Table(fields) => assignments(fields, path, is_new).prop_map(braced).boxed(),
        Shape::Catalog { entry: &Shape::Table(fields), max } => {
            let new = ["new", "fée"].into_iter().take(max - names_in(path).len()).map(str::to_owned);
            let names = quoted_one_of(names_in(path).into_iter().chain(new).collect());
            let definition = (quoted_one_of(names_in(path)), assignments(fields, path, false))
                .prop_map(|(original, own)| braced([vec![format!("like = {original}")], own].concat()));
            btree_map(names, definition, 0..3)
                .prop_map(|all| braced(all.iter().map(|(name, it)| format!("{name} = {it}")).collect()))
                .boxed()
        }
        Shape::NameIn(_) | Shape::Catalog { .. } => unreachable!("no field has this shape"),
    }
}

fn valid_mod() -> BoxedStrategy<String> {
    let Shape::Table(fields) = Rules::SHAPE else { unreachable!() };
    assignments(fields, "", false).prop_map(|all| all.join("\n")).boxed()
}

/// The same mod, as other programs and people save it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    let upper_case_key = |line: &str| {
        let (key, rest) = line.split_at(line.find('=').unwrap_or(line.len()));
        format!("\t{}\t{rest}\t\n\n", key.to_uppercase())
    };
    let texts = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.lines().map(upper_case_key).collect(),
        text.nfd().collect(),
    ];
    let others =
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), [b"# F\xe9e\n", text.as_bytes()].concat()];
    texts.map(String::into_bytes).into_iter().chain(others).collect()
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn any_valid_mods_print_as_one_that_gives_the_same_rules(texts in vec(valid_mod(), 1..3)) {
        let (rules, problems) = load(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert_eq!(problems, []);
        prop_assert_eq!(&**modded(&as_mod_file(&rules)), &**rules);
    }

    #[test]
    fn no_damage_to_a_mod_makes_its_reader_panic(
        text in valid_mod(),
        changes in vec((any::<Index>(), 0..3_usize, "[-0-9a.,=e'\"\\[\\]{}\\\\é\n\r\0]{0,2}|nan|false|like"), 8),
    ) {
        for (at, removed, inserted) in changes {
            let mut bytes = text.clone().into_bytes();
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted.bytes());
            crate::fuzzing::mod_file(&bytes);
        }
    }
}

proptest! {
    #![proptest_config(seeded_cases(6))]

    #[test]
    fn the_way_that_a_mod_is_saved_does_not_change_its_rules(text in valid_mod()) {
        let rules = modded(&text);
        for bytes in &spellings(&as_mod_file(&rules)) {
            let mut problems = Problems::default();
            let again = Ruleset::load(&[ModFile { name: "a.toml", file: "a.toml", bytes }], &mut problems);
            prop_assert_eq!((problems.list(), &**again), (&[][..], &**rules));
        }
    }
}

#[test]
fn the_built_in_rules_pass_the_fuzzers_checks() {
    crate::fuzzing::mod_file(
        as_mod_file(Ruleset::built_in()).replace("= \"launcher\"", "= \"a.obj\"").as_bytes(),
    );
}

#[test]
fn deep_nesting_is_refused() {
    for text in ["[", "{ a = "]
        .map(|open| format!("a = {}", open.repeat(100_000)))
        .into_iter()
        .chain([format!("{}a = 1", "a.".repeat(100_000)), format!("[{}a]", "a.".repeat(100_000))])
    {
        assert_eq!(load(&[&text]).1.len(), 1);
    }
}

/// Without sharing, each of a file's lines could cost as much as all the rules, and time would not be linear.
#[test]
fn a_mod_copies_only_the_tables_that_it_changes() {
    let (before, after) = (Ruleset::built_in(), modded("horde.enemies.small.speed = 2"));
    let is_shared =
        |path| std::sync::Arc::ptr_eq(&before.tree.at(path).unwrap().0, &after.tree.at(path).unwrap().0);
    let paths = ["fighters", "horde.upgrades", "horde.enemies.large", "horde.enemies.small"];
    assert_eq!(paths.map(is_shared), [true, true, true, false]);
}

#[test]
fn the_list_of_problems_is_bounded_however_many_mistakes_there_are() {
    let text: String = (0..5000).map(|number| format!("horde.enemies.small.a{number} = 1\n")).collect();
    assert_eq!(load(&[&text]).1.len(), 200);
}
