//! A game whose rules run on another machine. Each tick it builds one snapshot: the local fighter and its
//! rockets as predicted, among everything else as the server had it a moment ago.

mod prediction;
mod rockets;
mod snapshot_buffer;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use prediction::{Prediction, bodies_of_others};
use rockets::PredictedRockets;
use snapshot_buffer::SnapshotBuffer;

use super::names::cleaned_roster;
use super::recordings::Recordings;
use crate::game::fighters::Rocket;
use crate::game::{
    Buttons, Command, Event, Interpolation, LoadedLevel, ModeView, Outcome, PlayerId, Roster, Snapshot,
    Weapon,
};
use crate::geom::Cylinder;
use crate::net::level_transfer::ReceivedLevel;
use crate::net::{Client, TICK_TIME};
use crate::protocol::{self, Update};

pub struct Remote {
    pub client: Client,
    setup: protocol::Setup,
    loaded: Arc<LoadedLevel>,
    buffer: SnapshotBuffer,
    prediction: Prediction,
    rockets: PredictedRockets,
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
            prediction: Prediction::new(update, &loaded.level),
            loaded,
            buffer: SnapshotBuffer::default(),
            rockets: PredictedRockets::default(),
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
        let command = Command { seen: command.holds(Buttons::RAIL).then(|| self.buffer.drawn()), ..command };
        self.client.receive(TICK_TIME)?;
        if let Some((_, loaded)) = self.client.received.level.take() {
            self.recordings.reload(&loaded.level.bundle);
            self.loaded = loaded;
        }
        self.take_updates();
        let mut events = self.take_events();
        let (delayed, due) = self.buffer.advance();
        events.extend(due);
        self.predict(command, &delayed, &mut events);
        self.prediction.unacked.send(&mut self.client);
        self.publish(delayed);
        self.recordings.add(&self.current, &events, &self.buffer.roster, None);
        Ok(events)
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
        self.correction = newest.map(|update| self.prediction.reconcile(&update, &self.loaded.level));
    }

    /// Returns the local player's events, which skip the interpolation delay. Other events are buffered,
    /// unless they were predicted and so have been shown already.
    fn take_events(&mut self) -> Vec<Event> {
        let (me, mut immediate) = (self.me(), Vec::new());
        for received in std::mem::take(&mut self.client.received.events) {
            let Some(event) = received.to_game() else { continue };
            match event {
                _ if event.is_predicted_by(me) => {}
                Event::Exploded { at } if self.rockets.confirm_explosion(at) => {}
                Event::RocketFired { by, at } if by == me => {
                    if !self.rockets.confirm_launch(at) {
                        let muzzle = self.fire(&[]);
                        self.rockets.confirm_launch(muzzle);
                        immediate.push(event);
                    }
                }
                Event::Hurt { victim: who, .. }
                | Event::Died { victim: who, .. }
                | Event::Spawned { who, .. }
                | Event::PickedUp { who, .. }
                | Event::Railed { by: who, .. }
                    if who == me =>
                {
                    immediate.push(event)
                }
                _ => self.buffer.add_event(received.tick, event),
            }
        }
        immediate
    }

    fn predict(&mut self, command: Command, delayed: &Snapshot, events: &mut Vec<Event>) {
        let others = bodies_of_others(delayed, self.me(), &self.loaded.level);
        let (by, level) = (self.me(), &self.loaded.level);
        match self.prediction.step(command, level, events) {
            Some(Weapon::Rocket) => events.push(Event::RocketFired { by, at: self.fire(&others) }),
            Some(weapon) => {
                let at = level.body.eye_at(self.prediction.fighter().body.position);
                events.push(Event::WeaponFired { by, weapon, at });
            }
            None => {}
        }
        if delayed.outcome != Outcome::Playing {
            self.rockets = PredictedRockets::default();
        }
        let explosions = self.rockets.fly(&self.loaded.level.collision, &others);
        events.extend(explosions.into_iter().map(|at| Event::Exploded { at }));
    }

    /// Returns where the rocket starts.
    fn fire(&mut self, others: &[Cylinder]) -> Vec3 {
        let fighter = self.prediction.fighter();
        let level = &self.loaded.level;
        let eye = level.body.eye_at(fighter.body.position);
        let rocket = Rocket::launch(fighter.id, eye, fighter.aim, &level.collision, others);
        self.rockets.launch(rocket);
        rocket.position
    }

    /// Replaces the server's copies of the local fighter and its rockets with the predicted ones.
    fn publish(&mut self, mut snapshot: Snapshot) {
        let mut own = self.prediction.view();
        match snapshot.players.iter_mut().find(|player| player.id == own.id) {
            _ if self.prediction.is_spectating => snapshot.players.retain(|player| player.id != own.id),
            Some(player) => {
                // Every row of the scoreboard comes from the same tick.
                (own.score, own.team, own.inventory.pickups) =
                    (player.score, player.team, player.inventory.pickups);
                *player = own;
            }
            None => snapshot.players.push(own),
        }
        if let ModeView::Fighters(view) = &mut snapshot.mode {
            view.rockets.retain(|rocket| rocket.owner != own.id);
            view.rockets.extend(self.rockets.in_flight());
        }
        snapshot.tick = self.current.tick.wrapping_add(1);
        self.previous = std::mem::replace(&mut self.current, snapshot);
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend }
    }

    pub fn me(&self) -> PlayerId {
        self.prediction.fighter().id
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
