//! The upgrades, and the offers of three from which a player chooses.

use serde::{Deserialize, Serialize};

use crate::game::{Random, Weapon};

/// Declares the enum, with each variant's name, greatest level, weapon and description.
macro_rules! upgrades {
    ($($variant:ident: $name:literal, $max:literal, $weapon:ident, $text:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Upgrade {
            $($variant),+
        }

        impl Upgrade {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            pub fn description(self) -> &'static str {
                [$($text),+][self as usize]
            }

            fn max_level(self) -> u8 {
                [$($max),+][self as usize]
            }

            /// It is offered only to a player who has this.
            fn weapon(self) -> Weapon {
                [$(Weapon::$weapon),+][self as usize]
            }
        }
    };
}

// Replays store their places in this list, so a new one goes at the end.
upgrades! {
    Piercing: "Piercing", 4, Ball, "A ball passes through one more";
    Ricochet: "Ricochet", 3, Ball, "A ball bounces on to one more";
    ChainPops: "Chain pops", 3, Ball, "A pop by ball or rail may set off more";
    RapidFire: "Rapid fire", 4, Ball, "Balls come a quarter faster";
    Scatter: "Scatter", 3, Ball, "One more ball to a shot";
    HeavyBall: "Heavy ball", 3, Ball, "Bigger balls, which crack armour";
    CarrotDecoy: "Carrot decoy", 3, Ball, "Carrots draw the herd, then burst";
    ThickCoat: "Thick coat", 4, Ball, "25 more health, and a full heal";
    Snack: "Snack", 3, Ball, "Health returns sooner and faster";
    Thorns: "Thorns", 3, Ball, "A bite sets off a blast around you";
    Stomp: "Stomp", 3, Ball, "Landing from a jump is a blast";
    CoolHead: "Cool head", 2, Ball, "A bite leaves you some of your chain";
    WiderBlast: "Wider blast", 4, Rocket, "Every blast is wider";
    QuickHands: "Quick hands", 4, Rocket, "Heavy weapons reload sooner";
    TwinRockets: "Twin rockets", 2, Rocket, "One more rocket to a shot";
    WideRail: "Wide rail", 3, Rail, "The rail cuts a wider lane";
    BigLitter: "Big litter", 2, Grenade, "Each grenade splits into one more";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Upgrades {
    pub levels: [u8; Upgrade::ALL.len()],
    pub offer: Option<[Upgrade; 3]>,
    /// Offers that wait behind that one. None is lost by choosing late.
    pub owed: u8,
}

impl Upgrades {
    pub fn level(&self, upgrade: Upgrade) -> u8 {
        self.levels[upgrade as usize]
    }

    /// 1, plus `step` for each level.
    pub fn factor(&self, upgrade: Upgrade, step: f32) -> f32 {
        1.0 + step * f32::from(self.level(upgrade))
    }

    pub(super) fn is_valid(&self) -> bool {
        Upgrade::ALL.iter().all(|&upgrade| self.level(upgrade) <= upgrade.max_level())
    }

    pub(super) fn take(&mut self, upgrade: Upgrade) {
        self.levels[upgrade as usize] += 1;
        self.offer = None;
    }

    /// Makes the next offer, if one is owed, to a player with the first `weapons`. Returns whether it did.
    pub(super) fn deal(&mut self, weapons: usize, random: &mut Random) -> bool {
        if self.offer.is_some() || self.owed == 0 {
            return false;
        }
        let is_open = |it: &Upgrade| self.level(*it) < it.max_level() && (it.weapon() as usize) < weapons;
        let mut deck: Vec<_> = Upgrade::ALL.iter().copied().filter(is_open).collect();
        self.offer = (deck.len() >= 3).then(|| [(); 3].map(|()| deck.swap_remove(random.below(deck.len()))));
        self.owed -= 1;
        self.offer.is_some()
    }
}
