//! The replica of snapshot netcode. It buffers the server's snapshots, and runs only the local player and their shots.

mod predictor;
mod shown_blasts;
mod snapshot_buffer;

use predictor::Predictor;
use shown_blasts::ShownBlasts;
use snapshot_buffer::SnapshotBuffer;

use super::connection::{Connection, ReplicaTick};
use crate::game::{Buttons, Command, Event, Prediction, Snapshot};
use crate::protocol::Update;
use crate::rules::Travel;
use crate::session::names::cleaned_roster;

pub struct SnapshotReplica {
    buffer: SnapshotBuffer,
    predictor: Predictor,
    shown_blasts: ShownBlasts,
    /// Metres by which the server corrected the prediction in the last tick, if an update came.
    pub correction: Option<f32>,
}

impl SnapshotReplica {
    /// Also returns the first snapshot to show.
    pub fn start(connection: &mut Connection, update: &Update) -> (Self, Snapshot) {
        let predictor = Predictor::new(update, &connection.loaded.level, &mut connection.reconciliation);
        connection.me = predictor.player().id;
        let mut replica = Self {
            buffer: SnapshotBuffer::default(),
            predictor,
            shown_blasts: ShownBlasts::default(),
            correction: None,
        };
        replica.take_updates(connection);
        let (first, _) = replica.buffer.advance(&mut connection.roster);
        (replica, first)
    }

    pub fn step(&mut self, command: Command, connection: &mut Connection) -> ReplicaTick {
        let command =
            Command { seen: may_fire_beam(command, connection).then(|| self.buffer.drawn()), ..command };
        if let Some((_, loaded)) = connection.client.game.received.level.take() {
            connection.loaded = loaded;
        }
        self.take_updates(connection);
        let mut events = self.take_events(connection);
        let (mut snapshot, due) = self.buffer.advance(&mut connection.roster);
        events.extend(due);
        let prediction = self.predict(command, connection, &mut events);
        if prediction.is_none() {
            snapshot.players.retain(|player| player.id != connection.me);
        }
        ReplicaTick { snapshot, prediction, events }
    }

    /// Buffers the snapshots and rosters that have arrived, and reconciles the prediction with the newest.
    fn take_updates(&mut self, connection: &mut Connection) {
        let (received, mut newest) = (&mut connection.client.game.received, None);
        for roster in received.rosters.drain(..) {
            self.buffer.add_roster(roster.tick, cleaned_roster(&roster.to_game()), &mut connection.roster);
        }
        for update in received.updates.drain(..) {
            if self.buffer.add((&update.snapshot).into()) {
                newest = Some(update);
            }
        }
        let Connection { loaded, reconciliation, .. } = connection;
        self.correction =
            newest.map(|update| self.predictor.reconcile(&update, &loaded.level, reconciliation));
    }

    /// Returns the local player's events, which skip the interpolation delay. Other events are buffered,
    /// unless they were predicted and so have been shown already.
    fn take_events(&mut self, connection: &mut Connection) -> Vec<Event> {
        let (me, mut immediate) = (connection.me, Vec::new());
        for received in std::mem::take(&mut connection.client.game.received.events) {
            let Some(event) = received.to_game() else { continue };
            match event {
                _ if event.is_predicted_by(me) => {}
                Event::Blasted { at, .. } if self.shown_blasts.confirm(at) => {}
                Event::Hurt { victim: who, .. }
                | Event::Died { victim: who, .. }
                | Event::Spawned { who, .. }
                | Event::PickedUp { who, .. }
                    if who == me =>
                {
                    immediate.push(event)
                }
                _ => self.buffer.add_event(received.tick, event),
            }
        }
        immediate
    }

    /// Runs the command on the local player, and adds the events that need not wait for the server.
    fn predict(
        &mut self,
        command: Command,
        connection: &mut Connection,
        events: &mut Vec<Event>,
    ) -> Option<Prediction> {
        self.shown_blasts.grow_older();
        connection.reconciliation.advance(command);
        let command = if connection.reconciliation.is_idle {
            Command::aiming(self.predictor.player().aim)
        } else {
            command
        };
        let prediction = self.predictor.step(command, &connection.loaded.level)?;
        events.extend(prediction.events.iter().filter(|event| match **event {
            Event::Blasted { at, .. } => self.shown_blasts.predict(at),
            _ => event.is_predicted_by(connection.me),
        }));
        Some(prediction)
    }
}

/// Only a beam is lag-compensated, so only then does the server need to know what was on the screen.
fn may_fire_beam(command: Command, connection: &Connection) -> bool {
    let weapons = (connection.mode.info().weapons)(&connection.loaded.level.rules).entries();
    weapons.iter().any(|it| it.travel == Travel::Hitscan && command.holds(Buttons::of(it.button)))
}

#[cfg(test)]
mod tests;
