//! A player, in every mode. A mode adds what is its own, such as a team or upgrades.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Inventory;
use crate::game::movement::{Body, CharacterController};
use crate::game::triggers::{Trail, move_player};
use crate::game::{Command, Event, PlayerId};
use crate::geom::{Aim, Cylinder, is_sane};
use crate::level::{Level, Start, Team};
use crate::rules::Movement;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    pub body: Body,
    pub aim: Aim,
    /// 0 when dead. Regeneration leaves fractions.
    pub health: f32,
    pub inventory: Inventory,
}

impl Player {
    /// The player of a single-player mode, in which nothing takes health.
    pub fn solo(level: &Level) -> Self {
        let mut player = Self { health: 1.0, ..Self::default() };
        player.place(level.starts[0], &CharacterController::for_level(level));
        player
    }

    /// Puts them at rest at a start, or as near to it as there is room.
    pub fn place(&mut self, start: Start, controller: &CharacterController) {
        self.body = Body::spawn(start.position, controller);
        self.aim = start.aim;
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn cylinder(&self, level: &Level) -> Cylinder {
        level.body.at(self.body.position)
    }

    /// Moves by one command, and adds the move to the `trail`.
    pub fn walk(
        &mut self,
        command: Command,
        controller: &CharacterController,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) {
        self.aim = command.aim();
        let turned = move_player(self.id, &mut self.body, command, controller, trail, events);
        self.aim = turned.unwrap_or(self.aim);
    }

    /// Moves in a mode in which players pass through each other, and one who falls out of the level returns to its
    /// first start. Returns whether they fell.
    pub fn roam(
        &mut self,
        command: Command,
        level: &Level,
        movement: &Movement,
        trail: &mut Trail,
        events: &mut Vec<Event>,
    ) -> bool {
        let controller = CharacterController { movement, ..CharacterController::for_level(level) };
        self.walk(command, &controller, trail, events);
        let has_fallen = self.body.has_fallen_out(level);
        if has_fallen {
            self.place(level.starts[0], &controller);
            events.push(self.spawned());
        }
        has_fallen
    }

    pub fn spawned(&self) -> Event {
        Event::Spawned { who: self.id, at: self.body.position, aim: self.aim }
    }

    /// Takes health, whatever their armour.
    pub fn wound(&mut self, damage: u16) {
        self.health = (self.health - f32::from(damage)).max(0.0);
    }

    /// Throws them away from a point. `force` is in points of damage. Returns whether they feel it at all.
    pub fn knock_back(&mut self, from: Vec3, force: f32, knockback: f32, level: &Level) -> bool {
        let is_felt = force >= 1.0 && self.is_alive();
        if is_felt {
            let away = (self.cylinder(level).centre() - from).normalize_or(Vec3::Y);
            self.body.push(away * force * knockback);
        }
        is_felt
    }

    /// Whether the rules can work with it, after it has been received. The comparisons also reject NaN.
    pub fn is_valid(&self) -> bool {
        is_sane(self.body.position)
            && self.body.velocity.length() < 1e4
            && self.aim.yaw.abs() + self.aim.pitch.abs() < 1e3
            && (0.0..=u8::MAX.into()).contains(&self.health)
    }

    pub fn view(&self) -> PlayerView {
        let Self { id, body: Body { position, velocity, on_ground }, aim, health, inventory } = *self;
        let health = health.ceil() as u8;
        PlayerView { id, position, velocity, aim, on_ground, health, inventory, ..PlayerView::default() }
    }
}

/// A player as a snapshot shows them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerView {
    pub id: PlayerId,
    pub position: Vec3,
    pub velocity: Vec3,
    pub aim: Aim,
    pub on_ground: bool,
    pub protected: bool,
    /// 0 when dead.
    pub health: u8,
    pub score: Score,
    pub inventory: Inventory,
    pub team: Option<Team>,
}

impl PlayerView {
    pub fn body(&self) -> Body {
        Body { position: self.position, velocity: self.velocity, on_ground: self.on_ground }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn is_enemy_of(&self, other: &Self) -> bool {
        self.id != other.id && (self.team.is_none() || self.team != other.team)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    pub frags: u16,
    pub deaths: u16,
    pub falls: u16,
    pub captures: u16,
}
