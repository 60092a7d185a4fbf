//! The arguments that several commands share.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use glam::Vec3;

use crate::game::bots::Skill;
use crate::game::{MatchKind, MatchRules, Mode, RunOptions};
use crate::geom::Aim;
use crate::render::{DebugView, DeviceClass, DeviceOptions, Quality};
use crate::rules::MAX_TIER;
use crate::scene::Camera;
use crate::session::{BunnyConfig, LocalConfig, parse_relay};

#[derive(Args)]
#[command(next_help_heading = "Vulkan")]
pub struct DeviceArgs {
    /// Use this GPU; `doctor` lists them
    #[arg(long, global = true, value_name = "NAME|INDEX")]
    gpu: Option<String>,
    /// Take the code path and the defaults of this class of device, whatever the adapter is
    #[arg(long, global = true, value_enum, ignore_case = true, value_name = "CLASS")]
    device_class: Option<DeviceClass>,
    /// Turn on Vulkan validation with synchronisation checks, and fail on any message
    #[arg(long, global = true)]
    validate: bool,
    /// Load RenderDoc, so that F9 captures a frame
    #[arg(long, global = true)]
    renderdoc: bool,
}

impl From<DeviceArgs> for DeviceOptions {
    fn from(DeviceArgs { gpu, device_class, validate, renderdoc }: DeviceArgs) -> Self {
        Self { gpu, device_class, validate, renderdoc, pipeline_cache: None }
    }
}

/// Gives an enum of another module its names on the command line, so that the module needs no `clap`.
macro_rules! value_enum {
    ($type:ty: $($variant:ident = $name:literal $(: $help:literal)?),+ $(,)?) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.help($help))?),+
                })
            }
        }
    };
}

value_enum!(Skill: Dummy = "dummy": "Stands still and never fires", Easy = "easy", Normal = "normal", Hard = "hard");
value_enum!(MatchKind:
    Deathmatch = "deathmatch",
    Teams = "teams": "Team deathmatch",
    CaptureTheFlag = "ctf": "Capture the flag",
);
value_enum!(Quality:
    Low = "low": "Soft discs for shadows",
    Medium = "medium": "Shadows from the sun and lamps, light that bounces, bloom and tone mapping",
    High = "high": "Also finer shadows, multisampling and anisotropic filtering",
);
value_enum!(DebugView:
    Normal = "normal",
    Wireframe = "wireframe",
    Lod = "detail": "A colour for each level of detail",
    Overdraw = "overdraw": "Brighter where more fragments are shaded",
    Normals = "normals",
    Lighting = "lighting": "Every surface white",
    Clusters = "clusters": "Lights in each cluster: blue for 1, green for 8, red for 64",
    Cascades = "cascades": "A colour for each of the sun's shadow cascades",
    Ambient = "ambient": "The sky's light and all that has bounced, on white",
    Hdr = "hdr": "The high-range target at a quarter of its brightness, before bloom and tone mapping",
    Frozen = "frozen": "In a window, culling stays where the camera was",
);
value_enum!(DeviceClass:
    Gpu = "gpu": "Every light in clusters, and high quality to start with",
    Cpu = "cpu": "Lights compiled into the shaders, low quality, and a frame cap",
);

/// `--mode` gives a mode with its default parameters, which other flags then set.
impl ValueEnum for Mode {
    fn value_variants<'a>() -> &'a [Self] {
        &Mode::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.info().name))
    }
}

pub fn existing_folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

#[derive(clap::Args)]
pub struct RelayArg {
    /// The relay for an invite; with it, no other service is contacted [default: iroh's public relays]
    #[arg(long, value_name = "URL", value_parser = |text: &str| parse_relay(text).map(|_| text.to_owned()))]
    relay: Option<String>,
}

impl RelayArg {
    /// It is empty if none was given.
    pub fn address(&self) -> String {
        self.relay.clone().unwrap_or_default()
    }
}

#[derive(Args)]
pub struct ModsArg {
    /// Lay this file, or a built-in mod, over the rules; it may be repeated
    #[arg(long = "mod", value_name = "FILE")]
    pub mods: Vec<PathBuf>,
}

/// What all the players of a run of Horde share.
#[derive(Args)]
pub struct RunArgs {
    /// How hard Horde is, from 1 to 5
    #[arg(long, value_name = "N", default_value_t = RunOptions::DEFAULT.tier, value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_TIER)))]
    tier: u8,
    /// Let Horde go on after its boss, until the herd wins
    #[arg(long)]
    endless: bool,
}

impl RunArgs {
    /// The ids of its flags.
    pub const FLAGS: [&str; 2] = ["tier", "endless"];

    pub fn apply(&self, mode: Mode) -> Mode {
        let population = mode.crowd_size();
        mode.with_run_options(RunOptions { population, tier: self.tier, is_endless: self.endless })
    }
}

#[derive(Args)]
pub struct CharacterArg {
    /// Whom to play as in Horde; `rules` lists the characters
    #[arg(long, value_name = "NAME")]
    pub character: Option<String>,
}

/// The flags of the modes that can be hosted.
#[derive(Args)]
pub struct HostedArgs {
    #[command(flatten)]
    pub fight: FightRules,
    /// Start Horde with this many bunnies, up to a million; it is not scored
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Mode::MAX_CROWD)))]
    pub population: Option<u32>,
    #[command(flatten)]
    pub run: RunArgs,
}

/// The flags of every mode.
#[derive(Args)]
pub struct ModeArgs {
    #[command(flatten)]
    pub hosted: HostedArgs,
    #[command(flatten)]
    pub swarm: SwarmArg,
    #[command(flatten)]
    pub bunny: BunnyArgs,
}

impl HostedArgs {
    pub fn config(&self, mode: Mode, default_opponents: u8) -> LocalConfig {
        self.fight.config(self.run.apply(mode.with_crowd_size(self.population)), default_opponents)
    }
}

impl ModeArgs {
    /// A local game of this mode. The flags of other modes have been refused.
    pub fn config(&self, mode: Mode, default_opponents: u8) -> LocalConfig {
        let mode = self.hosted.run.apply(mode.with_crowd_size(self.swarm.swarm.or(self.hosted.population)));
        LocalConfig { bunny: self.bunny.config(), ..self.hosted.fight.config(mode, default_opponents) }
    }
}

/// Exits as clap does for a wrong command line.
pub fn refuse(conflict: Option<String>) {
    if let Some(conflict) = conflict {
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, conflict + "\n").exit();
    }
}

#[derive(Args)]
pub struct BunnyArgs {
    /// Use this OBJ or glTF model as the bunny
    #[arg(long, value_name = "MODEL")]
    pub bunny: Option<PathBuf>,
    /// Turn the model right by this much, so that it faces -Z
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, allow_hyphen_values = true, value_parser = finite)]
    pub bunny_yaw: f32,
}

#[derive(Args)]
pub struct SwarmArg {
    /// Play against this many small bunnies, up to a million
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub swarm: Option<u32>,
}

#[derive(Args)]
pub struct FightRules {
    /// How many bots play: up to 15 opponents, or 7 team-mates in Horde
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=15))]
    pub bots: Option<u8>,
    /// How well the bots play
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub skill: Skill,
    /// The kind of match [default: deathmatch]
    #[arg(id = "rules", long = "rules", value_name = "RULES", value_enum, ignore_case = true)]
    pub kind: Option<MatchKind>,
    /// End capture the flag at this many captures [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub capture_limit: Option<u16>,
    /// End the match when a fighter, or a team, has this many frags [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub frag_limit: Option<u16>,
    /// End the match after this long [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=i64::from(MatchRules::MAX_SECONDS)))]
    pub time_limit: Option<u32>,
}

impl BunnyArgs {
    fn config(&self) -> BunnyConfig {
        BunnyConfig { file: self.bunny.clone(), yaw_degrees: self.bunny_yaw }
    }

    /// Applies these flags and `--swarm` to a game.
    pub fn apply(&self, swarm: &SwarmArg, game: LocalConfig) -> LocalConfig {
        LocalConfig { mode: game.mode.with_crowd_size(swarm.swarm), bunny: self.config(), ..game }
    }
}

#[derive(Args)]
pub struct RotationArg {
    /// The levels that follow the first, in a loop
    #[arg(long, value_name = "LEVEL,LEVEL", value_delimiter = ',', value_parser = level_in_list)]
    pub rotation: Vec<PathBuf>,
}

fn level_in_list(text: &str) -> Result<PathBuf, &'static str> {
    (!text.trim().is_empty())
        .then(|| text.trim().into())
        .ok_or("write levels with one comma between each two")
}

impl FightRules {
    /// The ids of the flags that only a match has.
    pub const MATCH_FLAGS: [&str; 4] = ["frag_limit", "time_limit", "rules", "capture_limit"];

    pub fn config(&self, mode: Mode, default_opponents: u8) -> LocalConfig {
        let default = MatchRules::default();
        let rules = MatchRules {
            kind: self.kind.unwrap_or(default.kind),
            captures: self.capture_limit.unwrap_or(default.captures),
            frags: self.frag_limit.unwrap_or(default.frags),
            seconds: self.time_limit.unwrap_or(default.seconds),
        };
        let bots = self.bots.unwrap_or(if mode.info().has_opponents { default_opponents } else { 0 });
        LocalConfig { bots, skill: self.skill, ..LocalConfig::new(mode.with_match_rules(rules)) }
    }
}

pub fn finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f32| value.is_finite())
        .ok_or(format!("`{text}` is not a number"))
}

pub fn camera(text: &str) -> Result<Camera, String> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z, yaw, pitch] => {
            let aim = Aim::default().turned(yaw.to_radians(), pitch.to_radians());
            Ok(Camera { eye: Vec3::new(x, y, z), aim, ..Camera::default() })
        }
        _ => Err("write five numbers, like -22,2,22,225,0".to_owned()),
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write it like 1280x720, each side from 1 to 16384".to_owned())
}
