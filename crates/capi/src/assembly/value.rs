//! Joint coordinates and the values of mates.

use mateline::assembly::{Assembly, JointValue, Target};
use smallvec::SmallVec;

use super::items::mateline_assembly;
use super::joint::{MATELINE_VALUE_FIRST, VALUES, joint_value, mateline_value};
use crate::prelude::*;

/// Identifies a joint coordinate or a mate's value.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_target {
    /// The joint or the mate.
    pub id: mateline_id,
    /// The joint's coordinate.
    pub value: mateline_value,
}

/// A drive target: a joint coordinate or a mate's value, and a number for it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_setting {
    /// The joint or the mate.
    pub id: mateline_id,
    /// The joint's coordinate.
    pub value: mateline_value,
    /// A length, or an angle in radians.
    pub number: f64,
}

/// Returns the target that the caller's `id` and `value` identify.
pub fn target(assembly: &Assembly, ids: &Ids, id: mateline_id, value: mateline_value) -> ApiResult<Target> {
    match kind_of(id) {
        MATELINE_KIND_MATE if value == MATELINE_VALUE_FIRST => ids.unpack(id).map(Target::Mate),
        _ => joint_value(assembly, ids, id, value).map(Target::Value),
    }
}

impl mateline_setting {
    /// Creates the entry for a joint coordinate.
    pub fn new(ids: &Ids, coordinate: JointValue, number: f64) -> Self {
        Self { id: ids.pack(coordinate.joint), value: encode_enum(coordinate.value, VALUES), number }
    }

    /// Decodes the caller's array. A short one needs no allocation.
    pub(crate) unsafe fn list(
        assembly: &Assembly,
        ids: &Ids,
        settings: *const Self,
        count: usize,
    ) -> ApiResult<SmallVec<(Target, f64), 16>> {
        slice(settings, count, "settings")?
            .iter()
            .map(|entry| Ok((target(assembly, ids, entry.id, entry.value)?, entry.number)))
            .collect()
    }
}

/// Returns one coordinate of a joint, or the value of a mate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_value(
    assembly: *const mateline_assembly,
    id: mateline_id,
    value: mateline_value,
    number: *mut f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        out(number, "number")?.write(assembly.target_value(target(assembly, ids, id, value)?)?);
        Ok(())
    })
}

/// Lists every free coordinate of every joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_values(
    assembly: *const mateline_assembly,
    values: *mut mateline_setting,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        let entries = assembly.free_values().map(|(coordinate, number)| mateline_setting::new(ids, coordinate, number));
        Buffer::new(values, capacity, count, "values")?.fill_counted(assembly.free_values().count(), entries)
    })
}
