//! A level file's text and its history. Every edit is saved at once, so the file is the only truth.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::encoding::Encoding;
use crate::assets::text::{self, Line};
use crate::assets::{Blob, ContentHash, first_free_path, replace_file};

pub struct NewLine {
    pub text: String,
    pub is_selected: bool,
}

impl NewLine {
    pub fn selected(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_selected: true }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_selected: false }
    }
}

/// One edit. All other lines stay as they are, to the byte.
#[derive(Default)]
pub struct Patch {
    /// By line number: what takes its place, which may be nothing.
    pub replaced: BTreeMap<u32, Vec<NewLine>>,
    pub appended: Vec<NewLine>,
}

/// Ranges of a text, in order, each with its replacement.
struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    fn between(old: &str, new: &str) -> Self {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
        };
        let head = shared(&mut old.chars().zip(new.chars()));
        let tail = shared(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
        Self(vec![(head..old.len() - tail, new[head..new.len() - tail].to_owned())])
    }

    /// The new text, and the splices that give `text` back.
    fn apply(&self, text: &str) -> (String, Self) {
        let (mut result, mut inverse, mut done) = (String::new(), Vec::new(), 0);
        for (range, new) in &self.0 {
            result += &text[done..range.start];
            inverse.push((result.len()..result.len() + new.len(), text[range.clone()].to_owned()));
            result += new;
            done = range.end;
        }
        (result + &text[done..], Self(inverse))
    }
}

pub struct Document {
    pub path: PathBuf,
    encoding: Encoding,
    text: String,
    /// Without their line ends. There is always one.
    lines: Vec<Range<usize>>,
    /// The file, as it was last read or written.
    bytes: Blob,
    modified: Option<SystemTime>,
    undo: Vec<Splices>,
    redo: Vec<Splices>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = Blob::new(fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
        let (encoding, text) = Encoding::decode(&bytes);
        let (lines, modified, undo, redo) = (line_ranges(&text), None, Vec::new(), Vec::new());
        Ok(Self { path: path.to_owned(), encoding, text, lines, bytes, modified, undo, redo })
    }

    pub fn hash(&self) -> ContentHash {
        self.bytes.hash()
    }

    pub fn bytes(&self) -> &Blob {
        &self.bytes
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = Line<'_>> {
        (1..=self.lines.len() as u32).filter_map(|number| self.line(number))
    }

    pub fn line(&self, number: u32) -> Option<Line<'_>> {
        let range = self.lines.get(number.checked_sub(1)? as usize)?;
        Some(Line { file: "", number, text: &self.text[range.clone()] })
    }

    /// The file as `patch` would leave it.
    pub fn preview(&self, patch: &Patch) -> Blob {
        Blob::new(self.encoding.encode(&self.splices(patch).0.apply(&self.text).0))
    }

    /// Also returns the new numbers of the selected lines.
    fn splices(&self, patch: &Patch) -> (Splices, Vec<u32>) {
        let line_end = match self.lines.get(1) {
            Some(second) => self.text[self.lines[0].end..second.start].trim_end_matches('\u{feff}'),
            None if self.text.ends_with('\r') => "\r",
            None => "\n",
        };
        let (mut splices, mut selected, mut shift) = (Vec::new(), Vec::new(), 0_i64);
        let mut joined = |first: i64, lines: &[NewLine]| {
            selected.extend(
                (first as u32..).zip(lines).filter(|(_, it)| it.is_selected).map(|(number, _)| number),
            );
            lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(line_end)
        };
        for (&number, lines) in &patch.replaced {
            let (own, next) = (&self.lines[number as usize - 1], self.lines.get(number as usize));
            let end = next.filter(|_| lines.is_empty()).map_or(own.end, |next| next.start);
            splices.push((own.start..end, joined(i64::from(number) + shift, lines)));
            shift += lines.len() as i64 - 1;
        }
        if let Some(last) = self.lines.last()
            && !patch.appended.is_empty()
        {
            // The file goes on ending with a line end, or without one. CRs at its very end are not yet lines.
            let is_ended = last.is_empty() || last.end < self.text.len();
            let below = (self.text.len() - last.end).max(usize::from(!last.is_empty()));
            let text = joined((self.lines.len() + below) as i64 + shift, &patch.appended);
            let text = if is_ended { text + line_end } else { format!("{line_end}{text}") };
            splices.push((self.text.len()..self.text.len(), text));
        }
        (Splices(splices), selected)
    }

    /// Saves the edit, and returns the new numbers of the lines that it selects. After an error nothing is changed.
    pub fn apply(&mut self, patch: &Patch) -> Result<Vec<u32>> {
        let (splices, selected) = self.splices(patch);
        let (mut text, mut inverse) = splices.apply(&self.text);
        if text == self.text {
            return Ok(selected);
        }
        let base = self.text.clone();
        let has_merged = self.read_outside_change();
        if has_merged {
            let Ok(merged) = diffy::merge(&base, &text, &self.text) else {
                bail!(
                    "another program changed the same lines; your edit is in {}",
                    self.save_conflict_copy(&text)?.display()
                );
            };
            (inverse, text) = (Splices::between(&merged, &self.text), merged);
        }
        self.save(text)?;
        self.undo.push(inverse);
        self.redo.clear();
        Ok(if has_merged { Vec::new() } else { selected })
    }

    /// Saves another version of the whole file, as one step of the history.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        self.refuse_outside_change()?;
        let (encoding, text) = Encoding::decode(bytes);
        let inverse = Splices::between(&text, &self.text);
        let previous = std::mem::replace(&mut self.encoding, encoding);
        self.save(text).inspect_err(|_| self.encoding = previous)?;
        self.undo.push(inverse);
        self.redo.clear();
        Ok(())
    }

    fn save_conflict_copy(&self, text: &str) -> Result<PathBuf> {
        let path = first_free_path(|number| self.path.with_extension(format!("conflict-{number}.level")));
        self.write(&path, text).map(|_| path)
    }

    fn write(&self, path: &Path, text: &str) -> Result<Blob> {
        let bytes = Blob::new(self.encoding.encode(text));
        replace_file(path, |file| Ok(file.write_all(&bytes)?))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(bytes)
    }

    fn save(&mut self, text: String) -> Result<()> {
        if fs::metadata(&self.path).is_ok_and(|it| it.permissions().readonly()) {
            bail!("cannot write {}: it is read-only", self.path.display());
        }
        self.bytes = self.write(&self.path, &text)?;
        (self.lines, self.text) = (line_ranges(&text), text);
        Ok(())
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> Result<bool> {
        self.refuse_outside_change()?;
        let Some(step) = self.undo.last() else { return Ok(false) };
        let (text, inverse) = step.apply(&self.text);
        self.save(text)?;
        self.undo.pop();
        self.redo.push(inverse);
        Ok(true)
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> Result<bool> {
        self.refuse_outside_change()?;
        let Some(step) = self.redo.last() else { return Ok(false) };
        let (text, inverse) = step.apply(&self.text);
        self.save(text)?;
        self.redo.pop();
        self.undo.push(inverse);
        Ok(true)
    }

    /// Fails if another program has saved the file since the user last saw it.
    fn refuse_outside_change(&mut self) -> Result<()> {
        if self.read_outside_change() {
            bail!("another program has just changed the file; look at it first");
        }
        Ok(())
    }

    /// Whether another program has saved the file. It reads the file only if its time has changed.
    pub fn poll(&mut self) -> bool {
        let modified = fs::metadata(&self.path).and_then(|it| it.modified()).ok();
        std::mem::replace(&mut self.modified, modified) != modified && self.read_outside_change()
    }

    /// Another program's save becomes a step of the history, so one that overwrote edits can be undone.
    fn read_outside_change(&mut self) -> bool {
        // A file that is missing or empty is half saved.
        let bytes = fs::read(&self.path).ok().filter(|bytes| !bytes.is_empty()).map(Blob::new);
        let Some(bytes) = bytes.filter(|bytes| *bytes != self.bytes) else { return false };
        let (encoding, text) = Encoding::decode(&bytes);
        self.undo.push(Splices::between(&text, &self.text));
        self.redo.clear();
        (self.encoding, self.bytes, self.lines, self.text) = (encoding, bytes, line_ranges(&text), text);
        true
    }
}

fn line_ranges(text: &str) -> Vec<Range<usize>> {
    text::lines("", text).map(|line| text::range_of(line.text, text)).collect()
}
