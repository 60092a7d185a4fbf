//! The handshake, sent in the clear before a connection. It gives the salt for the key, or the reason for a
//! refusal. No reply is larger than its request, so a server cannot be used for traffic amplification.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use super::error::NetError;
use crate::protocol::{Message, PROTOCOL_ID, ServerInfo};

// Every version must keep these, and the protocol id after the reply's magic. That is how any two versions
// can report that they differ.
const REQUEST_MAGIC: &[u8] = b"\xffBunnyroids?";
const REPLY_MAGIC: &[u8] = b"\xffBunnyroids!";
const REQUEST_BYTES: usize = 128;

/// A connect token must name an address of the server, which does not know its own behind NAT. So both ends
/// use this placeholder, to which nothing is ever sent.
pub const TOKEN_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));
pub const TOKEN_SECONDS: u16 = 30;
/// A token also names one of the server's sockets, and it has only one.
pub const SOCKET_ID: u8 = 0;

pub type Key = [u8; 32];

#[derive(Debug, PartialEq)]
pub enum Reply {
    Info(ServerInfo),
    WrongKey,
    OtherVersion,
}

pub fn request() -> Vec<u8> {
    let mut request = REQUEST_MAGIC.to_vec();
    request.resize(REQUEST_BYTES, 0);
    request
}

pub fn is_request(datagram: &[u8]) -> bool {
    datagram.len() >= REQUEST_BYTES && datagram.starts_with(REQUEST_MAGIC)
}

pub fn encode_reply(info: &ServerInfo) -> Vec<u8> {
    [REPLY_MAGIC, &PROTOCOL_ID.to_le_bytes(), &info.encode_to_vec()].concat()
}

pub fn decode_reply(datagram: &[u8]) -> Option<Reply> {
    let (protocol_id, body) = datagram.strip_prefix(REPLY_MAGIC)?.split_first_chunk()?;
    if u64::from_le_bytes(*protocol_id) != PROTOCOL_ID {
        return Some(Reply::OtherVersion);
    }
    let info = ServerInfo::decode(body).ok()?;
    if info.is_wrong_key {
        return Some(Reply::WrongKey);
    }
    (info.salt.len() == size_of::<Key>()).then_some(Reply::Info(info))
}

/// The key that seals a client's connect token. Argon2 is slow on purpose, to slow down guessing. The salt must
/// be as long as a key.
pub fn derive_key(password: Option<&str>, salt: &[u8]) -> Result<Key, NetError> {
    let mut key = Key::default();
    match password {
        Some(password) => argon2::Argon2::default()
            .hash_password_into(password.as_bytes(), salt, &mut key)
            .map_err(|error| NetError::UnusablePassword { reason: error.to_string() })?,
        None => key.copy_from_slice(salt),
    }
    Ok(key)
}
