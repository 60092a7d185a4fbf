//! Builds that differ refuse each other, and say how.

use super::*;
use crate::game::testing::load_modded;
use crate::protocol::{Compatibility, PROTOCOL_ID, ServerInfo};

/// The protocol id of release 0.1.0, and the size of its request.
const RELEASED_ID: u64 = 4 << 32 | 1;
const RELEASED_REQUEST_BYTES: usize = 128;

fn setup_of(mode: Mode) -> protocol::Setup {
    protocol::Setup::new(Setup { mode, seed: 0 }).unwrap()
}

/// All that a build reads of a reply before it compares versions.
fn reply_prefix(protocol_id: u64) -> Vec<u8> {
    [&b"\xffBunnyroids!"[..], &protocol_id.to_le_bytes()].concat()
}

/// Why joining fails, with a server that only ever gives this reply.
fn refusal_after(reply: &[u8]) -> String {
    let server = Socket::bind(loopback()).unwrap();
    let answer = |_: &Connector| {
        for (from, request) in server.receive() {
            assert!(request.len() >= RELEASED_REQUEST_BYTES && request.starts_with(b"\xffBunnyroids?"));
            server.send_to(from, reply);
        }
    };
    failure(connect(server.address().unwrap(), None, answer))
}

/// The same, with a server that gets as far as asking for a password if the client finds no mismatch.
fn refusal_of(compatibility: Compatibility) -> String {
    let info = ServerInfo { salt: vec![0; 32], needs_password: true, compatibility, ..Default::default() };
    refusal_after(&handshake::encode_reply(&info))
}

#[test]
fn a_released_build_is_another_version_at_either_end() {
    let refusal = refusal_after(&[reply_prefix(RELEASED_ID), vec![0; 35]].concat());
    assert!(
        refusal.contains("runs another version of Bunnyroids: its network protocol differs"),
        "{refusal}"
    );

    let mut host = Host::plain();
    let (old_client, mut request) =
        (Socket::connect(host.server.address()).unwrap(), b"\xffBunnyroids?".to_vec());
    request.resize(RELEASED_REQUEST_BYTES, 0);
    old_client.send(&request);
    host.step();
    let (_, reply) = &old_client.receive()[0];
    assert!(reply.starts_with(&reply_prefix(PROTOCOL_ID)) && !reply.starts_with(&reply_prefix(RELEASED_ID)));
}

#[test]
fn a_server_tells_what_its_mode_needs() {
    for mode in Mode::all_where(|info| info.is_multiplayer()) {
        assert!(serde_json::to_value(rules()).unwrap().get(mode.info().name).is_some(), "{mode:?}");
        // The handshake is about the build, whatever mods the level has.
        let (setup, loaded) = (setup_of(mode), load_modded(FLOOR, "movement.gravity = 5"));
        let level = (&shared(&loaded), &**loaded.level.rules);
        let mut server = Server::bind(Some(loopback()), None).unwrap();
        server.begin_game(setup, level, &Roster::new(), &[]).unwrap();
        let info = ask(&Socket::connect(server.address()).unwrap(), || drop(server.receive(&Roster::new())));
        assert_eq!(info.compatibility, Compatibility::new(setup, rules()));
        assert_eq!(info.compatibility.rules_version, mode.info().rules_version);
        assert_eq!(info.compatibility.state_layout != 0, setup.is_lockstep());
    }
}

#[test]
fn each_kind_of_mismatch_is_refused_with_its_reason() {
    let own = Compatibility::new(setup_of(Mode::HORDE), rules());
    assert!(refusal_of(own).ends_with("needs a password"));
    let Compatibility { mode: _, rules_version, schema, rules, state_layout } = own;
    for (theirs, reason) in [
        (Compatibility { mode: 99, ..own }, "a mode that this one cannot join"),
        (Compatibility::default(), "a mode that this one cannot join"),
        (
            Compatibility { rules_version: rules_version + 1, ..own },
            "of the rules of Horde, and this one has",
        ),
        (
            Compatibility { rules_version: rules_version - 1, ..own },
            "of the rules of Horde, and this one has",
        ),
        (Compatibility { schema: schema ^ 1, ..own }, "its mods for Horde have other fields"),
        (Compatibility { rules: rules ^ 1, ..own }, "its rules for Horde have other values"),
        (
            Compatibility { state_layout: state_layout ^ 1, ..own },
            "lays out the state of Horde in another way",
        ),
    ] {
        let refusal = refusal_of(theirs);
        assert!(
            refusal.contains("runs another version of Bunnyroids") && refusal.contains(reason),
            "{refusal}"
        );
    }
}

#[test]
fn a_build_with_another_horde_can_still_host_rocket_fighters() {
    let mut other = rules().clone();
    other.horde.health += 1;
    let refusal_in = |mode| refusal_of(Compatibility::new(setup_of(mode), &other));
    assert!(refusal_in(Mode::HORDE).contains("its rules for Horde have other values"));
    assert!(refusal_in(Mode::FIGHTERS).ends_with("needs a password"));
}

/// A mod can copy a weapon from another mode, which the handshake does not cover.
#[test]
fn a_guest_leaves_if_a_levels_mods_give_it_other_rules_than_the_host_has() {
    let copied = "[fighters.weapons.ball]\nlike = 'horde.weapons.ball'";
    let loaded = load_modded(FLOOR, copied);
    let mut host = Host::new(loaded.clone(), 0, None, MatchRules::DEFAULT);
    let mut guest = host.join();

    let in_other_build = load_modded(FLOOR, &format!("{copied}\ndamage = 77"));
    host.server.reload(&shared(&loaded), &in_other_build.level.rules).unwrap();
    let reloaded = (0..60).try_for_each(|_| {
        host.step();
        wait_for_loader(&mut guest);
        guest.step(Command::default()).map(drop)
    });
    for refusal in [failure(reloaded), failure(host.try_join(None))] {
        assert!(refusal.contains("its rules for Rocket Fighters have other values"), "{refusal}");
    }
}
