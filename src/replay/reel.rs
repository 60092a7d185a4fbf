//! A couple of seconds of a game. Each reel can be watched without any other, which makes seeking quick.

use serde::{Deserialize, Serialize};

use super::columns;
use crate::game::fighters::MAX_FIGHTERS;
use crate::game::{Command, Event, Mode, ModeView, PlayerId, Roster, Snapshot};

/// A crash loses at most this many ticks.
pub const REEL_TICKS: u32 = 120;
pub const TICKS_PER_SNAPSHOT: u32 = 3;

/// What the rules were given in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Join(PlayerId),
    Leave(PlayerId),
    Command(PlayerId, Command),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reel {
    /// The first repeats the last of the reel before.
    #[serde(with = "columns")]
    pub snapshots: Vec<Snapshot>,
    /// These two are listed by tick.
    pub events: Vec<(u32, Event)>,
    pub rosters: Vec<(u32, Roster)>,
    /// These two have an entry for each tick after the first snapshot, if the replay can be verified.
    #[serde(with = "columns")]
    pub(super) inputs: Vec<Vec<Input>>,
    pub(super) hashes: Vec<[u8; 4]>,
}

pub fn short_hash(state_hash: u64) -> [u8; 4] {
    (state_hash as u32).to_le_bytes()
}

impl Reel {
    pub(super) fn starting_with(snapshot: Snapshot, roster: Roster) -> Self {
        Self { rosters: vec![(snapshot.tick, roster)], snapshots: vec![snapshot], ..Self::default() }
    }

    /// Whether it covers just these ticks, and holds nothing that a game of this mode could not.
    pub(super) fn is_valid(&self, [first, last]: [u32; 2], mode: Mode, is_verifiable: bool) -> bool {
        let ticks: Vec<u32> = self.snapshots.iter().map(|snapshot| snapshot.tick).collect();
        let checks = if is_verifiable { (last - first) as usize } else { 0 };
        (ticks.first(), ticks.last()) == (Some(&first), Some(&last))
            && ticks.is_sorted_by(|a, b| a < b)
            && self.snapshots.iter().all(|snapshot| fits(snapshot, mode))
            && self.rosters.first().is_some_and(|(tick, _)| *tick == first)
            && self.rosters.iter().all(|(_, roster)| roster.len() <= MAX_FIGHTERS)
            && [self.inputs.len(), self.hashes.len()] == [checks; 2]
    }
}

fn fits(snapshot: &Snapshot, mode: Mode) -> bool {
    let is_solo = matches!(snapshot.players[..], [player] if player.id == 0);
    match (&snapshot.mode, mode) {
        (ModeView::Walking | ModeView::Flying, Mode::Explore) => is_solo,
        (ModeView::Bunnyroids(wave), Mode::Bunnyroids { .. }) => {
            is_solo && wave.caught_by.is_none_or(|bunny| (bunny as usize) < wave.bunnies.len())
        }
        (ModeView::Fighters(_), Mode::Fighters(_)) => {
            snapshot.players.len() <= MAX_FIGHTERS
                && snapshot.players.iter().all(|player| usize::from(player.id) < MAX_FIGHTERS)
        }
        _ => false,
    }
}
