//! Horde, by scripted input and by bots.

mod balance;
mod builds;
mod cheap_ways;
mod effects;
mod elites;
mod herd;
mod layout;
mod maps;
mod movers;
mod players;
mod seeds;
mod state;
mod walls;
mod weapons;

use super::*;
use crate::game::combat::Hit;
use crate::game::crowd::Crowd;
use crate::game::testing::*;
use crate::game::{EliteEvent, Harm, Movers, Random};
use crate::geom::Aim;
use crate::rules::HordeRules;

const FIELD: &str = "world flat size=400\nf 0 0 0";

/// The level, with nothing on its schedule and then with these rules.
fn load_quiet(level: &str, modded: &str) -> Arc<LoadedLevel> {
    let quiet: String = rules()
        .horde
        .schedule
        .names()
        .iter()
        .map(|name| format!("horde.schedule.{name}.at = false\n"))
        .collect();
    load_with_mods(level, &[&quiet, modded])
}

/// A run on open ground with no bunnies and no schedule, and a player at the origin.
struct TestRun {
    game: Horde,
    loaded: Arc<LoadedLevel>,
    movers: Movers,
    events: Vec<Event>,
}

impl TestRun {
    fn new() -> Self {
        Self::modded("")
    }

    fn on(level: &str) -> Self {
        Self::in_level(load_quiet(level, ""))
    }

    fn modded(rules: &str) -> Self {
        Self::in_level(load_quiet(FIELD, rules))
    }

    fn in_level(loaded: Arc<LoadedLevel>) -> Self {
        Self::starting(loaded, RunOptions::DEFAULT, 1)
    }

    fn starting(loaded: Arc<LoadedLevel>, options: RunOptions, seed: u64) -> Self {
        let mut game = Horde::new(&loaded, options, seed);
        game.join(0, Loadout::default(), &loaded);
        Self { game, movers: Movers::at_rest(&loaded.level), loaded, events: Vec::new() }
    }

    fn with(upgrade: &str) -> Self {
        Self::new().taking(upgrade)
    }

    fn taking(mut self, upgrade: &str) -> Self {
        let upgrade = self.rules().upgrades.id_of(upgrade).unwrap();
        self.me().upgrades.set_level(upgrade, 1);
        self
    }

    fn rules(&self) -> &HordeRules {
        &self.loaded.level.rules.horde
    }

    fn me(&mut self) -> &mut Survivor {
        &mut self.game.survivors[0]
    }

    fn add(&mut self, kind: &str, at: Vec3) {
        let place = self.loaded.ground().place_under(at).unwrap();
        let (rules, field) = (&self.loaded.level.rules.horde, &mut self.game.field);
        let kind = rules.enemies.id_of(kind).unwrap();
        let newborn = field.crowd.newborn(kind.index, mood::GRAZING, place, &mut field.random);
        let bunny = Agent { age: u8::MAX, tick: field.crowd.tiles().tick as u16, ..newborn };
        if rules.enemies[kind].is_elite() {
            field.elites.add(bunny, false, rules, &mut self.events);
        } else {
            field.crowd.add(bunny);
        }
    }

    /// A square of small bunnies a metre apart, `2 * reach + 1` to a side.
    fn add_square(&mut self, middle: Vec3, reach: i8) {
        for (x, z) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z))) {
            self.add("small", middle + Vec3::new(x.into(), 0.0, z.into()));
        }
    }

    fn run(&mut self, seconds: f32, command: Command) {
        let mut placed = self.loaded.with_movers(&self.movers);
        for _ in 0..ticks(seconds).max(1) {
            self.events.extend(self.game.step_among(&mut self.movers, &mut placed, &[(0, command)]));
        }
    }

    /// Leaves the player with this weapon alone.
    fn hold(&mut self, weapon: &str) {
        let weapon = weapon_named(&self.rules().weapons, weapon);
        let inventory = &mut self.me().player.inventory;
        inventory.slots.iter_mut().for_each(|slot| slot.is_unlocked = false);
        inventory.slot_mut(weapon).is_unlocked = true;
    }

    /// Fires once at a point, and returns how many were popped within a few seconds.
    fn shoot(&mut self, weapon: &str, at: Vec3, seconds: f32) -> u32 {
        let (before, aiming) = (self.game.tally.kills, Command::aiming(Aim::along(at - Vec3::Y * 1.5)));
        self.hold(weapon);
        self.run(0.0, aiming.pressing(Buttons::FIRE, true));
        self.run(seconds, aiming);
        self.game.tally.kills - before
    }

    /// Sets off a blast of the player's, in the next tick.
    fn blast(&mut self, at: Vec3, radius: f32, damage: f32) {
        self.game.field.blasts.push_back(Blast { at, radius, hit: Hit { damage, ..Hit::default() } });
    }

    fn count(&self, kind: &str) -> usize {
        let field = &self.game.field;
        let all = field.enemies();
        all.filter(|bunny| self.rules().enemies.name_of(enemy_of(bunny)) == kind).count()
    }

    fn saw(&self, is_it: impl Fn(&Event) -> bool) -> bool {
        self.events.iter().any(is_it)
    }
}
