//! One run of `bench`: it sets the scene up, draws its frames, and saves what was asked for.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use serde_json::Value;

use super::args::BenchArgs;
use super::timings::Timings;
use crate::assets::Output;
use crate::cli::offscreen::OffScreenGame;
use crate::cli::picture_file::PictureFile;
use crate::game::{LoadedLevel, TICK};
use crate::geom::Pose;
use crate::render::{Capture, DeviceOptions, GpuKind, Options, Renderer};
use crate::scene::{Camera, Frame};
use crate::session::{Purpose, Session, TickCost};
use crate::view::{Viewpoint, empty_frame, place_bunnies};

const WARM_UP_FRAMES: i64 = 2;
/// A GPU that has been idle runs several times slower for about its first quarter of a second.
const CLOCK_RAMP: Duration = Duration::from_millis(500);

/// Returns the report.
pub fn time(args: &BenchArgs, device: &DeviceOptions) -> Result<Value> {
    let simulation = Session::start(&args.config(), Purpose::Batch, |_, _| Ok(()))?.simulation;
    let viewpoint = args.camera.map(|Camera { eye, aim, .. }| Viewpoint::Free { eye, aim });
    let mut game = OffScreenGame::new(simulation, viewpoint);
    let picture = args.screenshot.as_ref().map(|path| PictureFile::new(path, game.inputs())).transpose()?;
    let capture = args.capture.as_ref().map(|path| capture_file(path, &game)).transpose()?;
    let device = DeviceOptions { renderdoc: device.renderdoc || args.capture.is_some(), ..device.clone() };
    let renderer = Renderer::off_screen(args.size, &device)?;
    game.advance_to(args.tick, args.frames + WARM_UP_FRAMES as u32)?;
    let mut bench = Bench { options: args.options(renderer.gpu().class), args, game, renderer };

    let report = bench.measure()?;
    if args.is_played() && bench.game.simulation.interpolation(1.0).current.is_over() {
        log::warn!("the game was over before the last frame");
    }
    if let Some(picture) = picture {
        picture.save(&bench.renderer.read_back()?)?;
    }
    if let Some(output) = capture {
        // RenderDoc adds to the name that it is given, and overwrites what it finds there.
        let folder = tempfile::tempdir()?;
        let capture = Capture::begin(&folder.path().join("capture"))?;
        bench.draw(args.frames.into())?;
        bench.renderer.finish()?;
        output
            .write(&std::fs::read(capture.end()?)?)
            .with_context(|| format!("cannot write {}", output.path().display()))?;
    }
    Ok(report)
}

struct Bench<'a> {
    args: &'a BenchArgs,
    game: OffScreenGame,
    renderer: Renderer,
    options: Options,
}

impl Bench<'_> {
    /// Submits a frame. In a game it runs a tick first, and returns what that cost.
    fn draw(&mut self, number: i64) -> Result<Option<TickCost>> {
        let tick = self.args.is_played().then(|| self.game.step()).transpose()?;
        self.submit(number)?;
        Ok(tick)
    }

    fn submit(&mut self, number: i64) -> Result<()> {
        let Self { args, game, renderer, options } = self;
        let loaded = game.simulation.loaded_level();
        let frame = if args.is_played() {
            game.frame(options, Some(args.size))
        } else {
            Frame {
                irradiance: game.irradiance(options),
                ..field(loaded, args.fixed_camera(&loaded.level), args.bunny_count(), number)
            }
        };
        renderer.draw(&game.scene, &frame, options)?;
        Ok(())
    }

    /// Runs the same ticks on any device, so that each times the same frames.
    fn warm_up(&mut self) -> Result<()> {
        for number in -WARM_UP_FRAMES..0 {
            self.draw(number)?;
            self.renderer.finish()?;
        }
        let start = Instant::now();
        while self.renderer.gpu().kind != GpuKind::Cpu && start.elapsed() < CLOCK_RAMP {
            self.submit(-1)?;
            self.renderer.finish()?;
        }
        Ok(())
    }

    /// Waits for each frame to finish before it starts the next, as the programs in `benches/peers` do.
    fn measure(&mut self) -> Result<Value> {
        let first = self.game.simulation.interpolation(1.0).current;
        let bunnies = if self.args.is_played() { first.bunny_count() } else { self.args.bunny_count() };
        let mut timings = Timings::default();
        self.warm_up()?;
        for number in 0..self.args.frames.into() {
            let start = Instant::now();
            let tick = self.draw(number)?;
            let submitted = start.elapsed();
            self.renderer.finish()?;
            timings.add(tick, submitted, start.elapsed(), self.renderer.stats());
        }
        Ok(timings.report(self.renderer.gpu(), bunnies))
    }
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

/// A square grid of bunnies over 50 m, each turning a little every frame.
fn field(loaded: &LoadedLevel, camera: Camera, count: u32, number: i64) -> Frame {
    let side = f64::from(count).sqrt().ceil().max(1.0) as u32;
    let cell = 50.0 / side as f32;
    let pose = |i: u32| {
        let along = |step: u32| -25.0 + cell * (step as f32 + 0.5);
        let turns = (f64::from(i) + 0.02 * number as f64) / std::f64::consts::TAU;
        let (sin, cos) = (turns.fract() as f32 * std::f32::consts::PI).sin_cos();
        Pose {
            position: Vec3::new(along(i % side), 0.0, along(i / side)),
            rotation: Quat::from_xyzw(0.0, -sin, 0.0, cos),
            scale: (0.8 * cell).min(3.0),
        }
    };
    let seconds = number.max(0) as f64 * f64::from(TICK);
    let mut frame = Frame { seconds, ..empty_frame(&loaded.level, camera) };
    place_bunnies(&mut frame, &loaded.level, count, pose);
    frame
}
