//! Runs a replay's commands through the rules again, and compares the result with what was recorded.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::reader::Replay;
use crate::game::{Change, Game, Mode, Roster, STATE_HASH_VERSION};
use crate::protocol::{Header, Segment, Snapshot};

pub struct Verdict {
    /// At the end of the replay, or at the first difference.
    pub game: Game,
    pub roster: Roster,
    pub first_difference: Option<u32>,
    /// The version of the rules that it was recorded under, if that is an earlier one.
    earlier_rules: Option<u32>,
    /// The version of its mode's rules in this build.
    current_rules: u32,
}

impl Verdict {
    /// Why it does not verify, for the user.
    pub fn failure(&self) -> Option<String> {
        let difference =
            format!("the state first differs from the recording at tick {}", self.first_difference?);
        Some(match self.earlier_rules {
            Some(version) => format!(
                "{difference}; it was recorded under version {version} of the rules, and this game has version \
                 {}, which plays some games differently; it can still be watched",
                self.current_rules
            ),
            None => difference,
        })
    }
}

/// The game before its first tick.
pub(super) fn first_state(replay: &mut Replay) -> Result<Game> {
    recorded_rules(replay, replay.setup.mode.info().rules_version)?;
    new_game(replay)
}

/// The version of the rules that it was recorded under. Earlier rules give most games as the `current` ones do, so
/// only later ones are an error.
fn recorded_rules(replay: &Replay, current: u32) -> Result<u32> {
    let version = (replay.header.rules_version).context(
        "it was recorded by a player who joined, so it can only be watched; verify the host's replay",
    )?;
    ensure!(
        version <= current,
        "it was recorded under version {version} of the rules, and this game has version {current}; it \
         can still be watched"
    );
    Ok(version)
}

fn new_game(replay: &mut Replay) -> Result<Game> {
    let (loaded, model) = (replay.loaded_level(0)?, replay.enemy_model()?);
    let hit_shape = || Arc::new(model.expect("checked on opening").0.hit_shape());
    let mut game = Game::new(replay.setup, loaded, hit_shape);
    let mut loadouts = replay.header.loadouts.iter();
    for &id in &replay.header.players {
        game.join(id);
        if let Some(&loadout) = loadouts.next() {
            game.apply(Change::Equipped(id, loadout.into()));
        }
    }
    Ok(game)
}

/// Compares every recorded snapshot. It also compares the state hash of every tick, unless the replay's hashes
/// were taken from another layout of the state.
pub fn verify(replay: &mut Replay) -> Result<Verdict> {
    verify_under(replay, |mode| mode.info().rules_version)
}

/// `version_of` gives the version of each mode's rules.
pub(super) fn verify_under(replay: &mut Replay, version_of: impl Fn(Mode) -> u32) -> Result<Verdict> {
    let current_rules = version_of(replay.setup.mode);
    let earlier_rules = Some(recorded_rules(replay, current_rules)?).filter(|&it| it < current_rules);
    let game = new_game(replay)?;
    let mut verdict =
        Verdict { game, roster: Roster::new(), first_difference: None, earlier_rules, current_rules };
    let mut level = 0;
    for index in 0..replay.segment_count() {
        while level < replay.level_of(index) {
            level += 1;
            verdict.game.reload(replay.loaded_level(level)?);
        }
        let segment = replay.segment(index)?;
        verdict.roster = segment.rosters.last().map(|roster| roster.to_game()).unwrap_or_default();
        verdict.first_difference = first_difference(&mut verdict.game, &segment, &replay.header);
        if verdict.first_difference.is_some() {
            break;
        }
    }
    Ok(verdict)
}

fn first_difference(game: &mut Game, segment: &Segment, header: &Header) -> Option<u32> {
    for (count, step) in (1..).zip(&segment.steps) {
        game.step_with(&step.changes, &step.commands);
        if !is_as_recorded(game, count, segment, header) {
            return Some(segment.snapshots[0].tick + count);
        }
    }
    None
}

/// Whether a game that has run this many of a segment's steps is where the recording was.
pub(super) fn is_as_recorded(game: &Game, steps_run: u32, segment: &Segment, header: &Header) -> bool {
    let tick = segment.snapshots[0].tick + steps_run;
    let recorded = segment.snapshots.iter().find(|snapshot| snapshot.tick == tick);
    let has_same_layout = header.state_hash_version == STATE_HASH_VERSION;
    recorded.is_none_or(|recorded| Snapshot::from(&game.snapshot()).agrees_with(recorded))
        && (!has_same_layout || game.state_hash() as u32 == segment.steps[steps_run as usize - 1].state_hash)
}
