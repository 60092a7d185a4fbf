//! `relay`: a relay for invites.

use std::net::SocketAddr;
use std::num::NonZeroU32;

use anyhow::Result;

use super::report;
use crate::app::interrupt;
use crate::session::{RelayLimits, parse_bind_address, run_relay};

#[derive(clap::Args)]
pub struct RelayArgs {
    /// Listen here, on both TCP and UDP; 0.0.0.0 is every network, and port 0 is any free port
    #[arg(long, value_name = "ADDR:PORT", value_parser = parse_bind_address)]
    bind: SocketAddr,
    /// Serve at most this many hosts and guests at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    connections: u16,
    /// Let each of them send at most this many KiB a second
    #[arg(long, value_name = "KIB", default_value = "1024")]
    rate: NonZeroU32,
}

pub fn run(args: &RelayArgs) -> Result<()> {
    const KIB: NonZeroU32 = NonZeroU32::new(1024).unwrap();
    let limits =
        RelayLimits { connections: args.connections.into(), bytes_per_second: args.rate.saturating_mul(KIB) };
    interrupt::catch()?;
    let on_listening = |address| report::print_status(format!("listening on http://{address}"));
    Ok(run_relay(args.bind, limits, on_listening, interrupt::is_requested)?)
}
