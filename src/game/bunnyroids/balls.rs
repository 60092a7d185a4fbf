//! The balls: thrown from the eye, and swept against the level and the herd.

use glam::Vec3;
use serde::Serialize;

use super::{BallView, Bunnyroids, TUNING};
use crate::game::{Buttons, Command, Event, LoadedLevel, TICK, ticks};
use crate::geom::Ray;

#[derive(Clone, Copy, Serialize)]
pub struct Ball {
    pub position: Vec3,
    pub velocity: Vec3,
    pub ticks_left: u32,
}

impl Ball {
    pub fn view(&self) -> BallView {
        BallView { position: self.position, velocity: self.velocity }
    }
}

impl Bunnyroids {
    pub(super) fn throw(&mut self, command: Command, loaded: &LoadedLevel, events: &mut Vec<Event>) {
        self.cooldown = self.cooldown.saturating_sub(1);
        if command.holds(Buttons::FIRE) && self.cooldown == 0 {
            self.cooldown = ticks(if self.swarm.is_some() { TUNING.swarm_cooldown } else { TUNING.cooldown });
            self.tally.shots += 1;
            self.balls.push(Ball {
                position: loaded.level.body.eye_at(self.player.body.position),
                velocity: self.player.aim.direction() * TUNING.ball_speed,
                ticks_left: ticks(TUNING.ball_life),
            });
            events.push(Event::BallThrown);
        }
    }

    /// Returns the bunnies that were hit.
    pub(super) fn move_balls(&mut self, loaded: &LoadedLevel, events: &mut Vec<Event>) -> Vec<usize> {
        let mut popped = Vec::new();
        let mut balls = std::mem::take(&mut self.balls);
        balls.retain_mut(|ball| {
            let path = Ray { from: ball.position, delta: ball.velocity * TICK };
            let wall = loaded.level.collision.cast(path);
            let hits = self.near(path.bounds()).filter(|i| !popped.contains(i));
            let hits = hits.filter_map(|i| Some((i, self.shape.ball_hit(&self.herd[i], path)?)));
            let first = hits.min_by(|a, b| a.1.total_cmp(&b.1));
            match (first, wall) {
                (Some((bunny, fraction)), _) if wall.is_none_or(|wall| fraction <= wall.fraction) => {
                    popped.push(bunny)
                }
                (_, Some(wall)) => {
                    events.push(Event::BallBurst { at: wall.at + wall.normal * TUNING.ball_radius })
                }
                _ => {
                    (ball.position, ball.ticks_left) = (path.at(1.0), ball.ticks_left - 1);
                    return ball.ticks_left > 0;
                }
            }
            false
        });
        self.balls = balls;
        popped
    }
}
