//! The player of a single-player mode.

use serde::Serialize;

use super::movement::{Body, CharacterController};
use super::triggers::{Trail, move_player};
use super::{Command, Event, PlayerView};
use crate::geom::Aim;
use crate::level::Level;

#[derive(Clone, Copy, Serialize)]
pub struct SoloPlayer {
    pub body: Body,
    pub aim: Aim,
}

impl SoloPlayer {
    pub fn at_start(level: &Level) -> Self {
        Self {
            body: Body::spawn(level.starts[0].position, &CharacterController::for_level(level)),
            aim: level.starts[0].aim,
        }
    }

    /// Falling out returns the player to the start.
    pub fn step(&mut self, command: Command, level: &Level, events: &mut Vec<Event>) {
        move_player(
            (0, &mut self.body, &mut self.aim),
            command,
            &CharacterController::for_level(level),
            &mut Trail::default(),
            events,
        );
        if self.body.has_fallen_out(level) {
            *self = Self::at_start(level);
            events.push(Event::Spawned { who: 0, at: self.body.position, aim: self.aim });
        }
    }

    pub fn view(&self) -> PlayerView {
        PlayerView::solo(self.body, self.aim)
    }
}
