//! From entities and constraints to equations.
//!
//! Each family of constraints writes its equations once, in its file under `families`. Compiling the sketch, validating
//! a constraint, choosing its side and measuring it all run that code.

mod builder;
mod coincidence_index;
mod families;
mod family;
mod implicit;
mod lowering;
mod operand;
mod point_on_curve;
mod projection;
mod shape_parameters;
mod standalone;

pub use families::{capture_values, keeps_equations};
pub use lowering::{ConstraintRows, lower_model};
pub use standalone::{measure_dimension, resolve_constraint};
