//! The command line. `clap` is used only here: arguments become a `GameConfig`, as menu choices do.

mod args;
mod bench;
mod check;
mod console;
mod doctor;
mod flags;
mod new;
mod offscreen;
mod pack;
mod picture_file;
mod play;
mod relay;
mod replay;
mod report;
mod rules;
mod screenshot;
mod script;
mod serve;
mod servers;
mod sim;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows_console;

use std::path::PathBuf;
use std::process::ExitCode;

use args::DeviceArgs;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use offscreen::OffScreenGame;

use crate::app;
use crate::assets::text::printable;
use crate::assets::{Consent, share_pak_folders};
use crate::session::{GameConfig, UnknownCharacter};

/// A horde of 100,000 bunnies, first-person Asteroids, a rocket arena, and a live level viewer.
#[derive(Parser)]
#[command(name = "bunnyroids", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Let files from outside the level's folder be hosted, packed or recorded
    #[arg(long, global = true)]
    allow_outside: bool,
    /// Also look for a Quake III map's textures in this folder of .pk3 files; it may be repeated
    #[arg(long, global = true, value_name = "DIR", value_parser = args::existing_folder)]
    paks: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Play Horde, alone or with friends
    Horde(play::HordeArgs),
    /// Play the classic Bunnyroids
    Play(play::PlayArgs),
    /// Play Rocket Fighters, against bots or friends
    Fight(play::FightArgs),
    /// Walk a level or look at a model; it reloads on each save
    Explore(play::ExploreArgs),
    /// Build a level in the window; each edit is saved to its text
    Edit {
        /// A level file, which is begun if it is not there, or a built-in level, which is copied
        level: PathBuf,
    },
    /// Draw one frame to a PNG file
    Screenshot(screenshot::ScreenshotArgs),
    /// Time a scene, a level, a game or a replay off screen
    Bench(bench::BenchArgs),
    /// List the GPUs, the one chosen, and anything that is missing
    Doctor,
    /// Load a level, a model or a mod with all that it names, and report every problem
    Check(check::CheckArgs),
    /// Print the rules, as a commented mod file
    Rules(args::ModsArg),
    /// Write a commented level to start from
    New(new::NewArgs),
    /// Write a level and all that it names as one zip, which opens as a level does
    Pack(pack::PackArgs),
    /// Run the rules with no picture
    Sim(sim::SimArgs),
    /// Run a dedicated server for Rocket Fighters or Horde; type `help` for its commands
    Serve(serve::ServeArgs),
    /// Run a relay for invites, which needs no GPU and cannot read what it passes on
    Relay(relay::RelayArgs),
    /// List the games on the local network
    Servers(servers::ServersArgs),
    /// Watch a recorded game, or check it against the rules
    Replay(replay::ReplayArgs),
    /// Print the script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// The exit status for wrong usage, as clap gives it.
const WRONG_USAGE: u8 = 2;

pub fn run() -> ExitCode {
    let matches = Cli::command().get_matches();
    args::refuse(flags::conflict(&matches));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    log_to_stderr();
    match dispatch(cli).and_then(|()| check_validation()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::print_status(format_args!("error: {}", printable(&format!("{error:#}"))));
            // Only the level's mods can tell that a name is wrong, so clap cannot.
            if error.is::<UnknownCharacter>() { ExitCode::from(WRONG_USAGE) } else { ExitCode::FAILURE }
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

fn check_validation() -> anyhow::Result<()> {
    let failures = crate::render::validation_failures();
    anyhow::ensure!(failures == 0, "Vulkan validation failed, with {failures} messages");
    Ok(())
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    share_pak_folders(cli.paks);
    let device = &cli.device.into();
    let consent = if cli.allow_outside { Consent::ALL } else { Consent::default() };
    let window = |config| app::run(GameConfig { consent: consent.clone(), ..config }, device);
    let Some(command) = cli.command else {
        // A double click gives no command.
        #[cfg(windows)]
        windows_console::close_own_console();
        let result = window(GameConfig::demo());
        #[cfg(windows)]
        if let Err(error) = &result {
            windows_console::show_error(&format!("{error:#}"));
        }
        return result;
    };
    match command {
        Command::Horde(args) => window(args.into()),
        Command::Play(args) => window(args.into()),
        Command::Fight(args) => window(args.into()),
        Command::Explore(args) => window(args.into()),
        Command::Edit { level } => window(GameConfig::edit(level)),
        Command::Screenshot(args) => screenshot::run(&args, device),
        Command::Bench(args) => bench::run(&args, device),
        Command::Doctor => doctor::run(device),
        Command::Check(args) => check::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::New(args) => new::run(&args),
        Command::Pack(args) => pack::run(&args, consent),
        Command::Sim(args) => sim::run(&args, consent),
        Command::Serve(args) => serve::run(&args, consent),
        Command::Relay(args) => relay::run(&args),
        Command::Servers(args) => servers::run(&args),
        Command::Replay(args) => replay::run(args, window),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bunnyroids", &mut script);
            report::print_line(String::from_utf8(script)?.trim_end())
        }
    }
}
