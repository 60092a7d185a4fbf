//! A bot's perception: it knows only the enemies that it has seen or heard, delayed by its reaction time.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::{Event, PlayerView, Snapshot, TICK, ticks};
use crate::level::Level;

const HALF_FOV_COSINE: f32 = 0.35;
/// Metres within which something is noticed outside the field of view.
const ALL_ROUND_RANGE: f32 = 2.0;
/// Metres within which footsteps, jumps and launches are heard.
const FOOTSTEP_RANGE: f32 = 7.0;
const JUMP_RANGE: f32 = 20.0;
const LAUNCH_RANGE: f32 = 80.0;
/// Ticks between scans for a nearer enemy.
const SCAN_INTERVAL: u32 = 10;

#[derive(Default)]
pub struct Perception {
    /// The enemy as seen on each of the last ticks, oldest first.
    sightings: VecDeque<Option<PlayerView>>,
    /// Where an enemy was last seen or heard.
    pub last_known: Option<Vec3>,
}

pub fn can_see(me: &PlayerView, point: Vec3, level: &Level) -> bool {
    let eye = level.body.eye_at(me.position);
    let (direction, distance) = (point - eye).normalize_and_length();
    (distance < ALL_ROUND_RANGE || direction.dot(me.aim.direction()) > HALF_FOV_COSINE)
        && level.collision.is_clear(eye, point)
}

impl Perception {
    pub fn update(
        &mut self,
        me: &PlayerView,
        snapshot: &Snapshot,
        events: &[Event],
        level: &Level,
        reaction_time: f32,
    ) {
        let distance = |enemy: &&PlayerView| enemy.position.distance(me.position);
        let is_visible = |enemy: &&PlayerView| {
            let points = [0.9, 0.4].map(|fraction| enemy.position + Vec3::Y * (fraction * level.body.height));
            enemy.is_enemy_of(me) && enemy.is_alive() && points.iter().any(|&point| can_see(me, point, level))
        };
        let tracked = self.sightings.back().copied().flatten().and_then(|last| snapshot.player(last.id));
        let mut seen = tracked.filter(is_visible);
        if (snapshot.tick + u32::from(me.id)).is_multiple_of(SCAN_INTERVAL) {
            let threshold = seen.as_ref().map_or(f32::INFINITY, |enemy| 0.6 * distance(enemy));
            let nearer =
                snapshot.players.iter().filter(|enemy| distance(enemy) < threshold).filter(is_visible);
            seen = nearer.min_by(|a, b| distance(a).total_cmp(&distance(b))).or(seen);
        }
        self.sightings.push_back(seen.copied());
        if self.sightings.len() > ticks(reaction_time) as usize {
            self.sightings.pop_front();
        }

        let within = |range: f32, at: Vec3| (at.distance(me.position) < range).then_some(at);
        let is_enemy = |id| id != me.id && snapshot.player(id).is_none_or(|other| other.is_enemy_of(me));
        let noise = events.iter().find_map(|event| match *event {
            Event::Fired { by, at, .. } if is_enemy(by) => {
                within(LAUNCH_RANGE, at - Vec3::Y * level.body.eye)
            }
            Event::Jumped { who, at } if is_enemy(who) => within(JUMP_RANGE, at),
            _ => None,
        });
        let mut runners = snapshot
            .players
            .iter()
            .filter(|p| p.is_enemy_of(me) && p.is_alive() && p.velocity.length() > 3.0);
        let steps = runners.find_map(|runner| within(FOOTSTEP_RANGE, runner.position));
        self.last_known = seen.map(|enemy| enemy.position).or(steps).or(noise).or(self.last_known);
        if events.iter().any(
            |event| matches!(*event, Event::Died { victim, .. } if tracked.is_some_and(|f| f.id == victim)),
        ) {
            *self = Self::default();
        }
    }

    /// The enemy as seen one reaction time ago, extrapolated horizontally to now.
    pub fn enemy(&self) -> Option<PlayerView> {
        let then = self.sightings.front().copied()??;
        let now = self.sightings.back().copied()??;
        let extrapolated = then.position + then.velocity * (self.sightings.len() as f32 * TICK);
        // People judge position better than velocity, so blend halfway to the true position.
        let position = extrapolated.lerp(now.position, 0.5).with_y(now.position.y);
        (then.id == now.id).then_some(PlayerView {
            position,
            velocity: then.velocity.with_y(now.velocity.y),
            ..now
        })
    }
}
