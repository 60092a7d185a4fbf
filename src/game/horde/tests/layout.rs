//! The layout of the state that lockstep sends and hashes. Builds that differ in it refuse each other.

use serde_reflection::{Tracer, TracerConfig};
use xxhash_rust::xxh3::xxh3_64;

use super::*;
use crate::game::Game;
use crate::game::combat::Fuse;
use crate::protocol::LOCKSTEP_STATE_LAYOUT;

/// Every field's name, type and place, and a state that the tracer made up from them.
fn trace() -> (String, Horde) {
    let mut tracer = Tracer::new(TracerConfig::default());
    // The tracer finds all the variants only of an enum that it is given.
    tracer.trace_simple_type::<Outcome>().unwrap();
    tracer.trace_simple_type::<Fuse>().unwrap();
    tracer.trace_simple_type::<Harm>().unwrap();
    tracer.trace_simple_type::<crate::rules::ZoneKind>().unwrap();
    // An agent is saved and hashed as its bytes. It is `repr(C)` with no padding, so its fields give their layout.
    tracer.trace_simple_type::<Agent>().unwrap();
    let (_, mut samples) = tracer.trace_simple_type::<Horde>().unwrap();
    let types = tracer.registry().expect("each enum of the state has to be traced above");
    (serde_json::to_string(&types).unwrap(), samples.remove(0))
}

#[test]
fn the_handshake_has_the_fingerprint_of_the_saved_and_hashed_state() {
    let (types, mut horde) = trace();
    assert!(["Survivor", "WeaponSlot", "Distance", "stance"].iter().all(|name| types.contains(name)));

    // The code that joins the parts has no type to trace, so what it makes of one fixed state counts too.
    let loaded = load_level(FLOOR);
    horde.field.crowd = Crowd::new(loaded.ground(), Vec::new());
    for seed in [1, 2] {
        horde.field.crowd.add(Agent { position: Vec3::new(1.0, 2.0, 3.0), seed, ..Agent::default() });
    }
    let movers = crate::game::Movers(vec![crate::game::MoverState {
        progress: 1,
        pause: 2,
        is_outbound: 3,
        strain: 4,
    }]);
    let game = Game {
        placed: loaded.with_movers(&movers),
        loaded,
        movers,
        mode: Box::new(horde),
        tick: 7,
        is_held: false,
    };
    let parts = [types.into_bytes(), game.save().unwrap(), game.state_hash().to_le_bytes().into()];

    let layout = xxh3_64(&parts.concat());
    assert!(
        layout == LOCKSTEP_STATE_LAYOUT,
        "the state's layout has changed; set LOCKSTEP_STATE_LAYOUT in protocol/compatibility.rs to {layout:#018x}"
    );
}
