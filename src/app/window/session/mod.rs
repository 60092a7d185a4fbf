//! One game in the window: its simulation, its clock, and the view of it.

mod keeping;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::company::visits;
use super::launch::{FightArgs, Launch};
use super::viewer::Viewer;
use super::world::World;
use crate::app::clock::Clock;
use crate::app::input::Input;
use crate::app::store::Settings;
use crate::app::watch::Reloader;
use crate::assets::Problem;
use crate::audio::{Audio, Listener};
use crate::game::bunnyroids::Tally;
use crate::game::{ModeView, Outcome, PlayerId, Roster};
use crate::session::Simulation;
use crate::view::maker::Tools;
use crate::view::{View, ViewContext, Viewpoint};

pub struct Session {
    pub launch: Launch,
    pub simulation: Simulation,
    pub world: World,
    pub view: View,
    pub tools: Tools,
    /// Present for a replay.
    pub viewer: Option<Viewer>,
    pub problems: Vec<Problem>,
    /// When the save was made that is about to be shown.
    pub saved_at: Option<Instant>,
    /// How long the game has been won or lost.
    pub over_for: Duration,
    /// The high-score board that it counts for, until its score is saved.
    pub board: Option<String>,
    /// How long it has been running here.
    pub age: Duration,
    /// Tells a host where friends can join.
    pub invitation: Option<String>,
    /// Who was in the game when the player was last told.
    announced: Roster,
    clock: Clock,
    /// Finds the routes that the maker has asked to see.
    surveyor: Option<JoinHandle<()>>,
    pub reloader: Option<Reloader<World>>,
    /// The recording that is always made.
    recording: Option<PathBuf>,
    /// What has gone wrong and been logged since the player was last told.
    troubles: Vec<String>,
}

impl Session {
    pub fn new(launch: Launch, simulation: Simulation, world: Option<World>) -> Self {
        Self {
            world: world.unwrap_or_else(|| World::of(&simulation)),
            view: View::default(),
            tools: Tools::default(),
            viewer: if let Simulation::Replay(replay) = &simulation {
                Some(Viewer::new(replay))
            } else {
                None
            },
            problems: Vec::new(),
            saved_at: None,
            over_for: Duration::ZERO,
            invitation: None,
            announced: simulation.roster().clone(),
            clock: Clock::default(),
            surveyor: None,
            reloader: None,
            recording: None,
            board: None,
            age: Duration::ZERO,
            troubles: Vec::new(),
            launch,
            simulation,
        }
    }

    pub fn show_problems(&mut self, problems: Vec<Problem>) {
        for problem in &problems {
            log::warn!("{problem}");
        }
        self.problems = problems;
    }

    fn note_trouble(&mut self, trouble: String) {
        log::warn!("{trouble}");
        self.troubles.push(trouble);
    }

    pub fn take_troubles(&mut self) -> Vec<String> {
        self.troubles.extend(self.simulation.take_recording_failure());
        std::mem::take(&mut self.troubles)
    }

    /// Whether time may stop: nobody else is in the game.
    pub fn is_solo(&self) -> bool {
        !matches!(
            &self.launch,
            Launch::Demo | Launch::Fight(FightArgs { host: Some(_), .. } | FightArgs { join: Some(_), .. })
        )
    }

    pub fn outcome(&self) -> Outcome {
        self.simulation.moment(1.0).current.outcome
    }

    pub fn tally(&self) -> Option<Tally> {
        if let ModeView::Bunnyroids(wave) = &self.simulation.moment(1.0).current.mode {
            Some(wave.tally)
        } else {
            None
        }
    }

    pub fn watched(&self) -> Option<PlayerId> {
        self.viewer.as_ref().map_or(self.simulation.me(), |viewer| viewer.followed)
    }

    /// Runs the ticks that are due.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        input: &mut Input,
        audio: &mut Audio,
        settings: &Settings,
    ) -> Result<()> {
        let speed =
            self.viewer.as_mut().map_or(1.0, |viewer| viewer.advance(elapsed, input, &self.simulation));
        self.age += elapsed;
        let volume =
            if matches!(self.launch, Launch::Demo) { 0.0 } else { f32::from(settings.volume) / 100.0 };
        for _ in 0..self.clock.due_ticks(elapsed, speed) {
            let events = self.simulation.step(input.take_command())?;
            self.view.observe(self.simulation.moment(1.0), &events, self.watched());
            input.aim = self.simulation.aim_after(&events).unwrap_or(input.aim);
            audio.play(&events, &self.listener(&self.context(input, settings, false), volume));
        }
        self.over_for =
            if self.outcome() == Outcome::Playing { Duration::ZERO } else { self.over_for + elapsed };
        Ok(())
    }

    fn listener(&self, context: &ViewContext, volume: f32) -> Listener {
        let (camera, player) = (self.view.camera(context), self.watched());
        let snapshot = context.moment.current;
        let me = player.and_then(|id| snapshot.player(id));
        let is_trailing =
            me.is_some_and(|me| snapshot.players.iter().any(|other| other.score.frags > me.score.frags));
        Listener { position: camera.eye, aim: camera.aim, player, is_trailing, volume }
    }

    /// Who has joined or left the game since this was last asked.
    pub fn take_visits(&mut self) -> Vec<String> {
        let roster = self.simulation.roster();
        let visits = if self.is_solo() { Vec::new() } else { visits(&self.announced, roster) };
        if !visits.is_empty() {
            self.announced = roster.clone();
        }
        visits
    }

    /// Takes in a save of the level, or a new level that a server or a replay has brought.
    pub fn follow_level(&mut self) {
        while let Some(reload) = self.reloader.as_ref().and_then(Reloader::poll) {
            self.show_problems(reload.problems);
            if let (Some(world), Simulation::Local(local)) = (reload.world, &mut self.simulation) {
                match local.reload(world.loaded.clone()) {
                    Ok(()) => (self.world, self.saved_at) = (world, Some(reload.saved_at)),
                    Err(error) => self.note_trouble(format!("{error:#}")),
                }
            }
        }
        if !Arc::ptr_eq(&self.world.loaded, self.simulation.loaded_level()) {
            self.world = World::of(&self.simulation);
        }
        let lacks_routes = self.tools.routes && self.world.loaded.navigation_if_built().is_none();
        if lacks_routes && self.surveyor.as_ref().is_none_or(JoinHandle::is_finished) {
            let loaded = self.world.loaded.clone();
            self.surveyor = Some(std::thread::spawn(move || _ = loaded.navigation()));
        }
    }

    /// What the view remembers belongs to the time that is left behind.
    pub fn seek(&mut self, tick: u32) {
        if let Simulation::Replay(replay) = &mut self.simulation {
            replay.seek(tick);
            self.view = View::default();
        }
    }

    pub fn context<'a>(&'a self, input: &Input, settings: &Settings, has_shadows: bool) -> ViewContext<'a> {
        let is_driven = !matches!(self.launch, Launch::Demo) && self.outcome() != Outcome::Lost;
        let own = Viewpoint::Player {
            id: self.simulation.me().unwrap_or_default(),
            aim: is_driven.then_some(input.aim),
        };
        ViewContext {
            moment: self.simulation.moment(self.clock.blend()),
            level: &self.world.loaded.level,
            roster: self.simulation.roster(),
            viewpoint: self.viewer.as_ref().map_or(own, |viewer| viewer.viewpoint(input)),
            field_of_view: f32::from(settings.field_of_view).to_radians(),
            has_sun_shadows: has_shadows && self.world.scene.toward_sun.is_some(),
            is_calm: settings.calm,
        }
    }
}
