//! One fighter, and what its own commands do to it. Client-side prediction runs only this part.

use serde::Serialize;

use super::TUNING;
use crate::game::movement::{Body, CharacterController};
use crate::game::{Buttons, Command, PlayerId, PlayerView, Score, ticks};
use crate::geom::Aim;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Fighter {
    pub id: PlayerId,
    pub body: Body,
    pub aim: Aim,
    pub health: u8,
    pub score: Score,
    // These count down, in ticks.
    pub cooldown: u32,
    pub protection: u32,
    pub respawn: u32,
    /// Who gets the frag if this fighter falls, and the ticks on the ground until that credit expires.
    pub pushed_by: Option<(PlayerId, u32)>,
}

#[derive(Clone, Copy, Default)]
pub struct CommandEffects {
    pub jumped: bool,
    pub fired: bool,
}

impl Fighter {
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn apply_command(&mut self, command: Command, controller: &CharacterController) -> CommandEffects {
        if !self.is_alive() {
            return CommandEffects::default();
        }
        self.aim = command.aim();
        let jumped = self.body.step(command, controller);
        self.cooldown = self.cooldown.saturating_sub(1);
        let fired = command.holds(Buttons::FIRE) && self.cooldown == 0;
        if fired {
            self.cooldown = ticks(TUNING.cooldown);
        }
        CommandEffects { jumped, fired }
    }

    pub(super) fn count_down(&mut self) {
        self.protection = self.protection.saturating_sub(1);
        self.respawn = self.respawn.saturating_sub(1);
        if self.body.on_ground {
            self.pushed_by = self.pushed_by.and_then(|(by, left)| Some((by, left.checked_sub(1)?)));
        }
    }

    pub fn view(&self) -> PlayerView {
        PlayerView {
            id: self.id,
            health: self.health,
            score: self.score,
            protected: self.protection > 0,
            cooldown: self.cooldown as u8,
            ..PlayerView::solo(self.body, self.aim)
        }
    }
}
