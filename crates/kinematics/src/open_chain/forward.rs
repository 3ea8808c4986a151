//! Forward kinematics of every instance of a tree, in one pass over its steps.

use fearless_simd::{Level, Simd, dispatch};
use mateline_geom::Pose;

use crate::model::robot::CompiledRobot;
use crate::simd::pose::BroadcastPose;
use crate::simd::step::HalfAngles;

/// A type that stores a pose. Forward kinematics writes such types directly, so a caller's own layout needs no copy.
pub trait PoseStorage: Copy + Send + From<Pose> + Into<Pose> {}

impl<Storage: Copy + Send + From<Pose> + Into<Pose>> PoseStorage for Storage {}

/// Writes the world pose of each instance to `poses`. `values` and `poses` must have the robot's lengths.
#[inline]
pub(crate) fn compute_tree_poses<Storage: PoseStorage>(robot: &CompiledRobot, values: &[f64], poses: &mut [Storage]) {
    dispatch!(Level::new(), simd => compute_tree_poses_simd(simd, robot, values, poses));
}

#[inline(always)]
fn compute_tree_poses_simd<S: Simd, Storage: PoseStorage>(
    simd: S,
    robot: &CompiledRobot,
    values: &[f64],
    poses: &mut [Storage],
) {
    let step_chunks = robot.compiled_steps.chunks(HalfAngles::CHUNK_SIZE);
    for (steps, pose_indices) in step_chunks.zip(robot.step_pose_indices.chunks(HalfAngles::CHUNK_SIZE)) {
        let half_angles = HalfAngles::new(simd, steps, values);
        for (index, (step, indices)) in steps.iter().zip(pose_indices).enumerate() {
            let parent = load_parent(simd, poses, indices.parent);
            poses[indices.output as usize] = step.apply(&parent, values, half_angles.get(index)).to_pose().into();
        }
    }
    for frame in &robot.fixed_frames {
        let parent = load_parent(simd, poses, frame.pose_indices.parent);
        poses[frame.pose_indices.output as usize] = frame.offset.premultiply(&parent).to_pose().into();
    }
}

#[inline(always)]
fn load_parent<S: Simd, Storage: PoseStorage>(simd: S, poses: &[Storage], pose_index: Option<u32>) -> BroadcastPose<S> {
    match pose_index {
        Some(index) => BroadcastPose::new(simd, &poses[index as usize].into()),
        None => BroadcastPose::new(simd, &Pose::identity()),
    }
}
