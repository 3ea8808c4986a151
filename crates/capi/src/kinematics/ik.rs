//! Inverse kinematics. A target is a pose in world coordinates. If its rotation is all zeros, only its position is
//! constrained.

use mateline::geom::Point;
use mateline::kinematics::{Ik, IkOptions, IkOutcome, Target, Tip};

use super::robot::mateline_robot;
use crate::assembly::mateline_assembly;
use crate::prelude::*;

/// An inverse kinematics solver for some end effectors of a robot. Each thread needs its own.
pub struct mateline_ik(Handle<Solver>);
handle!(mateline_ik, Solver);

/// The content of a `mateline_ik`.
#[derive(Clone)]
pub struct Solver {
    pub(super) ik: Ik,
    /// A buffer for the converted targets, so that a solve allocates nothing.
    targets: Vec<Target>,
}

/// An end effector: a frame on an instance that is to reach a target. Every field but `instance` may be zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_ik_tip {
    /// The instance to which the end effector is attached.
    pub instance: mateline_id,
    /// The end effector's pose in the instance's frame.
    pub offset: mateline_pose,
    /// The weight of the position error, which matters when not all targets can be reached; 0 means 1.
    pub position_weight: f64,
    /// The weight of the rotation error; 0 means 1. At equal weights, one radian costs as much as 0.3 of the arm's
    /// length.
    pub rotation_weight: f64,
}

/// The options of inverse kinematics.
#[repr(C)]
#[derive(Default)]
pub struct mateline_ik_options {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The maximum number of iterations of one local solve; 0 means 200.
    pub iterations: usize,
    /// The maximum position error of a solution; 0 means 1e-5.
    pub position_tolerance: f64,
    /// The maximum rotation error of a solution, in radians; 0 means 1e-5.
    pub rotation_tolerance: f64,
    /// The damping, as a multiple of the squared error; 0 means 0.03. A larger value gives shorter steps.
    pub damping: f64,
    /// The maximum number of random restarts, which are made if the initial guess does not converge; 0 means 250.
    pub restarts: usize,
    /// The seed of the random restarts.
    pub seed: u64,
    /// The indices of the coordinates that keep their initial values. Driven coordinates always do.
    pub locked: *const usize,
    /// The length of `locked`.
    pub locked_count: usize,
    /// Whether to make no restarts, so that the result is on the branch of the initial guess.
    pub no_restarts: mateline_bool,
}

/// The summary of an inverse kinematics solve.
#[repr(C)]
#[derive(Default)]
pub struct mateline_ik_outcome {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether every end effector is within the tolerances of its target.
    pub ok: mateline_bool,
    /// The maximum position error of the end effectors.
    pub position_error: f64,
    /// The maximum rotation error of the end effectors.
    pub rotation_error: f64,
    /// The total number of iterations of all local solves.
    pub iterations: usize,
    /// The number of random restarts. After a restart, the result may be far from the initial guess.
    pub restarts: usize,
}
versioned!(mateline_ik_options, mateline_ik_outcome);

/// The pose error of an end effector.
#[repr(C)]
#[derive(Default)]
pub struct mateline_ik_miss {
    /// The distance to the target.
    pub position_error: f64,
    /// The angle to the target; 0 for a target without a rotation.
    pub rotation_error: f64,
}

impl Solver {
    /// Converts the caller's `targets`, and returns them with the solver.
    pub(super) unsafe fn convert_targets(
        &mut self,
        targets: *const mateline_pose,
        count: usize,
    ) -> ApiResult<(&mut Ik, &[Target])> {
        let poses = slice(targets, count, "targets")?;
        self.targets.clear();
        self.targets.try_reserve(count).map_err(|error| ApiError::new(MATELINE_OUT_OF_MEMORY, error))?;
        for pose in poses {
            self.targets.push(if pose.rotation != [0.0; 4] {
                pose.get()?.into()
            } else {
                Point::from(pose.position).into()
            });
        }
        Ok((&mut self.ik, &self.targets))
    }
}

impl From<IkOutcome> for mateline_ik_outcome {
    fn from(IkOutcome { ok, position_error, rotation_error, iterations, restarts }: IkOutcome) -> Self {
        Self { struct_size: size_of::<Self>(), position_error, rotation_error, iterations, restarts, ok: ok.into() }
    }
}

/// Returns `value`, or `default` if `value` is zero.
fn nonzero_or<T: Default + PartialEq>(value: T, default: T) -> T {
    if value == T::default() { default } else { value }
}

/// Creates a solver that moves all of `tips` simultaneously.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_new(
    robot: *const mateline_robot,
    tips: *const mateline_ik_tip,
    tip_count: usize,
    options: *const mateline_ik_options,
    result: *mut *mut mateline_ik,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(robot, result, error, |robot, ids| {
        let options = optional_struct(options, "options")?;
        let defaults = IkOptions::default();
        let options = IkOptions {
            iterations: nonzero_or(options.iterations, defaults.iterations),
            position_tolerance: nonzero_or(options.position_tolerance, defaults.position_tolerance),
            rotation_tolerance: nonzero_or(options.rotation_tolerance, defaults.rotation_tolerance),
            damping: nonzero_or(options.damping, defaults.damping),
            restarts: if options.no_restarts == 0 { nonzero_or(options.restarts, defaults.restarts) } else { 0 },
            seed: options.seed,
            locked: try_collect(
                "locked values",
                slice(options.locked, options.locked_count, "locked")?.iter().copied(),
            )?,
        };
        let convert_tip = |tip: &mateline_ik_tip| {
            let [position_weight, rotation_weight] =
                [tip.position_weight, tip.rotation_weight].map(|weight| nonzero_or(weight, 1.0));
            Ok(Tip { instance: ids.unpack(tip.instance)?, offset: tip.offset.get()?, position_weight, rotation_weight })
        };
        let tips = slice(tips, tip_count, "tips")?.iter().map(convert_tip).collect::<ApiResult<Vec<_>>>()?;
        Ok(Solver { ik: Ik::new(robot, &tips, &options)?, targets: Vec::with_capacity(tips.len()) })
    })
}

/// Frees a solver.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_free(ik: *mut mateline_ik) {
    free(ik);
}

/// Solves for `targets`, one for each end effector. `values` is the initial guess on input, and the result, within the
/// limits, on output.
///
/// A solution on the branch of the initial guess is preferred. If a target is unreachable, `values` is the
/// configuration with the minimum error found, and `outcome->ok` is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_solve(
    ik: *mut mateline_ik,
    targets: *const mateline_pose,
    target_count: usize,
    values: *mut f64,
    value_count: usize,
    control: *const mateline_control,
    outcome: *mut mateline_ik_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(ik, error, |solver, _| {
        let (ik, targets) = solver.convert_targets(targets, target_count)?;
        let outcome = out_struct(outcome, "outcome")?;
        let values = slice_mut(values, value_count, "values")?;
        outcome.write(controlled(control, |control| ik.solve(targets, values, control))?.into());
        Ok(())
    })
}

/// Runs `mateline_ik_solve` for `sets` consecutive sets of targets, each with its own set in `values`. The counts are
/// the lengths of the whole arrays. `ok` receives a flag for each set, and `misses`, unless null, each set's maximum
/// errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_solve_batch(
    ik: *mut mateline_ik,
    sets: usize,
    targets: *const mateline_pose,
    target_count: usize,
    values: *mut f64,
    value_count: usize,
    control: *const mateline_control,
    ok: *mut mateline_bool,
    misses: *mut mateline_ik_miss,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(ik, error, |solver, _| {
        let (ik, targets) = solver.convert_targets(targets, target_count)?;
        let values = slice_mut(values, value_count, "values")?;
        let tip_count = ik.tips().len();
        if sets.checked_mul(tip_count) != Some(target_count) {
            return Err(ApiError::invalid(format_args!("{target_count} targets are not {sets} sets of {tip_count}")));
        }
        let ok = out_slice(ok, sets, "ok")?;
        let misses = out_slice(misses, if misses.is_null() { 0 } else { sets }, "misses")?;
        let outcomes = controlled(control, |control| ik.solve_batch(targets, values, control))?;
        for (ok, outcome) in ok.iter_mut().zip(&outcomes) {
            ok.write(outcome.ok.into());
        }
        for (miss, outcome) in misses.iter_mut().zip(&outcomes) {
            miss.write(mateline_ik_miss {
                position_error: outcome.position_error,
                rotation_error: outcome.rotation_error,
            });
        }
        Ok(())
    })
}

/// Lists the coordinates of up to `most` distinct solutions from `start` and from every restart, consecutively, the
/// closest to `start` first. Each call repeats the search, so pass a `capacity` of `most * value_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_solutions(
    ik: *mut mateline_ik,
    targets: *const mateline_pose,
    target_count: usize,
    start: *const f64,
    value_count: usize,
    most: usize,
    control: *const mateline_control,
    solutions: *mut f64,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(ik, error, |solver, _| {
        let (ik, targets) = solver.convert_targets(targets, target_count)?;
        let start = slice(start, value_count, "start")?;
        let solutions = Buffer::new(solutions, capacity, count, "solutions")?;
        let results = controlled(control, |control| ik.solutions(targets, start, most, control))?;
        solutions.fill_counted(results.len() * value_count, results.into_iter().flatten())
    })
}

/// Lists the pose error of each end effector in the last result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_misses(
    ik: *const mateline_ik,
    misses: *mut mateline_ik_miss,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(ik, error, |solver, _| {
        let errors = solver.ik.pose_errors().iter();
        let errors = errors
            .map(|miss| mateline_ik_miss { position_error: miss.position_error, rotation_error: miss.rotation_error });
        Buffer::new(misses, capacity, count, "misses")?.fill(errors)
    })
}

/// Creates a copy of the assembly in the configuration of the last result. It has the poses of instances that only
/// mates constrain, which the coordinates do not determine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_assembly(
    ik: *const mateline_ik,
    control: *const mateline_control,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(ik, result, error, |solver, _| controlled(control, |control| solver.ik.assembly(control)))
}
