//! The kinds of particle.

use glam::Vec4;

use super::particles::Emitter;
use crate::view::models::Marker;

pub const PUFF: Emitter = Emitter {
    count: 10,
    speed: 2.2,
    gravity: -0.5,
    radius: [0.2, 0.42],
    lifetime: 0.55,
    colour: Vec4::new(0.75, 0.72, 0.7, 0.8),
    shape: None,
};
pub const FLUFF: Emitter = Emitter {
    count: 22,
    speed: 4.0,
    gravity: 4.0,
    radius: [0.045, 0.03],
    lifetime: 1.0,
    colour: Vec4::new(1.0, 0.9, 0.85, 1.0),
    shape: None,
};
pub const DUST: Emitter = Emitter {
    count: 5,
    speed: 1.2,
    gravity: 0.0,
    radius: [0.12, 0.35],
    lifetime: 0.4,
    colour: Vec4::new(0.25, 0.22, 0.18, 0.5),
    shape: None,
};
pub const SMOKE: Emitter = Emitter {
    count: 1,
    speed: 0.3,
    gravity: -0.8,
    radius: [0.25, 0.6],
    lifetime: 0.7,
    colour: Vec4::new(0.2, 0.2, 0.2, 0.5),
    shape: None,
};
pub const FIRE: Emitter = Emitter {
    count: 7,
    speed: 4.0,
    gravity: -2.0,
    radius: [0.8, 1.5],
    lifetime: 0.4,
    colour: Vec4::new(1.0, 0.3, 0.04, 0.45),
    shape: None,
};
pub const SPARKS: Emitter = Emitter {
    count: 26,
    speed: 16.0,
    gravity: 14.0,
    radius: [0.09, 0.04],
    lifetime: 0.65,
    colour: Vec4::new(1.0, 0.7, 0.25, 0.3),
    shape: None,
};

pub const DEBRIS: Emitter = Emitter {
    count: 16,
    speed: 18.0,
    gravity: 22.0,
    radius: [0.16, 0.13],
    lifetime: 1.1,
    colour: Vec4::new(0.1, 0.06, 0.03, 1.0),
    shape: None,
};

pub const STARS: Emitter = Emitter {
    count: 14,
    speed: 13.0,
    gravity: 5.0,
    radius: [0.3, 0.18],
    lifetime: 0.8,
    colour: Vec4::new(1.0, 0.8, 0.15, 1.0),
    shape: Some(Marker::Star),
};
pub const SHARDS: Emitter = Emitter {
    count: 14,
    speed: 16.0,
    gravity: 20.0,
    radius: [0.2, 0.16],
    lifetime: 1.2,
    colour: Vec4::new(0.28, 0.13, 0.05, 1.0),
    shape: Some(Marker::Shard),
};
pub const SNOW: Emitter = Emitter {
    count: 9,
    speed: 6.0,
    gravity: 1.0,
    radius: [0.6, 1.2],
    lifetime: 0.7,
    colour: Vec4::new(0.62, 0.72, 0.8, 0.8),
    shape: None,
};
/// The cloud over a stampede.
pub const CLOUD: Emitter = Emitter {
    count: 1,
    speed: 2.0,
    gravity: -11.0,
    radius: [4.0, 10.0],
    lifetime: 4.0,
    colour: Vec4::new(0.42, 0.27, 0.13, 0.75),
    shape: None,
};
