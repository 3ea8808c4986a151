//! Conversion between a model's ids and the caller's, which also hold an owner tag.
//!
//! The owner tag identifies the handle in which the item was added. A clone keeps its items' tags and takes a new one for
//! later items, so after an undo the id of an undone item is invalid.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use mateline::base::Id;

use super::error::{ApiError, ApiResult};
use super::id_encoding::{
    GENERATION_SHIFT, Item, KIND_COUNT, KIND_SHIFT, OWNER_SHIFT, extract_bits, kind_of, pack_without_owner,
};
use super::input::slice;
use crate::types::*;

/// The owner tags of one handle's items.
#[derive(Clone)]
pub struct Ids {
    /// The tag of the items that the model had when it was created.
    first: u32,
    /// The tag of the items that are added through this handle.
    own: u32,
    by_kind_and_slot: [Vec<u32>; KIND_COUNT],
}

fn next_owner_tag() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Relaxed) % ((1 << (u64::BITS - OWNER_SHIFT)) - 1) + 1
}

impl Ids {
    /// Creates the tags of a new, unrelated model.
    pub fn fresh() -> Self {
        let owner_tag = next_owner_tag();
        Self { first: owner_tag, own: owner_tag, by_kind_and_slot: Default::default() }
    }

    /// Creates the tags of a clone of the model, or of a handle derived from it.
    pub fn fork(&self) -> Self {
        Self { own: next_owner_tag(), ..self.clone() }
    }

    /// Records the owner of an item that was just added, and returns its id.
    pub fn register<T: Item>(&mut self, id: Id<T>) -> mateline_id {
        if self.own != self.first {
            let owner_tags = &mut self.by_kind_and_slot[T::KIND as usize];
            owner_tags.resize(owner_tags.len().max(id.index() + 1), self.first);
            owner_tags[id.index()] = self.own;
        }
        self.pack(id)
    }

    /// As [`Self::register`], and writes the id if the caller gave an output.
    pub fn register_and_write<T: Item>(
        &mut self,
        output: Option<&mut MaybeUninit<mateline_id>>,
        id: Id<T>,
    ) -> ApiResult {
        let id = self.register(id);
        output.map(|output| output.write(id));
        Ok(())
    }

    /// Returns the C id of an existing item.
    #[inline]
    pub fn pack<T: Item>(&self, id: Id<T>) -> mateline_id {
        self.add_owner_tag(pack_without_owner(id))
    }

    /// Rejects an id of another kind or handle. The model checks whether the item still exists.
    #[inline]
    pub fn unpack<T: Item>(&self, id: mateline_id) -> ApiResult<Id<T>> {
        if kind_of(id) != T::KIND || id >> OWNER_SHIFT != self.owner_tag(id) {
            return Err(invalid_id_error(id, T::KIND));
        }
        Ok(Id::from_parts(extract_bits(id, 0, GENERATION_SHIFT), extract_bits(id, GENERATION_SHIFT, KIND_SHIFT)))
    }

    /// As [`Self::unpack`], for the caller's list.
    pub unsafe fn unpack_all<T: Item, List: FromIterator<Id<T>>>(
        &self,
        ids: *const mateline_id,
        count: usize,
        what: &str,
    ) -> ApiResult<List> {
        slice(ids, count, what)?.iter().map(|&id| self.unpack(id)).collect()
    }

    /// As [`Self::unpack`], where `MATELINE_NO_ID` is allowed.
    pub fn unpack_optional<T: Item>(&self, id: mateline_id) -> ApiResult<Option<Id<T>>> {
        (id != MATELINE_NO_ID).then(|| self.unpack(id)).transpose()
    }

    /// Adds the owner tags to the offending ids of `error`.
    #[cold]
    pub(super) fn tag_error(&self, error: ApiError) -> ApiError {
        error.map_ids(|id| self.add_owner_tag(id))
    }

    /// Adds the owner tag to `id`, unless it has one or is not an id.
    #[inline]
    fn add_owner_tag(&self, id: mateline_id) -> mateline_id {
        if id >> OWNER_SHIFT == 0 && kind_of(id) != MATELINE_KIND_NONE {
            id | self.owner_tag(id) << OWNER_SHIFT
        } else {
            id
        }
    }

    #[inline]
    fn owner_tag(&self, id: mateline_id) -> u64 {
        let owner_tags = &self.by_kind_and_slot[kind_of(id) as usize];
        u64::from(*owner_tags.get(extract_bits(id, 0, GENERATION_SHIFT) as usize).unwrap_or(&self.first))
    }
}

#[cold]
fn invalid_id_error(id: mateline_id, expected: mateline_kind) -> ApiError {
    let message = match (get_kind_noun(kind_of(id)), get_kind_noun(expected).unwrap_or("an item")) {
        (None, expected) if id == MATELINE_NO_ID => format!("the id of {expected} is missing: it is MATELINE_NO_ID"),
        (None, expected) => format!("{id:#x} is not the id of {expected}"),
        (Some(found), expected) if found != expected => format!("{id:#x} is the id of {found}, not of {expected}"),
        (Some(found), _) => format!("{id:#x} is the id of {found} that is not in this model"),
    };
    ApiError::new(MATELINE_UNKNOWN_ID, message).at_raw(id)
}
