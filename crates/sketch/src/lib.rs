//! A 2D geometric constraint solver: solve, drag and diagnose sketches.
//!
//! ```
//! use mateline_sketch::{Constraint, Kind, Sketch, Status};
//!
//! let mut sketch = Sketch::default();
//! let end = sketch.add_point([18.0, 1.0])?;
//! let base = sketch.add_line(Sketch::ORIGIN, end)?;
//! sketch.add_constraint(Constraint::new(Kind::Horizontal, [base]))?;
//! let width = sketch.add_constraint(Constraint::dimension(Kind::Distance, [base], 20.0))?;
//! sketch.set_value(width, 100.0)?;
//! assert_eq!(sketch.diagnose(&Default::default())?.status, Status::Full);
//! assert!((sketch.position(end)?[0] - 100.0).abs() < 1e-9);
//! # Ok::<(), mateline_sketch::SketchError>(())
//! ```
//!
//! Each line of modules uses only the lines above it:
//!
//! - `tolerances`, `index`, `vector`, `curve`, `measure`: formulas over `f64` or dual numbers;
//! - `model`: entities, constraints, the parameter vector, and their validation;
//! - `equation`: residuals over the parameter vector;
//! - `constraints`: the equations of each family of constraints;
//! - `system`: substitution, and decomposition into connected components;
//! - `solver` (solve, drag, diagnose, cache) and `edit`;
//! - `sketch`, the facade.

#![forbid(unsafe_code)]

mod constraints;
mod curve;
mod edit;
mod equation;
mod index;
mod measure;
mod model;
mod sketch;
mod solver;
mod system;
mod tolerances;
mod vector;

pub use curve::CurvePoint;
pub use mateline_geom::curve::BSplineBasis;
pub use model::{
    Cause, Constraint, ConstraintId, Dimension, Entity, EntityId, ItemId, Kind, Label, Shape, Side, SketchError,
};
pub use sketch::Sketch;
pub use solver::{ConstraintCheck, Diagnosis, Drag, DragOutcome, Outcome, PointFreedom, Status, Termination};
