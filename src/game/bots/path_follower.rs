//! The path follower: steers a bot along a path through the navigation graph, and keeps it from falling.

use std::collections::VecDeque;

use glam::Vec3;

use super::mover_routes::{self, Press, Route, Step, is_touchable};
use crate::game::movement::{Body, CharacterController, is_swimming};
use crate::game::navigation::{
    EdgeKind, Leap, NavEdge, NavGraph, STEERING_INTERVAL, boarding, can_walk, has_footing, is_in_hurt_zone,
    is_trap, steering_to,
};
use crate::game::{Buttons, Command, LoadedLevel, ticks};
use crate::geom::{Aim, Ray, flat};
use crate::level::Pad;

/// Path smoothing may shortcut to this many nodes ahead.
const LOOKAHEAD: usize = 5;
/// One who is thrown off the ground looks this far for a place to land.
const RESCUE_CELLS: i32 = 8;
/// A swimmer makes for no node that is more metres than this above its feet.
const MAX_BANK: f32 = 2.5;
/// It gives up on a door or a lift after this long.
const MAX_WAIT: u32 = ticks(30.0);

#[derive(Default)]
pub struct PathFollower {
    path: VecDeque<NavEdge>,
    /// The node that the next edge starts from.
    last_node: usize,
    goal: Vec3,
    leap: Option<Leap>,
    /// After a pad that is a volume: where it means to land. It coasts until it can steer for that.
    landing: Option<Vec3>,
    ticks_in_air: u32,
    ticks_on_edge: u32,
    /// Ticks until another search is allowed, after one that failed.
    replan_delay: u32,
    /// The last few nodes that it got stuck trying to reach.
    avoided: Vec<usize>,
    /// The button that the path leads to, on the way to the goal.
    button: Option<Press>,
    /// For how long it has waited for a door or a lift, on this edge.
    ticks_waited: u32,
    is_waiting: bool,
}

impl PathFollower {
    pub fn clear_path(&mut self) {
        *self = Self::default();
    }

    /// Whether its last search failed.
    pub fn has_no_path(&self) -> bool {
        self.replan_delay > 0
    }

    /// Whether a door or a lift held it up when it last followed its path. That is taken only once.
    pub fn take_waiting(&mut self) -> bool {
        std::mem::take(&mut self.is_waiting)
    }

    /// Where the button is that it has come to, if that has to be shot.
    pub fn button_to_shoot(&self, feet: Vec3, loaded: &LoadedLevel) -> Option<Vec3> {
        let button = self.button?.pending(&loaded.level)?;
        (self.path.is_empty() && !is_touchable(button, feet)).then_some(button.position)
    }

    pub fn is_leaping(&self) -> bool {
        self.leap.is_some()
    }

    /// Steers for `goal` from the next tick on, in a flight that the caller has begun.
    pub fn fly_to(&mut self, goal: Vec3) {
        self.leap = Some(Leap { goal, jumps: false });
    }

    /// Continues a leap, or steers for somewhere to land. Returns `None` on the ground.
    pub fn steer_in_air(&mut self, body: &Body, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let has_landed = self.ticks_in_air > 0 && body.on_ground;
        self.ticks_in_air = if body.on_ground { 0 } else { self.ticks_in_air + 1 };
        if has_landed && (self.leap.take().is_some() | self.landing.take().is_some()) {
            self.path.clear();
        }
        let controller = CharacterController::for_level(&loaded.level);
        if let Some(pad) = body.pad_underfoot(&controller) {
            self.take_pad(pad, loaded);
            return Some(Command::aiming(aim));
        }
        if is_swimming(body.position, &controller) {
            // A leap that has fallen into water is over, and one out of it goes on.
            self.leap.take_if(|leap| leap.goal.y < body.position.y);
            self.landing = None;
            return None;
        } else if body.on_ground {
            return None;
        }
        if self.leap.is_none() && self.ticks_in_air % STEERING_INTERVAL == 1 {
            self.leap = match self.landing {
                Some(goal) => steering_to(goal, *body, &controller),
                None => rescue(body, loaded),
            };
        }
        let is_coasting = self.landing.is_some();
        let landing = self.leap.or_else(|| {
            let navigation =
                (!is_coasting && !is_over_ground(body, &controller)).then(|| loaded.navigation())?;
            let mut positions = navigation
                .nodes_near(body.position, 5)
                .into_iter()
                .map(|node| navigation.nodes[node].position);
            positions.find(|at| at.y < body.position.y + 0.3).map(|goal| Leap { goal, jumps: false })
        });
        Some(landing.map_or(Command::aiming(aim), |leap| leap.command(body, aim, &controller)))
    }

    fn take_pad(&mut self, pad: &Pad, loaded: &LoadedLevel) {
        if pad.volume.is_none() {
            return self.fly_to(pad.to);
        }
        let navigation = loaded.navigation();
        let index = loaded.level.triggers.pads.iter().position(|it| std::ptr::eq(it, pad)).unwrap_or(0);
        let planned = self.path.iter().take(3).find(|edge| edge.kind == EdgeKind::Ride(index));
        self.leap = None;
        // One pad may throw it onto another.
        let planned = planned.map(|edge| navigation.nodes[edge.to].position);
        self.landing = self.landing.or(planned).or_else(|| navigation.landings_of(index).next());
    }

    /// Whether running along `direction` keeps ground underfoot for long enough to stop, and enters no hurt zone.
    pub fn is_safe(body: &Body, direction: Vec3, loaded: &LoadedLevel) -> bool {
        let ahead = body.position + flat(body.velocity) * 0.06 + direction * 0.7;
        let controller = CharacterController::for_level(&loaded.level);
        (has_footing(&controller, ahead, 1.0) || is_swimming(body.position, &controller))
            && (!is_in_hurt_zone(&controller, ahead) || is_in_hurt_zone(&controller, body.position))
    }

    /// Runs along `direction`, or the nearest safe direction, or else stops.
    pub fn run(body: &Body, direction: Vec3, aim: Aim, loaded: &LoadedLevel) -> Command {
        let (direction, side) = (direction.normalize_or_zero(), direction.normalize_or_zero().cross(Vec3::Y));
        let choices =
            [direction, (direction + side) * 0.7, (direction - side) * 0.7, side, -side, -direction];
        let safe = choices.into_iter().find(|&choice| Self::is_safe(body, choice, loaded));
        Command::aiming(aim)
            .heading(safe.unwrap_or(-flat(body.velocity) / loaded.level.rules.movement.run_speed))
    }

    /// Returns `command` if the body could still stop on the ground after it, and otherwise brakes.
    pub fn avoid_falling(&self, body: &Body, command: Command, loaded: &LoadedLevel) -> Command {
        let is_interior =
            || loaded.navigation_if_built().is_some_and(|graph| graph.is_interior(body.position));
        if is_swimming(body.position, &CharacterController::for_level(&loaded.level)) {
            return command.pressing(Buttons::JUMP, !command.holds(Buttons::SINK));
        }
        if !body.on_ground || self.is_leaping() || command.holds(Buttons::JUMP) || is_interior() {
            return command;
        }
        let (controller, mut future) = (CharacterController::for_level(&loaded.level), *body);
        future.step(command, &controller);
        for _ in 0..ticks(0.2) {
            if (future.on_ground && future.velocity.length() < 0.3)
                || future.pad_underfoot(&controller).is_some()
            {
                break;
            }
            future.step(braking(&future, command), &controller);
        }
        if future.on_ground { command } else { braking(body, command) }
    }

    /// Returns `None` on arrival, or when there is no path.
    pub fn follow_path(
        &mut self,
        body: &Body,
        goal: Vec3,
        aim: Aim,
        loaded: &LoadedLevel,
    ) -> Option<Command> {
        let navigation = loaded.navigation();
        let controller = CharacterController::for_level(&loaded.level);
        self.ticks_on_edge += 1;
        if self.ticks_on_edge > ticks(1.5) {
            return Some(self.get_unstuck(body, aim, loaded));
        }
        let has_strayed = self.path.front().is_some_and(|edge| {
            // A ride may end far away.
            let node = if matches!(edge.kind, EdgeKind::Ride(_)) { self.last_node } else { edge.to };
            flat(navigation.nodes[node].position - body.position).length()
                > 9.0 + navigation.spacing() * LOOKAHEAD as f32
        });
        let is_on_lift = self.path.front().is_some_and(|edge| matches!(edge.kind, EdgeKind::Lift { .. }));
        let is_done =
            self.button.map_or(self.path.is_empty(), |press| press.pending(&loaded.level).is_none());
        if !is_on_lift
            && (has_strayed || (self.leap.is_none() && (is_done || goal.distance(self.goal) > 4.0)))
        {
            self.replan(body, goal, loaded);
        }
        if let Some(leap) = self.leap {
            return Some(leap.command(body, aim, &controller));
        }
        self.skip_ahead(body, navigation, &controller);
        if let Some(command) = self.use_movers(body, aim, loaded) {
            return Some(command);
        }
        let edge = *self.path.front()?;
        let next = navigation.nodes[edge.to].position;
        if let EdgeKind::Ride(index) = edge.kind {
            let ride = loaded.level.triggers.rides().nth(index)?;
            let Some(volume) = ride.volume else { return Some(approach(body, ride.from, 1.0, aim, loaded)) };
            self.leap = boarding(volume, *body, &controller).map(|(leap, _)| leap);
            let to_node = || approach(body, navigation.nodes[self.last_node].position, 0.4, aim, loaded);
            return Some(self.leap.map_or_else(to_node, |leap| leap.command(body, aim, &controller)));
        }
        if matches!(edge.kind, EdgeKind::Walk | EdgeKind::Swim) && is_swimming(body.position, &controller) {
            // Rising or sinking is progress too.
            self.ticks_on_edge -= u32::from(self.ticks_on_edge > 0 && body.velocity.y.abs() > 2.0);
            return Some(
                approach(body, next, 1.0, aim, loaded)
                    .pressing(Buttons::SINK, must_dive(body, next, &controller)),
            );
        } else if matches!(edge.kind, EdgeKind::Walk | EdgeKind::Swim) {
            let pace =
                if self.path.get(1).is_some_and(|after| after.kind == EdgeKind::Walk) { 1.0 } else { 0.6 };
            return Some(approach(body, next, pace, aim, loaded));
        }
        // The leap was validated from rest at its node. If it would fail from here, stop there first.
        let leap = Leap { goal: next, jumps: edge.kind == EdgeKind::Jump };
        if leap.succeeds(*body, &controller) {
            self.leap = Some(leap);
            return Some(leap.command(body, aim, &controller));
        }
        Some(approach(body, navigation.nodes[self.last_node].position, 0.4, aim, loaded))
    }

    /// `None` if no button, door or lift bears on this tick.
    fn use_movers(&mut self, body: &Body, aim: Aim, loaded: &LoadedLevel) -> Option<Command> {
        let step = match self
            .button
            .and_then(|press| press.pending(&loaded.level))
            .filter(|_| self.path.is_empty())
        {
            Some(button) if is_touchable(button, body.position) => Step::GoTo(button.position),
            Some(_) if loaded.navigation().nodes[self.last_node].position.distance(body.position) > 2.0 => {
                Step::Replan
            }
            Some(_) => Step::WaitAt(body.position),
            None => mover_routes::next_step(body, &self.path, loaded)?,
        };
        let point = match step {
            Step::WaitAt(point) if self.ticks_waited < MAX_WAIT => {
                (self.ticks_on_edge, self.ticks_waited, self.is_waiting) = (0, self.ticks_waited + 1, true);
                point
            }
            Step::WaitAt(point) | Step::GoTo(point) => point,
            Step::Advance => {
                self.advance(1);
                body.position
            }
            Step::Replan => {
                self.replan(body, self.goal, loaded);
                body.position
            }
        };
        let is_there = flat(point - body.position).length() < 0.2;
        Some(if is_there {
            braking(body, Command::aiming(aim))
        } else {
            approach(body, point, 0.7, aim, loaded)
        })
    }

    /// Tries a jump to the next node. Failing that, it steps aside and replans around that node.
    fn get_unstuck(&mut self, body: &Body, aim: Aim, loaded: &LoadedLevel) -> Command {
        let controller = CharacterController::for_level(&loaded.level);
        let next = self.path.front().map(|edge| edge.to);
        let leap = next.map(|next| Leap { goal: loaded.navigation().nodes[next].position, jumps: true });
        self.leap = leap.filter(|leap| self.leap.is_none() && leap.succeeds(*body, &controller));
        self.ticks_on_edge = 0;
        if let Some(leap) = self.leap {
            return leap.command(body, aim, &controller);
        }
        (self.path, self.button) = Default::default();
        self.avoided.truncate(3);
        self.avoided.splice(..0, next);
        let hops = body.velocity.length() < 1.0 && Self::is_safe(body, Vec3::ZERO, loaded);
        Self::run(body, aim.right(), aim, loaded).pressing(Buttons::JUMP, hops)
    }

    fn replan(&mut self, body: &Body, goal: Vec3, loaded: &LoadedLevel) {
        let (navigation, controller) = (loaded.navigation(), &CharacterController::for_level(&loaded.level));
        let replan_delay = self.replan_delay.saturating_sub(1);
        let avoided = std::mem::take(&mut self.avoided);
        *self = Self { goal, replan_delay, avoided, ..Self::default() };
        if self.replan_delay > 0 {
            return;
        }
        let walkable = |&node: &usize| {
            let [from, to] = [body.position, navigation.nodes[node].position];
            let middle = |feet| controller.shape.at(feet).centre();
            is_swimming(from, controller)
                && to.y < from.y + MAX_BANK
                && controller.collision.is_passable(middle(from), middle(to))
                || can_walk(controller, from, to)
        };
        let from = navigation.nodes_near(body.position, 2).into_iter().take(8).find(walkable);
        if from.is_none() {
            self.leap = recovery_leap(body, navigation, controller);
        }
        let ends = from.zip(navigation.nodes_near(goal, 3).first().copied());
        match ends
            .and_then(|(from, to)| Some((from, mover_routes::route(from, to, &self.avoided, &[], loaded)?)))
        {
            Some((from, Route { edges, button })) if !edges.is_empty() || button.is_some() => {
                self.path = std::iter::once(NavEdge::new(from, EdgeKind::Walk)).chain(edges).collect();
                self.button = button;
                self.shortcut(body, navigation, controller);
            }
            _ => self.replan_delay = ticks(0.3),
        }
    }

    fn skip_ahead(&mut self, body: &Body, navigation: &NavGraph, controller: &CharacterController) {
        let Some(edge) =
            self.path.front().filter(|edge| matches!(edge.kind, EdgeKind::Walk | EdgeKind::Swim))
        else {
            return;
        };
        let distance = flat(navigation.nodes[edge.to].position - body.position).length();
        if distance < if is_swimming(body.position, controller) { 0.5 } else { 0.3 } {
            self.advance(1);
        }
        if distance < 1.5 {
            self.shortcut(body, navigation, controller);
        }
    }

    fn shortcut(&mut self, body: &Body, navigation: &NavGraph, controller: &CharacterController) {
        let walks = self.path.iter().take(LOOKAHEAD).take_while(|edge| edge.kind == EdgeKind::Walk).count();
        let is_straight = |&i: &usize| {
            let to = navigation.nodes[self.path[i].to].position;
            let steps = (to.distance(body.position) / 0.7).ceil();
            let mut along = (1..steps as u32).map(|step| body.position.lerp(to, step as f32 / steps));
            along.all(|at| has_footing(controller, at, 1.0) && !is_trap(controller, at))
                && can_walk(controller, body.position, to)
        };
        self.advance((1..walks).rev().find(is_straight).unwrap_or(0));
    }

    fn advance(&mut self, count: usize) {
        if let Some(passed) = self.path.drain(..count).next_back() {
            (self.last_node, self.ticks_on_edge, self.ticks_waited) = (passed.to, 0, 0);
        }
    }
}

/// A swimmer floats, unless something is in the way that its goal lies under.
fn must_dive(body: &Body, goal: Vec3, controller: &CharacterController) -> bool {
    let raised = controller.shape.at(body.position + Vec3::Y * 0.1).core();
    let is_blocked = controller.collision.sweep(raised, flat(goal - body.position)).is_some();
    is_blocked && goal.y < body.position.y - 0.02
}

/// Whether there is safe ground under it, and under where it is drifting.
fn is_over_ground(body: &Body, controller: &CharacterController) -> bool {
    [body.position, body.position + flat(body.velocity) * 0.4].into_iter().all(|at| {
        let floor = controller
            .collision
            .probe(Ray { from: at + Vec3::Y * controller.step_height, delta: Vec3::NEG_Y * 12.5 });
        floor.is_some_and(|floor| !is_in_hurt_zone(controller, floor.at))
    })
}

/// For a body that has been thrown off the ground: a leap that is sure to bring it down on the graph.
fn rescue(body: &Body, loaded: &LoadedLevel) -> Option<Leap> {
    let controller = CharacterController::for_level(&loaded.level);
    let navigation = (!is_over_ground(body, &controller)).then(|| loaded.navigation())?;
    let gravity = controller.movement.gravity;
    let top = body.position.y + body.velocity.y.max(0.0).powi(2) / (2.0 * gravity);
    // For each node: how far it is from where the body would come down to its height, as a share of what it can steer.
    let strain = |at: Vec3| {
        let time = (body.velocity.y
            + (body.velocity.y.powi(2) + 2.0 * gravity * (body.position.y - at.y)).max(0.0).sqrt())
            / gravity;
        let miss = flat(at - body.position - body.velocity * time).length();
        miss / (0.5 + controller.movement.air_acceleration * time * time / 2.0)
    };
    let nodes = navigation.nodes_near(body.position + flat(body.velocity) * 0.5, RESCUE_CELLS).into_iter();
    let nodes =
        nodes.map(|node| &navigation.nodes[node]).filter(|node| !node.is_trap && node.position.y < top + 0.3);
    let mut goals =
        Vec::from_iter(nodes.map(|node| (strain(node.position), node.position)).filter(|it| it.0 < 1.0));
    goals.sort_by(|a, b| a.0.total_cmp(&b.0));
    goals.iter().step_by(2).take(3).find_map(|&(_, goal)| steering_to(goal, *body, &controller))
}

/// Finds a leap back onto the graph from somewhere off it, such as the top of a pillar.
fn recovery_leap(body: &Body, navigation: &NavGraph, controller: &CharacterController) -> Option<Leap> {
    let goals =
        navigation.nodes_near(body.position, 5).into_iter().map(|node| navigation.nodes[node].position);
    let mut leaps =
        goals.step_by(3).take(12).flat_map(|goal| [false, true].map(|jumps| Leap { goal, jumps }));
    leaps.find(|leap| leap.succeeds(*body, controller))
}

/// Heads for a point, cancelling sideways drift.
fn approach(body: &Body, point: Vec3, pace: f32, aim: Aim, loaded: &LoadedLevel) -> Command {
    let run_speed = loaded.level.rules.movement.run_speed;
    let (direction, distance) = flat(point - body.position).normalize_and_length();
    let speed = (pace * run_speed).min(1.0 + 12.0 * distance);
    let drift = flat(body.velocity).reject_from_normalized(direction);
    Command::aiming(aim).heading((direction * speed - drift * 2.0) / run_speed)
}

/// Eases off at low speed, or the body would reverse.
fn braking(body: &Body, command: Command) -> Command {
    let (direction, speed) = flat(body.velocity).normalize_and_length();
    command.heading(-direction * if speed > 2.0 { 1.0 } else { 0.01 })
}
