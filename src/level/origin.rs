//! Warnings about what a line or a scene's node has placed.

use std::sync::Arc;

use crate::assets::Problem;
use crate::assets::text::{Line, quoted};

/// A problem quotes no more of a line than this many bytes.
const MAX_TEXT: usize = 400;

/// A line with the number 0 stands for a node of a scene, and its text is the node's name.
pub fn warning_about(noun: &str, line: Line, cause: &str) -> Problem {
    match line.number {
        0 => Problem::in_file(line.file, format!("the {noun} {} {cause}", quoted(line.text))).warning(),
        _ => line.error("", format!("this {noun} {cause}")).warning(),
    }
}

/// A trigger's line, or its node of a scene, kept for warnings. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Origin {
    file: Arc<str>,
    number: u32,
    text: Arc<str>,
}

impl Origin {
    pub(super) fn new(Line { file, number, text }: Line) -> Self {
        Self { file: file.into(), number, text: text[..text.floor_char_boundary(MAX_TEXT)].into() }
    }

    /// As in "this pad has no ground under it".
    pub fn warning(&self, noun: &str, cause: &str) -> Problem {
        warning_about(noun, Line { file: &self.file, number: self.number, text: &self.text }, cause)
    }
}
