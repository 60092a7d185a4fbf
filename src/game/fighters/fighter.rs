//! One fighter, and what its own commands do to it.

use glam::Vec3;
use serde::Serialize;

use super::TUNING;
use crate::game::movement::{Body, CharacterController};
use crate::game::triggers::{Trail, move_player};
use crate::game::{Buttons, Command, Event, Inventory, PlayerId, PlayerView, Score, Team, Weapon, ticks};
use crate::geom::Aim;
use crate::level::Level;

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
    /// Left out when empty, so that the state hashes of a level with no items never change.
    #[serde(skip_serializing_if = "Inventory::is_empty")]
    pub inventory: Inventory,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Team>,
}

impl Fighter {
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub(super) fn is_ally_of(&self, other: &Self) -> bool {
        self.id != other.id && self.team.is_some() && self.team == other.team
    }

    /// Returns the weapon that it fires. All share one cooldown.
    pub fn apply_command(
        &mut self,
        command: Command,
        controller: &CharacterController,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) -> Option<Weapon> {
        if !self.is_alive() {
            return None;
        }
        move_player((self.id, &mut self.body, &mut self.aim), command, controller, trail, events);
        self.cooldown = self.cooldown.saturating_sub(1);
        if self.cooldown > 0 {
            return None;
        }
        let picked_up = [Weapon::Rail, Weapon::Grenade]
            .into_iter()
            .find(|&weapon| command.holds(weapon.button()) && self.inventory.spend(weapon));
        let weapon = picked_up.or(command.holds(Buttons::FIRE).then_some(Weapon::Rocket))?;
        self.cooldown = ticks(if weapon == Weapon::Rail { TUNING.rail_cooldown } else { TUNING.cooldown });
        Some(weapon)
    }

    /// Returns whether the blast has any effect.
    pub(super) fn knock_back(&mut self, from: Vec3, force: f32, level: &Level) -> bool {
        let is_felt = force >= 1.0 && self.is_alive();
        if is_felt {
            let centre = level.body.at(self.body.position).centre();
            self.body.push((centre - from).normalize_or(Vec3::Y) * force * TUNING.knockback);
        }
        is_felt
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
            inventory: self.inventory,
            team: self.team,
            protected: self.protection > 0,
            cooldown: self.cooldown as u8,
            ..PlayerView::solo(self.body, self.aim)
        }
    }
}
