//! The commands, and all that touches the machine: window, input, clock, settings and files.

mod cli;
mod headless;
mod loading;
mod pictures;
mod simulation;

use std::process::ExitCode;

use clap::Parser;
use cli::{Action, Cli};

use crate::assets::text::printable;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    log_to_stderr();
    match dispatch(cli).and_then(|()| validated()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// `RUST_LOG` changes what is shown.
fn log_to_stderr() {
    use std::io::Write;
    let mut logger =
        env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("bunnyroids=info"));
    logger.format(|out, record| {
        writeln!(out, "{}: {}", record.level().as_str().to_lowercase(), printable(&record.args().to_string()))
    });
    logger.init();
}

fn validated() -> anyhow::Result<()> {
    let failures = crate::render::validation_failures();
    anyhow::ensure!(failures == 0, "Vulkan validation failed, with {failures} messages");
    Ok(())
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    match cli.action {
        Action::Screenshot(args) => pictures::screenshot::run(&args, &cli.startup),
        Action::Bench(args) => pictures::bench::run(&args, &cli.startup),
        Action::Doctor => pictures::doctor::run(&cli.startup),
        Action::Check(args) => headless::check::run(&args),
        Action::New(args) => headless::new::run(&args),
        Action::Sim(args) => headless::sim::run(&args),
        Action::Serve(args) => headless::serve::run(&args),
        Action::Replay(args) if args.verify => headless::verify::run(&args.file, args.json),
        Action::Replay(_) => anyhow::bail!("this build has no window; add --verify"),
    }
}
