//! Resources that are built again when what they depend on changes, and deferred deletion of the old ones.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

/// Keeps resources alive until the GPU has finished with them.
#[derive(Default)]
pub struct DeletionQueue(Vec<Box<dyn Any>>);

impl DeletionQueue {
    pub fn push(&mut self, resource: impl Any) {
        self.0.push(Box::new(resource));
    }

    pub fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}

/// Tells one build of a resource from every other. It serves as the key of what depends on that resource.
#[derive(Clone, Copy, PartialEq)]
pub struct Version(u64);

impl Version {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A value, with the key that it was built for. It must be refreshed before it is first read.
pub struct Cached<K, V>(Option<(K, V, Version)>);

impl<K, V> Default for Cached<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V: Any> Cached<K, V> {
    /// Builds the value if the key has changed. The old one lives through the build, so parts can be shared.
    pub fn refresh(
        &mut self,
        key: K,
        retired: &mut DeletionQueue,
        build: impl FnOnce() -> Result<V>,
    ) -> Result<Version> {
        if let Some((.., version)) = self.0.as_ref().filter(|(built_for, ..)| *built_for == key) {
            return Ok(*version);
        }
        let version = Version::unique();
        retired.push(self.0.replace((key, build()?, version)).map(|(_, old, _)| old));
        Ok(version)
    }
}

impl<K, V> std::ops::Deref for Cached<K, V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.0.as_ref().expect("it has been refreshed").1
    }
}
