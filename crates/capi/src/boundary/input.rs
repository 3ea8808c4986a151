//! Reading the caller's memory. `what` is the argument's name in the header.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use super::error::{ApiError, ApiResult};
use crate::types::{MATELINE_UNSUPPORTED, mateline_bool};

/// No version of any struct will be larger, so a `struct_size` above this was never set.
const MAX_STRUCT_SIZE: usize = 4096;

/// A struct that starts with `struct_size: usize`, and to which later versions may append fields.
///
/// # Safety
/// It is `repr(C)`, and any bits are valid for each field: no `bool`, enum or reference.
pub unsafe trait Versioned: Sized {}

/// Marks structs as [`Versioned`].
macro_rules! versioned {
    ($($name:ty),+ $(,)?) => {$(
        // SAFETY: the header shows only `repr(C)` structs, and `cargo xtask header` rejects a `bool` in one.
        unsafe impl $crate::boundary::Versioned for $name {}
        const _: () = assert!(std::mem::offset_of!($name, struct_size) == 0);
    )+};
}
pub(crate) use versioned;

#[inline]
pub(super) fn checked<T>(pointer: *const T, what: &str) -> ApiResult<*const T> {
    if pointer.is_null() || !pointer.is_aligned() { Err(bad_pointer(pointer.is_null(), what)) } else { Ok(pointer) }
}

#[cold]
fn bad_pointer(null: bool, what: &str) -> ApiError {
    ApiError::invalid(format_args!("{what} is {}", if null { "null" } else { "misaligned" }))
}

#[inline]
pub(super) fn checked_array<T>(pointer: *const T, count: usize, what: &str) -> ApiResult<*const T> {
    match count {
        0 => Ok(std::ptr::dangling()),
        _ if count > (1 << 40) / size_of::<T>() => {
            Err(ApiError::invalid(format_args!("{what} cannot hold {count} items")))
        }
        _ => checked(pointer, what),
    }
}

/// One value. For an array of fixed length, cast the pointer: `read(at.cast::<[f64; 3]>(), "at")`.
#[inline]
pub unsafe fn read<T: Copy>(pointer: *const T, what: &str) -> ApiResult<T> {
    Ok(*checked(pointer, what)?)
}

/// `count` values. The pointer may be null when there are none.
#[inline]
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, what: &str) -> ApiResult<&'a [T]> {
    Ok(std::slice::from_raw_parts(checked_array(pointer, count, what)?, count))
}

/// A UTF-8 string.
pub unsafe fn text<'a>(pointer: *const c_char, what: &str) -> ApiResult<&'a str> {
    CStr::from_ptr(checked(pointer, what)?).to_str().map_err(|_| ApiError::invalid(format_args!("{what} is not UTF-8")))
}

/// A UTF-8 string, or null.
pub unsafe fn optional_text<'a>(pointer: *const c_char, what: &str) -> ApiResult<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(pointer, what)).transpose()
}

#[inline]
pub(super) unsafe fn struct_size<T: Versioned>(pointer: *const T, what: &str) -> ApiResult<usize> {
    let size = *checked(pointer, what)?.cast::<usize>();
    if size == 0 || size > MAX_STRUCT_SIZE || !size.is_multiple_of(align_of::<T>()) {
        return Err(ApiError::invalid(format_args!(
            "{what}->struct_size is {size}; start the struct from MATELINE_INIT"
        )));
    }
    Ok(size)
}

/// A struct of any version. Fields that an older caller lacks are zero; those that only a newer one has must be.
#[inline]
pub unsafe fn read_struct<T: Versioned>(pointer: *const T, what: &str) -> ApiResult<T> {
    let size = struct_size(pointer, what)?;
    if size == size_of::<T>() {
        return Ok(pointer.read());
    }
    let (bytes, known) = (pointer.cast::<u8>(), size.min(size_of::<T>()));
    if std::slice::from_raw_parts(bytes.add(known), size - known).iter().any(|&byte| byte != 0) {
        return Err(ApiError::new(
            MATELINE_UNSUPPORTED,
            format_args!("{what} sets a field that is newer than this library"),
        ));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    bytes.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known);
    Ok(value.assume_init())
}

/// As [`read_struct`], where null asks for the defaults.
#[inline]
pub unsafe fn optional_struct<T: Versioned>(pointer: *const T, what: &str) -> ApiResult<T> {
    if pointer.is_null() { Ok(std::mem::zeroed()) } else { read_struct(pointer, what) }
}

/// Returns `field` if `flag` is set. A field that is set without its flag is an error, not ignored.
pub fn flagged<T: Default + PartialEq>(flag: mateline_bool, field: T, name: &str) -> ApiResult<Option<T>> {
    if flag == 0 && field != T::default() {
        return Err(ApiError::invalid(format_args!("{name} is set without its flag; set that too, or leave it zero")));
    }
    Ok((flag != 0).then_some(field))
}

/// Rejects `fields` that are set while the `selector` that enables them has its default value.
pub fn require_selector(are_set: bool, fields: &str, selector: &str) -> ApiResult {
    if are_set { Err(ApiError::invalid(format_args!("to give {fields}, set {selector} too"))) } else { Ok(()) }
}

/// Returns the Rust value of an enum's `constant`, from a `table` of all pairs.
#[inline]
pub fn decode_enum<T: Copy>(constant: u32, table: &[(u32, T)], what: &str) -> ApiResult<T> {
    let row = table.iter().find(|row| row.0 == constant);
    row.map(|row| row.1).ok_or_else(|| ApiError::invalid(format_args!("{constant} is not a value of {what}")))
}

/// The inverse of [`decode_enum`].
pub fn encode_enum<T: PartialEq>(meaning: T, table: &[(u32, T)]) -> u32 {
    table.iter().find(|row| row.1 == meaning).expect("a complete table").0
}
