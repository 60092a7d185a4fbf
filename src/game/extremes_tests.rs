//! Games under the most extreme mods. The time that their ticks take is in the benchmark `rules`.

use std::sync::Arc;

use super::bots::{Bot, Skill};
use super::testing::*;
use super::*;
use crate::protocol;
use crate::rules::extremes::{CHAIN_REACTION, corner};

const YARD: &str = "world flat size=60\nf 0 0 0\nf 9 0 9\np 3 0 3  6 2 6\npad -5 0 0  -5 0 12
    item health 0 0 0\nitem armour 0 0 0\nitem rail 0 0 0\nitem grenades 9 0 9";
const PLAYERS: PlayerId = 3;

/// Every value at its least, every value at its most, and then each at one end or the other.
fn corners() -> impl Iterator<Item = (String, Arc<LoadedLevel>)> {
    let mixed = (0..scaled(5, 40)).map(|seed| {
        let mut random = Random::new(seed, 0);
        (format!("seed {seed}"), corner(&mut |options| random.below(options)))
    });
    let ends =
        [("least".to_owned(), corner(&mut |_| 0)), ("most".to_owned(), corner(&mut |options| options - 1))];
    ends.into_iter().chain(mixed).map(|(name, rules)| (name, load_modded(YARD, &rules)))
}

fn start(mode: Mode, loaded: &Arc<LoadedLevel>) -> Game {
    let mut game = Game::new(Setup { mode, seed: 1 }, loaded.clone(), || bunny_model().hit_shape.clone());
    (0..PLAYERS).for_each(|id| game.join(id));
    game
}

/// Bots play, and hold every trigger too. Each tick stays within its limits, and a guest could take it.
fn play(game: &mut Game, mode: Mode, seconds: f32, name: &str) {
    let mut bots: Vec<_> =
        (0..PLAYERS.min(mode.info().max_players)).map(|id| Bot::new(id, Skill::Hard, 0)).collect();
    let triggers = Buttons(Buttons::FIRE.0 | Buttons::ROCKET.0 | Buttons::RAIL.0 | Buttons::GRENADE.0);
    let stored_mode = protocol::Setup::new(Setup { mode, seed: 0 }).map(|setup| setup.mode());
    let (mut guest, mut events) = (None::<Game>, Vec::new());
    for tick in 0..ticks(seconds) {
        let (snapshot, loaded) = (game.snapshot(), game.loaded_level().clone());
        let command = |bot: &mut Bot| {
            let command = bot.think(&snapshot, &events, &loaded).pressing(triggers, true);
            (bot.id, command.pressing(Buttons::CHOICES[0], tick % 2 == 0))
        };
        let commands: Vec<_> = bots.iter_mut().map(command).collect();
        events = game.step(&commands);

        let snapshot = game.snapshot();
        assert!(events.len() <= MAX_COSMETIC_EVENTS + 32 && snapshot.projectiles.len() <= 2048, "{name}");
        assert!(snapshot.crowd().is_none_or(|crowd| crowd.count <= 250_001), "{name}");
        assert!(snapshot.projectiles.iter().all(combat::Projectile::is_valid), "{name}");
        assert!(stored_mode.is_none_or(|mode| protocol::Snapshot::from(&snapshot).is_valid(mode)), "{name}");
        assert!((0..PLAYERS).filter_map(|id| game.player(id)).all(Player::is_valid), "{name}");
        if let Some(prediction) = game.predict(0, &[commands[0].1; 3]) {
            assert!(
                prediction.player.is_valid() && prediction.events.len() <= MAX_COSMETIC_EVENTS + 4,
                "{name}"
            );
        }
        if let Some(guest) = &mut guest {
            guest.step(&commands);
            assert_eq!(guest.state_hash(), game.state_hash(), "{name}, tick {tick}");
        }
        if tick % 20 == 5 {
            guest = game.save().map(|state| {
                Game::restore(mode, &state, loaded).unwrap_or_else(|| panic!("{name}, tick {tick}"))
            });
        }
    }
}

#[test]
fn every_mode_plays_within_its_limits_with_each_value_at_an_end_of_its_range() {
    let modes = [
        Mode::HORDE,
        Mode::Fighters(MatchRules::DEFAULT),
        Mode::Bunnyroids { swarm: None },
        Mode::Bunnyroids { swarm: Some(300) },
    ];
    for (name, loaded) in corners() {
        for mode in modes {
            play(&mut start(mode, &loaded), mode, scaled(1.2, 6.0), &format!("{mode:?}, {name}"));
        }
    }
}

#[test]
fn effects_that_trigger_each_other_stop_at_the_limits() {
    let mode = Mode::HORDE.with_crowd_size(Some(100));
    let mut game = start(mode, &load_modded(YARD, CHAIN_REACTION));
    play(&mut game, mode, scaled(0.8, 6.0), "a chain reaction");
    let kills = game.snapshot().horde().unwrap().tally.kills;
    assert!((50_000..20_100 * game.tick()).contains(&kills), "{kills}");
}

#[test]
fn a_herd_that_breeds_without_end_stops_at_its_limit() {
    const BREEDING: &str = "[horde.enemies.small]\npassive = true\nbite = 0
        litter = { enemy = 'small', every = 0.5, count = 50, range = 500 }";
    let mut game =
        start(Mode::HORDE.with_crowd_size(Some(190_000)), &load_modded("world flat size=900", BREEDING));
    for _ in 0..ticks(1.6) {
        game.step(&[]);
    }
    assert_eq!(game.snapshot().crowd().unwrap().count, 250_000);
}

#[test]
fn a_game_goes_on_through_a_reload_from_any_extreme_to_any_other() {
    let levels: Vec<_> = corners().take(scaled(4, 40)).collect();
    for mode in [Mode::HORDE, Mode::Fighters(MatchRules::DEFAULT), Mode::Bunnyroids { swarm: None }] {
        let mut game = start(mode, &load_level(YARD));
        for (name, loaded) in &levels {
            game.reload(loaded.clone());
            play(&mut game, mode, 0.4, &format!("{mode:?}, reloaded to {name}"));
        }
    }
}
