//! The bit fields of a `mateline_id`, from high to low: an owner tag, a kind, a generation and a slot.

use mateline::base::Id;

use crate::types::*;

pub(super) const GENERATION_SHIFT: u32 = 22;
pub(super) const KIND_SHIFT: u32 = GENERATION_SHIFT + Id::<()>::MAX_GENERATIONS.ilog2();
pub(super) const OWNER_SHIFT: u32 = KIND_SHIFT + 4;
pub(super) const KIND_COUNT: usize = 1 << (OWNER_SHIFT - KIND_SHIFT);

/// Something that has ids. `item!` implements it.
pub trait Item {
    /// Its `MATELINE_KIND_*`.
    const KIND: mateline_kind;
}

/// Gives the ids of `$item` their `MATELINE_KIND_*`.
macro_rules! item {
    ($item:ty, $kind:expr) => {
        impl $crate::boundary::Item for $item {
            const KIND: $crate::types::mateline_kind = $kind;
        }
    };
}
pub(crate) use item;

pub(super) fn extract_bits(id: mateline_id, from: u32, to: u32) -> u32 {
    (id >> from) as u32 & ((1 << (to - from)) - 1)
}

/// The `MATELINE_KIND_*` that `id` claims.
pub fn kind_of(id: mateline_id) -> mateline_kind {
    extract_bits(id, KIND_SHIFT, OWNER_SHIFT)
}

pub(super) fn pack_without_owner<T: Item>(id: Id<T>) -> mateline_id {
    u64::from(T::KIND) << KIND_SHIFT | u64::from(id.generation()) << GENERATION_SHIFT | id.index() as u64
}
