//! The bot for Horde, as the autopilot or as a team-mate. It hunts warrens, gathers carrots, and stays with its friends.

use glam::Vec3;

use super::fighter_ai::SkillParams;
use super::horde_builds::Strategy;
use super::horde_detours::Detour;
use super::horde_routes::{Errand, Surroundings};
use super::tactics::{flight_time, lob_at};
use crate::game::crowd::mood;
use crate::game::{
    Buttons, Clump, Command, EliteView, Hazard, HordeView, LoadedLevel, PlayerView, Random, TICK, ticks,
};
use crate::geom::{Agent, flat};
use crate::rules::{AttackKind, EnemyId, HordeRules, Rank, WeaponDef};

/// It considers this many of the nearest bunnies, within this many metres.
const MAX_TRACKED: usize = 48;
const SIGHT: f32 = 45.0;
/// Behind it, it knows only of those that a player's HUD would point out.
const HEARING: f32 = 14.0;
/// It stays within this many metres of the leader.
const LEASH: f32 = 14.0;
/// It shoots at an elite only while no bunny is within this many metres.
const BREATHING_SPACE: f32 = 6.0;

/// What it decided when it last looked round.
#[derive(Default)]
struct Plan {
    heading: Vec3,
    jumps: bool,
    /// A point that moves with what it was shooting at.
    target: Option<(Vec3, Vec3)>,
    aim_error: [f32; 2],
}

pub struct HordeAi {
    pub strategy: Strategy,
    skill: SkillParams,
    random: Random,
    plan: Plan,
    detour: Detour,
    ticks_to_plan: u32,
    ticks_to_choose: u32,
}

/// It aims for the weapon that fires most often.
fn fastest_weapon<'a>(me: &PlayerView, rules: &'a HordeRules) -> &'a WeaponDef {
    let owned = me.inventory.owned(&rules.weapons).map(|id| &rules.weapons[id]);
    owned.min_by(|a, b| a.cooldown.total_cmp(&b.cooldown)).unwrap_or(&rules.weapons.entries()[0])
}

impl HordeAi {
    pub fn new(skill: SkillParams, random: Random) -> Self {
        Self {
            strategy: Strategy::default(),
            skill,
            random,
            plan: Plan::default(),
            detour: Detour::default(),
            ticks_to_plan: 0,
            ticks_to_choose: 0,
        }
    }

    pub fn think(
        &mut self,
        me: &PlayerView,
        players: &[PlayerView],
        view: &HordeView,
        loaded: &LoadedLevel,
    ) -> Command {
        let (rules, eye) = (&loaded.level.rules.horde, loaded.level.body.eye_at(me.position));
        let hazards: Vec<_> = view.hazards.iter().copied().filter(|it| self.notices(it, me)).collect();
        if self.ticks_to_plan == 0 && me.is_alive() {
            self.ticks_to_plan = ticks(self.skill.reaction_time);
            let is_known = |bunny: &Agent| {
                let offset = bunny.position - me.position;
                bunny.health > 0
                    && (offset.dot(me.aim.forward()) > 0.0 || offset.length_squared() < HEARING * HEARING)
            };
            let near = view.crowd.nearest(me.position, SIGHT, MAX_TRACKED, is_known);
            self.plan =
                self.replan(&Surroundings { me, players, view, near: &near, hazards: &hazards, loaded });
        }
        self.ticks_to_plan = self.ticks_to_plan.saturating_sub(1);
        let mut command = Command::aiming(me.aim);
        if let Some((at, velocity)) = &mut self.plan.target {
            *at += *velocity * TICK;
            let weapon = fastest_weapon(me, rules);
            let lead = *at + *velocity * flight_time(weapon, at.distance(eye));
            let goal = lob_at(eye, lead, weapon, &loaded.level)
                .turned(self.plan.aim_error[0], self.plan.aim_error[1]);
            let aim = me.aim.toward(goal, self.skill.turn_speed * TICK);
            let is_aimed = aim.direction().dot(goal.direction()) > 0.98;
            command = Command::aiming(aim).pressing(Buttons::FIRE, is_aimed && !self.strategy.never_fires);
        }
        let jumps = self.plan.jumps || is_shockwave_close(me, &hazards, rules);
        command
            .heading(self.plan.heading)
            .pressing(Buttons::JUMP, jumps)
            .pressing(self.choice(me, view, rules), true)
    }

    /// Like a player, it sees a mark only after a moment, and overlooks some.
    fn notices(&self, hazard: &Hazard, me: &PlayerView) -> bool {
        hazard.age > ticks(0.2 + self.skill.reaction_time)
            && Random::new(hazard.id.into(), me.id.into()).chance(0.4 + 0.5 * self.skill.dodge_chance)
    }

    /// It takes a moment over an offer.
    fn choice(&mut self, me: &PlayerView, view: &HordeView, rules: &HordeRules) -> Buttons {
        let upgrades = view.survivor(me.id).map(|it| &it.upgrades);
        let Some(upgrades) = upgrades.filter(|it| !it.offer.is_empty() && !self.strategy.takes_no_upgrades)
        else {
            return Buttons::default();
        };
        self.ticks_to_choose += 1;
        if self.ticks_to_choose <= ticks(0.5 + 4.0 * self.skill.reaction_time) {
            return Buttons::default();
        }
        self.ticks_to_choose = 0;
        self.strategy.choose(upgrades, &me.inventory, self.skill.dodge_chance == 0.0, rules, &mut self.random)
    }

    fn replan(&mut self, around: &Surroundings) -> Plan {
        let Surroundings { me, view, near, .. } = *around;
        let quarry = self.quarry(around);
        let mut errands = self.errands(quarry, around);
        self.detour.redirect(&mut errands[0], me, view.crowd.tick, around.loaded.ground());
        let (step, far) = around.best_way(&errands, self.plan.heading).unwrap_or_default();
        let pace = (flat(far).length() / (10.0 * self.skill.reaction_time + 1.0)).min(1.0);
        let heading = flat(step).normalize_or_zero() * pace;
        let is_stuck =
            heading != Vec3::ZERO && self.plan.heading != Vec3::ZERO && flat(me.velocity).length() < 2.0;
        let gap = near.first().map_or(f32::MAX, |it| it.position_at(view.crowd.tick).distance(me.position));
        let elite = quarry.filter(|_| gap > BREATHING_SPACE).and_then(|it| aim_at_elite(it, around));
        Plan {
            heading,
            jumps: is_stuck || step.y > 0.9 || gap < 2.0 && self.random.chance(self.skill.dodge_chance),
            target: elite.or_else(|| aim_at_bunny(around)),
            aim_error: [1.0, 0.4].map(|share| self.random.within(share * self.skill.max_aim_error)),
        }
    }

    /// The nearest boss, or else miniboss, or else warren.
    fn quarry<'a>(&self, around: &Surroundings<'a>) -> Option<&'a EliteView> {
        let is_warren = |elite: &EliteView| {
            elite.rank(&around.loaded.level.rules.horde.enemies[elite.kind]) == Rank::Warren
        };
        let cost = |elite: &&EliteView| {
            elite.position.distance(around.me.position)
                + if is_warren(elite) { 1000.0 + 20.0 * elite.health } else { 0.0 }
        };
        let hunted = around.view.elites.iter().filter(|it| !(self.strategy.spares_warrens && is_warren(it)));
        hunted.filter(|_| !self.strategy.never_fires).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// There is at least one, and the most pressing is first.
    fn errands(&self, quarry: Option<&EliteView>, around: &Surroundings) -> Vec<Errand> {
        let Surroundings { me, players, view, loaded, .. } = *around;
        let rules = &loaded.level.rules.horde;
        if let Some(fallen) = players.iter().find(|it| !it.is_alive()) {
            return vec![Errand { at: fallen.position, distance: 0.0, pull: 0.4 }];
        }
        let mut errands = Vec::new();
        let leader = players.first().filter(|it| it.id != me.id && it.position.distance(me.position) > LEASH);
        errands.extend(leader.map(|it| Errand { at: it.position, distance: LEASH, pull: 0.05 }));
        errands.push(match quarry {
            Some(elite) => {
                let size = elite.body(&rules.enemies[elite.kind]).1;
                let is_seen = aim_at_elite(elite, around).is_some();
                let distance =
                    size + if is_seen { (0.6 * fastest_weapon(me, rules).reach()).min(20.0) } else { 3.0 };
                Errand { at: elite.position, distance, pull: 0.04 }
            }
            // In the middle of the level it has room to run.
            None => Errand { at: loaded.level.starts[0].position, distance: 30.0, pull: 0.008 },
        });
        // A clump is worth a detour by its share of all that lie about, and by how near it is.
        let total: f32 = view.carrots.iter().map(|clump| clump.carrots).sum();
        let appeal = |clump: &&Clump| clump.carrots / (100.0 + clump.at.distance_squared(me.position));
        let lying =
            view.carrots.iter().filter(|it| it.drawn_to.is_none() && (it.at.y - me.position.y).abs() < 6.0);
        let mut lying = Vec::from_iter(lying);
        lying.sort_by(|a, b| appeal(b).total_cmp(&appeal(a)));
        if let Some(clump) = lying.into_iter().find(|it| !around.is_on_another_floor(it.at)) {
            let pull = (300.0 * appeal(&clump) / total).min(0.07);
            errands.push(Errand { at: clump.at, distance: 0.0, pull });
        }
        errands
    }
}

/// The weak point if that is in sight, or else the body. `None` if neither is, or it is out of range.
fn aim_at_elite(elite: &EliteView, around: &Surroundings) -> Option<(Vec3, Vec3)> {
    let (level, rules) = (&around.loaded.level, &around.loaded.level.rules.horde);
    let (def, eye, weapon) =
        (&rules.enemies[elite.kind], level.body.eye_at(around.me.position), fastest_weapon(around.me, rules));
    let spheres = elite.weak_point(def).into_iter().chain([elite.body(def)]);
    let mut seen = spheres.filter(|&(at, size)| {
        at.distance(eye) < size + weapon.reach().clamp(25.0, 55.0) && level.collision.is_clear(eye, at)
    });
    seen.next()
        .filter(|_| !elite.is_underground)
        .map(|(at, _)| (at, flat(elite.velocity).clamp_length_max(10.0)))
}

fn aim_at_bunny(around: &Surroundings) -> Option<(Vec3, Vec3)> {
    let Surroundings { me, view, near, loaded, .. } = *around;
    let eye = loaded.level.body.eye_at(me.position);
    let cost = |bunny: &&Agent| {
        let (offset, def) =
            (view.crowd.centre_of(bunny) - eye, &loaded.level.rules.horde.enemies[EnemyId::new(bunny.kind)]);
        let turn = 1.0 - offset.normalize_or_zero().dot(me.aim.direction());
        let worth = if def.levels > 0.0 {
            0.4
        } else if mood::attacks(bunny.mood) {
            1.0
        } else {
            2.0
        };
        worth * offset.length() + 3.0 * turn.max(0.0).sqrt()
    };
    let mut targets: Vec<_> = near.iter().copied().filter(|bunny| bunny.is_exposed()).collect();
    targets.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    // It aims high on the body, so that a miss goes on into those behind.
    let seen = targets
        .iter()
        .take(8)
        .map(|bunny| (view.crowd.centre_of(bunny) + Vec3::Y * 0.3, flat(bunny.velocity())));
    seen.into_iter().find(|(at, _)| loaded.level.collision.is_clear(eye, *at))
}

/// Whether a jump now would clear a ring.
fn is_shockwave_close(me: &PlayerView, hazards: &[Hazard], rules: &HordeRules) -> bool {
    hazards.iter().any(|hazard| {
        let def = &rules.attacks[hazard.attack];
        let gap = flat(me.position - hazard.from).length() - hazard.seconds_striking(def) * def.speed;
        def.kind == AttackKind::Shockwave && (0.0..0.3 * def.speed).contains(&gap)
    })
}
