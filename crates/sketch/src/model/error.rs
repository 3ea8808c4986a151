//! The errors of a sketch.

use mateline_base::{ModelError, ValueError};

use super::constraint::ConstraintId;
use super::entity::EntityId;
use super::kind::Kind;

/// Identifies any item of a sketch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names document the variants")]
pub enum ItemId {
    Entity(EntityId),
    Constraint(ConstraintId),
}

impl From<EntityId> for ItemId {
    fn from(id: EntityId) -> Self {
        Self::Entity(id)
    }
}

impl From<ConstraintId> for ItemId {
    fn from(id: ConstraintId) -> Self {
        Self::Constraint(id)
    }
}

/// An item as a message names it: `constraint "width"`, `entity #3` or `the new entity`.
pub type Label = mateline_base::Label<ItemId>;

/// A rejected or cancelled call. The sketch is unchanged.
pub type SketchError = ModelError<ItemId, Cause>;

/// Why an item is invalid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum Cause {
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("there is no {0}")]
    UnknownItem(Label),
    #[error("{0} is not a point")]
    NotAPoint(Label),
    #[error("{0} is used twice")]
    DuplicateOperand(Label),
    #[error("{} does not apply to {found}; expected {}", kind.name(), kind.operand_description())]
    UnsupportedOperands { kind: Kind, found: String },
    #[error("expected {expected} {what}, found {found}")]
    WrongCount { what: &'static str, expected: usize, found: usize },
    #[error("{0}")]
    Invalid(&'static str),
}

impl From<&'static str> for Cause {
    fn from(message: &'static str) -> Self {
        Self::Invalid(message)
    }
}
