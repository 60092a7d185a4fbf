//! Render interpolation: two consecutive snapshots, and the blend factor between them.

use super::{Outcome, PlayerView, Snapshot, TICK};
use crate::level::Level;

#[derive(Clone, Copy)]
pub struct Interpolation<'a> {
    pub previous: &'a Snapshot,
    pub current: &'a Snapshot,
    /// 0 at `previous` and 1 at `current`.
    pub blend: f32,
}

impl Interpolation<'_> {
    fn span(self) -> f32 {
        self.current.tick.saturating_sub(self.previous.tick) as f32 * TICK
    }

    /// Seconds before `current`. Projectiles and bunnies are drawn that far back along their velocity.
    pub fn seconds_behind(self) -> f32 {
        if self.current.outcome == Outcome::Playing { (1.0 - self.blend) * self.span() } else { 0.0 }
    }

    /// Ticks before `current`, for a crowd. It lives on after the end, and stands still while a guest waits.
    pub fn crowd_lag(self) -> f32 {
        let tick = |snapshot: &Snapshot| snapshot.crowd().map_or(0, |crowd| crowd.tick);
        (1.0 - self.blend) * tick(self.current).saturating_sub(tick(self.previous)) as f32
    }

    /// The game's time, for animations.
    pub fn seconds(self) -> f64 {
        f64::from(self.current.tick) * f64::from(TICK) - f64::from(self.seconds_behind())
    }

    /// A copy of the level, with its movers between the two snapshots.
    pub fn placed(self, level: &Level) -> Level {
        level.with_movers_at(|mover| {
            let [from, to] = [self.previous, self.current].map(|it| it.movers.offset(mover, level));
            Some(from.lerp(to, self.blend))
        })
    }

    /// Interpolates each player, except across a teleport such as a respawn.
    pub fn players(self) -> impl Iterator<Item = PlayerView> {
        self.current.players.iter().map(move |now| {
            let moved = |before: &&PlayerView| {
                let speed = before.velocity.length().max(now.velocity.length()) + 40.0;
                before.is_alive() && before.position.distance(now.position) <= speed * self.span()
            };
            self.previous.player(now.id).filter(moved).map_or(*now, |before| PlayerView {
                position: before.position.lerp(now.position, self.blend),
                aim: before.aim.lerp(now.aim, self.blend),
                ..*now
            })
        })
    }
}
