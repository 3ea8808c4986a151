//! The algorithms on a compiled system, and the cache of their results.
//!
//! Each algorithm reads the compiled system and the parameter vector, and appends its result to an `UpdateLog`. Only
//! the log writes to the parameter vector.

mod cache;
mod component_equations;
mod component_solver;
mod diagnosis;
mod diagnosis_cache;
mod drag;
mod drag_targets;
mod length_restoration;
mod report;
mod sketch_solver;
mod status;
mod subset_analyzer;
mod update_log;
mod workspace;

pub use drag_targets::Drag;
pub use report::{ConstraintCheck, Diagnosis, DragOutcome, Outcome, PointFreedom, Status, Termination};
pub use sketch_solver::SketchSolver;
