//! What an upgrade, a character or a weapon does, as short lines of text that are generated from its definition.

use std::fmt;
use std::ops::RangeInclusive;

use crate::rules::{
    Action, CharacterDef, Condition, Effect, Modifier, Stat, Travel, Trigger, UpgradeDef, WeaponDef, Weapons,
    ZoneKind,
};

/// A modifier for more weapons than this gives their number.
const MAX_NAMED_WEAPONS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub text: String,
    pub is_drawback: bool,
}

impl Figure {
    fn benefit(text: String) -> Self {
        Self { text, is_drawback: false }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.text, if self.is_drawback { " (drawback)" } else { "" })
    }
}

/// What these levels add together. An effect is given as it is at the last of them.
pub fn upgrade_figures(def: &UpgradeDef, levels: RangeInclusive<u8>, weapons: &Weapons) -> Vec<Figure> {
    let mut figures: Vec<_> = def.gives.iter().flat_map(|&weapon| weapon_figures(&weapons[weapon])).collect();
    figures.extend(def.modifiers.iter().flat_map(|it| modifier_figures(it, levels.len() as f32, weapons)));
    figures.extend(def.effects.iter().map(|it| effect_figure(it, (*levels.end()).max(1).into())));
    figures
}

pub fn character_figures(def: &CharacterDef, weapons: &Weapons) -> Vec<Figure> {
    let modifiers = def.modifiers.iter().flat_map(|it| modifier_figures(it, 1.0, weapons));
    modifiers.chain(def.effects.iter().map(|it| effect_figure(it, 1.0))).collect()
}

/// With at most two decimals, and no zeros after the point.
fn decimal(value: f32) -> String {
    ((value * 100.0).round() / 100.0).to_string()
}

fn counted(count: u8, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// How to write an amount that is added to a stat.
enum Unit {
    /// The stat is a share, or a factor that starts at 1.
    Percent,
    Metres,
    Times,
    /// It has this name when the amount is one.
    Count(&'static str),
}

fn name_and_unit(stat: Stat) -> (&'static str, Unit) {
    match stat {
        Stat::Damage => ("damage", Unit::Count("damage")),
        Stat::FireRate => ("fire rate", Unit::Percent),
        Stat::Count => ("shots", Unit::Count("shot")),
        Stat::Radius => ("shot size", Unit::Metres),
        Stat::BlastRadius => ("blast radius", Unit::Metres),
        Stat::Range => ("range", Unit::Percent),
        Stat::Pierces => ("pierces", Unit::Count("pierce")),
        Stat::Ricochets => ("ricochets", Unit::Count("ricochet")),
        Stat::Chains => ("chain reactions", Unit::Count("chain reaction")),
        Stat::Fragments => ("fragments", Unit::Count("fragment")),
        Stat::EliteDamage => ("damage to warrens and bosses", Unit::Percent),
        Stat::WeakPointDamage => ("damage to weak points", Unit::Times),
        Stat::Health => ("health", Unit::Count("health")),
        Stat::Regeneration => ("regeneration", Unit::Percent),
        Stat::DamageTaken => ("damage taken", Unit::Percent),
        Stat::Lives => ("lives", Unit::Count("life")),
        Stat::ChainKept => ("of the chain kept at a bite", Unit::Percent),
        Stat::Speed => ("run speed", Unit::Percent),
        Stat::Jump => ("jump speed", Unit::Percent),
        Stat::Magnet => ("reach for carrots", Unit::Metres),
        Stat::Harvest => ("carrot value", Unit::Percent),
        Stat::Luck => ("odds of rare cards", Unit::Percent),
        Stat::Rerolls => ("rerolls", Unit::Count("reroll")),
        Stat::WeaponSlots => ("weapon slots", Unit::Count("weapon slot")),
    }
}

/// One figure for what it adds, and one for its scale, where each is not 0.
fn modifier_figures(modifier: &Modifier, levels: f32, weapons: &Weapons) -> Vec<Figure> {
    let (name, unit) = name_and_unit(modifier.stat);
    let when = match modifier.when {
        Condition::Always => "",
        Condition::Airborne => " in the air",
        Condition::Fast => " when faster than a run",
        Condition::Hurt => " at half health or less",
        Condition::Unhurt => " at full health",
    };
    let titles: Vec<_> = modifier.weapons.iter().map(|&id| weapons[id].title.as_str()).collect();
    let whose = match titles.len() {
        0 => String::new(),
        1..=MAX_NAMED_WEAPONS => format!(": {}", titles.join(", ")),
        count => format!(": {count} weapons"),
    };
    let figure = |(each, unit): (f32, Unit)| {
        let size = each.abs() * levels;
        let amount = match unit {
            Unit::Percent => format!("{}% {name}", decimal(100.0 * size)),
            Unit::Metres => format!("{} m {name}", decimal(size)),
            Unit::Times => format!("{}× {name}", decimal(size)),
            Unit::Count(one) => format!("{} {}", decimal(size), if size == 1.0 { one } else { name }),
        };
        let sign = if each < 0.0 { '−' } else { '+' };
        let is_drawback = (each < 0.0) != (modifier.stat == Stat::DamageTaken);
        Figure { text: format!("{sign}{amount}{when}{whose}"), is_drawback }
    };
    let parts = [(modifier.add, unit), (modifier.scale, Unit::Percent)];
    parts.into_iter().filter(|&(each, _)| each != 0.0).map(figure).collect()
}

fn effect_figure(effect: &Effect, level: f32) -> Figure {
    let when = match effect.on {
        Trigger::Pop => "Each pop".to_owned(),
        Trigger::Bite => "When bitten".to_owned(),
        Trigger::Taken => "At once".to_owned(),
        Trigger::Landing => "On landing".to_owned(),
        Trigger::Timer => format!("Every {} s", decimal(effect.interval / level)),
        Trigger::Level => "Each level".to_owned(),
        Trigger::Elite => "Each warren or boss".to_owned(),
        Trigger::Rescue => "On getting up".to_owned(),
    };
    let or_more =
        if effect.on == Trigger::Landing && effect.radius_per_speed > 0.0 { " or more" } else { "" };
    let radius = format!("{} m{or_more}", decimal(effect.radius + effect.radius_per_level * level));
    let what = match effect.action {
        Action::Blast => format!("a blast of {radius}"),
        Action::Decoy => format!("a decoy, blast {radius}"),
        Action::Fire => format!("a fire of {radius} for {} s", decimal(effect.lifetime)),
        Action::Heal => format!("heals {}", effect.health),
        Action::Armour => format!("+{} armour", effect.health),
        Action::Gather => format!("all carrots within {} m", decimal(effect.distance)),
        Action::Spawn => counted(effect.count, "more enemy", "more enemies"),
    };
    let chance = if effect.chance < 1.0 {
        format!(" ({}% chance)", decimal(100.0 * effect.chance))
    } else {
        String::new()
    };
    Figure { text: format!("{when}: {what}{chance}"), is_drawback: effect.action == Action::Spawn }
}

/// Its damage and rate, and then what sets it apart.
fn weapon_figures(def: &WeaponDef) -> Vec<Figure> {
    let shots = if def.count > 1 { format!("{} × ", def.count) } else { String::new() };
    let mut lines = vec![format!("{shots}{} damage every {} s", def.damage, decimal(def.cooldown))];
    let radius = decimal(def.blast_radius);
    match (&def.leaves, &def.fragments) {
        (Some(remains), _) => {
            let zone = match remains.zone {
                ZoneKind::Decoy => "decoy",
                ZoneKind::Vortex => "vortex",
                ZoneKind::Fire => "fire",
            };
            lines.push(format!("Leaves a {zone} of {radius} m for {} s", decimal(remains.lifetime)));
        }
        _ if !def.explodes() => {}
        (None, Some(fragments)) => {
            lines.push(format!(
                "A blast of {radius} m, and {}",
                counted(fragments.count, "fragment", "fragments")
            ));
        }
        (None, None) => lines.push(format!("A blast of {radius} m")),
    }
    let reach = def.reach() / if def.returns { 2.0 } else { 1.0 };
    if def.through {
        lines.push(format!("Goes through all, for {reach:.0} m"));
    } else if def.ricochets > 0 {
        let verb = if def.travel == Travel::Hitscan { "Jumps" } else { "Bounces" };
        lines.push(format!("{verb} to {} more", def.ricochets));
    } else if !def.explodes() {
        lines.push(format!("Reaches {reach:.0} m"));
    }
    lines.into_iter().map(Figure::benefit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Ruleset;
    use crate::view::hud::testing::modded;

    fn lines(body: &str, levels: RangeInclusive<u8>) -> Vec<String> {
        let weapon = "title = 'Popgun'\ncooldown = 0.5\ndamage = 3\ncount = 2\nblast_radius = 4.5";
        let level = modded(&format!("[horde.weapons.gun]\n{weapon}\n[horde.upgrades.it]\n{body}"));
        let rules = &level.rules.horde;
        let def = &rules.upgrades[rules.upgrades.id_of("it").unwrap()];
        upgrade_figures(def, levels, &rules.weapons).iter().map(Figure::to_string).collect()
    }

    #[test]
    fn a_modifier_gives_its_amount_unit_condition_and_weapon() {
        for (modifier, expected) in [
            ("stat = 'fire_rate', scale = 0.3, weapons = ['gun']", "+30% fire rate: Popgun"),
            ("stat = 'count', add = 1", "+1 shot"),
            ("stat = 'count', add = 2, weapons = ['gun', 'ball', 'rail']", "+2 shots: 3 weapons"),
            ("stat = 'range', add = 0.5, when = 'airborne'", "+50% range in the air"),
            ("stat = 'magnet', add = 2.5", "+2.5 m reach for carrots"),
            ("stat = 'health', scale = -0.4", "−40% health (drawback)"),
            ("stat = 'damage_taken', scale = -0.15", "−15% damage taken"),
            ("stat = 'damage_taken', scale = 0.15", "+15% damage taken (drawback)"),
        ] {
            assert_eq!(lines(&format!("modifiers = [{{ {modifier} }}]"), 2..=2), [expected]);
        }
    }

    #[test]
    fn levels_add_up_and_an_effect_is_as_at_the_last() {
        let body = "modifiers = [{ stat = 'damage', add = 1, scale = 0.1 }]\n\
            effects = [{ on = 'timer', interval = 24, action = 'blast', radius = 1, radius_per_level = 2, chance = 0.5 }]";
        assert_eq!(
            lines(body, 1..=3),
            ["+3 damage", "+30% damage", "Every 8 s: a blast of 7 m (50% chance)"]
        );
    }

    #[test]
    fn a_weapons_card_gives_the_weapons_figures() {
        assert_eq!(lines("gives = 'gun'", 1..=1), ["2 × 3 damage every 0.5 s", "A blast of 4.5 m"]);
    }

    #[test]
    fn every_built_in_card_has_a_number() {
        let rules = &Ruleset::built_in().horde;
        for def in rules.upgrades.entries() {
            let figures = upgrade_figures(def, 1..=1, &rules.weapons);
            let has_number = |figure: &Figure| figure.text.contains(|c: char| c.is_ascii_digit());
            assert!(!figures.is_empty() && figures.iter().all(has_number), "{}: {figures:?}", def.title);
        }
    }
}
