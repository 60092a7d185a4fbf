//! `screenshot`: one frame of a game, as a player would see it.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{CharacterArg, ModeArgs, ModsArg, camera, refuse, size};
use super::offscreen::OffScreenGame;
use super::picture_file::PictureFile;
use crate::game::Mode;
use crate::render::{DebugView, DeviceOptions, Options, Quality, Renderer};
use crate::scene::Camera;
use crate::session::{DEFAULT_BOTS, GameConfig, Local, LocalConfig, LocalPlayer, Seed, load_level};
use crate::view::Viewpoint;

#[derive(clap::Args)]
pub struct ScreenshotArgs {
    #[arg(value_name = "LEVEL|MODEL")]
    level: Option<PathBuf>,
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// A model is always shown as in explore
    #[arg(long, value_enum, default_value = "bunnyroids", ignore_case = true)]
    mode: Mode,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run the game for this many ticks first
    #[arg(long, value_name = "N", default_value_t = 0)]
    tick: u32,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Place the eye, in metres and degrees
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = camera)]
    camera: Option<Camera>,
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
    modes: ModeArgs,
    #[command(flatten)]
    character: CharacterArg,
    #[command(flatten)]
    mods: ModsArg,
}

pub fn run(args: &ScreenshotArgs, device: &DeviceOptions) -> Result<()> {
    let mut config = LocalConfig {
        level: args.level.clone(),
        mods: args.mods.mods.clone(),
        seed: Seed::Fixed(args.seed),
        player: if args.autopilot { LocalPlayer::Autopilot } else { LocalPlayer::Human },
        ..args.modes.config(args.mode, DEFAULT_BOTS)
    };
    let loaded = load_level(&config)?;
    if loaded.level.is_model {
        let ModeArgs { hosted, swarm, bunny } = &args.modes;
        let adds_others = bunny.bunny.is_some()
            || swarm.swarm.or(hosted.population).is_some()
            || hosted.fight.bots > Some(0);
        refuse(adds_others.then(|| {
            "a model is shown alone, so --bunny, --swarm, --population and --bots need a level".to_owned()
        }));
        let sets_up_a_run = args.character.character.is_some() || hosted.run.apply(args.mode) != args.mode;
        refuse(
            sets_up_a_run.then(|| {
                "a model is shown alone, so --character, --tier and --endless need a level".to_owned()
            }),
        );
        config = config.without_game();
    }
    let viewpoint = args.camera.map(|Camera { eye, aim, .. }| Viewpoint::Free { eye, aim });
    let owner = GameConfig {
        name: Some("Player".to_owned()),
        character: args.character.character.clone(),
        ..config.clone().into()
    };
    let mut game = OffScreenGame::new(Local::start(&owner, &config, loaded, None)?.into(), viewpoint);
    let file = PictureFile::new(&args.output, game.inputs())?;
    let mut renderer = Renderer::off_screen(args.size, device)?;
    game.advance_to(args.tick, 0)?;
    let options = Options {
        view: args.view,
        ..Options::of(args.quality.unwrap_or(renderer.gpu().class.default_quality()))
    };
    let frame = game.frame(&options, (!args.no_hud).then_some(args.size));
    renderer.draw(&game.scene, &frame, &options)?;
    file.save(&renderer.read_back()?)
}
