//! Calls into the shared library, as a host makes them. The Rust crate supplies only its types.

use std::ffi::CStr;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use libloading::{Library, library_filename};
use mateline_capi::common::*;

/// Calls an exported function in the shared library: `c_raw!(mateline_sketch_free(sketch))`.
macro_rules! c_raw {
    (@any $argument:expr) => { _ };
    ($function:ident($($argument:expr),* $(,)?)) => {{
        static ADDRESS: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| $crate::harness::library::address(stringify!($function)));
        let like: unsafe extern "C" fn($(c_raw!(@any $argument)),*) -> _ = $function;
        // SAFETY: the library was built from the source that gives `like` its type. The workload keeps the header's rules.
        #[allow(clippy::macro_metavars_in_unsafe)]
        unsafe { $crate::harness::library::function(like, *ADDRESS)($($argument),*) }
    }};
}

/// As [`c_raw`], for a function that returns a status. Leave out its last argument, `error`.
macro_rules! c {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut error = std::ptr::null_mut();
        let status = c_raw!($function($($argument,)* &raw mut error));
        if status == 0 { anyhow::Ok(()) } else { $crate::harness::library::failure(error) }
    }};
}

/// An [`Owned`] handle. Leave out the last arguments, `result` and `error`:
/// `owned!(mateline_sketch_clone(sketch.0), mateline_sketch_free)?`.
macro_rules! owned {
    ($function:ident($($argument:expr),* $(,)?), $free:ident) => {{
        let mut handle = std::ptr::null_mut();
        c!($function($($argument,)* &raw mut handle))
            .map(|()| $crate::harness::Owned(handle, |handle| c_raw!($free(handle))))
    }};
}

/// A handle that frees itself. `.0` is the pointer.
pub struct Owned<T>(pub *mut T, pub fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        self.1(self.0);
    }
}

pub fn address(name: &str) -> usize {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        // SAFETY: it is our own library.
        unsafe { Library::new(super::built(library_filename("mateline"))) }.expect("the built library")
    });
    // SAFETY: only the address is taken.
    *unsafe { LIBRARY.get::<usize>(name.as_bytes()) }.expect("an exported function")
}

#[inline]
pub unsafe fn function<F: Copy>(_like: F, address: usize) -> F {
    // SAFETY: `F` is the type of the function at `address`.
    unsafe { std::mem::transmute_copy(&address) }
}

#[cold]
pub fn failure(error: *mut mateline_error) -> Result<()> {
    let message = c_raw!(mateline_error_message(error));
    // SAFETY: the message lives until the error is freed.
    let message = unsafe { CStr::from_ptr(message) }.to_owned();
    c_raw!(mateline_error_free(error));
    bail!("{}", message.to_string_lossy())
}
