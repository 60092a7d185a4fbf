//! The commands, and all that touches the machine: window, input, clock, settings and files.

mod cli;
mod clock;
mod headless;
mod input;
mod interrupt;
mod loading;
mod menus;
mod output;
mod pictures;

mod store;
mod watch;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use cli::{Action, Cli};
use window::Launch;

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
    let device = cli.device.into();
    let open = |launch| window::run(launch, &device);
    let Some(action) = cli.action else { return open(Launch::Demo) };
    match action {
        Action::Play(args) => open(Launch::Play(args)),
        Action::Fight(args) => open(Launch::Fight(args)),
        Action::Explore { level } => open(Launch::Explore(level)),
        Action::Screenshot(args) => pictures::screenshot::run(&args, &device),
        Action::Bench(args) => pictures::bench::run(&args, &device),
        Action::Doctor => pictures::doctor::run(&device),
        Action::Check(args) => headless::check::run(&args),
        Action::New(args) => headless::new::run(&args),
        Action::Sim(args) => headless::sim::run(&args),
        Action::Serve(args) => headless::serve::run(&args),
        Action::Replay(args) if args.verify => headless::verify::run(&args.file, args.json),
        Action::Replay(args) => open(Launch::Replay(args.file)),
        Action::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bunnyroids", &mut script);
            output::say(String::from_utf8(script)?.trim_end())
        }
    }
}
