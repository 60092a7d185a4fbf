//! Loads a level again, on a thread of its own, whenever one of its files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::assets::{Bundle, Files, Problem};
use crate::level::{self, Level, LoadResult};

/// Saving is several events, and this long a silence ends them.
const QUIET: Duration = Duration::from_millis(15);
/// A file that is absent, empty or broken may be in the middle of a save. It gets this long to come right.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Reload<T> {
    /// Absent after a broken save, which leaves the last good world in place.
    pub world: Option<T>,
    pub problems: Vec<Problem>,
    pub saved_at: Instant,
}

enum Signal {
    Changed(Vec<PathBuf>),
    Stop,
}

pub struct Reloader<T> {
    reloads: Receiver<Reload<T>>,
    signals: Sender<Signal>,
}

impl<T: Send + 'static> Reloader<T> {
    /// `first` is the load of `file` that is in use. `prepare` also runs off the frame thread. A built-in
    /// level has nothing to watch.
    pub fn start(
        file: Option<&Path>,
        first: &LoadResult,
        prepare: impl Fn(Level) -> T + Send + 'static,
    ) -> Option<Self> {
        let started = Self::spawn(file.filter(|_| !first.paths.is_empty())?, first, prepare);
        started.inspect_err(|error| log::warn!("saves will not be noticed: {error}")).ok()
    }

    fn spawn(file: &Path, first: &LoadResult, prepare: impl Fn(Level) -> T + Send + 'static) -> Result<Self> {
        let ((signals, inbox), (outbox, reloads)) = (channel(), channel());
        let changes = signals.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a file is an event too, and loading reads them all.
            if let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) {
                let _ = changes.send(Signal::Changed(event.paths));
            }
        })?;
        let shown = (first.level.bundle.clone(), first.problems.list().to_vec());
        let mut watch = Watch {
            file: file.to_owned(),
            watcher,
            inbox,
            folders: BTreeSet::new(),
            paths: BTreeSet::new(),
            shown,
        };
        watch.follow(&first.paths);
        std::thread::Builder::new().name("reload".to_owned()).spawn(move || {
            while let Some(Reload { world, problems, saved_at }) = watch.next_reload() {
                let _ = outbox.send(Reload { world: world.map(&prepare), problems, saved_at });
            }
        })?;
        Ok(Self { reloads, signals })
    }

    pub fn poll(&self) -> Option<Reload<T>> {
        self.reloads.try_recv().ok()
    }
}

impl<T> Drop for Reloader<T> {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

struct Watch {
    file: PathBuf,
    watcher: RecommendedWatcher,
    inbox: Receiver<Signal>,
    folders: BTreeSet<PathBuf>,
    /// Resolved, and in lower case, since a name in a level matches a file in any case.
    paths: BTreeSet<PathBuf>,
    shown: (Arc<Bundle>, Vec<Problem>),
}

fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

impl Watch {
    /// Watches folders, not files, because an editor may replace the file. For a path that is not there
    /// yet, it watches the nearest folder that is.
    fn follow(&mut self, paths: &BTreeSet<PathBuf>) {
        let as_written = paths.iter().filter_map(|path| std::path::absolute(path).ok());
        let linked_to = paths.iter().filter_map(|path| path.canonicalize().ok());
        let resolved = as_written.chain(linked_to).filter_map(|path| {
            let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
            let real = folder.canonicalize().ok()?;
            Some((folded(&real.join(path.strip_prefix(folder).ok()?)), real))
        });
        let folders: BTreeSet<PathBuf>;
        (self.paths, folders) = resolved.unzip();
        for folder in self.folders.difference(&folders) {
            let _ = self.watcher.unwatch(folder);
        }
        // All of them again, in case one was deleted and made anew.
        for folder in &folders {
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                log::warn!("saves in {} will not be noticed: {error}", folder.display());
            }
        }
        self.folders = folders;
    }

    /// Whether a file that matters changed within `limit`; nothing once stopped.
    fn changes_within(&self, limit: Duration) -> Option<bool> {
        let start = Instant::now();
        loop {
            match self.inbox.recv_timeout(limit.saturating_sub(start.elapsed())) {
                Ok(Signal::Stop) => return None,
                Ok(Signal::Changed(paths)) if paths.iter().any(|path| self.matters(&folded(path))) => {
                    return Some(true);
                }
                Ok(Signal::Changed(_)) => {}
                Err(_) => return Some(false),
            }
        }
    }

    fn matters(&self, changed: &PathBuf) -> bool {
        self.paths.range::<PathBuf, _>(changed..).next().is_some_and(|path| path.starts_with(changed))
    }

    fn next_reload(&mut self) -> Option<Reload<Level>> {
        while !self.changes_within(Duration::from_secs(3600))? {}
        loop {
            let mut saved_at = Instant::now();
            while self.changes_within(QUIET)? {
                saved_at = Instant::now();
            }
            let LoadResult { level, problems, is_whole, paths } = level::load(Files::on_disk(&self.file));
            self.follow(&paths);
            let is_new = |problem: &Problem| self.shown.1.iter().all(|old| old.message != problem.message);
            let is_suspect = level.bundle.main_bytes().is_empty() || problems.list().iter().any(is_new);
            if is_suspect && self.changes_within(PATIENCE)? {
                continue;
            }
            let shown = (level.bundle.clone(), problems.list().to_vec());
            if shown != self.shown {
                self.shown = shown;
                return Some(Reload {
                    world: is_whole.then_some(level),
                    problems: self.shown.1.clone(),
                    saved_at,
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

    struct Desk(tempfile::TempDir, Reloader<Level>);

    impl Desk {
        fn with(text: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("a.level");
            fs::write(&file, text).unwrap();
            Self(
                folder,
                Reloader::start(Some(&file), &level::load(Files::on_disk(&file)), |level| level).unwrap(),
            )
        }

        fn save(&self, name: &str, contents: impl AsRef<[u8]>) -> Reload<Level> {
            fs::write(self.0.path().join(name), contents).unwrap();
            self.1.reloads.recv_timeout(Duration::from_secs(30)).expect("a reload")
        }
    }

    #[test]
    fn a_broken_save_gives_no_world_until_it_is_mended() {
        let desk = Desk::with("p 0 0 0 1 1 1");
        let broken = desk.save("a.level", "\np 0 0 0 1,5 1 1");
        assert!(broken.world.is_none() && broken.problems[0].line == 2);
        let mended = desk.save("a.level", "p 0 0 0 1.5 1 1");
        assert!(mended.problems.is_empty() && mended.world.unwrap().platforms[0].bounds.max.x == 1.5);
    }

    #[test]
    fn a_missing_model_its_material_and_its_texture_are_each_watched() {
        let desk = Desk::with("m A.obj\ne 5 0 5");
        let part = |reload: Reload<Level>| reload.world.unwrap().models[0].drawn.submeshes[0].clone();
        assert_eq!(part(desk.save("a.obj", TRIANGLE)).indices.len(), 3);
        assert_eq!(
            part(desk.save("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd a.png")).vertices[0].colour,
            [255, 0, 0, 0]
        );
        assert!(part(desk.save("a.png", include_bytes!("../../assets/icon.png"))).texture.is_some());
        assert!(desk.save("a.obj", "v 0 0").world.is_none());
    }
}
