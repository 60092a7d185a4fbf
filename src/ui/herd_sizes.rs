//! How many bunnies a level holds. That takes a load and a survey of its ground, so a worker finds it.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use indexmap::IndexMap;

use crate::game::{LoadedLevel, herd_capacity};
use crate::level;

/// A level, and the mods that it is played with.
type Key = (PathBuf, Vec<PathBuf>);

#[derive(Default)]
pub struct HerdSizes {
    known: IndexMap<Key, u32>,
    worker: Option<(Key, JoinHandle<u32>)>,
}

impl HerdSizes {
    /// Call it each frame for the level that is shown. It is `None` until the worker has answered.
    pub fn of(&mut self, level: &Path, mods: &[PathBuf]) -> Option<u32> {
        if let Some((key, worker)) = self.worker.take_if(|(_, worker)| worker.is_finished()) {
            self.known.insert(key, worker.join().unwrap_or(0));
        }
        let key = (level.to_owned(), mods.to_vec());
        let known = self.known.get(&key).copied();
        if known.is_none() && self.worker.is_none() {
            let (level, mods) = key.clone();
            let survey = move || {
                herd_capacity(&LoadedLevel::new(level::load(level::files_for(&level).with_mods(&mods)).level))
            };
            self.worker = Some((key, std::thread::spawn(survey)));
        }
        known
    }

    /// Forgets those whose files may have been edited.
    pub fn refresh(&mut self) {
        self.known.retain(|(level, mods), _| !level.is_file() && !mods.iter().any(|file| file.is_file()));
    }
}

#[test]
fn a_larger_level_holds_more_and_a_mod_can_change_that() {
    let home = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(home.path().join(name), text).unwrap();
        home.path().join(name)
    };
    let [pen, yard] =
        [10, 30].map(|size| write(&format!("{size}.level"), &format!("world enclosed size={size}")));
    let (few, mut sizes) = ([write("few.toml", "horde.peak_population = 7")], HerdSizes::default());
    let mut size = |level, mods| loop {
        match sizes.of(level, mods) {
            Some(size) => break size,
            None => std::thread::yield_now(),
        }
    };
    assert!(size(&yard, &[]) > 5 * size(&pen, &[]));
    assert_eq!(size(&yard, &few), 7);
}
