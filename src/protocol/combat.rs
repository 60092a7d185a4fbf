//! The stored forms of a projectile and of a player's weapons, which are the same in every mode.

use super::delta::{Entity, entity};
use super::quantise::{COARSE, FINE_VELOCITY, POSITION};
use crate::game::combat::{self, Fuse, Hit};
use crate::game::{self, Inventory, PlayerId};
use crate::rules::WeaponId;

entity! {
    Projectile, key(owner, weapon, identity()) {
        owner = 2,
        weapon = 3,
        x = 4, y = 5, z = 6,
        vx = 7, vy = 8, vz = 9,
        radius = 10, blast_radius = 11,
        /// With 0, it ends at its weapon's range, of which it has `flown` so much.
        ticks_left = 12,
        flown = 13,
        generation = 14,
        /// In Horde, one more than the run's clock when it was fired. A match is sent no age, and has 0.
        fired_at = 15,
    }
}

entity! {
    /// There is none for a slot that is empty.
    WeaponSlot, key(player, weapon) {
        player = 2,
        weapon = 3,
        is_unlocked = 4,
        ammo = 5,
        cooldown = 6,
    }
}

impl Projectile {
    /// `clock` is the run's.
    pub fn with_age(projectile: &combat::Projectile, clock: u32) -> Self {
        let fired_at = clock.wrapping_sub(projectile.age.into()).wrapping_add(1).cast_signed();
        Self { fired_at, ..projectile.into() }
    }

    pub fn age(&self, clock: u32) -> u16 {
        if self.fired_at == 0 {
            0
        } else {
            clock.wrapping_add(1).wrapping_sub(self.fired_at.cast_unsigned()) as u16
        }
    }

    /// When it was fired or, failing that, its heading, which most keep.
    fn identity(&self) -> i32 {
        if self.fired_at == 0 { self.vx ^ self.vz.rotate_left(16) } else { self.fired_at }
    }
}

impl From<&combat::Projectile> for Projectile {
    fn from(projectile: &combat::Projectile) -> Self {
        let [x, y, z] = POSITION.quantise3(projectile.position);
        let [vx, vy, vz] = FINE_VELOCITY.quantise3(projectile.velocity);
        let (ticks_left, flown) = match projectile.fuse {
            Fuse::Ticks(left) => (left.cast_signed(), 0),
            Fuse::Distance { flown, .. } => (0, COARSE.quantise(flown)),
        };
        Self {
            baseline_offset: 0,
            owner: projectile.owner().into(),
            weapon: projectile.weapon.index.into(),
            x,
            y,
            z,
            vx,
            vy,
            vz,
            radius: POSITION.quantise(projectile.radius),
            blast_radius: POSITION.quantise(projectile.blast_radius),
            ticks_left,
            flown,
            generation: projectile.generation.into(),
            fired_at: 0,
        }
    }
}

/// What a hit would do is not stored. Only the rules need it, and a prediction takes it from the weapon.
impl From<&Projectile> for combat::Projectile {
    fn from(stored: &Projectile) -> Self {
        let velocity = FINE_VELOCITY.vec3(stored.vx, stored.vy, stored.vz);
        let fuse = match stored.ticks_left {
            0 => {
                Fuse::Distance { direction: velocity.normalize_or_zero(), flown: COARSE.value(stored.flown) }
            }
            left => Fuse::Ticks(left.cast_unsigned()),
        };
        Self {
            weapon: WeaponId::new(stored.weapon as u8),
            position: POSITION.vec3(stored.x, stored.y, stored.z),
            velocity,
            fuse,
            radius: POSITION.radius(stored.radius),
            blast_radius: POSITION.radius(stored.blast_radius),
            age: 0,
            hit: Hit { by: stored.owner as PlayerId, ..Hit::default() },
            pierces: 0,
            ricochets: 0,
            fragments: 0,
            generation: stored.generation as u8,
        }
    }
}

pub fn encode_slots(player: PlayerId, inventory: &Inventory) -> impl Iterator<Item = WeaponSlot> {
    inventory.used_slots().map(move |(weapon, game::WeaponSlot { is_unlocked, ammo, cooldown })| WeaponSlot {
        baseline_offset: 0,
        player: player.into(),
        weapon: weapon.index.into(),
        is_unlocked: is_unlocked.into(),
        ammo: ammo.into(),
        cooldown: cooldown.into(),
    })
}

/// Fills an inventory with those of the `slots` that are this player's.
pub fn decode_slots(player: PlayerId, slots: &[WeaponSlot], inventory: &mut Inventory) {
    for slot in slots.iter().filter(|slot| slot.player == i32::from(player)) {
        *inventory.slot_mut(WeaponId::new(slot.weapon as u8)) = game::WeaponSlot {
            is_unlocked: slot.is_unlocked != 0,
            ammo: slot.ammo as u8,
            cooldown: slot.cooldown as u16,
        };
    }
}
