//! What is said in the clear, before a connection: enough to make the key, and to tell why there is no
//! way in. No answer is larger than what it answers, so a server cannot be used to swell a flood.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::PROTOCOL;

// Every version has to keep these, and the protocol number after the answer's mark.
const QUESTION_MARK: &[u8] = b"\xffBunnyroids?";
const ANSWER_MARK: &[u8] = b"\xffBunnyroids!";
const QUESTION_BYTES: usize = 128;

/// Tokens must name an address that the server knows as its own, and behind a router it knows none. So
/// both ends use this one, to which nothing is ever sent.
pub const TOKEN_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));
pub const TOKEN_SECONDS: u16 = 30;
/// Tokens also name one of the server's sockets, and it has only one.
pub const SOCKET_ID: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub salt: [u8; 32],
    pub is_locked: bool,
    /// The server's clock, by which tokens expire.
    pub seconds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Status(Status),
    WrongKey,
    /// Never sent: it is what any answer under another protocol number means.
    OtherVersion,
}

pub fn question() -> Vec<u8> {
    let mut question = QUESTION_MARK.to_vec();
    question.resize(QUESTION_BYTES, 0);
    question
}

pub fn is_question(datagram: &[u8]) -> bool {
    datagram.len() >= QUESTION_BYTES && datagram.starts_with(QUESTION_MARK)
}

impl Answer {
    pub fn encode(self, protocol: u64) -> Vec<u8> {
        [ANSWER_MARK, &protocol.to_le_bytes(), &super::message::encode(&self)].concat()
    }

    pub fn decode(datagram: &[u8]) -> Option<Self> {
        let (protocol, rest) = datagram.strip_prefix(ANSWER_MARK)?.split_first_chunk()?;
        match u64::from_le_bytes(*protocol) {
            PROTOCOL => postcard::from_bytes(rest).ok(),
            _ => Some(Self::OtherVersion),
        }
    }
}

/// The key that seals a joiner's token. It is slow to make on purpose, which slows guessing.
pub fn key(password: Option<&str>, salt: [u8; 32]) -> Result<[u8; 32]> {
    let mut key = salt;
    if let Some(password) = password {
        let hashed = argon2::Argon2::default().hash_password_into(password.as_bytes(), &salt, &mut key);
        hashed.map_err(|error| anyhow!("cannot use this password: {error}"))?;
    }
    Ok(key)
}
