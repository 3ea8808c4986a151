//! The targets of a drag.

use mateline_base::limits::check_finite;
use mateline_geom::{Point, Pose, pose};

use crate::equations::residual_block::Quantity;
use crate::model::instance::InstanceId;
use crate::model::tables::Model;
use crate::model::validation_error::{ValidationError, require};
use crate::tolerances::GOAL_ROTATION_NORM_TOLERANCE;

/// A drag target: a frame on an instance, and its target pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// The instance.
    pub instance: InstanceId,
    /// The dragged frame, as `instance_from_tip`.
    pub tip: Pose,
    /// The target `world_from_tip`.
    pub to: Pose,
    /// The weight of the position error, which is divided by the mechanism's length scale.
    pub position_weight: f64,
    /// The weight of the rotation error. Zero leaves the rotation free.
    pub rotation_weight: f64,
}

/// One component of the error of a [`Goal`].
#[derive(Clone, Copy)]
pub(crate) struct GoalRow {
    pub quantity: Quantity,
    pub axis: usize,
    pub weight: f64,
}

impl Goal {
    /// Creates the goal that moves `point`, in the instance's coordinates, to the world position `to`.
    pub fn point(instance: InstanceId, point: Point, to: Point) -> Self {
        Self { instance, tip: point.into(), to: to.into(), position_weight: 1.0, rotation_weight: 0.0 }
    }

    /// Creates the goal that moves the frame `tip` to the world pose `to`.
    pub fn pose(instance: InstanceId, tip: Pose, to: Pose) -> Self {
        Self { instance, tip, to, position_weight: 1.0, rotation_weight: 1.0 }
    }

    /// Validates a goal whose instance exists.
    pub(crate) fn validate(&self, model: &Model) -> Result<(), ValidationError> {
        for frame in [&self.tip, &self.to] {
            pose::validate(frame)?;
            let is_normalized = (frame.rotation.norm() - 1.0).abs() <= GOAL_ROTATION_NORM_TOLERANCE;
            require(is_normalized, "a goal's rotation is not a unit quaternion")?;
        }
        for weight in [self.position_weight, self.rotation_weight] {
            require(check_finite("weight", weight)? >= 0.0, "a goal's weight is negative")?;
        }
        require(model.is_active(self.instance), "a suppressed instance cannot be dragged")
    }

    /// Returns the rows whose weight is positive.
    pub(crate) fn rows(&self) -> impl Iterator<Item = GoalRow> {
        let parts = [(Quantity::Length, self.position_weight), (Quantity::Angle, self.rotation_weight)];
        let weighted_parts = parts.into_iter().filter(|&(_, weight)| weight > 0.0);
        weighted_parts.flat_map(|(quantity, weight)| (0..3).map(move |axis| GoalRow { quantity, axis, weight }))
    }

    /// Returns whether the goals drag the same frame, and have the same rows.
    pub(crate) fn has_same_structure(&self, other: &Self) -> bool {
        let get_structure =
            |goal: &Self| (goal.instance, goal.tip, goal.position_weight > 0.0, goal.rotation_weight > 0.0);
        get_structure(self) == get_structure(other)
    }
}
