//! Messages, honest and otherwise.

use miniz_oxide::deflate::compress_to_vec;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::geom::testing::seeded_cases;
use crate::net::message::{News, Piece, Request, Update, decode, encode};
use crate::net::parcel::{self, Download};
use crate::net::prediction::Prediction;
use crate::net::timeline::Timeline;
use crate::net::{fuzz_message, message};

fn update() -> Update {
    let setup = Setup { mode: Mode::Fighters(Limits::default()), seed: 0 };
    let mut game = Game::new(setup, load_level(FLOOR), || unreachable!());
    for id in 0..3 {
        game.join(id);
    }
    game.step(&[(1, forward().pressing(crate::game::Buttons::FIRE, true))]);
    Update { snapshot: game.snapshot(), fighter: *game.fighter(0).unwrap(), obeyed: 1 }
}

fn changed(mut bytes: Vec<u8>, changes: &[(Index, u8)]) -> Vec<u8> {
    for (place, byte) in changes {
        *place.get_mut(&mut bytes) = *byte;
    }
    bytes
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn no_bytes_upset_a_decoder(kind in 0..6_u8, rest in vec(prop_oneof![0..4_u8, any::<u8>()], 0..200)) {
        fuzz_message(&[vec![kind], rest].concat());
    }

    #[test]
    fn a_request_comes_back_as_it_went(first in 0..1_u32 << 30, yaws in vec(-4.0..4.0_f32, 0..=16)) {
        let commands = yaws.into_iter().map(|yaw| Command::aiming(Aim::level(yaw))).collect();
        let request = Request::Play { first, commands };
        prop_assert_eq!(decode::<Request>(&encode(&request)).unwrap(), request);
    }

    #[test]
    fn any_update_that_is_accepted_can_be_played(changes in vec(any::<(Index, u8)>(), 1..4)) {
        let (sound, loaded) = (update(), load_level(FLOOR));
        if let Ok(odd) = decode::<Update>(&changed(encode(&sound), &changes)) {
            let mut prediction = Prediction::new(&sound, &loaded.level);
            let mut timeline = Timeline::default();
            prediction.step(forward(), &loaded.level);
            prediction.correct(&odd, &loaded.level);
            prediction.step(forward(), &loaded.level);
            prop_assert!(prediction.view().position.is_finite());
            timeline.add_roster(0, (0..16).map(|id| (id, Seat::default())).collect());
            timeline.add(sound.snapshot);
            timeline.add(odd.snapshot);
            for _ in 0..10 {
                prop_assert!(timeline.advance().0.players.iter().all(|player| player.position.is_finite()));
            }
        }
    }
}

#[test]
fn a_claimed_size_is_not_believed() {
    let billions = [0xff, 0xff, 0xff, 0xff, 0x0f];
    assert!(decode::<News>(&[&[0][..], &billions].concat()).is_err());
    assert!(decode::<Piece>(&[&[1][..], &billions].concat()).is_err());
    assert!(decode::<Piece>(&encode(&Piece::Start { bytes: u32::MAX })).is_err());

    let mut download = Download::default();
    download.add(Piece::Start { bytes: 3 }).unwrap();
    assert!(download.add(Piece::More(vec![0; 4])).is_err());
}

#[test]
fn a_level_that_unpacks_past_the_limit_is_refused() {
    let setup = Setup { mode: Mode::Fighters(Limits::default()), seed: 0 };
    let padded = |size| {
        let mut bytes = encode(&(setup, Bundle::default()));
        bytes.resize(size, 0);
        parcel::unpack(&compress_to_vec(&bytes, 1))
    };
    assert!(padded(1 << 20).is_some() && padded(65 << 20).is_none());
}

#[test]
fn the_largest_roster_fits_in_one_message() {
    let seat = Seat { name: "n".repeat(60), ping: Some(u16::MAX) };
    let news = News::Roster(u32::MAX, (0..16).map(|id| (id, seat.clone())).collect());
    assert!(encode(&news).len() <= message::MAX_MESSAGE);
}
