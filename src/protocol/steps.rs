//! What the rules were given, tick by tick. Replays store it, and lockstep sends it.

use super::commands::Commands;
use super::setup::{Loadout, MAX_PLAYERS, Setup};
use crate::game::{Change, Command, PlayerId};

/// A server applies at most two commands of each player in a tick.
const MAX_COMMANDS_PER_TICK: usize = 4 * MAX_PLAYERS;

/// What the rules were given in one tick, and the low half of the state hash that resulted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub changes: Vec<Change>,
    pub commands: Vec<(PlayerId, Command)>,
    pub state_hash: u32,
}

/// Consecutive [`Step`]s. A segment's record holds these fields beside its own, so the tags start at 4.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Steps {
    #[prost(message, repeated, tag = 4)]
    changes: Vec<ChangeRecord>,
    /// How many of the `commands` belong to each step.
    #[prost(uint32, repeated, tag = 5)]
    command_counts: Vec<u32>,
    #[prost(message, required, tag = 6)]
    commands: Commands,
    #[prost(fixed32, repeated, tag = 7)]
    state_hashes: Vec<u32>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct ChangeRecord {
    #[prost(uint32, tag = 1)]
    step: u32,
    #[prost(uint32, tag = 2)]
    player: u32,
    #[prost(bool, tag = 3)]
    has_left: bool,
    #[prost(bool, tag = 4)]
    has_switched_team: bool,
    /// An intermission has the next match, and its own length in ticks.
    #[prost(message, optional, tag = 5)]
    next_match: Option<Setup>,
    #[prost(uint32, tag = 6)]
    ticks: u32,
    #[prost(message, optional, tag = 7)]
    loadout: Option<Loadout>,
    #[prost(bool, tag = 8)]
    is_away: bool,
    #[prost(bool, optional, tag = 9)]
    is_held: Option<bool>,
}

impl ChangeRecord {
    fn new(step: u32, change: Change) -> Self {
        let of = |player: PlayerId| Self { step, player: player.into(), ..Self::default() };
        match change {
            Change::Joined(id) => of(id),
            Change::Equipped(id, loadout) => Self { loadout: Some(loadout.into()), ..of(id) },
            Change::Left(id) => Self { has_left: true, ..of(id) },
            Change::Away(id) => Self { is_away: true, ..of(id) },
            Change::Held(is_held) => Self { is_held: Some(is_held), ..of(0) },
            Change::SwitchedTeam(id) => Self { has_switched_team: true, ..of(id) },
            Change::Intermission(rules, ticks) => Self { next_match: Setup::of_match(rules), ticks, ..of(0) },
        }
    }

    fn to_game(&self) -> Option<Change> {
        let id = self.player.try_into().ok()?;
        if let Some(loadout) = self.loadout {
            return Some(Change::Equipped(id, loadout.into()));
        }
        if let Some(is_held) = self.is_held {
            return Some(Change::Held(is_held));
        }
        Some(match self.next_match {
            Some(next) => Change::Intermission(next.to_game()?.mode.match_rules()?, self.ticks),
            None if self.has_switched_team => Change::SwitchedTeam(id),
            None if self.is_away => Change::Away(id),
            None if self.has_left => Change::Left(id),
            None => Change::Joined(id),
        })
    }
}

impl Steps {
    pub fn new(steps: &[Step]) -> Self {
        let commands: Vec<_> = steps.iter().flat_map(|step| &step.commands).copied().collect();
        let changes = (0..).zip(steps).flat_map(|(step, Step { changes, .. })| {
            changes.iter().map(move |&change| ChangeRecord::new(step, change))
        });
        Self {
            changes: changes.collect(),
            command_counts: steps.iter().map(|step| step.commands.len() as u32).collect(),
            commands: Commands::new(&commands),
            state_hashes: steps.iter().map(|step| step.state_hash).collect(),
        }
    }

    /// `None` if its columns disagree, or it has more than `limit` steps.
    pub fn unpack(&self, limit: usize) -> Option<Vec<Step>> {
        let counts = self.command_counts.iter().map(|&count| count as usize);
        if counts.len() > limit
            || counts.len() != self.state_hashes.len()
            || counts.clone().any(|count| count > MAX_COMMANDS_PER_TICK)
            || counts.clone().sum::<usize>() != self.commands.count()
        {
            return None;
        }
        let mut commands = self.commands.iter();
        let steps = counts.zip(&self.state_hashes).map(|(count, &state_hash)| Step {
            changes: Vec::new(),
            commands: commands.by_ref().take(count).collect(),
            state_hash,
        });
        let mut steps: Vec<_> = steps.collect();
        for record in &self.changes {
            steps.get_mut(record.step as usize)?.changes.push(record.to_game()?);
        }
        Some(steps)
    }
}
