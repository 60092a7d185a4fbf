//! What the rules were given, tick by tick. Replays store it, and lockstep sends it.

use super::commands::Commands;
use super::setup::MAX_PLAYERS;
use crate::game::{Command, Membership, PlayerId};

/// A server applies at most two commands of each player in a tick.
const MAX_COMMANDS_PER_TICK: usize = 4 * MAX_PLAYERS;

/// What the rules were given in one tick, and the low half of the state hash that resulted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub membership: Vec<Membership>,
    pub commands: Vec<(PlayerId, Command)>,
    pub state_hash: u32,
}

/// Consecutive [`Step`]s. A segment's record holds these fields beside its own, so the tags start at 4.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Steps {
    #[prost(message, repeated, tag = 4)]
    membership: Vec<MembershipRecord>,
    /// How many of the `commands` belong to each step.
    #[prost(uint32, repeated, tag = 5)]
    command_counts: Vec<u32>,
    #[prost(message, required, tag = 6)]
    commands: Commands,
    #[prost(fixed32, repeated, tag = 7)]
    state_hashes: Vec<u32>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct MembershipRecord {
    #[prost(uint32, tag = 1)]
    step: u32,
    #[prost(uint32, tag = 2)]
    player: u32,
    #[prost(bool, tag = 3)]
    has_left: bool,
}

impl Steps {
    pub fn new(steps: &[Step]) -> Self {
        let commands: Vec<_> = steps.iter().flat_map(|step| &step.commands).copied().collect();
        let membership = (0..).zip(steps).flat_map(|(step, Step { membership, .. })| {
            membership.iter().map(move |&change| {
                let (Membership::Joined(id) | Membership::Left(id)) = change;
                MembershipRecord { step, player: id.into(), has_left: change == Membership::Left(id) }
            })
        });
        Self {
            membership: membership.collect(),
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
            membership: Vec::new(),
            commands: commands.by_ref().take(count).collect(),
            state_hash,
        });
        let mut steps: Vec<_> = steps.collect();
        for &MembershipRecord { step, player, has_left } in &self.membership {
            let change = if has_left { Membership::Left } else { Membership::Joined };
            steps.get_mut(step as usize)?.membership.push(change(player.try_into().ok()?));
        }
        Some(steps)
    }
}
