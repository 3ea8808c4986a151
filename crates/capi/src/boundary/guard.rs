//! The guard around every exported function: it sets the default floating-point state, catches panics silently, and
//! returns errors to the caller.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{ptr, thread};

use super::error::{ApiError, ApiResult};
use super::float_state::in_default_state;
use crate::types::*;

thread_local! {
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Runs the body of an exported function that is on no handle.
#[inline]
pub unsafe fn guard(error: *mut *mut mateline_error, body: impl FnOnce() -> ApiResult) -> mateline_status {
    match catch(body).unwrap_or_else(Err) {
        Ok(()) => {
            if !error.is_null() {
                error.write(ptr::null_mut());
            }
            MATELINE_OK
        }
        Err(failure) => failure.report(error),
    }
}

/// Runs the body of an exported function that returns no status.
pub fn guard_quietly(body: impl FnOnce()) {
    let _ = catch(body);
}

/// Returns the result of `body`, or the error for its panic.
#[inline]
fn catch<T>(body: impl FnOnce() -> T) -> ApiResult<T> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(install_silent_panic_hook);
    let (mut body, mut result) = (Some(body), None);
    IS_IN_CALL.with(|inside| {
        let outer = inside.replace(true);
        in_default_state(&mut || result = body.take().map(|body| panic::catch_unwind(AssertUnwindSafe(body))));
        inside.set(outer);
    });
    result.expect("the body ran").map_err(panic_error)
}

/// A Rust host that links the static library shares the panic hook, which must still report the host's own panics.
fn install_silent_panic_hook() {
    let host_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_IN_CALL.get() && thread::current().name() != Some(mateline::base::WORKER_THREAD_NAME) {
            host_hook(info);
        }
    }));
}

#[cold]
fn panic_error(payload: Box<dyn Any + Send>) -> ApiError {
    let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref::<&str>().copied());
    ApiError::new(MATELINE_INTERNAL, format_args!("internal error in Mateline: {}", text.unwrap_or("no details")))
}
