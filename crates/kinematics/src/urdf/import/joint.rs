//! Parses a `<joint>`.

use mateline_assembly::{Assembly, AssemblyError, Dynamics, Joint, JointEnd, JointKind};
use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Pose, Rotation, Vector, try_direction};
use mateline_io::text::ParseError;
use mateline_io::xml::Element;

use crate::tolerances::UNLIMITED_MAGNITUDE;
use crate::urdf::origin::parse_origin;

/// A `<mimic>`: this joint's coordinate is `multiplier · source + offset`.
#[derive(Clone, Copy)]
pub(super) struct Mimic {
    /// The index of the source joint.
    pub source_index: usize,
    pub multiplier: f64,
    pub offset: f64,
}

pub(super) struct UrdfJoint<'a> {
    pub element: Element<'a>,
    pub name: &'a str,
    /// The name of the parent link.
    pub parent: &'a str,
    /// The name of the child link.
    pub child: &'a str,
    pub kind: JointKind,
    origin: Pose,
    /// Rotates z, the axis of an assembly's joints, to the URDF's axis.
    axis_rotation: Rotation,
    pub limits: Option<[f64; 2]>,
    dynamics: Dynamics,
    pub initial_value: f64,
    /// Set by `resolve_mimics`.
    pub mimic: Option<Mimic>,
}

impl<'a> UrdfJoint<'a> {
    pub fn parse(element: Element<'a>, warnings: &mut Vec<ParseError>) -> Result<Self, ParseError> {
        let (kind, has_limits) = match element.required_attribute("type")?.trim() {
            "revolute" => (JointKind::Revolute, true),
            "continuous" => (JointKind::Revolute, false),
            "prismatic" => (JointKind::Slider, true),
            "fixed" => (JointKind::Rigid, false),
            "floating" => (JointKind::Free, false),
            "planar" => (JointKind::Planar, false),
            other => {
                let known = "revolute, continuous, prismatic, fixed, floating and planar";
                return Err(element.make_error(format_args!("has the type {other:?}; the types are {known}")));
            }
        };
        let axis_rotation = match kind {
            JointKind::Rigid | JointKind::Free => Rotation::identity(),
            _ => parse_axis_rotation(element)?,
        };
        for tag in ["origin", "axis", "limit", "mimic", "parent", "child"] {
            if let Some(duplicate) = element.children_named(tag).nth(1) {
                warnings.push(duplicate.make_error("occurs twice in the joint; the second was ignored"));
            }
        }
        let parse_finite = |tag, key| {
            let value = element.child(tag).map_or(Ok(None), |child| child.parse_float(key))?;
            Ok(value.filter(|value| value.is_finite()))
        };
        let limits = if has_limits { parse_limits(element, warnings)? } else { None };
        Ok(Self {
            element,
            name: element.required_attribute("name")?,
            parent: element.required_child("parent")?.required_attribute("link")?,
            child: element.required_child("child")?.required_attribute("link")?,
            kind,
            origin: parse_origin(element)?,
            axis_rotation,
            limits,
            dynamics: Dynamics {
                effort: parse_finite("limit", "effort")?,
                velocity: parse_finite("limit", "velocity")?,
                damping: parse_finite("dynamics", "damping")?,
                friction: parse_finite("dynamics", "friction")?,
            },
            initial_value: limits.map_or(0.0, |[lower, upper]| 0f64.clamp(lower, upper)),
            mimic: None,
        })
    }

    pub fn has_one_coordinate(&self) -> bool {
        self.kind.free_values().len() == 1
    }

    /// Adds the joint to `assembly`, which must already have its links.
    pub fn add_to(&self, assembly: &mut Assembly) -> Result<(), AssemblyError> {
        let axis_frame = Pose::from_parts(Default::default(), self.axis_rotation);
        let a = JointEnd::new(assembly.find_instance(self.parent)?, self.origin * axis_frame);
        let b = JointEnd::new(assembly.find_instance(self.child)?, axis_frame);
        let mut joint = Joint { name: Some(self.name.into()), dynamics: self.dynamics, ..Joint::new(self.kind, a, b) };
        let mut initial_values = Vec::new();
        for &value in self.kind.free_values() {
            joint.limits[value] = self.limits;
            initial_values.push((value, self.initial_value));
        }
        assembly.add_joint(joint, &initial_values).map(drop)
    }
}

/// Returns the shortest rotation from z to the `<axis>` of `joint`, which is x by default.
fn parse_axis_rotation(joint: Element) -> Result<Rotation, ParseError> {
    let components = joint.child("axis").map(|axis| axis.parse_floats("xyz")).transpose()?.flatten();
    let axis = try_direction("axis", components.unwrap_or([1.0, 0.0, 0.0]))
        .map_err(|error| joint.make_validation_error(error))?;
    Ok(shortest_arc_rotation(&Vector::z(), &axis))
}

fn parse_limits(joint: Element, warnings: &mut Vec<ParseError>) -> Result<Option<[f64; 2]>, ParseError> {
    let Some(limit) = joint.child("limit") else {
        warnings.push(joint.make_error("has no <limit>, so it is unlimited"));
        return Ok(None);
    };
    let lower = limit.parse_float("lower")?.unwrap_or(0.0);
    let upper = limit.parse_float("upper")?.unwrap_or(0.0);
    if limit.attribute("lower").is_none() && limit.attribute("upper").is_none() {
        warnings.push(joint.make_error("has a <limit> without lower and upper, which locks it at 0"));
    }
    if lower > upper {
        warnings.push(joint.make_error("has its lower limit above its upper one; they were swapped"));
    }
    Ok(normalize_limits([lower, upper]))
}

/// Returns the two limits in ascending order, or `None` if both mean "unlimited".
pub(super) fn normalize_limits([a, b]: [f64; 2]) -> Option<[f64; 2]> {
    let limits = [a.min(b), a.max(b)].map(|limit| limit.clamp(-UNLIMITED_MAGNITUDE, UNLIMITED_MAGNITUDE));
    (limits != [-UNLIMITED_MAGNITUDE, UNLIMITED_MAGNITUDE]).then_some(limits)
}
