//! The lines that the editor leaves out of its view. The file and the game keep them.

use std::collections::BTreeSet;

use super::document::Document;
use super::statement::keyword_of;
use crate::level::tokens::strip_comment;
use crate::level::{Keyword, Level};

#[derive(Default)]
pub struct Hidden {
    /// A hidden line cannot be edited, so unlike its number its key outlasts any edit or undo.
    keys: BTreeSet<String>,
    /// Their numbers in the level as it is loaded.
    pub lines: BTreeSet<u32>,
}

/// Each line's number, with its code. That of an entity includes its model.
fn keys(document: &Document) -> impl Iterator<Item = (u32, String)> {
    document.lines().scan("", |model, line| {
        let (code, keyword) = (strip_comment(line), keyword_of(line.text));
        *model = if keyword == Some(Keyword::Model) { code } else { model };
        Some((line.number, format!("{code}\n{}", if keyword == Some(Keyword::Entity) { *model } else { "" })))
    })
}

impl Hidden {
    /// Adds these lines, or with none shows all.
    pub(super) fn toggle(&mut self, document: &Document, lines: &BTreeSet<u32>) {
        if lines.is_empty() {
            self.keys.clear();
        }
        self.keys.extend(keys(document).filter(|(line, _)| lines.contains(line)).map(|(_, key)| key));
    }

    pub(super) fn lines_in(&self, document: &Document) -> BTreeSet<u32> {
        let keys = keys(document).take_while(|_| !self.keys.is_empty());
        keys.filter(|(_, key)| self.keys.contains(key)).map(|(line, _)| line).collect()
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
