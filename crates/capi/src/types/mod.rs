//! Basic declarations: versions, ids and statuses.

// Blank lines keep this order, which is that of the header.
mod version;

mod id;

mod status;

pub use id::*;
pub use status::*;
pub use version::*;
