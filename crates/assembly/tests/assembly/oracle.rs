//! An independent evaluation of joints, mates and relations, in 4×4 matrices and without the solver's equations.

use std::f64::consts::{FRAC_PI_2, TAU};

use mateline_assembly::Value::*;
use mateline_assembly::*;
use mateline_geom::{Pose, Vector};
use nalgebra::{Matrix4, Rotation3};

fn joint_error(assembly: &Assembly, id: JointId, joint: &Joint) -> f64 {
    let values = assembly.values(id).unwrap();
    let frames = assembly.frames(id).unwrap();
    let rotate = |axis, angle| Rotation3::from_axis_angle(&axis, angle).to_homogeneous();
    let pitch = if let JointKind::Screw(screw) = joint.kind { screw.pitch } else { 0.0 };
    let slot_direction = if let JointKind::PinSlot(slot) = joint.kind { slot.slot_direction } else { 0.0 };
    let slot = Vector::new(slot_direction.cos(), slot_direction.sin(), 0.0) * values[Slide];
    let shift = Vector::new(values[Dx], values[Dy], values[Offset] + pitch * values[Angle] / TAU) + slot;
    let motion = rotate(Vector::x_axis(), if joint.flip { TAU / 2.0 } else { 0.0 })
        * Matrix4::new_translation(&shift)
        * rotate(Vector::x_axis(), values[TiltX])
        * rotate(Vector::y_axis(), values[TiltY])
        * rotate(Vector::z_axis(), values[Angle]);
    let world = |end: &JointEnd, frame: Pose| (assembly.pose(end.instance).unwrap() * frame).to_homogeneous();
    let limit_violations = Value::ALL.map(|value| (joint.clamp(value, values[value]) - values[value]).abs());
    (world(&joint.a, frames[0]) * motion - world(&joint.b, frames[1])).amax() + limit_violations.iter().sum::<f64>()
}

/// Returns the dimension, origin, direction and radius of a feature in the world.
fn geometry(assembly: &Assembly, instance: InstanceId, source: &Source<Feature>) -> (usize, Vector, Vector, f64) {
    let (dimension, origin, direction, radius) = match assembly.feature(instance, source).unwrap() {
        Feature::Point(point) => (0, point, Vector::zeros(), 0.0),
        Feature::Sphere { center, radius } => (0, center, Vector::zeros(), radius),
        Feature::Axis(axis) => (1, axis.origin, *axis.direction, 0.0),
        Feature::Cylinder { axis, radius } => (1, axis.origin, *axis.direction, radius),
        Feature::Plane(plane) => (2, plane.origin, *plane.direction, 0.0),
    };
    let pose = assembly.pose(instance).unwrap();
    (dimension, (pose * origin).coords, pose * direction, radius)
}

fn mate_error(assembly: &Assembly, mate: &Mate) -> f64 {
    let [mut a, mut b] = [&mate.a, &mate.b].map(|end| geometry(assembly, end.instance, &end.feature));
    if let MateKind::Width(width) = &mate.kind {
        a.1 = (a.1 + geometry(assembly, mate.a.instance, &width.second_a).1) / 2.0;
        if let Some(second_b) = &width.second_b {
            b.1 = (b.1 + geometry(assembly, mate.b.instance, second_b).1) / 2.0;
        }
    }
    if let MateKind::Symmetric(SymmetricMate { mirror }) = &mate.kind {
        let (_, origin, normal, _) = geometry(assembly, mirror.instance, &mirror.feature);
        (a.1, a.2) = (a.1 - normal * 2.0 * (a.1 - origin).dot(&normal), a.2 - normal * 2.0 * a.2.dot(&normal));
    }
    let ((big, from, u, radius_a), (small, to, v, radius_b)) = if b.0 > a.0 { (b, a) } else { (a, b) };
    let between = u.cross(&v).norm().atan2(u.dot(&v));
    let same = mate.align != Some(Align::Opposed);
    let deviation = |actual: f64, default: f64| match mate.kind.extent().unwrap_or(Extent::Exactly(default)) {
        Extent::Exactly(value) => (actual - value).abs(),
        Extent::Between([low, high]) => (actual - actual.clamp(low, high)).abs(),
    };
    let tilt = match (small, &mate.kind) {
        (0, _) => 0.0,
        _ if small != big => u.dot(&v).abs(),
        (_, MateKind::Tangent) => u.cross(&v).norm(),
        _ => (u - if same { v } else { -v }).norm(),
    };
    let distance = [(to - from).norm(), (to - from).cross(&u).norm(), (to - from).dot(&u)][big];
    match mate.kind {
        MateKind::Angle(_) | MateKind::Perpendicular => {
            deviation(if big == small { between } else { (FRAC_PI_2 - between).abs() }, FRAC_PI_2)
        }
        MateKind::Parallel => tilt,
        MateKind::Tangent if big == 2 => tilt + deviation(distance, if same { -radius_b } else { radius_b }),
        MateKind::Tangent => {
            tilt + deviation(distance, if same { (radius_a - radius_b).abs() } else { radius_a + radius_b })
        }
        _ => tilt + deviation(distance, 0.0),
    }
}

/// Returns the largest error of an active joint, mate or relation.
pub fn compute_max_error(assembly: &Assembly) -> f64 {
    let relation_error = |relation: &Relation| {
        assembly.value(relation.b).unwrap()
            - relation.ratio * assembly.value(relation.a).unwrap()
            - relation.offset.unwrap()
    };
    let joints = assembly.active_joints().map(|(id, joint)| joint_error(assembly, id, joint));
    let mates = assembly.active_mates().map(|(_, mate)| mate_error(assembly, mate));
    let errors =
        joints.chain(mates).chain(assembly.active_relations().map(|(_, relation)| relation_error(relation).abs()));
    errors.fold(0.0, |max, error| if error <= max { max } else { error })
}

/// Asserts that every constraint is satisfied within the reported position uncertainty, if `ok` is true.
#[track_caller]
pub fn assert_satisfied_if_ok(assembly: &Assembly, ok: bool) {
    let max_coordinate = assembly.poses().iter().map(|pose| pose.translation.vector.amax()).fold(0.0, f64::max);
    let allowed = mateline_geom::Unit::Millimetre.convert(1e-6, assembly.unit()).max(1e-8)
        + 1e-13 * max_coordinate
        + assembly.slack();
    assert!(
        !ok || compute_max_error(assembly) <= allowed,
        "the outcome is ok, but the error is {:e}",
        compute_max_error(assembly)
    );
}
