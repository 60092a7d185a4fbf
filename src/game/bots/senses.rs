//! What a bot knows of its enemies: only what it has seen or heard, and that a little late.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::{Event, PlayerView, Snapshot, TICK, ticks};
use crate::level::Level;

/// The cosine of half the field of view.
const FIELD_OF_VIEW: f32 = 0.35;
/// Metres within which a thing is noticed on any side.
const WITHIN_TOUCH: f32 = 2.0;
/// Metres within which footsteps, jumps and launches are heard.
const FOOTSTEPS: f32 = 7.0;
const JUMPS: f32 = 20.0;
const LAUNCHES: f32 = 80.0;
/// Ticks between looks around for a nearer enemy.
const GLANCE: u32 = 10;

#[derive(Default)]
pub struct Senses {
    /// The enemy as seen on each of the last ticks, oldest first.
    sightings: VecDeque<Option<PlayerView>>,
    /// Where an enemy was last seen or heard.
    pub clue: Option<Vec3>,
}

pub fn can_see(me: &PlayerView, point: Vec3, level: &Level) -> bool {
    let eye = level.body.eye_at(me.position);
    let (direction, distance) = (point - eye).normalize_and_length();
    (distance < WITHIN_TOUCH || direction.dot(me.aim.direction()) > FIELD_OF_VIEW)
        && level.collision.is_clear(eye, point)
}

impl Senses {
    pub fn update(
        &mut self,
        me: &PlayerView,
        snapshot: &Snapshot,
        events: &[Event],
        level: &Level,
        reaction: f32,
    ) {
        let distance = |enemy: &&PlayerView| enemy.position.distance(me.position);
        let is_visible = |enemy: &&PlayerView| {
            let parts = [0.9, 0.4].map(|share| enemy.position + Vec3::Y * (share * level.body.height));
            enemy.id != me.id && enemy.is_alive() && parts.iter().any(|&part| can_see(me, part, level))
        };
        let followed = self.sightings.back().copied().flatten().and_then(|last| snapshot.player(last.id));
        let mut seen = followed.filter(is_visible);
        if (snapshot.tick + u32::from(me.id)).is_multiple_of(GLANCE) {
            let bar = seen.as_ref().map_or(f32::INFINITY, |enemy| 0.6 * distance(enemy));
            let nearer = snapshot.players.iter().filter(|enemy| distance(enemy) < bar).filter(is_visible);
            seen = nearer.min_by(|a, b| distance(a).total_cmp(&distance(b))).or(seen);
        }
        self.sightings.push_back(seen.copied());
        if self.sightings.len() > ticks(reaction) as usize {
            self.sightings.pop_front();
        }

        let within = |range: f32, at: Vec3| (at.distance(me.position) < range).then_some(at);
        let noise = events.iter().find_map(|event| match *event {
            Event::RocketFired { by, at } if by != me.id => within(LAUNCHES, at - Vec3::Y * level.body.eye),
            Event::Jumped { who, at } if who != me.id => within(JUMPS, at),
            _ => None,
        });
        let mut runners =
            snapshot.players.iter().filter(|p| p.id != me.id && p.is_alive() && p.velocity.length() > 3.0);
        let steps = runners.find_map(|runner| within(FOOTSTEPS, runner.position));
        self.clue = seen.map(|enemy| enemy.position).or(steps).or(noise).or(self.clue);
        if events.iter().any(
            |event| matches!(*event, Event::Died { victim, .. } if followed.is_some_and(|f| f.id == victim)),
        ) {
            *self = Self::default();
        }
    }

    /// The enemy as it was a reaction time ago, carried forward to now along the ground.
    pub fn enemy(&self) -> Option<PlayerView> {
        let then = self.sightings.front().copied()??;
        let now = self.sightings.back().copied()??;
        let carried = then.position + then.velocity * (self.sightings.len() as f32 * TICK);
        // The eye keeps track of where a thing is better than of where it is going.
        let position = carried.lerp(now.position, 0.5).with_y(now.position.y);
        (then.id == now.id).then_some(PlayerView {
            position,
            velocity: then.velocity.with_y(now.velocity.y),
            ..now
        })
    }
}
