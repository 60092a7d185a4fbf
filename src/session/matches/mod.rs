//! Runs match after match on one connection: the chat, the marks, the server's commands, the lobby,
//! the level rotation and the tally.

mod commands;
mod load_queue;
mod ready_check;
mod schedule;
mod tally;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use commands::{MatchPlan, ServerCommand};
pub use ready_check::ReadyCheck;
use schedule::Schedule;
pub use tally::{MatchResult, Tally};

use super::guests::origin;
use super::loading::level_name;
use super::names::clean_line;
use super::seats::{Audience, Seats};
use crate::assets::text::quoted;
use crate::game::{Change, ChatLine, Event, Lobby, Mark, Mode, Outcome, PlayerId, Snapshot, ticks};
use crate::level;

/// A guest may send this many lines at once, and then one in each interval.
const LINE_BURST: u32 = 5;
const LINE_INTERVAL: u32 = ticks(1.5);
const MARK_TICKS: u32 = ticks(8.0);

#[derive(Clone, Copy)]
pub enum Speaker {
    /// With their player, unless the server is dedicated.
    Host(Option<PlayerId>),
    Guest(PlayerId),
}

impl Speaker {
    fn id(self) -> Option<PlayerId> {
        match self {
            Self::Host(id) => id,
            Self::Guest(id) => Some(id),
        }
    }

    fn audience(self) -> Audience {
        if let Self::Guest(id) = self { Audience::Guest(id) } else { Audience::Host }
    }
}

pub struct MatchController {
    pub schedule: Schedule,
    pub tally: Tally,
    pub ready_check: ReadyCheck,
    /// Each with the tick at which it was made.
    marks: BTreeMap<PlayerId, (Mark, u32)>,
    /// The host has given the `stop` command.
    pub is_stopped: bool,
    /// A leaky bucket for each guest: the tick by which it will have drained.
    drained_at: BTreeMap<PlayerId, u32>,
}

impl MatchController {
    pub fn new(mode: Mode, plan: MatchPlan, mods: Vec<PathBuf>) -> Self {
        Self {
            schedule: Schedule::new(mode, plan, mods),
            tally: Tally::default(),
            ready_check: ReadyCheck::default(),
            marks: BTreeMap::new(),
            is_stopped: false,
            drained_at: BTreeMap::new(),
        }
    }

    pub fn lobby(&self, seats: &Seats) -> Lobby {
        Lobby {
            standings: self.tally.standings(&seats.roster),
            ballot: self.schedule.ballot(),
            gathering: self.ready_check.gathering(seats),
            relayed: seats.server.iter().flat_map(|server| server.relayed()).collect(),
            marks: self.marks.iter().map(|(&id, &(mark, _))| (id, mark)).collect(),
        }
    }

    /// A line is a command if it begins with a slash, and otherwise chat.
    pub fn handle_line(&mut self, speaker: Speaker, line: &str, snapshot: &Snapshot, seats: &mut Seats) {
        let command = match (speaker, line.trim().strip_prefix('/')) {
            (Speaker::Guest(id), _) if !self.may_speak(id, snapshot.tick) => {
                Err("you are sending too fast; wait a moment".to_owned())
            }
            (_, Some(command)) => {
                ServerCommand::parse(command, &self.schedule.plan, matches!(speaker, Speaker::Host(_)))
            }
            (_, None) => Ok(ServerCommand::Say(line.to_owned())),
        };
        match command {
            Ok(command) => self.execute(speaker, command, snapshot, seats),
            Err(reason) => refuse(speaker, &reason, seats),
        }
    }

    fn may_speak(&mut self, id: PlayerId, now: u32) -> bool {
        let drained_at = self.drained_at.entry(id).or_default();
        let has_room = drained_at.saturating_sub(now) <= (LINE_BURST - 1) * LINE_INTERVAL;
        if has_room {
            *drained_at = now.max(*drained_at).saturating_add(LINE_INTERVAL);
        }
        has_room
    }

    /// The caller has checked that the speaker may give this command.
    pub fn execute(
        &mut self,
        speaker: Speaker,
        command: ServerCommand,
        snapshot: &Snapshot,
        seats: &mut Seats,
    ) {
        if let Err(reason) = self.try_execute(speaker, command, snapshot, seats) {
            refuse(speaker, &reason, seats);
        }
    }

    fn try_execute(
        &mut self,
        speaker: Speaker,
        command: ServerCommand,
        snapshot: &Snapshot,
        seats: &mut Seats,
    ) -> Result<(), String> {
        let player = || speaker.id().ok_or("only a player can do that");
        match command {
            ServerCommand::Say(text) => say(speaker, &clean_line(&text), seats),
            ServerCommand::Help => {
                let lines = commands::help(matches!(speaker, Speaker::Host(_)));
                lines.iter().for_each(|line| seats.tell(speaker.audience(), line));
            }
            ServerCommand::Status => self
                .status(speaker, snapshot, seats)
                .iter()
                .for_each(|line| seats.tell(speaker.audience(), line)),
            ServerCommand::Vote(choice) => self.schedule.vote(player()?, choice)?,
            ServerCommand::Spectate => {
                in_a_match(snapshot)?;
                seats.spectate(player()?, snapshot.tick);
            }
            ServerCommand::Play => seats.play(player()?, snapshot.tick)?,
            ServerCommand::SwitchTeam => {
                let me =
                    snapshot.player(player()?).filter(|me| me.team.is_some()).ok_or("you are in no team")?;
                seats.change(Change::SwitchedTeam(me.id));
            }
            ServerCommand::Ready(is_ready) => self.ready_check.set_ready(player()?, is_ready)?,
            ServerCommand::Mark(mark) => _ = self.marks.insert(player()?, (mark, snapshot.tick)),
            ServerCommand::Start => self.ready_check.start()?,
            ServerCommand::Invite(relay) => {
                relay.into_iter().for_each(|relay| seats.relay = relay);
                seats.invite()?;
            }
            ServerCommand::Plan(plan) => self.change_plan(plan, snapshot, seats)?,
            ServerCommand::Level(level) => in_a_match(snapshot).map(|()| self.schedule.go_to(level))?,
            ServerCommand::Next => in_a_match(snapshot).map(|()| self.schedule.skip())?,
            ServerCommand::Restart => in_a_match(snapshot).map(|()| self.schedule.restart())?,
            ServerCommand::Kick(name) => seats.kick(&name)?,
            ServerCommand::Ban(name) => seats.ban(&name)?,
            ServerCommand::Unban(name) => seats.unban(&name)?,
            ServerCommand::Password(password) => seats.set_password(password.as_deref())?,
            ServerCommand::Stop => {
                seats.hosted()?;
                self.is_stopped = true;
            }
        }
        Ok(())
    }

    fn change_plan(&mut self, plan: MatchPlan, snapshot: &Snapshot, seats: &mut Seats) -> Result<(), String> {
        let MatchPlan { level, rules, rotation, .. } = &self.schedule.plan;
        if (level, rules, rotation) != (&plan.level, &plan.rules, &plan.rotation) {
            in_a_match(snapshot)?;
        }
        if let Some(missing) = plan.rotation.iter().find(|&it| !rotation.contains(it) && !level::exists(it)) {
            return Err(format!("there is no level {}", quoted(&missing.to_string_lossy())));
        }
        seats.set_bots(plan.bots, plan.skill)?;
        self.schedule.adopt(plan);
        Ok(())
    }

    /// Only the host is told of bans, because they have addresses.
    fn status(&self, speaker: Speaker, snapshot: &Snapshot, seats: &Seats) -> Vec<String> {
        let (MatchPlan { level, bots, skill, .. }, mode) = (&self.schedule.plan, self.schedule.mode());
        let game = mode.match_rules().map_or(mode.info().title.to_owned(), |rules| {
            format!("{} to {} or {} s", rules.kind.title(), rules.score_limit(), rules.seconds)
        });
        let lobby = self.lobby(seats);
        let players = seats.roster.iter().map(|(id, info)| {
            let frags =
                snapshot.player(*id).map_or("watching".to_owned(), |it| format!("frags {}", it.score.frags));
            let standing = lobby.standings.get(id).copied().unwrap_or_default();
            let link =
                info.ping.map(|ping| format!("; {ping} ms, {}", lobby.path_of(*id))).unwrap_or_default();
            format!(
                "{}: {frags}; earlier, wins {} and frags {}{link}",
                info.name, standing.wins, standing.frags
            )
        });
        let game = format!("{game} on {}; bots {bots}, {}", level_name(level), skill.name());
        let absent =
            seats.guests.values().filter_map(|it| Some(format!("{}: {}", it.name, it.presence.absence()?)));
        let mut lines = vec![game];
        lines.extend(players.chain(absent));
        if let (Speaker::Host(_), Some(server)) = (speaker, &seats.server) {
            lines.extend(
                server.bans().iter().map(|ban| format!("{}: banned at {}", ban.name, origin(ban.address))),
            );
        }
        lines
    }

    /// Call it after each tick. A match that the host has ended counts only if somebody scored.
    pub fn observe(
        &mut self,
        [before, now]: [&Snapshot; 2],
        events: &[Event],
        level: &str,
        seats: &mut Seats,
    ) {
        self.ready_check.observe(now, events, seats);
        self.marks.retain(|id, (_, made)| now.tick - *made < MARK_TICKS && seats.roster.contains_key(id));
        let has_run_out = events.contains(&Event::MatchOver);
        let is_cut_short = (before.outcome, now.outcome) == (Outcome::Playing, Outcome::Finished)
            && now.players.iter().any(|it| it.score.frags > 0 || it.score.captures > 0);
        if (has_run_out || is_cut_short)
            && let Some(result) = self.tally.add(level, now, &seats.roster)
            && seats.server.is_some()
        {
            log::info!("{result}");
        }
        if has_run_out {
            self.schedule.match_over(seats);
        }
    }
}

fn in_a_match(snapshot: &Snapshot) -> Result<(), String> {
    if snapshot.mode.info().has_matches {
        return Ok(());
    }
    let titles: Vec<_> = Mode::all_where(|info| info.has_matches).map(|mode| mode.info().title).collect();
    Err(format!("that is only for {}", titles.join(" and ")))
}

/// A dedicated server speaks as news, which a guest cannot imitate by taking its name.
fn say(speaker: Speaker, text: &str, seats: &mut Seats) {
    match speaker.id().and_then(|id| seats.roster.get(&id)).map(|info| info.name.clone()) {
        _ if text.is_empty() => {}
        None => seats.tell(Audience::All, &format!("Server: {text}")),
        from => seats.send(Audience::All, ChatLine { from, text: text.to_owned() }),
    }
}

fn refuse(speaker: Speaker, reason: &str, seats: &mut Seats) {
    seats.tell(speaker.audience(), &format!("Refused: {reason}"));
}

#[cfg(test)]
mod tests;
