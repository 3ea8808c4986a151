//! The DH table of a serial chain, from the common normals of its consecutive joint axes.

use std::f64::consts::FRAC_PI_2;

use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Pose, Vector};

use super::table::{Convention, Row, Table};
use crate::error::KinematicsError;
use crate::joint_step::StepKind;
use crate::model::coordinates::UNLIMITED;
use crate::model::robot::CompiledRobot;
use crate::open_chain::serial_chain::SerialChain;
use crate::tolerances::{DH_SNAP_TOLERANCE, MAX_PARALLEL_SINE};

/// Returns the table that has the forward kinematics of `chain`, with a row for each step.
pub(crate) fn extract_table(
    robot: &CompiledRobot,
    chain: &SerialChain,
    convention: Convention,
) -> Result<Table, KinematicsError> {
    check_representable(robot, chain)?;

    // With all coordinates at zero: a frame whose z is the axis of each step, and then the end effector.
    let mut axis_frames = Vec::new();
    let mut world_from_step = Pose::identity();
    for step in &chain.steps {
        world_from_step *= step.origin;
        axis_frames.push(world_from_step * shortest_arc_rotation(&Vector::z(), &step.axis));
    }
    let world_from_tip = world_from_step * chain.tool;
    axis_frames.push(world_from_tip);
    let link_lengths = axis_frames.array_windows().map(|[a, b]| (b.translation.vector - a.translation.vector).norm());
    let length_tolerance = DH_SNAP_TOLERANCE * (link_lengths.sum::<f64>() + axis_frames[0].translation.vector.norm());

    // An additional common normal connects the world's z to the first axis.
    let base_row = fit_common_normal(&axis_frames[0], length_tolerance);
    let mut base = base_row.z_screw() * base_row.x_screw();
    let mut world_from_link = base;
    let mut rows = Vec::new();
    for (index, step) in chain.steps.iter().enumerate() {
        let link_from_next = world_from_link.inv_mul(&axis_frames[index + 1]);
        let mut row = if index + 1 == chain.steps.len() {
            fit_last_row(&link_from_next, length_tolerance)
        } else {
            fit_common_normal(&link_from_next, length_tolerance)
        };
        row.slides = step.kind == StepKind::Prismatic;
        row.limits = Some(robot.coordinates.limits[step.displacement.index]).filter(|&limits| limits != UNLIMITED);
        world_from_link *= row.z_screw() * row.x_screw();
        rows.push(row);
    }
    if convention == Convention::Modified {
        // The product is the same, with each x screw shifted to the next row.
        let mut previous_row = base_row;
        for row in &mut rows {
            std::mem::swap(&mut row.a, &mut previous_row.a);
            std::mem::swap(&mut row.alpha, &mut previous_row.alpha);
        }
        base = base_row.z_screw();
        world_from_link *= previous_row.x_screw().inverse();
    }
    let tool = world_from_link.inv_mul(&world_from_tip);
    let is_identity =
        tool.translation.vector.norm() <= length_tolerance && tool.rotation.imag().norm() <= DH_SNAP_TOLERANCE;
    Ok(Table { unit: robot.assembly.unit(), convention, base, rows, tool: (!is_identity).then_some(tool) })
}

/// Fails unless the robot is an open chain, and each step of `chain` has a coordinate of its own.
fn check_representable(robot: &CompiledRobot, chain: &SerialChain) -> Result<(), KinematicsError> {
    if let Some(item) = robot.loop_closure {
        let cause = "it makes the robot a closed chain, which a DH table cannot represent";
        return Err(KinematicsError::Rejected { item: robot.assembly.label(item), cause });
    }
    let mut is_used = vec![false; robot.coordinates.count()];
    for map in chain.steps.iter().map(|step| step.displacement) {
        if std::mem::replace(&mut is_used[map.index], true) || map.rate != 1.0 || map.offset != 0.0 {
            let item = robot.assembly.label(robot.coordinates.ids[map.index].joint);
            let cause = "its value moves a screw or another joint, which a DH table cannot represent";
            return Err(KinematicsError::Rejected { item, cause });
        }
    }
    Ok(())
}

/// Returns the standard row from the current frame to a frame on the z axis of `next`, which is in the current frame.
///
/// Of the common normal's two directions, the one closer to x is chosen. For parallel axes, the normal at d = 0 is
/// chosen.
fn fit_common_normal(next: &Pose, length_tolerance: f64) -> Row {
    let point = next.translation.vector;
    let axis = next.rotation * Vector::z();
    let sine = axis.x.hypot(axis.y);
    let (normal, d) = if sine > MAX_PARALLEL_SINE {
        (Vector::z().cross(&axis) / sine, point.z - axis.z * (point.xy().dot(&axis.xy()) / (sine * sine)))
    } else {
        (Vector::new(point.x, point.y, 0.0).try_normalize(length_tolerance).unwrap_or(Vector::x()), 0.0)
    };
    let is_reversed =
        if normal.x.abs() > MAX_PARALLEL_SINE { normal.x < 0.0 } else { normal.dot(&point) < -length_tolerance };
    build_row(if is_reversed { -normal } else { normal }, d, next, length_tolerance)
}

/// Returns the row that ends exactly at `tip` if one exists, and otherwise a translation along z to its height.
fn fit_last_row(tip: &Pose, length_tolerance: f64) -> Row {
    let x_axis = tip.rotation * Vector::x();
    let point = tip.translation.vector;
    if x_axis.z.abs() <= DH_SNAP_TOLERANCE && point.xy().perp(&x_axis.xy()).abs() <= length_tolerance {
        build_row(x_axis, point.z, tip, length_tolerance)
    } else {
        build_row(Vector::x(), point.z, &Pose::identity(), length_tolerance)
    }
}

/// Returns the row whose x axis is `normal` at the height `d`, and whose z axis is that of `next`.
fn build_row(normal: Vector, d: f64, next: &Pose, length_tolerance: f64) -> Row {
    let axis = next.rotation * Vector::z();
    let snap_length = |length: f64| if length.abs() <= length_tolerance { 0.0 } else { length };
    let snap_angle = |angle: f64| {
        // Adding 0 normalises −0.
        let right_angle_multiple = (angle / FRAC_PI_2).round() * FRAC_PI_2 + 0.0;
        if (angle - right_angle_multiple).abs() <= DH_SNAP_TOLERANCE { right_angle_multiple } else { angle }
    };
    Row {
        d: snap_length(d),
        theta: snap_angle(normal.y.atan2(normal.x)),
        a: snap_length(next.translation.vector.dot(&normal)),
        alpha: snap_angle(Vector::z().cross(&axis).dot(&normal).atan2(axis.z)),
        ..Row::default()
    }
}
