//! Plays the sounds that mods bring as files.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::{Frame, Tween};

use crate::assets::SoundClip;

/// A file may be long and a weapon fast. Past this many at once the oldest stops, so that the mixer's
/// work is bounded.
const MAX_VOICES: usize = 32;

#[derive(Default)]
pub struct Clips {
    /// Each in the mixer's form, for as long as a level has it.
    converted: Vec<(Weak<SoundClip>, StaticSoundData)>,
    /// The oldest is first.
    voices: VecDeque<StaticSoundHandle>,
}

impl Clips {
    pub fn data(&mut self, clip: &Arc<SoundClip>) -> &StaticSoundData {
        self.converted.retain(|(known, _)| known.strong_count() > 0);
        let index = self.converted.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(clip));
        let index = index.unwrap_or_else(|| {
            let data = StaticSoundData {
                sample_rate: clip.sample_rate,
                frames: clip.samples.iter().copied().map(Frame::from_mono).collect(),
                settings: StaticSoundSettings::default(),
                slice: None,
            };
            self.converted.push((Arc::downgrade(clip), data));
            self.converted.len() - 1
        });
        &self.converted[index].1
    }

    /// Call it with each one that has been started.
    pub fn add_voice(&mut self, voice: StaticSoundHandle) {
        self.voices.retain(|voice| voice.state() != PlaybackState::Stopped);
        self.voices.push_back(voice);
        if self.voices.len() > MAX_VOICES
            && let Some(mut oldest) = self.voices.pop_front()
        {
            oldest.stop(Tween::default());
        }
    }
}
