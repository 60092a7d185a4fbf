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
    Rocket,
    Rail,
    Grenade,
    FirstChoice,
    SecondChoice,
    ThirdChoice,
    Reroll,
    Pause,
    Quit,
    Retry,
    #[serde(rename = "table")]
    Scoreboard,
    Chat,
    Mark,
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
    Edit,
    Profiler,
    DebugView,
    Capture,
    FullScreen,
}

impl Action {
    /// In the order of `Button::ALL`.
    pub const WEAPONS: [Self; 4] = [Self::Fire, Self::Rocket, Self::Rail, Self::Grenade];
    pub const CHOICES: [Self; 3] = [Self::FirstChoice, Self::SecondChoice, Self::ThirdChoice];

    /// One of Explore's or a replay's, which does nothing in a game.
    pub fn is_tool(self) -> bool {
        (Self::Fly..=Self::Faster).contains(&self)
    }

    /// A weapon or a choice can have the same control as a tool, because no mode has both.
    pub fn may_share_with(self, other: Self) -> bool {
        let is_for_horde = |action| (Self::Rocket..=Self::Reroll).contains(&action);
        is_for_horde(self) && other.is_tool() || self.is_tool() && is_for_horde(other)
    }

    /// The label on the settings page.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "Forward",
            Self::Back => "Back",
            Self::Left => "Left",
            Self::Right => "Right",
            Self::Jump => "Jump",
            Self::Fire => "Fire",
            Self::Rocket => "Rockets or guns",
            Self::Rail => "Rail",
            Self::Grenade => "Grenades",
            Self::FirstChoice => "First choice",
            Self::SecondChoice => "Second choice",
            Self::ThirdChoice => "Third choice",
            Self::Reroll => "Reroll",
            Self::Pause => "Pause",
            Self::Quit => "Quit",
            Self::Retry => "Retry or next wave",
            Self::Scoreboard => "Scoreboard",
            Self::Chat => "Chat",
            Self::Mark => "Mark for friends",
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
            Self::Edit => "Edit, or play from here",
            Self::Profiler => "Profiler",
            Self::DebugView => "Debug view",
            Self::Capture => "RenderDoc capture",
            Self::FullScreen => "Full screen",
        }
    }
}
