//! The numerical thresholds and iteration limits of this crate.
//!
//! A *scaled* change of a coordinate is in radians, or for a translation a fraction of the arm's length.

// The compiled robot.

/// The maximum sine of the angle between a translation and a revolute axis for the two to commute, up to rounding.
pub(crate) const MAX_ON_AXIS_SINE: f64 = 4.0 * f64::EPSILON;
/// The relative difference above which two paths around a cycle of relations disagree, and so lock their coordinates.
pub(crate) const RELATION_RATIO_TOLERANCE: f64 = 1e-9;
/// The relative amount by which a coordinate may exceed a limit. A dependent coordinate's limit is mapped to its
/// independent coordinate with rounding.
pub(crate) const LIMIT_TOLERANCE: f64 = 1e-12;
/// The minimum relative tolerance on a coordinate of a closed chain. Loops are closed to about 1e-9, whatever the
/// assembly's own tolerance.
pub(crate) const MIN_CLOSED_COORDINATE_TOLERANCE: f64 = 1e-8;

// Inverse kinematics: the cost.

/// The fraction of the arm's length that has the cost of one radian. It gave the fastest convergence on industrial
/// arms.
pub(crate) const ROTATION_WEIGHT: f64 = 0.3;
/// The minimum length of an arm, in metres. A shorter one, such as a gimbal, has only rounding error for a length.
pub(crate) const MIN_ARM_LENGTH: f64 = 1e-12;
/// The minimum relative cost reduction for which a configuration on another branch replaces the best so far.
pub(crate) const MIN_RELATIVE_IMPROVEMENT: f64 = 1e-6;

// Inverse kinematics: damped least squares.

/// The lower bound on the damping, which keeps the normal matrix positive definite at a singular configuration.
pub(crate) const MIN_DAMPING: f64 = 1e-14;
/// The maximum number of times that a step is solved, with the coordinates that exceeded a limit clamped there.
pub(crate) const MAX_ACTIVE_SET_PASSES: usize = 3;
/// The cost ratio above which a step is slow: it reduced the error by less than 30%.
pub(crate) const MAX_FAST_COST_RATIO: f64 = 0.49;
/// The number of consecutive slow steps after which a restart is expected to be faster than continuing.
pub(crate) const MAX_SLOW_STEPS: usize = 2;
/// The predicted relative cost reduction at which Levenberg-Marquardt has converged, since less is rounding error.
pub(crate) const MIN_PREDICTED_REDUCTION: f64 = 1e-13;
/// The initial damping of Levenberg-Marquardt, as a multiple of the option. Short first steps stay on the branch.
pub(crate) const INITIAL_DAMPING_FACTOR: f64 = 4.0;
/// The lower bound on the factor by which an accepted step changes the damping.
pub(crate) const MIN_DAMPING_FACTOR: f64 = 0.25;
/// The factor by which a rejected step raises the damping.
pub(crate) const REJECTED_DAMPING_FACTOR: f64 = 8.0;

// Inverse kinematics: restarts.

/// The maximum cost, an error of a fifth of the arm's length, of an initial guess whose branch is searched first.
pub(crate) const MAX_LOCAL_START_COST: f64 = 0.04;
/// The scaled radius of the perturbation that leaves a stationary point, such as a fully extended arm.
pub(crate) const PERTURBATION_RADIUS: f64 = 0.05;
/// The number of perturbations that are tried before a stationary point is accepted as a local minimum.
pub(crate) const MAX_PERTURBATIONS: usize = 2;
/// The growth of the scaled sampling radius with each restart, so that the first restarts are near the initial guess.
pub(crate) const RESTART_RADIUS_STEP: f64 = std::f64::consts::FRAC_PI_2;
/// The maximum scaled range between limits that restarts sample in full. Wider limits are treated as absent.
pub(crate) const MAX_SAMPLED_RANGE: f64 = 1e3;
/// One restart in this many continues with Levenberg-Marquardt, since convergence to some solutions is always slow.
pub(crate) const FULL_DESCENT_INTERVAL: usize = 16;
/// The maximum number of restarts of a closed chain. Each costs whole drags, and cannot change the assembly mode.
pub(crate) const MAX_CLOSED_RESTARTS: usize = 24;
/// The radius of the perturbation that leaves a stationary point of a closed chain, as a fraction of a restart's.
pub(crate) const CLOSED_PERTURBATION_RADIUS: f64 = 0.02;
/// The maximum component of the random rotation vector, in radians, in a restart of a closed chain.
pub(crate) const CLOSED_RESTART_ANGLE: f64 = 2.0;
/// The maximum scaled difference in every coordinate between duplicate solutions. Near a singularity, the pose
/// tolerance determines the coordinates no better.
pub(crate) const DUPLICATE_SOLUTION_TOLERANCE: f64 = 0.02;

// Cartesian trajectories.

/// The maximum scaled change of a coordinate in one continuation step. A larger change may be a jump between branches.
pub(crate) const MAX_COORDINATE_STEP: f64 = 0.2;
/// The maximum motion of an end effector in one continuation step, in radians or as a fraction of the arm's length.
pub(crate) const MAX_CARTESIAN_STEP: f64 = 0.05;
/// The minimum continuation step, as a fraction of the line. Failure at this length is a discontinuity.
pub(crate) const MIN_PATH_STEP: f64 = 1e-7;

// DH tables.

/// The maximum sine of the angle between parallel axes. The common normal of other axes may lie 1/sine arm lengths
/// away, and its rounding error grows in proportion. At this value the two errors are equal.
pub(crate) const MAX_PARALLEL_SINE: f64 = 1e-8;
/// The angle, or fraction of the arm's length, within which a DH parameter is snapped to a right angle or to zero.
pub(crate) const DH_SNAP_TOLERANCE: f64 = 1e-14;

// URDF.

/// The magnitude from which a limit means "unlimited". URDF cannot omit a prismatic limit, so writers use a large one.
pub(crate) const UNLIMITED_MAGNITUDE: f64 = 1e9;
/// The distance within which an exported angle or axis component is snapped to a round value. Storing a rotation as a
/// quaternion changes such values by this much.
pub(crate) const URDF_SNAP_TOLERANCE: f64 = 4.0 * f64::EPSILON;
/// The norm below which the two quaternion terms that define roll ± yaw are rounding error: gimbal lock.
pub(crate) const GIMBAL_LOCK_TOLERANCE: f64 = 2.0 * f64::EPSILON;
