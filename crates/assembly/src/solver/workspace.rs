//! Scratch memory that the algorithms reuse.

use mateline_solve::{BranchHistory, PatternCache, Solver};

use crate::equations::input::Input;

/// The buffers of one thread. No result depends on what an earlier call left in them.
#[derive(Debug, Default)]
pub struct Workspace {
    pub patterns: PatternCache,
    pub solver: Solver,
    pub history: BranchHistory,
    /// The state of the current system.
    pub state: Vec<f64>,
    /// A second state.
    pub scratch_state: Vec<f64>,
    /// The inputs of the current system.
    pub inputs: Vec<Input>,
}
