//! Chooses where enemies appear, and puts them there. The director and the warrens decide when.

use std::f32::consts::{SQRT_2, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::battle::{Battle, enemy_of};
use crate::game::crowd::{Place, mood};
use crate::game::{Event, Size};
use crate::geom::{Agent, Aim};
use crate::rules::{EnemyId, Formation, Rank};

const PLACE_TRIES: usize = 16;
/// Finding a place near a player costs about as much as this many births.
const SEND_COST: usize = 10;
// In metres.
/// A pack has one bunny to each square of this side.
const PACK_SPACING: f32 = 1.1;
/// No bunny of a pack or a ring comes up nearer to a player, unless it was sent that near.
const FAIR_DISTANCE: f32 = 6.0;
/// A warren is best this far from any other, and from any player.
const WARREN_SPACING: f32 = 30.0;

pub struct Spawner<'a, 'b> {
    pub battle: &'a mut Battle<'b>,
    /// The feet of the players who are up. There is at least one.
    pub players: &'a [Vec3],
    /// Enemies are sent from within 45 degrees of this heading, or from all round if it is zero.
    pub ahead: Vec3,
}

impl Spawner<'_, '_> {
    pub fn distance_to_players(&self, at: Vec3) -> f32 {
        self.players.iter().map(|player| (at - player).xz().length()).fold(f32::MAX, f32::min)
    }

    pub fn may_spawn(&mut self, cost: usize) -> bool {
        self.battle.budget.spawn(cost, &self.battle.field.crowd)
    }

    /// How many more bunnies the level holds.
    pub fn room(&self) -> u32 {
        self.battle.difficulty.capacity.saturating_sub(self.battle.field.crowd.tiles().count)
    }

    /// A place at about such a distance from the nearest player. A small level gives the best that it has.
    fn place_between(&mut self, near: f32, far: f32) -> Place {
        let mut best = (f32::MAX, (0, Vec3::ZERO));
        for _ in 0..PLACE_TRIES {
            let place = self.battle.ground.random_place(&mut self.battle.field.random);
            let distance = self.distance_to_players(place.1);
            let error = (4.0 * (near - distance)).max(distance - far);
            best = if error < best.0 { (error, place) } else { best };
            if error <= 0.0 {
                break;
            }
        }
        best.1
    }

    fn place_of_any_player(&mut self) -> Option<Place> {
        let Battle { field, ground, level, .. } = &mut *self.battle;
        ground.place_of_player(*field.random.pick(self.players)?, level)
    }

    /// A place from which there is a way to a player: the end of a walk of up to `distance` from one.
    pub fn place_near_player(&mut self, distance: f32) -> Place {
        let anywhere = self.place_between(distance, distance);
        let Some((node, feet)) = self.place_of_any_player() else { return anywhere };
        let mut heading = || (self.battle.field.random.heading() + self.ahead * SQRT_2).xz().normalize();
        let headings = [(); 4].map(|()| heading());
        let walks = headings.map(|heading| self.battle.ground.walk(node, feet, heading * distance));
        let error = |place: &Place| (self.distance_to_players(place.1) - distance).abs();
        let places = walks.into_iter().chain(self.battle.field.flow.reaches(anywhere.0).then_some(anywhere));
        places.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(anywhere)
    }

    /// Draws an enemy by the shares of the births. One that has yet to appear gives way to the common one.
    pub fn random_enemy(&mut self, seconds: f32) -> EnemyId {
        let rules = self.battle.rules;
        let total: f32 = rules.enemies.entries().iter().map(|def| def.share).sum();
        let mut draw = self.battle.field.random.between(0.0, 1.0) * total.max(1.0);
        let drawn = rules.enemies.iter().find(|(_, def)| {
            draw -= def.share;
            draw < 0.0
        });
        drawn.filter(|(_, def)| seconds >= def.appears).map_or(rules.common_enemy, |(id, _)| id)
    }

    /// Adds grown bunnies that graze, all over the level.
    pub fn scatter(&mut self, count: u32, distance: f32) {
        for _ in 0..count {
            let (enemy, place) = (self.random_enemy(f32::MAX), self.place_between(distance, f32::MAX));
            let bunny = self.battle.newborn(enemy, mood::GRAZING, place);
            self.battle.add(Agent { age: u8::MAX, ..bunny });
        }
    }

    /// With no `enemy`, it is drawn like a birth.
    fn raise(&mut self, enemy: Option<EnemyId>, mood: u8, place: Place) {
        let enemy = enemy.unwrap_or_else(|| self.random_enemy(self.battle.difficulty.seconds));
        let (def, bunny) = (&self.battle.rules.enemies[enemy], self.battle.newborn(enemy, mood, place));
        self.battle.add(bunny);
        if def.announced && !def.is_elite() {
            self.battle.events.extend([
                Event::BunnyBurrowed { size: Size::nearest_to(def.height), at: place.1 },
                Event::BunnyCalled { kind: enemy, at: place.1 },
            ]);
        }
    }

    /// They burrow up at this distance from a player, as far as the budget allows.
    pub fn send(&mut self, enemy: Option<EnemyId>, count: u32, formation: Formation, distance: f32) {
        if let Some(warren) = enemy.filter(|&it| self.battle.rules.enemies[it].rank == Rank::Warren) {
            return (0..count.min(64))
                .for_each(|_| self.dig(warren, |spawner| spawner.place_near_player(distance)));
        }
        match formation {
            Formation::Pack | Formation::Stampede => {
                let middle = self.place_near_player(distance);
                self.raise_around(middle, enemy, count, count, mood::CHARGING);
            }
            Formation::Ring => self.encircle(enemy, count, distance),
            Formation::Scattered => {
                for _ in 0..count {
                    if !self.may_spawn(SEND_COST) {
                        return;
                    }
                    let place = self.place_near_player(distance);
                    self.raise(enemy, mood::CHARGING, place);
                }
            }
        }
    }

    /// Raises `count` in a disc that would hold `pack` of them.
    pub fn raise_around(
        &mut self,
        (node, middle): Place,
        enemy: Option<EnemyId>,
        count: u32,
        pack: u32,
        mood: u8,
    ) {
        let radius = PACK_SPACING * (pack as f32 / std::f32::consts::PI).sqrt();
        let fair = FAIR_DISTANCE.min(0.5 * self.distance_to_players(middle));
        for _ in 0..count {
            if !self.may_spawn(1 + radius as usize / 8) {
                return;
            }
            let random = &mut self.battle.field.random;
            let offset = random.heading().xz() * radius * random.between(0.0, 1.0).sqrt();
            let place = self.battle.ground.walk(node, middle, offset);
            if self.distance_to_players(place.1) >= fair {
                self.raise(enemy, mood, place);
            }
        }
    }

    fn encircle(&mut self, enemy: Option<EnemyId>, count: u32, distance: f32) {
        let Some((node, feet)) = self.place_of_any_player() else {
            return self.send(enemy, count, Formation::Pack, distance);
        };
        let depth = PACK_SPACING * PACK_SPACING * count as f32 / (TAU * distance);
        for i in 0..count {
            if !self.may_spawn(1 + (distance + depth) as usize / 8) {
                return;
            }
            let radius = distance + self.battle.field.random.between(0.0, depth);
            let heading = Aim::from_yaw(TAU * i as f32 / count as f32).forward().xz();
            let place = self.battle.ground.walk(node, feet, heading * radius);
            // A wall may have stopped the walk beside the player.
            if distance <= FAIR_DISTANCE || self.distance_to_players(place.1) >= FAIR_DISTANCE {
                self.raise(enemy, mood::CHARGING, place);
            }
        }
    }

    /// It comes whatever the budget.
    pub fn send_boss(&mut self, enemy: EnemyId) {
        let place = self.place_near_player(self.battle.rules.boss_distance);
        let boss = self.battle.newborn(enemy, mood::CHARGING, place);
        self.battle.field.elites.add(boss, true, self.battle.rules, self.battle.events);
    }

    /// Digs a warren at the best of a few places that `propose` gives, on dry ground, or at the level's own free site that is nearest to it.
    pub fn dig(&mut self, warren: EnemyId, mut propose: impl FnMut(&mut Self) -> Place) {
        let Battle { rules, ground, level, .. } = *self.battle;
        let all = self.battle.field.elites.all.iter();
        let warrens: Vec<_> = all.filter(|it| it.is_warren(rules)).map(|it| it.agent.position).collect();
        if warrens.len() >= self.battle.difficulty.max_warrens() || !self.may_spawn(8 * SEND_COST) {
            return;
        }
        let gap = |at: Vec3| warrens.iter().map(|other| other.distance(at)).fold(WARREN_SPACING, f32::min);
        let width = 0.6 * rules.enemies[warren].height + 2.0;
        let merit = |(node, at): Place| {
            let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
            let openness: f32 =
                sides.map(|side| (ground.walk(node, at, side * width).1 - at).xz().length()).iter().sum();
            gap(at) + 10.0 * openness / width
        };
        let mut best = (f32::MIN, (0, Vec3::ZERO));
        for _ in 0..6 {
            let mut place = propose(self);
            if ground.nodes.get(place.0 as usize).is_some_and(|node| node.is_wet) {
                let distance = self.distance_to_players(place.1);
                place = self.place_between(distance, distance);
            }
            let merit = merit(place) + self.distance_to_players(place.1).min(WARREN_SPACING);
            best = if merit > best.0 { (merit, place) } else { best };
        }
        let sites: Vec<_> = level
            .warrens
            .iter()
            .filter_map(|&site| {
                ground.place_under(site).or_else(|| ground.place_under(site.with_y(f32::MAX)))
            })
            .collect();
        let free = sites.iter().copied().filter(|site| gap(site.1) > 0.5);
        let distance = |site: &Place| site.1.distance(best.1.1);
        let place = if sites.is_empty() {
            Some(best.1)
        } else {
            free.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        if let Some(place) = place {
            self.raise(Some(warren), mood::GRAZING, place);
        }
    }

    /// A parent calls, and its young set off from beside it.
    pub fn litter(&mut self, parent: &Agent, young: EnemyId, count: u32) {
        self.battle.events.push(Event::BunnyCalled { kind: enemy_of(parent), at: parent.position });
        self.raise_around((parent.node, parent.position), Some(young), count, count + 6, mood::CHARGING);
    }
}
