//! File contents, identified by their content hash.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// The BLAKE3 hash of a file's bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentHash([u8; 32]);

impl From<[u8; 32]> for ContentHash {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl From<ContentHash> for [u8; 32] {
    fn from(hash: ContentHash) -> Self {
        hash.0
    }
}

impl TryFrom<&[u8]> for ContentHash {
    type Error = std::array::TryFromSliceError;

    fn try_from(bytes: &[u8]) -> Result<Self, Self::Error> {
        bytes.try_into().map(Self)
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", blake3::Hash::from_bytes(self.0))
    }
}

/// Shared bytes with their hash, which is computed once. Clones and comparisons take constant time.
#[derive(Clone)]
pub struct Blob {
    bytes: Arc<[u8]>,
    hash: ContentHash,
}

impl Blob {
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { hash: ContentHash(blake3::hash(&bytes).into()), bytes }
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }
}

impl From<Blob> for Arc<[u8]> {
    fn from(blob: Blob) -> Self {
        blob.bytes
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Eq for Blob {}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes, {:?}", self.len(), self.hash)
    }
}

#[test]
fn a_blob_is_identified_by_the_blake3_hash_of_its_bytes() {
    let empty = Blob::new([]).hash();
    assert_eq!(format!("{empty:?}"), "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
    let bytes = <[u8; 32]>::from(empty);
    assert_eq!(ContentHash::try_from(&bytes[..]).ok(), Some(empty));
    assert!(ContentHash::try_from(&bytes[1..]).is_err());
    assert!(Blob::new(*b"a") == Blob::new(*b"a") && Blob::new(*b"a") != Blob::new(*b"b"));
}
