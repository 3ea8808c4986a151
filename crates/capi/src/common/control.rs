//! Cancellation, progress and threads.

use mateline::base::{Cancel, Control};

use crate::boundary::*;

/// A cancellation token. Any thread may use it at any time, and it must outlive the calls that were given it.
pub struct mateline_cancel(Handle<Cancel>);
handle!(mateline_cancel, Cancel);

/// Receives the fraction of a call that is `done`, from 0 to 1. It runs on the calling thread, in the default floating-point
/// state, and must neither throw nor change the handles of that call.
pub type mateline_progress = Option<unsafe extern "C" fn(user: *mut c_void, done: f64)>;

/// How a long call runs. Null means single-threaded, without progress reports or cancellation.
#[repr(C)]
#[derive(Default)]
pub struct mateline_control {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Once this token is cancelled, the call returns `MATELINE_CANCELLED`. May be null.
    pub cancel: *const mateline_cancel,
    /// May be null.
    pub progress: mateline_progress,
    /// Passed to `progress`.
    pub user: *mut c_void,
    /// The maximum thread count, including the calling thread; 0 means 1. The result does not depend on it, and no
    /// thread outlives the call.
    pub threads: usize,
}
versioned!(mateline_control);

/// Runs `body` with the caller's `control`, which may be null.
#[inline]
pub unsafe fn controlled<T, E: Into<ApiError>>(
    control: *const mateline_control,
    body: impl FnOnce(&Control) -> Result<T, E>,
) -> ApiResult<T> {
    let mateline_control { cancel, progress, user, threads, .. } = optional_struct(control, "control")?;
    let cancel = Opaque::get_optional(cancel)?;
    let progress = progress.map(|progress| move |done: f64| progress(user, done));
    body(&Control { cancel, progress: progress.as_ref().map(|progress| progress as _), threads }).map_err(Into::into)
}

/// Creates a token that is not cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_cancel_new(
    result: *mut *mut mateline_cancel,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || Ok(Cancel::default()))
}

/// Requests cancellation of every call that was given the token, now and until it is reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_cancel_raise(cancel: *const mateline_cancel) {
    if let Ok((cancel, _)) = Opaque::get(cancel) {
        cancel.cancel();
    }
}

/// Clears the request, so that the token can be used for another call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_cancel_reset(cancel: *const mateline_cancel) {
    if let Ok((cancel, _)) = Opaque::get(cancel) {
        cancel.reset();
    }
}

/// Frees a token.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_cancel_free(cancel: *mut mateline_cancel) {
    free(cancel);
}
