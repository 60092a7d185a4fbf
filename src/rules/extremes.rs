//! Mods that set every value to an end of its range, for the tests and the benchmark of a tick's budget.

use toml::{Table, Value};

use super::load::Ruleset;
use super::overlay::ROOT;
use super::schema::{Field, Shape};

/// Each weapon fires all that it can, and each pop breeds, blasts and lures, which pops more.
pub const CHAIN_REACTION: &str = "
    [horde]
    peak_population = 200_000
    max_density = 2
    chain_pop_chance = 1
    chain_pop_radius = 30
    health = 255
    first_bite_strength = 0
    bite_ramp = 7200

    [horde.schedule.flood]
    at = 0
    every = 0.5
    count = 20_000
    formation = 'pack'

    [horde.enemies.small]
    effects = [
        { on = 'pop', action = 'spawn', enemy = 'medium', count = 16 },
        { on = 'pop', action = 'spawn', count = 16 },
        { on = 'pop', action = 'decoy', radius = 30, lifetime = 0.1 },
        { on = 'bite', action = 'spawn', count = 16 },
    ]

    [horde.enemies.medium]
    effects = [{ on = 'pop', action = 'spawn', count = 16 }, { on = 'pop', action = 'blast', radius = 30 }]

    [horde.weapons.ball]
    cooldown = 0.03
    count = 16
    spread = 0.4
    lifetime = 20
    radius = 4
    pierces = 20
    ricochets = 20
    chains = 20

    [horde.weapons.grenade]
    start = true
    cooldown = 0.03
    count = 16
    blast_radius = 30
    fragments = { count = 8, generations = 3, shrink = 1 }

    [horde.weapons.rail]
    start = true
    cooldown = 0.03
    count = 16
    spread = 0.4
    range = 500
    radius = 4
";

/// Each fighter fires 16 projectiles or 16 beams every other tick.
#[cfg(test)]
pub const BARRAGE: &str = "
    [fighters.weapons.rocket]
    cooldown = 0.03
    count = 16
    spread = 0.2
    speed = 300
    damage = 1

    [fighters.weapons.rail]
    start = true
    cooldown = 0.03
    count = 16
    spread = 0.2
    radius = 1
    damage = 1
    knockback = 0
";

/// A mod that gives every field of the rules. `pick` is given a number of options, of
/// which the first is the least and the last the most, and returns the index of one.
pub fn corner(pick: &mut dyn FnMut(usize) -> usize) -> String {
    Corner { pick }.table(ROOT, "").to_string()
}

struct Corner<'a> {
    pick: &'a mut dyn FnMut(usize) -> usize,
}

fn built_in_names(path: &str) -> Vec<&'static str> {
    Ruleset::built_in().tree.at(path).map_or(Vec::new(), |catalog| catalog.keys().collect())
}

impl Corner<'_> {
    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[(self.pick)(options.len())]
    }

    fn table(&mut self, fields: &[Field], prefix: &str) -> Table {
        let entry = |field: &Field| {
            (field.name.to_owned(), self.value(&field.shape, &format!("{prefix}{}", field.name)))
        };
        fields.iter().map(entry).collect()
    }

    fn value(&mut self, shape: &Shape, path: &str) -> Value {
        match *shape {
            Shape::Number { min, max, .. } => self.one_of(&[min, max]).into(),
            Shape::Flag => self.one_of(&[false, true]).into(),
            Shape::Text(max) => "W".repeat(self.one_of(&[0, max])).into(),
            Shape::Choice(words) | Shape::Asset(_, words) => self.one_of(words).into(),
            Shape::Reference(catalog) => self.one_of(&built_in_names(catalog)).into(),
            Shape::NameIn(catalogs) => self.one_of(&built_in_names(catalogs[0])).into(),
            Shape::Optional(inner) if self.one_of(&[false, true]) => self.value(inner, path),
            Shape::Optional(_) => false.into(),
            Shape::List { item, min, max } => {
                // Longer lists would take a mod past its size limit.
                Value::Array((0..self.one_of(&[min, max.min(4)])).map(|_| self.value(item, path)).collect())
            }
            Shape::Table(fields) => self.table(fields, &format!("{path}.")).into(),
            Shape::Catalog { entry, max } => {
                let known = built_in_names(path).into_iter().map(str::to_owned);
                let count = self.one_of(&[known.len(), max]);
                let names = known.chain((0..).map(|number| format!("extra{number}"))).take(count);
                Value::Table(names.map(|name| (name, self.value(entry, path))).collect())
            }
        }
    }
}
