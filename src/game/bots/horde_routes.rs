//! Which way a bot runs in Horde: clear of the herd and of marked attacks, and toward what it is after.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::game::crowd::mood;
use crate::game::{Hazard, HordeView, LoadedLevel, PlayerView};
use crate::geom::{Agent, Aim, flat};
use crate::rules::AttackKind;

const DIRECTIONS: u32 = 16;
// In metres.
/// How far ahead it tries each direction for single bunnies, and for the bulk of the herd.
const LOOK_AHEAD: f32 = 7.0;
const FAR_LOOKS: [f32; 2] = [14.0, 30.0];
const ELBOW_ROOM: f32 = 6.0;
/// What is further than this above or below the ground is on another floor.
const FLOOR_GAP: f32 = 2.0;

/// A place that it wants to be at, or at a distance from.
pub struct Errand {
    pub at: Vec3,
    pub distance: f32,
    /// What a metre nearer to that is worth, against the danger of a bunny a metre away.
    pub pull: f32,
}

pub struct Surroundings<'a> {
    pub me: &'a PlayerView,
    pub players: &'a [PlayerView],
    pub view: &'a HordeView,
    /// The nearest bunnies.
    pub near: &'a [&'a Agent],
    /// The marked attacks that it has noticed.
    pub hazards: &'a [Hazard],
    pub loaded: &'a LoadedLevel,
}

impl Surroundings<'_> {
    /// The first metre and the whole of the best run of `LOOK_AHEAD`, as offsets. `last` is the last that it chose.
    pub fn best_way(&self, errands: &[Errand], last: Vec3) -> Option<(Vec3, Vec3)> {
        let ground = self.loaded.ground();
        let (node, floor) = ground.place_under(self.me.position)?;
        let cost = |direction: Vec3| {
            let reach = |metres: f32| ground.walk(node, floor, direction.xz() * metres).1;
            let end = reach(LOOK_AHEAD);
            let blocked = LOOK_AHEAD - flat(end - floor).length();
            let bulk: f32 = FAR_LOOKS.map(|metres| self.bulk_at(reach(metres), floor, metres)).iter().sum();
            let detour: f32 =
                errands.iter().map(|it| it.pull * (flat(it.at - end).length() - it.distance).abs()).sum();
            let marks = self.marks(floor, end);
            self.bites(floor, end) * (1.0 + 0.1 * blocked)
                + bulk
                + marks
                + detour
                + self.crowding(end)
                + 0.03 * blocked
                - 0.06 * direction.dot(last)
        };
        let around = (0..DIRECTIONS).map(|i| Aim::from_yaw(i as f32 * TAU / DIRECTIONS as f32).forward());
        let (direction, _) = around.map(|it| (it, cost(it))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        // It follows the ground's slide along a wall or an edge.
        let [step, far] =
            [1.0, LOOK_AHEAD].map(|metres| ground.walk(node, floor, direction.xz() * metres).1 - floor);
        Some((step, far))
    }

    /// Whether a straight run would end under or over a point, as under a bridge, and not at it.
    pub fn is_on_another_floor(&self, at: Vec3) -> bool {
        let ground = self.loaded.ground();
        ground.place_under(self.me.position).is_some_and(|(node, floor)| {
            let miss = at - ground.walk(node, floor, (at - floor).xz()).1;
            flat(miss).length() < ground.cell && miss.y.abs() > FLOOR_GAP
        })
    }

    fn bites(&self, from: Vec3, to: Vec3) -> f32 {
        let (crowd, rules) = (&self.view.crowd, &self.loaded.level.rules.horde);
        let threat = |at: Vec3, velocity: Vec3, reach: f32| {
            let gap = |part: f32| (at + velocity * (0.6 * part)).distance(from.lerp(to, part)) - reach;
            [0.2, 0.55, 1.0].map(|part| 1.0 / (gap(part).max(0.3) * gap(part).max(0.3))).iter().sum::<f32>()
        };
        let bunnies = self.near.iter().map(|bunny| {
            let weight = if mood::attacks(bunny.mood) { 1.0 } else { 0.6 };
            weight
                * threat(bunny.position_at(crowd.tick), bunny.velocity(), 0.4 * crowd.gait_of(bunny).height)
        });
        let biters = self.view.elites.iter().filter(|it| rules.enemies[it.kind].bite > 0);
        let elites =
            biters.map(|it| 6.0 * threat(it.position, it.velocity, it.body(&rules.enemies[it.kind]).1));
        bunnies.chain(elites).sum()
    }

    /// The danger of the herd around the end of a run of `metres`. One that is cut short leads into a corner.
    fn bulk_at(&self, end: Vec3, from: Vec3, metres: f32) -> f32 {
        let crowd = &self.view.crowd;
        let tiles = crowd.tiles_in(end.xz() - 8.0, end.xz() + 8.0);
        let count: f32 = tiles
            .map(|(index, tile)| {
                let middle = crowd.corner_of(index) + 8.0;
                let overlap = (1.0 - (middle - end.xz()).abs() / 16.0).max(Vec2::ZERO);
                tile.members.len() as f32 * overlap.element_product()
            })
            .sum();
        (0.09 * count + 0.1 * (metres - flat(end - from).length())) / metres
    }

    /// It may cross a mark that strikes later, but must not be in one when it does.
    fn marks(&self, from: Vec3, to: Vec3) -> f32 {
        let rules = &self.loaded.level.rules;
        let threat = |hazard: &Hazard| {
            let def = &rules.horde.attacks[hazard.attack];
            if def.kind == AttackKind::Shockwave || hazard.follows.is_some() {
                return 0.0;
            }
            let arrival = (flat(from - hazard.from).length().min(hazard.length(def)) / def.speed
                - hazard.seconds_striking(def))
            .max(0.0);
            let then = from.lerp(to, (arrival * rules.movement.run_speed / LOOK_AHEAD).min(2.0));
            1.5 * (2.5 - hazard.clearance(then, def)).max(0.0)
        };
        self.hazards.iter().map(threat).sum()
    }

    fn crowding(&self, end: Vec3) -> f32 {
        let others = self.players.iter().filter(|it| it.id != self.me.id && it.is_alive());
        others.map(|it| 0.03 * (ELBOW_ROOM - it.position.distance(end)).max(0.0)).sum()
    }
}
