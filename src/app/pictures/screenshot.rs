//! `screenshot`: one frame of a game, as a player would see it.

use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3;

use super::shoot::Shoot;
use crate::app::cli::{BunnyArgs, FightRules, ModeName, SwarmArg, USUAL_BOTS, finite};
use crate::app::loading;
use crate::game::{Mode, Setup};
use crate::geom::Aim;
use crate::render::{DebugView, DeviceOptions, Options, Quality, Renderer};
use crate::session::{Plan, Seating};
use crate::view::Viewpoint;

#[derive(clap::Args)]
pub struct ScreenshotArgs {
    #[arg(value_name = "LEVEL|MODEL")]
    level: Option<PathBuf>,
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// A model is always shown as in explore
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    mode: ModeName,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run the game for this many ticks first
    #[arg(long, value_name = "N", default_value_t = 0)]
    tick: u32,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = super::size)]
    size: [u32; 2],
    /// Place the eye, in metres and degrees
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = viewpoint)]
    camera: Option<Viewpoint>,
    #[arg(long)]
    no_hud: bool,
    /// Let the autopilot play until that tick
    #[arg(long)]
    autopilot: bool,
    /// The default suits the device
    #[arg(long, value_enum)]
    quality: Option<Quality>,
    #[arg(long, value_enum, default_value_t)]
    view: DebugView,
    #[command(flatten)]
    bunny: BunnyArgs,
    #[command(flatten)]
    swarm: SwarmArg,
    #[command(flatten)]
    fight: FightRules,
}

fn viewpoint(text: &str) -> Result<Viewpoint, String> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?[..] {
        [x, y, z, yaw, pitch] => Ok(Viewpoint::Free {
            eye: Vec3::new(x, y, z),
            aim: Aim::default().turned(yaw.to_radians(), pitch.to_radians()),
        }),
        _ => Err("write five numbers, like -22,2,22,225,0".to_owned()),
    }
}

pub fn run(args: &ScreenshotArgs, startup: &DeviceOptions) -> Result<()> {
    let mode = args.mode.with(args.swarm.swarm, &args.fight);
    let loaded = loading::load_level(args.level.as_deref(), mode)?;
    let plan = Plan {
        setup: Setup { mode: if loaded.level.is_model { Mode::Explore } else { mode }, seed: args.seed },
        seating: if args.autopilot { Seating::Autopilot } else { Seating::Person("Player".to_owned()) },
        bots: args.fight.bots.unwrap_or(USUAL_BOTS),
        skill: args.fight.skill,
        bunny: (args.mode == ModeName::Bunnyroids).then(|| loading::bunny(&args.bunny)).transpose()?,
    };
    let mut shoot = Shoot::new(plan, loaded, args.camera);
    let mut renderer = Renderer::off_screen(args.size, startup)?;
    for _ in 0..args.tick {
        shoot.step();
    }
    let options = Options {
        view: args.view,
        ..Options::of(args.quality.unwrap_or(renderer.gpu().class.default_quality()))
    };
    let frame = shoot.frame(&options, (!args.no_hud).then_some(args.size));
    renderer.draw(&shoot.scene, &frame, &options)?;
    super::save_picture(&mut renderer, &args.output)
}
