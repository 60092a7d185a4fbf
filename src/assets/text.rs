//! Lines, words and numbers, for every text format.

use std::borrow::Cow;
use std::ops::{Neg, Range};
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use super::Problem;
pub use super::problem::printable;

pub type Parsed<T> = Result<T, Box<Problem>>;

/// A file's name as it is compared: in any letter case and Unicode normalisation.
pub fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A word in backticks, truncated if it is very long.
pub fn quoted(word: &str) -> String {
    let end = word.floor_char_boundary(120);
    format!("`{}{}`", &word[..end], if end < word.len() { "…" } else { "" })
}

/// The known word that `word` is most likely a typo of.
pub fn nearest_word<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word[..word.floor_char_boundary(64)].to_lowercase();
    let edit_distance = |known: &&str| strsim::osa_distance(&word, known);
    known
        .into_iter()
        .min_by_key(edit_distance)
        .filter(|known| edit_distance(known) <= (word.len() / 2).clamp(1, 3))
}

/// The fix for a line with a character that a word processor or a web page puts in place of the one typed.
pub fn lookalike_help(line: &str) -> Option<&'static str> {
    if line.split('#').next()?.contains(['“', '”', '„', '‘', '’']) {
        Some("write straight quotation marks, like \"this\"")
    } else {
        let is_unusual_space = |it: char| it.is_whitespace() && !it.is_ascii();
        line.contains(is_unusual_space).then_some("this line has a no-break space; type an ordinary one")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub file: &'a str,
    pub number: u32,
    pub text: &'a str,
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// Lines may end in LF, CRLF or CR.
pub fn lines<'a>(file: &'a str, text: &'a str) -> impl Iterator<Item = Line<'a>> {
    let texts = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    texts.zip(1..).map(move |(text, number)| Line { file, number, text: text.trim_start_matches('\u{feff}') })
}

impl<'a> Line<'a> {
    pub fn without_comment(self) -> &'a str {
        self.text.split('#').next().unwrap_or_default().trim()
    }

    /// Where `word`, a slice of this line, starts in it.
    fn offset_of(self, word: &str) -> Option<usize> {
        let offset = word.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (offset + word.len() <= self.text.len()).then_some(offset)
    }

    /// All that follows `word`, a slice of this line.
    pub fn after(self, word: &str) -> &'a str {
        self.offset_of(word).map_or("", |offset| self.text[offset + word.len()..].trim())
    }

    /// An error that points at `word`, or at the whole line if `word` is not a slice of it.
    pub fn error(self, word: &str, message: impl Into<String>) -> Problem {
        let source = &self.text[..self.text.floor_char_boundary(400)];
        let span = self.offset_of(word).map_or(0..source.len(), |start| start..start + word.len());
        let span = span.start.min(source.len())..span.end.min(source.len());
        Problem { line: self.number, source: source.to_owned(), span, ..Problem::in_file(self.file, message) }
    }

    pub fn fail<T>(self, word: &str, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
        Err(self.error(word, message).help(help).into())
    }

    pub fn number(self, word: &str) -> Parsed<f32> {
        match parse_number::<f32>(word) {
            Some(value) if value.is_finite() => Ok(value),
            Some(_) => {
                self.fail(word, format!("{} is not a finite number", quoted(word)), "write one like `1.5`")
            }
            None => {
                let pointed = word.trim_end_matches([',', ';']).replace(',', ".");
                let help = match parse_number::<f32>(&pointed) {
                    Some(_) => format!("write {}, with spaces between numbers", quoted(&pointed)),
                    None => "write numbers like `1.5`, with spaces between them".to_owned(),
                };
                self.fail(word, format!("{} is not a number", quoted(word)), help)
            }
        }
    }

    pub fn numbers<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Parsed<Vec<f32>> {
        words.into_iter().map(|word| self.number(word)).collect()
    }
}

/// Also takes the minus signs that word processors put in.
pub fn parse_number<T: FromStr + Neg<Output = T>>(word: &str) -> Option<T> {
    match word.strip_prefix(['\u{2212}', '\u{2013}']) {
        Some(rest) => rest.parse::<T>().ok().map(|value| -value),
        None => word.parse().ok(),
    }
}
