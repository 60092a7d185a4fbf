//! The handshake, sent in the clear before a connection. It gives the salt for the key, or the reason for a
//! refusal. No reply is larger than its request, so a server cannot be used for traffic amplification.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use super::error::NetError;
use crate::protocol::{Message, Mismatch, PROTOCOL_ID, ServerInfo};
use crate::rules::Ruleset;

// Every version must keep these, and the protocol id after the reply's magic. That is how any two versions
// can report that they differ.
const REQUEST_MAGIC: &[u8] = b"\xffBunnyroids?";
const REPLY_MAGIC: &[u8] = b"\xffBunnyroids!";
const MIN_REQUEST_BYTES: usize = 128;

/// A request is padded to this size, which leaves room for the longest reply.
const REQUEST_BYTES: usize = 256;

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
    OtherVersion(Mismatch),
}

pub fn request() -> Vec<u8> {
    let mut request = REQUEST_MAGIC.to_vec();
    request.resize(REQUEST_BYTES, 0);
    request
}

pub fn is_request(datagram: &[u8]) -> bool {
    datagram.len() >= MIN_REQUEST_BYTES && datagram.starts_with(REQUEST_MAGIC)
}

pub fn encode_reply(info: &ServerInfo) -> Vec<u8> {
    [REPLY_MAGIC, &PROTOCOL_ID.to_le_bytes(), &info.encode_to_vec()].concat()
}

/// A shorter request is from another version, which reads only as far as the protocol id.
pub fn reply_to(request: &[u8], info: &ServerInfo) -> Vec<u8> {
    let mut reply = encode_reply(info);
    reply.truncate(request.len());
    reply
}

pub fn decode_reply(datagram: &[u8]) -> Option<Reply> {
    let (protocol_id, body) = datagram.strip_prefix(REPLY_MAGIC)?.split_first_chunk()?;
    if u64::from_le_bytes(*protocol_id) != PROTOCOL_ID {
        return Some(Reply::OtherVersion(Mismatch::Wire));
    }
    let info = ServerInfo::decode(body).ok()?;
    if info.is_wrong_key {
        return Some(Reply::WrongKey);
    }
    if info.salt.len() != size_of::<Key>() {
        return None;
    }
    Some(match info.compatibility.check(Ruleset::built_in()) {
        Ok(()) => Reply::Info(info),
        Err(mismatch) => Reply::OtherVersion(mismatch),
    })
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
