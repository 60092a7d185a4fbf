//! `serve`: a dedicated server.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::args::{HostedArgs, ModsArg, RelayArg, RotationArg};
use super::{console, report};
use crate::app::interrupt;
use crate::assets::Consent;
use crate::game::{Command, Mode, PlayerId, PlayerView, TICK_RATE};
use crate::session::{
    Clock, GameConfig, HostConfig, InviteStatus, Local, LocalConfig, LocalPlayer, Purpose, Seed, Session,
    Simulation, log_progress, parse_bind_address, parse_password,
};

/// The final report lists at most this many of the players who have left.
const MAX_DEPARTED: usize = 1000;

#[derive(clap::Args)]
pub struct ServeArgs {
    /// A level file, or the name of a built-in level
    level: Option<PathBuf>,
    /// Listen here and nowhere else; 0.0.0.0 is every network, and port 0 is any free port
    #[arg(long, value_name = "ADDR:PORT", value_parser = parse_bind_address, required_unless_present = "invite")]
    bind: Option<SocketAddr>,
    /// Host for the internet, and print a code that lets friends in
    #[arg(long)]
    invite: bool,
    #[command(flatten)]
    relay: RelayArg,
    /// Which game to run: fighters or horde
    #[arg(long, value_enum, default_value = "fighters", ignore_case = true, hide_possible_values = true)]
    mode: Mode,
    #[command(flatten)]
    hosted: HostedArgs,
    #[command(flatten)]
    mods: ModsArg,
    #[command(flatten)]
    rotation: RotationArg,
    /// Let in only those who know this
    #[arg(long, value_name = "P", value_parser = parse_password)]
    password: Option<String>,
    /// Stop after this long
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    /// Seeds the bots and the choice of starts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON object at the end
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ServeArgs, consent: Consent) -> Result<()> {
    let mut log = log_progress();
    let progress = move |step, share| {
        log(step, share);
        Ok(())
    };
    let mut session = Session::start(&config(args, consent), Purpose::Server, progress)?;
    interrupt::catch()?;
    if let Some(address) = session.address() {
        report::print_status(format!("listening on {address}"));
    }

    let limit = args.seconds.map_or(u64::MAX, |seconds| u64::from(seconds) * u64::from(TICK_RATE));
    let mut result = serve(&mut session, limit, args.invite)?;
    if !args.mode.info().has_matches {
        let rules = &session.simulation.loaded_level().level.rules;
        report::add_figures(&mut result, session.simulation.interpolation(1.0).current, rules);
    } else if let Some(local) = session.simulation.local()
        && args.json
    {
        // Without `--json`, the log has them.
        result["matches"] = local.matches().map(report::finished_match).collect();
    }
    report::print(&result, args.json)?;
    ensure!(session.simulation.finish_recordings(), "the replay could not be written to its end");
    Ok(())
}

/// Runs for at most `limit` ticks, and returns the report. With `needs_invite`, it fails if it gets none.
fn serve(session: &mut Session, limit: u64, needs_invite: bool) -> Result<Value> {
    let console = console::lines();
    let (mut clock, mut ticks, mut departed) =
        (Clock::new(Instant::now()), 0, VecDeque::<(_, (String, _))>::new());
    // A spectator is present, with the score that they last had.
    let mut present = BTreeMap::from_iter(scoreboard(&session.simulation));
    let mut printed_code = String::new();
    while ticks < limit && !interrupt::is_requested() {
        if let Some(save) = session.apply_save() {
            for problem in &save.problems {
                log::warn!("{problem}");
            }
            if let Err(error) = save.applied {
                log::warn!("{error:#}");
            }
        }
        let simulation = &mut session.simulation;
        // One a tick, so that a script cannot send guests more than they can take.
        if let Ok(line) = console.try_recv() {
            simulation.say(&format!("/{}", line.trim_start_matches('/')));
        }
        if simulation.local().is_some_and(Local::is_stopped) {
            break;
        }
        simulation.step(Command::default())?;
        let status = simulation.local_mut().and_then(Local::host_status);
        match status.as_ref().and_then(|status| status.invite.as_ref()) {
            Some(InviteStatus::Open { code, .. }) if *code != printed_code => {
                printed_code.clone_from(code);
                report::print_status(format!("invite {code}"));
            }
            Some(InviteStatus::Failed(cause)) if needs_invite => bail!("{cause}"),
            _ => {}
        }
        let is_gone = |id: &PlayerId, (name, _): &mut (String, PlayerView)| {
            simulation.roster().get(id).is_none_or(|info| info.name != *name)
        };
        departed.extend(present.extract_if(.., is_gone));
        for (id, (name, player)) in scoreboard(simulation) {
            if !present.contains_key(&id) {
                // One who comes back to their seat is listed once.
                departed.retain(|(seat, (earlier, _))| (*seat, earlier) != (id, &name));
            }
            present.insert(id, (name, player));
        }
        departed.drain(..departed.len().saturating_sub(MAX_DEPARTED));
        ticks += 1;
        clock.wait();
    }
    let everyone = present.into_iter().chain(departed);
    let fighters: Vec<_> = everyone.map(|(_, (name, player))| report::fighter(&name, &player)).collect();
    Ok(json!({ "ticks": ticks, "fighters": fighters }))
}

fn config(args: &ServeArgs, consent: Consent) -> GameConfig {
    let local = LocalConfig {
        level: args.level.clone(),
        mods: args.mods.mods.clone(),
        rotation: args.rotation.rotation.clone(),
        seed: Seed::Fixed(args.seed),
        player: LocalPlayer::Nobody,
        host: Some(HostConfig {
            address: args.bind,
            password: args.password.clone(),
            invites: args.invite,
            has_lobby: false,
        }),
        ..args.hosted.config(args.mode, 0)
    };
    GameConfig { record: args.record.clone(), consent, relay: args.relay.address(), ..local.into() }
}

fn scoreboard(simulation: &Simulation) -> Vec<(PlayerId, (String, PlayerView))> {
    let players = simulation.interpolation(1.0).current.players.iter();
    players
        .filter_map(|player| Some((player.id, (simulation.roster().get(&player.id)?.name.clone(), *player))))
        .collect()
}
