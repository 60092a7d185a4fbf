//! How a bot gets through doors and up lifts: which button to go to first, and when to wait.

use std::collections::VecDeque;

use glam::Vec3;

use crate::game::LoadedLevel;
use crate::game::movement::{Body, CharacterController};
use crate::game::movers::mover_under;
use crate::game::navigation::{EdgeKind, NavEdge, blocks};
use crate::geom::{Aabb, flat};
use crate::level::{Button, Level};

/// A button may be behind a door whose button is behind another, up to this many.
const MAX_SHUT_DOORS: usize = 4;
// In metres.
/// A button that is no higher above the feet is touched, and any other is shot from at least this far.
const TOUCH_HEIGHT: f32 = 1.9;
const SHOOTING_DISTANCE: f32 = 5.0;
/// A lift that is this near to an end counts as there.
const ARRIVED: f32 = 0.3;
/// It waits between these distances from a lift's shaft. Any nearer, and it would keep the lift from coming down.
const WAITING_DISTANCES: [f32; 2] = [0.9, 2.5];

/// A path, which leads to a button if that has to come first.
pub struct Route {
    pub edges: Vec<NavEdge>,
    pub button: Option<Press>,
}

/// A button to press, and the door that it is pressed for.
#[derive(Clone, Copy)]
pub struct Press {
    button: usize,
    door: usize,
}

impl Press {
    /// `None` once the door has moved, or a reload has taken either away.
    pub fn pending(self, level: &Level) -> Option<&Button> {
        level
            .buttons
            .get(self.button)
            .filter(|it| it.movers.contains(&self.door) && is_at_rest(self.door, level))
    }
}

/// What a mover makes a bot do in this tick.
pub enum Step {
    /// It takes as long as it takes.
    WaitAt(Vec3),
    GoTo(Vec3),
    /// The first edge is done.
    Advance,
    Replan,
}

fn is_at_rest(mover: usize, level: &Level) -> bool {
    level.collision.mover_offset(mover) == Vec3::ZERO
}

/// The door of an edge, if that is in the way now.
fn blocking_door(from: Vec3, edge: &NavEdge, loaded: &LoadedLevel) -> Option<usize> {
    let (to, level) = (loaded.navigation().nodes[edge.to].position, &loaded.level);
    edge.door
        .filter(|&door| blocks(level.mover_bounds(door), from, to, &CharacterController::for_level(level)))
}

/// The first door on a path that only a button will move out of the way, or that a button has shut.
fn locked_door<'a>(
    mut from: Vec3,
    mut edges: impl Iterator<Item = &'a NavEdge>,
    loaded: &LoadedLevel,
) -> Option<usize> {
    let is_locked = |&door: &usize| {
        let (mover, offset) = (&loaded.level.movers[door], loaded.level.collision.mover_offset(door));
        mover.name.is_some() && [Vec3::ZERO, mover.travel].contains(&offset)
    };
    edges.find_map(|edge| {
        let door = blocking_door(from, edge, loaded).filter(is_locked);
        from = loaded.navigation().nodes[edge.to].position;
        door
    })
}

fn buttons_of(mover: usize, level: &Level) -> impl Iterator<Item = (usize, &Button)> {
    level.buttons.iter().enumerate().filter(move |(_, button)| button.movers.contains(&mover))
}

pub fn is_touchable(button: &Button, feet: Vec3) -> bool {
    (-0.5..TOUCH_HEIGHT).contains(&(button.position.y - feet.y))
}

/// The nodes from which a button can be pressed, best first.
fn stands_for<'a>(button: &'a Button, loaded: &'a LoadedLevel) -> impl Iterator<Item = usize> {
    let (navigation, level) = (loaded.navigation(), &loaded.level);
    navigation.nodes_near(button.position, 10).into_iter().filter(move |&node| {
        let (feet, eye) =
            (navigation.nodes[node].position, level.body.eye_at(navigation.nodes[node].position));
        let is_placed = is_touchable(button, feet) || eye.distance(button.position) > SHOOTING_DISTANCE;
        is_placed && level.collision.is_clear(eye, button.bounds().grown(0.02).nearest_point(eye))
    })
}

/// `shut` are doors that it must not count on.
pub fn route(
    from: usize,
    to: usize,
    avoided: &[usize],
    shut: &[usize],
    loaded: &LoadedLevel,
) -> Option<Route> {
    let (navigation, mut shut) = (loaded.navigation(), shut.to_vec());
    while shut.len() <= MAX_SHUT_DOORS {
        let edges = navigation.find_path(from, to, avoided, &shut)?;
        let Some(door) = locked_door(navigation.nodes[from].position, edges.iter(), loaded) else {
            return Some(Route { edges, button: None });
        };
        shut.push(door);
        if !is_at_rest(door, &loaded.level) {
            // Its button would only keep it shut.
            continue;
        }
        let mut buttons = Vec::from_iter(buttons_of(door, &loaded.level));
        buttons.sort_by_key(|(_, it)| it.position.distance(navigation.nodes[from].position).to_bits());
        let to_button = buttons.into_iter().take(2).find_map(|(index, button)| {
            let route = route(from, stands_for(button, loaded).next()?, avoided, &shut, loaded)?;
            Some(Route { button: route.button.or(Some(Press { button: index, door })), ..route })
        });
        if to_button.is_some() {
            return to_button;
        }
    }
    None
}

/// `None` if no mover bears on the start of the path.
pub fn next_step(body: &Body, path: &VecDeque<NavEdge>, loaded: &LoadedLevel) -> Option<Step> {
    let (nodes, level, feet) = (&loaded.navigation().nodes, &loaded.level, body.position);
    if level.movers.is_empty() {
        return None;
    }
    let (first, riding) = (path.front()?, mover_under(feet, level));
    if let EdgeKind::Lift { mover, is_outbound } = first.kind {
        return Some(ride(feet, mover, is_outbound, nodes[first.to].position, riding == Some(mover), level));
    }
    let ahead = || path.iter().take(5).take_while(|edge| !matches!(edge.kind, EdgeKind::Lift { .. }));
    if locked_door(feet, ahead(), loaded).is_some() {
        return Some(Step::Replan);
    }
    if blocking_door(feet, first, loaded).is_some() {
        // Across a gap it may never come near enough for the door to open.
        let step = if first.kind == EdgeKind::Walk { Step::WaitAt } else { Step::GoTo };
        return Some(step(nodes[first.to].position));
    }
    let is_away =
        |&lift: &usize| riding != Some(lift) && level.collision.mover_offset(lift).length() > ARRIVED;
    let lift = ahead().find_map(|edge| nodes[edge.to].lift).filter(is_away)?;
    wait_beside(level.movers[lift].bounds, feet).map(Step::WaitAt)
}

/// `None` from further away than it waits.
fn wait_beside(lift: Aabb, feet: Vec3) -> Option<Vec3> {
    match flat(lift.nearest_point(feet) - feet).length() {
        distance if distance < WAITING_DISTANCES[0] => {
            Some(feet + flat(feet - lift.centre()).normalize_or(Vec3::X))
        }
        distance => (distance < WAITING_DISTANCES[1]).then_some(feet),
    }
}

/// One edge by a lift, which ends at `goal`.
fn ride(feet: Vec3, mover: usize, is_outbound: bool, goal: Vec3, is_on_it: bool, level: &Level) -> Step {
    let (lift, offset) = (&level.movers[mover], level.collision.mover_offset(mover));
    let (middle, is_at_end) = (lift.top() + offset, offset.distance(lift.travel) < ARRIVED);
    match (is_outbound, is_on_it) {
        _ if flat(goal - feet).length() < 0.5 && (goal.y - feet.y).abs() < 0.6 => Step::Advance,
        (true, true) if is_at_end => Step::GoTo(goal),
        (true, true) => {
            let at_hand = buttons_of(mover, level)
                .find(|(_, it)| lift.bounds.grown(0.5).distance_to(it.position.with_y(feet.y)) == 0.0);
            match at_hand {
                _ if lift.name.is_none() || offset != Vec3::ZERO => Step::WaitAt(middle),
                Some((_, button)) => Step::GoTo(button.position),
                None => Step::GoTo(middle),
            }
        }
        (true, false) if (goal.y - feet.y).abs() < 0.6 && flat(goal - feet).length() < 3.0 => {
            Step::GoTo(goal)
        }
        (true, false) => Step::Replan,
        (false, true) => Step::WaitAt(middle),
        (false, false) if is_at_end => Step::GoTo(middle),
        (false, false) => Step::WaitAt(wait_beside(lift.bounds.shifted(lift.travel), feet).unwrap_or(feet)),
    }
}
