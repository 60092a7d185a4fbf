//! The way in for fuzzers and property tests.

use std::io::Cursor;

use anyhow::Result;
use glam::Vec3;

use super::chunks::{self, Kind};
use super::{Header, Reel, Replay, StoredBunny, verify};
use crate::assets::Bundle;
use crate::game::{Mode, ModeView, PlayerView, RULES_VERSION, Roster, Setup, Snapshot};
use crate::geom::Triangle;

/// Reads `bytes` as a whole file, and then as one chunk of a sound file, where no checksum stops them.
/// The first byte chooses the chunk and the mode, and the second the tick.
pub fn fuzz_replay(bytes: &[u8]) {
    let _ = read_all(bytes.to_vec());
    if let [choice, tick, body @ ..] = bytes {
        let _ = file_around(*choice, (*tick).into(), body).and_then(read_all);
    }
}

pub(super) fn read_all(file: Vec<u8>) -> Result<()> {
    let mut replay = Replay::read(Box::new(Cursor::new(file)))?;
    for number in 0..=replay.reel_at(u32::MAX) {
        replay.reel(number)?;
    }
    verify(&mut replay).map(drop)
}

pub(super) fn file_around(choice: u8, tick: u32, body: &[u8]) -> Result<Vec<u8>> {
    let (mode, view) = match choice / 4 % 3 {
        0 => (Mode::Fighters(Default::default()), ModeView::Fighters(Default::default())),
        1 => (Mode::Bunnyroids { swarm: None }, ModeView::Bunnyroids(Default::default())),
        _ => (Mode::Explore, ModeView::Walking),
    };
    let setup = Setup { mode, seed: 0 };
    let rules_version = Some(RULES_VERSION);
    let header = Header { setup, level_name: String::new(), rules_version, players: vec![0] };
    let bunny = StoredBunny { bundle: Default::default(), yaw: 0.0, hit_shape: vec![Triangle(Vec3::AXES)] };
    let level = Bundle::of(&[("floor.level", b"texture none\np -4 -1 -4 4 0 4\nf 0 0 0\nf 2 0 2\n")]);
    let start = Snapshot { players: vec![PlayerView::default()], mode: view, ..Snapshot::default() };
    let mut parts = vec![
        (Kind::Header, 0, postcard::to_stdvec(&header)?),
        (Kind::Bunny, 0, postcard::to_stdvec(&bunny)?),
        (Kind::Level, 0, postcard::to_stdvec(&level)?),
        (Kind::Reel, 0, postcard::to_stdvec(&Reel::starting_with(start, Roster::new()))?),
    ];
    match usize::from(choice % 4) {
        3 => parts.push((Kind::Reel, tick, body.to_vec())),
        replaced => parts[replaced].2 = body.to_vec(),
    }
    parts.retain(|(kind, ..)| *kind != Kind::Bunny || matches!(mode, Mode::Bunnyroids { .. }));
    let mut file = Vec::new();
    chunks::write_signature(&mut file)?;
    parts
        .into_iter()
        .try_for_each(|(kind, tick, bytes)| chunks::write_bytes(&mut file, kind, tick, bytes))?;
    Ok(file)
}
