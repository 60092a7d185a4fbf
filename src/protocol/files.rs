//! A bundle in two parts: a manifest of names and content hashes, and the files, each sent or stored once.

use std::collections::{BTreeMap, BTreeSet};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use prost::bytes::Bytes;

use crate::assets::{Blob, Bundle, ContentHash};

#[derive(Clone, PartialEq, prost::Message)]
pub struct File {
    #[prost(bytes = "vec", tag = 1)]
    pub hash: Vec<u8>,
    #[prost(bool, tag = 2)]
    pub is_deflated: bool,
    #[prost(bytes = "bytes", tag = 3)]
    pub data: Bytes,
}

fn hash_bytes(hash: ContentHash) -> Vec<u8> {
    <[u8; 32]>::from(hash).into()
}

impl File {
    pub fn uncompressed(blob: &Blob) -> Self {
        Self { hash: hash_bytes(blob.hash()), is_deflated: false, data: Bytes::copy_from_slice(blob) }
    }

    /// Deflates the file if that makes it smaller. This is too slow to call during a tick.
    pub fn compressed(blob: &Blob) -> Self {
        // For a large file, speed matters more than a few percent.
        let deflated = compress_to_vec(blob, if blob.len() <= 256 << 10 { 6 } else { 1 });
        if deflated.len() < blob.len() {
            Self { hash: hash_bytes(blob.hash()), is_deflated: true, data: deflated.into() }
        } else {
            Self::uncompressed(blob)
        }
    }

    pub fn content_hash(&self) -> Option<ContentHash> {
        self.hash[..].try_into().ok()
    }

    /// `None` if the contents do not have the stated hash, or inflate to more than `limit` bytes.
    pub fn unpack(&self, limit: usize) -> Option<Blob> {
        let blob = if self.is_deflated {
            Blob::new(decompress_to_vec_with_limit(&self.data, limit).ok()?)
        } else {
            Blob::new(&self.data[..])
        };
        (Some(blob.hash()) == self.content_hash()).then_some(blob)
    }
}

/// A [`Bundle`] without the contents of its files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    main: String,
    folders: BTreeSet<String>,
    mods: Vec<String>,
    files: BTreeMap<String, ContentHash>,
}

/// The changes from one [`Manifest`] to the next. The first is relative to an empty manifest.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ManifestDelta {
    #[prost(string, tag = 1)]
    main: String,
    #[prost(string, repeated, tag = 2)]
    folders: Vec<String>,
    #[prost(btree_map = "string, bytes", tag = 3)]
    changed: BTreeMap<String, Vec<u8>>,
    #[prost(string, repeated, tag = 4)]
    removed: Vec<String>,
    /// All of them, and not only those that changed.
    #[prost(string, repeated, tag = 5)]
    mods: Vec<String>,
}

impl Manifest {
    pub fn of(bundle: &Bundle) -> Self {
        let files = bundle.files.iter().map(|(name, blob)| (name.clone(), blob.hash())).collect();
        Self { main: bundle.main.clone(), folders: bundle.folders.clone(), mods: bundle.mods.clone(), files }
    }

    pub fn hashes(&self) -> BTreeSet<ContentHash> {
        self.files.values().copied().collect()
    }

    pub fn delta_from(&self, old: &Self) -> ManifestDelta {
        let changed = self.files.iter().filter(|&(name, hash)| old.files.get(name) != Some(hash));
        ManifestDelta {
            main: self.main.clone(),
            folders: self.folders.iter().cloned().collect(),
            mods: self.mods.clone(),
            changed: changed.map(|(name, &hash)| (name.clone(), hash_bytes(hash))).collect(),
            removed: old.files.keys().filter(|&name| !self.files.contains_key(name)).cloned().collect(),
        }
    }

    /// `None` if the delta has a malformed hash.
    pub fn apply_delta(mut self, delta: ManifestDelta) -> Option<Self> {
        for name in &delta.removed {
            self.files.remove(name);
        }
        for (name, hash) in delta.changed {
            self.files.insert(name, hash[..].try_into().ok()?);
        }
        Some(Self {
            main: delta.main,
            folders: delta.folders.into_iter().collect(),
            mods: delta.mods,
            files: self.files,
        })
    }

    /// `None` if one of its files is not among the `blobs`.
    pub fn to_bundle(&self, blobs: &BTreeMap<ContentHash, Blob>) -> Option<Bundle> {
        let files = self.files.iter().map(|(name, hash)| Some((name.clone(), blobs.get(hash)?.clone())));
        let files = files.collect::<Option<_>>()?;
        Some(Bundle {
            main: self.main.clone(),
            files,
            folders: self.folders.clone(),
            mods: self.mods.clone(),
            ..Bundle::default()
        })
    }
}
