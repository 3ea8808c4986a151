//! Loop-closure errors.

use mateline_geom::Vector;

use crate::equations::residual_block::EvaluationPoint;
use crate::equations::system::System;
use crate::model::item::ItemId;
use crate::topology::Graph;

/// The closure error of one loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// The joint or mate that closes the loop.
    pub item: ItemId,
    /// The norm of the sum of the translation errors around the loop, in the assembly's unit.
    pub length: f64,
    /// The norm of the sum of the rotation errors around the loop, in radians.
    pub angle: f64,
}

/// Returns the closure error of each fundamental cycle. A least-squares solution distributes the error over all joints
/// and mates of a cycle that have rows, so their errors are summed.
pub fn compute_gaps(system: &System, point: &EvaluationPoint, residuals: &[f64]) -> Vec<Gap> {
    let edges = system.blocks.collect_graph_edges();
    let errors = system.blocks.collect_closure_errors(point, residuals);
    // By vertex: the sum of the errors along the tree from its root.
    let mut path_errors = vec![[Vector::zeros(); 2]; system.cluster_count + 1];
    let mut is_cut = vec![true; edges.len()];
    if system.coordinates.has_pose_columns() {
        for edge in Graph::new(path_errors.len(), &edges).build_spanning_forest([]) {
            let sign = if edge.is_forward { 1.0 } else { -1.0 };
            let (_, error) = &errors[edge.index];
            path_errors[edge.to] = [0, 1].map(|part| path_errors[edge.from][part] + error[part] * sign);
            is_cut[edge.index] = false;
        }
    }
    let compute_gap = |index: usize| {
        let [a, b] = edges[index];
        let (item, error) = errors[index];
        let [length, angle] = [0, 1].map(|part| (path_errors[a][part] + error[part] - path_errors[b][part]).norm());
        Gap { item, length: length * system.length_scale, angle }
    };
    (0..edges.len()).filter(|&index| is_cut[index]).map(compute_gap).collect()
}
