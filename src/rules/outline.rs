//! What a mod is about, found without applying it.

use super::overlay::ROOT;
use super::tree::Source;
use crate::assets::text::{folded, printable};

/// The top-level tables that are not one mode's.
pub const SHARED: [&str; 2] = ["movement", "items"];

pub struct Outline {
    /// Its first line that is not blank, if that is a comment.
    pub description: String,
    /// The top-level tables that it writes. There are none if it is not TOML.
    sections: Vec<&'static str>,
}

impl Outline {
    pub fn of(bytes: &[u8]) -> Self {
        let source = Source::new("", "", bytes);
        let first_line = source.text.lines().map(str::trim).find(|line| !line.is_empty());
        let comment = first_line.filter(|line| line.starts_with('#')).unwrap_or_default();
        let written = source.parse().map(|table| table.keys().map(|key| folded(key.get_ref())).collect());
        let written: Vec<_> = written.unwrap_or_default();
        let sections = ROOT.iter().map(|field| field.name).filter(|name| written.iter().any(|it| it == name));
        Self { description: printable(comment.trim_start_matches('#').trim()), sections: sections.collect() }
    }

    /// Whether it can change any rule.
    pub fn is_mod(&self) -> bool {
        !self.sections.is_empty()
    }

    /// Whether it is meant for the mode whose table has this name: it writes that table, or no mode's.
    pub fn concerns(&self, section: &str) -> bool {
        self.sections.contains(&section) || self.sections.iter().all(|it| SHARED.contains(it))
    }
}
