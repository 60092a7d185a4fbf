//! The kind of a match, and when it ends.

use serde::Serialize;

use super::TICK_RATE;

pub const MAX_FIGHTERS: usize = 16;
/// Every one is in every snapshot that a host sends.
pub const MAX_MATCH_PROJECTILES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum MatchKind {
    #[default]
    Deathmatch,
    Teams,
    CaptureTheFlag,
}

impl MatchKind {
    /// A kind is stored as its index, so this may only grow at the end.
    pub const ALL: [Self; 3] = [Self::Deathmatch, Self::Teams, Self::CaptureTheFlag];

    /// As it is typed.
    pub fn name(self) -> &'static str {
        ["deathmatch", "teams", "ctf"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Deathmatch", "Team deathmatch", "Capture the flag"][self as usize]
    }

    pub fn has_teams(self) -> bool {
        self != Self::Deathmatch
    }
}

/// A match ends at its score limit or its time limit, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MatchRules {
    /// Of one fighter, or of one team.
    pub frags: u16,
    pub seconds: u32,
    pub kind: MatchKind,
    pub captures: u16,
}

impl MatchRules {
    pub const DEFAULT: Self = Self { frags: 20, seconds: 600, kind: MatchKind::Deathmatch, captures: 5 };
    pub const MAX_SECONDS: u32 = 86_400;

    pub(super) fn ticks(self) -> u32 {
        self.seconds.saturating_mul(TICK_RATE)
    }

    pub fn score_limit(self) -> u16 {
        if self.kind == MatchKind::CaptureTheFlag { self.captures } else { self.frags }
    }
}

impl Default for MatchRules {
    fn default() -> Self {
        Self::DEFAULT
    }
}
