//! One game in the window: its simulation, its clock, and the view of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::launch::{FightArgs, Launch, PlayArgs};
use super::viewer::Viewer;
use crate::app::clock::Clock;
use crate::app::input::Input;
use crate::app::simulation::Simulation;
use crate::app::store::{Score, Settings, Store};
use crate::app::watch::Reloader;
use crate::assets::{BunnyModel, Problem};
use crate::audio::{Audio, Listener};
use crate::game::bunnyroids::Tally;
use crate::game::{Mode, ModeView, Outcome, PlayerId, Stage};
use crate::scene::StaticScene;
use crate::view::maker::Tools;
use crate::view::{Sight, View, Viewpoint, static_scene};

/// A level as the rules and the renderer each need it.
pub struct World {
    pub stage: Arc<Stage>,
    pub scene: Arc<StaticScene>,
}

impl World {
    pub fn new(stage: Arc<Stage>, bunny: Option<&Arc<BunnyModel>>) -> Self {
        Self { scene: Arc::new(static_scene(&stage.level, bunny.map(Arc::as_ref))), stage }
    }

    fn of(simulation: &Simulation) -> Self {
        Self::new(simulation.stage().clone(), simulation.bunny())
    }
}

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
    clock: Clock,
    reloader: Option<Reloader<World>>,
    /// The recording that is always made.
    recording: Option<PathBuf>,
    /// What has gone wrong since the player was last told.
    troubles: Vec<String>,
}

impl Session {
    pub fn new(launch: Launch, simulation: Simulation, world: Option<World>) -> Self {
        Self {
            world: world.unwrap_or_else(|| World::of(&simulation)),
            view: View::default(),
            tools: Tools::default(),
            viewer: matches!(launch, Launch::Replay(_)).then(|| Viewer::new(&simulation)),
            problems: Vec::new(),
            saved_at: None,
            over_for: Duration::ZERO,
            clock: Clock::default(),
            reloader: None,
            recording: None,
            board: None,
            age: Duration::ZERO,
            troubles: Vec::new(),
            launch,
            simulation,
        }
    }

    pub fn watch(&mut self, reloader: Option<Reloader<World>>, problems: Vec<Problem>) {
        problems.iter().for_each(|problem| log::warn!("{problem}"));
        (self.reloader, self.problems) = (reloader, problems);
    }

    /// A recording that was asked for has to start; the one that is always made need not.
    pub fn recorded(mut self, store: &Store) -> Result<Self> {
        if let Launch::Play(PlayArgs { record: Some(path), .. })
        | Launch::Fight(FightArgs { record: Some(path), .. }) = &self.launch
        {
            self.simulation.record(path)?;
        }
        if !matches!(
            (&self.launch, self.launch.mode()),
            (Launch::Demo | Launch::Replay(_), _) | (_, Mode::Bunnyroids { swarm: Some(_) })
        ) {
            let started = store
                .next_replay()
                .map_err(Into::into)
                .and_then(|path| self.simulation.record(&path).map(|()| path));
            self.recording = started
                .inspect_err(|error| {
                    self.troubles.push(format!("this game is not being recorded: {error:#}"))
                })
                .ok();
        }
        Ok(self)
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
            let camera = self.view.camera(&self.sight(input, settings, false));
            let (player, snapshot) = (self.watched(), self.simulation.moment(1.0).current);
            let me = player.and_then(|id| snapshot.player(id));
            let is_trailing =
                me.is_some_and(|me| snapshot.players.iter().any(|other| other.score.frags > me.score.frags));
            audio.play(
                &events,
                &Listener { position: camera.eye, aim: camera.aim, player, is_trailing, volume },
            );
        }
        self.over_for =
            if self.outcome() == Outcome::Playing { Duration::ZERO } else { self.over_for + elapsed };
        Ok(())
    }

    /// Takes in a save of the level, or a new level that a server or a replay has brought. Returns what
    /// the player should be told.
    pub fn reload(&mut self) -> Vec<String> {
        while let Some(reload) = self.reloader.as_ref().and_then(Reloader::poll) {
            reload.problems.iter().for_each(|problem| log::warn!("{problem}"));
            self.problems = reload.problems;
            if let (Some(world), Simulation::Local(local)) = (reload.world, &mut self.simulation) {
                local.reload(world.stage.clone());
                if !Arc::ptr_eq(local.stage(), &world.stage) {
                    self.troubles
                        .push("the saved level is too large to send, so the old one stays".to_owned());
                    continue;
                }
                (self.world, self.saved_at) = (world, Some(reload.saved_at));
            }
        }
        if !Arc::ptr_eq(&self.world.stage, self.simulation.stage()) {
            self.world = World::of(&self.simulation);
        }
        std::mem::take(&mut self.troubles)
    }

    /// What the view remembers belongs to the time that is left behind.
    pub fn seek(&mut self, tick: u32) {
        if let Simulation::Replay(replay) = &mut self.simulation {
            replay.seek(tick);
            self.view = View::default();
        }
    }

    pub fn sight<'a>(&'a self, input: &Input, settings: &Settings, has_shadows: bool) -> Sight<'a> {
        let is_driven = !matches!(self.launch, Launch::Demo) && self.outcome() != Outcome::Lost;
        let own = Viewpoint::Player {
            id: self.simulation.me().unwrap_or_default(),
            aim: is_driven.then_some(input.aim),
        };
        Sight {
            moment: self.simulation.moment(self.clock.blend()),
            level: &self.world.stage.level,
            roster: self.simulation.roster(),
            viewpoint: self.viewer.as_ref().map_or(own, |viewer| viewer.viewpoint(input)),
            field_of_view: f32::from(settings.field_of_view).to_radians(),
            has_sun_shadows: has_shadows && self.world.scene.toward_sun.is_some(),
            is_calm: settings.calm,
        }
    }

    /// Ends the recording and saves the score, once. Returns its place on its board.
    pub fn settle(&mut self, store: &Store, name: &str) -> Result<Option<usize>, String> {
        let is_recorded = self.simulation.finish_recordings();
        let scored = self.board.take().zip(self.tally().filter(|tally| tally.score > 0));
        let replay = self.recording.as_deref().filter(|_| is_recorded);
        scored
            .map(|(board, tally)| store.add_score(&Score::new(&board, name, tally.score, tally.wave), replay))
            .transpose()
    }
}
