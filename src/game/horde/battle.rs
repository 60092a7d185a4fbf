//! The herd and the elites as targets, for one tick: hit tests, blasts, zones, damage and throwing.

use glam::Vec3;

use super::battlefield::{Battlefield, MAX_WAITING_BLASTS, MAX_ZONES};
use super::budget::Budget;
use super::difficulty::Difficulty;
use crate::game::combat::{Blast, Contact, Hit, Sweep, Targets};
use crate::game::crowd::{Ground, MAX_SPEED, Place, mood};
use crate::game::{EliteView, Event, LoadedLevel, PlayerId, Random, Size, Zone, ticks};
use crate::geom::{Aabb, Agent, AgentId, CrowdTiles, Cylinder, Gait, Ray, Stance, flat};
use crate::level::Level;
use crate::rules::{Action, EnemyDef, EnemyId, HordeRules, Trigger, WeaponDef, ZoneKind};

/// Within this share of a blast's radius bunnies pop at once. Beyond it they are thrown, and pop as they land.
const BLAST_CORE: f32 = 0.35;
/// More would not be seen or heard.
const MAX_POP_EVENTS_PER_TICK: usize = 6;
/// Any more wait for the next tick, so a chain reaction spreads as a ripple and cannot stall the game.
const MAX_BLASTS_PER_TICK: usize = 12;
/// A path may end on a wall, so the reach test starts at least this many metres before its end.
const PATH_MARGIN: f32 = 0.05;
const TICKS_PER_ZONE_PULSE: u32 = ticks(0.25);
/// A weapon that throws does so like a blast of this radius, in metres.
const SHOT_THROW: f32 = 3.0;

#[derive(Clone, Copy)]
pub enum Target {
    Member(AgentId),
    Elite { index: usize, is_weak_point: bool },
}

pub struct Kill {
    /// As it was when it died.
    pub bunny: Agent,
    pub hit: Hit,
}

/// It takes effect later in the tick, with the bonuses of its player.
pub struct EliteHit {
    pub index: usize,
    pub hit: Hit,
    pub at: Vec3,
    pub is_weak_point: bool,
}

pub struct Battle<'a> {
    pub field: &'a mut Battlefield,
    pub events: &'a mut Vec<Event>,
    pub loaded: &'a LoadedLevel,
    pub level: &'a Level,
    pub ground: &'a Ground,
    pub rules: &'a HordeRules,
    pub difficulty: Difficulty<'a>,
    pub budget: Budget,
    /// The elites as shots meet them, in their own order.
    elites: Vec<EliteView>,
    // The players are told of these afterwards.
    pub kills: Vec<Kill>,
    pub elite_hits: Vec<EliteHit>,
    /// Each is an `Action::Heal` or an `Action::Armour`, with its amount.
    pub gifts: Vec<(PlayerId, Action, u8)>,
    pub boosts: Vec<Blast>,
    pop_events: usize,
}

pub fn enemy_of(bunny: &Agent) -> EnemyId {
    EnemyId::new(bunny.kind)
}

/// The blast by which a weapon's own throws its owner, if it does.
pub fn boost_of(blast: Blast, weapon: &WeaponDef) -> Option<Blast> {
    let boost = weapon.boost.as_ref()?;
    Some(Blast { at: blast.at, radius: boost.radius, hit: Hit { damage: boost.damage.into(), ..blast.hit } })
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

/// The fraction of a path at which it is nearest to a point. It may lie beyond either end.
fn nearest_fraction(path: Ray, point: Vec3) -> f32 {
    (point - path.from).dot(path.delta) / path.delta.length_squared().max(f32::MIN_POSITIVE)
}

impl<'a> Battle<'a> {
    pub fn new(
        field: &'a mut Battlefield,
        events: &'a mut Vec<Event>,
        loaded: &'a LoadedLevel,
        difficulty: Difficulty<'a>,
    ) -> Self {
        let rules = &loaded.level.rules.horde;
        Self {
            elites: field.elites.all.iter().map(|elite| elite.view(rules)).collect(),
            field,
            events,
            loaded,
            level: &loaded.level,
            ground: loaded.ground(),
            rules,
            difficulty,
            budget: Budget::new(difficulty.options.population.unwrap_or(0)),
            kills: Vec::new(),
            elite_hits: Vec::new(),
            gifts: Vec::new(),
            boosts: Vec::new(),
            pop_events: 0,
        }
    }

    pub fn def(&self, bunny: &Agent) -> &'a EnemyDef {
        &self.rules.enemies[enemy_of(bunny)]
    }

    /// It has yet to be added. A passive kind grazes, whatever the `mood`.
    pub fn newborn(&mut self, enemy: EnemyId, mood: u8, place: Place) -> Agent {
        let mood = if self.rules.enemies[enemy].passive { mood::GRAZING } else { mood };
        let bunny = self.field.crowd.newborn(enemy.index, mood, place, &mut self.field.random);
        Agent { tick: self.field.crowd.tiles().tick as u16, ..bunny }
    }

    /// Adds it to the crowd or to the elites, by its rank.
    pub fn add(&mut self, bunny: Agent) {
        if self.def(&bunny).is_elite() {
            self.field.elites.add(bunny, false, self.rules, self.events);
        } else {
            self.field.crowd.add(bunny);
        }
    }

    pub fn queue(&mut self, blast: Blast) {
        if self.field.blasts.len() < MAX_WAITING_BLASTS {
            self.field.blasts.push_back(blast);
        }
    }

    /// If there are too many, the oldest ends now.
    pub fn add_zone(&mut self, kind: ZoneKind, blast: Blast, seconds: f32) {
        if self.field.zones.len() >= MAX_ZONES {
            let oldest = self.field.zones.remove(0);
            self.end_zone(oldest);
        }
        self.field.zones.push(Zone { kind, blast, ticks_left: ticks(seconds) });
    }

    fn end_zone(&mut self, zone: Zone) {
        if zone.kind != ZoneKind::Fire {
            self.queue(zone.blast);
        }
    }

    pub fn run_zones(&mut self) {
        for mut zone in std::mem::take(&mut self.field.zones) {
            zone.ticks_left = zone.ticks_left.saturating_sub(1);
            if zone.ticks_left == 0 {
                self.end_zone(zone);
                continue;
            }
            if zone.kind != ZoneKind::Decoy && zone.ticks_left.is_multiple_of(TICKS_PER_ZONE_PULSE) {
                let share = if zone.kind == ZoneKind::Vortex { BLAST_CORE } else { 1.0 };
                self.hurt_all_within(Blast { radius: share * zone.blast.radius, ..zone.blast }, false);
            }
            self.field.zones.push(zone);
        }
    }

    pub fn set_off_blasts(&mut self) {
        self.budget.renew_tests();
        for _ in 0..self.field.blasts.len().min(MAX_BLASTS_PER_TICK) {
            if self.budget.range_tests.is_spent() || self.budget.reach_tests.is_spent() {
                return;
            }
            if let Some(blast) = self.field.blasts.pop_front() {
                self.events.push(Event::Blasted {
                    at: blast.at,
                    radius: blast.radius,
                    weapon: blast.hit.weapon,
                });
                self.hurt_all_within(blast, true);
            }
        }
    }

    fn hurt_all_within(&mut self, blast: Blast, throws: bool) {
        let Blast { at, radius, hit } = blast;
        for (index, elite) in self.elites.iter().enumerate().filter(|(_, it)| !it.is_underground) {
            let (centre, size) = elite.body(&self.rules.enemies[elite.kind]);
            if centre.distance(at) < radius + size && self.reaches_elite(at, elite) {
                self.elite_hits.push(EliteHit {
                    index,
                    hit,
                    at: centre.move_towards(at, size),
                    is_weak_point: false,
                });
            }
        }
        let (tiles, region) = (self.field.crowd.tiles(), Aabb::centred(at, Vec3::splat(radius)));
        if !may_search(region, tiles, &mut self.budget) {
            return;
        }
        let caught = tiles.near(region).filter(|(_, bunny)| {
            is_in_range(&blast, bunny, tiles)
                && bunny.health > 0
                && reaches(at, bunny, tiles, self.level, &mut self.budget)
        });
        let ids: Vec<_> = caught.map(|(id, _)| id).collect();
        for bunny in self.field.crowd.take(&ids, self.ground) {
            let is_thrown = throws && flat(bunny.position - at).length() > BLAST_CORE * radius;
            self.hurt(bunny, hit, is_thrown.then_some((at, radius)));
        }
    }

    fn reaches_elite(&self, from: Vec3, elite: &EliteView) -> bool {
        self.level
            .collision
            .reaches(from, Cylinder::axis(elite.position, self.rules.enemies[elite.kind].height))
    }

    /// Throws a bunny as a blast of this radius does. It has been taken out of the crowd.
    pub fn throw(&mut self, bunny: &mut Agent, from: Vec3, radius: f32) {
        let (random, away) = (&mut self.field.random, flat(bunny.position - from).normalize_or_zero());
        let speed = (6.0 * radius.sqrt() * random.between(0.6, 1.3)).min(MAX_SPEED);
        bunny.stance = Stance::TUMBLING;
        bunny.set_velocity((away * random.between(0.2, 0.7) + Vec3::Y) * speed);
    }

    /// The bunny has been taken out of the crowd. What is left of it goes back. `throw` is a blast's centre and radius.
    fn hurt(&mut self, mut bunny: Agent, hit: Hit, throw: Option<(Vec3, f32)>) {
        let def = self.def(&bunny);
        // A health is one byte, so a fraction of a point is rounded at random.
        let damage = hit.damage / self.difficulty.toughness(def);
        let rounding = if damage.fract() > 0.0 { self.field.random.between(0.0, 1.0) } else { 0.0 };
        bunny.health = bunny.health.saturating_sub((damage + rounding) as u8);
        let throw = if def.throwable { throw } else { None };
        if let Some((from, radius)) = throw {
            self.throw(&mut bunny, from, radius);
        }
        if bunny.health > 0 {
            let mood = if def.passive { bunny.mood } else { bunny.mood.max(mood::CHARGING) };
            return self.field.crowd.add(Agent { mood, ..bunny });
        }
        self.kills.push(Kill { bunny, hit });
        if throw.is_some() {
            self.field.crowd.add(bunny);
        } else {
            self.show_pop(&bunny);
        }
        let has_own_blast = || def.effects_on(Trigger::Pop).any(|effect| effect.action == Action::Blast);
        if hit.chains > 0 && !has_own_blast() && self.field.random.chance(self.rules.chain_pop_chance) {
            let (at, hit) = (
                self.field.crowd.tiles().centre_of(&bunny),
                Hit { damage: 1.0, chains: hit.chains - 1, weapon: None, ..hit },
            );
            self.queue(Blast { at, radius: self.rules.chain_pop_radius, hit });
        }
    }

    pub fn show_pop(&mut self, bunny: &Agent) {
        let def = self.def(bunny);
        self.pop_events += 1;
        if self.pop_events <= MAX_POP_EVENTS_PER_TICK || def.announced {
            let at = self.field.crowd.tiles().centre_of(bunny);
            self.events.push(Event::BunnyPopped { size: Size::nearest_to(def.height), at });
        }
    }

    /// Where a path that is `radius` thick enters an elite. It counts for the weak point if its line leads there.
    fn elite_contact(&self, index: usize, path: Ray, radius: f32) -> Option<Contact<Target>> {
        let (elite, def) = (&self.elites[index], &self.rules.enemies[self.elites[index].kind]);
        let entry = |(centre, size): (Vec3, f32)| {
            let nearest = nearest_fraction(path, centre);
            let depth_squared = (size + radius) * (size + radius) - path.at(nearest).distance_squared(centre);
            let half = (depth_squared / path.delta.length_squared().max(1e-9)).sqrt();
            (depth_squared > 0.0 && nearest + half >= 0.0 && nearest - half <= 1.0)
                .then(|| (nearest - half).max(0.0))
        };
        let weak_point = elite.weak_point(def);
        let fraction =
            [Some(elite.body(def)), weak_point].into_iter().flatten().filter_map(entry).reduce(f32::min)?;
        // A wide shot gets only a little help, or it could not miss.
        let is_weak_point = weak_point.is_some_and(|(centre, size)| {
            path.at(nearest_fraction(path, centre)).distance(centre) < size + radius.min(0.3)
        });
        let is_hit = !elite.is_underground && self.reaches_elite(path.at(0.99 * fraction), elite);
        is_hit.then(|| Contact::along(path, fraction, Target::Elite { index, is_weak_point }))
    }
}

impl Targets for Battle<'_> {
    type Id = Target;

    fn contacts(&mut self, sweep: &Sweep) -> Vec<Contact<Target>> {
        let (tiles, path) = (self.field.crowd.tiles(), sweep.open_path());
        let region = path.bounds().grown(sweep.radius);
        if !may_search(region, tiles, &mut self.budget)
            || !self.budget.range_tests.spend(4 * self.elites.len())
        {
            return Vec::new();
        }
        let last_fraction = (1.0 - PATH_MARGIN / path.delta.length().max(1e-6)).max(0.0);
        let contact = |(id, bunny): (AgentId, &Agent)| {
            let centre = tiles.centre_of(bunny);
            let fraction = nearest_fraction(path, centre).clamp(0.0, 1.0);
            let reach = sweep.radius + Gait::BODY_RADIUS * tiles.gait_of(bunny).height;
            let is_hit = path.at(fraction).distance_squared(centre) < reach * reach
                && bunny.is_exposed()
                && reaches(path.at(fraction.min(last_fraction)), bunny, tiles, self.level, &mut self.budget);
            is_hit.then(|| Contact::along(path, fraction, Target::Member(id)))
        };
        let mut contacts: Vec<_> = tiles.near(region).filter_map(contact).collect();
        contacts
            .extend((0..self.elites.len()).filter_map(|index| self.elite_contact(index, path, sweep.radius)));
        contacts
    }

    fn strike(&mut self, targets: &[Target], hit: Hit, from: Vec3) -> bool {
        let (before, mut members) = (self.kills.len(), Vec::new());
        for &target in targets {
            match target {
                Target::Member(id) => members.push(id),
                Target::Elite { index, is_weak_point } => {
                    let (elite, def) = (&self.elites[index], &self.rules.enemies[self.elites[index].kind]);
                    let (centre, size) =
                        elite.weak_point(def).filter(|_| is_weak_point).unwrap_or(elite.body(def));
                    self.elite_hits.push(EliteHit {
                        index,
                        hit,
                        at: centre.move_towards(from, size),
                        is_weak_point,
                    });
                }
            }
        }
        let throws = hit.weapon.is_some_and(|weapon| self.rules.weapons[weapon].throws);
        for bunny in self.field.crowd.take(&members, self.ground) {
            self.hurt(bunny, hit, throws.then_some((from, SHOT_THROW)));
        }
        self.kills.len() - before == targets.len()
    }

    fn explode(&mut self, blast: Blast, direct_hit: Option<Target>, weapon: &WeaponDef) {
        // A shot that is wider than its blast still hurts what it touches, and one on a weak point hurts besides its blast.
        let tiles = self.field.crowd.tiles();
        let is_extra = |target: &Target| match *target {
            Target::Member(id) => !is_in_range(&blast, tiles.member(id), tiles),
            Target::Elite { is_weak_point, .. } => is_weak_point,
        };
        self.strike(direct_hit.filter(is_extra).as_slice(), blast.hit, blast.at);
        self.boosts.extend(boost_of(blast, weapon));
        let Some(remains) = &weapon.leaves else { return self.queue(blast) };
        if self.field.random.chance(remains.chance) {
            let floor = self.level.collision.furthest_clear_point(blast.at, blast.at - Vec3::Y * 6.0);
            self.add_zone(remains.zone, Blast { at: floor, ..blast }, remains.lifetime);
        }
    }

    fn nearest_in_sight(&mut self, from: Vec3, range: f32, _: PlayerId) -> Option<Vec3> {
        let tiles = self.field.crowd.tiles();
        if !may_search(Aabb::centred(from, Vec3::splat(range)), tiles, &mut self.budget) {
            return None;
        }
        let near = tiles.within(from, range).filter(|bunny| bunny.is_exposed());
        let mut near: Vec<_> = near.map(|it| (tiles.centre_of(it).distance_squared(from), it)).collect();
        // The nearest is almost always in sight, so the rest are sorted only if it is not.
        let mut is_in_sight = |it: &&(f32, &Agent)| reaches(from, it.1, tiles, self.level, &mut self.budget);
        if let Some((_, nearest)) = near.iter().min_by(|a, b| a.0.total_cmp(&b.0)).filter(&mut is_in_sight) {
            return Some(tiles.centre_of(nearest));
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = near.iter().find(is_in_sight).map(|(_, bunny)| tiles.centre_of(bunny));
        // Sorting one costs about as much as this many range tests.
        self.budget.range_tests.spend(8 * near.len());
        nearest
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn random(&mut self) -> Option<&mut Random> {
        Some(&mut self.field.random)
    }
}
