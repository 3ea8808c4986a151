//! Scalar functions of the geometry. Each is written once, over `f64` or dual numbers.

mod formula;
mod on_curve;
mod quantity;

pub use formula::Measure;
pub use on_curve::{CurveLocation, CurveMeasure, CurveParameter};
pub use quantity::{Quantity, Scale};
