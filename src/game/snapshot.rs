//! All that the view, the sound and the bots may know of a game. `protocol::Snapshot` is the stored and
//! sent form.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::bunnyroids::{BallView, WaveView};
use super::crowd::Kind;
use super::fighters::MatchKind;
use super::horde::HordeView;
use super::player::{PlayerId, PlayerView};
use crate::geom::{Aim, CrowdTiles};
use crate::level::Team;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: u32,
    pub outcome: Outcome,
    pub players: Vec<PlayerView>,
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

    /// The kinds of bunny that its crowd can have.
    pub fn crowd_kinds(&self) -> &'static [Kind] {
        match (&self.mode, self.crowd()) {
            (ModeView::Horde(_), _) => &Kind::ALL,
            (_, Some(_)) => &[Kind::Small],
            (_, None) => &[],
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchView {
    pub rockets: Vec<RocketView>,
    pub grenades: Vec<BallView>,
    /// Ticks until the match ends or, during the intermission, until the next one starts.
    pub ticks_left: u32,
    pub kind: MatchKind,
    /// In frags or captures, as `team_scores` are.
    pub score_limit: u16,
    pub team_scores: [u16; 2],
    pub flags: Vec<FlagView>,
}

/// What can win a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Fighter(PlayerId),
    Team(Team),
}

impl Side {
    pub fn of(player: &PlayerView) -> Self {
        player.team.map_or(Self::Fighter(player.id), Self::Team)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlagView {
    pub team: Team,
    pub home: Vec3,
    pub position: Vec3,
    pub carrier: Option<PlayerId>,
}

impl FlagView {
    pub fn is_home(&self) -> bool {
        self.carrier.is_none() && self.position == self.home
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RocketView {
    pub owner: PlayerId,
    pub position: Vec3,
    pub aim: Aim,
}
