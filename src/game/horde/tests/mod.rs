//! Horde, by scripted input and by bots.

mod balance;
mod effects;
mod layout;
mod players;
mod state;
mod walls;
mod weapons;

use super::*;
use crate::game::combat::Hit;
use crate::game::testing::*;
use crate::geom::Aim;

/// A run on open ground with no bunnies yet, and a player at the origin who has every weapon.
struct TestRun {
    game: Horde,
    loaded: Arc<LoadedLevel>,
    events: Vec<Event>,
}

impl TestRun {
    fn new() -> Self {
        Self::on("world flat size=300\nf 0 0 0")
    }

    fn on(level: &str) -> Self {
        Self::in_level(load_level(level))
    }

    fn modded(rules: &str) -> Self {
        Self::in_level(load_modded("world flat size=300\nf 0 0 0", rules))
    }

    fn in_level(loaded: Arc<LoadedLevel>) -> Self {
        let rules = &loaded.level.rules.horde;
        let (crowd, unlocked) =
            (Crowd::new(loaded.ground(), kinds(rules)), rules.weapons.iter().map(|(id, _)| id).collect());
        let mut game = Horde { crowd, unlocked, ..Horde::new(&loaded, 0, 1) };
        game.join(0, &loaded);
        Self { game, loaded, events: Vec::new() }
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
        let bunny = self.game.crowd.newborn(
            self.rules().enemies.id_of(kind).unwrap().index,
            mood::GRAZING,
            place,
            &mut self.game.random,
        );
        self.game.crowd.add(Agent { age: u8::MAX, ..bunny });
    }

    /// A square of small bunnies a metre apart, `2 * reach + 1` to a side.
    fn add_square(&mut self, middle: Vec3, reach: i8) {
        for (x, z) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z))) {
            self.add("small", middle + Vec3::new(x.into(), 0.0, z.into()));
        }
    }

    fn run(&mut self, seconds: f32, command: Command) {
        for _ in 0..ticks(seconds).max(1) {
            self.game.step(&[(0, command)], &self.loaded, &mut self.events);
        }
    }

    /// Fires once at a point, and returns how many were popped within a few seconds.
    fn shoot(&mut self, weapon: &str, at: Vec3, seconds: f32) -> u32 {
        let (before, aiming) = (self.game.tally.kills, Command::aiming(Aim::along(at - Vec3::Y * 1.5)));
        let weapons = &self.rules().weapons;
        self.run(0.0, aiming.pressing(Buttons::of(weapons[weapon_named(weapons, weapon)].button), true));
        self.run(seconds, aiming);
        self.game.tally.kills - before
    }

    fn count(&self, kind: &str) -> usize {
        self.game
            .crowd
            .tiles()
            .members()
            .filter(|bunny| self.rules().enemies.name_of(enemy_of(bunny)) == kind)
            .count()
    }
}
