//! Runs a replay's commands through the rules again, and compares the state after every tick.

use anyhow::{Context, Result, ensure};

use super::reel::short_hash;
use super::{Input, Replay};
use crate::game::{Game, RULES_VERSION, Roster};

pub struct Verdict {
    /// As it stands at the end, or at the first difference.
    pub game: Game,
    pub roster: Roster,
    pub first_difference: Option<u32>,
}

pub fn verify(replay: &mut Replay) -> Result<Verdict> {
    let version = (replay.header.rules_version).context(
        "it was recorded by a player who joined, so it can only be watched; verify the host's replay",
    )?;
    ensure!(
        version == RULES_VERSION,
        "it was recorded under version {version} of the rules, and this game has version {RULES_VERSION}; it \
         can still be watched"
    );
    let (loaded, hit_shape) = (replay.loaded_level(0)?, replay.hit_shape()?);
    let mut game = Game::new(replay.header.setup, loaded, || hit_shape.expect("checked on opening"));
    for &id in &replay.header.players {
        game.join(id);
    }
    let (mut roster, mut level) = (Roster::new(), 0);
    for number in 0..=replay.reel_at(u32::MAX) {
        while level < replay.level_of(number) {
            level += 1;
            game.reload(replay.loaded_level(level)?);
        }
        let mut reel = replay.reel(number)?;
        roster = reel.rosters.pop().unwrap_or_default().1;
        for (count, (inputs, &hash)) in (1..).zip(reel.inputs.iter().zip(&reel.hashes)) {
            run_tick(&mut game, inputs);
            if short_hash(game.state_hash()) != hash {
                return Ok(Verdict { game, roster, first_difference: Some(reel.snapshots[0].tick + count) });
            }
        }
    }
    Ok(Verdict { game, roster, first_difference: None })
}

fn run_tick(game: &mut Game, inputs: &[Input]) {
    let mut commands = Vec::new();
    for &input in inputs {
        match input {
            Input::Join(id) => game.join(id),
            Input::Leave(id) => game.leave(id),
            Input::Command(id, command) => commands.push((id, command)),
        }
    }
    game.step(&commands);
}
