//! The position solve of a whole model, after it was edited.
//!
//! `levels` compiles each level of rigid sub-assemblies, and `reuse` finds the groups that the edits left unchanged.
//! `pass` visits the blocks outwards from the ground. `group` solves each changed group from an `initial_guess`.

mod group;
mod initial_guess;
mod levels;
mod pass;
mod placement;
mod reuse;

pub use levels::assemble;
pub use reuse::PreviousSolution;
