//! Which sound each event makes, and where.

use std::sync::Arc;

use glam::Vec3;

use super::Listener;
use crate::assets::SoundClip;
use crate::game::{Event, FlagEvent, ModeView};
use crate::level::Level;
use crate::rules::{Asset, EnemyDef, Sound, Weapons};

/// The definitions that events refer to, which name their sounds.
pub struct Sources<'a> {
    weapons: &'a Weapons,
    enemies: &'a [EnemyDef],
    level: &'a Level,
}

impl<'a> Sources<'a> {
    pub fn new(mode: &ModeView, level: &'a Level) -> Self {
        Self { weapons: mode.weapons(&level.rules), enemies: mode.enemies(&level.rules), level }
    }

    pub(super) fn clip(&self, file: usize) -> Option<&'a Arc<SoundClip>> {
        self.level.rule_files.sound(file)
    }

    /// The sound that a definition names, or `fallback` if its file is missing.
    fn sound_or(&self, sound: Asset<Sound>, fallback: Sound) -> Asset<Sound> {
        match sound {
            Asset::File(file) if self.clip(file).is_none() => Asset::BuiltIn(fallback),
            _ => sound,
        }
    }
}

/// The sound for an event.
pub struct Cue {
    pub sound: Asset<Sound>,
    pub pitch: f32,
    /// Its position, and the distance at which its gain halves. `None` for a non-positional sound.
    pub source: Option<(Vec3, f32)>,
}

pub fn cue(event: &Event, sources: &Sources, listener: &Listener) -> Option<Cue> {
    let me = listener.player;
    let non_positional = |sound| Cue { sound: Asset::BuiltIn(sound), pitch: 1.0, source: None };
    let placed = |sound, position, range| Cue { sound, pitch: 1.0, source: Some((position, range)) };
    let at = |sound, position, range| placed(Asset::BuiltIn(sound), position, range);
    let pitch_of = |height: f32| 1.5 / height.sqrt();
    Some(match *event {
        Event::ShotBurst { at: position } => at(Sound::Tap, position, 8.0),
        Event::BunnyHopped { size, at: position } => Cue {
            pitch: pitch_of(size.nominal_height()),
            ..at(Sound::Hop, position, 4.0 + 2.0 * size.nominal_height())
        },
        Event::BunnyPopped { size, at: position } => {
            Cue { pitch: pitch_of(size.nominal_height()), ..at(Sound::Pop, position, 30.0) }
        }
        Event::BunnyBurrowed { at: position, .. } => Cue { pitch: 0.5, ..at(Sound::Launch, position, 8.0) },
        Event::Jumped { at: position, .. } => at(Sound::Jump, position, 6.0),
        Event::Hurt { victim, .. } if Some(victim) == me => non_positional(Sound::Hurt),
        Event::Hurt { by, .. } if Some(by) == me => non_positional(Sound::Hit),
        Event::Died { victim, .. } if Some(victim) == me => Cue { pitch: 1.5, ..non_positional(Sound::Loss) },
        Event::Died { by, .. } if Some(by) == me => non_positional(Sound::Frag),
        Event::Died { at: position, .. } => Cue { pitch: 0.7, ..at(Sound::Pop, position, 25.0) },
        Event::MatchOver if listener.is_trailing => non_positional(Sound::Loss),
        Event::WaveWon | Event::MatchOver => non_positional(Sound::Win),
        Event::Caught => non_positional(Sound::Loss),
        Event::Fired { weapon, at: position, .. } => {
            let def = &sources.weapons[weapon];
            placed(sources.sound_or(def.sound, Sound::Throw), position, def.sound_range)
        }
        Event::Blasted { at: position, radius: ..3.5, .. } => at(Sound::Thud, position, 16.0),
        Event::Blasted { at: position, radius, .. } => {
            // A wider blast is deeper, and carries further.
            let range = (3.75 * radius).min(20.0);
            Cue { pitch: (2.2 / radius.sqrt()).min(1.0), ..at(Sound::Explosion, position, range) }
        }
        Event::BunnyCalled { kind, at: position } => {
            let def = sources.enemies.get(usize::from(kind.index))?;
            placed(sources.sound_or(def.voice, Sound::Hop), position, 12.0 * def.height)
        }
        Event::Rewarded { who } if Some(who) == me => non_positional(Sound::Reward),
        Event::PickedUp { kind, at: position, .. } => {
            placed(sources.sound_or(sources.level.rules.items[kind].sound, Sound::Reward), position, 12.0)
        }
        Event::Flag { team, what, .. } => non_positional(flag_sound(what, listener.team == Some(team))),
        Event::Teleported { to, .. } => at(Sound::Teleport, to, 14.0),
        Event::Hurt { .. } | Event::Spawned { .. } | Event::Rewarded { .. } | Event::Beam { .. } => {
            return None;
        }
        _ => return None,
    })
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
