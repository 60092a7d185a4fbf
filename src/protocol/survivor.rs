//! The stored form of what Horde adds to a player: a character, upgrades and records.

use super::delta::{Entity, entity};
use super::quantise::{COARSE, from_optional, index_in, to_optional};
use crate::game::{Buttons, Harm, Loadout, PlayerId, Records, SurvivorView, Upgrades};
use crate::rules::{Condition, Conditions, Feats, Id};

/// A condition is stored as the bit of its index, so this may only grow at the end.
const CONDITIONS: [Condition; 5] =
    [Condition::Always, Condition::Airborne, Condition::Fast, Condition::Hurt, Condition::Unhurt];

entity! {
    /// Replay format 2 used the tags 6 to 12.
    Survivor, key(id) {
        id = 2,
        chain = 3,
        kills = 4,
        revive_ticks = 5,
        offers_owed = 13,
        conditions = 14,
        longest_unhurt = 15,
        character = 16,
        /// The two halves of a set with a bit for each feat that has not been earned.
        unearned_feats_low = 17, unearned_feats_high = 18,
        rerolls_used = 19,
        weak_point_hits = 20,
        rocket_jumps = 21,
        top_speed = 22,
        /// At most one of these four is set. The first two are one more than the id of an enemy and of an attack.
        felled_by_bite = 23, felled_by_attack = 24, felled_by_fall = 25, felled_by_zone = 26,
    }
}

entity! {
    /// There is one for each upgrade that a player has taken.
    UpgradeLevel, key(player, upgrade) {
        player = 2,
        upgrade = 3,
        level = 4,
    }
}

entity! {
    /// A player who has an offer has up to three of these, in order.
    Offer, key(player, upgrade) {
        player = 2,
        upgrade = 3,
    }
}

entity! {
    /// There is one for each weapon with which a player has popped a bunny.
    WeaponPops, key(player, weapon) {
        player = 2,
        weapon = 3,
        pops = 4,
    }
}

impl From<&SurvivorView> for Survivor {
    fn from(view: &SurvivorView) -> Self {
        let SurvivorView { upgrades, records, .. } = view;
        let unearned = !upgrades.loadout.feats.0;
        let holding = (0..).zip(CONDITIONS).skip(1).filter(|&(_, it)| upgrades.conditions.include(it));
        let mut survivor = Self {
            id: view.id.into(),
            chain: view.chain.cast_signed(),
            kills: view.kills.cast_signed(),
            revive_ticks: view.revive_ticks.cast_signed(),
            offers_owed: upgrades.owed.into(),
            conditions: holding.map(|(bit, _)| 1 << bit).sum(),
            character: upgrades.loadout.character.index.into(),
            unearned_feats_low: unearned as i32,
            unearned_feats_high: (unearned >> 32) as i32,
            rerolls_used: upgrades.rerolls_used.into(),
            weak_point_hits: records.weak_point_hits.cast_signed(),
            rocket_jumps: records.rocket_jumps.cast_signed(),
            top_speed: COARSE.quantise(records.top_speed),
            longest_unhurt: records.longest_unhurt.cast_signed(),
            ..Self::default()
        };
        match records.felled_by {
            Some(Harm::Bite(enemy)) => survivor.felled_by_bite = from_optional(Some(enemy.index)),
            Some(Harm::Attack(attack)) => survivor.felled_by_attack = from_optional(Some(attack.index)),
            Some(Harm::Fall) => survivor.felled_by_fall = 1,
            Some(Harm::HurtZone) => survivor.felled_by_zone = 1,
            None => {}
        }
        survivor
    }
}

impl Survivor {
    /// The lists are those of all the players.
    pub fn to_game(self, levels: &[UpgradeLevel], offers: &[Offer], pops: &[WeaponPops]) -> SurvivorView {
        SurvivorView {
            id: self.id as PlayerId,
            upgrades: self.upgrades(levels, offers),
            kills: self.kills.cast_unsigned(),
            chain: self.chain.cast_unsigned(),
            revive_ticks: self.revive_ticks.cast_unsigned(),
            records: self.records(pops),
        }
    }

    fn upgrades(&self, levels: &[UpgradeLevel], offers: &[Offer]) -> Upgrades {
        let mut upgrades = Upgrades::default();
        for taken in levels.iter().filter(|it| it.player == self.id) {
            upgrades.set_level(Id::new(taken.upgrade as u8), taken.level as u8);
        }
        let offered = offers.iter().filter(|it| it.player == self.id).map(|it| Id::new(it.upgrade as u8));
        upgrades.offer = offered.take(Buttons::CHOICES.len()).collect();
        upgrades.owed = self.offers_owed as u8;
        upgrades.rerolls_used = self.rerolls_used as u8;
        let [low, high] = [self.unearned_feats_low, self.unearned_feats_high].map(|it| u64::from(it as u32));
        upgrades.loadout =
            Loadout { character: Id::new(self.character as u8), feats: Feats(!(high << 32 | low)) };
        upgrades.conditions =
            Conditions::those_where(|it| self.conditions >> index_in(&CONDITIONS, it) & 1 == 1);
        upgrades
    }

    fn records(&self, pops: &[WeaponPops]) -> Records {
        let own = pops.iter().filter(|it| it.player == self.id);
        let harms = [
            to_optional(self.felled_by_bite).map(|index| Harm::Bite(Id::new(index))),
            to_optional(self.felled_by_attack).map(|index| Harm::Attack(Id::new(index))),
            (self.felled_by_fall != 0).then_some(Harm::Fall),
            (self.felled_by_zone != 0).then_some(Harm::HurtZone),
        ];
        Records {
            pops: own.map(|it| (Id::new(it.weapon as u8), it.pops.cast_unsigned())).collect(),
            weak_point_hits: self.weak_point_hits.cast_unsigned(),
            rocket_jumps: self.rocket_jumps.cast_unsigned(),
            top_speed: COARSE.value(self.top_speed),
            longest_unhurt: self.longest_unhurt.cast_unsigned(),
            felled_by: harms.into_iter().flatten().next(),
        }
    }
}

impl UpgradeLevel {
    pub fn all_of(view: &SurvivorView) -> impl Iterator<Item = Self> {
        view.upgrades.taken().map(|(upgrade, level)| Self {
            baseline_offset: 0,
            player: view.id.into(),
            upgrade: upgrade.index.into(),
            level: level.into(),
        })
    }
}

impl Offer {
    pub fn all_of(view: &SurvivorView) -> impl Iterator<Item = Self> {
        let offered = view.upgrades.offer.iter();
        offered.map(|upgrade| Self {
            baseline_offset: 0,
            player: view.id.into(),
            upgrade: upgrade.index.into(),
        })
    }
}

impl WeaponPops {
    pub fn all_of(view: &SurvivorView) -> impl Iterator<Item = Self> {
        view.records.pops.iter().map(|&(weapon, pops)| Self {
            baseline_offset: 0,
            player: view.id.into(),
            weapon: weapon.index.into(),
            pops: pops.cast_signed(),
        })
    }
}
