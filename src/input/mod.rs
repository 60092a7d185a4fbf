//! Keyboard, mouse and gamepads to [`Action`]s, and actions to the game's commands.

mod action;
mod bindings;
mod gamepad;
mod keys;
mod labels;
mod menu_navigator;
mod merged_pads;
mod mouse;
mod pad_layout;
mod state;
mod virtual_pad;

pub use action::Action;
pub use bindings::{Bindings, Control, variant_named};
pub use gamepad::Gamepads;
pub use keys::Binding;
pub use labels::KeyLabels;
pub use menu_navigator::{MenuNavigator, tap};
pub use merged_pads::GamepadEvent;
pub use mouse::MouseFilter;
pub use pad_layout::{PadLayout, Stick};
pub use state::{Device, Input, InputSettings};

#[cfg(test)]
mod tests;
