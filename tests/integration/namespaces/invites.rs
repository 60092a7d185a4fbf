//! Invites across a small internet: a relay, and homes that are each behind a router's NAT.

use serde_json::{Value, json};

use super::{Namespace, Running};
use crate::common::{Sandbox, eventually};

const PIT: &str = "texture none\np -9 -1 -9 9 0 9\nf -6 0 0\nf 6 0 0\nf 0 0 6\nf 0 0 -6\n";
/// A NAT that keeps a socket's port for every destination, and a symmetric one.
const PORT_KEEPING: &str = "masquerade";
const SYMMETRIC: &str = "masquerade fully-random";

struct Internet {
    files: Sandbox,
    url: String,
    _relay: Running,
    backbone: Namespace,
}

struct Home {
    machine: Namespace,
    router: Namespace,
    number: u8,
}

impl Namespace {
    fn shell(&self, script: &str) -> String {
        let output = self.command("sh -ec").arg(script).output().unwrap();
        assert!(output.status.success(), "{script}: {}", crate::common::stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Links `other` to this one, which becomes its gateway at `.1` of the network.
    fn serve_network(&self, name: &str, network: &str, other: &Self) {
        // IPv6 would send packets of its own.
        other.shell("echo 1 > /proc/sys/net/ipv6/conf/default/disable_ipv6");
        self.ip(&format!("link add name {name} type veth peer name uplink netns {}", other.id()));
        self.shell(&format!(
            "ip address add {network}.1/24 dev {name}; ip link set {name} up; echo 1 > /proc/sys/net/ipv4/ip_forward"
        ));
        other.take_address(network, 2);
    }

    fn take_address(&self, network: &str, host: u8) {
        self.shell(&format!(
            "ip address flush dev uplink; ip address add {network}.{host}/24 dev uplink; ip link set uplink up
             ip route replace default via {network}.1"
        ));
    }

    /// Of its uplink: `rx` or `tx`, and `bytes` or `packets`.
    fn traffic(&self, direction: &str, unit: &str) -> u64 {
        let links: Value =
            serde_json::from_str(&self.shell("ip -json -statistics link show uplink")).unwrap();
        links[0]["stats64"][direction][unit].as_u64().unwrap()
    }
}

impl Internet {
    fn new(relay_flags: &str) -> Self {
        let (files, backbone) = (Sandbox::new(), Namespace::first());
        files.write("pit.level", PIT);
        backbone.ip("address add 203.0.113.1/32 dev lo");
        let (_relay, url) = backbone.relay(&files, &format!("--bind 203.0.113.1:0 {relay_flags}"));
        Self { files, url, _relay, backbone }
    }

    /// Its router lets nothing in unasked, and counts what goes to any address but the relay's or a home's.
    fn home(&self, number: u8, nat: &str) -> Home {
        let (router, machine) = (self.backbone.another(), self.backbone.another());
        self.backbone.serve_network(&format!("line{number}"), &format!("198.18.{number}"), &router);
        router.serve_network("lan", &format!("192.168.{number}"), &machine);
        router.shell(&format!(
            "nft -f - <<END
            table ip router {{
                counter strays {{ }}
                chain nat {{ type nat hook postrouting priority 100; oifname uplink {nat}; }}
                chain firewall {{ type filter hook input priority 0; iifname uplink drop; }}
                chain watch {{
                    type filter hook prerouting priority 0
                    iifname lan ip daddr 192.168.{number}.1 counter name strays
                    iifname lan ip daddr != {{ 203.0.113.1, 198.18.0.0/16, 192.168.0.0/16 }} counter name strays
                }}
            }}\nEND"
        ));
        Home { machine, router, number }
    }

    fn run(&self, home: &Home, arguments: &str) -> Running {
        let mut command = home.machine.game(&self.files, arguments);
        command.current_dir(self.files.path(""));
        Running::start(command)
    }

    /// Returns the code too.
    fn host(&self, home: &Home, game: &str) -> (Running, String) {
        let server =
            self.run(home, &format!("serve {game} --invite --relay {} --seconds 900 --json", self.url));
        let code = server.await_line("invite ", 1);
        (server, code)
    }
}

impl Home {
    fn assert_no_strays(&self) {
        let counter = self.router.shell("nft list counter ip router strays");
        assert!(counter.contains("packets 0 "), "{counter}");
    }
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn an_invite_goes_directly_through_port_keeping_nats_and_by_relay_through_symmetric_ones() {
    let internet = Internet::new("");
    for (numbers, nat, path) in [([1, 2], PORT_KEEPING, "direct"), ([3, 4], SYMMETRIC, "relayed")] {
        let [home, away] = numbers.map(|number| internet.home(number, nat));
        let (_server, code) = internet.host(&home, "arena --mode horde --population 1000");
        let report =
            internet.run(&away, &format!("sim --join {code} --player bot --ticks 300 --json")).report();
        assert_eq!([&report["path"], &report["desyncs"]], [&json!(path), &json!(0)], "{report}");
        assert!(report["ping_ms"].is_u64() && report["player"]["health"].is_u64(), "{report}");
        [home, away].iter().for_each(Home::assert_no_strays);
    }
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn a_guest_plays_on_from_another_address_and_after_being_killed_and_the_replay_verifies() {
    let internet = Internet::new("");
    let [home, away] = [1, 2].map(|number| internet.home(number, PORT_KEEPING));
    let (mut server, code) = internet.host(&home, "pit.level --bots 1 --frag-limit 999 --record a.replay");
    let join = format!("sim --join {code} --name Ada --player bot --json");
    let guest = internet.run(&away, &join);
    server.await_line("info: Ada joined", 1);
    eventually("a direct path", || {
        server.command("status");
        server.log().contains(" ms, direct").then_some(())
    });
    away.router.take_address(&format!("198.18.{}", away.number), 77);
    away.machine.take_address(&format!("192.168.{}", away.number), 77);
    // The line is lost if the guest has to call again, so it is repeated.
    eventually("the guest to hear the host", || {
        server.command("say can you hear me");
        guest.log().contains("can you hear me").then_some(())
    });
    println!("{}", guest.log());
    drop(guest);
    let report = internet.run(&away, &format!("{join} --ticks 60")).report();
    assert_eq!(report["fighters"][0]["name"], "Ada");
    assert_eq!(server.log().matches(" joined").count(), 1);
    server.command("stop");
    let served = server.report();
    assert_eq!(served["fighters"].as_array().unwrap().len(), 2, "{served}");
    assert_eq!(internet.files.json("replay a.replay --verify")["ticks"], served["ticks"]);
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn a_replaced_code_and_a_ban_keep_a_guest_out_while_the_others_play_on() {
    let internet = Internet::new("");
    let [home, away] = [1, 2].map(|number| internet.home(number, SYMMETRIC));
    let (mut server, first) = internet.host(&home, "pit.level");
    let join =
        |code: &str, name: &str| internet.run(&away, &format!("sim --join {code} --name {name} --json"));
    let [ada, pest] = ["Ada", "Pest"].map(|name| join(&first, name));
    ["info: Ada joined", "info: Pest joined"].into_iter().for_each(|line| drop(server.await_line(line, 1)));
    server.command("ban Pest");
    let second = server.await_line("invite ", 2);
    assert!(pest.failure().contains("has removed you"));
    assert!(join(&first, "Disguised").failure().contains("has been replaced"));
    assert!(join(&second, "Pest").failure().contains("has banned"));
    server.command("invite");
    let third = server.await_line("invite ", 3);
    assert!(join(&second, "Bo").failure().contains("has been replaced"));
    let _bo = join(&third, "Bo");
    server.await_line("info: Bo joined", 1);

    assert!(!ada.log().contains("calling again") && !ada.log().contains(&first[20..]));
    drop(ada);
    let _ada = join(&first, "Ada");
    server.await_line("info: Ada is back", 1);
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn each_failure_of_an_invite_says_what_to_do() {
    let internet = Internet::new("--connections 1");
    let home = internet.home(1, PORT_KEEPING);
    let (_server, code) = internet.host(&home, "pit.level");
    let failures = [
        (format!("sim --join {}", &code[..code.len() - 1]), "has a typo"),
        (format!("sim --join {code} --relay http://203.0.113.9"), "but you have chosen"),
        (format!("sim --join {code}"), "the relay runs and has room"),
        ("serve pit.level --invite --relay http://203.0.113.1:9".to_owned(), "cannot reach the relay at"),
    ];
    for (game, message) in failures.map(|(arguments, message)| (internet.run(&home, &arguments), message)) {
        let log = game.failure();
        assert!(log.contains(message), "{log}");
    }
    home.assert_no_strays();
    assert!(
        internet.files.failure("serve --invite --relay 203.0.113.1", 2).contains("write it like http://")
    );
}

#[test]
#[ignore = "needs network namespaces: scripts/test runs it"]
fn no_command_sends_a_packet_beyond_its_addresses_unless_it_invites_searches_or_announces() {
    let internet = Internet::new("");
    let home = internet.home(1, PORT_KEEPING);
    let finish = |arguments: &str| {
        let mut game = internet.run(&home, arguments);
        // A full pipe would stop it.
        std::io::copy(&mut game.process.0.stdout.take().unwrap(), &mut std::io::sink()).unwrap();
        assert!(game.process.0.wait().unwrap().success(), "{arguments}");
    };
    let (_relay, url) = home.machine.relay(&internet.files, "--bind 127.0.0.1:0");
    let server =
        internet.run(&home, &format!("serve pit.level --bind 127.0.0.1:7001 --relay {url} --seconds 120"));
    server.await_line("listening on ", 1);
    let commands = [
        "sim --join 127.0.0.1:7001 --ticks 30",
        "sim pit.level --mode horde --ticks 30 --record a.replay",
        "replay a.replay --verify",
        "check pit.level",
        "new b.level",
        "pack pit.level -o pit.zip",
        "rules",
        "completions bash",
        "doctor",
        "screenshot pit.level --size 64x36 --quality low -o a.png",
        "bench pit.level --size 64x36 --quality low --frames 1",
    ];
    commands.into_iter().for_each(finish);
    assert_eq!(home.machine.traffic("tx", "packets"), 0);
    finish("servers --seconds 1");
    assert!(home.machine.traffic("tx", "packets") > 0, "the count does see a search");
}

/// A short run, since nine games share this machine's cores in real time.
#[test]
#[ignore = "needs network namespaces and takes minutes: scripts/long runs it"]
fn on_request_eight_guests_finish_a_run_by_invite_in_step_on_under_25_kib_a_second() {
    let internet = Internet::new("");
    internet.files.write("short.toml", "horde.length = 60");
    let home = internet.home(1, PORT_KEEPING);
    let (mut server, code) = internet.host(&home, "arena --mode horde --tier 3 --mod short.toml");
    let homes = Vec::from_iter(
        (2..10).map(|number| internet.home(number, if number < 6 { PORT_KEEPING } else { SYMMETRIC })),
    );
    let start = |home: &Home| {
        let (name, began) = (format!("Guest{}", home.number), std::time::Instant::now());
        (
            internet.run(home, &format!("sim --join {code} --name {name} --player bot --skill hard --json")),
            began,
        )
    };
    for ((guest, began), home) in Vec::from_iter(homes.iter().map(start)).into_iter().zip(&homes) {
        let report = guest.report();
        // A machine that is too slow for real time would flatter the rate, so it is per second of the game.
        let seconds = (report["ticks"].as_f64().unwrap() / 60.0).min(began.elapsed().as_secs_f64());
        let [down, up] = ["rx", "tx"].map(|way| home.machine.traffic(way, "bytes") as f64 / 1024.0 / seconds);
        println!(
            "{} after {seconds:.0} s, {}: {down:.1} KiB/s down, {up:.1} up",
            report["outcome"], report["path"]
        );
        assert!(report["outcome"] != "playing" && report["desyncs"] == 0 && down < 25.0, "{report}");
    }
    server.command("stop");
    server.report();
}
