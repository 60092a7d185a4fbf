//! Splits a line into its keyword, its words and its comment.

use super::keyword::Keyword;
use crate::assets::is_model_name;
use crate::assets::text::{Line, parse_number, range_of};

pub const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];

/// The line up to its comment. A `#` within quotes is part of a name.
pub fn strip_comment(line: Line<'_>) -> &str {
    let mut in_quotes = false;
    let mut pieces = line.text.split(|c| {
        in_quotes ^= QUOTES.contains(&c);
        c == '#' && !in_quotes
    });
    pieces.next().unwrap_or_default().trim()
}

pub fn unquoted(word: &str) -> &str {
    let word = word.trim().trim_matches(QUOTES);
    word.strip_prefix('\'').and_then(|word| word.strip_suffix('\'')).unwrap_or(word)
}

/// A name as one word of a line, in quotes if it needs them.
pub fn as_word(name: &str) -> String {
    let needs_quotes = name.contains(|c: char| c.is_whitespace() || "#=".contains(c));
    if needs_quotes { format!("\"{name}\"") } else { name.to_owned() }
}

/// Splits at spaces that are not within quotes.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    let words = text.split(move |c: char| {
        in_quotes ^= QUOTES.contains(&c);
        c.is_whitespace() && !in_quotes
    });
    words.filter(|word| !word.is_empty())
}

/// Splits off the first word of a text that starts with one.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(split(text).next().map_or(0, str::len))
}

/// The keyword of a line without its comment, and all that follows it. A line that starts with a number is the
/// player's start, and counts as an `f`.
pub fn split_keyword(code: &str) -> Option<(Keyword, &str)> {
    let (first, rest) = split_word(code);
    match Keyword::parse(first) {
        Some(keyword) => Some((keyword, rest.trim_start())),
        None => parse_number::<f32>(first).map(|_| (Keyword::Start, code)),
    }
}

/// Whether a word starts with a letter and is not a number, as `inf` is.
pub fn is_alphabetic(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && parse_number::<f32>(word).is_none()
}

/// A name in single quotes may span words, so its last word has only the closing quote.
fn ending(word: &str) -> &str {
    unquoted(word).trim_end_matches('\'')
}

/// Whether this word ends the name of a model.
pub fn ends_model_name(word: &str) -> bool {
    is_model_name(ending(word))
}

/// Splits off a model's name, which ends at its extension. With no such extension, all the text is the name.
pub fn split_model_name(text: &str) -> (&str, &str) {
    let last = split(text).find(|word| ends_model_name(word));
    text.split_at(last.map_or(text.len(), |word| range_of(word, text).end))
}

/// Splits off a level's name, which ends at `.level`, or else before the first number.
pub fn split_level_name(text: &str) -> (&str, &str) {
    if let Some(last) = split(text).find(|word| ending(word).to_lowercase().ends_with(".level")) {
        return text.split_at(range_of(last, text).end);
    }
    let number = split(text).skip(1).find(|word| parse_number::<f32>(word).is_some());
    let (name, rest) = text.split_at(number.map_or(text.len(), |word| range_of(word, text).start));
    (name.trim_end(), rest)
}
