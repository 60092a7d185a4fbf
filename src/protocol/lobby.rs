//! Chat, and what the players share besides the game. Their text is untrusted, and must be sanitised before it is shown.

use glam::Vec3;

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
    #[prost(message, optional, tag = 3)]
    gathering: Option<Gathering>,
    #[prost(bytes = "vec", tag = 4)]
    relayed: Vec<PlayerId>,
    #[prost(message, repeated, tag = 5)]
    marks: Vec<Mark>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Gathering {
    #[prost(bytes = "vec", tag = 1)]
    ready: Vec<PlayerId>,
    #[prost(uint32, tag = 2)]
    loading: u32,
    #[prost(uint32, optional, tag = 3)]
    starts_in: Option<u32>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Mark {
    #[prost(uint32, tag = 1)]
    player: u32,
    #[prost(float, tag = 2)]
    x: f32,
    #[prost(float, tag = 3)]
    y: f32,
    #[prost(float, tag = 4)]
    z: f32,
    #[prost(bool, tag = 5)]
    is_threat: bool,
}

impl Mark {
    fn to_game(&self) -> (PlayerId, game::Mark) {
        (
            self.player as PlayerId,
            game::Mark { at: Vec3::new(self.x, self.y, self.z), is_threat: self.is_threat },
        )
    }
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
        let gathering = |it: &game::Gathering| Gathering {
            ready: it.ready.iter().copied().collect(),
            loading: it.loading,
            starts_in: it.starts_in,
        };
        let mark = |(&id, &game::Mark { at, is_threat }): (&PlayerId, _)| Mark {
            player: id.into(),
            x: at.x,
            y: at.y,
            z: at.z,
            is_threat,
        };
        Self {
            gathering: lobby.gathering.as_ref().map(gathering),
            relayed: lobby.relayed.iter().copied().collect(),
            marks: lobby.marks.iter().map(mark).collect(),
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
        let gathering = |it: &Gathering| game::Gathering {
            ready: it.ready.iter().copied().collect(),
            loading: it.loading,
            starts_in: it.starts_in,
        };
        game::Lobby {
            standings: self.standings.iter().map(standing).collect(),
            ballot: ballot.collect(),
            gathering: self.gathering.as_ref().map(gathering),
            relayed: self.relayed.iter().copied().collect(),
            marks: self.marks.iter().map(Mark::to_game).collect(),
        }
    }

    pub fn is_valid(&self) -> bool {
        self.standings.len() <= MAX_PLAYERS
            && self.ballot.len() <= game::Lobby::MAX_CANDIDATES
            && self.marks.len() <= MAX_PLAYERS
            && self.marks.iter().all(|mark| mark.to_game().1.is_valid())
    }
}
