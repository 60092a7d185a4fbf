//! Every way that hosting or joining can fail, with its text for the player.

use std::io;
use std::net::SocketAddr;

use thiserror::Error;

use super::TIMEOUT;
use crate::protocol::Mismatch;

/// A `String` with no name is the host's address, as the player wrote it.
#[derive(Debug, Error)]
pub enum NetError {
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] io::Error),
    #[error("{name} with its models and textures is {mib} MiB, and a host can send only {limit_mib} MiB")]
    LevelTooLarge { name: String, mib: usize, limit_mib: usize },
    #[error("cannot use this password: {reason}")]
    UnusablePassword { reason: String },

    #[error("`{0}` is not an address with a port; write it like 192.168.1.20:7777")]
    BadAddress(String),
    #[error("cannot find {0}; check its spelling")]
    UnknownHost(String),
    #[error("cannot reach {0}: this machine has no route to it")]
    NoRoute(String),
    #[error("no answer from {0}; check the address, and that the host lets UDP in on that port")]
    NoAnswer(String),
    #[error("this invite code has a typo, or a part is missing; copy the whole of it again")]
    DamagedInvite,
    #[error("this invite code is from another version of Bunnyroids; everyone needs the same version")]
    OtherInviteVersion,
    #[error("this invite code has been replaced; ask the host for the new one")]
    ReplacedInvite,
    #[error("{0}")]
    BadRelay(String),
    #[error(
        "this invite uses {theirs}, but you have chosen {own}; choose theirs or none, in the settings or with --relay"
    )]
    OtherRelay { theirs: String, own: String },
    #[error(
        "cannot reach {0}; check your connection, and that the relay runs and has room. The host can choose another in the settings or with --relay"
    )]
    NoRelay(String),
    #[error("the host of {0} does not answer; their game may have ended, so ask for a new code")]
    NoHost(String),
    #[error("cannot open a connection for the invite: {0}")]
    NoEndpoint(String),
    #[error("{0} runs another version of Bunnyroids: {1}; everyone needs the same version")]
    OtherVersion(String, Mismatch),
    #[error("{0} needs a password")]
    PasswordNeeded(String),
    #[error("wrong password for {0}")]
    WrongPassword(String),
    #[error("the host at {0} has banned this address")]
    Banned(String),
    #[error("the server at {0} is full")]
    ServerFull(String),
    #[error(transparent)]
    Token(#[from] renetcode2::TokenGenerationError),
    #[error(transparent)]
    Netcode(#[from] renetcode2::NetcodeError),

    #[error("lost the host: nothing has come from {0} for {seconds} seconds", seconds = TIMEOUT.as_secs())]
    TimedOut(String),
    #[error("lost the host: {0} closed the connection")]
    Closed(String),
    #[error("lost the host: {0} has stopped sending the game")]
    Stalled(String),
    #[error("the host at {0} has removed you from the game")]
    Kicked(String),
    #[error("you have joined the game at {0} from somewhere else")]
    Replaced(String),
    #[error("cannot search the local network: {0}")]
    Discovery(#[from] mdns_sd::Error),
    #[error("left {0}, because it {1}")]
    HostViolation(String, Violation),
    #[error("cannot load the host's level: {reason}")]
    BadLevel { reason: String },
}

impl NetError {
    /// Whether the network may be to blame, so that trying again can help.
    pub fn may_pass(&self) -> bool {
        use NetError::*;
        matches!(
            self,
            UnknownHost(_)
                | NoRoute(_)
                | NoAnswer(_)
                | NoRelay(_)
                | NoHost(_)
                | NoEndpoint(_)
                | TimedOut(_)
                | Stalled(_)
        )
    }
}

/// A breach of the protocol by the other end, which ends the connection. Its message is a verb phrase.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Violation {
    #[error("sent an oversized message")]
    Oversized,
    #[error("sent a malformed message")]
    Malformed,
    #[error("sent too many messages")]
    Flood,
    #[error("sent more of a level or a game than it announced")]
    ExcessLevelData,
    #[error("connected twice")]
    ConnectedTwice,
    #[error("took too long to load the level")]
    NeverReady,
}
