//! A level's own music and placed sounds.

use std::sync::Arc;

use glam::Vec3;
use indexmap::IndexMap;

use super::description::{Description, FileRef};
use crate::assets::{BUILT_IN, Loader, Problems, SoundLoop};

/// Of all the different files together, in frames: 20 minutes at 48 kHz.
const MAX_FRAMES: usize = 20 * 60 * 48_000;

/// One of the game's own scores, which follow a run of Horde as a file cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Suite {
    #[default]
    Pastoral,
    Siege,
    Nocturne,
}

impl Suite {
    pub const ALL: [Self; 3] = [Self::Pastoral, Self::Siege, Self::Nocturne];

    /// As a `music` line gives it.
    pub fn name(self) -> String {
        format!("{BUILT_IN}{self:?}").to_lowercase()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|suite| suite.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Default)]
pub struct Sounds {
    pub suite: Suite,
    /// It plays in place of the suite.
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
        let suite = description.music.as_ref().and_then(|file| suite_of(file, &mut loader.problems));
        // A refusal is kept too, because it may come only after minutes of sound have been decoded.
        let (mut known, mut frames) = (IndexMap::<String, Option<Arc<SoundLoop>>>::new(), 0);
        let mut load = |file: &FileRef| {
            let name = name_of(file);
            if known.contains_key(&name) || frames > MAX_FRAMES {
                return known.get(&name).cloned().flatten();
            }
            let sound = SoundLoop::load(loader, &name, &|message| file.line.error(file.name, message));
            frames += sound.as_ref().map_or(0, |it| it.frames.len());
            if frames > MAX_FRAMES {
                let problem =
                    file.line.error(file.name, "this is past the limit of 20 minutes for a level's sounds");
                loader.problems.add(problem.help("use fewer or shorter ones"));
            }
            known.entry(name).or_insert(sound).clone()
        };
        let music = description.music.as_ref().filter(|_| suite.is_none()).and_then(&mut load);
        let placed = description.sounds.iter().filter_map(|line| {
            Some(PlacedSound { sound: load(&line.file)?, position: line.position, radius: line.radius })
        });
        Self { suite: suite.unwrap_or_default(), music, placed: placed.collect() }
    }
}

/// `None` if the line names a file. A built-in name with no extension can only be meant as a suite.
fn suite_of(file: &FileRef, problems: &mut Problems) -> Option<Suite> {
    if !file.name.to_lowercase().starts_with(BUILT_IN) || file.name.contains('.') {
        return None;
    }
    Some(Suite::named(file.name).unwrap_or_else(|| {
        let help = format!("name a file, or one of {}", Suite::ALL.map(Suite::name).join(", "));
        problems.add(file.line.error(file.name, "the game has no such music").help(help));
        Suite::default()
    }))
}
