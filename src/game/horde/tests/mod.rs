//! Horde, by scripted input and by bots.

mod balance;
mod players;
mod state;
mod walls;
mod weapons;

use super::*;
use crate::game::crowd;
use crate::game::testing::*;
use crate::game::{Weapon, ticks};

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
        let loaded = load_level(level);
        let mut game = Horde { crowd: Crowd::new(loaded.ground()), weapons: 4, ..Horde::new(&loaded, 0, 1) };
        game.join(0, &loaded);
        Self { game, loaded, events: Vec::new() }
    }

    fn with(upgrade: Upgrade) -> Self {
        let mut run = Self::new();
        run.me().upgrades.take(upgrade);
        run
    }

    fn me(&mut self) -> &mut Survivor {
        &mut self.game.survivors[0]
    }

    fn add(&mut self, kind: Kind, at: Vec3) {
        let place = self.loaded.ground().place_under(at).unwrap();
        let bunny = crowd::bunny(kind, mood::GRAZING, place, &mut self.game.random);
        self.game.crowd.add(Agent { age: u8::MAX, ..bunny });
    }

    /// A square of small bunnies a metre apart, `2 * reach + 1` to a side.
    fn add_square(&mut self, middle: Vec3, reach: i8) {
        for (x, z) in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z))) {
            self.add(Kind::Small, middle + Vec3::new(x.into(), 0.0, z.into()));
        }
    }

    fn run(&mut self, seconds: f32, command: Command) {
        for _ in 0..ticks(seconds).max(1) {
            self.game.step(&[(0, command)], &self.loaded, &mut self.events);
        }
    }

    /// Fires once at a point, and returns how many were popped within a few seconds.
    fn shoot(&mut self, weapon: Weapon, at: Vec3, seconds: f32) -> u32 {
        let (before, aiming) =
            (self.game.tally.kills, Command::aiming(crate::geom::Aim::along(at - Vec3::Y * 1.5)));
        self.run(0.0, aiming.pressing(weapon.button(), true));
        self.run(seconds, aiming);
        self.game.tally.kills - before
    }

    fn count(&self, kind: Kind) -> usize {
        self.game.crowd.tiles().members().filter(|bunny| Kind::of(bunny) == kind).count()
    }
}
