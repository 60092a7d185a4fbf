//! Plays a level's own music and placed sounds, each over and over.

use std::sync::Arc;

use kira::Frame;

use super::listener::Listener;
use crate::assets::SoundLoop;
use crate::level::Sounds;

/// Of the placed sounds, only this many of the loudest are heard.
const MAX_PLACED: usize = 12;
/// A gain goes from 0 to 1 in no less than this many seconds, so that nothing clicks.
const FADE: f32 = 0.15;
/// A file is often at full scale, and the game's own music is not.
const MUSIC_GAIN: f32 = 0.4;

/// A loop that should be heard now.
#[derive(Clone)]
pub struct Wanted {
    /// It tells two places that have one file apart.
    place: usize,
    sound: Arc<SoundLoop>,
    /// Left and right.
    gains: [f32; 2],
    is_stereo: bool,
}

impl Wanted {
    pub fn music(sound: &Arc<SoundLoop>, gain: f32) -> Self {
        Self { place: 0, sound: sound.clone(), gains: [MUSIC_GAIN * gain; 2], is_stereo: true }
    }

    /// Each fades evenly to nothing at its radius.
    pub fn placed(sounds: &Sounds, listener: &Listener, gain: f32) -> Vec<Self> {
        let heard = sounds.placed.iter().enumerate().filter_map(|(place, it)| {
            let nearness = 1.0 - it.position.distance(listener.position) / it.radius;
            let pan = listener.spatialise(it.position, it.radius).1;
            let gains = [1.0 - pan, 1.0 + pan].map(|side| gain * nearness * nearness * (side / 2.0).sqrt());
            (nearness > 0.0).then(|| Self { place, sound: it.sound.clone(), gains, is_stereo: false })
        });
        let mut heard = Vec::from_iter(heard);
        heard.sort_by(|a, b| (b.gains[0] + b.gains[1]).total_cmp(&(a.gains[0] + a.gains[1])));
        heard.truncate(MAX_PLACED);
        heard
    }
}

struct Voice {
    wanted: Wanted,
    gains: [f32; 2],
    /// In the sound's own frames.
    position: f64,
}

#[derive(Default)]
pub struct Loops(Vec<Voice>);

impl Loops {
    /// Those that are not among them fade out.
    pub fn want(&mut self, all: Vec<Wanted>) {
        self.0.iter_mut().for_each(|voice| voice.wanted.gains = [0.0; 2]);
        for wanted in all {
            let is_same = |it: &&mut Voice| {
                it.wanted.place == wanted.place && Arc::ptr_eq(&it.wanted.sound, &wanted.sound)
            };
            match self.0.iter_mut().find(is_same) {
                Some(voice) => voice.wanted = wanted,
                None => {
                    // Two places with one file would sound hollow if they were in step.
                    let position = (wanted.place as f64 * 0.382).fract() * wanted.sound.frames.len() as f64;
                    self.0.push(Voice { wanted, gains: [0.0; 2], position });
                }
            }
        }
        self.0.retain(|voice| voice.gains != [0.0; 2] || voice.wanted.gains != [0.0; 2]);
    }

    /// Overwrites `out`. `dt` is the seconds between samples.
    pub fn render(&mut self, out: &mut [Frame], dt: f32) {
        out.fill(Frame::ZERO);
        for Voice { wanted, gains, position } in &mut self.0 {
            let (frames, step) = (&wanted.sound.frames, f64::from(dt) * f64::from(wanted.sound.sample_rate));
            for out in out.iter_mut() {
                let [from, to] =
                    [0, 1].map(|next| frames[(*position as usize + next) % frames.len()].map(f32::from));
                let sides = [0, 1]
                    .map(|side| (from[side] + (to[side] - from[side]) * position.fract() as f32) / 32_768.0);
                let [left, right] = if wanted.is_stereo { sides } else { [(sides[0] + sides[1]) / 2.0; 2] };
                for (gain, wanted) in gains.iter_mut().zip(wanted.gains) {
                    *gain += (wanted - *gain).clamp(-dt / FADE, dt / FADE);
                }
                *out += Frame::new(left * gains[0], right * gains[1]);
                *position = (*position + step) % frames.len() as f64;
            }
        }
    }
}
