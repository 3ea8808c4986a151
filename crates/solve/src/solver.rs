//! The facade over the algorithms, which owns their memory.

use crate::constrained_descent::{ConstrainedDescent, DescentBuffers, DescentSummary, Objective, StepFilter};
use crate::continuation::{PathCallback, PathSummary, PathTracker, TrackerBuffers};
use crate::equations::{Homotopy, Problem};
use crate::gauss_newton;
use crate::linalg::SparsityPattern;
use crate::options::{Options, Summary};
use crate::rank::{BlockTriangularRank, RankAnalysis, RankAnalyzer, RankPolicy};
use crate::singularity::BranchHistory;
use crate::workspace::Workspace;

/// Runs the algorithms on any number of problems, and keeps their scratch memory between calls. No result depends on an
/// earlier call, except where a method says so, and a clone starts empty.
#[derive(Debug, Default)]
pub struct Solver {
    workspace: Workspace,
    tracker: TrackerBuffers,
    descent: DescentBuffers,
    block_triangular: BlockTriangularRank,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Solver {
    /// Moves `state` to a nearby solution by Gauss-Newton iteration. A failed solve leaves `state` at the least-squares
    /// solution that it reached.
    pub fn solve(&mut self, problem: Problem, state: &mut [f64], options: &Options) -> Summary {
        gauss_newton::solve(problem, state, options, &mut self.workspace)
    }

    /// Returns each row's residual at `state`.
    pub fn evaluate_residuals(&mut self, problem: Problem, state: &[f64]) -> &[f64] {
        self.workspace.linearization.evaluate_residuals(problem, state)
    }

    /// Returns each row's residual at `state` times its weight. At a least-squares solution these are the multipliers of
    /// a combination of the rows whose gradient vanishes.
    pub fn compute_weighted_residuals(
        &mut self,
        problem: Problem,
        state: &[f64],
    ) -> impl Iterator<Item = f64> + use<'_> {
        self.workspace.linearization.linearize(problem, state);
        self.workspace.linearization.weighted_residuals()
    }

    /// Estimates whether the Jacobian has a null space, from the factorisation of the last [`Self::solve`], which must
    /// have taken a step. It costs one back substitution.
    pub fn estimate_is_rank_deficient(&mut self, pattern: &SparsityPattern, options: &Options) -> bool {
        gauss_newton::estimate_is_rank_deficient(pattern, options, &mut self.workspace)
    }

    /// Moves `state`, which must satisfy `constraints`, along their solutions to a local minimum of `objective`.
    pub fn minimize_constrained(
        &mut self,
        constraints: Problem,
        objective: Objective,
        state: &mut [f64],
        options: &Options,
        filter: StepFilter,
    ) -> DescentSummary {
        let Self { workspace, descent: buffers, .. } = self;
        ConstrainedDescent { constraints, objective, options, workspace, buffers, regularization_floor: None }
            .minimize(state, filter)
    }

    /// Moves `state`, a solution of `homotopy` at parameter 0, along its branch towards parameter 1.
    pub fn track_path(
        &mut self,
        pattern: &SparsityPattern,
        homotopy: &dyn Homotopy,
        state: &mut [f64],
        options: &Options,
        history: &mut BranchHistory,
        callback: PathCallback,
    ) -> PathSummary {
        self.create_tracker(pattern, homotopy, options).track(state, history, callback)
    }

    /// Returns the minimum-norm derivative of each column by the parameter, at the start of the path. Returns `None` if
    /// the rows and the bounds allow no such motion.
    pub fn compute_tangent<'a>(
        &'a mut self,
        pattern: &'a SparsityPattern,
        homotopy: &'a dyn Homotopy,
        state: &[f64],
        options: &Options,
    ) -> Option<&'a [f64]> {
        self.create_tracker(pattern, homotopy, options).compute_tangent(state, 0.0)
    }

    /// Returns the least-squares derivative of each column by the parameter, ignoring the inequalities.
    pub fn compute_unconstrained_tangent<'a>(
        &'a mut self,
        pattern: &'a SparsityPattern,
        homotopy: &'a dyn Homotopy,
        state: &[f64],
        parameter: f64,
        options: &Options,
    ) -> &'a [f64] {
        self.create_tracker(pattern, homotopy, options).compute_unconstrained_tangent(state, parameter)
    }

    /// Returns the degrees of freedom and the redundant rows at the solution `state`, counting finite motions only.
    pub fn analyze_rank(
        &mut self,
        problem: Problem,
        state: &[f64],
        options: &Options,
        policy: RankPolicy,
    ) -> RankAnalysis {
        self.create_analyzer(problem).analyze_finite_motions(state, options, policy)
    }

    /// Returns the numerical rank of the Jacobian at `state`. At a singular configuration it counts infinitesimal motions.
    /// The usual `rank_tolerance` is [`RANK_TOLERANCE`](crate::RANK_TOLERANCE).
    pub fn analyze_jacobian_rank(&mut self, problem: Problem, state: &[f64], rank_tolerance: f64) -> RankAnalysis {
        self.create_analyzer(problem).analyze_jacobian(state, rank_tolerance)
    }

    /// Returns `count` isotropic random steps that change no equality to first order.
    pub fn sample_null_space(
        &mut self,
        problem: Problem,
        state: &[f64],
        count: usize,
        options: &Options,
        random: &mut fastrand::Rng,
    ) -> Vec<Vec<f64>> {
        self.create_analyzer(problem).project_random_vectors(state, count, options, random)
    }

    fn create_tracker<'a>(
        &'a mut self,
        pattern: &'a SparsityPattern,
        homotopy: &'a dyn Homotopy,
        options: &Options,
    ) -> PathTracker<'a> {
        PathTracker { pattern, homotopy, options: *options, workspace: &mut self.workspace, buffers: &mut self.tracker }
    }

    fn create_analyzer<'a>(&'a mut self, problem: Problem<'a>) -> RankAnalyzer<'a> {
        RankAnalyzer { problem, workspace: &mut self.workspace, block_triangular: &mut self.block_triangular }
    }
}
