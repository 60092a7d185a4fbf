//! All that the view, the sound and the bots may know of a game. `protocol::Snapshot` is the stored and
//! sent form.

mod fight;
mod run;
mod wave;

pub use fight::{FlagView, MatchView, Side};
pub use run::{Decoy, HordeView, RunTally, SurvivorView};
use serde::{Deserialize, Serialize};
pub use wave::{Tally, WaveView};

use super::combat::{Arsenal, Projectile};
use super::{Event, Inventory, Player, PlayerId, PlayerView, Upgrades, ticks};
use crate::geom::CrowdTiles;
use crate::level::Team;
use crate::rules::{EnemyDef, Rules, Weapons};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u32,
    pub outcome: Outcome,
    pub players: Vec<PlayerView>,
    pub projectiles: Vec<Projectile>,
    /// The level's items that are away, by index.
    pub taken_items: Vec<u8>,
    pub mode: ModeView,
}

impl Snapshot {
    pub fn player(&self, id: PlayerId) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.id == id)
    }

    pub fn crowd(&self) -> Option<&CrowdTiles> {
        match &self.mode {
            ModeView::Bunnyroids(wave) => wave.swarm.as_ref(),
            ModeView::Horde(view) => Some(&view.crowd),
            ModeView::Walking | ModeView::Flying | ModeView::Fighters(_) => None,
        }
    }

    /// The full health of a player, in a mode in which it can be lost.
    pub fn max_health(&self, id: PlayerId, rules: &Rules) -> f32 {
        match self.horde().and_then(|run| run.survivor(id)) {
            Some(survivor) => survivor.upgrades.max_health(&rules.horde),
            None => rules.fighters.health.into(),
        }
    }

    /// The weapons of a player, with their upgrades.
    pub fn arsenal<'a>(&'a self, id: PlayerId, rules: &'a Rules) -> Arsenal<'a> {
        match self.horde().and_then(|run| run.survivor(id)) {
            Some(survivor) => survivor.upgrades.arsenal(&rules.horde),
            None => Arsenal::new(self.mode.weapons(rules)),
        }
    }

    /// Replaces one player and their shots with predicted ones. Their score stays, so that every row of the scoreboard
    /// comes from the same tick.
    pub fn overlay(&mut self, prediction: Prediction) {
        let predicted = prediction.player.view();
        match self.players.iter_mut().find(|player| player.id == predicted.id) {
            Some(player) => {
                let PlayerView { score, team, protected, inventory, .. } = *player;
                let inventory = Inventory { pickups: inventory.pickups, ..predicted.inventory };
                *player = PlayerView { score, team, protected, inventory, ..predicted };
            }
            None => self.players.push(predicted),
        }
        self.projectiles.retain(|projectile| projectile.owner() != predicted.id);
        self.projectiles.extend(prediction.projectiles);
        if let (ModeView::Horde(run), Some(upgrades)) = (&mut self.mode, prediction.upgrades)
            && let Some(survivor) = run.survivors.iter_mut().find(|it| it.id == predicted.id)
        {
            survivor.upgrades = upgrades;
        }
    }

    pub fn horde(&self) -> Option<&HordeView> {
        if let ModeView::Horde(view) = &self.mode { Some(view) } else { None }
    }

    pub fn fight(&self) -> Option<&MatchView> {
        if let ModeView::Fighters(view) = &self.mode { Some(view) } else { None }
    }

    /// Who is ahead in a match. `None` in a draw.
    pub fn leader(&self) -> Option<Side> {
        let view = self.fight()?;
        let mut sides: Vec<_> = if view.kind.has_teams() {
            view.team_scores.into_iter().zip(Team::ALL.map(Side::Team)).collect()
        } else {
            self.players.iter().map(|player| (player.score.frags, Side::of(player))).collect()
        };
        sides.sort_by_key(|&(score, _)| score);
        let (best, side) = sides.pop()?;
        sides.last().is_none_or(|&(second, _)| second < best).then_some(side)
    }

    /// Frees the crowd, which can be large, in a snapshot that is kept but will not be drawn.
    pub fn drop_crowd(&mut self) {
        let crowd = match &mut self.mode {
            ModeView::Bunnyroids(wave) => wave.swarm.as_mut(),
            ModeView::Horde(view) => Some(&mut view.crowd),
            ModeView::Walking | ModeView::Flying | ModeView::Fighters(_) => None,
        };
        crowd.into_iter().for_each(|crowd| crowd.tiles = Default::default());
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Playing,
    Won,
    Lost,
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ModeView {
    #[default]
    Walking,
    Flying,
    Bunnyroids(WaveView),
    Fighters(MatchView),
    Horde(Box<HordeView>),
}

impl ModeView {
    /// The weapons that its ids refer to. Explore has none, and shows the items of Rocket Fighters.
    pub fn weapons<'a>(&self, rules: &'a Rules) -> &'a Weapons {
        match self {
            Self::Bunnyroids(_) => &rules.bunnyroids.weapons,
            Self::Horde(_) => &rules.horde.weapons,
            Self::Fighters(_) | Self::Walking | Self::Flying => &rules.fighters.weapons,
        }
    }

    /// The enemies that its ids refer to.
    pub fn enemies<'a>(&self, rules: &'a Rules) -> &'a [EnemyDef] {
        if let Self::Horde(_) = self { rules.horde.enemies.entries() } else { &[] }
    }

    /// How far a game that builds to a climax has come, from 0 to about 1.
    pub fn progress(&self, rules: &Rules) -> Option<f32> {
        let Self::Horde(run) = self else { return None };
        // The herd grows with the cube of the time. On a level that holds few, the clock leads.
        let growth = (run.crowd.count as f32 / rules.horde.peak_population).cbrt();
        Some(growth.max(run.clock as f32 / ticks(rules.horde.length) as f32))
    }
}

/// One player and their shots, run ahead of the game by a guest.
pub struct Prediction {
    pub player: Player,
    pub projectiles: Vec<Projectile>,
    /// In a mode that has them.
    pub upgrades: Option<Upgrades>,
    /// Those of the last command.
    pub events: Vec<Event>,
}
