//! The tuning parameters of Rocket Fighters, in metres and seconds.

pub struct Tuning {
    pub rocket_speed: f32,
    pub rocket_range: f32,
    pub cooldown: f32,
    /// How far to the right of the eye the launcher is.
    pub shoulder: f32,
    pub health: u8,
    /// Damage of a direct hit by any weapon, and of splash at zero distance.
    pub damage: f32,
    pub splash_radius: f32,
    /// Speed gained for each point of damage.
    pub knockback: f32,
    /// Scales the damage from a fighter's own rocket. Knockback is not scaled.
    pub self_damage: f32,
    pub rail_cooldown: f32,
    pub rail_range: f32,
    /// A rail meets the others where its shooter saw them, up to this long ago.
    pub max_rewind: f32,
    /// It is thrown this many radians above the aim.
    pub grenade_lob: f32,
    pub grenade_speed: f32,
    pub grenade_fuse: f32,
    /// The share of its speed that a grenade keeps in a bounce.
    pub grenade_bounce: f32,
    pub respawn_delay: f32,
    pub protection: f32,
    /// A fall within this long of being hit, or before landing from the hit, is the attacker's frag.
    pub fall_credit: f32,
    /// How long the scoreboard shows between matches.
    pub intermission: f32,
    pub frag_limit: u16,
    pub time_limit: u32,
    pub capture_limit: u16,
    /// A dropped flag goes home after this long.
    pub flag_return: f32,
}

pub const TUNING: Tuning = Tuning {
    rocket_speed: 28.0,
    rocket_range: 50.0,
    cooldown: 0.8,
    shoulder: 0.25,
    health: 125,
    damage: 100.0,
    splash_radius: 3.75,
    knockback: 0.156,
    self_damage: 0.5,
    rail_cooldown: 1.5,
    rail_range: 250.0,
    max_rewind: 0.5,
    grenade_lob: 0.2,
    grenade_speed: 21.0,
    grenade_fuse: 2.5,
    grenade_bounce: 0.6,
    respawn_delay: 1.7,
    protection: 1.0,
    fall_credit: 1.0,
    intermission: 8.0,
    frag_limit: 20,
    time_limit: 600,
    capture_limit: 5,
    flag_return: 20.0,
};
