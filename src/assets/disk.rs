//! From a name in a level to a path on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use indexmap::IndexMap;

use super::text::folded;

/// No system follows more links than this in one path.
const MAX_LINKS: u32 = 64;

/// The disk, as one load sees it from its level's folder, or from a mod's.
pub struct Disk {
    folder: PathBuf,
    /// The folder's path with every link followed.
    real_folder: Option<PathBuf>,
    /// The assets directories that were found in the working directory, and not beside the level.
    in_working_directory: BTreeSet<String>,
    /// The entries of each folder that has been searched, by their folded names.
    listings: IndexMap<PathBuf, BTreeMap<String, OsString>>,
    #[cfg(test)]
    entries_listed: usize,
}

impl Disk {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            real_folder: Path::new(".").join(folder).canonicalize().ok(),
            in_working_directory: BTreeSet::new(),
            listings: IndexMap::new(),
            #[cfg(test)]
            entries_listed: 0,
        }
    }

    fn base_of(&self, name: &str) -> &Path {
        let mut folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]);
        if folders.any(|it| self.in_working_directory.contains(it)) { Path::new("") } else { &self.folder }
    }

    /// The path as the level wrote it. This does not touch the disk.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.base_of(name).join(name)
    }

    /// Whether a real path, which has no link or `..` in it, lies in the level's folder.
    pub fn is_inside(&self, real: &Path) -> bool {
        self.real_folder.as_ref().is_some_and(|folder| real.starts_with(folder))
    }

    /// Whether `name`, which ends in a slash, is a folder: beside the level, or else in the working directory.
    pub fn find_folder(&mut self, name: &str) -> io::Result<bool> {
        if self.locate_from(self.folder.clone(), name)?.is_dir() {
            return Ok(true);
        }
        let is_found = self.locate_from(PathBuf::new(), name)?.is_dir();
        if is_found {
            self.in_working_directory.insert(name.to_owned());
        }
        Ok(is_found)
    }

    /// Where the exact name is absent, it ignores letter case and Unicode normalisation. It fails only for a
    /// network path, before anything has touched that.
    pub fn locate(&mut self, name: &str) -> io::Result<PathBuf> {
        self.locate_from(self.base_of(name).to_owned(), name)
    }

    fn locate_from(&mut self, mut path: PathBuf, name: &str) -> io::Result<PathBuf> {
        let refusal =
            || io::Error::other("a level or a mod cannot name a network path; copy the file to its folder");
        if is_network_path(name) {
            return Err(refusal());
        }
        for step in Path::new(name) {
            let is_there = path.join(step).symlink_metadata().is_ok();
            let found = if is_there { None } else { self.entry_like(&path, step) };
            path.push(found.as_deref().unwrap_or(step));
            if links_to_network(&path, &mut { MAX_LINKS }) {
                return Err(refusal());
            }
        }
        Ok(path)
    }

    /// Each folder is listed once, however many names are looked for in it.
    fn entry_like(&mut self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let folder = Path::new(".").join(folder);
        let listing =
            self.listings.entry(folder.canonicalize().unwrap_or(folder)).or_insert_with_key(|folder| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                let names: BTreeSet<_> = entries.map(|entry| entry.file_name()).collect();
                #[cfg(test)]
                (self.entries_listed += names.len());
                // Of the names that fold alike, the lowest is inserted last and stays.
                names.into_iter().rev().map(|name| (folded(&name.to_string_lossy()), name)).collect()
            });
        listing.get(&folded(&name.to_string_lossy())).cloned()
    }
}

/// Whether Windows would take this for another machine's file, or for a device. Merely asking whether such a file
/// exists sends that machine the user's credentials. It is refused on every system, so that a level means the same
/// on all.
pub fn is_network_path(name: &str) -> bool {
    let name = name.replace('\\', "/");
    match name.strip_prefix("//?/").or(name.strip_prefix("/??/")) {
        Some(verbatim) => verbatim.get(1..2) != Some(":"),
        None => name.starts_with("//") || Path::new(&name).starts_with("/??"),
    }
}

/// It reads links without following them. The folder of `path` must have been checked already.
fn links_to_network(path: &Path, links_left: &mut u32) -> bool {
    let (Ok(target), 1..) = (fs::read_link(path), *links_left) else { return false };
    *links_left -= 1;
    let mut walked = path.with_file_name("");
    is_network_path(&target.to_string_lossy())
        || target.iter().any(|step| {
            walked.push(step);
            links_to_network(&walked, links_left)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_listed_once_however_many_names_are_in_another_letter_case() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("art")).unwrap();
        let file = |number| folder.path().join(format!("art/{number}.obj"));
        (0..200).for_each(|number| fs::write(file(number), number.to_string()).unwrap());
        let mut disk = Disk::new(folder.path());
        for number in 0..200 {
            let found = disk.locate(&format!("ART/{number}.OBJ")).unwrap();
            assert_eq!(fs::read_to_string(found).unwrap(), number.to_string());
            assert!(!disk.locate(&format!("art/gone {number}.obj")).unwrap().exists());
        }
        assert!(disk.entries_listed <= 201, "{}", disk.entries_listed);
    }

    #[test]
    fn every_spelling_of_a_network_path_is_known() {
        let network =
            ["//host/share/a", r"\\host\share", r"/\host/a", r"\\?\UNC\host\a", r"\??\UNC\h", "/./??/UNC/h"];
        assert_eq!(network.map(is_network_path), [true; 6]);
        assert_eq!(["/home/a", "a//b", "C:/a", r"\\?\C:\a", "../a", ""].map(is_network_path), [false; 6]);
    }
}
