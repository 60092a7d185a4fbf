//! `bench`: times a field of turning bunnies in the classic arena, the classic game, or any level.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::{BunnyArgs, ModsArg, SwarmArg, camera, size};
use super::offscreen::OffScreenGame;
use super::picture_file::PictureFile;
use super::report::print_line;
use crate::assets::Output;
use crate::game::LoadedLevel;
use crate::geom::Pose;
use crate::level::Level;
use crate::render::{Capture, DeviceOptions, Options, PASSES, Quality, Renderer};
use crate::scene::{Camera, Frame};
use crate::session::{Local, LocalConfig, LocalPlayer, Seed, load_level};
use crate::view::{empty_frame, place_bunnies};

const WARM_UP_FRAMES: i64 = 2;

#[derive(clap::Args)]
#[command(mut_arg("swarm", |swarm| swarm.requires("game").help("With --game, a live swarm of this many")))]
pub struct BenchArgs {
    /// Time this level from a fixed eye, with no bunnies and no HUD
    #[arg(value_name = "LEVEL", conflicts_with_all = ["bunnies", "game"])]
    level: Option<PathBuf>,
    /// Place the eye, in metres and degrees. In a level, the default is the start
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = camera, conflicts_with = "game")]
    camera: Option<Camera>,
    /// The default is low, or with --game what suits the device
    #[arg(long, value_enum)]
    quality: Option<Quality>,
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(0..=4_000_000))]
    bunnies: u32,
    #[command(flatten)]
    bunny: BunnyArgs,
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Draw every model from its full mesh: the reference for picture quality
    #[arg(long)]
    no_lod: bool,
    /// Draw scenery even if it is hidden
    #[arg(long)]
    no_occlusion: bool,
    /// Time whole frames of the classic game instead: rules, HUD and all
    #[arg(long, conflicts_with_all = ["bunnies", "no_lod"])]
    game: bool,
    #[command(flatten)]
    swarm: SwarmArg,
    #[command(flatten)]
    mods: ModsArg,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Capture one more frame with RenderDoc
    #[arg(long, value_name = "FILE.rdc")]
    capture: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl BenchArgs {
    fn bunny_count(&self) -> u32 {
        if self.level.is_some() { 0 } else { self.swarm.swarm.unwrap_or(self.bunnies) }
    }

    fn camera(&self, level: &Level) -> Camera {
        let start = &level.starts[0];
        self.camera.unwrap_or(match self.level {
            Some(_) => Camera { eye: level.body.eye_at(start.position), aim: start.aim, ..Camera::default() },
            None => Camera { eye: Vec3::new(0.0, 1.7, 28.0), ..Camera::default() },
        })
    }

    fn config(&self) -> LocalConfig {
        let classic = LocalConfig {
            level: self.swarm.swarm.is_none().then(|| "builtin:arena.level".into()),
            mods: self.mods.mods.clone(),
            player: LocalPlayer::Autopilot,
            seed: Seed::Fixed(0),
            ..self.bunny.apply(&self.swarm, LocalConfig::classic())
        };
        match self.level.clone() {
            None => classic,
            level => LocalConfig { level, player: LocalPlayer::Human, ..classic.without_game() },
        }
    }
}

pub fn run(args: &BenchArgs, device: &DeviceOptions) -> Result<()> {
    let config = args.config();
    let loaded = load_level(&config)?;
    let mut game = OffScreenGame::new(Local::new(&config, "", loaded.clone())?, None);
    let picture = args.screenshot.as_ref().map(|path| PictureFile::new(path, game.inputs())).transpose()?;
    let capture = args.capture.as_ref().map(|path| capture_file(path, &game)).transpose()?;
    let device = DeviceOptions { renderdoc: device.renderdoc || args.capture.is_some(), ..device.clone() };
    let mut renderer = Renderer::off_screen(args.size, &device)?;
    let quality = if args.game { renderer.gpu().class.default_quality() } else { Quality::Low };
    let mut options =
        Options { occlusion_culling: !args.no_occlusion, ..Options::of(args.quality.unwrap_or(quality)) };
    if args.no_lod {
        options.lod_error = 0.0;
    }
    let camera = args.camera(&loaded.level);
    let mut draw = |renderer: &mut Renderer, number: i64| {
        let start = Instant::now();
        let (tick, frame) = if args.game {
            game.step();
            (start.elapsed(), game.frame(&options, Some(args.size)))
        } else {
            (Duration::ZERO, field(&loaded, camera, args.bunny_count(), number))
        };
        renderer.draw(&game.scene, &frame, &options).map(|_| tick)
    };

    let report = measure(args, &mut renderer, &mut draw)?;
    if let Some(picture) = picture {
        picture.save(&renderer.read_back()?)?;
    }
    if let Some(output) = capture {
        // RenderDoc adds to the name that it is given, and overwrites what it finds there.
        let folder = tempfile::tempdir()?;
        let capture = Capture::begin(&folder.path().join("capture"))?;
        draw(&mut renderer, args.frames.into())?;
        renderer.finish()?;
        output
            .write(&std::fs::read(capture.end()?)?)
            .with_context(|| format!("cannot write {}", output.path().display()))?;
    }
    print_line(if args.json { report.to_string() } else { as_text(&report) })
}

fn capture_file(path: &Path, game: &OffScreenGame) -> Result<Output> {
    let is_capture = |path: &Path| {
        let mut magic = [0; 4];
        File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"RDOC"
    };
    let refusal = "that would overwrite a file that is not a RenderDoc capture; choose another name";
    Output::new(path, game.inputs(), is_capture, refusal)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Waits for each frame to finish before it starts the next, as the programs in `benches/peers` do. `draw` returns
/// the time that its tick took.
fn measure(
    args: &BenchArgs,
    renderer: &mut Renderer,
    mut draw: impl FnMut(&mut Renderer, i64) -> Result<Duration>,
) -> Result<Value> {
    let ([mut wall, mut cpu, mut gpu, mut ticks], mut uploads) = (<[Vec<f64>; 4]>::default(), Vec::new());
    for number in -WARM_UP_FRAMES..args.frames.into() {
        let start = Instant::now();
        let tick = draw(renderer, number)?;
        let submitted = start.elapsed() - tick;
        renderer.finish()?;
        if number >= 0 {
            wall.push(start.elapsed().as_secs_f64() * 1e3);
            ticks.push(tick.as_secs_f64() * 1e3);
            cpu.push(submitted.as_secs_f64() * 1e3);
            gpu.push(renderer.stats().finished.gpu_ms.iter().sum::<f32>().into());
            uploads.push(renderer.stats().upload_bytes);
        }
    }
    let stats = renderer.stats();
    uploads.sort_unstable();
    let passes = PASSES
        .iter()
        .zip(stats.finished.gpu_ms)
        .map(|(pass, ms)| (pass.name().to_owned(), json!(rounded(ms.into()))));
    let mut report = json!({
        "device": renderer.gpu().name,
        "bunnies": args.bunny_count(),
        "frames": args.frames,
        "frame_ms": percentiles(wall),
        "cpu_ms": percentiles(cpu),
        "gpu_ms": percentiles(gpu),
        "draw_calls": stats.finished.counts.draw_calls,
        "triangles": stats.finished.counts.triangles,
        "fragments": stats.finished.fragments,
        "upload_bytes": uploads[uploads.len() / 2],
        "pass_ms": Value::Object(passes.collect()),
        "static_recordings": stats.static_recordings,
    });
    if args.game {
        report["tick_ms"] = percentiles(ticks);
    }
    Ok(report)
}

/// A square grid of bunnies over 50 m, each turning a little every frame.
fn field(loaded: &LoadedLevel, camera: Camera, count: u32, number: i64) -> Frame {
    let side = f64::from(count).sqrt().ceil().max(1.0) as u32;
    let cell = 50.0 / side as f32;
    let pose = |i: u32| {
        let [x, z] = [i % side, i / side].map(|step| -25.0 + cell * (step as f32 + 0.5));
        let turns = (f64::from(i) + 0.02 * number as f64) / std::f64::consts::TAU;
        let (sin, cos) = (turns.fract() as f32 * std::f32::consts::PI).sin_cos();
        Pose {
            position: Vec3::new(x, 0.0, z),
            rotation: Quat::from_xyzw(0.0, -sin, 0.0, cos),
            scale: (0.8 * cell).min(3.0),
        }
    };
    let mut frame = empty_frame(&loaded.level, camera);
    place_bunnies(&mut frame, &loaded.level, (0..count).into_par_iter().with_min_len(8192).map(pose));
    frame
}

fn percentiles(mut times: Vec<f64>) -> Value {
    times.sort_by(f64::total_cmp);
    let count = times.len();
    let [median, p99] =
        [(times[(count - 1) / 2] + times[count / 2]) / 2.0, times[(count * 99).div_ceil(100) - 1]];
    json!({ "median": rounded(median), "p99": rounded(p99) })
}

fn rounded(ms: f64) -> f64 {
    (ms * 1e3).round() / 1e3
}

fn as_text(report: &Value) -> String {
    let time = |key: &str| format!("{key:<9} median {}, p99 {}", report[key]["median"], report[key]["p99"]);
    let counts =
        ["bunnies", "frames", "draw_calls", "triangles", "fragments", "upload_bytes", "static_recordings"]
            .map(|key| format!("{key} {}", report[key]));
    let device = report["device"].as_str().unwrap_or_default();
    let times =
        ["frame_ms", "cpu_ms", "gpu_ms", "tick_ms"].into_iter().filter(|key| report.get(key).is_some());
    [device.to_owned(), times.map(time).collect::<Vec<_>>().join("\n"), counts.join(", ")].join("\n")
}
