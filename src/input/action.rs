//! Everything that a key or a button can be bound to. The serde names are the keys in the settings file.

use serde::{Deserialize, Serialize};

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
    #[serde(rename = "table")]
    Scoreboard,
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

impl Action {
    /// The label on the settings page.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "Forward",
            Self::Back => "Back",
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Jump => "Jump",
            Self::Fire => "Fire",
            Self::Pause => "Pause",
            Self::Quit => "Quit",
            Self::Retry => "Retry or next wave",
            Self::Scoreboard => "Scoreboard",
            Self::Fly => "Fly",
            Self::Sink => "Sink",
            Self::Grid => "Grid",
            Self::Solids => "Solids",
            Self::Routes => "Routes",
            Self::CopyEntity => "Copy an e line",
            Self::CopyStart => "Copy an f line",
            Self::PauseReplay => "Hold replay",
            Self::Rewind => "Rewind",
            Self::Skip => "Skip",
            Self::Slower => "Slower",
            Self::Faster => "Faster",
            Self::Profiler => "Profiler",
            Self::DebugView => "Debug view",
            Self::Capture => "RenderDoc capture",
            Self::FullScreen => "Full screen",
        }
    }
}
