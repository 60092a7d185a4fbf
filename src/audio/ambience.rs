//! The loops: music that builds with the herd, and the rumble of a crowd.

use std::thread::JoinHandle;
use std::time::Duration;

use glam::Vec3;
use kira::backend::Backend;
use kira::clock::{ClockHandle, ClockSpeed};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, Decibels, Tween};

use super::score::Stem;
use crate::game::{Outcome, Snapshot};
use crate::geom::Aabb;
use crate::rules::Rules;

const FADE: Duration = Duration::from_millis(700);
/// The rumble is at its loudest with this many bunnies within about this many metres.
const RUMBLE_COUNT: f32 = 6000.0;
const RUMBLE_RANGE: f32 = 35.0;

/// Each is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Ambience {
    /// `None` in a mode that has no music.
    pub intensity: Option<f32>,
    pub rumble: f32,
}

impl Ambience {
    pub fn of(snapshot: &Snapshot, rules: &Rules, listener: Vec3) -> Self {
        let Some(crowd) = snapshot.crowd() else { return Self::default() };
        let near = crowd.tiles_near(Aabb::centred(listener, Vec3::splat(RUMBLE_RANGE)));
        let rumble =
            (near.map(|(_, tile)| tile.members.len()).sum::<usize>() as f32 / RUMBLE_COUNT).sqrt().min(1.0);
        let ambience = Self { intensity: snapshot.mode.progress(rules), rumble };
        if snapshot.outcome == Outcome::Playing { ambience } else { ambience.calmed() }
    }

    /// Under a menu.
    pub fn calmed(self) -> Self {
        Self { intensity: self.intensity.map(|_| 0.0), rumble: 0.0 }
    }

    fn gain(self, stem: Stem, music: f32) -> f32 {
        match (stem.entry(), self.intensity) {
            (None, _) => self.rumble,
            (Some(entry), Some(intensity)) => {
                (1.0 + 12.0 * (intensity - entry)).clamp(0.0, 1.0) * music * music
            }
            (Some(_), None) => 0.0,
        }
    }
}

/// They are synthesised on a worker, when one is first to be heard.
#[derive(Default)]
pub enum Loops {
    #[default]
    Unused,
    Synthesising(JoinHandle<[StaticSoundData; Stem::ALL.len()]>),
    Playing {
        /// Each with the gain that it is fading to.
        stems: Vec<(StaticSoundHandle, f32)>,
        _owners: Box<(TrackHandle, ClockHandle)>,
    },
}

pub fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl Loops {
    /// `volume` and `music` are the settings, from 0 to 1.
    pub fn set_gains<B: Backend>(
        &mut self,
        mixer: &mut AudioManager<B>,
        ambience: Ambience,
        [volume, music]: [f32; 2],
    ) {
        let gains = Stem::ALL.map(|stem| ambience.gain(stem, music) * volume * volume);
        *self = match std::mem::take(self) {
            Self::Unused if gains.iter().any(|&gain| gain > 0.0) => {
                Self::Synthesising(std::thread::spawn(|| Stem::ALL.map(Stem::synthesise)))
            }
            Self::Synthesising(worker) if worker.is_finished() => {
                worker.join().ok().and_then(|stems| Self::start(mixer, &stems)).unwrap_or_default()
            }
            unchanged => unchanged,
        };
        let Self::Playing { stems, .. } = self else { return };
        for ((handle, current), gain) in stems.iter_mut().zip(gains) {
            if (gain - *current).abs() > 0.05 * gain {
                handle.set_volume(decibels(gain), Tween { duration: FADE, ..Tween::default() });
                *current = gain;
            }
        }
    }

    /// A clock starts them on the same sample. On a track of their own, effects cannot take their voices.
    fn start<B: Backend>(mixer: &mut AudioManager<B>, stems: &[StaticSoundData]) -> Option<Self> {
        let mut track = mixer.add_sub_track(TrackBuilder::new()).ok()?;
        let mut clock = mixer.add_clock(ClockSpeed::TicksPerSecond(20.0)).ok()?;
        let start = clock.time() + 1_u64;
        let play = |stem: &StaticSoundData| {
            Some((track.play(stem.volume(Decibels::SILENCE).start_time(start)).ok()?, 0.0))
        };
        let stems = stems.iter().map(play).collect::<Option<_>>()?;
        clock.start();
        Some(Self::Playing { stems, _owners: Box::new((track, clock)) })
    }
}
