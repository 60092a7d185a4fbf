//! A level's own music and placed sounds.

use std::sync::Arc;

use glam::Vec3;

use super::description::{Description, FileRef};
use crate::assets::{Loader, SoundLoop};

/// Of all the different files together, in frames: 20 minutes at 48 kHz.
const MAX_FRAMES: usize = 20 * 60 * 48_000;

#[derive(Default)]
pub struct Sounds {
    pub music: Option<Arc<SoundLoop>>,
    pub placed: Vec<PlacedSound>,
}

pub struct PlacedSound {
    pub sound: Arc<SoundLoop>,
    pub position: Vec3,
    /// It is silent from this distance on.
    pub radius: f32,
}

impl Sounds {
    /// `name_of` gives a file's name from the level's folder.
    pub(super) fn load(
        description: &Description,
        loader: &mut Loader,
        name_of: impl Fn(&FileRef) -> String,
    ) -> Self {
        let mut known: Vec<Arc<SoundLoop>> = Vec::new();
        let mut load = |file: &FileRef| {
            if known.iter().map(|it| it.frames.len()).sum::<usize>() > MAX_FRAMES {
                let problem =
                    file.line.error(file.name, "this is past the limit of 20 minutes for a level's sounds");
                loader.problems.add(problem.help("use fewer or shorter ones"));
                return None;
            }
            let sound =
                SoundLoop::load(loader, &name_of(file), &|message| file.line.error(file.name, message))?;
            if !known.iter().any(|it| Arc::ptr_eq(it, &sound)) {
                known.push(sound.clone());
            }
            Some(sound)
        };
        let music = description.music.as_ref().and_then(&mut load);
        let placed = description.sounds.iter().filter_map(|line| {
            Some(PlacedSound { sound: load(&line.file)?, position: line.position, radius: line.radius })
        });
        Self { music, placed: placed.collect() }
    }
}
