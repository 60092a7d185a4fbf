//! Round trips through each encoding.

use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;

use super::snapshot::Rocket;
use super::*;
use crate::assets::Bundle;
use crate::game::bunnyroids::Size;
use crate::game::{Buttons, Command, Event as GameEvent};
use crate::geom::Aim;
use crate::geom::testing::seeded_cases;

/// Few owners, so that many rockets share a key.
fn snapshots() -> impl Strategy<Value = Snapshot> {
    let rocket = (0..4, any::<i32>()).prop_map(|(owner, x)| Rocket { owner, x, ..Rocket::default() });
    (any::<u32>(), vec(rocket, 0..12)).prop_map(|(tick, rockets)| Snapshot {
        tick,
        rockets,
        ..Default::default()
    })
}

fn commands() -> impl Strategy<Value = Command> {
    any::<(i8, i8, i16, i16, u16, Option<u16>)>().prop_map(|(right, forward, yaw, pitch, buttons, seen)| {
        Command { right, forward, yaw, pitch, buttons: Buttons(buttons), seen: seen.map(crate::game::Moment) }
    })
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn a_delta_from_any_baseline_gives_the_snapshot_back(snapshot in snapshots(), baseline in snapshots()) {
        let delta = Snapshot::decode(&snapshot.delta_from(&baseline).encode_to_vec()[..]).unwrap();
        prop_assert_eq!(baseline.apply_delta(&delta), snapshot);
    }

    #[test]
    fn commands_survive_a_round_trip(sent in vec((0..3_u8, prop_oneof![Just(Command::default()), commands()]), 0..20)) {
        let received = Commands::decode(&Commands::new(&sent).encode_to_vec()[..]).unwrap();
        prop_assert_eq!(received.iter().collect::<Vec<_>>(), sent);
    }
}

#[test]
fn an_unchanged_entity_costs_two_bytes_even_after_others_have_gone() {
    let rocket = |owner| Rocket { owner, x: 90_000, yaw: 1000, ..Rocket::default() };
    let baseline = Snapshot { rockets: (0..100).map(rocket).collect(), ..Snapshot::default() };
    let snapshot = Snapshot { rockets: (10..100).map(rocket).collect(), ..Snapshot::default() };
    assert_eq!(snapshot.delta_from(&baseline).encoded_len(), 90 * 2 + 4);
}

#[test]
fn every_event_survives_a_round_trip() {
    let (at, size) = (Vec3::new(1.25, -2.5, 300.0), Size::Medium);
    for event in [
        GameEvent::Jumped { who: 3, at },
        GameEvent::BallThrown,
        GameEvent::BallBurst { at },
        GameEvent::BunnyHopped { size, at },
        GameEvent::BunnyPopped { size, at },
        GameEvent::BunnyBurrowed { size, at },
        GameEvent::WaveWon,
        GameEvent::Caught,
        GameEvent::RocketFired { by: 4, at },
        GameEvent::Exploded { at },
        GameEvent::Hurt { victim: 1, by: 2, damage: 99, from: at },
        GameEvent::Died { victim: 1, by: 2, fell: true, at },
        GameEvent::Spawned { who: 5, at, aim: Aim { yaw: 0.5, pitch: -0.25 } },
        GameEvent::MatchOver,
        GameEvent::WeaponFired { by: 2, weapon: crate::game::Weapon::Rail, at },
        GameEvent::Blasted { at, radius: 5.5 },
        GameEvent::BunnyCalled { kind: crate::game::crowd::Kind::Burster, at },
        GameEvent::Rewarded { who: 6 },
        GameEvent::PickedUp { who: 1, kind: crate::level::ItemKind::Armour, at },
        GameEvent::Teleported { who: 1, from: at, to: -at, aim: None },
        GameEvent::Teleported { who: 1, from: at, to: -at, aim: Some(Aim::default()) },
        GameEvent::Railed { by: 7, from: at, to: -at },
    ] {
        assert_eq!(Event::decode(&Event::new(7, event).encode_to_vec()[..]).unwrap().to_game(), Some(event));
    }
}

#[test]
fn a_manifest_delta_holds_only_what_changed() {
    let names: Vec<_> = (0..2000).map(|number| format!("textures/{number}.png")).collect();
    let manifest = |text: &[u8], skipped| {
        let textures = names[skipped..].iter().map(|name| (name.as_str(), name.as_bytes()));
        Manifest::of(&Bundle::of(&[("a.level", text)].into_iter().chain(textures).collect::<Vec<_>>()))
    };
    let (old, new) = (manifest(b"old", 0), manifest(b"new", 1));
    let delta = new.delta_from(&old);
    assert!(delta.encoded_len() < 100);
    assert_eq!(old.apply_delta(delta), Some(new));
}
