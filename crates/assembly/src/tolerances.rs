//! The numerical tolerances and tuning constants of this crate.
//!
//! A system of equations divides its lengths by its length scale. "Scaled" means radians, or lengths so divided.

// The model.

/// A vector shorter than this has no reliable direction, and an arbitrary unit vector replaces it in a gradient.
pub const MIN_DIRECTION_NORM: f64 = 1e-14;

/// The maximum deviation from 1 of a quaternion's norm in a part. Parts are shared, so they cannot be normalised.
pub const PART_ROTATION_NORM_TOLERANCE: f64 = 1e-12;

/// The maximum deviation from 1 of a quaternion's norm in a drag goal. It equals the accuracy of a drag.
pub const GOAL_ROTATION_NORM_TOLERANCE: f64 = 1e-9;

/// A screw whose advance agrees with its angle to this many radians is engaged, so its advance gives its revolutions.
pub const SCREW_PHASE_TOLERANCE: f64 = 1e-3;

/// This close to gimbal lock, the sum or the difference of the outer Euler angles has no effect and keeps its value.
pub const GIMBAL_LOCK_TOLERANCE: f64 = 1e-13;

// The equations.

/// The scaled residual at which a loop is closed.
pub const CLOSURE_TOLERANCE: f64 = 1e-9;

/// The largest scaled residual at which Newton iteration may stop. The assembly's tolerance then judges the remainder.
pub const MAX_ACCEPTABLE_RESIDUAL: f64 = 1e-5;

/// Far from the origin, the closure tolerance rises to this fraction of the largest entry of the state.
pub const RELATIVE_STATE_ROUNDING: f64 = 64.0 * f64::EPSILON;

/// Above this count of cluster poses, the acceptable residual shrinks with the cube of the count. A small residual in a
/// long chain can take a long step to remove, which would be mistaken for divergence.
pub const MAX_SHORT_CHAIN_CLUSTERS: f64 = 20.0;

/// Above this cluster count a chain bends so easily that the usual damping would slow convergence.
pub const MAX_DAMPED_CLUSTERS: usize = 50;

/// The position damping above [`MAX_DAMPED_CLUSTERS`].
pub const LONG_CHAIN_DAMPING: f64 = 1e-13;

/// The position damping in maximal coordinates. More damping means less rounding drift along the null space.
pub const MAXIMAL_COORDINATE_DAMPING: f64 = 1e-11;

/// The position damping in reduced coordinates, which are better conditioned.
pub const REDUCED_COORDINATE_DAMPING: f64 = 1e-10;

/// The weight of a joint coordinate against a cluster pose in the minimum-norm step.
pub const JOINT_COORDINATE_WEIGHT: f64 = 10.0;

/// The maximum rotation of anything in a loop in one step, in radians. Longer steps can change branch.
pub const MAX_STEP_ANGLE: f64 = 0.3;

/// The length scale, in millimetres, of a system whose lengths are all zero.
pub const DEFAULT_LENGTH_SCALE: f64 = 100.0;

/// A length below this fraction of the coordinates that it was computed from is rounding error.
pub const MIN_RELATIVE_LENGTH: f64 = 1e-9;

/// The maximum count of joint coordinates around a loop in reduced coordinates. The rows of a loop are dense, so a
/// longer loop is faster in maximal coordinates.
pub const MAX_LOOP_COORDINATES: usize = 24;

/// In a chain of more joints than this, each coordinate moves proportionally less than the end of the chain does.
pub const MAX_UNSCALED_CHAIN_JOINTS: f64 = 10.0;

/// A closure error that varies along a path causes a residual in the driving row, of at most this times its square.
pub const DRIVER_RESIDUAL_FACTOR: f64 = 10.0;

// The position solve.

/// The maximum rotation in one step while a loop is still open, in radians. Longer steps skip the nearest solution.
pub const MAX_OPEN_LOOP_STEP_ANGLE: f64 = 0.5;

/// The position damping of a single mated body. Rounding moves it along its null space by 1e-16 of the step divided by
/// the damping, and it converges with more damping than a chain does.
pub const SINGLE_BODY_DAMPING: f64 = 1e-7;

/// The iteration limit of the translation phase, which is linear except for distances.
pub const MAX_TRANSLATION_ITERATIONS: usize = 4;

/// The iteration limit for closing a tolerated closure error exactly.
pub const MAX_POLISH_ITERATIONS: usize = 12;

/// A solve that moves further than this scaled distance to shrink a tolerated closure error has diverged.
pub const MAX_POLISH_DISTANCE: f64 = 1e-3;

/// Polishing may also move by this fraction of the residual that the solve started from.
pub const MAX_RELATIVE_POLISH_DISTANCE: f64 = 0.1;

/// A converged solve has diverged if it moved further than this for each cluster and each unit of initial residual.
/// Planes that cannot coincide do so far away after a tilt of the size of a rounding error.
pub const MAX_CONVERGED_DISTANCE_RATIO: f64 = 1e5;

/// The limit of [`MAX_CONVERGED_DISTANCE_RATIO`] for a solve that leaves a closure error.
pub const MAX_UNCONVERGED_DISTANCE_RATIO: f64 = 3.0;

/// The perturbations of the first random restarts, in radians. Small ones only bend a straight chain. Later ones use π.
pub const RESTART_AMPLITUDES: [f64; 10] = [0.05, 0.3, 0.3, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0];

/// The factor on the perturbation of a screw, whose complete revolutions are distinct positions.
pub const SCREW_RESTART_FACTOR: f64 = 3.0;

/// The random restarts before a group is reported as a conflict.
pub const MAX_RESTARTS: usize = 64;

/// The random restarts for each subset in a conflict search. Subsets are many, and start from a least-squares solution.
pub const MAX_SUBSET_RESTARTS: usize = 16;

/// Above this cluster count a large perturbation never converges, so [`MAX_LARGE_SYSTEM_RESTARTS`] applies.
pub const MAX_SMALL_SYSTEM_CLUSTERS: usize = 64;

/// The random restarts of a system above [`MAX_SMALL_SYSTEM_CLUSTERS`].
pub const MAX_LARGE_SYSTEM_RESTARTS: usize = 2;

/// Poses within this scaled residual select the branch, so that poses given with few digits still do.
pub const BRANCH_SELECTION_TOLERANCE: f64 = 1e-3;

/// Two poses are equal if they differ by at most this fraction of the numbers that they were computed from.
pub const RELATIVE_POSE_TOLERANCE: f64 = 1e-13;

/// This many joints and mates take about ten times as long to solve as a thread takes to start.
pub const MIN_CONSTRAINTS_PER_THREAD: usize = 128;

// Drives and drags.

/// A bound within this scaled distance of a blocked drive is reported as the cause.
pub const ACTIVE_BOUND_TOLERANCE: f64 = 1e-6;

/// A group of more clusters is seldom rigid, and costs more to test for rigidity than to drag.
pub const MAX_RIGIDITY_TEST_CLUSTERS: usize = 16;

// Diagnosis.

/// The rank tolerance at a least-squares solution, which is about the accuracy of that solution.
pub const LEAST_SQUARES_RANK_TOLERANCE: f64 = 1e-3;

/// The smallest singular value of a rigid chain of `n` bodies is well above this divided by `n²`.
pub const CHAIN_SINGULAR_VALUE_BOUND: f64 = 0.02;

/// The count of random null-space vectors. Six span the motions of a body, and the others improve conditioning.
pub const MOBILITY_SAMPLE_COUNT: usize = 8;

/// A velocity below this fraction of its instance's largest velocity is zero.
pub const RELATIVE_VELOCITY_TOLERANCE: f64 = 1e-7;

/// A scaled velocity below this is zero. The largest velocity in a group is about 1.
pub const SCALED_VELOCITY_TOLERANCE: f64 = 1e-7;

/// A pivot replaces an earlier one only if it is larger by this factor, so that the world's axes are reported in order.
pub const MIN_PIVOT_GAIN: f64 = 1.001;

/// A world axis whose remaining projection on a subspace is shorter than this adds no basis vector.
pub const MIN_AXIS_PROJECTION: f64 = 0.1;
