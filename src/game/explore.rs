//! Explore: walk or fly through a level, with no enemies.

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

use super::movement::{Body, CharacterController, flying_velocity};
use super::triggers::Trail;
use super::{
    Buttons, Command, Event, GameMode, LoadedLevel, ModeView, Player, PlayerId, Snapshot, TICK, hash_into,
};
use crate::level::Level;
use crate::rules::Rules;

#[derive(Serialize)]
pub struct Explore {
    player: Player,
    flying: bool,
}

impl Explore {
    pub fn new(level: &Level) -> Self {
        let mut player = Player::solo(level);
        if level.is_model {
            player.body = Body { position: level.starts[0].position, ..Body::default() };
        }
        Self { player, flying: level.is_model }
    }

    /// A flier may be inside something, but a walker may not.
    fn make_room(&mut self, level: &Level) {
        if !self.flying {
            self.player.body.depenetrate(&CharacterController::for_level(level));
        }
    }
}

impl GameMode for Explore {
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>) {
        let (command, level) = (Command::first_of(commands), &loaded.level);
        if command.holds(Buttons::FLY) {
            self.flying = !self.flying;
            self.make_room(level);
        }
        if !self.flying {
            self.player.roam(command, level, &level.rules.movement, &mut Trail::default(), events);
            return;
        }
        let (body, wanted) = (&mut self.player.body, flying_velocity(command, &level.rules.movement));
        // Speed builds up, so that a tap moves a little and a hold crosses the level.
        body.velocity = body.velocity.move_towards(wanted, 50.0 * TICK);
        body.position += body.velocity * TICK;
        body.on_ground = false;
        self.player.aim = command.aim();
    }

    fn reload(&mut self, loaded: &LoadedLevel, _: &Rules) {
        self.make_room(&loaded.level);
    }

    fn snapshot(&self, _: &Rules) -> Snapshot {
        let mode = if self.flying { ModeView::Flying } else { ModeView::Walking };
        Snapshot { players: vec![self.player.view()], mode, ..Snapshot::default() }
    }

    fn bodies(&mut self) -> Vec<&mut Body> {
        if self.flying { Vec::new() } else { vec![&mut self.player.body] }
    }

    fn hash_into(&self, hasher: &mut Xxh3Default) {
        hash_into(hasher, self);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use crate::game::testing::*;
    use crate::game::{Buttons, Command, Event, Game, Mode, ModeView, Setup, ticks};

    const ROOM: &str = "p -5 -1 -5  5 0 5\np 2 0 -5  3 9 5\nf 1 0 1";

    fn exploring(text: &str) -> Game {
        Game::new(Setup { mode: Mode::Explore, seed: 0 }, load_level(text), || unreachable!())
    }

    fn hold(game: &mut Game, command: Command, seconds: f32) -> Vec<Event> {
        (0..ticks(seconds)).flat_map(|_| game.step(&[(0, command)])).collect()
    }

    fn position(game: &Game) -> Vec3 {
        game.snapshot().players[0].position
    }

    #[test]
    fn a_walker_is_stopped_by_walls_and_a_flier_is_not() {
        let mut game = exploring(ROOM);
        hold(&mut game, running(Vec3::X), 1.0);
        assert_near(position(&game).x, 1.75, 1e-3);
        game.step(&[(0, idle().pressing(Buttons::FLY, true))]);
        hold(&mut game, running(Vec3::new(1.0, 1.0, 0.0)), 1.0);
        hold(&mut game, idle(), 2.0);
        assert!(position(&game).x > 8.0 && position(&game).y > 6.0);
        assert_eq!(game.snapshot().mode, ModeView::Flying);
    }

    #[test]
    fn a_flier_who_lands_inside_something_is_moved_out() {
        let mut game = exploring(ROOM);
        let fly = idle().pressing(Buttons::FLY, true);
        game.step(&[(0, fly)]);
        while position(&game).x < 2.3 {
            game.step(&[(0, running(Vec3::X))]);
        }
        game.step(&[(0, fly)]);
        let level = &game.loaded_level().level;
        assert!(level.collision.fits(level.body.at(position(&game))));
    }

    #[test]
    fn falling_out_returns_to_the_start() {
        let mut game = exploring(ROOM);
        hold(&mut game, running(Vec3::NEG_X), 1.0);
        assert!(matches!(hold(&mut game, idle(), 2.0)[..], [Event::Spawned { .. }]));
        assert_eq!(position(&game), Vec3::new(1.0, 0.0, 1.0));
    }

    #[test]
    fn a_reload_leaves_the_player_in_place_unless_that_is_now_solid() {
        let mut game = exploring(ROOM);
        game.reload(load_level(&format!("{FLOOR}f 50 0 50")));
        assert_eq!(position(&game), Vec3::new(1.0, 0.0, 1.0));
        game.reload(load_level("p -9 -1 -9  9 0.8 9"));
        hold(&mut game, idle(), 0.5);
        assert_eq!(position(&game), Vec3::new(1.0, 0.8, 1.0));
    }
}
