//! The internal form of an error, and its conversion for the caller.

use std::fmt::Display;

use mateline::base::{Cancelled, Id, ValueError};

use super::id_encoding::{Item, pack_without_owner};
use crate::types::*;

/// What the body of an exported function returns.
pub type ApiResult<T = ()> = Result<T, ApiError>;

/// A status, a message and the offending items. Boxed, so that success costs one register.
#[derive(Debug)]
pub struct ApiError(Box<Details>);

#[derive(Debug)]
struct Details {
    status: mateline_status,
    message: String,
    ids: Vec<mateline_id>,
}

impl ApiError {
    /// Creates an error with any `status`.
    #[cold]
    pub fn new(status: mateline_status, message: impl Display) -> Self {
        Self(Box::new(Details { status, message: message.to_string(), ids: Vec::new() }))
    }

    /// Creates the error for an invalid argument.
    #[cold]
    pub fn invalid(message: impl Display) -> Self {
        Self::new(MATELINE_INVALID_ARGUMENT, message)
    }

    /// Creates the error for a `feature` that this build omits.
    pub fn unsupported(feature: &str) -> Self {
        Self::new(MATELINE_UNSUPPORTED, format_args!("this build of Mateline leaves out {feature}"))
    }

    /// Adds an offending item of the call's handle.
    pub fn at<T: Item>(self, id: Id<T>) -> Self {
        self.at_raw(pack_without_owner(id))
    }

    /// Makes `id` the offending item, unless the error already has one.
    pub fn or_at(self, id: mateline_id) -> Self {
        if self.0.ids.is_empty() { self.at_raw(id) } else { self }
    }

    /// Adds an offending id as the caller passed it.
    pub fn at_raw(mut self, id: mateline_id) -> Self {
        self.0.ids.push(id);
        self
    }

    pub(super) fn map_ids(mut self, convert: impl Fn(mateline_id) -> mateline_id) -> Self {
        for id in &mut self.0.ids {
            *id = convert(*id);
        }
        self
    }

    /// Writes the details to `error` unless it is null, and returns the status.
    #[cold]
    pub(super) unsafe fn report(self, error: *mut *mut mateline_error) -> mateline_status {
        let Details { status, message, ids } = *self.0;
        if !error.is_null() {
            error.write(Box::into_raw(Box::new(mateline_error::new(status, &message, ids))));
        }
        status
    }
}

/// The status for an error that wraps a [`ValueError`].
pub fn get_status(error: &ValueError) -> mateline_status {
    match error {
        ValueError::TooMany { .. } | ValueError::TooLarge { .. } => MATELINE_LIMIT,
        ValueError::OutOfMemory { .. } => MATELINE_OUT_OF_MEMORY,
        _ => MATELINE_INVALID_ARGUMENT,
    }
}

impl From<ValueError> for ApiError {
    fn from(error: ValueError) -> Self {
        Self::new(get_status(&error), error)
    }
}

impl From<Cancelled> for ApiError {
    fn from(error: Cancelled) -> Self {
        Self::new(MATELINE_CANCELLED, error)
    }
}
