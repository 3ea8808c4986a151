//! Equations over the parameter vector. Of entities and constraints this layer knows only the ids.

mod residual;
mod set;
#[cfg(test)]
mod tests;

pub use residual::{Equation, LinkedMeasure, TargetValue};
pub use set::{ArcRadius, EquationSet, ParameterKind, ShapeVector, compute_vector};
