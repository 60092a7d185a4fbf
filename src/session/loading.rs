//! Finds and loads the level of a local game.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::config::LocalConfig;
use super::watch::LevelWatcher;
use crate::assets::text::printable;
use crate::assets::{BUILT_IN, Bundle, Consent, Files, Output, Problem};
use crate::game::{LoadedLevel, Mode, swarm_arena_size};
use crate::level::{self, Level, LoadResult};

/// A level that is ready to play, and reloads on each save.
pub struct OpenedLevel {
    pub loaded: Arc<LoadedLevel>,
    pub problems: Vec<Problem>,
    pub watcher: Option<LevelWatcher<Arc<LoadedLevel>>>,
}

impl OpenedLevel {
    /// `result` is a load of the level of `config`. With `shows_errors`, it opens unless it could not be read at all.
    pub fn new(config: &LocalConfig, result: LoadResult, shows_errors: bool) -> Result<Self> {
        let (mode, as_saved) = (config.mode, LocalConfig { text: None, ..config.clone() });
        let watcher =
            LevelWatcher::start(&result, move || level_files(&as_saved), move |it| prepared(it, mode));
        let problems = result.problems.list().to_vec();
        let is_shown = shows_errors && !result.level.bundle.main_bytes().is_empty();
        let level = if is_shown { result.level } else { without_errors(result)? };
        Ok(Self { loaded: prepared(level, mode), problems, watcher })
    }
}

/// For a change of level in a running game. It must have no errors.
pub fn open_level(file: PathBuf, mods: Vec<PathBuf>, mode: Mode) -> Result<OpenedLevel> {
    let config = LocalConfig { level: Some(file), mods, ..LocalConfig::new(mode) };
    OpenedLevel::new(&config, level::load(level_files(&config)), false)
}

/// What a level's file is called in the menus.
pub fn level_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches(BUILT_IN).to_owned()
}

pub fn default_level(mode: Mode) -> PathBuf {
    mode.info().default_level.into()
}

/// The named level or the mode's default, with the game's mods.
pub fn level_files(config: &LocalConfig) -> Files {
    let name = config.level.as_deref();
    let files = match config.generated_arena() {
        Some(count) => swarm_arena(count),
        None => level::files_for(name.unwrap_or(&default_level(config.mode))).with_main(config.text.clone()),
    };
    files.with_mods(&config.mods)
}

/// An arena sized for the swarm. Its four lamps are too far apart to light it, so it has a sun too.
fn swarm_arena(count: u32) -> Files {
    let size = swarm_arena_size(count);
    let (corner, quadratic) = (size / 2.0 - 6.0, 0.8 / size);
    let lamps = [
        (-1.0, -1.0, "1 0.36 0.24"),
        (1.0, -1.0, "0.2 0.8 0.5"),
        (-1.0, 1.0, "0.36 0.5 1"),
        (1.0, 1.0, "1 0.76 0.22"),
    ];
    let lamps = lamps.map(|(x, z, colour)| {
        format!(
            "light {} 4.5 {}  {colour}  power=3.5 linear=0.02 quadratic={quadratic} size=0.8",
            x * corner,
            z * corner
        )
    });
    let text =
        format!("world enclosed size={size}\nsky dusk\nsun 0 1 0  1 1 1  power=0.35\n{}\n", lamps.join("\n"));
    Files::in_memory(Arc::new(Bundle::of(&[("swarm.level", text.as_bytes())])))
}

/// Logs the warnings, and fails on any error.
pub fn without_errors(loaded: LoadResult) -> Result<Level> {
    if loaded.problems.errors() == 0 {
        for problem in loaded.problems.list() {
            log::warn!("{problem}");
        }
    }
    Ok(loaded.without_errors()?)
}

/// Logs the progress of a long load, about once a second.
pub fn log_progress() -> impl FnMut(String, f32) + 'static {
    let mut last = Instant::now();
    move |step, share| {
        if last.elapsed() > Duration::from_secs(1) {
            log::info!("{}: {:.0}%", printable(&step), 100.0 * share);
            last = Instant::now();
        }
    }
}

pub fn load_level(config: &LocalConfig) -> Result<Arc<LoadedLevel>> {
    Ok(Arc::new(LoadedLevel::new(without_errors(level::load(
        level_files(config).with_progress(log_progress()),
    ))?)))
}

#[derive(Clone, Default)]
pub struct PackOptions {
    pub consent: Consent,
    /// Replaces a file that is not an earlier pack of this level.
    pub force: bool,
}

/// Writes a level that has no errors as one zip, and returns its size in bytes.
pub fn write_pack(level: &Path, zip: &Path, options: &PackOptions) -> Result<u64> {
    let level = without_errors(level::load(level::files_for(level).with_progress(log_progress())))?;
    let write = || {
        let level = level.bundle.share(&options.consent)?;
        let refusal = "that would overwrite a file that is not an earlier pack of this level; choose another name, \
            or give --force";
        let is_replaceable = |zip: &Path| options.force || level.was_packed_as(zip);
        let output = Output::new(zip, level.provenance.read(), is_replaceable, refusal)?;
        let mut bytes = std::io::Cursor::new(Vec::new());
        level.pack(&mut bytes)?;
        output.write(bytes.get_ref())?;
        anyhow::Ok(bytes.get_ref().len() as u64)
    };
    write().with_context(|| format!("cannot write {}", printable(&zip.to_string_lossy())))
}

fn prepared(level: Level, mode: Mode) -> Arc<LoadedLevel> {
    let loaded = LoadedLevel::new(level);
    mode.info().prepare(&loaded);
    Arc::new(loaded)
}

#[test]
fn a_swarms_arena_grows_and_keeps_a_lamp_in_each_corner() {
    let arena = &load_level(&LocalConfig::new(Mode::Bunnyroids { swarm: Some(100_000) })).unwrap().level;
    let edge = swarm_arena_size(100_000) / 2.0;
    assert_eq!(arena.bare_floor().unwrap().max.x, edge);
    let corners: Vec<_> =
        arena.lighting.lamps.iter().map(|lamp| [lamp.position.x.abs(), lamp.position.z.abs()]).collect();
    assert_eq!(corners, [[edge - 6.0; 2]; 4]);
}

#[test]
fn each_modes_default_level_exists() {
    for mode in Mode::ALL {
        assert!(level::exists(&default_level(mode)), "{mode:?}");
    }
}
