//! The files that `include` lines name, and the limits on their nesting.

use std::io;

use indexmap::IndexMap;
use typed_arena::Arena;

use super::keyword::Keyword;
use super::tokens::{split, strip_comment, unquoted};
use crate::assets::text::{self, Line, Parsed, quoted};
use crate::assets::{ContentHash, Loader, is_model_name};

pub const MAX_LEVEL_MIB: u64 = 16;
const MAX_DEPTH: usize = 8;
/// Of all included text, counted each time that it is included.
const MAX_LINES: usize = 1_000_000;
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub name: &'a str,
    /// Its path, for messages.
    pub file: &'a str,
    pub text: &'a str,
    hash: ContentHash,
    lines: usize,
}

pub struct Includes<'a> {
    /// It outlives the parser, because a description quotes the lines.
    arena: &'a Arena<String>,
    /// A failure is kept too, because a search for a missing file is slow.
    parts: IndexMap<String, io::Result<Part<'a>>>,
    /// Those that are being read, outermost first.
    open: Vec<ContentHash>,
    lines: usize,
    bytes: usize,
}

impl<'a> Includes<'a> {
    pub fn new(arena: &'a Arena<String>) -> Self {
        Self { arena, parts: IndexMap::new(), open: Vec::new(), lines: 0, bytes: 0 }
    }

    pub fn keep(&self, text: String) -> &'a str {
        self.arena.alloc(text)
    }

    /// `written` is `name` as `line` has it. Call `close` after its last line.
    pub fn open(
        &mut self,
        name: &str,
        (line, written): (Line, &str),
        loader: &mut Loader,
    ) -> Parsed<Part<'a>> {
        if is_model_name(name) {
            return line.fail(
                written,
                format!("{} is a model", quoted(written)),
                "place it with `m` and `e`",
            );
        }
        if !self.parts.contains_key(name) {
            self.parts.insert(name.to_owned(), self.read(name, loader));
        }
        let unreadable = |error| loader.unreadable(name, error, &|message| line.error(written, message));
        let part = *self.parts[name].as_ref().map_err(unreadable)?;
        (self.lines, self.bytes) = (self.lines + part.lines, self.bytes + part.text.len());
        // By content, because a file has many names.
        if self.open.contains(&part.hash) || loader.files.is_main(part.hash) {
            return line.fail(written, format!("{} includes itself", quoted(written)), "remove this line");
        }
        if self.open.len() == MAX_DEPTH {
            let message = format!("includes are nested more than {MAX_DEPTH} deep");
            return line.fail(written, message, "include the inner parts directly");
        }
        self.open.push(part.hash);
        Ok(part)
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    fn read(&self, name: &str, loader: &mut Loader) -> io::Result<Part<'a>> {
        let bytes = loader.files.read(name, MAX_LEVEL_MIB, "a level")?;
        let [name, file, text] =
            [name.to_owned(), loader.files.display(name), text::decode(&bytes).into_owned()]
                .map(|it| self.keep(it));
        if is_level_text(text) {
            loader.files.keep(name);
        } else {
            loader.files.keep_empty(name);
        }
        Ok(Part { name, file, text, hash: bytes.hash(), lines: text::lines(file, text).count() })
    }

    pub fn limit_passed(&self) -> Option<&'static str> {
        (self.lines > MAX_LINES || self.bytes > MAX_BYTES)
            .then_some("a million lines or 64 MiB of included text")
    }
}

/// Whether some line starts with a keyword, and no more lines start with an unknown word than with one. Any other
/// text either places nothing or has errors, so a level without errors is the same without it.
fn is_level_text(text: &str) -> bool {
    let (mut known, mut unknown) = (0, 0);
    for code in text::lines("", text).map(strip_comment) {
        let Some(first) = split(code).next() else { continue };
        let is_folder = unquoted(code).ends_with(['/', '\\']);
        if Keyword::parse(first).is_some() {
            known += 1;
        } else if !is_folder && text::parse_number::<f32>(first).is_none() {
            unknown += 1;
        }
    }
    known > 0 && known >= unknown
}
