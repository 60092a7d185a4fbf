//! `play` and `fight`, which open the window on a game.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::args::{BunnyArgs, FightRules, SwarmArg};
use crate::session::{DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, Seed, Source, parse_bind_address};

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    /// The same seed gives the same bunnies [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use today's seed, which is the same for everyone
    #[arg(long, conflicts_with = "seed")]
    daily: bool,
    #[command(flatten)]
    bunny: BunnyArgs,
    #[command(flatten)]
    swarm: SwarmArg,
    /// Write a replay
    #[arg(long, value_name = "FILE", conflicts_with = "swarm")]
    record: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FightArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    #[command(flatten)]
    rules: FightRules,
    /// Let others join here; 0.0.0.0 is every network
    #[arg(long, value_name = "ADDR:PORT", value_parser = parse_bind_address)]
    host: Option<SocketAddr>,
    /// Join the game there
    #[arg(long, value_name = "ADDR:PORT", conflicts_with_all = ["host", "level", "bots", "skill", "frag_limit", "time_limit"])]
    join: Option<String>,
    /// What others see you as [default: the name in the settings]
    #[arg(long)]
    name: Option<String>,
    #[arg(long, value_name = "P")]
    password: Option<String>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl From<PlayArgs> for GameConfig {
    fn from(PlayArgs { level, seed, daily, bunny, swarm, record }: PlayArgs) -> Self {
        let seed = seed.map_or(if daily { Seed::Daily } else { Seed::Random }, Seed::Fixed);
        Self { record, ..LocalConfig { level, seed, ..bunny.config(swarm.swarm) }.into() }
    }
}

impl From<FightArgs> for GameConfig {
    fn from(FightArgs { level, rules, host, join, name, password, record }: FightArgs) -> Self {
        let source = match join {
            Some(address) => Source::Remote { address, password },
            None => {
                let host = host.map(|address| HostConfig { address, password });
                Source::Local(LocalConfig { level, host, ..rules.config(DEFAULT_BOTS) })
            }
        };
        Self { source, name, record }
    }
}
