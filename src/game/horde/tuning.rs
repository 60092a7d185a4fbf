//! The tuning parameters of Horde, in metres and seconds. Arrays of four are by weapon. Each kind of bunny has its
//! own in `crowd/kinds.rs`.

use crate::game::crowd::Kind;

pub struct Tuning {
    /// The boss arrives after this long.
    pub run_length: f32,
    /// The herd grows with the cube of the time, to this many at `peak_time`.
    pub peak_population: f32,
    pub peak_time: f32,
    /// A smaller level holds this many to the square metre.
    pub max_density: f32,
    /// The most that are born each second, for each bunny.
    pub birth_rate: f32,
    /// Each kind's share of the births, and when it first appears. The rest are small.
    pub births: [(Kind, f32, f32); 6],
    /// How many start to charge each second, at the start and at the end of a run alone.
    pub charge_rate: [f32; 2],
    pub stampede_interval: f32,
    pub large_interval: f32,
    pub breeder_interval: f32,
    /// Popping a breeder heals this much.
    pub breeder_health: u8,
    pub spawn_distance: f32,
    /// The boss and its giants take this many times less damage.
    pub boss_hide: f32,

    pub health: u8,
    /// A bite cannot follow another for this long, nor come from a bunny younger than this.
    pub bite_interval: f32,
    pub bite_shove: f32,
    /// Bites start at this share of their damage, and grow to all of it by this time.
    pub bite_ramp: (f32, f32),
    /// Health returns at this rate, from this long after the last bite.
    pub regeneration: f32,
    pub regeneration_delay: f32,
    pub fall_damage: u8,
    pub revive_distance: f32,
    pub revive_time: f32,
    /// The chain of pops that each step of the multiplier needs. A bite ends a chain, as does this long with no pop.
    pub chain_steps: [u32; 7],
    pub chain_timeout: f32,
    pub upgrade_interval: f32,

    /// A weapon is given at this time, or sooner if the herd reaches this size.
    pub unlocks: [(f32, u32); 4],
    pub cooldowns: [f32; 4],
    pub speeds: [f32; 4],
    pub lifetimes: [f32; 4],
    pub damages: [u8; 4],
    /// Of the ball, the rocket's blast, the rail's beam and a whole grenade's blast.
    pub radii: [f32; 4],
    pub rail_range: f32,
    /// A grenade splits into this many, twice over, each with this share of the radius.
    pub grenade_children: u8,
    pub grenade_shrink: f32,
    pub burster_radius: f32,
    pub decoy_interval: f32,
    pub decoy_life: f32,
}

pub const TUNING: Tuning = Tuning {
    run_length: 600.0,
    peak_population: 120_000.0,
    peak_time: 520.0,
    max_density: 1.0,
    birth_rate: 0.05,
    births: [
        (Kind::Medium, 0.004, 0.0),
        (Kind::Large, 0.0003, 0.0),
        (Kind::Sprinter, 0.025, 50.0),
        (Kind::Burster, 0.01, 80.0),
        (Kind::Armoured, 0.035, 130.0),
        (Kind::Burrower, 0.02, 190.0),
    ],
    charge_rate: [0.8, 110.0],
    stampede_interval: 3.5,
    large_interval: 14.0,
    breeder_interval: 40.0,
    breeder_health: 30,
    spawn_distance: 40.0,
    boss_hide: 5.0,

    health: 100,
    bite_interval: 0.45,
    bite_shove: 7.0,
    bite_ramp: (0.3, 180.0),
    regeneration: 3.0,
    regeneration_delay: 4.0,
    fall_damage: 30,
    revive_distance: 3.0,
    revive_time: 2.0,
    chain_steps: [10, 30, 100, 300, 1000, 3000, 10_000],
    chain_timeout: 4.0,
    upgrade_interval: 30.0,

    unlocks: [(0.0, 0), (50.0, 500), (135.0, 5000), (225.0, 20_000)],
    cooldowns: [0.13, 1.3, 3.5, 6.0],
    speeds: [55.0, 34.0, 0.0, 30.0],
    lifetimes: [1.4, 2.5, 0.35, 2.5],
    damages: [1, 8, 14, 6],
    radii: [0.16, 5.5, 0.7, 4.5],
    rail_range: 120.0,
    grenade_children: 3,
    grenade_shrink: 0.72,
    burster_radius: 3.2,
    decoy_interval: 24.0,
    decoy_life: 7.0,
};
