//! The tuning parameters of movement, in metres and seconds.

pub struct Tuning {
    pub run_speed: f32,
    pub ground_acceleration: f32,
    pub air_acceleration: f32,
    /// The fraction of speed lost each second.
    pub friction: f32,
    /// Friction acts as if the body were at least this fast, so that it comes to a full stop.
    pub stop_speed: f32,
    pub gravity: f32,
    pub jump_speed: f32,
    pub step_height: f32,
    pub fly_speed: f32,
}

pub const TUNING: Tuning = Tuning {
    run_speed: 10.0,
    ground_acceleration: 100.0,
    air_acceleration: 10.0,
    friction: 6.0,
    stop_speed: 3.1,
    gravity: 25.0,
    jump_speed: 8.44,
    step_height: 0.56,
    fly_speed: 14.0,
};
