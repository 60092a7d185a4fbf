//! What a snapshot shows of a match of Rocket Fighters.

use glam::Vec3;

use crate::game::{MatchKind, PlayerId, PlayerView};
use crate::level::Team;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchView {
    /// Ticks until the match ends or, during the intermission, until the next one starts.
    pub ticks_left: u32,
    pub kind: MatchKind,
    /// In frags or captures, as `team_scores` are.
    pub score_limit: u16,
    pub team_scores: [u16; 2],
    pub flags: Vec<FlagView>,
}

/// The score of a match, in any mode that has matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchScore {
    pub kind: MatchKind,
    /// In frags or captures, as `teams` are.
    pub limit: u16,
    pub teams: [u16; 2],
}

impl MatchView {
    pub fn score(&self) -> MatchScore {
        MatchScore { kind: self.kind, limit: self.score_limit, teams: self.team_scores }
    }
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
