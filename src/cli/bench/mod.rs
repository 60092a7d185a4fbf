//! `bench`: times a field of turning bunnies in the classic arena, any level, a game or a replay.

mod args;
mod run;
mod suite;
mod timings;

use anyhow::Result;
pub use args::BenchArgs;
use timings::as_text;

use super::report::print_line;
use crate::render::DeviceOptions;

pub fn run(args: &BenchArgs, device: &DeviceOptions) -> Result<()> {
    if let Some(path) = &args.suite {
        return suite::run(path, args, device);
    }
    let report = run::time(args, device)?;
    print_line(if args.json { report.to_string() } else { as_text(&report) })
}
