//! Writing the caller's memory. Each output is checked first and written later, so that an error changes nothing.

use std::mem::MaybeUninit;

use mateline::base::limits;

use super::error::{ApiError, ApiResult};
use super::input::{Versioned, checked, checked_array, struct_size};
use crate::types::MATELINE_BUFFER_TOO_SMALL;

/// An output for one value: `out(id, "id")?.write(value)`.
#[inline]
pub unsafe fn out<'a, T>(pointer: *mut T, what: &str) -> ApiResult<&'a mut MaybeUninit<T>> {
    Ok(&mut *checked(pointer, what)?.cast_mut().cast())
}

/// An output for one value, or `None` if `pointer` is null.
#[inline]
pub unsafe fn optional_out<'a, T>(pointer: *mut T, what: &str) -> ApiResult<Option<&'a mut MaybeUninit<T>>> {
    (!pointer.is_null()).then(|| out(pointer, what)).transpose()
}

/// An output for exactly `count` values, where the caller knows the count: one for each id that it passed, say.
#[inline]
pub unsafe fn out_slice<'a, T>(pointer: *mut T, count: usize, what: &str) -> ApiResult<&'a mut [MaybeUninit<T>]> {
    Ok(std::slice::from_raw_parts_mut(checked_array(pointer, count, what)?.cast_mut().cast(), count))
}

/// The caller's array of plain numbers, to read and to write.
#[inline]
pub unsafe fn slice_mut<'a, T: Copy>(pointer: *mut T, count: usize, what: &str) -> ApiResult<&'a mut [T]> {
    Ok(out_slice(pointer, count, what)?.assume_init_mut())
}

/// An output for a struct of any version.
pub struct OutStruct<T> {
    pointer: *mut T,
    size: usize,
}

/// An output for a struct whose `struct_size` the caller has set, or nowhere if `pointer` is null.
#[inline]
pub unsafe fn out_struct<T: Versioned>(pointer: *mut T, what: &str) -> ApiResult<OutStruct<T>> {
    let size = if pointer.is_null() { 0 } else { struct_size(pointer, what)? };
    Ok(OutStruct { pointer, size })
}

impl<T: Versioned> OutStruct<T> {
    /// Writes the fields that both sides know, but for `struct_size`, which stays the caller's.
    #[inline]
    pub unsafe fn write(self, value: T) {
        const SKIP: usize = size_of::<usize>();
        if let Some(count) = self.size.min(size_of::<T>()).checked_sub(SKIP) {
            (&raw const value)
                .cast::<u8>()
                .add(SKIP)
                .copy_to_nonoverlapping(self.pointer.cast::<u8>().add(SKIP), count);
        }
    }
}

/// The arguments `T *items, size_t capacity, size_t *count`, for a list whose length the caller does not know.
pub struct Buffer<'a, T> {
    output: Option<&'a mut [MaybeUninit<T>]>,
    count: Option<&'a mut MaybeUninit<usize>>,
    what: &'a str,
}

impl<'a, T> Buffer<'a, T> {
    /// With null `items` and no `capacity`, the caller asks only for the count.
    #[inline]
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize, what: &'a str) -> ApiResult<Self> {
        let output = (!items.is_null() || capacity > 0).then(|| out_slice(items, capacity, what)).transpose()?;
        Ok(Self { output, count: optional_out(count, "count")?, what })
    }

    /// Writes the count, and the `items` if they all fit.
    #[inline]
    pub fn fill(self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> ApiResult {
        let items = items.into_iter();
        self.fill_counted(items.len(), items)
    }

    /// As [`Self::fill`], for `count` items from an iterator that does not know its length.
    #[inline]
    pub fn fill_counted(self, count: usize, items: impl IntoIterator<Item = T>) -> ApiResult {
        if let Some(out) = self.count {
            out.write(count);
        }
        let Some(output) = self.output else { return Ok(()) };
        if output.len() < count {
            let message = format_args!("{} has room for {} items, and needs {count}", self.what, output.len());
            return Err(ApiError::new(MATELINE_BUFFER_TOO_SMALL, message));
        }
        for (slot, item) in output.iter_mut().zip(items) {
            slot.write(item);
        }
        Ok(())
    }
}

/// Copies a large input of `what`. A failed allocation is an error, where `collect` would abort.
pub fn try_collect<T>(what: &'static str, items: impl ExactSizeIterator<Item = T>) -> ApiResult<Vec<T>> {
    let mut list = limits::try_with_capacity(what, items.len())?;
    list.extend(items);
    Ok(list)
}
