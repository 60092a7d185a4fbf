//! A game whose rules run here, with its bots, its recordings and its server.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::config::{LocalConfig, LocalPlayer};
use super::names::{BOT_NAMES, free_name};
use super::recordings::Recordings;
use crate::assets::BunnyModel;
use crate::game::bots::{Bot, Skill};
use crate::game::{
    Buttons, Command, Event, Game, Interpolation, LoadedLevel, Membership, Mode, PlayerId, PlayerInfo,
    RULES_VERSION, Roster, STATE_HASH_VERSION, Setup, Snapshot,
};
use crate::net::{PeerEvent, Server};
use crate::protocol::{self, EnemyModel, Header, Step};
use crate::replay::Recorder;

pub struct Local {
    game: Game,
    setup: Setup,
    player: LocalPlayer,
    bots: Vec<Bot>,
    roster: Roster,
    bunny: Option<Arc<BunnyModel>>,
    previous: Snapshot,
    current: Snapshot,
    events: Vec<Event>,
    pub recordings: Recordings,
    server: Option<Server>,
}

impl Local {
    /// Loads the bunny, and starts to listen if the game is hosted. `name` is a human player's.
    pub fn new(config: &LocalConfig, name: &str, loaded: Arc<LoadedLevel>) -> Result<Self> {
        let LocalConfig { mode, player, bots, skill, .. } = *config;
        let setup = Setup { mode, seed: config.seed.value(SystemTime::now()) };
        let bunny = matches!(mode, Mode::Bunnyroids { .. }).then(|| config.bunny.load()).transpose()?;
        let hit_shape = || bunny.as_ref().expect("only Bunnyroids asks for it").hit_shape.clone();
        let mut game = Game::new(setup, loaded, hit_shape);
        let bot_ids = 1..=bots.min(mode.max_players() - 1);
        let mut bots: Vec<Bot> = bot_ids.clone().map(|id| Bot::new(id, skill, setup.seed)).collect();
        let name = match player {
            LocalPlayer::Human => Some(name),
            LocalPlayer::Autopilot => {
                // In Rocket Fighters, the skill is that of its opponents.
                let skill = if matches!(mode, Mode::Horde { .. }) { skill } else { Skill::Normal };
                bots.insert(0, Bot::new(0, skill, setup.seed));
                Some("Autopilot")
            }
            LocalPlayer::Nobody => None,
        };
        let mut roster = Roster::new();
        for (id, name) in name.map(|name| (0, name)).into_iter().chain(bot_ids.zip(BOT_NAMES)) {
            roster.insert(id, PlayerInfo { name: free_name(name, &roster), ping: None });
            game.join(id);
        }
        let mut local = Self {
            previous: game.snapshot(),
            current: game.snapshot(),
            events: Vec::new(),
            recordings: Recordings::default(),
            server: None,
            game,
            setup,
            player,
            bots,
            roster,
            bunny,
        };
        if let Some(host) = &config.host {
            local.host(host.address, host.password.as_deref())?;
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
            rules_version: Some(RULES_VERSION),
            state_hash_version: STATE_HASH_VERSION,
            players: self.roster.keys().copied().collect(),
        };
        let model = self.bunny.as_deref().map(|model| (EnemyModel::new(model), &*model.bundle));
        let start = ((&self.current).into(), &self.roster);
        self.recordings.start(Recorder::create(path, &header, &level.bundle, model, start)?);
        Ok(())
    }

    /// Lets others join. They are served by `step`, so a hosted game must not pause.
    pub(super) fn host(&mut self, address: SocketAddr, password: Option<&str>) -> Result<()> {
        let setup = protocol::Setup::new(self.setup).filter(protocol::Setup::is_multiplayer);
        let setup = setup.context("only Horde and Rocket Fighters can be hosted")?;
        // Finding spawn points can be slow, so do it now and not when a client joins.
        if !setup.is_lockstep() {
            self.loaded_level().spawns();
        }
        let level = &self.loaded_level().level.bundle;
        self.server = Some(Server::bind(address, password, setup, level, &self.roster)?);
        Ok(())
    }

    /// Where others can join, with the port that was actually bound.
    pub fn address(&self) -> Option<SocketAddr> {
        self.server.as_ref().map(Server::address)
    }

    pub fn step(&mut self, command: Command) -> Vec<Event> {
        let membership = self.update_membership();
        let commands = self.commands(command);
        // Dropping the older snapshot first saves one copy of a swarm.
        self.previous = std::mem::take(&mut self.current);
        self.events = self.game.step(&commands);
        self.current = self.game.snapshot();
        if self.server.is_some() || !self.recordings.is_empty() {
            self.send_and_record(membership, commands);
        }
        self.events.clone()
    }

    fn send_and_record(&mut self, membership: Vec<Membership>, commands: Vec<(PlayerId, Command)>) {
        let is_lockstep = self.game.horde().is_some();
        let state_hash =
            if is_lockstep || !self.recordings.is_empty() { self.game.state_hash() as u32 } else { 0 };
        let step = Step { membership, commands, state_hash };
        match &mut self.server {
            Some(server) if is_lockstep => server.send_step(&self.game, &step, &mut self.roster),
            Some(server) => {
                let (snapshot, events) = protocol::quantise_tick(&self.current, &self.events);
                server.send(&snapshot, &events, &mut self.roster, |id| self.game.fighter(id).map(Into::into));
            }
            None => {}
        }
        self.recordings.add(&self.current, &self.events, &self.roster, Some(&step));
    }

    fn update_membership(&mut self) -> Vec<Membership> {
        let events = self.server.as_mut().map(Server::receive).unwrap_or_default();
        let changes = events.into_iter().map(|event| match event {
            PeerEvent::Joined(id, name) => {
                let name = free_name(&name, &self.roster);
                log::info!("{name} joined");
                self.roster.insert(id, PlayerInfo { name, ping: Some(0) });
                self.game.join(id);
                Membership::Joined(id)
            }
            PeerEvent::Left(id, reason) => {
                let PlayerInfo { name, .. } = self.roster.remove(&id).unwrap_or_default();
                log::info!("{name} {reason}");
                self.game.leave(id);
                Membership::Left(id)
            }
        });
        changes.collect()
    }

    fn commands(&mut self, own: Command) -> Vec<(PlayerId, Command)> {
        let mut commands = Vec::from_iter((self.player == LocalPlayer::Human).then_some((0, own)));
        for bot in &mut self.bots {
            let command = bot.think(&self.current, &self.events, self.game.loaded_level());
            // The autopilot does not decide whether to play on.
            commands.push((
                bot.id,
                command.pressing(Buttons::CONTINUE, bot.id == 0 && own.holds(Buttons::CONTINUE)),
            ));
        }
        if let Some(server) = &mut self.server {
            commands.extend(server.commands(&self.current));
        }
        commands
    }

    /// A host keeps the level that it has if the new one is too large to send.
    pub fn reload(&mut self, loaded: Arc<LoadedLevel>) -> Result<()> {
        if let Some(server) = &mut self.server {
            server.reload(&loaded.level.bundle).context("the old level stays")?;
        }
        self.recordings.reload(&loaded.level.bundle);
        self.game.reload(loaded);
        self.bots.iter_mut().for_each(Bot::clear_paths);
        self.current = self.game.snapshot();
        Ok(())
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
        &self.roster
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
        self.server.as_ref().unwrap()
    }
}
