//! A game whose rules run here, with its players, its matches and its recordings.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::config::{GameConfig, HostConfig, LocalConfig, LocalPlayer};
use super::consent_gate::ConsentGate;
use super::guests::HostStatus;
use super::loading::{OpenedLevel, default_level};
use super::matches::{MatchController, MatchPlan, MatchResult, ReadyCheck, ServerCommand, Speaker, Tally};
use super::recordings::Recordings;
use super::seats::{Audience, Seats};
use super::tick_cost::{PartTimes, Stopwatch, TickPart};
use crate::assets::{BunnyModel, OutsideFiles};
use crate::game::bots::{Bot, Skill};
use crate::game::{
    Buttons, Change, ChatLine, Command, Event, Game, Interpolation, LoadedLevel, Loadout, Lobby, Netcode,
    Outcome, PlayerId, Roster, STATE_HASH_VERSION, Setup, Snapshot,
};
use crate::net::{Server, check_level_size};
use crate::protocol::{self, EnemyModel, GameInfo, Header, Step};
use crate::replay::Recorder;

/// What a hosted game leaves to the next: its guests, still connected, and their tally.
pub struct Party {
    server: Server,
    tally: Tally,
}

/// Takes the party from the game that is being hosted. It is called once the next game is sure to start.
pub type Predecessor = Box<dyn FnOnce() -> Option<Party> + Send>;

pub struct Local {
    game: Game,
    setup: Setup,
    player: LocalPlayer,
    autopilot: Option<Bot>,
    seats: Seats,
    controller: MatchController,
    bunny: Option<Arc<BunnyModel>>,
    previous: Snapshot,
    current: Snapshot,
    events: Vec<Event>,
    pub(super) last_tick: PartTimes,
    pub recordings: Recordings,
    pub(super) consent_gate: ConsentGate,
    /// The level that the schedule has moved on to, until the session takes over its watcher.
    pub(super) new_level: Option<OpenedLevel>,
}

impl Local {
    /// As [`start`](Self::start), with the defaults of a [`GameConfig`]. `name` is a human player's.
    pub fn new(config: &LocalConfig, name: &str, loaded: Arc<LoadedLevel>) -> Result<Self> {
        Self::start(
            &GameConfig { name: Some(name.to_owned()), ..config.clone().into() },
            config,
            loaded,
            None,
        )
    }

    /// Loads the bunny, and starts to listen if the game is hosted. `owner` gives the player and their consent.
    pub fn start(
        owner: &GameConfig,
        config: &LocalConfig,
        loaded: Arc<LoadedLevel>,
        predecessor: Option<Predecessor>,
    ) -> Result<Self> {
        let LocalConfig { mode, player, bots, skill, .. } = *config;
        let setup = Setup { mode, seed: config.seed.value(SystemTime::now()) };
        let bunny = mode.info().has_bunny_model.then(|| config.bunny.load()).transpose()?;
        let hit_shape = || bunny.as_ref().expect("only a mode with a model asks for it").hit_shape.clone();
        let loadout = owner.loadout(mode, &loaded.level.rules)?;
        let character_count = mode.info().character_names(&loaded.level.rules).len();
        let mut game = Game::new(setup, loaded, hit_shape);
        let name = match player {
            LocalPlayer::Human => Some(owner.name.as_deref().unwrap_or_default()),
            LocalPlayer::Autopilot => Some("Autopilot"),
            LocalPlayer::Nobody => None,
        };
        // The skill is that of the bots, so the autopilot has it only if they are on its side.
        let own_skill = if mode.info().has_team_mates() { skill } else { Skill::Normal };
        let mut seats = Seats::new(setup, name.map(|name| (name, loadout)), bots, skill, character_count);
        seats.relay.clone_from(&owner.relay);
        seats.take_changes().into_iter().for_each(|change| game.apply(change));
        let level = config.level.clone().unwrap_or_else(|| default_level(mode));
        let rules = mode.match_rules().unwrap_or_default();
        let plan = MatchPlan { level, rules, bots, skill, rotation: config.rotation.clone() };
        let mut local = Self {
            previous: game.snapshot(),
            current: game.snapshot(),
            events: Vec::new(),
            last_tick: PartTimes::default(),
            recordings: Recordings::default(),
            consent_gate: ConsentGate::new(owner.consent.clone()),
            autopilot: (player == LocalPlayer::Autopilot).then(|| Bot::new(0, own_skill, setup.seed)),
            controller: MatchController::new(mode, plan, config.mods.clone()),
            new_level: None,
            game,
            setup,
            player,
            seats,
            bunny,
        };
        if let Some(host) = &config.host {
            local.host(host, predecessor)?;
        }
        Ok(local)
    }

    /// Call it before the first step or reload, once for each file.
    pub fn record(&mut self, path: &Path) -> Result<()> {
        ensure!(self.current.tick == 0, "a recording has to begin with its game");
        let level = &self.game.loaded_level().level;
        let header = Header {
            setup: protocol::Setup::new(self.setup).context("a swarm cannot be recorded")?,
            level_name: level.name.clone(),
            mods: level.rules.mods.clone(),
            rules_version: Some(self.setup.mode.info().rules_version),
            state_hash_version: STATE_HASH_VERSION,
            players: self.seats.roster.keys().copied().collect(),
            loadouts: self.seats.loadouts.values().map(|&loadout| loadout.into()).collect(),
        };
        let bunny = self.bunny.as_deref();
        let (files, bunny_files) =
            level.bundle.share_with(bunny.map(|it| &it.bundle), self.consent_gate.consent())?;
        let model = bunny.map(EnemyModel::new).zip(bunny_files.as_ref());
        let start = ((&self.current).into(), &self.seats.roster);
        self.recordings.start(Recorder::create(path, &header, &files, &level.rules, model, start)?);
        Ok(())
    }

    /// Lets others join. They are served by `step`, so a hosted game must not pause.
    pub(super) fn host(&mut self, config: &HostConfig, predecessor: Option<Predecessor>) -> Result<()> {
        let setup = protocol::Setup::new(self.setup).filter(protocol::Setup::is_multiplayer);
        let setup = setup.with_context(|| format!("{} cannot be hosted", self.setup.mode.info().title))?;
        // Finding spawn points can be slow, so do it now and not when a client joins.
        if !setup.is_lockstep() {
            self.loaded_level().spawns();
        }
        let level =
            &self.loaded_level().level.bundle.share(self.consent_gate.consent()).context("cannot host it")?;
        check_level_size(level)?;
        let Party { mut server, tally } = match predecessor {
            Some(take_party) => take_party().context("the game that was being hosted has ended")?,
            None => {
                let mut server = Server::bind(config.address, config.password.as_deref())?;
                if config.invites {
                    server.invite(&self.seats.relay)?;
                }
                Party { server, tally: Tally::default() }
            }
        };
        server.begin_game(
            setup,
            (level, &self.game.loaded_level().level.rules),
            &self.seats.roster,
            self.me().as_slice(),
        )?;
        (self.seats.server, self.controller.tally) = (Some(server), tally);
        if config.has_lobby {
            self.controller.ready_check = ReadyCheck::waiting();
        }
        Ok(())
    }

    /// This game runs on with no guests.
    pub fn take_party(&mut self) -> Option<Party> {
        Some(Party { server: self.seats.server.take()?, tally: std::mem::take(&mut self.controller.tally) })
    }

    /// Where others can join, with the port that was actually bound.
    pub fn address(&self) -> Option<SocketAddr> {
        self.seats.server.as_ref()?.bound_address()
    }

    pub fn step(&mut self, command: Command) -> Vec<Event> {
        let mut stopwatch = Stopwatch::start();
        for (id, line) in self.seats.update(&self.current) {
            self.controller.handle_line(Speaker::Guest(id), &line, &self.current, &mut self.seats);
        }
        self.advance_schedule();
        // An intermission runs on, so that the level can be changed from the lobby.
        self.seats.hold(self.controller.ready_check.is_waiting() && self.current.outcome == Outcome::Playing);
        stopwatch.lap(TickPart::Network);
        let (changes, commands) = (self.seats.take_changes(), self.commands(command));
        stopwatch.lap(TickPart::Bots);
        // Dropping the older snapshot first saves one copy of a swarm.
        self.previous = std::mem::take(&mut self.current);
        self.events = self.game.step_with(&changes, &commands);
        stopwatch.lap(TickPart::Rules);
        self.current = self.game.snapshot();
        stopwatch.lap(TickPart::Snapshot);
        let level = &self.game.loaded_level().level.name;
        self.controller.observe([&self.previous, &self.current], &self.events, level, &mut self.seats);
        if self.seats.server.is_some() || !self.recordings.is_empty() {
            self.send_and_record(changes, commands);
        }
        stopwatch.lap(TickPart::Network);
        self.last_tick = stopwatch.parts;
        self.events.clone()
    }

    fn advance_schedule(&mut self) {
        let Some((file, level)) =
            self.controller.schedule.advance(&self.current, &mut self.seats, &mut self.consent_gate)
        else {
            return;
        };
        match self.reload(level.loaded.clone()) {
            Ok(()) => (self.controller.schedule.plan.level, self.new_level) = (file, Some(level)),
            // The cause has the host's paths.
            Err(error) => self.seats.tell(Audience::Host, &format!("{error:#}")),
        }
    }

    fn send_and_record(&mut self, changes: Vec<Change>, commands: Vec<(PlayerId, Command)>) {
        let is_lockstep = self.setup.mode.info().netcode == Some(Netcode::Lockstep);
        let state_hash =
            if is_lockstep || !self.recordings.is_empty() { self.game.state_hash() as u32 } else { 0 };
        let step = Step { changes, commands, state_hash };
        let shared = self.seats.server.is_some().then(|| (self.lobby(), self.game_info()));
        if let (Seats { server: Some(server), roster, .. }, Some((lobby, info))) = (&mut self.seats, shared) {
            server.share(&lobby);
            server.describe(info);
            if is_lockstep {
                server.send_step(&self.game, &step, roster);
            } else {
                let (snapshot, events) = protocol::quantise_tick(&self.current, &self.events);
                server.send(&snapshot, &events, roster, |id| self.game.player(id).map(Into::into));
            }
        }
        self.recordings.add(&self.current, &self.events, &self.seats.roster, Some(&step));
    }

    fn game_info(&self) -> GameInfo {
        let mode = self.controller.schedule.mode();
        let setup = protocol::Setup::new(Setup { mode, seed: 0 }).unwrap_or_default();
        let bots = self.seats.bots.len();
        GameInfo::new(&self.loaded_level().level.name, setup, [self.seats.roster.len() - bots, bots])
    }

    fn commands(&mut self, own: Command) -> Vec<(PlayerId, Command)> {
        let mut commands = Vec::from_iter((self.player == LocalPlayer::Human).then_some((0, own)));
        for bot in self.autopilot.iter_mut().chain(&mut self.seats.bots) {
            let command = bot.think(&self.current, &self.events, self.game.placed_level());
            // The autopilot does not decide whether to play on.
            commands.push((
                bot.id,
                command.pressing(Buttons::CONTINUE, bot.id == 0 && own.holds(Buttons::CONTINUE)),
            ));
        }
        if let Some(server) = &mut self.seats.server {
            commands.extend(server.commands(&self.current));
        }
        commands
    }

    /// A host keeps the level that it has if the new one is too large to send, or may not be shared.
    pub fn reload(&mut self, loaded: Arc<LoadedLevel>) -> Result<()> {
        if let Some(server) = &mut self.seats.server {
            let level = self.consent_gate.admit(&loaded.level.bundle).context("the old level stays")?;
            server.reload(&level, &loaded.level.rules).context("the old level stays")?;
        }
        self.recordings.reload_with_consent(&loaded.level, self.consent_gate.consent());
        self.seats.character_count = self.setup.mode.info().character_names(&loaded.level.rules).len();
        self.game.reload(loaded);
        self.autopilot.iter_mut().chain(&mut self.seats.bots).for_each(Bot::clear_paths);
        self.current = self.game.snapshot();
        Ok(())
    }

    /// Lets these files be shared, and goes on with a change of level that was waiting for them.
    pub(super) fn allow(&mut self, files: &OutsideFiles) {
        if let Some(level) = self.consent_gate.allow(files) {
            self.execute(ServerCommand::Level(level));
        }
    }

    /// See [`Change::Equipped`].
    pub fn equip(&mut self, loadout: Loadout) {
        if let Some(me) = self.me() {
            self.seats.equip(me, loadout);
        }
    }

    /// The host's chat, or with a slash a server command.
    pub fn say(&mut self, line: &str) {
        self.controller.handle_line(Speaker::Host(self.me()), line, &self.current, &mut self.seats);
    }

    pub fn execute(&mut self, command: ServerCommand) {
        self.controller.execute(Speaker::Host(self.me()), command, &self.current, &mut self.seats);
    }

    /// Whether the host has given the `stop` command.
    pub fn is_stopped(&self) -> bool {
        self.controller.is_stopped
    }

    pub fn host_status(&mut self) -> Option<Arc<HostStatus>> {
        self.seats.host_status()
    }

    pub fn take_chat(&mut self) -> Vec<ChatLine> {
        self.seats.unread.drain(..).collect()
    }

    pub fn lobby(&self) -> Lobby {
        self.controller.lobby(&self.seats)
    }

    pub fn plan(&self) -> &MatchPlan {
        &self.controller.schedule.plan
    }

    /// Those that have finished, oldest first.
    pub fn matches(&self) -> impl Iterator<Item = &MatchResult> {
        self.controller.tally.matches.iter()
    }

    pub fn interpolation(&self, blend: f32) -> Interpolation<'_> {
        Interpolation { previous: &self.previous, current: &self.current, blend }
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn me(&self) -> Option<PlayerId> {
        (self.player != LocalPlayer::Nobody).then_some(0)
    }

    pub fn loaded_level(&self) -> &Arc<LoadedLevel> {
        self.game.loaded_level()
    }

    pub fn roster(&self) -> &Roster {
        &self.seats.roster
    }

    pub fn bunny(&self) -> Option<&Arc<BunnyModel>> {
        self.bunny.as_ref()
    }

    pub fn state_hash(&self) -> u64 {
        self.game.state_hash()
    }
}

#[cfg(test)]
impl Local {
    pub fn server(&self) -> &Server {
        self.seats.server.as_ref().unwrap()
    }

    pub fn wait_for_workers(&self) {
        self.controller.schedule.wait_for_loader();
        self.seats.server.iter().for_each(Server::wait_until_packed);
    }
}
