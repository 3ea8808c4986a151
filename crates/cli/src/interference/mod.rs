//! Interference checks, for the commands that look for clashes.

#[cfg(not(feature = "interference"))]
mod absent;
mod options;
#[cfg(feature = "interference")]
mod run;

#[cfg(not(feature = "interference"))]
pub use absent::ClashRunner;
pub use options::{ClashOptions, Motion};
#[cfg(feature = "interference")]
pub use run::ClashRunner;
