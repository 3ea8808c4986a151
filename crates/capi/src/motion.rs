//! Driving and dragging an assembly. A dead point is a result, not an error. Each call solves the assembly first if it
//! was edited.

use mateline::assembly::{Assembly, Goal, JointId, Veto};
use smallvec::SmallVec;

use crate::assembly::{Motion, mateline_assembly, mateline_assembly_outcome, mateline_setting};
use crate::interference::{mateline_checker, mateline_clash_options, until_contact};
use crate::prelude::*;

/// A drag target: a point or a frame on an instance, and its target pose.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_goal {
    /// The instance.
    pub instance: mateline_id,
    /// The dragged frame, in the instance's coordinates.
    pub tip: mateline_pose,
    /// The target, in world coordinates. If its quaternion is all zero, the rotation is free.
    pub to: mateline_pose,
    /// The weight of the position error. Zero means 1.
    pub position_weight: f64,
    /// The weight of the rotation error, in which a radian equals the mechanism's length scale. Zero means 1.
    pub rotation_weight: f64,
}

/// A step callback: receives the assembly after a step, and returns whether to accept that step. It may read or clone
/// `step`, which is valid until it returns. The rules of `mateline_progress` apply to it too.
pub type mateline_veto =
    Option<unsafe extern "C" fn(user: *mut c_void, step: *const mateline_assembly) -> mateline_bool>;

/// The restrictions on a drive or a drag. After a contact or a veto, the assembly stays at the last accepted step.
#[repr(C)]
#[derive(Default)]
pub struct mateline_motion_options {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// For a drag: the joints whose coordinates stay constant.
    pub locked: *const mateline_id,
    /// The length of `locked`.
    pub locked_count: usize,
    /// If it is not null, the motion stops where the first new clash would begin. A pair that clashes at the start
    /// stops it only if it separates and touches again. The call needs exclusive use of the checker, and may fail as a
    /// check does.
    pub checker: *mut mateline_checker,
    /// The options of `checker`. May be null.
    pub clash_options: *const mateline_clash_options,
    /// A step callback, in place of a checker. A step that it rejects is shortened. May be null.
    pub veto: mateline_veto,
    /// Passed to `veto`.
    pub user: *mut c_void,
}
versioned!(mateline_motion_options);

/// Applies `motion` to `assembly` as far as `options` allow.
unsafe fn run_motion(
    motion: Motion,
    assembly: &mut Assembly,
    ids: &Ids,
    options: &mateline_motion_options,
    control: *const mateline_control,
) -> ApiResult<mateline_assembly_outcome> {
    if !options.checker.is_null() {
        if options.veto.is_some() {
            return Err(ApiError::invalid("give a checker or a veto, not both"));
        }
        return until_contact(options.checker, assembly, ids, motion, options.clash_options, control);
    }
    let mut veto = options.veto.map(|veto| {
        move |step: &Assembly| {
            let step = mateline_assembly::into_raw(step.clone(), ids.clone());
            let allowed = veto(options.user, step) != 0;
            free(step);
            allowed
        }
    });
    let veto = veto.as_mut().map(|veto| veto as Veto);
    let outcome = controlled(control, |control| match (motion, veto) {
        (Motion::Set(targets), None) => assembly.set(targets, control),
        (Motion::Set(targets), Some(veto)) => assembly.set_until(targets, control, veto),
        (Motion::Drag(goals, locked), veto) => assembly.drag_to(goals, locked, control, veto),
    })?;
    Ok(mateline_assembly_outcome::new(ids, outcome))
}

impl mateline_goal {
    /// Decodes the caller's array. A short one needs no allocation.
    unsafe fn list(ids: &Ids, goals: *const Self, count: usize) -> ApiResult<SmallVec<Goal, 4>> {
        let weight = |given: f64| if given == 0.0 { 1.0 } else { given };
        let goal = |goal: &Self| {
            let rotation_weight = if goal.to.rotation == [0.0; 4] { 0.0 } else { weight(goal.rotation_weight) };
            let instance = ids.unpack(goal.instance)?;
            let tip = goal.tip.get()?;
            let to = goal.to.get()?;
            Ok(Goal { instance, tip, to, position_weight: weight(goal.position_weight), rotation_weight })
        };
        slice(goals, count, "goals")?.iter().map(goal).collect()
    }
}

/// Drives all `settings` together to their numbers, clamped to their limits, with the loops following on the same
/// branch. If a dead point or another limit blocks the path, nothing changes, and `outcome` reports where and why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_set(
    assembly: *mut mateline_assembly,
    settings: *const mateline_setting,
    count: usize,
    options: *const mateline_motion_options,
    control: *const mateline_control,
    outcome: *mut mateline_assembly_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let options = optional_struct(options, "options")?;
        let outcome = out_struct(outcome, "outcome")?;
        if options.locked_count > 0 {
            return Err(ApiError::invalid(
                "only a drag has locked joints; to keep a coordinate constant in a drive, set it to its current value",
            ));
        }
        let targets = mateline_setting::list(assembly, ids, settings, count)?;
        outcome.write(run_motion(Motion::Set(&targets), assembly, ids, &options, control)?);
        Ok(())
    })
}

/// Moves each of `goals` as near to its target as the constraints allow, on the same branch for any distance. Not
/// reaching a target is not a failure. After the first call with the same frames, it allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_drag(
    assembly: *mut mateline_assembly,
    goals: *const mateline_goal,
    count: usize,
    options: *const mateline_motion_options,
    control: *const mateline_control,
    outcome: *mut mateline_assembly_outcome,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let options = optional_struct(options, "options")?;
        let outcome = out_struct(outcome, "outcome")?;
        let locked: SmallVec<JointId, 16> = ids.unpack_all(options.locked, options.locked_count, "locked")?;
        let goals = mateline_goal::list(ids, goals, count)?;
        outcome.write(run_motion(Motion::Drag(&goals, &locked), assembly, ids, &options, control)?);
        Ok(())
    })
}
