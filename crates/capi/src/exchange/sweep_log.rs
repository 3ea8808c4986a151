//! Logging a sweep, for a table, a plot or the paths of points. Put the log in a `mateline_save_options`.

use mateline::exchange::{SweepLog, Trace};

use crate::assembly::{mateline_assembly, mateline_value, target};
use crate::prelude::*;

/// The record of a sweep: for each frame, the joint coordinates, the traced points and the minimum clearance.
pub struct mateline_sweep_log(Handle<SweepLog>);
handle!(mateline_sweep_log, SweepLog);

/// A point whose path is recorded.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_trace {
    /// The instance that the point is attached to.
    pub instance: mateline_id,
    /// The point, in the instance's coordinates.
    pub point: [f64; 3],
}

/// Creates an empty log for a sweep of a joint coordinate or a mate's value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sweep_log_new(
    assembly: *const mateline_assembly,
    id: mateline_id,
    value: mateline_value,
    traces: *const mateline_trace,
    trace_count: usize,
    result: *mut *mut mateline_sweep_log,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(assembly, result, error, |assembly, ids| {
        let trace =
            |trace: &mateline_trace| Ok(Trace { instance: ids.unpack(trace.instance)?, point: trace.point.into() });
        let traces = slice(traces, trace_count, "traces")?.iter().map(trace).collect::<ApiResult<Vec<_>>>()?;
        Ok(SweepLog::new(assembly, target(assembly, ids, id, value)?, &traces)?)
    })
}

/// Frees a log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sweep_log_free(log: *mut mateline_sweep_log) {
    free(log);
}

/// Adds the frame for the swept value `number`. The state of `assembly` is recorded unless `reached` is 0.
/// `clearance` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sweep_log_add_frame(
    log: *mut mateline_sweep_log,
    assembly: *const mateline_assembly,
    number: f64,
    reached: mateline_bool,
    clearance: *const f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(log, error, |log, _| {
        let clearance = (!clearance.is_null()).then(|| read(clearance, "clearance")).transpose()?;
        Ok(log.add_frame(Opaque::get(assembly)?.0, number, reached != 0, clearance)?)
    })
}

/// Marks the range of the swept value in which the instances `a` and `b` clash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sweep_log_add_contact(
    log: *mut mateline_sweep_log,
    a: mateline_id,
    b: mateline_id,
    from: f64,
    to: f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(log, error, |log, ids| Ok(log.add_contact([ids.unpack(a)?, ids.unpack(b)?], from, to)?))
}
