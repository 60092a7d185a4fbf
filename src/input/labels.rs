//! The labels of keys and buttons in the key hints.

use gilrs::Button;
use indexmap::IndexMap;

use super::keys::KEY_PREFIXES;
use super::{Action, Binding, InputSettings, PadLayout};

#[derive(Default)]
pub struct KeyLabels {
    /// Whether the last press was on a gamepad, whose buttons the help then names.
    pub is_gamepad_active: bool,
    pub pad_layout: PadLayout,
    /// The character of each key that has been pressed so far. winit has no other way to read the layout.
    letters: IndexMap<Binding, String>,
}

impl KeyLabels {
    pub fn learn(&mut self, binding: Binding, letter: &str) {
        self.letters.insert(binding, letter.to_uppercase());
    }

    /// The key or button for this action, on the device that was used last.
    pub fn of(&self, action: Action, settings: InputSettings) -> Option<String> {
        if self.is_gamepad_active {
            settings.gamepad.working(action).map(|button| self.button(button))
        } else {
            settings.keys.working(action).map(|binding| self.key(binding))
        }
    }

    pub fn key(&self, binding: Binding) -> String {
        self.letters.get(&binding).cloned().unwrap_or_else(|| match String::from(binding).as_str() {
            "MouseLeft" => "Click".to_owned(),
            "MouseRight" => "Right click".to_owned(),
            "MouseMiddle" => "Middle click".to_owned(),
            "Escape" => "Esc".to_owned(),
            "ShiftLeft" => "Shift".to_owned(),
            name => KEY_PREFIXES.iter().fold(name, |name, prefix| name.trim_start_matches(prefix)).to_owned(),
        })
    }

    /// Its picture, as on the pad in use.
    pub fn button(&self, button: Button) -> String {
        self.pad_layout.picture(button).map_or_else(|| Self::button_name(button), String::from)
    }

    /// Buttons are named by position, because each maker prints something else on them.
    pub fn button_name(button: Button) -> String {
        let name = match button {
            Button::South => "Bottom button",
            Button::East => "Right button",
            Button::West => "Left button",
            Button::North => "Top button",
            Button::LeftTrigger => "Left bumper",
            Button::RightTrigger => "Right bumper",
            Button::LeftTrigger2 => "Left trigger",
            Button::RightTrigger2 => "Right trigger",
            Button::LeftThumb => "Left stick",
            Button::RightThumb => "Right stick",
            Button::DPadLeft => "D-pad left",
            Button::DPadRight => "D-pad right",
            Button::DPadUp => "D-pad up",
            Button::DPadDown => "D-pad down",
            other => return format!("{other:?}"),
        };
        name.to_owned()
    }
}
