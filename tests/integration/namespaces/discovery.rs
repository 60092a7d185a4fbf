//! Discovery and hosting beyond loopback.

use serde_json::{Value, json};

use super::Namespace;
use crate::common::Sandbox;

/// Two machines on one cable, at 10.9.0.1 and 10.9.0.2.
fn local_network() -> [Namespace; 2] {
    let home = Namespace::first();
    let away = home.another();
    home.ip(&format!("link add name cable type veth peer name cable netns {}", away.id()));
    for (machine, number) in [(&home, 1), (&away, 2)] {
        machine.ip(&format!("address add 10.9.0.{number}/24 dev cable"));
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
