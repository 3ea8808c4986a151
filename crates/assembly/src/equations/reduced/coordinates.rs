//! [`Coordinates`] for a kinematic tree with cut joints.

use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::blocks::ResidualBlocks;
use crate::equations::coordinates::{Coordinates, compute_chain_step_scale};
use crate::equations::reduced::cut_joint::{CutJointBlock, Cycle};
use crate::equations::reduced::tree::{KinematicTree, select_tree_edges};
use crate::equations::residual_block::EvaluationPoint;
use crate::equations::screw_axis::ScrewAxis;
use crate::tolerances::{LONG_CHAIN_DAMPING, MAX_DAMPED_CLUSTERS, REDUCED_COORDINATE_DAMPING};
use crate::topology::Graph;

#[derive(Debug)]
pub struct ReducedCoordinates {
    tree: KinematicTree,
    /// By cut joint.
    cycles: Vec<Cycle>,
    step_scale: f64,
}

impl ReducedCoordinates {
    /// Returns the coordinates for `blocks`, and the blocks without the tree's joints. Returns `None` if there is no
    /// cluster, a mate, a long loop, or a cluster that only spherical joints connect.
    pub fn reduce(blocks: &ResidualBlocks, cluster_count: usize) -> Option<(Self, ResidualBlocks)> {
        if cluster_count == 0 || !blocks.mates.is_empty() {
            return None;
        }
        let edges = blocks.collect_graph_edges();
        // A spherical joint in the tree would be subject to gimbal lock.
        let is_usable = |joint: usize| !blocks.joints[joint].motion.is_spherical();
        let tree_edges = select_tree_edges(&Graph::new(cluster_count + 1, &edges), is_usable)?;
        let mut is_cut = vec![true; edges.len()];
        for edge in &tree_edges {
            is_cut[edge.index] = false;
        }
        let tree = KinematicTree::new(&blocks.joints, tree_edges);
        let cut_joints = blocks.joints.iter().zip(&is_cut).filter(|&(_, &is_cut)| is_cut).map(|(joint, _)| joint);
        let cycles = cut_joints.clone().map(|joint| Cycle::find(&tree, joint)).collect::<Option<_>>()?;
        let step_scale = compute_chain_step_scale(tree.joints.iter().map(|joint| joint.depth).fold(0, usize::max));
        let blocks = ResidualBlocks {
            joints: cut_joints.cloned().collect(),
            mates: Vec::new(),
            couplings: blocks.couplings.clone(),
            unknowns: blocks.unknowns.clone(),
        };
        Some((Self { tree, cycles, step_scale }, blocks))
    }

    #[inline]
    fn cut_joints<'a>(&'a self, blocks: &'a ResidualBlocks) -> impl Iterator<Item = CutJointBlock<'a>> {
        blocks.joints.iter().zip(&self.cycles).map(|(joint, cycle)| CutJointBlock { joint, cycle, tree: &self.tree })
    }
}

impl Coordinates for ReducedCoordinates {
    fn has_pose_columns(&self) -> bool {
        false
    }

    fn add_rows(&self, blocks: &ResidualBlocks, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        blocks.add_rows(self.cut_joints(blocks), first_unknown_column, pattern);
    }

    fn write_rows(&self, blocks: &ResidualBlocks, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        blocks.write_rows(self.cut_joints(blocks), point, rows);
    }

    fn update_dependent_poses(&self, state: &mut [f64]) {
        self.tree.update_poses(state);
    }

    fn append_columns(&self, cluster: usize, columns: &mut Vec<usize>) {
        for joint in self.tree.path_to_base(cluster) {
            columns.extend(joint.unknowns.iter().map(|&unknown| unknown as usize));
        }
    }

    fn append_screw_axes(&self, cluster: usize, state: &[f64], axes: &mut Vec<ScrewAxis>) {
        for joint in self.tree.path_to_base(cluster) {
            axes.extend(joint.compute_screw_axes(state, self.tree.get_unknowns(state)));
        }
    }

    fn to_maximal_step(&self, state: &[f64], step: &[f64]) -> Vec<f64> {
        let twists = self.tree.compute_twists(state, step);
        twists.iter().flat_map(|twist| twist.linear.iter().chain(&twist.angular)).chain(step).copied().collect()
    }

    fn step_scale(&self) -> f64 {
        self.step_scale
    }

    fn position_damping(&self, cluster_count: usize) -> f64 {
        let damping = if cluster_count > MAX_DAMPED_CLUSTERS { LONG_CHAIN_DAMPING } else { REDUCED_COORDINATE_DAMPING };
        // The column weights contain the square of the step scale.
        damping / self.step_scale.powi(2)
    }
}
