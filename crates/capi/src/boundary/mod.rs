//! The guard that every call passes, and the checked ways to read and write the caller's memory.
//!
//! Each `unsafe` function here trusts only that a pointer, unless it is null, is valid for what the header says of it.

mod error;
mod float_state;
mod guard;
mod handle;
mod id_encoding;
mod ids;
mod input;
mod intern_pool;
mod output;
#[cfg(test)]
mod tests;

pub use std::ffi::{c_char, c_void};

pub use error::{ApiError, ApiResult, get_status};
pub use guard::{guard, guard_quietly};
pub use handle::{Handle, Opaque, change, clone, create, create_from, edit, free, view, view_with_pool};
pub use id_encoding::{Item, kind_of};
pub use ids::Ids;
pub use input::{
    Versioned, decode_enum, encode_enum, flagged, optional_struct, optional_text, read, read_struct, require_selector,
    slice, text,
};
pub use intern_pool::InternPool;
pub use output::{Buffer, OutStruct, optional_out, out, out_slice, out_struct, slice_mut, try_collect};

pub(crate) use self::{handle::handle, id_encoding::item, input::versioned};
pub use crate::types::*;
