//! `sim`: runs the rules with no picture, or plays on a server with none.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xxhash_rust::xxh3::xxh3_64;

use super::args::{CharacterArg, FightRules, ModeArgs, ModsArg, RelayArg, RunArgs};
use super::play::default_mode;
use super::report;
use super::script::Script;
use crate::app::interrupt;
use crate::assets::text::printable;
use crate::assets::{Consent, ensure_not_an_input};
use crate::game::bots::{Bot, Skill};
use crate::game::{Buttons, Command, Event, LoadedLevel, Mode, Outcome, ticks};
use crate::geom::Aim;
use crate::session::{
    Clock, GameConfig, LocalConfig, LocalPlayer, Purpose, Remote, Seed, Session, Simulation, Source,
    parse_password,
};
use crate::storage::Storage;

/// In a lobby, it says this often that it is ready, until that is so.
const READY_INTERVAL: u32 = ticks(2.0);

#[derive(clap::Args)]
#[command(mut_arg("relay", |relay| relay.requires("join")))]
pub struct SimArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    /// Which game to run [default: bunnyroids]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Mode>,
    /// The same seed and input give the same game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this many ticks, of which 60 make a second [default: 36000, or 72000 in Horde]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Play the classic game to the end of this wave
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    waves: u32,
    /// Who plays, when there is no --input
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    player: Player,
    /// Drive the player from a script, with lines like `30 forward jump yaw=90`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    modes: ModeArgs,
    #[command(flatten)]
    character: CharacterArg,
    #[command(flatten)]
    mods: ModsArg,
    /// Write a replay
    #[arg(long, value_name = "FILE", conflicts_with = "swarm")]
    record: Option<PathBuf>,
    /// Play on this server, or by this invite code, in real time
    #[arg(long, value_name = "ADDR:PORT|CODE")]
    #[arg(conflicts_with_all = ["level", "mods", "bots", "population", "swarm", "bunny"], conflicts_with_all = FightRules::MATCH_FLAGS)]
    #[arg(conflicts_with_all = RunArgs::FLAGS)]
    join: Option<String>,
    #[command(flatten)]
    relay: RelayArg,
    /// Keep the seat from match to match, until the ticks run out
    #[arg(long, requires = "join")]
    stay: bool,
    /// Say this in the chat, or give a command such as /spectate; up to five are sent in turn
    #[arg(long, value_name = "TEXT", requires = "join")]
    say: Vec<String>,
    /// The player's name
    #[arg(long, default_value = "Player")]
    name: String,
    /// The server's password
    #[arg(long, value_name = "P", value_parser = parse_password, requires = "join")]
    password: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Player {
    #[default]
    Idle,
    Bot,
}

impl SimArgs {
    fn config(&self, consent: Consent) -> GameConfig {
        let source = match &self.join {
            Some(address) => Source::Remote { address: address.clone(), password: self.password.clone() },
            None => Source::Local(LocalConfig {
                level: self.level.clone(),
                mods: self.mods.mods.clone(),
                seed: Seed::Fixed(self.seed),
                player: if self.player == Player::Bot { LocalPlayer::Autopilot } else { LocalPlayer::Human },
                ..self.modes.config(self.mode(), 0)
            }),
        };
        GameConfig {
            name: Some(self.name.clone()),
            character: self.character.character.clone(),
            record: self.record.clone(),
            consent,
            relay: self.relay.address(),
            key_folder: Some(Storage::locate().keys),
            ..source.into()
        }
    }

    fn mode(&self) -> Mode {
        self.mode.unwrap_or(default_mode(self.join.is_some()))
    }
}

pub fn run(args: &SimArgs, consent: Consent) -> Result<()> {
    if let Some(record) = &args.record {
        ensure_not_an_input(record, args.input.as_deref())
            .with_context(|| format!("cannot record to {}", record.display()))?;
    }
    let script = args.input.as_deref().map(Script::read).transpose()?.unwrap_or_default();
    let mut simulation =
        Session::start(&args.config(consent), Purpose::Batch, progress_printer())?.simulation;
    let info = simulation.interpolation(1.0).current.mode.info();
    ensure!(
        info.characters.is_some() || args.character.character.is_none(),
        "the host plays {}, which has no characters; leave out --character",
        info.title
    );
    if args.record.is_some() {
        interrupt::catch()?;
    }
    let driver = if args.player == Player::Bot && args.join.is_some() {
        Driver::bot(&simulation, args.modes.hosted.fight.skill, args.seed)
    } else {
        Driver::script(&simulation, script)
    };
    let limit = args.ticks.unwrap_or(info.tick_limit);
    args.say.iter().for_each(|line| simulation.say(line));
    let ticks = play(&mut simulation, driver, limit, args)?;
    ensure!(simulation.finish_recordings(), "the replay could not be written to its end");
    ensure!(!interrupt::is_requested(), "interrupted after {ticks} ticks, which the replay holds");
    let snapshot = simulation.interpolation(1.0).current;
    let me = simulation.me().unwrap_or_default();
    let rules = &simulation.loaded_level().level.rules;
    let mut result = report::game(snapshot, rules, simulation.roster(), me, ticks, state_hash(&simulation)?);
    if let Some(bytes) = simulation.received_bytes() {
        result["received_bytes"] = bytes.into();
        result["ping_ms"] = simulation.roster().get(&me).and_then(|info| info.ping).into();
        result["path"] = simulation.lobby().path_of(me).into();
    }
    if let Some(desyncs) = simulation.remote().and_then(Remote::desyncs) {
        result["desyncs"] = desyncs.into();
    }
    report::print(&result, args.json)
}

/// Prints a join's status when it changes, and at each quarter of the download.
fn progress_printer() -> impl FnMut(String, f32) -> Result<()> {
    let mut printed = None;
    move |status, progress| {
        let latest = Some((status.clone(), (progress * 4.0) as u8));
        if std::mem::replace(&mut printed, latest.clone()) != latest {
            let share = if progress > 0.0 { format!(": {:.0}%", progress * 100.0) } else { String::new() };
            report::print_status(printable(&status) + &share);
        }
        Ok(())
    }
}

/// Returns the number of ticks that ran. A client that joins between two matches plays the next.
fn play(simulation: &mut Simulation, mut driver: Driver, limit: u32, args: &SimArgs) -> Result<u32> {
    let is_playing =
        |simulation: &Simulation| simulation.interpolation(1.0).current.outcome == Outcome::Playing;
    let has_next_wave = |simulation: &Simulation| {
        let snapshot = simulation.interpolation(1.0).current;
        snapshot.outcome == Outcome::Won
            && !snapshot.is_over()
            && snapshot.final_score().is_some_and(|score| score.wave < args.waves)
    };
    let mut clock = simulation.received_bytes().is_some().then(|| Clock::new(Instant::now()));
    let mut events = Vec::new();
    for tick in 1..=limit {
        let was_playing = is_playing(simulation);
        let command = driver.command(simulation, &events);
        events = simulation.step(command.pressing(Buttons::CONTINUE, has_next_wave(simulation)))?;
        if simulation.remote_mut().is_some_and(Remote::take_next_game) {
            if let Driver::Bot { .. } = driver {
                driver = Driver::bot(simulation, args.modes.hosted.fight.skill, args.seed);
            }
            continue;
        }
        if tick % READY_INTERVAL == 1 && is_awaited(simulation) {
            simulation.say("/ready");
        }
        simulation.take_warning();
        simulation.take_chat().iter().for_each(|line| log::info!("{line}"));
        let has_ended = was_playing && !is_playing(simulation) && !has_next_wave(simulation);
        if (has_ended && !args.stay) || interrupt::is_requested() {
            return Ok(tick);
        }
        if let Some(clock) = &mut clock {
            clock.wait();
        }
    }
    Ok(limit)
}

/// Whether a lobby waits for this player.
fn is_awaited(simulation: &Simulation) -> bool {
    simulation
        .lobby()
        .gathering
        .zip(simulation.me())
        .is_some_and(|(gathering, me)| !gathering.ready.contains(&me))
}

/// A guest that is sent snapshots does not have the whole state, so it hashes the scoreboard.
fn state_hash(simulation: &Simulation) -> Result<u64> {
    let whole = match simulation {
        Simulation::Local(local) => Some(local.state_hash()),
        Simulation::Remote(remote) => remote.state_hash(),
        Simulation::Replay(_) => None,
    };
    if let Some(hash) = whole {
        return Ok(hash);
    }
    let players = simulation.interpolation(1.0).current.players.iter();
    let scoreboard: Vec<_> = players.map(|player| (player.id, player.score)).collect();
    Ok(xxh3_64(&postcard::to_stdvec(&scoreboard)?))
}

/// The source of the player's commands.
enum Driver {
    Script {
        script: Script,
        facing: Aim,
    },
    /// For a joined game. A local one runs its own bots.
    Bot {
        bot: Box<Bot>,
        loaded: Arc<LoadedLevel>,
    },
}

impl Driver {
    fn bot(simulation: &Simulation, skill: Skill, seed: u64) -> Self {
        let bot = Box::new(Bot::new(simulation.me().unwrap_or_default(), skill, seed));
        Self::Bot { bot, loaded: simulation.loaded_level().clone() }
    }

    fn script(simulation: &Simulation, script: Script) -> Self {
        let me = simulation.me().unwrap_or_default();
        let facing = simulation.interpolation(1.0).current.player(me).map(|player| player.aim);
        Self::Script { script, facing: facing.unwrap_or_default() }
    }

    /// `events` are those of the last tick.
    fn command(&mut self, simulation: &Simulation, events: &[Event]) -> Command {
        match self {
            Self::Script { script, facing } => {
                *facing = simulation.aim_after(events).unwrap_or(*facing);
                script.next(*facing)
            }
            Self::Bot { bot, loaded } => {
                if !Arc::ptr_eq(loaded, simulation.loaded_level()) {
                    *loaded = simulation.loaded_level().clone();
                    bot.clear_paths();
                }
                let snapshot = simulation.interpolation(1.0).current;
                bot.think(snapshot, events, &loaded.with_movers(&snapshot.movers))
            }
        }
    }
}
