//! Where a bot goes in capture the flag. It knows where both flags are, as the HUD shows a player.

use glam::Vec3;

use crate::game::fighters::MatchView;
use crate::game::{PlayerView, Snapshot};

/// A defender stays within this many metres of its base.
const GUARD_RANGE: f32 = 11.0;
/// Within this many metres of its own stray flag, an attacker turns to get it back.
const RESCUE_RANGE: f32 = 18.0;
const ESCORT_RANGE: f32 = 7.0;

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
        _ => Some(Objective { goal: theirs.position, is_urgent: !theirs.is_home() }),
    }
}
