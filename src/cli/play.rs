//! `horde`, `play`, `fight` and `explore`, which open the window on a game.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::args::{BunnyArgs, CharacterArg, FightRules, ModsArg, RelayArg, RotationArg, RunArgs, SwarmArg};
use crate::game::Mode;
use crate::game::bots::Skill;
use crate::session::{
    DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, Seed, Source, parse_bind_address, parse_password,
};

#[derive(clap::Args)]
pub struct SeedArgs {
    /// The same seed gives the same bunnies [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use today's seed, which is the same for everyone
    #[arg(long, conflicts_with = "seed")]
    daily: bool,
}

#[derive(clap::Args)]
pub struct NetworkArgs {
    /// Let others join here; 0.0.0.0 is every network
    #[arg(long, value_name = "ADDR:PORT", value_parser = parse_bind_address)]
    host: Option<SocketAddr>,
    /// Host for the internet, and print a code that lets friends in
    #[arg(long)]
    invite: bool,
    #[command(flatten)]
    relay: RelayArg,
    /// Join the game there, or by that invite code
    #[arg(long, value_name = "ADDR:PORT|CODE", conflicts_with_all = ["host", "invite", "level", "mods", "bots", "skill"])]
    join: Option<String>,
    /// What others see you as [default: the name in the settings]
    #[arg(long)]
    name: Option<String>,
    /// The host's password: one to set with --host, or to give with --join
    #[arg(long, value_name = "P", value_parser = parse_password)]
    password: Option<String>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    #[command(flatten)]
    mods: ModsArg,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    bunny: BunnyArgs,
    #[command(flatten)]
    swarm: SwarmArg,
    /// Write a replay
    #[arg(long, value_name = "FILE", conflicts_with = "swarm")]
    record: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(mut_arg("join", |join| join.conflicts_with_all(FightRules::MATCH_FLAGS).conflicts_with("rotation")))]
pub struct FightArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    #[command(flatten)]
    mods: ModsArg,
    #[command(flatten)]
    rules: FightRules,
    #[command(flatten)]
    rotation: RotationArg,
    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("join", |join| join.conflicts_with_all(["seed", "daily"]).conflicts_with_all(RunArgs::FLAGS)))]
pub struct HordeArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    #[command(flatten)]
    mods: ModsArg,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    character: CharacterArg,
    #[command(flatten)]
    run: RunArgs,
    /// How many bots play on your side, up to 7
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..i64::from(Mode::HORDE.info().max_players)))]
    bots: u8,
    /// How well the bots play
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    skill: Skill,
    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(clap::Args)]
pub struct ExploreArgs {
    #[arg(value_name = "LEVEL|MODEL")]
    level: PathBuf,
    #[command(flatten)]
    mods: ModsArg,
}

/// The mode of `play`, or for a guest that of `fight`. It applies where `--mode` is left out and has no default.
pub fn default_mode(is_joining: bool) -> Mode {
    if is_joining { Mode::FIGHTERS } else { Mode::CLASSIC }
}

impl From<SeedArgs> for Seed {
    fn from(SeedArgs { seed, daily }: SeedArgs) -> Self {
        seed.map_or(if daily { Self::Daily } else { Self::Random }, Self::Fixed)
    }
}

impl NetworkArgs {
    /// `local` is the game to run, unless one is joined.
    fn config(self, local: LocalConfig) -> GameConfig {
        let Self { host, invite, relay, join, name, password, record } = self;
        let source = match join {
            Some(address) => Source::Remote { address, password },
            None => Source::Local(LocalConfig {
                host: (host.is_some() || invite).then_some(HostConfig {
                    address: host,
                    password,
                    invites: invite,
                    has_lobby: true,
                }),
                ..local
            }),
        };
        GameConfig { name, record, relay: relay.address(), ..source.into() }
    }
}

impl From<PlayArgs> for GameConfig {
    fn from(PlayArgs { level, mods: ModsArg { mods }, seed, bunny, swarm, record }: PlayArgs) -> Self {
        Self {
            record,
            ..LocalConfig { level, mods, seed: seed.into(), ..bunny.apply(&swarm, LocalConfig::classic()) }
                .into()
        }
    }
}

impl From<FightArgs> for GameConfig {
    fn from(
        FightArgs { level, mods: ModsArg { mods }, rules, rotation: RotationArg { rotation }, network }: FightArgs,
    ) -> Self {
        network.config(LocalConfig { level, mods, rotation, ..rules.config(Mode::FIGHTERS, DEFAULT_BOTS) })
    }
}

impl From<HordeArgs> for GameConfig {
    fn from(args: HordeArgs) -> Self {
        let HordeArgs { level, mods: ModsArg { mods }, seed, character, run, bots, skill, network } = args;
        let local = LocalConfig {
            level,
            mods,
            seed: seed.into(),
            bots,
            skill,
            ..LocalConfig::new(run.apply(Mode::HORDE))
        };
        Self { character: character.character, ..network.config(local) }
    }
}

impl From<ExploreArgs> for GameConfig {
    fn from(ExploreArgs { level, mods: ModsArg { mods } }: ExploreArgs) -> Self {
        LocalConfig { level: Some(level), mods, ..LocalConfig::new(Mode::Explore) }.into()
    }
}
