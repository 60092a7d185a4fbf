//! Hot reload: a worker thread loads the level again whenever one of its files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::assets::text::folded;
use crate::assets::{Bundle, Files, Problem};
use crate::level::{self, Level, LoadResult};

/// One save is several file events. It is taken to be over after this long without one.
const DEBOUNCE: Duration = Duration::from_millis(15);
/// A file that is absent, empty or broken may be half written, so it is reported only after this long.
const PARTIAL_SAVE_GRACE: Duration = Duration::from_millis(400);

type OpenFiles = Box<dyn Fn() -> Files + Send>;

#[derive(Clone)]
pub struct Reload<T> {
    /// Absent after a broken save, which leaves the last good level in place.
    pub level: Option<T>,
    pub problems: Vec<Problem>,
    pub saved_at: Instant,
}

enum Signal {
    Changed(Vec<PathBuf>),
    /// Events were lost, as when the system's queue overflows, so any file may have changed.
    Overflowed,
    /// A save that began at this time is known to be whole.
    Saved(Instant),
    Stop,
}

impl Signal {
    fn of(event: notify::Result<notify::Event>) -> Option<Self> {
        match event {
            Ok(event) if event.need_rescan() => Some(Self::Overflowed),
            // Reading a file is an event too, and loading reads them all.
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => None,
            Ok(event) => Some(Self::Changed(event.paths)),
            Err(_) => None,
        }
    }
}

pub struct LevelWatcher<T> {
    reloads: Receiver<Reload<T>>,
    signals: Sender<Signal>,
}

impl<T: Send + 'static> LevelWatcher<T> {
    /// `first` is the load that is in use, and `files` opens its files again. `prepare` runs on the worker too. A
    /// load of only built-in files has nothing to watch.
    pub fn start(
        first: &LoadResult,
        files: impl Fn() -> Files + Send + 'static,
        prepare: impl Fn(Level) -> T + Send + 'static,
    ) -> Option<Self> {
        if first.paths.is_empty() {
            return None;
        }
        let started = Self::spawn(first, Box::new(files), prepare);
        started.inspect_err(|error| log::warn!("saves will not be noticed: {error}")).ok()
    }

    fn spawn(
        first: &LoadResult,
        files: OpenFiles,
        prepare: impl Fn(Level) -> T + Send + 'static,
    ) -> Result<Self> {
        let ((signals, signals_in), (reloads_out, reloads)) = (channel(), channel());
        let changes = signals.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(signal) = Signal::of(event) {
                let _ = changes.send(signal);
            }
        })?;
        let current = (first.level.bundle.clone(), first.problems.list().to_vec());
        let mut watch = WatchThread {
            files,
            watcher,
            signals_in,
            folders: BTreeSet::new(),
            paths: BTreeSet::new(),
            current,
            whole_save: None,
        };
        watch.watch_folders_of(&first.paths);
        std::thread::Builder::new().name("reload".to_owned()).spawn(move || {
            while let Some(Reload { level, problems, saved_at }) = watch.next_reload() {
                let _ = reloads_out.send(Reload { level: level.map(&prepare), problems, saved_at });
            }
        })?;
        Ok(Self { reloads, signals })
    }

    /// Loads a save that is known to be whole, with no wait for more of it. It began `at`.
    pub fn saved(&self, at: Instant) {
        let _ = self.signals.send(Signal::Saved(at));
    }

    pub fn poll(&self) -> Option<Reload<T>> {
        self.reloads.try_recv().ok()
    }
}

impl<T> Drop for LevelWatcher<T> {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

struct WatchThread {
    files: OpenFiles,
    watcher: RecommendedWatcher,
    signals_in: Receiver<Signal>,
    folders: BTreeSet<PathBuf>,
    /// Resolved and folded, since a name in a level matches a file in any case.
    paths: BTreeSet<PathBuf>,
    current: (Arc<Bundle>, Vec<Problem>),
    /// When the last save began, if it is known to be whole and has not been loaded.
    whole_save: Option<Instant>,
}

fn folded_path(path: &Path) -> PathBuf {
    folded(&path.to_string_lossy()).into()
}

impl WatchThread {
    /// Watches folders, not files, because an editor may replace the file. For a path that is not there
    /// yet, it watches the nearest folder that is.
    fn watch_folders_of(&mut self, paths: &BTreeSet<PathBuf>) {
        let as_written = paths.iter().filter_map(|path| std::path::absolute(path).ok());
        let linked_to = paths.iter().filter_map(|path| path.canonicalize().ok());
        let resolved = as_written.chain(linked_to).filter_map(|path| {
            let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
            let real = folder.canonicalize().ok()?;
            Some((folded_path(&real.join(path.strip_prefix(folder).ok()?)), real))
        });
        let folders: BTreeSet<PathBuf>;
        (self.paths, folders) = resolved.unzip();
        for folder in self.folders.difference(&folders) {
            let _ = self.watcher.unwatch(folder);
        }
        // Watch all of them again, in case one was deleted and created again.
        for folder in &folders {
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                log::warn!("saves in {} will not be noticed: {error}", folder.display());
            }
        }
        self.folders = folders;
    }

    /// Whether a watched file changed within `limit`, or `None` once the watcher is dropped.
    fn changes_within(&mut self, limit: Duration) -> Option<bool> {
        let start = Instant::now();
        loop {
            match self.signals_in.recv_timeout(limit.saturating_sub(start.elapsed())) {
                Ok(Signal::Stop) => return None,
                Ok(Signal::Saved(at)) => {
                    self.whole_save = Some(at);
                    return Some(true);
                }
                Ok(Signal::Changed(paths))
                    if paths.iter().any(|path| self.is_watched(&folded_path(path))) =>
                {
                    return Some(true);
                }
                Ok(Signal::Overflowed) => return Some(true),
                Ok(Signal::Changed(_)) => {}
                Err(_) => return Some(false),
            }
        }
    }

    fn is_watched(&self, changed: &PathBuf) -> bool {
        self.paths.range::<PathBuf, _>(changed..).next().is_some_and(|path| path.starts_with(changed))
    }

    fn next_reload(&mut self) -> Option<Reload<Level>> {
        while !self.changes_within(Duration::from_secs(3600))? {}
        loop {
            let mut saved_at = Instant::now();
            while self.changes_within(self.whole_save.map_or(DEBOUNCE, |_| Duration::ZERO))? {
                saved_at = Instant::now();
            }
            let whole_save = self.whole_save.take();
            let LoadResult { level, problems, is_usable, paths } = level::load((self.files)());
            self.watch_folders_of(&paths);
            let is_new = |problem: &Problem| self.current.1.iter().all(|old| old.message != problem.message);
            let is_suspect = level.bundle.main_bytes().is_empty() || problems.list().iter().any(is_new);
            if is_suspect && whole_save.is_none() && self.changes_within(PARTIAL_SAVE_GRACE)? {
                continue;
            }
            let current = (level.bundle.clone(), problems.list().to_vec());
            if current != self.current {
                self.current = current;
                return Some(Reload {
                    level: is_usable.then_some(level),
                    problems: self.current.1.clone(),
                    saved_at: whole_save.unwrap_or(saved_at),
                });
            }
            while !self.changes_within(Duration::from_secs(3600))? {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const TRIANGLE: &str = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

    struct Fixture(tempfile::TempDir, LevelWatcher<Level>);

    impl Fixture {
        fn with(text: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("a.level");
            fs::write(&file, text).unwrap();
            let files = move || Files::on_disk(&file);
            Self(folder, LevelWatcher::start(&level::load(files()), files, |level| level).unwrap())
        }

        fn save(&self, name: &str, contents: impl AsRef<[u8]>) -> Reload<Level> {
            fs::write(self.0.path().join(name), contents).unwrap();
            self.1.reloads.recv_timeout(Duration::from_secs(30)).expect("a reload")
        }
    }

    #[test]
    fn a_broken_save_gives_no_level_until_it_is_fixed() {
        let fixture = Fixture::with("p 0 0 0 1 1 1");
        let broken = fixture.save("a.level", "\np 0 0 0 1,5 1 1");
        assert!(broken.level.is_none() && broken.problems[0].line == 2);
        let fixed = fixture.save("a.level", "p 0 0 0 1.5 1 1");
        assert!(fixed.problems.is_empty() && fixed.level.unwrap().platforms[0].bounds.max.x == 1.5);
    }

    #[test]
    fn a_save_that_is_announced_is_loaded_once_with_its_own_time() {
        let (fixture, began) = (Fixture::with("p 0 0 0 1 1 1"), Instant::now());
        // A new problem makes any other save suspect, which leaves time for the announcement.
        fs::write(fixture.0.path().join("a.level"), "p 0 0 0 1,5 1 1").unwrap();
        fixture.1.saved(began);
        assert_eq!(fixture.1.reloads.recv_timeout(Duration::from_secs(30)).unwrap().saved_at, began);
        let next = fixture.save("a.level", "p 0 0 0 2 1 1");
        assert!(next.problems.is_empty() && next.saved_at > began);
    }

    #[test]
    fn a_save_whose_events_were_lost_is_loaded_after_an_overflow() {
        let (fixture, elsewhere) = (Fixture::with("p 0 0 0 1 1 1"), tempfile::tempdir().unwrap());
        // A write through a hard link in another folder raises no event in the level's own.
        fs::hard_link(fixture.0.path().join("a.level"), elsewhere.path().join("link")).unwrap();
        fs::write(elsewhere.path().join("link"), "p 0 0 0 2 1 1").unwrap();
        let overflow = notify::Event::new(EventKind::Other).set_flag(notify::event::Flag::Rescan);
        fixture.1.signals.send(Signal::of(Ok(overflow)).unwrap()).unwrap();
        let reload = fixture.1.reloads.recv_timeout(Duration::from_secs(30)).unwrap();
        assert_eq!(reload.level.unwrap().platforms[0].bounds.max.x, 2.0);
    }

    #[test]
    fn a_mod_of_a_built_in_level_and_the_files_that_it_names_are_watched() {
        let folder = tempfile::tempdir().unwrap();
        let mods = [folder.path().join("a.toml")];
        fs::write(&mods[0], "movement.gravity = 5").unwrap();
        let files = move || level::files_for("arena".as_ref()).with_mods(&mods);
        let fixture =
            Fixture(folder, LevelWatcher::start(&level::load(files()), files, |level| level).unwrap());
        let broken = fixture.save("a.toml", "movement.gravity = 6\nitems.rail.model = 'a.obj'");
        assert!(broken.level.is_none() && broken.problems[0].line == 2);
        let level = fixture.save("a.obj", TRIANGLE).level.unwrap();
        assert!(level.rules.movement.gravity == 6.0 && level.rule_files.model(0).is_some());
    }

    #[test]
    fn a_missing_model_its_material_and_its_texture_are_each_watched() {
        let fixture = Fixture::with("m A.obj\ne 5 0 5");
        let part = |reload: Reload<Level>| reload.level.unwrap().models[0].mesh.submeshes[0].clone();
        assert_eq!(part(fixture.save("a.obj", TRIANGLE)).indices.len(), 3);
        assert_eq!(
            part(fixture.save("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd a.png")).vertices[0].colour,
            [255, 0, 0, 0]
        );
        assert!(
            part(fixture.save("a.png", include_bytes!("../../assets/icon.png")))
                .material
                .colour_texture()
                .is_some()
        );
        assert!(fixture.save("a.obj", "v 0 0").level.is_none());
    }
}
