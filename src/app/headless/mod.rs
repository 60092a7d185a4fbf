//! The commands that need no GPU, display or sound.

pub mod check;
pub mod new;
pub mod sim;
