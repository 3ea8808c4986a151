//! Opaque handles, and the guarded access to them.

use std::mem::DropGuard;
use std::ptr;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::error::{ApiError, ApiResult};
use super::guard::{guard, guard_quietly};
use super::ids::Ids;
use super::input;
use super::intern_pool::InternPool;
use super::output::out;
use crate::types::*;

const READY: u8 = 0;
const BUSY: u8 = 1;
const POISONED: u8 = 2;

/// A model, the owner tags of its ids, the strings and arrays that the caller has borrowed, and its access state.
pub struct Handle<Model> {
    state: AtomicU8,
    ids: Ids,
    pool: InternPool,
    model: Model,
}

/// The type behind a handle in the header. `handle!` implements it.
pub trait Opaque: Sized {
    /// The type that the handle owns.
    type Model;
    /// The handle's name in the header.
    const NAME: &str;

    /// Wraps a handle.
    fn wrap(handle: Handle<Self::Model>) -> Self;

    /// The handle inside, reached without a reference to the whole.
    unsafe fn handle(this: *const Self) -> *const Handle<Self::Model>;

    /// A handle for the caller to own, whose items have these `ids`.
    fn into_raw(model: Self::Model, ids: Ids) -> *mut Self {
        Box::into_raw(Box::new(Self::wrap(Handle {
            state: AtomicU8::new(READY),
            ids,
            pool: InternPool::default(),
            model,
        })))
    }

    /// The model and its ids, for a handle that is a further argument of a call.
    #[inline]
    unsafe fn get<'a>(this: *const Self) -> ApiResult<(&'a Self::Model, &'a Ids)> {
        let handle = &*ready(this)?;
        Ok((&handle.model, &handle.ids))
    }

    /// The model, for a further handle that may be null.
    #[inline]
    unsafe fn get_optional<'a>(this: *const Self) -> ApiResult<Option<&'a Self::Model>> {
        (!this.is_null()).then(|| Ok(Self::get(this)?.0)).transpose()
    }
}

/// Makes `struct $name(Handle<$model>)` a handle.
macro_rules! handle {
    ($name:ident, $model:ty) => {
        impl $crate::boundary::Opaque for $name {
            type Model = $model;
            const NAME: &str = stringify!($name);

            fn wrap(handle: $crate::boundary::Handle<$model>) -> Self {
                Self(handle)
            }

            unsafe fn handle(this: *const Self) -> *const $crate::boundary::Handle<$model> {
                &raw const (*this).0
            }
        }
    };
}
pub(crate) use handle;

#[inline]
unsafe fn ready<H: Opaque>(this: *const H) -> ApiResult<*const Handle<H::Model>> {
    let handle = H::handle(input::checked(this, H::NAME)?);
    match (*handle).state.load(Relaxed) {
        READY => Ok(handle),
        BUSY => Err(ApiError::new(MATELINE_BUSY, format_args!("another call is changing this {}", H::NAME))),
        _ => Err(ApiError::new(
            MATELINE_POISONED,
            format_args!("an earlier internal error left this {} unusable", H::NAME),
        )),
    }
}

/// Runs the body of an exported function that only reads a handle.
#[inline]
pub unsafe fn view<H: Opaque>(
    this: *const H,
    error: *mut *mut mateline_error,
    body: impl FnOnce(&H::Model, &Ids) -> ApiResult,
) -> mateline_status {
    guard(error, || {
        let (model, ids) = H::get(this)?;
        body(model, ids).map_err(|error| ids.tag_error(error))
    })
}

/// As [`view`], for a function that returns pointers to strings or arrays that the handle owns.
pub unsafe fn view_with_pool<H: Opaque>(
    this: *const H,
    error: *mut *mut mateline_error,
    body: impl FnOnce(&H::Model, &Ids, &InternPool) -> ApiResult,
) -> mateline_status {
    view(this, error, |model, ids| body(model, ids, &(*H::handle(this)).pool))
}

/// Runs the body of an exported function that changes a handle. A panic poisons the handle.
#[inline]
pub unsafe fn edit<H: Opaque>(
    this: *mut H,
    error: *mut *mut mateline_error,
    body: impl FnOnce(&mut H::Model, &mut Ids) -> ApiResult,
) -> mateline_status {
    guard(error, || change(this, |model, ids| body(model, ids).map_err(|error| ids.tag_error(error))))
}

/// Modifies a second handle inside a call on another one. Errors name the items of the outer handle.
#[inline]
pub unsafe fn change<H: Opaque, T>(
    this: *mut H,
    body: impl FnOnce(&mut H::Model, &mut Ids) -> ApiResult<T>,
) -> ApiResult<T> {
    let handle = ready(this)?.cast_mut();
    let state = &(*handle).state;
    state.store(BUSY, Relaxed);
    let poison_on_unwind = DropGuard::new((), |()| state.store(POISONED, Relaxed));
    let result = body(&mut (*handle).model, &mut (*handle).ids);
    DropGuard::dismiss(poison_on_unwind);
    state.store(READY, Relaxed);
    result
}

/// Runs the body of an exported function that makes a handle. On failure, `*result` is null.
pub unsafe fn create<H: Opaque>(
    result: *mut *mut H,
    error: *mut *mut mateline_error,
    body: impl FnOnce() -> ApiResult<H::Model>,
) -> mateline_status {
    guard(error, || {
        let result = out(result, "result")?.write(ptr::null_mut());
        *result = H::into_raw(body()?, Ids::fresh());
        Ok(())
    })
}

/// As [`create`], for a handle that is made from another, and shares its ids.
pub unsafe fn create_from<Source: Opaque, H: Opaque>(
    source: *const Source,
    result: *mut *mut H,
    error: *mut *mut mateline_error,
    body: impl FnOnce(&Source::Model, &Ids) -> ApiResult<H::Model>,
) -> mateline_status {
    let result = out(result, "result").map(|result| result.write(ptr::null_mut()));
    view(source, error, |model, ids| {
        let result = result?;
        *result = H::into_raw(body(model, ids)?, ids.fork());
        Ok(())
    })
}

/// The whole body of a `_clone`.
pub unsafe fn clone<H: Opaque<Model: Clone>>(
    this: *const H,
    result: *mut *mut H,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(this, result, error, |model, _| Ok(model.clone()))
}

/// The whole body of a `_free`.
pub unsafe fn free<T>(this: *mut T) {
    if !this.is_null() {
        guard_quietly(|| drop(Box::from_raw(this)));
    }
}
