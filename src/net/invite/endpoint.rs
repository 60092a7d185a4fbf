//! An `iroh` endpoint on a thread of its own. It contacts its relay, the system's name servers and its peers, and
//! nothing else: no directory of addresses, no public name server and no router.

use std::any::Any;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use iroh::dns::DnsResolver;
use iroh::endpoint::{Controller, ControllerFactory, QuicTransportConfig, presets};
use iroh::{Endpoint, NetReportConfig, RelayConfig, RelayMap, RelayMode, RelayUrl, SecretKey};
use iroh_relay::RelayQuicConfig;
use iroh_relay::tls::CaTlsConfig;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::assets::text::quoted;
use crate::net::error::NetError;

/// The game's own handshake tells versions apart, so this never changes.
pub const ALPN: &[u8] = b"bunnyroids";
const RELAY_TIMEOUT: Duration = Duration::from_secs(10);
/// The time for the last datagrams to go out, and then for the peers to be told.
const FLUSH_TIME: Duration = Duration::from_millis(50);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(300);
const MAX_URL_BYTES: usize = 200;

pub fn parse_relay(text: &str) -> Result<RelayUrl, String> {
    let is_usable =
        |url: &RelayUrl| matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_BYTES;
    let url = text.trim().parse().ok().filter(is_usable);
    url.ok_or_else(|| {
        format!("{} is not a relay's address; write it like http://203.0.113.7:3340", quoted(text))
    })
}

/// For the player. An empty address stands for the public relays.
pub fn relay_name(address: &str) -> String {
    match address.trim().trim_end_matches('/') {
        "" => "iroh's public relays (relay.n0.iroh.link)".to_owned(),
        address => format!("the relay at {address}"),
    }
}

/// Dropping it closes the endpoint, which blocks for a moment.
pub struct EndpointThread {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
    errors: Receiver<NetError>,
}

impl EndpointThread {
    /// Runs `job` once the endpoint has reached `relay`, or with none the nearest public relay.
    pub fn spawn(
        key: SecretKey,
        relay: Option<RelayUrl>,
        job: impl AsyncFnOnce(&Endpoint, RelayUrl) -> Result<(), NetError> + Send + 'static,
    ) -> Self {
        let ((stop, stopped), (report, errors)) = (oneshot::channel(), channel());
        let run = async move || {
            let endpoint = bind(key, relay.as_ref()).await?;
            let result = tokio::select! {
                result = async { job(&endpoint, reach_relay(&endpoint, relay.as_ref()).await?).await } => result,
                _ = stopped => Ok(()),
            };
            sleep(FLUSH_TIME).await;
            let _ = timeout(CLOSE_TIMEOUT, endpoint.close()).await;
            result
        };
        let thread = std::thread::spawn(move || {
            if let Err(error) = block_on(run()) {
                let _ = report.send(error);
            }
        });
        Self { stop: Some(stop), thread: Some(thread), errors }
    }

    pub fn take_error(&self) -> Option<NetError> {
        self.errors.try_recv().ok()
    }
}

impl Drop for EndpointThread {
    fn drop(&mut self) {
        self.stop = None;
        self.thread.take().map(JoinHandle::join);
    }
}

pub fn block_on(job: impl Future<Output = Result<(), NetError>>) -> Result<(), NetError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| NetError::NoEndpoint(error.to_string()))?;
    let result = runtime.block_on(job);
    runtime.shutdown_background();
    result
}

fn public_relays() -> RelayMap {
    iroh::defaults::prod::default_relay_map()
}

async fn bind(key: SecretKey, relay: Option<&RelayUrl>) -> Result<Endpoint, NetError> {
    let (relays, certificates) = match relay {
        None => (public_relays(), CaTlsConfig::embedded()),
        Some(url) if url.scheme() == "https" => (url.clone().into(), CaTlsConfig::embedded()),
        // The `relay` command has no domain to certify. Its certificate only covers telling an endpoint its own
        // public address, on UDP. The game's traffic is encrypted to the host's key, whatever the relay does.
        Some(url) => {
            let discovery = url.port_or_known_default().map(RelayQuicConfig::new);
            (RelayConfig::new(url.clone(), discovery).into(), CaTlsConfig::insecure_skip_verify())
        }
    };
    let transport = QuicTransportConfig::builder()
        .congestion_controller_factory(Arc::new(FixedWindow))
        .max_concurrent_bidi_streams(1_u8.into())
        .max_concurrent_uni_streams(0_u8.into());
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    let builder = Endpoint::builder(presets::Minimal)
        .secret_key(key)
        .alpns(vec![ALPN.to_vec()])
        .relay_mode(RelayMode::Custom(relays))
        .ca_tls_config(certificates)
        .dns_resolver(DnsResolver::builder().with_system_defaults().disable_fallback().build())
        .net_report_config(probes)
        .transport_config(transport.build());
    builder.bind().await.map_err(|error| NetError::NoEndpoint(error.to_string()))
}

async fn reach_relay(endpoint: &Endpoint, wanted: Option<&RelayUrl>) -> Result<RelayUrl, NetError> {
    let unreachable = || NetError::NoRelay(relay_name(wanted.map_or("", |url| url.as_str())));
    timeout(RELAY_TIMEOUT, endpoint.online()).await.map_err(|_| unreachable())?;
    let home = endpoint.addr().relay_urls().next().cloned().ok_or_else(unreachable)?;
    // A code names one relay, so the endpoint must not move to another.
    for other in public_relays().urls::<Vec<_>>().iter().filter(|&url| *url != home) {
        endpoint.remove_relay(other).await;
    }
    Ok(home)
}

/// Turns QUIC's congestion control off. Transfers have their own, and on a lossy link QUIC's would queue the game's
/// datagrams behind them.
#[derive(Clone, Copy, Debug)]
struct FixedWindow;

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: bool, _: u64, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        4 << 20
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
