//! The one combat model, which every mode shares.
//!
//! A [`Player`]'s [`Inventory`] decides which weapon fires. [`Shots::fire`] turns its definition into projectiles or a beam,
//! and [`Shots::advance`] moves them. What they meet, and what a hit then does, is up to the mode's [`Targets`].

mod arsenal;
mod beam;
mod blast;
mod inventory;
mod obstacles;
mod player;
mod projectile;
mod shots;
mod targets;

pub use arsenal::Arsenal;
pub use blast::{BLAST_LIFT, Blast, Hit};
pub use inventory::{Inventory, WeaponSlot};
pub use obstacles::Obstacles;
pub use player::{Player, PlayerView, Score};
pub use projectile::{Fuse, Projectile};
pub use shots::Shots;
pub use targets::{Contact, Sweep, Targets};

#[cfg(test)]
mod tests;
