//! Reads a dedicated server's standard input without holding up its ticks.

use std::io::{BufRead, IsTerminal, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use crate::assets::text::decode;

const MAX_LINE_BYTES: u64 = 4096;

/// The lines that are not blank. The server runs on when they end.
pub fn lines() -> Receiver<String> {
    let (sender, lines) = sync_channel(16);
    std::thread::spawn(move || {
        // Reading a terminal would stop a server that runs in the background. With this the read fails instead.
        #[cfg(unix)]
        let _ = nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGTTIN).thread_block();
        let mut input = std::io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            match (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                Err(_) if input.is_terminal() => std::thread::sleep(Duration::from_millis(500)),
                Ok(0) | Err(_) => return,
                Ok(length) if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") => {
                    log::warn!("a line of over {MAX_LINE_BYTES} bytes is not a command");
                    let _ = input.skip_until(b'\n');
                }
                Ok(_) => {
                    let line = decode(&bytes).trim().to_owned();
                    if !line.is_empty() && sender.send(line).is_err() {
                        return;
                    }
                }
            }
        }
    });
    lines
}
