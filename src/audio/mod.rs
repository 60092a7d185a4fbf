//! Events to sound, placed around the listener.

mod cue;
mod synth;

use cue::cue;
use glam::Vec3;
use kira::backend::{Backend, DefaultBackend};
use kira::effect::Effect;
use kira::sound::static_sound::StaticSoundData;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame};
use synth::Sound;

use crate::game::{Event, PlayerId};
use crate::geom::Aim;

#[derive(Clone, Copy)]
pub struct Listener {
    pub position: Vec3,
    pub aim: Aim,
    pub player: Option<PlayerId>,
    /// Whether the end of a match would be a defeat.
    pub is_trailing: bool,
    /// From 0 to 1.
    pub volume: f32,
}

pub struct Audio<B: Backend = DefaultBackend> {
    /// Absent when there is no device.
    mixer: Option<AudioManager<B>>,
    sounds: [StaticSoundData; Sound::ALL.len()],
}

impl<B: Backend<Settings: Default, Error: std::fmt::Display>> Audio<B> {
    pub fn open() -> Self {
        // With no device, ALSA would print a screenful of its own before the one warning below.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        let main_track_builder = MainTrackBuilder::new().with_built_effect(Box::new(SoftClip));
        let mixer = AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let mixer = mixer.inspect_err(|error| log::warn!("no sound, so playing in silence: {error}")).ok();
        Self { mixer, sounds: Sound::ALL.map(Sound::synthesise) }
    }

    pub fn play(&mut self, events: &[Event], listener: &Listener) {
        let Some(mixer) = &mut self.mixer else { return };
        for cue in events.iter().filter_map(|event| cue(event, listener)) {
            let (gain, pan, dullness) =
                cue.source.map_or((1.0, 0.0, 1.0), |(at, reach)| placed(at, reach, listener));
            let gain = gain * listener.volume * listener.volume;
            if gain > 0.003 {
                let sound =
                    self.sounds[cue.sound as usize].volume(Decibels(20.0 * gain.log10())).panning(pan);
                // With every voice busy, one more would not be heard anyway.
                let _ = mixer.play(sound.playback_rate(f64::from(cue.pitch * dullness)));
            }
        }
    }
}

/// Gain, pan and pitch. Two speakers cannot put a sound behind, so there it is deeper and a little louder.
fn placed(at: Vec3, reach: f32, listener: &Listener) -> (f32, f32, f32) {
    let offset = at - listener.position;
    let direction = offset / offset.length().max(2.0);
    let behind = (-direction.dot(listener.aim.forward())).max(0.0);
    let gain = (1.0 + 0.4 * behind) / (1.0 + offset.length_squared() / (reach * reach));
    (gain, 0.85 * direction.dot(listener.aim.right()), 1.0 - 0.12 * behind)
}

/// Rounds off the peaks of the mix, so that it never clips however much happens at once.
struct SoftClip;

impl Effect for SoftClip {
    fn process(&mut self, frames: &mut [Frame], _: f64, _: &kira::info::Info) {
        for frame in frames {
            *frame = Frame::new(frame.left.tanh(), frame.right.tanh()) * 0.95;
        }
    }
}

#[cfg(test)]
mod tests;
