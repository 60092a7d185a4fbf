//! A relay for invites. On TCP it forwards what peers cannot send each other directly, all of which is encrypted. On
//! the same port of UDP it tells each peer its public address, which hole punching needs.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use iroh::EndpointId;
use iroh_relay::server::testing::self_signed_tls_certs_and_config;
use iroh_relay::server::{
    Access, AccessControl, ClientRateLimit, ClientRequest, ConnectionId, QuicConfig, RelayConfig, Server,
    ServerConfig,
};

use super::endpoint::block_on;
use crate::net::error::NetError;

#[derive(Clone, Copy)]
pub struct RelayLimits {
    pub connections: usize,
    /// That each connection may send.
    pub bytes_per_second: NonZeroU32,
}

/// Counts the connections that may still be made.
#[derive(Debug)]
struct Vacancies(AtomicUsize);

impl AccessControl for Vacancies {
    async fn on_connect(&self, _: &ClientRequest) -> Access {
        match self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |free| free.checked_sub(1)) {
            Ok(_) => Access::Allow,
            Err(_) => Access::Deny { reason: Some("the relay is full".to_owned()) },
        }
    }

    fn on_disconnect(&self, _: EndpointId, _: ConnectionId) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// Blocks until `is_stopped`. `on_listening` gets the address, with the port that was really bound.
pub fn run_relay(
    address: SocketAddr,
    limits: RelayLimits,
    on_listening: impl FnOnce(SocketAddr),
    is_stopped: impl Fn() -> bool,
) -> Result<(), NetError> {
    let spawn = async |config| {
        let failed = |error| NetError::Listen(address, std::io::Error::other(error));
        Server::spawn(config).await.map_err(failed)
    };
    block_on(async {
        let mut relay = RelayConfig::new(address);
        relay.limits.client_rx = Some(ClientRateLimit::new(limits.bytes_per_second));
        relay.key_cache_capacity = Some(limits.connections);
        relay.access = Arc::new(Vacancies(limits.connections.into()));
        let mut config = ServerConfig::default();
        config.relay = Some(relay);
        let forwarder = spawn(config).await?;

        // It starts second, because the port may have been left to the system.
        let address = forwarder.http_addr().unwrap_or(address);
        let mut quic = QuicConfig::new(address);
        quic.server_config = Some(self_signed_tls_certs_and_config().1);
        let mut config = ServerConfig::default();
        config.quic = Some(quic);
        let _address_discovery = spawn(config).await?;

        on_listening(address);
        while !is_stopped() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    })
}
