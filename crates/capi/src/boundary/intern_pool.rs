//! Strings and arrays that the caller may read until their handle is freed.

use std::collections::BTreeSet;
use std::ffi::c_char;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use bytemuck::NoUninit;

/// Interned buffers. Equal contents are stored once, so reading an item repeatedly takes no more memory.
#[derive(Default)]
pub struct InternPool(Mutex<BTreeSet<Vec<u64>>>);

impl InternPool {
    /// Returns a zero-terminated copy of `items`, or null if there are none.
    pub fn array<T: NoUninit>(&self, items: &[T]) -> *const T {
        if items.is_empty() { ptr::null() } else { self.intern(items) }
    }

    /// Returns a C string, or null for `None`.
    pub fn text(&self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.intern(text.as_bytes()).cast())
    }

    fn intern<T: NoUninit>(&self, items: &[T]) -> *const T {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let mut words = vec![0_u64; bytes.len() / size_of::<u64>() + 1];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        let mut buffers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let address = buffers.get(&words).unwrap_or(&words).as_ptr();
        buffers.insert(words);
        address.cast()
    }
}
