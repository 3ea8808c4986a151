//! The errors that an item's own data can cause.

use mateline_base::ValueError;
use mateline_base::limits::check_finite;

use crate::model::value::Value;

/// An error in the data of one item.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum ValidationError {
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("{0}")]
    RuleViolated(&'static str),
    #[error("a {joint_kind} joint has no value {}", value.name())]
    NoSuchValue { joint_kind: &'static str, value: Value },
    #[error("a {joint_kind} joint has no free value {}", value.name())]
    NoSuchFreeValue { joint_kind: &'static str, value: Value },
    #[error("{mate_kind} is not defined between {} and {}; it requires {supported}", features[0], features[1])]
    UnsupportedFeaturePair { mate_kind: &'static str, features: [&'static str; 2], supported: &'static str },
}

/// Fails with `message` unless `condition` is true.
pub fn require(condition: bool, message: &'static str) -> Result<(), ValidationError> {
    if condition { Ok(()) } else { Err(ValidationError::RuleViolated(message)) }
}

/// Returns the finite `bounds` in ascending order.
pub fn normalize_bounds(bounds: [f64; 2]) -> Result<[f64; 2], ValueError> {
    let first = check_finite("limit", bounds[0])?;
    let second = check_finite("limit", bounds[1])?;
    Ok(if first <= second { [first, second] } else { [second, first] })
}
