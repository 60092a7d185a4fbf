//! The simulation thread. It owns the clock, the rules, the bots, the network and the recordings, and
//! shares only messages with the main thread, so neither waits for the other.

mod messages;
mod runner;

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
pub use messages::{Cause, FinalState, FrameInput, LevelChange, Notice, Request, TickOutput, Updates};
use runner::Runner;

use super::local::Predecessor;
use super::running::Session;

/// The main thread's handle. Dropping it ends the game, without waiting.
pub struct SimulationThread {
    requests: Sender<Request>,
    updates: Arc<Mutex<Updates>>,
    thread: JoinHandle<()>,
}

impl SimulationThread {
    /// Also returns the first state. A networked game runs from now on, and a solo game from its first input.
    pub fn spawn(
        session: Session,
        is_networked: bool,
        level_changes: Sender<LevelChange>,
    ) -> Result<(Self, TickOutput)> {
        let mut runner = Runner::new(session, is_networked, level_changes, Instant::now());
        let delay =
            std::env::var("BUNNYROIDS_TICK_DELAY_MS").map_or(Ok(0), |text| text.trim().parse::<u16>());
        runner.tick_delay = Duration::from_millis(delay.context("BUNNYROIDS_TICK_DELAY_MS")?.into());
        let (state, updates) = (runner.first_state(Instant::now()), runner.updates.clone());
        let (requests, received) = channel();
        // In a shared pool, a tick's parallel loops would queue behind those of a frame or a load.
        let pool = rayon::ThreadPoolBuilder::new().thread_name(|i| format!("simulation {i}")).build()?;
        let thread = std::thread::Builder::new().name("simulation".to_owned());
        let thread = thread.spawn(move || pool.install(|| runner.run(received)))?;
        Ok((Self { requests, updates, thread }, state))
    }

    pub fn send(&self, request: Request) {
        // It fails only after a panic, which `poll` reports.
        let _ = self.requests.send(request);
    }

    /// Lets the next hosted game take this one's guests.
    pub fn as_predecessor(&self) -> Predecessor {
        let requests = self.requests.clone();
        Box::new(move || {
            let (reply, party) = channel();
            requests.send(Request::HandOverParty(reply)).ok()?;
            party.recv().ok()
        })
    }

    /// Takes what has been published since the last call.
    pub fn poll(&self) -> Updates {
        let mut updates = std::mem::take(&mut *self.updates.lock().unwrap_or_else(PoisonError::into_inner));
        if self.thread.is_finished() {
            updates.notices.push(Notice::Failed(anyhow!("the simulation crashed")));
        }
        updates
    }

    /// Ends the game. Join the thread before the process exits, so that guests are told.
    pub fn stop(self) -> JoinHandle<()> {
        self.thread
    }
}

#[cfg(test)]
mod tests;
