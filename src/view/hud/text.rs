//! Prepares user-supplied text for egui: bidirectional reordering and truncation.

use egui::{Color32, FontId, Painter};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_segmentation::UnicodeSegmentation;

use crate::assets::text::printable;

/// Printable, and in visual order. egui shapes a right-to-left word correctly, but has no bidirectional
/// algorithm and sets the words from left to right. So the words are reordered here, and not their letters.
pub fn visual_order(text: &str) -> String {
    let text = printable(text);
    let paragraph = ParagraphBidiInfo::new(&text, Some(Level::ltr()));
    if !paragraph.has_rtl() {
        return text;
    }
    let (levels, runs) = paragraph.visual_runs(0..text.len());
    let run_text = |run: std::ops::Range<usize>| match &text[run.clone()] {
        words if levels[run.start].is_rtl() => reversed_words(words),
        words => words.to_owned(),
    };
    runs.into_iter().map(run_text).collect()
}

fn reversed_words(text: &str) -> String {
    let is_letter =
        |c: &char| matches!(bidi_class(*c), BidiClass::R | BidiClass::AL | BidiClass::NSM | BidiClass::BN);
    let characters: Vec<char> = text.chars().collect();
    let words = characters.chunk_by(|a, b| is_letter(a) && is_letter(b));
    words.rev().flatten().map(|&c| mirrored(c)).collect()
}

fn mirrored(c: char) -> char {
    const BRACKETS: &[u8] = b"()[]{}<>";
    BRACKETS.iter().position(|&bracket| char::from(bracket) == c).map_or(c, |at| BRACKETS[at ^ 1].into())
}

pub fn text_width(painter: &Painter, text: &str, size: f32) -> f32 {
    painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), Color32::PLACEHOLDER).size().x
}

/// The text and the font size with which it is at most `width` points wide. It shrinks first, and is then truncated.
pub fn fitted(painter: &Painter, text: &str, size: f32, width: f32) -> (String, f32) {
    const MIN_SIZE: f32 = 10.0;
    // Sizes are whole, because each new one rasterises its glyphs again.
    let size = (size * width / text_width(painter, text, size).max(1.0)).floor().max(MIN_SIZE).min(size);
    (elided(painter, text, size, width), size)
}

/// Truncates with an ellipsis, if it would be more than `width` points wide at this font size.
pub fn elided(painter: &Painter, text: &str, size: f32, width: f32) -> String {
    let fits = |text: &String| text_width(painter, text, size) <= width;
    let cuts = text.grapheme_indices(true).rev().map(|(end, _)| format!("{}…", text[..end].trim_end()));
    std::iter::once(text.to_owned()).chain(cuts).find(fits).unwrap_or_default()
}

#[test]
fn right_to_left_words_are_set_from_the_right_and_keep_their_letters_in_order() {
    let (first, second) = ("שרה", "כהן");
    for (logical, visual) in [
        ("Ada Lovelace (you)".to_owned(), "Ada Lovelace (you)".to_owned()),
        (format!("Fragged by {first} {second}"), format!("Fragged by {second} {first}")),
        (format!("{first} 12  (you)"), format!("12 {first}  (you)")),
        (format!("{first} ({second}) wins"), format!("({second}) {first} wins")),
    ] {
        assert_eq!(visual_order(&logical), visual);
    }
}
