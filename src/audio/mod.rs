//! Turns events into sound, spatialised around the listener.

mod ambience;
mod output;
mod score;
mod synth;

use std::time::Duration;

pub use ambience::Ambience;
use ambience::{Loops, decibels};
use glam::Vec3;
use kira::backend::DefaultBackend;
use kira::sound::static_sound::StaticSoundData;
use output::{Driver, Output};
use synth::Sound;

use crate::game::crowd::Kind;
use crate::game::{Event, FlagEvent, ItemKind, PlayerId, PlayerView, Random, TICK, Team, Weapon};
use crate::geom::Aim;

/// More of one sound in a tick would add only loudness, and take the voices of the rest.
const MAX_ALIKE: usize = 2;
/// Each effect's pitch varies by up to this fraction, so that no two in a row are the same.
const PITCH_VARIATION: f32 = 0.07;
/// In metres.
const STRIDE: f32 = 2.6;

#[derive(Clone, Copy)]
pub struct Listener {
    pub position: Vec3,
    pub aim: Aim,
    pub player: Option<PlayerId>,
    pub team: Option<Team>,
    /// Whether the end of a match would be a defeat.
    pub is_trailing: bool,
    /// From 0 to 1.
    pub volume: f32,
    pub music: f32,
}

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
            sounds: Sound::ALL.map(Sound::synthesise),
            loops: Loops::default(),
            random: Random::new(0, 0),
            walked: 0.0,
        }
    }

    /// Call it once a tick.
    pub fn play(&mut self, events: &[Event], listener: &Listener) {
        let mut counts = [0; Sound::ALL.len()];
        for cue in events.iter().filter_map(|event| cue(event, listener)) {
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
            let (gain, pan, pitch) = spatialise(at, range, listener);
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

/// The sound for an event.
struct Cue {
    sound: Sound,
    pitch: f32,
    /// Its position, and the distance at which its gain halves. `None` for a non-positional sound.
    source: Option<(Vec3, f32)>,
}

fn cue(event: &Event, listener: &Listener) -> Option<Cue> {
    let me = listener.player;
    let non_positional = |sound| Cue { sound, pitch: 1.0, source: None };
    let at = |sound, position, range| Cue { sound, pitch: 1.0, source: Some((position, range)) };
    let pitch_of = |height: f32| 1.5 / height.sqrt();
    Some(match *event {
        Event::BallThrown => non_positional(Sound::Throw),
        Event::BallBurst { at: position } => at(Sound::Tap, position, 8.0),
        Event::BunnyHopped { size, at: position } => {
            Cue { pitch: pitch_of(size.height()), ..at(Sound::Hop, position, 4.0 + 2.0 * size.height()) }
        }
        Event::BunnyPopped { size, at: position } => {
            Cue { pitch: pitch_of(size.height()), ..at(Sound::Pop, position, 30.0) }
        }
        Event::BunnyBurrowed { at: position, .. } => Cue { pitch: 0.5, ..at(Sound::Launch, position, 8.0) },
        Event::Jumped { at: position, .. } => at(Sound::Jump, position, 6.0),
        Event::RocketFired { at: position, .. } => at(Sound::Launch, position, 12.0),
        Event::Exploded { at: position } => at(Sound::Explosion, position, 14.0),
        Event::Hurt { victim, .. } if Some(victim) == me => non_positional(Sound::Hurt),
        Event::Hurt { by, .. } if Some(by) == me => non_positional(Sound::Hit),
        Event::Died { victim, .. } if Some(victim) == me => Cue { pitch: 1.5, ..non_positional(Sound::Loss) },
        Event::Died { by, .. } if Some(by) == me => non_positional(Sound::Frag),
        Event::Died { at: position, .. } => Cue { pitch: 0.7, ..at(Sound::Pop, position, 25.0) },
        Event::MatchOver if listener.is_trailing => non_positional(Sound::Loss),
        Event::WaveWon | Event::MatchOver => non_positional(Sound::Win),
        Event::Caught => non_positional(Sound::Loss),
        Event::WeaponFired { weapon, at: position, .. } => match weapon {
            Weapon::Ball => at(Sound::Throw, position, 5.0),
            Weapon::Rocket => at(Sound::Launch, position, 12.0),
            Weapon::Rail => at(Sound::Rail, position, 20.0),
            Weapon::Grenade => at(Sound::Lob, position, 10.0),
        },
        Event::Blasted { at: position, radius: ..3.5 } => at(Sound::Thud, position, 16.0),
        Event::Blasted { at: position, radius } => {
            Cue { pitch: 2.2 / radius.sqrt(), ..at(Sound::Explosion, position, 20.0) }
        }
        Event::BunnyCalled { kind, at: position } => at(voice_of(kind), position, 12.0 * kind.height()),
        Event::Rewarded { who } if Some(who) == me => non_positional(Sound::Reward),
        Event::PickedUp { kind, at: position, .. } => at(sound_of(kind), position, 12.0),
        Event::Flag { team, what, .. } => non_positional(flag_sound(what, listener.team == Some(team))),
        Event::Teleported { to, .. } => at(Sound::Teleport, to, 14.0),
        Event::Hurt { .. } | Event::Spawned { .. } | Event::Rewarded { .. } | Event::Railed { .. } => {
            return None;
        }
    })
}

fn sound_of(kind: ItemKind) -> Sound {
    match kind {
        ItemKind::Health => Sound::Heal,
        ItemKind::Megahealth => Sound::Surge,
        ItemKind::Armour => Sound::Buckle,
        ItemKind::Rail => Sound::Charge,
        ItemKind::Grenades => Sound::Rattle,
    }
}

fn flag_sound(what: FlagEvent, is_own: bool) -> Sound {
    match (what, is_own) {
        (FlagEvent::Taken, true) => Sound::Alarm,
        (FlagEvent::Captured, true) => Sound::Loss,
        (FlagEvent::Captured, false) => Sound::Fanfare,
        (FlagEvent::Taken, false) | (FlagEvent::Returned, true) => Sound::Reward,
        (FlagEvent::Dropped, _) | (FlagEvent::Returned, false) => Sound::Clank,
    }
}

fn voice_of(kind: Kind) -> Sound {
    match kind {
        Kind::Small | Kind::Medium | Kind::Large => Sound::Hop,
        Kind::Sprinter => Sound::Whistle,
        Kind::Armoured => Sound::Clank,
        Kind::Burrower => Sound::Scrape,
        Kind::Burster => Sound::Fizz,
        Kind::Breeder => Sound::Coo,
        Kind::Giant | Kind::Boss => Sound::Roar,
    }
}

/// Returns gain, pan and pitch. Stereo cannot place a sound behind, so those are lower and slightly louder.
fn spatialise(at: Vec3, range: f32, listener: &Listener) -> (f32, f32, f32) {
    let offset = at - listener.position;
    let direction = offset / offset.length().max(2.0);
    let behind = (-direction.dot(listener.aim.forward())).max(0.0);
    let gain = (1.0 + 0.4 * behind) / (1.0 + offset.length_squared() / (range * range));
    (gain, 0.85 * direction.dot(listener.aim.right()), 1.0 - 0.12 * behind)
}

#[cfg(test)]
mod tests;
