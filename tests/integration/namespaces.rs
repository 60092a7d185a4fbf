//! Discovery and hosting beyond loopback, between network namespaces that the tests make. No packet can leave them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Process, Sandbox};
use serde_json::{Value, json};

/// It lasts as long as the process that holds it.
struct Namespace(Process);

impl Namespace {
    /// `unshare` is that command, with its flags.
    fn new(mut unshare: Command) -> Self {
        let holder =
            unshare.args(["sh", "-c", "echo && exec cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = Process(holder.spawn().unwrap());
        let is_made = BufReader::new(holder.0.stdout.take().unwrap()).lines().next().is_some();
        assert!(is_made, "this machine does not let a user make a network namespace");
        let network = |process: &str| std::fs::read_link(format!("/proc/{process}/ns/net")).unwrap();
        assert_ne!(network("self"), network(&holder.0.id().to_string()));
        Self(holder)
    }

    fn id(&self) -> String {
        self.0.0.id().to_string()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target", &self.id()]);
        command.args(line.split_whitespace());
        command
    }

    fn ip(&self, line: &str) {
        assert!(self.command(&format!("ip {line}")).status().unwrap().success(), "ip {line}");
    }

    fn game(&self, files: &Sandbox, arguments: &str) -> Command {
        let mut command = self.command("");
        command.arg(env!("CARGO_BIN_EXE_bunnyroids")).args(arguments.split_whitespace());
        command.env("BUNNYROIDS_HOME", files.path("home"));
        command
    }

    fn json(&self, files: &Sandbox, arguments: &str) -> Value {
        let output = self.game(files, &format!("{arguments} --json")).output().unwrap();
        assert!(output.status.success(), "{}", crate::common::stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn serve(&self, files: &Sandbox, arguments: &str) -> Process {
        let mut command = self.game(files, &format!("serve --seconds 120 {arguments}"));
        let mut server = Process(command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(server.0.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(lines.any(|line| line.starts_with("listening on")));
        std::thread::spawn(move || lines.for_each(drop));
        server
    }

    fn udp_sockets(&self) -> usize {
        let table =
            |name| std::fs::read_to_string(format!("/proc/{}/net/{name}", self.id())).unwrap_or_default();
        ["udp", "udp6"].map(|name| table(name).lines().skip(1).count()).iter().sum()
    }
}

/// Two machines on one cable, at 10.9.0.1 and 10.9.0.2.
fn local_network() -> [Namespace; 2] {
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--net"]);
    let home = Namespace::new(unshare);
    let away = Namespace::new(home.command("unshare --net"));
    home.ip(&format!("link add name cable type veth peer name cable netns {}", away.id()));
    for (machine, number) in [(&home, 1), (&away, 2)] {
        machine.ip(&format!("address add 10.9.0.{number}/24 dev cable"));
        machine.ip("link set lo up");
        machine.ip("link set cable up");
    }
    [home, away]
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn games_beyond_loopback_are_listed_and_can_be_joined() {
    let (files, [home, away]) = (Sandbox::new(), local_network());
    let _private = home.serve(&files, "--bind 127.0.0.1:7001");
    assert_eq!(home.json(&files, "sim --join 127.0.0.1:7001 --ticks 30")["ticks"], 30);
    assert_eq!(home.udp_sockets(), 1, "a server on loopback opens no socket for discovery");
    assert_eq!(away.json(&files, "servers --seconds 2"), json!({ "servers": [] }));

    let arena = home.serve(&files, "ramparts --bind 0.0.0.0:7002 --rules ctf --bots 3");
    let _horde = home.serve(&files, "arena --mode horde --bind 10.9.0.1:7003 --password hay");
    let listed = |machine: &Namespace| {
        let mut servers = machine.json(&files, "servers --seconds 4")["servers"].as_array().unwrap().clone();
        assert!(servers.iter().all(|server| server["ping_ms"].is_u64()));
        servers.sort_by_key(|server| server["address"].to_string());
        let keys = ["address", "mode", "rules", "level", "players", "bots", "password"];
        servers
            .iter()
            .map(|server| keys.iter().map(|&key| server[key].clone()).collect())
            .collect::<Vec<Value>>()
    };
    let horde = json!(["10.9.0.1:7003", "horde", null, "arena", 0, 0, true]);
    assert_eq!(
        listed(&away),
        [json!(["10.9.0.1:7002", "fighters", "ctf", "ramparts", 0, 3, false]), horde.clone()]
    );
    assert_eq!(listed(&home).len(), 2, "a host's own machine lists them too");
    assert_eq!(away.json(&files, "sim --join 10.9.0.1:7002 --ticks 30")["ticks"], 30);
    drop(arena);
    assert_eq!(listed(&away), [horde]);
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn a_host_on_every_network_answers_from_the_address_that_was_asked() {
    let (files, [home, away]) = (Sandbox::new(), local_network());
    home.ip("address add 10.9.0.3/24 dev cable");
    // Windows has this default.
    let only_v6 = home.command("sh -c").arg("echo 1 > /proc/sys/net/ipv6/bindv6only").status();
    assert!(only_v6.unwrap().success());
    files.write("pit.level", "texture none\np -9 -1 -9 9 0 9\nf 0 0 0\n");
    let pit = files.path("pit.level");
    let _servers = ["0.0.0.0:7001", "[::]:7002"]
        .map(|bind| home.serve(&files, &format!("{} --bind {bind}", pit.display())));
    let joins = [
        (&home, "127.0.1.1:7001"),
        (&away, "10.9.0.3:7001"),
        (&home, "127.0.1.1:7002"),
        (&away, "10.9.0.3:7002"),
        (&home, "[::1]:7002"),
    ];
    for (machine, address) in joins {
        assert_eq!(machine.json(&files, &format!("sim --join {address} --ticks 5"))["ticks"], 5, "{address}");
    }
}
