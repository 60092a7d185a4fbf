//! What a snapshot shows of a run of Horde.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::game::combat::Blast;
use crate::game::{Hazard, PlayerId, RunOptions, Upgrades};
use crate::geom::{CrowdTiles, Gait, from_xz};
use crate::rules::{AttackId, EnemyDef, EnemyId, HordeRules, IdMap, Rank, WeaponId, ZoneKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HordeView {
    pub options: RunOptions,
    pub crowd: CrowdTiles,
    /// How many of the crowd are attacking.
    pub charging: u32,
    pub stampede: Option<Stampede>,
    /// Whether it is the quiet after a peak.
    pub is_lull: bool,
    pub elites: Vec<EliteView>,
    pub hazards: Vec<Hazard>,
    pub zones: Vec<Zone>,
    pub carrots: Vec<Clump>,
    /// The team's, from 0.
    pub level: u32,
    /// The share of the next level's carrots that it has.
    pub level_progress: f32,
    pub survivors: Vec<SurvivorView>,
    /// Ticks since the run began. It stops at the end.
    pub clock: u32,
    pub tally: RunTally,
}

impl HordeView {
    pub fn survivor(&self, id: PlayerId) -> Option<&SurvivorView> {
        self.survivors.iter().find(|survivor| survivor.id == id)
    }
}

/// A warren, a miniboss or a boss.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EliteView {
    /// No other elite of the run has it.
    pub id: u16,
    pub kind: EnemyId,
    /// Its kind's, except that whatever comes as the last boss is a boss.
    pub is_boss: bool,
    /// Of its feet, with its hover and its leap.
    pub position: Vec3,
    pub velocity: Vec3,
    /// X and Z, of length 1.
    pub facing: Vec2,
    /// The share that is left.
    pub health: f32,
    /// Ticks since it arrived, or last grew.
    pub age: u32,
    /// An index into its kind's phases.
    pub phase: u8,
    /// The attack that it is making, and the ticks since that was marked.
    pub attack: Option<(AttackId, u32)>,
    pub is_underground: bool,
}

impl EliteView {
    pub fn rank(&self, def: &EnemyDef) -> Rank {
        if self.is_boss { Rank::Boss } else { def.rank }
    }

    /// The sphere that shots meet: its centre and radius.
    pub fn body(&self, def: &EnemyDef) -> (Vec3, f32) {
        let radius = Gait::BODY_RADIUS * def.height;
        (self.position + Vec3::Y * radius, radius)
    }

    /// Likewise.
    pub fn weak_point(&self, def: &EnemyDef) -> Option<(Vec3, f32)> {
        let point = def.weak_point.as_ref()?;
        let offset = Vec3::Y * point.up + from_xz(self.facing) * point.forward;
        Some((self.position + offset * def.height, point.radius * def.height))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stampede {
    /// Where it will start, and then where its nearer part is.
    pub at: Vec3,
    /// How many will join it, and then how many are left.
    pub size: u32,
    /// In ticks. It is 0 once it has started.
    pub starts_in: u32,
}

/// A patch of ground that draws or hurts the herd for a while.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub kind: ZoneKind,
    /// Its place, radius and damage.
    pub blast: Blast,
    pub ticks_left: u32,
}

/// The carrots that were dropped near one spot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clump {
    pub id: u16,
    pub at: Vec3,
    pub carrots: f32,
    /// The player to whom it is flying.
    pub drawn_to: Option<PlayerId>,
}

impl Clump {
    pub const MAX: f32 = 1e9;

    pub fn add(&mut self, carrots: f32) {
        self.carrots = (self.carrots + carrots).min(Self::MAX);
    }
}

/// What hurt a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Harm {
    Bite(EnemyId),
    Attack(AttackId),
    Fall,
    HurtZone,
}

/// What Horde adds to a [`PlayerView`](crate::game::PlayerView).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SurvivorView {
    pub id: PlayerId,
    pub upgrades: Upgrades,
    pub kills: u32,
    /// Pops in a row, which raise the score's multiplier.
    pub chain: u32,
    /// How long a friend has stood by since the player fell.
    pub revive_ticks: u32,
    pub records: Records,
}

/// What one player has done in a run, for its results and for feats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Records {
    /// In the order of each weapon's first pop. The rest of the player's pops are by effects.
    pub pops: Vec<(WeaponId, u32)>,
    pub weak_point_hits: u32,
    pub rocket_jumps: u32,
    /// In metres a second, by running and jumping alone.
    pub top_speed: f32,
    /// In ticks.
    pub longest_unhurt: u32,
    /// What last brought them down.
    pub felled_by: Option<Harm>,
}

impl Records {
    /// After the rules have changed.
    pub fn renumber(&mut self, weapons: &IdMap, enemies: &IdMap, attacks: &IdMap) {
        weapons.renumber_keys(&mut self.pops);
        self.felled_by = self.felled_by.and_then(|harm| match harm {
            Harm::Bite(enemy) => enemies.id(enemy).map(Harm::Bite),
            Harm::Attack(attack) => attacks.id(attack).map(Harm::Attack),
            Harm::Fall | Harm::HurtZone => Some(harm),
        });
    }
}

/// The sum of the counts whose key is `wanted`. It saturates, because a received state may hold any numbers.
pub fn total_of<Key: Copy>(counts: &[(Key, u32)], wanted: impl Fn(Key) -> bool) -> u32 {
    counts.iter().filter(|(key, _)| wanted(*key)).fold(0, |sum, (_, count)| sum.saturating_add(*count))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunTally {
    pub score: u32,
    pub kills: u32,
    pub peak_bunnies: u32,
    pub peak_charging: u32,
    pub best_chain: u32,
    /// How many of each kind of elite have been destroyed.
    pub destroyed: Vec<(EnemyId, u32)>,
    /// The size of the herd, every five seconds.
    pub populations: Arc<Vec<u32>>,
}

impl RunTally {
    pub fn warrens_destroyed(&self, rules: &HordeRules) -> u32 {
        total_of(&self.destroyed, |kind| rules.enemies[kind].rank == Rank::Warren)
    }
}
