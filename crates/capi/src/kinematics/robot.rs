//! Robots: any assembly, compiled for kinematics.
//!
//! A robot's values are its joint coordinates: the free coordinates of all joints, in one array of doubles that
//! `mateline_robot_values` describes. A dependent coordinate, which a relation derives from another, is ignored in
//! inputs and computed in outputs. The length of every array is checked. Without loops or mates, forward kinematics,
//! Jacobians and `mateline_ik_solve` allocate nothing.

use mateline::geom::{Pose, Rotation};
use mateline::kinematics::Robot;
use nalgebra::Quaternion;

use crate::assembly::{VALUES, mateline_assembly, mateline_value};
use crate::prelude::*;

/// A solved and compiled copy of an assembly, with the assembly's ids. It is immutable, so threads can share it.
pub struct mateline_robot(Handle<Robot>);
handle!(mateline_robot, Robot);

/// The description of one joint coordinate of a robot.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_robot_value {
    /// The joint.
    pub joint: mateline_id,
    /// The kind of the coordinate within `joint`.
    pub value: mateline_value,
    /// The mimic source: the index of the independent coordinate that determines this one through relations, or this
    /// one's own index.
    pub leader: u32,
    /// The home value: the coordinate in the assembly that was compiled.
    pub start: f64,
    /// The lower and the upper limit, which are infinite if the coordinate has none.
    pub limits: [f64; 2],
}

/// Storage for an output pose. Only the library writes it, so it is read back without validation.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct OutputPose(mateline_pose);

impl From<Pose> for OutputPose {
    #[inline(always)]
    fn from(pose: Pose) -> Self {
        Self((&pose).into())
    }
}

impl From<OutputPose> for Pose {
    #[inline(always)]
    fn from(OutputPose(mateline_pose { position, rotation: [w, x, y, z] }): OutputPose) -> Self {
        Self::from_parts(position.into(), Rotation::new_unchecked(Quaternion::new(w, x, y, z)))
    }
}

/// Solves and compiles a copy of `assembly`, which is not modified. Fails if `assembly` has a conflict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_new(
    assembly: *const mateline_assembly,
    control: *const mateline_control,
    result: *mut *mut mateline_robot,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(assembly, result, error, |assembly, _| controlled(control, |control| Robot::new(assembly, control)))
}

/// Frees a robot. Handles that were created from it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_free(robot: *mut mateline_robot) {
    free(robot);
}

/// Lists the instances, in the order of the poses of `mateline_robot_forward`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_instances(
    robot: *const mateline_robot,
    instances: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(robot, error, |robot, ids| {
        Buffer::new(instances, capacity, count, "instances")?.fill(robot.instances().iter().map(|&id| ids.pack(id)))
    })
}

/// Lists the joint coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_values(
    robot: *const mateline_robot,
    values: *mut mateline_robot_value,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(robot, error, |robot, ids| {
        let describe = |(index, independent_index): (usize, usize)| mateline_robot_value {
            joint: ids.pack(robot.value_ids()[index].joint),
            value: encode_enum(robot.value_ids()[index].value, VALUES),
            leader: independent_index as u32,
            start: robot.values()[index],
            limits: robot.limits()[index],
        };
        Buffer::new(values, capacity, count, "values")?.fill(robot.independent_indices().enumerate().map(describe))
    })
}

/// Forward kinematics: writes the world pose of each instance at `values`, which may exceed the limits.
///
/// With loops or mates, `values` that close the loops are used unchanged. Otherwise the coordinates that differ from
/// their `start` are driven there continuously, and the loops determine the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_forward(
    robot: *const mateline_robot,
    values: *const f64,
    value_count: usize,
    poses: *mut mateline_pose,
    pose_count: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(robot, error, |robot, _| {
        Ok(robot.forward(
            slice(values, value_count, "values")?,
            slice_mut(poses.cast::<OutputPose>(), pose_count, "poses")?,
        )?)
    })
}

/// Runs `mateline_robot_forward` for `sets` consecutive sets of coordinates. The counts are the lengths of the whole
/// arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_forward_batch(
    robot: *const mateline_robot,
    sets: usize,
    values: *const f64,
    value_count: usize,
    control: *const mateline_control,
    poses: *mut mateline_pose,
    pose_count: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(robot, error, |robot, _| {
        let values = slice(values, value_count, "values")?;
        let poses = slice_mut(poses.cast::<OutputPose>(), pose_count, "poses")?;
        controlled(control, |control| robot.forward_batch(sets, values, poses, control))
    })
}

/// Creates a copy of the assembly at `values`, which are interpreted as by `mateline_robot_forward` and must be within
/// the limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_assembly_at(
    robot: *const mateline_robot,
    values: *const f64,
    value_count: usize,
    control: *const mateline_control,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(robot, result, error, |robot, _| {
        let values = slice(values, value_count, "values")?;
        controlled(control, |control| robot.assembly_at(values, control))
    })
}
