//! The numbers of Bunnyroids, in metres and seconds. Arrays run large, medium, small.

pub struct Tuning {
    /// Large bunnies.
    pub first_wave: u32,
    pub young_per_split: u32,
    pub height: [f32; 3],
    pub start_speed: [f32; 3],
    pub top_speed: [f32; 3],
    pub points: [u32; 3],
    pub hop_height: [f32; 3],
    pub hops_per_second: [f32; 3],
    /// The acceleration toward the player is `pull / (distance² + pull_softening)`.
    pub pull: f32,
    pub pull_softening: f32,
    /// Bunnies jostle as discs of this share of their height.
    pub jostle_radius: f32,
    /// The acceleration for each metre by which they overlap.
    pub jostle: f32,
    /// A bunny hops down from no higher than this, and turns back at a deeper drop.
    pub max_drop: f32,
    pub fall_speed: f32,
    /// Each wave has one more large bunny, and is this much faster.
    pub speed_gain_per_wave: f32,
    /// From the player, where the level has room.
    pub start_distance: f32,
    /// The young of a split start at least this far from the player's body, walls permitting.
    pub young_clearance: f32,
    /// Closer to the player than this, the young fan out away from them.
    pub fan_distance: f32,
    /// A bunny that has just appeared cannot catch anyone for this long.
    pub grace: f32,
    /// After this long without a hit, the bunnies start to come straight for the player.
    pub patience: f32,
    /// And this much later they do nothing else.
    pub impatience_ramp: f32,
    /// A bunny out of sight for this long burrows to somewhere in sight.
    pub hiding_limit: f32,
    /// A herd larger than this needs no help to find the player.
    pub crowd: usize,
    /// Hops are heard within this; in a crowd, within a third of it.
    pub earshot: f32,
    pub ball_radius: f32,
    pub ball_speed: f32,
    pub ball_life: f32,
    pub cooldown: f32,
    pub swarm_cooldown: f32,
    /// Times the speeds of a small bunny.
    pub swarm_pace: f32,
    /// Square metres of arena for each bunny of a swarm.
    pub swarm_area: f32,
}

pub const TUNING: Tuning = Tuning {
    first_wave: 4,
    young_per_split: 3,
    height: [4.0, 2.0, 1.0],
    start_speed: [1.5, 3.0, 5.0],
    top_speed: [4.0, 5.5, 7.0],
    points: [20, 50, 100],
    hop_height: [0.7, 0.5, 0.35],
    hops_per_second: [0.9, 1.4, 2.1],
    pull: 40.0,
    pull_softening: 9.0,
    jostle_radius: 0.33,
    jostle: 60.0,
    max_drop: 4.0,
    fall_speed: 9.0,
    speed_gain_per_wave: 0.1,
    start_distance: 20.0,
    young_clearance: 2.5,
    fan_distance: 10.0,
    grace: 0.6,
    patience: 35.0,
    impatience_ramp: 20.0,
    hiding_limit: 15.0,
    crowd: 200,
    earshot: 25.0,
    ball_radius: 0.1,
    ball_speed: 40.0,
    ball_life: 4.0,
    cooldown: 0.2,
    swarm_cooldown: 0.05,
    swarm_pace: 0.3,
    swarm_area: 4.0,
};
