//! The options of a solve, and its summary.

use crate::linalg::Damping;

/// How accurately to solve, and which of many solutions to prefer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The model's characteristic length, in the units of a step.
    pub scale: f64,
    /// A row is satisfied if its residual is at most this. A state that satisfies every row is not changed.
    pub tolerance: f64,
    /// The residual that counts as a solution where rounded, redundant data makes `tolerance` unreachable. Constrained
    /// descent stays within it.
    pub acceptable_residual: f64,
    /// The damping on the change of each unknown. Rows have unit norm, so it only selects among steps that satisfy them
    /// equally well. Below about 1e-13 rounding error dominates it.
    pub position_damping: f64,
    /// The damping on each [difference penalty](crate::PatternBuilder::add_difference_penalty).
    pub shape_damping: f64,
    /// The maximum number of iterations of one solve.
    pub max_iterations: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.0,
            tolerance: 1e-9,
            acceptable_residual: 1e-8,
            position_damping: 1e-11,
            shape_damping: 0.0,
            max_iterations: 200,
        }
    }
}

impl Options {
    pub(crate) fn damping(&self) -> Damping {
        Damping { position: self.position_damping, shape: self.shape_damping }
    }

    /// Returns these options with enough damping that a direction counts as free if the Jacobian's singular value in it
    /// is below `rank_tolerance`.
    pub fn with_rank_tolerance(self, rank_tolerance: f64) -> Self {
        Self { position_damping: rank_tolerance.powi(2).max(self.position_damping), ..self }
    }
}

/// Why a solve stopped, ordered from the best outcome to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TerminationReason {
    /// Every residual is within [`Options::tolerance`].
    #[default]
    Converged,
    /// No step reduces the cost, and every residual is within [`Options::acceptable_residual`].
    Acceptable,
    /// No step reduces the cost: the equations have no solution near the state.
    Stalled,
    /// [`Options::max_iterations`] was reached.
    IterationLimit,
    /// [`Equations::is_cancelled`](crate::Equations::is_cancelled) returned true.
    Cancelled,
}

/// The result of a solve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    /// Why the solve stopped.
    pub termination: TerminationReason,
    /// The number of steps, including rejected ones.
    pub iteration_count: usize,
    /// The maximum norm of the final residuals.
    pub residual: f64,
}

impl Summary {
    /// Returns whether the final state counts as a solution.
    pub fn is_converged(&self) -> bool {
        self.termination <= TerminationReason::Acceptable
    }
}
