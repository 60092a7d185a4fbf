//! What a mode's rules do. [`Game`](super::Game) holds one, and knows nothing else about it.

use xxhash_rust::xxh3::Xxh3Default;

use super::movement::Body;
use super::{
    Command, Event, LoadedLevel, Loadout, MatchRules, Movers, Player, PlayerId, Prediction, Snapshot,
};
use crate::level::Level;
use crate::rules::Rules;

/// What the host does to a game between two ticks. Like a command, it is recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// One who is away comes back as they were.
    Joined(PlayerId),
    Left(PlayerId),
    /// Takes a player out of the game, and keeps all that they have until they join again or leave.
    Away(PlayerId),
    /// While it is held, ticks pass and changes apply, but nothing moves.
    Held(bool),
    SwitchedTeam(PlayerId),
    /// In Horde. It takes effect at once if the player has no upgrade yet, or else in the next run.
    Equipped(PlayerId, Loadout),
    /// Ends the match, if it is on. The next has these rules, and begins after so many ticks.
    Intermission(MatchRules, u32),
}

/// A single-player mode needs only the first five methods.
pub trait GameMode: Send {
    /// Runs one tick. A player acts once for each of their commands, so a server can let a late one catch up.
    fn step(&mut self, commands: &[(PlayerId, Command)], loaded: &LoadedLevel, events: &mut Vec<Event>);

    /// The same, with the movers' part of the tick around it. `placed` has them where they are, before and after.
    fn step_among(
        &mut self,
        movers: &mut Movers,
        placed: &mut LoadedLevel,
        commands: &[(PlayerId, Command)],
    ) -> Vec<Event> {
        let (mut events, has_movers) = (Vec::new(), !placed.level.movers.is_empty());
        if has_movers {
            movers.step(placed.level_mut(), &mut self.bodies(), &[], &mut events);
        }
        self.step(commands, placed, &mut events);
        if has_movers {
            movers.take_shots(&placed.level, &mut events);
            movers.take_strain(&self.besieged_doors(placed), &placed.level);
        }
        events
    }

    /// Carries on in another level, whose rules may give other ids to the names in the `old` ones.
    fn reload(&mut self, loaded: &LoadedLevel, old: &Rules);

    /// Its tick is left at 0.
    fn snapshot(&self, rules: &Rules) -> Snapshot;

    /// Hashes all the state that later ticks depend on.
    fn hash_into(&self, hasher: &mut Xxh3Default);

    /// Those that doors and lifts carry and push.
    fn bodies(&mut self) -> Vec<&mut Body>;

    /// The doors that a herd is pressing on.
    fn besieged_doors(&self, _loaded: &LoadedLevel) -> Vec<usize> {
        Vec::new()
    }

    fn apply(&mut self, _change: Change, _loaded: &LoadedLevel) {}

    /// For snapshot netcode: a player's exact state, which their machine predicts from.
    fn player(&self, _id: PlayerId) -> Option<&Player> {
        None
    }

    /// For lockstep: appends the whole state. Only the same build can read it, so it is sent but never stored.
    fn save(&self, _out: Vec<u8>) -> Option<Vec<u8>> {
        None
    }

    /// For lockstep: runs one player ahead, by commands that the game has yet to apply.
    fn predict(
        &self,
        _id: PlayerId,
        _commands: &[Command],
        _level: Level,
        _movers: Movers,
    ) -> Option<Prediction> {
        None
    }
}
