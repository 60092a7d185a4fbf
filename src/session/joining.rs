//! Joins a game on another machine, whichever mode it is.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Remote, Simulation};
use crate::net::{Connector, Dial};

pub struct Joining {
    /// Absent once it has returned its game or its error.
    connector: Option<Connector>,
    polled: Instant,
}

impl Joining {
    pub fn start(dial: Dial) -> Result<Self> {
        Ok(Self { connector: Some(Connector::new(dial)?), polled: Instant::now() })
    }

    /// Never waits. Call it every frame until it returns the game, or an error whose text is for the player.
    pub fn poll(&mut self) -> Result<Option<Simulation>> {
        // A stall on this side must not count toward the host's timeout.
        let elapsed = std::mem::replace(&mut self.polled, Instant::now()).elapsed();
        self.advance(elapsed.min(Duration::from_millis(500)))
    }

    pub(super) fn advance(&mut self, elapsed: Duration) -> Result<Option<Simulation>> {
        let mut connector = self.connector.take().context("this attempt to join is over")?;
        let joined = connector.poll(elapsed)?;
        self.connector = joined.is_none().then_some(connector);
        let remote = joined.map(Remote::new).transpose()?;
        Ok(remote.map(|remote| Simulation::Remote(Box::new(remote))))
    }

    /// A line for the player, and how much of the level has arrived, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        self.connector.as_ref().map_or((String::new(), 1.0), Connector::status)
    }
}
