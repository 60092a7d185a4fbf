//! Messages: valid, malformed, and from a later version.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::geom::testing::seeded_cases;
use crate::net::channels::{MAX_MESSAGE, decode};
use crate::net::error::Violation;
use crate::protocol::{Chunk, ClientMessage, Message, ReliableMessage, SnapshotFragment};

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn no_bytes_panic_a_decoder(kind in 0..9_u8, rest in vec(prop_oneof![0..36_u8, any::<u8>()], 0..200)) {
        crate::fuzzing::message(&rest);
        crate::fuzzing::message(&[vec![kind], rest].concat());
    }

    #[test]
    fn no_change_to_a_state_panics_its_game(bytes in vec(prop_oneof![0..2_u8, any::<u8>()], 0..10)) {
        crate::fuzzing::horde(&bytes);
    }
}

#[test]
fn a_length_or_an_index_out_of_range_is_malformed() {
    let four_gigabytes = [0x12, 0xff, 0xff, 0xff, 0xff, 0x0f];
    assert_eq!(decode::<ReliableMessage>(&four_gigabytes), Err(Violation::Malformed));
    assert_eq!(decode::<Chunk>(&four_gigabytes), Err(Violation::Malformed));
    for (index, last_index) in [(2, 1), (0, 32)] {
        let fragment = SnapshotFragment { index, last_index, ..Default::default() };
        assert_eq!(decode::<SnapshotFragment>(&fragment.encode_to_vec()), Err(Violation::Malformed));
    }
}

#[test]
fn an_unknown_field_is_skipped() {
    let message = ClientMessage { is_ready: true, acked_tick: 9, ..Default::default() };
    let field_15 = [15 << 3, 42];
    assert_eq!(decode(&[&field_15, &message.encode_to_vec()[..]].concat()), Ok(message));
}

#[test]
fn the_largest_roster_fits_in_one_message() {
    let info = PlayerInfo { name: "n".repeat(60), ping: Some(u16::MAX) };
    let roster = protocol::Roster::new(u32::MAX, &(0..16).map(|id| (id, info.clone())).collect());
    assert!(ReliableMessage { roster: Some(roster), ..Default::default() }.encoded_len() <= MAX_MESSAGE);
}
