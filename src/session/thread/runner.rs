//! The simulation thread's loop: take requests, run the tick that is due, publish its state.

use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::messages::{
    Cause, FinalState, FrameInput, LevelChange, Notice, Request, Spawn, TickOutput, Updates,
};
use crate::assets::OutsideFiles;
use crate::game::{Command, LoadedLevel, TICK};
use crate::session::clock::Clock;
use crate::session::running::Session;
use crate::session::{Local, Remote, Simulation};

/// A window that sends no input for this long has stalled, and its player cannot see. A solo game then
/// pauses. In a networked one, the player stands still.
const INPUT_TIMEOUT: Duration = Duration::from_millis(500);
/// Between ticks it looks for a request or a save this often.
const MAX_SLEEP: Duration = Duration::from_millis(3);
/// A guest enters the game after this many frames. The first may take seconds, while pipelines are compiled.
const FRAMES_TO_SHOW: u32 = 3;

pub struct Runner {
    session: Session,
    is_networked: bool,
    has_failed: bool,
    /// Whether the session has become its host's next game.
    has_moved_on: bool,
    frames: u32,
    clock: Clock,
    /// The latest, with the presses of every frame since the last tick, and when it came.
    input: Option<(FrameInput, Instant)>,
    /// How many ticks are still to run, even in a pause, for a [`Request::Press`].
    forced_ticks: u8,
    spawn: Spawn,
    /// The level of the last state, and who is told of the next.
    level: Arc<LoadedLevel>,
    level_changes: Sender<LevelChange>,
    /// Only the latest counts, because a seek may load a level, and dragging sends one each frame.
    pending_seek: Option<u32>,
    tick_cost: Duration,
    /// Added to the cost of every tick, to see how the game behaves under load.
    pub tick_delay: Duration,
    /// Locked only to move states in or out, so neither thread can stall the other.
    pub updates: Arc<Mutex<Updates>>,
}

impl Runner {
    pub fn new(
        session: Session,
        is_networked: bool,
        level_changes: Sender<LevelChange>,
        now: Instant,
    ) -> Self {
        Self {
            level: session.simulation.loaded_level().clone(),
            session,
            is_networked,
            has_failed: false,
            has_moved_on: false,
            frames: 0,
            clock: Clock::new(now),
            input: None,
            forced_ticks: 0,
            spawn: Spawn::default(),
            level_changes,
            pending_seek: None,
            tick_cost: Duration::ZERO,
            tick_delay: Duration::ZERO,
            updates: Arc::default(),
        }
    }

    /// Returns when the sender of `requests` is dropped.
    pub fn run(mut self, requests: Receiver<Request>) {
        while !self.has_moved_on {
            let now = Instant::now();
            match requests.try_recv() {
                Ok(request) => self.handle(request, now),
                Err(TryRecvError::Disconnected) => return,
                // Not `recv_timeout`, which on Windows wakes only every 15.6 ms.
                Err(TryRecvError::Empty) if !self.advance(now) => {
                    std::thread::sleep(self.clock.time_to_next_tick(self.speed(now)).min(MAX_SLEEP));
                }
                Err(TryRecvError::Empty) => {}
            }
        }
        let next = Notice::NextGame(Box::new(Session::new(self.session.simulation)));
        self.updates.lock().unwrap_or_else(PoisonError::into_inner).notices.push(next);
        // An end before the sender's would be taken for a crash.
        requests.iter().for_each(drop);
    }

    pub fn handle(&mut self, request: Request, now: Instant) {
        match request {
            Request::Input(input) => {
                let pressed = input.pressed.merged(self.take_presses());
                self.input = Some((FrameInput { pressed, ..input }, now));
                self.frames = self.frames.saturating_add(1);
            }
            Request::Press(buttons) => {
                let (input, _) = self.input.get_or_insert((FrameInput::default(), now));
                input.pressed = input.pressed.pressing(buttons, true);
                self.forced_ticks = 2;
            }
            Request::Say(line) => self.session.simulation.say(&line),
            Request::Equip(loadout) => self.session.simulation.equip(loadout),
            Request::Command(command) => {
                if let Some(local) = self.session.simulation.local_mut() {
                    local.execute(command);
                }
            }
            Request::Saved(at) => self.session.saved(at),
            Request::Allow(files) => self.session.allow(&files),
            Request::Seek(tick) => self.pending_seek = Some(tick),
            Request::HandOverLevel(reply) => _ = reply.send(self.session.hand_over_level()),
            Request::HandOverParty(reply) => {
                if let Some(party) = self.session.simulation.local_mut().and_then(Local::take_party) {
                    let _ = reply.send(party);
                }
            }
            Request::Finish(reply) => {
                let simulation = &mut self.session.simulation;
                let is_recorded = simulation.finish_recordings();
                let snapshot = simulation.interpolation(1.0).current.clone();
                self.report_warning();
                let _ = reply.send(FinalState { snapshot, is_recorded });
            }
        }
    }

    /// Applies a save of the level or a seek, and runs one tick if one is due. Says whether one was.
    pub fn advance(&mut self, now: Instant) -> bool {
        self.apply_save(now);
        if let (Some(tick), Simulation::Replay(replay)) =
            (self.pending_seek.take(), &mut self.session.simulation)
        {
            replay.seek(tick);
            self.publish(Cause::Jump, now);
        }
        let is_due = self.clock.take_tick(now, self.speed(now));
        if is_due {
            self.tick(now);
        }
        if let Some(files) = self.session.take_withheld() {
            self.updates().notices.push(Notice::Withheld(files));
        }
        is_due
    }

    fn tick(&mut self, now: Instant) {
        let (started, command) = (Instant::now(), self.take_command(now));
        std::thread::sleep(self.tick_delay);
        if let Some(remote) = self.session.simulation.remote_mut() {
            remote.is_shown = self.frames >= FRAMES_TO_SHOW;
        }
        let result = self.session.simulation.step(command);
        self.has_moved_on = self.session.simulation.remote_mut().is_some_and(Remote::take_next_game);
        match result {
            Ok(_) if self.has_moved_on => return,
            Ok(events) => {
                if let Some(aim) = self.session.simulation.aim_after(&events) {
                    self.spawn = Spawn { count: self.spawn.count + 1, aim };
                }
                self.tick_cost = started.elapsed();
                log::trace!("a tick took {:.2} ms", self.tick_cost.as_secs_f32() * 1e3);
                self.publish(Cause::Tick(events), now + self.tick_cost);
            }
            Err(error) => {
                self.has_failed = true;
                self.updates().notices.push(Notice::Failed(error));
            }
        }
        self.forced_ticks = self.forced_ticks.saturating_sub(1);
        let chat = self.session.simulation.take_chat();
        self.updates().add_chat(chat);
        self.report_warning();
    }

    fn live_input(&self, now: Instant) -> Option<FrameInput> {
        self.input.filter(|&(_, received)| now - received < INPUT_TIMEOUT).map(|(input, _)| input)
    }

    fn speed(&self, now: Instant) -> f32 {
        match self.live_input(now) {
            _ if self.has_failed => 0.0,
            _ if self.is_networked || self.forced_ticks > 0 => 1.0,
            input => input.map_or(0.0, |input| input.speed),
        }
    }

    fn take_presses(&mut self) -> Command {
        self.input.as_mut().map(|(input, _)| std::mem::take(&mut input.pressed)).unwrap_or_default()
    }

    fn take_command(&mut self, now: Instant) -> Command {
        let aim = match self.input {
            Some((input, _)) if input.spawns_seen == self.spawn.count => input.held.aim(),
            _ => self.spawn.aim,
        };
        let held = self.live_input(now).unwrap_or_default().held;
        Command::aiming(aim).merged(held).merged(self.take_presses())
    }

    fn apply_save(&mut self, now: Instant) {
        let Some(save) = self.session.apply_save() else { return };
        self.updates().notices.push(Notice::Problems(save.problems));
        match save.applied {
            Ok(None) => {}
            Ok(saved_at) => {
                self.report_level(saved_at);
                self.publish(Cause::Reload, now);
            }
            Err(error) => {
                log::warn!("{error:#}");
                // A save that lacks consent gets a dialog instead.
                if !error.is::<OutsideFiles>() {
                    self.updates().notices.push(Notice::Warning(format!("{error:#}")));
                }
            }
        }
    }

    fn report_warning(&mut self) {
        if let Some(warning) = self.session.simulation.take_warning() {
            self.updates().notices.push(Notice::Warning(warning));
        }
    }

    /// The state before the first tick. It also turns the player the way that they start.
    pub fn first_state(&mut self, now: Instant) -> TickOutput {
        let simulation = &self.session.simulation;
        let player = simulation.me().and_then(|id| simulation.interpolation(1.0).current.player(id));
        self.spawn.aim = player.map_or(simulation.loaded_level().level.starts[0].aim, |player| player.aim);
        self.state(Cause::Jump, now)
    }

    fn state(&mut self, cause: Cause, now: Instant) -> TickOutput {
        let hosting = self.session.simulation.local_mut().and_then(Local::host_status);
        let simulation = &self.session.simulation;
        let end = simulation.interpolation(1.0);
        let is_tick = matches!(cause, Cause::Tick(_));
        TickOutput {
            cause,
            previous: end.previous.clone(),
            current: end.current.clone(),
            blend: [if is_tick { simulation.interpolation(0.0).blend } else { end.blend }, end.blend],
            published: now,
            // Slow ticks are drawn in slow motion, not in jerks.
            duration: Duration::from_secs_f32((TICK / self.speed(now)).min(1.0)).max(self.tick_cost),
            tick_cost: simulation.tick_cost(self.tick_cost),
            roster: simulation.roster().clone(),
            lobby: simulation.lobby(),
            plan: simulation.local().map(|local| local.plan().clone()),
            hosting,
            interruption: simulation.remote().and_then(Remote::interruption),
            level: simulation.loaded_level().clone(),
            spawn: self.spawn,
            playhead: if let Simulation::Replay(replay) = simulation { replay.position() } else { 0 },
        }
    }

    fn report_level(&mut self, saved_at: Option<Instant>) {
        let level = self.session.simulation.loaded_level();
        if !Arc::ptr_eq(&self.level, level) {
            self.level = level.clone();
            let _ = self.level_changes.send(LevelChange { level: level.clone(), saved_at });
        }
    }

    fn publish(&mut self, cause: Cause, now: Instant) {
        self.report_level(None);
        let state = self.state(cause, now);
        self.updates().push(state);
    }

    fn updates(&self) -> MutexGuard<'_, Updates> {
        self.updates.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
