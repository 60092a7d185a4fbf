//! Chooses where the herd grows, and puts bunnies there. The director decides when.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec3Swizzles};

use super::battle::{Battle, enemy_of};
use crate::game::crowd::{FlowField, mood};
use crate::game::{Event, Size};
use crate::geom::{Aabb, Agent};
use crate::rules::EnemyId;

const PLACE_TRIES: usize = 16;
/// Finding a place near a player costs about as much as this many births.
const SEND_COST: usize = 10;
/// A mod may make the whole herd bosses. The rest are fetched later.
const MAX_FETCHED: usize = 256;

pub struct Spawner<'a, 'b> {
    pub battle: &'a mut Battle<'b>,
    pub flow: &'a FlowField,
    /// The feet of the players who are up. There is at least one.
    pub players: &'a [Vec3],
    /// Bunnies are sent from within 45 degrees of this heading, or from all round if it is zero.
    pub ahead: Vec3,
}

impl Spawner<'_, '_> {
    pub fn distance_to_players(&self, at: Vec3) -> f32 {
        self.players.iter().map(|player| (at - player).xz().length()).fold(f32::MAX, f32::min)
    }

    fn may_spawn(&mut self, cost: usize) -> bool {
        self.battle.budget.spawn(cost, self.battle.crowd)
    }

    /// A place at about such a distance from the nearest player. A small level gives the best that it has.
    fn place_between(&mut self, near: f32, far: f32) -> (u32, Vec3) {
        let mut best = (f32::MAX, (0, Vec3::ZERO));
        for _ in 0..PLACE_TRIES {
            let place = self.battle.ground.random_place(self.battle.random);
            let distance = self.distance_to_players(place.1);
            let error = (4.0 * (near - distance)).max(distance - far);
            best = if error < best.0 { (error, place) } else { best };
            if error <= 0.0 {
                break;
            }
        }
        best.1
    }

    /// A place from which there is a way to a player: the end of a walk of up to `distance` from one.
    fn place_near_player(&mut self, distance: f32) -> (u32, Vec3) {
        let player = self.players[self.battle.random.below(self.players.len())];
        let Some((node, feet)) = self.battle.ground.place_under(player) else {
            return self.place_between(distance, distance);
        };
        let anywhere = self.place_between(distance, distance);
        let mut heading = || (self.battle.random.heading() + self.ahead * SQRT_2).xz().normalize();
        let headings = [(); 4].map(|()| heading());
        let walks = headings.map(|heading| self.battle.ground.walk(node, feet, heading * distance));
        let error = |place: &(u32, Vec3)| (self.distance_to_players(place.1) - distance).abs();
        let places = walks.into_iter().chain(self.flow.reaches(anywhere.0).then_some(anywhere));
        places.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(anywhere)
    }

    /// Draws an enemy by the shares of the births. One that has yet to appear gives way to the common one.
    fn random_enemy(&mut self, seconds: f32) -> EnemyId {
        let rules = self.battle.rules;
        let total: f32 = rules.enemies.entries().iter().map(|def| def.share).sum();
        let mut draw = self.battle.random.between(0.0, 1.0) * total.max(1.0);
        let drawn = rules.enemies.iter().find(|(_, def)| {
            draw -= def.share;
            draw < 0.0
        });
        drawn.filter(|(_, def)| seconds >= def.appears).map_or(rules.common_enemy, |(id, _)| id)
    }

    /// Adds grown bunnies that graze, all over the level.
    pub fn scatter(&mut self, count: u32) {
        for _ in 0..count {
            let enemy = self.random_enemy(f32::MAX);
            let place = self.place_between(self.battle.rules.spawn_distance, f32::MAX);
            let bunny = self.battle.crowd.newborn(enemy.index, mood::GRAZING, place, self.battle.random);
            self.battle.crowd.add(Agent { age: u8::MAX, ..bunny });
        }
    }

    /// They burrow up at this distance from a player, as far as the budget allows.
    pub fn send(&mut self, enemy: EnemyId, count: u32, distance: f32) {
        for _ in 0..count {
            if !self.may_spawn(SEND_COST) {
                return;
            }
            self.send_one(enemy, distance);
        }
    }

    /// It comes whatever the budget.
    pub fn send_one(&mut self, enemy: EnemyId, distance: f32) {
        let (def, place) = (&self.battle.rules.enemies[enemy], self.place_near_player(distance));
        let bunny = self.battle.attacker(enemy, place);
        self.battle.crowd.add(bunny);
        if def.announced {
            self.battle.events.extend([
                Event::BunnyBurrowed { size: Size::nearest_to(def.height), at: place.1 },
                Event::BunnyCalled { kind: enemy, at: place.1 },
            ]);
        }
    }

    /// A bunny is born beside a grazer that is being left alone, or in a new warren if there is none there.
    pub fn give_birth(&mut self, seconds: f32) {
        if !self.may_spawn(1) {
            return;
        }
        let near = self.battle.rules.spawn_distance;
        let far = 1.5 * near + 0.8 * (self.battle.crowd.tiles().count as f32).sqrt();
        let (enemy, mut place) = (self.random_enemy(seconds), self.place_between(near, far));
        let Battle { crowd, ground, random, .. } = &mut *self.battle;
        let neighbours = crowd.tiles().tiles[crowd.tiles().tile_at(place.1)].as_ref();
        let parent =
            neighbours.and_then(|tile| random.pick(&tile.members)).filter(|it| it.mood == mood::GRAZING);
        if let Some(parent) = parent {
            place = ground.walk(parent.node, parent.position, random.heading().xz() * 1.5);
        }
        crowd.add(crowd.newborn(enemy.index, mood::GRAZING, place, random));
    }

    /// The `count` grazers around one spot charge. If there are too few, the rest burrow up.
    pub fn stampede(&mut self, count: usize, seconds: f32) {
        let (rules, ground) = (self.battle.rules, self.battle.ground);
        let (_, spot) = self.place_near_player(rules.spawn_distance);
        let near =
            self.battle.crowd.tiles().near(Aabb::centred(spot, Vec3::splat(0.7 * rules.spawn_distance)));
        let willing = near.filter(|(_, it)| {
            it.mood == mood::GRAZING && !self.battle.def(it).passive && self.flow.reaches(it.node)
        });
        let mut willing: Vec<_> = willing.map(|(id, it)| (it.position.distance_squared(spot), id)).collect();
        willing.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ids: Vec<_> = willing.iter().take(count).map(|&(_, id)| id).collect();
        ids.sort_by_key(|id| (id.tile, id.index));
        for bunny in self.battle.crowd.take(&ids, ground) {
            self.battle.crowd.add(Agent { mood: mood::CHARGING, ..bunny });
        }
        let room = rules.max_density * ground.area() - self.battle.crowd.tiles().count as f32;
        let (node, burrow) = self.place_near_player(rules.spawn_distance);
        let missing = (count - ids.len()).min(room as usize + 1);
        for _ in 0..missing {
            if !self.may_spawn(1) {
                return;
            }
            let offset = self.battle.random.in_cube(0.6 * (missing as f32).sqrt()).xz();
            let enemy = self.random_enemy(seconds);
            let bunny = self.battle.attacker(enemy, ground.walk(node, burrow, offset));
            self.battle.crowd.add(bunny);
        }
    }

    /// A parent calls, and its young set off from beside it.
    pub fn litter(&mut self, parent: &Agent, young: EnemyId, count: u32) {
        self.battle.events.push(Event::BunnyCalled { kind: enemy_of(parent), at: parent.position });
        for _ in 0..count {
            if !self.may_spawn(1) {
                return;
            }
            let step = self.battle.random.heading().xz() * 1.5;
            let bunny =
                self.battle.attacker(young, self.battle.ground.walk(parent.node, parent.position, step));
            self.battle.crowd.add(bunny);
        }
    }

    /// One that has no way to the players burrows to where it has, so that a run can be won on any level.
    pub fn fetch_stranded_bosses(&mut self) {
        let rules = self.battle.rules;
        let all = self.battle.crowd.tiles().near(Aabb::centred(Vec3::ZERO, Vec3::splat(1e6)));
        let stranded = all.filter(|(_, it)| rules.is_boss(enemy_of(it)) && !self.flow.reaches(it.node));
        let ids: Vec<_> = stranded.map(|(id, _)| id).take(MAX_FETCHED).collect();
        for boss in self.battle.crowd.take(&ids, self.battle.ground) {
            let (node, position) = self.place_near_player(rules.spawn_distance);
            self.battle.crowd.add(Agent { node, position, age: 0, ..boss });
        }
    }
}
