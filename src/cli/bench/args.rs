//! What `bench` is asked to time.

use std::path::PathBuf;

use glam::Vec3;

use crate::cli::args::{CharacterArg, FightRules, ModeArgs, ModsArg, RunArgs, camera, size};
use crate::game::Mode;
use crate::level::Level;
use crate::render::{DeviceClass, Options, Quality};
use crate::scene::Camera;
use crate::session::{DEFAULT_BOTS, GameConfig, LocalConfig, LocalPlayer, Seed, Source};

#[derive(clap::Parser)]
#[command(group = clap::ArgGroup::new("played").args(["game", "mode", "replay"]))]
pub struct BenchArgs {
    /// Time this level from a fixed eye, with no bunnies and no HUD, or with --mode a game on it
    #[arg(value_name = "LEVEL", conflicts_with_all = ["bunnies", "game", "replay"])]
    pub level: Option<PathBuf>,
    /// Time whole frames of the classic game: rules, HUD and all
    #[arg(long)]
    game: bool,
    /// The same for any mode, which the autopilot plays
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Mode>,
    /// The same for a recorded game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mods", "seed", "bunny", "bunny_yaw", "swarm", "population"])]
    #[arg(conflicts_with_all = ["character", "bots", "skill"], conflicts_with_all = RunArgs::FLAGS)]
    #[arg(conflicts_with_all = FightRules::MATCH_FLAGS)]
    replay: Option<PathBuf>,
    /// Start timing the game at this tick
    #[arg(long, value_name = "N", default_value_t = 0, requires = "played")]
    pub tick: u32,
    /// The same seed gives the same game
    #[arg(long, value_name = "N", default_value_t = 0, requires = "played")]
    seed: u64,
    /// Place the eye, in metres and degrees. In a level, the default is the start
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = camera)]
    pub camera: Option<Camera>,
    /// The default is low, in a game what suits the device, and in the suite each in turn
    #[arg(long, value_enum)]
    quality: Option<Quality>,
    #[arg(long, value_name = "N", default_value_t = 50, conflicts_with = "played")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=4_000_000))]
    bunnies: u32,
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// In pixels. The suite's default is 1920x1080
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    #[arg(default_value_if("suite", clap::builder::ArgPredicate::IsPresent, "1920x1080"))]
    pub size: [u32; 2],
    /// Draw every model from its full mesh: the reference for picture quality
    #[arg(long)]
    no_lod: bool,
    /// Draw scenery even if it is hidden, as high quality always does
    #[arg(long)]
    no_occlusion: bool,
    #[command(flatten)]
    modes: ModeArgs,
    #[command(flatten)]
    character: CharacterArg,
    #[command(flatten)]
    mods: ModsArg,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Capture one more frame with RenderDoc
    #[arg(long, value_name = "FILE.rdc")]
    pub capture: Option<PathBuf>,
    /// Time a fixed set of scenes at each quality, and write a report that names the device and its driver
    #[arg(long, value_name = "FILE.json")]
    #[arg(conflicts_with_all = ["level", "played", "camera", "bunnies", "bunny", "bunny_yaw", "mods"])]
    #[arg(conflicts_with_all = ["no_lod", "no_occlusion", "screenshot", "capture"])]
    pub suite: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl BenchArgs {
    /// Whether a game runs, and not only the renderer.
    pub fn is_played(&self) -> bool {
        self.game || self.mode.is_some() || self.replay.is_some()
    }

    /// How many stand in the grid of a scene that is not played.
    pub fn bunny_count(&self) -> u32 {
        if self.level.is_some() { 0 } else { self.bunnies }
    }

    /// For a scene that is not played.
    pub fn fixed_camera(&self, level: &Level) -> Camera {
        let start = &level.starts[0];
        self.camera.unwrap_or(match self.level {
            Some(_) => Camera { eye: level.body.eye_at(start.position), aim: start.aim, ..Camera::default() },
            None => Camera { eye: Vec3::new(0.0, 1.7, 28.0), ..Camera::default() },
        })
    }

    pub fn qualities(&self) -> Vec<Quality> {
        self.quality.map_or(Quality::ALL.into(), |quality| vec![quality])
    }

    pub fn options(&self, class: DeviceClass) -> Options {
        let default = if self.is_played() { class.default_quality() } else { Quality::Low };
        let preset = Options::of(self.quality.unwrap_or(default));
        let lod_error = if self.no_lod { 0.0 } else { preset.lod_error };
        Options { occlusion_culling: !self.no_occlusion, lod_error, ..preset }
    }

    pub fn config(&self) -> GameConfig {
        if let Some(file) = &self.replay {
            return Source::Replay(file.clone()).into();
        }
        let is_classic_arena = self.mode.is_none() && self.modes.swarm.swarm.is_none();
        let game = LocalConfig {
            level: self.level.clone().or(is_classic_arena.then(|| "builtin:arena.level".into())),
            mods: self.mods.mods.clone(),
            player: LocalPlayer::Autopilot,
            seed: Seed::Fixed(self.seed),
            ..self.modes.config(self.mode.unwrap_or(LocalConfig::classic().mode), DEFAULT_BOTS)
        };
        let is_still = self.level.is_some() && self.mode.is_none();
        let game =
            if is_still { LocalConfig { player: LocalPlayer::Human, ..game.without_game() } } else { game };
        GameConfig { character: self.character.character.clone(), ..game.into() }
    }
}
