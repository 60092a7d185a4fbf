//! Maps that are damaged, too large or for another game.

use proptest::prelude::*;

use super::*;
use crate::geom::testing::seeded_cases;

fn error(bytes: &[u8]) -> String {
    load(&[("a.bsp", bytes)]).without_errors().err().expect("it is refused").to_string()
}

#[test]
fn another_games_map_is_named() {
    let formats: [(&[u8], &str); 5] = [
        (b"\x1d\0\0\0\0\0\0\0", "a map for Quake,"),
        (b"IBSP\x26\0\0\0", "Quake II,"),
        (b"VBSP\x14\0\0\0", "Source"),
        (b"<!DOCTYPE html>", "not a Quake III map"),
        (b"", "ends before its header"),
    ];
    for (bytes, expected) in formats {
        assert!(error(bytes).contains(expected), "{}", error(bytes));
    }
}

#[test]
fn each_index_that_is_out_of_range_is_named() {
    let fields = [
        (MODELS, 7, "names faces"),
        (MODELS, 9, "names brushes"),
        (BRUSHES, 1, "names sides"),
        (BRUSHES, 2, "names a shader"),
        (SIDES, 0, "names a plane"),
        (VERTICES, 0, "outside the world"),
        (INDICES, 0, "names a vertex"),
        (FACES, 0, "names a shader"),
        (FACES, 3, "names vertices"),
        (FACES, 6, "names indices"),
    ];
    for (lump, word, expected) in fields {
        let mut map = Map::arena();
        map.lumps[lump][4 * word..][..4].fill(0xff);
        assert!(error(&map.bsp()).contains(expected), "{}", error(&map.bsp()));
    }
    let whole = Map::arena().bsp();
    assert!(error(&whole[..whole.len() - 1]).contains("past the end"));
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    let mut map = Map::default();
    let stone = map.shader("a", 0x80, SOLID);
    map.block(stone, [0; 3], [9; 3]).finish("worldspawn", "");
    (0..1000).for_each(|_| _ = map.brush(stone, [0; 3], [9; 3]));
    map.finish("func_static", "");
    (0..300).for_each(|_| _ = map.entity("func_static", "model|*1"));
    assert!(error(&map.bsp()).contains("limit of 3 million"));
}

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn a_map_with_any_words_changed_loads_or_is_refused(changes in proptest::collection::vec((any::<proptest::sample::Index>(), prop_oneof![0_u32..40, any::<u32>()]), 1..4)) {
        let mut bytes = Map::arena().bsp();
        for (place, word) in changes {
            let at = bytes.len() - 4 - 4 * place.index(bytes.len() / 4);
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        crate::fuzzing::map(&bytes);
    }

    #[test]
    fn a_script_with_its_words_in_any_order_is_read(picks in proptest::collection::vec(any::<proptest::sample::Index>(), 0..200)) {
        let words = Vec::from_iter(include_str!("../../../../tests/fixtures/seeds/shader/every-word.shader").split(' '));
        let text: String = picks.iter().map(|pick| format!("{} ", pick.get(&words))).collect();
        crate::fuzzing::shader(format!("textures/test/stone {{ {{ {text} }} }}").as_bytes());
    }
}

#[test]
fn the_fuzzers_seed_is_the_arena() {
    let path = "tests/fixtures/seeds/map/arena.bsp";
    if std::env::var_os("BUNNYROIDS_UPDATE_GOLDEN").is_some() {
        std::fs::write(path, Map::arena().bsp()).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == Map::arena().bsp(),
        "set BUNNYROIDS_UPDATE_GOLDEN=1 to write it again"
    );
}
