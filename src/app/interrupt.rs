//! Ctrl-C, SIGTERM and SIGHUP, turned into a request to stop, so that scores and replays get saved.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// A signal that comes this long after the first ends the process at once, because its loop is stuck.
/// An earlier one is a duplicate: `timeout` and a closing terminal each send two.
const GRACE: Duration = Duration::from_secs(3);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// Call it at most once.
pub fn catch() -> Result<()> {
    let handler = || {
        if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > GRACE {
            std::process::exit(1);
        }
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")
}

pub fn is_requested() -> bool {
    FIRST_SIGNAL.get().is_some()
}
