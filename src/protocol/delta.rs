//! Delta compression of entity lists. Each field becomes its difference from the same field of a baseline
//! entity. An unchanged field is then zero, which Protocol Buffers leave out.

use std::collections::VecDeque;
use std::hash::Hash;

use indexmap::IndexMap;

/// A message whose fields are all integers. Declare one with [`entity!`].
pub trait Entity: Copy + Default {
    /// Fields that stay the same over an entity's life. A wrong match costs bytes, never correctness.
    fn key(&self) -> impl Hash + Eq + use<Self>;

    /// In a delta, the index of the baseline entity, relative to the one after the last that was matched.
    fn baseline_offset(&self) -> i32;

    /// Applies `operation` to each pair of fields.
    fn combine(&self, other: &Self, operation: fn(i32, i32) -> i32, baseline_offset: i32) -> Self;
}

/// Declares an [`Entity`] from its key and its `field = tag` pairs. A part of the key is a field or a method call.
/// Tag 1 is reserved.
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident, key($($key:ident $(($($argument:tt)*))?),*) {
        $($(#[$field_doc:meta])* $field:ident = $tag:tt,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, prost::Message)]
        pub struct $name {
            #[prost(sint32, tag = 1)]
            pub baseline_offset: i32,
            $($(#[$field_doc])* #[prost(sint32, tag = $tag)] pub $field: i32,)+
        }

        impl Entity for $name {
            fn key(&self) -> impl std::hash::Hash + Eq + use<> {
                [$(self.$key $(($($argument)*))?),*] as [i32; _]
            }

            fn baseline_offset(&self) -> i32 {
                self.baseline_offset
            }

            fn combine(&self, other: &Self, operation: fn(i32, i32) -> i32, baseline_offset: i32) -> Self {
                Self { baseline_offset, $($field: operation(self.$field, other.$field),)+ }
            }
        }
    };
}
pub(super) use entity;

/// An entity with no match points past the end of the baseline, and so is written in full.
pub fn encode<E: Entity>(entities: &[E], baseline: &[E]) -> Vec<E> {
    let mut unmatched = IndexMap::<_, VecDeque<usize>>::new();
    for (index, entity) in baseline.iter().enumerate() {
        unmatched.entry(entity.key()).or_default().push_back(index);
    }
    let mut next = 0;
    let deltas = entities.iter().map(|entity| {
        let index = unmatched.get_mut(&entity.key()).and_then(VecDeque::pop_front);
        let offset = index.unwrap_or(baseline.len()) as i32 - next as i32;
        next = index.map_or(next, |index| index + 1);
        entity.combine(&index.map_or_else(E::default, |index| baseline[index]), i32::wrapping_sub, offset)
    });
    deltas.collect()
}

pub fn decode<E: Entity>(deltas: &[E], baseline: &[E]) -> Vec<E> {
    let mut next = 0_usize;
    let entities = deltas.iter().map(|delta| {
        let index = next.checked_add_signed(delta.baseline_offset() as isize);
        let index = index.filter(|&index| index < baseline.len());
        next = index.map_or(next, |index| index + 1);
        delta.combine(&index.map_or_else(E::default, |index| baseline[index]), i32::wrapping_add, 0)
    });
    entities.collect()
}
