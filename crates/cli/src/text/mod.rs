//! The human-readable form of each report.

mod assembly;
#[cfg(feature = "interference")]
mod interference;
mod lines;
mod robot;
mod sketch;

pub use lines::{Describe, Lines, escape_control_characters};
