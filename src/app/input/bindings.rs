//! What each key and button does. A key is a place on the keyboard, whatever is printed on it.

use std::collections::BTreeMap;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Fire,
    Pause,
    Quit,
    Retry,
    Table,
    Fly,
    Sink,
    Grid,
    Solids,
    Routes,
    CopyEntity,
    CopyStart,
    PauseReplay,
    Rewind,
    Skip,
    Slower,
    Faster,
    Profiler,
    DebugView,
    Capture,
    FullScreen,
}

/// Each action, in order, with its name on screen and its usual binding.
pub const ACTIONS: [(Action, &str, Binding); 26] = {
    use {Action::*, Binding::Key, KeyCode as K};
    [
        (Forward, "Forward", Key(K::KeyW)),
        (Back, "Back", Key(K::KeyS)),
        (Left, "Left", Key(K::KeyA)),
        (Right, "Right", Key(K::KeyD)),
        (Jump, "Jump", Key(K::Space)),
        (Fire, "Fire", Binding::Mouse(MouseButton::Left)),
        (Pause, "Pause", Key(K::Escape)),
        (Quit, "Quit", Key(K::KeyQ)),
        (Retry, "Retry or next wave", Key(K::KeyR)),
        (Table, "Table", Key(K::Tab)),
        (Fly, "Fly", Key(K::KeyF)),
        (Sink, "Sink", Key(K::ShiftLeft)),
        (Grid, "Grid", Key(K::KeyG)),
        (Solids, "Solids", Key(K::KeyV)),
        (Routes, "Routes", Key(K::KeyN)),
        (CopyEntity, "Copy an e line", Key(K::KeyC)),
        (CopyStart, "Copy an f line", Key(K::KeyX)),
        (PauseReplay, "Hold replay", Key(K::KeyP)),
        (Rewind, "Rewind", Key(K::ArrowLeft)),
        (Skip, "Skip", Key(K::ArrowRight)),
        (Slower, "Slower", Key(K::ArrowDown)),
        (Faster, "Faster", Key(K::ArrowUp)),
        (Profiler, "Profiler", Key(K::F3)),
        (DebugView, "Debug view", Key(K::F4)),
        (Capture, "RenderDoc capture", Key(K::F9)),
        (FullScreen, "Full screen", Key(K::F11)),
    ]
};

/// In a file, winit's name for a key, or `Mouse` and its name for a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        match binding {
            Binding::Key(key) => format!("{key:?}"),
            Binding::Mouse(MouseButton::Other(number)) => format!("Mouse{number}"),
            Binding::Mouse(button) => format!("Mouse{button:?}"),
        }
    }
}

impl TryFrom<String> for Binding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let binding: Result<_, serde::de::value::Error> =
            match name.strip_prefix("Mouse").map(|rest| (rest, rest.parse())) {
                Some((_, Ok(number))) => Ok(Self::Mouse(MouseButton::Other(number))),
                Some((button, _)) => MouseButton::deserialize(button.into_deserializer()).map(Self::Mouse),
                None => KeyCode::deserialize(name.as_str().into_deserializer()).map(Self::Key),
            };
        binding.map_err(|_| {
            format!("`{name}` is not a key; write names like `KeyW`, `Space`, `ArrowUp` or `MouseLeft`")
        })
    }
}

/// Holds only what has been changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Action, Binding>);

impl Bindings {
    pub fn of(&self, action: Action) -> Binding {
        self.0.get(&action).copied().unwrap_or(ACTIONS[action as usize].2)
    }

    /// What the user has bound comes before what is usual.
    pub fn action(&self, binding: Binding) -> Option<Action> {
        let usual = ACTIONS.iter().map(|&(action, ..)| action);
        self.0.keys().copied().chain(usual).find(|&action| self.of(action) == binding)
    }

    /// An action that had this binding gets the old one, so that none is left without.
    pub fn bind(&mut self, action: Action, binding: Binding) {
        if let Some(other) = self.action(binding) {
            self.0.insert(other, self.of(action));
        }
        self.0.insert(action, binding);
    }
}

/// What is printed on the keys that have been pressed so far, which is all that winit tells of a layout.
#[derive(Default)]
pub struct KeyCaps(BTreeMap<Binding, String>);

impl KeyCaps {
    pub fn learn(&mut self, binding: Binding, letter: &str) {
        self.0.insert(binding, letter.to_uppercase());
    }

    pub fn label(&self, binding: Binding) -> String {
        self.0.get(&binding).cloned().unwrap_or_else(|| match String::from(binding).as_str() {
            "MouseLeft" => "Click".to_owned(),
            "Escape" => "Esc".to_owned(),
            "ShiftLeft" => "Shift".to_owned(),
            name => ["Key", "Digit", "Arrow"]
                .iter()
                .fold(name, |name, prefix| name.trim_start_matches(prefix))
                .to_owned(),
        })
    }
}
