//! Explore: walk or fly, with nothing to fear.

use serde::Serialize;

use super::movement::{Body, Mover, flying_velocity};
use super::{Buttons, Command, Event, ModeView, PlayerView, Snapshot, TICK};
use crate::geom::Aim;
use crate::level::Level;

/// The one player of a solo mode.
#[derive(Clone, Copy, Serialize)]
pub struct Walker {
    pub body: Body,
    pub aim: Aim,
}

impl Walker {
    pub fn at_start(level: &Level) -> Self {
        Self { body: Body::placed(level.starts[0].position, &Mover::alone(level)), aim: level.starts[0].aim }
    }

    /// Falling out returns the walker to the start.
    pub fn step(&mut self, command: Command, level: &Level, events: &mut Vec<Event>) {
        self.aim = command.aim();
        if self.body.step(command, &Mover::alone(level)) {
            events.push(Event::Jumped { who: 0, at: self.body.position });
        }
        if self.body.has_fallen_out(level) {
            *self = Self::at_start(level);
            events.push(Event::Spawned { who: 0, at: self.body.position, aim: self.aim });
        }
    }

    pub fn view(&self) -> PlayerView {
        PlayerView::solo(self.body, self.aim)
    }
}

#[derive(Serialize)]
pub struct Explore {
    walker: Walker,
    flying: bool,
}

impl Explore {
    pub fn new(level: &Level) -> Self {
        let mut walker = Walker::at_start(level);
        if level.is_model {
            walker.body = Body { position: level.starts[0].position, ..Body::default() };
        }
        Self { walker, flying: level.is_model }
    }

    pub fn reload(&mut self, level: &Level) {
        if !self.flying {
            self.walker.body.make_room(&Mover::alone(level));
        }
    }

    pub fn step(&mut self, command: Command, level: &Level, events: &mut Vec<Event>) {
        if command.holds(Buttons::FLY) {
            self.flying = !self.flying;
            self.reload(level);
        }
        if !self.flying {
            return self.walker.step(command, level, events);
        }
        let body = &mut self.walker.body;
        // Speed builds up, so that a tap moves a little and a hold crosses the level.
        body.velocity = body.velocity.move_towards(flying_velocity(command), 50.0 * TICK);
        body.position += body.velocity * TICK;
        (body.on_ground, self.walker.aim) = (false, command.aim());
    }

    pub fn snapshot(&self) -> Snapshot {
        let mode = if self.flying { ModeView::Flying } else { ModeView::Walking };
        Snapshot { players: vec![self.walker.view()], mode, ..Snapshot::default() }
    }
}
