//! Converts `<mimic>` elements to relations.
//!
//! In URDF a mimic joint follows its source regardless of its own limits, whereas a relation stops the source at them.
//! The limits of a mimic joint are therefore widened to the range that its source requires.

use std::collections::HashMap;

use mateline_assembly::{Assembly, AssemblyError, JointKind, JointValue, Relation};
use mateline_io::text::ParseError;

use super::joint::{Mimic, UrdfJoint, normalize_limits};

/// Parses each `<mimic>`, and sets its joint's initial value and limits from the source joint.
pub(super) fn resolve_mimics(joints: &mut [UrdfJoint], warnings: &mut Vec<ParseError>) -> Result<(), ParseError> {
    let mut dependents = parse_mimics(joints, warnings)?;
    let mut stack: Vec<_> = (0..joints.len()).filter(|&index| joints[index].mimic.is_none()).collect();
    // The reachable range of a mimic joint may be narrower than its limits.
    let mut reachable_ranges: Vec<_> = joints.iter().map(|joint| joint.limits).collect();
    while let Some(index) = stack.pop() {
        stack.append(&mut dependents[index]);
        let Some(Mimic { source_index, multiplier, offset }) = joints[index].mimic else { continue };
        let map_value = |value: f64| multiplier * value + offset;
        reachable_ranges[index] = if multiplier == 0.0 {
            Some([offset; 2])
        } else {
            reachable_ranges[source_index].and_then(|range| normalize_limits(range.map(map_value)))
        };
        joints[index].initial_value = map_value(joints[source_index].initial_value);
        let joint = &mut joints[index];
        let widened = joint
            .limits
            .zip(reachable_ranges[index])
            .map(|(limits, range)| [limits[0].min(range[0]), limits[1].max(range[1])]);
        if widened != joint.limits {
            joint.limits = widened;
            warnings.push(joint.element.make_error("has limits that its <mimic> exceeds; they were widened"));
        }
    }
    // The search has consumed the dependents of every joint that an independent joint drives.
    match dependents.iter().flatten().next() {
        Some(&index) => {
            Err(joints[index].element.make_error("depends on a cycle of mimics, which has no independent joint"))
        }
        None => Ok(()),
    }
}

/// Sets [`UrdfJoint::mimic`], and returns for each joint the indices of the joints that mimic it.
fn parse_mimics(joints: &mut [UrdfJoint], warnings: &mut Vec<ParseError>) -> Result<Vec<Vec<usize>>, ParseError> {
    let joint_indices: HashMap<_, _> = joints.iter().enumerate().map(|(index, joint)| (joint.name, index)).collect();
    let mut dependents = vec![Vec::new(); joints.len()];
    for index in 0..joints.len() {
        let element = joints[index].element;
        let Some(mimic) = element.child("mimic").filter(|_| joints[index].kind != JointKind::Rigid) else { continue };
        let name = mimic.required_attribute("joint")?;
        let multiplier = mimic.parse_float("multiplier")?.unwrap_or(1.0);
        let offset = mimic.parse_float("offset")?.unwrap_or(0.0);
        if !(multiplier.is_finite() && offset.is_finite()) {
            return Err(mimic.make_error("has a multiplier or an offset that is not finite"));
        }
        match joint_indices.get(name) {
            Some(&source_index) if joints[source_index].has_one_coordinate() && joints[index].has_one_coordinate() => {
                joints[index].mimic = Some(Mimic { source_index, multiplier, offset });
                dependents[source_index].push(index);
            }
            Some(&source_index)
                if joints[source_index].kind == JointKind::Rigid && joints[index].has_one_coordinate() =>
            {
                joints[index].initial_value = offset;
                joints[index].limits = Some([offset; 2]);
                warnings.push(
                    element.make_error(format_args!("mimics the fixed joint {name:?}, so it is locked at its offset")),
                );
            }
            Some(_) => {
                return Err(
                    element.make_error(format_args!("cannot mimic {name:?}: both joints must have one coordinate"))
                );
            }
            None => {
                warnings.push(
                    element.make_error(format_args!("mimics {name:?}, which is not in the file; it moves freely")),
                );
            }
        }
    }
    Ok(dependents)
}

/// Adds the relation for the `<mimic>` of `dependent`, if it has one. The relation has the name of `dependent`.
pub(super) fn add_mimic_relation(
    assembly: &mut Assembly,
    dependent: &UrdfJoint,
    joints: &[UrdfJoint],
) -> Result<(), AssemblyError> {
    let Some(Mimic { source_index, multiplier, offset }) = dependent.mimic else { return Ok(()) };
    let find_coordinate = |joint: &UrdfJoint| {
        assembly.find_joint(joint.name).map(|id| JointValue { joint: id, value: joint.kind.free_values()[0] })
    };
    let relation = Relation::new(find_coordinate(&joints[source_index])?, find_coordinate(dependent)?, multiplier);
    assembly.add_relation(Relation { name: Some(dependent.name.into()), offset: Some(offset), ..relation }).map(drop)
}
