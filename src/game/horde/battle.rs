//! The herd as a target, for one tick: hit tests, damage, throwing, and the effects that a pop or an upgrade sets off.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::budget::Budget;
use crate::game::combat::{Blast, Contact, Hit, Sweep, Targets};
use crate::game::crowd::{Crowd, Ground, MAX_SPEED, mood};
use crate::game::{Decoy, Event, LoadedLevel, PlayerId, Random, Size, ticks};
use crate::geom::{Aabb, Agent, AgentId, CrowdTiles, Cylinder, Gait, Stance, flat, from_xz};
use crate::level::Level;
use crate::rules::{Action, Bonuses, Effect, EnemyDef, EnemyId, HordeRules, Stat, Trigger, WeaponDef};

/// Within this share of a blast's radius bunnies pop at once. Beyond it they are thrown, and pop as they land.
const BLAST_CORE: f32 = 0.35;
/// More would not be seen or heard.
const MAX_POP_EVENTS_PER_TICK: usize = 6;
/// Any more wait for the next tick, so a chain reaction spreads as a ripple and cannot stall the game.
const MAX_BLASTS_PER_TICK: usize = 12;
const MAX_WAITING_BLASTS: usize = 1 << 14;
const MAX_DECOYS: usize = 32;
/// A path may end on a wall, so the reach test starts at least this many metres before its end.
const PATH_MARGIN: f32 = 0.05;

/// What is yet to explode.
#[derive(Default, Serialize, Deserialize)]
pub struct Explosives {
    pub blasts: VecDeque<Blast>,
    pub decoys: Vec<Decoy>,
}

impl Explosives {
    pub fn is_valid(&self) -> bool {
        self.blasts.len() <= MAX_WAITING_BLASTS
            && self.decoys.len() <= MAX_DECOYS
            && self.blasts.iter().chain(self.decoys.iter().map(|it| &it.blast)).all(Blast::is_valid)
    }

    fn queue(&mut self, blast: Blast) {
        if self.blasts.len() < MAX_WAITING_BLASTS {
            self.blasts.push_back(blast);
        }
    }

    pub fn burn_decoys(&mut self) {
        self.decoys.iter_mut().for_each(|decoy| decoy.ticks_left = decoy.ticks_left.saturating_sub(1));
        let spent: Vec<_> = self.decoys.extract_if(.., |decoy| decoy.ticks_left == 0).collect();
        spent.iter().for_each(|decoy| self.queue(decoy.blast));
    }
}

pub struct Kill {
    pub by: PlayerId,
    pub enemy: EnemyId,
    pub at: Vec3,
}

/// Where an effect happens, and on whose behalf.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    pub by: PlayerId,
    /// Where a blast goes off.
    pub centre: Vec3,
    /// Where bunnies appear, and a decoy is thrown from, along the `heading`.
    pub feet: Vec3,
    pub heading: Vec3,
    /// The enemy that has the effect. An upgrade has none.
    pub parent: Option<&'a Agent>,
    /// The level of the upgrade that has the effect.
    pub level: u8,
    /// Of a landing, in metres a second.
    pub speed: f32,
    pub bonuses: Bonuses<'a>,
}

pub struct Battle<'a> {
    pub crowd: &'a mut Crowd,
    pub explosives: &'a mut Explosives,
    pub random: &'a mut Random,
    pub events: &'a mut Vec<Event>,
    pub level: &'a Level,
    pub ground: &'a Ground,
    pub rules: &'a HordeRules,
    pub budget: Budget,
    // The players are told of these afterwards.
    pub kills: Vec<Kill>,
    pub heals: Vec<(PlayerId, u8)>,
    pub boosts: Vec<Blast>,
    pop_events: usize,
}

pub fn enemy_of(bunny: &Agent) -> EnemyId {
    EnemyId::new(bunny.kind)
}

/// The blast by which a weapon's own throws its owner, if it does.
pub fn boost_of(blast: Blast, weapon: &WeaponDef) -> Option<Blast> {
    let boost = weapon.boost.as_ref()?;
    Some(Blast { at: blast.at, radius: boost.radius, hit: Hit { damage: boost.damage, ..blast.hit } })
}

fn is_in_range(blast: &Blast, bunny: &Agent, tiles: &CrowdTiles) -> bool {
    let reach = blast.radius + Gait::BODY_RADIUS * tiles.gait_of(bunny).height;
    tiles.centre_of(bunny).distance_squared(blast.at) < reach * reach
}

/// Whether no wall hides a bunny that is in range of a shot or a blast.
fn reaches(from: Vec3, bunny: &Agent, tiles: &CrowdTiles, level: &Level, budget: &mut Budget) -> bool {
    let axis = Cylinder::axis(bunny.position_at(tiles.tick), tiles.gait_of(bunny).height);
    budget.reach_tests.spend(1) && level.collision.reaches(from, axis)
}

/// Whether the budget allows every bunny near this region to be checked.
fn may_search(region: Aabb, tiles: &CrowdTiles, budget: &mut Budget) -> bool {
    !budget.range_tests.is_spent()
        && budget.range_tests.spend(tiles.tiles_near(region).map(|(_, tile)| 1 + tile.members.len()).sum())
}

impl<'a> Battle<'a> {
    pub fn new(
        crowd: &'a mut Crowd,
        explosives: &'a mut Explosives,
        random: &'a mut Random,
        events: &'a mut Vec<Event>,
        loaded: &'a LoadedLevel,
        budget: Budget,
    ) -> Self {
        Self {
            crowd,
            explosives,
            random,
            events,
            level: &loaded.level,
            ground: loaded.ground(),
            rules: &loaded.level.rules.horde,
            budget,
            kills: Vec::new(),
            heals: Vec::new(),
            boosts: Vec::new(),
            pop_events: 0,
        }
    }

    pub fn def(&self, bunny: &Agent) -> &'a EnemyDef {
        &self.rules.enemies[enemy_of(bunny)]
    }

    /// A newborn that attacks at once, unless its kind never does.
    pub fn attacker(&mut self, enemy: EnemyId, place: (u32, Vec3)) -> Agent {
        let mood = if self.rules.enemies[enemy].passive { mood::GRAZING } else { mood::CHARGING };
        self.crowd.newborn(enemy.index, mood, place, self.random)
    }

    pub fn set_off_blasts(&mut self) {
        self.budget.renew_tests();
        for _ in 0..self.explosives.blasts.len().min(MAX_BLASTS_PER_TICK) {
            if self.budget.range_tests.is_spent() || self.budget.reach_tests.is_spent() {
                return;
            }
            if let Some(blast) = self.explosives.blasts.pop_front() {
                self.set_off(blast);
            }
        }
    }

    fn set_off(&mut self, blast: Blast) {
        let Blast { at, radius, hit } = blast;
        self.events.push(Event::Blasted { at, radius });
        let (tiles, region) = (self.crowd.tiles(), Aabb::centred(at, Vec3::splat(radius)));
        if !may_search(region, tiles, &mut self.budget) {
            return;
        }
        let caught = tiles.near(region).filter(|(_, bunny)| {
            is_in_range(&blast, bunny, tiles)
                && bunny.health > 0
                && reaches(at, bunny, tiles, self.level, &mut self.budget)
        });
        let ids: Vec<_> = caught.map(|(id, _)| id).collect();
        for bunny in self.crowd.take(&ids, self.ground) {
            let (away, distance) = flat(bunny.position - at).normalize_and_length();
            let speed = (6.0 * radius.sqrt() * self.random.between(0.6, 1.3)).min(MAX_SPEED);
            let throw = (away * self.random.between(0.2, 0.7) + Vec3::Y) * speed;
            let is_thrown = distance > BLAST_CORE * radius && self.def(&bunny).throwable;
            self.hurt(bunny, hit, is_thrown.then_some(throw));
        }
    }

    /// The bunny has been taken out of the crowd. What is left of it goes back.
    fn hurt(&mut self, mut bunny: Agent, hit: Hit, throw: Option<Vec3>) {
        let def = self.def(&bunny);
        // A health is one byte, so a tough enemy takes a share of the damage, rounded at random.
        let rounding = if def.toughness > 1.0 { self.random.between(0.0, 1.0) } else { 0.0 };
        bunny.health = bunny.health.saturating_sub((f32::from(hit.damage) / def.toughness + rounding) as u8);
        if let Some(velocity) = throw {
            bunny.stance = Stance::TUMBLING;
            bunny.set_velocity(velocity);
        }
        if bunny.health > 0 {
            let mood = if def.passive { bunny.mood } else { mood::CHARGING };
            return self.crowd.add(Agent { mood, ..bunny });
        }
        let at = self.crowd.tiles().centre_of(&bunny);
        self.kills.push(Kill { by: hit.by, enemy: enemy_of(&bunny), at });
        if throw.is_some() {
            self.crowd.add(bunny);
        } else {
            self.show_pop(&bunny);
        }
        let has_own_blast = || def.effects_on(Trigger::Pop).any(|effect| effect.action == Action::Blast);
        if hit.chains > 0 && !has_own_blast() && self.random.chance(self.rules.chain_pop_chance) {
            let hit = Hit { damage: 1, chains: hit.chains - 1, ..hit };
            self.explosives.queue(Blast { at, radius: self.rules.chain_pop_radius, hit });
        }
        self.trigger(&bunny, Trigger::Pop, hit.by);
    }

    pub fn show_pop(&mut self, bunny: &Agent) {
        let def = self.def(bunny);
        self.pop_events += 1;
        if self.pop_events <= MAX_POP_EVENTS_PER_TICK || def.announced {
            let at = self.crowd.tiles().centre_of(bunny);
            self.events.push(Event::BunnyPopped { size: Size::nearest_to(def.height), at });
        }
    }

    /// Sets off an enemy's own effects. `by` is the player who popped it, or was bitten.
    pub fn trigger(&mut self, bunny: &Agent, trigger: Trigger, by: PlayerId) {
        for effect in self.def(bunny).effects_on(trigger) {
            let (centre, heading) = (self.crowd.tiles().centre_of(bunny), from_xz(bunny.facing()));
            let cause =
                Cause { by, centre, feet: bunny.position, heading, parent: Some(bunny), ..Cause::default() };
            self.apply(effect, &cause);
        }
    }

    /// No effect sets off another directly. A blast waits its turn, so effects that trigger each other cannot recurse.
    pub fn apply(&mut self, effect: &Effect, cause: &Cause) {
        if !self.budget.effects.spend(1) || (effect.chance < 1.0 && !self.random.chance(effect.chance)) {
            return;
        }
        match effect.action {
            Action::Blast => self.explosives.queue(cause.blast(effect, cause.centre)),
            Action::Decoy => self.plant_decoy(effect, cause),
            Action::Heal => self.heals.push((cause.by, effect.health)),
            Action::Spawn => self.spawn(effect, cause),
        }
    }

    fn place_of(&self, cause: &Cause) -> Option<(u32, Vec3)> {
        match cause.parent {
            Some(parent) => Some((parent.node, parent.position)),
            None => self.ground.place_under(self.ground.foothold(cause.feet, self.level)),
        }
    }

    fn plant_decoy(&mut self, effect: &Effect, cause: &Cause) {
        if self.explosives.decoys.len() < MAX_DECOYS
            && let Some((node, feet)) = self.place_of(cause)
        {
            let (_, at) = self.ground.walk(node, feet, (cause.heading * effect.distance).xz());
            let blast = cause.blast(effect, at + Vec3::Y * 0.5);
            self.explosives.decoys.push(Decoy { blast, ticks_left: ticks(effect.lifetime) });
        }
    }

    fn spawn(&mut self, effect: &Effect, cause: &Cause) {
        let Some((node, feet)) = self.place_of(cause) else { return };
        let enemy = effect.enemy.unwrap_or(self.rules.common_enemy);
        for _ in 0..effect.count {
            if !self.budget.spawn(1, self.crowd) {
                return;
            }
            let outward = self.random.heading();
            let place = self.ground.walk(node, feet, outward.xz() * 0.5 * self.rules.enemies[enemy].height);
            let mut child = self.attacker(enemy, place);
            if let Some(parent) = cause.parent {
                // The lowest two bits select the coat.
                child.seed = child.seed & !3 | parent.seed & 3;
            }
            child.set_velocity(outward * 9.0);
            self.crowd.add(child);
        }
    }
}

impl Cause<'_> {
    fn blast(&self, effect: &Effect, at: Vec3) -> Blast {
        let radius = effect.radius
            + effect.radius_per_level * f32::from(self.level)
            + effect.radius_per_speed * self.speed;
        let damage = self.bonuses.apply(Stat::Damage, None, effect.damage.into()) as u16;
        let hit = Hit { by: self.by, damage, ..Hit::default() };
        Blast { at, radius: self.bonuses.apply(Stat::BlastRadius, None, radius), hit }
    }
}

impl Targets for Battle<'_> {
    type Id = AgentId;

    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<AgentId>> {
        let (tiles, path) = (self.crowd.tiles(), sweep.open_path());
        let region = path.bounds().grown(sweep.radius);
        if !may_search(region, tiles, &mut self.budget) {
            return Vec::new();
        }
        let length_squared = path.delta.length_squared().max(f32::MIN_POSITIVE);
        let last_fraction = (1.0 - PATH_MARGIN / length_squared.sqrt()).max(0.0);
        let contact = |(id, bunny): (AgentId, &Agent)| {
            let centre = tiles.centre_of(bunny);
            let fraction = ((centre - path.from).dot(path.delta) / length_squared).clamp(0.0, 1.0);
            let reach = sweep.radius + Gait::BODY_RADIUS * tiles.gait_of(bunny).height;
            let is_hit = path.at(fraction).distance_squared(centre) < reach * reach
                && bunny.is_exposed()
                && reaches(path.at(fraction.min(last_fraction)), bunny, tiles, self.level, &mut self.budget);
            is_hit.then(|| Contact::along(path, fraction, id))
        };
        tiles.near(region).filter_map(contact).collect()
    }

    fn strike(&mut self, targets: &[AgentId], hit: Hit, _: Vec3) -> bool {
        let before = self.kills.len();
        for bunny in self.crowd.take(targets, self.ground) {
            self.hurt(bunny, hit, None);
        }
        self.kills.len() - before == targets.len()
    }

    fn explode(&mut self, blast: Blast, direct_hit: Option<AgentId>, weapon: &WeaponDef) {
        // A shot that is wider than its blast still hurts what it touches.
        let tiles = self.crowd.tiles();
        if let Some(id) = direct_hit.filter(|&id| !is_in_range(&blast, tiles.member(id), tiles)) {
            self.strike(&[id], blast.hit, blast.at);
        }
        self.explosives.queue(blast);
        self.boosts.extend(boost_of(blast, weapon));
    }

    fn nearest_in_sight(&mut self, from: Vec3, range: f32, _: PlayerId) -> Option<Vec3> {
        let tiles = self.crowd.tiles();
        if !may_search(Aabb::centred(from, Vec3::splat(range)), tiles, &mut self.budget) {
            return None;
        }
        let near = tiles.within(from, range).filter(|bunny| bunny.is_exposed());
        let mut near: Vec<_> = near.map(|it| (tiles.centre_of(it).distance_squared(from), it)).collect();
        // Sorting one costs about as much as this many range tests.
        self.budget.range_tests.spend(8 * near.len());
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (_, nearest) =
            near.into_iter().find(|(_, it)| reaches(from, it, tiles, self.level, &mut self.budget))?;
        Some(tiles.centre_of(nearest))
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn random(&mut self) -> Option<&mut Random> {
        Some(self.random)
    }
}
