//! The compiled robot's data, and the validation of coordinates against it.

use mateline_assembly::{Assembly, InstanceId, ItemId};
use mateline_base::limits::{MAX_MAGNITUDE, check_finite};
use mateline_geom::Pose;

use super::coordinates::CoordinateTable;
use crate::error::{KinematicsError, check_length};
use crate::joint_step::JointStep;
use crate::simd::pose::PrecomputedPose;
use crate::simd::step::CompiledStep;

/// An assembly's spanning tree as flat arrays. A *pose index* is an index into `instances`.
#[derive(Debug)]
pub(crate) struct CompiledRobot {
    /// The solved assembly.
    pub assembly: Assembly,
    pub coordinates: CoordinateTable,
    pub instances: Vec<InstanceId>,
    /// In topological order. Rigid joints are folded into the following step.
    pub steps: Vec<JointStep>,
    /// The SIMD form of each step.
    pub compiled_steps: Vec<CompiledStep>,
    /// The index of each step's parent step.
    pub parent_steps: Vec<Option<usize>>,
    /// The input and the output of each step.
    pub step_pose_indices: Vec<PoseIndices>,
    /// The attachment of the instance in each slot.
    pub attachments: Vec<InstanceAttachment>,
    /// The instances whose pose is not the output of a step.
    pub fixed_frames: Vec<FixedFrame>,
    /// The first joint or mate that constrains moving bodies and is not in the tree. `None` for an open chain.
    pub loop_closure: Option<ItemId>,
}

/// The operands of `poses[output] = poses[parent] · relative_pose`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoseIndices {
    /// `None` is the world.
    pub parent: Option<u32>,
    pub output: u32,
}

/// An instance's constant pose in the frame after a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InstanceAttachment {
    /// `None` is the world.
    pub step_index: Option<usize>,
    pub offset: Pose,
}

/// A pose that is a constant offset from another pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedFrame {
    pub pose_indices: PoseIndices,
    pub offset: PrecomputedPose,
}

impl CompiledRobot {
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.loop_closure.is_some()
    }

    /// Returns `values` with the `overrides`, pairs of an index and a value, applied and the dependent coordinates
    /// updated. Overriding a dependent coordinate changes its independent coordinate.
    pub fn apply_overrides(&self, values: &[f64], overrides: &[(usize, f64)]) -> Result<Vec<f64>, KinematicsError> {
        self.check_values(values)?;
        let mut values = values.to_vec();
        for &(index, value) in overrides {
            self.check_index(index)?;
            let map = self.coordinates.maps[index];
            values[map.index] = map.invert(value);
        }
        self.coordinates.update_dependents(&mut values);
        self.check_values(&values)?;
        Ok(values)
    }

    pub fn check_index(&self, index: usize) -> Result<(), KinematicsError> {
        let count = self.coordinates.count();
        (index < count).ok_or(KinematicsError::IndexOutOfRange { index, count })
    }

    /// Fails unless `values` has one finite value of acceptable magnitude for each coordinate.
    #[inline]
    pub fn check_values(&self, values: &[f64]) -> Result<(), KinematicsError> {
        check_length("values", values.len(), self.coordinates.count())?;
        // Without an early exit, the loop is vectorised.
        let are_valid = values.iter().fold(true, |are_valid, value| are_valid & (value.abs() <= MAX_MAGNITUDE));
        if are_valid { Ok(()) } else { self.find_invalid_value(values) }
    }

    #[cold]
    fn find_invalid_value(&self, values: &[f64]) -> Result<(), KinematicsError> {
        for (id, &value) in self.coordinates.ids.iter().zip(values) {
            check_finite(id.value.name(), value)
                .map_err(|cause| KinematicsError::Invalid { item: self.assembly.label(id.joint), cause })?;
        }
        Ok(())
    }
}
