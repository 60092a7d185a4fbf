//! What a snapshot shows of Bunnyroids.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

use crate::game::{Bunny, Size};
use crate::geom::{Agent, CrowdTiles};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveView {
    pub tally: Tally,
    /// The time played in all waves so far.
    pub ticks: u32,
    pub bunnies: Arc<Vec<Bunny>>,
    /// With one, `bunnies` is empty.
    pub swarm: Option<CrowdTiles>,
    /// The index of the bunny of a wave that caught the player.
    pub caught_by: Option<u32>,
}

impl WaveView {
    pub fn count(&self, size: Size) -> usize {
        let in_swarm = self.swarm.as_ref().filter(|_| size == Size::Small).map_or(0, |swarm| swarm.count);
        self.bunnies.iter().filter(|bunny| bunny.size == size).count() + in_swarm as usize
    }

    /// All of a wave, or the `count` of a swarm that are nearest to a point and within `range`.
    pub fn around(&self, point: Vec3, range: f32, count: usize) -> Cow<'_, [Bunny]> {
        let Some(swarm) = &self.swarm else { return Cow::Borrowed(&self.bunnies) };
        let bunny = |it: &Agent| Bunny {
            position: it.position_at(swarm.tick),
            velocity: it.velocity().xz(),
            facing: it.facing(),
            hop: 0,
            coat: it.seed.into(),
            size: Size::Small,
            age: it.age,
            hidden_seconds: 0,
            uses_player_shape: false,
        };
        swarm.nearest(point, range, count, |_| true).into_iter().map(bunny).collect()
    }

    /// The bunny that caught the player, who is at `feet`.
    pub fn catcher(&self, feet: Vec3) -> Option<Bunny> {
        let index = self.caught_by.or(self.swarm.as_ref().map(|_| 0))?;
        self.around(feet, 10.0, 1).get(index as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub wave: u32,
    pub score: u32,
    pub hits: u32,
    pub shots: u32,
}

impl Tally {
    pub fn count_hits(&mut self, hits: u32, points_each: u32) {
        self.hits = self.hits.saturating_add(hits);
        self.score = self.score.saturating_add(hits.saturating_mul(points_each));
    }

    /// The percentage of shots that hit. There is none where a mod's shots hit several bunnies each.
    pub fn accuracy(self) -> Option<u64> {
        (self.hits <= self.shots).then(|| 100 * u64::from(self.hits) / u64::from(self.shots.max(1)))
    }
}

#[test]
fn accuracy_is_never_over_a_hundred_per_cent() {
    let accuracy = |(hits, shots)| Tally { hits, shots, ..Tally::default() }.accuracy();
    assert_eq!([(0, 0), (3, 4), (4, 4), (13, 4)].map(accuracy), [Some(0), Some(75), Some(100), None]);
}
