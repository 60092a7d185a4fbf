//! The pages of the menus.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Front,
    Bunnyroids,
    Swarm,
    Fight,
    Join,
    Explore,
    Replays,
    Scores,
    Settings,
    Pause,
    ConfirmQuit,
    Won,
    Lost,
}

impl Page {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Front => "Menu",
            Self::Bunnyroids => "Choose a level",
            Self::Swarm => "Choose a swarm",
            Self::Fight => "Choose an arena",
            Self::Join => "Join a fight",
            Self::Explore => "Choose a world",
            Self::Replays => "Replays",
            Self::Scores => "Scores",
            Self::Settings => "Settings",
            Self::Pause => "Paused",
            Self::ConfirmQuit => "Quit?",
            Self::Won => "Wave cleared!",
            Self::Lost => "Caught!",
        }
    }
}
