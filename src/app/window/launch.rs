//! What the window can be asked to run, from the command line or from a menu.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::app::cli::{BunnyArgs, FightRules, SwarmArg, address};
use crate::assets::{BUILT_IN, is_model_name};
use crate::game::Mode;
use crate::level::Level;

const DAY: u64 = 86_400;

#[derive(clap::Args, Clone, Default)]
pub struct PlayArgs {
    /// A level file, or the name of a built-in level
    pub level: Option<PathBuf>,
    /// The same seed gives the same bunnies [default: a new one each game]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use today's seed, which is the same for everyone
    #[arg(long, conflicts_with = "seed")]
    pub daily: bool,
    #[command(flatten)]
    pub bunny: BunnyArgs,
    #[command(flatten)]
    pub swarm: SwarmArg,
    /// Write a replay
    #[arg(long, value_name = "FILE", conflicts_with = "swarm")]
    pub record: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Default)]
pub struct FightArgs {
    /// A level file, or the name of a built-in level
    pub level: Option<PathBuf>,
    #[command(flatten)]
    pub rules: FightRules,
    /// Let others join here; 0.0.0.0 is every network
    #[arg(long, value_name = "ADDR:PORT", value_parser = address)]
    pub host: Option<SocketAddr>,
    /// Join the game there
    #[arg(long, value_name = "ADDR:PORT", conflicts_with_all = ["host", "level", "bots", "skill", "frag_limit", "time_limit"])]
    pub join: Option<String>,
    /// What others see you as [default: the name in the settings]
    #[arg(long)]
    pub name: Option<String>,
    #[arg(long, value_name = "P")]
    pub password: Option<String>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

#[derive(Clone)]
pub enum Launch {
    /// The autopilot, behind the front screen.
    Demo,
    Play(PlayArgs),
    Fight(FightArgs),
    Explore(PathBuf),
    Replay(PathBuf),
}

impl Launch {
    /// For a file that is dropped on the window.
    pub fn of_file(path: PathBuf) -> Self {
        let is_level = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("level"));
        if is_level || is_model_name(&path.to_string_lossy()) {
            Self::Explore(path)
        } else {
            Self::Replay(path)
        }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Play(PlayArgs { swarm: SwarmArg { swarm: Some(_) }, .. }) => "Swarm",
            Self::Demo | Self::Play(_) => "Playing",
            Self::Fight(_) => "Rocket Fighters",
            Self::Explore(_) => "Explore",
            Self::Replay(_) => "Replay",
        }
    }

    pub fn level(&self) -> Option<&Path> {
        match self {
            Self::Play(PlayArgs { level, .. }) | Self::Fight(FightArgs { level, .. }) => level.as_deref(),
            Self::Explore(level) => Some(level),
            Self::Demo | Self::Replay(_) => None,
        }
    }

    pub fn mode(&self) -> Mode {
        match self {
            Self::Demo => Mode::Bunnyroids { swarm: None },
            Self::Play(args) => Mode::Bunnyroids { swarm: args.swarm.swarm },
            Self::Fight(args) => Mode::Fighters(args.rules.limits()),
            Self::Explore(_) | Self::Replay(_) => Mode::Explore,
        }
    }

    pub fn seed(&self, now: SystemTime) -> u64 {
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        match self {
            Self::Play(PlayArgs { seed: Some(seed), .. }) => *seed,
            Self::Play(PlayArgs { daily: true, .. }) => now.as_secs() / DAY,
            _ => now.as_nanos() as u64,
        }
    }

    /// The high-score board that a game counts for.
    pub fn board(&self, level: &Level, seed: u64) -> Option<String> {
        let Self::Play(args) = self else { return None };
        let is_built_in =
            level.file.starts_with(BUILT_IN) || (args.level.is_none() && args.swarm.swarm.is_some());
        let own = if is_built_in { "" } else { ".level" };
        let swarm = args.swarm.swarm.map(|count| format!(" of {count}")).unwrap_or_default();
        let day = args
            .daily
            .then(|| humantime::format_rfc3339(SystemTime::UNIX_EPOCH + Duration::from_secs(seed * DAY)));
        Some(format!(
            "{}{own}{swarm}{}",
            level.name,
            day.map(|day| format!(", daily {:.10}", day.to_string())).unwrap_or_default()
        ))
    }
}

#[test]
fn a_board_is_of_the_seeds_day_and_a_users_level_never_shares_a_built_in_one() {
    let own = crate::level::load_text("arena.level", "").level;
    let built_in = crate::level::load(crate::assets::Files::built_in("arena.level")).level;
    let daily = Launch::Play(PlayArgs { daily: true, ..PlayArgs::default() });
    assert_eq!(daily.board(&built_in, 21_915).unwrap(), "arena, daily 2030-01-01");
    assert_eq!(Launch::Play(PlayArgs::default()).board(&own, 0).unwrap(), "arena.level");
}

#[test]
fn the_daily_seed_holds_for_one_day_in_utc() {
    let daily = Launch::Play(PlayArgs { daily: true, ..PlayArgs::default() });
    let seed = |time| daily.seed(humantime::parse_rfc3339(time).unwrap());
    assert_eq!(
        ["2030-01-01T00:00:00Z", "2030-01-01T23:59:59Z", "2030-01-02T00:00:00Z"].map(seed),
        [21_915, 21_915, 21_916]
    );
}

#[test]
fn a_dropped_file_opens_by_its_kind() {
    let titles = ["a.LEVEL", "a.obj", "a.glb", "a.replay"].map(|name| Launch::of_file(name.into()).title());
    assert_eq!(titles, ["Explore", "Explore", "Explore", "Replay"]);
}
