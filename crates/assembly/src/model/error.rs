//! The errors of an assembly.

use mateline_base::{ModelError, ValueError};

use crate::model::item::{ItemId, Label};
use crate::model::validation_error::ValidationError;

/// A rejected or cancelled call. The assembly is unchanged.
pub type AssemblyError = ModelError<ItemId, Cause>;

/// The reason why an item or an argument is invalid. An `owner` is the instance's part, or the instance if it has none.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum Cause {
    #[error(transparent)]
    Validation(#[from] ValidationError),
    #[error("{0} still uses the part")]
    PartInUse(Label),
    #[error("both ends are on {0}")]
    SameInstance(Label),
    /// `expected` is `face`, `axis` or `feature`.
    #[error("{owner} has no {expected} {name:?}")]
    FeatureNotFound { owner: Label, expected: &'static str, name: String },
    #[error("on {owner} the axis is parallel to the face, so they define no origin")]
    AxisParallelToFace { owner: Label },
    #[error("no joint, joint value or mate is named {0:?}")]
    UnknownTarget(String),
}

impl Cause {
    /// Returns the item that the cause names, in addition to the item that the error is about.
    pub fn related_item(&self) -> Option<&Label> {
        match self {
            Self::PartInUse(item)
            | Self::SameInstance(item)
            | Self::FeatureNotFound { owner: item, .. }
            | Self::AxisParallelToFace { owner: item } => Some(item),
            Self::Validation(_) | Self::UnknownTarget(_) => None,
        }
    }
}

impl From<ValueError> for Cause {
    fn from(error: ValueError) -> Self {
        Self::Validation(error.into())
    }
}

impl From<Cause> for AssemblyError {
    fn from(cause: Cause) -> Self {
        Self::InvalidArgument(Box::new(cause))
    }
}

impl From<ValidationError> for AssemblyError {
    fn from(error: ValidationError) -> Self {
        Cause::from(error).into()
    }
}

/// Attributes errors to items. Creating a label allocates, so checks return a bare cause and their caller adds it.
pub trait InItem<T> {
    /// Attributes an error that names no item yet to the item of `get_label`.
    fn in_item(self, get_label: impl FnOnce() -> Label) -> Result<T, AssemblyError>;
}

impl<T, E: Into<AssemblyError>> InItem<T> for Result<T, E> {
    #[inline]
    fn in_item(self, get_label: impl FnOnce() -> Label) -> Result<T, AssemblyError> {
        self.map_err(|error| match error.into() {
            AssemblyError::InvalidArgument(cause) => AssemblyError::InvalidItem { item: get_label(), cause },
            error => error,
        })
    }
}

/// Creates the error for an `item` that violates the rule in `message`.
pub fn rule_error(item: Label, message: &'static str) -> AssemblyError {
    AssemblyError::invalid_item(item, ValidationError::RuleViolated(message))
}
