//! Where loaders get their bytes: a folder, a zip, `.pk3` files, the built-in files, or a bundle in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;

use super::disk::Disk;
use super::names::{mod_folder, split_map_name, split_mod_folder, split_pak_name};
use super::pack::{Pack, is_pack_name};
use super::paks::{self, SearchPath};
use super::{BUILT_IN, Blob, Bundle, ContentHash, memory};

static BUILT_IN_FOLDERS: [Dir; 6] = [
    include_dir!("$CARGO_MANIFEST_DIR/levels"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/heightmaps"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/models"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/mods"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/sounds"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/textures"),
];

/// Levels know these models by their first name, from before they were animated.
const RENAMED: [(&str, &str); 3] =
    [("banner.obj", "banner.glb"), ("gear.obj", "gear.glb"), ("windmill.obj", "windmill.glb")];

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN_FOLDERS.iter().flat_map(Dir::files).filter_map(|file| file.path().to_str())
}

pub(super) fn built_in(name: &str) -> Option<&'static [u8]> {
    let name = name.strip_prefix(BUILT_IN)?.to_lowercase();
    let name = RENAMED.iter().find(|(old, _)| *old == name).map_or(name.as_str(), |(_, new)| new);
    BUILT_IN_FOLDERS.iter().find_map(|folder| folder.get_file(name)).map(|file| file.contents())
}

/// The built-in files with this extension, each by its name without it.
pub fn built_in_stems(extension: &str) -> impl Iterator<Item = &'static str> {
    built_in_names().filter_map(move |name| name.strip_suffix(extension)?.strip_suffix('.'))
}

/// The built-in file that the user means by `name`, unless there is a file of that name. One with this
/// `extension` may be named by its stem.
pub fn built_in_meant_by(name: &Path, extension: &str) -> Option<String> {
    if name.is_file() {
        return None;
    }
    let text = name.to_string_lossy().to_lowercase();
    match text.strip_prefix(BUILT_IN) {
        Some(built_in) => Some(built_in.to_owned()),
        None => built_in_stems(extension).any(|stem| stem == text).then(|| format!("{text}.{extension}")),
    }
}

/// The disk as it is seen from this file's folder, and the file's name there.
fn disk_around(file: &Path) -> (Disk, String) {
    let name = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned();
    (Disk::new(file.parent().unwrap_or(Path::new(""))), name)
}

enum Source {
    Folder(Disk),
    Memory(Arc<Bundle>),
    /// The zip's path, and what opening it gave.
    Pack(PathBuf, io::Result<Box<Pack>>),
}

/// Reading a file does not put it in the bundle. Its reader [keeps](Self::keep) it once it has decoded.
pub struct Files {
    source: Source,
    /// The folders of the mods that the user chose, by the prefixes that stand for them.
    mod_folders: IndexMap<String, Disk>,
    /// By the folder of their maps.
    search_paths: IndexMap<String, SearchPath>,
    /// For a main file that is in a `.pk3` file: its name on the disk.
    main_in_pak: Option<String>,
    bundle: Bundle,
    read: BTreeMap<String, Blob>,
    /// The real path of each name that led out of its level's or its mod's folder.
    outside: BTreeMap<String, PathBuf>,
    /// Every path looked for, found or not: a change to any of them may change the result.
    paths: BTreeSet<PathBuf>,
    progress: Box<dyn FnMut(String, f32)>,
}

impl Files {
    fn new(source: Source, main: String) -> Self {
        let mods = match &source {
            Source::Memory(bundle) => bundle.mods.clone(),
            Source::Pack(_, Ok(pack)) => pack.mods.clone(),
            Source::Folder(_) | Source::Pack(_, Err(_)) => Vec::new(),
        };
        Self {
            source,
            mod_folders: IndexMap::new(),
            search_paths: IndexMap::new(),
            main_in_pak: None,
            bundle: Bundle { main, mods, ..Bundle::default() },
            read: BTreeMap::new(),
            outside: BTreeMap::new(),
            paths: BTreeSet::new(),
            progress: Box::new(|_, _| {}),
        }
    }

    pub fn on_disk(main: &Path) -> Self {
        let text = main.to_string_lossy();
        if let Some((pak, map)) = split_map_name(&text).filter(|(pak, _)| !Path::new(pak).is_dir()) {
            return Self::of_map(Path::new(pak), map);
        }
        let (disk, name) = disk_around(main);
        if is_pack_name(main) {
            let opened = Pack::open(main);
            let name = opened.as_ref().map_or(name, |(_, level)| level.clone());
            let source = Source::Pack(main.to_owned(), opened.map(|(pack, _)| Box::new(pack)));
            let mut files = Self { paths: [main.to_owned()].into(), ..Self::new(source, name) };
            files.bundle.provenance.read.extend(main.canonicalize());
            return files;
        }
        Self::new(Source::Folder(disk), name)
    }

    /// The map goes by its own name, so that it is the same level wherever it is sent.
    fn of_map(pak: &Path, map: Option<&str>) -> Self {
        let (disk, file) = disk_around(pak);
        let only = || paks::maps_in(pak).ok().filter(|maps| maps.len() == 1)?.pop();
        let name = map.map(|map| map.to_lowercase().trim_end_matches(".bsp").to_owned()).or_else(only);
        let main = name.map_or(file.clone(), |name| format!("{name}.bsp"));
        let main_in_pak = Some(map.map_or(file.clone(), |map| format!("{file}/{map}")));
        Self { main_in_pak, ..Self::new(Source::Folder(disk), main) }
    }

    fn name_on_disk<'a>(&'a self, name: &'a str) -> &'a str {
        self.main_in_pak.as_deref().filter(|_| name == self.main()).unwrap_or(name)
    }

    pub fn built_in(name: &str) -> Self {
        Self::new(Source::Memory(Arc::default()), format!("{BUILT_IN}{name}"))
    }

    pub fn in_memory(bundle: Arc<Bundle>) -> Self {
        let main = bundle.main.clone();
        Self::new(Source::Memory(bundle), main)
    }

    /// Adds mods that apply after the level's own. Each is a file's path, or the name of a built-in mod.
    pub fn with_mods(mut self, mods: &[PathBuf]) -> Self {
        for path in mods {
            let name = match built_in_meant_by(path, "toml") {
                Some(name) => format!("{BUILT_IN}{name}"),
                None => {
                    let (folder, (disk, name)) = (mod_folder(self.bundle.mods.len() + 1), disk_around(path));
                    self.mod_folders.insert(folder.clone(), disk);
                    folder + &name
                }
            };
            self.bundle.mods.push(name);
        }
        self
    }

    /// With `bytes`, the main file is not read, though it is still watched.
    pub fn with_main(mut self, bytes: Option<Blob>) -> Self {
        if let Some(bytes) = bytes {
            let main = self.main().to_owned();
            let _ = self.find_on_disk(&main);
            self.read.insert(main, bytes);
        }
        self
    }

    /// `progress` is told each step of the load, and how much of that step is done, from 0 to 1.
    pub fn with_progress(self, progress: impl FnMut(String, f32) + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    pub fn report_progress(&mut self, step: &str, name: &str, share: f32) {
        (self.progress)(format!("{step} {name}"), share);
    }

    pub fn main(&self) -> &str {
        &self.bundle.main
    }

    /// The mods that apply after the level's own.
    pub fn mods(&self) -> &[String] {
        &self.bundle.mods
    }

    pub fn is_main(&self, hash: ContentHash) -> bool {
        self.read.get(self.main()).is_some_and(|main| main.hash() == hash)
    }

    /// Whether the main file is there, even if it was too large to read.
    pub fn has_main(&self) -> bool {
        self.read.contains_key(self.main())
            || matches!(&self.source, Source::Folder(disk) if disk.path_of(self.main()).is_file())
    }

    /// The file's path, for messages.
    pub fn display(&self, name: &str) -> String {
        let (folder, rest) = split_mod_folder(name);
        if let Some(disk) = self.mod_folders.get(folder) {
            return disk.path_of(rest).display().to_string();
        }
        match &self.source {
            _ if name.starts_with(BUILT_IN) => name.to_owned(),
            Source::Pack(path, Ok(_)) => format!("{}/{name}", path.display()),
            Source::Pack(path, Err(_)) if name == self.main() => path.display().to_string(),
            Source::Folder(disk) => disk.path_of(self.name_on_disk(name)).display().to_string(),
            _ => name.to_owned(),
        }
    }

    /// Whether `name` is a folder: beside the main file, or else in the working directory.
    pub fn find_folder(&mut self, name: &str) -> bool {
        let found = match &mut self.source {
            Source::Memory(bundle) => bundle.folders.contains(name),
            Source::Pack(_, pack) => pack.as_ref().is_ok_and(|pack| pack.has_folder(name)),
            Source::Folder(disk) => {
                let beside = disk.path_of(name);
                let Ok(found) = disk.find_folder(name) else { return false };
                self.paths.insert(beside);
                found
            }
        };
        if found {
            self.bundle.folders.insert(name.to_owned());
        }
        found
    }

    /// A file above `limit_mib` is refused unread, and `what` names the limit.
    pub fn read(&mut self, name: &str, limit_mib: u64, what: &str) -> io::Result<Blob> {
        let within_limit = |size: u64| {
            if size <= limit_mib << 20 {
                Ok(())
            } else {
                Err(io::Error::other(format!("it is larger than the limit of {limit_mib} MiB for {what}")))
            }
        };
        let admit = |size: u64| {
            within_limit(size)?;
            // Making the blob copies the bytes.
            let peak = 2 * size as usize;
            if memory::is_available(peak) { Ok(()) } else { Err(io::Error::other(memory::shortage(peak))) }
        };
        let is_on_disk = self.disk_of(name).is_some();
        let bytes = match &mut self.source {
            _ if self.read.contains_key(name) => self.read[name].clone(),
            _ if is_on_disk => self.read_from_disk(name, admit)?,
            Source::Memory(bundle) if bundle.files.contains_key(name) => bundle.files[name].clone(),
            Source::Pack(_, pack) if !name.starts_with(BUILT_IN) => {
                let pack = pack.as_mut().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
                pack.read(name, admit)?
            }
            _ => Blob::new(built_in(name).ok_or(io::ErrorKind::NotFound)?),
        };
        within_limit(bytes.len() as u64)?;
        self.read.insert(name.to_owned(), bytes.clone());
        Ok(bytes)
    }

    fn read_from_disk(&mut self, name: &str, admit: impl FnOnce(u64) -> io::Result<()>) -> io::Result<Blob> {
        if let Some((folder, entry)) = split_pak_name(name) {
            let found = self.search_path(folder)?.read(entry)?;
            self.note_path(name, found.path, found.is_shared);
            return Ok(found.bytes);
        }
        let on_disk = self.name_on_disk(name).to_owned();
        if let Some((file, map)) = split_map_name(&on_disk) {
            let path = self.locate(file)?;
            if !path.is_dir() {
                return paks::read_map(&self.note_file(name, path)?, map);
            }
        }
        let path = self.find_on_disk(name)?;
        admit(path.metadata()?.len())?;
        Ok(Blob::new(fs::read(path)?))
    }

    fn search_path(&mut self, folder: &str) -> io::Result<&mut SearchPath> {
        let path = self.locate(folder)?;
        Ok(self.search_paths.entry(folder.to_owned()).or_insert_with(|| SearchPath::around(&path)))
    }

    /// The names of the files under a folder of a search path, sorted.
    pub(super) fn list(&mut self, folder: &str) -> Vec<String> {
        let Some((own, inner)) = split_pak_name(folder) else { return Vec::new() };
        let names: BTreeSet<_> = if self.disk_of(folder).is_some() {
            let entries = self.search_path(own).map(|path| path.list(inner)).unwrap_or_default();
            entries.iter().map(|entry| format!("{folder}{}", &entry[inner.len()..])).collect()
        } else {
            match &self.source {
                Source::Memory(bundle) => {
                    bundle.files.keys().filter(|it| it.starts_with(folder)).cloned().collect()
                }
                Source::Pack(_, Ok(pack)) => {
                    pack.list(folder).iter().map(|rest| format!("{folder}{rest}")).collect()
                }
                Source::Pack(_, Err(_)) | Source::Folder(_) => BTreeSet::new(),
            }
        };
        names.into_iter().collect()
    }

    /// The folder that `name` is read from, and its name there.
    fn disk_of<'a>(&mut self, name: &'a str) -> Option<(&mut Disk, &'a str)> {
        let (folder, rest) = split_mod_folder(name);
        match (self.mod_folders.get_mut(folder), &mut self.source) {
            (Some(disk), _) => Some((disk, rest)),
            (None, Source::Folder(disk)) if !name.starts_with(BUILT_IN) => Some((disk, name)),
            (None, _) => None,
        }
    }

    fn locate(&mut self, name: &str) -> io::Result<PathBuf> {
        let (disk, rest) = self.disk_of(name).ok_or(io::ErrorKind::NotFound)?;
        disk.locate(rest)
    }

    fn find_on_disk(&mut self, name: &str) -> io::Result<PathBuf> {
        let path = self.locate(name)?;
        self.note_file(name, path)
    }

    /// As `note_path`, for a path that may not lead to a file. It is watched even so.
    fn note_file(&mut self, name: &str, path: PathBuf) -> io::Result<PathBuf> {
        self.paths.insert(path.clone());
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(self.note_path(name, path, false))
    }

    /// Notes where the file that `name` is read from lies, and returns its real path. One that `is_chosen` by the user
    /// needs no consent.
    fn note_path(&mut self, name: &str, path: PathBuf, is_chosen: bool) -> PathBuf {
        // Where links cannot be followed, the file might be anywhere.
        let real = path.canonicalize().ok();
        let is_inside =
            self.disk_of(name).zip(real.as_ref()).is_some_and(|((disk, _), real)| disk.is_inside(real));
        self.paths.insert(path.clone());
        let path = real.unwrap_or(path);
        if !is_inside && !is_chosen {
            self.outside.insert(name.to_owned(), path.clone());
        }
        self.bundle.provenance.read.insert(path.clone());
        path
    }

    /// Puts a file that has been read in the bundle. Call it only for one that decoded as its kind, and is used.
    pub fn keep(&mut self, name: &str) {
        if let Some(bytes) = self.read.get(name) {
            self.bundle.files.insert(name.to_owned(), bytes.clone());
            self.bundle.provenance.needing_consent.extend(self.outside.get(name).cloned());
        }
    }

    /// For a file that has to be there but gives the level nothing: the bundle gets an empty one of its name.
    pub fn keep_empty(&mut self, name: &str) {
        self.bundle.files.entry(name.to_owned()).or_insert_with(|| Blob::new([]));
    }

    /// The main file with all that was kept, and the paths to watch for changes.
    pub fn finish(mut self) -> (Bundle, BTreeSet<PathBuf>) {
        let main = self.main().to_owned();
        self.keep(&main);
        self.bundle.provenance.outside = self.outside.into_values().collect();
        (self.bundle, self.paths)
    }
}
