//! Serde building blocks that all kinds of document share.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

// A JSON object with user-defined keys. It preserves their order, and rejects duplicates. (A doc comment would be
// copied into the schema.)
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent, bound(deserialize = "K: Deserialize<'de>, V: Deserialize<'de>"))]
#[schemars(inline)]
pub struct UniqueKeyMap<K: Hash + Eq, V>(
    #[serde(deserialize_with = "serde_with::rust::maps_duplicate_key_is_error::deserialize")]
    #[schemars(with = "BTreeMap<K, V>")]
    pub IndexMap<K, V>,
);

impl<K: Hash + Eq, V> Default for UniqueKeyMap<K, V> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for UniqueKeyMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

/// A reference by name, or an inline value.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum NameOr<T> {
    Name(String),
    Given(T),
}

/// A derived untagged implementation would discard the error from inside `T`.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for NameOrVisitor<T> {
            type Value = NameOr<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name, a list or an object")
            }

            fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
                Ok(NameOr::Name(name.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(list)).map(NameOr::Given)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(NameOr::Given)
            }
        }
        deserializer.deserialize_any(NameOrVisitor(PhantomData))
    }
}

/// Declares a struct of a document. Unknown keys are rejected, and optional keys are omitted when they have their
/// default value. The `@required` keys come first.
macro_rules! document_struct {
    ($(#[$attribute:meta])* struct $name:ident as $title:literal {
        $(@required { $($(#[$required_attribute:meta])* $required:ident: $required_type:ty,)* })?
        $($(#[doc = $doc:literal])* $optional:ident: $optional_type:ty,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        #[schemars(rename = $title)]
        pub struct $name {
            $($($(#[$required_attribute])* pub $required: $required_type,)*)?
            $($(#[doc = $doc])* #[serde(default, skip_serializing_if = "crate::document::serde_helpers::is_default")] pub $optional: $optional_type,)*
        }
    };
}

pub(crate) use document_struct;

/// The predicate for `#[serde(default, skip_serializing_if = "is_default")]`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Returns a name such as `joint3` for an unnamed item, with underscores appended while `is_taken` is true.
pub fn generate_unique_name(noun: &str, index: usize, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = format!("{noun}{index}");
    while is_taken(&name) {
        name.push('_');
    }
    name
}
