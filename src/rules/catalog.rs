//! Named definitions. Files and replays use the names, and a running game uses dense indices.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;

use serde::{Deserialize, Serialize};

/// An index into a [`Catalog<T>`].
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T> {
    pub index: u8,
    #[serde(skip)]
    of: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    pub const fn new(index: u8) -> Self {
        Self { index, of: PhantomData }
    }
}

// The derived forms of these would need `T` to have each trait too.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.index)
    }
}

/// It is never empty, because the built-in rules fill it and a mod only adds to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Catalog<T> {
    names: Vec<String>,
    entries: Vec<T>,
}

impl<T> Catalog<T> {
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> + Clone {
        self.entries.iter().enumerate().map(|(index, entry)| (Id::new(index as u8), entry))
    }

    /// `name` must be in lower case.
    pub fn id_of(&self, name: &str) -> Option<Id<T>> {
        self.names.iter().position(|known| known == name).map(|index| Id::new(index as u8))
    }

    pub fn name_of(&self, id: Id<T>) -> &str {
        self.names.get(usize::from(id.index)).unwrap_or(&self.names[0])
    }
}

/// An unknown id gives the first entry. A guest meets such ids while a changed mod is on its way from the host.
impl<T> Index<Id<T>> for Catalog<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        self.entries.get(usize::from(id.index)).unwrap_or_else(|| &self.entries[0])
    }
}

/// Takes the ids of one list of names to those of another, after a reload or from a replay.
pub struct IdMap(Vec<Option<u8>>);

impl IdMap {
    pub fn new(old: &[String], new: &[String]) -> Self {
        let find = |name: &String| new.iter().position(|it| it == name).map(|index| index as u8);
        Self(old.iter().map(find).collect())
    }

    /// It has no names, so every id has gone.
    pub const EMPTY: Self = Self(Vec::new());

    pub fn between<T>(old: &Catalog<T>, new: &Catalog<T>) -> Self {
        Self::new(&old.names, &new.names)
    }

    /// `None` if its name has gone.
    pub fn index(&self, old: u8) -> Option<u8> {
        *self.0.get(usize::from(old))?
    }

    pub fn id<T>(&self, old: Id<T>) -> Option<Id<T>> {
        self.index(old.index).map(Id::new)
    }

    /// A pair whose name has gone is removed.
    pub fn renumber_keys<T, Value>(&self, pairs: &mut Vec<(Id<T>, Value)>) {
        pairs.retain_mut(|(key, _)| self.id(*key).map(|new| *key = new).is_some());
    }
}
