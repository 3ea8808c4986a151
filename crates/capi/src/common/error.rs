//! The error that the caller owns.

use std::ptr;

use crate::boundary::*;

/// The status that the call returned; `MATELINE_OK` for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_error_status(error: *const mateline_error) -> mateline_status {
    error.as_ref().map_or(MATELINE_OK, |error| error.status)
}

/// An English sentence that names the item and the cause; "" for null. It lives as long as `error`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_error_message(error: *const mateline_error) -> *const c_char {
    error.as_ref().map_or(c"", |error| &error.message).as_ptr()
}

/// The `*count` items that caused the error, which may be none. The list lives as long as `error`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_error_ids(error: *const mateline_error, count: *mut usize) -> *const mateline_id {
    let ids = error.as_ref().map_or(&[][..], |error| &error.ids);
    if let Ok(count) = out(count, "count") {
        count.write(ids.len());
    }
    if ids.is_empty() { ptr::null() } else { ids.as_ptr() }
}

/// Frees an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_error_free(error: *mut mateline_error) {
    free(error);
}
