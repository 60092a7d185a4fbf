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

/// Breaks it between words, into lines of at most `width` points. A longer word is truncated. The lines are in logical order,
/// so each can be reordered on its own.
pub fn wrapped(painter: &Painter, text: &str, size: f32, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(painter, &format!("{line} {word}"), size) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(elided(painter, word, size, width)),
        }
    }
    // A last word does not stay alone if the line above can spare one.
    if let [.., above, last] = &mut lines[..]
        && let Some((kept, spared)) = above.rsplit_once(' ')
        && kept.contains(' ')
        && !last.contains(' ')
        && text_width(painter, &format!("{spared} {last}"), size) <= width
    {
        (*last, *above) = (format!("{spared} {last}"), kept.to_owned());
    }
    lines
}

#[test]
fn wrapping_keeps_every_word_in_order_and_every_line_within_the_width() {
    let text = "Lightning jumps from bunny to שרה כהן bunny";
    let paint = |ui: &mut egui::Ui| {
        for width in (70..400).step_by(7).map(|width| width as f32) {
            let lines = wrapped(ui.painter(), text, 14.0, width);
            assert_eq!(lines.join(" "), text);
            assert!(lines.iter().all(|line| text_width(ui.painter(), line, 14.0) <= width), "{lines:?}");
        }
        let almost = text_width(ui.painter(), "it needs level 16", 14.0) - 1.0;
        assert_eq!(wrapped(ui.painter(), "it needs level 16", 14.0, almost), ["it needs", "level 16"]);
    };
    egui::Context::default().run_ui(Default::default(), paint).textures_delta.clear();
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
