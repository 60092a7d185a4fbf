//! A game that another machine hosts. Each tick it builds one snapshot: the local player and their shots as
//! predicted, among everything else as the server had it a moment ago. The mode's netcode decides which [`Replica`]
//! supplies the two.

mod connection;
mod lockstep;
mod reconciliation;
mod snapshots;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use connection::{Connection, ReplicaTick};
use lockstep::Lockstep;
use reconciliation::Reconciliation;
use snapshots::SnapshotReplica;

use super::names::{cleaned_chat, cleaned_lobby};
use super::recordings::Recordings;
use crate::game::{
    ChatLine, Command, Event, Interpolation, LoadedLevel, Loadout, Lobby, Mode, Netcode, PlayerId, Roster,
    Snapshot,
};
use crate::net::{Joined, TICK_TIME, Violation};
use crate::protocol::Setup;

pub struct Remote {
    connection: Connection,
    replica: Replica,
    setup: Setup,
    previous: Snapshot,
    current: Snapshot,
    pub recordings: Recordings,
}

/// This machine's copy of the server's game.
enum Replica {
    Snapshots(Box<SnapshotReplica>),
    Lockstep(Box<Lockstep>),
}

impl Remote {
    pub fn new(Joined { client, level: (setup, loaded), update }: Joined) -> Result<Self> {
        let mode = setup.to_game().ok_or_else(|| client.violation(Violation::Malformed))?.mode;
        let mut connection = Connection {
            client,
            mode,
            // The replica reads it from the server's first message.
            me: 0,
            loaded,
            roster: Roster::new(),
            reconciliation: Reconciliation::default(),
            warning: None,
        };
        let (replica, current) = match (mode.info().netcode, update) {
            (Some(Netcode::Snapshots), Some(update)) => {
                let (replica, first) = SnapshotReplica::start(&mut connection, &update);
                (Replica::Snapshots(Box::new(replica)), first)
            }
            (Some(Netcode::Lockstep), _) => {
                let (replica, first) = Lockstep::start(&mut connection)?;
                (Replica::Lockstep(Box::new(replica)), first)
            }
            _ => return Err(connection.client.violation(Violation::Malformed).into()),
        };
        Ok(Self {
            connection,
            replica,
            setup,
            previous: current.clone(),
            current,
            recordings: Recordings::default(),
        })
    }

    /// Records what this player sees from now on.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        let Connection { me, loaded, roster, .. } = &self.connection;
        self.recordings.start_as_guest(path, (self.setup, *me), &loaded.level, (&self.current, roster))
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        let connection = &mut self.connection;
        let old_level = connection.loaded.clone();
        connection.client.receive(TICK_TIME)?;
        let ReplicaTick { mut snapshot, prediction, events } = match &mut self.replica {
            Replica::Snapshots(replica) => replica.step(command, connection),
            Replica::Lockstep(replica) => replica.step(command, connection)?,
        };
        connection.reconciliation.unacked.send(&mut connection.client);

        if let Some(mut prediction) = prediction {
            prediction.player.body.position += connection.reconciliation.smoothing.offset;
            snapshot.overlay(prediction, &connection.loaded.level);
        }
        snapshot.tick = self.current.tick.wrapping_add(1);
        self.previous = std::mem::replace(&mut self.current, snapshot);

        if !Arc::ptr_eq(&old_level, &connection.loaded) {
            self.recordings.reload(&connection.loaded.level);
        }
        self.recordings.add(&self.current, &events, &connection.roster, None);
        Ok(events)
    }

    /// It does nothing in a mode that has no characters.
    pub fn equip(&mut self, loadout: Loadout) {
        if self.mode().info().characters.is_some() {
            self.connection.client.equip(loadout);
        }
    }

    /// Chat, or with a slash a server command.
    pub fn say(&mut self, line: &str) {
        self.connection.client.say(line);
    }

    pub fn take_chat(&mut self) -> Vec<ChatLine> {
        self.connection.client.received.chat.drain(..).map(|line| cleaned_chat(&line)).collect()
    }

    pub fn take_warning(&mut self) -> Option<String> {
        self.connection.warning.take()
    }

    pub fn lobby(&self) -> Lobby {
        cleaned_lobby(&self.connection.client.received.lobby)
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend }
    }

    pub fn mode(&self) -> Mode {
        self.connection.mode
    }

    pub fn me(&self) -> PlayerId {
        self.connection.me
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.connection.loaded
    }

    pub fn roster(&self) -> &Roster {
        &self.connection.roster
    }

    pub fn received_bytes(&self) -> u64 {
        self.connection.client.received_bytes()
    }

    fn lockstep(&self) -> Option<&Lockstep> {
        if let Replica::Lockstep(replica) = &self.replica { Some(replica) } else { None }
    }

    /// Only a guest in lockstep has the whole state.
    pub fn state_hash(&self) -> Option<u64> {
        self.lockstep().map(Lockstep::state_hash)
    }

    /// In lockstep: how many times the state hash has differed from the server's.
    pub fn desyncs(&self) -> Option<u32> {
        self.lockstep().map(|replica| replica.desyncs)
    }
}

#[cfg(test)]
impl Remote {
    /// Metres by which the server corrected the prediction in the last tick, if an update came.
    pub fn correction(&self) -> Option<f32> {
        if let Replica::Snapshots(replica) = &self.replica { replica.correction } else { None }
    }

    pub fn client(&mut self) -> &mut crate::net::Client {
        &mut self.connection.client
    }
}
