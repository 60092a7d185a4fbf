//! Where loaders get their bytes: a folder, a zip, the built-in files, or a bundle in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use include_dir::{Dir, include_dir};

use super::pack::{self, Pack, is_pack_name};
use super::{Blob, ContentHash, memory};

/// The prefix of the name of a file that is built into the game.
pub const BUILT_IN: &str = "builtin:";

static BUILT_IN_FOLDERS: [Dir; 3] = [
    include_dir!("$CARGO_MANIFEST_DIR/levels"),
    include_dir!("$CARGO_MANIFEST_DIR/assets/models"),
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

/// Resolves `name` relative to `beside`, which is a file or ends in a slash.
pub fn join(beside: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    if let Some((_, rest)) = name.split_once(':').filter(|_| name.to_lowercase().starts_with(BUILT_IN)) {
        format!("{BUILT_IN}{rest}")
    } else if beside.starts_with(BUILT_IN) {
        format!("{BUILT_IN}{name}")
    } else if name.starts_with('/') || name.get(1..3) == Some(":/") {
        name
    } else {
        format!("{}{name}", &beside[..beside.rfind('/').map_or(0, |slash| slash + 1)])
    }
}

/// Every file that one load read, by the name that it asked for. Loading it again gives the same result with
/// no disk, so this is what gets sent and recorded. Its names are only keys, never paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    pub main: String,
    pub files: BTreeMap<String, Blob>,
    /// The assets directories that were found.
    pub folders: BTreeSet<String>,
}

impl Bundle {
    /// The first file is the main one.
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        let main = files.first().map_or("", |(name, _)| name).to_owned();
        let files = files.iter().map(|&(name, bytes)| (name.to_owned(), Blob::new(bytes))).collect();
        Self { main, files, folders: BTreeSet::new() }
    }

    pub fn main_bytes(&self) -> &[u8] {
        self.files.get(&self.main).map_or(&[], |bytes| bytes)
    }

    /// As a zip, without the files that every copy of the game has.
    pub fn pack(&self, out: impl io::Write + io::Seek) -> io::Result<()> {
        let main = (self.main.trim_start_matches(BUILT_IN), self.main_bytes());
        let others = self.files.iter().filter(|(name, _)| !name.starts_with(BUILT_IN));
        pack::write(
            [main].into_iter().chain(others.map(|(name, blob)| (name.as_str(), &**blob))),
            &self.folders,
            out,
        )
    }
}

enum Source {
    Folder(PathBuf),
    Memory(Arc<Bundle>),
    /// The zip's path, and what opening it gave.
    Pack(PathBuf, io::Result<Box<Pack>>),
}

pub struct Files {
    source: Source,
    read: Bundle,
    /// Every path looked for, found or not: a change to any of them may change the result.
    paths: BTreeSet<PathBuf>,
    /// The folders that were found in the working directory, and not beside the main file.
    in_working_directory: BTreeSet<String>,
    progress: Box<dyn FnMut(String, f32)>,
}

impl Files {
    fn new(source: Source, main: String) -> Self {
        Self {
            source,
            read: Bundle { main, ..Bundle::default() },
            paths: BTreeSet::new(),
            in_working_directory: BTreeSet::new(),
            progress: Box::new(|_, _| {}),
        }
    }

    pub fn on_disk(main: &Path) -> Self {
        let name = main.file_name().unwrap_or(main.as_os_str()).to_string_lossy().into_owned();
        if is_pack_name(main) {
            let opened = Pack::open(main);
            let name = opened.as_ref().map_or(name, |(_, level)| level.clone());
            let source = Source::Pack(main.to_owned(), opened.map(|(pack, _)| Box::new(pack)));
            return Self { paths: [main.to_owned()].into(), ..Self::new(source, name) };
        }
        Self::new(Source::Folder(main.parent().unwrap_or(Path::new("")).to_owned()), name)
    }

    pub fn built_in(name: &str) -> Self {
        Self::new(Source::Memory(Arc::default()), format!("{BUILT_IN}{name}"))
    }

    pub fn in_memory(bundle: Arc<Bundle>) -> Self {
        let main = bundle.main.clone();
        Self::new(Source::Memory(bundle), main)
    }

    /// With `bytes`, the main file is not read, though it is still watched.
    pub fn with_main(mut self, bytes: Option<Blob>) -> Self {
        if let Some(bytes) = bytes {
            self.paths.extend(self.base_of(self.main()).map(|base| base.join(self.main())));
            self.read.files.insert(self.main().to_owned(), bytes);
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
        &self.read.main
    }

    pub fn is_main(&self, hash: ContentHash) -> bool {
        self.read.files.get(self.main()).is_some_and(|main| main.hash() == hash)
    }

    /// Whether the main file is there, even if it was too large to read.
    pub fn has_main(&self) -> bool {
        self.has_read(self.main())
            || self.base_of(self.main()).is_some_and(|base| base.join(self.main()).is_file())
    }

    /// The folder that `name` is relative to, unless it is not on a disk.
    fn base_of(&self, name: &str) -> Option<&Path> {
        match &self.source {
            Source::Folder(_) if self.in_working_directory.iter().any(|folder| name.starts_with(folder)) => {
                Some(Path::new(""))
            }
            Source::Folder(base) if !name.starts_with(BUILT_IN) => Some(base),
            _ => None,
        }
    }

    /// The file's path, for messages.
    pub fn display(&self, name: &str) -> String {
        match &self.source {
            Source::Pack(path, Ok(_)) if !name.starts_with(BUILT_IN) => format!("{}/{name}", path.display()),
            Source::Pack(path, Err(_)) if name == self.main() => path.display().to_string(),
            _ => self.base_of(name).map_or(name.to_owned(), |base| base.join(name).display().to_string()),
        }
    }

    /// Whether `name` is a folder: beside the main file, or else in the working directory.
    pub fn find_folder(&mut self, name: &str) -> bool {
        let found = match &self.source {
            Source::Memory(bundle) => bundle.folders.contains(name),
            Source::Pack(_, pack) => pack.as_ref().is_ok_and(|pack| pack.has_folder(name)),
            Source::Folder(base) => {
                self.paths.insert(base.join(name));
                let is_beside = locate(base, name).is_dir();
                let is_in_working_directory = !is_beside && locate(Path::new(""), name).is_dir();
                self.in_working_directory.extend(is_in_working_directory.then(|| name.to_owned()));
                is_beside || is_in_working_directory
            }
        };
        if found {
            self.read.folders.insert(name.to_owned());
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
        let on_disk = self.base_of(name).filter(|_| !self.has_read(name)).map(|base| locate(base, name));
        let bytes = match (&mut self.source, on_disk) {
            _ if self.read.files.contains_key(name) => self.read.files[name].clone(),
            (Source::Memory(bundle), _) if bundle.files.contains_key(name) => bundle.files[name].clone(),
            (Source::Pack(_, pack), _) if !name.starts_with(BUILT_IN) => {
                let pack = pack.as_mut().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
                pack.read(name, admit)?
            }
            (_, Some(path)) => {
                self.paths.insert(path.clone());
                let metadata = fs::metadata(&path)?;
                if !metadata.is_file() {
                    return Err(io::Error::other("it is not a file"));
                }
                admit(metadata.len())?;
                Blob::new(fs::read(path)?)
            }
            _ => Blob::new(built_in(name).ok_or(io::ErrorKind::NotFound)?),
        };
        within_limit(bytes.len() as u64)?;
        self.read.files.insert(name.to_owned(), bytes.clone());
        Ok(bytes)
    }

    fn has_read(&self, name: &str) -> bool {
        self.read.files.contains_key(name)
    }

    /// What was read, and the paths to watch for changes to it.
    pub fn finish(self) -> (Bundle, BTreeSet<PathBuf>) {
        (self.read, self.paths)
    }
}

/// Resolves `name` from `base`. Where the exact name is absent, it ignores letter case and Unicode
/// normalisation.
fn locate(base: &Path, name: &str) -> PathBuf {
    let folded = |name: &std::ffi::OsStr| super::text::folded(&name.to_string_lossy());
    Path::new(name).iter().fold(base.to_owned(), |folder, step| {
        let exact = folder.join(step);
        if exact.exists() {
            return exact;
        }
        let entries = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten();
        let matches = entries.map(|entry| entry.file_name()).filter(|entry| folded(entry) == folded(step));
        matches.min().map_or(exact, |entry| folder.join(entry))
    })
}
