//! Mates: geometric constraints between the features of instances.
//!
//! A kind of mate implements `MateDefinition` in a file of its own, which lowers it to elementary `Condition`s between
//! two frames. It is registered in `kind.rs`.

mod angle;
mod coincident;
mod concentric;
pub(crate) mod condition;
mod definition;
mod distance;
mod item;
mod kind;
pub(crate) mod lowering;
mod operand;
mod parallel;
mod perpendicular;
mod symmetric;
mod tangent;
mod width;

pub use item::{Mate, MateId};
pub use kind::*;
pub use operand::{Align, Extent, MateEnd};
