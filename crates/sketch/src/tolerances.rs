//! The numerical thresholds of the sketch solver. A length is a fraction of the characteristic length of its connected
//! component, unless its comment says otherwise.

/// The characteristic length is at least this fraction of the distance from the origin. With a smaller one, rounding
/// error in the coordinates would exceed the residual tolerance.
pub const MIN_SCALE_TO_OFFSET_RATIO: f64 = 1e-5;

/// Two parameters are substituted if they differ by at most this fraction of the shortest shape vector that either
/// ends. A larger difference stays an equation, so that closing it moves the whole shape and does not distort it.
pub const MAX_SUBSTITUTION_GAP_RATIO: f64 = 0.3;

/// The damping on the change of each shape vector. It selects the solution that changes the shape least.
pub const SHAPE_DAMPING: f64 = 1e-8;
/// The damping on the change of each coordinate. It is far below [`SHAPE_DAMPING`], so that a shape moves as a whole.
pub const POSITION_DAMPING: f64 = 1e-12;

/// A residual this small shows that the component has no rounded, redundant data.
pub const EXACT_RESIDUAL_TOLERANCE: f64 = 1e-11;
/// The acceptable residual of constrained descent on such a component. Descent uses all of its acceptable residual to
/// move past a dead point, so this keeps the result well inside the tolerance.
pub const EXACT_ACCEPTABLE_RESIDUAL: f64 = 20.0 * EXACT_RESIDUAL_TOLERANCE;

/// The width of the random displacement of a restart, which leaves a state where the gradients vanish.
pub const PERTURBATION_SIZE: f64 = 1e-5;
/// The seed of that displacement, so that results are reproducible.
pub const RANDOM_SEED: u64 = 1;

/// A length changes by about the squared angle when Gauss-Newton steps rotate its line. This angle, in radians, is
/// added to one factor as a margin. A larger change has another cause, and is not undone.
pub const ROTATION_DRIFT_MARGIN: f64 = 0.01;

/// Two motions of a point are along one line if the sine of their angle is at most this.
pub const PARALLEL_MOTION_TOLERANCE: f64 = 1e-6;

/// With fewer equations than this in all, starting threads costs more time than it saves.
pub const PARALLEL_ROW_THRESHOLD: usize = 500;

/// Limits on one step, which keep a solve on its branch.
pub mod step {
    /// The tangent of the largest rotation of a shape vector.
    pub const MAX_ROTATION_TANGENT: f64 = 0.5;
    /// The smallest fraction of its length that a shape vector or a radius keeps.
    pub const MIN_LENGTH_RATIO: f64 = 0.1;
    /// The largest change of a spline's end angle, in radians.
    pub const MAX_ANGLE_STEP: f64 = 0.5;
    /// The largest change of a curve parameter, whose range is 0 to 1.
    pub const MAX_CURVE_PARAMETER_STEP: f64 = 0.1;
}

/// The detection of lines and radii that shrink to zero.
pub mod collapse {
    /// A length that has shrunk below this has collapsed.
    pub const DEGENERATE_RATIO: f64 = 1e-7;
    /// A length that has shrunk below this may still be converging to zero, and is tested further.
    pub const NEAR_DEGENERATE_RATIO: f64 = 1e-3;
    /// A length has shrunk if at most this fraction of it is left. A line that was drawn short has not collapsed.
    pub const MAX_SHRUNK_RATIO: f64 = 0.5;
    /// A length below this is zero, however short it was drawn.
    pub const ZERO_LENGTH_TOLERANCE: f64 = 1e-4 * DEGENERATE_RATIO;
    /// The iterations of that further test. Each about halves a length that converges to a double root.
    pub const TEST_ITERATIONS: usize = 8;
}

/// Dragging.
pub mod drag {
    /// The lower bound on lines and radii, as a fraction of the whole sketch's size.
    pub const MIN_LENGTH_RATIO: f64 = 1e-5;
    /// A target is reached within this distance. It equals the acceptable residual of a constraint.
    pub const TARGET_TOLERANCE: f64 = 1e-8;
}

/// The search for the initial contact point on a curve.
pub mod projection {
    /// The sample intervals on an ellipse.
    pub const ELLIPSE_INTERVALS: usize = 128;
    /// The sample intervals on a spline, for each of its arguments.
    pub const INTERVALS_PER_ARGUMENT: usize = 8;
    /// The sample intervals on a spline of few points, which may still bend sharply.
    pub const MIN_SPLINE_INTERVALS: usize = 64;
    /// Bounds the cost of a tangency between splines, which is the product of their sample counts.
    pub const MAX_SPLINE_INTERVALS: usize = 4096;
    /// One bisection for each bit of an `f64`'s mantissa.
    pub const BISECTION_ITERATIONS: usize = 52;
    /// The weight of the sine between two tangents against their distance, as a fraction of the curve's size.
    pub const TANGENT_ANGLE_WEIGHT: f64 = 0.25;
}
