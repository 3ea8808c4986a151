//! Resolves named features, and with them the frames of joints and the conditions of mates.

use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Pose, Rotation, Vector, pose};

use crate::model::error::{AssemblyError, Cause, InItem};
use crate::model::feature::{Feature, Frame, Source, validate_axis, validate_plane};
use crate::model::instance::InstanceId;
use crate::model::item::Label;
use crate::model::joint::{JointEnd, JointId};
use crate::model::mate::lowering::{LoweredMate, MateOperands, ResolvedEnd};
use crate::model::mate::{Mate, MateEnd};
use crate::model::tables::{Model, get_item};

/// Returns the label of the part of `instance`, or of `instance` if it has no part.
fn get_owner_label(model: &Model, instance: InstanceId) -> Label {
    model.instances[instance].part.map_or_else(|| model.get_label(instance), |part| model.get_label(part))
}

fn find_feature(model: &Model, instance: InstanceId, name: &str) -> Option<Feature> {
    model.parts[model.instances[instance].part?].features.get(name)?.validate().ok()
}

fn not_found_error(model: &Model, instance: InstanceId, expected: &'static str, name: &str) -> AssemblyError {
    Cause::FeatureNotFound { owner: get_owner_label(model, instance), expected, name: name.into() }.into()
}

/// Returns the validated feature that `source` refers to on `instance`.
pub fn resolve_feature(
    model: &Model,
    instance: InstanceId,
    source: &Source<Feature>,
) -> Result<Feature, AssemblyError> {
    get_item(&model.instances, instance)?;
    match source {
        Source::Given(feature) => Ok(feature.validate()?),
        Source::Named(name) => {
            find_feature(model, instance, name).ok_or_else(|| not_found_error(model, instance, "feature", name))
        }
    }
}

/// Returns the validated `instance_from_frame` of `end`.
pub fn resolve_frame(model: &Model, end: &JointEnd) -> Result<Pose, AssemblyError> {
    let instance = end.instance;
    get_item(&model.instances, instance)?;
    let (plane, axis) = match &end.frame {
        Frame::Pose(frame) => return Ok(pose::validate(frame)?),
        Frame::PlaneAxisIntersection { plane, axis } => (plane, axis),
    };
    let plane = match plane {
        Source::Given(plane) => validate_plane(plane)?,
        Source::Named(name) => match find_feature(model, instance, name) {
            Some(Feature::Plane(plane)) => plane,
            _ => return Err(not_found_error(model, instance, "face", name)),
        },
    };
    let axis = match axis {
        Source::Given(axis) => validate_axis(axis)?,
        Source::Named(name) => match find_feature(model, instance, name) {
            Some(Feature::Axis(axis) | Feature::Cylinder { axis, .. }) => axis,
            _ => return Err(not_found_error(model, instance, "axis", name)),
        },
    };
    let origin = plane
        .intersect_axis(&axis)
        .ok_or_else(|| Cause::AxisParallelToFace { owner: get_owner_label(model, instance) })?;
    let z = *plane.direction;
    let rotation = match plane.x {
        Some(x) => Rotation::from_basis_unchecked(&[*x, z.cross(&x), z]),
        None => shortest_arc_rotation(&Vector::z(), &z),
    };
    Ok(pose::validate(&Pose::from_parts(origin.into(), rotation))?)
}

/// Returns `instance_from_frame` for the ends a and b of the joint `id`.
pub fn resolve_joint_frames(model: &Model, id: JointId) -> Result<[Pose; 2], AssemblyError> {
    let joint = get_item(&model.joints, id)?;
    let resolve_end = |end: &JointEnd| match &end.frame {
        // A stored pose was validated when the joint was added.
        Frame::Pose(frame) => Ok(*frame),
        Frame::PlaneAxisIntersection { .. } => resolve_frame(model, end).in_item(|| model.get_label(id)),
    };
    Ok([resolve_end(&joint.a)?, resolve_end(&joint.b)?])
}

/// Resolves the operands of `mate`, validates them, and returns its conditions. `poses` selects a missing alignment.
pub fn lower_mate(model: &Model, poses: &[Pose], mate: &Mate) -> Result<LoweredMate, AssemblyError> {
    let definition = mate.kind.definition();
    let resolve_end = |end: &MateEnd| {
        resolve_feature(model, end.instance, &end.feature)
            .map(|feature| ResolvedEnd { instance: end.instance, feature })
    };
    let resolve_second = |end: &MateEnd, source: Option<_>| {
        source.map(|source| resolve_feature(model, end.instance, source)).transpose()
    };
    let [second_a, second_b] = definition.second_features();
    let operands = MateOperands {
        kind_name: mate.kind.name(),
        ends: [resolve_end(&mate.a)?, resolve_end(&mate.b)?],
        extra_ends: definition.extra_ends().iter().map(resolve_end).collect::<Result<_, _>>()?,
        second_features: [resolve_second(&mate.a, second_a)?, resolve_second(&mate.b, second_b)?],
        align: mate.align,
        poses,
    };
    if mate.ends().all(|end| end.instance == mate.a.instance) {
        return Err(Cause::SameInstance(model.get_label(mate.a.instance)).into());
    }
    Ok(definition.lower(&operands)?)
}
