//! Turns events into sound, spatialised around the listener.

mod ambience;
mod cues;
mod listener;
mod output;
mod score;
mod synth;

use std::time::Duration;

pub use ambience::Ambience;
use ambience::{Loops, decibels};
pub use cues::Sources;
use cues::{Cue, cue};
use kira::backend::DefaultBackend;
use kira::sound::static_sound::StaticSoundData;
pub use listener::Listener;
use output::{Driver, Output};

use crate::game::{Event, PlayerView, Random, TICK};
use crate::rules::Sound;

/// More of one sound in a tick would add only loudness, and take the voices of the rest.
const MAX_ALIKE: usize = 2;
/// Each effect's pitch varies by up to this fraction, so that no two in a row are the same.
const PITCH_VARIATION: f32 = 0.07;
/// In metres.
const STRIDE: f32 = 2.6;

pub struct Audio<B: Driver = DefaultBackend> {
    output: Output<B>,
    sounds: [StaticSoundData; Sound::ALL.len()],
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
            loops: Loops::default(),
            random: Random::new(0, 0),
            walked: 0.0,
        }
    }

    /// Call it once a tick.
    pub fn play(&mut self, events: &[Event], sources: &Sources, listener: &Listener) {
        let mut counts = [0; Sound::ALL.len()];
        for cue in events.iter().filter_map(|event| cue(event, sources, listener)) {
            if counts[cue.sound as usize] < MAX_ALIKE && self.start(&cue, listener) {
                counts[cue.sound as usize] += 1;
            }
        }
    }

    /// Call it once a tick, for the footsteps of the player who is followed.
    pub fn walk(&mut self, player: Option<&PlayerView>, listener: &Listener) {
        self.walked += player.filter(|it| it.on_ground).map_or(0.0, |it| it.velocity.length() * TICK);
        if self.walked > STRIDE {
            self.walked = 0.0;
            self.start(
                &Cue { sound: Sound::Step, pitch: 1.0, source: Some((listener.position, 1.0)) },
                listener,
            );
        }
    }

    /// Call it once a frame. Sound returns a few seconds after a device does.
    pub fn reconnect(&mut self, elapsed: Duration) {
        if self.output.reconnect(elapsed) {
            self.loops = Loops::default();
        }
    }

    /// Call it once a frame.
    pub fn follow(&mut self, ambience: Ambience, listener: &Listener) {
        if let Some(mixer) = &mut self.output.mixer {
            self.loops.follow(mixer, ambience, [listener.volume, listener.music]);
        }
    }

    /// Returns whether it can be heard.
    fn start(&mut self, cue: &Cue, listener: &Listener) -> bool {
        let (gain, pan, pitch) = cue.source.map_or((1.0, 0.0, 1.0), |(at, range)| {
            let (gain, pan, pitch) = listener.spatialise(at, range);
            (gain, pan, pitch + self.random.within(PITCH_VARIATION))
        });
        let gain = gain * listener.volume * listener.volume;
        let sound = self.sounds[cue.sound as usize].volume(decibels(gain)).panning(pan);
        // It fails only when every voice is busy, and one more would not be heard then.
        gain > 0.003
            && self
                .output
                .mixer
                .as_mut()
                .is_some_and(|it| it.play(sound.playback_rate(f64::from(cue.pitch * pitch))).is_ok())
    }
}

#[cfg(test)]
mod tests;
