//! The simulation loop on a synthetic clock, fed by frames at any rate.

use glam::Vec2;

use super::*;
use crate::game::{Buttons, Command, Event, Mode, ModeView, Snapshot};
use crate::geom::Aim;
use crate::input::{Action, Input};
use crate::session::{Local, LocalConfig, Seed, Simulation, load_level};

struct Harness {
    runner: Runner,
    start: Instant,
    input: Input,
}

impl Harness {
    fn new(config: LocalConfig, is_networked: bool) -> Self {
        let config = LocalConfig { seed: Seed::Fixed(3), ..config };
        let local = Local::new(&config, "Pip", load_level(&config).unwrap()).unwrap();
        let start = Instant::now();
        let mut runner = Runner::new(
            Session::new(Simulation::Local(Box::new(local))),
            is_networked,
            std::sync::mpsc::channel().0,
            start,
        );
        let mut input = Input::default();
        input.aim = runner.first_state(start).spawn.aim;
        Self { runner, start, input }
    }

    fn send_frame(&mut self, time: Duration) {
        let (held, pressed) = self.input.take_commands();
        let input = FrameInput { held, pressed, spawns_seen: 0, speed: 1.0 };
        self.runner.handle(Request::Input(input), self.start + time);
    }

    fn advance(&mut self, time: Duration) {
        while self.runner.advance(self.start + time) {}
    }

    /// With no frames.
    fn run_for(&mut self, seconds: std::ops::Range<u64>) {
        for tenth in seconds.start * 10..seconds.end * 10 {
            self.advance(Duration::from_millis(100 * (tenth + 1)));
        }
    }

    fn take_states(&self) -> Vec<TickOutput> {
        std::mem::take(&mut self.runner.updates.lock().unwrap().states).into()
    }

    fn newest(&self) -> Snapshot {
        self.take_states().pop().unwrap().current
    }
}

/// Plays for ten seconds, changing the controls each half second, and returns every tick's snapshot.
fn play_at(frames_per_second: u32, mode: Mode, tapped: Action) -> Vec<Snapshot> {
    let mut game = Harness::new(LocalConfig::new(mode), false);
    let mut snapshots = Vec::new();
    for frame in 0..=10 * frames_per_second {
        let time = Duration::from_secs(frame.into()) / frames_per_second;
        game.advance(time);
        snapshots.extend(game.take_states().into_iter().map(|mut state| {
            state.current.drop_crowd();
            state.current
        }));
        if frame % (frames_per_second / 2) == 0 {
            let step = frame / (frames_per_second / 2);
            game.input.aim = Aim::from_yaw(step as f32 * 0.7);
            game.input.set(Action::Forward, step % 3 != 2);
            game.input.set(Action::Jump, step % 5 == 1);
            // Down and up again within one frame.
            game.input.set(tapped, true);
            game.input.set(tapped, false);
        }
        game.send_frame(time);
    }
    snapshots
}

#[test]
fn the_same_input_gives_the_same_game_at_any_frame_rate() {
    // A lost click fires too few shots. A repeated one toggles flying twice.
    for (mode, tapped) in [(Mode::Bunnyroids { swarm: None }, Action::Fire), (Mode::Explore, Action::Fly)] {
        let [slow, others @ ..] = [10, 60, 144, 1000].map(|rate| play_at(rate, mode, tapped));
        assert_eq!(slow.len(), 600);
        assert!(others.iter().all(|other| *other == slow));
        match &slow[119].mode {
            ModeView::Bunnyroids(wave) => assert_eq!(wave.tally.shots, 4),
            _ => assert_eq!([&slow[29].mode, &slow[59].mode], [&ModeView::Flying, &ModeView::Walking]),
        }
    }
}

#[test]
fn a_paused_game_runs_only_the_two_ticks_that_press_and_release_an_answer() {
    let mut game = Harness::new(LocalConfig::new(Mode::Explore), false);
    for (second, mode) in [(0, ModeView::Flying), (1, ModeView::Walking)] {
        game.runner.handle(Request::Press(Buttons::FLY), game.start + Duration::from_secs(second));
        game.run_for(second..second + 1);
        let states = game.take_states();
        assert_eq!((states.len(), &states[1].current.mode), (2, &mode));
    }
}

#[test]
fn when_the_window_stalls_a_solo_game_pauses_and_a_networked_one_goes_on_with_its_player_still() {
    let fight = LocalConfig {
        bots: 0,
        level: Some("arena".into()),
        ..LocalConfig::new(Mode::Fighters(Default::default()))
    };
    let [solo, networked] = [false, true].map(|is_networked| {
        let mut game = Harness::new(fight.clone(), is_networked);
        game.input.set(Action::Forward, true);
        game.send_frame(Duration::ZERO);
        game.run_for(0..15);
        game.newest()
    });
    assert!((24..=30).contains(&solo.tick) && solo.players[0].velocity.length() > 1.0);
    assert_eq!((networked.tick, networked.players[0].velocity.length()), (900, 0.0));
}

#[test]
fn a_stalled_window_holds_a_bounded_backlog_and_one_crowd() {
    let mut game = Harness::new(LocalConfig::new(Mode::Bunnyroids { swarm: Some(300) }), true);
    game.run_for(0..5);
    let has_crowd = |state: &TickOutput| state.current.crowd().unwrap().members().next().is_some();
    let states = game.take_states();
    assert_eq!((states.len(), states.iter().position(has_crowd)), (120, Some(119)));
}

#[test]
fn a_respawn_turns_the_player_until_the_window_has_seen_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ledge.level");
    std::fs::write(&file, "f 0 0 0  0 90deg 0\np -1 -1 -1  1 0 1").unwrap();
    let mode = Mode::Fighters(Default::default());
    let mut game = Harness::new(LocalConfig { bots: 0, level: Some(file), ..LocalConfig::new(mode) }, true);
    let spawn_aim = game.input.aim;
    let walking = Command::aiming(Aim::from_yaw(-1.0)).walking(Vec2::Y);
    let mut frame = |number: u64, spawns_seen| {
        let time = Duration::from_millis(100 * number);
        let input = FrameInput { held: walking, spawns_seen, ..FrameInput::default() };
        game.runner.handle(Request::Input(input), game.start + time);
        game.advance(time + Duration::from_millis(100));
        game.take_states()
    };
    let is_respawn = |state: &TickOutput| matches!(&state.cause, Cause::Tick(events) if events.iter().any(|it| matches!(it, Event::Spawned { .. })));
    let mut spawns = 0;
    let respawned = (0..300).find(|&number| {
        let states = frame(number, spawns);
        let has_respawned = number > 0 && states.iter().any(is_respawn);
        spawns = if has_respawned { spawns } else { states.last().unwrap().spawn.count };
        has_respawned
    });
    let mut yaw =
        |later, spawns| frame(respawned.unwrap() + later, spawns).pop().unwrap().current.players[0].aim.yaw;
    assert!((yaw(1, spawns) - spawn_aim.yaw).abs() < 1e-3);
    assert!((yaw(2, spawns + 1) + 1.0).abs() < 1e-3);
}

#[test]
fn a_hosts_save_that_names_an_outside_file_reaches_the_window_as_a_question_and_goes_on_after_a_yes() {
    use crate::session::{HostConfig, Purpose};
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("mine/pit.level");
    std::fs::create_dir(home.path().join("mine")).unwrap();
    std::fs::write(home.path().join("private.level"), "p 4 0 4  5 1 5").unwrap();
    std::fs::write(&file, "p -9 -1 -9  9 0 9").unwrap();
    let host = Some(HostConfig { address: Some(([127, 0, 0, 1], 0).into()), ..HostConfig::default() });
    let fight = LocalConfig::new(Mode::Fighters(Default::default()));
    let config = LocalConfig { level: Some(file.clone()), host, bots: 0, ..fight };
    let session = Session::start(&config.into(), Purpose::Window, |_, _| Ok(())).unwrap();
    let (now, (level_changes, new_levels)) = (Instant::now(), std::sync::mpsc::channel());
    let mut runner = Runner::new(session, true, level_changes, now);

    std::fs::write(&file, "p -9 -1 -9  9 0 9\ninclude ../private.level").unwrap();
    runner.handle(Request::Saved(now), now);
    let files = loop {
        assert!(now.elapsed() < Duration::from_secs(60), "the save was never loaded");
        runner.advance(now);
        let notices = std::mem::take(&mut runner.updates.lock().unwrap().notices);
        assert!(!notices.iter().any(|notice| matches!(notice, Notice::Warning(_))));
        if let Some(Notice::Withheld(files)) = notices.into_iter().last() {
            break files;
        }
        std::thread::yield_now();
    };
    assert!(files.paths().all(|path| path.ends_with("private.level")) && new_levels.try_recv().is_err());
    runner.handle(Request::Allow(files), now);
    runner.advance(now);
    assert_eq!(new_levels.try_recv().unwrap().level.level.bundle.provenance.outside().count(), 1);
}
