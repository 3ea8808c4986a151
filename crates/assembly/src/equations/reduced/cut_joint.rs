//! The closure equations of a cut joint, with their Jacobian in reduced coordinates.
//!
//! The residuals are those of a [`JointBlock`]. The column of a coordinate is the twist of its screw axis at the frame
//! on b: positive on the path to b, and negative on the path to a and in the cut joint itself.

use mateline_solve::{PatternBuilder, ResidualWriter, RowWeight};
use smallvec::SmallVec;

use crate::equations::joint::JointBlock;
use crate::equations::reduced::tree::KinematicTree;
use crate::equations::residual_block::{EvaluationPoint, Quantity, ResidualBlock};
use crate::equations::screw_axis::{ScrewAxis, compute_screw_axes};
use crate::equations::state_vector::{ClusterOrBase, TWIST_LENGTH, get_cluster_pose};
use crate::model::item::ItemId;
use crate::tolerances::MAX_LOOP_COORDINATES;

/// The tree joints in the fundamental cycle of a cut joint.
#[derive(Debug)]
pub struct Cycle {
    /// The cluster of each tree joint, and the end of the cut joint that it moves: 0 for a, 1 for b.
    joints: SmallVec<(u32, u32), 6>,
}

impl Cycle {
    /// Ascends from both ends of `cut_joint` to their lowest common ancestor. Returns `None` if the cycle has more than
    /// [`MAX_LOOP_COORDINATES`] coordinates.
    pub fn find(tree: &KinematicTree, cut_joint: &JointBlock) -> Option<Self> {
        let get_depth = |cluster: ClusterOrBase| cluster.map_or(0, |cluster| tree.joints[cluster].depth);
        let mut ends = cut_joint.clusters;
        let mut coordinate_count = cut_joint.unknowns.len();
        let mut joints = SmallVec::new();
        while ends[0] != ends[1] && coordinate_count.max(joints.len()) <= MAX_LOOP_COORDINATES {
            let deeper_end = usize::from(get_depth(ends[1]) > get_depth(ends[0]));
            let cluster = ends[deeper_end]?;
            joints.push((cluster as u32, deeper_end as u32));
            coordinate_count += tree.joints[cluster].unknowns.len();
            ends[deeper_end] = tree.joints[cluster].parent;
        }
        (ends[0] == ends[1] && coordinate_count <= MAX_LOOP_COORDINATES).then_some(Self { joints })
    }
}

/// The residual block of a cut joint.
pub struct CutJointBlock<'a> {
    pub joint: &'a JointBlock,
    pub cycle: &'a Cycle,
    pub tree: &'a KinematicTree,
}

impl ResidualBlock for CutJointBlock<'_> {
    fn owner(&self) -> ItemId {
        self.joint.owner()
    }

    fn row_quantities(&self) -> impl Iterator<Item = Quantity> {
        self.joint.row_quantities()
    }

    fn add_rows(&self, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        let tree_unknowns =
            self.cycle.joints.iter().flat_map(|&(cluster, _)| &self.tree.joints[cluster as usize].unknowns);
        let unknowns = self.joint.unknowns.iter().chain(tree_unknowns);
        for _ in 0..TWIST_LENGTH {
            pattern.add_row(unknowns.clone().map(|&unknown| Some(first_unknown_column + unknown as usize)));
        }
    }

    #[inline]
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        let joint = self.joint;
        let closure = joint.compute_closure(point, |_, _, _| {});
        if !rows.needs_gradients() {
            return closure.write_residuals(rows);
        }
        rows.with_scratch(|rows, scratch| {
            scratch.resize(TWIST_LENGTH * MAX_LOOP_COORDINATES, 0.0);
            let gradients = &mut scratch.as_chunks_mut::<MAX_LOOP_COORDINATES>().0[..TWIST_LENGTH];
            let mut column_count = 0;
            let mut add_column = |axis: ScrewAxis, sign: f64| {
                let twist = axis.twist_at(&closure.frames[1].pose.translation.vector);
                for row in 0..3 {
                    gradients[row][column_count] = sign * twist.linear[row];
                    gradients[3 + row][column_count] = sign * twist.angular[row];
                }
                column_count += 1;
            };
            let pose_a = get_cluster_pose(point.state, joint.clusters[0]);
            for axis in compute_screw_axes(&joint.motion, &pose_a, |step| point.unknowns[joint.unknowns[step] as usize])
            {
                add_column(axis, if axis.is_rotation && closure.is_rotation_free { 0.0 } else { -1.0 });
            }
            for &(cluster, end) in &self.cycle.joints {
                for axis in self.tree.joints[cluster as usize].compute_screw_axes(point.state, point.unknowns) {
                    add_column(axis, if end == 0 { -1.0 } else { 1.0 });
                }
            }
            // No coordinate moves a planar loop out of its plane, so a gradient may vanish.
            for row in 0..3 {
                let gradient = &gradients[row][..column_count];
                rows.push_weighted(closure.translation_error[row], gradient, RowWeight::Regularized);
            }
            for row in 0..3 {
                if closure.is_rotation_free {
                    rows.push_disabled(column_count);
                } else {
                    let gradient = &gradients[3 + row][..column_count];
                    rows.push_weighted(closure.rotation_error[row], gradient, RowWeight::Regularized);
                }
            }
        });
    }
}
