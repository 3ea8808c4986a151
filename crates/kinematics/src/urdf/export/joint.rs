//! Writes `<joint>` elements.

use std::collections::HashMap;

use mateline_assembly::Dynamics;
use mateline_geom::{Pose, Unit};

use crate::joint_step::{AffineCoordinateMap, JointStep, StepKind};
use crate::tolerances::UNLIMITED_MAGNITUDE;
use crate::urdf::origin::{snap_to_round_value, write_origin};
use crate::urdf::xml_writer::ElementBuilder;

/// One joint of the URDF, which has at most one degree of freedom.
pub(super) struct ExportedJoint {
    pub name: String,
    /// The name of the parent link.
    pub parent: String,
    /// The name of the child link.
    pub child: String,
    pub origin: Pose,
    pub dynamics: Dynamics,
    /// `None` for a fixed joint.
    pub motion: Option<JointMotion>,
}

pub(super) struct JointMotion {
    /// The step, whose displacement is a function of its own joint's coordinate, even if that one is dependent.
    pub step: JointStep,
    /// The URDF's coordinate, in metres or radians, as a function of the robot's independent coordinate.
    pub urdf_coordinate: AffineCoordinateMap,
    /// In metres or radians, in either order.
    pub limits: Option<[f64; 2]>,
}

/// Returns the element of each of `joints`.
///
/// Of the URDF joints that one independent coordinate moves, one is the mimic source: the coordinate's own joint, or if
/// that was cut, the first of the others.
pub(super) fn write_joints(joints: &[ExportedJoint], unit: Unit) -> impl Iterator<Item = ElementBuilder> {
    let mut candidates: Vec<_> =
        joints.iter().filter_map(|joint| Some((&joint.name, joint.motion.as_ref()?))).collect();
    candidates.sort_by_key(|(_, JointMotion { step, urdf_coordinate, .. })| {
        (step.displacement.rate != 1.0, step.displacement.index != urdf_coordinate.index)
    });
    let mut sources = HashMap::new();
    for (name, motion) in candidates {
        sources.entry(motion.urdf_coordinate.index).or_insert((name, motion.urdf_coordinate));
    }
    joints.iter().map(move |joint| {
        let mut element = write_joint(joint, unit);
        if let Some(JointMotion { urdf_coordinate, .. }) = joint.motion
            && let (source_name, source_coordinate) = sources[&urdf_coordinate.index]
            && *source_name != joint.name
        {
            let multiplier = urdf_coordinate.rate / source_coordinate.rate;
            let offset = urdf_coordinate.offset - multiplier * source_coordinate.offset;
            let mimic = ElementBuilder::new("mimic").with_attribute("joint", source_name);
            element.children.push(mimic.with_floats("multiplier", &[multiplier]).with_floats("offset", &[offset]));
        }
        element
    })
}

fn write_joint(joint: &ExportedJoint, unit: Unit) -> ElementBuilder {
    let (type_name, limits) = match joint.motion.as_ref().map(|motion| (motion.step.kind, motion.limits)) {
        None => ("fixed", None),
        Some((StepKind::Revolute, None)) => ("continuous", None),
        Some((StepKind::Revolute, limits)) => ("revolute", limits),
        Some((StepKind::Prismatic, limits)) => {
            ("prismatic", limits.or(Some([-UNLIMITED_MAGNITUDE, UNLIMITED_MAGNITUDE])))
        }
    };
    let mut element =
        ElementBuilder::new("joint").with_attribute("name", &joint.name).with_attribute("type", type_name);
    element.children.push(ElementBuilder::new("parent").with_attribute("link", &joint.parent));
    element.children.push(ElementBuilder::new("child").with_attribute("link", &joint.child));
    element.children.extend(write_origin(&joint.origin, unit));
    if let Some(motion) = &joint.motion {
        let axis = motion.step.axis.map(snap_to_round_value);
        element.children.push(ElementBuilder::new("axis").with_floats("xyz", axis.as_slice()));
    }
    let Dynamics { effort, velocity, damping, friction } = joint.dynamics;
    if limits.is_some() || effort.is_some() || velocity.is_some() {
        // URDF requires effort and velocity.
        let limit = ElementBuilder::new("limit")
            .with_optional_float("lower", limits.map(|[a, b]| a.min(b)))
            .with_optional_float("upper", limits.map(|[a, b]| a.max(b)))
            .with_floats("effort", &[effort.unwrap_or(0.0)])
            .with_floats("velocity", &[velocity.unwrap_or(0.0)]);
        element.children.push(limit);
    }
    if damping.is_some() || friction.is_some() {
        let dynamics = ElementBuilder::new("dynamics").with_optional_float("damping", damping);
        element.children.push(dynamics.with_optional_float("friction", friction));
    }
    element
}
