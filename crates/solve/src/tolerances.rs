//! The numerical thresholds of the solver, by algorithm. A length is a fraction of [`Options::scale`](crate::Options),
//! and the Jacobian's rows have unit norm.

/// A row is dependent if the part of it that is orthogonal to the earlier rows has at most this norm. Solved rows are
/// accurate to 1e-9 or better, and a solve towards a singular configuration stops where its rows differ by about 1e-5.
pub const RANK_TOLERANCE: f64 = 2e-7;
/// An inequality this close to a bound is at the bound. It equals the default residual tolerance.
pub const BOUND_TOLERANCE: f64 = 1e-9;
/// A step violates a bound if it does so faster than this fraction of its own length. Slower is rounding error.
pub const MIN_BOUND_VIOLATION_RATE: f64 = 1e-9;
/// Bounds that are violated at least this fraction as fast as the worst one are activated together, to save factorisations.
pub const BOUND_ACTIVATION_RATIO: f64 = 0.5;
/// The seed of every random vector, so that results are reproducible.
pub const RANDOM_SEED: u64 = 1;

/// Conjugate-gradient refinement of a step.
pub mod refinement {
    pub const MAX_ITERATIONS: usize = 16;
    /// A damped step that leaves less than this fraction of the cost is not refined.
    pub const MIN_REMAINING_COST: f64 = 1e-4;
    /// Refinement ends once this fraction of the cost is left.
    pub const COST_TOLERANCE: f64 = 1e-6;
    /// An iteration that removes less than this fraction of the remaining cost has met inconsistent equations.
    pub const MIN_PROGRESS: f64 = 0.01;
}

/// The Gauss-Newton iteration.
pub mod gauss_newton {
    /// Residuals this far below the tolerance need no further step to show that the state has converged.
    pub const TIGHT_TOLERANCE_FACTOR: f64 = 1e-3;
    /// The Levenberg-Marquardt damping after a first rejected step.
    pub const INITIAL_DAMPING: f64 = 1e-4;
    /// Below this the damping is switched off.
    pub const MIN_DAMPING: f64 = 1e-8;
    /// Above this damping a step has no useful length.
    pub const MAX_DAMPING: f64 = 1e6;
    pub const DAMPING_INCREASE: f64 = 10.0;
    pub const DAMPING_DECREASE: f64 = 5.0;
    /// An iteration makes progress if it brings the cost below this fraction of the best so far.
    pub const PROGRESS_RATIO: f64 = 0.99;
    /// The number of consecutive iterations without progress that ends a solve.
    pub const MAX_STALLED_ITERATIONS: usize = 12;
    /// A state is stationary if the predicted reduction is below this fraction of the cost.
    pub const STATIONARITY_TOLERANCE: f64 = 1e-10;
    /// The longest step once the residuals are acceptable. A longer one would move the model to reduce a rounding error.
    pub const MAX_STEP_NEAR_SOLUTION: f64 = 1e-3;
    /// The iterations of a corrector, which starts near a solution.
    pub const MAX_CORRECTOR_ITERATIONS: usize = 12;
    /// The matrix is taken as rank deficient if the damping alone resists this fraction of a random force.
    pub const MIN_DAMPED_RESPONSE: f64 = 1e-3;
}

/// The detection of singular configurations along a step.
pub mod singularity {
    /// A step this short may cross a singularity. Branches that pass closer than this meet to within its square.
    pub const CROSSING_STEP: f64 = 2e-3;
    /// The longest step that still counts as [`CROSSING_STEP`], after rounding.
    pub const MAX_CROSSING_STEP: f64 = CROSSING_STEP * 1.001;
    /// The largest fraction by which a longer step may reduce a singular value.
    pub const MAX_SINGULAR_VALUE_DROP: f64 = 0.75;
    /// The largest multiple of itself by which a longer step may raise a singular value.
    pub const MAX_SINGULAR_VALUE_RISE: f64 = 3.0;
    pub const POWER_ITERATIONS: usize = 8;
    /// A power iterate that has shrunk by this factor contains no eigenvalue large enough to matter.
    pub const NEGLIGIBLE_GROWTH: f64 = 0.02;
}

/// Predictor-corrector continuation.
pub mod continuation {
    /// A step that changes the residuals by less than this is not worth taking.
    pub const MIN_RESIDUAL_CHANGE: f64 = 1e-9;
    /// Within this residual change of either end of the path, a turning point gets a full solve.
    pub const ENDPOINT_TOLERANCE: f64 = 1e-5;
    /// The number of consecutive steps of minimum length after which the path counts as blocked.
    pub const MAX_CONSECUTIVE_MIN_STEPS: usize = 400;
    pub const MAX_STEPS: usize = 1 << 23;
    /// A correction longer than this fraction of its prediction may have reached another branch.
    pub const MAX_CORRECTION_RATIO: f64 = 0.5;
    /// The random displacement off a turning point. The parameter advances by its square there.
    pub const PERTURBATION_SIZE: f64 = 1e-2;
    /// A solve from a turning point that moves further than this has left the branch.
    pub const MAX_TURNING_POINT_STEP: f64 = 20.0 * PERTURBATION_SIZE;
    /// A tangent exists if it satisfies the linearised rows to this fraction of `∂H/∂t`.
    pub const TANGENT_TOLERANCE: f64 = 1e-4;
}

/// Constrained descent.
pub mod descent {
    pub const MAX_ITERATIONS: usize = 400;
    pub const MAX_CG_ITERATIONS: usize = 24;
    /// Conjugate gradients end once the squared residual has dropped by this factor.
    pub const CG_TOLERANCE: f64 = 1e-16;
    /// The minimum weight of a step's norm against the objective.
    pub const MIN_REGULARIZATION: f64 = 1e-7;
    /// That weight in the first step, which usually reaches its target and so should not fall short of it.
    pub const INITIAL_REGULARIZATION: f64 = 1e-10;
    /// That weight, relative to the objective's curvature along the step, once the projection has proved inaccurate.
    pub const ILL_CONDITIONED_REGULARIZATION: f64 = 1e-4;
    /// The projection is inaccurate if repeating it changes the step's slope by this fraction.
    pub const MAX_PROJECTION_ERROR: f64 = 0.01;
    /// Steps fall short of the minimum by this factor, because the branches of an extended linkage meet there.
    pub const STEP_SAFETY_FACTOR: f64 = 1.1;
    /// A step below this length ends a descent whose target is out of reach.
    pub const STEP_TOLERANCE: f64 = 1e-7;
    /// So does an accepted step below this length that is at most [`SUPERLINEAR_RATIO`] of the step before.
    pub const SUPERLINEAR_STEP_TOLERANCE: f64 = 5e-6;
    pub const SUPERLINEAR_RATIO: f64 = 0.02;
    /// The accuracy of a corrected state. A step with a smaller predicted reduction cannot be evaluated.
    pub const STATE_ACCURACY: f64 = 3e-12;
    /// The target is out of reach if a step changes the objective's residuals by less than this fraction of its cost.
    pub const UNREACHABLE_COST_RATIO: f64 = 1e-6;
    /// A step that leaves less than this fraction of the cost is accepted without a curvature test.
    pub const CONVERGING_COST_RATIO: f64 = 0.05;
    /// After a step that leaves less than this fraction of the cost, the factorisation is reused.
    pub const REUSE_COST_RATIO: f64 = 1e-3;
    /// A step with a smaller singularity proximity is far from any singularity, and so are shorter ones.
    pub const SAFE_PROXIMITY: f64 = 0.05;
    /// A step whose proximity is this close to 1 ends on the singularity, where the branch is undefined.
    pub const SINGULAR_PROXIMITY_MARGIN: f64 = 0.2;
    /// The length of the step in the null space that leaves a stationary point.
    pub const PERTURBATION_SIZE: f64 = 1e-3;
    /// A random vector whose projection is shorter than this shows that the null space is empty.
    pub const MIN_NULL_SPACE_COMPONENT: f64 = 1e-3;
}

/// Rank analysis.
pub mod rank {
    /// A pivot below this may belong to a nearly dependent row.
    pub const SMALL_PIVOT_THRESHOLD: f64 = 1e-3;
    /// The number of sampled null vectors: enough to span the six velocities of a rigid body, with a margin.
    pub const MAX_NULL_SPACE_SAMPLES: usize = 8;
    /// An entry of a null vector below this fraction of the largest entry is zero.
    pub const NULL_VECTOR_ZERO_TOLERANCE: f64 = 2e-8;
    /// So is an entry below this multiple of the vector's residual, which rows dropped as dependent cause,
    pub const NULL_VECTOR_ERROR_FACTOR: f64 = 30.0;
    /// unless the entry exceeds this fraction of the largest one.
    pub const MAX_NULL_VECTOR_ERROR: f64 = 1e-3;
    /// The number of projections that make a random vector a null vector.
    pub const PROJECTION_ITERATIONS: usize = 5;

    /// A Jacobian entry this small is within the accuracy of a solve, and structurally zero.
    pub const ZERO_ENTRY_TOLERANCE: f64 = 1e-11;
    /// The smallest pivot, or determinant of a 2×2 pivot block, of the block-triangular method.
    pub const MIN_BLOCK_PIVOT: f64 = 1e-2;
    /// That method's conclusions must hold by this factor against the rank tolerance.
    pub const SAFETY_FACTOR: f64 = 100.0;
    /// A null vector that grows more than this from its free columns would hide small entries in rounding error.
    pub const MAX_GROWTH: f64 = 1e4;

    /// The length of the step that leaves a possibly singular configuration.
    pub const PROBE_STEP: f64 = 1e-2;
    /// A solve that returns to a second-order rigid configuration ends within this distance of it,
    pub const RETURN_TOLERANCE: f64 = 2e-4;
    /// and within this fraction of each entry of the step.
    pub const RETURN_RATIO: f64 = 0.1;
    /// It takes at least this many iterations, since Newton's method halves the distance to a double root.
    pub const MIN_RETURN_ITERATIONS: usize = 5;
    /// An entry of the step below this fraction of the largest may be undone by the curvature of the others.
    pub const MIN_PROBE_COMPONENT: f64 = 0.02;

    /// With rounded data, a row may be dependent if its independent part is within this many closure tolerances.
    pub const CLOSURE_TOLERANCE_FACTOR: f64 = 30.0;
    /// The length of the step that tests such a direction for a finite motion.
    pub const RELAXED_PROBE_STEP: f64 = 0.1;
    /// The motion is real if the correction is at most this fraction of that step.
    pub const MAX_RELAXED_CORRECTION_RATIO: f64 = 0.25;
}
