//! Gets a bot where it wants to go without falling off anything.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::movement::{Body, CharacterController, TUNING};
use crate::game::navigation::{EdgeKind, Leap, NavEdge, NavGraph, can_walk, has_footing};
use crate::game::{Buttons, Command, LoadedLevel, ticks};
use crate::geom::{Aim, flat};

/// How many places ahead a straight walk may cut to.
const LOOKAHEAD: usize = 5;

#[derive(Default)]
pub struct Legs {
    route: VecDeque<NavEdge>,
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
    pub fn airborne(&mut self, body: &Body, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let has_landed = std::mem::replace(&mut self.was_airborne, !body.on_ground) && body.on_ground;
        if has_landed && self.leap.take().is_some() {
            self.route.clear();
        }
        if body.on_ground {
            return None;
        }
        let controller = CharacterController::for_level(&loaded.level);
        let drift = body.position + flat(body.velocity) * 0.4;
        let landing = self.leap.or_else(|| {
            let is_safe = [body.position, drift].iter().all(|&at| has_footing(&controller, at, 12.0));
            let navigation = (!is_safe).then(|| loaded.navigation())?;
            let mut places =
                navigation.around(body.position, 5).into_iter().map(|place| navigation.nodes[place].position);
            places.find(|place| place.y < body.position.y + 0.3).map(|goal| Leap { goal, jumps: false })
        });
        Some(landing.map_or(Command::aiming(aim), |leap| leap.command(body, aim, &controller)))
    }

    /// Whether running along `direction` keeps ground underfoot for long enough to stop.
    pub fn is_safe(body: &Body, direction: Vec3, loaded: &LoadedLevel) -> bool {
        let ahead = body.position + flat(body.velocity) * 0.06 + direction * 0.7;
        has_footing(&CharacterController::for_level(&loaded.level), ahead, 1.0)
    }

    /// Runs along `direction`, or the nearest safe way to it, or else stops.
    pub fn run(body: &Body, direction: Vec3, aim: Aim, loaded: &LoadedLevel) -> Command {
        let (direction, side) = (direction.normalize_or_zero(), direction.normalize_or_zero().cross(Vec3::Y));
        let choices =
            [direction, (direction + side) * 0.7, (direction - side) * 0.7, side, -side, -direction];
        let safe = choices.into_iter().find(|&choice| Self::is_safe(body, choice, loaded));
        Command::aiming(aim).heading(safe.unwrap_or(-flat(body.velocity) / TUNING.run_speed))
    }

    /// Passes a command on if the body could still stop on the ground after it, and otherwise brakes.
    pub fn guarded(&self, body: &Body, command: Command, loaded: &LoadedLevel) -> Command {
        let is_inland = || loaded.navigation_if_built().is_some_and(|graph| graph.is_inland(body.position));
        if !body.on_ground || self.is_leaping() || command.holds(Buttons::JUMP) || is_inland() {
            return command;
        }
        let (controller, mut future) = (CharacterController::for_level(&loaded.level), *body);
        future.step(command, &controller);
        for _ in 0..ticks(0.2) {
            if future.on_ground && future.velocity.length() < 0.3 {
                break;
            }
            future.step(braking(&future, command), &controller);
        }
        if future.on_ground { command } else { braking(body, command) }
    }

    /// Follows a route to `goal`. Gives nothing once there, or when there is no way.
    pub fn travel(&mut self, body: &Body, goal: Vec3, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let navigation = loaded.navigation();
        let controller = CharacterController::for_level(&loaded.level);
        self.ticks_on_link += 1;
        if self.ticks_on_link > ticks(1.5) {
            return Some(self.get_unstuck(body, aim, loaded));
        }
        let has_strayed = self.route.front().is_some_and(|link| {
            flat(navigation.nodes[link.to].position - body.position).length()
                > 9.0 + navigation.spacing() * LOOKAHEAD as f32
        });
        if has_strayed || (self.leap.is_none() && (self.route.is_empty() || goal.distance(self.goal) > 4.0)) {
            self.plan(body, goal, navigation, &controller);
        }
        if let Some(leap) = self.leap {
            return Some(leap.command(body, aim, &controller));
        }
        self.skip_ahead(body, navigation, &controller);
        let link = *self.route.front()?;
        let next = navigation.nodes[link.to].position;
        if link.kind == EdgeKind::Walk {
            let pace =
                if self.route.get(1).is_some_and(|after| after.kind == EdgeKind::Walk) { 1.0 } else { 0.6 };
            return Some(approach(body, next, pace, aim));
        }
        // A leap was proved from rest at its place. If it would fail from here, go and stand there.
        let leap = Leap { goal: next, jumps: link.kind == EdgeKind::Jump };
        if leap.succeeds(*body, &controller) {
            self.leap = Some(leap);
            return Some(leap.command(body, aim, &controller));
        }
        Some(approach(body, navigation.nodes[self.last_place].position, 0.4, aim))
    }

    /// What cannot be walked may yet be jumped. Failing that, it steps aside and looks for another way.
    fn get_unstuck(&mut self, body: &Body, aim: Aim, loaded: &LoadedLevel) -> Command {
        let controller = CharacterController::for_level(&loaded.level);
        let next = self.route.front().map(|link| link.to);
        let leap = next.map(|next| Leap { goal: loaded.navigation().nodes[next].position, jumps: true });
        self.leap = leap.filter(|leap| self.leap.is_none() && leap.succeeds(*body, &controller));
        self.ticks_on_link = 0;
        if let Some(leap) = self.leap {
            return leap.command(body, aim, &controller);
        }
        self.route.clear();
        self.shunned.truncate(3);
        self.shunned.splice(..0, next);
        let hops = body.velocity.length() < 1.0 && Self::is_safe(body, Vec3::ZERO, loaded);
        Self::run(body, aim.right(), aim, loaded).pressing(Buttons::JUMP, hops)
    }

    fn plan(&mut self, body: &Body, goal: Vec3, navigation: &NavGraph, controller: &CharacterController) {
        let rest = self.rest.saturating_sub(1);
        let shunned = std::mem::take(&mut self.shunned);
        *self = Self { goal, rest, shunned, ..Self::default() };
        if self.rest > 0 {
            return;
        }
        let walkable = |&place: &usize| can_walk(controller, body.position, navigation.nodes[place].position);
        let from = navigation.around(body.position, 2).into_iter().take(8).find(walkable);
        if from.is_none() {
            self.leap = way_back(body, navigation, controller);
        }
        let ends = from.zip(navigation.around(goal, 3).first().copied());
        match ends.and_then(|(from, to)| Some((from, navigation.route(from, to, &self.shunned)?))) {
            Some((from, edges)) if !edges.is_empty() => {
                self.route =
                    std::iter::once(NavEdge { to: from, kind: EdgeKind::Walk }).chain(edges).collect();
                self.skip_to_furthest(body, navigation, controller);
            }
            _ => self.rest = ticks(0.3),
        }
    }

    fn skip_ahead(&mut self, body: &Body, navigation: &NavGraph, controller: &CharacterController) {
        let Some(link) = self.route.front().filter(|link| link.kind == EdgeKind::Walk) else { return };
        let distance = flat(navigation.nodes[link.to].position - body.position).length();
        if distance < 0.3 {
            self.pass(1);
        }
        if distance < 1.5 {
            self.skip_to_furthest(body, navigation, controller);
        }
    }

    fn skip_to_furthest(&mut self, body: &Body, navigation: &NavGraph, controller: &CharacterController) {
        let walks = self.route.iter().take(LOOKAHEAD).take_while(|link| link.kind == EdgeKind::Walk).count();
        let is_straight = |&i: &usize| {
            let to = navigation.nodes[self.route[i].to].position;
            let steps = (to.distance(body.position) / 0.7).ceil();
            let mut along = (1..steps as u32).map(|step| body.position.lerp(to, step as f32 / steps));
            along.all(|at| has_footing(controller, at, 1.0)) && can_walk(controller, body.position, to)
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
fn way_back(body: &Body, navigation: &NavGraph, controller: &CharacterController) -> Option<Leap> {
    let goals = navigation.around(body.position, 5).into_iter().map(|place| navigation.nodes[place].position);
    let mut leaps =
        goals.step_by(3).take(12).flat_map(|goal| [false, true].map(|jumps| Leap { goal, jumps }));
    leaps.find(|leap| leap.succeeds(*body, controller))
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
