//! A level with all that it names, as one zip. It is read in memory, so no name in it is ever a path.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Seek, Write};
use std::path::Path;

use indexmap::IndexMap;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::archive::{self, Archive, damaged};
use super::names::{has_extension, is_absolute, split_mod_folder};
use super::text::folded;
use super::{BUILT_IN, Blob, join};

const MAX_UNPACKED_MIB: u64 = 1024;
/// In the zip's comment, this comes before each mod that applies after the level's own.
const MOD_LINE: &str = "\nmod ";
/// A zip does not say which code page it uses, and a guess could open the wrong file.
const LEGACY_NAMES: &str = "the names in this zip are encoded in an old code page, not in UTF-8; unzip it on the \
    computer that made it, and use `bunnyroids pack`";

pub fn is_pack_name(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"))
}

/// Where a name is kept. What a level takes from above its folder goes under `_up`, or under `_root`.
fn entry_name(name: &str) -> String {
    let (name, mut prefix) = match split_mod_folder(name) {
        (_, rest) if is_absolute(rest) => (rest, vec!["_root"]),
        _ => (name, Vec::new()),
    };
    let mut steps = Vec::new();
    for step in name.split(['/', '\\', ':']).filter(|step| !matches!(*step, "" | ".")) {
        match step {
            ".." => prefix.extend(steps.pop().is_none().then_some("_up")),
            _ => steps.push(step),
        }
    }
    [prefix, steps].concat().join("/")
}

fn key(name: &str) -> String {
    folded(&entry_name(name))
}

/// The level's name, and the names of its extra mods.
fn parse_comment(comment: &[u8]) -> (String, Vec<String>) {
    let comment = String::from_utf8_lossy(comment);
    let mut parts = comment.split(MOD_LINE);
    (parts.next().unwrap_or_default().to_owned(), parts.map(|name| join("", name)).collect())
}

/// The first of `files` is the level. The zip's comment names it, because its parts are levels too.
pub fn write<'a>(
    files: impl Iterator<Item = (&'a str, &'a [u8])>,
    folders: &BTreeSet<String>,
    mods: &[String],
    out: impl Write + Seek,
) -> io::Result<()> {
    let (mut zip, mut written) = (ZipWriter::new(out), IndexMap::new());
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for (name, bytes) in files {
        if written.is_empty() {
            let mods =
                mods.iter().map(|it| if it.starts_with(BUILT_IN) { it.clone() } else { entry_name(it) });
            zip.set_comment([entry_name(name)].into_iter().chain(mods).collect::<Vec<_>>().join(MOD_LINE))?;
        }
        match written.insert(key(name), bytes) {
            None => zip.start_file(entry_name(name), options)?,
            Some(earlier) if earlier == bytes => continue,
            Some(_) => {
                return Err(io::Error::other(format!("two files would be called `{name}`; rename one")));
            }
        }
        zip.write_all(bytes)?;
    }
    for folder in folders.iter().filter(|it| !key(it).is_empty() && written.insert(key(it), &[]).is_none()) {
        zip.add_directory(entry_name(folder), options)?;
    }
    Ok(zip.finish().map(drop)?)
}

/// Whether [`write`] made this zip of the level `main`. It gives its entries no date, so a dated one was added later.
pub fn is_pack_of(zip: &Path, main: &str) -> bool {
    let Ok(mut archive) = archive::open(zip) else { return false };
    key(&parse_comment(archive.comment()).0) == key(main)
        && (0..archive.len()).all(|index| {
            archive.by_index_raw(index).is_ok_and(|entry| entry.last_modified() == Some(DateTime::default()))
        })
}

pub struct Pack {
    archive: Archive,
    /// The index of each, by its key.
    entries: BTreeMap<String, usize>,
    /// A file has many names, and is unpacked once.
    unpacked: IndexMap<usize, Blob>,
    /// The level's folder in the zip, which is empty or ends in a slash.
    folder: String,
    /// Whether some name is not UTF-8.
    has_legacy_names: bool,
    /// Those that apply after the level's own.
    pub mods: Vec<String>,
}

impl Pack {
    /// Also returns the level's name. Nothing is unpacked yet.
    pub fn open(path: &Path) -> io::Result<(Self, String)> {
        let mut archive = archive::open(path)?;
        let (mut entries, mut names, mut total) = (BTreeMap::new(), Vec::new(), 0_u64);
        let mut has_legacy_names = false;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.into_owned();
            has_legacy_names |= str::from_utf8(entry.name_raw()).is_err();
            total = total.saturating_add(entry.size());
            entries.insert(key(&name) + if entry.is_dir() { "/" } else { "" }, index);
            names.push(entry_name(&name));
        }
        if total > MAX_UNPACKED_MIB << 20 {
            return Err(io::Error::other(format!(
                "it unpacks to more than the limit of {MAX_UNPACKED_MIB} MiB"
            )));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (named, mods) = parse_comment(archive.comment());
        let main = main_file(&names, &named, &stem).map_err(|cause| {
            io::Error::other(if has_legacy_names { format!("{cause} ({LEGACY_NAMES})") } else { cause })
        })?;
        let (folder, name) = main.split_at(main.rfind('/').map_or(0, |slash| slash + 1));
        // Another program's comment may say anything.
        let mods = if main == named { mods } else { Vec::new() };
        let pack = Self {
            archive,
            entries,
            unpacked: IndexMap::new(),
            folder: folder.to_owned(),
            has_legacy_names,
            mods,
        };
        Ok((pack, name.to_owned()))
    }

    fn key(&self, name: &str) -> String {
        key(&format!("{}{name}", self.folder))
    }

    pub fn has_folder(&self, name: &str) -> bool {
        let key = self.key(name);
        let inside = format!("{key}/");
        let next = self.entries.range(inside.clone()..).next();
        key.is_empty() || next.is_some_and(|(it, _)| it.starts_with(&inside))
    }

    /// The rest of the name of each entry under `folder`, which ends in a slash.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let inside = format!("{}/", self.key(folder));
        self.entries.keys().filter_map(|key| Some(key.strip_prefix(&inside)?.to_owned())).collect()
    }

    /// `admit` is given the size first, and may refuse it.
    pub fn read(&mut self, name: &str, admit: impl FnOnce(u64) -> io::Result<()>) -> io::Result<Blob> {
        let Some(&index) = self.entries.get(&self.key(name)) else {
            let may_be_there = self.has_legacy_names && !name.is_ascii();
            return Err(if may_be_there {
                io::Error::other(LEGACY_NAMES)
            } else {
                io::ErrorKind::NotFound.into()
            });
        };
        if let Some(blob) = self.unpacked.get(&index) {
            return Ok(blob.clone());
        }
        let bytes = archive::unpack(&mut self.archive, index, admit)?;
        Ok(self.unpacked.entry(index).or_insert(bytes).clone())
    }
}

/// The one that the comment names. In a zip from another program, it is the outermost level or else scene.
fn main_file<'a>(names: &'a [String], comment: &str, stem: &str) -> Result<&'a str, String> {
    if let Some(named) = names.iter().find(|name| !name.is_empty() && *name == comment) {
        return Ok(named);
    }
    let rank = |name: &str| {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let (own_stem, extension) = file.rsplit_once('.')?;
        let kind = ["level", "glb", "gltf", "obj", "bsp"]
            .iter()
            .position(|it| extension.eq_ignore_ascii_case(it))?;
        // macOS adds a hidden twin of each file.
        let depth = (!file.starts_with("._")).then(|| folder.split_terminator('/').count())?;
        Some((kind, depth, folded(own_stem) != folded(stem)))
    };
    let mut ranked: Vec<_> = names.iter().filter_map(|name| Some((rank(name)?, name.as_str()))).collect();
    ranked.sort_unstable();
    match ranked[..] {
        [] => Err(match names.iter().find(|name| has_extension(name, "pk3")) {
            Some(pak) => format!("it holds `{pak}`; unzip it, and open that"),
            None => "there is no level in it".to_owned(),
        }),
        [(best, first), (next, second), ..] if best == next => {
            Err(format!("it has both `{first}` and `{second}`; give the zip the name of the one to open"))
        }
        [(_, name), ..] => Ok(name),
    }
}

#[test]
fn no_entry_can_leave_the_folder_that_it_is_unpacked_in() {
    let names = ["a/./b//c", "a/../b", "../../a/../b", "/etc/x", "C:/x", "..\\x", "a/../../b", "/../x"];
    let entries = ["a/b/c", "b", "_up/_up/b", "_root/etc/x", "_root/C/x", "_up/x", "_up/b", "_root/_up/x"];
    assert_eq!(names.map(entry_name), entries);
}
