//! The lines that the editor leaves out of its view. The file and the game keep them.

use std::collections::BTreeSet;

use super::document::Document;
use crate::level::Level;
use crate::level::tokens::strip_comment;

#[derive(Default)]
pub struct Hidden {
    /// A hidden line cannot be edited, so unlike its number its code outlasts any edit or undo.
    pub(super) codes: BTreeSet<String>,
    /// Their numbers in the level as it is loaded.
    pub lines: BTreeSet<u32>,
}

impl Hidden {
    pub(super) fn lines_in(&self, document: &Document) -> BTreeSet<u32> {
        document
            .lines()
            .filter(|&line| self.codes.contains(strip_comment(line)))
            .map(|line| line.number)
            .collect()
    }

    pub fn shows(&self, line: u32) -> bool {
        !self.lines.contains(&line)
    }

    /// A copy to draw, without the hidden platforms and entities.
    pub fn left_out_of(&self, level: &Level) -> Level {
        let mut level = level.clone();
        level.platforms = level.platforms.iter().filter(|it| self.shows(it.line)).copied().collect();
        level.entities = level.entities.iter().filter(|it| self.shows(it.line)).copied().collect();
        level
    }
}
