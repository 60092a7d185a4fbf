//! The log that a crash leaves.

use super::{Store, timestamp, write_atomically};

impl Store {
    /// From now on a panic leaves a log, and says where. The mouse is freed as the window goes.
    pub fn log_crashes(&self) {
        let path = self.folder("crash.log");
        std::panic::set_hook(Box::new(move |panic| {
            let version = env!("CARGO_PKG_VERSION");
            let trace = std::backtrace::Backtrace::force_capture();
            let report = format!("Bunnyroids {version}, {}\n{panic}\n{trace}\n", timestamp());
            match write_atomically(&path, report.as_bytes()) {
                Ok(()) => eprintln!("error: Bunnyroids crashed. The log is in {}", path.display()),
                Err(_) => eprintln!("error: Bunnyroids crashed.\n{report}"),
            }
        }));
    }
}
