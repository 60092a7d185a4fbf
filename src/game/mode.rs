//! The table of modes. It says what each mode is, so that the other layers ask it and need no case for each.
//! [`GameMode`](super::GameMode) says what a mode does.

use serde::{Deserialize, Serialize};

use super::crowd::MAX_CROWD;
use super::{LoadedLevel, MAX_FIGHTERS, MatchRules, ticks};
use crate::rules::{
    Arrival, AttackDef, Catalog, CharacterDef, EnemyDef, MAX_TIER, Rules, UpgradeDef, Weapons,
};

/// A mode, with its options.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Bunnyroids { swarm: Option<u32> },
    Fighters(MatchRules),
    Explore,
    Horde(RunOptions),
}

/// What all the players of a run of Horde share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunOptions {
    /// With a population, it starts with that many bunnies and is not scored.
    pub population: Option<u32>,
    /// From 1 to [`MAX_TIER`].
    pub tier: u8,
    /// Whether it goes on after the boss, and so cannot be won.
    pub is_endless: bool,
}

impl RunOptions {
    pub const DEFAULT: Self = Self { population: None, tier: 1, is_endless: false };

    pub fn is_valid(self) -> bool {
        self.population <= Some(MAX_CROWD) && (1..=MAX_TIER).contains(&self.tier)
    }
}

impl Default for RunOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One row of the table.
pub struct ModeInfo {
    /// As it is typed.
    pub name: &'static str,
    pub title: &'static str,
    /// What the window is called during play, if not the title.
    pub window_title: Option<&'static str>,
    /// Raise it whenever the same commands could give a different state in this mode. Builds that differ in it cannot
    /// play the mode together. An older replay still verifies if the change did not touch its game.
    pub rules_version: u32,
    pub default_level: &'static str,
    /// Whether `arena` stands for a level that is generated to fit the crowd.
    pub has_generated_arena: bool,

    /// Bots included.
    pub max_players: u8,
    /// `None` if it cannot be hosted.
    pub netcode: Option<Netcode>,
    /// Whether the other players are opponents. If so, a game has some bots unless it asks for none.
    pub has_opponents: bool,
    pub can_be_recorded: bool,

    /// Whether a win leads to another wave of the same game.
    pub has_waves: bool,
    /// Whether it plays match after match, with a rotation of levels, votes and spectators.
    pub has_matches: bool,
    /// Whether it has no goal, and has the tools that inspect a level in place of weapons.
    pub is_sandbox: bool,
    /// What precedes the level in the name of a leaderboard. `None` if it is not scored.
    pub leaderboard_prefix: Option<&'static str>,
    /// What the scoreboard's key shows, for the key hints.
    pub scoreboard_hint: Option<&'static str>,
    /// A game with no window stops after this many ticks, unless it is given another limit.
    pub tick_limit: u32,

    pub navigation: NavigationUse,
    pub has_crowd: bool,
    /// The name of the option that [`Mode::with_crowd_size`] sets.
    pub crowd_option: Option<&'static str>,
    /// Whether shots are tested against a model of the bunny, which the player may choose.
    pub has_bunny_model: bool,

    // The parts of the rules that its snapshots' ids refer to.
    pub weapons: Section<Weapons>,
    pub enemies: Option<Section<Catalog<EnemyDef>>>,
    pub upgrades: Option<Section<Catalog<UpgradeDef>>>,
    pub characters: Option<Section<Catalog<CharacterDef>>>,
    pub attacks: Option<Section<Catalog<AttackDef>>>,
    pub schedule: Option<Section<Catalog<Arrival>>>,
}

type Section<T> = fn(&Rules) -> &T;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Netcode {
    /// The host sends snapshots, and a guest runs only its own player.
    Snapshots,
    /// The host sends everyone's commands, and every guest runs the rules.
    Lockstep,
}

/// Where a mode needs the navigation graph and the spawn points.
#[derive(Clone, Copy)]
pub enum NavigationUse {
    Never,
    UnlessBareFloor,
    Always,
}

/// What a row has unless it says otherwise: one player, and nothing else.
const SOLO: ModeInfo = ModeInfo {
    name: "",
    title: "",
    window_title: None,
    rules_version: 1,
    default_level: "arena",
    has_generated_arena: false,
    max_players: 1,
    netcode: None,
    has_opponents: false,
    can_be_recorded: true,
    has_waves: false,
    has_matches: false,
    is_sandbox: false,
    leaderboard_prefix: None,
    scoreboard_hint: None,
    tick_limit: ticks(600.0),
    navigation: NavigationUse::Never,
    has_crowd: false,
    crowd_option: None,
    has_bunny_model: false,
    // A mode with no weapons shows the items of Rocket Fighters.
    weapons: |rules| &rules.fighters.weapons,
    enemies: None,
    upgrades: None,
    characters: None,
    attacks: None,
    schedule: None,
};

const EXPLORE: ModeInfo =
    ModeInfo { name: "explore", title: "Explore", rules_version: 2, is_sandbox: true, ..SOLO };

const CLASSIC: ModeInfo = ModeInfo {
    name: "bunnyroids",
    title: "Bunnyroids",
    window_title: Some("Playing"),
    rules_version: 2,
    has_waves: true,
    leaderboard_prefix: Some(""),
    navigation: NavigationUse::UnlessBareFloor,
    crowd_option: Some("swarm"),
    has_bunny_model: true,
    weapons: |rules| &rules.bunnyroids.weapons,
    ..SOLO
};

const SWARM: ModeInfo = ModeInfo {
    title: "Swarm",
    window_title: None,
    has_generated_arena: true,
    can_be_recorded: false,
    navigation: NavigationUse::Never,
    has_crowd: true,
    ..CLASSIC
};

const FIGHTERS: ModeInfo = ModeInfo {
    name: "fighters",
    title: "Rocket Fighters",
    rules_version: 2,
    default_level: "builtin:foundry.level",
    max_players: MAX_FIGHTERS as u8,
    netcode: Some(Netcode::Snapshots),
    has_opponents: true,
    has_matches: true,
    scoreboard_hint: Some("scores"),
    navigation: NavigationUse::Always,
    weapons: |rules| &rules.fighters.weapons,
    ..SOLO
};

const HORDE: ModeInfo = ModeInfo {
    name: "horde",
    title: "Horde",
    rules_version: 3,
    default_level: "builtin:downs.level",
    max_players: 8,
    netcode: Some(Netcode::Lockstep),
    leaderboard_prefix: Some("Horde in "),
    scoreboard_hint: Some("upgrades"),
    tick_limit: ticks(1200.0),
    has_crowd: true,
    crowd_option: Some("population"),
    weapons: |rules| &rules.horde.weapons,
    enemies: Some(|rules| &rules.horde.enemies),
    upgrades: Some(|rules| &rules.horde.upgrades),
    characters: Some(|rules| &rules.horde.characters),
    attacks: Some(|rules| &rules.horde.attacks),
    schedule: Some(|rules| &rules.horde.schedule),
    ..SOLO
};

const HORDE_WITH_POPULATION: ModeInfo = ModeInfo { leaderboard_prefix: None, ..HORDE };

impl Mode {
    pub const MAX_CROWD: u32 = MAX_CROWD;
    pub const CLASSIC: Self = Self::Bunnyroids { swarm: None };
    pub const FIGHTERS: Self = Self::Fighters(MatchRules::DEFAULT);
    pub const HORDE: Self = Self::Horde(RunOptions::DEFAULT);
    /// Each with its default options, in the order in which they are offered.
    pub const ALL: [Self; 4] = [Self::Explore, Self::FIGHTERS, Self::HORDE, Self::CLASSIC];

    pub const fn info(self) -> &'static ModeInfo {
        match self {
            Self::Explore => &EXPLORE,
            Self::Bunnyroids { swarm: None } => &CLASSIC,
            Self::Bunnyroids { swarm: Some(_) } => &SWARM,
            Self::Fighters(_) => &FIGHTERS,
            Self::Horde(RunOptions { population: None, .. }) => &HORDE,
            Self::Horde(_) => &HORDE_WITH_POPULATION,
        }
    }

    /// Those of [`Mode::ALL`] whose rows pass a test.
    pub fn all_where(test: impl Fn(&ModeInfo) -> bool) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |mode| test(mode.info()))
    }

    pub fn match_rules(self) -> Option<MatchRules> {
        if let Self::Fighters(rules) = self { Some(rules) } else { None }
    }

    /// A mode with no matches stays as it is.
    pub fn with_match_rules(self, rules: MatchRules) -> Self {
        if let Self::Fighters(_) = self { Self::Fighters(rules) } else { self }
    }

    pub fn run_options(self) -> Option<RunOptions> {
        if let Self::Horde(options) = self { Some(options) } else { None }
    }

    /// A mode with no runs stays as it is.
    pub fn with_run_options(self, options: RunOptions) -> Self {
        if let Self::Horde(_) = self { Self::Horde(options) } else { self }
    }

    /// The size of the crowd at the start, if the game has chosen one.
    pub fn crowd_size(self) -> Option<u32> {
        match self {
            Self::Bunnyroids { swarm: size } | Self::Horde(RunOptions { population: size, .. }) => size,
            _ => None,
        }
    }

    /// A mode with no such option stays as it is.
    pub fn with_crowd_size(self, size: Option<u32>) -> Self {
        match self {
            Self::Bunnyroids { .. } => Self::Bunnyroids { swarm: size },
            Self::Horde(options) => Self::Horde(RunOptions { population: size, ..options }),
            _ => self,
        }
    }
}

impl ModeInfo {
    pub fn is_multiplayer(&self) -> bool {
        self.netcode.is_some()
    }

    pub fn has_team_mates(&self) -> bool {
        self.is_multiplayer() && !self.has_opponents
    }

    /// It is empty in a mode that has no characters.
    pub fn character_names<'a>(&self, rules: &'a Rules) -> &'a [String] {
        self.characters.map_or(&[], |characters| characters(rules).names())
    }

    /// Builds what the mode derives from a level now, so that no tick has to.
    pub fn prepare(&self, loaded: &LoadedLevel) {
        if self.has_crowd {
            loaded.ground();
        }
        let needs_navigation = match self.navigation {
            NavigationUse::Never => false,
            NavigationUse::UnlessBareFloor => loaded.level.bare_floor().is_none(),
            NavigationUse::Always => true,
        };
        if needs_navigation {
            loaded.navigation();
            loaded.spawns();
        }
    }
}

#[test]
fn each_row_agrees_with_its_modes_options() {
    let rules = MatchRules { frags: 1, ..MatchRules::DEFAULT };
    for mode in Mode::ALL {
        let info = mode.info();
        assert_eq!(Mode::all_where(|other| other.name == info.name).collect::<Vec<_>>(), [mode]);
        assert!(!info.name.is_empty() && !info.title.is_empty());
        assert_eq!(info.is_multiplayer(), info.max_players > 1, "{mode:?}");
        assert_eq!(mode.with_match_rules(rules).match_rules(), info.has_matches.then_some(rules));
        assert_eq!(mode.with_crowd_size(Some(9)).crowd_size(), info.crowd_option.map(|_| 9));
        assert_eq!(mode.with_crowd_size(Some(9)).info().rules_version, info.rules_version);
    }
}
