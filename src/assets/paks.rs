//! Quake's file system: folders of `.pk3` files that are searched in turn, so that many maps can share textures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::Blob;
use super::archive::{self, Archive};
use super::disk::Disk;
use super::names::{has_extension, stem};

/// For all that one load takes from a search path.
const MAX_UNPACKED_MIB: u64 = 1024;
const MAX_ENTRY_MIB: u64 = 256;
/// A folder of downloads may have more `.pk3` files than a process can keep open.
const MAX_OPEN: usize = 32;

static SHARED_FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Every map is also looked up in these folders, after its own. Only the first call counts.
pub fn share_pak_folders(folders: Vec<PathBuf>) {
    SHARED_FOLDERS.get_or_init(|| folders);
}

fn entry_names(archive: &Archive) -> impl Iterator<Item = String> {
    archive.file_names_raw().map(|name| String::from_utf8_lossy(name).to_lowercase().replace('\\', "/"))
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// The `.pk3` files in a folder. Each overrides those before it.
pub fn paks_in(folder: &Path) -> Vec<PathBuf> {
    let mut names = file_names(folder);
    // macOS adds a hidden twin of each file.
    names.retain(|name| has_extension(name, "pk3") && !name.starts_with("._"));
    names.sort_by_cached_key(|name| name.to_lowercase());
    names.into_iter().map(|name| folder.join(name)).collect()
}

/// Where OpenArena's own `.pk3` files are, if it is installed in one of its usual places.
pub fn openarena_folder() -> Option<PathBuf> {
    let system = [
        "/usr/share/games/openarena",
        "/usr/share/openarena",
        "/opt/openarena",
        "/var/lib/flatpak/app/ws.openarena.OpenArena/current/active/files/share/openarena",
        "/Applications/OpenArena",
        "/Applications/openarena-0.8.8",
        "C:/Program Files (x86)/OpenArena",
        "C:/Program Files/OpenArena",
    ];
    let own = std::env::home_dir()
        .into_iter()
        .flat_map(|home| ["openarena-0.8.8", "Downloads/openarena-0.8.8"].map(|it| home.join(it)));
    let mut folders = system.into_iter().map(PathBuf::from).chain(own).map(|folder| folder.join("baseoa"));
    folders.find(|folder| !paks_in(folder).is_empty())
}

/// The name and the entry's index of each map, sorted by name.
fn maps_of(archive: &Archive) -> BTreeMap<String, usize> {
    let is_map = |name: &str| has_extension(name, "bsp") && !stem(name).starts_with("._");
    let entries = entry_names(archive).zip(0..).filter(|(name, _)| is_map(name));
    entries.map(|(name, index)| (stem(&name).to_owned(), index)).collect()
}

pub fn maps_in(pak: &Path) -> io::Result<Vec<String>> {
    Ok(maps_of(&archive::open(pak)?).into_keys().collect())
}

/// The map of that name, or else the only one.
pub fn read_map(pak: &Path, wanted: Option<&str>) -> io::Result<Blob> {
    let mut archive = archive::open(pak)?;
    let maps = maps_of(&archive);
    let wanted = wanted.map(str::to_lowercase);
    let found = match &wanted {
        Some(name) => maps.get_key_value(name).or_else(|| maps.get_key_value(stem(name))),
        None => maps.first_key_value().filter(|_| maps.len() == 1),
    };
    let Some((_, &index)) = found else {
        let (file, names) =
            (pak.file_name().unwrap_or_default().display(), Vec::from_iter(maps.keys().take(80).cloned()));
        return Err(io::Error::other(match (names.first(), wanted) {
            (None, _) => {
                "there is no map in it; if it has a map's textures, put it beside that map".to_owned()
            }
            (Some(_), Some(_)) => format!("there is no such map in it; it has {}", names.join(", ")),
            (Some(first), None) => {
                format!("it has {} maps: {}; name one, as in `{file}/{first}`", maps.len(), names.join(", "))
            }
        }));
    };
    archive::unpack(&mut archive, index, within_entry_limit)
}

fn within_entry_limit(size: u64) -> io::Result<()> {
    if size > MAX_ENTRY_MIB << 20 {
        return Err(io::Error::other(format!("it unpacks to more than the limit of {MAX_ENTRY_MIB} MiB")));
    }
    if super::memory::is_available(3 * size as usize) {
        Ok(())
    } else {
        Err(io::Error::other(super::memory::shortage(3 * size as usize)))
    }
}

/// One folder of a search path. A loose file in it overrides its `.pk3` files.
struct Folder {
    disk: Disk,
    is_shared: bool,
    paks: Vec<PathBuf>,
    /// By name: the index of the `.pk3` file, and that of the entry.
    entries: BTreeMap<String, (usize, usize)>,
    open: IndexMap<usize, Archive>,
}

pub struct Found {
    pub bytes: Blob,
    /// The loose file, or the `.pk3` file.
    pub path: PathBuf,
    /// Whether it is from one of the folders that the user has named.
    pub is_shared: bool,
}

pub struct SearchPath {
    folders: Vec<Folder>,
    unpacked: u64,
}

impl Folder {
    fn new(path: &Path, is_shared: bool) -> Self {
        let (mut disk, mut entries, mut open) = (Disk::new(path), BTreeMap::new(), IndexMap::new());
        let mut paks = paks_in(path);
        // This refuses a link to another machine.
        paks.retain(|pak| pak.file_name().is_some_and(|name| disk.locate(&name.to_string_lossy()).is_ok()));
        for (index, pak) in paks.iter().enumerate().filter(|(_, pak)| pak.is_file()) {
            match archive::open(pak) {
                Ok(archive) => {
                    entries
                        .extend(entry_names(&archive).zip(0..).map(|(name, entry)| (name, (index, entry))));
                    open.extend((open.len() < MAX_OPEN).then_some((index, archive)));
                }
                Err(error) => log::warn!("{} is passed over: {error}", pak.display()),
            }
        }
        Self { disk, is_shared, paks, entries, open }
    }

    fn read(&mut self, name: &str, admit: impl FnOnce(u64) -> io::Result<()>) -> Option<io::Result<Found>> {
        let is_shared = self.is_shared;
        if let Some(path) = self.disk.locate(name).ok().filter(|path| path.is_file()) {
            let bytes = path.metadata().and_then(|file| admit(file.len())).and_then(|()| fs::read(&path));
            return Some(bytes.map(|bytes| Found { bytes: Blob::new(bytes), path, is_shared }));
        }
        let &(pak, entry) = self.entries.get(name)?;
        if self.open.len() > MAX_OPEN {
            self.open.clear();
        }
        let path = self.paks[pak].clone();
        let archive = match self.open.entry(pak) {
            Entry::Occupied(slot) => Ok(slot.into_mut()),
            Entry::Vacant(slot) => archive::open(&path).map(|archive| slot.insert(archive)),
        };
        let bytes = archive.and_then(|archive| archive::unpack(archive, entry, admit));
        Some(bytes.map(|bytes| Found { bytes, path, is_shared }))
    }
}

impl SearchPath {
    /// For a map in this folder. If that is called `maps`, the one above it is the game's.
    pub fn around(folder: &Path) -> Self {
        let real = Path::new(".").join(folder).canonicalize().ok();
        let real = real.filter(|real| real.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps")));
        let own = [folder].into_iter().chain(real.as_deref().and_then(Path::parent));
        let shared = SHARED_FOLDERS.get().into_iter().flatten().map(|path| Folder::new(path, true));
        Self { folders: own.map(|path| Folder::new(path, false)).chain(shared).collect(), unpacked: 0 }
    }

    /// `name` is in lower case.
    pub fn read(&mut self, name: &str) -> io::Result<Found> {
        if name.split('/').any(|step| matches!(step, "" | "..") || step.contains([':', '\\'])) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let unpacked = &mut self.unpacked;
        let mut admit = |size: u64| {
            within_entry_limit(size)?;
            *unpacked += size;
            if *unpacked > MAX_UNPACKED_MIB << 20 {
                return Err(io::Error::other(format!(
                    "the map's files are past the limit of {MAX_UNPACKED_MIB} MiB"
                )));
            }
            Ok(())
        };
        let found = self.folders.iter_mut().find_map(|folder| folder.read(name, &mut admit));
        found.unwrap_or(Err(io::ErrorKind::NotFound.into()))
    }

    /// The names under `inner`, which ends in a slash. Some may be repeated.
    pub fn list(&mut self, inner: &str) -> Vec<String> {
        let in_folder = |folder: &mut Folder| {
            let loose = folder.disk.locate(inner).map(|path| file_names(&path)).unwrap_or_default();
            let packed = folder.entries.keys().filter(|name| name.starts_with(inner)).cloned();
            Vec::from_iter(loose.iter().map(|name| format!("{inner}{}", name.to_lowercase())).chain(packed))
        };
        self.folders.iter_mut().flat_map(in_folder).collect()
    }
}
