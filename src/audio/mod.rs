//! Turns events into sound, spatialised around the listener, and plays music that follows a run.
//!
//! `cues` and `soundscape` say what sounds, `repeats` thins that out, and `mixer` hands it to the synthesisers on the
//! device's thread. `effects` and `music` hold what they play.

mod ambience;
mod captions;
mod clips;
mod cues;
mod dynamics;
mod effects;
mod listener;
mod loops;
mod mixer;
mod music;
mod output;
mod repeats;
mod soundscape;
mod synth;

use std::time::Duration;

pub use ambience::Ambience;
pub use captions::captions;
use clips::Clips;
use cues::{Cue, Sources, cues};
use kira::backend::DefaultBackend;
pub use listener::Listener;
use loops::Wanted;
use mixer::Playback;
use music::Theme;
use output::{Driver, Output};
use repeats::{Repeats, Streak};
use soundscape::Soundscape;
use synth::pentatonic;

use crate::game::{Event, Random, Snapshot};
use crate::level::{Level, Sounds};
use crate::rules::{Asset, Sound};

/// A placed sound's pitch varies by up to this fraction, so that no two in a row are the same.
const PITCH_VARIATION: f32 = 0.07;
/// A fainter sound is not played.
const MIN_GAIN: f32 = 0.003;

pub struct Audio<B: Driver = DefaultBackend> {
    output: Output<B>,
    clips: Clips,
    soundscape: Soundscape,
    repeats: Repeats,
    streak: Streak,
    random: Random,
}

impl<B: Driver> Audio<B> {
    pub fn open() -> Self {
        Self {
            output: Output::open(),
            clips: Clips::default(),
            soundscape: Soundscape::new(),
            repeats: Repeats::default(),
            streak: Streak::default(),
            random: Random::new(0, 0),
        }
    }

    /// Call it once a tick.
    pub fn play(&mut self, events: &[Event], snapshot: &Snapshot, level: &Level, listener: &Listener) {
        if listener.volume == 0.0 {
            return;
        }
        let sources = Sources::new(&snapshot.mode, level);
        self.repeats.step();
        self.streak.step();

        let cues = events.iter().flat_map(|event| cues(event, &sources, listener));
        let mut heard: Vec<_> = cues.filter_map(|cue| self.locate(&cue, listener)).collect();
        // Of many alike, the loudest are played.
        heard.sort_by(|(_, a), (_, b)| b.gain.total_cmp(&a.gain));
        for (sound, mut playback) in heard {
            let Some(gain) = self.repeats.admit(sound, sources.seconds(sound), playback.gain) else {
                continue;
            };
            if sound == Asset::BuiltIn(Sound::Carrot) {
                playback.pitch = pentatonic(self.streak.extend());
            }
            self.start(sound, Playback { gain, ..playback }, &sources);
        }

        for cue in self.soundscape.step(snapshot, &level.rules, listener) {
            if let Some((sound, playback)) = self.locate(&cue, listener) {
                self.start(sound, playback, &sources);
            }
        }
    }

    /// Call it once a frame. Sound returns a few seconds after a device does.
    pub fn reconnect(&mut self, elapsed: Duration) {
        self.output.reconnect(elapsed);
    }

    /// Call it once a frame.
    pub fn set_ambience(&mut self, ambience: Ambience, sounds: &Sounds, listener: &Listener) {
        let Some(mixer) = &mut self.output.mixer else { return };
        mixer.set_gain(listener.volume * listener.volume);
        let gain = ambience.gain * listener.music * listener.music;
        // A level's music takes the place of every theme but the endings.
        let own = sounds.music.as_ref().filter(|_| !ambience.theme.is_some_and(Theme::is_ending));
        mixer.set_loops(
            own.map(|music| Wanted::music(music, gain)),
            Wanted::placed(sounds, listener, ambience.gain),
        );
        match ambience.theme {
            Some(theme) if own.is_none() && listener.music > 0.0 && listener.volume > 0.0 => {
                mixer.set_music(Some(theme.in_suite(sounds.suite)), gain)
            }
            _ => mixer.set_music(None, 0.0),
        }
    }

    /// How a cue reaches the listener. `None` if it is too faint.
    fn locate(&mut self, cue: &Cue, listener: &Listener) -> Option<(Asset<Sound>, Playback)> {
        let Cue { sound, bus, gain, pan, pitch, delay, source } = *cue;
        let mut playback = Playback { bus, gain, pan, pitch, delay };
        if let Some((at, range)) = source {
            let (gain, pan, pitch) = listener.spatialise(at, range);
            playback.gain *= gain;
            playback.pan = pan;
            if !matches!(sound, Asset::BuiltIn(sound) if effects::is_tuned(sound)) {
                playback.pitch *= pitch + self.random.within(PITCH_VARIATION);
            }
        }
        (playback.gain > MIN_GAIN).then_some((sound, playback))
    }

    fn start(&mut self, sound: Asset<Sound>, playback: Playback, sources: &Sources) {
        let Some(mixer) = &mut self.output.mixer else { return };
        match sound {
            Asset::BuiltIn(sound) => mixer.play(effects::layers(sound), playback),
            Asset::File(file) => {
                let voice =
                    sources.clip(file).and_then(|clip| mixer.play_clip(self.clips.data(clip), playback));
                voice.into_iter().for_each(|voice| self.clips.add_voice(voice));
            }
        }
    }
}

#[cfg(test)]
mod tests;
