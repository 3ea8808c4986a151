//! Sketches: add entities and constraints, and then solve, drag or diagnose. Edits move no geometry until one of these
//! three.

// Blank lines keep this order, which is that of the header.
mod items;

mod entity;

mod constraint;

mod solve;

mod diagnosis;

pub use constraint::*;
pub use diagnosis::*;
pub use entity::*;
pub use items::*;
pub use solve::*;
