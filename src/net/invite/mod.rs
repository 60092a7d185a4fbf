//! Invites: a second carrier of the same datagrams, through `iroh`. It punches through NATs where it can, and uses a
//! relay otherwise. Its runtime has a thread of its own, and nothing else here waits for it.

mod code;
mod endpoint;
mod guest;
mod host;
mod pipe;
mod relay;

pub use code::{Invite, invite_in};
pub use endpoint::{parse_relay, relay_name};
pub use guest::InviteGuest;
pub use host::{InviteHost, InviteStatus, is_invited};
pub use relay::{RelayLimits, run_relay};
