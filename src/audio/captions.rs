//! The words for the sounds that warn, for those who cannot hear them.

use glam::Vec3;

use super::cues::{Sources, cues};
use super::listener::Listener;
use crate::game::{EliteEvent, Event, Snapshot};
use crate::level::Level;
use crate::rules::AttackKind;

/// A sound is captioned while it has this share of its full gain.
const MIN_GAIN: f32 = 0.2;
/// A shot from within this many metres is the listener's own.
const OWN_SHOT: f32 = 2.0;

/// The text and the source of each warning that the listener could hear, whatever the volume is set to.
pub fn captions(
    events: &[Event],
    snapshot: &Snapshot,
    level: &Level,
    listener: &Listener,
) -> Vec<(String, Vec3)> {
    let sources = Sources::new(&snapshot.mode, level);
    let caption = |event: &Event| {
        let (source, range) = cues(event, &sources, listener).find_map(|cue| cue.source)?;
        let text = match *event {
            Event::Fired { .. }
                if snapshot.mode.info().has_matches && source.distance(listener.position) > OWN_SHOT =>
            {
                "Gunfire".to_owned()
            }
            _ => words(event, &sources)?,
        };
        let (gain, ..) = listener.spatialise(source, range);
        (gain > MIN_GAIN).then_some((text, source))
    };
    events.iter().filter_map(caption).collect()
}

fn words(event: &Event, sources: &Sources) -> Option<String> {
    Some(match *event {
        Event::StampedeCalled { .. } => "Stampede horn".to_owned(),
        Event::BunnyHopped { .. } => "Hopping".to_owned(),
        Event::BunnyBurrowed { .. } => "Burrowing".to_owned(),
        Event::BunnyCalled { kind, .. } => sources.enemy(kind)?.title.to_string(),
        Event::Elite { kind, what, .. } => {
            let verb = match what {
                EliteEvent::Arrived => "arrives",
                EliteEvent::Grew => "grows",
                EliteEvent::NewPhase => "roars",
                EliteEvent::Enraged => "is enraged",
                EliteEvent::Destroyed => "falls",
            };
            format!("{} {verb}", sources.enemy(kind)?.title)
        }
        Event::Telegraphed { attack, .. } => match sources.attack(attack)?.kind {
            AttackKind::Barrage => "Barrage incoming",
            AttackKind::Leap => "Leap",
            AttackKind::Tunnel => "Tunnelling",
            AttackKind::Charge => "Charge",
            AttackKind::Beam => "Beam charging",
            AttackKind::Shockwave => "Shockwave coming",
            AttackKind::Call => "Call for help",
        }
        .to_owned(),
        _ => return None,
    })
}
