//! Which sound each event makes, and where.

use std::sync::Arc;

use glam::Vec3;

use super::effects;
use super::listener::Listener;
use super::mixer::Bus;
use crate::assets::SoundClip;
use crate::game::{EliteEvent, Event, FlagEvent, ModeView, MoverEvent};
use crate::level::Level;
use crate::rules::{
    Asset, AttackDef, AttackId, AttackKind, EnemyDef, EnemyId, Rank, Sound, UpgradeDef, Weapons,
};

/// Metres at which a warning is half as loud. An attacker may be far from where it strikes.
const WARNING_RANGE: f32 = 90.0;
const HORN_RANGE: f32 = 400.0;

/// The definitions that events refer to, which name their sounds.
pub struct Sources<'a> {
    weapons: &'a Weapons,
    enemies: &'a [EnemyDef],
    upgrades: &'a [UpgradeDef],
    attacks: &'a [AttackDef],
    level: &'a Level,
}

impl<'a> Sources<'a> {
    pub fn new(mode: &ModeView, level: &'a Level) -> Self {
        let rules = &level.rules;
        Self {
            weapons: mode.weapons(rules),
            enemies: mode.enemies(rules),
            upgrades: mode.info().upgrades.map_or(&[], |upgrades| upgrades(rules).entries()),
            attacks: mode.attacks(rules),
            level,
        }
    }

    pub fn clip(&self, file: usize) -> Option<&'a Arc<SoundClip>> {
        self.level.rule_files.sound(file)
    }

    pub fn seconds(&self, sound: Asset<Sound>) -> f32 {
        match sound {
            Asset::BuiltIn(sound) => effects::length(sound),
            Asset::File(file) => self.clip(file).map_or(0.0, |clip| clip.seconds()),
        }
    }

    pub fn attack(&self, id: AttackId) -> Option<&'a AttackDef> {
        self.attacks.get(usize::from(id.index))
    }

    pub fn enemy(&self, kind: EnemyId) -> Option<&'a EnemyDef> {
        self.enemies.get(usize::from(kind.index))
    }
}

#[derive(Clone, Copy)]
pub struct Cue {
    pub sound: Asset<Sound>,
    pub bus: Bus,
    pub gain: f32,
    pub pitch: f32,
    /// From -1 at the left to 1 at the right, for a sound that has no source.
    pub pan: f32,
    /// In seconds.
    pub delay: f32,
    /// Its position, and the distance at which its gain halves. `None` for a non-positional sound.
    pub source: Option<(Vec3, f32)>,
}

impl Cue {
    pub fn new(sound: Sound) -> Self {
        let sound = Asset::BuiltIn(sound);
        Self { sound, bus: Bus::Interface, gain: 1.0, pitch: 1.0, pan: 0.0, delay: 0.0, source: None }
    }

    pub fn placed(sound: Sound, position: Vec3, range: f32) -> Self {
        Self { bus: Bus::World, source: Some((position, range)), ..Self::new(sound) }
    }

    fn alert(self) -> Self {
        Self { bus: Bus::Alert, ..self }
    }

    /// A definition's own sound takes the place of this one, unless its file is missing.
    fn or_named(self, named: impl Into<Option<Asset<Sound>>>, sources: &Sources) -> Self {
        match named.into() {
            Some(Asset::File(file)) if sources.clip(file).is_none() => self,
            named => Self { sound: named.unwrap_or(self.sound), ..self },
        }
    }
}

pub fn cues(event: &Event, sources: &Sources, listener: &Listener) -> impl Iterator<Item = Cue> + use<> {
    [effect(event, sources, listener), voice(event, sources)].into_iter().flatten()
}

fn effect(event: &Event, sources: &Sources, listener: &Listener) -> Option<Cue> {
    let me = listener.player;
    let pitch_of = |height: f32| 1.5 / height.sqrt();
    Some(match *event {
        Event::Mover { what: MoverEvent::Pressed, at } => {
            Cue { pitch: 1.6, gain: 2.0, ..Cue::placed(Sound::Tap, at, 14.0) }
        }
        Event::Mover { what: MoverEvent::Started, at } => {
            Cue { pitch: 1.8, gain: 1.5, ..Cue::placed(Sound::Rumble, at, 12.0) }
        }
        Event::Mover { what: MoverEvent::Stopped, at } => {
            Cue { pitch: 0.7, gain: 0.5, ..Cue::placed(Sound::Thud, at, 12.0) }
        }
        Event::ShotBurst { at } => Cue::placed(Sound::Tap, at, 8.0),
        Event::BunnyHopped { size, at } => Cue {
            pitch: pitch_of(size.nominal_height()),
            ..Cue::placed(Sound::Hop, at, 4.0 + 2.0 * size.nominal_height())
        },
        Event::BunnyPopped { size, at } => {
            Cue { pitch: pitch_of(size.nominal_height()), ..Cue::placed(Sound::Pop, at, 30.0) }
        }
        Event::BunnyBurrowed { at, .. } => Cue { pitch: 0.5, ..Cue::placed(Sound::Launch, at, 8.0) },
        Event::Jumped { at, .. } => Cue::placed(Sound::Jump, at, 6.0),
        Event::Hurt { victim, .. } if Some(victim) == me => Cue::new(Sound::Hurt),
        Event::Hurt { by, .. } if Some(by) == me => Cue::new(Sound::Hit),
        Event::Died { victim, .. } if Some(victim) == me => Cue { pitch: 1.5, ..Cue::new(Sound::Loss) },
        Event::Died { by, .. } if Some(by) == me => Cue::new(Sound::Frag),
        Event::Died { at, .. } => Cue { pitch: 0.7, ..Cue::placed(Sound::Pop, at, 25.0) },
        Event::MatchOver if listener.is_trailing => Cue::new(Sound::Loss).alert(),
        Event::WaveWon | Event::MatchOver => Cue::new(Sound::Win).alert(),
        Event::Caught => Cue::new(Sound::Loss).alert(),
        Event::Fired { weapon, at, .. } => {
            let def = &sources.weapons[weapon];
            Cue::placed(Sound::Throw, at, def.sound_range).or_named(def.sound, sources)
        }
        Event::Blasted { at, radius: ..3.5, .. } => Cue::placed(Sound::Thud, at, 16.0),
        Event::Blasted { at, radius, .. } => {
            // A wider blast is deeper, and carries further.
            let range = (3.75 * radius).min(20.0);
            Cue { pitch: (2.2 / radius.sqrt()).min(1.0), ..Cue::placed(Sound::Explosion, at, range) }
        }
        Event::Rewarded { who } if Some(who) == me => Cue::new(Sound::LevelUp),
        Event::Upgraded { who, upgrade } if Some(who) == me => {
            match sources.upgrades.get(usize::from(upgrade.index))?.evolution() {
                Some(_) => Cue::new(Sound::Evolve).alert(),
                None => Cue::new(Sound::Card),
            }
        }
        Event::Gathered { who } if Some(who) == me => Cue::new(Sound::Carrot),
        Event::PickedUp { kind, at, .. } => {
            Cue::placed(Sound::Reward, at, 12.0).or_named(sources.level.rules.items[kind].sound, sources)
        }
        Event::Flag { team, what, .. } => Cue::new(flag_sound(what, listener.team == Some(team))),
        Event::Teleported { to, .. } => Cue::placed(Sound::Teleport, to, 14.0),
        Event::Announced { .. } => Cue::new(Sound::Announce).alert(),
        Event::StampedeCalled { at } => Cue::placed(Sound::Horn, at, HORN_RANGE).alert(),
        Event::Elite { kind, what, at } => elite_effect(what, sources.enemy(kind)?, at)?,
        Event::EliteHit { by, is_weak_point: true, .. } if Some(by) == me => Cue::new(Sound::WeakPoint),
        Event::EliteHit { by, at, .. } if Some(by) == me => {
            Cue { pitch: 0.8, ..Cue::placed(Sound::Tap, at, 60.0) }
        }
        Event::Telegraphed { attack, at } => {
            let def = sources.attack(attack)?;
            Cue::placed(attack_sounds(def.kind).0, at, WARNING_RANGE).alert().or_named(def.sound, sources)
        }
        Event::Struck { attack, at } => {
            let def = sources.attack(attack)?;
            // A lane or a ring is heard from where it begins, which may be far from whoever it will reach.
            let range = match def.kind {
                AttackKind::Charge | AttackKind::Beam | AttackKind::Shockwave => def.range,
                _ => 18.0 + 3.0 * def.radius,
            };
            let strike = Cue::placed(attack_sounds(def.kind).1, at, range);
            Cue { bus: Bus::Interface, ..strike.or_named(def.strike_sound, sources) }
        }
        Event::Hurt { .. }
        | Event::Spawned { .. }
        | Event::Rewarded { .. }
        | Event::Beam { .. }
        | Event::BunnyCalled { .. }
        | Event::Upgraded { .. }
        | Event::Gathered { .. }
        | Event::EliteHit { .. } => return None,
    })
}

/// An elite cries out at whatever happens to it.
fn voice(event: &Event, sources: &Sources) -> Option<Cue> {
    let (kind, at, what) = match *event {
        Event::BunnyCalled { kind, at } => (kind, at, None),
        Event::Elite { kind, what, at } => (kind, at, Some(what)),
        _ => return None,
    };
    let def = sources.enemy(kind)?;
    let call = Cue::placed(Sound::Hop, at, 12.0 * def.height).or_named(def.voice, sources);
    Some(match what {
        Some(EliteEvent::Destroyed) => Cue { pitch: 0.7, gain: 0.7, ..call },
        Some(_) if def.rank != Rank::Warren => call.alert(),
        _ => call,
    })
}

fn elite_effect(what: EliteEvent, def: &EnemyDef, at: Vec3) -> Option<Cue> {
    let placed = |sound| Cue::placed(sound, at, 60.0 + 6.0 * def.height);
    Some(match what {
        EliteEvent::Arrived => return None,
        EliteEvent::Grew => Cue { gain: 0.7, ..placed(Sound::Grow) },
        EliteEvent::NewPhase => placed(Sound::Phase).alert(),
        EliteEvent::Enraged => placed(Sound::Fury).alert(),
        EliteEvent::Destroyed => placed(Sound::Collapse).alert(),
    })
}

/// The warning and the strike of an attack that names none.
fn attack_sounds(kind: AttackKind) -> (Sound, Sound) {
    match kind {
        AttackKind::Barrage => (Sound::Incoming, Sound::Splat),
        AttackKind::Leap => (Sound::Spring, Sound::Slam),
        AttackKind::Tunnel => (Sound::Tremor, Sound::Erupt),
        AttackKind::Charge => (Sound::Klaxon, Sound::Rush),
        AttackKind::Beam => (Sound::Hum, Sound::Sear),
        AttackKind::Shockwave => (Sound::Countdown, Sound::Shockwave),
        AttackKind::Call => (Sound::Bugle, Sound::Scamper),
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
