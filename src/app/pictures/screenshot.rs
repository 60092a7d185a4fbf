//! `screenshot`: one frame of a game, as a player would see it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

use crate::app::cli::{BunnyArgs, FightRules, ModeName, SwarmArg, finite};
use crate::app::loading;
use crate::app::simulation::{Local, Plan, Seating};
use crate::game::{Command, Mode, Setup};
use crate::geom::Aim;
use crate::render::{DebugView, Options, Quality, Renderer, Startup};
use crate::scene::{Camera, Hud};
use crate::view::{Sight, View, Viewpoint, hud, static_scene};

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

pub fn run(args: &ScreenshotArgs, startup: &Startup) -> Result<()> {
    let mode = args.mode.with(args.swarm.swarm, &args.fight);
    let stage = loading::stage(args.level.as_deref(), mode)?;
    let plan = Plan {
        setup: Setup { mode: if stage.level.is_model { Mode::Explore } else { mode }, seed: args.seed },
        seating: if args.autopilot { Seating::Autopilot } else { Seating::Person("Player".to_owned()) },
        bots: args.fight.bots.unwrap_or(3),
        skill: args.fight.skill,
        bunny: (args.mode == ModeName::Bunnyroids).then(|| loading::bunny(&args.bunny)).transpose()?,
    };
    let (mut game, mut view) = (Local::new(plan, stage.clone()), View::default());
    let mut renderer = Renderer::off_screen(args.size, startup)?;
    for _ in 0..args.tick {
        let aim = game.moment(1.0).current.player(0).map(|me| me.aim).unwrap_or_default();
        let events = game.step(Command::aiming(aim));
        view.observe(game.moment(1.0), &events, args.camera.is_none().then_some(0));
    }

    let options = Options {
        view: args.view,
        ..Options::of(args.quality.unwrap_or(renderer.gpu().kind.default_quality()))
    };
    let scene = Arc::new(static_scene(&stage.level, game.bunny().map(Arc::as_ref)));
    let sight = Sight {
        moment: game.moment(1.0),
        level: &stage.level,
        roster: game.roster(),
        viewpoint: args.camera.unwrap_or(Viewpoint::Player { id: 0, aim: None }),
        field_of_view: Camera::default().field_of_view,
        has_sun_shadows: options.shadows && scene.toward_sun.is_some(),
        is_calm: false,
    };
    let mut frame = view.frame(&sight);
    if !args.no_hud {
        frame.hud =
            painted(&egui::Context::default(), args.size, |painter| view.paint_hud(painter, &sight, false));
    }
    renderer.draw(&scene, &frame, &options)?;
    super::save_picture(&mut renderer, &args.output)
}

/// Runs egui with no window.
pub fn painted(context: &egui::Context, size: [u32; 2], paint: impl Fn(&egui::Painter)) -> Hud {
    let scale = hud::pixels_per_point(size, 1.0);
    let screen =
        egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size[0] as f32, size[1] as f32) / scale);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    Hud::new(context, context.run_ui(input, |ui| paint(ui.painter())))
}
