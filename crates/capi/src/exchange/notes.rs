//! The `notes` output of loading and saving.

use std::ptr;

use crate::prelude::*;

/// The output argument `mateline_bytes **notes`.
pub(super) struct Notes<'a>(Option<&'a mut *mut mateline_bytes>);

impl Notes<'_> {
    pub unsafe fn new(notes: *mut *mut mateline_bytes) -> ApiResult<Self> {
        Ok(Self(optional_out(notes, "notes")?.map(|notes| notes.write(ptr::null_mut()))))
    }

    pub fn put(self, notes: &[String]) -> ApiResult {
        let text = || notes.iter().map(|note| note.replace('\n', " ") + "\n").collect::<String>();
        self.0.map_or(Ok(()), |output| Sink::Memory(output).put(text()))
    }
}
