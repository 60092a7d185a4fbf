//! One stampede, from its warning to its end.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::battle::enemy_of;
use super::spawner::Spawner;
use crate::game::crowd::{Crowd, Ground, Place, mood};
use crate::game::{Event, Stampede, ticks};
use crate::geom::{Agent, CrowdTiles, is_sane};
use crate::rules::{Arrival, EnemyId, IdMap};

/// It is over when only this share of it is left.
const SPENT: f32 = 0.06;

#[derive(Serialize, Deserialize)]
pub struct ActiveStampede {
    pub view: Stampede,
    node: u32,
    /// What burrows up during the warning, and how many have yet to.
    enemy: Option<EnemyId>,
    missing: u32,
    full_size: u32,
    ticks_left: u32,
    pub takes_newborn: bool,
}

/// The grazer that is best placed to lead: in a dense part of the herd, at about this distance from the players.
fn leader(distance: f32, spawner: &Spawner) -> Option<Place> {
    let field = &spawner.battle.field;
    let tiles = field.crowd.tiles().tiles.iter().flatten();
    let candidates = tiles.filter_map(|tile| {
        let first = tile.members.iter().find(|it| it.mood == mood::GRAZING && it.health > 0)?;
        let error = (spawner.distance_to_players(first.position) - distance).abs();
        field.flow.reaches(first.node).then_some((tile.members.len() as f32 / (20.0 + error), first))
    });
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bunny)| (bunny.node, bunny.position))
}

impl ActiveStampede {
    /// At least `least` will join it, if the level holds that many.
    pub fn call(arrival: &Arrival, enemy: Option<EnemyId>, least: u32, spawner: &mut Spawner) -> Self {
        let from_herd = (arrival.share * spawner.battle.field.crowd.tiles().count as f32) as u32;
        let missing = least.saturating_sub(from_herd).min(spawner.room());
        let led = if missing < from_herd { leader(arrival.distance, spawner) } else { None };
        let (node, at) = led.unwrap_or_else(|| spawner.place_near_player(arrival.distance));
        spawner.battle.events.push(Event::StampedeCalled { at });
        let (size, starts_in) = (from_herd + missing, ticks(spawner.battle.rules.stampede_warning));
        Self {
            view: Stampede { at, size, starts_in },
            node,
            enemy,
            missing,
            full_size: size,
            ticks_left: ticks(arrival.duration),
            takes_newborn: arrival.share >= 1.0,
        }
    }

    pub fn has_started(&self) -> bool {
        self.view.starts_in == 0
    }

    /// Runs one tick, and returns whether it goes on.
    pub fn advance(&mut self, spawner: &mut Spawner) -> bool {
        if !self.has_started() {
            let rising = self.missing.div_ceil(self.view.starts_in);
            spawner.raise_around(
                (self.node, self.view.at),
                self.enemy,
                rising,
                self.full_size.min(8000),
                mood::GRAZING,
            );
            self.missing -= rising;
            self.view.starts_in -= 1;
            if self.has_started() {
                self.start(spawner);
            }
            return true;
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let goes_on = self.ticks_left > 0
            && (self.takes_newborn || self.view.size as f32 > SPENT * self.full_size as f32);
        if !goes_on {
            // Those that are far behind then give up.
            spawner.battle.field.crowd.change_all_moods(|bunny| bunny.mood.min(mood::CHARGING));
        }
        goes_on
    }

    /// The tiles that are nearest to its start join it, until it has its size.
    fn start(&mut self, spawner: &mut Spawner) {
        let (rules, crowd) = (spawner.battle.rules, &mut spawner.battle.field.crowd);
        let distance = |tile: usize| {
            (crowd.tiles().corner_of(tile) + CrowdTiles::SIDE / 2.0).distance(self.view.at.xz())
        };
        let present = (0..crowd.tiles().tiles.len()).filter(|&tile| !crowd.members_of(tile).is_empty());
        let mut tiles: Vec<_> = present.map(|tile| (distance(tile), tile)).collect();
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let joins = |bunny: &Agent| {
            if rules.enemies[enemy_of(bunny)].passive { bunny.mood } else { mood::STAMPEDING }
        };
        let mut joined = 0;
        for (_, tile) in tiles {
            if joined >= self.full_size as usize && !self.takes_newborn {
                break;
            }
            joined += crowd.members_of(tile).len();
            crowd.change_moods(tile, joins);
        }
    }

    /// After the level or the rules have changed.
    pub fn reload(&mut self, ground: &Ground, enemies: &IdMap) {
        self.enemy = self.enemy.and_then(|enemy| enemies.id(enemy));
        match ground.place_under(self.view.at) {
            Some(place) => (self.node, self.view.at) = place,
            None => (self.node, self.missing) = (0, 0),
        }
    }

    pub fn note(&mut self, census: &Census) {
        if self.has_started() {
            self.view.size = census.stampeding;
            self.view.at = census.front.unwrap_or(self.view.at);
        }
    }

    /// Whether the rules can work with it, after it has been received.
    pub fn is_valid(&self, nodes: usize) -> bool {
        is_sane(self.view.at) && (self.node as usize) < nodes.max(1)
    }
}

/// A count of the living bunnies that attack.
pub struct Census {
    pub charging: u32,
    stampeding: u32,
    /// The middle of those that stampede, with the nearer ones counting for much more.
    front: Option<Vec3>,
}

impl Census {
    pub fn of(crowd: &Crowd, players: &[Vec3]) -> Self {
        let (mut charging, mut stampeding, mut sum, mut weights) = (0, 0, Vec3::ZERO, 0.0);
        for tile in crowd.tiles().tiles.iter().flatten() {
            let count =
                |least: u8| tile.members.iter().filter(|it| it.mood >= least && it.health > 0).count() as u32;
            let (running, Some(first)) = (count(mood::STAMPEDING), tile.members.first()) else { continue };
            let nearest = players.iter().map(|it| it.distance_squared(first.position)).fold(1e8, f32::min);
            let weight = running as f32 / (400.0 + nearest);
            (charging, stampeding) = (charging + count(mood::CHARGING), stampeding + running);
            (sum, weights) = (sum + first.position * weight, weights + weight);
        }
        Self { charging, stampeding, front: (weights > 0.0).then(|| sum / weights) }
    }
}
