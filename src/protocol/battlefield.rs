//! The stored forms of what stands on Horde's field besides the crowd. A late run has hundreds of them, so they are
//! coarser than players.

use glam::Vec2;

use super::delta::{Entity, entity};
use super::quantise::{
    COARSE, DIRECTION, POSITION, SHARE, VELOCITY, count, from_optional, index_in, to_optional,
};
use crate::game::combat::{Blast, Hit};
use crate::game::{self, EliteView};
use crate::rules::{Id, ZoneKind};

/// A kind is stored as its index, so this may only grow at the end.
const ZONE_KINDS: [ZoneKind; 3] = [ZoneKind::Decoy, ZoneKind::Vortex, ZoneKind::Fire];
/// A clump's carrots only set its size, so they are stored on a logarithmic scale with this many steps to a doubling.
const STEPS_PER_DOUBLING: f32 = 3.0;

entity! {
    Elite, key(id) {
        id = 2,
        kind = 3,
        x = 4, y = 5, z = 6,
        vx = 7, vy = 8, vz = 9,
        facing_x = 10, facing_z = 11,
        health = 12,
        age = 13,
        /// One more than the attack's id, or 0 for none.
        attack = 14,
        attack_age = 15,
        phase = 16,
        is_boss = 17,
        is_underground = 18,
    }
}

entity! {
    Hazard, key(id) {
        id = 2,
        attack = 3,
        from_x = 4, from_y = 5, from_z = 6,
        to_x = 7, to_y = 8, to_z = 9,
        age = 10,
        /// One more than the player's id, or 0 for none.
        follows = 11,
    }
}

entity! {
    Zone, key(x, z) {
        x = 2, y = 3, z = 4,
        radius = 5,
        ticks_left = 6,
        kind = 7,
    }
}

entity! {
    Clump, key(id) {
        id = 2,
        x = 3, y = 4, z = 5,
        size = 6,
        /// One more than the player's id, or 0 for none.
        drawn_to = 7,
    }
}

entity! {
    Stampede, key() {
        x = 2, y = 3, z = 4,
        size = 5,
        starts_in = 6,
    }
}

impl From<&EliteView> for Elite {
    fn from(view: &EliteView) -> Self {
        let [x, y, z] = COARSE.quantise3(view.position);
        let [vx, vy, vz] = VELOCITY.quantise3(view.velocity);
        let [facing_x, facing_z] = DIRECTION.quantise2(view.facing);
        Self {
            baseline_offset: 0,
            id: view.id.into(),
            kind: view.kind.index.into(),
            x,
            y,
            z,
            vx,
            vy,
            vz,
            facing_x,
            facing_z,
            health: SHARE.quantise(view.health),
            age: view.age.cast_signed(),
            attack: from_optional(view.attack.map(|(attack, _)| attack.index)),
            attack_age: view.attack.map_or(0, |(_, age)| age.cast_signed()),
            phase: view.phase.into(),
            is_boss: view.is_boss.into(),
            is_underground: view.is_underground.into(),
        }
    }
}

impl From<&Elite> for EliteView {
    fn from(elite: &Elite) -> Self {
        Self {
            id: elite.id as u16,
            kind: Id::new(elite.kind as u8),
            is_boss: elite.is_boss != 0,
            position: COARSE.vec3(elite.x, elite.y, elite.z),
            velocity: VELOCITY.vec3(elite.vx, elite.vy, elite.vz),
            facing: DIRECTION.vec2(elite.facing_x, elite.facing_z).normalize_or(Vec2::X),
            health: SHARE.share(elite.health),
            age: count(elite.age),
            phase: elite.phase as u8,
            attack: to_optional(elite.attack).map(|index| (Id::new(index), count(elite.attack_age))),
            is_underground: elite.is_underground != 0,
        }
    }
}

impl From<&game::Hazard> for Hazard {
    fn from(hazard: &game::Hazard) -> Self {
        let [from_x, from_y, from_z] = COARSE.quantise3(hazard.from);
        let [to_x, to_y, to_z] = COARSE.quantise3(hazard.to);
        Self {
            baseline_offset: 0,
            id: hazard.id.into(),
            attack: hazard.attack.index.into(),
            from_x,
            from_y,
            from_z,
            to_x,
            to_y,
            to_z,
            age: hazard.age.cast_signed(),
            follows: from_optional(hazard.follows),
        }
    }
}

impl From<&Hazard> for game::Hazard {
    fn from(hazard: &Hazard) -> Self {
        Self {
            id: hazard.id as u16,
            attack: Id::new(hazard.attack as u8),
            from: COARSE.vec3(hazard.from_x, hazard.from_y, hazard.from_z),
            to: COARSE.vec3(hazard.to_x, hazard.to_y, hazard.to_z),
            age: count(hazard.age),
            follows: to_optional(hazard.follows),
        }
    }
}

impl From<&game::Zone> for Zone {
    fn from(&game::Zone { kind, blast, ticks_left }: &game::Zone) -> Self {
        let ([x, y, z], radius) = (POSITION.quantise3(blast.at), POSITION.quantise(blast.radius));
        let kind = index_in(&ZONE_KINDS, kind);
        Self { baseline_offset: 0, x, y, z, radius, ticks_left: ticks_left.cast_signed(), kind }
    }
}

/// What its blast does is not stored, because only the rules need it.
impl From<&Zone> for game::Zone {
    fn from(&Zone { x, y, z, radius, ticks_left, kind, .. }: &Zone) -> Self {
        Self {
            kind: ZONE_KINDS.get(kind as usize).copied().unwrap_or(ZoneKind::Decoy),
            blast: Blast { at: POSITION.vec3(x, y, z), radius: POSITION.radius(radius), hit: Hit::default() },
            ticks_left: count(ticks_left),
        }
    }
}

impl From<&game::Clump> for Clump {
    fn from(&game::Clump { id, at, carrots, drawn_to }: &game::Clump) -> Self {
        let [x, y, z] = COARSE.quantise3(at);
        let size = ((1.0 + carrots).log2() * STEPS_PER_DOUBLING).round().max(1.0) as i32;
        Self { baseline_offset: 0, id: id.into(), x, y, z, size, drawn_to: from_optional(drawn_to) }
    }
}

impl From<&Clump> for game::Clump {
    fn from(&Clump { id, x, y, z, size, drawn_to, .. }: &Clump) -> Self {
        let carrots = ((size as f32 / STEPS_PER_DOUBLING).exp2() - 1.0).clamp(0.0, Self::MAX);
        Self { id: id as u16, at: COARSE.vec3(x, y, z), carrots, drawn_to: to_optional(drawn_to) }
    }
}

impl From<&game::Stampede> for Stampede {
    fn from(&game::Stampede { at, size, starts_in }: &game::Stampede) -> Self {
        let [x, y, z] = COARSE.quantise3(at);
        Self { baseline_offset: 0, x, y, z, size: size.cast_signed(), starts_in: starts_in.cast_signed() }
    }
}

impl From<&Stampede> for game::Stampede {
    fn from(&Stampede { x, y, z, size, starts_in, .. }: &Stampede) -> Self {
        Self { at: COARSE.vec3(x, y, z), size: count(size), starts_in: count(starts_in) }
    }
}
