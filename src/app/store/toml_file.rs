//! Versioned TOML files that are never lost, even when they are damaged.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::de::DeTable;

use super::any_case::lower_keys;
use super::{unique_name, write_atomically};
use crate::assets::text;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_BAD_LINES: usize = 30;

#[derive(serde::Deserialize)]
struct Versioned {
    version: Option<u32>,
}

pub fn write_toml(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let text = toml::to_string(value).map_err(Into::into);
    text.and_then(|text| write_atomically(path, text.as_bytes()))
        .map_err(|error| format!("cannot save {}: {error:#}", path.display()))
}

/// Gives nothing for a file that is not there. A damaged one is set aside, so that it is never overwritten,
/// and one from a later release is left alone. The error is for the player.
pub fn read_toml<T: DeserializeOwned>(path: &Path, newest_version: u32) -> Result<Option<T>, String> {
    let mut bytes = Vec::new();
    match fs::File::open(path)
        .and_then(|file| io::copy(&mut io::Read::take(file, MAX_FILE_BYTES), &mut bytes))
    {
        Err(error) if [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory].contains(&error.kind()) => {
            return Ok(None);
        }
        result => result.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
    };
    let text = text::lines("", &text::decode(&bytes)).map(|line| line.text).collect::<Vec<_>>().join("\n");
    if parse::<Versioned>(&text).is_ok_and(|file| file.version > Some(newest_version)) {
        return Err(format!("{} is from a later release, and is left as it is", path.display()));
    }
    parse(&text).map(Some).map_err(|error| {
        let fate = set_aside::<T>(path, &text).unwrap_or_default();
        format!(
            "{}:{}: {}{fate}",
            path.display(),
            line_index(&text, &error) + 1,
            in_plain_words(error.message())
        )
    })
}

/// Also leaves a copy in its place with the bad lines made comments, if that can be read. Says what it did.
fn set_aside<T: DeserializeOwned>(path: &Path, text: &str) -> io::Result<String> {
    let aside = path.with_extension(format!("{}.damaged", unique_name()));
    fs::rename(path, &aside)?;
    let is_mended = mended::<T>(text).is_some_and(|text| write_atomically(path, text.as_bytes()).is_ok());
    let rest = if is_mended { "The other lines are kept. " } else { "" };
    Ok(format!(". {rest}The file as it was is set aside as {}", aside.display()))
}

fn mended<T: DeserializeOwned>(text: &str) -> Option<String> {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    for _ in 0..MAX_BAD_LINES {
        let text = lines.join("\n");
        let Err(error) = parse::<T>(&text) else { return Some(text) };
        lines[line_index(&text, &error)].insert_str(0, "# ");
    }
    None
}

fn line_index(text: &str, error: &toml::de::Error) -> usize {
    text[..error.span().map_or(0, |span| span.start)].matches('\n').count()
}

/// serde follows a name that it does not know with every one that it does.
fn in_plain_words(message: &str) -> String {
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
