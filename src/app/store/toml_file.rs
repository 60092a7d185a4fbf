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

#[derive(serde::Deserialize)]
struct Versioned {
    version: Option<u32>,
}

pub fn write_toml(path: &Path, value: &impl Serialize) -> Result<(), String> {
    let text = toml::to_string(value).map_err(Into::into);
    text.and_then(|text| write_atomically(path, text.as_bytes()))
        .map_err(|error| format!("cannot save {}: {error:#}", path.display()))
}

/// Gives nothing for a file that is not there. A damaged one is renamed, so that it is never overwritten,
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
        let line = 1 + text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
        let aside = path.with_extension(format!("{}.damaged", unique_name()));
        let fate = fs::rename(path, &aside)
            .map_or(String::new(), |()| format!(". It is set aside as {}", aside.display()));
        format!("{}:{line}: {}{fate}", path.display(), error.message().trim())
    })
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    let mut table = DeTable::parse(text)?;
    lower_keys(table.get_mut());
    T::deserialize(toml::Deserializer::from(table))
}
