//! `bench`: times a field of turning bunnies in the classic arena.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::{BunnyArgs, size};
use super::offscreen::{OffScreenGame, save_picture};
use super::report::print_line;
use crate::game::LoadedLevel;
use crate::geom::Pose;
use crate::render::{Capture, DeviceOptions, Options, Quality, Renderer};
use crate::scene::{Camera, Frame};
use crate::session::{Local, LocalConfig, LocalPlayer, Seed, load_level};
use crate::view::{empty_frame, place_bunnies};

const WARM_UP_FRAMES: i64 = 2;

#[derive(clap::Args)]
pub struct BenchArgs {
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(0..=4_000_000))]
    bunnies: u32,
    #[command(flatten)]
    bunny: BunnyArgs,
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Draw every bunny from the full mesh: the reference for picture quality
    #[arg(long)]
    no_lod: bool,
    /// Time whole frames of the classic game instead: rules, HUD and all, at the device's default quality
    #[arg(long, conflicts_with_all = ["bunnies", "no_lod"])]
    game: bool,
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

pub fn run(args: &BenchArgs, device: &DeviceOptions) -> Result<()> {
    let level = Some("builtin:arena.level".into());
    let config = LocalConfig {
        level,
        player: LocalPlayer::Autopilot,
        seed: Seed::Fixed(0),
        ..args.bunny.config(None)
    };
    let loaded = load_level(&config)?;
    let mut game = OffScreenGame::new(Local::new(&config, "", loaded.clone())?, None);
    let device = DeviceOptions { renderdoc: device.renderdoc || args.capture.is_some(), ..device.clone() };
    let mut renderer = Renderer::off_screen(args.size, &device)?;
    let mut options =
        Options::of(if args.game { renderer.gpu().class.default_quality() } else { Quality::Low });
    if args.no_lod {
        options.lod_error = 0.0;
    }
    let mut draw = |renderer: &mut Renderer, number: i64| {
        let frame = if args.game {
            game.step();
            game.frame(&options, Some(args.size))
        } else {
            field(&loaded, args.bunnies, number)
        };
        renderer.draw(&game.scene, &frame, &options).map(drop)
    };

    let report = measure(args, &mut renderer, &mut draw)?;
    if let Some(path) = &args.screenshot {
        save_picture(&mut renderer, path)?;
    }
    if let Some(path) = &args.capture {
        let capture = Capture::begin(path)?;
        draw(&mut renderer, args.frames.into())?;
        renderer.finish()?;
        std::fs::rename(capture.end()?, path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    print_line(if args.json { report.to_string() } else { as_text(&report) })
}

/// Waits for each frame to finish before it starts the next, as the programs in `benches/peers` do.
fn measure(
    args: &BenchArgs,
    renderer: &mut Renderer,
    mut draw: impl FnMut(&mut Renderer, i64) -> Result<()>,
) -> Result<Value> {
    let (mut wall, mut cpu, mut gpu) = (Vec::new(), Vec::new(), Vec::new());
    for number in -WARM_UP_FRAMES..args.frames.into() {
        let start = Instant::now();
        draw(renderer, number)?;
        let submitted = start.elapsed();
        renderer.finish()?;
        if number >= 0 {
            wall.push(start.elapsed().as_secs_f64() * 1e3);
            cpu.push(submitted.as_secs_f64() * 1e3);
            gpu.push(renderer.stats().gpu_ms.iter().sum::<f32>().into());
        }
    }
    let stats = renderer.stats();
    Ok(json!({
        "device": renderer.gpu().name,
        "bunnies": args.bunnies,
        "frames": args.frames,
        "frame_ms": percentiles(wall),
        "cpu_ms": percentiles(cpu),
        "gpu_ms": percentiles(gpu),
        "draw_calls": stats.counts.draw_calls,
        "triangles": stats.counts.triangles,
        "static_recordings": stats.static_recordings,
    }))
}

/// A square grid of bunnies over 50 m, each turning a little every frame.
fn field(loaded: &LoadedLevel, count: u32, number: i64) -> Frame {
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
    let mut frame =
        empty_frame(&loaded.level, Camera { eye: Vec3::new(0.0, 1.7, 28.0), ..Camera::default() });
    place_bunnies(&mut frame, (0..count).into_par_iter().with_min_len(8192).map(pose));
    frame
}

fn percentiles(mut times: Vec<f64>) -> Value {
    times.sort_by(f64::total_cmp);
    let count = times.len();
    let [median, p99] =
        [(times[(count - 1) / 2] + times[count / 2]) / 2.0, times[(count * 99).div_ceil(100) - 1]];
    json!({ "median": (median * 1e3).round() / 1e3, "p99": (p99 * 1e3).round() / 1e3 })
}

fn as_text(report: &Value) -> String {
    let time = |key: &str| format!("{key:<9} median {}, p99 {}", report[key]["median"], report[key]["p99"]);
    let counts = ["bunnies", "frames", "draw_calls", "triangles", "static_recordings"]
        .map(|key| format!("{key} {}", report[key]));
    let device = report["device"].as_str().unwrap_or_default();
    [device.to_owned(), time("frame_ms"), time("cpu_ms"), time("gpu_ms"), counts.join(", ")].join("\n")
}
