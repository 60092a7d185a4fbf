//! The values of rules files after they have been checked and laid over one another, each with where it was written.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use toml::de::DeTable;

use crate::assets::Problem;
use crate::assets::text::{self, Line};

/// One rules file.
pub struct Source {
    /// Its name in the bundle, which the files that it names are relative to.
    pub name: String,
    /// Its path, for messages.
    file: String,
    /// Every line ends in a line feed.
    pub text: String,
    /// The same bytes at the same offsets, but with slashes in Windows paths.
    toml: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: &str, file: &str, bytes: &[u8]) -> Arc<Self> {
        let (mut text, mut line_starts) = (String::new(), Vec::new());
        for line in text::lines(file, &text::decode(bytes)) {
            line_starts.push(text.len());
            text += line.text;
            text.push('\n');
        }
        let toml = text.split('"').map(with_slashes).collect::<Vec<_>>().join("\"");
        Arc::new(Self { name: name.to_owned(), file: file.to_owned(), text, toml, line_starts })
    }

    pub fn parse(&self) -> Result<DeTable<'_>, toml::de::Error> {
        DeTable::parse(&self.toml).map(toml::Spanned::into_inner)
    }
}

/// In double quotes, TOML refuses `art\knight.glb` and finds a line break in `art\new.glb`. So a file's name is read
/// as it is written, unless its escapes make sense. `quoted` is the text between two quotation marks.
fn with_slashes(quoted: &str) -> Cow<'_, str> {
    let end = quoted.trim_end().rsplit_once('.').map_or("", |(_, end)| end);
    let is_file_name = (3..=5).contains(&end.len()) && end.bytes().all(|it| it.is_ascii_alphanumeric());
    if !is_file_name || !quoted.contains('\\') || quoted.contains('\n') {
        return quoted.into();
    }
    let unescaped = format!("\"{quoted}\"").parse::<toml::Value>();
    match unescaped.as_ref().ok().and_then(toml::Value::as_str) {
        Some(name) if !name.contains(char::is_control) => quoted.into(),
        _ => quoted.replace('\\', "/").into(),
    }
}

/// Some bytes of a rules file.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Problem {
        let Source { file, text, line_starts, .. } = &*self.source;
        let index = line_starts.partition_point(|&start| start <= self.span.start) - 1;
        let (start, end) = (line_starts[index], line_starts.get(index + 1).unwrap_or(&text.len()) - 1);
        let line = Line { file, number: index as u32 + 1, text: &text[start..end] };
        line.error(text.get(self.span.start..self.span.end.min(end)).unwrap_or(line.text), message)
    }
}

#[derive(Clone)]
pub struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Text(String),
    List(Arc<[Node]>),
    Table(Table),
}

/// A table's fields or a catalog's entries, in the order in which they were first written. A clone shares them.
#[derive(Clone, Default)]
pub struct Table(pub Arc<Vec<(String, Node)>>);

impl Table {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, node)| node)
    }

    /// `None` removes the key.
    pub fn set(&mut self, key: &str, node: Option<Node>) {
        let entries = Arc::make_mut(&mut self.0);
        match (entries.iter().position(|(known, _)| known == key), node) {
            (Some(index), Some(node)) => entries[index].1 = node,
            (Some(index), None) => drop(entries.remove(index)),
            (None, node) => entries.extend(node.map(|node| (key.to_owned(), node))),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    /// The table at a dotted path.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |table, key| table.get(key)?.table())
    }
}

impl Node {
    pub fn table(&self) -> Option<&Table> {
        if let Value::Table(table) = &self.value { Some(table) } else { None }
    }
}
