//! A game whose rules run on another machine. Each tick it builds one snapshot: the local player and their
//! shots as predicted, among everything else as the server had it a moment ago.

mod predictor;
mod shown_blasts;
mod snapshot_buffer;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use predictor::Predictor;
use shown_blasts::ShownBlasts;
use snapshot_buffer::SnapshotBuffer;

use super::names::cleaned_roster;
use super::recordings::Recordings;
use crate::game::{Buttons, Command, Event, Interpolation, LoadedLevel, PlayerId, Roster, Snapshot};
use crate::net::level_transfer::ReceivedLevel;
use crate::net::{Client, TICK_TIME};
use crate::protocol::{self, Update};
use crate::rules::Travel;

pub struct Remote {
    pub client: Client,
    setup: protocol::Setup,
    loaded: Arc<LoadedLevel>,
    buffer: SnapshotBuffer,
    predictor: Predictor,
    shown_blasts: ShownBlasts,
    previous: Snapshot,
    current: Snapshot,
    /// Metres by which the server corrected the prediction in the last tick, if an update came.
    correction: Option<f32>,
    pub recordings: Recordings,
}

impl Remote {
    pub fn new(client: Client, (setup, loaded): ReceivedLevel, update: &Update) -> Self {
        let mut remote = Self {
            client,
            setup,
            predictor: Predictor::new(update, &loaded.level),
            loaded,
            buffer: SnapshotBuffer::default(),
            shown_blasts: ShownBlasts::default(),
            previous: Snapshot::default(),
            current: Snapshot::default(),
            correction: None,
            recordings: Recordings::default(),
        };
        remote.take_updates();
        remote.current = remote.buffer.advance().0;
        remote.previous = remote.current.clone();
        remote
    }

    /// Records what this player sees from now on.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        let me = self.me();
        self.recordings.start_as_guest(
            path,
            (self.setup, me),
            &self.loaded.level,
            (&self.current, &self.buffer.roster),
        )
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        let command = Command { seen: self.may_fire_beam(command).then(|| self.buffer.drawn()), ..command };
        self.client.receive(TICK_TIME)?;
        if let Some((_, loaded)) = self.client.received.level.take() {
            self.recordings.reload(&loaded.level);
            self.loaded = loaded;
        }
        self.take_updates();
        let mut events = self.take_events();
        let (mut snapshot, due) = self.buffer.advance();
        events.extend(due);
        self.predict(command, &mut snapshot, &mut events);
        self.predictor.unacked.send(&mut self.client);
        snapshot.tick = self.current.tick.wrapping_add(1);
        self.previous = std::mem::replace(&mut self.current, snapshot);
        self.recordings.add(&self.current, &events, &self.buffer.roster, None);
        Ok(events)
    }

    /// Only a beam is lag-compensated, so only then does the server need to know what was on the screen.
    fn may_fire_beam(&self, command: Command) -> bool {
        let weapons = self.current.mode.weapons(&self.loaded.level.rules).entries();
        weapons.iter().any(|it| it.travel == Travel::Hitscan && command.holds(Buttons::of(it.button)))
    }

    /// Buffers the snapshots and rosters that have arrived, and reconciles the prediction with the newest.
    fn take_updates(&mut self) {
        let (received, mut newest) = (&mut self.client.received, None);
        for roster in received.rosters.drain(..) {
            self.buffer.add_roster(roster.tick, cleaned_roster(&roster.to_game()));
        }
        for update in received.updates.drain(..) {
            if self.buffer.add((&update.snapshot).into()) {
                newest = Some(update);
            }
        }
        self.correction = newest.map(|update| self.predictor.reconcile(&update, &self.loaded.level));
    }

    /// Returns the local player's events, which skip the interpolation delay. Other events are buffered,
    /// unless they were predicted and so have been shown already.
    fn take_events(&mut self) -> Vec<Event> {
        let (me, mut immediate) = (self.me(), Vec::new());
        for received in std::mem::take(&mut self.client.received.events) {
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

    /// Replaces the server's copies of the local player and their shots with predicted ones.
    fn predict(&mut self, command: Command, snapshot: &mut Snapshot, events: &mut Vec<Event>) {
        let me = self.me();
        self.shown_blasts.grow_older();
        let Some(prediction) = self.predictor.step(command, &self.loaded.level) else {
            return snapshot.players.retain(|player| player.id != me);
        };
        events.extend(prediction.events.iter().filter(|event| match **event {
            Event::Blasted { at, .. } => self.shown_blasts.predict(at),
            _ => event.is_predicted_by(me),
        }));
        snapshot.overlay(prediction);
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend }
    }

    pub fn me(&self) -> PlayerId {
        self.predictor.player().id
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    pub fn roster(&self) -> &Roster {
        &self.buffer.roster
    }
}

#[cfg(test)]
impl Remote {
    pub fn correction(&self) -> Option<f32> {
        self.correction
    }

    pub fn client(&mut self) -> &mut Client {
        &mut self.client
    }
}

#[cfg(test)]
mod tests;
