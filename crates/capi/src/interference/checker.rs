//! The interference checker. Keep one checker for each assembly: it caches the prepared parts and the last result, so a
//! later check tests only what has moved or changed. An unreadable mesh is the error `MATELINE_BAD_FILE`, and is never
//! reported as clear. To stop a drive or a drag at a contact, pass the checker in its `mateline_motion_options`.

#[cfg(feature = "interference")]
use mateline::interference::Checker;

use super::clashes::mateline_clashes;
#[cfg(feature = "interference")]
use super::convert::run_check;
use super::options::mateline_clash_options;
use crate::assembly::*;
use crate::mesh::mateline_repair_report;
use crate::prelude::*;

#[cfg(not(feature = "interference"))]
type Checker = ();

/// An interference checker: a cache of prepared parts and of the last result.
pub struct mateline_checker(Handle<Checker>);
handle!(mateline_checker, Checker);

/// Creates a checker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_new(
    result: *mut *mut mateline_checker,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => create(result, error, || Ok(Checker::default())))
}

/// Creates a copy of `checker` for another thread. The prepared parts are shared, not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_clone(
    checker: *const mateline_checker,
    result: *mut *mut mateline_checker,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => clone(checker, result, error))
}

/// Frees a checker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_free(checker: *mut mateline_checker) {
    free(checker);
}

/// Checks `assembly` at its current poses. Solve `assembly` first if it has been edited.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_check(
    checker: *mut mateline_checker,
    assembly: *const mateline_assembly,
    options: *const mateline_clash_options,
    control: *const mateline_control,
    result: *mut *mut mateline_clashes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => run_check(checker, assembly, options, result, error, |checker, assembly, ids, clashes| {
        clashes.record_discrete_check(ids, controlled(control, |control| checker.check(assembly, control))?);
        Ok(())
    }))
}

/// Continuous collision detection over a range of one joint coordinate. Checks `steps + 1` frames from `from` to `to`,
/// clamped to the limits, and the path between the frames. The ends of each contact interval are accurate to 1e-7 of
/// the range, however thin the parts and however few the steps. `assembly` is not modified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_sweep(
    checker: *mut mateline_checker,
    assembly: *const mateline_assembly,
    id: mateline_id,
    value: mateline_value,
    from: f64,
    to: f64,
    steps: usize,
    options: *const mateline_clash_options,
    control: *const mateline_control,
    result: *mut *mut mateline_clashes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => run_check(checker, assembly, options, result, error, |checker, assembly, ids, clashes| {
        let target = target(assembly, ids, id, value)?;
        let on_frame = clashes.make_frame_recorder(ids, steps.saturating_add(1))?;
        let report =
            controlled(control, |control| checker.sweep(assembly, target, [from, to], steps, control, on_frame))?;
        clashes.record_sweep_report(ids, &report);
        Ok(())
    }))
}

/// Checks a trajectory, as `mateline_checker_sweep` checks a range. `waypoints` has `waypoint_count` rows of
/// `target_count` coordinates, which are interpolated linearly. The path parameter in the result is a fractional row
/// index: 2.5 is midway between rows 2 and 3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_follow(
    checker: *mut mateline_checker,
    assembly: *const mateline_assembly,
    targets: *const mateline_target,
    target_count: usize,
    waypoints: *const f64,
    waypoint_count: usize,
    options: *const mateline_clash_options,
    control: *const mateline_control,
    result: *mut *mut mateline_clashes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => run_check(checker, assembly, options, result, error, |checker, assembly, ids, clashes| {
        let targets = slice(targets, target_count, "targets")?.iter();
        let targets = targets.map(|entry| target(assembly, ids, entry.id, entry.value)).collect::<ApiResult<Vec<_>>>()?;
        let waypoints = slice(waypoints, waypoint_count.saturating_mul(target_count), "waypoints")?;
        let on_frame = clashes.make_frame_recorder(ids, waypoint_count)?;
        let report = controlled(control, |control| checker.follow(assembly, &targets, waypoints, control, on_frame))?;
        clashes.record_sweep_report(ids, &report);
        Ok(())
    }))
}

/// Writes the repairs made to `part` of the assembly that was last checked. `*report` is all zeros if no instance uses
/// `part`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_checker_repairs(
    checker: *const mateline_checker,
    assembly: *const mateline_assembly,
    part: mateline_id,
    report: *mut mateline_repair_report,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error => view(assembly, error, |assembly, ids| {
        let (checker, _) = Opaque::get(checker)?;
        let part = ids.unpack(part)?;
        assembly.part(part)?;
        out_struct(report, "report")?.write(checker.repairs(part).unwrap_or_default().into());
        Ok(())
    }))
}
