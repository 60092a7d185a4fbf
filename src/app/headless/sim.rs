//! `sim`: runs the rules with no picture, or plays on a server with none.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::error::ErrorKind;
use xxhash_rust::xxh3::xxh3_64;

use super::driver::Driver;
use super::pace::Pace;
use super::report;
use super::script::Script;
use crate::app::cli::{BunnyArgs, FightRules, ModeName, SwarmArg};
use crate::app::{interrupt, loading};
use crate::assets::text::printable;
use crate::game::bots::Skill;
use crate::game::{Outcome, Setup};
use crate::session::{Joining, Local, Plan, Seating, Simulation};

#[derive(clap::Args)]
pub struct SimArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    /// Which game to run [default: bunnyroids]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<ModeName>,
    /// The same seed and input give the same game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this many ticks, of which 60 make a second
    #[arg(long, value_name = "N", default_value_t = 36_000)]
    ticks: u32,
    /// Who plays, when there is no --input
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    player: Player,
    /// Drive the player from a script, with lines like `30 forward jump yaw=90`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    fight: FightRules,
    #[command(flatten)]
    swarm: SwarmArg,
    #[command(flatten)]
    bunny: BunnyArgs,
    /// Write a replay
    #[arg(long, value_name = "FILE", conflicts_with = "swarm")]
    record: Option<PathBuf>,
    /// Play on this server, in real time
    #[arg(long, value_name = "ADDR:PORT")]
    #[arg(conflicts_with_all = ["level", "bots", "skill", "frag_limit", "time_limit", "swarm", "bunny"])]
    join: Option<String>,
    /// The player's name
    #[arg(long, default_value = "Player")]
    name: String,
    /// The server's password
    #[arg(long, value_name = "P", requires = "join")]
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
    fn mode(&self) -> ModeName {
        self.mode.unwrap_or(if self.join.is_some() { ModeName::Fighters } else { ModeName::Bunnyroids })
    }

    /// The conflicts that turn on a flag's value, which clap cannot be told of.
    fn conflict(&self) -> Option<String> {
        let (fight, bunny) = (&self.fight, &self.bunny);
        let needs = [
            ("--join", self.join.is_some(), ModeName::Fighters),
            ("--bots", fight.bots.is_some_and(|bots| bots > 0), ModeName::Fighters),
            ("--skill", fight.skill != Skill::default(), ModeName::Fighters),
            ("--frag-limit", fight.frag_limit.is_some(), ModeName::Fighters),
            ("--time-limit", fight.time_limit.is_some(), ModeName::Fighters),
            ("--swarm", self.swarm.swarm.is_some(), ModeName::Bunnyroids),
            ("--bunny", bunny.bunny.is_some(), ModeName::Bunnyroids),
            ("--bunny-yaw", bunny.bunny_yaw != 0.0, ModeName::Bunnyroids),
        ];
        if let Some((flag, _, mode)) = needs.iter().find(|&&(_, given, mode)| given && mode != self.mode()) {
            return Some(format!("{flag} needs --mode {}", mode.to_possible_value()?.get_name()));
        }
        (self.input.is_some() && self.player == Player::Bot)
            .then(|| "--input and --player bot would both drive the player; give only one".to_owned())
    }
}

pub fn run(args: &SimArgs) -> Result<()> {
    if let Some(conflict) = args.conflict() {
        clap::Error::raw(ErrorKind::ArgumentConflict, conflict + "\n").exit();
    }
    let script = args.input.as_deref().map(Script::read).transpose()?.unwrap_or_default();
    let mut simulation = match &args.join {
        Some(address) => join(address, args)?,
        None => start(args)?,
    };
    if let Some(path) = &args.record {
        interrupt::catch()?;
        simulation.record(path)?;
    }
    let driver = if args.player == Player::Bot && args.join.is_some() {
        Driver::bot(&simulation, args.seed)
    } else {
        Driver::script(&simulation, script)
    };
    let ticks = play(&mut simulation, driver, args.ticks)?;
    ensure!(simulation.finish_recordings(), "the replay could not be written to its end");
    ensure!(!interrupt::is_requested(), "interrupted after {ticks} ticks, which the replay holds");
    let snapshot = simulation.moment(1.0).current;
    let me = simulation.me().unwrap_or_default();
    report::print(
        &report::game(snapshot, simulation.roster(), me, ticks, state_hash(&simulation)?),
        args.json,
    )
}

fn start(args: &SimArgs) -> Result<Simulation> {
    let mode = args.mode().with(args.swarm.swarm, &args.fight);
    let loaded = loading::load_level(args.level.as_deref(), mode)?;
    let plan = Plan {
        setup: Setup { mode, seed: args.seed },
        seating: match args.player {
            Player::Idle => Seating::Person(args.name.clone()),
            Player::Bot => Seating::Autopilot,
        },
        bots: args.fight.bots.unwrap_or(0),
        skill: args.fight.skill,
        bunny: (args.mode() == ModeName::Bunnyroids).then(|| loading::bunny(&args.bunny)).transpose()?,
    };
    Ok(Simulation::Local(Box::new(Local::new(plan, loaded))))
}

fn join(address: &str, args: &SimArgs) -> Result<Simulation> {
    let mut joining = Joining::start(address, &args.name, args.password.as_deref())?;
    let (mut pace, mut told) = (Pace::new(), None);
    loop {
        if let Some(remote) = joining.poll()? {
            return Ok(Simulation::Remote(Box::new(remote)));
        }
        let (text, progress) = joining.status();
        let news = Some((text.clone(), (progress * 4.0) as u8));
        if std::mem::replace(&mut told, news.clone()) != news {
            let share = if progress > 0.0 { format!(": {:.0}%", progress * 100.0) } else { String::new() };
            eprintln!("{}{share}", printable(&text));
        }
        pace.wait();
    }
}

/// Returns the number of ticks that ran. One who joins between two matches plays the next.
fn play(simulation: &mut Simulation, mut driver: Driver, limit: u32) -> Result<u32> {
    let is_playing = |simulation: &Simulation| simulation.moment(1.0).current.outcome == Outcome::Playing;
    let mut pace = matches!(simulation, Simulation::Remote(_)).then(Pace::new);
    let mut events = Vec::new();
    for tick in 1..=limit {
        let was_playing = is_playing(simulation);
        events = simulation.step(driver.command(simulation, &events))?;
        if (was_playing && !is_playing(simulation)) || interrupt::is_requested() {
            return Ok(tick);
        }
        if let Some(pace) = &mut pace {
            pace.wait();
        }
    }
    Ok(limit)
}

/// One who joined does not have the whole state, so the table stands for it.
fn state_hash(simulation: &Simulation) -> Result<u64> {
    if let Simulation::Local(local) = simulation {
        return Ok(local.state_hash());
    }
    let players = simulation.moment(1.0).current.players.iter();
    let table: Vec<_> = players.map(|player| (player.id, player.score)).collect();
    Ok(xxh3_64(&postcard::to_stdvec(&table)?))
}
