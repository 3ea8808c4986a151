//! What all reports share.

use mateline_assembly::{Assembly, ItemId};
use serde::Serialize;
use serde_with::{Map, Same, SerializeAs};

use crate::document::assembly::item_name;

/// One result, which serialises to a JSON object.
pub trait Report: Serialize {
    /// Returns false for a negative answer: a conflict, an unreachable target or a clash.
    fn is_success(&self) -> bool;
}

/// `(name, value)` pairs that serialise, in order, as a JSON object.
#[derive(Clone, Debug)]
pub struct NamedValues<V, K = String>(pub Vec<(K, V)>);

impl<V, K> NamedValues<V, K> {
    /// Returns whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the pairs.
    pub fn iter(&self) -> impl Iterator<Item = &(K, V)> {
        self.0.iter()
    }
}

impl<V: Serialize, K: Serialize> Serialize for NamedValues<V, K> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Map::<Same, Same>::serialize_as(&self.0, serializer)
    }
}

impl<V, K> FromIterator<(K, V)> for NamedValues<V, K> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

pub(super) fn list_item_names<Id: Into<ItemId> + Copy>(assembly: &Assembly, ids: &[Id]) -> Vec<String> {
    ids.iter().map(|&id| item_name(assembly, id).into()).collect()
}
