//! The samples of a trajectory.

use mateline_base::limits::{self, check_positive};

use crate::configuration::RobotState;
use crate::error::KinematicsError;
use crate::model::robot::CompiledRobot;

/// The status of the segment from the previous sample to a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentStatus {
    /// The joints move continuously, and any end effectors stay on their lines.
    Smooth,
    /// The sample is reached, but only if the joints jump or an end effector leaves its line.
    Jump,
    /// The sample is outside the workspace. Its state is the closest that was found.
    OutOfReach,
}

/// The samples of a motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory {
    /// The robot's state at equally spaced samples, including both ends.
    pub states: Vec<RobotState>,
    /// The status of the segment that ends at each sample. The first is smooth.
    pub segment_statuses: Vec<SegmentStatus>,
    /// The fraction of the line, from 0 to 1, before the first discontinuity. It is 1 if every segment is smooth.
    pub reached: f64,
}

/// Fails unless `step_count` is positive and a trajectory of that length is within the limits on size and memory.
pub(super) fn check_step_count(robot: &CompiledRobot, step_count: usize) -> Result<(), KinematicsError> {
    check_positive("number of steps", step_count as f64)?;
    limits::check_count("steps", step_count, limits::MAX_STEPS)?;
    limits::check_count("poses", (step_count + 1).saturating_mul(robot.instances.len()), limits::MAX_POSES)?;
    let bytes_per_sample = 2 * size_of::<RobotState>()
        + robot.coordinates.count() * size_of::<f64>()
        + size_of_val(robot.assembly.poses());
    Ok(limits::check_memory("steps", step_count, bytes_per_sample)?)
}
