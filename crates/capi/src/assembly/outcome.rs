//! Solving an assembly, and the result of a solve or a motion. A conflict is a result, not an error.

use mateline::assembly::{self as assembly, Goal, JointId, Stop, Target};

use super::items::mateline_assembly;
use super::joint::{MATELINE_VALUE_FIRST, VALUES};
use super::value::mateline_target;
use crate::prelude::*;

/// The reason why a motion terminated early.
pub type mateline_stop = u32;
/// The motion was completed.
pub const MATELINE_STOP_NONE: mateline_stop = 0;
/// The branch has a turning point, past which the mechanism cannot be driven.
pub const MATELINE_STOP_DEAD_POINT: mateline_stop = 1;
/// A joint is at a limit, or a mate at a bound of its range.
pub const MATELINE_STOP_LIMIT: mateline_stop = 2;
/// The component to be moved has conflicting constraints.
pub const MATELINE_STOP_CONFLICT: mateline_stop = 3;
/// Two parts have come into contact.
pub const MATELINE_STOP_CONTACT: mateline_stop = 4;
/// The step callback `veto` rejected the next step.
pub const MATELINE_STOP_VETOED: mateline_stop = 5;

/// The result of a solve, a drive or a drag.
#[repr(C)]
#[derive(Default)]
pub struct mateline_assembly_outcome {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether every joint, mate and relation is satisfied, and a drive has reached its targets.
    pub ok: mateline_bool,
    /// The reason why the motion terminated early.
    pub stop: mateline_stop,
    /// The last feasible value of the first setting, if the drive terminated early.
    pub reached: f64,
    /// The coordinate or the mate whose limit stopped the motion.
    pub limit: mateline_target,
    /// The two instances whose contact stopped the motion.
    pub contact: [mateline_id; 2],
}
versioned!(mateline_assembly_outcome);

/// A drive or a drag.
#[derive(Clone, Copy)]
pub enum Motion<'a> {
    /// Targets with their values.
    Set(&'a [(Target, f64)]),
    /// Drag targets, and the locked joints.
    Drag(&'a [Goal], &'a [JointId]),
}

impl mateline_assembly_outcome {
    /// Converts `outcome` for the caller.
    pub fn new(ids: &Ids, outcome: assembly::Outcome) -> Self {
        let (stop, limit) = match outcome.stop {
            None => (MATELINE_STOP_NONE, None),
            Some(Stop::DeadPoint) => (MATELINE_STOP_DEAD_POINT, None),
            Some(Stop::Limit(coordinate)) => {
                (MATELINE_STOP_LIMIT, Some((ids.pack(coordinate.joint), encode_enum(coordinate.value, VALUES))))
            }
            Some(Stop::Range(mate)) => (MATELINE_STOP_LIMIT, Some((ids.pack(mate), MATELINE_VALUE_FIRST))),
            Some(Stop::Conflict) => (MATELINE_STOP_CONFLICT, None),
            Some(Stop::Vetoed) => (MATELINE_STOP_VETOED, None),
        };
        let (id, value) = limit.unwrap_or_default();
        Self {
            ok: outcome.ok.into(),
            stop,
            reached: outcome.reached.unwrap_or_default(),
            limit: mateline_target { id, value },
            ..Self::default()
        }
    }
}

/// Satisfies every joint, mate and relation. What is satisfied already does not move. A connected component with a
/// conflict is unchanged, and the other components are solved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_solve(
    assembly: *mut mateline_assembly,
    control: *const mateline_control,
    outcome: *mut mateline_assembly_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let outcome = out_struct(outcome, "outcome")?;
        outcome.write(mateline_assembly_outcome::new(ids, controlled(control, |control| assembly.solve(control))?));
        Ok(())
    })
}
