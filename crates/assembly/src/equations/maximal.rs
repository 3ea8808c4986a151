//! Maximal coordinates: six columns for each cluster, one for each unknown, and six rows for each joint.
//!
//! The Jacobian is sparse for any constraint graph, and mates can be expressed.

use mateline_geom::Vector;
use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::blocks::ResidualBlocks;
use crate::equations::coordinates::Coordinates;
use crate::equations::residual_block::EvaluationPoint;
use crate::equations::screw_axis::ScrewAxis;
use crate::equations::state_vector::{TWIST_LENGTH, get_cluster_pose};
use crate::tolerances::{LONG_CHAIN_DAMPING, MAX_DAMPED_CLUSTERS, MAXIMAL_COORDINATE_DAMPING};

#[derive(Debug)]
pub struct MaximalCoordinates;

impl Coordinates for MaximalCoordinates {
    fn has_pose_columns(&self) -> bool {
        true
    }

    fn add_rows(&self, blocks: &ResidualBlocks, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        blocks.add_rows(blocks.joints.iter(), first_unknown_column, pattern);
    }

    fn write_rows(&self, blocks: &ResidualBlocks, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        blocks.write_rows(blocks.joints.iter(), point, rows);
    }

    fn update_dependent_poses(&self, _: &mut [f64]) {}

    fn append_columns(&self, cluster: usize, columns: &mut Vec<usize>) {
        columns.extend(TWIST_LENGTH * cluster..TWIST_LENGTH * (cluster + 1));
    }

    fn append_screw_axes(&self, cluster: usize, state: &[f64], axes: &mut Vec<ScrewAxis>) {
        let point = get_cluster_pose(state, Some(cluster)).translation.vector;
        for column in 0..TWIST_LENGTH {
            axes.push(ScrewAxis { is_rotation: column >= 3, direction: Vector::ith(column % 3, 1.0), point });
        }
    }

    fn to_maximal_step(&self, _: &[f64], step: &[f64]) -> Vec<f64> {
        step.to_vec()
    }

    fn step_scale(&self) -> f64 {
        1.0
    }

    fn position_damping(&self, cluster_count: usize) -> f64 {
        if cluster_count > MAX_DAMPED_CLUSTERS { LONG_CHAIN_DAMPING } else { MAXIMAL_COORDINATE_DAMPING }
    }
}
