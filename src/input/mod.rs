//! Keyboard, mouse and gamepads to [`Action`]s, and actions to the game's commands.

mod action;
mod bindings;
mod gamepad;
mod keys;
mod labels;
mod menu_navigator;
mod mouse;
mod state;

pub use action::Action;
pub use bindings::{Bindings, Control, variant_named};
pub use gamepad::{GamepadEvent, Gamepads, Stick};
pub use keys::Binding;
pub use labels::KeyLabels;
pub use menu_navigator::{MenuNavigator, tap};
pub use mouse::MouseFilter;
pub use state::{Device, Input, InputSettings};

#[cfg(test)]
mod tests;
