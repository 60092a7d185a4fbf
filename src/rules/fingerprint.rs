//! Hashes by which two builds can tell whether they have the same rules for a mode. They are the same on every platform.

use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::definitions::Rules;
use super::outline::SHARED;
use super::overlay::ROOT;
use super::schema::Field;

fn is_used_by(section: &str, table: &str) -> bool {
    table == section || SHARED.contains(&table)
}

/// Hashes every name and value that the mode uses whose table is named `section`.
pub fn values(rules: &Rules, section: &str) -> u64 {
    let Ok(Json::Object(mut tables)) = serde_json::to_value(rules) else {
        unreachable!("the rules are a table")
    };
    tables.retain(|table, _| is_used_by(section, table));
    let mut used = Json::Object(tables);
    // A feature of `serde_json` decides the order of the keys otherwise.
    used.sort_all_objects();
    xxh3_64(used.to_string().as_bytes())
}

/// Hashes the names, ranges and defaults of the fields that a mod can set for that mode.
pub fn schema(section: &str) -> u64 {
    hash_fields(ROOT, section)
}

fn hash_fields(root: &[Field], section: &str) -> u64 {
    let used: Vec<_> = root.iter().filter(|table| is_used_by(section, table.name)).collect();
    xxh3_64(&serde_json::to_vec(&used).expect("a schema is plain data"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Ruleset;
    use crate::rules::schema::{Shape, number, whole};

    #[test]
    fn a_value_counts_only_for_the_modes_that_use_it() {
        let changed_modes = |change: fn(&mut Rules)| {
            let mut rules = Rules::clone(Ruleset::built_in());
            change(&mut rules);
            ["fighters", "horde"].map(|mode| values(&rules, mode) != values(Ruleset::built_in(), mode))
        };
        assert_eq!(changed_modes(|rules| rules.fighters.health += 1), [true, false]);
        assert_eq!(changed_modes(|rules| rules.horde.lure.strength += 0.001), [false, true]);
        assert_eq!(changed_modes(|rules| rules.movement.gravity += 0.001), [true, true]);
        assert_eq!(changed_modes(|rules| rules.bunnyroids.first_wave += 1), [false, false]);
    }

    #[test]
    fn a_range_or_a_default_is_part_of_the_schema_and_a_comment_is_not() {
        let hash = |name, doc, shape| hash_fields(&[Field { name, doc, shape }], "horde");
        let first = hash("horde", &["A comment."], number(0.0, 1.0));
        assert_eq!(hash("horde", &["Another."], number(0.0, 1.0)), first);
        for shape in [number(0.0, 2.0), number(0.0, 1.0).or(0.5), whole(0, 1), Shape::Flag] {
            assert_ne!(hash("horde", &["A comment."], shape), first);
        }
        assert_eq!(hash("fighters", &[], Shape::Flag), hash_fields(&[], "horde"));
    }
}
