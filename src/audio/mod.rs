//! Turns events into sound, spatialised around the listener.

mod ambience;
mod clips;
mod cues;
mod listener;
mod output;
mod score;
mod synth;

use std::time::Duration;

pub use ambience::Ambience;
use ambience::{Loops, decibels};
use clips::Clips;
pub use cues::Sources;
use cues::{Cue, cue};
use kira::backend::DefaultBackend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
pub use listener::Listener;
use output::{Driver, Output};

use crate::game::{Event, PlayerView, Random, TICK};
use crate::rules::{Asset, Sound};

/// More of one sound in a tick would add only loudness, and take the voices of the rest.
const MAX_ALIKE: usize = 2;
/// Each effect's pitch varies by up to this fraction, so that no two in a row are the same.
const PITCH_VARIATION: f32 = 0.07;
/// A fainter sound is not played.
const MIN_GAIN: f32 = 0.003;
/// In metres.
const STRIDE: f32 = 2.6;

pub struct Audio<B: Driver = DefaultBackend> {
    output: Output<B>,
    sounds: [StaticSoundData; Sound::ALL.len()],
    clips: Clips,
    loops: Loops,
    random: Random,
    /// Metres walked since the last footstep.
    walked: f32,
}

impl<B: Driver> Audio<B> {
    pub fn open() -> Self {
        Self {
            output: Output::open(),
            sounds: Sound::ALL.map(synth::synthesise),
            clips: Clips::default(),
            loops: Loops::default(),
            random: Random::new(0, 0),
            walked: 0.0,
        }
    }

    /// Call it once a tick.
    pub fn play(&mut self, events: &[Event], sources: &Sources, listener: &Listener) {
        let mut started = Vec::new();
        for cue in events.iter().filter_map(|event| cue(event, sources, listener)) {
            if started.iter().filter(|&&sound| sound == cue.sound).count() >= MAX_ALIKE {
                continue;
            }
            let data = match cue.sound {
                Asset::BuiltIn(sound) => Some(&self.sounds[sound as usize]),
                Asset::File(file) => sources.clip(file).map(|clip| self.clips.data(clip)),
            };
            let Some(voice) = data.cloned().and_then(|data| self.start(&data, &cue, listener)) else {
                continue;
            };
            started.push(cue.sound);
            if let Asset::File(_) = cue.sound {
                self.clips.add_voice(voice);
            }
        }
    }

    /// Call it once a tick, for the footsteps of the player who is followed.
    pub fn walk(&mut self, player: Option<&PlayerView>, listener: &Listener) {
        self.walked += player.filter(|it| it.on_ground).map_or(0.0, |it| it.velocity.length() * TICK);
        if self.walked > STRIDE {
            self.walked = 0.0;
            let cue = Cue {
                sound: Asset::BuiltIn(Sound::Step),
                pitch: 1.0,
                source: Some((listener.position, 1.0)),
            };
            self.start(&self.sounds[Sound::Step as usize].clone(), &cue, listener);
        }
    }

    /// Call it once a frame. Sound returns a few seconds after a device does.
    pub fn reconnect(&mut self, elapsed: Duration) {
        if self.output.reconnect(elapsed) {
            self.loops = Loops::default();
        }
    }

    /// Call it once a frame.
    pub fn set_ambience(&mut self, ambience: Ambience, listener: &Listener) {
        if let Some(mixer) = &mut self.output.mixer {
            self.loops.set_gains(mixer, ambience, [listener.volume, listener.music]);
        }
    }

    /// `None` if it cannot be heard.
    fn start(&mut self, data: &StaticSoundData, cue: &Cue, listener: &Listener) -> Option<StaticSoundHandle> {
        let (gain, pan, pitch) = cue.source.map_or((1.0, 0.0, 1.0), |(at, range)| {
            let (gain, pan, pitch) = listener.spatialise(at, range);
            (gain, pan, pitch + self.random.within(PITCH_VARIATION))
        });
        let gain = gain * listener.volume * listener.volume;
        if gain <= MIN_GAIN {
            return None;
        }
        let sound = data.volume(decibels(gain)).panning(pan).playback_rate(f64::from(cue.pitch * pitch));
        // It fails only when every voice is busy, and one more would not be heard then.
        self.output.mixer.as_mut()?.play(sound).ok()
    }
}

#[cfg(test)]
mod tests;
