//! Sanitises player names and chat, which may come from the network or a replay.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

use crate::assets::text::printable;
use crate::game::{ChatLine, Lobby, PlayerInfo, Roster};
use crate::protocol;

pub const BOT_NAMES: [&str; 15] = [
    "Clover", "Thistle", "Bramble", "Nettle", "Sorrel", "Burdock", "Teasel", "Yarrow", "Fennel", "Radish",
    "Parsnip", "Chicory", "Tansy", "Vetch", "Borage",
];

pub const MAX_CHARACTERS: usize = 24;
/// So that sixteen names fit in one datagram.
const MAX_BYTES: usize = 60;

/// No language stacks more combining marks on a letter, and a taller stack would overlap other rows.
const MAX_STACKED_MARKS: usize = 3;

/// Format characters, and the letters, symbols and marks that are drawn as nothing.
fn is_invisible(c: char) -> bool {
    let fillers =
        ['\u{34f}', '\u{115f}', '\u{1160}', '\u{17b4}', '\u{17b5}', '\u{2800}', '\u{3164}', '\u{ffa0}'];
    let is_variation_selector =
        matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    get_general_category(c) == GeneralCategory::Format || is_variation_selector || fillers.contains(&c)
}

fn is_mark(c: char) -> bool {
    matches!(get_general_category(c), GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark)
}

/// Keeps a joiner after a letter that is not ASCII, because Persian and Hindi are spelt with them.
fn visible_part(word: &str) -> String {
    let mut kept = String::new();
    for c in word.chars() {
        let is_wanted = match c {
            '\u{200c}' | '\u{200d}' => kept.ends_with(|last: char| !last.is_ascii() && !is_invisible(last)),
            _ if is_invisible(c) => false,
            _ if is_mark(c) => {
                let stack = kept.chars().rev().take_while(|&c| is_mark(c) || is_invisible(c));
                !kept.is_empty() && stack.count() < MAX_STACKED_MARKS
            }
            _ => true,
        };
        kept.extend(is_wanted.then_some(c));
    }
    kept.trim_end_matches(is_invisible).to_owned()
}

fn visible_text(text: &str, max_characters: usize) -> String {
    let text: String = printable(text).nfc().collect();
    let words: Vec<_> = text.split_whitespace().map(visible_part).filter(|word| !word.is_empty()).collect();
    // Dropping a character may have brought a letter and its accent together.
    words.join(" ").nfc().take(max_characters).collect()
}

pub fn clean_line(text: &str) -> String {
    visible_text(text, ChatLine::MAX_CHARACTERS)
}

fn cleaned(name: &str, suffix: &str) -> String {
    let name = visible_text(name, MAX_CHARACTERS - suffix.len());
    let name = name[..name.floor_char_boundary(MAX_BYTES - suffix.len())]
        .trim_end_matches(|c| c == ' ' || is_invisible(c));
    format!("{}{suffix}", if name.is_empty() { "Player" } else { name })
}

pub fn clean_name(name: &str) -> String {
    cleaned(name, "")
}

/// A name that is taken gets a number.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!(" {number}")));
    let mut names = suffixes.map(|suffix| cleaned(wanted, &suffix));
    names.find(|name| !is_taken(name)).expect("numbers do not run out")
}

/// Picks the items that have the name as it was typed or, if none has, those that have it in another letter case.
pub fn named<'a, T>(typed: &str, items: impl Iterator<Item = T>, name_of: impl Fn(&T) -> &'a str) -> Vec<T> {
    let typed = clean_name(typed);
    let alike = items.filter(|item| name_of(item).to_lowercase() == typed.to_lowercase());
    let (exact, others): (Vec<_>, Vec<_>) = alike.partition(|item| name_of(item) == typed);
    if exact.is_empty() { others } else { exact }
}

pub fn cleaned_roster(roster: &Roster) -> Roster {
    roster
        .iter()
        .map(|(&id, info)| (id, PlayerInfo { name: clean_name(&info.name), ping: info.ping }))
        .collect()
}

pub fn cleaned_chat(line: &protocol::ChatLine) -> ChatLine {
    ChatLine { from: line.from.as_deref().map(clean_name), text: clean_line(&line.text) }
}

pub fn cleaned_lobby(lobby: &protocol::Lobby) -> Lobby {
    let mut lobby = lobby.to_game();
    lobby.ballot.iter_mut().for_each(|candidate| candidate.level = clean_name(&candidate.level));
    lobby
}
