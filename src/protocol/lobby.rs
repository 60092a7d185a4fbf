//! Chat, the vote and the tally of matches. Their text is untrusted, and must be sanitised before it is shown.

use super::setup::MAX_PLAYERS;
use crate::game::{self, PlayerId};

#[derive(Clone, PartialEq, prost::Message)]
pub struct ChatLine {
    #[prost(string, optional, tag = 1)]
    pub from: Option<String>,
    #[prost(string, tag = 2)]
    pub text: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Lobby {
    #[prost(message, repeated, tag = 1)]
    standings: Vec<Standing>,
    #[prost(message, repeated, tag = 2)]
    ballot: Vec<Candidate>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Standing {
    #[prost(uint32, tag = 1)]
    player: u32,
    #[prost(uint32, tag = 2)]
    wins: u32,
    #[prost(uint32, tag = 3)]
    frags: u32,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Candidate {
    #[prost(string, tag = 1)]
    level: String,
    #[prost(uint32, tag = 2)]
    votes: u32,
}

impl Lobby {
    pub fn new(lobby: &game::Lobby) -> Self {
        let standings = lobby.standings.iter();
        let ballot = lobby.ballot.iter().map(|it| Candidate { level: it.level.clone(), votes: it.votes });
        Self {
            standings: standings
                .map(|(&id, it)| Standing { player: id.into(), wins: it.wins, frags: it.frags })
                .collect(),
            ballot: ballot.collect(),
        }
    }

    pub fn to_game(&self) -> game::Lobby {
        let standing =
            |it: &Standing| (it.player as PlayerId, game::Standing { wins: it.wins, frags: it.frags });
        let ballot =
            self.ballot.iter().map(|it| game::Candidate { level: it.level.clone(), votes: it.votes });
        game::Lobby { standings: self.standings.iter().map(standing).collect(), ballot: ballot.collect() }
    }

    pub fn is_valid(&self) -> bool {
        self.standings.len() <= MAX_PLAYERS && self.ballot.len() <= game::Lobby::MAX_CANDIDATES
    }
}
