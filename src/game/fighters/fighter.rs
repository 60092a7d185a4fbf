//! What Rocket Fighters adds to a player.

use serde::Serialize;

use crate::game::{Player, PlayerId, PlayerView, Score, Team};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Fighter {
    pub player: Player,
    pub team: Option<Team>,
    pub score: Score,
    /// Ticks until it can be hurt.
    pub protection: u32,
    /// Ticks until it returns, if it is dead.
    pub respawn: u32,
    /// Who gets the frag if this fighter falls, and the ticks on the ground until that credit expires.
    pub pushed_by: Option<(PlayerId, u32)>,
}

impl Fighter {
    pub fn is_alive(&self) -> bool {
        self.player.is_alive()
    }

    pub fn is_ally_of(&self, other: &Self) -> bool {
        self.player.id != other.player.id && self.team.is_some() && self.team == other.team
    }

    pub fn count_down(&mut self) {
        self.protection = self.protection.saturating_sub(1);
        self.respawn = self.respawn.saturating_sub(1);
        if self.player.body.on_ground {
            self.pushed_by = self.pushed_by.and_then(|(by, left)| Some((by, left.checked_sub(1)?)));
        }
    }

    pub fn view(&self) -> PlayerView {
        PlayerView {
            score: self.score,
            team: self.team,
            protected: self.protection > 0,
            ..self.player.view()
        }
    }
}
