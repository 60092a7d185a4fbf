//! One team's flag, in capture the flag.

use glam::Vec3;
use serde::Serialize;

use super::fighter::Fighter;
use crate::game::triggers::{FLAG_MIDDLE_HEIGHT, Trail};
use crate::game::{Event, FlagEvent, FlagView, PlayerId, Team, ticks};
use crate::geom::Ray;
use crate::level::Level;

/// A body touches a flag within this many metres of the middle of its pole.
const REACH: f32 = 1.0;
const MAX_DROP: f32 = 100.0;

#[derive(Clone, Copy, PartialEq, Serialize)]
enum State {
    Home,
    Carried(PlayerId),
    /// With the ticks until it returns by itself.
    Dropped(u32),
}

#[derive(Serialize)]
pub struct Flag {
    team: Team,
    home: Vec3,
    position: Vec3,
    state: State,
}

fn touches(fighter: &Fighter, trail: &Trail, foot: Vec3, level: &Level) -> bool {
    let (body, middle) = (fighter.player.cylinder(level), foot + Vec3::Y * FLAG_MIDDLE_HEIGHT);
    fighter.is_alive() && trail.comes_near(body, middle, REACH, &level.collision)
}

impl Flag {
    pub fn new(team: Team, home: Vec3) -> Self {
        Self { team, home, position: home, state: State::Home }
    }

    pub fn step(&mut self, fighters: &[Fighter], trails: &[Trail], level: &Level, events: &mut Vec<Event>) {
        let toucher = |team| {
            let mut side = fighters.iter().zip(trails).filter(|(it, _)| it.team == Some(team));
            side.find(|(it, trail)| touches(it, trail, self.position, level)).map(|(it, _)| it.player.id)
        };
        match (self.state, toucher(self.team), toucher(self.team.other())) {
            (State::Carried(id), ..) => {
                match fighters.iter().find(|it| it.player.id == id && it.is_alive()) {
                    Some(carrier) => self.position = carrier.player.body.position,
                    None => self.drop_to_ground(id, level, events),
                }
            }
            (State::Dropped(_), by @ Some(_), _) | (State::Dropped(0), by, _) => {
                self.go_home(FlagEvent::Returned, by, events)
            }
            (_, _, Some(enemy)) => {
                self.state = State::Carried(enemy);
                self.tell(FlagEvent::Taken, Some(enemy), events);
            }
            (State::Dropped(left), ..) => self.state = State::Dropped(left - 1),
            (State::Home, ..) => {}
        }
    }

    /// Over the void it goes home at once.
    fn drop_to_ground(&mut self, by: PlayerId, level: &Level, events: &mut Vec<Event>) {
        let down = Ray { from: self.position + Vec3::Y * 0.3, delta: Vec3::NEG_Y * MAX_DROP };
        let Some(ground) = level.collision.cast(down) else {
            return self.go_home(FlagEvent::Returned, None, events);
        };
        (self.position, self.state) = (ground.at, State::Dropped(ticks(level.rules.fighters.flag_return)));
        self.tell(FlagEvent::Dropped, Some(by), events);
    }

    /// Its carrier captures it by touching their `own` flag while that is at home. Returns whether they did.
    pub fn try_capture(
        &mut self,
        own: &Self,
        fighters: &mut [Fighter],
        trails: &[Trail],
        level: &Level,
        events: &mut Vec<Event>,
    ) -> bool {
        let is_capturing = |(fighter, trail): &(&mut Fighter, &Trail)| {
            self.state == State::Carried(fighter.player.id)
                && own.state == State::Home
                && touches(fighter, trail, own.home, level)
        };
        let Some((carrier, _)) = fighters.iter_mut().zip(trails).find(is_capturing) else { return false };
        carrier.score.captures = carrier.score.captures.saturating_add(1);
        self.go_home(FlagEvent::Captured, Some(carrier.player.id), events);
        true
    }

    fn go_home(&mut self, what: FlagEvent, by: Option<PlayerId>, events: &mut Vec<Event>) {
        *self = Self::new(self.team, self.home);
        self.tell(what, by, events);
    }

    fn tell(&self, what: FlagEvent, by: Option<PlayerId>, events: &mut Vec<Event>) {
        events.push(Event::Flag { team: self.team, what, by });
    }

    pub fn view(&self) -> FlagView {
        let carrier = if let State::Carried(id) = self.state { Some(id) } else { None };
        FlagView { team: self.team, home: self.home, position: self.position, carrier }
    }
}
