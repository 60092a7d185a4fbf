//! A run of commands, stored by column. Each value is the difference from the same player's previous command.

use crate::game::{Buttons, Command, Moment, PlayerId};

/// `players` gives the length. A column that is shorter is padded with zeros.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Commands {
    #[prost(bytes, tag = 1)]
    players: Vec<PlayerId>,
    #[prost(sint32, repeated, tag = 2)]
    right: Vec<i32>,
    #[prost(sint32, repeated, tag = 3)]
    forward: Vec<i32>,
    #[prost(sint32, repeated, tag = 4)]
    yaw: Vec<i32>,
    #[prost(sint32, repeated, tag = 5)]
    pitch: Vec<i32>,
    #[prost(sint32, repeated, tag = 6)]
    buttons: Vec<i32>,
    #[prost(sint32, repeated, tag = 7)]
    seen: Vec<i32>,
}

/// 0 stands for none.
fn stored_moment(command: Command) -> i32 {
    command.seen.map_or(0, |moment| i32::from(moment.0) + 1)
}

impl Commands {
    pub fn new(commands: &[(PlayerId, Command)]) -> Self {
        let column = |field: fn(Command) -> i32| {
            let mut previous = [0; 256];
            let mut deltas = Vec::new();
            for &(id, command) in commands {
                deltas
                    .push(field(command) - std::mem::replace(&mut previous[usize::from(id)], field(command)));
            }
            while deltas.pop_if(|delta| *delta == 0).is_some() {}
            deltas
        };
        Self {
            players: commands.iter().map(|&(id, _)| id).collect(),
            right: column(|command| command.right.into()),
            forward: column(|command| command.forward.into()),
            yaw: column(|command| command.yaw.into()),
            pitch: column(|command| command.pitch.into()),
            buttons: column(|command| command.buttons.0.into()),
            seen: column(stored_moment),
        }
    }

    pub fn count(&self) -> usize {
        self.players.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, Command)> {
        let mut previous = [Command::default(); 256];
        self.players.iter().enumerate().map(move |(row, &id)| {
            let delta = |column: &[i32]| column.get(row).copied().unwrap_or(0);
            let command = &mut previous[usize::from(id)];
            let seen = stored_moment(*command).wrapping_add(delta(&self.seen)).wrapping_sub(1);
            *command = Command {
                right: command.right.wrapping_add(delta(&self.right) as i8),
                forward: command.forward.wrapping_add(delta(&self.forward) as i8),
                yaw: command.yaw.wrapping_add(delta(&self.yaw) as i16),
                pitch: command.pitch.wrapping_add(delta(&self.pitch) as i16),
                buttons: Buttons(command.buttons.0.wrapping_add(delta(&self.buttons) as u16)),
                seen: seen.try_into().ok().map(Moment),
            };
            (id, *command)
        })
    }
}
