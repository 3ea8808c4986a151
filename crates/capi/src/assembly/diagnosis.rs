//! Diagnosis and velocity analysis of an assembly. Each call solves the assembly first if it was edited.

use mateline::assembly::{Assembly, Freedom, Gap, InstanceId, JointValue, Rates, Target};

use super::items::{mateline_assembly, pack_item};
use super::joint::{joint_value, mateline_value};
use super::value::{mateline_setting, mateline_target, target};
use crate::prelude::*;

/// The diagnosis of a solved assembly. `mateline_assembly_findings` lists the items that are counted here.
#[repr(C)]
#[derive(Default)]
pub struct mateline_assembly_diagnosis {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether there is no conflict.
    pub ok: mateline_bool,
    /// The degrees of freedom: the count of independent finite motions, with the driven coordinates and the first
    /// instance of each ungrounded component fixed.
    pub dof: usize,
    /// The count of independent conflicts.
    pub conflicts: usize,
    /// The count of joints, mates and relations that are redundant with earlier ones.
    pub redundant: usize,
    /// The count of ungrounded components: connected components without a fixed instance.
    pub unanchored: usize,
}
versioned!(mateline_assembly_diagnosis);

/// Counts the degrees of freedom, the conflicts and the redundant constraints. Only the loops that were edited or have
/// moved since the last call are analysed again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_diagnose(
    assembly: *mut mateline_assembly,
    control: *const mateline_control,
    diagnosis: *mut mateline_assembly_diagnosis,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, _| {
        let diagnosis = out_struct(diagnosis, "diagnosis")?;
        let result = controlled(control, |control| assembly.diagnose(control))?;
        let [conflicts, redundant, unanchored] =
            [result.conflicts.len(), result.redundant.len(), result.unanchored.len()];
        diagnosis.write(mateline_assembly_diagnosis {
            struct_size: 0,
            ok: result.ok.into(),
            dof: result.dof,
            conflicts,
            redundant,
            unanchored,
        });
        Ok(())
    })
}

/// Returns the list `finding` of the diagnosis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_findings(
    assembly: *mut mateline_assembly,
    finding: mateline_finding,
    control: *const mateline_control,
    items: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let items = Buffer::new(items, capacity, count, "items")?;
        if ![MATELINE_FINDING_CONFLICTS, MATELINE_FINDING_REDUNDANT, MATELINE_FINDING_UNANCHORED].contains(&finding) {
            return Err(ApiError::invalid(format_args!("{finding} is not a mateline_finding that an assembly has")));
        }
        let result = controlled(control, |control| assembly.diagnose(control))?;
        match finding {
            MATELINE_FINDING_CONFLICTS => items.fill(flatten_sets(result.conflicts, |item| pack_item(ids, item))),
            MATELINE_FINDING_REDUNDANT => items.fill(result.redundant.into_iter().map(|item| pack_item(ids, item))),
            _ => items.fill(flatten_sets(result.unanchored, |id| ids.pack(id))),
        }
    })
}

/// The closure error of one loop.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_gap {
    /// The joint or the mate that closes the loop.
    pub id: mateline_id,
    /// The norm of the sum of the translation errors around the loop.
    pub length: f64,
    /// The norm of the sum of the rotation errors around the loop.
    pub angle: f64,
}

/// Lists the closure error of each loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_gaps(
    assembly: *mut mateline_assembly,
    control: *const mateline_control,
    gaps: *mut mateline_gap,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let gaps = Buffer::new(gaps, capacity, count, "gaps")?;
        let result = controlled(control, |control| assembly.diagnose(control))?.gaps;
        gaps.fill(result.into_iter().map(|Gap { item, length, angle }| mateline_gap {
            id: pack_item(ids, item),
            length,
            angle,
        }))
    })
}

/// The type of a degree of freedom of an instance.
pub type mateline_freedom_type = u32;
/// A translation along `direction`.
pub const MATELINE_FREEDOM_SLIDES: mateline_freedom_type = 0;
/// A rotation about the axis through `origin` along `direction`.
pub const MATELINE_FREEDOM_TURNS: mateline_freedom_type = 1;
/// A helical motion about that axis, which advances by `pitch` in each revolution.
pub const MATELINE_FREEDOM_SCREWS: mateline_freedom_type = 2;

/// One degree of freedom of an instance at its current pose, in world coordinates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_freedom {
    /// The instance.
    pub instance: mateline_id,
    /// Selects the fields that are used.
    pub r#type: mateline_freedom_type,
    /// The point of the axis that is nearest to the instance's origin.
    pub origin: [f64; 3],
    /// A unit vector.
    pub direction: [f64; 3],
    /// The advance in one revolution.
    pub pitch: f64,
}

/// Lists the degrees of freedom of each instance, in the order of the instances. An instance that cannot move has no
/// entry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_mobility(
    assembly: *mut mateline_assembly,
    control: *const mateline_control,
    freedoms: *mut mateline_freedom,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let freedoms = Buffer::new(freedoms, capacity, count, "freedoms")?;
        let entry = |instance: InstanceId, freedom: &Freedom| {
            let (kind, origin, direction, pitch) = match *freedom {
                Freedom::Slides(direction) => (MATELINE_FREEDOM_SLIDES, [0.0; 3], direction, 0.0),
                Freedom::Turns(axis) => (MATELINE_FREEDOM_TURNS, axis.origin.into(), axis.direction, 0.0),
                Freedom::Screws(axis, pitch) => (MATELINE_FREEDOM_SCREWS, axis.origin.into(), axis.direction, pitch),
            };
            mateline_freedom {
                instance: ids.pack(instance),
                r#type: kind,
                origin,
                direction: (*direction).into(),
                pitch,
            }
        };
        let result = controlled(control, |control| assembly.mobility(control))?;
        let entries = result.iter().flat_map(|item| item.freedoms.iter().map(|freedom| entry(item.instance, freedom)));
        freedoms.fill_counted(entries.clone().count(), entries)
    })
}

unsafe fn compute_rates(
    assembly: &mut Assembly,
    ids: &Ids,
    target: Target,
    held: &[mateline_target],
    control: *const mateline_control,
) -> ApiResult<Option<Rates>> {
    let held =
        held.iter().map(|item| joint_value(assembly, ids, item.id, item.value)).collect::<ApiResult<Vec<_>>>()?;
    controlled(control, |control| assembly.rates(target, &held, control))
}

/// Lists the velocity ratios: the derivative of every free coordinate by the target `id` and `value`, with the driven
/// and the `held` coordinates constant. The list is empty if the target cannot move: at a dead point, at a limit, or in
/// a conflict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_rates(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    value: mateline_value,
    held: *const mateline_target,
    held_count: usize,
    control: *const mateline_control,
    rates: *mut mateline_setting,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let target = target(assembly, ids, id, value)?;
        let rates = Buffer::new(rates, capacity, count, "rates")?;
        let Some(result) = compute_rates(assembly, ids, target, slice(held, held_count, "held")?, control)? else {
            return rates.fill([]);
        };
        let rate = |(coordinate, _): (JointValue, f64)| {
            mateline_setting::new(ids, coordinate, result.values[coordinate.joint.index()][coordinate.value])
        };
        rates.fill_counted(assembly.free_values().count(), assembly.free_values().map(rate))
    })
}

/// The velocity of a frame, in world axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_twist {
    /// The velocity of the frame's origin.
    pub linear: [f64; 3],
    /// The angular velocity, in radians.
    pub angular: [f64; 3],
}

/// Lists the derivative of every instance's pose, in the order of `mateline_assembly_items`. The arguments are those of
/// `mateline_assembly_rates`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_twists(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    value: mateline_value,
    held: *const mateline_target,
    held_count: usize,
    control: *const mateline_control,
    twists: *mut mateline_twist,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let target = target(assembly, ids, id, value)?;
        let twists = Buffer::new(twists, capacity, count, "twists")?;
        let Some(result) = compute_rates(assembly, ids, target, slice(held, held_count, "held")?, control)? else {
            return twists.fill([]);
        };
        let entries = assembly.instances().iter().map(|(id, _)| result.twists[id.index()]);
        let entries =
            entries.map(|twist| mateline_twist { linear: twist.linear.into(), angular: twist.angular.into() });
        twists.fill_counted(assembly.instances().len(), entries)
    })
}
