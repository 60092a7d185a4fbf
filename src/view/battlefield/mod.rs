//! Draws what a run has beside its crowd: elites, their attacks, zones and carrots.

mod carrots;
mod elites;
mod hazards;
mod marks;
mod zones;

pub use carrots::draw as draw_carrots;
pub use elites::Elites;
pub use hazards::Hazards;
pub use zones::draw as draw_zones;
