//! Which sound an event makes, and where.

use glam::Vec3;

use super::Listener;
use super::synth::Sound;
use crate::game::Event;

pub struct Cue {
    pub sound: Sound,
    pub pitch: f32,
    /// Where it is, and the metres at which it is half as loud. A sound with no source is in the head.
    pub source: Option<(Vec3, f32)>,
}

pub fn cue(event: &Event, listener: &Listener) -> Option<Cue> {
    let me = listener.player;
    let inner = |sound| Cue { sound, pitch: 1.0, source: None };
    let at = |sound, place, reach| Cue { sound, pitch: 1.0, source: Some((place, reach)) };
    let pitch_of = |height: f32| 1.5 / height.sqrt();
    Some(match *event {
        Event::BallThrown => inner(Sound::Throw),
        Event::BallBurst { at: place } => at(Sound::Tap, place, 8.0),
        Event::BunnyHopped { size, at: place } => {
            Cue { pitch: pitch_of(size.height()), ..at(Sound::Hop, place, 4.0 + 2.0 * size.height()) }
        }
        Event::BunnyPopped { size, at: place } => {
            Cue { pitch: pitch_of(size.height()), ..at(Sound::Pop, place, 30.0) }
        }
        Event::BunnyBurrowed { at: place, .. } => Cue { pitch: 0.5, ..at(Sound::Launch, place, 8.0) },
        Event::Jumped { at: place, .. } => at(Sound::Jump, place, 6.0),
        Event::RocketFired { at: place, .. } => at(Sound::Launch, place, 12.0),
        Event::Exploded { at: place } => at(Sound::Explosion, place, 14.0),
        Event::Hurt { victim, .. } if Some(victim) == me => inner(Sound::Wound),
        Event::Hurt { by, .. } if Some(by) == me => inner(Sound::Hit),
        Event::Died { victim, .. } if Some(victim) == me => Cue { pitch: 1.5, ..inner(Sound::Loss) },
        Event::Died { at: place, .. } => Cue { pitch: 0.7, ..at(Sound::Pop, place, 25.0) },
        Event::MatchOver if listener.is_trailing => inner(Sound::Loss),
        Event::WaveWon | Event::MatchOver => inner(Sound::Win),
        Event::Caught => inner(Sound::Loss),
        Event::Hurt { .. } | Event::Spawned { .. } => return None,
    })
}
