//! Statuses.

use std::ffi::CString;

use super::id::mateline_id;

/// How a call ended. A conflict, a target out of reach and a clash are answers, and come with `MATELINE_OK`.
pub type mateline_status = u32;
/// The call succeeded.
pub const MATELINE_OK: mateline_status = 0;
/// A null pointer, a number that is not finite, an unknown enum value, or an invalid edit.
pub const MATELINE_INVALID_ARGUMENT: mateline_status = 1;
/// An id that is of another kind, of another model, or of a removed item; or a name that no item has.
pub const MATELINE_UNKNOWN_ID: mateline_status = 2;
/// The buffer is untouched, and `*count` is the capacity that it needs. A call that solves first has done so.
pub const MATELINE_BUFFER_TOO_SMALL: mateline_status = 3;
/// A size or a coordinate is past the library's limits.
pub const MATELINE_LIMIT: mateline_status = 4;
/// The call was cancelled through its token.
pub const MATELINE_CANCELLED: mateline_status = 5;
/// A file could not be read or written, or is not what its format demands.
pub const MATELINE_BAD_FILE: mateline_status = 6;
/// The library lacks the feature, or is older than a field that you set.
pub const MATELINE_UNSUPPORTED: mateline_status = 7;
/// Memory for a large input or result could not be allocated.
pub const MATELINE_OUT_OF_MEMORY: mateline_status = 8;
/// Another call is changing the handle: for example, the call whose callback is running.
pub const MATELINE_BUSY: mateline_status = 9;
/// An internal error in Mateline. A handle that the call was changing is now poisoned.
pub const MATELINE_INTERNAL: mateline_status = 10;
/// An earlier call on the handle returned `MATELINE_INTERNAL`. The handle can only be freed.
pub const MATELINE_POISONED: mateline_status = 11;

/// The details of a failure. Free it with `mateline_error_free`.
pub struct mateline_error {
    pub(crate) status: mateline_status,
    pub(crate) message: CString,
    pub(crate) ids: Vec<mateline_id>,
}

impl mateline_error {
    pub(crate) fn new(status: mateline_status, message: &str, ids: Vec<mateline_id>) -> Self {
        Self { status, message: CString::new(message.replace('\0', "\\0")).unwrap_or_default(), ids }
    }
}
