//! Playing in the window, and the ways in which desktops differ.

use super::desktop::{Desktop, Game};
use crate::common::{eventually, scaled, send_signal};

/// Bare ground under a sky of linear 0.5.
const PLAIN: &str = "p -50 -1 -50  50 0 50  0 0 0\nsky 0.7354 0.7354 0.7354  0.7354 0.7354 0.7354\nsun off";

/// A bunny can only come from straight ahead.
const CORRIDOR: &str =
    "i 1.1 0.5 0.6\nf 0 0 0\np -2 -1 -9  2 0 1\np -2 0 -9  -0.4 3 1\np 0.4 0 -9  2 3 1\np -2 0 0.3  2 3 1";

fn win_a_wave(desktop: &Desktop) -> Game<'_> {
    desktop.files.write("corridor.level", CORRIDOR);
    let game = desktop.open("play corridor.level --swarm 1 --seed 1", "Swarm");
    game.xdotool("mousedown 1");
    game.await_title("Wave cleared!");
    game.xdotool("mouseup 1");
    game
}

fn position(desktop: &Desktop) -> [f64; 3] {
    serde_json::from_value(desktop.files.json("replay --verify game.replay")["player"]["position"].clone())
        .unwrap()
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_player_moves_looks_fires_resizes_and_quits() {
    let desktop = Desktop::with_default_settings();
    let game = desktop.open("play --seed 0 --record game.replay", "Playing");
    // 0.0022 radians a count makes this 45°, which would be 90° if each report were counted twice.
    game.input("mousemove_relative 157 0, mousemove_relative 200 0");
    game.hold("w", 48);
    for _ in 0..2 {
        game.input("click 1");
        game.log.await_ticks(36);
    }
    game.press("Escape", "Paused");
    for step in 0..scaled(40, 200) {
        game.xdotool(&format!("windowsize WINDOW {} {}", 1 + step * 37 % 900, 1 + step * 53 % 700));
    }
    game.xdotool("windowsize WINDOW 640 360");
    game.await_picture("the arena at the new size", |picture| {
        picture.dimensions() == (640, 360) && picture[(630, 350)].0[1] > 40
    });
    game.quit();

    let [x, _, z] = position(&desktop);
    assert!(x > 2.0 && (x.atan2(-z).to_degrees() - 45.0).abs() < 0.5, "{x} {z}");
    assert_eq!(desktop.files.json("replay --verify game.replay")["shots"], 2);
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_win_offers_a_harder_wave_and_the_score_is_kept() {
    let desktop = Desktop::new();
    let game = win_a_wave(&desktop);
    game.press("r", "Swarm");
    game.quit();
    let score = std::fs::read_dir(desktop.files.path("home/scores")).unwrap().next().unwrap().unwrap().path();
    let score = std::fs::read_to_string(score).unwrap();
    assert!(score.contains("points = 100\n") && score.contains("wave = 2\n"), "{score}");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_signal_saves_the_score_and_finishes_the_replay() {
    for &signal in scaled(&["HUP"][..], &["INT", "TERM", "HUP"]) {
        let desktop = Desktop::new();
        let game = win_a_wave(&desktop);
        game.press("r", "Swarm");
        send_signal(&game.process.0, signal);
        game.await_exit();
        assert_eq!(std::fs::read_dir(desktop.files.path("home/scores")).unwrap().count(), 1, "{signal}");

        // Less than the two seconds after which a replay is written anyway.
        let game = desktop.open("play --seed 0 --record game.replay", "Playing");
        game.input("click 1");
        game.log.await_ticks(2);
        send_signal(&game.process.0, signal);
        game.await_exit();
        assert_eq!(desktop.files.json("replay --verify game.replay")["shots"], 1, "{signal}");
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn the_cursor_is_centred_before_it_is_held() {
    let desktop = Desktop::new();
    let game = desktop.open("fight --bots 0", "Rocket Fighters");
    let centred = game.xdotool("mousemove --window WINDOW 640 360 getmouselocation");
    game.press("Escape", "Paused");
    game.xdotool("mousemove 3 3");
    game.press("Escape", "Rocket Fighters");
    assert_eq!(game.xdotool("getmouselocation"), centred);
    game.quit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_loss_is_shown_and_one_key_retries() {
    let desktop = Desktop::new();
    desktop.files.write("pen.level", "world enclosed size=12");
    let game = desktop.open("play pen.level --seed 1", "Caught!");
    game.xdotool("key r");
    let recordings = || std::fs::read_dir(desktop.files.path("home/replays")).unwrap().count();
    eventually("a second game", || (recordings() >= 2).then_some(()));
    // The first game has ended, and the next frame takes its title down.
    game.log.await_count(" frames and ", 1);
    game.log.await_frame();
    game.await_title("Caught!");
    game.xdotool("key q");
    game.await_exit();

    desktop.open("explore pen.level", "Explore").quit();
    desktop.open("fight --bots 0", "Rocket Fighters").quit();
    let names =
        std::fs::read_dir(desktop.files.path("home/replays")).unwrap().map(|it| it.unwrap().file_name());
    let practice = names.filter(|name| name.to_string_lossy().contains("practice")).count();
    assert_eq!((recordings(), practice), (4, 2), "only the games that were played to their end are real");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn losing_focus_pauses_and_lets_go_of_the_keys() {
    let desktop = Desktop::new();
    desktop.files.write("plain.level", PLAIN.replace("50", "500"));
    let game = desktop.open("fight plain.level --bots 0 --record game.replay", "Rocket Fighters");
    game.xdotool("keydown w");
    game.log.await_ticks(18);
    game.xdotool("windowminimize WINDOW");
    game.await_title("Paused");
    game.input("keyup w windowactivate --sync WINDOW");
    game.press("Escape", "Rocket Fighters");
    game.log.await_ticks(240);
    game.quit();
    assert!((-20.0..-0.1).contains(&position(&desktop)[2]), "{:?}", position(&desktop));
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn on_azerty_the_key_left_of_s_strafes_although_it_says_q() {
    let desktop = Desktop::new();
    desktop.run("setxkbmap fr");
    desktop.files.write("plain.level", PLAIN);
    let game = desktop.open("fight plain.level --bots 0 --record game.replay", "Rocket Fighters");
    // These are the X11 key codes of A and Q on a US keyboard.
    game.hold("38", 36);
    game.press("24", "Quit?");
    game.xdotool("key 24");
    game.await_exit();
    let [x, _, z] = position(&desktop);
    assert!(x < -1.0 && z == 0.0, "{x} {z}");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn linear_half_reads_188_on_either_class_of_device() {
    let desktop = Desktop::with_default_settings();
    desktop.files.write("plain.level", PLAIN);
    for class in ["gpu", "cpu"] {
        let game = desktop.open(&format!("explore plain.level --device-class {class}"), "Explore");
        game.await_picture("a grey sky", |picture| {
            picture[(900, 200)].0.iter().all(|part| part.abs_diff(188) <= 1)
        });
        game.quit();
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn the_hud_doubles_on_a_dense_screen() {
    let desktop = Desktop::new();
    desktop.files.write("plain.level", PLAIN);
    for (scale, arm) in [("1", 7), ("2", 14)] {
        let game = desktop.open_with(&[("WINIT_X11_SCALE_FACTOR", scale)], "explore plain.level", "Explore");
        game.xdotool("windowsize WINDOW 1520 860 windowmove WINDOW 0 0");
        game.await_picture("the crosshair", |picture| {
            let white = || (431..480).filter(|&y| picture[(760, y)].0[0] > 200).count();
            picture.dimensions() == (1520, 860) && (arm - 1..=arm + 2).contains(&white())
        });
        game.quit();
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn with_no_sound_device_and_no_home_it_warns_and_plays() {
    let desktop = Desktop::with_default_settings();
    desktop.files.write("home", "a file, where a folder should be");
    let game = desktop.open_with(&[("ALSA_CONFIG_PATH", "/dev/null")], "play", "Playing");
    game.input("click 1, click 1, click 1");
    let log = game.quit();
    assert!(
        log.matches("no sound").count() == 1
            && !log.contains("ALSA lib")
            && log.contains("not being recorded"),
        "{log}"
    );
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn with_no_display_there_is_one_clear_message() {
    for command in ["", "play", "fight", "explore town"] {
        let message = crate::common::Sandbox::new().failure(command, 1);
        assert!(message.contains("no display") && message.lines().count() == 1, "{message}");
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_level_or_bunny_that_is_not_there_ends_it_with_a_message() {
    let desktop = Desktop::new();
    for command in ["play gone.level", "play --bunny gone.obj", "replay gone.replay"] {
        let output = desktop.command(command).output().unwrap();
        let log = crate::common::stderr(&output);
        assert!(output.status.code() == Some(1) && log.lines().last().unwrap().contains("gone."), "{log}");
    }
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_run_of_horde_is_lost_scored_and_watched() {
    let desktop = Desktop::new();
    desktop.set("pause_for_cards = false");
    desktop.files.write("pen.level", "world enclosed size=10");
    let game = desktop.open("horde pen.level --seed 1", "Horde");
    game.xdotool("mousedown 1");
    for _ in 0..12 {
        game.xdotool("mousemove_relative 240 0");
        game.log.await_ticks(15);
    }
    game.xdotool("mouseup 1");
    game.await_title("The run is over");
    // The results ignore keys for their first two seconds.
    game.log.await_ticks(120);
    game.input("key Right");
    game.press("Return", "Replay");
    game.input("key Right");
    game.xdotool("key q");
    game.await_exit();
    let mut files =
        std::fs::read_dir(desktop.files.path("home/scores")).unwrap().map(|it| it.unwrap().path());
    let score = files.find(|path| path.extension().is_some_and(|end| end == "toml")).unwrap();
    let score = std::fs::read_to_string(score).unwrap();
    assert!(
        score.contains("board = \"Horde in pen.level #") && score.contains(", tier 1, seed 1\"\n"),
        "{score}"
    );
    let profile = std::fs::read_to_string(desktop.files.path("home/profile.toml")).unwrap();
    assert!(profile.contains("runs = 1\n") && profile.contains("millionaire = "), "{profile}");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn what_is_locked_is_refused_until_the_setting_unlocks_it_and_a_run_that_is_quit_counts() {
    let desktop = Desktop::new();
    for option in ["--character sapper", "--tier 2", "--endless"] {
        let output = desktop.command(&format!("horde {option}")).output().unwrap();
        let log = crate::common::stderr(&output);
        assert!(
            output.status.code() == Some(1) && log.contains("earn the feat") && log.contains("unlock_all"),
            "{log}"
        );
    }
    desktop.set("unlock_all = true");
    let game = desktop.open("horde arena --character sapper --tier 2", "Horde");
    game.log.await_ticks(5);
    game.quit();
    let profile = std::fs::read_to_string(desktop.files.path("home/profile.toml")).unwrap();
    assert!(
        ["runs = 1\n", "character = \"sapper\"", "tier = 2"].iter().all(|line| profile.contains(line)),
        "{profile}"
    );
    assert!(!profile.contains("[earned]"), "{profile}");
}
