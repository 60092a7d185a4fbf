//! The user's own files: settings, scores, replays and levels. Trouble with them never stops play.

mod scores;
mod settings;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

pub use scores::{Score, TOP};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use settings::Settings;

use crate::assets::text;

/// Of the games that are recorded without being asked, this many are kept.
const RECENT_REPLAYS: usize = 20;
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Store {
    config: PathBuf,
    data: PathBuf,
}

/// Now, in UTC, like `2030-01-31T18:30:00.123Z`.
pub fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

/// Sorts by time, and is not shared with another running game.
fn unique_name() -> String {
    format!("{}-{}", timestamp().replace([':', '.'], "-"), std::process::id())
}

impl Store {
    /// The platform's usual folders, or `BUNNYROIDS_HOME` for both.
    pub fn locate() -> Self {
        match (std::env::var_os("BUNNYROIDS_HOME"), directories::ProjectDirs::from("", "", "Bunnyroids")) {
            (None, Some(folders)) => {
                Self { config: folders.config_dir().into(), data: folders.data_dir().into() }
            }
            (home, _) => Self::at(Path::new(&home.unwrap_or(".bunnyroids".into()))),
        }
    }

    fn at(home: &Path) -> Self {
        Self { config: home.into(), data: home.into() }
    }

    pub fn folder(&self, name: &str) -> PathBuf {
        self.data.join(name)
    }

    /// Newest first.
    pub fn recent_replays(&self) -> Vec<PathBuf> {
        files_in(&self.folder("replays"), "replay").into_iter().rev().collect()
    }

    /// Where to record the game that is starting. Makes room by removing the oldest such recording.
    pub fn next_replay(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(self.folder("replays"))?;
        let is_automatic =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("game-"));
        self.recent_replays()
            .into_iter()
            .filter(is_automatic)
            .skip(RECENT_REPLAYS - 1)
            .for_each(|old| _ = fs::remove_file(old));
        Ok(self.folder("replays").join(format!("game-{}.replay", unique_name())))
    }

    /// From now on a panic leaves a log, and says where. The mouse is freed as the window goes.
    pub fn log_crashes(&self) {
        let path = self.folder("crash.log");
        std::panic::set_hook(Box::new(move |panic| {
            let (version, trace) = (env!("CARGO_PKG_VERSION"), std::backtrace::Backtrace::force_capture());
            let report = format!("Bunnyroids {version}, {}\n{panic}\n{trace}\n", timestamp());
            match write_atomically(&path, report.as_bytes()) {
                Ok(()) => eprintln!("error: Bunnyroids crashed. The log is in {}", path.display()),
                Err(_) => eprintln!("error: Bunnyroids crashed.\n{report}"),
            }
        }));
    }
}

/// Sorted by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)))
        .collect();
    paths.sort();
    paths
}

/// Whatever happens, the path holds either what it held or all of `bytes`.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = &path.canonicalize().unwrap_or(path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// The version of the settings and of a score.
const VERSION: u32 = 1;

#[derive(serde::Deserialize)]
struct Versioned {
    version: Option<u32>,
}

fn write_toml(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let text = toml::to_string(value).map_err(io::Error::other);
    text.and_then(|text| write_atomically(path, text.as_bytes()))
        .map_err(|error| format!("cannot save {}: {error}", path.display()))
}

/// Gives nothing for a file that is not there. A damaged one is renamed, so that it is never overwritten,
/// and one from a later release is left alone. The error is for the player.
fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    let mut bytes = Vec::new();
    match fs::File::open(path)
        .and_then(|file| io::copy(&mut io::Read::take(file, MAX_FILE_BYTES), &mut bytes))
    {
        Err(error) if [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory].contains(&error.kind()) => {
            return Ok(None);
        }
        result => result.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
    };
    let text = text::lines("", &text::decode(&bytes)).map(|line| line.text).collect::<Vec<_>>().join("\n");
    if toml::from_str::<Versioned>(&text).is_ok_and(|file| file.version > Some(VERSION)) {
        return Err(format!("{} is from a later release, and is left as it is", path.display()));
    }
    toml::from_str(&text).map(Some).map_err(|error| {
        let line = 1 + text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
        let aside = path.with_extension(format!("{}.damaged", unique_name()));
        let fate = fs::rename(path, &aside)
            .map_or(String::new(), |()| format!(". It is set aside as {}", aside.display()));
        format!("{}:{line}: {}{fate}", path.display(), error.message().trim())
    })
}

#[cfg(test)]
mod tests;
