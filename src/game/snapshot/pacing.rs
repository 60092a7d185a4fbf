//! Where a run is in its shape, in terms that need no knowledge of its mode.

use super::run::{HordeView, Stampede};
use crate::game::ticks;
use crate::rules::{HordeRules, Rank};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pacing {
    /// The share of the run's time that has passed. It goes past 1 while the boss lasts.
    pub progress: f32,
    pub stampede: Option<Stampede>,
    pub is_lull: bool,
    pub has_miniboss: bool,
    /// While there is a boss, the index of its phase.
    pub boss_phase: Option<u8>,
    /// By all the players, since the run began.
    pub pops: u32,
}

impl Pacing {
    pub(super) fn of(run: &HordeView, rules: &HordeRules) -> Self {
        let of_rank =
            |rank| run.elites.iter().filter(move |elite| elite.rank(&rules.enemies[elite.kind]) == rank);
        Self {
            progress: run.clock as f32 / ticks(rules.length) as f32,
            stampede: run.stampede,
            is_lull: run.is_lull,
            has_miniboss: of_rank(Rank::Miniboss).next().is_some(),
            boss_phase: of_rank(Rank::Boss).map(|boss| boss.phase).max(),
            pops: run.tally.kills,
        }
    }
}
