//! Evaluation of splines in two or three dimensions, over `f64` or over dual numbers.

mod b_spline;
mod cubic_spline;
mod space;

pub use b_spline::BSplineBasis;
pub use cubic_spline::{EndCondition, estimate_end_tangents, evaluate_cubic_spline};
pub use space::{CurveVector, Jet, Scalar};
