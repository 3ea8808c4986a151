//! Trajectories: joint-space interpolation and Cartesian linear moves.

use mateline::kinematics::{SegmentStatus, Trajectory};

use super::ik::mateline_ik;
use super::robot::mateline_robot;
use crate::prelude::*;

/// The samples of a robot's motion.
pub struct mateline_trajectory(Handle<Trajectory>);
handle!(mateline_trajectory, Trajectory);

/// The final value of one coordinate in a joint-space interpolation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_robot_move {
    /// The index of the coordinate.
    pub index: usize,
    /// The final value.
    pub to: f64,
}

/// The status of the segment from the previous sample to a sample.
pub type mateline_passage = u32;
/// The joints move continuously, and any end effectors stay on their lines.
pub const MATELINE_PASSAGE_SMOOTH: mateline_passage = 0;
/// The sample is reached, but only if the joints jump or an end effector leaves its line.
pub const MATELINE_PASSAGE_JUMP: mateline_passage = 1;
/// The sample is outside the workspace. Its coordinates are the closest that were found.
pub const MATELINE_PASSAGE_OUT_OF_REACH: mateline_passage = 2;

const SEGMENT_STATUSES: &[(mateline_passage, SegmentStatus)] = &[
    (MATELINE_PASSAGE_SMOOTH, SegmentStatus::Smooth),
    (MATELINE_PASSAGE_JUMP, SegmentStatus::Jump),
    (MATELINE_PASSAGE_OUT_OF_REACH, SegmentStatus::OutOfReach),
];

/// Joint-space interpolation: creates `steps` + 1 equally spaced samples from `start`, with exact ends. Coordinates
/// that are not in `moves` are constant, unless a relation or a loop moves them. Fails if an end exceeds a limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_robot_joint_line(
    robot: *const mateline_robot,
    start: *const f64,
    value_count: usize,
    moves: *const mateline_robot_move,
    move_count: usize,
    steps: usize,
    control: *const mateline_control,
    result: *mut *mut mateline_trajectory,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(robot, result, error, |robot, _| {
        let start = slice(start, value_count, "start")?;
        let end_values =
            try_collect("moves", slice(moves, move_count, "moves")?.iter().map(|end| (end.index, end.to)))?;
        controlled(control, |control| robot.joint_line(start, &end_values, steps, control))
    })
}

/// A Cartesian linear move: creates `steps` + 1 samples that move each end effector from its pose at `start` to its
/// target, along a straight line and at a constant angular velocity. The line is tracked between the samples too, and
/// `mateline_trajectory_passages` reports any discontinuity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_ik_tip_line(
    ik: *const mateline_ik,
    targets: *const mateline_pose,
    target_count: usize,
    start: *const f64,
    value_count: usize,
    steps: usize,
    control: *const mateline_control,
    result: *mut *mut mateline_trajectory,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(ik, result, error, |solver, _| {
        let mut solver = solver.clone();
        let start = slice(start, value_count, "start")?;
        let (ik, targets) = solver.convert_targets(targets, target_count)?;
        controlled(control, |control| ik.tip_line(start, targets, steps, control))
    })
}

/// Frees a trajectory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_trajectory_free(trajectory: *mut mateline_trajectory) {
    free(trajectory);
}

/// Lists the robot's coordinates at each sample, consecutively.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_trajectory_values(
    trajectory: *const mateline_trajectory,
    values: *mut f64,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(trajectory, error, |trajectory, _| {
        let elements = trajectory.states.iter().flat_map(|state| &state.values).copied();
        Buffer::new(values, capacity, count, "values")?.fill_counted(elements.clone().count(), elements)
    })
}

/// Lists the pose of every instance at each sample, consecutively.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_trajectory_poses(
    trajectory: *const mateline_trajectory,
    poses: *mut mateline_pose,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(trajectory, error, |trajectory, _| {
        let elements = trajectory.states.iter().flat_map(|state| &state.poses);
        Buffer::new(poses, capacity, count, "poses")?.fill_counted(elements.clone().count(), elements.map(Into::into))
    })
}

/// Lists the status of the segment that ends at each sample. `reached`, unless null, receives the fraction of the line,
/// from 0 to 1, before the first discontinuity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_trajectory_passages(
    trajectory: *const mateline_trajectory,
    reached: *mut f64,
    passages: *mut mateline_passage,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(trajectory, error, |trajectory, _| {
        if let Some(reached) = optional_out(reached, "reached")? {
            reached.write(trajectory.reached);
        }
        let elements = trajectory.segment_statuses.iter().map(|&status| encode_enum(status, SEGMENT_STATUSES));
        Buffer::new(passages, capacity, count, "passages")?.fill(elements)
    })
}
