//! From a [`Launch`] to a [`Session`], without holding up the frame loop.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Instant, SystemTime};

use anyhow::{Result, anyhow};

use super::company::invitation;
use super::launch::{FightArgs, Launch};
use super::session::Session;
use super::world::World;
use crate::app::cli::USUAL_BOTS;
use crate::app::loading;
use crate::app::store::Store;
use crate::app::watch::Reloader;
use crate::assets::BunnyModel;
use crate::game::Setup;
use crate::level;
use crate::session::{Joining, Local, Plan, Playback, Seating, Simulation};

pub enum Starting {
    /// Since when it has been loading, if that is to be shown.
    Loading(Option<JoinHandle<Result<Session>>>, Option<Instant>),
    Joining(Box<Joining>, Box<Launch>),
}

impl Starting {
    /// `bunny` is the last game's, which saves loading it again for a retry.
    pub fn begin(launch: Launch, name: &str, store: &Store, bunny: Option<Arc<BunnyModel>>) -> Result<Self> {
        let name = if let Launch::Fight(FightArgs { name: Some(name), .. }) = &launch { name } else { name }
            .to_owned();
        if let Launch::Fight(FightArgs { join: Some(address), password, .. }) = &launch {
            return Ok(Self::Joining(
                Box::new(Joining::start(address, &name, password.as_deref())?),
                Box::new(launch),
            ));
        }
        let store = store.clone();
        let since = (!matches!(launch, Launch::Demo)).then(Instant::now);
        Ok(Self::Loading(
            Some(std::thread::spawn(move || load(launch, name, bunny)?.recorded(&store))),
            since,
        ))
    }

    pub fn poll(&mut self, store: &Store) -> Result<Option<Session>> {
        match self {
            Self::Loading(thread, _) => {
                let finished = thread.take_if(|thread| thread.is_finished());
                finished.map(|thread| thread.join().map_err(|_| anyhow!("loading crashed"))?).transpose()
            }
            Self::Joining(joining, launch) => joining
                .poll()?
                .map(|remote| {
                    Session::new((**launch).clone(), Simulation::Remote(Box::new(remote)), None)
                        .recorded(store)
                })
                .transpose(),
        }
    }

    /// What is going on, and how far along it is. A quick load is not worth a word.
    pub fn status(&self) -> Option<(String, f32)> {
        match self {
            Self::Loading(_, since) => {
                since.filter(|since| since.elapsed().as_millis() > 400).map(|_| ("Loading".to_owned(), 0.0))
            }
            Self::Joining(joining, _) => Some(joining.status()),
        }
    }
}

fn load(launch: Launch, name: String, bunny: Option<Arc<BunnyModel>>) -> Result<Session> {
    let bunny = match &launch {
        Launch::Replay(path) => {
            let simulation = Simulation::Replay(Box::new(Playback::open(path)?));
            return Ok(Session::new(launch, simulation, None));
        }
        Launch::Fight(_) | Launch::Explore(_) => None,
        _ if bunny.is_some() => bunny,
        Launch::Play(args) => Some(loading::bunny(&args.bunny)?),
        Launch::Demo => Some(loading::bunny(&Default::default())?),
    };
    local_game(launch, name, bunny)
}

fn local_game(launch: Launch, name: String, bunny: Option<Arc<BunnyModel>>) -> Result<Session> {
    let setup = Setup { mode: launch.mode(), seed: launch.seed(SystemTime::now()) };
    let loaded = level::load(loading::level_files(launch.level(), setup.mode));
    // A level with mistakes opens with them on screen, to be mended live. One that cannot be read does not.
    if loaded.level.bundle.main_bytes().is_empty() && loaded.problems.errors() > 0 {
        return Err(loaded.problems.into());
    }
    let shown = bunny.clone();
    let board = launch.board(&loaded.level, setup.seed);
    let prepare = move |level| World::new(loading::prepared(level, setup.mode), shown.as_ref());
    let reloader = Reloader::start(launch.level(), &loaded, prepare.clone());
    let problems = loaded.problems.list().to_vec();
    let world = prepare(loaded.level);

    let fight = if let Launch::Fight(args) = &launch { args.clone() } else { FightArgs::default() };
    let seating = if matches!(launch, Launch::Demo) { Seating::Autopilot } else { Seating::Person(name) };
    let plan = Plan {
        setup,
        seating,
        bots: fight.rules.bots.unwrap_or(USUAL_BOTS),
        skill: fight.rules.skill,
        bunny,
    };
    let mut local = Local::new(plan, world.loaded.clone());
    if let Some(address) = fight.host {
        local.host(address, fight.password.as_deref())?;
        log::info!("listening on {}", local.address().unwrap_or(address));
    }
    let invitation = local.address().map(invitation);
    let mut session = Session::new(launch, Simulation::Local(Box::new(local)), Some(world));
    session.show_problems(problems);
    session.reloader = reloader;
    session.board = board;
    session.invitation = invitation;
    Ok(session)
}
