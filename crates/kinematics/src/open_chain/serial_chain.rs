//! The pose and the geometric Jacobian of the serial chain from the ground to one end effector.
//!
//! For an end effector at p, a revolute step with axis ω through the point o contributes the column (ω × (p − o), ω),
//! and a prismatic step with axis v contributes (v, 0). Steps that have a coordinate in common add their columns.

use std::collections::BTreeSet;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use mateline_assembly::InstanceId;
use mateline_geom::{Pose, pose};

use crate::error::KinematicsError;
use crate::joint_step::{JointStep, StepKind};
use crate::model::robot::CompiledRobot;
use crate::simd::pose::{BroadcastPose, PrecomputedPose, cross};
use crate::simd::step::{CompiledStep, HalfAngles};

/// A column of a Jacobian: the linear velocity of the end effector's origin, then the angular velocity, in world axes.
pub type JacobianColumn = [f64; 6];

/// A memory layout of a Jacobian column.
pub(crate) trait ColumnStorage: Copy {
    /// Returns the linear and the angular velocity, each padded with a zero.
    fn load<S: Simd>(&self, simd: S) -> (f64x4<S>, f64x4<S>);
    fn from_velocities<S: Simd>(linear: f64x4<S>, angular: f64x4<S>) -> Self;
}

impl ColumnStorage for JacobianColumn {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> (f64x4<S>, f64x4<S>) {
        ([self[0], self[1], self[2], 0.0].simd_into(simd), [self[3], self[4], self[5], 0.0].simd_into(simd))
    }

    #[inline(always)]
    fn from_velocities<S: Simd>(linear: f64x4<S>, angular: f64x4<S>) -> Self {
        [linear[0], linear[1], linear[2], angular[0], angular[1], angular[2]]
    }
}

/// The factors on the linear and on the angular rows of a Jacobian or an error.
#[derive(Clone, Copy)]
pub(crate) struct RowWeights {
    pub linear: f64,
    pub angular: f64,
}

/// The destination of a weighted Jacobian. The column of coordinate i is `columns[stride · i]`.
pub(crate) struct JacobianOutput<'a, Column> {
    pub columns: &'a mut [Column],
    pub stride: usize,
    pub weights: RowWeights,
}

#[derive(Clone, Debug)]
pub(crate) struct SerialChain {
    /// From the ground outward.
    pub steps: Vec<JointStep>,
    /// The end effector in the frame after the last step.
    pub tool: Pose,
    /// The indices of the coordinates that the steps use, sorted and distinct.
    pub coordinate_indices: Vec<usize>,
    compiled_steps: Vec<CompiledStep>,
    compiled_tool: PrecomputedPose,
    /// For each step, whether an earlier step has the same coordinate.
    reuses_coordinate: Vec<bool>,
}

impl SerialChain {
    pub fn new(steps: Vec<JointStep>, tool: Pose) -> Self {
        let mut coordinate_indices = BTreeSet::new();
        let reuses_coordinate = steps.iter().map(|step| !coordinate_indices.insert(step.displacement.index)).collect();
        Self {
            compiled_steps: steps.iter().map(CompiledStep::new).collect(),
            compiled_tool: PrecomputedPose::new(&tool),
            coordinate_indices: coordinate_indices.into_iter().collect(),
            reuses_coordinate,
            steps,
            tool,
        }
    }

    /// Returns the chain of the robot's tree that ends at the frame `instance_from_tip` on `instance`.
    pub fn extract(
        robot: &CompiledRobot,
        instance: InstanceId,
        instance_from_tip: &Pose,
    ) -> Result<Self, KinematicsError> {
        let label = || robot.assembly.label(instance);
        robot.assembly.instance(instance)?;
        if !robot.assembly.is_active(instance) {
            return Err(KinematicsError::Rejected { item: label(), cause: "it is suppressed" });
        }
        let instance_from_tip =
            pose::validate(instance_from_tip).map_err(|cause| KinematicsError::Invalid { item: label(), cause })?;
        let attachment = robot.attachments[instance.index()];
        let ancestors: Vec<_> =
            std::iter::successors(attachment.step_index, |&index| robot.parent_steps[index]).collect();
        let steps = ancestors.iter().rev().map(|&index| robot.steps[index]).collect();
        Ok(Self::new(steps, attachment.offset * instance_from_tip))
    }

    /// Returns `world_from_tip`.
    #[inline]
    pub fn compute_pose(&self, values: &[f64]) -> Pose {
        dispatch!(Level::new(), simd => self.forward_with_jacobian::<_, JacobianColumn>(simd, values, None))
    }

    /// Writes one of `columns` for each of `values`, and returns `world_from_tip`.
    #[inline]
    pub fn compute_jacobian(&self, values: &[f64], columns: &mut [JacobianColumn]) -> Pose {
        const UNWEIGHTED: RowWeights = RowWeights { linear: 1.0, angular: 1.0 };
        columns.fill([0.0; 6]);
        dispatch!(Level::new(), simd => {
            self.forward_with_jacobian(simd, values, Some(JacobianOutput { columns, stride: 1, weights: UNWEIGHTED }))
        })
    }

    /// Returns `world_from_tip`, and writes the columns of [`Self::coordinate_indices`] to `jacobian`, if given.
    #[inline(always)]
    pub fn forward_with_jacobian<S: Simd, Column: ColumnStorage>(
        &self,
        simd: S,
        values: &[f64],
        mut jacobian: Option<JacobianOutput<Column>>,
    ) -> Pose {
        let mut parent = BroadcastPose::new(simd, &Pose::identity());
        let step_chunks = self.compiled_steps.chunks(HalfAngles::CHUNK_SIZE);
        for (steps, reuse_flags) in step_chunks.zip(self.reuses_coordinate.chunks(HalfAngles::CHUNK_SIZE)) {
            let half_angles = HalfAngles::new(simd, steps, values);
            for (index, (step, &reuses_coordinate)) in steps.iter().zip(reuse_flags).enumerate() {
                let pose = step.apply(&parent, values, half_angles.get(index));
                if let Some(jacobian) = &mut jacobian {
                    // The end effector's position is not yet known, so the twist is first taken at the world's origin.
                    let axis = step.unit_velocity.rotate(&parent);
                    let (mut linear, mut angular) = match step.kind {
                        StepKind::Revolute => (cross(pose.position, axis), axis),
                        StepKind::Prismatic => (axis, f64x4::splat(simd, 0.0)),
                    };
                    let column = &mut jacobian.columns[jacobian.stride * step.displacement.index];
                    if reuses_coordinate {
                        let (previous_linear, previous_angular) = column.load(simd);
                        linear += previous_linear;
                        angular += previous_angular;
                    }
                    *column = Column::from_velocities(linear, angular);
                }
                parent = pose.broadcast();
            }
        }
        let tip = self.compiled_tool.premultiply(&parent);
        if let Some(JacobianOutput { columns, stride, weights }) = jacobian {
            for &index in &self.coordinate_indices {
                let (linear, angular) = columns[stride * index].load(simd);
                let tip_velocity = linear + cross(angular, tip.position);
                columns[stride * index] =
                    Column::from_velocities(tip_velocity * weights.linear, angular * weights.angular);
            }
        }
        tip.to_pose()
    }
}
