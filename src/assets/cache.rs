//! The decode cache's storage: weak references, so that an entry lives only as long as something uses it.

use std::hash::{BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use indexmap::IndexMap;

/// A key may have several values. The lock is never held while one is made, so two threads may make the
/// same value, but neither waits for the other.
pub struct WeakCache<K, V>(Mutex<Entries<K, V>>);

struct Entries<K, V> {
    by_key: IndexMap<K, Vec<Weak<V>>, BuildHasherDefault<DefaultHasher>>,
    /// Dead keys are removed when there are this many keys, which keeps insertion amortised constant.
    prune_at: usize,
}

impl<K: Hash + Eq, V> WeakCache<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(Entries { by_key: IndexMap::with_hasher(BuildHasherDefault::new()), prune_at: 0 }))
    }

    fn lock(&self) -> MutexGuard<'_, Entries<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The values that are still alive, newest first.
    pub fn get(&self, key: &K) -> impl Iterator<Item = Arc<V>> + use<K, V> {
        let values = self.lock().by_key.get(key).cloned().unwrap_or_default();
        values.into_iter().rev().filter_map(|value| value.upgrade())
    }

    pub fn insert(&self, key: K, value: V) -> Arc<V> {
        let value = Arc::new(value);
        let is_alive = |value: &Weak<V>| value.strong_count() > 0;
        let mut entries = self.lock();
        if entries.by_key.len() >= entries.prune_at {
            entries.by_key.retain(|_, values| values.iter().any(is_alive));
            entries.prune_at = 2 * entries.by_key.len();
        }
        let values = entries.by_key.entry(key).or_default();
        values.retain(is_alive);
        values.push(Arc::downgrade(&value));
        value
    }

    pub fn get_or_insert_with(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.get(&key).next().unwrap_or_else(|| self.insert(key, make()))
    }
}

#[test]
fn dead_entries_do_not_accumulate() {
    let cache = WeakCache::new();
    let kept = cache.insert(0, "kept");
    for key in 1..1000 {
        cache.insert(key, "dropped");
        cache.insert(0, "dropped");
    }
    assert!(Arc::ptr_eq(&cache.get_or_insert_with(0, || "new"), &kept));
    assert!(cache.lock().by_key.values().flatten().count() < 10);
}
