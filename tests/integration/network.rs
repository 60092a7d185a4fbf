//! `serve` and `sim --join`, as real processes on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::common::{Process, Sandbox, eventually};
use serde_json::{Value, json};

const PIT: &str =
    "texture none\np -9 -1 -9 9 0 9\nf -6 0 0 0 90deg 0\nf 6 0 0 0 -90deg 0\nf 0 0 6\nf 0 0 -6 0 180deg 0\n";

impl Process {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&format!("{arguments} --json"));
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Returns the server and its address.
    fn serve(sandbox: &Sandbox, arguments: &str) -> (Self, String) {
        sandbox.write("pit.level", PIT);
        let mut server = Self::start(sandbox, &format!("serve --bind 127.0.0.1:0 {arguments}"));
        let mut lines = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address = lines.find_map(|line| line.strip_prefix("listening on ").map(str::to_owned)).unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        (server, address)
    }

    /// Waits for it to succeed.
    fn report(mut self) -> Value {
        let (mut report, mut errors) = (String::new(), String::new());
        self.0.stdout.take().unwrap().read_to_string(&mut report).unwrap();
        if let Some(mut stderr) = self.0.stderr.take() {
            stderr.read_to_string(&mut errors).unwrap();
        }
        assert!(self.0.wait().unwrap().success(), "{errors}");
        serde_json::from_str(&report).unwrap()
    }

    #[cfg(unix)]
    fn stop(self, signal: &str) -> Value {
        crate::common::send_signal(&self.0, signal);
        self.report()
    }
}

/// Sorted by name.
fn scoreboard(report: &Value) -> Vec<Value> {
    let fighters = report["fighters"].as_array().unwrap().iter();
    let mut rows: Vec<_> =
        fighters.map(|row| json!([row["name"], row["frags"], row["deaths"], row["falls"]])).collect();
    rows.sort_by_key(Value::to_string);
    rows
}

#[cfg(unix)]
#[test]
fn real_processes_play_a_match_to_its_end_and_agree_on_the_scoreboard() {
    let (home, away) = (Sandbox::new(), Sandbox::new());
    let rules =
        "pit.level --bots 2 --skill hard --time-limit 10 --seconds 120 --password hay --record game.replay";
    let (server, address) = Process::serve(&home, rules);
    let join = |name| format!("sim --join {address} --password hay --player bot --name {name}");
    let reports = ["Ada", "Bo"].map(|name| Process::start(&away, &join(name))).map(Process::report);
    let served = server.stop("TERM");
    for (report, name) in reports.iter().zip(["Ada", "Bo"]) {
        assert_eq!((&report["outcome"], &report["fighters"][0]["name"]), (&json!("finished"), &json!(name)));
        assert_eq!(scoreboard(report), scoreboard(&served));
    }
    assert!(scoreboard(&served).len() == 4 && scoreboard(&served).iter().any(|row| row[2] != 0));
    assert_eq!(home.json("replay game.replay --verify")["ticks"], served["ticks"]);
    let entries = |folder| away.path(folder).read_dir().unwrap().count();
    assert_eq!(
        ["", "home", "home/cache", "home/cache/keys"].map(entries),
        [1, 1, 1, 2],
        "a joiner writes only its key"
    );
}

#[cfg(unix)]
#[test]
fn a_guest_who_lacks_a_quake_map_plays_it_and_the_replay_verifies_without_it() {
    use crate::common::quake3::{Map, pk3, textures_pk3};
    let (home, away) = (Sandbox::new(), Sandbox::new());
    home.write("mine/pit.pk3", pk3(&[("maps/pit.bsp", &Map::arena().lit().bsp())]))
        .write("baseq3/pak0.pk3", textures_pk3());
    assert!(home.json("check mine/pit.pk3")["problems"][0]["message"].as_str().unwrap().contains("--paks"));
    let rules =
        "mine/pit.pk3 --paks baseq3 --rules ctf --bots 1 --time-limit 6 --seconds 120 --record game.replay";
    let (server, address) = Process::serve(&home, rules);
    let guest = Process::start(&away, &format!("sim --join {address} --player bot")).report();
    let served = server.stop("TERM");
    assert!(guest["outcome"] == "finished" && scoreboard(&guest) == scoreboard(&served), "{guest}");
    away.write("game.replay", std::fs::read(home.path("game.replay")).unwrap());
    assert_eq!(away.json("replay game.replay --verify")["ticks"], served["ticks"]);
}

/// A server's console, and all that it has logged so far.
#[cfg(unix)]
struct Console {
    input: std::process::ChildStdin,
    lines: std::io::Lines<BufReader<std::process::ChildStderr>>,
    log: Vec<String>,
}

#[cfg(unix)]
impl Console {
    fn of(server: &mut Process) -> Self {
        let lines = BufReader::new(server.0.stderr.take().unwrap()).lines();
        Self { input: server.0.stdin.take().unwrap(), lines, log: Vec::new() }
    }

    /// Returns the rest of the line. The server's `--seconds` ends a wait in vain.
    fn await_log(&mut self, text: &str) -> String {
        loop {
            if let Some((_, rest)) = self.log.iter().find_map(|line| line.split_once(text)) {
                return rest.to_owned();
            }
            let line = self.lines.next().unwrap_or_else(|| panic!("no `{text}` in {:#?}", self.log));
            self.log.push(line.unwrap());
        }
    }

    fn command(&mut self, line: &str) {
        write!(self.input, "{line}\r\n").unwrap();
    }
}

#[cfg(unix)]
#[test]
fn real_processes_play_several_matches_on_one_connection_each() {
    let (home, away) = (Sandbox::new(), Sandbox::new());
    let rules =
        "foundry --rotation skyway,ramparts --bots 3 --skill hard --seconds 300 --record night.replay";
    let mut server = Process::start(&home, &format!("serve --bind 127.0.0.1:0 {rules}"));
    let mut console = Console::of(&mut server);
    let address = console.await_log("listening on ");
    let join = |more: &str| {
        let mut command = away.command(&format!("sim --join {address} --stay --name {more}"));
        command.args(more.contains("Ada").then_some("--say=/kick Bo"));
        Process(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    };
    let guests = ["Ada --player bot --say hello", "Bo", "Cy --say /spectate"].map(join);
    for text in ["<Ada> hello", "Bo joined", "Cy is watching"] {
        console.await_log(text);
    }
    console.command("time 5");
    console.await_log("Deathmatch on foundry: ");
    console.command("kick Bo");
    console.command("rules teams");
    console.await_log("Team deathmatch on skyway: ");
    console.command("rules ctf");
    console.await_log("Capture the flag on ramparts: ");
    let served = server.stop("TERM");

    assert_eq!(scoreboard(&served).len(), 6, "{served}");
    let matches = served["matches"].as_array().unwrap();
    let played =
        matches.iter().map(|it| json!([it["level"], it["rules"], it["fighters"].as_array().unwrap().len()]));
    let expected =
        [json!(["foundry", "deathmatch", 5]), json!(["skyway", "teams", 4]), json!(["ramparts", "ctf", 4])];
    assert!(played.rev().take(3).eq(expected.into_iter().rev()), "{served}");
    assert_eq!(console.log.iter().filter(|line| line.ends_with(" joined")).count(), 3, "{:#?}", console.log);
    let [ada, bo, cy] =
        guests.map(|mut guest| std::io::read_to_string(guest.0.stderr.take().unwrap()).unwrap());
    assert!(ada.contains("Refused: only the host") && ada.contains("Bo was kicked"), "{ada}");
    assert!(bo.contains("removed you"), "{bo}");
    assert!(cy.contains("Next: Capture the flag on ramparts") && !cy.contains("Refused"), "{cy}");
    assert_eq!(home.json("replay night.replay --verify")["ticks"], served["ticks"]);
}

#[cfg(unix)]
#[test]
fn a_server_under_nohup_outlives_its_terminal_logs_who_connects_and_stops_on_command() {
    let sandbox = Sandbox::new();
    let game =
        sandbox.write("pit.level", PIT).command("serve pit.level --bind 127.0.0.1:0 --seconds 120 --json");
    let mut nohup = std::process::Command::new("nohup");
    nohup.arg(game.get_program()).args(game.get_args()).current_dir(sandbox.path(""));
    nohup.env("BUNNYROIDS_HOME", sandbox.path("home"));
    let mut server =
        Process(nohup.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut console = Console::of(&mut server);
    let address = console.await_log("listening on ");
    crate::common::send_signal(&server.0, "HUP");
    assert_eq!(sandbox.json(&format!("sim --join {address} --name Ada --ticks 10"))["ticks"], 10);
    assert_eq!(console.await_log("Ada is connecting from "), "127.0.0.1");
    console.command("stop");
    let report = server.report();
    assert!(report["fighters"][0]["name"] == "Ada" && report["ticks"] != 120 * 60, "{report}");
}

#[test]
fn an_empty_password_is_a_usage_error() {
    let commands = [
        "serve --bind 127.0.0.1:0 --seconds 1",
        "fight --host 127.0.0.1:0",
        "horde --host 127.0.0.1:0",
        "sim --join 127.0.0.1:0",
    ];
    for command in commands {
        let message = Sandbox::new().failure(&format!("{command} --password="), 2);
        assert!(message.contains("a password cannot be empty"), "{message}");
    }
}

#[test]
fn a_server_stops_when_its_time_is_up() {
    let report = Sandbox::new().json("serve --bind 127.0.0.1:0 --seconds 1");
    assert_eq!(report, json!({ "ticks": 60, "fighters": [], "matches": [] }));
}

#[cfg(unix)]
#[test]
fn an_interrupted_server_reports_and_its_players_are_told() {
    let sandbox = Sandbox::new();
    let (server, address) = Process::serve(&sandbox, "pit.level --seconds 120");
    let mut player = Process::start(&sandbox, &format!("sim --join {address} --record seen.replay"));
    eventually("the guest's replay", || {
        assert!(player.0.try_wait().unwrap().is_none());
        sandbox.path("seen.replay").exists().then_some(())
    });
    assert_eq!(server.stop("INT")["fighters"][0]["name"], "Player");
    let errors = std::io::read_to_string(player.0.stderr.take().unwrap()).unwrap();
    assert!(errors.contains("lost the host") && player.0.wait().unwrap().code() == Some(1), "{errors}");
}

#[test]
fn each_failure_has_its_own_message_and_status_1() {
    let sandbox = Sandbox::new();
    let (_server, address) = Process::serve(&sandbox, "pit.level --password hay --seconds 120");
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    for (arguments, message) in [
        (format!("sim --join {address} --password straw"), "wrong password"),
        (format!("sim --join {address}"), "needs a password"),
        (format!("sim --join {}", silent.local_addr().unwrap()), "no answer"),
        (format!("sim --join {address} --password hay --character sapper"), "has no characters"),
        (format!("serve --bind {address} --seconds 1"), "cannot listen on"),
    ] {
        assert!(sandbox.failure(&arguments, 1).contains(message), "{arguments}");
    }
    assert!(sandbox.failure("serve --bind 7777", 2).contains("an address and a port"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_while_clients_join_leave_and_are_killed() {
    let seconds = crate::common::scaled(12, 600);
    let sandbox = Sandbox::new();
    let (server, address) = Process::serve(&sandbox, &format!("--bots 4 --seconds {}", seconds + 120));
    let resident_kib = || -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.0.id())).unwrap();
        status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let (mut clients, mut readings) = (std::collections::VecDeque::new(), Vec::new());
    for round in 0..seconds {
        // Two in three leave after a second, and the third is killed after three and comes back to its seat.
        let guest = if round % 3 == 0 { "Ada".to_owned() } else { format!("Guest{round} --ticks 60") };
        clients.push_back(Process::start(&sandbox, &format!("sim --join {address} --name {guest}")));
        clients.drain(..clients.len().saturating_sub(3));
        // This is the rate of joins, and not a wait for anything.
        std::thread::sleep(std::time::Duration::from_secs(1));
        readings.push(resident_kib());
    }
    let (warm, last) = (readings[seconds / 3], readings[seconds - 1]);
    let guests = server.stop("TERM")["fighters"].as_array().unwrap().len() - 4;
    println!("{guests} guests; {warm} KiB after a third of the time, and {last} KiB at the end");
    assert!(guests >= seconds / 2 && last < warm + 1024);
}

#[test]
fn a_guest_is_sent_a_gltf_scene_and_stands_on_its_floor() {
    let (home, away) = (Sandbox::new(), Sandbox::new());
    home.write("my.glb", crate::common::gltf::Gltf::level([1.0; 3]).glb());
    let (_server, address) = Process::serve(&home, "my.glb --bots 0 --seconds 120");
    let report = away.json(&format!("sim --join {address} --ticks 90"));
    let [x, y, z] = serde_json::from_value::<[f32; 3]>(report["player"]["position"].clone()).unwrap();
    assert!(x == 0.0 && y.abs() < 0.01 && z.abs() == 5.0, "{report}");
}

#[cfg(unix)]
#[test]
fn real_processes_join_a_run_of_horde_and_stay_in_step() {
    let sandbox = Sandbox::new();
    let (server, address) = Process::serve(
        &sandbox,
        "arena --mode horde --tier 2 --endless --population 1000 --bots 1 --seconds 120 --record run.replay",
    );
    let join = |name| {
        let player = format!("--player bot --skill hard --character {name}");
        Process::start(&sandbox, &format!("sim --join {address} {player} --ticks 300 --record {name}.replay"))
    };
    assert!(sandbox.failure(&format!("sim --join {address} --character ranjer"), 2).contains("`ranger`?"));
    let characters = ["ranger", "tinker"];
    for (report, character) in characters.map(join).map(Process::report).iter().zip(characters) {
        assert_eq!(report["player"]["character"], character);
        assert!(report["desyncs"] == 0 && report["kills"] != 0, "{report}");
        assert!(report["received_bytes"].as_u64().unwrap() > 10_000, "{report}");
    }
    let served = server.stop("TERM");
    assert_eq!(sandbox.json("replay run.replay --verify")["score"], served["score"]);
}

/// A guest runs and jumps at a wall, which only the saved mod's jump clears.
#[cfg(unix)]
#[test]
fn play_follows_a_mod_that_is_saved_during_each_kind_of_network_game() {
    for mode in ["fighters", "horde"] {
        let (home, away) = (Sandbox::new(), Sandbox::new());
        home.write("wall.level", "world flat size=40\np -20 0 -4  20 3 -3\nf 0 0 0\nf 3 0 0");
        home.write("mods/a.toml", "movement.jump_speed = 2");
        away.write("hop.txt", "20 forward jump\n10 forward\n".repeat(20));
        let game = format!("wall.level --mode {mode} --mod mods/a.toml --seconds 120 --record a.replay");
        let mut server = Process::start(&home, &format!("serve --bind 127.0.0.1:0 {game}"));
        let mut console = Console::of(&mut server);
        let address = console.await_log("listening on ");
        let guest = Process::start(&away, &format!("sim --join {address} --input hop.txt --ticks 600"));
        console.await_log("Player joined");
        home.write(
            "mods/a.toml",
            "movement.jump_speed = 16\nhorde.enemies.new = { like = 'small', share = 1 }",
        );
        let report = guest.report();
        assert!(report["player"]["position"][2].as_f64().unwrap() < -4.0, "{mode}: {report}");
        assert!(mode != "horde" || report["desyncs"] == 0, "{report}");
        let served = server.stop("TERM");
        std::fs::remove_dir_all(home.path("mods")).unwrap();
        assert_eq!(home.json("replay a.replay --verify")["ticks"], served["ticks"]);
    }
}

#[cfg(unix)]
#[test]
fn play_on_the_next_level_of_a_rotation_follows_the_servers_mod_for_a_guest_who_has_no_copy() {
    let (home, away) = (Sandbox::new(), Sandbox::new());
    home.write("a.level", PIT)
        .write("b.level", "texture none\np -9 9 -9 9 10 9\nf 0 10 0\nf 0 10 4")
        .write("mods/a.toml", "fighters.health = 77");
    let game = "a.level --rotation b.level --mod mods/a.toml --seconds 120";
    let mut server = Process::start(&home, &format!("serve --bind 127.0.0.1:0 {game}"));
    let mut console = Console::of(&mut server);
    let join = format!("sim --join {} --ticks 30", console.await_log("listening on "));
    console.command("next");
    eventually("the second level", || {
        let me = &away.json(&join)["fighters"][0];
        (me["position"][1].as_f64() > Some(9.0)).then(|| assert_eq!(me["health"], 77))
    });
}
