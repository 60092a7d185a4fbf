//! The command line, and the arguments that several commands share.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::{headless, pictures, window};
use crate::game::Mode;
use crate::game::bots::Skill;
use crate::game::fighters::Limits;
use crate::render::{DebugView, DeviceClass, DeviceOptions, Quality};

/// First-person Asteroids with bunnies, a rocket arena, and a live level viewer.
#[derive(Parser)]
#[command(name = "bunnyroids", version)]
pub struct Cli {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub device: DeviceArgs,
}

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
    /// Accepted for scripts that pass it; every target is UNORM
    #[arg(long, global = true, hide = true)]
    srgb_target: Option<bool>,
}

impl From<DeviceArgs> for DeviceOptions {
    fn from(DeviceArgs { gpu, device_class, validate, renderdoc, srgb_target: _ }: DeviceArgs) -> Self {
        Self { gpu, device_class, validate, renderdoc }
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
value_enum!(Quality:
    Low = "low": "Soft discs for shadows",
    Medium = "medium": "Shadows from the sun",
    High = "high": "Shadows, multisampling and anisotropic filtering",
);
value_enum!(DebugView:
    Normal = "normal",
    Wireframe = "wireframe",
    Lod = "detail": "A colour for each level of detail",
    Overdraw = "overdraw": "Brighter where more fragments are shaded",
);
value_enum!(DeviceClass:
    Gpu = "gpu": "Lights in a uniform buffer, and high quality",
    Cpu = "cpu": "Lights compiled into the shaders, low quality, and a frame cap",
);

#[derive(Subcommand)]
pub enum Action {
    /// Play Bunnyroids
    Play(window::PlayArgs),
    /// Play Rocket Fighters, against bots or friends
    Fight(window::FightArgs),
    /// Walk a level or look at a model; it reloads on each save
    Explore {
        #[arg(value_name = "LEVEL|MODEL")]
        level: PathBuf,
    },
    /// Draw one frame to a PNG file
    Screenshot(pictures::screenshot::ScreenshotArgs),
    /// Time the benchmark scene off screen
    Bench(pictures::bench::BenchArgs),
    /// List the GPUs, the one chosen, and anything that is missing
    Doctor,
    /// Load a level or a model with all that it names, and report every problem
    Check(headless::check::CheckArgs),
    /// Write a commented level to start from
    New(headless::new::NewArgs),
    /// Run the rules with no picture
    Sim(headless::sim::SimArgs),
    /// Run a dedicated Rocket Fighters server
    Serve(headless::serve::ServeArgs),
    /// Watch a recorded game, or check it against the rules
    Replay(ReplayArgs),
    /// Print the script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ReplayArgs {
    pub file: PathBuf,
    /// Run it with no picture, and compare the state after every tick
    #[arg(long)]
    pub verify: bool,
    /// Print one JSON object
    #[arg(long, requires = "verify")]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum ModeName {
    #[default]
    Bunnyroids,
    Fighters,
    Explore,
}

impl ModeName {
    pub fn with(self, swarm: Option<u32>, fight: &FightRules) -> Mode {
        match self {
            Self::Bunnyroids => Mode::Bunnyroids { swarm },
            Self::Fighters => Mode::Fighters(fight.limits()),
            Self::Explore => Mode::Explore,
        }
    }
}

#[derive(Args, Clone, Default)]
pub struct BunnyArgs {
    /// Use this OBJ or glTF model as the bunny
    #[arg(long, value_name = "MODEL")]
    pub bunny: Option<PathBuf>,
    /// Turn the model right by this much, so that it faces -Z
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, allow_hyphen_values = true, value_parser = finite)]
    pub bunny_yaw: f32,
}

#[derive(Args, Clone, Default)]
pub struct SwarmArg {
    /// Play against this many small bunnies, up to a million
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub swarm: Option<u32>,
}

#[derive(Args, Clone, Default)]
pub struct FightRules {
    /// How many bots fight, up to 15
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=15))]
    pub bots: Option<u8>,
    /// How well the bots fight
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub skill: Skill,
    /// End the match at this many frags [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub frag_limit: Option<u16>,
    /// End the match after this long [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=86_400))]
    pub time_limit: Option<u32>,
}

/// In the window and in pictures. `sim` and `serve` start with none.
pub const USUAL_BOTS: u8 = 3;

impl FightRules {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            frags: self.frag_limit.unwrap_or(usual.frags),
            seconds: self.time_limit.unwrap_or(usual.seconds),
        }
    }
}

pub fn finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f32| value.is_finite())
        .ok_or(format!("`{text}` is not a number"))
}

/// Reads an address to listen on.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write an address and a port, like 0.0.0.0:7777".to_owned())
}
