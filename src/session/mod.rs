//! Runs a game. A [`GameConfig`] starts a [`Session`], whose [`Simulation`] is local, remote or a replay.
//! The window runs it on a [`SimulationThread`]; the other commands step it themselves.

mod clock;
mod config;
mod consent_gate;
mod guests;
mod joining;
mod leaderboard;
mod loading;
mod local;
mod matches;
mod names;
mod playback;
mod recordings;
mod remote;
mod running;
mod seats;
mod simulation;
mod thread;
mod tick_cost;
mod watch;

pub use clock::Clock;
pub use config::{
    BunnyConfig, DEFAULT_BOTS, GameConfig, HostConfig, LocalConfig, LocalPlayer, Seed, Source,
    UnknownCharacter, parse_bind_address,
};
pub use guests::HostStatus;
pub use joining::Joining;
pub use leaderboard::is_retired_board;
pub use loading::{
    OpenedLevel, PackOptions, default_level, level_name, load_level, log_progress, write_pack,
};
pub use local::{Local, Predecessor};
pub use matches::{MatchPlan, MatchResult, ServerCommand};
pub use names::{MAX_CHARACTERS as MAX_NAME_CHARACTERS, clean_name};
pub use playback::Playback;
pub use remote::Remote;
pub use running::{Purpose, Session};
pub use simulation::Simulation;
pub use thread::{Cause, FinalState, FrameInput, LevelChange, Notice, Request, SimulationThread, TickOutput};
pub use tick_cost::TickCost;

#[cfg(test)]
pub use {
    crate::net::Ban,
    guests::{Guest, Presence},
};

pub use crate::net::{
    Browser, InviteStatus, Listing, RelayLimits, invite_in, parse_password, parse_relay, propose_password,
    relay_name, run_relay,
};

#[cfg(test)]
mod company_tests;
#[cfg(test)]
mod modded_tests;
#[cfg(test)]
mod tests;
