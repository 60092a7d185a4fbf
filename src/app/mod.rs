//! The commands, and all that touches the machine: window, input, clock, settings and files.

mod cli;
mod headless;
mod loading;
mod simulation;

use std::process::ExitCode;

use clap::Parser;
use cli::{Action, Cli};

use crate::assets::text::printable;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    match dispatch(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    match cli.action {
        Action::Check(args) => headless::check::run(&args),
        Action::New(args) => headless::new::run(&args),
        Action::Sim(args) => headless::sim::run(&args),
        Action::Serve(args) => headless::serve::run(&args),
        Action::Replay(args) if args.verify => headless::verify::run(&args.file, args.json),
        Action::Replay(_) => anyhow::bail!("this build has no window; add --verify"),
    }
}
