//! The data of a sketch and its validation. Nothing here knows of equations or of the solver.

mod constraint;
mod entity;
mod error;
mod evaluation;
mod kind;
mod parameters;
mod shapes;
mod store;
mod validation;

pub use constraint::{Constraint, ConstraintId, Dimension, Side};
pub use entity::{Entity, EntityId, Shape};
pub use error::{Cause, ItemId, Label, SketchError};
pub use evaluation::evaluate_curve;
pub use kind::{Kind, ValueDomain};
pub use shapes::{OwnParameters, ShapeDefinition, ShapeVectorKind};
pub use store::Model;
pub use validation::{validate_constraint, validate_parameters, validate_shape, validate_value};
