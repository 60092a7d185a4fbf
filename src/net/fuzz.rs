//! The way in for fuzzers and property tests.

use super::channels::Channels;
use super::greeting::Answer;
use super::message::{News, Piece, Request, Update, decode};
use super::parcel;

/// Gives `bytes` to every decoder that reads from the network.
pub fn fuzz_message(bytes: &[u8]) {
    let _ =
        (decode::<Request>(bytes), decode::<Update>(bytes), decode::<News>(bytes), decode::<Piece>(bytes));
    let _ = (Answer::decode(bytes), parcel::unpack(bytes), postcard::from_bytes::<parcel::Contents>(bytes));
    for mut channels in [Channels::of_server(), Channels::of_client()] {
        if channels.take_packet(bytes).is_ok() {
            while let Ok(Some(_)) = channels.receive::<Request>() {}
            channels.0.get_packets_to_send();
        }
    }
}
