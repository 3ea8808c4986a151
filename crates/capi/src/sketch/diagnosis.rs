//! The degrees of freedom, redundant constraints and conflicts of a sketch.

use ::mateline::sketch::{ConstraintCheck, PointFreedom, Status};

use super::constraint::mateline_constraint_desc;
use super::items::mateline_sketch;
use crate::prelude::*;

/// How constrained a sketch is.
pub type mateline_sketch_status = u32;
/// The sketch has no entity but the origin.
pub const MATELINE_SKETCH_STATUS_EMPTY: mateline_sketch_status = 0;
/// Under-constrained: there are degrees of freedom.
pub const MATELINE_SKETCH_STATUS_UNDER: mateline_sketch_status = 1;
/// Fully constrained.
pub const MATELINE_SKETCH_STATUS_FULL: mateline_sketch_status = 2;
/// Over-constrained: some constraints conflict or are redundant.
pub const MATELINE_SKETCH_STATUS_OVER: mateline_sketch_status = 3;

const STATUSES: &[(mateline_sketch_status, Status)] = &[
    (MATELINE_SKETCH_STATUS_EMPTY, Status::Empty),
    (MATELINE_SKETCH_STATUS_UNDER, Status::Under),
    (MATELINE_SKETCH_STATUS_FULL, Status::Full),
    (MATELINE_SKETCH_STATUS_OVER, Status::Over),
];

/// The analysis of a solved sketch. `mateline_sketch_findings` lists the items that are counted here.
#[repr(C)]
#[derive(Default)]
pub struct mateline_sketch_diagnosis {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether every constraint is satisfied.
    pub ok: mateline_bool,
    /// The summary of the other fields.
    pub status: mateline_sketch_status,
    /// The number of degrees of freedom, counting finite motions only.
    pub dof: usize,
    /// The number of independent conflicts.
    pub conflicts: usize,
    /// The number of constraints that are redundant with earlier ones.
    pub redundant: usize,
    /// The number of fully constrained entities.
    pub determined: usize,
}
versioned!(mateline_sketch_diagnosis);

/// Solves, and counts the degrees of freedom, the redundant constraints and the conflicts. The results are cached for
/// the connected components that later values and drags do not affect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_diagnose(
    sketch: *mut mateline_sketch,
    control: *const mateline_control,
    diagnosis: *mut mateline_sketch_diagnosis,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, _| {
        let diagnosis = out_struct(diagnosis, "diagnosis")?;
        let result = controlled(control, |control| sketch.diagnose(control))?;
        diagnosis.write(mateline_sketch_diagnosis {
            struct_size: 0,
            ok: result.outcome.ok().into(),
            status: encode_enum(result.status, STATUSES),
            dof: result.dof,
            conflicts: result.conflicts.len(),
            redundant: result.redundant.len(),
            determined: result.determined.len(),
        });
        Ok(())
    })
}

/// Solves, and returns one list of the diagnosis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_findings(
    sketch: *mut mateline_sketch,
    finding: mateline_finding,
    control: *const mateline_control,
    items: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let items = Buffer::new(items, capacity, count, "items")?;
        if finding > MATELINE_FINDING_DETERMINED {
            return Err(ApiError::invalid(format_args!("{finding} is not a mateline_finding that a sketch has")));
        }
        let result = controlled(control, |control| sketch.diagnose(control))?;
        match finding {
            MATELINE_FINDING_CONFLICTS => items.fill(flatten_sets(result.conflicts, |id| ids.pack(id))),
            MATELINE_FINDING_REDUNDANT => items.fill(result.redundant.into_iter().map(|id| ids.pack(id))),
            _ => items.fill(result.determined.into_iter().map(|id| ids.pack(id))),
        }
    })
}

/// Solves, and lists a minimal set of earlier constraints with which `constraint` is redundant. The list is empty if
/// `constraint` is independent of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_repeats(
    sketch: *mut mateline_sketch,
    constraint: mateline_id,
    control: *const mateline_control,
    items: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let id = ids.unpack(constraint)?;
        let items = Buffer::new(items, capacity, count, "items")?;
        let causes = controlled(control, |control| sketch.repeats(id, control))?;
        items.fill(causes.unwrap_or_default().into_iter().map(|id| ids.pack(id)))
    })
}

/// The degrees of freedom of a point.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_point_freedom {
    /// 0, 1 or 2.
    pub dof: usize,
    /// If `dof` is 1, the unit vector along which the point can move in both senses.
    pub direction: [f64; 2],
}

/// Solves, and returns the degrees of freedom of `point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_freedom(
    sketch: *mut mateline_sketch,
    point: mateline_id,
    control: *const mateline_control,
    freedom: *mut mateline_point_freedom,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let point = ids.unpack(point)?;
        let freedom = out(freedom, "freedom")?;
        let (dof, direction) = match controlled(control, |control| sketch.freedom(point, control))? {
            PointFreedom::Fixed => (0, [0.0; 2]),
            PointFreedom::Along(direction) => (1, direction),
            PointFreedom::Free => (2, [0.0; 2]),
        };
        freedom.write(mateline_point_freedom { dof, direction });
        Ok(())
    })
}

/// The result of checking a constraint before it is added.
pub type mateline_verdict = u32;
/// The constraint would be consistent with the others, and independent of them.
pub const MATELINE_VERDICT_FITS: mateline_verdict = 0;
/// The constraint would be wholly or partly redundant.
pub const MATELINE_VERDICT_REPEATS: mateline_verdict = 1;
/// The constraint would conflict with others.
pub const MATELINE_VERDICT_CONFLICTS: mateline_verdict = 2;

/// Checks a constraint without adding it, and lists the `others` with which it would be redundant or conflict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_try_constraint(
    sketch: *const mateline_sketch,
    desc: *const mateline_constraint_desc,
    control: *const mateline_control,
    verdict: *mut mateline_verdict,
    others: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        let constraint = read_struct(desc, "desc")?.to_constraint(ids)?;
        let verdict = out(verdict, "verdict")?;
        let others = Buffer::new(others, capacity, count, "others")?;
        let (result, set) = match controlled(control, |control| sketch.try_constraint(constraint, control))? {
            ConstraintCheck::Independent => (MATELINE_VERDICT_FITS, Vec::new()),
            ConstraintCheck::Redundant(set) => (MATELINE_VERDICT_REPEATS, set),
            ConstraintCheck::Conflicting(set) => (MATELINE_VERDICT_CONFLICTS, set),
        };
        verdict.write(result);
        others.fill(set.into_iter().map(|id| ids.pack(id)))
    })
}
