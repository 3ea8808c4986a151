//! The algorithms. Data moves one way: from the model to a compiled system, to a solution, to the state and a report.
//!
//! Each line of modules uses only the lines above it:
//!
//! - `report`, `workspace`, `compiled`, `position` (the numerical solve of one system);
//! - `solution`, the cache between calls;
//! - `conflict`, `assemble` (the position solve of a whole model), `velocity`;
//! - `mechanism`, which keeps the solution current;
//! - `diagnose`, `rates`, `drive`, `drag`.

mod assemble;
mod compiled;
mod conflict;
pub mod diagnose;
pub mod drag;
pub mod drive;
pub mod mechanism;
mod position;
pub mod rates;
pub mod report;
mod solution;
mod velocity;
pub mod workspace;
