//! A game that another machine hosts. Each tick it builds one snapshot: the local player and their shots as
//! predicted, among everything else as the server had it a moment ago. The mode's netcode decides which [`Replica`]
//! supplies the two.

mod connection;
mod lockstep;
mod reconciliation;
mod redial;
mod snapshots;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use connection::{Connection, ReplicaTick};
use lockstep::Lockstep;
use reconciliation::Reconciliation;
use redial::Redial;
use snapshots::SnapshotReplica;

use super::names::cleaned_chat;
use super::recordings::Recordings;
use crate::game::{
    ChatLine, Command, Event, Interpolation, LoadedLevel, Loadout, Lobby, Mode, Netcode, PlayerId, Roster,
    Snapshot, ticks,
};
use crate::net::{Dial, Joined, Start, TICK_TIME, Violation};
use crate::protocol::{Setup, Update};

/// The player is told of a silence this long.
const NOTICEABLE_SILENCE: u32 = ticks(1.0);

pub struct Remote {
    connection: Connection,
    replica: Replica,
    setup: Setup,
    previous: Snapshot,
    current: Snapshot,
    lobby: Lobby,
    pub recordings: Recordings,
    /// Whether the game is on a screen, or needs none. Until it is, the player stays out of it.
    pub is_shown: bool,
    dial: Dial,
    /// Present from a failure of the connection until there is another.
    redial: Option<Box<Redial>>,
    silent_ticks: u32,
    /// It is sent again over a new connection.
    loadout: Option<Loadout>,
    /// Whether the host has started another game, which this now is.
    has_moved_on: bool,
}

/// This machine's copy of the server's game.
enum Replica {
    Snapshots(Box<SnapshotReplica>),
    Lockstep(Box<Lockstep>),
}

impl Replica {
    /// Also returns the first snapshot to show.
    fn start(connection: &mut Connection, setup: Setup, update: Option<Update>) -> Result<(Self, Snapshot)> {
        let malformed = connection.client.violation(Violation::Malformed);
        let Some(setup) = setup.to_game() else { return Err(malformed.into()) };
        (connection.mode, connection.reconciliation) = (setup.mode, Reconciliation::default());
        connection.roster.clear();
        match (setup.mode.info().netcode, update) {
            (Some(Netcode::Snapshots), Some(update)) => {
                let (replica, first) = SnapshotReplica::start(connection, &update);
                Ok((Self::Snapshots(Box::new(replica)), first))
            }
            (Some(Netcode::Lockstep), _) => {
                let (replica, first) = Lockstep::start(connection)?;
                Ok((Self::Lockstep(Box::new(replica)), first))
            }
            _ => Err(malformed.into()),
        }
    }
}

impl Remote {
    pub fn new(
        Joined { client, start: Start { level: (setup, loaded), update }, dial }: Joined,
    ) -> Result<Self> {
        let mut connection = Connection {
            client,
            // The replica sets these two.
            mode: Mode::ALL[0],
            me: 0,
            loaded,
            roster: Roster::new(),
            reconciliation: Reconciliation::default(),
            warning: None,
        };
        let (replica, current) = Replica::start(&mut connection, setup, update)?;
        Ok(Self {
            lobby: connection.lobby(),
            connection,
            replica,
            setup,
            previous: current.clone(),
            current,
            recordings: Recordings::default(),
            is_shown: true,
            dial,
            redial: None,
            silent_ticks: 0,
            loadout: None,
            has_moved_on: false,
        })
    }

    /// Starts from what the host has sent: its next game, or after a redial perhaps the same one.
    fn restart(&mut self, Start { level: (setup, loaded), update }: Start, may_be_same: bool) -> Result<()> {
        let (me, connection) = (self.connection.me, &mut self.connection);
        let is_same_level = loaded.level.bundle == connection.loaded.level.bundle;
        if !is_same_level {
            connection.loaded = loaded;
        }
        let (replica, first) = Replica::start(connection, setup, update)?;
        self.has_moved_on = !may_be_same || (setup, connection.me) != (self.setup, me);
        if self.has_moved_on {
            self.recordings.finish();
        } else if !is_same_level {
            self.recordings.reload(&connection.loaded.level);
        }
        (self.replica, self.setup, self.lobby, self.silent_ticks) = (replica, setup, connection.lobby(), 0);
        self.current = Snapshot { tick: self.current.tick, ..first };
        self.loadout.into_iter().for_each(|loadout| self.equip(loadout));
        Ok(())
    }

    /// Whether this has become the host's next game since the last call. Its recordings have then been closed.
    pub fn take_next_game(&mut self) -> bool {
        std::mem::take(&mut self.has_moved_on)
    }

    /// Why the game stands still, if it does: a line for the player, and the progress from 0 to 1.
    pub fn interruption(&self) -> Option<(String, f32)> {
        match &self.redial {
            Some(redial) => Some(redial.status()),
            None if !self.connection.client.has_started() => Some(self.connection.client.status()),
            None => {
                (self.silent_ticks > NOTICEABLE_SILENCE).then(|| ("Waiting for the host".to_owned(), 0.0))
            }
        }
    }

    /// Records what this player sees from now on.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        let Connection { me, loaded, roster, .. } = &self.connection;
        self.recordings.start_as_guest(path, (self.setup, *me), &loaded.level, (&self.current, roster))
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        if self.receive()? {
            return self.play(command);
        }
        self.previous = self.current.clone();
        Ok(Vec::new())
    }

    /// Returns whether the game can go on in this tick.
    fn receive(&mut self) -> Result<bool> {
        if let Some(redial) = self.redial.take() {
            match redial.advance(&self.dial)? {
                redial::Outcome::Trying(redial) => self.redial = Some(redial),
                redial::Outcome::Joined(joined) => {
                    self.connection.client = joined.client;
                    self.restart(joined.start, true)?;
                }
            }
            return Ok(false);
        }
        let client = &mut self.connection.client;
        let before = client.received_bytes();
        let start = if client.has_started() {
            client.receive(TICK_TIME).map(|()| None)
        } else {
            client.poll_start(TICK_TIME)
        };
        self.silent_ticks = if client.received_bytes() == before { self.silent_ticks + 1 } else { 0 };
        match start {
            Ok(None) => return Ok(client.has_started()),
            Ok(Some(start)) => self.restart(start, false)?,
            Err(error) if error.may_pass() => {
                log::warn!("{error}; calling again");
                client.hang_up();
                self.redial = Some(Redial::new(error));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(false)
    }

    fn play(&mut self, command: Command) -> Result<Vec<Event>> {
        let connection = &mut self.connection;
        let (old_level, was_absent) =
            (connection.loaded.clone(), self.current.player(connection.me).is_none());
        self.lobby = connection.lobby();
        connection.reconciliation.is_idle = was_absent || self.lobby.gathering.is_some();
        let ReplicaTick { mut snapshot, prediction, mut events } = match &mut self.replica {
            Replica::Snapshots(replica) => replica.step(command, connection),
            Replica::Lockstep(replica) => replica.step(command, connection)?,
        };
        let is_behind = matches!(&self.replica, Replica::Lockstep(replica) if replica.is_catching_up());
        connection.client.game.can_see = self.is_shown && !is_behind;
        connection.reconciliation.unacked.send(&mut connection.client);

        if let Some(mut prediction) = prediction {
            // A spawn turns the player the way that they face, and the rules have none for one who joins.
            let is_spawn =
                |event: &Event| matches!(*event, Event::Spawned { who, .. } if who == connection.me);
            if was_absent && !events.iter().any(is_spawn) {
                events.push(prediction.player.spawned());
            }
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
            self.loadout = Some(loadout);
            self.connection.client.equip(loadout);
        }
    }

    /// Chat, or with a slash a server command.
    pub fn say(&mut self, line: &str) {
        self.connection.client.say(line);
    }

    pub fn take_chat(&mut self) -> Vec<ChatLine> {
        self.connection.client.game.received.chat.drain(..).map(|line| cleaned_chat(&line)).collect()
    }

    pub fn take_warning(&mut self) -> Option<String> {
        self.connection.warning.take()
    }

    pub fn lobby(&self) -> Lobby {
        self.lobby.clone()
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

    /// Whether a redial waits for a worker thread.
    pub fn is_busy(&self) -> bool {
        self.redial.iter().flat_map(|redial| &redial.connector).any(crate::net::Connector::is_busy)
    }

    pub fn client(&mut self) -> &mut crate::net::Client {
        &mut self.connection.client
    }
}
