//! `serve`: a dedicated server.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;

use super::pace::Pace;
use super::report;
use crate::app::cli::{FightRules, address};
use crate::app::watch::Reloader;
use crate::app::{interrupt, loading};
use crate::game::{Command, LoadedLevel, Mode, PlayerView, Setup, TICK_RATE};
use crate::level;
use crate::session::{Local, Plan, Seating};

/// Of those who have left, the report keeps the latest so many.
const MAX_REMEMBERED: usize = 1000;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    /// Listen here and nowhere else; 0.0.0.0 is every network, and port 0 is any free port
    #[arg(long, value_name = "ADDR:PORT", value_parser = address)]
    bind: SocketAddr,
    #[command(flatten)]
    fight: FightRules,
    /// Let in only those who know this
    #[arg(long, value_name = "P")]
    password: Option<String>,
    /// Stop after this long
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    /// Seeds the bots and the choice of starts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON object at the end
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ServeArgs) -> Result<()> {
    let (mut local, reloader) = start(args)?;
    interrupt::catch()?;
    eprintln!("listening on {}", local.address().unwrap_or(args.bind));

    let limit = args.seconds.map_or(u64::MAX, |seconds| u64::from(seconds) * u64::from(TICK_RATE));
    let (mut pace, mut ticks, mut gone) = (Pace::new(), 0, VecDeque::new());
    while ticks < limit && !interrupt::is_requested() {
        if let Some(reload) = reloader.as_ref().and_then(Reloader::poll) {
            for problem in &reload.problems {
                log::warn!("{problem}");
            }
            if let Some(Err(error)) = reload.world.map(|loaded| local.reload(loaded)) {
                log::warn!("{error:#}");
            }
        }
        let before = table(&local);
        local.step(Command::default());
        gone.extend(before.into_iter().filter(|(_, player)| !local.roster().contains_key(&player.id)));
        gone.drain(..gone.len().saturating_sub(MAX_REMEMBERED));
        ticks += 1;
        pace.wait();
    }
    let everyone = table(&local).into_iter().chain(gone);
    let fighters: Vec<_> = everyone.map(|(name, player)| report::fighter(&name, &player)).collect();
    report::print(&json!({ "ticks": ticks, "fighters": fighters }), args.json)?;
    ensure!(local.recordings.finish(), "the replay could not be written to its end");
    Ok(())
}

fn start(args: &ServeArgs) -> Result<(Local, Option<Reloader<Arc<LoadedLevel>>>)> {
    let setup = Setup { mode: Mode::Fighters(args.fight.limits()), seed: args.seed };
    let plan = Plan {
        bots: args.fight.bots.unwrap_or(0),
        skill: args.fight.skill,
        ..Plan::new(setup, Seating::Dedicated)
    };
    let loaded = level::load(loading::level_files(args.level.as_deref(), setup.mode));
    let reloader =
        Reloader::start(args.level.as_deref(), &loaded, move |level| loading::prepared(level, setup.mode));
    let mut local = Local::new(plan, loading::prepared(loading::without_errors(loaded)?, setup.mode));
    local.host(args.bind, args.password.as_deref())?;
    if let Some(path) = &args.record {
        local.record(path)?;
    }
    Ok((local, reloader))
}

fn table(local: &Local) -> Vec<(String, PlayerView)> {
    let players = local.moment(1.0).current.players.iter();
    players.filter_map(|player| Some((local.roster().get(&player.id)?.name.clone(), *player))).collect()
}
