//! Gets a bot where it wants to go without falling off anything.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::movement::{Body, Mover, TUNING};
use crate::game::navigation::{Leap, Link, Navigation, Way, can_walk, has_footing};
use crate::game::{Buttons, Command, Stage, ticks};
use crate::geom::{Aim, flat};

/// How many places ahead a straight walk may cut to.
const LOOKAHEAD: usize = 5;

#[derive(Default)]
pub struct Legs {
    route: VecDeque<Link>,
    /// The place that the next link starts from.
    last_place: usize,
    goal: Vec3,
    leap: Option<Leap>,
    was_airborne: bool,
    ticks_on_link: u32,
    /// Ticks until another search is allowed, after one that failed.
    rest: u32,
    /// The last few places that it got stuck on the way to.
    shunned: Vec<usize>,
}

impl Legs {
    pub fn forget_route(&mut self) {
        *self = Self::default();
    }

    /// Whether its last search found no way.
    pub fn is_lost(&self) -> bool {
        self.rest > 0
    }

    pub fn is_leaping(&self) -> bool {
        self.leap.is_some()
    }

    /// In the air there is only one thing to do: carry on with a leap, or steer for somewhere to land.
    pub fn airborne(&mut self, body: &Body, aim: Aim, stage: &Stage) -> Option<Command> {
        let has_landed = std::mem::replace(&mut self.was_airborne, !body.on_ground) && body.on_ground;
        if has_landed && self.leap.take().is_some() {
            self.route.clear();
        }
        if body.on_ground {
            return None;
        }
        let mover = Mover::alone(&stage.level);
        let drift = body.position + flat(body.velocity) * 0.4;
        let landing = self.leap.or_else(|| {
            let is_safe = [body.position, drift].iter().all(|&at| has_footing(&mover, at, 12.0));
            let navigation = (!is_safe).then(|| stage.navigation())?;
            let mut places = navigation
                .around(body.position, 5)
                .into_iter()
                .map(|place| navigation.places[place].position);
            places.find(|place| place.y < body.position.y + 0.3).map(|goal| Leap { goal, jumps: false })
        });
        Some(landing.map_or(Command::aiming(aim), |leap| leap.command(body, aim, &mover)))
    }

    /// Whether running along `direction` keeps ground underfoot for long enough to stop.
    pub fn is_safe(body: &Body, direction: Vec3, stage: &Stage) -> bool {
        let ahead = body.position + flat(body.velocity) * 0.06 + direction * 0.7;
        has_footing(&Mover::alone(&stage.level), ahead, 1.0)
    }

    /// Runs along `direction`, or the nearest safe way to it, or else stops.
    pub fn run(body: &Body, direction: Vec3, aim: Aim, stage: &Stage) -> Command {
        let (direction, side) = (direction.normalize_or_zero(), direction.normalize_or_zero().cross(Vec3::Y));
        let choices =
            [direction, (direction + side) * 0.7, (direction - side) * 0.7, side, -side, -direction];
        let safe = choices.into_iter().find(|&choice| Self::is_safe(body, choice, stage));
        Command::aiming(aim).heading(safe.unwrap_or(-flat(body.velocity) / TUNING.run_speed))
    }

    /// Passes a command on if the body could still stop on the ground after it, and otherwise brakes.
    pub fn guarded(&self, body: &Body, command: Command, stage: &Stage) -> Command {
        let is_inland = || stage.navigation_if_built().is_some_and(|graph| graph.is_inland(body.position));
        if !body.on_ground || self.is_leaping() || command.holds(Buttons::JUMP) || is_inland() {
            return command;
        }
        let (mover, mut future) = (Mover::alone(&stage.level), *body);
        future.step(command, &mover);
        for _ in 0..ticks(0.2) {
            if future.on_ground && future.velocity.length() < 0.3 {
                break;
            }
            future.step(braking(&future, command), &mover);
        }
        if future.on_ground { command } else { braking(body, command) }
    }

    /// Follows a route to `goal`. Gives nothing once there, or when there is no way.
    pub fn travel(&mut self, body: &Body, goal: Vec3, aim: Aim, stage: &Stage) -> Option<Command> {
        let navigation = stage.navigation();
        let mover = Mover::alone(&stage.level);
        self.ticks_on_link += 1;
        if self.ticks_on_link > ticks(1.5) {
            return Some(self.get_unstuck(body, aim, stage));
        }
        let has_strayed = self.route.front().is_some_and(|link| {
            flat(navigation.places[link.to].position - body.position).length()
                > 9.0 + navigation.spacing * LOOKAHEAD as f32
        });
        if has_strayed || (self.leap.is_none() && (self.route.is_empty() || goal.distance(self.goal) > 4.0)) {
            self.plan(body, goal, navigation, &mover);
        }
        if let Some(leap) = self.leap {
            return Some(leap.command(body, aim, &mover));
        }
        self.skip_ahead(body, navigation, &mover);
        let link = *self.route.front()?;
        let next = navigation.places[link.to].position;
        if link.way == Way::Walk {
            let pace = if self.route.get(1).is_some_and(|after| after.way == Way::Walk) { 1.0 } else { 0.6 };
            return Some(approach(body, next, pace, aim));
        }
        // A leap was proved from rest at its place. If it would fail from here, go and stand there.
        let leap = Leap { goal: next, jumps: link.way == Way::Jump };
        if leap.succeeds(*body, &mover) {
            self.leap = Some(leap);
            return Some(leap.command(body, aim, &mover));
        }
        Some(approach(body, navigation.places[self.last_place].position, 0.4, aim))
    }

    /// What cannot be walked may yet be jumped. Failing that, it steps aside and looks for another way.
    fn get_unstuck(&mut self, body: &Body, aim: Aim, stage: &Stage) -> Command {
        let mover = Mover::alone(&stage.level);
        let next = self.route.front().map(|link| link.to);
        let leap = next.map(|next| Leap { goal: stage.navigation().places[next].position, jumps: true });
        self.leap = leap.filter(|leap| self.leap.is_none() && leap.succeeds(*body, &mover));
        self.ticks_on_link = 0;
        if let Some(leap) = self.leap {
            return leap.command(body, aim, &mover);
        }
        self.route.clear();
        self.shunned.truncate(3);
        self.shunned.splice(..0, next);
        let hops = body.velocity.length() < 1.0 && Self::is_safe(body, Vec3::ZERO, stage);
        Self::run(body, aim.right(), aim, stage).pressing(Buttons::JUMP, hops)
    }

    fn plan(&mut self, body: &Body, goal: Vec3, navigation: &Navigation, mover: &Mover) {
        let rest = self.rest.saturating_sub(1);
        let shunned = std::mem::take(&mut self.shunned);
        *self = Self { goal, rest, shunned, ..Self::default() };
        if self.rest > 0 {
            return;
        }
        let walkable = |&place: &usize| can_walk(mover, body.position, navigation.places[place].position);
        let from = navigation.around(body.position, 2).into_iter().take(8).find(walkable);
        if from.is_none() {
            self.leap = way_back(body, navigation, mover);
        }
        let ends = from.zip(navigation.around(goal, 3).first().copied());
        match ends.and_then(|(from, to)| Some((from, navigation.route(from, to, &self.shunned)?))) {
            Some((from, links)) if !links.is_empty() => {
                self.route = std::iter::once(Link { to: from, way: Way::Walk }).chain(links).collect();
                self.skip_to_furthest(body, navigation, mover);
            }
            _ => self.rest = ticks(0.3),
        }
    }

    fn skip_ahead(&mut self, body: &Body, navigation: &Navigation, mover: &Mover) {
        let Some(link) = self.route.front().filter(|link| link.way == Way::Walk) else { return };
        let distance = flat(navigation.places[link.to].position - body.position).length();
        if distance < 0.3 {
            self.pass(1);
        }
        if distance < 1.5 {
            self.skip_to_furthest(body, navigation, mover);
        }
    }

    fn skip_to_furthest(&mut self, body: &Body, navigation: &Navigation, mover: &Mover) {
        let walks = self.route.iter().take(LOOKAHEAD).take_while(|link| link.way == Way::Walk).count();
        let is_straight = |&i: &usize| {
            let to = navigation.places[self.route[i].to].position;
            let steps = (to.distance(body.position) / 0.7).ceil();
            let mut along = (1..steps as u32).map(|step| body.position.lerp(to, step as f32 / steps));
            along.all(|at| has_footing(mover, at, 1.0)) && can_walk(mover, body.position, to)
        };
        self.pass((1..walks).rev().find(is_straight).unwrap_or(0));
    }

    fn pass(&mut self, count: usize) {
        if let Some(passed) = self.route.drain(..count).next_back() {
            (self.last_place, self.ticks_on_link) = (passed.to, 0);
        }
    }
}

/// From somewhere that no route reaches, such as the top of a pillar, a leap to somewhere that one does.
fn way_back(body: &Body, navigation: &Navigation, mover: &Mover) -> Option<Leap> {
    let goals =
        navigation.around(body.position, 5).into_iter().map(|place| navigation.places[place].position);
    let mut leaps =
        goals.step_by(3).take(12).flat_map(|goal| [false, true].map(|jumps| Leap { goal, jumps }));
    leaps.find(|leap| leap.succeeds(*body, mover))
}

/// Heads for a point, cancelling sideways drift.
fn approach(body: &Body, point: Vec3, pace: f32, aim: Aim) -> Command {
    let (direction, distance) = flat(point - body.position).normalize_and_length();
    let speed = (pace * TUNING.run_speed).min(1.0 + 12.0 * distance);
    let drift = flat(body.velocity).reject_from_normalized(direction);
    Command::aiming(aim).heading((direction * speed - drift * 2.0) / TUNING.run_speed)
}

/// Eases off at the end, or the body would set off the other way.
fn braking(body: &Body, command: Command) -> Command {
    let (direction, speed) = flat(body.velocity).normalize_and_length();
    command.heading(-direction * if speed > 2.0 { 1.0 } else { 0.01 })
}
