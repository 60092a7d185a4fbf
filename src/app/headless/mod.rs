//! The commands that need no GPU, display or sound.

pub mod check;
mod driver;
mod illustration;
pub mod new;
mod pace;
mod report;
mod script;
pub mod serve;
pub mod sim;
pub mod verify;
