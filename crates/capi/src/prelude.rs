//! The imports of every section of the header that follows the common one.

pub use crate::boundary::*;
pub use crate::common::*;
