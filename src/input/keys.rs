//! Keys and mouse buttons. Keys are physical: bound by position, whatever the layout prints on them.

use serde::Serialize;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::{Action, Control, variant_named};

/// Prefixes of winit's key names that the key hints omit. They are optional in the settings file.
pub const KEY_PREFIXES: [&str; 3] = ["Key", "Digit", "Arrow"];

/// In a file, winit's name for a key, or `Mouse` and its name for a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl Binding {
    pub const ESCAPE: Self = Self::Key(KeyCode::Escape);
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

impl Control for Binding {
    const DEFAULTS: &[(Action, Self)] = {
        use {Action::*, Binding::Key, KeyCode as K};
        &[
            (Forward, Key(K::KeyW)),
            (Back, Key(K::KeyS)),
            (Left, Key(K::KeyA)),
            (Right, Key(K::KeyD)),
            (Jump, Key(K::Space)),
            (Fire, Binding::Mouse(MouseButton::Left)),
            (Rocket, Binding::Mouse(MouseButton::Right)),
            (Rail, Key(K::KeyE)),
            (Grenade, Key(K::KeyF)),
            (FirstChoice, Key(K::Digit1)),
            (SecondChoice, Key(K::Digit2)),
            (ThirdChoice, Key(K::Digit3)),
            (Reroll, Key(K::Digit4)),
            (Pause, Key(K::Escape)),
            (Quit, Key(K::KeyQ)),
            (Retry, Key(K::KeyR)),
            (Scoreboard, Key(K::Tab)),
            (Chat, Key(K::KeyT)),
            (Mark, Key(K::KeyZ)),
            (Fly, Key(K::KeyF)),
            (Sink, Key(K::ShiftLeft)),
            (Grid, Key(K::KeyG)),
            (Solids, Key(K::KeyV)),
            (Routes, Key(K::KeyN)),
            (CopyEntity, Key(K::KeyC)),
            (CopyStart, Key(K::KeyX)),
            (PauseReplay, Key(K::KeyP)),
            (Rewind, Key(K::ArrowLeft)),
            (Skip, Key(K::ArrowRight)),
            (Slower, Key(K::ArrowDown)),
            (Faster, Key(K::ArrowUp)),
            (Edit, Key(K::F5)),
            (Profiler, Key(K::F3)),
            (DebugView, Key(K::F4)),
            (Capture, Key(K::F9)),
            (FullScreen, Key(K::F11)),
        ]
    };

    /// Also takes the short form that the help shows: `W` for `KeyW`.
    fn named(name: &str) -> Result<Self, String> {
        let binding = match name.to_lowercase().strip_prefix("mouse") {
            Some(button) => {
                button.parse().ok().map(MouseButton::Other).or(variant_named(button)).map(Self::Mouse)
            }
            None => KEY_PREFIXES
                .iter()
                .chain(&[""])
                .find_map(|prefix| variant_named(&format!("{prefix}{name}")))
                .map(Self::Key),
        };
        binding.ok_or(format!(
            "`{name}` is not a key; write names like `KeyW`, `Space`, `ArrowUp` or `MouseLeft`"
        ))
    }
}
