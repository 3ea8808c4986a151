//! Common declarations: errors, poses, control of long calls, and files in memory.

// Blank lines keep this order, which is that of the header.
mod id_kind;

mod error;

mod geometry;

mod control;

mod bytes;

pub use bytes::*;
pub use control::*;
pub use error::*;
pub use geometry::*;
pub use id_kind::*;

pub use crate::types::*;
