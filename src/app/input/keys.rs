//! Keys and mouse buttons. A key is a place on the keyboard, whatever is printed on it.

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::{Action, Control};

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

impl Control for Binding {
    const USUAL: &[(Action, Self)] = {
        use {Action::*, Binding::Key, KeyCode as K};
        &[
            (Forward, Key(K::KeyW)),
            (Back, Key(K::KeyS)),
            (Left, Key(K::KeyA)),
            (Right, Key(K::KeyD)),
            (Jump, Key(K::Space)),
            (Fire, Binding::Mouse(MouseButton::Left)),
            (Pause, Key(K::Escape)),
            (Quit, Key(K::KeyQ)),
            (Retry, Key(K::KeyR)),
            (Table, Key(K::Tab)),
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
            (Profiler, Key(K::F3)),
            (DebugView, Key(K::F4)),
            (Capture, Key(K::F9)),
            (FullScreen, Key(K::F11)),
        ]
    };
}
