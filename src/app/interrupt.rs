//! Ctrl-C, SIGTERM, SIGHUP and a closing console, turned into a request to stop, so that scores and replays get saved.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// A signal that comes this long after the first ends the process at once, because its loop is stuck.
/// An earlier one is a duplicate: `timeout` and a closing terminal each send two.
const GRACE: Duration = Duration::from_secs(3);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// Call it at most once.
pub fn catch() -> Result<()> {
    platform::listen(on_signal).context("cannot catch Ctrl-C")
}

pub fn is_requested() -> bool {
    FIRST_SIGNAL.get().is_some()
}

fn on_signal() {
    if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > GRACE {
        std::process::exit(1);
    }
}

#[cfg(unix)]
mod platform {
    use std::process::{Command, Stdio};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// A signal that the parent ignored, as `nohup` does SIGHUP, stays ignored.
    pub fn listen(on_signal: fn()) -> std::io::Result<()> {
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&it| !is_ignored(it)))?;
        std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal()))?;
        Ok(())
    }

    /// Asking `sigaction` needs `unsafe`. A child inherits what is ignored, so this asks whether one survives.
    fn is_ignored(signal: i32) -> bool {
        let mut probe = Command::new("/bin/sh");
        probe.args(["-c", &format!("kill -{signal} $$")]).env_clear();
        probe.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        probe.status().is_ok_and(|status| status.success())
    }
}

#[cfg(windows)]
mod platform {
    use std::task::{Context, Poll};

    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    /// Windows ends the process as soon as the handler for a closing console returns. Tokio's never returns,
    /// which leaves the main thread five seconds to save.
    pub fn listen(on_signal: fn()) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let (mut on_c, mut on_break, mut on_close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
        let poll = move |context: &mut Context<'_>| {
            while on_c.poll_recv(context).is_ready()
                || on_break.poll_recv(context).is_ready()
                || on_close.poll_recv(context).is_ready()
            {
                on_signal();
            }
            Poll::<()>::Pending
        };
        std::thread::Builder::new().spawn(move || runtime.block_on(std::future::poll_fn(poll)))?;
        Ok(())
    }
}
