//! All that the view, the sound and the bots may know of a game. `protocol::Snapshot` is the stored and
//! sent form.

mod fight;
mod pacing;
mod run;
mod wave;

pub use fight::{FlagView, MatchScore, MatchView, Side};
pub use pacing::Pacing;
pub use run::{Clump, EliteView, Harm, HordeView, Records, RunTally, Stampede, SurvivorView, Zone, total_of};
use serde::{Deserialize, Serialize};
pub use wave::{Tally, WaveView};

use super::combat::{Arsenal, Projectile};
use super::{Event, Inventory, Mode, ModeInfo, Movers, Player, PlayerId, PlayerView, Upgrades};
use crate::geom::CrowdTiles;
use crate::level::{Level, Team};
use crate::rules::{AttackDef, EnemyDef, Rules, Weapons};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u32,
    pub outcome: Outcome,
    pub players: Vec<PlayerView>,
    pub projectiles: Vec<Projectile>,
    /// The level's items that are away, by index.
    pub taken_items: Vec<u8>,
    pub movers: Movers,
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

    /// In the crowd or the wave.
    pub fn bunny_count(&self) -> u32 {
        let in_wave = if let ModeView::Bunnyroids(wave) = &self.mode { wave.bunnies.len() } else { 0 };
        self.crowd().map_or(in_wave as u32, |crowd| crowd.count)
    }

    /// The full health of a player, in a mode in which it can be lost.
    pub fn max_health(&self, id: PlayerId, rules: &Rules) -> f32 {
        match self.horde().and_then(|run| run.survivor(id)) {
            Some(survivor) => survivor.upgrades.max_health(&rules.horde),
            None => rules.fighters.health.into(),
        }
    }

    /// In a mode that has upgrades.
    pub fn upgrades(&self, id: PlayerId) -> Option<&Upgrades> {
        Some(&self.horde()?.survivor(id)?.upgrades)
    }

    /// The weapons of a player, with their upgrades.
    pub fn arsenal<'a>(&'a self, id: PlayerId, rules: &'a Rules) -> Arsenal<'a> {
        match self.horde().and_then(|run| run.survivor(id)) {
            Some(survivor) => survivor.upgrades.arsenal(&rules.horde),
            None => Arsenal::new(self.mode.weapons(rules)),
        }
    }

    /// Replaces one player, their shots and the movers with predicted ones. Their score stays, so that every row of the scoreboard
    /// comes from the same tick.
    pub fn overlay(&mut self, prediction: Prediction, level: &Level) {
        self.movers.carry_riders(&prediction.movers, &mut self.players, level);
        self.movers = prediction.movers;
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

    /// `None` in a mode that does not build to a climax.
    pub fn pacing(&self, rules: &Rules) -> Option<Pacing> {
        self.horde().map(|run| Pacing::of(run, &rules.horde))
    }

    pub fn fight(&self) -> Option<&MatchView> {
        if let ModeView::Fighters(view) = &self.mode { Some(view) } else { None }
    }

    /// `None` in a mode with no time limit.
    pub fn ticks_to_time_limit(&self) -> Option<u32> {
        self.fight().map(|view| view.ticks_left)
    }

    /// Whether the game has ended for good. A wave that is won leads to the next, and so does a match.
    pub fn is_over(&self) -> bool {
        match self.outcome {
            Outcome::Lost => true,
            Outcome::Won => !self.mode.info().has_waves,
            Outcome::Playing | Outcome::Finished => false,
        }
    }

    /// What a leaderboard would get if the game ended now. `None` in a mode without points.
    pub fn final_score(&self) -> Option<FinalScore> {
        match &self.mode {
            ModeView::Bunnyroids(wave) => {
                Some(FinalScore { points: wave.tally.score, wave: wave.tally.wave, ticks: wave.ticks })
            }
            ModeView::Horde(run) => Some(FinalScore { points: run.tally.score, wave: 0, ticks: run.clock }),
            ModeView::Walking | ModeView::Flying | ModeView::Fighters(_) => None,
        }
    }

    pub fn match_score(&self) -> Option<MatchScore> {
        self.fight().map(MatchView::score)
    }

    /// Between two matches: the ticks until the next one starts.
    pub fn intermission(&self) -> Option<u32> {
        let view = self.fight()?;
        (self.outcome == Outcome::Finished).then_some(view.ticks_left)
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FinalScore {
    pub points: u32,
    /// 0 in a mode without waves.
    pub wave: u32,
    /// The time played.
    pub ticks: u32,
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
    /// Its row in the table of modes. A snapshot does not say whether a run began with a chosen population.
    pub fn info(&self) -> &'static ModeInfo {
        let mode = match self {
            Self::Walking | Self::Flying => Mode::Explore,
            Self::Bunnyroids(wave) => {
                Mode::Bunnyroids { swarm: wave.swarm.as_ref().map(|swarm| swarm.count) }
            }
            Self::Fighters(_) => Mode::FIGHTERS,
            Self::Horde(_) => Mode::HORDE,
        };
        mode.info()
    }

    /// The weapons that its ids refer to.
    pub fn weapons<'a>(&self, rules: &'a Rules) -> &'a Weapons {
        (self.info().weapons)(rules)
    }

    /// The enemies that its ids refer to.
    pub fn enemies<'a>(&self, rules: &'a Rules) -> &'a [EnemyDef] {
        self.info().enemies.map_or(&[], |enemies| enemies(rules).entries())
    }

    /// The attacks that its ids refer to.
    pub fn attacks<'a>(&self, rules: &'a Rules) -> &'a [AttackDef] {
        if let Self::Horde(_) = self { rules.horde.attacks.entries() } else { &[] }
    }
}

/// One player and their shots, run ahead of the game by a guest.
pub struct Prediction {
    pub player: Player,
    pub projectiles: Vec<Projectile>,
    /// In a mode that has them.
    pub upgrades: Option<Upgrades>,
    pub movers: Movers,
    /// Those of the last command.
    pub events: Vec<Event>,
}
