//! The main thread's side of a running game: it sends input to the simulation thread, and turns the states
//! that come back into pictures and sound.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::card_pause::CardPause;
use super::feats::FeatTracker;
use super::input_router::InputRouter;
use super::level_scene::{BuiltScene, LevelScene};
use super::lobby::{Invitation, roster_changes};
use super::replay_controls::ReplayControls;
use super::results::{Results, result_delay, result_page};
use super::screen::Transition;
use super::spectator::Spectator;
use super::user_data::UserData;
use crate::assets::{Consent, OutsideFiles, Problem};
use crate::audio::{Ambience, Audio, Listener, captions};
use crate::game::{Buttons, Loadout, Mark, Mode, Outcome, PlayerId, Side};
use crate::geom::Aim;
use crate::input::{Action, Input};
use crate::irradiance::VolumeCache;
use crate::render::SceneLoader;
use crate::scene::{Camera, Frame};
use crate::session::{
    Cause, FinalState, FrameInput, GameConfig, InviteStatus, Notice, OpenedLevel, Predecessor, Request,
    Session, Simulation, SimulationThread, TickOutput,
};
use crate::storage::{Settings, Storage};
use crate::ui::{Career, Chat, GameStatus, Notices, Page, game_hints, labelled_hud, paint_overlay};
use crate::view::debug_draw::{self, DebugDraw};
use crate::view::hud::{Captions, Highlight, HudOptions};
use crate::view::{Cast, View, ViewContext, Viewpoint, aim_target, mark_ahead};

/// Sounds older than this are dropped, so that a stalled window does not play them all at once.
const MAX_SOUND_DELAY: Duration = Duration::from_millis(300);
const DEMO_RESTART_DELAY: Duration = Duration::from_secs(2);

/// What a game leaves to the next on the same level.
pub struct Handover {
    pub level: Receiver<OpenedLevel>,
    pub problems: Vec<Problem>,
    pub scene: BuiltScene,
}

pub struct ActiveGame {
    pub config: GameConfig,
    /// `None` for a replay.
    pub mode: Option<Mode>,
    /// The score to beat.
    best: Option<u32>,
    /// The path that its automatic recording began with.
    pub recording: Option<PathBuf>,
    /// The files for want of whose consent it is not being recorded.
    pub unrecorded: Option<OutsideFiles>,
    /// The files that a new level would send to the guests, until the host has been asked.
    pub withheld: Option<OutsideFiles>,
    /// The game that the host has moved on to, until it is shown.
    pub next_game: Option<Box<Session>>,
    pub view: View,
    pub level: LevelScene,
    /// The newest state from the simulation thread.
    pub state: TickOutput,
    simulation: SimulationThread,
    me: Option<PlayerId>,
    captions: Captions,
    debug_draw: DebugDraw,
    replay: Option<ReplayControls>,
    /// In a replay, and while the player sits out a match.
    spectator: Option<Spectator>,
    problems: Vec<Problem>,
    invitation: Option<Invitation>,
    has_begun: bool,
    teaches: bool,
    frames: u64,
    age: Duration,
    over_for: Duration,
    /// `None` once the results have been saved.
    results: Option<Results>,
    rank: Arc<OnceLock<usize>>,
    feats: FeatTracker,
    card_pause: CardPause,
    /// What was last sent for the next run with friends.
    next_loadout: Option<Loadout>,
}

impl ActiveGame {
    /// Builds the scene, so call it on a worker. Also returns warnings, such as that it cannot be recorded.
    pub fn new(
        config: GameConfig,
        mut session: Session,
        scene: Option<BuiltScene>,
        storage: &Storage,
        loader: SceneLoader,
    ) -> Result<(Self, Vec<String>)> {
        let (results, recording) = Results::start(&config, &mut session, storage);
        let (best, mut warnings) = results.best(storage);
        let unrecorded = recording.as_ref().err().and_then(|error| error.downcast_ref().cloned());
        warnings.extend(recording.err().map(|error| recording_warning(&error)));
        let (me, mode, bunny) =
            (session.simulation.me(), session.simulation.mode(), session.simulation.bunny().cloned());
        let (replay, spectator) = match &session.simulation {
            Simulation::Replay(it) => (
                Some(ReplayControls::new(it)),
                Some(Spectator::new(it.default_followed(), it.loaded_level())),
            ),
            _ => (None, None),
        };
        let address = session.address().inspect(|address| log::info!("listening on {address}"));
        let problems = logged(std::mem::take(&mut session.problems));
        // A networked game has to be served while its scene is built.
        let (on_level_change, level_changes) = channel();
        let (simulation, state) = SimulationThread::spawn(session, config.is_networked(), on_level_change)?;
        let cast = Cast::new(bunny.as_ref(), &state.current);
        let game = Self {
            level: LevelScene::new(
                state.level.clone(),
                scene,
                level_changes,
                cast,
                (loader, VolumeCache { folder: storage.cache.clone() }),
            )?,
            view: View::default(),
            captions: Captions::default(),
            debug_draw: DebugDraw::default(),
            invitation: state.hosting.as_deref().map(|hosting| Invitation::new(address, Some(hosting))),
            has_begun: false,
            teaches: false,
            frames: 0,
            age: Duration::ZERO,
            over_for: Duration::ZERO,
            recording: results.replay(),
            results: Some(results),
            unrecorded,
            withheld: None,
            next_game: None,
            rank: Arc::default(),
            feats: FeatTracker::new(&config, mode, me),
            card_pause: CardPause::default(),
            next_loadout: None,
            config,
            mode,
            best,
            state,
            simulation,
            me,
            replay,
            spectator,
            problems,
        };
        Ok((game, warnings))
    }

    /// Processes everything that the simulation has published since the last frame. An error ends the game.
    pub fn receive(
        &mut self,
        aim: &mut Aim,
        user: &mut UserData,
        audio: &mut Audio,
        notices: &mut Notices,
        chat: &mut Chat,
    ) -> Result<()> {
        let updates = self.simulation.poll();
        updates.chat.into_iter().for_each(|line| chat.add(line));
        for state in updates.states {
            if state.spawn.count != self.state.spawn.count {
                *aim = state.spawn.aim;
            }
            if self.config.is_networked()
                && let changes @ [_, ..] = &roster_changes(&self.state.roster, &state.roster)[..]
            {
                notices.info(&changes.join(", "));
            }
            if let Some(invitation) = &mut self.invitation {
                invitation.update(state.hosting.as_deref());
            }
            self.print_new_invite(&state);
            self.state = state;
            if self
                .results
                .as_mut()
                .is_some_and(|results| results.forfeit_if_changed(&self.state.level.level))
            {
                self.best = None;
                notices.alert(
                    "The level or a mod has changed, so this game is not scored. Restart to score again.",
                );
            }
            if !self.is_in_lobby() {
                self.feats.observe(&self.state.current, &self.state.level.level.rules, user, notices);
            }
            self.observe(*aim, user, audio);
        }
        if self.config.is_networked() && (self.state.current.is_over() || self.is_in_lobby()) {
            self.equip_next_run(user);
        }
        self.update_tutorial(&mut user.settings);
        if let Err(error) = self.level.swap_in_newest() {
            notices.warn(&format!("The picture stays as it was: {error:#}"));
        }
        if self.debug_draw.routes {
            self.level.request_navigation();
        }
        for notice in updates.notices {
            match notice {
                Notice::Problems(problems) => self.problems = logged(problems),
                Notice::Warning(warning) => notices.alert(&warning),
                Notice::Withheld(files) => self.withheld = Some(files),
                Notice::NextGame(session) => self.next_game = Some(session),
                Notice::Failed(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// For whoever started the game with `--invite`. It is not logged, because it is a secret.
    fn print_new_invite(&self, next: &TickOutput) {
        let invite = |state: &TickOutput| state.hosting.as_ref()?.invite.clone();
        if self.config.local().and_then(|local| local.host.as_ref()).is_some_and(|host| host.invites)
            && invite(next) != invite(&self.state)
            && let Some(InviteStatus::Open { code, .. }) = invite(next)
        {
            let _ = writeln!(std::io::stderr(), "invite {code}");
        }
    }

    pub fn is_in_lobby(&self) -> bool {
        self.state.lobby.gathering.is_some()
    }

    /// `None` unless this game is hosted here.
    pub fn as_predecessor(&self) -> Option<Predecessor> {
        self.state.hosting.is_some().then(|| self.simulation.as_predecessor())
    }

    fn observe(&mut self, aim: Aim, user: &UserData, audio: &mut Audio) {
        if self.config.is_networked()
            && let Some(run) = self.results.as_mut().and_then(|it| it.split_off_run(&self.state.current))
        {
            self.rank = Arc::default();
            self.save_score(run, None, user);
        }
        let (snapshot, is_spectating) = (&self.state.current, self.status().is_spectating());
        match &mut self.replay {
            Some(replay) => replay.status.position = self.state.playhead,
            None if is_spectating => {
                let first = snapshot.players.first().map(|player| player.id);
                self.spectator.get_or_insert_with(|| Spectator::new(first, &self.state.level));
            }
            None => self.spectator = None,
        }
        self.spectator.iter_mut().for_each(|spectator| spectator.observe(snapshot));
        if let Some(results) = &mut self.results {
            results.observe(&self.state.current, user);
        }
        match &self.state.cause {
            Cause::Tick(events) => {
                let level = &self.state.level.level;
                self.view.observe(self.state.tick_end(), events, self.watched(), &level.rules);
                if !self.config.is_demo() && self.state.published.elapsed() < MAX_SOUND_DELAY {
                    let listener = self.listener(aim, &user.settings);
                    audio.play(events, snapshot, level, &listener);
                    self.captions.observe(captions(events, snapshot, level, &listener));
                }
            }
            Cause::Jump => self.view = View::default(),
            Cause::Reload => {}
        }
    }

    /// Call it once a frame. A networked game cannot pause.
    pub fn send_input(&mut self, input: &mut Input, elapsed: Duration, is_paused: bool) {
        let (held, pressed) = input.take_commands();
        // The first frame may block on the scene's upload, so a solo game stays paused until it is done.
        let is_first_frame = !std::mem::replace(&mut self.has_begun, true);
        let is_running = !(is_paused || is_first_frame) || self.config.is_networked();
        let speed = self.replay.as_ref().map_or(self.card_pause.speed(), ReplayControls::speed);
        let speed = if is_running { speed } else { 0.0 };
        let spawns_seen = self.state.spawn.count;
        self.simulation.send(Request::Input(FrameInput { held, pressed, spawns_seen, speed }));
        if let Some(spectator) = &mut self.spectator {
            spectator.fly(held.merged(pressed), elapsed, &self.state.level.level.rules.movement);
        }
        if is_running && !self.is_in_lobby() {
            (self.frames, self.age) = (self.frames + 1, self.age + elapsed);
            self.results.iter_mut().for_each(|results| results.count_frame(elapsed));
            let is_over = self.state.current.outcome != Outcome::Playing;
            self.over_for = if is_over { self.over_for + elapsed } else { Duration::ZERO };
        }
    }

    pub fn send(&self, request: Request) {
        self.simulation.send(request);
    }

    /// Call it once a frame. Returns whether the game should now wait for a card to be chosen.
    pub fn waits_for_card(&mut self, elapsed: Duration, settings: &Settings) -> bool {
        let snapshot = &self.state.current;
        let may_pause = settings.pause_for_cards && !self.config.is_networked() && !self.config.is_demo();
        let has_offer = self.me.and_then(|me| snapshot.upgrades(me)).is_some_and(|it| !it.offer.is_empty());
        self.card_pause.advance(elapsed, may_pause && has_offer && snapshot.outcome == Outcome::Playing);
        self.card_pause.is_due()
    }

    /// Takes a card or rerolls, while the game waits for that.
    pub fn answer(&mut self, buttons: Buttons) {
        if self.card_pause.accepts_answer(self.state.current.tick) {
            self.send(Request::Press(buttons));
        }
    }

    /// A run teaches if the setting was on when it began. Seeing the lessons through turns that off.
    fn update_tutorial(&mut self, settings: &mut Settings) {
        if !self.has_begun {
            self.teaches = !self.config.is_demo() && self.mode.and_then(Mode::run_options).is_some();
        }
        if self.teaches && self.view.has_finished_tutorial() {
            settings.tutorial = false;
        }
        self.teaches &= settings.tutorial;
    }

    /// With friends, the next run begins in this same game. It has to be told of a new character, and of new unlocks.
    fn equip_next_run(&mut self, user: &UserData) {
        let career = self.career(user);
        let character = career.characters().id_of(&career.choice().character).unwrap_or_default();
        let loadout = Loadout { character, feats: career.granted() };
        if self.next_loadout.replace(loadout) != Some(loadout) {
            self.send(Request::Equip(loadout));
        }
    }

    /// The profile, by this game's rules.
    pub fn career<'a>(&'a self, user: &'a UserData) -> Career<'a> {
        Career::new(&self.state.level.level.rules, &user.profile, &user.settings)
    }

    /// Makes way for another game on this level. A run that is left counts now, so that the next has its unlocks.
    pub fn hand_over(&mut self, user: &mut UserData) -> Handover {
        self.feats.close(&self.state.current, user);
        let (reply, level) = channel();
        self.send(Request::HandOverLevel(reply));
        Handover {
            level,
            problems: self.problems.clone(),
            scene: (self.level.loaded.clone(), self.level.scene.clone(), self.level.ambient_light.clone()),
        }
    }

    /// The keys of a spectator, a voter, a mark and Explore. Returns text for the clipboard, if the key copies some.
    pub fn handle_tool_action(
        &mut self,
        action: Action,
        aim: &mut Aim,
        settings: &Settings,
        notices: &mut Notices,
    ) -> Option<String> {
        let camera = self.camera(*aim, settings);
        if self.spectator.as_mut().is_some_and(|it| it.apply(action, &self.state.current, camera, aim)) {
            // Its effects belong to the other player's view.
            self.view = View::default();
        }
        if let Some(choice) =
            Action::CHOICES.iter().take(self.state.lobby.ballot.len()).position(|&it| it == action)
        {
            self.send(Request::Say(format!("/vote {}", choice + 1)));
        }
        if let Some(replay) = &mut self.replay {
            let tick = replay.apply(action)?;
            // The next key press may come before the simulation has answered.
            replay.status.position = tick.min(replay.status.length);
            self.send(Request::Seek(tick));
        }
        match action {
            Action::Mark if self.config.is_networked() => {
                if let Some(Mark { at, is_threat }) =
                    mark_ahead(&self.view_context(*aim, settings, false), &camera)
                {
                    let kind = if is_threat { "threat" } else { "" };
                    self.send(Request::Say(format!("/mark {:.2} {:.2} {:.2} {kind}", at.x, at.y, at.z)));
                }
            }
            _ if !self.is_sandbox() => {}
            Action::Grid => self.debug_draw.grid ^= true,
            Action::Solids => self.debug_draw.solids ^= true,
            Action::Routes => {
                self.debug_draw.routes ^= true;
                if self.debug_draw.routes {
                    notices.info("Blue lines are walks, orange ones jumps, and white ones drops");
                }
            }
            Action::CopyEntity | Action::CopyStart => {
                let keyword = if action == Action::CopyEntity { 'e' } else { 'f' };
                let line = debug_draw::pick(&self.level.loaded.level, &camera)
                    .map(|it| it.as_line(keyword, &camera));
                let copied = line.as_ref().map(|line| format!("Copied: {line}"));
                notices.info(copied.as_deref().unwrap_or("Nothing is under the crosshair"));
                return line.map(|line| line + "\n");
            }
            _ => {}
        }
        None
    }

    pub fn is_demo_over(&self) -> bool {
        self.config.is_demo() && self.over_for > DEMO_RESTART_DELAY
    }

    pub fn is_sandbox(&self) -> bool {
        self.mode.is_some_and(|mode| mode.info().is_sandbox)
    }

    /// What the game's outcome does to the screen. A game that cannot go on also saves its results.
    pub fn result_transition(&mut self, user: &UserData) -> Option<Transition> {
        if self.config.is_demo() {
            return None;
        }
        if self.is_in_lobby() {
            return Some(Transition::ShowResult(Page::Lobby));
        }
        let outcome = self.state.current.outcome;
        if outcome == Outcome::Playing {
            return Some(Transition::PlayOn);
        }
        let page = result_page(self.mode?, outcome)?;
        if self.over_for < result_delay(&self.state.current) {
            return None;
        }
        // After a wave that is won, or a run with friends, the same game may go on.
        if page != Page::Won && !self.config.is_networked() {
            self.save_results(user);
        }
        Some(Transition::ShowResult(page))
    }

    /// Closes the recordings and saves the score, once, in the background.
    fn save_results(&mut self, user: &UserData) {
        let Some(results) = self.results.take() else { return };
        let (reply, final_state) = channel();
        self.send(Request::Finish(reply));
        self.save_score(results, Some(final_state), user);
    }

    /// With no `final_state` to wait for, or after a crash, the score is that of the newest state.
    fn save_score(&self, results: Results, final_state: Option<Receiver<FinalState>>, user: &UserData) {
        let (name, rank) = (user.settings.name.clone(), self.rank.clone());
        let loadout = self.me.and_then(|me| self.state.current.upgrades(me)).map(|upgrades| upgrades.loadout);
        let character = loadout.map(|it| self.career(user).characters().name_of(it.character).to_owned());
        let newest = FinalState { snapshot: self.state.current.clone(), is_recorded: false };
        user.queue(move |storage| {
            let final_state = final_state.and_then(|reply| reply.recv().ok()).unwrap_or(newest);
            let (saved_rank, warnings) = results.save(&final_state, &name, character, storage);
            saved_rank.map(|saved| rank.set(saved));
            warnings
        });
    }

    /// Saves a copy of the level that was received, in the background.
    pub fn keep_level(&self, user: &UserData) {
        let loaded = self.state.level.clone();
        user.queue(move |storage| {
            let bundle = loaded.level.bundle.share(&Consent::default()).map_err(Into::into);
            let kept = bundle.and_then(|bundle| storage.keep_level(&loaded.level.name, &bundle));
            vec![kept.map_or_else(|error| format!("{error:#}"), |path| format!("Kept as {}", path.display()))]
        });
    }

    /// Ends the game without waiting. [`UserData::flush`] waits for it.
    pub fn stop(mut self, user: &mut UserData) {
        log::debug!("{} frames and {} ticks in {:.1?}", self.frames, self.state.current.tick, self.age);
        self.save_results(user);
        self.feats.close(&self.state.current, user);
        let thread = self.simulation.stop();
        user.queue(move |_| {
            let _ = thread.join();
            Vec::new()
        });
    }

    /// The file or the built-in level that is being played, if the rules run here.
    pub fn level_file(&self) -> Option<&Path> {
        self.state.plan.as_ref().map(|plan| plan.level.as_path())
    }

    pub fn status(&self) -> GameStatus<'_> {
        GameStatus {
            config: &self.config,
            mode: self.mode,
            snapshot: &self.state.current,
            rules: &self.state.level.level.rules,
            roster: &self.state.roster,
            lobby: &self.state.lobby,
            level_name: &self.state.level.level.name,
            interruption: self.state.interruption.as_ref(),
            me: self.me,
            plan: self.state.plan.as_ref(),
            problems: &self.problems,
            mods: &self.state.level.level.rules.mods,
            invitation: self.invitation.as_ref().map(Invitation::text),
            hosting: self.state.hosting.as_deref(),
            age: self.age,
            results_age: self.over_for.saturating_sub(result_delay(&self.state.current)),
            earns_feats: self.feats.earns_feats(),
            new_feats: self.feats.new_feats(),
            is_recorded: self.recording.is_some(),
            lacks_consent: self.unrecorded.is_some(),
            rank: self.rank.get().copied(),
            replay: self.replay.as_ref().map(|replay| replay.status),
        }
    }

    /// `aim` comes from this frame's input, so it is newer than any snapshot's.
    pub fn view_context(&self, aim: Aim, settings: &Settings, has_shadows: bool) -> ViewContext<'_> {
        let (id, snapshot) = (self.me.unwrap_or_default(), &self.state.current);
        let first_person = Viewpoint::Player { id, aim: (!snapshot.is_over()).then_some(aim) };
        let own = if self.config.is_demo() || self.is_in_lobby() { Viewpoint::Orbit } else { first_person };
        ViewContext {
            interpolation: self.state.interpolation(Instant::now()),
            level: &self.level.loaded.level,
            roster: &self.state.roster,
            viewpoint: self.spectator.as_ref().map_or(own, |spectator| spectator.viewpoint(aim)),
            field_of_view: f32::from(settings.field_of_view).to_radians(),
            has_sun_shadows: has_shadows && self.level.scene.toward_sun.is_some(),
            reduced_motion: settings.calm,
        }
    }

    /// Builds the frame, without its HUD.
    pub fn frame(&self, context: &ViewContext) -> Frame {
        let mut frame = Frame { irradiance: self.level.ambient_light.current(), ..self.view.frame(context) };
        self.debug_draw.draw(&mut frame, &self.level.loaded);
        frame
    }

    /// The key hints are hidden while a `page` is open, and make way for the tutorial and the scoreboard.
    pub fn paint_hud(
        &self,
        painter: &egui::Painter,
        context: &ViewContext,
        page: Option<Page>,
        highlight: Option<Highlight>,
        router: &InputRouter,
        settings: &Settings,
    ) {
        if self.is_in_lobby() {
            return;
        }
        let shows_scoreboard = router.input.holds(Action::Scoreboard);
        let hints = if page.is_none() && !self.teaches && !shows_scoreboard {
            game_hints(self.status(), &router.labels, settings)
        } else {
            Vec::new()
        };
        let mut hud = HudOptions {
            shows_scoreboard,
            best: self.best,
            lobby: self.state.lobby.clone(),
            is_paused_for_choice: page == Some(Page::Cards),
            highlight,
            teaches: self.teaches && page.is_none(),
            ..labelled_hud(&router.labels, settings)
        };
        if hud.is_paused_for_choice && router.labels.is_gamepad_active {
            // The D-pad now moves the focus, and takes no card.
            (hud.choice_keys, hud.reroll_key) = Default::default();
        }
        self.view.paint_hud(painter, context, &hud);
        if settings.captions && page.is_none() {
            self.captions.paint(painter, &self.view.camera(context));
        }
        paint_overlay(painter, self.status(), &self.view, context, &hints);
    }

    pub fn play_ambience(&self, audio: &mut Audio, aim: Aim, settings: &Settings, is_paused: bool) {
        let listener = self.listener(aim, settings);
        let ambience = Ambience::of(&self.state.current, &self.state.level.level.rules);
        let ambience = if self.config.is_demo() {
            ambience.for_title()
        } else if is_paused && !self.config.is_networked() {
            ambience.calmed()
        } else {
            ambience
        };
        audio.set_ambience(ambience, &self.state.level.level.sounds, &listener);
    }

    pub fn camera(&self, aim: Aim, settings: &Settings) -> Camera {
        self.view.camera(&self.view_context(aim, settings, false))
    }

    /// The aim that would hit the bunny near the crosshair. A spectator has none.
    pub fn aim_target(&self, aim: Aim, settings: &Settings) -> Option<Aim> {
        let context = self.view_context(aim, settings, false);
        let is_playing = self.spectator.is_none() && context.player().is_some_and(|me| me.is_alive());
        is_playing.then(|| aim_target(&context, &self.view.camera(&context))).flatten()
    }

    /// The player that the camera follows.
    fn watched(&self) -> Option<PlayerId> {
        self.spectator.as_ref().map_or(self.me, |spectator| spectator.followed)
    }

    fn listener(&self, aim: Aim, settings: &Settings) -> Listener {
        let (camera, player) = (self.camera(aim, settings), self.watched());
        let snapshot = &self.state.current;
        let me = player.and_then(|id| snapshot.player(id));
        let is_trailing = me.is_some_and(|me| snapshot.leader().is_some_and(|leader| leader != Side::of(me)));
        let team = me.and_then(|me| me.team);
        let [volume, music] = [settings.volume, settings.music].map(|percent| f32::from(percent) / 100.0);
        Listener { position: camera.eye, aim: camera.aim, player, team, is_trailing, volume, music }
    }
}

fn recording_warning(error: &anyhow::Error) -> String {
    if error.is::<OutsideFiles>() {
        "This game is not being recorded, because it uses files from outside its folder. The pause menu can allow that."
            .to_owned()
    } else {
        format!("{error:#}")
    }
}

fn logged(problems: Vec<Problem>) -> Vec<Problem> {
    for problem in &problems {
        log::warn!("{problem}");
    }
    problems
}
