//! The rules of Bunnyroids.

mod hits;
mod levels;
mod motion;
mod waves;

use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::game::combat::{Fuse, Projectile};
use crate::game::testing::*;
use crate::geom::{Ray, flat};
use crate::rules::{BunnyroidsRules, WeaponDef, WeaponId};

fn classic() -> &'static BunnyroidsRules {
    &rules().bunnyroids
}

fn ball() -> &'static WeaponDef {
    &classic().weapons.entries()[0]
}

struct TestGame {
    game: Bunnyroids,
    loaded: Arc<LoadedLevel>,
}

impl TestGame {
    fn new(loaded: &Arc<LoadedLevel>, swarm: Option<u32>, seed: u64) -> Self {
        let game = Bunnyroids::new(loaded, bunny_model().hit_shape.clone(), swarm, seed);
        Self { game, loaded: loaded.clone() }
    }

    fn arena(seed: u64) -> Self {
        static ARENA: std::sync::LazyLock<Arc<LoadedLevel>> =
            std::sync::LazyLock::new(|| load_built_in("arena"));
        Self::new(&ARENA, None, seed)
    }

    /// Replaces the herd with full-grown bunnies, each given as a size, a position and a velocity.
    fn with(mut self, bunnies: &[(Size, Vec3, Vec3)]) -> Self {
        let grown = |&(size, position, velocity)| Bunny {
            age: u8::MAX,
            hop: 0,
            ..Bunny::new(size, position, velocity, &mut Random::new(0, 0))
        };
        self.game.herd.bunnies = Arc::new(bunnies.iter().map(grown).collect());
        self
    }

    fn tick(&mut self, command: Command) -> Vec<Event> {
        let mut events = Vec::new();
        self.game.step(&[(0, command)], &self.loaded, &mut events);
        events
    }

    fn hold(&mut self, command: Command, seconds: f32) -> Vec<Event> {
        (0..ticks(seconds)).flat_map(|_| self.tick(command)).collect()
    }

    /// Moves the bunnies alone, so that the game cannot end.
    fn drift(&mut self) -> &[Bunny] {
        self.game.herd.advance(&self.game.forces(&self.loaded));
        &self.game.herd.bunnies
    }

    /// Puts a ball where it hits the first bunny in this tick.
    fn pop_first(&mut self) -> Vec<Event> {
        let pose = self.game.herd.bunnies[0].pose(classic());
        let position = pose.to_world(Vec3::Y * 0.3) + Vec3::Y * pose.scale;
        let ball =
            Projectile::new(WeaponId::new(0), 0, position, Vec3::NEG_Y, Arsenal::new(&classic().weapons));
        self.game.gunner.shots.projectiles =
            vec![Projectile { velocity: Vec3::NEG_Y * pose.scale / TICK, fuse: Fuse::Ticks(1), ..ball }];
        self.tick(idle())
    }

    fn sizes(&self) -> [usize; 3] {
        Size::ALL.map(|size| self.game.herd.bunnies.iter().filter(|bunny| bunny.size == size).count())
    }
}

fn ahead(metres: f32) -> Vec3 {
    Vec3::NEG_Z * metres
}
