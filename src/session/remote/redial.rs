//! Calls a host again after the connection has failed, for as long as the host keeps the seat.

use crate::game::ticks;
use crate::net::{Connector, Dial, Joined, NetError, REJOIN_TICKS, TICK_TIME};

/// A try that fails at once, as with no network, is not repeated sooner than this.
const MIN_INTERVAL: u32 = ticks(1.0);

pub struct Redial {
    /// It is reported if the host is not found again.
    cause: NetError,
    pub connector: Option<Connector>,
    age: u32,
    next_try: u32,
}

pub enum Outcome {
    Trying(Box<Redial>),
    Joined(Box<Joined>),
}

impl Redial {
    pub fn new(cause: NetError) -> Box<Self> {
        Box::new(Self { cause, connector: None, age: 0, next_try: 0 })
    }

    /// Call it once a tick.
    pub fn advance(mut self: Box<Self>, dial: &Dial) -> Result<Outcome, NetError> {
        self.age += 1;
        match self.connector.as_mut().map(|connector| connector.poll(TICK_TIME)) {
            Some(Ok(Some(joined))) => return Ok(Outcome::Joined(Box::new(joined))),
            Some(Ok(None)) => {}
            Some(Err(error)) if error.may_pass() => self.connector = None,
            Some(Err(error)) => return Err(error),
            None if self.age > REJOIN_TICKS => return Err(self.cause),
            None if self.age < self.next_try => {}
            None => {
                (self.connector, self.next_try) =
                    (Some(Connector::new(dial.clone())?), self.age + MIN_INTERVAL)
            }
        }
        Ok(Outcome::Trying(self))
    }

    /// A line for the player, and how much of the game has arrived, from 0 to 1.
    pub fn status(&self) -> (String, f32) {
        let receiving = self.connector.as_ref().map(Connector::status).filter(|&(_, share)| share > 0.0);
        receiving
            .unwrap_or(("Lost the host. Calling again; your seat is kept for two minutes".to_owned(), 0.0))
    }
}
