//! Which game is played, and by whom.

use crate::game::{
    self, MAX_FIGHTERS, MatchKind, MatchRules, ModeInfo, Netcode, PlayerId, PlayerInfo, RunOptions,
};
use crate::rules::{CharacterId, Feats};

pub const MAX_PLAYERS: usize = MAX_FIGHTERS;

#[derive(Clone, Copy, Debug, PartialEq, prost::Enumeration)]
pub enum Mode {
    Unspecified = 0,
    Bunnyroids = 1,
    Fighters = 2,
    Explore = 3,
    Horde = 4,
}

impl Mode {
    /// Those whose guests are served in this way.
    pub(super) fn all_with(netcode: Netcode) -> impl Iterator<Item = Self> {
        let modes = game::Mode::all_where(move |info| info.netcode == Some(netcode));
        modes.filter_map(|mode| Some(Setup::new(game::Setup { mode, seed: 0 })?.mode()))
    }
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Setup {
    #[prost(enumeration = "Mode", tag = 1)]
    pub mode: i32,
    #[prost(uint64, tag = 2)]
    pub seed: u64,
    #[prost(uint32, tag = 3)]
    pub frag_limit: u32,
    /// Seconds.
    #[prost(uint32, tag = 4)]
    pub time_limit: u32,
    #[prost(uint32, optional, tag = 5)]
    pub population: Option<u32>,
    /// An index into `MatchKind::ALL`.
    #[prost(uint32, tag = 6)]
    pub match_kind: u32,
    #[prost(uint32, optional, tag = 7)]
    pub capture_limit: Option<u32>,
    /// The tier, counted from 0.
    #[prost(uint32, tag = 8)]
    pub tier_index: u32,
    #[prost(bool, tag = 9)]
    pub is_endless: bool,
}

impl Setup {
    /// `None` for a mode that is neither stored nor sent.
    pub fn new(setup: game::Setup) -> Option<Self> {
        if !setup.mode.info().can_be_recorded {
            return None;
        }
        let of_mode = |mode: Mode| Self { mode: mode.into(), seed: setup.seed, ..Self::default() };
        Some(match setup.mode {
            game::Mode::Horde(RunOptions { population, tier, is_endless }) => Self {
                population,
                tier_index: tier.saturating_sub(1).into(),
                is_endless,
                ..of_mode(Mode::Horde)
            },
            game::Mode::Bunnyroids { .. } => of_mode(Mode::Bunnyroids),
            game::Mode::Fighters(MatchRules { frags, seconds, kind, captures }) => Self {
                frag_limit: frags.into(),
                time_limit: seconds,
                match_kind: kind as u32,
                capture_limit: Some(captures.into()),
                ..of_mode(Mode::Fighters)
            },
            game::Mode::Explore => of_mode(Mode::Explore),
        })
    }

    /// A match's rules alone, as an intermission stores them.
    pub(super) fn of_match(rules: MatchRules) -> Option<Self> {
        Self::new(game::Setup { mode: game::Mode::Fighters(rules), seed: 0 })
    }

    /// `None` for a mode that this build does not know.
    pub fn to_game(self) -> Option<game::Setup> {
        let mode = match self.mode() {
            Mode::Unspecified => return None,
            Mode::Bunnyroids => game::Mode::Bunnyroids { swarm: None },
            Mode::Fighters => game::Mode::Fighters(MatchRules {
                frags: self.frag_limit as u16,
                seconds: self.time_limit,
                kind: *MatchKind::ALL.get(self.match_kind as usize)?,
                captures: self.capture_limit.map_or(MatchRules::DEFAULT.captures, |limit| limit as u16),
            }),
            Mode::Explore => game::Mode::Explore,
            Mode::Horde => game::Mode::Horde(self.run_options()?),
        };
        Some(game::Setup { mode, seed: self.seed })
    }

    fn run_options(self) -> Option<RunOptions> {
        let tier = u8::try_from(self.tier_index).ok()?.checked_add(1)?;
        let options = RunOptions { population: self.population, tier, is_endless: self.is_endless };
        options.is_valid().then_some(options)
    }

    fn info(&self) -> Option<&'static ModeInfo> {
        self.to_game().map(|setup| setup.mode.info())
    }

    pub fn is_multiplayer(&self) -> bool {
        self.info().is_some_and(ModeInfo::is_multiplayer)
    }

    pub fn max_players(&self) -> PlayerId {
        self.info().map_or(0, |info| info.max_players)
    }

    /// Whether every client runs the rules, and is sent commands in place of snapshots.
    pub fn is_lockstep(&self) -> bool {
        self.info().is_some_and(|info| info.netcode == Some(Netcode::Lockstep))
    }

    pub fn has_enemy_model(&self) -> bool {
        self.info().is_some_and(|info| info.has_bunny_model)
    }
}

/// What a player brings to a run.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Loadout {
    #[prost(uint32, tag = 1)]
    character: u32,
    /// A bit for each feat that has not been earned, so that a missing field locks nothing.
    #[prost(uint64, tag = 2)]
    unearned_feats: u64,
}

impl From<game::Loadout> for Loadout {
    fn from(game::Loadout { character, feats }: game::Loadout) -> Self {
        Self { character: character.index.into(), unearned_feats: !feats.0 }
    }
}

impl From<Loadout> for game::Loadout {
    fn from(Loadout { character, unearned_feats }: Loadout) -> Self {
        Self {
            character: CharacterId::new(character.try_into().unwrap_or(u8::MAX)),
            feats: Feats(!unearned_feats),
        }
    }
}

/// The players' names and pings, from `tick` on.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Roster {
    #[prost(uint32, tag = 1)]
    pub tick: u32,
    #[prost(message, repeated, tag = 2)]
    pub entries: Vec<RosterEntry>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct RosterEntry {
    #[prost(uint32, tag = 1)]
    pub player: u32,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(uint32, optional, tag = 3)]
    pub ping: Option<u32>,
}

impl Roster {
    pub fn new(tick: u32, roster: &game::Roster) -> Self {
        let entry = |(&id, info): (&PlayerId, &PlayerInfo)| RosterEntry {
            player: id.into(),
            name: info.name.clone(),
            ping: info.ping.map(Into::into),
        };
        Self { tick, entries: roster.iter().map(entry).collect() }
    }

    /// The names are untrusted, and must be sanitised before they are shown.
    pub fn to_game(&self) -> game::Roster {
        let info = |entry: &RosterEntry| PlayerInfo {
            name: entry.name.clone(),
            ping: entry.ping.map(|ms| ms as u16),
        };
        self.entries.iter().map(|entry| (entry.player as PlayerId, info(entry))).collect()
    }

    pub fn is_valid(&self) -> bool {
        self.entries.len() <= MAX_PLAYERS
            && self.entries.iter().all(|entry| entry.player < MAX_PLAYERS as u32)
    }
}
