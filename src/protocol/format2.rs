//! The reader of replay format 2. Most of a segment reads as it does today. This reads the rest, in which each mode
//! stored its shots and weapons in a way of its own. The numbers here are that format's: never change them.

use glam::Vec3;
use prost::Message;

use super::battlefield::Zone;
use super::combat::{Projectile, WeaponSlot};
use super::delta::{self, Entity, entity};
use super::event::{Event, Kind};
use super::names::Names;
use super::quantise::{FINE_VELOCITY, POSITION, VELOCITY, aim};
use super::records::Segment;
use super::setup::MAX_PLAYERS;
use super::snapshot::{Snapshot, ViewKind};
use super::survivor::{Offer, UpgradeLevel};

// Every mode numbered its weapons alike.
const BALL: i32 = 0;
const ROCKET: i32 = 1;
const RAIL: i32 = 2;
const GRENADE: i32 = 3;
const WEAPONS: &str = "ball rocket rail grenade";
const ITEMS: &str = "health megahealth armour rail grenades";
const ENEMIES: &str = "small medium large sprinter armoured burrower burster breeder giant boss";
const UPGRADES: &str = "piercing ricochet chain_pops rapid_fire scatter heavy_ball carrot_decoy thick_coat snack thorns \
    stomp cool_head wider_blast quick_hands twin_rockets wide_rail big_litter";

// The kinds of event that have gone.
pub(super) const BALL_THROWN: i32 = 2;
pub(super) const ROCKET_FIRED: i32 = 9;
pub(super) const EXPLODED: i32 = 10;

// What the format left to the rules of its day, in metres, seconds and ticks.
const BALL_RADIUS: f32 = 0.1;
const ROCKET_SPEED: f32 = 28.0;
const BLAST_RADIUS: f32 = 3.75;
const NEW_BEAM_TICKS: i32 = 20;

// The kinds of `Shot` that are not a weapon's projectile.
const BEAM: i32 = -1;
const DECOY: i32 = -2;

#[derive(Clone, PartialEq, Message)]
struct OldSegment {
    #[prost(message, repeated, tag = 1)]
    snapshots: Vec<OldSnapshot>,
    #[prost(message, repeated, tag = 8)]
    crowds: Vec<OldCrowdSample>,
}

#[derive(Clone, PartialEq, Message)]
struct OldCrowdSample {
    /// For each bunny: its kind, seed, stance and health.
    #[prost(bytes = "vec", tag = 6)]
    traits: Vec<u8>,
}

/// The fields that today's snapshot does not have.
#[derive(Clone, PartialEq, Message)]
pub(super) struct OldSnapshot {
    #[prost(message, repeated, tag = 3)]
    pub players: Vec<Player>,
    #[prost(message, repeated, tag = 4)]
    pub rockets: Vec<Rocket>,
    /// In Rocket Fighters these are grenades.
    #[prost(message, repeated, tag = 6)]
    pub balls: Vec<Ball>,
    #[prost(message, repeated, tag = 7)]
    pub runs: Vec<Run>,
    #[prost(message, repeated, tag = 8)]
    pub survivors: Vec<Survivor>,
    #[prost(message, repeated, tag = 9)]
    pub shots: Vec<Shot>,
}

entity! { Player, key() { id = 2, cooldown = 14, rail_ammo = 19, grenade_ammo = 20, } }
entity! { Rocket, key() { owner = 2, x = 3, y = 4, z = 5, yaw = 6, pitch = 7, } }
entity! { Ball, key() { x = 2, y = 3, z = 4, vx = 5, vy = 6, vz = 7, } }
entity! { Run, key() { weapons = 3, } }

entity! {
    Survivor, key() {
        id = 2,
        ball_cooldown = 6, rocket_cooldown = 7, rail_cooldown = 8, grenade_cooldown = 9,
        /// Each has the levels of ten upgrades, as octal digits.
        first_levels = 10, later_levels = 11,
        /// A byte for each upgrade on offer: one more than its id.
        offer = 12,
    }
}

entity! {
    Shot, key() {
        /// A weapon, `BEAM` or `DECOY`.
        kind = 2,
        x = 3, y = 4, z = 5,
        /// For a beam, the way to its end.
        vx = 6, vy = 7, vz = 8,
        /// Of a ball or a beam, or else of the blast.
        radius = 9,
        ticks_left = 10,
    }
}

pub fn segment(bytes: &[u8]) -> Option<Segment> {
    let (mut segment, record) = (Segment::decode(bytes)?, OldSegment::decode(bytes).ok()?);
    for (sample, old) in segment.crowds.iter_mut().zip(&record.crowds) {
        [sample.kinds, sample.seeds, sample.stances, sample.healths] =
            [0, 1, 2, 3].map(|column| old.traits.iter().copied().skip(column).step_by(4).collect());
    }
    let (mut old, empty) = (Vec::<OldSnapshot>::new(), OldSnapshot::default());
    for delta in record.snapshots {
        let baseline = old.last().unwrap_or(&empty);
        old.push(OldSnapshot {
            players: delta::decode(&delta.players, &baseline.players),
            rockets: delta::decode(&delta.rockets, &baseline.rockets),
            balls: delta::decode(&delta.balls, &baseline.balls),
            runs: delta::decode(&delta.runs, &baseline.runs),
            survivors: delta::decode(&delta.survivors, &baseline.survivors),
            shots: delta::decode(&delta.shots, &baseline.shots),
        });
    }
    migrate(segment, &old)
}

/// Adds what the `old` snapshots have to those of the segment, and turns its events into today's.
pub(super) fn migrate(mut segment: Segment, old: &[OldSnapshot]) -> Option<Segment> {
    if old.iter().any(|it| it.players.len().max(it.survivors.len()) > MAX_PLAYERS) {
        return None;
    }
    let list = |names: &str| names.split_whitespace().map(str::to_owned).collect();
    segment.names = Names {
        weapons: list(WEAPONS),
        items: list(ITEMS),
        enemies: list(ENEMIES),
        upgrades: list(UPGRADES),
        ..Names::default()
    };
    for event in &mut segment.events {
        migrate_event(event, &segment.snapshots);
    }
    let mut previous_tick = None;
    for (snapshot, old) in segment.snapshots.iter_mut().zip(old) {
        old.add_shots(snapshot);
        old.add_weapons(snapshot);
        old.survivors.iter().for_each(|survivor| survivor.add_upgrades(snapshot));
        if let Some(since) = previous_tick.replace(snapshot.tick) {
            let beams = old.shots.iter().filter(|shot| shot.kind == BEAM);
            segment
                .events
                .extend(beams.map(|beam| beam.as_event(snapshot.tick)).filter(|event| event.tick > since));
        }
    }
    Some(segment)
}

fn migrate_event(event: &mut Event, snapshots: &[Snapshot]) {
    *event = match event.kind {
        BALL_THROWN => {
            // It had no position, so the player's is taken.
            let then = snapshots.iter().find(|snapshot| snapshot.tick >= event.tick);
            let player = then.and_then(|snapshot| snapshot.players.first().copied()).unwrap_or_default();
            Event {
                kind: Kind::Fired.into(),
                variant: BALL as u32,
                x: player.x,
                y: player.y,
                z: player.z,
                ..*event
            }
        }
        ROCKET_FIRED => Event { kind: Kind::Fired.into(), variant: ROCKET as u32, ..*event },
        EXPLODED => Event { kind: Kind::Blasted.into(), radius: POSITION.quantise(BLAST_RADIUS), ..*event },
        _ if event.kind() == Kind::Beam => Event { variant: RAIL as u32, ..*event },
        _ => *event,
    };
}

fn projectile(weapon: i32, [x, y, z]: [i32; 3], velocity: Vec3, radius: i32) -> Projectile {
    let [vx, vy, vz] = FINE_VELOCITY.quantise3(velocity);
    let (radius, blast_radius) = if weapon == BALL { (radius, 0) } else { (0, radius) };
    Projectile { weapon, x, y, z, vx, vy, vz, radius, blast_radius, ..Projectile::default() }
}

impl OldSnapshot {
    fn add_shots(&self, snapshot: &mut Snapshot) {
        let blast_radius = POSITION.quantise(BLAST_RADIUS);
        for &Rocket { owner, x, y, z, yaw, pitch, .. } in &self.rockets {
            let velocity = aim(yaw, pitch).direction() * ROCKET_SPEED;
            snapshot
                .projectiles
                .push(Projectile { owner, ..projectile(ROCKET, [x, y, z], velocity, blast_radius) });
        }
        let is_match = snapshot.globals.view == ViewKind::Match as i32;
        let (weapon, radius) =
            if is_match { (GRENADE, blast_radius) } else { (BALL, POSITION.quantise(BALL_RADIUS)) };
        for &Ball { x, y, z, vx, vy, vz, .. } in &self.balls {
            snapshot.projectiles.push(projectile(weapon, [x, y, z], VELOCITY.vec3(vx, vy, vz), radius));
        }
        for &Shot { kind, x, y, z, vx, vy, vz, radius, ticks_left, .. } in &self.shots {
            match kind {
                BEAM => {}
                DECOY => snapshot.zones.push(Zone { x, y, z, radius, ticks_left, ..Zone::default() }),
                _ => {
                    snapshot.projectiles.push(projectile(kind, [x, y, z], VELOCITY.vec3(vx, vy, vz), radius))
                }
            }
        }
    }

    fn add_weapons(&self, snapshot: &mut Snapshot) {
        let unlocked = self.runs.first().map_or(0, |run| run.weapons);
        let is_match = snapshot.globals.view == ViewKind::Match as i32;
        for player in &self.players {
            let cooldowns = match self.survivors.iter().find(|survivor| survivor.id == player.id) {
                Some(it) => [it.ball_cooldown, it.rocket_cooldown, it.rail_cooldown, it.grenade_cooldown],
                None if is_match => [0, player.cooldown, 0, 0],
                None => [player.cooldown, 0, 0, 0],
            };
            for ((weapon, cooldown), ammo) in
                (0..).zip(cooldowns).zip([0, 0, player.rail_ammo, player.grenade_ammo])
            {
                let is_unlocked = i32::from((1..unlocked).contains(&weapon));
                if [is_unlocked, ammo, cooldown] != [0; 3] {
                    let player = player.id;
                    snapshot.weapon_slots.push(WeaponSlot {
                        baseline_offset: 0,
                        player,
                        weapon,
                        is_unlocked,
                        ammo,
                        cooldown,
                    });
                }
            }
        }
    }
}

impl Survivor {
    fn add_upgrades(&self, snapshot: &mut Snapshot) {
        let digits = |field: i32| (0..10).map(move |place| (field >> (3 * place)) & 7);
        for (upgrade, level) in (0..).zip(digits(self.first_levels).chain(digits(self.later_levels))) {
            if level > 0 {
                snapshot.upgrade_levels.push(UpgradeLevel {
                    baseline_offset: 0,
                    player: self.id,
                    upgrade,
                    level,
                });
            }
        }
        for byte in self.offer.to_le_bytes().into_iter().filter(|&byte| byte > 0) {
            snapshot.offers.push(Offer { baseline_offset: 0, player: self.id, upgrade: i32::from(byte) - 1 });
        }
    }
}

impl Shot {
    /// The firing of a beam that was still showing at this tick.
    fn as_event(&self, shown_at: u32) -> Event {
        let end = POSITION.vec3(self.x, self.y, self.z) + VELOCITY.vec3(self.vx, self.vy, self.vz);
        let [end_x, end_y, end_z] = POSITION.quantise3(end);
        let Self { x, y, z, radius, .. } = *self;
        Event {
            tick: shown_at.saturating_sub(NEW_BEAM_TICKS.abs_diff(self.ticks_left)),
            kind: Kind::Beam.into(),
            variant: RAIL as u32,
            x,
            y,
            z,
            end_x,
            end_y,
            end_z,
            radius,
            ..Event::default()
        }
    }
}
