//! What the screens read, and the actions that they return.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::assets::{OutsideFiles, Problem};
use crate::editor::is_editable;
use crate::game::{Buttons, Lobby, Mode, PlayerId, Roster, Snapshot};
use crate::input::{Action, KeyLabels};
use crate::render::Gpu;
use crate::rules::Rules;
use crate::session::{GameConfig, HostStatus, MatchPlan, ServerCommand};
use crate::storage::{Profile, RunChoice, Settings, TOP};

/// The games that the menus offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameKind {
    Horde,
    Match,
    Classic,
    Swarm,
    Explore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    MainMenu,
    Play,
    Friends,
    Make,
    /// A new game's level and options.
    Setup(GameKind),
    /// Every level, to pick one for that game.
    Levels(GameKind),
    Join,
    /// Those for the mode whose table in the rules has this name.
    Mods(&'static str),
    /// It covers the window, and `EditorScreen` shows it.
    Editor,
    /// Of the level in the editor.
    Backups,
    Replays,
    Scores,
    Feats,
    Settings,
    Pause,
    /// A solo game waits for its player to take a card.
    Cards,
    Chat,
    /// The host's, over a running match.
    Match,
    Guests,
    /// Before a game with friends, until everyone is ready.
    Lobby,
    /// The confirmation dialog, with its title.
    Dialog(&'static str),
    Won,
    Lost,
    /// The end of a run of Horde.
    RunOver,
}

impl Page {
    pub fn title(self) -> &'static str {
        match self {
            Self::MainMenu => "Menu",
            Self::Play => "Choose a game",
            Self::Friends => "Play with friends",
            Self::Make => "Make a level",
            Self::Setup(GameKind::Horde) => "Set up a run",
            Self::Setup(GameKind::Match) => "Set up a match",
            Self::Setup(GameKind::Classic) => "Set up Bunnyroids",
            Self::Setup(GameKind::Swarm) => "Set up a swarm",
            Self::Setup(GameKind::Explore) => "Choose a world",
            Self::Levels(_) => "Choose a level",
            Self::Join => "Join a game",
            Self::Mods(_) => "Choose mods",
            Self::Editor => "Editor",
            Self::Backups => "Earlier versions",
            Self::Replays => "Replays",
            Self::Scores => "Scores",
            Self::Feats => "Feats",
            Self::Settings => "Settings",
            Self::Pause => "Paused",
            Self::Cards => "Choose a card",
            Self::Chat => "Chat",
            Self::Match => "Change the match",
            Self::Guests => "Guests",
            Self::Lobby => "Lobby",
            Self::Dialog(title) => title,
            Self::Won => "Wave cleared!",
            Self::Lost => "Caught!",
            Self::RunOver => "The run is over",
        }
    }

    /// The game decides when such a page goes, and runs on behind it. The lobby is one too.
    pub fn is_result(self) -> bool {
        matches!(self, Self::Won | Self::Lost | Self::RunOver | Self::Lobby)
    }
}

/// What the user chose in a menu, for the app to carry out.
pub enum MenuAction {
    Open(Page),
    Back,
    /// Carries out the action of the dialog that is open.
    Accept,
    Start(Box<GameConfig>),
    /// Changes what the next run begins with.
    Choose(RunChoice),
    /// Takes a card or rerolls, by pressing these in the game.
    Answer(Buttons),
    NewLevel,
    /// Saves the level that a host has sent.
    KeepLevel,
    /// Opens the editor on the game that is running, or leaves it to play.
    ToggleEditor,
    PackLevel,
    /// Asks for the consent that this game lacks to be recorded.
    Record,
    /// Gives consent for these files, and goes on with what needed it.
    Allow(OutsideFiles, ConsentPurpose),
    /// Puts this backup in place of the level in the editor.
    Restore(PathBuf),
    Retry,
    NextWave,
    WatchReplay,
    Seek(u32),
    /// Chat, or with a slash a server command that any player may give.
    Say(String),
    Command(ServerCommand),
    /// Opens an invite to the hosted game, or replaces its code.
    Invite,
    CancelLoading,
    Quit,
}

/// What would take files from outside a level's folder off this machine.
pub enum ConsentPurpose {
    /// A game that is hosted or has `--record`, and could not start.
    Start(Box<GameConfig>),
    /// The running game, which has to begin again to be recorded.
    Record,
    /// A save or a change of level, in the game that is being hosted.
    Send,
    Pack,
}

impl MenuAction {
    pub fn start(config: impl Into<GameConfig>) -> Self {
        Self::Start(Box::new(config.into()))
    }
}

pub struct MenuContext<'a> {
    pub page: Option<Page>,
    pub settings: &'a mut Settings,
    pub profile: &'a Profile,
    pub labels: &'a KeyLabels,
    pub gpu: &'a Gpu,
    /// The relay's address from the command line. It is empty if there is none.
    pub relay: &'a str,
    pub game: Option<GameStatus<'a>>,
    /// The level in the editor, if that is under the page.
    pub edited: Option<&'a Path>,
    /// While a game loads or is joined: a line of text, and the progress from 0 to 1.
    pub progress: Option<(String, f32)>,
}

impl MenuContext<'_> {
    /// A button's text, with the key that retries.
    pub fn with_retry_key(&self, text: &str) -> String {
        match self.labels.of(Action::Retry, self.settings.input()) {
            Some(key) if !self.labels.is_gamepad_active => format!("{text}  ({key})"),
            _ => text.to_owned(),
        }
    }
}

/// The state of the running game that the menus and the overlay need.
#[derive(Clone, Copy)]
pub struct GameStatus<'a> {
    pub config: &'a GameConfig,
    /// `None` for a replay.
    pub mode: Option<Mode>,
    pub snapshot: &'a Snapshot,
    pub rules: &'a Rules,
    pub roster: &'a Roster,
    pub lobby: &'a Lobby,
    pub level_name: &'a str,
    /// Why a joined game stands still, if it does: a line of text, and the progress from 0 to 1.
    pub interruption: Option<&'a (String, f32)>,
    pub me: Option<PlayerId>,
    /// Present if the rules run here.
    pub plan: Option<&'a MatchPlan>,
    pub problems: &'a [Problem],
    /// The names of the mods that apply.
    pub mods: &'a [String],
    /// Tells a host where friends can join.
    pub invitation: Option<&'a str>,
    pub hosting: Option<&'a HostStatus>,
    /// The time played so far.
    pub age: Duration,
    /// The time since its results were due to be shown.
    pub results_age: Duration,
    pub earns_feats: bool,
    /// The names of the feats that the run has earned, once it is over.
    pub new_feats: &'a [String],
    pub is_recorded: bool,
    /// Whether it would be recorded if its files from outside the level's folder had consent.
    pub lacks_consent: bool,
    /// The rank on the leaderboard, once the score is saved.
    pub rank: Option<usize>,
    pub replay: Option<ReplayStatus>,
}

impl GameStatus<'_> {
    /// Whether a mode with no goal is being played. A replay of one does not count.
    pub fn is_sandbox(&self) -> bool {
        self.mode.is_some_and(|mode| mode.info().is_sandbox)
    }

    /// Whether the rules run here, on a level that the editor can open.
    pub fn is_editable(&self) -> bool {
        self.config.local().is_some() && self.plan.is_some_and(|plan| is_editable(&plan.level))
    }

    /// Watching would end a game that can still go on.
    pub fn can_be_watched(&self) -> bool {
        self.is_recorded && self.snapshot.is_over() && !self.config.is_networked()
    }

    /// The label of the button that leaves it.
    pub fn way_out(&self) -> &'static str {
        if self.invitation.is_some() { "End the game for all" } else { "Main menu" }
    }

    /// A line on its place on the leaderboard, if that is worth one.
    pub fn ranking(&self) -> Option<String> {
        match self.rank? {
            1 => Some("A new high score!".to_owned()),
            rank => (rank <= TOP).then(|| format!("Number {rank} on the board")),
        }
    }

    /// A line that names its mods, if it has any.
    pub fn modding(&self) -> Option<String> {
        (!self.mods.is_empty()).then(|| format!("Modded: {}", self.mods.join(", ")))
    }

    /// Whether the player is sitting out a match.
    pub fn is_spectating(&self) -> bool {
        self.snapshot.mode.info().has_matches && self.me.is_some_and(|me| self.snapshot.player(me).is_none())
    }

    /// A guest's round trip, and whether its path is direct.
    pub fn link_of(&self, id: PlayerId) -> Option<String> {
        Some(format!("{} ms, {}", self.roster.get(&id)?.ping?, self.lobby.path_of(id)))
    }

    /// A line on why the game stands still, if it does.
    pub fn standstill(&self) -> Option<String> {
        let (text, share) = self.interruption?;
        Some(if *share > 0.0 { format!("{text}: {:.0}%", 100.0 * share) } else { format!("{text}…") })
    }
}

#[derive(Clone, Copy)]
pub struct ReplayStatus {
    /// In ticks.
    pub position: u32,
    pub length: u32,
    pub speed: f32,
    pub is_paused: bool,
}
