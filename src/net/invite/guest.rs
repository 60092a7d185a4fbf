//! A guest's end of an invite: it reaches the host through their relay, and shows the secret.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use iroh::endpoint::Connection;
use iroh::{Endpoint, EndpointAddr, SecretKey};
use tokio::time::timeout;

use super::code::Invite;
use super::endpoint::{ALPN, EndpointThread};
use super::host::WELCOME;
use super::pipe::Pipe;
use crate::net::error::NetError;

const HOST_TIMEOUT: Duration = Duration::from_secs(10);

pub struct InviteGuest {
    /// It is dropped first, and so its last datagrams are sent.
    thread: EndpointThread,
    connections: Receiver<Connection>,
    /// Present once the host has let this guest in.
    pub pipe: Option<Pipe>,
}

impl InviteGuest {
    /// The host knows a returning guest by `key`.
    pub fn start(invite: Invite, key: &[u8; 32]) -> Self {
        let (deliver, connections) = channel();
        let relay = Some(invite.relay.clone());
        let thread = EndpointThread::spawn(SecretKey::from_bytes(key), relay, async move |endpoint, _| {
            let answer = timeout(HOST_TIMEOUT, call(endpoint, &invite)).await.ok().flatten();
            let (connection, reply) = answer.ok_or_else(|| NetError::NoHost(invite.label()))?;
            if reply != WELCOME {
                return Err(NetError::ReplacedInvite);
            }
            let _ = deliver.send(connection);
            std::future::pending().await
        });
        Self { thread, connections, pipe: None }
    }

    /// Returns whether the host has let this guest in.
    pub fn poll(&mut self) -> Result<bool, NetError> {
        if let Ok(connection) = self.connections.try_recv() {
            self.pipe = Some(Pipe::new(connection));
        }
        self.thread.take_error().map_or(Ok(self.pipe.is_some()), Err)
    }
}

/// Returns the host's reply to the secret.
async fn call(endpoint: &Endpoint, invite: &Invite) -> Option<(Connection, Vec<u8>)> {
    let host = EndpointAddr::new(invite.host).with_relay_url(invite.relay.clone());
    let connection = endpoint.connect(host, ALPN).await.ok()?;
    let (mut send, mut receive) = connection.open_bi().await.ok()?;
    send.write_all(&invite.secret).await.ok()?;
    let reply = receive.read_to_end(WELCOME.len()).await.ok()?;
    Some((connection, reply))
}
