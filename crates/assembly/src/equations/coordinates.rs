//! The choice of the columns of a system.

use std::fmt::Debug;

use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::blocks::ResidualBlocks;
use crate::equations::residual_block::EvaluationPoint;
use crate::equations::screw_axis::ScrewAxis;
use crate::tolerances::{JOINT_COORDINATE_WEIGHT, MAX_UNSCALED_CHAIN_JOINTS};

/// Maximal or reduced coordinates. Both use the same state, which contains the cluster poses and the unknowns.
///
/// Each method works on a whole system or a whole kinematic chain, so the loops over rows are dispatched statically.
pub trait Coordinates: Debug + Send + Sync {
    /// Returns whether the cluster poses are columns. Only then is a closure error distributed over all joints of a
    /// loop.
    fn has_pose_columns(&self) -> bool;

    /// Adds the columns of every row of `blocks`.
    fn add_rows(&self, blocks: &ResidualBlocks, first_unknown_column: usize, pattern: &mut PatternBuilder);

    /// Writes every row of `blocks`.
    fn write_rows(&self, blocks: &ResidualBlocks, point: &EvaluationPoint, rows: &mut ResidualWriter);

    /// Recomputes the poses in `state` that are functions of the unknowns.
    fn update_dependent_poses(&self, state: &mut [f64]);

    /// Appends the columns that move `cluster`.
    fn append_columns(&self, cluster: usize, columns: &mut Vec<usize>);

    /// Appends the scaled screw axis of each of [`Self::append_columns`], relative to the base.
    fn append_screw_axes(&self, cluster: usize, state: &[f64], axes: &mut Vec<ScrewAxis>);

    /// Converts `step` to maximal coordinates.
    fn to_maximal_step(&self, state: &[f64], step: &[f64]) -> Vec<f64>;

    /// Returns the typical change of a column when the end of the mechanism moves by its length scale.
    fn step_scale(&self) -> f64;

    /// Returns the position damping for the Gauss-Newton iteration.
    fn position_damping(&self, cluster_count: usize) -> f64;

    /// Adds every row of `blocks`, and the weights of the columns of the unknowns.
    fn build_pattern(&self, blocks: &ResidualBlocks, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        self.add_rows(blocks, first_unknown_column, pattern);
        let weight = JOINT_COORDINATE_WEIGHT * self.step_scale() * self.step_scale();
        for unknown in 0..blocks.unknowns.len() {
            pattern.set_column_weight(first_unknown_column + unknown, weight);
        }
    }
}

/// Returns [`Coordinates::step_scale`] for a serial chain of `joint_count` joints.
pub fn compute_chain_step_scale(joint_count: usize) -> f64 {
    (MAX_UNSCALED_CHAIN_JOINTS / joint_count as f64).min(1.0)
}
