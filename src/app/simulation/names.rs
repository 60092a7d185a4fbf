//! Makes names, from wherever they came, fit to be shown.

use crate::assets::text::printable;
use crate::game::{Roster, Seat};

pub const BOT_NAMES: [&str; 15] = [
    "Clover", "Thistle", "Bramble", "Nettle", "Sorrel", "Burdock", "Teasel", "Yarrow", "Fennel", "Radish",
    "Parsnip", "Chicory", "Tansy", "Vetch", "Borage",
];

pub const MAX_CHARACTERS: usize = 24;
/// So that sixteen names fit in one datagram.
const MAX_BYTES: usize = 60;

fn cleaned(name: &str, suffix: &str) -> String {
    let name = printable(name);
    let name: String = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let name: String = name.chars().take(MAX_CHARACTERS - suffix.len()).collect();
    let name = name[..name.floor_char_boundary(MAX_BYTES - suffix.len())].trim_end();
    format!("{}{suffix}", if name.is_empty() { "Player" } else { name })
}

/// A name that is taken gets a number.
pub fn free_name(wanted: &str, roster: &Roster) -> String {
    let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!(" {number}")));
    let mut names = suffixes.map(|suffix| cleaned(wanted, &suffix));
    names.find(|name| roster.values().all(|seat| seat.name != *name)).expect("numbers do not run out")
}

pub fn cleaned_roster(roster: &Roster) -> Roster {
    roster.iter().map(|(&id, seat)| (id, Seat { name: cleaned(&seat.name, ""), ping: seat.ping })).collect()
}
