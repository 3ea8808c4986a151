//! Drags: the pose errors of some frames are minimised on the constraint manifold, without changing branch.
//!
//! `compiled` selects what moves for a set of `goal`s, `objective` evaluates the errors, and `descent` minimises them.

mod chain;
mod compiled;
mod descent;
pub mod goal;
mod objective;

pub use descent::{DragCache, drag};
