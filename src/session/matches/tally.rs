//! The results of the matches that a server has run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use crate::game::{MatchKind, PlayerId, PlayerView, Roster, Side, Snapshot, Standing};

/// At most this many matches are kept, and as many names.
const MAX_KEPT: usize = 1000;

pub struct MatchResult {
    pub level: String,
    pub kind: MatchKind,
    /// `None` for a draw.
    pub winner: Option<String>,
    pub team_scores: [u16; 2],
    /// With their names, the most frags first.
    pub fighters: Vec<(String, PlayerView)>,
}

impl std::fmt::Display for MatchResult {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let verdict = self.winner.as_ref().map_or("a draw".to_owned(), |winner| format!("{winner} wins"));
        write!(out, "{} on {}: {verdict}", self.kind.title(), self.level)?;
        if self.kind.has_teams() {
            write!(out, "; red {}, blue {}", self.team_scores[0], self.team_scores[1])?;
        }
        let frags: Vec<_> =
            self.fighters.iter().map(|(name, it)| format!("{name} {}", it.score.frags)).collect();
        write!(out, "; frags: {}", if frags.is_empty() { "none".to_owned() } else { frags.join(", ") })
    }
}

#[derive(Default)]
pub struct Tally {
    /// Oldest first.
    pub matches: VecDeque<MatchResult>,
    /// By name, so that someone who joins again carries on.
    standings: BTreeMap<String, Standing>,
}

impl Tally {
    /// `last` is the snapshot in which the match ended.
    pub fn add(&mut self, level: &str, last: &Snapshot, roster: &Roster) -> Option<&MatchResult> {
        let (score, leader) = (last.match_score()?, last.leader());
        let name = |id| roster.get(&id).map(|info| info.name.clone());
        let mut fighters: Vec<_> = last.players.iter().filter_map(|it| Some((name(it.id)?, *it))).collect();
        fighters.sort_by_key(|(_, fighter)| Reverse(fighter.score.frags));
        if self.standings.len() > MAX_KEPT {
            self.standings.retain(|name, _| roster.values().any(|info| info.name == *name));
        }
        for (name, fighter) in &fighters {
            let standing = self.standings.entry(name.clone()).or_default();
            standing.wins += u32::from(leader == Some(Side::of(fighter)));
            standing.frags = standing.frags.saturating_add(fighter.score.frags.into());
        }
        let winner = leader.and_then(|side| match side {
            Side::Fighter(id) => name(id),
            Side::Team(team) => Some(team.title().to_owned()),
        });
        let (level, kind, team_scores) = (level.to_owned(), score.kind, score.teams);
        self.matches.push_back(MatchResult { level, kind, winner, team_scores, fighters });
        self.matches.drain(..self.matches.len().saturating_sub(MAX_KEPT));
        self.matches.back()
    }

    pub fn standings(&self, roster: &Roster) -> BTreeMap<PlayerId, Standing> {
        roster.iter().filter_map(|(&id, info)| Some((id, *self.standings.get(&info.name)?))).collect()
    }
}
