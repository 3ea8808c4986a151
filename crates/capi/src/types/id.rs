//! Flags, ids and their kinds.

/// Zero is false, and any other value true. The library returns 0 or 1.
pub type mateline_bool = u32;

/// Identifies one item of a model, and the same item in the model's later clones. An id of the wrong kind, of a removed item
/// or of another model is rejected. Ids last as long as the process: to find an item after loading, use its name or tag.
pub type mateline_id = u64;
/// No item has this id.
pub const MATELINE_NO_ID: mateline_id = 0;

/// The kind of item that an id identifies.
pub type mateline_kind = u32;
/// Not an id.
pub const MATELINE_KIND_NONE: mateline_kind = 0;
/// A point or a curve of a sketch.
pub const MATELINE_KIND_ENTITY: mateline_kind = 1;
/// A constraint of a sketch.
pub const MATELINE_KIND_CONSTRAINT: mateline_kind = 2;
/// A part of an assembly.
pub const MATELINE_KIND_PART: mateline_kind = 3;
/// An instance in an assembly.
pub const MATELINE_KIND_INSTANCE: mateline_kind = 4;
/// A joint of an assembly.
pub const MATELINE_KIND_JOINT: mateline_kind = 5;
/// A mate of an assembly.
pub const MATELINE_KIND_MATE: mateline_kind = 6;
/// A relation of an assembly.
pub const MATELINE_KIND_RELATION: mateline_kind = 7;

/// Selects a list of a diagnosis.
pub type mateline_finding = u32;
/// The conflicts: an irreducible infeasible subset of the items for each, each followed by `MATELINE_NO_ID`.
pub const MATELINE_FINDING_CONFLICTS: mateline_finding = 0;
/// The redundant items: those whose equations follow from earlier ones, wholly or in part.
pub const MATELINE_FINDING_REDUNDANT: mateline_finding = 1;
/// The fully constrained entities of a sketch, without the origin.
pub const MATELINE_FINDING_DETERMINED: mateline_finding = 2;
/// The instances of each ungrounded component of an assembly, each component followed by `MATELINE_NO_ID`.
pub const MATELINE_FINDING_UNANCHORED: mateline_finding = 3;

/// Flattens `sets` into one list, in which each set is terminated by `MATELINE_NO_ID`.
pub(crate) fn flatten_sets<T>(sets: Vec<Vec<T>>, pack: impl Fn(T) -> mateline_id) -> Vec<mateline_id> {
    sets.into_iter().flat_map(|set| set.into_iter().map(&pack).chain([MATELINE_NO_ID])).collect()
}

/// Returns the noun for `kind` in a message.
pub(crate) fn get_kind_noun(kind: mateline_kind) -> Option<&'static str> {
    let nouns = ["an entity", "a constraint", "a part", "an instance", "a joint", "a mate", "a relation"];
    nouns.get(kind.checked_sub(1)? as usize).copied()
}
