//! Which match comes next: the host's plan, the rotation and its vote, and the change of level between matches.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::commands::MatchPlan;
use super::load_queue::LoadQueue;
use crate::game::{Candidate, Change, Lobby, Mode, PlayerId, Snapshot, ticks};
use crate::net::Server;
use crate::session::consent_gate::ConsentGate;
use crate::session::loading::{OpenedLevel, level_name, open_level};
use crate::session::names::clean_name;
use crate::session::seats::{Audience, Seats};

/// The level changes when the intermission has this long to run. Its clock then waits until everyone has the level.
const COUNTDOWN: u32 = ticks(2.0);
const VOTING_TIME: u32 = ticks(8.0);
/// From the host's ending a match to the countdown.
const NOTICE: u32 = ticks(2.0);
/// A guest who takes longer than this to load a level holds nobody up.
const MAX_DELIVERY: u32 = ticks(20.0);

pub struct Schedule {
    /// With the match rules that the game began with.
    mode: Mode,
    /// Its level is the one being played.
    pub plan: MatchPlan,
    /// They apply to every level.
    mods: Vec<PathBuf>,
    /// The index in the rotation that is due.
    turn: usize,
    /// Indices into the rotation.
    ballot: Vec<usize>,
    votes: BTreeMap<PlayerId, usize>,
    loader: LoadQueue<Result<OpenedLevel>>,
    /// The file that the loader was last asked for, until it answers.
    loading: Option<PathBuf>,
    /// If that load fails, this many more of the rotation's levels are tried.
    fallbacks: usize,
    loaded: Option<(PathBuf, OpenedLevel)>,
    /// A new match is to be announced, and the present one ended.
    is_due: bool,
    /// Ticks left to wait for guests to load the level.
    delivery: u32,
}

impl Schedule {
    pub fn new(mode: Mode, plan: MatchPlan, mods: Vec<PathBuf>) -> Self {
        let (ballot, votes) = Default::default();
        Self {
            mode,
            plan,
            mods,
            turn: 0,
            ballot,
            votes,
            loader: LoadQueue::new(),
            loading: None,
            fallbacks: 0,
            loaded: None,
            is_due: false,
            delivery: 0,
        }
    }

    /// The mode, with the plan's match rules.
    pub fn mode(&self) -> Mode {
        self.mode.with_match_rules(self.plan.rules)
    }

    /// Other rules or another level end the match. A level that fails to load does not.
    pub fn adopt(&mut self, plan: MatchPlan) {
        self.is_due |= plan.rules != self.plan.rules;
        if plan.rotation != self.plan.rotation {
            (self.turn, self.ballot) = (0, Vec::new());
        }
        if plan.level != self.plan.level {
            self.go_to(plan.level.clone());
        }
        self.plan = MatchPlan { level: std::mem::take(&mut self.plan.level), ..plan };
    }

    /// It cancels a vote, and a change of level.
    pub fn restart(&mut self) {
        (self.ballot, self.loading, self.loaded, self.is_due) = (Vec::new(), None, None, true);
        self.fallbacks = 0;
        self.loader.cancel();
    }

    /// Goes on to the rotation's next level, or with no rotation starts again.
    pub fn skip(&mut self) {
        if self.plan.rotation.is_empty() { self.restart() } else { self.rotate_to(self.turn) }
    }

    /// Goes to this level of the rotation or, if it does not load, to the first after it that does.
    fn rotate_to(&mut self, turn: usize) {
        self.fallbacks = self.plan.rotation.len() - 1;
        self.take_turn(turn);
    }

    fn take_turn(&mut self, turn: usize) {
        (self.turn, self.ballot) = ((turn + 1) % self.plan.rotation.len(), Vec::new());
        self.go_to(self.plan.rotation[turn].clone());
    }

    /// Nothing else changes until the level has loaded.
    pub fn go_to(&mut self, level: PathBuf) {
        if level == self.plan.level {
            return self.restart();
        }
        let (file, mods, mode) = (level.clone(), self.mods.clone(), self.mode());
        self.loader.request(move || open_level(file, mods, mode));
        self.loading = Some(level);
    }

    /// Call it when a match has run to its limit.
    pub fn match_over(&mut self, seats: &mut Seats) {
        if self.loading.is_some() {
            self.fallbacks = self.plan.rotation.len();
            return;
        }
        let rotation = &self.plan.rotation;
        (self.ballot, self.votes) = Default::default();
        for turn in (self.turn..rotation.len()).chain(0..self.turn) {
            if self.ballot.len() < Lobby::MAX_CANDIDATES
                && self.ballot.iter().all(|&it| rotation[it] != rotation[turn])
            {
                self.ballot.push(turn);
            }
        }
        match self.ballot[..] {
            [] => {}
            [only] => self.rotate_to(only),
            _ => seats.change(Change::Intermission(self.plan.rules, VOTING_TIME + COUNTDOWN)),
        }
    }

    pub fn vote(&mut self, voter: PlayerId, choice: usize) -> Result<(), String> {
        self.ballot.get(choice).ok_or("there is no such level to vote for now")?;
        self.votes.insert(voter, choice);
        Ok(())
    }

    fn count(&self, choice: usize) -> u32 {
        self.votes.values().filter(|&&vote| vote == choice).count() as u32
    }

    pub fn ballot(&self) -> Vec<Candidate> {
        let candidate = |(choice, &turn): (usize, &usize)| Candidate {
            level: clean_name(&level_name(&self.plan.rotation[turn])),
            votes: self.count(choice),
        };
        self.ballot.iter().enumerate().map(candidate).collect()
    }

    /// Call it before each tick. Returns a level, with its file, when that is to be swapped in.
    pub fn advance(
        &mut self,
        snapshot: &Snapshot,
        seats: &mut Seats,
        consent_gate: &mut ConsentGate,
    ) -> Option<(PathBuf, OpenedLevel)> {
        if !self.mode.info().has_matches {
            return None;
        }
        let left = snapshot.intermission();
        let is_counting_down = left.is_some_and(|left| left <= COUNTDOWN);
        self.votes.retain(|voter, _| seats.roster.contains_key(voter));
        self.poll_loader(seats, consent_gate);
        // A tie goes to the level that was due.
        if is_counting_down
            && self.loading.is_none()
            && let Some(choice) = (0..self.ballot.len()).rev().max_by_key(|&it| self.count(it))
        {
            self.rotate_to(self.ballot[choice]);
        }
        let is_announced = self.loading.is_none() && std::mem::take(&mut self.is_due);
        if is_announced {
            let level = level_name(self.loaded.as_ref().map_or(&self.plan.level, |(file, _)| file));
            let place = if self.ballot.is_empty() { format!(" on {level}") } else { String::new() };
            seats.tell(Audience::All, &format!("Next: {}{place}", self.plan.rules.kind.title()));
        }
        let swapped = self.loaded.take_if(|_| is_counting_down && self.loading.is_none());
        self.delivery = match &seats.server {
            _ if swapped.is_some() => MAX_DELIVERY,
            server if server.as_ref().is_none_or(Server::is_level_delivered) => 0,
            _ => self.delivery.saturating_sub(1),
        };
        if is_announced || (is_counting_down && (self.loading.is_some() || self.delivery > 0)) {
            let ticks = left.map_or(NOTICE + COUNTDOWN, |left| left.max(COUNTDOWN));
            seats.change(Change::Intermission(self.plan.rules, ticks));
        }
        swapped
    }

    fn poll_loader(&mut self, seats: &mut Seats, consent_gate: &mut ConsentGate) {
        let Some(result) = self.loader.poll() else { return };
        let Some(file) = self.loading.take() else { return };
        let fallbacks = std::mem::take(&mut self.fallbacks).min(self.plan.rotation.len());
        let opened = result.unwrap_or_else(|_| Err(anyhow!("the loader failed"))).and_then(|level| {
            if seats.server.is_some() {
                consent_gate.admit_level(&file, &level)?;
            }
            Ok(level)
        });
        match opened {
            Ok(level) => (self.loaded, self.ballot, self.is_due) = (Some((file, level)), Vec::new(), true),
            Err(error) => {
                seats.tell(Audience::All, &format!("{} could not be loaded", level_name(&file)));
                // The cause has the host's paths.
                seats.tell(Audience::Host, &format!("{error:#}"));
                if fallbacks > 0 {
                    self.fallbacks = fallbacks - 1;
                    self.take_turn(self.turn);
                }
            }
        }
    }

    /// Stops a test's clock while a level loads.
    #[cfg(test)]
    pub fn wait_for_loader(&self) {
        self.loader.wait();
    }
}
