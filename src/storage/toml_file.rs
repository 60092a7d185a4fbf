//! Versioned TOML files that are never lost, even when they are damaged.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_edit::{Item, TableLike};

use super::files::{unique_name, write_atomically};
use crate::assets::text;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_BAD_LINES: usize = 30;

#[derive(serde::Deserialize)]
struct Versioned {
    version: Option<u32>,
}

/// What could be read of a file.
#[derive(Default)]
pub struct TomlFile<T> {
    pub value: T,
    /// With LF line ends, and with any bad lines made comments.
    pub text: String,
    has_crlf: bool,
    /// Whether it has bad lines, and no copy of it could be set aside.
    is_only_copy: bool,
    /// For the player, if there were bad lines.
    pub warning: Option<String>,
}

pub fn write_toml(path: &Path, text: &str) -> Result<(), String> {
    write_atomically(path, text.as_bytes())
        .map_err(|error| format!("cannot save {}: {error:#}", path.display()))
}

/// Returns `None` for a file that is not there. A damaged one is set aside, so that it is never overwritten,
/// and one from a later release is left alone. The error is for the player.
pub fn read_toml<T: DeserializeOwned>(
    path: &Path,
    newest_version: u32,
) -> Result<Option<TomlFile<T>>, String> {
    let mut bytes = Vec::new();
    match fs::File::open(path)
        .and_then(|file| io::copy(&mut io::Read::take(file, MAX_FILE_BYTES), &mut bytes))
    {
        Err(error) if [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory].contains(&error.kind()) => {
            return Ok(None);
        }
        result => result.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
    };
    let decoded = text::decode(&bytes);
    let has_crlf = decoded.contains("\r\n");
    let text = text::lines("", &decoded).map(|line| line.text).collect::<Vec<_>>().join("\n");
    if parse::<Versioned>(&text).is_ok_and(|file| file.version > Some(newest_version)) {
        return Err(format!("{} is from a later release, and is left as it is", path.display()));
    }
    let error = match parse(&text) {
        Ok(value) => return Ok(Some(TomlFile { value, text, has_crlf, is_only_copy: false, warning: None })),
        Err(error) => error,
    };
    let line = line_index(&text, &error);
    let help = text.lines().nth(line).and_then(text::lookalike_help).map(|help| format!(" ({help})"));
    let cause = format!("{}:{}: {}", path.display(), line + 1, short_message(error.message()))
        + &help.unwrap_or_default();
    let aside = path.with_extension(format!("{}.damaged", unique_name()));
    let set_aside = format!(". The file as it was is set aside as {}", aside.display());
    let Some((value, text)) = without_bad_lines(&text) else {
        return Err(cause + fs::rename(path, &aside).map_or("", |()| &set_aside));
    };
    // The original stays until its backup and its repaired copy are written, so a full disk loses nothing.
    let mut file = TomlFile { value, text, has_crlf, is_only_copy: false, warning: None };
    let is_replaced =
        fs::copy(path, &aside).is_ok() && write_toml(path, &file.with_line_ends(&file.text)).is_ok();
    if !is_replaced {
        let _ = fs::remove_file(&aside);
        file.is_only_copy = true;
    }
    file.warning =
        Some(format!("{cause}. The other lines are kept{}", if is_replaced { &set_aside } else { "" }));
    Ok(Some(file))
}

/// Reads a file that is about to be saved. One that is missing, or has been set aside, reads as empty. It fails if
/// a save would destroy anything.
pub fn read_for_update<T: DeserializeOwned + Default>(
    path: &Path,
    newest_version: u32,
) -> Result<TomlFile<T>, String> {
    match read_toml(path, newest_version) {
        Ok(Some(TomlFile { is_only_copy: true, warning: Some(warning), .. })) => {
            Err(format!("cannot save {}: {warning}", path.display()))
        }
        Ok(file) => Ok(file.unwrap_or_default()),
        Err(error) if path.exists() => Err(error),
        Err(error) => Ok(TomlFile { warning: Some(error), ..TomlFile::default() }),
    }
}

impl<T> TomlFile<T> {
    /// Writes the file with each value that differs between `before` and `now`, and the rest as it was.
    pub fn save_changes(&self, path: &Path, before: &toml::Table, now: &toml::Table) -> Result<(), String> {
        let mut document: toml_edit::DocumentMut =
            self.text.parse().map_err(|error| format!("cannot save {}: {error}", path.display()))?;
        let comments = update(document.as_table_mut(), before, now);
        write_toml(path, &self.with_line_ends(&format!("{document}{comments}")))
    }

    /// Gives `text` the line ends that this file had.
    fn with_line_ends(&self, text: &str) -> String {
        text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" })
    }
}

/// Comments out the bad lines, if the rest can then be parsed.
fn without_bad_lines<T: DeserializeOwned>(text: &str) -> Option<(T, String)> {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    for _ in 0..MAX_BAD_LINES {
        let text = lines.join("\n");
        match parse(&text) {
            Ok(value) => return Some((value, text)),
            Err(error) => lines[line_index(&text, &error)].insert_str(0, "# "),
        }
    }
    None
}

fn line_index(text: &str, error: &toml::de::Error) -> usize {
    text[..error.span().map_or(0, |span| span.start)].matches('\n').count()
}

/// serde's message for an unknown name lists every valid one. This gives only the nearest.
fn short_message(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let wrong = names.next().filter(|_| message.starts_with("unknown"));
    match wrong.and_then(|wrong| Some((wrong, text::nearest_word(wrong, names)?))) {
        Some((wrong, nearest)) => format!("`{wrong}` is not known, and may be a slip for `{nearest}`"),
        None => message.trim().to_owned(),
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    let mut table = DeTable::parse(text)?;
    lower_keys(table.get_mut());
    T::deserialize(toml::Deserializer::from(table))
}

/// Keys match in any letter case. Each keeps its span, for error messages.
fn lower_keys(table: &mut DeTable) {
    for (key, mut value) in std::mem::take(table) {
        if let DeValue::Table(inner) = value.get_mut() {
            lower_keys(inner);
        }
        table.insert(Spanned::new(key.span(), key.get_ref().to_lowercase().into()), value);
    }
}

/// Writes into `table` each value that differs between `before` and `now`, and keeps the comments, order and
/// spelling of the rest. Keys match in any letter case.
/// Returns the comments of the lines that it has removed, for the caller to keep.
fn update(table: &mut dyn TableLike, before: &toml::Table, now: &toml::Table) -> String {
    let mut orphans = String::new();
    for key in before.keys().filter(|key| !now.contains_key(*key)) {
        let key = as_typed(table, key);
        orphans += &remove(table, &key);
    }
    for (key, value) in now.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
        let typed = as_typed(table, key);
        if let toml::Value::Table(now) = value {
            let before = before.get(key).and_then(toml::Value::as_table).cloned().unwrap_or_default();
            if let Some(inner) = table.entry(&typed).or_insert_with(toml_edit::table).as_table_like_mut() {
                orphans += &update(inner, &before, now);
            }
        } else if let Ok(mut value) = value.to_string().parse::<toml_edit::Value>() {
            let item = table.entry(&typed).or_insert(Item::None);
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = Item::Value(value);
        }
    }
    orphans
}

fn as_typed(table: &dyn TableLike, key: &str) -> String {
    table
        .iter()
        .map(|(typed, _)| typed)
        .find(|typed| typed.eq_ignore_ascii_case(key))
        .unwrap_or(key)
        .to_owned()
}

/// Returns the comments above the line and at its end.
fn remove(table: &mut dyn TableLike, key: &str) -> String {
    let Some((name, item)) = table.get_key_value(key) else { return String::new() };
    let parts = [name.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
    let lines = parts.into_iter().flatten().filter_map(|part| part.as_str()).flat_map(str::lines);
    let comments = lines.filter(|line| line.contains('#')).map(|line| format!("{}\n", line.trim())).collect();
    table.remove(key);
    comments
}
