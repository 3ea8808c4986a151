//! Solving and dragging a sketch. A conflict is a result, not an error: the connected component that has it is
//! unchanged, and the others are solved.

use ::mateline::sketch::{self as sketch, Drag, Termination};
use smallvec::SmallVec;

use super::items::mateline_sketch;
use crate::prelude::*;

/// The termination reason of the sketch solver.
pub type mateline_sketch_stop = u32;
/// Every constraint is satisfied, to 1e-9 of the characteristic length or 1e-9 rad.
pub const MATELINE_SKETCH_STOP_CONVERGED: mateline_sketch_stop = 0;
/// Redundant constraints are consistent only to 1e-8. This is still `ok`.
pub const MATELINE_SKETCH_STOP_ACCEPTABLE: mateline_sketch_stop = 1;
/// The only nearby solution has a line or a radius of zero length.
pub const MATELINE_SKETCH_STOP_COLLAPSED: mateline_sketch_stop = 2;
/// The constraints have no solution near the geometry.
pub const MATELINE_SKETCH_STOP_STALLED: mateline_sketch_stop = 3;
/// The maximum number of iterations was reached.
pub const MATELINE_SKETCH_STOP_ITERATION_LIMIT: mateline_sketch_stop = 4;

const TERMINATION_REASONS: &[(mateline_sketch_stop, Termination)] = &[
    (MATELINE_SKETCH_STOP_CONVERGED, Termination::Converged),
    (MATELINE_SKETCH_STOP_ACCEPTABLE, Termination::Acceptable),
    (MATELINE_SKETCH_STOP_COLLAPSED, Termination::Collapsed),
    (MATELINE_SKETCH_STOP_STALLED, Termination::Stalled),
    (MATELINE_SKETCH_STOP_ITERATION_LIMIT, Termination::IterationLimit),
];

/// The result of a solve or a drag.
#[repr(C)]
#[derive(Default)]
pub struct mateline_sketch_outcome {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether every constraint is satisfied.
    pub ok: mateline_bool,
    /// The worst termination reason of any connected component.
    pub stop: mateline_sketch_stop,
    /// The largest iteration count of any connected component.
    pub iterations: u32,
    /// Whether a drag reached every target.
    pub met: mateline_bool,
}
versioned!(mateline_sketch_outcome);

impl mateline_sketch_outcome {
    fn new(outcome: sketch::Outcome, met: bool) -> Self {
        let stop = encode_enum(outcome.stop, TERMINATION_REASONS);
        let iterations = outcome.iterations as u32;
        Self { struct_size: 0, ok: outcome.ok().into(), stop, iterations, met: met.into() }
    }
}

/// Moves the geometry to the nearby solution that changes its shape least. After `mateline_sketch_set_value` on a
/// driving dimension, only its connected components are solved. After any other edit the whole sketch is first
/// recompiled, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_solve(
    sketch: *mut mateline_sketch,
    control: *const mateline_control,
    outcome: *mut mateline_sketch_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, _| {
        let outcome = out_struct(outcome, "outcome")?;
        outcome.write(mateline_sketch_outcome::new(controlled(control, |control| sketch.solve(control))?, false));
        Ok(())
    })
}

/// A drag target.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_sketch_grip {
    /// A point, or a curve, which is translated with its first point.
    pub entity: mateline_id,
    /// The target position of that point.
    pub to: [f64; 2],
    /// If not zero, the target radius of the curve, in place of `to`. The centre stays fixed if it can.
    pub radius: f64,
}

/// Solves, and moves each entity in `grips` as near to its target as the constraints allow. The geometry stays on its
/// branch, however far away the target is. An unreachable target leaves `ok` set and `met` clear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_drag(
    sketch: *mut mateline_sketch,
    grips: *const mateline_sketch_grip,
    count: usize,
    control: *const mateline_control,
    outcome: *mut mateline_sketch_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        // Collecting would copy the whole inline list several times.
        let mut drags = SmallVec::<Drag, 32>::new();
        for &mateline_sketch_grip { entity, to, radius } in slice(grips, count, "grips")? {
            let entity = ids.unpack(entity)?;
            drags.push(if radius == 0.0 { Drag::Move { entity, to } } else { Drag::Radius { entity, to: radius } });
        }
        let outcome = out_struct(outcome, "outcome")?;
        let result = controlled(control, |control| sketch.drag(&drags, control))?;
        outcome.write(mateline_sketch_outcome::new(result.outcome, result.met));
        Ok(())
    })
}
