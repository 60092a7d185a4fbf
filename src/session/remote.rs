//! A game whose rules run on another machine, and the way into one.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::names::cleaned_roster;
use super::recordings::Recordings;
use crate::game::{Command, Event, LoadedLevel, Moment, PlayerId, Roster};
use crate::net::{Client, Dialler};
use crate::replay::{Header, Recorder, Tick};

pub struct Joining {
    /// Absent once it has given its game or its error.
    dialler: Option<Dialler>,
    polled: Instant,
}

impl Joining {
    /// `address` is a host's name or number, and its port.
    pub fn start(address: &str, name: &str, password: Option<&str>) -> Result<Self> {
        Ok(Self { dialler: Some(Dialler::new(address, name, password)?), polled: Instant::now() })
    }

    /// Never waits. Call it every frame until it gives the game, or an error whose text is for the player.
    pub fn poll(&mut self) -> Result<Option<Remote>> {
        // A stall on this side is not the host's silence.
        let elapsed = std::mem::replace(&mut self.polled, Instant::now()).elapsed();
        self.advance(elapsed.min(Duration::from_millis(500)))
    }

    pub(super) fn advance(&mut self, elapsed: Duration) -> Result<Option<Remote>> {
        let mut dialler = self.dialler.take().context("this attempt to join is over")?;
        let client = dialler.poll(elapsed)?;
        self.dialler = client.is_none().then_some(dialler);
        Ok(client.map(Remote::new))
    }

    /// What is going on, and how much of the level has come, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        self.dialler.as_ref().map_or((String::new(), 1.0), Dialler::status)
    }
}

pub struct Remote {
    client: Client,
    roster: Roster,
    pub recordings: Recordings,
}

impl Remote {
    fn new(client: Client) -> Self {
        Self { roster: cleaned_roster(client.roster()), client, recordings: Recordings::default() }
    }

    /// Records what this player sees from now on.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        let level = &self.loaded_level().level;
        let (setup, level_name) = (self.client.setup(), level.name.clone());
        let header = Header { setup, level_name, rules_version: None, players: vec![self.client.me()] };
        let start = (self.moment(1.0).current, &self.roster);
        let recorder = Recorder::create(path, &header, &level.bundle, None, start)?;
        self.recordings.start(recorder);
        Ok(())
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        let loaded = self.loaded_level().clone();
        let events = self.client.step(command)?;
        if !Arc::ptr_eq(&loaded, self.client.loaded_level()) {
            self.recordings.reload(&self.client.loaded_level().level.bundle);
        }
        if self.roster != *self.client.roster() {
            self.roster = cleaned_roster(self.client.roster());
        }
        let snapshot = self.client.moment(1.0).current;
        self.recordings.add(Tick { snapshot, events: &events, roster: &self.roster, proof: None });
        Ok(events)
    }

    pub fn moment(&self, blend: f32) -> Moment<'_> {
        self.client.moment(blend)
    }

    pub fn me(&self) -> PlayerId {
        self.client.me()
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        self.client.loaded_level()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }
}
