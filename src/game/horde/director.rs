//! The director: breeds the herd, sends stampedes at the players, and brings on breeders and the boss.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::TUNING;
use super::field::Field;
use crate::game::crowd::{self, FlowField, Kind, mood};
use crate::game::{Event, TICK, ticks};
use crate::geom::{Aabb, Agent};

const OPENING_BUNNIES: u32 = 4;
const PLACE_TRIES: usize = 16;
/// In metres. A breeder sends out a litter while a player is this near.
const BREEDER_RANGE: f32 = 70.0;
const LITTER_INTERVAL: f32 = 2.5;
const MAX_BREEDERS: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Director {
    /// Ticks since the run began.
    pub clock: u32,
    /// The fractions of a birth and of a charge that are carried over.
    births: f32,
    charges: f32,
}

/// What the director may look at and change.
pub struct Stage<'a, 'b> {
    pub field: &'a mut Field<'b>,
    pub flow: &'a FlowField,
    /// The feet of the players who are up. There is at least one.
    pub players: &'a [Vec3],
    /// Bunnies are sent from within 45 degrees of this heading, or from all round if it is zero.
    pub ahead: Vec3,
}

impl Director {
    fn seconds(&self) -> f32 {
        self.clock as f32 * TICK
    }

    pub fn is_valid(&self) -> bool {
        self.clock < u32::MAX / 2 && (0.0..1e5).contains(&self.births) && self.charges >= 0.0
    }

    /// The share of its full damage that a bite does.
    pub fn bite_strength(&self) -> f32 {
        let (first, ramp_time) = TUNING.bite_ramp;
        (first + (1.0 - first) * self.seconds() / ramp_time).min(1.0)
    }

    fn is_due(&self, interval: f32) -> bool {
        self.clock.is_multiple_of(ticks(interval))
    }

    /// The first bunnies, and `population` more that graze.
    pub fn open(population: u32, stage: &mut Stage) {
        for _ in 0..OPENING_BUNNIES {
            stage.send(Kind::Large, 0.8 * TUNING.spawn_distance);
        }
        for _ in 0..population.saturating_sub(OPENING_BUNNIES) {
            let (kind, place) =
                (stage.random_kind(f32::MAX), stage.place_between(TUNING.spawn_distance, f32::MAX));
            let bunny = crowd::bunny(kind, mood::GRAZING, place, stage.field.random);
            stage.field.crowd.add(Agent { age: u8::MAX, ..bunny });
        }
    }

    pub fn advance(&mut self, stage: &mut Stage) {
        self.clock += 1;
        self.breed(stage);
        // It goes on rising once the boss is here, so that a run ends.
        let progress = self.seconds() / TUNING.run_length;
        let [first, last] = TUNING.charge_rate;
        let company = 0.4 + 0.6 * stage.players.len() as f32;
        self.charges +=
            (first + (last - first) * progress * progress * (0.3 + 0.7 * progress)) * company * TICK;
        if self.is_due(TUNING.stampede_interval) {
            stage.stampede(self.charges as usize, self.seconds());
            self.charges = self.charges.fract();
        }
        if self.is_due(TUNING.large_interval) {
            (0..((1.0 + 4.0 * progress) * company) as u32)
                .for_each(|_| stage.send(Kind::Large, TUNING.spawn_distance));
        }
        if self.is_due(TUNING.breeder_interval) && stage.all_of(&[Kind::Breeder]).len() < MAX_BREEDERS {
            stage.send(Kind::Breeder, TUNING.spawn_distance);
        }
        if self.is_due(LITTER_INTERVAL) {
            stage.litters(1 + (6.0 * progress) as u32);
        }
        if self.clock == ticks(TUNING.run_length) {
            stage.send(Kind::Boss, 1.5 * TUNING.spawn_distance);
        } else if self.clock > ticks(TUNING.run_length) && self.is_due(10.0) {
            stage.fetch_stranded_bosses();
        }
    }

    fn breed(&mut self, stage: &mut Stage) {
        let (count, growth) =
            (stage.field.crowd.tiles().count as f32, (self.seconds() / TUNING.peak_time).min(1.0));
        let wanted = TUNING.peak_population * growth * growth * growth + self.seconds();
        let room =
            wanted.min(TUNING.peak_population).min(TUNING.max_density * stage.field.ground.area()) - count;
        self.births = (self.births + (TUNING.birth_rate * count + 4.0) * TICK).min(room.max(0.0));
        while self.births >= 1.0 {
            self.births -= 1.0;
            stage.give_birth(self.seconds());
        }
    }
}

impl Stage<'_, '_> {
    fn distance_to_players(&self, at: Vec3) -> f32 {
        self.players.iter().map(|player| (at - player).xz().length()).fold(f32::MAX, f32::min)
    }

    /// A place at about such a distance from the nearest player. A small level gives the best that it has.
    fn place_between(&mut self, near: f32, far: f32) -> (u32, Vec3) {
        let mut best = (f32::MAX, (0, Vec3::ZERO));
        for _ in 0..PLACE_TRIES {
            let place = self.field.ground.random_place(self.field.random);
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
        let player = self.players[self.field.random.below(self.players.len())];
        let Some((node, feet)) = self.field.ground.place_under(player) else {
            return self.place_between(distance, distance);
        };
        let anywhere = self.place_between(distance, distance);
        let mut heading = || (self.field.random.heading() + self.ahead * SQRT_2).xz().normalize();
        let headings = [(); 4].map(|()| heading());
        let walks = headings.map(|heading| self.field.ground.walk(node, feet, heading * distance));
        let error = |place: &(u32, Vec3)| (self.distance_to_players(place.1) - distance).abs();
        let places = walks.into_iter().chain(self.flow.reaches(anywhere.0).then_some(anywhere));
        places.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(anywhere)
    }

    fn random_kind(&mut self, seconds: f32) -> Kind {
        let mut draw = self.field.random.between(0.0, 1.0);
        let drawn = TUNING.births.iter().find(|(_, share, _)| {
            draw -= share;
            draw < 0.0
        });
        drawn.filter(|&&(_, _, from)| seconds >= from).map_or(Kind::Small, |&(kind, ..)| kind)
    }

    /// It burrows up, and charges unless it is a breeder.
    fn send(&mut self, kind: Kind, distance: f32) {
        let place = self.place_near_player(distance);
        let mood = if kind == Kind::Breeder { mood::GRAZING } else { mood::CHARGING };
        self.field.crowd.add(crowd::bunny(kind, mood, place, self.field.random));
        if kind.height() > 2.5 {
            self.field.events.extend([
                Event::BunnyBurrowed { size: kind.size(), at: place.1 },
                Event::BunnyCalled { kind, at: place.1 },
            ]);
        }
    }

    /// Beside a grazer that is being left alone, or in a new warren if there is none there.
    fn give_birth(&mut self, seconds: f32) {
        let far = 1.5 * TUNING.spawn_distance + 0.8 * (self.field.crowd.tiles().count as f32).sqrt();
        let (kind, mut place) = (self.random_kind(seconds), self.place_between(TUNING.spawn_distance, far));
        let Field { crowd, ground, random, .. } = &mut *self.field;
        let neighbours = crowd.tiles().tiles[crowd.tiles().tile_at(place.1)].as_ref();
        let parent =
            neighbours.and_then(|tile| random.pick(&tile.members)).filter(|it| it.mood == mood::GRAZING);
        if let Some(parent) = parent {
            place = ground.walk(parent.node, parent.position, random.heading().xz() * 1.5);
        }
        crowd.add(crowd::bunny(kind, mood::GRAZING, place, random));
    }

    /// The `count` grazers around one spot charge. If there are too few, the rest burrow up.
    fn stampede(&mut self, count: usize, seconds: f32) {
        let (_, spot) = self.place_near_player(TUNING.spawn_distance);
        let tiles = self.field.crowd.tiles();
        let near = tiles.near(Aabb::centred(spot, Vec3::splat(0.7 * TUNING.spawn_distance)));
        let willing = near.filter(|(_, it)| {
            it.mood == mood::GRAZING && Kind::of(it) != Kind::Breeder && self.flow.reaches(it.node)
        });
        let mut willing: Vec<_> = willing.map(|(id, it)| (it.position.distance_squared(spot), id)).collect();
        willing.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ids: Vec<_> = willing.iter().take(count).map(|&(_, id)| id).collect();
        ids.sort_by_key(|id| (id.tile, id.index));
        for bunny in self.field.crowd.take(&ids, self.field.ground) {
            self.field.crowd.add(Agent { mood: mood::CHARGING, ..bunny });
        }
        let room = TUNING.max_density * self.field.ground.area() - self.field.crowd.tiles().count as f32;
        let (node, burrow) = self.place_near_player(TUNING.spawn_distance);
        let missing = (count - ids.len()).min(room as usize + 1);
        for _ in 0..missing {
            let offset = self.field.random.in_cube(0.6 * (missing as f32).sqrt()).xz();
            let (kind, place) = (self.random_kind(seconds), self.field.ground.walk(node, burrow, offset));
            self.field.crowd.add(crowd::bunny(kind, mood::CHARGING, place, self.field.random));
        }
    }

    fn all_of(&self, kinds: &[Kind]) -> Vec<Agent> {
        self.field.crowd.tiles().members().filter(|it| kinds.contains(&Kind::of(it))).copied().collect()
    }

    fn litters(&mut self, size: u32) {
        for breeder in self.all_of(&[Kind::Breeder]) {
            if self.distance_to_players(breeder.position) < BREEDER_RANGE {
                let Field { crowd, ground, random, events, .. } = &mut *self.field;
                events.push(Event::BunnyCalled { kind: Kind::Breeder, at: breeder.position });
                for _ in 0..size {
                    let place = ground.walk(breeder.node, breeder.position, random.heading().xz() * 1.5);
                    crowd.add(crowd::bunny(Kind::Sprinter, mood::CHARGING, place, random));
                }
            }
        }
    }

    /// One that has no way to the players burrows to where it has, so that a run can be won on any level.
    fn fetch_stranded_bosses(&mut self) {
        let tiles = self.field.crowd.tiles();
        let all = tiles.near(Aabb::centred(Vec3::ZERO, Vec3::splat(1e6)));
        let stranded = all.filter(|(_, it)| Kind::of(it).is_boss() && !self.flow.reaches(it.node));
        let ids: Vec<_> = stranded.map(|(id, _)| id).collect();
        for boss in self.field.crowd.take(&ids, self.field.ground) {
            let (node, position) = self.place_near_player(TUNING.spawn_distance);
            self.field.crowd.add(Agent { node, position, age: 0, ..boss });
        }
    }
}
