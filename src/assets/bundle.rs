//! The files of one load, and the one rule for which of them may leave this machine.
//!
//! A level can name any file on the disk. So servers, replays and zips take only a [`Shareable`], which a
//! [`Bundle`] becomes when its files are all from the level's or a mod's own folder, or have the user's [`Consent`].

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::text::printable;
use super::{BUILT_IN, Blob, pack};

/// A message names this many files, and counts the rest.
const MAX_NAMED: usize = 10;

/// Every file that one load used, by the name that it asked for. Loading it again gives the same level with
/// no disk, so this is what gets sent and recorded. Its names are only keys, never paths.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub main: String,
    pub files: BTreeMap<String, Blob>,
    /// The assets directories that were found.
    pub folders: BTreeSet<String>,
    /// The mods that apply after the level's own, in order.
    pub mods: Vec<String>,
    pub provenance: Provenance,
}

/// The files that a load read from the disk, by their real paths. It is never stored or sent.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub(super) read: BTreeSet<PathBuf>,
    pub(super) outside: BTreeSet<PathBuf>,
    /// The outside files whose bytes are in the bundle.
    pub(super) needing_consent: BTreeSet<PathBuf>,
}

impl Provenance {
    /// It includes those that turned out to be damaged or unused.
    pub fn read(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(PathBuf::as_path)
    }

    /// The files from outside the level's folder, each with whether it is in the bundle.
    pub fn outside(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.outside.iter().map(|path| (path.as_path(), self.needing_consent.contains(path)))
    }
}

/// Two bundles are equal if they give the same level and need the same consent.
impl PartialEq for Bundle {
    fn eq(&self, other: &Self) -> bool {
        (&self.main, &self.files, &self.folders) == (&other.main, &other.files, &other.folders)
            && self.mods == other.mods
            && self.provenance.needing_consent == other.provenance.needing_consent
    }
}

impl Bundle {
    /// The first file is the main one.
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        let main = files.first().map_or("", |(name, _)| name).to_owned();
        let files = files.iter().map(|&(name, bytes)| (name.to_owned(), Blob::new(bytes))).collect();
        Self { main, files, ..Self::default() }
    }

    pub fn main_bytes(&self) -> &[u8] {
        self.files.get(&self.main).map_or(&[], |bytes| bytes)
    }

    pub fn share(self: &Arc<Self>, consent: &Consent) -> Result<Shareable, OutsideFiles> {
        consent.check([&self.provenance]).map(|()| Shareable(self.clone()))
    }

    /// Shares this bundle together with another, so that one refusal lists the files of both.
    pub fn share_with(
        self: &Arc<Self>,
        other: Option<&Arc<Self>>,
        consent: &Consent,
    ) -> Result<(Shareable, Option<Shareable>), OutsideFiles> {
        consent.check(std::iter::once(self).chain(other).map(|bundle| &bundle.provenance))?;
        Ok((Shareable(self.clone()), other.cloned().map(Shareable)))
    }

    /// Whether `zip` is as an earlier pack of this level left it.
    pub fn was_packed_as(&self, zip: &Path) -> bool {
        pack::is_pack_of(zip, self.main.trim_start_matches(BUILT_IN))
    }
}

/// A bundle that may be hosted, packed or recorded.
#[derive(Clone, Debug, Default)]
pub struct Shareable(Arc<Bundle>);

impl Shareable {
    #[cfg(test)]
    pub fn of(files: &[(&str, &[u8])]) -> Self {
        Self(Arc::new(Bundle::of(files)))
    }

    /// As a zip, without the files that every copy of the game has.
    pub fn pack(&self, out: impl io::Write + io::Seek) -> io::Result<()> {
        let main = (self.main.trim_start_matches(BUILT_IN), self.main_bytes());
        let others = self.files.iter().filter(|(name, _)| !name.starts_with(BUILT_IN));
        pack::write(
            [main].into_iter().chain(others.map(|(name, blob)| (name.as_str(), &**blob))),
            &self.folders,
            &self.mods,
            out,
        )
    }
}

impl Deref for Shareable {
    type Target = Bundle;

    fn deref(&self) -> &Bundle {
        &self.0
    }
}

/// The files from outside a level's folder that the user lets leave this machine. The default is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consent {
    covers_all: bool,
    files: BTreeSet<PathBuf>,
}

impl Consent {
    /// What `--allow-outside` gives.
    pub const ALL: Self = Self { covers_all: true, files: BTreeSet::new() };

    /// Adds exactly these files, so one that a later save names needs consent of its own.
    pub fn allow(&mut self, files: &OutsideFiles) {
        self.files.extend(files.0.iter().cloned());
    }

    pub fn covers(&self, files: &OutsideFiles) -> bool {
        self.covers_all || files.0.is_subset(&self.files)
    }

    /// Checks several loads at once, so that the user is asked only once.
    pub fn check<'a>(&self, loads: impl IntoIterator<Item = &'a Provenance>) -> Result<(), OutsideFiles> {
        let needed =
            loads.into_iter().flat_map(|provenance| provenance.needing_consent.difference(&self.files));
        let missing = OutsideFiles(needed.cloned().collect());
        if self.covers(&missing) { Ok(()) } else { Err(missing) }
    }
}

/// The files that keep a bundle from being shared, by their real paths.
#[derive(Clone, Debug, PartialEq)]
pub struct OutsideFiles(BTreeSet<PathBuf>);

impl OutsideFiles {
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }
}

impl fmt::Display for OutsideFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut names: Vec<_> =
            self.paths().take(MAX_NAMED).map(|path| printable(&path.to_string_lossy())).collect();
        if self.0.len() > MAX_NAMED {
            names.push(format!("and {} more, which `bunnyroids check` lists", self.0.len() - MAX_NAMED));
        }
        let (files, them) = if self.0.len() == 1 { ("a file", "it") } else { ("files", "them") };
        write!(
            f,
            "that would share {files} from outside the level's, the mod's or the model's folder: {}; move {them} into the \
             folder, or give --allow-outside",
            names.join(", ")
        )
    }
}

impl std::error::Error for OutsideFiles {}
