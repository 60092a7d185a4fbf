//! `servers`: lists the games on the local network.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::report::print_line;
use crate::game::Mode;
use crate::session::{Browser, Listing};

#[derive(clap::Args)]
pub struct ServersArgs {
    /// Search for this long
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=60))]
    seconds: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ServersArgs) -> Result<()> {
    let browser = Browser::start()?;
    std::thread::sleep(Duration::from_secs(args.seconds));
    let listings = browser.listings();
    if args.json {
        return print_line(json!({ "servers": listings.iter().map(as_json).collect::<Vec<_>>() }));
    }
    if listings.is_empty() {
        return print_line("No games were found on the local network.");
    }
    listings.iter().try_for_each(|listing| print_line(format!("{}  {listing}", listing.address)))
}

fn as_json(listing: &Listing) -> Value {
    let rules = listing.mode.and_then(Mode::match_rules).map(|rules| rules.kind.name());
    json!({
        "address": listing.address.to_string(),
        "mode": listing.mode.map(|mode| mode.info().name),
        "rules": rules,
        "level": listing.level,
        "players": listing.people,
        "bots": listing.bots,
        "password": listing.needs_password,
        "ping_ms": listing.ping.as_millis() as u64,
    })
}
