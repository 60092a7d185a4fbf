//! Where a bot goes in capture the flag. It knows where both flags are, as the HUD shows a player.

use glam::Vec3;

use super::tactics::patrol_goal;
use crate::game::{LoadedLevel, MatchView, PlayerView, Random, Snapshot};

/// A defender stays within this many metres of its base.
const GUARD_RANGE: f32 = 11.0;
/// Within this many metres of its own stray flag, an attacker turns to get it back.
const RESCUE_RANGE: f32 = 18.0;
const ESCORT_RANGE: f32 = 7.0;
/// A flank is at most this many times as long as the straight way between the bases.
const MAX_DETOUR: f32 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub goal: Vec3,
    /// It makes no detour for an item.
    pub is_urgent: bool,
}

/// `None` leaves it free to fight and to fetch items.
pub fn objective(me: &PlayerView, snapshot: &Snapshot, view: &MatchView) -> Option<Objective> {
    let flag_of = |team| view.flags.iter().find(|flag| flag.team == team);
    let (own, theirs) = (flag_of(me.team?)?, flag_of(me.team?.other())?);
    let urgent = |goal| Some(Objective { goal, is_urgent: true });
    let unless_within = |range: f32, goal: Vec3| {
        (goal.distance(me.position) > range).then_some(Objective { goal, is_urgent: false })
    };
    let mates = || snapshot.players.iter().filter(|other| other.team == me.team);
    let is_defender = mates().filter(|other| other.id < me.id).count() % 3 == 2;
    let must_rescue =
        is_defender || theirs.carrier.is_some() || own.position.distance(me.position) < RESCUE_RANGE;
    match (theirs.carrier == Some(me.id), own.is_home()) {
        (true, true) => urgent(own.home),
        // With nobody else to get its flag back, two carriers would wait for each other for ever.
        (true, false) if own.carrier.is_none() || mates().count() == 1 => urgent(own.position),
        (true, false) => unless_within(ESCORT_RANGE, own.home),
        (false, false) if must_rescue => urgent(own.position),
        _ if is_defender => unless_within(GUARD_RANGE, own.home),
        _ if theirs.carrier.is_some() => unless_within(ESCORT_RANGE, theirs.position),
        _ => urgent(theirs.position),
    }
}

/// A random waypoint in the midfield. Without one, both teams would file down the same path and meet head on.
#[derive(Default)]
pub struct Flank {
    /// The base that it leads to.
    base: Option<Vec3>,
    waypoint: Option<Vec3>,
}

impl Flank {
    /// Where to head for now, on the way to `goal`.
    pub fn next(&mut self, position: Vec3, goal: Vec3, random: &mut Random, loaded: &LoadedLevel) -> Vec3 {
        let bases = loaded.bases();
        let base = bases.contains(&goal).then_some(goal);
        if std::mem::replace(&mut self.base, base) != base {
            let span = bases[0].distance(bases[1]);
            let is_midfield = |point: &Vec3| {
                let [red, blue] = bases.map(|base| base.distance(*point));
                (red - blue).abs() < 0.3 * span && red + blue < MAX_DETOUR * span
            };
            self.waypoint = base.and_then(|_| (0..32).map(|_| patrol_goal(random, loaded)).find(is_midfield));
        }
        self.waypoint.take_if(|waypoint| position.distance(goal) < waypoint.distance(goal) + 3.0);
        self.waypoint.unwrap_or(goal)
    }

    pub fn give_up(&mut self) {
        self.waypoint = None;
    }
}
