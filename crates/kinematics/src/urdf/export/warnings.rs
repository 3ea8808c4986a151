//! Warnings about the joints, mates and relations that URDF cannot represent.

use mateline_assembly::Assembly;
use mateline_assembly::topology::{Attachment, SpanningTree};
use mateline_geom::Unit;

use super::joint::JointMotion;
use super::tree::UrdfTree;
use crate::joint_step::StepKind;
use crate::tolerances::UNLIMITED_MAGNITUDE;

pub(super) fn list_kinematic_warnings(
    assembly: &Assembly,
    spanning_tree: &SpanningTree,
    tree: &UrdfTree,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for &id in &spanning_tree.cut {
        let joint = &assembly.joints()[id];
        let [a, b] = [joint.a.instance, joint.b.instance].map(|instance| assembly.label(instance));
        warnings.push(format!("{} closes a loop between {a} and {b}, and was cut", assembly.label(id)));
    }
    for (index, branch) in spanning_tree.branches.iter().enumerate() {
        let reason = match branch.attachment {
            Attachment::Mate(_) => "is constrained by mates",
            Attachment::Root if index > 0 && !assembly.instances()[branch.instance].fixed => "is ungrounded",
            _ => continue,
        };
        warnings.push(format!("{} {reason}, and was fixed at its current pose", assembly.label(branch.instance)));
    }
    warnings.extend(assembly.active_mates().map(|(id, _)| format!("{} was omitted", assembly.label(id))));
    push_coordinate_warnings(tree, assembly.unit(), &mut warnings);
    let suppressed_count = assembly.instances().len() - spanning_tree.branches.len();
    if suppressed_count > 0 {
        warnings.push(format!("{suppressed_count} suppressed instances were omitted"));
    }
    warnings
}

/// Appends the warnings for each coordinate, naming the first URDF joint that it moves at unit rate.
fn push_coordinate_warnings(tree: &UrdfTree, unit: Unit, warnings: &mut Vec<String>) {
    let coordinates = &tree.coordinates;
    let mut is_reported = vec![false; coordinates.count()];
    for joint in &tree.joints {
        let Some(JointMotion { step, limits, .. }) = &joint.motion else { continue };
        let index = step.displacement.index;
        if step.displacement.rate != 1.0 || std::mem::replace(&mut is_reported[index], true) {
            continue;
        }
        let name = &joint.name;
        if step.kind == StepKind::Prismatic && limits.is_none() {
            warnings.push(format!("prismatic joint {name:?} has no limits, and was given ±{UNLIMITED_MAGNITUDE:e} m"));
        }
        if !coordinates.is_independent(index) {
            continue;
        }
        let [lower, upper] = coordinates.limits[index];
        let home_value = coordinates.home_values[index];
        if home_value != 0f64.clamp(lower, upper) {
            let (value, symbol) = match step.kind {
                StepKind::Revolute => (home_value, "rad"),
                StepKind::Prismatic => (unit.convert(home_value, Unit::Metre), "m"),
            };
            warnings.push(format!("joint {name:?} is at {value} {symbol}, which URDF does not store"));
        }
        if coordinates.is_locked[index] {
            warnings.push(format!("joint {name:?} is locked at its value, and is free in the URDF"));
        }
    }
}
