//! Names as people type them into a file: in any letter case.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Each key keeps its place in the file, for a message to name.
pub fn lower_keys(table: &mut DeTable) {
    for (key, mut value) in std::mem::take(table) {
        if let DeValue::Table(inner) = value.get_mut() {
            lower_keys(inner);
        }
        table.insert(Spanned::new(key.span(), key.get_ref().to_lowercase().into()), value);
    }
}

pub fn variant_named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(Name(name.trim())).ok()
}

/// Other crates' enums list their variants only to a deserialiser.
struct Name<'a>(&'a str);

impl<'de> Deserializer<'de> for Name<'_> {
    type Error = Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(self.0));
        visitor.visit_enum(variant.unwrap_or(&self.0).into_deserializer())
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("not an enum"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
