//! A joined game. Each tick it makes one snapshot: the player's fighter and rockets as predicted, among
//! everything else as the server had it a moment ago.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

use super::TICK_TIME;
use super::prediction::{Prediction, bodies_of_others};
use super::session::Session;
use super::shots::Shots;
use crate::game::fighters::Rocket;
use crate::game::{
    Command, Event, LoadedLevel, ModeView, Moment, Outcome, PlayerId, Roster, Setup, Snapshot,
};
use crate::geom::Cylinder;

pub struct Client {
    pub(super) session: Box<Session>,
    setup: Setup,
    loaded: Arc<LoadedLevel>,
    prediction: Prediction,
    shots: Shots,
    previous: Snapshot,
    current: Snapshot,
    correction: Option<f32>,
}

impl Client {
    /// Hands the session back if it has not yet been told enough.
    pub(super) fn start(mut session: Box<Session>) -> Result<Self, Box<Session>> {
        let (Some((setup, loaded)), Some(update)) = (session.level.clone(), &session.update) else {
            return Err(session);
        };
        if !session.timeline.has_begun_for(update.fighter.id) {
            return Err(session);
        }
        let prediction = Prediction::new(update, &loaded.level);
        let (current, _) = session.timeline.advance();
        let (shots, previous) = (Shots::default(), current.clone());
        session.level = None;
        Ok(Self { session, setup, loaded, prediction, shots, previous, current, correction: None })
    }

    pub fn step(&mut self, command: Command) -> Result<Vec<Event>> {
        self.session.receive(TICK_TIME)?;
        if let Some((_, loaded)) = self.session.level.take() {
            self.loaded = loaded;
        }
        let update = self.session.update.take();
        self.correction = update.map(|update| self.prediction.correct(&update, &self.loaded.level));
        let mut events = self.sort_events();
        let (seen, due) = self.session.timeline.advance();
        events.extend(due);
        self.predict(command, &seen, &mut events);
        self.session.link.send(&self.prediction.request());
        self.show(seen);
        Ok(events)
    }

    /// Returns what has befallen the player, which cannot wait. The rest is shown in its turn, unless it
    /// was foreseen and so has been already.
    fn sort_events(&mut self) -> Vec<Event> {
        let (me, mut urgent) = (self.me(), Vec::new());
        for (tick, event) in std::mem::take(&mut self.session.events) {
            match event {
                Event::Jumped { who, .. } if who == me => {}
                Event::Exploded { at } if self.shots.settle(at) => {}
                Event::RocketFired { by, at } if by == me => {
                    if !self.shots.confirm(at) {
                        let muzzle = self.fire(&[]);
                        self.shots.confirm(muzzle);
                        urgent.push(event);
                    }
                }
                Event::Hurt { victim: who, .. }
                | Event::Died { victim: who, .. }
                | Event::Spawned { who, .. }
                    if who == me =>
                {
                    urgent.push(event)
                }
                _ => self.session.timeline.add_event(tick, event),
            }
        }
        urgent
    }

    fn predict(&mut self, command: Command, seen: &Snapshot, events: &mut Vec<Event>) {
        let others = bodies_of_others(seen, self.me(), &self.loaded.level);
        let foreseen = self.prediction.step(command, &self.loaded.level);
        if foreseen.jumped {
            events.push(Event::Jumped { who: self.me(), at: self.prediction.fighter.body.position });
        }
        if foreseen.fired {
            events.push(Event::RocketFired { by: self.me(), at: self.fire(&others) });
        }
        if seen.outcome != Outcome::Playing {
            self.shots = Shots::default();
        }
        events.extend(
            self.shots
                .fly(&self.loaded.level.collision, &others)
                .into_iter()
                .map(|at| Event::Exploded { at }),
        );
    }

    /// Returns where the rocket starts.
    fn fire(&mut self, others: &[Cylinder]) -> Vec3 {
        let fighter = &self.prediction.fighter;
        let level = &self.loaded.level;
        let eye = level.body.eye_at(fighter.body.position);
        let rocket = Rocket::launch(fighter.id, eye, fighter.aim, &level.collision, others);
        self.shots.launch(rocket);
        rocket.position
    }

    fn show(&mut self, mut seen: Snapshot) {
        let mut own = self.prediction.view();
        match seen.players.iter_mut().find(|player| player.id == own.id) {
            Some(player) => {
                // The whole table is of one moment.
                own.score = player.score;
                *player = own;
            }
            None => seen.players.push(own),
        }
        if let ModeView::Fighters(view) = &mut seen.mode {
            view.rockets.extend(self.shots.in_flight());
        }
        seen.tick = self.current.tick.wrapping_add(1);
        self.previous = std::mem::replace(&mut self.current, seen);
    }

    pub fn moment(&self, blend: f32) -> Moment<'_> {
        Moment { previous: &self.previous, current: &self.current, blend }
    }

    pub fn me(&self) -> PlayerId {
        self.prediction.fighter.id
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        &self.loaded
    }

    /// The names are as they came, and not yet fit to show.
    pub fn roster(&self) -> &Roster {
        &self.session.timeline.roster
    }

    /// Metres by which the server moved the player in the last tick, if it was heard from.
    #[cfg(test)]
    pub fn correction(&self) -> Option<f32> {
        self.correction
    }
}
