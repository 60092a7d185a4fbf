//! Doors and lifts at work, in every mode: what sets them off, where they are, and how they carry and push bodies.
//!
//! A mover's place follows from its [`MoverState`]. One that would crush a body turns back.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::movement::{Body, CharacterController, MIN_GROUND_NORMAL_Y};
use super::{Event, MoverEvent, PlayerView, ticks};
use crate::geom::{Aabb, Cylinder, Ray, skin};
use crate::level::{Button, Level, Mover, MoverKind};

// In metres.
/// A door with no name opens for a player who is this near.
const DOOR_RANGE: f32 = 3.0;
/// A body presses a button from this near, and so does a shot that stops there.
const TOUCH_RANGE: f32 = 0.15;
const SHOT_RANGE: f32 = 0.45;
/// Feet that are this far above a mover stand on it.
const FOOTING: f32 = 0.05;
/// A lift lets its rider get on, and gives them time to get off when it is back.
const BOARDING_TICKS: u16 = ticks(0.3) as u16;
const ALIGHTING_TICKS: u16 = ticks(1.0) as u16;
/// A herd that presses on a shut door forces it after this long, or after the second time if it has a button.
const FORCING_TICKS: [u16; 2] = [ticks(2.0) as u16, ticks(20.0) as u16];
/// A gate that has been shut against the herd cannot be shut again for this long, or its button would keep the herd out for ever.
const RECOVERY_TICKS: u16 = ticks(8.0) as u16;

/// All zeros is at rest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct MoverState {
    /// How many ticks of its way it is from its rest.
    pub progress: u16,
    /// The ticks before it moves on.
    pub pause: u16,
    /// 1 while it heads for its far end, and otherwise 0.
    pub is_outbound: u16,
    /// For how many ticks the herd has pressed on it at rest. On its way back, it is 1 if the herd did so at its far end.
    pub strain: u16,
}

/// The ticks that it takes, one way.
#[inline]
fn duration(mover: &Mover) -> u16 {
    ticks(mover.travel.length() / mover.speed).clamp(1, u16::MAX.into()) as u16
}

impl MoverState {
    #[inline]
    fn offset(self, mover: &Mover) -> Vec3 {
        if self.progress == 0 {
            return Vec3::ZERO;
        }
        mover.travel * (f32::from(self.progress) / f32::from(duration(mover))).min(1.0)
    }

    /// Whether it has been set off, and has not yet turned back.
    pub fn is_active(self) -> bool {
        self.is_outbound != 0 || self.progress > 0 && self.pause > 0
    }

    /// Whether the herd has made it deaf to players and buttons.
    fn is_jammed(self, mover: &Mover) -> bool {
        let is_returning = self.progress > 0 && self.is_outbound == 0;
        mover.is_door() && (is_returning && self.strain > 0 || self.progress == 0 && self.pause > 0)
    }

    /// At its far end, this starts its wait again.
    fn set_off(&mut self, mover: &Mover) {
        if self.is_jammed(mover) {
            return;
        }
        if self.progress >= duration(mover) {
            self.pause = ticks(mover.wait).max(2) as u16;
        } else if self.is_outbound == 0 {
            let is_boarding = self.progress == 0 && mover.kind == MoverKind::Lift;
            (self.is_outbound, self.pause) =
                (1, if is_boarding { self.pause.max(BOARDING_TICKS) } else { 0 });
        }
    }

    /// After one more tick, if nothing is in its way.
    #[inline]
    fn next(self, mover: &Mover) -> Self {
        if self.pause > 0 {
            return Self { pause: self.pause - 1, ..self };
        }
        let (duration, wait, loops) =
            (duration(mover), ticks(mover.wait) as u16, mover.kind == MoverKind::LoopingLift);
        match (self.is_outbound != 0 || loops && self.progress == 0, self.progress) {
            (true, progress) if progress >= duration - 1 => {
                Self { progress: duration, pause: wait, is_outbound: 0, strain: 0 }
            }
            (true, progress) => Self { progress: progress + 1, is_outbound: 1, ..self },
            (false, 1) if self.strain > 0 => Self { pause: RECOVERY_TICKS, ..Self::default() },
            (false, 1) if loops => Self { progress: 0, pause: wait, ..self },
            (false, 1) if mover.kind == MoverKind::Lift => {
                Self { progress: 0, pause: ALIGHTING_TICKS, ..self }
            }
            (false, progress) => Self { progress: progress.min(duration).saturating_sub(1), ..self },
        }
    }
}

/// The state of each of a level's movers. Those that the list is too short for are at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movers(pub Vec<MoverState>);

impl Movers {
    pub fn at_rest(level: &Level) -> Self {
        Self(vec![MoverState::default(); level.movers.len()])
    }

    pub fn state(&self, mover: usize) -> MoverState {
        self.0.get(mover).copied().unwrap_or_default()
    }

    pub fn offset(&self, mover: usize, level: &Level) -> Vec3 {
        self.state(mover).offset(&level.movers[mover])
    }

    /// This share of the way to later ones, to the nearest tick.
    pub fn toward(&self, later: &Self, share: f32) -> Self {
        let between = |mover: usize| {
            let [from, to] = [self, later].map(|it| f32::from(it.state(mover).progress));
            MoverState { progress: (from + (to - from) * share).round() as u16, ..later.state(mover) }
        };
        Self((0..self.0.len().max(later.0.len())).map(between).collect())
    }

    /// A copy of the level, with its movers where these are.
    pub fn placed_in(&self, level: &Level) -> Level {
        level.with_movers_at(|mover| Some(self.offset(mover, level)))
    }

    /// After a reload. A mover that the edit has not changed goes on as it was.
    pub fn carried_over(&self, old: &Level, new: &Level) -> Self {
        let course = |it: &Mover| (it.kind, it.bounds, it.travel, it.speed);
        let state = |mover: &Mover| {
            old.movers.iter().position(|it| course(it) == course(mover)).map(|it| self.state(it))
        };
        Self(new.movers.iter().map(|mover| state(mover).unwrap_or_default()).collect())
    }

    /// Runs one tick, before the players move. `level` must have its movers where these are, and still does afterwards.
    /// `bystanders` set movers off, but are not moved: they are the others, in a prediction.
    pub fn step(
        &mut self,
        level: &mut Level,
        bodies: &mut [&mut Body],
        bystanders: &[Vec3],
        events: &mut Vec<Event>,
    ) {
        self.0.resize(level.movers.len(), MoverState::default());
        let feet = Vec::from_iter(bodies.iter().map(|body| body.position).chain(bystanders.iter().copied()));
        let shapes = Vec::from_iter(feet.iter().map(|&feet| level.body.at(feet)));
        for button in level.buttons.iter() {
            if shapes.iter().any(|&body| touches(body, button, level)) {
                self.press(button, level, events);
            }
        }
        // Most movers have nobody near them, and need no test.
        let (movers, mut is_attended) = (level.movers.clone(), vec![false; level.movers.len()]);
        shapes.iter().for_each(|&body| attend(body, &mut is_attended, level));
        for (index, (mover, state)) in movers.iter().zip(&mut self.0).enumerate() {
            if is_attended[index]
                && mover.name.is_none()
                && shapes.iter().any(|&body| is_set_off_by(body, index, *state, level))
            {
                state.set_off(mover);
            }
            let (before, next) = (*state, state.next(mover));
            if next.progress == before.progress {
                *state = next;
                continue;
            } else if is_attended[index] {
                let Some(ends) = displacements(index, next.offset(mover), level, bodies) else {
                    state.is_outbound = (next.progress < before.progress).into();
                    continue;
                };
                for (body, end) in ends {
                    bodies[body].position = end;
                    attend(level.body.at(end), &mut is_attended, level);
                }
            }
            *state = next;
            level.collision.place_mover(index, Some(next.offset(mover)));
            let is_at_an_end = |it: MoverState| it.progress == 0 || it.progress == duration(mover);
            if is_at_an_end(before) || is_at_an_end(next) {
                let what = if is_at_an_end(next) { MoverEvent::Stopped } else { MoverEvent::Started };
                events.push(Event::Mover { what, at: level.mover_bounds(index).centre() });
            }
        }
    }

    fn press(&mut self, button: &Button, level: &Level, events: &mut Vec<Event>) {
        let is_ready =
            |&mover: &usize| !self.0[mover].is_active() && !self.0[mover].is_jammed(&level.movers[mover]);
        if button.movers.iter().any(is_ready) {
            events.push(Event::Mover { what: MoverEvent::Pressed, at: button.position });
        }
        button.movers.iter().for_each(|&mover| self.0[mover].set_off(&level.movers[mover]));
    }

    /// Presses the buttons at which a tick's shots have stopped.
    pub fn take_shots(&mut self, level: &Level, events: &mut Vec<Event>) {
        let impacts = events.iter().filter_map(|event| match *event {
            Event::ShotBurst { at } | Event::Blasted { at, .. } | Event::Beam { to: at, .. } => Some(at),
            _ => None,
        });
        let is_shot = |button: &&Button| {
            impacts.clone().any(|at| button.bounds().distance_to(at) < SHOT_RANGE && sees(at, button, level))
        };
        for button in Vec::from_iter(level.buttons.iter().filter(is_shot)) {
            self.press(button, level, events);
        }
    }

    /// `besieged` are the doors that the herd is pressing on.
    pub fn take_strain(&mut self, besieged: &[usize], level: &Level) {
        for (index, (mover, state)) in level.movers.iter().zip(&mut self.0).enumerate() {
            state.strain = match (state.progress, besieged.contains(&index)) {
                (0, true) => state.strain.saturating_add(1),
                (0, false) => 0,
                (progress, true) if progress == duration(mover) => 1,
                _ if state.is_outbound != 0 => 0,
                _ => state.strain,
            };
            if state.strain >= FORCING_TICKS[usize::from(mover.name.is_some())] {
                state.set_off(mover);
            }
        }
    }

    /// Moves those who ride on these movers to the same spots on `later` ones. A guest shows the movers as it predicts
    /// them, and the other players as they were a while ago.
    pub fn carry_riders(&self, later: &Self, players: &mut [PlayerView], level: &Level) {
        if self == later {
            return;
        }
        let placed = self.placed_in(level);
        for player in players {
            if let Some(mover) = mover_under(player.position, &placed) {
                player.position += later.offset(mover, level) - self.offset(mover, level);
            }
        }
    }
}

/// The mover that a player stands on. It allows for a position that has been quantised or interpolated.
pub fn mover_under(feet: Vec3, level: &Level) -> Option<usize> {
    const SLACK: f32 = 0.25;
    let body = level.body.at(feet + Vec3::Y * SLACK);
    let near = level.collision.movers_near(body.bounds().grown(2.0 * SLACK));
    near.into_iter().filter(|&mover| stands_on(body, 2.0 * SLACK, mover, level)).min()
}

#[inline]
fn stands_on(body: Cylinder, depth: f32, mover: usize, level: &Level) -> bool {
    let hit = || level.collision.sweep_against_mover(mover, body.core(), Vec3::NEG_Y * depth);
    level.mover_bounds(mover).intersects(body.bounds().grown(depth))
        && hit().is_some_and(|hit| hit.normal.y >= MIN_GROUND_NORMAL_Y)
}

/// Whether nothing but the button itself is between it and a point.
fn sees(from: Vec3, button: &Button, level: &Level) -> bool {
    let to = button.bounds().grown(0.01).nearest_point(from);
    to == from || level.collision.is_clear(from, to)
}

fn touches(body: Cylinder, button: &Button, level: &Level) -> bool {
    let nearest = body.core().nearest_point(button.position);
    button.bounds().distance_to(nearest) < TOUCH_RANGE && sees(nearest, button, level)
}

#[inline]
fn is_set_off_by(body: Cylinder, index: usize, state: MoverState, level: &Level) -> bool {
    let Mover { kind, bounds, .. } = level.movers[index];
    match kind {
        MoverKind::Door => {
            let near = Aabb::centred(
                bounds.centre(),
                bounds.size() / 2.0 + Vec3::new(DOOR_RANGE, FOOTING, DOOR_RANGE),
            );
            // The nearest part of a door may lie in its wall.
            let is_seen =
                |at: Vec3| level.collision.is_clear_to_mover(Ray::between(body.centre(), at), index);
            near.intersects(body.bounds())
                && [bounds.nearest_point(body.centre()), bounds.centre()].into_iter().any(is_seen)
        }
        MoverKind::Lift => state.progress == 0 && stands_on(body, FOOTING, index, level),
        MoverKind::LoopingLift => false,
    }
}

/// Marks the movers that a body could set off or be moved by.
fn attend(body: Cylinder, is_attended: &mut [bool], level: &Level) {
    let near = level.collision.movers_near(body.bounds().grown(DOOR_RANGE + FOOTING));
    near.into_iter().for_each(|mover| is_attended[mover] = true);
}

/// The bodies on a mover and before it, and where each ends as it goes to `offset`. `None` if one has no room.
fn displacements(
    mover: usize,
    offset: Vec3,
    level: &mut Level,
    bodies: &[&mut Body],
) -> Option<Vec<(usize, Vec3)>> {
    let before = level.collision.mover_offset(mover);
    let reach = level.mover_bounds(mover).swept(offset - before).grown(2.0 * FOOTING);
    let mut ends = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        if reach.intersects(level.body.at(body.position).bounds()) {
            ends.push((index, displaced(body, mover, offset, level)?));
        }
    }
    Some(ends)
}

/// Where a body ends as a mover goes to `offset`. `None` if it would be crushed, or the mover would pass through it.
fn displaced(body: &Body, mover: usize, offset: Vec3, level: &mut Level) -> Option<Vec3> {
    let (from, before) = (body.position, level.collision.mover_offset(mover));
    let (core, delta) = (level.body.at(from).core(), offset - before);
    if level.collision.overlaps(core) {
        return Some(from);
    }
    // To the mover, it is the body that moves the other way.
    let push = match level.collision.sweep_against_mover(mover, core, -delta) {
        _ if body.on_ground && stands_on(level.body.at(from), FOOTING, mover, level) => delta,
        Some(hit) => delta * (1.0 - hit.fraction) + hit.normal * skin(from),
        None => Vec3::ZERO,
    };
    level.collision.place_mover(mover, None);
    let end = CharacterController::for_level(level).shove(from, push);
    level.collision.place_mover(mover, Some(offset));
    let has_room = !level.collision.overlaps(level.body.at(end).core());
    level.collision.place_mover(mover, Some(before));
    (has_room && level.collision.sweep_against_mover(mover, core, end - from - delta).is_none())
        .then_some(end)
}

#[cfg(test)]
mod tests;
