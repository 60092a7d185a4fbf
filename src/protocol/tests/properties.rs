//! Deltas and columns of commands, on random input.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::assets::Bundle;
use crate::game::{Buttons, Command};
use crate::geom::testing::seeded_cases;
use crate::protocol::combat::Projectile;
use crate::protocol::*;

/// Few owners, so that many rockets share a key.
fn snapshots() -> impl Strategy<Value = Snapshot> {
    let rocket = (0..4, any::<i32>()).prop_map(|(owner, x)| Projectile { owner, x, ..Projectile::default() });
    (any::<u32>(), vec(rocket, 0..12)).prop_map(|(tick, rockets)| Snapshot {
        tick,
        projectiles: rockets,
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
    let rocket = |owner| Projectile { owner, x: 90_000, vx: 1000, ..Projectile::default() };
    let baseline = Snapshot { projectiles: (0..100).map(rocket).collect(), ..Snapshot::default() };
    let snapshot = Snapshot { projectiles: (10..100).map(rocket).collect(), ..Snapshot::default() };
    assert_eq!(snapshot.delta_from(&baseline).encoded_len(), 90 * 2 + 4);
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
