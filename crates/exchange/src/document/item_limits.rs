//! Checks a document's item counts against the limits before memory is allocated for the items.

use mateline_base::ValueError;
use mateline_base::limits::{self, MAX_ASSEMBLY_ITEMS, MAX_SKETCH_ITEMS, MAX_STEPS};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A document of at most this size is too short to exceed any item limit.
pub(super) const MAX_UNCHECKED_BYTES: usize = 4 * MAX_ASSEMBLY_ITEMS;

/// Deserialises successfully from any document whose lists are within their limits, and stores nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
#[allow(dead_code, reason = "deserialising the fields is the check")]
pub(super) struct ItemCountCheck {
    entities: BoundedList<MAX_SKETCH_ITEMS>,
    constraints: BoundedList<MAX_SKETCH_ITEMS>,
    steps: BoundedList<MAX_STEPS>,
    rows: AssemblyItems,
    parts: AssemblyItems,
    instances: AssemblyItems,
    joints: AssemblyItems,
    mates: AssemblyItems,
    relations: AssemblyItems,
    assemblies: Vec<Subassembly>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
#[allow(dead_code, reason = "deserialising the fields is the check")]
struct Subassembly {
    instances: AssemblyItems,
    joints: AssemblyItems,
    mates: AssemblyItems,
    relations: AssemblyItems,
}

type AssemblyItems = BoundedList<MAX_ASSEMBLY_ITEMS>;

#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<IgnoredAny>")]
struct BoundedList<const LIMIT: usize>;

impl<const LIMIT: usize> TryFrom<Vec<IgnoredAny>> for BoundedList<LIMIT> {
    type Error = ValueError;

    fn try_from(items: Vec<IgnoredAny>) -> Result<Self, ValueError> {
        limits::check_count("items", items.len(), LIMIT).map(|()| Self)
    }
}

/// The size of an assembly after its sub-assemblies are expanded, which can be exponential in the document's size.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExpandedSize {
    /// The numbers of instances, joints, mates and relations.
    pub counts: [usize; 4],
    /// The total length of the ids, each prefixed with those of its ancestor instances.
    pub id_bytes: usize,
}

impl ExpandedSize {
    /// Adds a copy of `other` under an instance whose id has `prefix_bytes` bytes.
    pub fn add(&mut self, other: &Self, prefix_bytes: usize) {
        for (count, added) in self.counts.iter_mut().zip(other.counts) {
            *count = count.saturating_add(added);
        }
        let total_prefix_bytes = other.counts.iter().sum::<usize>().saturating_mul(prefix_bytes);
        self.id_bytes = self.id_bytes.saturating_add(other.id_bytes).saturating_add(total_prefix_bytes);
    }

    /// Fails if the size exceeds the combined limits of `assembly_count` assemblies.
    pub fn check(&self, assembly_count: usize) -> Result<(), ValueError> {
        for (plural, count) in ["instances", "joints", "mates", "relations"].into_iter().zip(self.counts) {
            limits::check_count(plural, count, assembly_count * MAX_ASSEMBLY_ITEMS)?;
        }
        limits::check_count("bytes of ids", self.id_bytes, limits::MAX_FILE_BYTES)
    }
}
