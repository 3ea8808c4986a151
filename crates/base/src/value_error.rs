//! Errors for an invalid number, count or shape.

/// A value that no model can store. The caller adds the item that it belongs to.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum ValueError {
    #[error("the {what} is {value}, not a finite number")]
    NotFinite { what: &'static str, value: f64 },
    #[error("the {what} is {value:e}, past the limit of {limit:e}")]
    TooLarge { what: &'static str, value: f64, limit: f64 },
    #[error("the {what} is {value}, and must be above zero")]
    NotPositive { what: &'static str, value: f64 },
    #[error("the {what} is zero")]
    Zero { what: &'static str },
    #[error("{count} {what} are more than the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("there is not enough memory for {count} {what}")]
    OutOfMemory { what: &'static str, count: usize },
    #[error("{0}")]
    Invalid(String),
}
