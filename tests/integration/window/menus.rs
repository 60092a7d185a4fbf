//! The menus, and playing with others.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::desktop::{Desktop, Game};
use crate::common::{Process, eventually, scaled};

/// Clicks from the main menu to the button with this name, and waits for the page that it leads to.
pub fn choose(game: &Game, name: &str, title: &str) {
    let (play, friends) = (Some(([414, 470], "Choose a game")), Some(([640, 470], "Play with friends")));
    let (page, button) = match name {
        "Horde" => (play, [414, 285]),
        "Rocket Fighters" => (play, [640, 285]),
        "Bunnyroids" => (play, [866, 285]),
        "Swarm" => (play, [527, 438]),
        "Explore" => (play, [753, 438]),
        "Invite a friend" => (friends, [414, 348]),
        "Join a game" => (friends, [866, 348]),
        "Make a level" => (None, [866, 470]),
        "Scores" => (None, [504, 570]),
        "Replays" => (None, [640, 570]),
        "Settings" => (None, [776, 570]),
        _ => panic!("the menus have no {name}"),
    };
    page.into_iter().for_each(|(card, title)| game.click(card, title));
    game.click(button, title);
}

/// The arrows stop at the pause menu's last button, which leaves. A game in progress asks first.
fn leave_for_the_menu(game: &Game, mode: &str) {
    game.press("Escape", "Paused");
    // A replay has its seek bar under that button.
    (0..if mode == "Replay" { 2 } else { 5 }).for_each(|_| game.input("key Down"));
    if !["Explore", "Replay"].contains(&mode) {
        game.press("Return", "Leave the game?");
        game.input("key Right");
    }
    game.press("Return", "Menu");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn nothing_ends_a_run_without_asking_and_the_pause_menu_resumes_or_restarts() {
    let desktop = Desktop::new();
    // The herd cannot reach this start.
    desktop.files.write("perch.level", "world flat size=40\np -1 30 -1  1 31 1\nf 0 31 0");
    let game = desktop.open("horde perch.level", "Horde");
    let ended_games = || game.log.count(" frames and ");
    game.press("Escape", "Paused");
    game.press("Return", "Horde");
    game.press("F5", "Leave for the editor?");
    game.press("Return", "Horde");
    game.press("Escape", "Paused");
    game.press("alt+F4", "Quit?");
    game.press("Return", "Paused");
    game.input("key Down");
    game.press("Return", "Restart?");
    assert_eq!(ended_games(), 0);
    game.input("key Right");
    game.press("Return", "Horde");
    assert_eq!(ended_games(), 1);
    game.press("alt+F4", "Quit?");
    game.xdotool("key alt+F4");
    game.await_exit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn every_mode_is_entered_from_the_front_screen_and_left_again() {
    let desktop = Desktop::new();
    let game = desktop.open("", "Menu");
    game.click([640, 360], "Horde");
    leave_for_the_menu(&game, "Horde");
    let modes = [
        ("Bunnyroids", "Set up Bunnyroids", "Playing"),
        ("Horde", "Set up a run", "Horde"),
        ("Swarm", "Set up a swarm", "Swarm"),
        ("Rocket Fighters", "Set up a match", "Rocket Fighters"),
        ("Explore", "Choose a world", "Explore"),
    ];
    for (button, page, mode) in modes.into_iter().take(scaled(1, modes.len())) {
        choose(&game, button, page);
        game.press("Return", mode);
        leave_for_the_menu(&game, mode);
    }
    for page in ["Scores", "Settings"] {
        choose(&game, page, page);
        game.press("Escape", "Menu");
    }
    choose(&game, "Replays", "Replays");
    game.press("Return", "Replay");
    game.input("key Up key Left key p key f key Right click 1");
    leave_for_the_menu(&game, "Replay");
    game.xdotool("key q");
    game.await_exit();
}

/// A run of ten seconds that wins itself. Its first carrots bring cards.
pub const BRIEF_RUN: &str = "[horde]
length = 10
bosses = ['small']
boss_distance = 5
first_bite_strength = 0
level_cost = 1
level_growth = 3
magnet = 100
characters.warden.effects = [{ on = 'timer', interval = 1, action = 'blast', radius = 15, damage = 100 }]";

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_run_from_the_menu_pauses_for_cards_is_won_and_is_followed_at_once_by_another() {
    let desktop = Desktop::new();
    desktop.set("unlock_all = true");
    desktop.files.write("home/levels/pen.level", "world enclosed size=20");
    desktop.files.write("home/mods/brief.toml", BRIEF_RUN);
    let game = desktop.open("", "Menu");
    choose(&game, "Horde", "Set up a run");
    // The user's own level and mod are the last of their lists.
    game.input(
        "key Up, key Up, key Up, key Up, key Up, key Left, key Left, key Return, key Up, key Up, key Up",
    );
    game.press("Return", "Choose mods");
    (0..10).for_each(|_| game.input("key Down"));
    game.input("key Up, key Return");
    game.press("Escape", "Set up a run");
    game.press("Return", "Horde");

    game.xdotool("mousedown 1");
    game.await_title("Choose a card");
    game.input("mouseup 1");
    let ticks = game.log.count("a tick took");
    game.press("Escape", "Paused");
    game.press("Escape", "Choose a card");
    assert_eq!(game.log.count("a tick took"), ticks, "the game waits, and letting go of fire takes no card");
    eventually("the results", || {
        game.input("key 1");
        game.xdotool("getwindowname WINDOW").ends_with("The run is over").then_some(())
    });

    // The next run reads no file. The results ignore keys at first.
    std::fs::remove_file(desktop.files.path("home/levels/pen.level")).unwrap();
    game.log.await_ticks(120);
    game.input("key Up, key Right, key Return");
    game.press("r", "Horde");
    game.log.await_ticks(2);
    game.quit();

    let files = |folder| std::fs::read_dir(desktop.files.path(folder)).unwrap().map(|it| it.unwrap().path());
    let won =
        files("home/scores").filter(|path| path.extension().is_some_and(|end| end == "toml")).min().unwrap();
    let score = std::fs::read_to_string(&won).unwrap();
    assert!(score.contains(" + brief #") && score.contains("character = \"warden\""), "{score}");
    let verified =
        |replay: &std::path::Path| desktop.files.json(&format!("replay --verify {}", replay.display()));
    let [first, second] =
        [won.with_extension("replay"), files("home/replays").max().unwrap()].map(|it| verified(&it));
    assert_eq!([&first["outcome"], &first["player"]["character"]], ["won", "warden"]);
    assert_ne!(second["player"]["character"], "warden");
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_level_is_started_from_the_menu_and_reloads() {
    let desktop = Desktop::new();
    let game = desktop.open("", "Menu");
    choose(&game, "Make a level", "Make a level");
    game.press("Return", "Editor");
    assert!(desktop.files.path("home/levels/mine-1.level").exists());
    desktop.files.write("home/levels/mine-1.level", "world hills");
    game.log.await_count("reloaded", 1);
    game.quit();
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_changed_binding_is_kept_after_a_restart() {
    let desktop = Desktop::new();
    let game = desktop.open("", "Menu");
    choose(&game, "Settings", "Settings");
    game.input("key Right, key Right, key Right, key Return");
    game.click([525, 166], "Settings");
    game.press("i", "Settings");
    game.press("Escape", "Menu");
    game.xdotool("key q");
    game.await_exit();
    assert!(
        std::fs::read_to_string(desktop.files.path("home/settings.toml"))
            .unwrap()
            .contains("forward = \"KeyI\"")
    );

    let game = desktop.open("play --record game.replay", "Playing");
    game.hold("i", 36);
    game.quit();
    assert!(
        desktop.files.json("replay --verify game.replay")["player"]["position"][2].as_f64().unwrap() < -1.0
    );
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_window_joins_a_server_moves_and_is_told_when_it_goes() {
    let desktop = Desktop::new();
    desktop.files.write("yard.level", "world enclosed\nf 0 0 0\nf 0 0 9");
    let mut serve =
        desktop.files.command("serve yard.level --bind 127.0.0.1:0 --password sesame --seconds 120 --json");
    let mut server = Process(serve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = said.find_map(|line| Some(line.strip_prefix("listening on ")?.to_owned())).unwrap();

    desktop.set("name = 'Zoë'");
    let game = desktop.open("", "Menu");
    choose(&game, "Join a game", "Join a game");
    game.input(&format!("type {address}"));
    game.input("key Down, key Down, type sesame");
    game.press("Return", "Rocket Fighters");
    game.hold("d", 60);
    game.log.await_ticks(60);
    desktop.run(&format!("kill -TERM {}", server.0.id()));
    let report: serde_json::Value = serde_json::from_reader(server.0.stdout.take().unwrap()).unwrap();
    let fighter = &report["fighters"][0];
    assert!(fighter["name"] == "Zoë" && fighter["position"][0].as_f64().unwrap() > 2.0, "{report}");
    game.await_title("Menu");
    game.xdotool("key q");
    assert!(game.await_exit().contains("host"));
    assert!(std::fs::read_to_string(desktop.files.path("home/settings.toml")).unwrap().contains(&address));
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn one_window_hosts_from_its_menu_and_another_joins_chats_and_stays_for_new_rules() {
    let desktop = Desktop::new();
    let host = desktop.open("", "Menu");
    choose(&host, "Rocket Fighters", "Set up a match");
    host.input("key Up, key Return, key Down");
    host.input("key ctrl+a type 127.0.0.1:0");
    // The default address would announce the game to the real network, so make sure before starting.
    host.input("key ctrl+a, key ctrl+c");
    assert_eq!(desktop.run("xclip -out -selection clipboard"), "127.0.0.1:0");
    host.input("key Down, key Down, key Down, key Left");
    host.press("Return", "Lobby");
    host.press("Return", "Rocket Fighters");
    let say = |game: &Game, words: &str| {
        game.press("t", "Chat");
        words.split(' ').for_each(|word| game.input(&format!("type {word}, key space")));
        game.press("Return", "Rocket Fighters");
    };
    let join = format!("--join {} --name Guest", host.log.address());
    assert!(desktop.files.failure(&format!("sim {join}"), 1).contains("needs a password"));
    say(&host, "/password hay");
    host.log.await_count("The password is changed", 1);
    let guest = desktop.open(&format!("fight {join} --password hay"), "Rocket Fighters");
    say(&guest, "quick wow");
    host.log.await_count("<Guest> quick wow", 1);
    guest.press("Escape", "Paused");
    host.input("windowactivate --sync WINDOW");
    host.await_title("Paused");
    host.press("Escape", "Rocket Fighters");
    say(&host, "/rules teams");
    host.log.await_count("Next: Team deathmatch on foundry", 1);
    guest.input("windowactivate --sync WINDOW");
    guest.press("Escape", "Rocket Fighters");
    guest.quit();
    host.log.await_count("Guest left", 1);
}

#[test]
#[ignore = "needs Vulkan and Xvfb: scripts/test runs it"]
fn a_hosting_window_is_joined_and_plays_on_behind_its_menu() {
    let desktop = Desktop::new();
    let game = desktop.open("fight --host 127.0.0.1:0 --bots 1 --name Host", "Lobby");
    game.press("Return", "Rocket Fighters");
    game.press("Escape", "Paused");
    let address = game.log.address();
    let report = desktop
        .files
        .json(&format!("sim --mode fighters --join {address} --name Guest --player bot --ticks 120"));
    let names: Vec<_> =
        report["fighters"].as_array().unwrap().iter().map(|fighter| &fighter["name"]).collect();
    assert!(names.len() == 3 && names[0] == "Guest" && names.contains(&&"Host".into()), "{report}");
    game.quit();
}
